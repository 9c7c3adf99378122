"""The same terms for many groupings, from few scans of the rows.

Twelve columns and their pairs are 78 groupings, but 15 tables of four columns hold them all. Each
such table is read as states, which are copied once for each of its groupings and merged.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from dfmetrics.ir.functions import any_of, when
from dfmetrics.ir.stages import Order, Units
from dfmetrics.ir.terms import FALSE, NULL, Column, Term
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
    cells = {column.name for column in states.cells.values()}
    copy, tables = Column(rows.fresh("copy_number")), []
    for keys, members in covering_scans(groupings, sizes):
        table = states.of_rows(rows, keys)
        own = [name for name in table.columns if name not in keys or name in cells]
        place: Term = NULL
        for each, member in enumerate(members):
            place = when(copy.eq(each), member, place)
        wanted = {
            key: any_of(copy.eq(i) for i, member in enumerate(members) if key in groupings[member])
            for key in keys
        }
        terms = {shown[key]: when(test, Column(key)) for key, test in wanted.items()}
        tables.append(table.repeat(copy.name, len(members)).select(own, terms | {number: place}))
    # An empty table comes first, to give every key its type.
    typed = rows.select([], {name: Column(key) for key, name in shown.items()}).where(FALSE)
    return typed.stack(*tables)


def covering_scans(
    groupings: Sequence[Sequence[str]], sizes: Mapping[str, int]
) -> list[tuple[list[str], list[int]]]:
    """Each scan's keys, and the places of the groupings that it serves."""
    waiting = {place: frozenset(keys) for place, keys in enumerate(groupings)}
    scans = []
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
        members = [place for place, each in waiting.items() if each <= keys]
        waiting = {place: each for place, each in waiting.items() if not each <= keys}
        scans.append(([key for key in sizes if key in keys], members))
    return scans
