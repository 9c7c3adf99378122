"""A table that a query names. The result is that query's text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from dfmetrics.backends.source import Source
from dfmetrics.backends.sql.printer import identifier
from dfmetrics.backends.sql.query import SqlTable
from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.formulas.metric import Metric


class NamedSource(Source):
    def __init__(
        self,
        table: str,
        dialect: Dialect,
        kind: type[SqlTable],
        column_names: Sequence[str] | None = None,
    ) -> None:
        """`table` is SQL for what follows FROM."""
        super().__init__(column_names)
        self.table, self.dialect, self.kind, self.engine = table, dialect, kind, dialect.name

    def admit(self, title: str, metric: Metric) -> None:
        if not all(self.dialect.reads(role.holds) for role in metric.roles.values()):
            raise ValueError(
                f"dfmetrics: {title} has no exact form in {self.dialect.name}; "
                "evaluate it in Polars or DuckDB"
            )

    def spelt(self, given: Any) -> str:
        """A name or an expression, as SQL."""
        if isinstance(given, str):
            # Qualified, since in ClickHouse an alias hides a column of the same name.
            return f"source.{identifier(given, self.dialect)}"
        # The new line ends any comment.
        return f"({self.title(given)}\n)"

    def input_query(self) -> str:
        around = self.dialect.template(Form.INPUT)
        items = (f"{around.format(self.spelt(x))} AS {ours}" for ours, x in self.inputs.items())
        query = f"SELECT {', '.join(items)} FROM {self.table} AS source"
        return query + ("" if self.condition is None else f" WHERE {self.spelt(self.condition)}")

    def read(self) -> SqlTable:
        return self.kind.of_query(self.dialect, self.input_query(), list(self.inputs), self.names)

    def finish(self, table: SqlTable, titles: Mapping[str, str], order: Sequence[str]) -> Any:
        return table.finish(titles, order)
