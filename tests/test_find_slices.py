"""`find_slices`: what it finds, what it leaves out, and the conditions that it prints."""

import datetime
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
import vl_convert
from sklearn import metrics

import dfmetrics as dm
from dfmetrics import define, plot
from dfmetrics.api.failures import census, few_values, parts, scoring, screen
from tests.failures import KINDS, as_polars

ROWS = 6000
FEATURES = ["age", "device", "country", "member"]
ERRORS = {"y_true": "y", "y_pred": "new", "features": FEATURES}
PLANTED = "age > 59 and device = web"
WEAK = (pl.col("age") > 59) & (pl.col("device") == "web")


def noise(seed, rows=ROWS):
    return pl.lit(np.random.default_rng(seed).normal(size=rows))


@pytest.fixture(scope="module")
def visits():
    """`new` is weak in one slice, and `old` in none."""
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(
        {
            "age": rng.permutation(ROWS) % 50 + 20,
            "device": rng.choice(["web", "ios", "android"], ROWS),
            "country": rng.choice(list("abcdef"), ROWS),
            "member": rng.random(ROWS) < 0.9,
            "user": rng.integers(1500, size=ROWS),
            "w": rng.uniform(0.5, 2, ROWS),
            "y": rng.normal(size=ROWS),
            "label": rng.integers(2, size=ROWS),
        }
    )
    logit = pl.when(WEAK).then(0).otherwise(4 * pl.col("label") - 2) + noise(3)
    return frame.with_columns(
        old=pl.col("y") + noise(1),
        new=pl.col("y") + noise(2) * pl.when(WEAK).then(2.5).otherwise(1),
        score=1 / (1 + (-logit).exp()),
    )


@pytest.mark.parametrize("kind", KINDS)
def test_finds_the_planted_slice_alone_in_the_kind_of_table_given(visits, kind):
    data = KINDS[kind](visits)
    result = dm.find_slices(data, "mae", **ERRORS)
    nothing = dm.find_slices(data, "mae", **ERRORS | {"y_pred": "old"})
    assert type(result) is type(nothing) is type(data)
    assert as_polars(nothing).is_empty()
    assert kind == "pandas" or as_polars(nothing).schema == as_polars(result).schema

    (row,) = as_polars(result).to_dicts()
    weak, rest = visits.filter(WEAK), visits.filter(~WEAK)
    value, other = (metrics.mean_absolute_error(part["y"], part["new"]) for part in (weak, rest))
    assert list(row)[:6] == ["slice", "condition", "n", "share", "value", "rest"]
    assert (row["slice"], row["n"]) == (PLANTED, weak.height)
    assert list(row.values())[3:7] == pytest.approx(
        [weak.height / ROWS, value, other, value - other]
    )
    assert 0 < row["low"] < 1.5 * np.sqrt(2 / np.pi) < row["high"] and row["p_value"] < 1e-10


@define.metric(low=0, high=None, better="lower")
def relative_square(y_true: define.Number, y_pred: define.Number):
    return define.mean((y_true - y_pred) ** 2) / define.mean(y_true**2)


@pytest.mark.parametrize("kind", ["polars", "duckdb"])
@pytest.mark.parametrize(
    ("metric", "oracle"),
    [
        ("r2", metrics.r2_score),
        ("roc_auc", metrics.roc_auc_score),
        ("log_loss", metrics.log_loss),
        ("macro_f1", lambda y, p, **w: metrics.f1_score(y, p >= 0.5, average="macro", **w)),
        (
            relative_square,
            lambda y, p, sample_weight: (
                np.dot(*[sample_weight, (y - p) ** 2]) / np.dot(sample_weight, y**2)
            ),
        ),
    ],
)
def test_other_metrics_with_weights(visits, kind, metric, oracle):
    y, p = ("y", "new") if metric in ("r2", relative_square) else ("label", "score")
    request = {"y_pred": p} if p == "new" else {"y_score": p, "threshold": 0.5}
    result = dm.find_slices(
        KINDS[kind](visits), metric, y_true=y, weight="w", features=FEATURES[:3], **request
    )
    (row,) = as_polars(result).to_dicts()
    parts = (visits.filter(test).select(y, p, "w").to_numpy().T for test in (WEAK, ~WEAK))
    assert row["slice"] == PLANTED
    assert [row["value"], row["rest"]] == pytest.approx(
        [oracle(actual, predicted, sample_weight=w) for actual, predicted, w in parts]
    )


