"""Ordinary slips that must give the right value, NULL or a refusal, and never a plausible number.

Those of the command, of files, of intervals and of engines' settings are with their own tests.
"""

import math
from decimal import Decimal
from functools import partial

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import dfmetrics as dm
from tests.conftest import named
from tests.engines import ENGINES, Call, Reports

LABELS = {"y_true": "y_true", "y_pred": "y_pred"}


@pytest.fixture(params=named(name for name in ENGINES if name not in ("spark", "bigquery")))
def quick(request, start):
    """For further members of a kind of fault, without the engines that take seconds."""
    return start(request.param)


@pytest.fixture(params=["polars", "macros", "polars-report", "duckdb"])
def per_row(request, start):
    return start(request.param)


def frame(**columns):
    return pl.DataFrame(columns)


def refused(message):
    # ClickHouse escapes the quotes in a message, so patterns have a dot for each.
    return pytest.raises(Exception, match=f"dfmetrics: {message}")


def values(engine, df, *calls):
    return [found[None] for found in engine.run(df, calls)]


# Which labels are the same

SPAM = frame(y_true=["spam", "ham"], y_pred=["ham", "spam"], y_score=[0.9, 0.2])


def test_a_mistyped_pos_label_gives_no_number(engine):
    names = ["fpr", "specificity", "npv", "brier_score", "log_loss", "ece", "best_threshold"]
    calls = [Call(name, {"pos_label": "Spam"}) for name in names]
    if isinstance(engine, Reports):
        with refused("pos_label .+Spam.+ occurs nowhere, and y_true holds .+ham.+ and .+spam"):
            values(engine, SPAM, *calls)
    else:
        assert values(engine, SPAM, *calls) == [None] * len(calls)


@pytest.mark.parametrize("name", ["roc_curve", "pr_curve", "threshold_table", "calibration_curve"])
def test_a_mistyped_pos_label_gives_no_curve(macros, name):
    macros.register("spam", SPAM.to_arrow())
    for data in (SPAM, macros.table("spam")):
        with refused("pos_label 'Spam' occurs nowhere"):
            pl.DataFrame(getattr(dm, name)(data, "y_true", "y_score", pos_label="Spam"))
    with refused("pos_label 'Spam' occurs nowhere"):
        macros.sql(f"FROM {name}('spam', y_true, y_score, pos_label := 'Spam')").fetchall()


def test_a_mistyped_pos_label_is_refused_under_a_threshold(local):
    request = {"y_true": "y_true", "y_score": "y_score", "threshold": 0.5, "pos_label": "Spam"}
    with refused("pos_label 'Spam' occurs nowhere"):
        local.evaluate(SPAM, "accuracy", **request)


def test_a_group_of_negatives_keeps_its_value_unless_it_has_two_classes(engine):
    df = frame(
        g=["negatives", "negatives", "foreign", "foreign", "positive"],
        y_true=["ham", "ham", "ham", "eggs", "spam"],
        y_score=[0.5, 0.1, 0.5, 0.1, 0.5],
    )
    (found,) = engine.run(df, [Call("brier_score", {"pos_label": "spam"})], by="g")
    assert found == pytest.approx({"negatives": 0.13, "foreign": None, "positive": 0.25})


def test_labels_that_occur_nowhere_fail_a_report(local):
    with refused(".*labels"):
        local.one(SPAM, "macro_f1", labels=["Spam", "Ham"])


@pytest.mark.parametrize(("y", "p"), [([1.0, 2.0], ["1", "2"]), ([True, False], ["True", "False"])])
def test_a_value_equals_its_spelling(engine, y, p):
    assert values(engine, frame(y_true=y, y_pred=p), Call("accuracy"), Call("macro_f1")) == [1, 1]


@pytest.mark.parametrize(
    ("y", "p", "share"),
    [
        ([1.0, 2.0], ["1.0", "2"], 1),
        ([True, False], ["true", "FALSE"], 1),
        ([1, 0], ["True", "False"], 1),
        ([-0.0, 1.0], ["0", "1"], 1),
        ([Decimal("1.00"), Decimal("2.00")], ["1", "2"], 1),
        ([2**60 + 1, 1], [str(2**60 + 1), "1"], 1),
        ([2**60 + 1, 1], [str(2**60), "1"], 0.5),
        ([10, 20], ["010", "20"], 0.5),
        ([1, 2], [" 1", "2"], 0.5),
        (["1.0", "2"], ["1", "2"], 0.5),
        (["a", "A"], ["A", "A"], 0.5),
    ],
    ids=str,
)
def test_which_spellings_are_one_class(quick, y, p, share):
    found = values(quick, frame(y_true=y, y_pred=p), Call("accuracy"), Call("micro_recall"))
    assert found == [share, share]


