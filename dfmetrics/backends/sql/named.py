"""A table that a query names, or a query inside it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from dfmetrics.backends.source import Source
from dfmetrics.backends.sql.lineage import Lineage
from dfmetrics.backends.sql.printer import identifier
from dfmetrics.backends.sql.query import SqlTable
from dfmetrics.backends.sql.templates import Dialect
from dfmetrics.formulas.metric import Metric
from dfmetrics.hints import Sql
from dfmetrics.ir.datatypes import DataType


def from_clause(table: object, dialect: Dialect) -> str:
    """What follows FROM: a query, or a table's name, checked to be one and nothing more."""
    if isinstance(table, Sql):
        query = table.text.strip().removesuffix(";")
        # dbt turns a lone {{ ref(...) }} into a name.
        return query if re.fullmatch(r"\{\{[^{}]*}}", query) else _bracketed(query)
    # A DuckDB relation needs no parser, which is slow to load.
    import sqlglot
    from sqlglot import exp

    try:
        parsed = (
            sqlglot.parse_one(table, read=dialect.name, into=exp.Table)
            if isinstance(table, str)
            else None
        )
    except sqlglot.errors.SqlglotError:
        parsed = None
    if isinstance(parsed, exp.Table) and parsed.parts:
        given = {name for name, value in parsed.args.items() if value}
        are_names = all(isinstance(part, exp.Identifier) for part in parsed.parts)
        if are_names and given <= {"this", "db", "catalog"}:
            return parsed.sql(dialect.name, comments=False)
    shown = repr(table) if isinstance(table, str) else f"a {type(table).__name__}"
    raise ValueError(
        f"dfmetrics: table must be a name such as schema.predictions, not {shown}; "
        f'quote its parts as {dialect.name} does, or pass a query as dm.sql("SELECT ...")'
    )


def _bracketed(sql: str) -> str:
    """A new line ends any comment."""
    return f"({sql}\n)" if re.search("--|#|//", sql) else f"({sql})"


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
        self.lineage = Lineage()

    def admit(self, title: str, metric: Metric) -> None:
        if not all(self.dialect.reads(role.holds) for role in metric.roles.values()):
            raise ValueError(
                f"dfmetrics: {title} has no exact form in {self.dialect.name}; "
                "evaluate it in Polars or DuckDB"
            )

    def adopt(self, argument: str, other: Source) -> None:
        super().adopt(argument, other)
        if isinstance(other, NamedSource):
            other.lineage = self.lineage

    def spelt(self, given: Any) -> str:
        """A name or an expression, as SQL."""
        if isinstance(given, str):
            # Qualified, since in ClickHouse an alias hides a column of the same name.
            return f"source.{identifier(given, self.dialect)}"
        return _bracketed(self.title(given))

    @property
    def types(self) -> dict[str, DataType | None]:
        return {column.name: column.dtype for column in self._columns.values()}

    def input_query(self) -> str:
        # An expression must read the user's column y_true, and not our alias of that name.
        has_sql = any(isinstance(each, Sql) for each in (*self.inputs.values(), self.condition))
        prefix = "dm_" if has_sql and self.dialect.prefers_aliases else ""
        items = (
            f"{self.kind.reading(self.dialect, self.spelt(self.inputs[name]), dtype)}"
            f" AS {prefix}{name}"
            for name, dtype in self.types.items()
        )
        query = f"SELECT {', '.join(items)} FROM {self.table} AS source"
        query += "" if self.condition is None else f" WHERE {self.spelt(self.condition)}"
        renamed = ", ".join(f"{prefix}{name} AS {name}" for name in self.inputs)
        return f"SELECT {renamed} FROM ({query})" if prefix else query

    def read(self) -> SqlTable:
        table = self.kind.of_query(self.dialect, self.input_query(), list(self.inputs), self.names)
        table.lineage = self.lineage
        return table.opened(self.types)

    def finish(self, table: SqlTable, titles: Mapping[str, str], order: Sequence[str]) -> Any:
        return table.finish(titles, order)
