"""95% intervals and tests on data as it really comes: rare classes, uneven weights and clusters.

Of the groups that get an interval, 92% or more must hold the true value, and the typical interval
is at most 2.5 times the estimates' own spread.
"""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import signal
from scipy.stats import norm

import dfmetrics as dm
from benchmarks.coverage import HARD, outcomes
from dfmetrics import define

GROUPS, ROWS = 1500, 500
SIZE = GROUPS * ROWS
KEY = np.arange(SIZE) // ROWS


def assert_honest(columns, metric, truth, *, answered=0.4, **request):
    out = dm.evaluate(
        pl.DataFrame({"g": KEY, **columns}), metric, y_true="y", by="g", ci=0.95, **request
    )
    metric = getattr(metric, "__name__", metric)
    given = out.drop_nulls(f"{metric}_low")
    assert given.height >= answered * GROUPS
    if given.height > 100:
        low, high, value = given[f"{metric}_low"], given[f"{metric}_high"], out[metric].drop_nulls()
        coverage = ((low <= float(truth)) & (high >= float(truth))).mean()
        assert coverage >= 0.92
        assert (high - low).median() <= 2.5 * (value.quantile(0.975) - value.quantile(0.025))


def false_alarms(columns, metric, **request):
    df = pl.DataFrame({"g": KEY, **columns})
    p = dm.compare(df, metric, y_true="y", y_pred=["a", "b"], by="g", **request)["p_value"]
    return (p < 0.05).sum() / GROUPS, p.is_not_null().mean()


