"""Where a report's rows come from. What goes in is what comes out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from dfmetrics.errors import unknown
from dfmetrics.formulas.metric import Metric
from dfmetrics.hints import ColumnLike, Sql
from dfmetrics.ir.datatypes import DataType, Kind
from dfmetrics.ir.terms import Column, Term
from dfmetrics.plan.names import Names

# Enough to tell a column of few values from one of many.
SAMPLE_ROWS = 2000


class Source(ABC):
    """First each input is asked for with `column`, and then they are all `read` as one table."""

    engine: str
    # Whether it is an eager frame.
    in_memory = False

    def __init__(self, column_names: Sequence[str] | None) -> None:
        # None where the columns cannot be known.
        self.column_names = column_names
        self.names = Names()
        # What the user gave for each of our columns, and the test that rows must pass.
        self.inputs: dict[str, ColumnLike] = {}
        self.condition: ColumnLike | None = None
        # The other inputs of the same query.
        self.companions: list[Any] = []
        self._columns: dict[object, Column] = {}

    def column(self, argument: str, given: object) -> Column:
        """Our column for a name or an expression."""
        key = given if isinstance(given, str | Sql) else id(given)
        if key not in self._columns:
            given, dtype = self._checked(argument, given)
            hint = (
                f"{argument}_{given}" if argument == "by" and isinstance(given, str) else argument
            )
            self._columns[key] = column = Column(self.names.fresh(hint), dtype)
            self.inputs[column.name] = given
        return self._columns[key]

    def keep_where(self, given: object) -> None:
        """Leave out of the input the rows that fail a test."""
        if given is None:
            return
        self.condition, dtype = self._checked("where", given)
        if dtype is not None and dtype.kind not in (Kind.BOOLEAN, Kind.NULL):
            raise ValueError('dfmetrics: where must be true or false; write it as dm.sql("x > 0")')

    def _checked(self, argument: str, given: Any) -> tuple[ColumnLike, DataType | None]:
        if not (isinstance(given, str | Sql) or self.is_expression(given)):
            raise TypeError(
                f"dfmetrics: {argument} must name a column, or be dm.sql(...) or an expression of "
                f"{self.engine}, and not be a {type(given).__name__}"
            )
        if isinstance(given, str) and given not in (self.column_names or [given]):
            if any(sign in given for sign in "<>=(*"):
                raise ValueError(
                    f"dfmetrics: unknown {argument} column {given!r}; a string is always a name, "
                    f"so write dm.sql({given!r}) for an expression"
                )
            raise unknown(f"{argument} column", given, self.column_names or [])
        return given, self.type_of(argument, given)

    def is_expression(self, given: object) -> bool:
        """Whether this is an expression of the engine's own kind."""
        return False

    def title(self, given: Any) -> str:
        """What a result calls a column that was given no title."""
        return given.text if isinstance(given, Sql) else str(given)

    def type_of(self, argument: str, given: Any) -> DataType | None:
        """None where only the engine will know."""
        return None

    def shows(self, test: Term) -> bool:
        """Whether a row that is already at hand passes a test. False proves nothing."""
        return False

    def holds_dates(self, given: Any) -> bool:
        """Whether a column that has been asked for is known to hold dates without a time."""
        return False

    def rows(self, table: Any) -> Any:
        """A small table's rows, as tuples in Python."""
        result = self.finish(table, {name: name for name in table.columns}, [])
        # A live table's Polars frame, or a Spark frame.
        return result.rows() if "rows" in dir(result) else result.collect()

    def rough_sizes(self, columns: Sequence[str], *, quickly: bool = False) -> dict[str, int]:
        """How many values each column has in a sample, or nothing if a sample would be costly.

        With `quickly` the sample may be the first rows, which show few values of a sorted column.
        """
        return {}

    def with_keys(self, rows: Any, keys: Mapping[str, Term]) -> Any:
        """The table that was read, with small integers that many queries will group by."""
        return rows.add(keys)

    def admit(self, title: str, metric: Metric) -> None:  # noqa: B027
        """Refuse a metric that the engine cannot compute."""

    def admit_label_lists(self, title: str) -> None:
        if self.engine not in ("Polars", "duckdb"):
            raise ValueError(
                f"dfmetrics: {title} of lists of labels has no exact form in {self.engine}; "
                "evaluate it in Polars or DuckDB"
            )

    def adopt(self, argument: str, other: Source) -> None:
        """Make another source an input of this one's query, so that their tables can be joined."""
        if other.engine != self.engine:
            raise TypeError(
                f"dfmetrics: {argument} must be in one engine with the other data, which is "
                f"{self.engine}; load it there"
            )
        other.names = self.names
        self.companions.append(other)

    @abstractmethod
    def read(self) -> Any:
        """A `Table` of the columns that were asked for."""

    @abstractmethod
    def finish(self, table: Any, titles: Mapping[str, str], order: Sequence[str]) -> Any:
        """The result, sorted, with our columns (the values) under their titles (the keys)."""
