"""Intervals and paired tests, against SciPy, statsmodels, a jackknife and simulation."""

import math
from functools import cache

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

import dfmetrics as dm
from benchmarks.coverage import EASY, outcomes
from dfmetrics import define
from dfmetrics.api.question import Question
from dfmetrics.backends.engines import source_of
from dfmetrics.metrics.catalogue import METRICS
from dfmetrics.plan.planner import Planner
from dfmetrics.stats.influence import influence
from dfmetrics.stats.sizes import Sample
from dfmetrics.stats.variance import variance
from tests.oracles import AGGREGATE
from tests.samples import SAMPLES


def predictions(n, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2, n)
    scores = {
        name: stats.norm.cdf(rng.normal(y * skill)).round(2)
        for name, skill in (("old", 1), ("new", 1.6))
    }
    return pl.DataFrame({"y": y, **scores, "user": rng.integers(0, 12, n), "g": np.arange(n) % 8})


def test_proportions_get_wilson(reports):
    frame = pl.DataFrame({"y": [1] * 5 + [0] * 15, "p": [1] * 8 + [0] * 12})
    metrics = {
        "recall_score": (5, 5),
        "precision_score": (5, 8),
        "accuracy": (17, 20),
        "fnr": (0, 5),
    }
    row = reports.evaluate(frame, list(metrics), y_true="y", y_pred="p", ci=0.9).row(0, named=True)
    for name, counts in metrics.items():
        wanted = proportion_confint(*counts, alpha=0.1, method="wilson")
        assert (row[f"{name}_low"], row[f"{name}_high"]) == pytest.approx(wanted, abs=1e-12), name


@pytest.mark.parametrize(("n", "tolerance"), [(5, 1e-3), (12, 1e-5), (400, 1e-6)])
def test_means_get_students_t(reports, n, tolerance):
    frame = predictions(n)
    row = reports.evaluate(frame, "bias", y_true="y", y_pred="old", ci=0.95).row(0)
    wanted = stats.ttest_1samp(frame["old"] - frame["y"], 0).confidence_interval()
    assert row[-2:] == pytest.approx(wanted, abs=tolerance)
    row = reports.compare(frame, "mae", y_true="y", y_pred=["old", "new"]).row(0)
    test = stats.ttest_rel(*((frame[name] - frame["y"]).abs() for name in ("new", "old")))
    assert row[-6:-4] == pytest.approx(test.confidence_interval(), abs=tolerance)
    assert row[-4] == pytest.approx(test.pvalue, rel=tolerance)


def test_equal_clusters_get_the_sandwich(reports):
    frame = predictions(300).with_columns(user=pl.int_range(300) % 12)
    fit = sm.OLS((frame["old"] - frame["y"]).to_numpy(), np.ones(300))
    fit = fit.fit(cov_type="cluster", cov_kwds={"groups": frame["user"].to_numpy()}, use_t=True)
    row = reports.evaluate(frame, "bias", y_true="y", y_pred="old", ci=0.95, cluster="user").row(0)
    assert row[-2:] == pytest.approx(fit.conf_int()[0], abs=1e-6)


def test_auc_gets_delong(reports):
    frame = predictions(200)
    positive, negative = (frame.filter(y=y).select("old", "new").to_numpy() for y in (1, 0))
    wins = np.sign(positive[:, None] - negative[None]) / 2 @ [-1, 1]
    delong = sum(wins.mean(axis).var() / wins.shape[1 - axis] for axis in (0, 1))
    n = min(wins.shape)
    wanted = stats.t.interval(0.95, n - 1, wins.mean(), math.sqrt(delong * n / (n - 1)))
    row = reports.compare(frame, "roc_auc", y_true="y", y_score=["old", "new"]).row(0)
    assert row[-6:-4] == pytest.approx(wanted, rel=1e-6)


