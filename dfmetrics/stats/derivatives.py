"""The derivative of a term, from the slope in each operation's definition."""

from __future__ import annotations

from functools import cache

from dfmetrics.ir.nodes import walk
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Aggregate, Tally, Window
from dfmetrics.ir.terms import ONE, ZERO, Call, Term


def derivative(term: Term, variable: Term) -> Term:
    """By an aggregate, a window or a tally. Any other of those is held constant."""

    @cache
    def slope(f: Term) -> Term:
        if f is variable:
            return ONE
        if not (isinstance(f, Call) and reads_variable(f)):
            return ZERO
        if f.op.definition.slope is None or _is_step(f):
            raise no_derivative(f"{f.op.name.lower()} of a mean or a sum")
        # A quotient of 0 is not folded elsewhere, since its divisor may be 0 too.
        if f.op is not Op.WHEN and all(slope(each) is ZERO for each in f.operands):
            return ZERO
        result: Term = f.op.definition.slope(slope, *f.operands)
        return result

    def reads_variable(f: Term) -> bool:
        return any(part is variable for part in walk(f, stop=lambda p: not isinstance(p, Call)))

    return slope(term)


def _is_step(f: Call) -> bool:
    """A choice between two constants is flat on either side, which says nothing of its error."""
    varying = {Aggregate, Tally, Window}
    return f.op is Op.WHEN and all(varying.isdisjoint(each.node_types) for each in f.operands[1:])


def no_derivative(what: str) -> ValueError:
    return ValueError(
        f"dfmetrics: {what} has no known derivative, so the metric has no sound interval; "
        "evaluate it without ci, or pass per"
    )
