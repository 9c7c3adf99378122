"""Finds each current number's cell among the reference's slots, so that it can be counted.

The rows are neither sorted nor kept. A cell's number is twice its slot's, plus 1 for the edge.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

from dfmetrics.api.drift.sides import Side
from dfmetrics.api.drift.slots import MISSING, Slots
from dfmetrics.api.drift.steps import grouped, whole
from dfmetrics.ir.datatypes import INTEGER
from dfmetrics.ir.functions import any_of, coalesce, floor, present, when
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import ZERO, Column, Term, lift
from dfmetrics.plan.table import Table

# Each step of the search by joins chooses among this many ranges of slots.
BRANCHES = 11
# No slot has this number, which is that of the values past the last edge.
BEYOND = BRANCHES**3


def located(side: Side, rows: Table, x: Column, slots: Slots, cell: Column) -> Table:
    """The rows with their cell, by three joins with small tables. Any engine and group can."""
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
        chosen: Term = lift(BEYOND)
        for number, limit in reversed(list(enumerate(limits))):
            chosen = when(x <= limit, number, chosen)
        found = chosen if found is ZERO else node * BRANCHES + chosen
    is_edge = any_of(x.eq(limit) for limit in limits)
    own = when(present(x), 2 * found + when(is_edge, 1, 0), MISSING)
    return rows.select([name for name in kept if name != x.name], {cell.name: whole(own)})


def searched(side: Side, values: Mapping[int, Term], slots: Slots) -> tuple[Side, dict[int, Term]]:
    """Each column's cell as a term of the side's rows, in Polars, where all have one reference.

    A search among constant edges is several times faster than the joins.
    """
    from dfmetrics.backends.polars.streaming import rows_of, with_range

    # For each column, each cell by the highest number that is in it.
    by_top: dict[int, dict[float, int]] = {number: {} for number in values}
    edges = slots.table.where(slots.slot > MISSING)
    for number, slot, edge in rows_of(edges, [side.number.name, slots.slot.name, slots.edge.name]):
        by_top[number].setdefault(math.nextafter(edge, -math.inf), 2 * slot)
        by_top[number][edge] = 2 * slot + 1

    rows, cells = side.rows, {}
    for number, value in values.items():
        x, cell = rows.fresh("column_value"), Column(rows.fresh("cell_number"), INTEGER)
        rows = with_range(rows.add({x: value}), x, cell.name, by_top[number], 2 * BEYOND)
        cells[number] = whole(coalesce(cell, MISSING))
    return replace(side, rows=rows), cells
