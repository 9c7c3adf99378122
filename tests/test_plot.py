"""Charts hold their table's numbers, and Vega draws them."""

import json
import subprocess
import sys
from functools import partial
from xml.etree import ElementTree

import duckdb
import numpy as np
import polars as pl
import pytest
import vl_convert
from polars.testing import assert_frame_equal
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

import dfmetrics as dm
from dfmetrics import plot

ODD = "a.b[0] \"c\" 'd':Q \\ 地区"
KINDS = {
    "polars": lambda frame: frame,
    "lazy": pl.DataFrame.lazy,
    "duckdb": lambda frame: duckdb.connect().from_arrow(frame.to_arrow()),
    "pyarrow": pl.DataFrame.to_arrow,
    "pandas": pl.DataFrame.to_pandas,
}
SCORED = {"y_true": "y", "y_score": "old"}
MODELS = {"metrics": ["brier_score"], "y_true": "y", "y_score": ["old", "new"]}
CHARTS = {
    plot.roc_curve: partial(dm.roc_curve, **SCORED),
    plot.pr_curve: partial(dm.pr_curve, **SCORED),
    plot.calibration_curve: partial(dm.calibration_curve, **SCORED),
    plot.threshold_table: partial(dm.threshold_table, **SCORED),
    plot.confusion_matrix: partial(dm.confusion_matrix, y_true="y", y_pred="label"),
    plot.by_slice: partial(dm.evaluate, **MODELS, ci=0.95),
    plot.differences: partial(dm.compare, **MODELS),
}
every_chart = pytest.mark.parametrize("draw", CHARTS, ids=lambda draw: draw.__name__)


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    old, new = random.random((2, 90))
    y, label = (random.random(90) < old).astype(int), (old > 0.5).astype(int)
    return pl.DataFrame(
        {"g": ["a", "b", None] * 30, "y": y, "old": old, "new": new, "label": label}
    )


def points(chart):
    return pl.DataFrame(max(chart.to_dict()["datasets"].values(), key=lambda rows: len(str(rows))))


def rendered(chart):
    spec = json.dumps(chart.to_dict(), allow_nan=False)
    return ElementTree.fromstring(vl_convert.vegalite_to_svg(spec))


def texts(chart):
    return [node.text for node in rendered(chart).iterfind(".//{*}text")]


def marks(chart, kind):
    groups = rendered(chart).iterfind(".//{*}g")
    return [m for g in groups if f"mark-{kind} role-mark" in g.get("class", "") for m in g]


def test_roc_curve_is_a_line_per_group(data):
    chart = plot.roc_curve(dm.roc_curve(data, **SCORED, by="g"))
    group = data.filter(g="b")
    fpr, tpr, _ = sk.roc_curve(group["y"], group["old"], drop_intermediate=False)
    drawn = points(chart).filter(group="b").sort("place")
    np.testing.assert_allclose(drawn.select("fpr", "tpr"), np.c_[fpr, tpr])
    assert len(marks(chart, "line")) == 3 + 1  # and the diagonal


@pytest.mark.parametrize("table", [dm.pr_curve, dm.threshold_table])
def test_area_under_the_steps_is_average_precision(data, table):
    drawn = points(plot.pr_curve(table(data, **SCORED))).sort("place")
    area = (drawn["recall"].diff() * drawn["precision"]).sum()
    assert area == pytest.approx(sk.average_precision_score(data["y"], data["old"]))


def test_calibration_curve(data):
    drawn = points(plot.calibration_curve(dm.calibration_curve(data, **SCORED)))
    expected = calibration_curve(data["y"], data["old"], n_bins=10)
    np.testing.assert_allclose(drawn.select("positive_rate", "mean_score"), np.transpose(expected))


def test_threshold_table_draws_the_chosen_metric(data):
    drawn = points(plot.threshold_table(dm.threshold_table(data, **SCORED), "recall"))
    _, recall, thresholds = sk.precision_recall_curve(data["y"], data["old"])
    expected = np.c_[thresholds, recall[:-1]][::-1]
    np.testing.assert_allclose(drawn.select("threshold", "value"), expected)


