"""The kinds of data that a report reads. What goes in is what comes out."""

from __future__ import annotations

import difflib
import itertools
import re
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any

from dfmetrics._core.algebra import TYPE_TESTS, apply, column, literal, rewriter

if TYPE_CHECKING:
    import polars as pl

    from dfmetrics._core.registry import Metric
    from dfmetrics._polars.table import FrameTable
    from dfmetrics._sql.table import SqlTable

# Sources, each with its own columns (the values) under our names (the keys).
Parts = Sequence[tuple[Any, Mapping[str, str]]]


def unknown(kind: str, name: object, known: Iterable[str]) -> ValueError:
    """An error for a misspelt name, with the nearest right one."""
    names = {each.lower(): each for each in known}
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    listed = ", ".join(list(names.values())[:20]) + (", ..." if len(names) > 20 else "")
    remedy = f"did you mean {names[nearest[0]]!r}?" if nearest else f"choose from {listed}"
    return ValueError(f"dfmetrics: unknown {kind} {name!r}; {remedy}")


def misuse_in(error: BaseException) -> str | None:
    """Our own message inside an engine's error, if the error is one that we raised."""
    first_line = str(error).partition("\n")[0]
    found = re.search(r'dfmetrics: .*?(?=", "dfmetrics|", …|"]$|$)', first_line)
    return found[0] if found else None


def distinct_names(taken: Sequence[str], ours: Iterable[str]) -> list[str]:
    """Our column names, with a suffix on any that a user's column already has."""
    names = list(taken)
    for name in ours:
        while name.lower() in map(str.lower, names):
            name += "_1"
        names.append(name)
    return names[len(taken) :]


class Source(ABC):
    # None where the columns cannot be known.
    columns: list[str] | None = None

    def require(self, argument: str, name: object) -> str:
        if not isinstance(name, str):
            raise TypeError(
                f"dfmetrics: {argument} must name a column, not be a {type(name).__name__}"
            )
        if self.columns is not None and name not in self.columns:
            raise unknown(f"{argument} column", name, self.columns)
        return name

    def admit(self, title: str, metric: Metric) -> None:  # noqa: B027
        """Refuse a metric that the engine cannot compute."""

    def stacked(self, parts: Parts, columns: Sequence[str], *, as_text: str, number: str) -> Source:
        """Sources of this kind as one, with a column that numbers them and another cast to text."""
        raise TypeError("dfmetrics: runs are evaluated in Polars or DuckDB; convert this one")

    @abstractmethod
    def read(self, columns: Mapping[str, str]) -> Any:
        """A Table of the user's columns (the values) under our names (the keys)."""

    @abstractmethod
    def finish(self, table: Any, names: Mapping[str, str], order: Sequence[str]) -> Any:
        """The result, with our columns (the values) under the user's names (the keys)."""


def _with_sorted_flags(frame: pl.DataFrame) -> pl.DataFrame:
    """Polars groups by a sorted key without hashing, but only if it is told."""
    import polars.selectors as cs

    keys = frame.select(cs.integer() | cs.string())
    return frame.with_columns(
        key.set_sorted() for key in keys if not key.has_nulls() and key.is_sorted()
    )


class PolarsSource(Source):
    """Polars frames, and the PyArrow tables and pandas frames that Polars reads."""

    def __init__(self, data: Any, library: str) -> None:
        import polars as pl

        self.data, self.library, self.returns = data, library, library
        if library == "polars":
            self.columns = data.collect_schema().names()
        else:
            self.columns = list(
                data.column_names if library == "pyarrow" else map(str, data.columns)
            )
        self.lazy = isinstance(data, pl.LazyFrame)

    def _renamed(self, columns: Mapping[str, str]) -> pl.LazyFrame:
        import polars as pl

        from dfmetrics._polars.expression import named

        data, used = self.data, list(dict.fromkeys(columns.values()))
        if self.library == "pyarrow":
            data = pl.DataFrame(data.select(used))
        elif self.library == "pandas":
            data = pl.from_pandas(data.rename(columns=str)[used])
        frame: pl.LazyFrame = data.lazy()
        return frame.select(named(theirs).alias(ours) for ours, theirs in columns.items())

    def read(self, columns: Mapping[str, str]) -> FrameTable:
        from dfmetrics._polars.table import FrameTable

        frame = self._renamed(columns)
        if not self.lazy:
            frame = _with_sorted_flags(frame.collect()).lazy()
        return FrameTable(frame, list(columns), itertools.count(1))

    def stacked(self, parts: Parts, columns: Sequence[str], *, as_text: str, number: str) -> Source:
        import polars as pl
        import polars.selectors as cs

        text = cs.by_name(as_text) | cs.categorical() | cs.enum()
        frames = [
            source._renamed(names).with_columns(text.cast(pl.String), pl.lit(i).alias(number))
            for i, (source, names) in enumerate(parts)
        ]
        result = PolarsSource(pl.concat(frames, how="diagonal_relaxed"), "polars")
        result.lazy, result.returns = self.lazy, self.returns
        return result

    def finish(self, table: FrameTable, names: Mapping[str, str], order: Sequence[str]) -> Any:
        import polars as pl

        plan = table.finish(names, order)
        if self.lazy:
            return plan
        try:
            frame = plan.collect()
        except pl.exceptions.InvalidOperationError as error:
            if message := misuse_in(error):
                raise ValueError(message) from None
            raise
        if self.returns == "polars":
            return frame
        return frame.to_arrow() if self.returns == "pyarrow" else frame.to_pandas()


