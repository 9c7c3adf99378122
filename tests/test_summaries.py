"""`summarize` and `rollup`, as people use them."""

import json
from datetime import date, timedelta

import duckdb
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sklearn import metrics as sk

import dfmetrics as dm
from dfmetrics import define
from tests.test_summary_laws import faults

ERRORS = {"y_true": "amount", "y_pred": "guess"}
SCORES = {"y_true": "y", "y_score": "score"}


@pytest.fixture(scope="module")
def log():
    rng, n = np.random.default_rng(0), 900
    y, amount = rng.integers(0, 2, n), rng.gamma(2, 5, n)
    days = [date(2024, 1, 1) + timedelta(days=int(day)) for day in rng.choice([0, 1, 2, 4, 5], n)]
    frame = pl.DataFrame(
        {
            "day": days,
            "g": rng.choice(["x", "y"], n),
            "y": y,
            "score": (1 / (1 + np.exp(0.5 - y - rng.normal(size=n)))).round(2),
            "amount": amount,
            "guess": amount + rng.normal(size=n),
            "w": rng.random(n),
        }
    )
    # On one day no row has a score.
    return frame.with_columns(pl.when(pl.col("day") != date(2024, 1, 3)).then("score"))


MIXED = {
    "metrics": ["r2", "macro_f1", "roc_auc", "log_loss"],
    "y_true": "y",
    "y_score": {"a": "score", "b": pl.col("score").sqrt()},
    "threshold": 0.5,
    "weight": "w",
}


def test_windows_and_groupings_are_those_of_evaluate(log):
    request = MIXED | {"metrics": MIXED["metrics"][1:]}
    summary = dm.summarize(log, **request, by="g", time="day", every="1d")
    later = {"by": "g", "overall": True, "time": "day", "every": "1d", "window": "2d", "ci": 0.9}
    found = dm.rollup(summary, **later, min_size=100)
    wanted = dm.evaluate(log, **request, **later, min_size=100)
    assert_frame_equal(found.drop("roc_auc_bound"), wanted, rel_tol=1e-7)


@pytest.mark.parametrize("kind", ["lazy", "arrow", "pandas", "duckdb"])
def test_what_goes_in_comes_out(log, kind):
    into, back = {
        "lazy": (pl.DataFrame.lazy, pl.LazyFrame.collect),
        "arrow": (pl.DataFrame.to_arrow, pl.DataFrame),
        "pandas": (pl.DataFrame.to_pandas, pl.DataFrame),
        "duckdb": (lambda x: duckdb.connect().from_arrow(x.to_arrow()), lambda x: x.pl()),
    }[kind]
    request = {"metrics": ["r2", "max_error"], **ERRORS}
    summary = dm.summarize(into(log), **request, by="g")
    assert back(summary).schema == dm.summarize(log, **request, by="g").schema
    assert_frame_equal(back(dm.rollup(summary)), dm.evaluate(log, **request))


def test_size_does_not_grow_with_the_rows(log):
    request = {"metrics": ["mae", "r2", "f1_score"], **SCORES, "y_pred": "score", "threshold": 0.5}
    assert dm.summarize(pl.concat([log] * 9), **request).shape == dm.summarize(log, **request).shape


def test_timestamps_keep_r2_and_its_interval(log):
    near = log.with_columns(pl.col("amount", "guess") / 7 + pl.col("day").dt.day())
    far = near.with_columns(pl.col("amount", "guess") + 1.7e9)
    found = dm.rollup(dm.summarize(far, "r2", **ERRORS, by=["day", "g"]), ci=0.95)
    assert found["r2"][0] == pytest.approx(sk.r2_score(near["amount"], near["guess"]), rel=1e-7)
    assert_frame_equal(found, dm.evaluate(near, "r2", **ERRORS, ci=0.95), rel_tol=1e-7)


def test_a_late_day_is_replaced(log):
    late = pl.col("day") == date(2024, 1, 6)
    early = log.with_columns(pl.when(~late).then("amount"))
    stored = dm.summarize(early, "mae", **ERRORS, by="day")
    assert dm.rollup(stored)["n_dropped"][0] == log.filter(late).height
    mended = pl.concat(
        [stored.filter(~late), dm.summarize(log.filter(late), "mae", **ERRORS, by="day")]
    )
    assert_frame_equal(dm.rollup(mended), dm.evaluate(log, "mae", **ERRORS))


