"""What a report's arguments take: expressions, titles, filters, units and names of metrics."""

import duckdb
import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.multitest import multipletests

import dfmetrics as dm
from dfmetrics.api.metric_names import ALIASES, metric_named
from dfmetrics.metrics.catalogue import METRICS

approx = pytest.approx
KINDS = {
    "eager": lambda df: df,
    "lazy": pl.DataFrame.lazy,
    "arrow": pl.DataFrame.to_arrow,
    "pandas": pl.DataFrame.to_pandas,
    "relation": lambda df: duckdb.connect().from_arrow(df.to_arrow()),
}


def evaluate(kind, df, *metrics, **request):
    result = dm.evaluate(KINDS[kind](df), *metrics, **request)
    return result.collect() if kind == "lazy" else pl.DataFrame(result)


def refused(message):
    return pytest.raises(Exception, match=f"dfmetrics: {message}")


@pytest.fixture(scope="module")
def log():
    """Two models' scores for 60 users. User 0 has one class, and so no AUC."""
    rng = np.random.default_rng(0)
    user = np.repeat(np.arange(60), rng.integers(8, 20, 60))
    y = np.where(user == 0, 1, np.arange(len(user)) % 2)
    old, new = (1 / (1 + np.exp(-rng.normal(skill * (y - 0.5)))) for skill in (0.5, 1.0))
    w = rng.integers(1, 4, len(user))
    return pl.DataFrame({"user": user, "g": user % 3, "y": y, "old": old, "new": new, "w": w})


def by_user(log, function, model):
    users = log.filter(pl.col("user") > 0).partition_by("user")
    return np.array([function(user["y"], user[model]) for user in users])


# Expressions, titles and where

IN_SQL = {
    "y_true": dm.sql("y * 2"),
    "y_pred": {"Mean": dm.sql("old + new"), "Old": "old"},
    "weight": dm.sql("w + 1"),
    "by": {"big": dm.sql("w > 1")},
    "where": dm.sql("g = 0 OR g = 2"),
}
IN_POLARS = {
    "y_true": pl.col("y") * 2,
    "y_pred": {"Mean": pl.col("old") + pl.col("new"), "Old": "old"},
    "weight": pl.col("w") + 1,
    "by": (pl.col("w") > 1).alias("big"),
    "where": pl.col("g") != 1,
}


def check_expressions(log, found):
    assert found.columns == ["big", "model", "n", "n_dropped", "mae"]
    kept = log.filter(pl.col("g") != 1)
    wanted = [
        (big, model, rows.height, 0, approx(mae))
        for big in (False, True)
        for rows in [kept.filter((pl.col("w") > 1) == big)]
        for model, p in (("Mean", rows["old"] + rows["new"]), ("Old", rows["old"]))
        for mae in [sk.mean_absolute_error(rows["y"] * 2, p, sample_weight=rows["w"] + 1)]
    ]
    assert found.rows() == wanted


def test_any_column_may_be_sql(reports, log):
    check_expressions(log, reports.evaluate(log, "mae", **IN_SQL))


@pytest.mark.parametrize("kind", KINDS)
def test_expressions_on_every_kind_of_input(kind, log):
    check_expressions(log, evaluate(kind, log, "mae", **IN_SQL))
    if kind != "relation":
        check_expressions(log, evaluate(kind, log, "mae", **IN_POLARS))


def test_sql_reads_the_users_column_and_not_our_alias(reports):
    df = pl.DataFrame({"y_true": [1, 0, 2, 3], "y": 0.0})
    request = {"y_true": "y", "y_pred": {"p": dm.sql("y_true * 2")}, "where": dm.sql("y_true > 1")}
    assert reports.evaluate(df, "mae", **request).rows() == [("p", 2, 0, 5)]


@pytest.mark.parametrize("kind", KINDS)
def test_where_comes_first_and_drops_no_row(kind):
    df = pl.DataFrame({"keep": [True, True, True, None, False], "y": [1.0, 5.0, None, 50.0, -9.0]})
    request = {"y_true": "y", "y_pred": {"mean": dm.sql("AVG(y) OVER ()")}, "where": "keep"}
    assert evaluate(kind, df, "mae", **request).rows() == [("mean", 2, 1, 2)]
    # The negative weight is not part of the input, and so is no misuse.
    request = {"y_true": "y", "y_pred": {"zero": dm.sql("0")}, "weight": "y", "where": "keep"}
    assert evaluate(kind, df, "mae", **request).rows() == [("zero", 2, 1, approx(26 / 6))]