@cache
def tied_scores(name):
    """Rows in which group g's scores are multiples of 4^-g / 2, and each one's margin of error."""
    steps, margins = 2 * 4 ** pl.col("g"), []
    frame = predictions(240).with_columns(g=pl.col("g") % 4)
    frame = frame.with_columns(p=(pl.col("old") * steps).floor() / steps, flat=0.5)
    for g in frame["g"].unique().sort():
        y, p, flat = frame.filter(g=g).select("y", "p", "flat").to_numpy().T
        up, down = (
            np.array([[AGGREGATE[name](y, s, w) for s in (flat, p)] for w in weights]) @ [-1, 1]
            for weights in (1 + 1e-5 * np.eye(len(y)), 1 - 1e-5 * np.eye(len(y)))
        )
        n = min(y.sum(), len(y) - y.sum()) if name == "roc_auc" else y.sum()
        error = math.sqrt(np.sum(((up - down) / 2e-5) ** 2) * n / (n - 1))
        margins.append(stats.t.ppf(0.975, n - 1) * error)
    return frame, margins


@pytest.mark.parametrize("name", ["roc_auc", "average_precision"])
def test_unweighted_scores_get_the_oracles_variance(reports, name):
    frame, margins = tied_scores(name)
    result = reports.compare(frame, name, y_true="y", y_score=["flat", "p"], by="g")
    assert list(result["high"] - result["difference"]) == pytest.approx(margins, rel=1e-5)


@pytest.mark.parametrize("cluster", [None, "user"])
def test_every_engine_gives_the_same_intervals(reports, cluster):
    frame, metrics = predictions(160), ["r2", "macro_f1", "average_precision"]
    request = {"y_true": "y", "y_score": "old", "threshold": 0.5, "ci": 0.95, "cluster": cluster}
    shuffled = frame.sample(fraction=1, shuffle=True, seed=1)
    wanted = dm.evaluate(frame, metrics, **request).row(0)[1:]
    assert reports.evaluate(shuffled, metrics, **request).row(0)[1:] == pytest.approx(
        wanted, rel=1e-9
    )


def test_every_engine_compares_average_precision(reports):
    """It is the longest query: each model's rows are ordered twice."""
    request = {"y_true": "y", "y_score": ["old", "new"], "adjust": "holm"}
    wanted = dm.compare(predictions(60), "average_precision", **request).row(0)[2:-1]
    found = reports.compare(predictions(60), "average_precision", **request).row(0)[2:-1]
    assert found == pytest.approx(wanted, rel=1e-9)


SMOOTH = [
    (sample, call)
    for sample in SAMPLES
    if sample.optional == "weight" and sample.name in ("numbers", "binary", "listed", "indexed")
    for call in {call.name: call for call in reversed(sample.calls)}.values()
    if call.metric.smooth
]


def pearson(y, p, w):
    """The shared oracle repeats rows, and so takes whole weights only."""
    return DescrStatsW(np.column_stack([y, p]), w).corrcoef[0, 1]


@pytest.mark.filterwarnings("ignore::UserWarning:sklearn")
@pytest.mark.parametrize(("sample", "call"), SMOOTH, ids=str)
def test_variance_is_that_of_the_oracles_derivatives(sample, call):
    frame = sample.frame.filter(g="base").head(16).with_columns(user=pl.int_range(16) % 5)
    columns, w = (
        [np.array(frame[name].to_list()) for name in call.metric.columns],
        frame["weight"].to_numpy(),
    )

    def nudged(row, step):
        return (AGGREGATE | {"pearson": pearson})[call.name](
            *columns, w * (1 + step * (np.arange(16) == row)), **call.options
        )

    effects = np.array([(nudged(row, 1e-5) - nudged(row, -1e-5)) / 2e-5 for row in range(16)])
    request = {name: name for name in (*call.metric.columns, "weight")} | call.options
    report = Question(source_of(frame), call.name, request | {"cluster": "user"})
    formula = report.models[0].measures[0].formula()
    variances = {
        str(unit is None): variance(influence(formula), Sample(formula, unit))
        for unit in (None, report.cluster)
    }
    found = (
        Planner(report.read(), []).summarise(variances | {"n": formula.rows.sum(1)}).frame.collect()
    )
    wanted = effects @ effects, sum(np.bincount(frame["user"], effects) ** 2)
    assert found.row(0)[:2] == pytest.approx(wanted, rel=1e-5, abs=1e-12)


