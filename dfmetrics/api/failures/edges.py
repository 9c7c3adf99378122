"""From a feature's quantiles to edges that a person can read, such as 43300 for 43217.62."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Context
from typing import NamedTuple

from dfmetrics.api.failures.census import Tally
from dfmetrics.ir.datatypes import INTEGERS, Kind
from dfmetrics.ir.operations import Op

# An edge may move up by this part of the way to the nearer of its neighbours.
_LEEWAY = 0.02
_NARROW = {Kind.FLOAT32: Op.AS_FLOAT32, Kind.FLOAT16: Op.AS_FLOAT16}


class Edge(NamedTuple):
    value: float | str
    words: str


def number_edges(quantiles: Sequence[Tally], kind: Kind, *, exact: bool) -> list[Edge]:
    """The top of each range. With `exact`, each value is a range of its own."""
    values = sorted({each.number for each in quantiles})
    tops = {each.number for each in quantiles if each.is_edge or exact}
    edges = []
    for place, value in enumerate(values):
        if value in tops:
            neighbours = values[max(place - 1, 0) : place + 2]
            room = min((abs(value - other) for other in neighbours if other != value), default=0)
            leeway = _LEEWAY * room if math.isfinite(room) and not exact else 0
            edges.append(_rounded_up(value, leeway, kind))
    return edges


def _rounded_up(value: float, leeway: float, kind: Kind) -> Edge:
    """Never down, which would move all the rows that tie at the value into the next range."""
    stored = _NARROW[kind].definition.fold if kind in _NARROW else float
    assert stored is not None
    for digits in range(1, 18):
        for rounding in (ROUND_HALF_EVEN, ROUND_CEILING):
            short = float(Context(digits, rounding).create_decimal_from_float(value))
            edge = stored(short)
            assert isinstance(edge, float)
            if value <= edge <= value + leeway:
                return Edge(edge, _words(short, kind))
    return Edge(value, _words(value, kind))


def _words(number: float, kind: Kind) -> str:
    return str(int(number)) if kind in INTEGERS else repr(number + 0.0).removesuffix(".0")


def time_edges(quantiles: Sequence[Tally]) -> list[Edge]:
    """The start of each range but the first: a day, or as much more as tells them apart."""
    first, *starts = sorted(each.text for each in quantiles)
    lengths = (10, 16, 19) if first[4] == "-" else (5, 8)
    fitting = (n for n in lengths if len({text[:n] for text in (first, *starts)}) > len(starts))
    length = next(fitting, None)
    return [Edge(text[:length], text[:length]) for text in starts]
