"""`disparity`, against fairlearn, statsmodels and simulation."""

import datetime

import duckdb
import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import dfmetrics as dm
from dfmetrics import plot
from tests.failures import KINDS, as_polars

LABELS = {"y_true": "y", "y_pred": "flag"}


@pytest.fixture(scope="module")
def people():
    rng, rows = np.random.default_rng(0), 600
    group = rng.choice(["a", "b", "c"], rows, p=[0.2, 0.5, 0.3])
    y = rng.random(rows) < 0.4
    score = 1 / (1 + np.exp(1 - 1.5 * y - 0.5 * (group == "a") - rng.normal(size=rows)))
    columns = {"group": group, "y": y * 1, "score": score, "flag": (score > 0.5) * 1}
    return pl.DataFrame(columns | {"w": rng.uniform(0.5, 2, rows), "old": rng.random(rows) < 0.6})


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("weight", [None, "w"])
def test_agrees_with_fairlearn(people, kind, weight):
    fair = pytest.importorskip("fairlearn.metrics")
    theirs = {
        "selection_rate": fair.selection_rate,
        "recall_score": fair.true_positive_rate,
        "fpr": fair.false_positive_rate,
        "f1_score": metrics.f1_score,
    }
    data = KINDS[kind](people)
    result = dm.disparity(data, list(theirs), by="group", weight=weight, **LABELS)
    assert type(result) is type(data)
    result, table = as_polars(result), people.to_pandas()
    weights = {"sample_weight": table["w"]} if weight else {}
    inputs = {"y_true": table["y"], "y_pred": table["flag"], "sensitive_features": table["group"]}
    frame = fair.MetricFrame(metrics=theirs, sample_params=dict.fromkeys(theirs, weights), **inputs)
    assert result.height == 12
    for row in result.to_dicts():
        values = frame.by_group[row["metric"]]
        own, largest = values[row["group"]], values["b"]
        found = [row[name] for name in ("value", "reference", "difference", "ratio")]
        assert found == pytest.approx([own, largest, own - largest, own / largest])

    spread = pl.col("difference").max() - pl.col("difference").min()
    spreads = dict(result.group_by("metric").agg(spread).rows())
    assert spreads["selection_rate"] == pytest.approx(
        fair.demographic_parity_difference(**inputs, **weights)
    )
    assert max(spreads["recall_score"], spreads["fpr"]) == pytest.approx(
        fair.equalized_odds_difference(**inputs, **weights)
    )


def counts(hits, rows, other_hits, other_rows):
    flags = [i < hits for i in range(rows)] + [i < other_hits for i in range(other_rows)]
    return pl.DataFrame({"g": [1] * rows + [2] * other_rows, "y": True, "flag": flags})


@pytest.mark.parametrize("kind", ["polars", "duckdb"])
@pytest.mark.parametrize("table", [(15, 40, 50, 90), (0, 12, 9, 30), (20, 20, 25, 40)])
def test_rates_get_newcombes_interval_and_its_p_value(kind, table):
    result = dm.disparity(KINDS[kind](counts(*table)), "recall", by="g", **LABELS)
    row, itself = as_polars(result).to_dicts()

    def newcombe(alpha):
        return confint_proportions_2indep(*table, method="newcomb", alpha=alpha)

    assert (row["low"], row["high"]) == pytest.approx(newcombe(0.05))
    assert min(map(abs, newcombe(row["p_value"]))) < 2e-4
    # At each end of the ratio, the interval of value - ratio * reference touches 0.
    (low, high), (other_low, other_high) = (
        proportion_confint(*t, method="wilson") for t in (table[:2], table[2:])
    )
    a, b, least, most = (row[name] for name in ("value", "reference", "ratio_low", "ratio_high"))
    assert a - least * b == pytest.approx(np.hypot(a - low, least * (other_high - b)), abs=1e-9)
    assert most * b - a == pytest.approx(np.hypot(high - a, most * (b - other_low)))
    assert list(itself.values())[6:] == [0, 0, 0, 1, 1, 1, None]


def test_a_signed_mean_gets_about_welchs_p_value_and_no_ratio_interval():
    rng = np.random.default_rng(1)
    a, b = rng.normal(0.7, 2, 40), rng.normal(0, 1, 200)
    frame = pl.DataFrame({"g": [0] * 40 + [1] * 200, "y": 0.0, "p": np.r_[a, b]})
    row = dm.disparity(frame, "bias", y_true="y", y_pred="p", by="g").row(0, named=True)
    assert row["p_value"] == pytest.approx(stats.ttest_ind(a, b, equal_var=False).pvalue, rel=0.1)
    assert row["ratio_low"] is row["ratio_high"] is None