@pytest.mark.parametrize("study", EASY)
def test_coverage_and_false_alarms(study):
    for task in EASY[study].tasks:
        for metric, found in outcomes(EASY[study], task).items():
            assert 0.93 <= found.covered <= 0.97, metric
            assert 0.03 <= found.false_alarms <= 0.07, metric


@define.metric(low=0, high=None, better="lower")
def cubic_mean(y_true: define.Number, y_pred: define.Number):
    return define.mean(abs(y_true - y_pred) ** 3) ** (1 / 3)


@define.metric(low=None, high=None, better="lower")
def decibels(y_true: define.Number, y_pred: define.Number):
    return 10 * define.log(define.mean((y_true - y_pred) ** 2) / define.mean(y_true**2))


@define.metric(low=1, high=None, better="lower")
def error_factor(y_true: define.Number, y_pred: define.Number):
    return define.exp(define.mean(abs(y_true - y_pred)))


@define.metric(low=None, high=None, better="lower")
def total_error(y_true: define.Number, y_pred: define.Number):
    return define.sum(abs(y_true - y_pred))


# Each of those, from a function that adds up a value over the rows.
BY_HAND = {
    cubic_mean: lambda total, y, p: (total(abs(y - p) ** 3) / total(y**0)) ** (1 / 3),
    decibels: lambda total, y, p: 10 * np.log(total((y - p) ** 2) / total(y**2)),
    error_factor: lambda total, y, p: np.exp(total(abs(y - p)) / total(y**0)),
    total_error: lambda total, y, p: total(abs(y - p)),
}


