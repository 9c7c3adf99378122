"""What the tests of `find_slices` and `disparity` share."""

import duckdb
import polars as pl


def stored(frame):
    """Unlike other relations, a table is sampled to find its columns of few values."""
    con = duckdb.connect()
    con.from_arrow(frame.to_arrow()).create("t")
    return con.table("t")


KINDS = {
    "polars": lambda frame: frame,
    "lazy": pl.DataFrame.lazy,
    "pandas": pl.DataFrame.to_pandas,
    "arrow": pl.DataFrame.to_arrow,
    "duckdb": lambda frame: duckdb.connect().from_arrow(frame.to_arrow()),
    "duckdb table": stored,
}


def as_polars(result):
    if isinstance(result, duckdb.DuckDBPyRelation):
        return result.pl()
    return result.collect() if isinstance(result, pl.LazyFrame) else pl.DataFrame(result)
