"""Any split of the rows, summarised and rolled up, gives what `evaluate` gives on them."""

from functools import partial

import duckdb
import numpy as np
import polars as pl
import pytest

import dfmetrics as dm
from tests.samples import SAMPLES
from tests.test_laws import close


def faults(found, wanted, titles):
    """Where a result differs. A metric with a bound may be off by it, and its interval by more."""
    assert [name for name in found.columns if not name.endswith("_bound")] == wanted.columns
    assert found.height == wanted.height
    binned = [title for title in titles if f"{title}_bound" in found.columns]
    broken = []
    for ours, theirs in zip(found.rows(named=True), wanted.rows(named=True), strict=True):
        for title in binned:
            bound = ours[f"{title}_bound"]
            if bound is not None and bound > 1e-9:
                if not abs(ours[title] - theirs[title]) <= bound:
                    broken.append((theirs.get("g"), title, ours[title], theirs[title], bound))
                theirs = {k: v for k, v in theirs.items() if k not in ends_of(title)}
        broken += [
            (theirs.get("g"), name, ours[name], value)
            for name, value in theirs.items()
            if not (ours[name] == value or close(ours[name], value, 1e-6))
        ]
    return broken[:5]


def ends_of(title):
    return title, f"{title}_low", f"{title}_high"


def request_for(sample, calls):
    roles = {name for c in calls for name in (*c.metric.columns, *c.optional(sample.frame))}
    metrics = {str(call): partial(call.function, **call.options) for call in calls}
    return {"metrics": metrics, **{role: role for role in roles}}


def batches(sample):
    """The calls that can be summarised, in lists that one report can take, each with its `ci`."""
    found, empty = {}, sample.frame.clear().lazy()
    for call in sample.calls:
        request = request_for(sample, [call])
        try:
            dm.summarize(empty, **request)
        except ValueError as error:
            assert str(call) in str(error), "a refusal names the metric"
            continue
        try:
            ci = dm.evaluate(empty, **request, ci=0.9) is not None and 0.9
        except ValueError:
            ci = None
        # One report cannot give one `scale` to both MASE and RMSSE.
        found.setdefault((ci, call.name == "rmsse"), []).append(call)
    return [(ci, calls) for (ci, _), calls in found.items()]


# Each metric is tried with weights, and each kind of state without them too.
UNWEIGHTED = ("signed", "binary")
MERGING = [s for s in SAMPLES if s.optional == "weight" or s.per_row or s.name in UNWEIGHTED]


@pytest.mark.parametrize("sample", MERGING, ids=str)
def test_any_split_rolls_up_to_evaluate(sample):
    """One part is made in DuckDB, and the others in Polars, of which one is split again."""
    rng = np.random.default_rng(0)
    frame = sample.frame.with_columns(
        part=rng.choice(4, sample.frame.height, p=[0.5, 0.3, 0.15, 0.05])
    )
    in_duckdb = duckdb.connect().from_arrow(frame.filter(part=1).to_arrow())
    found = batches(sample)
    assert found
    for ci, calls in found:
        request = request_for(sample, calls)
        parts = [
            dm.summarize(frame.filter(pl.col("part") != 1), **request, by=["g", "part"]),
            dm.summarize(in_duckdb, **request, by=["g", "part"]).pl(),
        ]
        rolled = dm.rollup(pl.concat(parts), by="g", ci=ci)
        assert not faults(rolled, dm.evaluate(frame, **request, by="g", ci=ci), request["metrics"])


def test_only_what_needs_all_rows_in_order_is_refused():
    names = {
        name: {c.name for _, calls in batches(s) for c in calls}
        for s in SAMPLES
        if (name := str(s)) in ("signed", "binary", "documents")
    }
    assert {"r2", "max_error", "mape"} <= names["signed"] and "median_ae" not in names["signed"]
    assert {"roc_auc", "ks_statistic", "ece", "confusion_counts"} <= names["binary"]
    assert "best_threshold" not in names["binary"] and not names["documents"]
