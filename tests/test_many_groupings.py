"""Many groupings from few scans."""

import itertools

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats
from sklearn import metrics as sk

import dfmetrics as dm
from dfmetrics.plan.states import States
from tests.failures import stored

KEYS = list("abcde")
BY = [list(each) for size in (1, 2) for each in itertools.combinations(KEYS, size)]


@pytest.fixture(scope="module")
def frame():
    """The keys have so many values that a scan holds three of them."""
    rng, size = np.random.default_rng(0), 3000
    y = rng.normal(size=size) + 1.7e9
    columns = {name: rng.integers(12, size=size) for name in KEYS}
    columns |= {"y": y, "old": y + rng.normal(size=size), "new": y + rng.normal(size=size)}
    return pl.DataFrame(columns).with_columns(pl.col("a").replace(0, None), pl.col("b").cast(str))


@pytest.fixture(params=["polars", "duckdb"])
def run(request, frame):
    if request.param == "polars":
        return lambda report, *metrics, **request: report(frame, *metrics, **request)
    table = stored(frame)
    return lambda report, *metrics, **request: report(table, *metrics, **request).pl()


def test_each_group_has_the_values_of_its_own_rows(run, frame, monkeypatch):
    scans, of_rows = [], States.of_rows
    monkeypatch.setattr(States, "of_rows", lambda *given: scans.append(1) or of_rows(*given))
    found = run(dm.evaluate, ["mae", "r2"], y_true="y", y_pred="new", by=BY, overall=True, ci=0.9)
    assert 0 < len(scans) <= len(BY) / 3
    assert found.height == 1 + sum(frame.n_unique(keys) for keys in BY)
    for row in found.gather_every(23).rows(named=True):
        keys = [] if row["slice"] == "overall" else row["slice"].split(", ")
        rows = frame.filter(True, *(pl.col(key).eq_missing(row[key]) for key in keys))
        errors = (rows["y"] - rows["new"]).abs()
        assert (row["n"], row["mae"]) == (rows.height, pytest.approx(errors.mean()))
        assert row["r2"] == pytest.approx(sk.r2_score(rows["y"], rows["new"]), abs=1e-6)
        if rows.height > 100:
            low, high = stats.t.interval(0.9, rows.height - 1, errors.mean(), stats.sem(errors))
            assert row["mae_high"] - row["mae_low"] == pytest.approx(high - low, rel=0.02)


@pytest.mark.parametrize("metric", ["rmse", "pearson"])
def test_a_comparison_equals_that_of_each_grouping_alone(run, frame, metric):
    request = {"y_true": "y", "y_pred": ["old", "new"]}
    found = run(dm.compare, metric, by=BY, **request)
    for keys in BY[3:7]:
        wanted = dm.compare(frame, metric, by=keys, **request)
        own = found.filter(slice=", ".join(keys)).select(wanted.columns)
        assert_frame_equal(own, wanted, check_dtypes=False, rel_tol=1e-4, abs_tol=1e-5)


def test_classes_by_keys_that_are_labels_too(run, frame):
    found = run(dm.evaluate, ["accuracy", "macro_f1"], y_true="c", y_pred="d", by=BY)
    assert found.height == sum(frame.n_unique(keys) for keys in BY)
    for row in found.gather_every(23).rows(named=True):
        rows = frame.filter(pl.col(key).eq_missing(row[key]) for key in row["slice"].split(", "))
        f1 = sk.f1_score(rows["c"], rows["d"], average="macro", zero_division=0)
        wanted = rows.height, sk.accuracy_score(rows["c"], rows["d"]), f1
        assert (row["n"], row["accuracy"], row["macro_f1"]) == pytest.approx(wanted)