@pytest.mark.parametrize("kind", ["polars", "duckdb"])
def test_a_challenger(visits, kind):
    def search(frame, *models):
        return as_polars(dm.find_slices(KINDS[kind](frame), "mae", **ERRORS | {"y_pred": models}))

    (row,) = search(visits, "old", "new").to_dicts()
    weak = visits.filter(WEAK)
    assert row["slice"] == PLANTED
    assert [row["baseline"], row["value"]] == pytest.approx(
        [metrics.mean_absolute_error(weak["y"], weak[model]) for model in ("old", "new")]
    )
    assert search(visits, "new", "old").is_empty()

    everywhere = visits.with_columns(worse=pl.col("new") + noise(5), flat=pl.col("old") + noise(5))
    assert search(everywhere, "old", "worse")["slice"].to_list() == [PLANTED, "all rows"]
    assert search(everywhere, "old", "flat").select("condition", "n").rows() == [("TRUE", ROWS)]


def test_two_weak_slices_come_by_weight_and_top_cuts_them(visits):
    frame = visits.with_columns(
        new=pl.when(country="c").then(pl.col("y") + 1.8 * noise(7)).otherwise("new")
    )
    assert dm.find_slices(frame, "mae", **ERRORS)["slice"].to_list() == [PLANTED, "country = c"]
    assert dm.find_slices(frame, "mae", top=1, **ERRORS).height == 1
    assert not dm.find_slices(frame, "mae", depth=1, **ERRORS)["slice"].str.contains(" and ").any()
    assert dm.find_slices(frame, "mae", min_size=600, **ERRORS)["n"].min() >= 600


@pytest.mark.parametrize("kind", ["polars", "duckdb table"])
@pytest.mark.parametrize("cluster", [None, "user"])
def test_each_round_scores_the_rows_that_findings_leave(visits, monkeypatch, kind, cluster):
    frame = visits.with_columns(
        new=pl.when(country="c").then(pl.col("y") + 1.8 * noise(7)).otherwise("new"),
        senior=pl.col("age") > 59,
    )
    rounds, leads = {}, screen.Screen.leads

    def spy(self, grouping, scores):
        names = tuple(feature.conditions[0].words.split()[0] for feature in grouping)
        rounds.setdefault(self.overall, {})[names] = scores
        return leads(self, grouping, scores)

    monkeypatch.setattr(screen.Screen, "leads", spy)
    request = ERRORS | {"features": ["senior", "device", "country"], "cluster": cluster}
    found = as_polars(dm.find_slices(KINDS[kind](frame), "mae", **request))
    assert found.height == 2
    for seen, condition in zip(rounds.values(), ["FALSE", *found["condition"]], strict=False):
        frame = frame.filter(~pl.sql_expr(condition.replace(" COLLATE C", "")))
        for names, scores in seen.items():
            errors = (pl.col("y") - pl.col("new")).abs()
            wanted = frame.group_by(names).agg(pl.len(), errors.mean()).sort(names).drop(names)
            assert [(scores[key].n, scores[key].value) for key in sorted(scores)] == [
                pytest.approx(row) for row in wanted.rows()
            ]
    assert len(rounds) >= 2


def test_values_that_the_first_rows_lack():
    late = pl.int_range(ROWS) >= 4000
    frame = pl.select(
        day=pl.int_range(ROWS) // 600,
        app=pl.when(late).then(pl.int_range(ROWS).cast(pl.String)).otherwise(pl.lit("old")),
        shop=pl.when(late).then(pl.int_range(ROWS) % 2),
        y=0,
        new=noise(0) * pl.when(pl.int_range(ROWS) >= 4800).then(3).otherwise(1),
    )
    request = ERRORS | {"features": ["day", "app", "shop"]}
    found = dm.find_slices(KINDS["duckdb table"](frame), "mae", **request)
    assert found.select("slice", "n").fetchall() == [("day > 7", 1200)]


@pytest.mark.parametrize("kind", ["polars", "duckdb table"])
def test_hundreds_of_groupings_in_one_scan(visits, kind):
    flags = {f"flag_{i}": noise(10 + i) > 0 for i in range(9)}
    frame = visits.with_columns(**flags, new=pl.col("y") + noise(2) * (1 + flags["flag_4"]))
    request = ERRORS | {"features": list(flags), "depth": 9}
    found = as_polars(dm.find_slices(KINDS[kind](frame), "mae", **request))
    assert found["slice"].to_list() == ["flag_4 = true"]


