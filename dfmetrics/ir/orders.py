"""What a back end needs to know about the terms over an order."""

from __future__ import annotations

from typing import NamedTuple

from dfmetrics.ir.analysis import conjuncts, reads_item
from dfmetrics.ir.functions import all_of
from dfmetrics.ir.nodes import Node, everywhere, outermost, walk
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import (
    Aggregate,
    Classes,
    Key,
    LabelSets,
    Order,
    Rank,
    Ranked,
    Span,
    Top,
    Window,
)
from dfmetrics.ir.terms import NULL, ONE, ZERO, Call, Column, Term

# Up to this k, finding the top rows first is faster than sorting them all.
SHALLOW = 1000
OF_BLOCKS = (Span.ABOVE, Span.THROUGH, Span.SHARE)
OF_RANKS = (Span.RUNNING, Span.OVERALL)


def only_stage(term: Term) -> Order | Ranked | Classes | LabelSets | None:
    """The stage, other than rows, that all of a term's aggregates share. It is built just once."""
    stages = {aggregate.over for aggregate in outermost(Aggregate, term)}
    stage = stages.pop() if len(stages) == 1 else None
    return stage if isinstance(stage, Order | Ranked | Classes | LabelSets) else None


def windows(spans: tuple[Span, ...], *terms: Term) -> list[Window]:
    """The outermost windows with one of these spans."""

    def wanted(node: Node) -> bool:
        return isinstance(node, Window) and node.span in spans

    parts = walk(*terms, stop=lambda part: wanted(part) or Window not in part.node_types)
    return [part for part in parts if isinstance(part, Window) and wanted(part)]


def summed_terms(*terms: Term) -> list[Term]:
    """The terms over rows, besides the constant 1, whose running sums an order must hold."""
    return list(dict.fromkeys(w.of for w in windows(OF_BLOCKS, *terms) if w.of is not ONE))


def block_parts(*terms: Term) -> list[Term]:
    """The outermost parts of `terms` that are the same at every rank of a block."""

    def of_block(node: Node) -> bool:
        is_sum = isinstance(node, Window) and node.span in OF_BLOCKS
        return is_sum or isinstance(node, Key | Aggregate)

    parts = walk(*terms, stop=lambda part: of_block(part) or isinstance(part, Order))
    return [part for part in parts if isinstance(part, Term) and of_block(part)]


def row_parts(*terms: Term) -> list[Term]:
    """The largest parts of `terms` that read the row, and are the same for every list element."""

    def of_row(node: Node) -> bool:
        return isinstance(node, Term) and not reads_item(node)

    parts = (part for part in walk(*terms, stop=of_row) if Column in part.node_types)
    return [part for part in parts if isinstance(part, Term) and of_row(part)]


def per_rank(*terms: Term) -> bool:
    """Whether terms differ between the ranks of one block."""
    return any(
        isinstance(part, Rank | Top) or (isinstance(part, Window) and part.span in OF_RANKS)
        for part in walk(*terms, stop=lambda part: isinstance(part, Aggregate))
    )


class Filter(NamedTuple):
    """The `where` of an aggregate over an order, in three parts."""

    of_blocks: Term
    of_ranks: Term
    # NULL if there is no cutoff.
    last_rank: Term

    @classmethod
    def of(cls, aggregate: Aggregate) -> Filter:
        tests = conjuncts(aggregate.where)
        return cls(
            all_of(test for test in tests if not per_rank(test)),
            all_of(test for test in tests if per_rank(test) and not isinstance(test, Top)),
            next((test.k for test in tests if isinstance(test, Top)), NULL),
        )


def is_count(term: Term) -> bool:
    """Whether a term is only ever 0 or 1."""
    match term:
        case Call(Op.WHEN, (_, then, otherwise)):
            return then is ONE and otherwise is ZERO
    return isinstance(term, Call) and term.op is Op.INDICATOR


def final_sum(order: Order, effect: Term, where: Term) -> Term:
    """What a running sum of effects comes to. They are 0 outside `where`."""
    is_shared = any(each.span is Span.SHARE for each in everywhere(Window, effect))
    return order.sum(effect if is_shared else order.share(effect), where)
