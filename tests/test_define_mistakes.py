"""Each mistake in a definition gets a message that says what to write.

The annotations in this file are text, as in any module that defers them.
"""

from __future__ import annotations

import math

import numpy as np
import polars as pl
import pytest

import dfmetrics as dm
from dfmetrics import define
from dfmetrics.define import Binary, Label, Number, mean, when

DATA = pl.DataFrame({"x": [1.0, 3.0], "kind": [1, 2], "flag": [1, 0]})
USES = {
    "expression": lambda metric: DATA.select(metric("x", "kind", "flag")),
    "report": lambda metric: dm.evaluate(DATA, metric, x="x", kind="kind", flag="flag"),
    "macro": lambda metric: dm.macro_sql(metrics=[metric]),
}
PYTHON_IF, VOCABULARY = "define.when", "a formula is written with"
AS_NUMBER, UNREAD = "a label is used as a number", "cannot read a column"
IN_A_FORMULA = [
    (lambda x, kind, flag: mean(x if flag else 0), PYTHON_IF),
    (lambda x, kind, flag: mean(flag and x > 0), "join tests with &"),
    (lambda x, kind, flag: mean(0 < x < 2), "join tests with &"),
    (lambda x, kind, flag: mean(max(x, 0)), "define.greatest"),
    (lambda x, kind, flag: mean(kind in (1, 2)), PYTHON_IF),
    (lambda x, kind, flag: mean(kind in {1, 2}), UNREAD),
    (lambda x, kind, flag: mean({1: 5.0}.get(kind, 0)), UNREAD),
    (lambda x, kind, flag: mean(x, where="x > 0"), "where takes a test"),
    (lambda x, kind, flag: mean(x, where=x), "where takes a test"),
    (lambda x, kind, flag: mean("x"), "name"),
    (lambda x, kind, flag: abs(x), "not aggregated"),
    (lambda x, kind, flag: x - mean(x), "not aggregated"),
    (lambda x, kind, flag: None, "return define.mean"),
    (lambda x, kind, flag: (mean(x), mean(flag)), "return define.mean"),
    (lambda x, kind, flag: mean((x - mean(x)) ** 2), "cannot stand inside another"),
    (lambda x, kind, flag: x.mean(), VOCABULARY),
    (lambda x, kind, flag: sum(x), VOCABULARY),
    (lambda x, kind, flag: mean(np.abs(x)), VOCABULARY),
    (lambda x, kind, flag: mean(math.log(x)), VOCABULARY),
    (lambda x, kind, flag: mean(x * pl.col("x")), VOCABULARY),
    (lambda x, kind, flag: mean(kind), AS_NUMBER),
    (lambda x, kind, flag: mean(kind > 1), AS_NUMBER),
    (lambda x, kind, flag: mean(~kind), AS_NUMBER),
    (lambda x, kind, flag: mean(when(flag, kind, 0)), AS_NUMBER),
    (lambda x, kind, flag: mean(kind == 2.5), "compared with a fraction"),
    (lambda x, kind, flag: mean(flag == "spam"), "already true"),
    (lambda x, kind, flag: mean(x > "1"), "is used as a number"),
    (lambda x, kind, flag: mean(flag & x), "in parentheses"),
    (lambda x, kind, flag: mean(when(x, 1, 0)), "when takes a test first"),
    (lambda x, kind, flag: mean(when(flag, x, None)), "where=test"),
]


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(("formula", "remedy"), IN_A_FORMULA)
def test_a_mistake_in_a_formula(use, formula, remedy):
    @define.metric
    def mine(x: Number, kind: Label, flag: Binary):
        return formula(x, kind, flag)

    with pytest.raises(TypeError, match=f"dfmetrics: .*{remedy}"):
        USES[use](mine)


def unannotated(y_true): ...
def as_float(y_true: float): ...
def option_before_star(y_true: Number, fee=2.0): ...
def column_after_star(y_true: Number, *, amount: Number): ...
def own_weight(y_true: Number, weight: Number): ...
def own_pos_label(y_true: Binary, *, pos_label=1): ...
def any_columns(*columns: Number): ...
def no_column(*, fee=2.0): ...


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (unannotated, "y_true is neither a column nor an option; annotate"),
        (as_float, "y_true is neither a column nor an option; annotate"),
        (option_before_star, r"fee is neither.*put an option after \*"),
        (column_after_star, "amount is a column; move it before"),
        (own_weight, "leave out weight"),
        (own_pos_label, "leave out pos_label"),
        (any_columns, "columns must be one plain parameter"),
        (no_column, "no parameter is a column"),
    ],
)
def test_a_mistake_in_a_signature(function, message):
    with pytest.raises(TypeError, match=f"dfmetrics: in {function.__name__}, {message}"):
        define.metric(function)


def test_a_mistake_in_the_decorator():
    with pytest.raises(ValueError, match="dfmetrics: better must be higher or lower"):
        define.metric(better="high")
    with pytest.raises(ValueError, match="dfmetrics: low must be under high"):
        define.metric(low=1, high=0)


def test_a_column_cannot_have_the_name_of_a_reports_argument():
    @define.metric
    def late(time: Number):
        return mean(time)

    with pytest.raises(ValueError, match="dfmetrics: late has a column called time"):
        dm.evaluate(DATA, late, time="x")


def test_roles_that_are_imported_inside_a_function():
    from dfmetrics import define as renamed
    from dfmetrics.define import Probability

    @define.metric
    def doubled(x: Probability, *, times: float = 2):
        return mean(x * times)

    assert DATA.select(doubled("flag")).item() == 1
    with pytest.raises(TypeError, match=r"dfmetrics: in lost, .*import it at the top"):

        @define.metric
        def lost(x: renamed.Number): ...


def test_a_label_that_is_only_looked_up():
    @define.metric
    def cost(x: Number, kind: Label):
        return mean(x * {1: 5.0}.get(kind, 1.0))

    with pytest.raises(TypeError, match="dfmetrics: in cost, kind is never compared"):
        cost("x", "kind")


def test_an_option_given_to_the_report():
    with pytest.raises(ValueError, match=r"dfmetrics: alpha is an option of pinball_loss"):
        dm.evaluate(DATA, "pinball_loss", y_true="x", y_pred="x", alpha=0.9)
