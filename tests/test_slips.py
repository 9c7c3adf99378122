"""A request that makes no sense is refused by name, and an odd name breaks nothing."""

import tomllib
from dataclasses import fields
from datetime import datetime
from xml.etree import ElementTree

import duckdb
import polars as pl
import pytest
import vl_convert

import dfmetrics as dm
from dfmetrics import plot
from dfmetrics.api.request import Request
from dfmetrics.cli.options import Question
from tests.cli import command, write  # noqa: F401
from tests.conftest import ROOT

ROWS = pl.DataFrame(
    {
        "y": [1, 0, 1, 0, 1, 0] * 3,
        "label": [1, 0, 0, 0, 1, 1] * 3,
        "p": [0.9, 0.1, 0.8, 0.4, 0.7, 0.6] * 3,
        "items": [[1, 2]] * 18,
    }
)


@pytest.fixture(scope="module")
def con():
    with dm.register(duckdb.connect()) as connection:
        yield connection.register("t", ROWS.to_arrow())


def numbered(queries, amount, doc):
    """Query i has the one document `doc(i)`."""
    docs = [doc(i) for i in range(queries)]
    return pl.DataFrame({"query": range(queries), "doc": docs, amount: 1})


def average_precisions(con, way, run, qrels):
    if way == "polars":
        return dm.evaluate_run(run, qrels, "ap")["ap"].to_list()
    con.register("run", run.to_arrow()).register("qrels", qrels.to_arrow())
    if way == "macro":
        return con.sql("FROM evaluate_run('run', 'qrels', ['ap'])").pl()["ap"].to_list()
    return dm.evaluate_run(con.table("run"), con.table("qrels"), "ap").pl()["ap"].to_list()


@pytest.mark.parametrize("way", ["polars", "relation", "macro"])
def test_a_run_whose_documents_are_spelt_otherwise_is_refused(con, way):
    run, qrels = numbered(10, "score", "D{}".format), numbered(10, "relevance", str)
    shown = "shares no document .* 'D0' and 'D9', and they have '0' and '9'"
    with pytest.raises((ValueError, duckdb.Error), match=shown):
        average_precisions(con, way, run, qrels)
    # Neither a few misses nor known documents under the wrong queries show a slip.
    assert average_precisions(con, way, run.head(9), qrels) == [0] * 10
    shifted = numbered(10, "score", lambda i: str(i + 1))
    assert average_precisions(con, way, shifted, qrels) == [0] * 10


def test_each_run_of_a_comparison_must_share_a_document():
    runs = {"old": numbered(10, "score", str), "new": numbered(10, "score", "D{}".format)}
    with pytest.raises(ValueError, match="shares no document"):
        dm.compare_runs(runs, numbered(10, "relevance", str), "ap")


def test_an_unknown_task_is_refused_beside_metrics():
    with pytest.raises(ValueError, match="unknown task 'regresion'"):
        dm.evaluate(ROWS, "mae", y_true="y", y_pred="p", task="regresion")


def test_a_threshold_does_not_overrule_the_labels_that_name_the_model(con):
    request = {"y_true": "y", "y_pred": "label", "y_score": "p"}
    report = dm.evaluate(ROWS, ["accuracy", "auc"], **request)
    assert report.row(0) == ("label", 18, 0, pytest.approx(4 / 6), 1)
    with pytest.raises(ValueError, match="leave out y_pred or threshold"):
        dm.evaluate(ROWS, ["accuracy", "auc"], threshold=0.5, **request)
    call = "evaluate('t', 'accuracy', y_true := y, y_pred := label, y_score := p, threshold := 0.5)"
    with pytest.raises(duckdb.Error, match="leave out y_pred or threshold"):
        con.sql(f"FROM {call}").pl()
    both = pytest.approx((5 / 6, 2 / 6))
    assert dm.evaluate(ROWS, ["accuracy", "mae"], threshold=0.5, **request).row(0)[3:] == both
    call = call.replace("'accuracy'", "['accuracy', 'mae']")
    assert con.sql(f"FROM {call}").fetchall()[0][3:] == both


