"""The operations whose internal forms trust their operands, made safe for any."""

from __future__ import annotations

from dfmetrics.ir import functions
from dfmetrics.ir.datatypes import BOOLEAN
from dfmetrics.ir.stages import Aggregate
from dfmetrics.ir.terms import Column, Term, Value, as_number, lift, type_of


def when(test: Term | bool, then: Value, otherwise: Value) -> Term:
    """`then` where the test holds, and `otherwise` where it does not."""
    if not isinstance(test, Term) or type_of(test) != BOOLEAN:
        raise TypeError(
            "dfmetrics: when takes a test first; write a comparison such as x > 0, or annotate "
            "the column as define.Binary"
        )
    if any(each is None or isinstance(each, str) for each in (then, otherwise)):
        raise TypeError(
            "dfmetrics: when chooses between two numbers; to leave rows out, write "
            "define.mean(x, where=test)"
        )
    if any(isinstance(x, Column) and x.dtype != BOOLEAN for x in (then, otherwise)):
        raise TypeError("a label is used as a number; compare it with ==")
    if type_of(lift(then)) != type_of(lift(otherwise)):
        then, otherwise = as_number(then), as_number(otherwise)
    return _where_defined(functions.when(test, then, otherwise), test)


def sqrt(x: Value) -> Term:
    """The square root. It is undefined for a negative number."""
    return functions.sqrt(functions.when(as_number(x) >= 0, as_number(x)))


def least(a: Value, b: Value) -> Term:
    """The lesser of two numbers."""
    return _where_defined(functions.least(a, b), a, b)


def greatest(a: Value, b: Value) -> Term:
    """The greater of two numbers."""
    return _where_defined(functions.greatest(a, b), a, b)


def _where_defined(chosen: Term, *operands: Value) -> Term:
    """A choice would hide an undefined aggregate. A row's own NULL already voids its group."""
    totals = (x for x in map(lift, operands) if Aggregate in x.node_types)
    return functions.when(functions.all_of(map(functions.present, totals)), chosen)
