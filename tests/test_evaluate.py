"""Whole reports: their shape, their inputs and their errors."""

import math
from functools import partial

import duckdb
import numpy as np
import polars as pl
import pytest
from sklearn import metrics as sk

import dfmetrics as dm
from dfmetrics.backends.sql.dialects import DIALECTS
from tests.engines import Reports
from tests.samples import SAMPLES
from tests.test_laws import agrees_with_oracle

FRAME = pl.DataFrame(
    {
        "region": ["n", "n", "s", None, None, "s"],
        "device": [1, 2, 1, 1, 1, 1],
        "y": [1.0, 2.0, 3.0, 4.0, 5.0, None],
        "old": [2.0, 4.0, 3.0, 8.0, 5.0, 1.0],
        "new": [1.0, 3.0, None, 4.0, 6.0, 1.0],
    }
)
KINDS = {
    "lazy": (pl.DataFrame.lazy, pl.LazyFrame.collect),
    "arrow": (pl.DataFrame.to_arrow, pl.DataFrame),
    "pandas": (lambda frame: frame.to_pandas(use_pyarrow_extension_array=True), None),
    "relation": (lambda frame: duckdb.from_arrow(frame.to_arrow()), lambda result: result.pl()),
}


class OfKind(Reports):
    def __init__(self, kind):
        self.convert, self.collect = KINDS[kind]

    def evaluate(self, frame, metrics, **request):
        data = self.convert(frame)
        result = dm.evaluate(data, metrics, **request)
        assert type(result) is type(data)
        return (self.collect or pl.from_pandas)(result)


@pytest.mark.filterwarnings("ignore::UserWarning:sklearn")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sample", SAMPLES[1::2], ids=str)
def test_every_metric_on_every_kind_of_input(kind, sample):
    # pandas has one marker for NULL and NaN.
    frame = sample.frame.filter(~pl.col("g").str.starts_with("nan") | (kind != "pandas"))
    results = OfKind(kind).run(frame, sample.calls, by="g")
    for call, found, wanted in zip(sample.calls, results, sample.expected, strict=True):
        assert not agrees_with_oracle(call, found, {g: wanted[g] for g in frame["g"]}), str(call)


def test_models_counts_and_the_null_group(reports):
    result = reports.evaluate(FRAME, ["mae"], y_true="y", y_pred=["old", "new"], by="region")
    assert result.columns == ["region", "model", "n", "n_dropped", "mae"]
    assert result.rows() == [
        ("n", "old", 2, 0, 1.5),
        ("n", "new", 2, 0, 0.5),
        ("s", "old", 1, 1, 0.0),
        ("s", "new", 0, 2, None),
        (None, "old", 2, 0, 2.0),
        (None, "new", 2, 0, 0.5),
    ]


def test_groupings_overall_and_min_size(reports):
    by = [["region"], ["device"], ["region", "device"]]
    result = reports.evaluate(
        FRAME, "median_ae", y_true="y", y_pred="old", by=by, overall=True, min_size=2
    )
    assert result.select("slice", "region", "device", "n", "median_ae").rows() == [
        ("region", "n", None, 2, 1.5),
        ("region", None, None, 2, 2.0),
        ("device", None, 1, 4, 0.5),
        ("region, device", None, 1, 2, 2.0),
        ("overall", None, None, 5, 1.0),
    ]


def test_hundreds_of_models(local):
    frame = pl.DataFrame({f"m{i}": [float(i)] for i in range(400)})
    result = local.evaluate(frame, "mae", y_true="m0", y_pred=frame.columns)
    assert result.select("model", "mae").rows() == [(f"m{i}", i) for i in range(400)]


def test_no_rows(reports):
    metrics = ["max_error", "r2", "median_ae", "macro_f1"]
    result = reports.evaluate(FRAME.clear(), metrics, y_true="y", y_pred="old")
    assert result.rows() == [("old", 0, 0, None, None, None, None)]


def test_threshold(reports):
    frame = pl.DataFrame(
        {"g": [1, 1, 1, 1, 2], "y": [*"abbaa"], "p": [0.1, 0.3, 0.2, 0.9, math.nan]}
    )
    metrics = ["roc_auc", "f1_score", "accuracy", "mcc"]
    result = reports.evaluate(
        frame, metrics, y_true="y", y_score="p", threshold=0.3, pos_label="b", by="g"
    )
    assert result.select(metrics).row(0) == (0.5, 0.5, 0.5, 0.0)
    assert all(map(math.isnan, result.select(metrics).row(1)))