@pytest.mark.parametrize("kind", ["eager", "pandas", "relation"])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"where": "g > 1"}, r"unknown where column 'g > 1'; .*dm\.sql\('g > 1'\)"),
        ({"where": "g"}, "where must be true or false"),
        ({"y_pred": dm.sql("nope + 1")}, "cannot compute y_pred"),
        ({"weight": 2}, "weight must name a column"),
        ({"by": [{"k": "g"}, {"k": "w"}]}, "two columns of by are called 'k'"),
        ({"per_weight": "w"}, "per_weight weighs units"),
        ({"query": "user"}, "query is for rankings"),
        ({"per": "user", "per_weight": dm.sql("w - 2")}, "per_weight must not be negative"),
        ({"per": "user", "cluster": "w", "ci": 0.9}, "a unit of per has several values of cluster"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_slip_gets_its_remedy(kind, log, change, message):
    with refused(message):
        evaluate(kind, log, "mae", **{"y_true": "y", "y_pred": "old"} | change)


# Models and thresholds


def test_each_model_has_its_own_threshold(reports, log):
    cuts = {"new": 0.6, "old": 0.4}
    found = reports.evaluate(log, "f1", y_true="y", y_score=["old", "new"], threshold=cuts)
    wanted = [sk.f1_score(log["y"], log[model] >= cuts[model]) for model in ("old", "new")]
    assert found["f1"].to_list() == approx(wanted)


def test_one_column_may_be_compared_at_two_thresholds(local, log):
    request = {"y_score": {"low": "new", "high": "new"}, "threshold": {"low": 0.3, "high": 0.7}}
    found = local.compare(log, "recall", y_true="y", **request)
    wanted = [sk.recall_score(log["y"], log["new"] >= cut) for cut in (0.3, 0.7)]
    assert found.select("baseline", "value", "verdict").row(0) == (*map(approx, wanted), "worse")


@pytest.mark.parametrize(
    ("cuts", "message"),
    [({"old": 0.5}, "threshold has none for 'new'"), ({"old": 0.5, "neww": 0.5}, "unknown.*'new'")],
)
def test_thresholds_name_the_models(log, cuts, message):
    with refused(message):
        dm.evaluate(log, "f1", y_true="y", y_score=["old", "new"], threshold=cuts)


def test_labels_and_scores_are_paired_by_title(local, log):
    labels = {name: dm.sql(f"{name} > 0.5") for name in ("old", "new")}
    found = local.evaluate(
        log, ["f1", "auc"], y_true="y", y_pred=labels, y_score={"new": "new", "old": "old"}
    )
    assert found["auc"].to_list() == approx([sk.roc_auc_score(log["y"], log[m]) for m in labels])


@pytest.mark.parametrize("labels", [[1, 0, 0], [1.0, -1.0, -1.0], [True, False, False]], ids=str)
@pytest.mark.parametrize("metric", ["roc_auc", "average_precision"])
def test_hard_labels_do_not_stand_in_for_scores(local, metric, labels):
    df = pl.DataFrame({"y": [1, 0, 1], "p": labels})
    with refused(f"{metric} needs scores, and y_pred holds only labels; pass y_score"):
        local.evaluate(df, metric, y_true="y", y_pred="p")
    wanted = getattr(sk, f"{metric}_score")(df["y"], df["p"])
    assert local.evaluate(df, metric, y_true="y", y_score="p")[metric][0] == approx(wanted)


def test_scores_may_be_given_as_y_pred(local, log):
    found = local.evaluate(log, "auc", y_true="y", y_pred="new")
    assert found["auc"][0] == approx(sk.roc_auc_score(log["y"], log["new"]))


# Units


def test_the_mean_over_units_has_students_interval(reports, log):
    aucs = by_user(log, sk.roc_auc_score, "new")
    biases = [(user["new"] - user["y"]).mean() for user in log.partition_by("user")]
    found = reports.evaluate(log, ["auc", "bias"], y_true="y", y_pred="new", per="user", ci=0.95)
    assert found.row(0)[1:4] == (59, 1, approx(aucs.mean()))
    wanted = stats.ttest_1samp(biases, 0).confidence_interval()
    assert found.row(0)[-2:] == approx(tuple(wanted), abs=0.03 * (wanted.high - wanted.low))
    # A bounded metric's interval leans away from the nearer end.
    wanted = stats.ttest_1samp(aucs, 0).confidence_interval()
    assert found.row(0)[4:6] == approx(tuple(wanted), abs=0.15 * (wanted.high - wanted.low))


def test_the_test_over_units_is_the_paired_t_test(reports, log):
    old, new = (by_user(log, sk.roc_auc_score, model) for model in ("old", "new"))
    found = reports.compare(log, "auc", y_true="y", y_score=["old", "new"], per="user")
    row, test = found.row(0, named=True), stats.ttest_rel(new, old)
    assert (row["baseline"], row["value"]) == approx((old.mean(), new.mean()))
    assert (row["low"], row["high"]) == approx(tuple(test.confidence_interval()), rel=0.02)
    assert stats.norm.isf(row["p_value"]) == approx(stats.norm.isf(test.pvalue), rel=0.02)
    assert (row["n"], row["n_dropped"], row["verdict"]) == (59, 1, "better")


def test_weight_is_within_a_unit_and_per_weight_between_them(reports, log):
    request = {"y_true": "y", "y_pred": "new", "per": "user", "weight": "w", "by": "g"}
    found = reports.evaluate(log, "rmse", per_weight=dm.sql("w * w"), **request)
    wanted = [
        np.average(
            [sk.root_mean_squared_error(u["y"], u["new"], sample_weight=u["w"]) for u in users],
            weights=[(u["w"] ** 2).sum() for u in users],
        )
        for group in log.sort("g").partition_by("g")
        for users in [group.partition_by("user")]
    ]
    assert found["rmse"].to_list() == approx(wanted)


def test_a_median_has_an_interval_over_units(local, log):
    log = log.filter(pl.col("user") > 0)
    medians = by_user(log, sk.median_absolute_error, "new")
    found = local.evaluate(log, "median_ae", y_true="y", y_pred="new", per="user", ci=0.9)
    wanted = stats.ttest_1samp(medians, 0).confidence_interval(0.9)
    assert found.row(0)[4:] == approx(tuple(wanted), abs=0.15 * (wanted.high - medians.mean()))


def test_query_is_per_in_ranking(local, log):
    log, request = log.filter(pl.col("user") > 0), {"y_true": "y", "y_score": "new", "ci": 0.95}
    found = local.evaluate(log, "map", query="user", **request)
    assert found["map"][0] == approx(by_user(log, sk.average_precision_score, "new").mean())
    assert local.evaluate(log, "map", per="user", **request).row(0) == approx(found.row(0))


# Comparisons


def test_a_comparison_says_how_many_rows_it_used_and_who_won(reports):
    df = pl.DataFrame({"y": 0.0, "a": np.arange(100.0), "b": [*np.arange(6) * 0.5, *[None] * 94]})
    row = reports.compare(df, "mae", y_true="y", y_pred=["a", "b"]).row(0, named=True)
    assert (row["baseline"], row["value"]) == (2.5, 1.25)
    assert (row["n"], row["n_dropped"], row["verdict"]) == (6, 94, "better")


def test_a_verdict_follows_the_metrics_direction(local):
    rng = np.random.default_rng(0)
    y = rng.normal(size=400)
    noise = {name: y + rng.normal(size=400) for name in ("base", "twin")}
    df = pl.DataFrame({"y": y, **noise}).with_columns(
        base=pl.col("base") - 1,
        twin=pl.col("twin") - 1,
        fair=pl.col("twin"),
        low=pl.col("twin") - 2,
    )
    found = local.compare(df, ["mae", "r2", "bias"], y_true="y", y_pred=df.columns[1:])
    assert found["verdict"].to_list() == ["unclear"] * 3 + ["better"] * 3 + ["worse"] * 3
    alone = local.compare(df.head(1), "mae", y_true="y", y_pred=["base", "low"])
    assert alone.select("p_value", "verdict").row(0) == (None, None)


@pytest.mark.parametrize(
    ("name", "adjust", "method"),
    [
        ("polars-report", "holm", "holm"),
        ("polars-report", "bonferroni", "bonferroni"),
        ("duckdb", "bh", "fdr_bh"),
    ],
)
def test_each_metric_is_a_family_and_its_overall_rows_another(start, log, name, adjust, method):
    local = start(name)
    log = log.with_columns(blend=pl.col("old") * 0.9 + pl.col("w") / 40)
    request = {"y_true": "y", "y_pred": ["old", "new", "blend"], "by": "g", "overall": True}
    plain = local.compare(log, ["mae", "mse"], **request)
    adjusted = local.compare(log, ["mae", "mse"], adjust=adjust, **request)
    families = adjusted.with_columns(raw=plain["p_value"]).partition_by("metric", "slice")
    assert sorted(family.height for family in families) == [2, 2, 6, 6]
    for family in families:
        wanted = multipletests(family["raw"], method=method)[1]
        assert family["p_value"].to_list() == approx(list(wanted))
        assert (family["verdict"] == "unclear").to_list() == list(wanted >= 0.05)


# Names of metrics


def test_short_names_mean_what_they_do_elsewhere(log):
    y, score = log["y"], log["new"]
    wanted = {
        "F1": sk.f1_score(y, score >= 0.5),
        "precision": sk.precision_score(y, score >= 0.5),
        "TPR": sk.recall_score(y, score >= 0.5),
        "f1_macro": sk.f1_score(y, score >= 0.5, average="macro"),
        "AUC": sk.roc_auc_score(y, score),
        "pr_auc": sk.average_precision_score(y, score),
        "ks": stats.ks_2samp(score.filter(y == 1), score.filter(y == 0)).statistic,
        "P@10": log.top_k(10, by="new")["y"].mean(),
    }
    found = dm.evaluate(log, list(wanted), y_true="y", y_score="new", threshold=0.5)
    assert found.select(*wanted).row(0, named=True) == approx(wanted)


@pytest.mark.filterwarnings("ignore::UserWarning:sklearn")
@pytest.mark.parametrize("name", [name for name in ALIASES if name in {*sk.__all__} - {"auc"}])
def test_a_name_of_scikit_learns_gives_its_value(log, name):
    metric = metric_named(name)
    if "y_proba" in metric.columns:
        assert metric.name == name.removesuffix("_score")
        return
    y, p = log["y"], log["new"]
    if metric.predicted_labels:
        p = p >= 0.5
    elif metric.columns == ["y_true", "y_pred"]:
        y = y + 1
    found = dm.evaluate(pl.DataFrame({"y": y, "p": p}), name, y_true="y", y_pred="p")[name][0]
    assert found == approx(getattr(sk, name)(*([[y], [p]] if metric.per_query else [y, p])))


def test_no_other_name_hides_a_metric_or_leads_nowhere():
    assert ALIASES.keys().isdisjoint(METRICS)
    assert set(ALIASES.values()) <= METRICS.keys()


def test_several_cutoffs_are_several_metrics(log):
    found = dm.evaluate(log, "ndcg@5,10", y_true="y", y_score="new")
    wanted = {f"ndcg@{k}": sk.ndcg_score([log["y"]], [log["new"]], k=k) for k in (5, 10)}
    assert found[:, 3:].row(0, named=True) == approx(wanted)


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("rsme", "did you mean 'rmse'"),
        ("acuracy", "did you mean 'accuracy'"),
        ("mean_absolut_error", "did you mean 'mae'"),
        # It is one letter from fpr, and another thing.
        ("fdr", "`dfmetrics list`"),
    ],
)
def test_an_unknown_name_gets_a_suggestion(log, typed, remedy):
    with refused(f"unknown metric '{typed}'; {remedy}"):
        dm.evaluate(log, typed, y_true="y", y_pred="new")