def test_confusion_matrix_has_every_class_on_both_axes_in_order():
    frame = pl.DataFrame({"y": [2, 2, 10, 10, 10], "p": [2, 10, 10, 10, 3]})
    chart = plot.confusion_matrix(dm.confusion_matrix(frame, "y", "p"))
    classes, expected = ["2", "3", "10"], sk.confusion_matrix(frame["y"], frame["p"])
    for cell in points(chart).to_dicts():
        place = classes.index(cell["actual"]), classes.index(cell["predicted"])
        assert cell["count"] == expected[place]
    assert " ".join([*classes, "Predicted", *classes, "Actual"]) in " ".join(texts(chart))


def test_by_slice_has_error_bars_only_with_an_interval(data):
    table = dm.evaluate(data, **MODELS, by="g", ci=0.95)
    chart, group = plot.by_slice(table), data.filter(g="a")
    drawn = points(chart)
    expected = sk.brier_score_loss(group["y"], group["new"])
    assert drawn.filter(group="a", model="new")["value"].item() == pytest.approx(expected)
    assert drawn.select("low", "high").rows() == table.select("^.*_(low|high)$").rows()
    assert len(marks(chart, "rule")) == len(marks(chart, "symbol")) == 6
    assert len({dot.get("fill") for dot in marks(chart, "symbol")}) == 2
    assert not marks(plot.by_slice(dm.evaluate(data, **MODELS, by="g")), "rule")


def test_differences_have_error_bars_and_a_zero_line(data):
    chart = plot.differences(dm.compare(data, **MODELS))
    old, new = (sk.brier_score_loss(data["y"], data[model]) for model in ("old", "new"))
    assert points(chart)["value"].item() == pytest.approx(new - old)
    assert len(marks(chart, "rule")) == 2


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("group", ["g", "verdict"])
def test_verdicts_are_shapes_and_name_the_worse_side(kind, group):
    ours = "verdict_1" if group == "verdict" else "verdict"
    table = pl.DataFrame(
        {group: ["a", "b"] * 3, "model": "new", "metric": np.repeat(["mae", "r2", "bias"], 2)}
    ).with_columns(
        difference=pl.Series([2.0, -2, 2, 0.1, 2, 2]),
        low=-3.0,
        high=3.0,
        p_value=0.01,
        n=9,
        n_dropped=0,
        **{ours: pl.Series(["worse", "better", "better", "unclear", None, None])},
    )
    chart = plot.differences(KINDS[kind](table))
    assert set(points(chart)["group"]) == {"a", "b"}
    assert {"mae (right is worse)", "r2 (left is worse)", "bias", "worse"} <= set(texts(chart))
    assert len({dot.get("d") for dot in marks(chart, "symbol")}) == 4


def test_overall_null_and_their_namesakes_are_told_apart(data):
    frame = data.with_columns(pl.col("g").replace({"a": "(null)", "b": "(overall)"}))
    drawn = points(plot.by_slice(dm.evaluate(frame, **MODELS, by="g", overall=True)))
    sizes = {"'(null)'": 30, "'(overall)'": 30, "(null)": 30, "(overall)": 90}
    assert dict(drawn.select("group", "n").rows()) == sizes


def test_several_groupings_name_their_columns(data):
    drawn = points(plot.by_slice(dm.evaluate(data, **MODELS, by=[["g"], ["label"]])))
    assert set(drawn["group"]) == {"g = a", "g = b", "g = (null)", "label = 0", "label = 1"}


def test_stacked_curves_are_told_apart_by_an_added_column(data):
    curves = [dm.roc_curve(data, "y", m).with_columns(model=pl.lit(m)) for m in ("old", "new")]
    assert set(points(plot.roc_curve(pl.concat(curves)))["group"]) == {"old", "new"}


@every_chart
@pytest.mark.parametrize("kind", list(KINDS)[1:])
def test_every_kind_of_table_gives_the_same_chart(data, draw, kind):
    table = CHARTS[draw](data, by="g")
    assert points(draw(KINDS[kind](table))).equals(points(draw(table)))