def test_a_slice_that_holds_every_error(visits):
    frame = visits.with_columns(y=0.0, new=pl.when(WEAK).then(5.0).otherwise(0.0))
    found = dm.find_slices(frame, "mae", **ERRORS)
    assert found.select("slice", "value", "rest").rows() == [(PLANTED, 5, 0)]
    assert dm.find_slices(frame.with_columns(new=0.0), "mae", **ERRORS).is_empty()


def test_bias_is_worse_further_from_0_on_either_side(visits):
    def search(inside, outside, models="new"):
        frame = visits.with_columns(
            new=pl.col("old") + pl.when(WEAK).then(inside).otherwise(outside),
            old=pl.col("old") + pl.when(WEAK).then(0.8).otherwise(0),
        )
        return dm.find_slices(frame, "bias", **ERRORS | {"y_pred": models})["slice"].to_list()

    assert search(-1.0, 0.05) == search(1.0, 0.05) == [PLANTED]
    assert search(-2.0, 0.0, ["old", "new"]) == [PLANTED]
    assert search(-0.8, 0.0, ["old", "new"]) == []


def test_where_clusters_and_units(visits):
    members = dm.find_slices(visits, "mae", where=pl.col("member"), **ERRORS)
    assert members["n"].to_list() == [visits.filter(WEAK, "member").height]
    for request in ({"cluster": "user"}, {"per": "user"}, {"serial": "user"}):
        found = dm.find_slices(visits, "mae", **ERRORS, **request)
        assert found.select("slice", "n").rows() == [(PLANTED, visits.filter(WEAK).height)]

    # Copies of a row are no more evidence than the row.
    copies = pl.concat([visits.with_row_index().head(600)] * 20)
    request = ERRORS | {"y_pred": "old"}
    assert dm.find_slices(copies, "mae", **request).height > 0
    assert dm.find_slices(copies, "mae", cluster="index", **request).is_empty()


@pytest.mark.parametrize("kind", ["polars", "duckdb"])
def test_rankings_are_sliced_by_whole_queries(kind):
    rng, query = np.random.default_rng(0), np.arange(2000) // 10
    grade = rng.integers(3, size=2000)
    score = grade * (query % 4 > 0) + rng.normal(size=2000)
    frame = pl.DataFrame({"q": query, "topic": query % 4, "grade": grade, "score": score})
    request = {"y_true": "grade", "y_score": "score", "query": "q"}
    found = dm.find_slices(KINDS[kind](frame), "ndcg", features=["topic", "q"], **request)
    ((words, n, value),) = as_polars(found).select("slice", "n", "value").rows()
    expected = metrics.ndcg_score(grade.reshape(-1, 10)[::4], score.reshape(-1, 10)[::4])
    assert (words, n, value) == ("topic = 0", 500, pytest.approx(expected))
    with pytest.raises(ValueError, match="'grade' varies within"):
        dm.find_slices(KINDS[kind](frame), "ndcg", features=["topic", "grade"], **request)


@pytest.mark.parametrize("seed", range(3))
def test_a_slice_that_lacks_the_rare_large_errors_is_no_finding(seed):
    """The models are equally good, but in most small slices the baseline makes no error at all."""
    rng, rows = np.random.default_rng(seed), 4000
    old, new = 100.0 * (rng.random(rows) < 0.01), 2 * rng.random(rows)
    frame = pl.DataFrame({"shop": np.arange(rows) % 80, "y": 0.0, "old": old, "new": new})
    frame = frame.cast({"shop": pl.String})
    request = {"y_true": "y", "y_pred": ["old", "new"], "features": "shop"}
    assert dm.find_slices(frame, "mae", **request).is_empty()


