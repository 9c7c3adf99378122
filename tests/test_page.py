"""The page says what the data shows, keeps labels text, and reads well in a browser."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from datetime import date, datetime, timedelta
from html.parser import HTMLParser
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics as sk

import dfmetrics as dm
from dfmetrics import define
from dfmetrics.page.charts import Figure
from dfmetrics.page.wording import Digits, Estimate
from tests.cli import command  # noqa: F401
from tests.conftest import ROOT
from tests.engines import missing

PAIR = {"y_true": "y", "y_pred": ["old", "new"]}
MARKUP = '</title></style></svg><script>alert("x")</script><img src=x> {{ 7 * 7 }} &amp;'


class Read(HTMLParser):
    """A page's words, its tags, and the cells of each table's rows."""

    def __init__(self, page):
        super().__init__()
        self.tags, self.rows, self._pieces, self._cell = [], [], [], None
        self.feed(page if isinstance(page, str) else page.html)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "tr":
            self.rows.append([])
        if tag in ("th", "td"):
            self._cell = len(self._pieces)

    def handle_endtag(self, tag):
        self._pieces.append(" ")
        if tag in ("th", "td"):
            self.rows[-1].append(" ".join("".join(self._pieces[self._cell :]).split()))

    def handle_data(self, data):
        self._pieces.append(data.replace("\N{MINUS SIGN}", "-"))

    def numbers(self, name, which=0):
        """Those in each cell of a row that starts with this name."""
        row = [row for row in self.rows if row[0].startswith(f"{name} ") or row[0] == name][which]
        found = (re.findall(r"[-+]?\d[\d,]*\.?\d*", cell) for cell in row[1:])
        return [[float(number.replace(",", "")) for number in cell] for cell in found]


@pytest.fixture(autouse=True)
def _undrawn(monkeypatch):
    """Drawing is slow, so only the tests that ask for `drawn` have charts."""
    monkeypatch.setattr(Figure, "svg", lambda *_: "")


@pytest.fixture
def drawn(monkeypatch):
    monkeypatch.undo()


def example(name):
    return pl.read_csv(ROOT / "examples" / "data" / f"{name}.csv")


def forecasts(n=2000, old=1.0, new=1.0, seed=0):
    """Two models whose errors have these sizes."""
    rng = np.random.default_rng(seed)
    y = rng.normal(50, 10, n)
    columns = {"y": y, "old": y + old * rng.normal(size=n), "new": y + new * rng.normal(size=n)}
    return pl.DataFrame(columns).with_columns(
        device=rng.choice(["web", "app", "tv"], n),
        w=rng.uniform(0.5, 2, n),
        day=pl.Series([date(2024, 1, 1) + timedelta(i % 84) for i in range(n)]),
    )


def worse_where(frame, test, times):
    return frame.with_columns(
        new=pl.when(test).then(pl.col("y") + times * (pl.col("new") - pl.col("y"))).otherwise("new")
    )


def headline(page):
    return page.verdict.partition("\n")[0]


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (forecasts(new=0.5), "“new” is better than “old”."),
        (forecasts(new=2), "“new” is worse than “old”."),
        (forecasts(), "It is unclear whether “new” is better or worse than “old”."),
        (forecasts().with_columns(new="old"), "“new” and “old” score the same."),
        (forecasts(3, new=0.01), "There is too little data to compare “new” with “old”."),
        (
            worse_where(forecasts(5000, new=0.2), pl.int_range(pl.len()) < 150, 50),
            "Mixed: “new” beats “old” on some metrics and loses on others.",
        ),
    ],
)
def test_the_headline(frame, expected):
    assert headline(dm.report(frame, ["mae", "rmse"], **PAIR)) == expected


def test_the_verdict_allows_for_the_number_of_metrics():
    def p_value(frame):
        errors = frame.select((pl.col("old", "new") - pl.col("y")).abs())
        return stats.ttest_rel(errors["old"], errors["new"]).pvalue

    samples = (forecasts(new=0.95, seed=seed) for seed in range(50))
    frame = next(each for each in samples if 0.025 < p_value(each) < 0.04)
    assert headline(dm.report(frame, "mae", **PAIR)) == "“new” is better than “old”."
    page = dm.report(frame, {"mae": "mae", "again": "mae", "thrice": "mae"}, **PAIR)
    assert "unclear whether" in headline(page)
    _, low, high = Read(page).numbers("mae", 1)[0]
    assert low < 0 < high


def test_metrics_without_a_test_get_no_verdict():
    frame = forecasts(new=0.5).with_columns(user=pl.int_range(pl.len()) // 4)
    page = dm.report(frame, ["median_ae", "mae"], cluster="user", **PAIR)
    assert headline(page) == "“new” is better than “old” on 1 of 2 metrics."
    assert "No verdict on median_ae." in page.verdict
    median = sk.median_absolute_error(frame["y"], frame["old"])
    assert Read(page).numbers("median_ae")[0] == [pytest.approx(median, abs=1e-3)]
    assert headline(dm.report(frame, "median_ae", **PAIR)).startswith("None of these metrics")


def test_few_rows_and_dropped_rows_are_said():
    frame = forecasts(40).with_columns(new=pl.when(pl.int_range(40) >= 10).then("new"))
    verdict = dm.report(frame, "mae", **PAIR).verdict
    assert "“old”: 40 rows used, none dropped. “new”: 30 rows used, 10 (25%) dropped." in verdict
    assert "Comparisons use the 30 that both models have." in verdict
    assert "only 30 rows" in verdict and "25% of the rows were dropped" in verdict


def test_units_are_counted_and_averaged():
    frame = forecasts().with_columns(user=pl.int_range(pl.len()).sqrt().floor())
    page = dm.report(frame, "rmse", per="user", **PAIR)
    users = frame.partition_by("user")
    expected = np.mean([sk.root_mean_squared_error(each["y"], each["old"]) for each in users])
    assert Read(page).numbers("rmse")[0][0] == pytest.approx(expected, abs=0.005)
    assert "45 units used" in page.verdict


def test_a_rare_class_is_said():
    frame = forecasts().with_columns(y=pl.int_range(pl.len()) < 7)
    verdict = dm.report(frame, task="binary", y_true="y", y_score="new", weight="w").verdict
    assert "the positive class has 7 rows" in verdict
    assert "it is unclear whether it beats chance" in verdict


def test_nan_is_said():
    frame = worse_where(forecasts(), pl.int_range(pl.len()) == 0, float("nan"))
    verdict = dm.report(frame, "mae", **PAIR).verdict
    assert "undefined" in verdict and "“new” has no finite mae. Look for NaN" in verdict


def test_one_model_that_is_worse_than_the_mean():
    verdict = dm.report(forecasts(new=20), task="regression", y_true="y", y_pred="new").verdict
    assert "and by r2 it is worse than always predicting the mean." in verdict


def test_a_class_that_got_worse_is_in_the_verdict():
    digits = example("digits")
    page = dm.report(digits, task="multiclass", y_true="digit", y_pred=["old", "new"])
    old, new = (
        sk.recall_score(digits["digit"], digits[m], average=None)[8] for m in ("old", "new")
    )
    assert "in places" in headline(page)
    assert f"class = 8 (recall {new:.3f} against {old:.3f})" in page.verdict


def test_a_binary_page_agrees_with_scikit_learn():
    frame = example("breast_cancer").with_columns(
        w=1 + pl.col("sample") % 3, y=pl.col("malignant").replace_strict({0: "no", 1: "yes"})
    )
    request = {"y_true": "y", "pos_label": "yes", "weight": "w", "where": dm.sql("sample >= 100")}
    cuts = {"logistic": 0.5, "forest": 0.3}
    page = Read(dm.report(frame, task="binary", y_score=[*cuts], threshold=cuts, **request))
    kept = frame[100:]
    for place, (model, cut) in enumerate(cuts.items()):
        truth, weighted = kept["malignant"], {"sample_weight": kept["w"]}
        value, low, high = page.numbers("roc_auc")[place]
        assert value == pytest.approx(sk.roc_auc_score(truth, kept[model], **weighted), abs=1e-3)
        assert low < value <= high
        cells = ("Negatives cleared", "False alarms", "Positives missed", "Positives found")
        matrix = sk.confusion_matrix(truth, kept[model] >= cut, **weighted)
        assert [page.numbers(cell)[place][0] for cell in cells] == list(matrix.ravel())
    for words in ("469 rows used", "sample >= 100", "ROC curve", "Calibration"):
        assert words in page.text


def test_the_chart_of_errors_holds_the_weighted_shares(drawn):
    frame = forecasts(300)
    page = dm.report(frame, "mae", y_true="y", y_pred="new", weight="w")
    labels = [attributes.get("aria-label", "") for _, attributes in Read(page).tags]
    points = re.findall(r"error: ([\d.]+); Share of rows within it: ([\d.]+)%", " ".join(labels))
    errors = (frame["y"] - frame["new"]).abs().to_numpy()
    assert len(points) > 10
    for size, share in points:
        expected = 100 * np.average(errors <= float(size), weights=frame["w"])
        assert float(share) == pytest.approx(expected, abs=0.51)


def test_a_metric_of_ones_own_with_a_column_of_its_own():
    @define.metric(low=0, better="lower")
    def cost(y_true: define.Number, y_pred: define.Number, price: define.Number):
        """What the errors cost."""
        return define.mean(abs(y_true - y_pred) * price)

    frame = forecasts(new=0.5)
    page = Read(dm.report(frame, [cost, "max_error"], price="w", by="device", **PAIR))
    expected = ((frame["y"] - frame["new"]).abs() * frame["w"]).mean()
    assert page.numbers("cost")[1][0] == pytest.approx(expected, abs=0.005)
    assert "What the errors cost. Lower is better." in page.text and "cost by device" in page.text


def test_each_challenger_has_its_own_verdict_and_slices():
    frame = forecasts(6000, new=0.5).with_columns(good="new")
    frame = worse_where(frame, pl.col("device") == "tv", 3)
    page = dm.report(frame, "mae", y_true="y", y_pred=["old", "good", "new"], features=["device"])
    assert headline(page) == "“good” is better than “old”."
    assert "Mixed: “new” is better than “old” overall, but worse in places." in page.verdict
    assert "in places: device = tv (mae" in page.verdict
    tv = frame.filter(device="tv")
    expected = [sk.mean_absolute_error(tv["y"], tv[model]) for model in ("old", "new")]
    assert [cell[0] for cell in Read(page).numbers("device = tv")[:2]] == pytest.approx(
        expected, abs=0.006
    )


def test_a_period_that_got_worse_is_in_the_verdict():
    frame = worse_where(forecasts(new=0.5), pl.col("day") >= date(2024, 3, 18), 5)
    page = dm.report(frame, "mae", time="day", **PAIR)
    assert "in places: the week from 2024-03-18" in page.verdict
    assert (
        "Of 12 weeks tested, “new” is clearly better in 11 and clearly worse in 1"
        in Read(page).text
    )


@pytest.mark.parametrize(("hours", "period"), [(20, "hour"), (24 * 10, "day"), (24 * 300, "month")])
def test_the_period_suits_the_span(hours, period):
    times = [datetime(2024, 1, 1) + timedelta(hours=hours * i / 500) for i in range(500)]
    frame = forecasts(500).with_columns(ts=pl.Series(times))
    assert f"mae by {period}" in dm.report(frame, "mae", y_true="y", y_pred="new", time="ts").html


def test_each_kind_of_data_gives_the_same_tables():
    frame = worse_where(forecasts(600), pl.col("device") == "tv", 9)
    frame = frame.with_columns(pl.col("y") > 50, (pl.col("old", "new") - 50) / 10)
    request = {"y_true": "y", "y_score": ["old", "new"], "threshold": 0}
    request |= {"metrics": ["accuracy", "roc_auc"], "features": ["device"], "time": "day"}
    ours = dm.report(frame, **request)
    assert "device = tv" in ours.verdict
    for data in (frame.lazy(), frame.to_pandas(), duckdb.connect().from_arrow(frame.to_arrow())):
        assert Read(dm.report(data, **request)).text == Read(ours).text


@pytest.mark.warehouse
@pytest.mark.parametrize("name", ["postgres", "clickhouse"])
def test_a_warehouse_gives_the_same_tables(start, name):
    frame = worse_where(forecasts(600), pl.col("device") == "tv", 9).with_columns(
        high=pl.col("y") > 50
    )
    warehouse = start(name)
    warehouse.load(frame)
    for request in (
        {"metrics": "mae", "features": ["device"], "time": "day", "every": "1mo", **PAIR},
        {"metrics": ["f1", "auc"], "y_true": "high", "y_score": "new", "threshold": 50},
    ):
        page = dm.report(warehouse.table(), **request)
        assert Read(page).text == Read(dm.report(frame, **request)).text


def test_probabilities_in_columns_and_lists_of_labels():
    rows = {"y": ["cat", "dog"] * 50, "p": [0.9, 0.2, 0.4, 0.1] * 25}
    proba = {"cat": "p", "dog": dm.sql("1 - p")}
    page = Read(dm.report(pl.DataFrame(rows), task="multiclass", y_true="y", y_proba=proba))
    assert (page.numbers("cat")[0][0], page.numbers("dog")[0][0]) == (0.5, 1)
    lists = pl.DataFrame({"y": [[1, 2], [3]] * 50, "new": [[1], [3]] * 50})
    page = dm.report(lists, "micro_f1", y_true="y", y_pred="new")
    assert headline(page) == "“new” scores 0.800 on micro_f1." and "by class" not in page.html


def test_scaled_errors_count_series(cli):
    rows = pl.DataFrame({"unique_id": np.arange(120) // 12, "t": np.arange(120) % 12})
    rows = rows.with_columns(y=2 * pl.col("t"), new=2 * pl.col("t") + 1).with_columns(
        t=pl.date(2024, pl.col("t") + 1, 1)
    )
    past, future = (rows.filter(pl.col("y") < 16), rows.filter(pl.col("y") >= 16))
    page = dm.report(future, "mase", y_true="y", y_pred="new", history=past, time="t")
    assert headline(page) == "“new” scores 0.500 on mase." and "10 series used" in page.verdict
    past.write_csv("past.csv")
    future.write_csv("d.csv")
    line = "report d.csv -m mase --y-true y --y-pred new --history past.csv --time t -o page.html"
    assert cli(line) == (0, f"{page.verdict}\n", "")


def marked_up():
    """A page with markup in every text that a user gives."""
    truth, model, group, day = (f"{name} {MARKUP}" for name in ("truth", "model", "group", "day"))
    frame = forecasts(600).with_columns(pl.col("device").replace({"tv": MARKUP}).alias(group))
    frame = frame.with_columns(
        pl.col(group).alias(truth),
        pl.col(group).replace({MARKUP: "web"}).alias(model),
        pl.col("day").alias(day),
    )
    request = {"y_true": truth, "y_pred": [group, model], "by": group, "time": day}
    return dm.report(frame, {MARKUP: "accuracy"}, features=[group], title=MARKUP, **request)


def test_labels_stay_text_and_nothing_is_fetched(drawn):
    page = marked_up()
    read = Read(page)
    assert read.text.count(MARKUP) > 10
    assert not {"script", "img", "link", "a", "iframe", "image"} & {tag for tag, _ in read.tags}
    names = {name for _, attributes in read.tags for name in attributes}
    assert not [name for name in names if re.match("on|src|(xlink:)?href", name)]
    ((tag, frame),) = Read(page._repr_html_()).tags
    assert tag == "iframe" and "sandbox" in frame and frame["srcdoc"] == page.html


@pytest.mark.parametrize(
    ("estimate", "expected"),
    [
        (Estimate(44.31, 41.4, 47.4), "44.3"),
        (Estimate(0.99991, 0.99988, 0.99994), "0.99991"),
        (Estimate(1234567.8), "1,234,568"),
        (Estimate(1.0), "1.000"),
        (Estimate(3.21e-9), "3.21e\N{MINUS SIGN}09"),
        (Estimate(None), "undefined"),
    ],
)
def test_numbers_have_the_digits_that_their_interval_needs(estimate, expected):
    assert Digits([estimate]).number(estimate.value) == expected


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"metrics": None}, "pass a task"),
        ({"wieght": "w"}, "did you mean 'weight'"),
        ({"features": ["devise"]}, "did you mean 'device'"),
        ({"metrics": "median_ae", "features": ["device"]}, "features needs a metric"),
        ({"where": dm.sql("y < 0")}, "no row has both"),
        ({"every": "1d"}, "pass time"),
        ({"time": "day", "window": "7d"}, "pass every"),
        ({"y_pred": ["old", "old"]}, "listed twice"),
        ({"metrics": "ndcg", "by": "device"}, "pass query"),
        ({"metrics": "confusion_counts"}, "not one number"),
        ({"ci": 95}, "ci must"),
    ],
)
def test_refusals(request_, message):
    with pytest.raises(ValueError, match=f"^dfmetrics: .*{message}"):
        dm.report(forecasts(50), **{"metrics": "mae", **PAIR, **request_})


def test_its_libraries_load_only_when_it_is_called():
    code = """if True:
        import sys, dfmetrics
        assert not {"altair", "jinja2", "polars"} & sys.modules.keys()
        sys.modules["jinja2"] = None
        dfmetrics.report(None)"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert 'report needs jinja2; pip install "dfmetrics[plot]"' in done.stderr


