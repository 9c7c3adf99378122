"""The operations whose internal forms trust their operands, made safe for any."""

from __future__ import annotations

from dfmetrics.ir import functions
from dfmetrics.ir.datatypes import BOOLEAN
from dfmetrics.ir.stages import Aggregate
from dfmetrics.ir.terms import Term, Value, as_number, lift, type_of


def when(test: Term, then: Value, otherwise: Value) -> Term:
    """`then` where the test holds, and `otherwise` where it does not."""
    if type_of(lift(test)) is not BOOLEAN:
        raise TypeError(
            "dfmetrics: when takes a test first; write a comparison such as x > 0, or annotate "
            "the column as define.Binary"
        )
    if any(each is None or isinstance(each, str) for each in (then, otherwise)):
        raise TypeError(
            "dfmetrics: when chooses between two numbers; to leave rows out, write "
            "define.mean(x, where=test)"
        )
    if type_of(lift(then)) is type_of(lift(otherwise)):
        return functions.when(lift(test), then, otherwise)
    return functions.when(lift(test), as_number(then), as_number(otherwise))


def sqrt(x: Value) -> Term:
    """The square root. It is undefined for a negative number."""
    return functions.sqrt(functions.when(as_number(x) >= 0, as_number(x)))


def least(a: Value, b: Value) -> Term:
    """The lesser of two numbers."""
    return _where_both(a, b, functions.least(a, b))


def greatest(a: Value, b: Value) -> Term:
    """The greater of two numbers."""
    return _where_both(a, b, functions.greatest(a, b))


def _where_both(a: Value, b: Value, chosen: Term) -> Term:
    # Engines differ on NULL, which only an aggregate can be here: a row's own NULL voids its group.
    totals = (x for x in map(lift, (a, b)) if Aggregate in x.node_types)
    return functions.when(functions.all_of(map(functions.present, totals)), chosen)
