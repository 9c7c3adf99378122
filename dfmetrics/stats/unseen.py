"""What one more row would do to a metric of counts.

If all ten rows of a rare class were found, the sample shows no variance in that class's recall,
though one miss would move it by a tenth. So the variance gets the square of such a step as well.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from dfmetrics.ir.functions import coalesce, greatest, length, total_of, when
from dfmetrics.ir.nodes import outermost, substitute, walk
from dfmetrics.ir.stages import Aggregate, Classes, Count, Tally
from dfmetrics.ir.terms import NULL, ONE, ZERO, Term
from dfmetrics.stats.derivatives import derivative
from dfmetrics.stats.sizes import Sample, only_counts, smallest

# Rows added to each cell of a class. In simulation 1 covers too little, and 2 is needlessly wide.
ROWS_PER_CELL = 1.5


class _Cell(NamedTuple):
    """The hits of a class, its misses or its false alarms."""

    # The weight that it holds, and that of one more row.
    weight: Term
    row: Term
    # The tallies that such a row adds to.
    tallies: tuple[Term, ...]


class _Sum(NamedTuple):
    """A sum over classes: the metric's slope in it, and what a row in each cell adds to it."""

    slope: Term
    steps: list[Term]


def unseen_variance(sample: Sample, width: float) -> Term:
    """What goes beyond the step of a proportion of range `width`, which Wilson allows for."""
    if (classes := sample.classes) is not None:
        squared = ROWS_PER_CELL * _squared_steps(sample.value, classes)
    elif only_counts(sample.value):
        squared = _largest_step(sample) ** 2
    else:
        return ZERO
    fewest_rows = smallest(map(sample.unclustered.units, sample.strata))
    return greatest(coalesce(squared - (width / fewest_rows) ** 2, 0), 0)


def squared_bias(sample: Sample) -> Term:
    """The F1 of a small class is too low on average, and a mean over many classes keeps that.

    The bias is what one more row like the others would change, times the number of rows.
    """
    if (classes := sample.classes) is None:
        return ZERO
    rows = [cell.weight / cell.row for cell in _cells(classes)]
    changes = [s.slope * classes.sum(_dot(rows, s.steps)) for s in _sums(sample.value, classes)]
    squared = ROWS_PER_CELL * total_of(changes) ** 2
    listed = length(classes.labels)
    if listed is NULL or listed not in set(walk(sample.value)):
        return squared
    # A listed class with no row counts as 0, and may be anything.
    found = classes.sum(1, classes.tally(Count.LISTED))
    return squared + coalesce(1 - found / listed, 0) ** 2


def _cells(classes: Classes) -> list[_Cell]:
    actual, predicted, hits = classes.tallies(Count.ACTUAL, Count.PREDICTED, Count.HITS)
    own_row = any_row = ONE
    if classes.rows.weight is not ONE:
        squares = classes.tally(Count.ACTUAL_SQUARES)
        any_row = classes.sum(squares) / classes.sum(actual)
        own_row = coalesce(squares / actual, any_row)
    return [
        _Cell(hits, own_row, (actual, predicted, hits)),
        _Cell(actual - hits, own_row, (actual,)),
        _Cell(predicted - hits, any_row, (predicted,)),
    ]


def _sums(value: Term, classes: Classes) -> list[_Sum]:
    """A step is a difference, since a class that is never predicted has no slope in precision."""

    def step(total: Aggregate, cell: _Cell) -> Term:
        after = substitute(total.value, {tally: tally + cell.row for tally in cell.tallies})
        if after is total.value:
            return ZERO
        is_tally = isinstance(total.value, Tally)
        return when(total.where, cell.row if is_tally else after - total.value, 0)

    totals = [total for total in outermost(Aggregate, value) if Tally in total.value.node_types]
    return [_Sum(derivative(value, t), [step(t, c) for c in _cells(classes)]) for t in totals]


def _squared_steps(value: Term, classes: Classes) -> Term:
    """The sum over classes and cells of the square of how far one more row moves the value."""
    products = [
        a.slope * b.slope * classes.sum(both) * (1 if a is b else 2)
        for a, b in itertools.combinations_with_replacement(_sums(value, classes), 2)
        if (both := _dot(a.steps, b.steps)) is not ZERO
    ]
    return total_of(products)


def _dot(first: Sequence[Term], second: Sequence[Term]) -> Term:
    return total_of([a * b for a, b in zip(first, second, strict=True)])


def _largest_step(sample: Sample) -> Term:
    """How far one more row in one of its counts can move the value."""
    value, rows = sample.value, sample.rows
    slopes = (coalesce(abs(derivative(value, total)), 0) for total in outermost(Aggregate, value))
    row = ONE
    if rows.weight is not ONE:
        row = smallest(rows.total(s) / sample.unclustered.effective(s) for s in sample.strata)
    return row * reduce(greatest, slopes)
