"""What `dm.table` gives, and the source that a report makes of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from dfmetrics.backends.engines import table_kind
from dfmetrics.backends.live.connections import Connection, Rows
from dfmetrics.backends.live.results import engine_misuse, series
from dfmetrics.backends.live.type_names import TYPE_QUERIES, type_named
from dfmetrics.backends.source import Source
from dfmetrics.backends.sql.named import NamedSource, from_clause
from dfmetrics.backends.sql.query import SqlTable
from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.hints import Gives, Sql
from dfmetrics.ir.datatypes import BOOLEAN, DataType, Kind
from dfmetrics.ir.functions import present, text
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import Column, Literal, Option, Struct
from dfmetrics.plan.table import stacked

# In these a query that fails aborts its transaction, so misuse comes back as a row instead.
_TRANSACTIONAL = ("postgres", "duckdb")


class LiveTable(Gives[pl.DataFrame]):
    """A table or a query behind a connection. Each report reads it anew."""

    def __init__(self, connection: Connection, table: str | Sql, dialect: Dialect) -> None:
        self.connection, self.table, self.dialect = connection, table, dialect
        self.sql = from_clause(table, dialect)

    def __repr__(self) -> str:
        return f"dm.table({self.table!r}, dialect={self.dialect.name!r})"


class LiveSource(NamedSource):
    def __init__(self, live: LiveTable) -> None:
        self.connection = live.connection
        names = self._probe("table", f"SELECT * FROM {live.sql} AS source LIMIT 0").names
        super().__init__(live.sql, live.dialect, table_kind(live.dialect), names)
        self._misuses: dict[str, SqlTable] = {}

    def _probe(self, argument: str, query: str) -> Rows:
        try:
            return self.connection.select(query)
        # Each driver has its own classes of error.
        except Exception as error:
            problem = str(error).partition("\n")[0]
            raise ValueError(f"dfmetrics: cannot read {argument}: {problem}") from error

    def type_of(self, argument: str, given: Any) -> DataType | None:
        if self.dialect.name not in TYPE_QUERIES:
            return None
        empty = f"SELECT {self.spelt(given)} AS dm_x FROM {self.table} AS source LIMIT 0"
        ((name,),) = self._probe(argument, TYPE_QUERIES[self.dialect.name].format(empty)).rows
        # In ClickHouse a comparison is a UInt8.
        is_test = argument == "where" and "UInt8" in name
        return BOOLEAN if is_test else type_named(name, self.dialect.name)

    def adopt(self, argument: str, other: Source) -> None:
        if not (
            isinstance(other, LiveSource)
            and other.connection.connection is self.connection.connection
        ):
            raise TypeError(f"dfmetrics: {argument} must be a dm.table of the same connection")
        super().adopt(argument, other)
        other._misuses = self._misuses

    def read(self) -> SqlTable:
        table = super().read()
        table.misuses = self._misuses if self.dialect.name in _TRANSACTIONAL else None
        return table

    def finish(
        self, table: SqlTable, titles: Mapping[str, str], order: Sequence[str]
    ) -> pl.DataFrame:
        table, fields = _with_fields(table, list(titles.values()))
        table, order = _with_enum_places(table, order)
        # One source may serve several queries.
        steps = set(table.upstream())
        misuses = {name: step for name, step in self._misuses.items() if step in steps}
        messages = [
            step.group([], {name: ALL_ROWS.min(Column(name))}).where(present(Column(name)))
            for name, step in misuses.items()
        ]
        table = stacked([table, *messages])
        wanted = [name for ours in titles.values() for name in fields.get(ours, {ours: ours})]
        names = list(dict.fromkeys([*wanted, *misuses]))
        try:
            rows = self.connection.select(table.finish({name: name for name in names}, order)).rows
        except Exception as error:
            if message := engine_misuse(error):
                raise ValueError(message) from None
            raise
        values = {name: [row[place] for row in rows] for place, name in enumerate(names)}
        for message in (each for name in misuses for each in values[name] if each):
            raise ValueError(message)

        def column(ours: str) -> pl.Series:
            if ours not in fields:
                return series(values[ours], table.lineage.type_of(ours))
            parts = pl.DataFrame({field: column(name) for name, field in fields[ours].items()})
            is_defined = pl.any_horizontal(pl.all().is_not_null())
            return parts.select(pl.when(is_defined).then(pl.struct(pl.all()))).to_series()

        return pl.DataFrame({title: column(ours) for title, ours in titles.items()})


def _with_fields(
    table: SqlTable, names: Sequence[str]
) -> tuple[SqlTable, dict[str, dict[str, str]]]:
    """Drivers decode a struct each in its own way, so each of its fields becomes a column."""
    fields: dict[str, dict[str, str]] = {}
    for name in names:
        for origin in table.lineage.origins(Column(name)):
            if isinstance(origin, Struct) and name not in fields:
                fields[name] = {table.fresh(f"{name}_{field}"): field for field in origin.names}
    terms = {
        column: Option(table.sql.fill(Form.FIELD_OF, name, field))
        for name, own in fields.items()
        for column, field in own.items()
    }
    return table.add(terms), fields


def _with_enum_places(table: SqlTable, order: Sequence[str]) -> tuple[SqlTable, list[str]]:
    """An enum is read as text, and its groups are listed in its own order."""
    keys = []
    for name in order:
        dtype = table.lineage.type_of(name)
        if dtype is not None and dtype.kind is Kind.ENUM:
            place = text(Column(name, dtype)).apply(Op.POSITION, Literal(dtype.categories))
            name = table.fresh(f"{name}_place")
            table = table.add({name: place})
        keys.append(name)
    return table, keys
