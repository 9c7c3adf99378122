"""A long column as a few weighted values that have its quantiles."""

from __future__ import annotations

import polars as pl

from dfmetrics.backends.polars.dtypes import Float
from dfmetrics.backends.polars.frame_table import FrameTable
from dfmetrics.plan.table import Table


def thinned(rows: Table, x: str, weight: str, parts: int) -> Table:
    """Each quantile, the value before it, and NULL. Each weighs as many rows as it stands for.

    So the weight below each quantile is the count of the rows below it, and likewise at it.
    """
    assert isinstance(rows, FrameTable)
    values = pl.col(x)
    ranks = (pl.int_range(1, parts + 1) * values.count() + (parts - 1)) // parts
    quantiles = values.gather(ranks - 1, null_on_oob=True)
    around = values.search_sorted(quantiles, "left").append(
        values.search_sorted(quantiles, "right")
    )
    ends = around.append(pl.len()).cast(pl.Int64).unique().sort()
    frame = rows.frame.select(values.sort(nulls_last=True)).select(
        values.gather(ends - 1, null_on_oob=True),
        (ends - ends.shift(fill_value=0)).cast(Float).alias(weight),
    )
    return FrameTable(frame.filter(pl.col(weight) > 0), [x, weight], rows.names)