def test_the_command(cli):
    frame = worse_where(forecasts(), pl.col("w") > 1.7, 4)
    frame.write_csv("d.csv")
    line = "report d.csv -m mae --y-true y --y-pred old,new --features w,device --time day"
    code, out, err = cli(f"{line} --title Review --where 'y > 0' -o page.html")
    same = dm.report(frame, "mae", features=["w", "device"], time="day", **PAIR)
    assert (code, out, err) == (0, f"{same.verdict}\n", "") and "w > 1." in out
    assert Read(Path("page.html").read_text(encoding="utf-8")).text.startswith(
        "Review, where y > 0"
    )
    assert "is an input" in cli.error(f"{line} -o d.csv")
    assert "--output" in cli.error(line)


# The page allows no script, so one outside it measures each frame.
MEASURE = """<script>onload = () => document.body.textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => ({
    headline: page.querySelector(".verdict h2").innerText,
    hidden: Math.max(...[page.documentElement, ...page.querySelectorAll(".scroll")].map(
      part => part.scrollWidth - part.clientWidth)),
    charts: [...page.querySelectorAll("svg.marks")].filter(svg => svg.clientWidth > 250).length,
  })))</script>"""


def test_pages_fit_a_phone_and_a_desk_in_chromium(drawn, tmp_path):
    chromium = shutil.which("chromium") or missing("Chromium")
    models = ["old", "new"]
    pages = [
        dm.report(forecasts(), task="regression", by="device", time="day", **PAIR),
        dm.report(example("breast_cancer"), task="binary", y_true="malignant", y_score="forest"),
        dm.report(example("digits"), task="multiclass", y_true="digit", y_pred=models),
        dm.report(
            example("search"), task="ranking", y_true="relevance", y_score=models, query="query"
        ),
    ]
    frames = [
        f'<iframe width="{width}" srcdoc="{html.escape(page.html)}"></iframe>'
        for page in pages
        for width in (390, 1200)
    ]
    file = tmp_path / "frames.html"
    file.write_text(f'<meta charset="utf-8">{MEASURE}{"".join(frames)}', encoding="utf-8")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync", "dump-dom"]
    flags += ["disable-background-networking", "disable-component-update", "hide-scrollbars"]
    flags += [f"user-data-dir={tmp_path / 'profile'}"]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    arguments = [chromium, *(f"--{flag}" for flag in flags), file.as_uri()]
    dom = subprocess.run(arguments, capture_output=True, check=True, encoding="utf-8", timeout=120)
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom.stdout, re.DOTALL)[1]))
    assert seen == [
        {"headline": headline(page), "hidden": 0, "charts": charts}
        for page, charts in zip(pages, (3, 3, 2, 2), strict=True)
        for _ in range(2)
    ]
