"""The variance of an estimate: the sum of its units' squared influences.

The square of a sum of pieces is written out as a sum of products, so that one pass over the rows
gives it, with no need to know the estimate first.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace

from dfmetrics import passes
from dfmetrics.ir.analysis import conjuncts
from dfmetrics.ir.functions import all_of, coalesce, greatest, total_of
from dfmetrics.ir.stages import ALL_ROWS, CELL_WEIGHT, Aggregate, Cells, Classes, Order, Rows, Units
from dfmetrics.ir.terms import ONE, ZERO, Term
from dfmetrics.stats.influence import Piece
from dfmetrics.stats.sizes import Sample


def variance(pieces: Sequence[Piece], sample: Sample) -> Term:
    factors: dict[Piece, Term] = {}
    for piece in pieces:
        key = replace(piece, factor=ONE)
        factors[key] = factors.get(key, ZERO) + piece.factor
    ordered = {(p.stage, p.positive) for p in pieces if isinstance(p.stage, Order)}
    positive = ordered.pop()[1] if len(ordered) == 1 else None

    def product(a: Piece, b: Piece) -> Term:
        match total := _product(a, b, sample.cluster):
            case Aggregate(over=Order()) if positive is not None:
                return passes.from_positives(total, positive)
        return total

    products = (
        factors[a] * factors[b] * product(a, b) * (1 if a is b else 2)
        for a, b in itertools.combinations_with_replacement(factors, 2)
    )
    squares = total_of([each for each in products if each is not ZERO])
    if all(isinstance(piece.stage, Rows) for piece in pieces):
        # The influences on a ratio add up to 0. Those on a total do not, and need centring.
        squares -= total_of([f * _sum(piece) for piece, f in factors.items()]) ** 2 / sample.units()
    return greatest(coalesce(squares, 0), 0)


def _product(a: Piece, b: Piece, cluster: Term | None) -> Term:
    """The sum over units of the product of two pieces' terms."""
    if cluster is not None:
        return Units(cluster).sum(_sum(a) * _sum(b))
    tests = dict.fromkeys(conjuncts(a.where & b.where))
    if any(~test in tests for test in tests):
        return ZERO
    if isinstance(a.stage, Classes) and isinstance(b.stage, Classes):
        # Rows with the same labels have the same influence, so each cell is looked up once.
        labels = dict.fromkeys(x for s in (a.stage, b.stage) for x in (s.actual, s.predicted))
        cells = Cells(Rows(all_of(tests), a.rows.weight**2), tuple(labels))
        return cells.sum(CELL_WEIGHT * a.term * b.term)
    stage = next((s for s in (a.stage, b.stage) if isinstance(s, Order)), ALL_ROWS)
    return stage.sum(a.term * b.term, all_of(tests))


def _sum(piece: Piece) -> Term:
    if isinstance(piece.stage, Classes):
        return ALL_ROWS.sum(piece.rows.weight * piece.term, piece.where)
    stage = piece.stage if isinstance(piece.stage, Order) else ALL_ROWS
    return stage.sum(piece.term, piece.where)
