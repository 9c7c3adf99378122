"""A metric is an ordinary Polars expression."""

import inspect
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import dfmetrics as dm
from dfmetrics.metrics.catalogue import METRICS
from tests.oracles import expected
from tests.samples import SAMPLES
from tests.test_laws import close

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")


@pytest.mark.parametrize("sample", [s for s in SAMPLES if not s.per_row], ids=str)
def test_over_dynamic_and_rolling(sample):
    frame = sample.frame.filter(g="base").head(8).with_columns(t=pl.int_range(pl.len()))
    calls = list({call.name: call for call in sample.calls}.values())
    values = {
        c.name: getattr(dm, c.name)(*c.metric.columns, **c.optional(frame), **c.options)
        for c in calls
    }
    windowed = frame.select(**{name: e.over(pl.col("t") // 4) for name, e in values.items()})
    dynamic = frame.group_by_dynamic("t", every="4i").agg(**values)
    rolling = frame.rolling("t", period="4i").agg(**values)
    for call in calls:
        wanted = expected(call, frame[4:8])
        assert all(
            close(result[call.name][-1], wanted) for result in (windowed, dynamic, rolling)
        ), str(call)
        assert close(rolling[call.name][5], expected(call, frame[2:6])), str(call)


@pytest.mark.parametrize("metric", METRICS.values(), ids=lambda metric: metric.name)
def test_is_public_named_documented_and_native(metric):
    function = getattr(dm, metric.name)
    required = {"levels": [0.5]} if "levels" in metric.options else {}
    expression = function(*metric.columns, **required)
    assert metric.name in dm.__all__
    assert function.__doc__
    assert inspect.signature(function).return_annotation == "pl.Expr"
    assert expression.meta.output_name().partition("@")[0] == metric.name
    assert b"Anonymous" not in expression.meta.serialize(format="json").encode()


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("name", ["mae", "r2", "mape", "f1_score", "accuracy", "log_loss"])
def test_sums_stream(name, weight):
    frame = pl.LazyFrame({"g": [1, 2, 1], "y": 1, "p": 1.0, "w": 1.0})

    def fallbacks(query):
        graph = query.show_graph(raw_output=True, plan_stage="physical", engine="streaming")
        return graph.count("in-memory-map") + graph.count("multiplexer")

    metric = getattr(dm, name)("y", "p", weight=weight)
    assert fallbacks(frame.select(metric)) == fallbacks(frame.group_by("g").agg(metric)) == 0
    assert fallbacks(frame.group_by("g").agg(dm.roc_auc("y", "p"))) > 0


def test_a_cutoff_is_in_the_name():
    assert dm.ndcg("rel", "score", k=np.int64(10)).meta.output_name() == "ndcg@10"
    assert dm.top_k_accuracy("y", "p").meta.output_name() == "top_k_accuracy"


def test_inputs_may_be_expressions():
    frame = pl.DataFrame({"y": [0, 1, 1, 0], "p": [0.2, 0.9, 0.4, 0.3]})
    row = frame.select(
        dm.f1_score("y", pl.col("p") > 0.5),
        dm.r2("y", pl.col("y").mean()),
        dm.mae("y", pl.lit(0), weight=pl.lit(2)),
        dm.macro_f1("y", pl.lit(1)),
        dm.roc_auc("y", pl.lit(0.5)),
    ).row(0)
    assert row == pytest.approx((2 / 3, 0, 0.5, 1 / 3, 0.5))


@pytest.mark.parametrize("name", ["*", "^y.*$", "key", "literal", "w", "", 'it\'s "列"'])
def test_any_column_name(name):
    frame = pl.DataFrame({name: [0, 1, 1], "y2": [0, 1, 0]})
    row = frame.select(dm.mae(name, "y2"), dm.roc_auc(name, "y2"), dm.macro_f1(name, "y2")).row(0)
    assert row == pytest.approx((1 / 3, 0.75, 2 / 3))


def test_a_constant_vector(macros):
    frame = pl.DataFrame({"v": [[3.0, 4.0], [0.0, 1.0]]})
    for constant in ([0, 2], np.array([0.0, 2.0]), pl.lit([0, 2])):
        found = frame.select(dm.cosine_similarity("v", constant), dm.dot_product(constant, "v"))
        assert found.rows() == [(0.8, 8.0), (1.0, 2.0)]
    assert macros.sql("SELECT cosine_similarity(v, [0, 2]) FROM frame").fetchall() == [
        (0.8,),
        (1.0,),
    ]


@pytest.mark.parametrize("dtype", [pl.List(pl.Float32), pl.Array(pl.Float32, 2), pl.List(pl.Int8)])
def test_a_constant_vector_keeps_the_rules(dtype):
    frame = pl.DataFrame({"v": [[100, 100], [0, 0], [None, 1], None]}).cast(dtype)
    found = frame.select(dm.dot_product("v", [100, 0.1]), dm.cosine_similarity([2, 0], "v"))
    assert found.rows() == [(10_010, pytest.approx(0.5**0.5)), (0, None), *[(None, None)] * 2]
    with pytest.raises(pl.exceptions.PolarsError, match="must have the same length"):
        frame.select(dm.dot_product("v", [1, 2, 3]))


def test_import_loads_no_engine():
    code = (
        "import sys, dfmetrics; print({'polars', 'duckdb', 'sqlglot', 'pyarrow'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
