"""Misuse raises, in every engine, and the message names the argument."""

import duckdb
import polars as pl
import pytest

import dfmetrics as dm
from dfmetrics.metrics.catalogue import METRICS

NUMBERS, SCORES = ("y_true", "y_pred"), ("y_true", "y_score")
BAD_DATA = [
    ("mae", NUMBERS, [["1,5"], [1.0]], "y_true must be numeric"),
    ("msle", NUMBERS, [[1.0], [-1.0]], "y_pred must be above -1"),
    ("poisson_deviance", NUMBERS, [[-1.0], [1.0]], "y_true must not be negative"),
    ("gamma_deviance", NUMBERS, [[0.0], [1.0]], "y_true must be positive"),
    ("gamma_deviance", NUMBERS, [[1.0], [0.0]], "y_pred must be positive"),
    ("mase", (*NUMBERS, "scale"), [[1.0], [1.0], [-1.0]], "scale must not be negative"),
    ("f1_score", NUMBERS, [["0", "1"], ["0", "1"]], "y_true must hold 0 and 1.*pos_label"),
    ("f1_score", NUMBERS, [[0, 1, 1], [0.0, 0.5, 1.0]], "y_pred must hold 0 and 1"),
    ("macro_f1", NUMBERS, [[0.0, 1.5], [0, 1]], "y_true must hold class labels"),
    ("macro_f1", NUMBERS, [[0, 1], [0.0, float("inf")]], "y_pred must hold class labels"),
    ("roc_auc", SCORES, [[-1, 1], [0.1, 0.2]], "y_true must hold 0 and 1"),
    ("roc_auc", (*SCORES, "weight"), [[0, 1], [0.1, 0.2], [1, -1]], "weight must not be negative"),
    ("log_loss", SCORES, [[0.5, 1.0], [0.5, 1.0]], "y_true must hold 0 and 1 or"),
    ("ece", SCORES, [[0, 1], [float("nan"), 1.01]], "y_score must be a probability"),
    ("top_k_accuracy", ("y_true", "y_proba"), [[2], [[0.5, 0.5]]], "y_true must be in labels"),
    ("multiclass_log_loss", ("y_true", "y_proba"), [[0], [[2.0, 0.5]]], "y_proba must hold prob"),
    (
        "roc_auc_ovr",
        ("y_true", "y_proba"),
        [[0, 1], [[1.0], [0.5, 0.5]]],
        "y_proba must have one len",
    ),
]
BAD_OPTIONS = {
    "alpha": [-0.1, 1.5],
    "beta": [-1],
    "bins": [0, 2.5],
    "delta": [0],
    "denominator": ["all"],
    "fn_cost": [-1],
    "fp_cost": [-1],
    "fraction": [0, 1.1],
    "gain": ["square"],
    "k": [0, -1, 1.5],
    "labels": [[], [0, 0]],
    "levels": [[], [0, 0.5]],
    "max_fpr": [-0.1, 2],
    "min_precision": [2],
    "min_recall": [-1],
    "min_relevance": [0],
    "persistence": [1],
    "power": [0.5],
    "weighting": ["cubic"],
}


@pytest.mark.parametrize(
    ("name", "roles", "values", "message"), BAD_DATA, ids=[b[3] for b in BAD_DATA]
)
def test_bad_data(engine, name, roles, values, message):
    with pytest.raises(Exception, match=f"^[^\n]*dfmetrics: {message}"):
        engine.one(pl.DataFrame(dict(zip(roles, values, strict=True))), name)


def test_a_zero_target_under_a_negative_exponent(engine):
    frame = pl.DataFrame({"y_true": [0.0], "y_pred": [1.0]})
    with pytest.raises(Exception, match="dfmetrics: y_true must be positive"):
        engine.one(frame, "tweedie_deviance", power=3)


def test_rows_that_are_left_out_are_not_misuse(engine):
    columns = {"y_true": [1, 0, 7, None, 9], "y_score": [0.5, 0.5, None, 3.0, -2.0]}
    frame = pl.DataFrame(columns | {"weight": [1, 1, -1, -1, 0]})
    assert engine.one(frame, "brier_score") == 0.25


@pytest.mark.parametrize(
    ("metric", "option"),
    [(m, option) for m in METRICS.values() for option in m.options if option in BAD_OPTIONS],
    ids=lambda value: getattr(value, "name", value),
)
def test_bad_option(macros, metric, option):
    for value in BAD_OPTIONS[option]:
        with pytest.raises(ValueError, match=f"dfmetrics: {option} must"):
            getattr(dm, metric.name)(*metric.columns, **{option: value})
        row = ", ".join(
            f"{'[1]' if metric.roles[name].holds.lists else 1} AS {name}" for name in metric.columns
        )
        call = f"{metric.name}({', '.join(metric.columns)}, {option} := {value!r})"
        with pytest.raises(duckdb.Error, match=f"^[^\n]*dfmetrics: {option} must"):
            macros.sql(f"SELECT {call} FROM (SELECT {row})").fetchall()


def test_every_option_has_a_bad_value():
    options = {option for metric in METRICS.values() for option in metric.options}
    assert options - BAD_OPTIONS.keys() == {"pos_label", "skip_zeros"}


@pytest.mark.parametrize(
    "call",
    [
        lambda: dm.mae([1.0], [2.0]),
        lambda: dm.mae("y", "p", "w"),
        lambda: dm.ndcg("rel", "score", k="10"),
        lambda: dm.macro_f1("y", "p", labels="abc"),
        lambda: dm.macro_f1("y", "p", labels=[0.5, 1]),
        lambda: dm.f1_score("y", "p", pos_label=0.5),
        lambda: dm.f1_score("y", "p", pos_label=[1]),
        lambda: dm.ap("rel", "score", k=pl.col("k")),
    ],
)
def test_bad_argument(call):
    with pytest.raises((TypeError, ValueError), match="dfmetrics"):
        call()