def test_mean_over_queries(reports):
    frame = pl.DataFrame({"q": [1, 1, 2, 2, 3], "rel": [0, 1, 1, 0, 0], "s": [2, 1, 2, 1, 1]})
    result = reports.evaluate(frame, ["ap", "precision@2"], relevance="rel", score="s", query="q")
    assert result.row(0)[1:] == pytest.approx((3, 0, 0.5, 1 / 3))


@pytest.mark.parametrize(
    "text",
    [
        "it's",
        'a "b" `c`',
        "back\\slash\\",
        "\\'); --",
        "select",
        "列 名",
        "{x} $y %s ?",
        "n",
        "*",
        "by_in1",
    ],
)
def test_users_text_stays_text(reports, text):
    frame = pl.DataFrame({text: [text, text, "other"], f"{text} 2": [text, "other", "other"]})
    frame = frame.with_columns(pl.lit(text).alias(f"{text} 3"))
    metrics = {f"{text} 4": "recall_score", "macro": partial(dm.macro_f1, labels=[text, "z"])}
    request = {"y_true": f"{text} 2", "y_pred": text, "pos_label": text}
    result = reports.evaluate(frame, metrics, by=f"{text} 3", **request)
    assert result.columns == [f"{text} 3", "model", "n", "n_dropped", *metrics]
    assert result.row(0) == pytest.approx((text, text, 3, 0, 1, 1 / 3))


def test_a_label_is_not_a_variable(reports):
    frame = pl.DataFrame({"y": ["${env:HOME}", "a"], "p": ["${env:HOME}"] * 2})
    result = reports.evaluate(
        frame, "precision_score", y_true="y", y_pred="p", pos_label="${env:HOME}"
    )
    assert result["precision_score"].item() == 0.5
    with pytest.raises(ValueError, match=r"dfmetrics: spark reads .* as a variable"):
        dm.to_sql("t", "mae", y_true="${env:HOME}", y_pred="p", dialect="spark")


def test_a_group_called_model(local):
    result = local.evaluate(
        FRAME.rename({"device": "model"}), "mae", y_true="y", y_pred="old", by="model"
    )
    assert result.select("model", "model_1").rows() == [(1, "old"), (2, "old")]


def test_spellings_of_a_metric(local):
    metrics = [dm.mae, partial(dm.pinball_loss, alpha=0.9), "pinball_loss(alpha=0.1)", "mae"]
    result, rows = local.evaluate(FRAME, metrics, y_true="y", y_pred="old"), FRAME[:5]
    assert result.columns[3:] == ["mae", "pinball_loss(alpha=0.9)", "pinball_loss(alpha=0.1)"]
    wanted = [sk.mean_pinball_loss(rows["y"], rows["old"], alpha=alpha) for alpha in (0.9, 0.1)]
    assert result.row(0)[4:] == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("task", "role", "first"),
    [
        ("regression", "y_pred", "mae"),
        ("binary", "y_pred", "accuracy"),
        ("binary", "y_score", "roc_auc"),
        ("multiclass", "y_pred", "accuracy"),
        ("ranking", "y_score", "ap"),
    ],
)
def test_tasks(task, role, first):
    frame = pl.DataFrame({"y": [0, 1], "p": [0, 1], "g": 0})
    assert dm.evaluate(frame, task=task, y_true="y", by="g", **{role: "p"})[first].item() == (
        first != "mae"
    )


@pytest.mark.parametrize(
    ("metrics", "request_", "message"),
    [
        ("rsme", {}, "did you mean 'rmse'"),
        ("mae", {"by": "regoin"}, "unknown by column 'regoin'; did you mean 'region'"),
        ("mae", {"y_pred": "OLD"}, "did you mean 'old'"),
        ("mae", {"wieght": "y"}, "did you mean 'weight'"),
        ("pinball_loss(alfa=1)", {}, "did you mean 'alpha'"),
        ("pinball_loss(alpha=open('x'))", {}, "cannot read the metric"),
        ("mae@3", {}, "mae has no options"),
        ("mase", {}, "pass scale"),
        ("f1_score", {"y_pred": None, "y_score": "old"}, "threshold"),
        ("f1_score", {}, "pos_label"),
        ("ap", {"weight": "y"}, "takes no weight"),
        ("mae", {"query": "region"}, "query is for rankings"),
        ("mae", {"cluster": "region"}, "pass ci"),
        ("mae", {"y_pred": []}, "no predictions"),
        (None, {}, "pass a task"),
        (None, {"task": "regresion"}, "did you mean 'regression'"),
    ],
)
def test_errors_name_the_remedy(metrics, request_, message):
    with pytest.raises(ValueError, match=f"^dfmetrics: .*{message}"):
        dm.evaluate(FRAME, metrics, **({"y_true": "y", "y_pred": "old"} | request_))


