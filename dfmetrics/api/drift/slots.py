"""The reference's numbers, sorted and cut at about 1,000 quantiles into slots.

A slot has two cells: its highest value, the edge, and what lies below that. The second holds under
0.001 of the reference, which bounds the error of KS.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from dfmetrics.api.drift.sides import Side
from dfmetrics.api.drift.steps import whole
from dfmetrics.ir.datatypes import FLOAT, INTEGER
from dfmetrics.ir.functions import floor, least, present, when
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import ONE, Column, Term
from dfmetrics.plan.table import Frame, Table, WindowColumn, stacked

FEWEST_SLOTS, MOST_BINS = 1_000, 100
MISSING = -1
# Keeps rounding from moving a value that starts exactly at a quantile to the slot before.
NUDGE = 1e-9


class Slots(NamedTuple):
    """A table with a row for each slot that holds a value, and one for missing values."""

    table: Table
    keys: Sequence[str]
    slot: Column
    edge: Column
    # The weight of the values below the slot, below its edge, in it, and in all slots.
    below: Column
    below_edge: Column
    weight: Column
    total: Column


def slots_per_bin(bins: int) -> int:
    return math.ceil(FEWEST_SLOTS / bins)


def slots_of(reference: Side, x: Column, values: Mapping[int, Term], bins: int) -> Slots:
    """`values` has each column's by its number."""
    fresh, count = reference.rows.fresh, bins * slots_per_bin(bins)
    # With no groups and no weights, Polars first leaves a few rows that each stand for many.
    thins = reference.in_polars and not reference.kept
    counted = Column(fresh("rows_stood_for"), FLOAT)
    summed = counted if thins else reference.weight
    weight = ONE if summed is None else summed
    # Negated, as an ordering descends.
    negated, below, total = (
        Column(fresh(hint), FLOAT) for hint in ("negated_value", "weight_below", "value_weight")
    )
    window = WindowColumn(Frame.ABOVE, None if summed is None else summed.name)
    slot = Column(fresh("slot_number"), INTEGER)
    place = when(present(negated), least(floor(below * count / total + NUDGE), count - 1), MISSING)
    aggregates = {
        fresh("slot_edge"): ALL_ROWS.max(-negated),
        fresh("below_slot"): ALL_ROWS.min(below),
        fresh("below_edge"): ALL_ROWS.max(below),
        fresh("slot_weight"): ALL_ROWS.sum(weight),
        fresh("all_slots_weight"): ALL_ROWS.max(total),
    }

    def cut(rows: Table, keys: Sequence[str]) -> Table:
        rows = rows.select([name for name in rows.columns if name != x.name], {negated.name: -x})
        totals = rows.group(keys, {total.name: ALL_ROWS.sum(weight, present(negated))})
        rows = rows.ordered(keys, [negated.name], {below.name: window}).join(totals, keys)
        return rows.add({slot.name: whole(place)}).group([*keys, slot.name], aggregates)

    def numbered(step: Callable[[Table], Table]) -> Table:
        """Polars sorts fastest with a plan for each column."""
        rows, number = reference.rows, reference.number.name
        return stacked(
            step(rows.select(reference.kept, {x.name: term})).add({number: whole(place)})
            for place, term in values.items()
        )

    if reference.in_polars:
        from dfmetrics.backends.polars.quantiles import thinned
        from dfmetrics.backends.polars.streaming import computed

        if thins:
            few = numbered(partial(thinned, x=x.name, weight=counted.name, parts=count))
            table = computed(cut(few, reference.keys))
        else:
            table = computed(numbered(partial(cut, keys=reference.groups)))
    else:
        table = cut(reference.stacked({x: values}), reference.keys)
    return Slots(table, reference.keys, slot, *(Column(name, FLOAT) for name in aggregates))
