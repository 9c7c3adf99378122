"""Many groupings from few scans."""

import itertools

import numpy as np
import polars as pl
import pytest

from dfmetrics.backends.engines import source_of
from dfmetrics.backends.fetch import fetch
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.plan.many_groupings import merged_groupings, shared_states
from tests.failures import KINDS


@pytest.mark.parametrize("kind", ["polars", "duckdb"])
def test_each_grouping_has_its_own_totals(kind):
    rng, names = np.random.default_rng(0), list("abcde")
    frame = pl.DataFrame({name: rng.integers(3, size=200) for name in [*names, "x"]})
    frame = frame.with_columns(pl.col("a").replace(0, None), pl.col("b").cast(pl.String))
    source = source_of(KINDS[kind](frame))
    keys, x = {name: source.column("by", name).name for name in names}, source.column("x", "x")
    rows = source.read()
    groupings = [each for size in (1, 2) for each in itertools.combinations(names, size)]
    table, shown = merged_groupings(
        rows,
        shared_states(rows, {"sum_x": ALL_ROWS.sum(x)}),
        [[keys[name] for name in each] for each in groupings],
        # Sizes that let a scan hold three keys.
        dict.fromkeys(keys.values(), 15),
        "place_1",
    )
    found = [{} for _ in groupings]
    for row in fetch(source, table):
        place = int(row["place_1"])
        found[place][tuple(row[shown[keys[name]]] for name in groupings[place])] = row["sum_x"]
    totals = (frame.group_by(each).agg(pl.sum("x")).rows() for each in groupings)
    assert found == [{row[:-1]: row[-1] for row in each} for each in totals]