class SqlSource(Source):
    """A table that is known only by name. The result is the query's text."""

    def __init__(self, table: str, dialect: str) -> None:
        from dfmetrics._sql.dialects import DIALECTS

        if dialect not in DIALECTS:
            raise unknown("dialect", dialect, DIALECTS)
        self.table, self.dialect = table, DIALECTS[dialect]

    def admit(self, title: str, metric: Metric) -> None:
        if not self.dialect.computes(metric):
            raise ValueError(
                f"dfmetrics: {title} has no exact form in {self.dialect.name}; "
                "evaluate it in Polars or DuckDB"
            )

    def read(self, columns: Mapping[str, str]) -> SqlTable:
        from dfmetrics._sql.table import SqlTable

        return SqlTable.read(self.dialect, self.table, columns)

    def finish(self, table: SqlTable, names: Mapping[str, str], order: Sequence[str]) -> Any:
        return table.finish(names, order)


_SAMPLES = {"BOOLEAN": True, "INTEGER": 0, "BIGINT": 0, "FLOAT": 0.0, "DOUBLE": 0.0, "VARCHAR": ""}


class DuckDBSource(SqlSource):
    def __init__(self, relation: Any) -> None:
        # The result is lazy and finds its input by name, so no two results may share one.
        super().__init__(f"dfmetrics_{uuid.uuid4().hex}", "duckdb")
        self.relation, self.columns = relation, relation.columns

    def read(self, columns: Mapping[str, str]) -> SqlTable:
        """Settles the tests of common types here, as DuckDB binds a relation's text many times."""
        types = dict(zip(self.relation.columns, map(str, self.relation.types), strict=True))
        known = {
            apply(test, column(ours)): literal(passes(_SAMPLES[types[theirs]]))
            for ours, theirs in columns.items()
            if types[theirs] in _SAMPLES
            for test, passes in TYPE_TESTS.items()
        }
        return replace(super().read(columns), with_known_types=rewriter(known.get))

    def finish(self, table: SqlTable, names: Mapping[str, str], order: Sequence[str]) -> Any:
        # A relation scans its text several times before binding it, but a literal only once.
        text = table.sql.constant(table.finish(names, order))
        return self.relation.query(self.table, f"FROM QUERY({text})")

    def stacked(self, parts: Parts, columns: Sequence[str], *, as_text: str, number: str) -> Source:
        from dfmetrics._sql.printer import identifier

        relations = []
        for i, (source, names) in enumerate(parts):
            values = {ours: identifier(theirs, self.dialect) for ours, theirs in names.items()}
            values |= {as_text: f"CAST({values[as_text]} AS VARCHAR)", number: str(i)}
            items = (f"{values.get(name, 'NULL')} AS {name}" for name in columns)
            relations.append(source.relation.project(", ".join(items)))
        return DuckDBSource(reduce(lambda first, second: first.union(second), relations))


class SparkSource(SqlSource):
    def __init__(self, frame: Any) -> None:
        super().__init__(f"dfmetrics_{uuid.uuid4().hex}", "spark")
        self.frame, self.columns = frame, frame.columns

    def finish(self, table: SqlTable, names: Mapping[str, str], order: Sequence[str]) -> Any:
        template = table.finish(names, order).replace("{", "{{").replace("}", "}}")
        return self.frame.sparkSession.sql(template.replace(self.table, "{data}"), data=self.frame)


def source_of(data: object) -> Source:
    kinds = {(c.__module__.partition(".")[0].lstrip("_"), c.__name__) for c in type(data).__mro__}
    for library, *classes in (
        ("polars", "DataFrame", "LazyFrame"),
        ("pyarrow", "Table"),
        ("pandas", "DataFrame"),
    ):
        if any((library, name) in kinds for name in classes):
            return PolarsSource(data, library)
    if ("duckdb", "DuckDBPyRelation") in kinds:
        return DuckDBSource(data)
    if ("pyspark", "DataFrame") in kinds:
        return SparkSource(data)
    raise TypeError(
        "dfmetrics: data must be a Polars, pandas or Spark frame, a PyArrow table or a DuckDB "
        f"relation, not a {type(data).__name__}"
    )