def test_one_column_may_have_two_roles(log):
    request = {
        "metrics": ["relative_mae", "r2"],
        **ERRORS,
        "y_baseline": "guess",
        "weight": "amount",
    }
    found = dm.rollup(dm.summarize(log, **request, by="g"), ci=0.9)
    assert_frame_equal(found, dm.evaluate(log, **request, ci=0.9))


def test_labels_may_change_their_type_between_parts(log):
    labels = log.with_columns(p=pl.col("score").round())
    request = {"metrics": {"m": "macro_f1(labels=['1.0', '0'])"}, "y_true": "y", "y_pred": "p"}
    parts = [labels.head(400).cast({"y": pl.Boolean}), labels.tail(-400).cast({"p": pl.Int8})]
    found = dm.rollup(pl.concat(dm.summarize(part, **request) for part in parts))
    scored = labels.drop_nulls()
    assert found["m"][0] == pytest.approx(sk.f1_score(scored["y"], scored["p"], average="macro"))


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


@pytest.mark.parametrize(
    "scores",
    [
        sigmoid,
        lambda x: sigmoid(x - 9),
        lambda x: sigmoid(x / 2),
        lambda x: sigmoid(x * 20),
        lambda x: sigmoid(x).round(1),
        lambda x: x,
        lambda x: x - 6,
        lambda x: x * 50 + 600,
        lambda x: np.where(x > 3, np.inf, np.where(x < -2, -np.inf, x)),
    ],
)
def test_the_bound_holds_and_is_tight(scores):
    rng = np.random.default_rng(1)
    y = rng.random(30_000) < 0.2
    frame = pl.DataFrame({"y": y, "score": scores(y + rng.normal(size=y.size))})
    request = {"metrics": ["roc_auc", "average_precision", "ks_statistic", "lift"], **SCORES}
    found = dm.rollup(
        pl.concat(dm.summarize(part, **request) for part in frame.iter_slices(20_000))
    )
    assert not faults(found, dm.evaluate(frame, **request), request["metrics"])
    exact = sk.roc_auc_score(y, frame["score"].rank())
    assert abs(found["roc_auc"][0] - exact) <= found["roc_auc_bound"][0] < 0.001


def test_the_bound_holds_where_one_bin_has_all_scores():
    rng = np.random.default_rng(2)
    y, g = rng.random(3000) < 0.4, rng.integers(0, 200, 3000)
    frame = pl.DataFrame({"g": g, "y": y, "score": 5 + rng.integers(0, 9, 3000) * g * 3e-6})
    names = ["roc_auc", "average_precision", "ks_statistic", "lift", "precision_at_recall"]
    request = {"metrics": [*names, "recall_at_precision(min_precision=0.6)"], **SCORES, "by": "g"}
    found = dm.rollup(dm.summarize(frame, **request), by="g")
    assert not faults(found, dm.evaluate(frame, **request), request["metrics"])
    assert found["roc_auc_bound"].max() > 0.3


def profit_of(margin):
    @define.metric(better="higher")
    def profit(y_true: define.Binary, y_pred: define.Binary, amount: define.Number, *, fee=2.0):
        gain = define.when(y_true, margin * define.sqrt(amount), 0) - fee
        return define.sum(gain, where=y_pred & (amount > 1)) / define.mean(define.log(amount + 9))

    return profit


@define.metric(low=0, high=1)
def mae(y_true: define.Label, y_pred: define.Label):
    return define.mean((y_true == y_pred) | (y_true == 1)) ** 2


OWN = {**SCORES, "threshold": 0.5, "amount": "amount", "weight": "w"}