@pytest.mark.parametrize(
    ("y", "p", "pos_label"),
    [(["1", "0"], [1.0, 0.0], 1), ([1.0, 0.0], [True, False], "1"), (["True", "x"], [1, 0], True)],
    ids=str,
)
def test_pos_label_equals_its_spelling(quick, y, p, pos_label):
    assert quick.one(frame(y_true=y, y_pred=p), "f1_score", pos_label=pos_label) == 1


DISJOINT = frame(y_true=["t", "f", "t"], y_pred=["1", "0", "1"])


def test_columns_that_share_no_class_fail_a_report(reports):
    with refused("y_true and y_pred share no class: one holds .+f.+t.+, the other .+0.+1"):
        reports.evaluate(DISJOINT, "accuracy", **LABELS)


def test_they_fail_a_comparison_and_a_class_report_too(local):
    with refused("y_true and y_pred share no class"):
        local.compare(DISJOINT, "macro_f1", y_true="y_true", y_pred=["y_true", "y_pred"])
    with refused("y_true and y_pred share no class"):
        local.report(DISJOINT, **LABELS)


def test_a_list_of_labels_is_not_one_class(per_row):
    df = frame(y_true=[["a", "b"], [], ["c"]], y_pred=[["a"], [], ["b", "c"]])
    with refused("y_true must hold one label in each row"):
        per_row.one(df, "mcc")
    with refused("y_true must hold one label in each row"):
        per_row.one(frame(y_true=[{"id": 1}], y_pred=[{"id": 1}]), "accuracy")


GRADES = frame(y_true=["low", "mid", "high", "high"], y_pred=["low", "high", "high", "mid"])


def test_weighted_kappa_never_guesses_an_order(engine):
    with refused("y_true holds classes with no order"):
        engine.one(GRADES, "cohen_kappa", weighting="quadratic")


def test_weighted_kappa_takes_the_order_of_an_enum():
    order, kappa = ["low", "mid", "high"], partial(dm.cohen_kappa, weighting="quadratic")
    ordered = GRADES.cast(pl.Enum(order))
    relation = duckdb.connect().from_arrow(GRADES.to_arrow())
    enum = "ENUM('low', 'mid', 'high')"
    found = [
        ordered.select(kappa("y_true", "y_pred")).item(),
        *(
            pl.DataFrame(dm.evaluate(data, kappa, **LABELS))[0, -1]
            for data in (
                ordered,
                GRADES.to_pandas().astype(pd.CategoricalDtype(order, ordered=True)),
                relation.select(f"y_true::{enum} AS y_true, y_pred::{enum} AS y_pred"),
            )
        ),
    ]
    assert found == pytest.approx([7 / 11] * 4)
    with refused("y_true holds classes with no order"):
        dm.evaluate(GRADES.to_pandas().astype("category"), kappa, **LABELS)


# Which ids are the same


@pytest.fixture(params=["polars", "duckdb"])
def average_precisions(request):
    def evaluate(run, qrels):
        sides = [
            pl.DataFrame(rows, schema=["query", "doc", amount], orient="row")
            for rows, amount in ((run, "score"), (qrels, "relevance"))
        ]
        if request.param == "duckdb":
            con = duckdb.connect()
            sides = [con.from_arrow(side.to_arrow()) for side in sides]
        return pl.DataFrame(dm.evaluate_run(*sides, ["ap"]))["ap"].to_list()

    return evaluate


@pytest.mark.parametrize("judged", [(1, 20.0), (1.0, "20"), ("1", 20)], ids=str)
def test_ids_equal_their_spelling(average_precisions, judged):
    assert average_precisions([(1, 10, 2.0), (1, 20, 1.0)], [(*judged, 1)]) == [0.5]


def test_a_run_that_shares_no_query_is_refused(average_precisions):
    with refused("a run shares no query with its judgments: it has 'q1', and they have '1'"):
        average_precisions([("q1", "a", 1.0)], [("1", "a", 1)])


@pytest.mark.parametrize(
    ("ranked", "relevant", "ap"),
    [([1, 2], [2.0], 0.5), ([1, 2], ["2"], 0.5), (["1", "2"], [2.0], 0.5), (["01"], [1], 0)],
    ids=str,
)
def test_items_equal_their_spelling(per_row, ranked, relevant, ap):
    assert per_row.one(frame(ranked=[ranked], relevant=[relevant]), "list_ap") == ap


@pytest.mark.parametrize("item", [{"id": "a", "price": 2}, ["a"]], ids=str)
def test_items_of_another_shape_do_not_score_zero(per_row, item):
    with refused("relevant must hold lists of ids"):
        per_row.one(frame(ranked=[["a"]], relevant=[[item]]), "list_ap")


# Made-up numbers


