"""`time`, `every` and `window`: the period that each row lies in, and the windows that hold it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

from dfmetrics.backends.calendar import Length, period_start, with_seconds
from dfmetrics.backends.source import Source
from dfmetrics.ir.functions import floor, present
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import Column, Term
from dfmetrics.plan.table import T

MOST_PERIODS = 10_000
_UNITS = {
    "s": Length(1, "s"),
    "m": Length(60, "s"),
    "h": Length(3600, "s"),
    "d": Length(1, "d"),
    "w": Length(1, "w"),
    "mo": Length(1, "mo"),
    "q": Length(3, "mo"),
    "y": Length(12, "mo"),
}


@dataclass(frozen=True, eq=False)
class Periods:
    title: str
    start: Column
    every: Length
    # How many periods a window has.
    span: int = 1

    @property
    def columns(self) -> list[str]:
        """Those that `in_windows` reads."""
        return [self.start.name]

    def in_windows(self, table: T, calendar: T | None = None) -> T:
        """Each row once for each window that holds it, with `start` that of its last period.

        A window ends at each period in which `calendar`, or else the table, has a row. Rows with
        no time stay apart.
        """
        if self.span == 1:
            return table
        start, held = self.start.name, table.fresh("period_number")
        ends = (calendar or table).group([start], {table.fresh("period_rows"): ALL_ROWS.sum(1)})
        ends, last = self._numbered(ends)
        ends, back = _counted(ends, self.span)
        ends = ends.where((back < self.span) & (present(last) | back.eq(0)))
        windows = ends.select([start], {held: last - back})
        rest = [name for name in table.columns if name != start]
        table, own = self._numbered(table)
        return table.select(rest, {held: own}).join(windows, [held])

    def _numbered(self, table: T) -> tuple[T, Term]:
        """Periods that follow each other have numbers that do. Months need the rounding."""
        table, seconds = with_seconds(table, self.start, self.every)
        return table, floor((seconds - self.every.origin) / self.every.seconds + 0.5)


def _counted(table: T, times: int) -> tuple[T, Term]:
    """Each row at least so many times, and the copy's number. Two short repeats keep SQL short."""
    side = math.isqrt(times - 1) + 1
    ones, tens = table.fresh("copy_number"), table.fresh("copy_number")
    return table.repeat(ones, side).repeat(tens, side), Column(tens) * side + Column(ones)


def periods_of(source: Source, time: Any, every: Any, window: Any = None) -> Periods | None:
    """None if the rows are not to be grouped by time. It must come before `source.read()`."""
    if every is None:
        if window is not None:
            raise ValueError(
                'dfmetrics: window needs every, the step between windows, such as "1d"'
            )
        if time is not None:
            source.column("time", time)
        return None
    if time is None:
        raise ValueError("dfmetrics: every needs time; pass the column of dates or timestamps")
    length = _length("every", every)
    span = 1 if window is None else _span(length, _length("window", window))
    start = source.column("time", period_start(source, time, length))
    return Periods(source.title(time), start, length, span)


def _length(argument: str, given: object) -> Length:
    parts = isinstance(given, str) and re.fullmatch(r"([1-9][0-9]{0,3})([a-z]+)", given)
    if not parts or parts[2] not in _UNITS:
        raise ValueError(
            f"dfmetrics: cannot read {argument}={given!r}; write a number from 1 to 9999 and one "
            f'of {", ".join(_UNITS)}, such as "1d" or "3mo"'
        )
    size, unit = _UNITS[parts[2]]
    return Length(int(parts[1]) * size, unit)


def _span(every: Length, window: Length) -> int:
    span, rest = divmod(window.seconds, every.seconds)
    if rest or (every.unit == "mo") != (window.unit == "mo"):
        raise ValueError(
            "dfmetrics: window must be a whole number of every's periods, and months go only with "
            'months; write, say, every="1d", window="28d"'
        )
    if span > MOST_PERIODS:
        raise ValueError(
            f"dfmetrics: window has {span:,} periods, and the limit is {MOST_PERIODS:,}; "
            "lengthen every"
        )
    return span
