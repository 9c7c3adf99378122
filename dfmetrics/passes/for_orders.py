"""Passes over the aggregates of an order."""

from __future__ import annotations

from collections.abc import Sequence

from dfmetrics.ir.analysis import conjuncts
from dfmetrics.ir.functions import indicator, when
from dfmetrics.ir.nodes import Node, everywhere, outermost, rewriter, substitute
from dfmetrics.ir.operations import Op
from dfmetrics.ir.orders import Filter, final_sum, summed_terms, windows
from dfmetrics.ir.stages import Aggregate, Order, Span, Window
from dfmetrics.ir.terms import FALSE, NULL, ONE, TRUE, ZERO, Call, Term
from dfmetrics.passes.switch import finding, rewriting


def _mark(aggregate: Aggregate) -> Term | None:
    """A term over rows such that the aggregate skips the ties in which it is all 0."""
    for test in conjuncts(aggregate.where):
        match test:
            case Call(Op.GT, (Window(Span.SHARE, of=marked), zero)) if zero is ZERO:
                return marked
            case Call(Op.GT, (Call(Op.SUB, (Window(order=order, of=marked), _)) as tied, zero)):
                if zero is ZERO and tied is order.tied(marked):
                    return marked
    return None


@finding
def marked_rows(aggregates: Sequence[Aggregate]) -> list[Term] | None:
    """Finds terms that mark the only rows at which sums are needed, such as the positives."""
    marks = dict.fromkeys(map(_mark, aggregates))
    return None if None in marks else [each for each in marks if each is not None]


@finding
def searchable_class(term: Term) -> Term | None:
    """Finds the class y, if `term` looks only at the rows of y, and only counts rows.

    Polars then sorts each class's keys alone and searches them, which beats sorting rows.
    """
    aggregates = outermost(Aggregate, term)
    match list({_mark(each) for each in aggregates}), aggregates[0].over:
        case [Call(Op.INDICATOR, (y,))], Order(tiebreaks=(), each=each) if each is NULL:
            return y if {*summed_terms(term)} <= {indicator(y), indicator(~y)} else None
    return None


@rewriting
def count_by_difference(terms: Sequence[Term]) -> Sequence[Term]:
    """Counts the rows that fail a test as all rows less those that pass, which spares a sum."""
    summed = set(summed_terms(*terms))
    passing = {
        indicator(~test): each
        for each in summed
        if isinstance(each, Call) and each.op is Op.INDICATOR
        for test in each.operands
        if not (isinstance(test, Call) and test.op is Op.NOT)
    }

    def rule(node: Node) -> Node | None:
        match node:
            case Window(Span.ABOVE | Span.THROUGH, of=failing) if failing in passing:
                return node.replace(of=ONE) - node.replace(of=passing[failing])
            case Aggregate(value=Window(Span.SHARE, order, failing)) if failing in passing:
                if node is order.total(failing):
                    return order.total(ONE) - order.total(passing[failing])
        return None

    return list(map(rewriter(rule), terms))


@finding
def shared_cutoff(term: Term) -> Term | None:
    """Finds the k such that rows below the k-th key cannot change `term`, and need no sorting."""
    cutoffs = {Filter.of(each).last_rank for each in everywhere(Aggregate, term)}
    return cutoffs.pop() if len(cutoffs) == 1 and NULL not in cutoffs else None


@rewriting
def from_positives(total: Aggregate, y: Term) -> Term:
    """A sum of influences over all the rows of an order, from its positives alone.

    A negative's influence changes only where the order passes a positive. So each such step is
    counted once for every negative below it, which is summation by parts.
    """
    order = total.over
    assert isinstance(order, Order)
    positive, negative = indicator(y), indicator(~y)
    marked = order.share(positive) > 0
    running = windows((Span.ABOVE, Span.THROUGH), total.value)

    def of_class(label: Term) -> Term:
        known = dict.fromkeys(conjuncts(order.rows.kept), TRUE) | {x: x for x in running}
        known |= {y: label, order.share(positive): indicator(label)}
        return substitute(when(total.where, total.value, 0), known)

    if (tied := of_class(FALSE)) is ZERO:
        return order.sum(of_class(TRUE), marked)
    before, after = (
        substitute(tied, {x: x.replace(span=span) for x in running})
        for span in (Span.ABOVE, Span.THROUGH)
    )
    last = substitute(tied, {x: final_sum(order, x.of, marked) for x in running})
    steps = order.tied(negative) * (ZERO if tied is before else tied - before)
    steps -= order.through(negative) * (after - before)
    at_positives = of_class(TRUE) + steps / order.tied(positive)
    return order.sum(at_positives, marked) + order.rows.total(~y) * last