def test_a_metric_of_your_own_needs_no_code_to_roll_up(log):
    request = {"metrics": [profit_of(3), mae], **OWN}
    parts = [dm.summarize(part, **request) for part in log.iter_slices(500)]
    found = dm.rollup(pl.concat(parts), ci=0.9)
    assert_frame_equal(found, dm.evaluate(log, **request, ci=0.9))


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ({"metrics": "f1_score"}, {"metrics": ["f1_score", "fpr"]}, "only some hold fpr"),
        ({"metrics": {"m": "fpr"}}, {"metrics": {"m": "fnr"}}, "two values of name"),
        ({"metrics": {"m": "ece"}}, {"metrics": {"m": "ece(bins=5)"}}, "two values of options"),
        ({}, {"threshold": 0.6}, "two values of threshold, 0.[56] and"),
        ({}, {"weight": "w"}, "two values of weighted"),
        ({}, {"y_score": {"other": "score"}}, "only some hold fpr of 'other'"),
        ({"metrics": profit_of(3), **OWN}, {"metrics": profit_of(4), **OWN}, "values of formula"),
    ],
)
def test_parts_that_disagree_are_refused(log, first, second, message):
    request = {"metrics": "fpr", **SCORES, "threshold": 0.5}
    parts = [dm.summarize(log, **request | own) for own in (first, second)]
    with pytest.raises(ValueError, match=f"dfmetrics: the parts of summary disagree.*{message}"):
        dm.rollup(pl.concat(parts))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"metrics": ["mae", "median_ae"]}, "median_ae cannot be summarised"),
        ({"per": "g"}, "per cannot be summarised"),
        ({"cluster": "g"}, "cluster cannot be summarised"),
        ({"ci": 0.95}, "takes no ci; pass it to rollup"),
        ({"time": "day", "every": "1d", "window": "7d"}, "takes no window"),
        ({"by": [["g"], ["day"]]}, "one list in by"),
        ({"by": {"dm_value": "g"}}, "a summary's own column"),
        ({"metrics": "log_loss"}, "y_true must hold 0 and 1"),
        ({"metrics": "roc_auc", "y_true": "y", "y_pred": "y"}, "needs scores"),
        ({"metrics": "cohen_kappa(weighting=linear)", "y_true": "y", "y_pred": "y"}, "in labels"),
    ],
)
def test_summarize_refuses(log, arguments, message):
    with pytest.raises(ValueError, match=f"dfmetrics: .*{message}"):
        dm.summarize(log, **{"metrics": "mae", **ERRORS} | arguments)


def without_squares(summary):
    stored = json.loads(summary["dm_definition"].max())
    stored["metrics"][0]["statistics"].remove("sum(q1*q1)")
    return summary.with_columns(dm_definition=pl.lit(json.dumps(stored)))


@pytest.mark.parametrize(
    ("spoil", "arguments", "message"),
    [
        (lambda s: s.drop("dm_bin"), {}, "no column dm_bin"),
        (lambda s: s.clear(), {}, "summary is empty"),
        (lambda s: s.filter(dm_metric="mae"), {}, "filter it only by your own columns"),
        (lambda s: pl.concat([s, s.with_columns(pl.col("dm_format") + 1)]), {}, "format 2"),
        (lambda s: s.with_columns(pl.col("dm_definition").str.head(40)), {}, "cut short"),
        (without_squares, {"metrics": "mae", "ci": 0.9}, "lacks the statistic"),
        (None, {"ci": 0.9}, "max_error has no sound interval"),
        (None, {"metrics": "mse"}, "unknown metric of summary 'mse'"),
        (None, {"by": "g"}, "unknown by column 'g'"),
        (None, {"time": "day", "every": "1d"}, "would split the periods"),
        (None, {"time": "day", "every": "7d"}, "would split the periods"),
        (None, {"time": "day", "every": "1mo"}, "would split the periods"),
    ],
)
def test_rollup_refuses(log, spoil, arguments, message):
    summary = dm.summarize(log, ["mae", "max_error"], **ERRORS, time="day", every="1w")
    with pytest.raises(ValueError, match=f"dfmetrics: .*{message}"):
        dm.rollup(spoil(summary) if spoil else summary, **arguments)


def test_labels_are_judged_when_all_parts_are_in():
    quiet = pl.DataFrame({"y": ["ok", "spam"], "p": ["ok", "ok"]})
    request = {"metrics": "recall_score", "y_true": "y", "y_pred": "p", "pos_label": "fraud"}
    summary = dm.summarize(quiet, **request)
    with pytest.raises(ValueError, match="pos_label 'fraud' occurs nowhere"):
        dm.rollup(summary)
    busy = dm.summarize(pl.DataFrame({"y": ["fraud"] * 2, "p": ["fraud", "ok"]}), **request)
    assert dm.rollup(pl.concat([summary, busy]))["recall_score"][0] == 0.5