def test_an_absent_class_is_left_out_of_one_against_rest_auc(engine):
    proba = [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1]]
    df = frame(g=[1, 1, 2, 2], y_true=["a", "b", "a", "a"], y_proba=proba * 2)
    assert engine.run(df, [Call("roc_auc_ovr", {"labels": list("abc")})], "g") == [{1: 1, 2: None}]


def test_log_loss_needs_probabilities_that_sum_to_one(engine):
    with refused("y_proba must sum to 1"):
        engine.one(frame(y_true=[0, 1], y_proba=[[1.0, 1.0]] * 2), "multiclass_log_loss")


def test_rounded_probabilities_pass_and_short_ones_do_not(quick):
    rounded = frame(y_true=[0], y_proba=[[0.33, 0.33, 0.33]])
    assert quick.one(rounded, "multiclass_log_loss") == pytest.approx(-math.log(0.33))
    with refused("y_proba must sum to 1"):
        quick.one(frame(y_true=[0], y_proba=[[0.4, 0.2]]), "multiclass_log_loss")


def test_a_null_tiebreak_keeps_its_row_and_ranks_last(engine):
    df = frame(
        g=["kept", "kept", "last", "last", "tied", "tied"],
        relevance=[0, 1, 1, 0, 1, 0],
        score=[0.9, 0.1, 1.0, 1.0, 1.0, 1.0],
        tiebreak=[None, "b", None, "a", None, None],
    )
    assert engine.run(df, [Call("ap")], by="g") == [{"kept": 0.5, "last": 0.5, "tied": 0.75}]


def test_an_enum_tiebreak_is_ordered_by_its_bytes(quick):
    ids = pl.Series(["a", "b"], dtype=pl.Enum(["b", "a"]))
    assert quick.one(frame(relevance=[1, 0], score=[1.0, 1.0], tiebreak=ids), "ap") == 0.5


def test_a_threshold_is_compared_in_the_scores_precision(reports):
    scores = pl.Series([0.9, 0.7, 0.4])
    df = frame(y=[1, 1, 0], single=scores.cast(pl.Float32), exact=scores.cast(pl.Decimal(3, 1)))
    found = reports.evaluate(df, "recall", y_true="y", y_score=["single", "exact"], threshold=0.7)
    assert found["recall"].to_list() == [1, 1]


CROSSED = frame(y_true=[2.0], lower=[3.0], upper=[1.0])


def test_crossed_bounds_are_refused(engine):
    with refused("lower must not be above upper"):
        engine.one(CROSSED, "interval_score")


def test_crossed_bounds_have_no_coverage(quick):
    with refused("lower must not be above upper"):
        quick.one(CROSSED, "interval_coverage")


def test_one_scale_cannot_serve_mase_and_rmsse(local):
    with refused("one scale cannot serve mase"):
        local.evaluate(
            frame(y=[1.0], p=[2.0]), ["mase", "rmsse"], y_true="y", y_pred="p", scale="y"
        )


def test_the_ranking_task_needs_queries(local):
    with refused("the ranking task scores each query"):
        local.evaluate(frame(r=[1], s=[1.0]), None, task="ranking", y_true="r", y_score="s")


def test_a_function_of_the_users_is_not_taken_for_ours(local):
    def mae(y_true, y_pred):
        return pl.lit(42)

    for function in (mae, partial(mae)):
        with refused(".*mae.* is not a metric"):
            local.evaluate(frame(y_true=[1.0], y_pred=[2.0]), [function], **LABELS)


def test_an_unseeded_shuffle_is_refused():
    with refused("y_score is random"):
        dm.roc_auc("y", pl.col("p").shuffle())


# What a report shows


def test_pandas_keys_keep_their_values_and_their_order():
    size = pd.Categorical(["small", "large"], ["small", "large"], ordered=True)
    df = pd.DataFrame({"id": [2**60 + 1, 2**60 + 2], "size": size, "y_true": 1.0, "y_pred": 2.0})
    assert list(dm.evaluate(df, "mae", by="id", overall=True, **LABELS)["id"][:2]) == list(df["id"])
    assert list(dm.evaluate(df, "mae", by="size", **LABELS)["size"]) == ["small", "large"]
    df["band"] = pd.cut([10, 2], [0, 2, 10])
    assert list(dm.evaluate(df, "mae", by="band", **LABELS)["band"]) == list(df["band"][::-1])


def test_no_title_overwrites_another(local):
    df = frame(y_true=0.0, y_pred=np.arange(9.0))
    with refused("'a_low' is a title and the end of an interval"):
        local.evaluate(df, {"a": "mae", "a_low": "bias"}, ci=0.95, **LABELS)
    found = local.evaluate(df, {"n": "mae"}, by={"model": "y_true"}, **LABELS)
    assert found.row(0) == (0, "y_pred", 9, 0, 4)
