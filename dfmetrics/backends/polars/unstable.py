"""All that we use of what Polars calls unstable. Look here first when a release breaks a test."""

import polars as pl
import polars.selectors as cs

# To test a column's type inside an expression.
dtype_of = pl.dtype_of
enums, lists, arrays, structs = cs.enum, cs.list, cs.array, cs.struct
# To compare whole labels of any width.
Int128, UInt128 = pl.Int128, pl.UInt128
# To take an aggregate once where a formula names it twice.
concat_arr = pl.concat_arr
# To read TREC files.
scan_lines = pl.scan_lines


def left_join_on_small(rows: pl.LazyFrame, small: pl.LazyFrame, keys: list[str]) -> pl.LazyFrame:
    return rows.join(small, on=keys, how="left", nulls_equal=True, build_side="force_right")


def place_among(x: pl.Expr, tops: list[float]) -> pl.Expr:
    """How many of these ascending numbers lie below `x`. Unlike `search_sorted`, it streams."""
    return x.bin_intervals(tops, labels=False, right_closed=True)
