"""The same terms for many groupings, from few scans of the rows.

Twelve columns and their pairs are 78 groupings, but 15 tables of four columns hold them all. Each
such table is read as states, which are joined to a list of its groupings and merged.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from dfmetrics.ir.functions import any_of, when
from dfmetrics.ir.stages import Order, Units
from dfmetrics.ir.terms import Column, Term
from dfmetrics.plan.states import States, Unmergeable
from dfmetrics.plan.table import T

# One scan fills at most this many groups, unless a single grouping has more.
MOST_GROUPS = 4000
# Fewer are planned and read faster one by one.
FEWEST_GROUPINGS = 5


def shared_states(rows: T, outputs: Mapping[str, Term]) -> States | None:
    """None where the terms do not merge, or have a state for each score or cluster."""
    if any({Order, Units} & term.node_types for term in outputs.values()):
        return None
    try:
        return States(outputs, rows.names)
    except Unmergeable:
        return None


def states_by_grouping(
    rows: T,
    states: States,
    groupings: Sequence[Sequence[str]],
    sizes: Mapping[str, int],
    number: str,
    shown: Mapping[str, str],
) -> T:
    """The states of each group, with its grouping's place in the column `number`.

    `sizes` has each key's count of values. `shown` names each key's new column, which is NULL in
    the groupings that lack it.
    """
    # Every scan has the cells, so a key that is one needs no room in it.
    cells = {column.name for column in states.cells.values()}
    needed = [[key for key in each if key not in cells] for each in groupings]
    scans, scan_of = covering_scans(needed, sizes)
    scan = rows.fresh("scan_number")
    table = states.of_rows_by_each(rows, scans, scan)
    own = [name for name in table.columns if name in cells or name not in (*shown, scan)]

    # A row for each grouping: its scan, and the numbers of its keys.
    numbers = {key: i for i, key in enumerate(shown, 1)}
    by_slot = zip_longest(*([numbers[key] for key in each] for each in groupings), fillvalue=0)
    slots = {rows.fresh("key_number"): list(each) for each in by_slot}
    listed = rows.constants({number: range(len(groupings)), scan: scan_of, **slots})
    masked = {
        name: when(any_of(Column(slot).eq(numbers[key]) for slot in slots), Column(key))
        for key, name in shown.items()
    }
    return table.join(listed, [scan]).select([*own, number], masked)


def covering_scans(
    groupings: Sequence[Sequence[str]], sizes: Mapping[str, int]
) -> tuple[list[list[str]], list[int]]:
    """Each scan's keys, and for each grouping the place of the scan that serves it."""
    waiting = {place: frozenset(keys) for place, keys in enumerate(groupings)}
    scans: list[list[str]] = []
    scan_of = [0] * len(groupings)
    while waiting:
        widest = max(waiting.values(), key=len)
        keys = set(widest)
        while True:
            groups = math.prod(sizes[key] for key in keys)
            # How many more groupings each further key would serve.
            gains = dict.fromkeys((k for k in sizes if groups * sizes[k] <= MOST_GROUPS), 0)
            for lacking in (each - keys for each in waiting.values()):
                if len(lacking) == 1 and (key := min(lacking)) in gains:
                    gains[key] += 1
            if not any(gains.values()):
                break
            keys.add(max(gains, key=gains.__getitem__))
        for place in [place for place, each in waiting.items() if each <= keys]:
            scan_of[place] = len(scans)
            del waiting[place]
        scans.append([key for key in sizes if key in keys])
    return scans, scan_of
