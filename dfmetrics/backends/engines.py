"""Finds the engine that holds some data. None is imported until it is needed."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from dfmetrics.backends.source import Source

if TYPE_CHECKING:
    from dfmetrics.backends.sql.query import SqlTable
    from dfmetrics.backends.sql.templates import Dialect

# By the data's library and class: the module and class of its source.
_SOURCES = {
    ("polars", "DataFrame"): ("polars.frames", "PolarsSource"),
    ("polars", "LazyFrame"): ("polars.frames", "PolarsSource"),
    ("pyarrow", "Table"): ("polars.frames", "ArrowSource"),
    ("pandas", "DataFrame"): ("polars.frames", "PandasSource"),
    ("duckdb", "DuckDBPyRelation"): ("duckdb.relations", "RelationSource"),
    ("pyspark", "DataFrame"): ("spark.dataframes", "SparkSource"),
    ("dfmetrics", "LiveTable"): ("live.live_table", "LiveSource"),
}


def source_of(data: object, argument: str = "data") -> Source:
    if isinstance(data, Source):
        return data
    for kind in type(data).__mro__:
        if found := _SOURCES.get((kind.__module__.partition(".")[0].lstrip("_"), kind.__name__)):
            module, name = found
            source: Source = getattr(import_module(f"dfmetrics.backends.{module}"), name)(data)
            return source
    raise TypeError(
        f"dfmetrics: {argument} must be a Polars, pandas or Spark frame, a PyArrow table or a "
        f"DuckDB relation, not a {type(data).__name__}"
    )


def table_kind(dialect: Dialect) -> type[SqlTable]:
    """The class of a query's steps in a dialect."""
    from dfmetrics.backends.duckdb.duckdb_table import DuckDBTable
    from dfmetrics.backends.spark.ranges import SparkTable
    from dfmetrics.backends.sql.clickhouse_table import ClickHouseTable
    from dfmetrics.backends.sql.postgres_table import PostgresTable
    from dfmetrics.backends.sql.warehouse_table import WarehouseTable

    kinds: dict[str, type[SqlTable]] = {
        "duckdb": DuckDBTable,
        "spark": SparkTable,
        "postgres": PostgresTable,
        "clickhouse": ClickHouseTable,
    }
    return kinds.get(dialect.name, WarehouseTable)


def named_source(table: str, dialect: str) -> Source:
    """A table that is known only by name, so that the result is a query's text."""
    from dfmetrics.backends.sql.dialects import dialect_named
    from dfmetrics.backends.sql.named import NamedSource

    return NamedSource(table, dialect_named(dialect), table_kind(dialect_named(dialect)))