def class_metrics(rate, recall, fpr=0.01):
    tp, fn, fp, tn = rate * recall, rate * (1 - recall), (1 - rate) * fpr, (1 - rate) * (1 - fpr)
    return {
        "balanced_accuracy": (recall + 1 - fpr) / 2,
        "macro_f1": tp / (2 * tp + fp + fn) + tn / (2 * tn + fp + fn),
        "mcc": (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
    }


@pytest.mark.parametrize("metric", ["balanced_accuracy", "macro_f1", "mcc"])
@pytest.mark.parametrize("rate, recall", [(0.02, 0.9), (0.02, 0.1)])
def test_a_rare_class(metric, rate, recall):
    rng = np.random.default_rng(1)
    y = rng.random(SIZE) < rate
    p = rng.random(SIZE) < np.where(y, recall, 0.01)
    assert_honest({"y": y, "p": p}, metric, class_metrics(rate, recall)[metric], y_pred="p")


@pytest.mark.parametrize("separation", [1.5, 2.5])
def test_auc_with_few_positives(separation):
    rng = np.random.default_rng(2)
    y = rng.random(SIZE) < 0.02
    columns = {"y": y, "s": rng.normal(size=SIZE) + separation * y}
    assert_honest(columns, "roc_auc", norm.cdf(separation / np.sqrt(2)), y_score="s")


def test_five_rows_to_a_class_may_have_no_interval():
    rng = np.random.default_rng(3)
    y = rng.integers(100, size=SIZE)
    p = np.where(rng.random(SIZE) < 0.7, y, (y + rng.integers(1, 100, SIZE)) % 100)
    assert_honest({"y": y, "p": p}, "macro_f1", 0.7, answered=0, y_pred="p")


def test_uneven_weights():
    rng = np.random.default_rng(4)
    columns = {"y": True, "p": rng.random(SIZE) < 0.9, "w": rng.lognormal(0, 2, SIZE)}
    assert_honest(columns, "accuracy", 0.9, y_pred="p", weight="w")


@pytest.mark.parametrize("sizes, answered", [("one holds most", 0), ("zipf", 0.4)])
def test_uneven_clusters(sizes, answered):
    rng = np.random.default_rng(5)
    cluster = np.minimum(rng.zipf(1.5, SIZE), 200) - 1
    if sizes == "one holds most":
        cluster = np.maximum(np.arange(SIZE) % ROWS - 395, 0) // 5
    a, b = (rng.normal(size=(GROUPS, 200))[KEY, cluster] + rng.normal(size=SIZE) for _ in "ab")
    alarms, tested = false_alarms({"y": 0.0, "a": a, "b": b, "c": cluster}, "mae", cluster="c")
    assert alarms <= 0.07 and tested >= answered


@pytest.mark.parametrize("study", HARD)
def test_every_kind_of_metric(study):
    for task in HARD[study].tasks:
        for metric, found in outcomes(HARD[study], task).items():
            assert found.covered >= 0.92, metric
            assert found.false_alarms <= 0.07, metric
            assert found.answered >= 0.4, metric
            assert found.width <= 2.5, metric


@define.metric(low=-1, high=1, better="higher")
def informedness(y_true: define.Binary, y_pred: define.Binary):
    found = define.mean(y_true & y_pred) / define.mean(y_true)
    return found - define.mean(~y_true & y_pred) / (1 - define.mean(y_true))


@define.metric(low=None, high=None, better="higher")
def profit(y_true: define.Binary, y_pred: define.Binary, amount: define.Number):
    return define.mean(define.when(y_pred, define.when(y_true, amount, 0) - 0.2, 0))


@pytest.mark.parametrize("recall", [0.9, 0.6])
def test_a_rare_class_in_a_users_metrics(recall):
    rng = np.random.default_rng(6)
    y = rng.random(SIZE) < 0.03
    columns = {"y": y, "p": rng.random(SIZE) < np.where(y, recall, 0.01)}
    assert_honest(columns, informedness, recall - 0.01, y_pred="p")
    columns["amount"], truth = rng.exponential(size=SIZE), 0.03 * recall * 0.8 - 0.97 * 0.01 * 0.2
    assert_honest(columns, profit, truth, y_pred="p", amount="amount")


@pytest.mark.parametrize("high", [1, None])
def test_a_value_that_may_truly_be_at_its_bound(high):
    @define.metric(low=0, high=high, better="lower")
    def gap(y_true: define.Binary, y_pred: define.Number):
        return abs(define.mean(y_pred, where=y_true) - define.mean(y_pred, where=~y_true))

    rng = np.random.default_rng(10)
    frame = pl.DataFrame({"g": KEY, "y": rng.random(SIZE) < 0.5, "p": rng.random(SIZE)})
    out = dm.evaluate(frame, gap, y_true="y", y_pred="p", by="g", ci=0.95)
    assert (out["gap_low"] == 0).mean() >= 0.92
    assert out["gap_high"].max() < 0.7


def test_the_bias_of_many_small_classes_is_allowed_for():
    """Macro F1 is too low by more than its standard error here."""
    rng, classes, rows = np.random.default_rng(7), 1000, 8000
    y = rng.integers(classes, size=100 * rows)
    p = np.where(rng.random(y.size) < 0.7, y, (y + rng.integers(1, classes, y.size)) % classes)
    frame = pl.DataFrame({"g": np.arange(y.size) // rows, "y": y, "p": p})
    out = dm.evaluate(frame, "macro_f1", y_true="y", y_pred="p", by="g", ci=0.95)
    assert out["macro_f1"].mean() < 0.7 - 2 * out["macro_f1"].std()
    assert ((out["macro_f1_low"] <= 0.7) & (out["macro_f1_high"] >= 0.7)).mean() >= 0.92


@pytest.mark.parametrize("metric", ["mae", "mse", "bias"])
def test_errors_that_are_correlated_in_time(metric):
    rng, steps = np.random.default_rng(8), 200
    shocks = rng.normal(size=(2, GROUPS, 50 + steps))
    a, b = signal.lfilter([1], [1, -0.8], shocks)[..., 50:].reshape(2, -1)
    row = np.arange(a.size)
    frame = pl.DataFrame({"g": row // steps, "step": row % steps, "y": 0.0, "a": a, "b": b})
    request = {"y_true": "y", "y_pred": ["a", "b"], "by": "g"}
    assert (dm.compare(frame, metric, **request)["p_value"] < 0.05).mean() > 0.25
    assert (dm.compare(frame, metric, serial="step", **request)["p_value"] < 0.05).mean() <= 0.08


@pytest.mark.parametrize("units", [{}, {"cluster": "user"}, {"serial": "day"}], ids=str)
def test_every_engine_agrees_on_hard_data(reports, units):
    """A rare class, uneven weights and uneven clusters, with a group that is too small."""
    rng, size = np.random.default_rng(9), 200
    y = np.arange(size) % 14 == 0
    frame = pl.DataFrame(
        {
            "g": np.arange(size) < 3,
            "y": y,
            "p": norm.cdf(rng.normal(size=size) + 2 * y - 1.5).round(2),
            "w": rng.lognormal(0, 0.5, size),
            "user": rng.geometric(0.08, size),
            "day": rng.integers(40, size=size),
        }
    )
    metrics = ["f1_score", "macro_precision", "roc_auc", "log_loss"]
    request = {"y_true": "y", "y_score": "p", "threshold": 0.5, "weight": "w", "by": "g"} | units
    wanted = dm.evaluate(frame, metrics, ci=0.95, **request)
    found = reports.evaluate(frame.reverse(), metrics, ci=0.95, **request)
    assert None not in wanted.row(0)
    assert wanted.row(1)[-2:] == (None, None)
    assert_frame_equal(found, wanted, check_dtypes=False, rel_tol=1e-9, abs_tol=1e-12)