@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"cluster": "user"}], ids=str)
@pytest.mark.parametrize("metric", BY_HAND, ids=lambda metric: metric.__name__)
def test_a_users_metric_agrees_with_a_bootstrap(local, metric, options):
    rng, size = np.random.default_rng(0), 900
    y, w, user = rng.normal(1, 2, size), rng.uniform(0.5, 2, size), np.arange(size) // 3
    old, new = y + rng.normal(size=(2, size)) + rng.normal(size=(2, size // 3))[:, user]
    frame = pl.DataFrame({"y": y, "old": old, "new": new, "w": w, "user": user})
    unit = user if "cluster" in options else np.arange(size)
    units = unit.max() + 1
    draws = rng.multinomial(units, np.full(units, 1 / units), 4000)
    weights = draws[:, unit] * (w if "weight" in options else 1.0)
    before, after = (BY_HAND[metric](weights.dot, y, p) for p in (old, new))

    alone = local.evaluate(frame, metric, y_true="y", y_pred="old", ci=0.95, **options).row(0)[-2:]
    paired = local.compare(frame, metric, y_true="y", y_pred=["old", "new"], **options)
    for found, resampled in (alone, before), (paired.select("low", "high").row(0), after - before):
        low, high = np.quantile(resampled, [0.025, 0.975])
        assert found == pytest.approx((low, high), abs=0.06 * (high - low))


@pytest.mark.parametrize("jump", [lambda test: define.when(test, 1, 0), lambda test: 1 * test])
def test_a_jump_has_no_derivative(jump):
    @define.metric(low=0, high=1, better="higher")
    def passes(y_true: define.Number, y_pred: define.Number):
        return jump(define.mean(abs(y_true - y_pred)) < 0.4)

    with pytest.raises(ValueError, match=r"dfmetrics: .* no known derivative"):
        dm.evaluate(predictions(20), passes, y_true="y", y_pred="old", ci=0.95)


@pytest.mark.parametrize("cluster", [None, "user"])
@pytest.mark.parametrize("weight", [1.0, 1e-9, 1e9])
def test_equal_weights_change_no_interval(weight, cluster):
    frame = predictions(90).with_columns(w=weight)
    metrics = ["recall_score", "f1_score", "macro_f1", "mcc", "average_precision", "log_loss"]
    request = {"y_true": "y", "y_score": "old", "threshold": 0.5, "ci": 0.95, "cluster": cluster}
    wanted = dm.evaluate(frame, metrics, **request).row(0)
    assert dm.evaluate(frame, metrics, weight="w", **request).row(0) == pytest.approx(wanted)


def test_serial_makes_blocks_of_whole_steps(reports):
    """200 steps make 7 blocks, however far apart they are and however many rows each has."""
    step = pl.int_range(500) % 200
    frame = predictions(500).with_columns(time=step**2, block=step * 7 // 200)
    request = {"y_true": "y", "y_pred": "old", "ci": 0.95}
    wanted = dm.evaluate(frame, "mae", cluster="block", **request).row(0)
    assert reports.evaluate(frame, "mae", serial="time", **request).row(0) == pytest.approx(wanted)
    with pytest.raises(ValueError, match=r"dfmetrics: .*serial or cluster"):
        reports.evaluate(frame, "mae", serial="time", cluster="user", **request)


@pytest.mark.parametrize(
    ("ours", "theirs"), [("holm", "holm"), ("bh", "fdr_bh"), ("bonferroni",) * 2]
)
def test_adjusted_p_values(reports, ours, theirs):
    frame = predictions(400)
    frame = pl.concat(
        [
            frame,
            frame.filter(g=0).with_columns(g=pl.lit(8, int)),
            frame[:2].with_columns(g=pl.lit(9, int)),
        ]
    )
    request = {"y_true": "y", "y_pred": ["old", "new"], "by": "g"}
    raw = dm.compare(frame, ["mae", "bias"], **request)
    adjusted = reports.compare(frame, ["mae", "bias"], adjust=ours, **request)
    for metric in ("mae", "bias"):
        *found, too_small = adjusted.filter(metric=metric)["p_value"]
        assert too_small is None
        assert found == pytest.approx(
            multipletests(raw.filter(metric=metric)["p_value"][:9], method=theirs)[1]
        )


def test_a_comparison_is_on_the_rows_that_both_predicted(local):
    frame = predictions(60).with_columns(
        pl.when(pl.col("g") != 0).then("old"), pl.when(pl.col("g") != 1).then("new"), same="old"
    )
    request = {"y_true": "y", "y_pred": ["old", "new", "same"]}
    result = local.compare(frame, ["mae", "roc_auc"], **request)
    assert result.columns == [
        "model",
        "metric",
        "baseline",
        "value",
        "difference",
        "low",
        "high",
        "p_value",
        "n",
        "n_dropped",
        "verdict",
    ]
    both = frame.drop_nulls()
    wanted = [(both[name] - both["y"]).abs().mean() for name in ("old", "new")]
    assert result.row(0)[2:5] == pytest.approx([*wanted, wanted[1] - wanted[0]])
    assert result.filter(model="same").select("metric", "p_value").rows() == [
        ("mae", 1),
        ("roc_auc", 1),
    ]


def test_perfect_small_and_spoiled_groups(local):
    y = [0.0, 1.0] * 6
    frame = pl.DataFrame(
        {
            "g": [1] * 12 + [2] * 2 + [3] * 12,
            "y": y + y[:2] + y,
            "p": y + y[:2] + [math.nan, *y[1:]],
        }
    )
    metrics = ["accuracy", "f1_score", "macro_f1", "mcc", "roc_auc", "average_precision"]
    result = local.evaluate(frame, metrics, y_true="y", y_pred="p", y_score="p", by="g", ci=0.95)
    for name in metrics:
        perfect, small, spoiled = result.select(name, f"{name}_low", f"{name}_high").rows()
        assert 0.3 < perfect[1] < 0.8
        assert perfect[2] == pytest.approx(1)
        assert small == (1, None, None)
        assert all(map(math.isnan, spoiled))


def test_a_nan_label_spoils_no_other_group(local):
    clean = predictions(400).cast({"y": float})
    frame = pl.concat([clean, clean[:4].with_columns(y=math.nan)])
    request = {"y_true": "y", "y_score": "old", "by": "g", "ci": 0.95}
    found, wanted = (local.evaluate(f, "average_precision", **request) for f in (frame, clean))
    assert found["average_precision_low"].is_nan().to_list() == [True] * 4 + [False] * 4
    assert found[4:, -3:].to_numpy() == pytest.approx(wanted[4:, -3:].to_numpy())


def test_two_positives_give_no_auc_interval(local):
    frame = predictions(100).with_columns(y=pl.int_range(100) < 2)
    assert local.evaluate(frame, "roc_auc", y_true="y", y_score="old", ci=0.95).row(0)[-2:] == (
        None,
        None,
    )


def test_rows_that_are_all_alike_give_no_interval_of_no_width(reports):
    frame = pl.DataFrame({"y": [0, 1] * 10}).with_columns(off=pl.col("y") + 0.1, same="y")
    metrics = ["mae", "rmse", "bias"]
    result = reports.evaluate(frame, metrics, y_true="y", y_pred=["same", "off"], ci=0.95)
    assert result.select(pl.col("^.*_(low|high)$")).rows() == [(None,) * 6] * 2
    result = reports.compare(frame, ["mae", "accuracy"], y_true="y", y_pred=["y", "same"])
    # As many rows as this could be right for one model alone, with none of them among 20.
    most = proportion_confint(0, 20, method="beta")[1]
    assert result.select("low", "high", "p_value").rows() == [
        (None, None, 1),
        pytest.approx((-most, most, 1)),
    ]


def test_an_f1_of_0_or_1_has_an_interval_from_its_counts(local):
    frame = pl.DataFrame({"y": [1] * 6 + [0] * 20, "p": [0] * 20 + [1] * 6})
    result = local.evaluate(frame, "f1_score", y_true="y", y_pred=["p", "y"], ci=0.95)
    jaccard = proportion_confint(0, 12, method="wilson")[1]
    assert result["f1_score_high"][0] == pytest.approx(2 * jaccard / (1 + jaccard))
    assert result["f1_score_low"][1] == pytest.approx(proportion_confint(6, 6, method="wilson")[0])


def test_a_class_that_is_not_there_is_not_vouched_for(local):
    frame = predictions(200).with_columns(p=(pl.col("old") > 0.7).cast(int))
    request = {"y_true": "y", "y_pred": "p", "ci": 0.95}
    one_class = local.evaluate(frame.filter(y=0), "balanced_accuracy", **request)
    no_positive = local.evaluate(frame.filter(y=0), "log_loss", y_true="y", y_score="old", ci=0.95)
    assert one_class.row(0)[-2:] == no_positive.row(0)[-2:] == (None, None)
    *_, value, _, high = local.evaluate(frame, "macro_f1", labels=[0, 1, 2], **request).row(0)
    assert high > value + 1 / 3


def test_a_value_outside_its_declared_range_has_no_interval(local):
    @define.metric(low=0, high=1, better="higher")
    def percent(y_pred: define.Number):
        return 100 * define.mean(y_pred)

    assert (
        local.evaluate(predictions(50), percent, y_pred="old", ci=0.95).row(0)[-2:] == (None,) * 2
    )


def test_five_wins_out_of_five_are_not_proof(local):
    frame = pl.DataFrame({"y": [1] * 5, "old": [0] * 5, "new": [1] * 5})
    result = local.compare(frame, "accuracy", y_true="y", y_pred=["old", "new"])
    assert result["p_value"].item() == pytest.approx(stats.binomtest(5, 5).pvalue)
    assert result["low"].item() < 0


@pytest.mark.parametrize(
    "name",
    [*(m.name for m in METRICS.values() if not m.smooth), "cohen_kappa(weighting=linear)", "ap"],
)
def test_unsound_intervals_are_refused(name):
    with pytest.raises(ValueError, match=f"dfmetrics: .*{name.partition('(')[0]}"):
        frame = predictions(9).with_columns(both=pl.concat_list("old", "new"))
        dm.evaluate(frame, name, y_true="y", y_pred="old", y_proba="both", ci=0.95)
