"""A user's metric as plain data, so that a summary can be rolled up where its code is not.

`define.mean(abs(y - p))` is `["mean", ["abs", ["-", ["column", "y"], ["column", "p"]]], true]`.
The words are stored in summaries: add to them, but change none.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from inspect import Parameter, Signature
from typing import Any

from dfmetrics.formulas import roles
from dfmetrics.formulas.draft import Draft, mean, total
from dfmetrics.formulas.metric import Metric, Scale, option_term
from dfmetrics.ir.datatypes import BOOLEAN, FLOAT
from dfmetrics.ir.labels import same
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Aggregate, Reducer, Rows
from dfmetrics.ir.terms import NULL, Call, Column, Literal, Shortcut, Term, Use
from dfmetrics.plan.states import Unmergeable

_OPERATIONS = {
    "+": Op.ADD,
    "-": Op.SUB,
    "*": Op.MUL,
    "/": Op.DIV,
    "negative": Op.NEG,
    "abs": Op.ABS,
    "square": Op.SQUARE,
    "sqrt": Op.SQRT,
    "power": Op.POWER,
    "exp": Op.EXP,
    "log": Op.LN,
    "floor": Op.FLOOR,
    "least": Op.LEAST,
    "greatest": Op.GREATEST,
    "when": Op.WHEN,
    "<": Op.LT,
    "<=": Op.LE,
    ">": Op.GT,
    ">=": Op.GE,
    "=": Op.EQ,
    "<>": Op.NE,
    "not": Op.NOT,
    "and": Op.AND,
    "or": Op.OR,
    "defined": Op.PRESENT,
    "as number": Op.INDICATOR,
    "as integer": Op.WHOLE,
}
_WORDS = {op: word for word, op in _OPERATIONS.items()}
# By its stored name: the annotation, the role, and the type that a formula sees.
_ROLES = {
    "number": (roles.Number, roles.NUMBER, FLOAT),
    "probability": (roles.Probability, roles.PROBABILITY, FLOAT),
    "binary": (roles.Binary, roles.BINARY, BOOLEAN),
    "label": (roles.Label, roles.LABEL, None),
}


def written(metric: Metric, options: Mapping[str, Any]) -> dict[str, Any]:
    """The metric with these options, but for `pos_label`, which is no part of its function."""
    names = {role.read: name for name, (_, role, _) in _ROLES.items()}
    if metric.per_row or any(metric.roles[c].read not in names for c in metric.columns):
        raise Unmergeable("it has a column of a kind that dfmetrics.define does not offer")
    kinds = {column: names[metric.roles[column].read] for column in metric.columns}
    inputs: dict[str, Term] = {name: Column(name, _ROLES[kind][2]) for name, kind in kinds.items()}
    with Draft():
        for name in metric.options.keys() & metric.parameters.keys():
            inputs[name] = option_term(metric, name, options[name])
        value = _written(metric.function(**inputs))
    low, high = (
        end if math.isfinite(end) else None for end in (metric.scale.low, metric.scale.high)
    )
    scale = {"low": low, "high": high, "better": metric.scale.better, "smooth": metric.smooth}
    return {"columns": [list(each) for each in kinds.items()], "value": value, **scale}


def _written(term: Term) -> Any:
    match term:
        case Literal(value):
            return value
        case Column(name):
            return ["column", name]
        # `mean` and `sum` put back their own test for an undefined row.
        case Call(Op.WHEN, (Call(Op.NOT, (Aggregate(Reducer.ANY),)), x, other)) if other is NULL:
            return _written(x)
        case Shortcut(Aggregate(Reducer.MEAN, Rows(), x, where)):
            return ["mean", _written(x), _written(where)]
        case Aggregate(Reducer.SUM, Rows(), x, where):
            return ["sum", _written(x), _written(where)]
        case Use(phrase, operands) if phrase is same:
            return ["same label", *map(_written, operands)]
        case Call(op, operands) if op in _WORDS:
            return [_WORDS[op], *map(_written, operands)]
    raise Unmergeable("its formula has more than the words of dfmetrics.define")


def read(name: str, stored: Mapping[str, Any]) -> Metric:
    """The inverse of `written`."""

    def function(**columns: Term) -> Term:
        return _read(stored["value"], columns)

    parameters = [
        Parameter(column, Parameter.POSITIONAL_OR_KEYWORD, annotation=_ROLES[kind][0])
        for column, kind in stored["columns"]
    ]
    vars(function)["__signature__"], function.__name__ = Signature(parameters), name
    low = -math.inf if stored["low"] is None else float(stored["low"])
    high = math.inf if stored["high"] is None else float(stored["high"])
    return Metric(function, Scale(low, high, stored["better"]), bool(stored["smooth"]))


def _read(stored: Any, columns: Mapping[str, Term]) -> Term:
    if isinstance(stored, str | int | float | None):
        return Literal(stored)
    word, *parts = stored
    if word == "column":
        return columns[parts[0]]
    first, *rest = (_read(part, columns) for part in parts)
    if word in ("mean", "sum"):
        return (mean if word == "mean" else total)(first, where=rest[0])
    return same(first, *rest) if word == "same label" else first.apply(_OPERATIONS[word], *rest)