@every_chart
def test_odd_names_stay_text(data, draw):
    frame = data.with_columns(pl.col("g").replace("a", f"{ODD}!").alias(ODD))
    assert {ODD, f"{ODD}!", "b", "(null)"} <= set(texts(draw(CHARTS[draw](frame, by=ODD))))


@every_chart
def test_a_column_name_may_hold_a_line_break(data, draw):
    assert "g h" in texts(draw(CHARTS[draw](data.rename({"g": "g\nh"}), by="g\nh")))


TAGS = "</ScRiPt><!--<b>"


def assert_tags_stay_text(chart, folder):
    chart.save(folder / "chart.html")
    pages = [(folder / "chart.html").read_text(), (chart | chart).to_html()]
    for page in [*pages, chart._repr_mimebundle_()["text/html"]]:
        assert not any(tag in page for tag in ("</ScRiPt", "<!--", "<b>"))
    assert any(TAGS in (text or "").replace("\u2060", "") for text in texts(chart))


@every_chart
def test_groups_stay_text_in_html(data, draw, tmp_path):
    frame = data.with_columns(pl.col("g").replace("a", TAGS).alias(TAGS))
    assert_tags_stay_text(draw(CHARTS[draw](frame, by=TAGS)), tmp_path)


def test_models_metrics_and_classes_stay_text_in_html(data, tmp_path):
    frame = data.rename({"new": TAGS, "g": f"{TAGS}g"})
    request = {"y_true": "y", "y_score": ["old", TAGS], "by": [[f"{TAGS}g"], ["label"]]}
    thresholds = dm.threshold_table(data, **SCORED).rename({"f1": TAGS})
    for chart in (
        plot.by_slice(dm.evaluate(frame, {f"{TAGS}m": "brier_score"}, **request)),
        plot.differences(dm.compare(frame, {f"{TAGS}m": "brier_score"}, **request)),
        plot.threshold_table(thresholds, TAGS),
        plot.confusion_matrix(dm.confusion_matrix(pl.DataFrame({"y": [TAGS]}), "y", "y")),
    ):
        assert_tags_stay_text(chart, tmp_path)


def test_odd_models_metrics_and_classes_stay_text():
    frame = pl.DataFrame({"y": [ODD, "b"], f"{ODD}1": [ODD, ODD]})
    table = dm.evaluate(frame, {f"{ODD}2": "accuracy"}, y_true="y", y_pred=f"{ODD}1")
    assert {f"{ODD}1", f"{ODD}2"} <= set(texts(plot.by_slice(table)))
    assert texts(plot.confusion_matrix(dm.confusion_matrix(frame, "y", f"{ODD}1"))).count(ODD) == 2


@every_chart
@pytest.mark.parametrize("name", ["threshold", "count", "model", "slice", "brier_score"])
def test_a_group_column_may_have_one_of_our_names(data, draw, name):
    drawn = points(draw(CHARTS[draw](data.rename({"g": name}), by=name)))
    expected = points(draw(CHARTS[draw](data, by="g")))
    assert_frame_equal(drawn.drop("metric", strict=False), expected.drop("metric", strict=False))


@every_chart
def test_a_group_with_nan_leaves_the_others_drawn(data, draw):
    spoiled = pl.when(g="a").then(float("nan")).otherwise(pl.col("old", "label")).name.keep()
    chart = draw(CHARTS[draw](data.with_columns(spoiled), by="g"))
    assert "b" in texts(chart)
    assert "NaN" not in ElementTree.tostring(rendered(chart), encoding="unicode")


def test_infinite_thresholds_are_left_out():
    frame = pl.DataFrame({"y": [1, 1, 0, 0], "old": [np.inf, 2, 1, -np.inf]})
    chart = plot.threshold_table(dm.threshold_table(frame, **SCORED), "f1")
    assert points(chart)["threshold"].to_list() == [None, 2, 1, None]
    assert marks(chart, "line")


@every_chart
def test_an_empty_table_gives_an_empty_chart(data, draw):
    assert not marks(draw(CHARTS[draw](data, by="g").clear()), "symbol")


