"""Bins for numbers, and the Kolmogorov-Smirnov statistic.

The reference is sorted and cut at about 1,000 quantiles into slots. A slot has two cells: its
highest value, the edge, and what lies below that. The second holds under 0.001 of the reference,
which bounds the error of KS. Each current value finds its cell by joins with small tables, so that
side is counted without being sorted or kept.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dfmetrics.api.drift.distances import Bins, Counted
from dfmetrics.api.drift.sides import Counts, Side
from dfmetrics.api.drift.steps import FEW_ROWS, grouped, named, stack, whole, with_sum
from dfmetrics.ir.datatypes import FLOAT, INTEGER
from dfmetrics.ir.functions import any_of, coalesce, floor, greatest, least, present, when
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import ZERO, Column, Term, lift
from dfmetrics.plan.table import Frame, Table, WindowColumn

FEWEST_SLOTS, MOST_BINS = 1_000, 100
# Each step of the search chooses among this many ranges of slots. Its cube exceeds any slot.
BRANCHES = 11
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


class Cells(NamedTuple):
    """A table with a row for each cell, whose number is twice its slot's, plus 1 for the edge."""

    table: Table
    cell: Column
    bin: Column
    weight: Column
    # The share of the values that lie below the cell, and below or in it.
    before: Column
    after: Column


def number_bins(current: Counts, cell: Column, slots: Slots, bins: int) -> tuple[Counted, Bins]:
    """The bins of both sides, from the current one's counts by `cell`."""
    cells = _cells(slots, cell, bins)
    expected, (expected_weight,) = grouped(
        cells.table.where(cells.weight > 0),
        [*slots.keys, cells.bin.name],
        reference_weight=ALL_ROWS.sum(cells.weight),
    )

    table, weight, count = current.table, current.weight, current.rows
    known = [cells.cell, cells.bin, cells.before, cells.after]
    on = [*slots.keys, cells.cell.name]
    table = table.join(cells.table.select([*slots.keys, *(each.name for each in known)]), on)
    table, gap = _with_gaps(table, current.keys, weight, cells)
    # A value that is in no cell lies above them all.
    own_bin = when(cells.cell > MISSING, coalesce(cells.bin, 2 * (bins - 1)))
    table, (gap, own_bin) = named(table, cumulative_gap=gap, own_bin=own_bin)
    table = table.select(
        [*current.keys, weight.name, count.name, gap.name], {cells.bin.name: own_bin}
    )
    table, (weight, count, gap) = grouped(
        table,
        [*current.keys, cells.bin.name],
        bin_weight=ALL_ROWS.sum(weight),
        bin_rows=ALL_ROWS.sum(count),
        bin_gap=ALL_ROWS.max(gap),
    )
    counted = Counted(Bins(table, current.keys, cells.bin, weight), count, gap)
    return counted, Bins(expected, slots.keys, cells.bin, expected_weight)


def _slots_per_bin(bins: int) -> int:
    return math.ceil(FEWEST_SLOTS / bins)


def slots_of(reference: Side, x: Column, values: Mapping[int, Term], bins: int) -> Slots:
    """`values` has each column's by its number."""
    weight, fresh, count = reference.row_weight, reference.rows.fresh, bins * _slots_per_bin(bins)
    # Negated, as an ordering descends.
    negated, below, total = (
        Column(fresh(hint), FLOAT) for hint in ("negated_value", "weight_below", "value_weight")
    )
    summed = reference.weight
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

    if reference.in_polars:
        table = stack(
            cut(reference.rows.select(reference.kept, {x.name: term}), reference.groups).add(
                {reference.number.name: whole(number)}
            )
            for number, term in values.items()
        )
    else:
        table = cut(reference.stacked({x: values}), reference.keys)
    return Slots(table, reference.keys, slot, *(Column(name, FLOAT) for name in aggregates))


def _cells(slots: Slots, cell: Column, bins: int) -> Cells:
    copy = Column(slots.table.fresh("is_edge"), FLOAT)
    is_edge, through, inner = copy > 0, slots.below + slots.weight, slots.below_edge - slots.below
    bin_number = floor((slots.slot + 0.5) / _slots_per_bin(bins))
    # A value that is several of the quantiles has a bin to itself. Otherwise a constant column
    # would share its bin with all lower values, and could fall unseen.
    is_common = through * bins / slots.total + NUDGE >= bin_number + 2
    table, columns = named(
        slots.table.repeat(copy.name, 2),
        bin_number=when(slots.slot > MISSING, 2 * bin_number + when(is_edge & is_common, 1, 0)),
        cell_weight=when(is_edge, slots.weight - inner, inner),
        share_before=when(is_edge, slots.below_edge, slots.below) / slots.total,
        share_after=when(is_edge, through, slots.below_edge) / slots.total,
    )
    return Cells(table.add({cell.name: whole(2 * slots.slot + copy)}), cell, *columns)


def located(side: Side, rows: Table, x: Column, slots: Slots, cell: Column) -> Table:
    """The rows with their cell: one of the first slot whose edge is not below the value."""
    kept, found = rows.columns, ZERO
    edges = slots.table.where(slots.slot > MISSING)
    for width in (BRANCHES**2, BRANCHES, 1):
        node = Column(rows.fresh("search_node"), INTEGER)
        # Not the slot itself, whose quotient could round to just under a whole number.
        middle = slots.slot + 0.5
        parent = floor(middle / (width * BRANCHES))
        branch = floor(middle / width) - parent * BRANCHES
        highest = {f"highest_{i}": ALL_ROWS.max(slots.edge, branch.eq(i)) for i in range(BRANCHES)}
        if found is ZERO:
            keys, nodes = list(slots.keys), edges
        else:
            keys, nodes = [*slots.keys, node.name], edges.add({node.name: whole(parent)})
            rows = rows.select(kept, {node.name: whole(found)})
        nodes, limits = grouped(nodes, keys, **highest)
        rows = side.joined(rows, nodes, keys)
        # Past the last edge, this leads to a number that no slot has.
        chosen: Term = lift(BRANCHES**3)
        for number, limit in reversed(list(enumerate(limits))):
            chosen = when(x <= limit, number, chosen)
        found = chosen if found is ZERO else node * BRANCHES + chosen
    is_edge = any_of(x.eq(limit) for limit in limits)
    own = when(present(x), 2 * found + when(is_edge, 1, 0), MISSING)
    return rows.select([name for name in kept if name != x.name], {cell.name: whole(own)})


def _with_gaps(
    table: Table, keys: Sequence[str], weight: Column, cells: Cells
) -> tuple[Table, Term]:
    """How far the two cumulative shares lie apart at either end of each current cell."""
    is_value = cells.cell > MISSING
    table, (negated, own) = named(
        table, negated_cell=-cells.cell, weight_of_values=when(is_value, weight, 0)
    )
    table, total = with_sum(table, keys, own)
    through = Column(table.fresh("weight_through"), FLOAT)
    windows = {through.name: WindowColumn(Frame.THROUGH, own.name)}
    table = table.ordered(keys, [negated.name], windows, FEW_ROWS)
    ahead = through / total - coalesce(cells.after, 1)
    behind = coalesce(cells.before, 1) - (through - own) / total
    return table, when(is_value, greatest(abs(ahead), abs(behind)))