def test_intervals_hold_the_truth():
    rng, group = np.random.default_rng(0), np.maximum(np.arange(60_000) // 50 - 199, 0)
    errors = rng.exponential(np.where(group > 0, 1.5, 1))
    frame = pl.DataFrame({"g": group, "y": 0.0, "p": errors})
    found = dm.disparity(frame, "mae", y_true="y", y_pred="p", by="g")[1:]
    for truth, ends in ((0.5, ("low", "high")), (1.5, ("ratio_low", "ratio_high"))):
        assert 0.92 < found.select(pl.lit(truth).is_between(*ends).mean()).item() < 0.98


def test_reference_is_the_largest_group_that_fits(people):
    def references(**request):
        result = dm.disparity(frame, "accuracy", **LABELS, **request)
        return result.filter(pl.col("p_value").is_null()).select(*result.columns[:-12]).rows()

    frame = people.with_columns(
        day=pl.date(2024, 1, pl.col("y") + 1), half=pl.col("y") / 2, gaps=pl.when("old").then(1)
    )
    assert references(by="group") == [("b",)]
    assert references(by="group", reference="c") == [("c",)]
    assert references(by="half", reference=0.5) == [(0.5,)]
    assert references(by="half", reference=0) == [(0.0,)]
    assert references(by="old", reference=False) == [(False,)]
    assert references(by="gaps", reference={"gaps": None}) == [(None,)]
    assert references(by="day", reference=datetime.date(2024, 1, 2))[0][0].day == 2
    assert references(by=["group", "old"], reference=("a", False)) == [("a", False)]
    assert references(by=["group", "old"], reference={"group": "a"}) == [("a", True)]
    assert references(by=[["group"], ["old"]], reference={"group": "a"}) == [
        ("a", None, "group"),
        (None, True, "old"),
    ]


def test_composes_with_models_where_clusters_and_adjust(people):
    frame = people.with_columns(other=1 - pl.col("score"), user=pl.int_range(pl.len()))
    request = {"y_true": "y", "y_score": ["score", "other"], "by": "group"}
    result = dm.disparity(frame, "roc_auc", where=pl.col("old"), **request)
    a = frame.filter("old", group="a")
    assert result["value"][:2].to_list() == pytest.approx(
        [metrics.roc_auc_score(a["y"], a[model]) for model in ("score", "other")]
    )
    adjusted = dm.disparity(frame, "roc_auc", where=pl.col("old"), adjust="bonferroni", **request)
    assert adjusted["p_value"].to_list() == pytest.approx(
        (4 * result["p_value"]).clip(0, 1).to_list()
    )

    once, copies = (
        dm.disparity(data, "log_loss", cluster=cluster, **request)
        for data, cluster in ((frame, None), (pl.concat([frame] * 4), "user"))
    )
    assert copies["low"].to_list() == pytest.approx(once["low"].to_list(), abs=0.005)


def test_small_and_undefined_groups_have_no_interval():
    frame = pl.concat(
        [
            counts(2, 3, 20, 40),
            pl.DataFrame(
                {"g": 3, "y": False, "flag": [True] * 9}, schema_overrides={"g": pl.Int64}
            ),
        ]
    )
    small, _, undefined = dm.disparity(frame, "recall", by="g", **LABELS).to_dicts()
    assert small["difference"] == pytest.approx(2 / 3 - 1 / 2)
    assert list(small.values())[7:] == [None, None, pytest.approx(4 / 3), None, None, None]
    assert list(undefined.values())[6:] == [None] * 7
    assert dm.disparity(frame.clear(), "recall", by="g", **LABELS).is_empty()


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"by": None}, "pass by"),
        ({"reference": "B"}, "reference names no group: none has group = 'B'"),
        ({"reference": "a", "min_size": 200}, "lower min_size"),
        ({"reference": ("a", 1)}, "a value for each column"),
        ({"reference": {"grop": "a"}}, "did you mean 'group'"),
        ({"overall": True}, "takes no overall"),
        ({"every": "1d"}, "takes no every"),
        ({"metrics": "median_ae"}, "no sound interval"),
        ({"pos_label": "yes"}, "occurs nowhere"),
    ],
)
def test_refusals(people, request_, message):
    request = {"metrics": "recall", "by": "group", **LABELS} | request_
    with pytest.raises(ValueError, match=f"^dfmetrics: .*{message}"):
        dm.disparity(people, **request)
    with pytest.raises((ValueError, duckdb.Error), match=f"dfmetrics: .*{message}"):
        dm.disparity(KINDS["duckdb"](people), **request).fetchall()


@pytest.mark.parametrize("ratio", [False, True])
def test_plot(people, ratio):
    result = dm.disparity(people, "recall", by="group", **LABELS)
    points = plot.disparity(result, ratio=ratio).data["values"]
    ends = ("ratio", "ratio_low", "ratio_high") if ratio else ("difference", "low", "high")
    drawn = [(point["group"], point["value"], point["low"], point["high"]) for point in points]
    assert drawn == result.select("group", *ends).rows()