def test_a_huge_curve_is_refused_until_it_is_thinned():
    frame = pl.select(old=pl.int_range(30_000)).with_columns(y=pl.col("old") % 2).lazy()
    with pytest.raises(ValueError, match=r"dfmetrics.*too large.*max_points"):
        plot.roc_curve(dm.roc_curve(frame, **SCORED))
    assert len(points(plot.roc_curve(dm.roc_curve(frame, **SCORED, max_points=50)))) == 50


def test_misuse_names_the_remedy(data):
    with pytest.raises(ValueError, match=r"pass the result of dm\.roc_curve"):
        plot.roc_curve(data)
    with pytest.raises(ValueError, match="did you mean 'brier_score'"):
        plot.by_slice(dm.evaluate(data, **MODELS), "brier")


def test_without_altair_the_error_names_the_extra():
    code = "import sys; sys.modules['altair'] = None; from dfmetrics import plot"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install "dfmetrics[plot]"' in result.stderr.splitlines()[-1]


@pytest.fixture(scope="module")
def log(data):
    return data.with_columns(day=pl.date(2024, 3, pl.int_range(90) // 30 + 1))


@pytest.mark.parametrize("kind", KINDS)
def test_over_time_draws_each_period_with_its_band(log, kind):
    table = dm.evaluate(log, **MODELS, by=["g", "day"], ci=0.95)
    chart = plot.over_time(KINDS[kind](table))
    drawn = points(chart)
    for field, end in {"value": "", "low": "_low", "high": "_high"}.items():
        assert drawn[field].to_list() == table[f"brier_score{end}"].to_list()
    assert drawn["time"].to_list() == [f"{day}T00:00:00Z" for day in table["day"]]
    assert drawn["line"].n_unique() == len(marks(chart, "area")) == len(marks(chart, "line")) == 6


def test_over_time_draws_a_comparison_as_differences(log):
    table = dm.compare(log, **MODELS, by="day")
    chart = plot.over_time(table)
    assert points(chart)["value"].to_list() == table["difference"].to_list()
    assert len(marks(chart, "line")) == 1


def test_over_time_keeps_the_clock_of_a_time_zone(log):
    local = log.with_columns(pl.col("day").cast(pl.Datetime).dt.replace_time_zone("Asia/Tokyo"))
    chart = plot.over_time(dm.evaluate(local, **MODELS, by="day"))
    assert points(chart)["time"][0] == "2024-03-01T00:00:00Z" and not marks(chart, "area")


def test_over_time_needs_a_time(data):
    table = dm.evaluate(data, **MODELS, by=["g", "label"])
    assert set(points(plot.over_time(table, time="label"))["time"]) == {0, 1}
    for time, message in {None: "no column of dates", "g": "convert 'g'", "lable": "mean"}.items():
        with pytest.raises(ValueError, match=message):
            plot.over_time(table, time=time)


def test_drift_ranks_columns_and_keeps_noise_small(log):
    moved = log.with_columns(pl.col("new") + 0.3)
    table = dm.drift(moved, log, ["old", "new"])
    chart = plot.drift(table)
    assert points(chart)["value"].to_list() == table["psi"].to_list()
    assert chart.to_dict()["encoding"]["y"]["scale"]["domain"] == ["new", "old"]
    assert plot.drift(table[:1]).to_dict()["encoding"]["x"]["scale"]["domain"] == [0, 0.25]
    with pytest.raises(ValueError, match="did you mean 'js_distance'"):
        plot.drift(table, "distance")


def test_drift_by_period_is_a_heat_map_for_each_group(log):
    table = dm.drift(log, log, {ODD: "old"}, by="g", time="day", every="1d")
    chart = plot.drift(table, "ks")
    assert points(chart)["value"].to_list() == table["ks"].to_list()
    assert points(chart)["period"].to_list() == ["2024-03-01", "2024-03-02", "2024-03-03"] * 3
    assert len(marks(chart, "rect")) == 9 and not marks(plot.drift(table.clear()), "rect")