@pytest.mark.parametrize("metric", ["roc_auc", "gini", "balanced_accuracy", "macro_f1"])
def test_one_missed_positive_is_no_finding(metric):
    """Each of 100 shops has one positive, so the one miss must lie in some shop."""
    row = pl.int_range(5000)
    frame = pl.select(shop=(row // 50).cast(pl.String), y=row % 50 == 0, row=row)
    flagged = pl.col("y") & (pl.col("row") > 0)
    frame = frame.with_columns(flag=flagged, score=flagged * 10 + noise(0, 5000) * 0.1)
    model = {"y_score": "score"} if metric in ("roc_auc", "gini") else {"y_pred": "flag"}
    assert dm.find_slices(frame, metric, y_true="y", features="shop", **model).is_empty()


def test_one_heavy_row_is_no_finding():
    """Its error is two standard deviations, as 1 row in 20 has."""
    row = pl.int_range(5000)
    frame = pl.select(
        shop=(row // 50).cast(pl.String),
        y=0,
        p=pl.when(row == 0).then(2).otherwise(noise(0, 5000)),
        w=pl.when(row % 50 == 0).then(1000).otherwise(1),
    )
    request = {"y_true": "y", "y_pred": "p", "weight": "w", "features": "shop"}
    assert dm.find_slices(frame, "mae", **request).is_empty()


DAY, MOMENT = datetime.date(2024, 2, 20), datetime.datetime(2024, 3, 1, 9)
NAN, INF = float("nan"), float("inf")
# A feature's values, the places of those that are weak, and the slice's words.
HOSTILE = [
    (["it's", 'a "b"', "x' OR 1=1 --"], [2], "x = x' OR 1=1 --"),
    (["a\\", "b\nc", "%"], [1], "x = 'b\\nc'"),
    (["a\\", "A\\", "${a}"], [0], "x = a\\"),
    (["", " ", "NULL", None], [0], "x = ''"),
    (["", " ", "NULL", None], [3], "x is null"),
    (pl.Series(["b", "é'", None], dtype=pl.Enum(["é'", "b"])), [1], "x = é'"),
    ([True, False, None], [1], "x = false"),
    ([2**62, 2**62 + 1, 2**62 + 2], [1], f"x = {2**62 + 1}"),
    ([-3, 0, 7, 9], [2, 3], "x >= 7"),
    (pl.Series([125, 126, 127, None], dtype=pl.Int8), [2], "x = 127"),
    ([-2, -1, 0, 1, None], [0, 1], "x <= -1"),
    ([f"v{i}" for i in range(20)], [9], "x = v9"),
    ([2**40 + i * 1000 for i in range(10)], [8, 9], "x > 1099511634800"),
    ([1.5, 2.5, NAN, None], [2], "x is NaN"),
    ([1.5, 2.5, NAN, None], [1], "x = 2.5"),
    ([-INF, 0.0, -0.0, INF, NAN], [3], "x = inf"),
    ([*map(float, range(10)), NAN], [8, 9], "x > 7"),
    (pl.Series([i / 10 for i in range(10)], dtype=pl.Float32), [0, 1], "x <= 0.1"),
    (pl.Series([i / 10 for i in range(10)], dtype=pl.Float32), [6, 7], "0.5 < x <= 0.7"),
    ([Decimal(i) / 10 for i in range(10)], [2, 3], "0.1 < x <= 0.3"),
    ([*range(6), *[9] * 40], range(6), "x <= 5"),
    ([DAY + datetime.timedelta(i) for i in range(10)], [8, 9], "x >= 2024-02-28"),
    ([str(DAY + datetime.timedelta(i)) for i in range(10)], [0, 1], "x < 2024-02-22"),
    ([MOMENT + datetime.timedelta(hours=i) for i in range(10)], [8, 9], "x >= 2024-03-01 17:00"),
    ([DAY, DAY + datetime.timedelta(1), None], [1], "x = 2024-02-21"),
    ([*map(str, range(1000)), *["bot"] * 100], range(1000, 1100), "x = bot"),
    ([*map(str, range(1000)), *[None] * 100], range(1000, 1100), "x is null"),
]


def hostile_frame(values, weak, name="x"):
    places = np.arange(len(values) * (2200 // len(values))) % len(values)
    errors = np.random.default_rng(0).random(len(places)) + np.isin(places, weak)
    return pl.DataFrame({name: pl.Series(values).gather(places), "y": 0.0, "p": errors})


@pytest.mark.parametrize("kind", ["polars", "lazy", "duckdb", "duckdb table"])
@pytest.mark.parametrize(("values", "weak", "words"), HOSTILE, ids=[case[2] for case in HOSTILE])
def test_a_condition_selects_its_rows(kind, values, weak, words):
    frame = hostile_frame(values, weak, 'odd "name"')
    data = KINDS[kind](frame)
    found = dm.find_slices(data, "mae", y_true="y", y_pred="p", features={"x": 'odd "name"'})
    ((said, condition, n),) = as_polars(found).select("slice", "condition", "n").rows()
    selected = data.filter(condition if "duckdb" in kind else pl.sql_expr(condition))
    assert said == words
    assert as_polars(selected)["p"].to_list() == frame.filter(pl.col("p") >= 1)["p"].to_list()
    assert n == frame.filter(pl.col("p") >= 1).height


@pytest.mark.parametrize("kind", ["polars", "duckdb"])
def test_a_computed_feature_and_rows_that_the_metric_drops(visits, kind):
    frame = visits.with_columns(y=pl.when(pl.col("user") % 7 > 0).then("y"))
    features = {"senior": dm.sql("age >= 60 -- years"), "device": "device"}
    data = KINDS[kind](frame)
    found = as_polars(dm.find_slices(data, "mae", **ERRORS | {"features": features}))
    assert found["slice"].to_list() == ["senior = true and device = web"]
    again = dm.evaluate(data, "mae", y_true="y", y_pred="new", where=dm.sql(found["condition"][0]))
    row = as_polars(again).row(0, named=True)
    assert (row["n"] + row["n_dropped"], row["mae"]) == (
        found["n"][0],
        pytest.approx(found["value"][0]),
    )


def test_plot(visits):
    found = dm.find_slices(visits.rename({"age": "<b>"}), "mae", **ERRORS | {"features": ["<b>"]})
    chart = plot.weak_slices(found)
    assert [point["low"] for point in chart.data["values"]] == found["low"].to_list()
    assert "<b>" not in chart.to_json()
    assert "59 (20.0%)" in vl_convert.vegalite_to_svg(chart.to_json())
    assert "No weak slice" in vl_convert.vegalite_to_svg(plot.weak_slices(found.clear()).to_json())


def test_only_small_tables_come_back(visits, monkeypatch):
    sizes = []

    def fetch(source, table, fetch=scoring.fetch):
        sizes.append(len(rows := fetch(source, table)))
        return rows

    for module in (census, few_values, parts, scoring):
        monkeypatch.setattr(module, "fetch", fetch)
    frame = visits.with_columns(id=pl.int_range(ROWS).cast(pl.String), same=1, none=None)
    features = ["id", "w", "user", "same", "none", "age", "device"]
    assert dm.find_slices(frame, "mae", **ERRORS | {"features": features})["slice"][0] == PLANTED
    assert max(sizes) < 300


@define.metric(low=0, high=None, better="lower")
def total_error(y_true: define.Number, y_pred: define.Number):
    return define.sum(abs(y_true - y_pred))


@define.metric(low=None, high=None, better="neither")
def mean_prediction(y_pred: define.Number):
    return define.mean(y_pred)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"metric": ["mae", "r2"]}, "takes one metric"),
        ({"metric": "median_ae"}, "no sound interval"),
        ({"metric": total_error}, "grows with the number of rows"),
        ({"metric": mean_prediction}, "no worse side"),
        ({"y_pred": ["old", "new", "score"]}, "one challenger"),
        ({"metric": "rmse", "per": "user"}, "'age' varies within"),
        ({"by": "device"}, "takes no by"),
        ({"features": []}, "features is empty"),
        ({"features": ["devise"]}, "did you mean 'device'"),
        ({"features": [pl.col("age") // 10]}, "write it as dm.sql"),
        ({"features": ["pair"]}, "holds lists"),
        ({"features": ["wait"]}, "cast"),
        ({"depth": 0}, "depth must be in"),
        ({"bins": 2.5}, "bins must be a whole number"),
        ({"where": pl.col("age") < 0}, "undefined"),
        ({"y_pred": pl.col("new").log()}, "NaN"),
        (
            {"features": ["w", "y", "old"], "depth": 3, "bins": 50},
            "the limit is 100,000; list fewer",
        ),
        ({"features": [dm.sql(f"age + {i}") for i in range(50)]}, "1,275 combinations"),
    ],
)
def test_refusals(visits, request_, message):
    frame = visits.with_columns(pair=pl.concat_list("y", "w"), wait=pl.duration(days="age"))
    with pytest.raises((ValueError, TypeError), match=f"^dfmetrics: .*{message}"):
        dm.find_slices(frame, **{"metric": "mae"} | ERRORS | request_)
