"""Standard errors by the delta method, derived from a formula's own sums.

A metric is a function of sums, and each sum is a function of the rows' weights. A row's influence
is its weight times the metric's derivative by that weight. The variance is the sum of the squared
influences of the units, which are rows or clusters. For ROC AUC this is DeLong's estimator.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from dfmetrics._core.algebra import (
    FALSE,
    NULL,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    coalesce,
    conjuncts,
    greatest,
    indicator,
    outermost,
    present,
    rewriter,
    sqrt,
    substitute,
    total_of,
    when,
)
from dfmetrics._core.formula import Formula, resolve
from dfmetrics._core.inputs import same
from dfmetrics._core.scopes import counted_class
from dfmetrics._core.stages import AGGREGATES, Order, Rows


def derivative(term: Term, variable: Term) -> Term:
    @cache
    def slope(f: Term) -> Term:
        if f is variable:
            return ONE
        match f.op, f.args:
            case "add", (a, b):
                return slope(a) + slope(b)
            case "sub", (a, b):
                return slope(a) - slope(b)
            case "mul", (a, b):
                return slope(a) * b + a * slope(b)
            case "div", (a, b):
                return over(slope(a) - f * slope(b), b)
            case "neg", (a,):
                return -slope(a)
            case "abs", (a,):
                return when(a < 0, -1, 1) * slope(a)
            case "square", (a,):
                return 2 * a * slope(a)
            case "sqrt", (a,):
                return over(slope(a), 2 * sqrt(a))
            case "when", (test, then, otherwise):
                return when(test, slope(then), slope(otherwise))
            case "coalesce", (a, b):
                return when(present(a), slope(a), slope(b))
        return ZERO

    def over(a: Term, b: Term) -> Term:
        return ZERO if a is ZERO else a / b

    return slope(term)


@dataclass(frozen=True)
class Piece:
    """Part of a row's influence: `factor`, a constant of the group, times `term`."""

    factor: Term
    term: Term
    where: Term
    # The stage that `term` is read in, and the rows that it stands on.
    stage: Term
    rows: Term
    # The test for a positive, if the order only counts rows and its sums are over the positives.
    positive: Term | None = None

    def __neg__(self) -> Piece:
        return replace(self, factor=-self.factor)


def influence(formula: Formula) -> list[Piece]:
    value = rewriter(_cancel_counts)(resolve(formula.value, native=False))
    if value.op == "when" and value.args[2] is NULL:
        # Where the metric is undefined, so is its interval.
        value = value.args[1]
    split = {"rows": _of_rows, "order": _of_order, "classes": _of_classes}
    return [
        piece
        for total in outermost(AGGREGATES, value)
        if (factor := derivative(value, total)) is not ZERO
        for piece in split[total.args[0].op](factor, *total.args)
    ]


def _cancel_counts(term: Term) -> Term | None:
    """A ratio of two means is the ratio of their sums, whose derivative is shorter."""
    if term.op != "div" or any(arg.op != "div" for arg in term.args):
        return None
    (a, count), (b, other) = (arg.args for arg in term.args)
    return a / b if count is other else None


def _of_rows(factor: Term, stage: Term, where: Term, term: Term) -> Iterator[Piece]:
    # A mean inside the term is the centre of a variance, whose derivative by it is 0.
    yield Piece(factor, term, where, stage, stage)


def _of_order(factor: Term, stage: Term, where: Term, term: Term) -> Iterator[Piece]:
    """A row counts directly, and through the running sums of the rows that it ranks above."""
    rows, moved = stage.args[0], term
    for window in outermost(("above", "through"), term):
        scale, effect = _without_constant(derivative(term, window))
        effect, summed = effect.args[1] if effect.op == "share" else effect, window.args[1]
        unaffected = Term("through" if window.op == "above" else "above", stage, effect)
        moved -= scale * summed * unaffected
        own = Piece(
            factor * scale * _everywhere(unaffected, where), summed, rows.args[0], rows, rows
        )
        if summed.op == "indicator":
            # Spelt as a count, it merges with the formula's own.
            own = replace(own, term=ONE, where=all_of(conjuncts(own.where & summed.args[0])))
        yield own
    yield Piece(factor, moved, TRUE, stage, rows, counted_class(Term("sum", stage, where, term)))


def _everywhere(window: Term, where: Term) -> Term:
    """What a running sum of effects comes to. They are 0 outside `where`."""
    stage, effect = window.args
    shared = effect if "share" in effect.ops else Term("share", stage, effect)
    return Term("sum", stage, where, shared)


