"""DuckDB relations as sources. The result is a lazy relation."""

from __future__ import annotations

import json
import re
import uuid
from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from typing import Any

import duckdb

from dfmetrics.backends.duckdb.duckdb_table import DuckDBTable
from dfmetrics.backends.source import SAMPLE_ROWS
from dfmetrics.backends.sql.dialects.duckdb import DUCKDB
from dfmetrics.backends.sql.named import NamedSource
from dfmetrics.backends.sql.printer import Printer
from dfmetrics.backends.sql.query import SqlTable
from dfmetrics.ir.datatypes import DataType, Kind

# Any function may be random, except the one with which we cut periods.
_CALL = re.compile(r"(?<!TIME_BUCKET)\(")
_NARROW = ("tinyint", "smallint", "integer", "bigint", "utinyint", "usmallint", "uinteger")
# DuckDB 1 runs a statement other than SELECT, and drops its rows.
_KEEPS_CALLS = not duckdb.__version__.startswith("1.")
_KINDS = {
    **dict.fromkeys(_NARROW, Kind.INTEGER),
    **dict.fromkeys(("ubigint", "hugeint", "uhugeint"), Kind.WIDE_INTEGER),
    **dict.fromkeys(("struct", "map"), Kind.STRUCT),
    **dict.fromkeys(("null", '"null"'), Kind.NULL),
    "boolean": Kind.BOOLEAN,
    "float": Kind.FLOAT32,
    "double": Kind.FLOAT64,
    "decimal": Kind.DECIMAL,
    "varchar": Kind.STRING,
}


def data_type(dtype: Any) -> DataType:
    if dtype.id in ("list", "array"):
        return DataType(Kind.LIST, data_type(dict(dtype.children)["child"]))
    if dtype.id == "enum":
        return DataType(Kind.ENUM, categories=tuple(dict(dtype.children)["values"]))
    return DataType(_KINDS.get(dtype.id, Kind.OTHER))


class RelationSource(NamedSource):
    def __init__(self, relation: duckdb.DuckDBPyRelation) -> None:
        # The result is lazy and finds its input by name, so no two results may share one.
        super().__init__(f"dfmetrics_{uuid.uuid4().hex}", DUCKDB, DuckDBTable, relation.columns)
        self.relation = relation

    def is_expression(self, given: object) -> bool:
        return isinstance(given, duckdb.Expression)

    def type_of(self, argument: str, given: Any) -> DataType:
        if isinstance(given, str):
            return data_type(self.relation.types[self.relation.columns.index(given)])
        try:
            dtypes = self.relation.set_alias("source").project(self.spelt(given)).types
        except duckdb.Error as error:
            problem = str(error).partition("\n")[0]
            raise ValueError(f"dfmetrics: cannot compute {argument}: {problem}") from error
        if len(dtypes) != 1:
            raise ValueError(f"dfmetrics: {argument} gives {len(dtypes)} columns; list each alone")
        return data_type(dtypes[0])

    def holds_dates(self, given: Any) -> bool:
        types = dict(zip(self.relation.columns, self.relation.types, strict=True))
        return isinstance(given, str) and types[given].id == "date"

    def read(self) -> SqlTable:
        table = super().read()
        assert isinstance(table, DuckDBTable)
        table.is_repeatable = lambda: self._is_repeatable
        return table

    def rough_sizes(self, columns: Sequence[str], *, quickly: bool = False) -> dict[str, int]:
        if not self._is_repeatable:
            return {}
        counts = ", ".join(f"APPROX_COUNT_DISTINCT({name})" for name in columns)
        reservoir = f"USING SAMPLE RESERVOIR({SAMPLE_ROWS} ROWS) REPEATABLE (0)"
        sample = f"FROM ({self.input_query()}) {f'LIMIT {SAMPLE_ROWS}' if quickly else reservoir}"
        (row,) = self._run(f"SELECT {counts} FROM ({sample})")
        # NULL is not counted.
        return {name: max(count, 1) for name, count in zip(columns, row, strict=True)}

    @cached_property
    def _is_repeatable(self) -> bool:
        given = [*self.inputs.values(), self.condition or ""]
        calls = any(_CALL.search(self.title(each)) for each in given if not isinstance(each, str))
        return not (calls or self.companions) and self._is_stored()

    def _is_stored(self) -> bool:
        """Whether the relation only scans a table or Parquet files. Any other may be random."""
        explained = self.relation.query(self.table, f"EXPLAIN (FORMAT JSON) FROM {self.table}")
        if explained is None:
            # DuckDB 1 hands no plan to a relation.
            return bool(self.relation.type == "TABLE_RELATION")
        scan = json.loads(explained.fetchall()[0][1])[0]
        is_scan = scan["name"].strip() in ("SEQ_SCAN", "PARQUET_SCAN", "READ_PARQUET")
        return is_scan and "Sample Method" not in scan["extra_info"]

    def finish(self, table: SqlTable, titles: Mapping[str, str], order: Sequence[str]) -> Any:
        return self._query("FROM", table.finish(titles, order))

    def rows(self, table: SqlTable) -> Any:
        return self._run(table.finish({name: name for name in table.columns}, []))

    def _run(self, query: str) -> Any:
        # A CALL runs at once and is bound once, where a lazy relation is bound three times.
        return self._query("CALL" if _KEEPS_CALLS else "FROM", query).fetchall()

    def _query(self, verb: str, query: str) -> Any:
        relation, name = self.relation, self.table
        if self.companions:
            # In DuckDB 1, a view may not take the name of one that it reads.
            name = f"{self.table}_stacked"
            relation, query = self._as_one(name, query)
        # A relation scans its text several times before binding it, but a literal only once.
        return relation.query(name, f"{verb} QUERY({Printer(DUCKDB).constant(query)})")

    def _as_one(self, name: str, query: str) -> tuple[duckdb.DuckDBPyRelation, str]:
        """A query can name only one relation, so all are stacked, and each input takes its part."""
        sources, parts = [self, *self.companions], []
        for number, source in enumerate(sources):
            items = (c if s is source else f"NULL AS {c}" for s in sources for c in s.inputs)
            selected: Any = source.relation.query(source.table, source.input_query())
            parts.append(selected.project(", ".join([f"{number} AS dm_part", *items])))
            own = f"SELECT {', '.join(source.inputs)} FROM {name} WHERE dm_part = {number}"
            query = query.replace(source.input_query(), own)
        return reduce(lambda first, second: first.union(second), parts), query
