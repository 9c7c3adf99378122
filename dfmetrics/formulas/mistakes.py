"""Mistakes in the definition of a metric, each with a message that says what to write."""

from __future__ import annotations

import inspect
import re
import sys
from collections import ChainMap
from collections.abc import Callable, Collection, Mapping, Sequence
from inspect import Parameter
from types import SimpleNamespace

from dfmetrics.ir.analysis import is_call
from dfmetrics.ir.datatypes import BOOLEAN, FLOAT
from dfmetrics.ir.nodes import Node, walk
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Aggregate, Reducer
from dfmetrics.ir.terms import NULL, Call, Column, Term, as_number, type_of

_WORDS = "+ - * / ** abs(), comparisons, & | ~, and the functions of dfmetrics.define"
_ARITHMETIC = frozenset(op for op in Op if op.definition.slope and op.definition.gives)
_ORDERINGS = frozenset({Op.LT, Op.LE, Op.GT, Op.GE})


def parameters_of(function: Callable[..., Term]) -> Mapping[str, Parameter]:
    """With their annotations evaluated, even those that name what was imported in a function."""
    known = vars(sys.modules["dfmetrics.define"])
    scope = ChainMap(function.__globals__, known, {"define": SimpleNamespace(**known)})
    try:
        return inspect.signature(function, eval_str=True, locals=scope).parameters
    except NameError as error:
        raise TypeError(
            f"dfmetrics: in {function.__name__}, an annotation's {error}; import it at the top of "
            "the module"
        ) from None


def check_compared(name: str, value: Term, labels: Mapping[str, Term]) -> None:
    parts = set(walk(value, stop=lambda part: is_call(part, Op.PRESENT)))
    for label in (label for label, column in labels.items() if column not in parts):
        raise TypeError(
            f"dfmetrics: in {name}, {label} is never compared, and a dict or a set cannot look it "
            f"up; write define.when({label} == ..., a, b)"
        )


def check_parameters(
    name: str, parameters: Mapping[str, Parameter], roles: Collection[str]
) -> None:
    def mistake(text: str) -> TypeError:
        return TypeError(f"dfmetrics: in {name}, {text}")

    for each in parameters.values():
        is_option = each.kind is each.KEYWORD_ONLY
        if each.name in ("weight", "pos_label"):
            raise mistake(f"leave out {each.name}; a metric gets it, and applies it, by itself")
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD, each.POSITIONAL_ONLY):
            raise mistake(f"{each.name} must be one plain parameter; name each column and option")
        if not is_option and (each.name not in roles or each.default is not each.empty):
            raise mistake(
                f"{each.name} is neither a column nor an option; annotate a column as "
                "define.Number, define.Probability, define.Binary or define.Label, with no "
                "default, and put an option after *"
            )
        if is_option and each.name in roles and each.default is not NULL:
            raise mistake(f"{each.name} is a column; move it before the *, with no default")
    if all(each.kind is each.KEYWORD_ONLY for each in parameters.values()):
        raise mistake("no parameter is a column; add one, such as y_true: define.Number")


def traced(function: Callable[..., Term], inputs: Mapping[str, Term], *, per_row: bool) -> Term:
    """What a formula's function makes of terms."""

    def mistake(text: str) -> TypeError:
        return TypeError(f"dfmetrics: in {function.__name__}, {text}")

    try:
        value = function(**inputs)
    except (TypeError, AttributeError) as error:
        if str(error).startswith("dfmetrics: "):
            raise
        cause = re.sub("'(Call|Column|Option|Literal|Use)'( object)?", "a column", str(error))
        raise mistake(f"{cause}; a formula is written with {_WORDS}") from error
    if not isinstance(value, Term):
        raise mistake(f"the result is {type(value).__name__}; return define.mean(...) or the like")
    if value is NULL:
        raise mistake(
            "the result is always NULL; give an option a default such as math.inf, not None"
        )
    if per_row:
        return value
    outside = walk(value, stop=lambda part: isinstance(part, Aggregate))
    if any(isinstance(part, Column) for part in outside):
        raise mistake(
            "the result is not aggregated; put every column inside define.mean(...) or "
            "define.sum(...)"
        )
    for node in walk(value):
        if problem := _mismatch(node):
            raise mistake(problem)
    return as_number(value)


def _mismatch(node: Node) -> str | None:
    """Only a label reaches a formula as a bare column of a type other than boolean."""
    numbers: Sequence[Term] = ()
    tests: Sequence[Term] = ()
    match node:
        case Aggregate(Reducer.SUM | Reducer.MEAN):
            numbers = [node.value]
        case Call(Op.AND | Op.OR | Op.NOT):
            tests = node.operands
        case Call(op) if op in _ARITHMETIC | _ORDERINGS:
            numbers = node.operands
    if any(isinstance(x, Column) and x.dtype != BOOLEAN for x in (*numbers, *tests)):
        return "a label is used as a number; compare it with ==, or annotate it as define.Number"
    if any(type_of(x) == FLOAT for x in tests):
        return "&, | and ~ are given a number; write each test in parentheses, as (x > 0) & (y > 0)"
    return None