def _without_constant(term: Term) -> tuple[Term, Term]:
    """So that running sums that differ by a constant factor are computed once."""
    if term.op == "mul" and term.args[1].op == "literal":
        return term.args[1], term.args[0]
    return ONE, term


def _of_classes(factor: Term, stage: Term, where: Term, term: Term) -> Iterator[Piece]:
    """A row counts towards its actual class and its predicted one. The term lacks the weight."""
    rows, y, p = stage.args[:3]

    def effect(tally: str, label: Term) -> Term:
        slope = when(where, derivative(term, Term("tally", stage, value=tally)), 0)
        return slope if slope.op == "literal" else coalesce(Term("lookup", stage, label, slope), 0)

    moved = effect("actual", y) + effect("predicted", p) + indicator(same(y, p)) * effect("hits", y)
    if moved is not ZERO:
        yield Piece(factor, moved, rows.args[0], stage, rows)


def variance(pieces: Sequence[Piece], cluster: Term | None) -> Term:
    factors: dict[Piece, Term] = {}
    for piece in pieces:
        key = replace(piece, factor=ONE)
        factors[key] = factors.get(key, ZERO) + piece.factor
    ordered = {(piece.stage, piece.positive) for piece in pieces if piece.stage.op == "order"}
    positive = ordered.pop()[1] if len(ordered) == 1 else None

    def product(a: Piece, b: Piece) -> Term:
        total = _product(a, b, cluster)
        if positive is None or total is ZERO or total.args[0].op != "order":
            return total
        return _from_positives(total, positive)

    products = (
        factors[a] * factors[b] * product(a, b) * (1 if a is b else 2)
        for a, b in itertools.combinations_with_replacement(factors, 2)
    )
    return greatest(coalesce(_balanced_sum([p for p in products if p is not ZERO]), 0), 0)


def _from_positives(total: Term, y: Term) -> Term:
    """A sum of influences over all rows of an order, from its positives alone.

    A negative's influence changes only where the order passes a positive. So each such step is
    counted once for every negative below it, which is summation by parts.
    """
    stage, where, term = total.args
    rows = Rows.at(stage.args[0])
    order = Order(rows, *stage.args[1:])
    positive, negative = indicator(y), indicator(~y)
    marked = order.share(positive) > 0
    windows = outermost(("above", "through"), term)

    def of_class(label: Term) -> Term:
        known = dict.fromkeys(conjuncts(rows.kept), TRUE) | {window: window for window in windows}
        known |= {y: label, order.share(positive): indicator(label)}
        return substitute(when(where, term, 0), known)

    tied = of_class(FALSE)
    before, after = (
        substitute(tied, {w: Term(op, *w.args) for w in windows}) for op in ("above", "through")
    )
    last = substitute(tied, {window: _everywhere(window, marked) for window in windows})
    steps = order.tied(negative) * (ZERO if tied is before else tied - before)
    steps -= order.through(negative) * (after - before)
    steps = ZERO if tied is ZERO else steps / order.tied(positive)
    return order.sum(of_class(TRUE) + steps, marked) + rows.total(~y) * last


def _balanced_sum(terms: Sequence[Term]) -> Term:
    """Shallow, since engines limit how deep an expression may be."""
    half = len(terms) // 2
    return (
        total_of(terms) if half < 2 else _balanced_sum(terms[:half]) + _balanced_sum(terms[half:])
    )


def _product(a: Piece, b: Piece, cluster: Term | None) -> Term:
    """The sum over units of the product of two pieces' terms."""
    if cluster is not None:
        return Term("sum", Term("units", cluster), TRUE, _in_cluster(a) * _in_cluster(b))
    tests = conjuncts(a.where & b.where)
    if any(~test in tests for test in tests):
        return ZERO
    if a.stage.op == "classes":
        # Rows with the same labels have the same influence, so each cell is looked up once.
        labels = dict.fromkeys((*a.stage.args[1:3], *b.stage.args[1:3]))
        cells = Term("cells", all_of(tests), a.rows.args[1] ** 2, *labels)
        return Term("sum", cells, TRUE, Term("cell_sum") * a.term * b.term)
    stage = b.stage if a.stage.op == "rows" else a.stage
    return Term("sum", stage, all_of(tests), a.term * b.term)


def _in_cluster(piece: Piece) -> Term:
    if piece.stage.op == "classes":
        return Term("sum", piece.rows, piece.where, piece.rows.args[1] * piece.term)
    return Term("sum", piece.stage, piece.where, piece.term)
