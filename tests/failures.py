"""What the tests of `find_slices` and `disparity` share."""

import duckdb
import polars as pl

KINDS = {
    "polars": lambda frame: frame,
    "lazy": pl.DataFrame.lazy,
    "pandas": pl.DataFrame.to_pandas,
    "arrow": pl.DataFrame.to_arrow,
    "duckdb": lambda frame: duckdb.connect().from_arrow(frame.to_arrow()),
}


def as_polars(result):
    if isinstance(result, duckdb.DuckDBPyRelation):
        return result.pl()
    return result.collect() if isinstance(result, pl.LazyFrame) else pl.DataFrame(result)
