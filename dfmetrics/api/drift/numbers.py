"""Bins for numbers and the Kolmogorov-Smirnov statistic, from each side's weight in each cell."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dfmetrics.api.drift.distances import Bins, Counted
from dfmetrics.api.drift.sides import Counts
from dfmetrics.api.drift.slots import MISSING, NUDGE, Slots, slots_per_bin
from dfmetrics.api.drift.steps import FEW_ROWS, grouped, named, whole, with_sum
from dfmetrics.ir.datatypes import FLOAT
from dfmetrics.ir.functions import coalesce, floor, greatest, when
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import Column, Term
from dfmetrics.plan.table import Frame, Table, WindowColumn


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


def _cells(slots: Slots, cell: Column, bins: int) -> Cells:
    copy = Column(slots.table.fresh("is_edge"), FLOAT)
    is_edge, through, inner = copy > 0, slots.below + slots.weight, slots.below_edge - slots.below
    bin_number = floor((slots.slot + 0.5) / slots_per_bin(bins))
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