@pytest.mark.parametrize(
    ("metric", "truth", "model", "at_fault"),
    [
        ("list_ap", "items", "y", "ranked"),
        ("list_ap", "y", "items", "relevant"),
        ("cosine_similarity", "items", "p", "b"),
        ("crps", "y", "p", "y_samples"),
        ("multiclass_log_loss", "y", "p", "y_proba"),
    ],
)
def test_a_list_metric_names_the_column_that_holds_no_lists(con, metric, truth, model, at_fault):
    message = f"dfmetrics: {at_fault} must hold lists"
    columns = f"{model}, {truth}" if metric == "list_ap" else f"{truth}, {model}"
    with pytest.raises(duckdb.Error, match=message):
        con.sql(f"SELECT {metric}({columns}) FROM t").fetchall()
    with pytest.raises(ValueError, match=message):
        dm.evaluate(con.table("t"), metric, y_true=truth, y_pred=model)
    calls = {"evaluate": "y_pred := {0}", "compare": "baseline := {0}, challenger := {0}"}
    for macro, models in calls.items():
        with pytest.raises(duckdb.Error, match=message):
            con.sql(f"FROM {macro}('t', '{metric}', y_true := {truth}, {models.format(model)})")


def test_a_class_report_of_booleans_and_text_shows_words(con):
    rows = pl.DataFrame({"y": [True, True, False], "said": ["True", "False", "False"]})
    expected = [("False", 1), ("True", 0.5)]
    con.register("words", rows.to_arrow())
    for report in (
        dm.classification_report(rows, "y", "said"),
        dm.classification_report(con.table("words"), "y", "said").pl(),
        con.sql("FROM classification_report('words', y, said)").pl(),
    ):
        assert report.select("label", "recall").rows() == expected
    rows = rows.with_columns(yes=pl.Series([0.9, 0.4, 0.2]), no=pl.Series([0.1, 0.6, 0.8]))
    report = dm.classification_report(rows, "y", y_proba={"True": "yes", "False": "no"})
    assert report.select("label", "roc_auc").rows() == [("False", 1), ("True", 1)]


@pytest.mark.parametrize("name", ["constructor", "toString", "__proto__"])
def test_a_name_that_javascript_objects_have_is_drawn(name):
    rows = ROWS.with_columns(pl.col("label").alias(name))
    charts = [
        plot.by_slice(dm.evaluate(rows, "mae", y_true="y", y_pred="p", by=name)),
        plot.by_slice(dm.evaluate(rows, {name: "mae"}, y_true="y", y_pred=name)),
        plot.roc_curve(dm.roc_curve(rows, "y", "p", by=name)),
        plot.confusion_matrix(dm.confusion_matrix(rows, "y", "label", by=name)),
    ]
    for chart in charts:
        drawn = ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict()))
        assert name in [text.removesuffix("\u2060") for text in drawn.itertext()]


def test_days_of_another_time_zone_do_not_roll_up_a_day_early(con):
    noon = pl.Series([datetime(2024, 5, 2, 12)]).dt.replace_time_zone("Europe/Paris")
    daily = {"time": "ts", "every": "1d"}
    rows = pl.DataFrame({"ts": noon, "y": 1.0})
    summary = dm.summarize(rows, "mae", y_true="y", y_pred="y", **daily)
    assert dm.rollup(summary, **daily)["ts"].dt.day().item() == 2
    relation = con.from_arrow(summary.to_arrow())
    with pytest.raises(duckdb.Error, match="cut in another time zone"):
        dm.rollup(relation, **daily).pl()
    assert dm.rollup(relation).pl()["n"].item() == 1


def test_an_argument_has_one_name_in_python_sql_and_the_command(con):
    in_python = {*Request.__annotations__, "metrics"}
    # The command's --where belongs to its input.
    assert {field.name for field in fields(Question)} ^ in_python == {"where", "history_table"}
    in_sql = con.sql(
        "SELECT DISTINCT UNNEST(parameters) FROM duckdb_functions()"
        " WHERE function_name IN ('evaluate', 'compare')"
    ).fetchall()
    others = {name for (name,) in in_sql} - in_python - {"ci", "adjust"}
    assert others == {"source", "group_by", "baseline", "challenger"}


def test_the_command_takes_metrics_by_its_name_in_python(cli):
    write("y,p\n1,2\n3,6\n")
    assert cli.rows("evaluate d.csv --metrics mae --y-true y --y-pred p")[0]["mae"] == 2


def test_the_version_is_that_of_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert dm.__version__ == project["version"]
