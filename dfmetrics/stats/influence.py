"""Each row's influence on a metric, derived from the formula's own sums.

A metric is a function of sums, and each sum is a function of the rows' weights. A row's influence
is its weight times the metric's derivative by that weight. For `mean(x)` it is `(x - mean) / n`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from dfmetrics import passes
from dfmetrics.formulas.formula import Formula
from dfmetrics.ir.analysis import conjuncts, resolve_shortcuts
from dfmetrics.ir.functions import all_of, coalesce, indicator, when
from dfmetrics.ir.labels import same
from dfmetrics.ir.nodes import Node, outermost, rewriter
from dfmetrics.ir.operations import Op
from dfmetrics.ir.orders import final_sum, windows
from dfmetrics.ir.stages import (
    Aggregate,
    Classes,
    Count,
    OfClass,
    Order,
    Reducer,
    Rows,
    Span,
    Window,
)
from dfmetrics.ir.terms import NULL, ONE, TRUE, ZERO, Call, Literal, Term
from dfmetrics.stats.derivatives import derivative, no_derivative


@dataclass(frozen=True)
class Piece:
    """Part of a row's influence: `factor`, a constant of the group, times `term`."""

    factor: Term
    term: Term
    where: Term
    # The stage that `term` is read in, and the rows that it stands on.
    stage: Rows | Order | Classes
    rows: Rows
    # The test for a positive, if the order only counts rows and the formula sums over positives.
    positive: Term | None = None

    def __neg__(self) -> Piece:
        return replace(self, factor=-self.factor)


def bare_value(formula: Formula) -> Term:
    """The formula in plain sums, without its tests for being undefined."""
    return rewriter(_plainer)(resolve_shortcuts(formula.value, builtins=False))


def influence(formula: Formula) -> list[Piece]:
    value = bare_value(formula)
    return [
        piece
        for total in outermost(Aggregate, value)
        if (factor := derivative(value, total)) is not ZERO
        for piece in _pieces(factor, total)
    ]


def _plainer(node: Node) -> Node | None:
    match node:
        case Aggregate():
            return node
        # Where the metric is undefined, so is its interval.
        case Call(Op.WHEN, (_, defined, otherwise)) if otherwise is NULL:
            return rewriter(_plainer)(defined)
        # A ratio of two means is the ratio of their sums, whose derivative is shorter.
        case Call(Op.DIV, (Call(Op.DIV, (a, count)), Call(Op.DIV, (b, other)))) if count is other:
            return rewriter(_plainer)(a / b)
    return None


def _pieces(factor: Term, total: Aggregate) -> Iterator[Piece]:
    match total.how, total.over:
        case Reducer.SUM, Rows() as rows:
            # A mean inside the term is the centre of a variance, whose derivative by it is 0.
            yield Piece(factor, total.value, total.where, rows, rows)
        case Reducer.SUM, Order() as order:
            yield from _of_order(factor, order, total.where, total.value)
        case Reducer.SUM, Classes() as classes:
            yield from _of_classes(factor, classes, total.where, total.value)
        case _:
            raise no_derivative(f"a {total.how!r}")


def _of_order(factor: Term, order: Order, where: Term, term: Term) -> Iterator[Piece]:
    """A row counts directly, and through the running sums of the rows that it ranks above."""
    rows, moved = order.rows, term
    for window in windows((Span.ABOVE, Span.THROUGH), term):
        scale, effect = _without_constant(derivative(term, window))
        effect = effect.of if isinstance(effect, Window) and effect.span is Span.SHARE else effect
        unaffected = order.through(effect) if window.span is Span.ABOVE else order.above(effect)
        moved -= scale * window.of * unaffected
        weight = factor * scale * final_sum(order, effect, where)
        match window.of:
            case Call(Op.INDICATOR, (test,)):
                # Spelt as a count, it merges with the formula's own.
                yield Piece(weight, ONE, all_of(conjuncts(rows.kept & test)), rows, rows)
            case summed:
                yield Piece(weight, summed, rows.kept, rows, rows)
    yield Piece(factor, moved, TRUE, order, rows, passes.searchable_class(order.sum(term, where)))


def _without_constant(term: Term) -> tuple[Term, Term]:
    """So that running sums that differ by a constant factor are computed once."""
    match term:
        case Call(Op.MUL, (rest, Literal() as constant)):
            return constant, rest
    return ONE, term


def _of_classes(factor: Term, classes: Classes, where: Term, term: Term) -> Iterator[Piece]:
    """A row counts towards its actual class and its predicted one. The term lacks the weight."""
    y, p = classes.actual, classes.predicted

    def effect(count: Count, label: Term) -> Term:
        slope = when(where, derivative(term, classes.tally(count)), 0)
        return slope if isinstance(slope, Literal) else coalesce(OfClass(classes, label, slope), 0)

    moved = effect(Count.ACTUAL, y) + effect(Count.PREDICTED, p)
    moved += indicator(same(y, p)) * effect(Count.HITS, y)
    if moved is not ZERO:
        yield Piece(factor, moved, classes.rows.kept, classes, classes.rows)
