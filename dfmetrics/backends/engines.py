"""Finds the engine that holds some data. None is imported until it is needed."""

from __future__ import annotations

from importlib import import_module

from dfmetrics.backends.source import Source

# By the data's library and class: the module and class of its source.
_SOURCES = {
    ("polars", "DataFrame"): ("polars.frames", "PolarsSource"),
    ("polars", "LazyFrame"): ("polars.frames", "PolarsSource"),
    ("pyarrow", "Table"): ("polars.frames", "ArrowSource"),
    ("pandas", "DataFrame"): ("polars.frames", "PandasSource"),
    ("duckdb", "DuckDBPyRelation"): ("duckdb.relations", "RelationSource"),
    ("pyspark", "DataFrame"): ("spark.dataframes", "SparkSource"),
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


def named_source(table: str, dialect: str) -> Source:
    """A table that is known only by name, so that the result is a query's text."""
    from dfmetrics.backends.duckdb.duckdb_table import DuckDBTable
    from dfmetrics.backends.spark.ranges import SparkTable
    from dfmetrics.backends.sql.dialects import dialect_named
    from dfmetrics.backends.sql.named import NamedSource
    from dfmetrics.backends.sql.query import SqlTable

    kind = {"duckdb": DuckDBTable, "spark": SparkTable}.get(dialect, SqlTable)
    return NamedSource(table, dialect_named(dialect), kind)
