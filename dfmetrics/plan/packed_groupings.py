"""Many groupings by keys that are small integers. Each scan groups by one number that packs them.

Engines group by such a number far faster than by the keys themselves, often without hashing.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from dfmetrics.ir.functions import coalesce, floor, total_of
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import ZERO, Column, Literal, Term
from dfmetrics.plan.many_groupings import covering_scans
from dfmetrics.plan.states import States
from dfmetrics.plan.table import T


def packed(keys: Sequence[str], sizes: Mapping[str, int]) -> Term:
    """The number whose digits are the keys. Each runs from 0 to below its size."""
    number: Term = Column(keys[0])
    for key in keys[1:]:
        number = number.apply(Op.MUL, Literal(sizes[key])).apply(Op.ADD, Column(key))
    return number


def packed_states(
    rows: T,
    states: States,
    groupings: Sequence[Sequence[str]],
    sizes: Mapping[str, int],
    number: str,
    group: str,
) -> T:
    """The states of each group. `number` has its grouping's place, and `group` its keys, packed."""
    scans, scan_of = covering_scans(groupings, sizes)
    scan = rows.fresh("scan_number")
    scan_keys = {rows.fresh("scan_key"): packed(keys, sizes) for keys in scans}
    table = states.of_rows_by_each(rows.add(scan_keys), [[name] for name in scan_keys], scan)
    own = [name for name in table.columns if name not in (*scan_keys, scan)]

    # A row for each grouping: its scan, and where each of its keys lies among that scan's digits.
    listed = {number: list(range(len(groupings))), scan: scan_of}
    found = (
        [_digit(key, scans[place], sizes) for key in keys]
        for keys, place in zip(groupings, scan_of, strict=True)
    )

    # Half a unit keeps a quotient that rounds down from losing a whole one.
    whole = total_of([coalesce(Column(name), 0) for name in scan_keys]) + 0.5
    own_key: Term = ZERO
    for digits in zip_longest(*found, fillvalue=_Digit(1, 1)):
        unit, base = Column(rows.fresh("digit_unit")), Column(rows.fresh("digit_base"))
        listed |= {unit.name: [d.unit for d in digits], base.name: [d.base for d in digits]}
        own_key = own_key * base + floor(whole / unit) - base * floor(whole / (unit * base))
    return table.join(rows.constants(listed), [scan]).select([*own, number], {group: own_key})


class _Digit(NamedTuple):
    """What a key's 1 is worth in a packed number, and how many values the key has."""

    unit: int
    base: int


def _digit(key: str, keys: Sequence[str], sizes: Mapping[str, int]) -> _Digit:
    return _Digit(math.prod(sizes[later] for later in keys[keys.index(key) + 1 :]), sizes[key])