def test_lazy_relations_keep_their_own_input_and_store_nothing(tmp_path):
    with duckdb.connect(tmp_path / "user.duckdb") as con:
        con.execute("CREATE TABLE t AS FROM FRAME")
        dm.evaluate(con.table("t"), "mae", y_true="y", y_pred="old").fetchall()
    with duckdb.connect(tmp_path / "user.duckdb", read_only=True) as con:
        assert con.sql("SHOW TABLES").fetchall() == [("t",)]
        parts = [con.sql(f"FROM t WHERE device = {device}") for device in (1, 2)]
        results = [dm.evaluate(part, "mae", y_true="y", y_pred="old") for part in parts]
        assert [result.fetchall()[0][-1] for result in results] == [1.25, 2.0]


def test_a_relation_is_read_when_its_result_is():
    con = duckdb.connect()
    con.execute("CREATE TABLE t AS SELECT 1 AS y, 3 AS p")
    result = dm.evaluate(con.table("t"), "mae", y_true="y", y_pred="p")
    con.execute("UPDATE t SET p = 5")
    assert result.fetchall() == [("p", 1, 0, 4)]


@pytest.mark.parametrize("keys", [[1, 2, 3], [3, 2, 1], [None, 1, 2], ["B", "a", "é"], [2, 1, 2]])
def test_keys_in_runs(keys):
    rows = {"relevance": [1, 0, 0, 1, 1, 1], "score": [2, 1] * 3}
    frame = pl.DataFrame({"q": [key for key in keys for _ in range(2)], **rows})
    result = dm.evaluate(frame, "ap", relevance="relevance", score="score", by="q")
    wanted = dict(zip(keys, [1, 1 / 2, 1], strict=True))
    # Query 2 then ranks two relevant documents first, and the third ties with a miss.
    wanted |= {2: (2 + (3 / 3 + 3 / 4) / 2) / 3} if keys == [2, 1, 2] else {}
    assert dict(result.select("q", "ap").rows()) == pytest.approx(wanted)


def test_missing_values_in_pandas_are_left_out():
    result = dm.evaluate(FRAME.to_pandas(), "mae", y_true="y", y_pred="old")
    assert result.iloc[0].tolist() == ["old", 5, 1, 1.4]


def test_ordered_metrics_share_one_sort():
    metrics = ["roc_auc", "average_precision", "gini", "macro_f1", "mcc", "log_loss"]
    sql = dm.to_sql("t", metrics, y_true="y", y_score="s", y_pred="p", by="g")
    # One sort of all the rows, and one of the positives.
    assert (sql.count("dm_ordered") // 2, sql.count("AS cell_weight")) == (2, 1)
    sql = dm.to_sql("t", metrics, y_true="y", y_score="s", y_pred="p", by="g", dialect="postgres")
    assert (sql.count("dm_ordered") // 2, sql.count("AS cell_weight")) == (1, 1)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_table_is_a_name(dialect):
    assert "db.predictions AS" in dm.to_sql(
        "db.predictions", "mae", y_true="y", y_pred="p", dialect=dialect
    )
    for text in ("t; DROP TABLE t", "t WHERE 1 = 0", "t u", "f(1)", ""):
        with pytest.raises(ValueError, match="dfmetrics: table must be a name"):
            dm.to_sql(text, "mae", y_true="y", y_pred="p", dialect=dialect)


@pytest.mark.warehouse
def test_a_spark_frame_stays_in_spark(start):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 20_000)
    frame = pl.DataFrame({"y {0}": y, "p": rng.normal(y), "w": rng.random(y.size)})
    data = start("spark").load(frame)
    result = dm.evaluate(data, ["roc_auc"], y_true="y {0}", y_score="p", weight="w")
    assert type(result) is type(data)
    wanted = sk.roc_auc_score(y, frame["p"], sample_weight=frame["w"])
    assert result.collect()[0]["roc_auc"] == pytest.approx(wanted, rel=1e-9)
    plan = result._jdf.queryExecution().executedPlan().toString()
    windows = [line for line in plan.splitlines() if "Window [" in line]
    # The rows are ordered within ranges of the score; only the ranges' totals are ordered together.
    assert windows
    assert all("windowspecdefinition(range_" in line for line in windows)
