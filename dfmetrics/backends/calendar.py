"""Each engine's expression for the period that holds a time.

Periods are counted from 1970-01-01, and weeks from the Monday after it. No setting of a session
moves them: SQL engines read a time that has a zone in UTC, and Polars in its column's own zone.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from dfmetrics.backends.source import Source
from dfmetrics.hints import Sql, pl
from dfmetrics.ir.datatypes import Kind

DAY = 86_400
# Of the Gregorian calendar, on average.
MONTH = 2_629_746
_FIRST_MONDAY = 4 * DAY


class Length(NamedTuple):
    """So many of a unit, which is "s", "d", "w" or "mo". Days are those of the calendar."""

    size: int
    unit: str

    @property
    def seconds(self) -> int:
        return self.size * {"s": 1, "d": DAY, "w": 7 * DAY, "mo": MONTH}[self.unit]

    @property
    def origin(self) -> int:
        return _FIRST_MONDAY if self.unit == "w" else 0


class _Spellings(NamedTuple):
    # From a date or a time to the seconds since 1970.
    seconds: str
    # From whole seconds, days and months since 1970 to a time without a zone, or a date.
    time: str
    day: str
    month: str


_SPELLINGS = {
    "postgres": _Spellings(
        "EXTRACT(EPOCH FROM {0})",
        "(TIMESTAMP '1970-01-01' + {0} * INTERVAL '1 second')",
        "(DATE '1970-01-01' + CAST({0} AS INT))",
        "CAST(DATE '1970-01-01' + {0} * INTERVAL '1 month' AS DATE)",
    ),
    "spark": _Spellings(
        "(CASE WHEN TYPEOF({0}) = 'timestamp' THEN UNIX_SECONDS(CAST({0} AS TIMESTAMP)) ELSE"
        " TIMESTAMPDIFF(MICROSECOND, TIMESTAMP_NTZ '1970-01-01', CAST({0} AS TIMESTAMP_NTZ)) / 1e6"
        " END)",
        "(TIMESTAMP_NTZ '1970-01-01' + {0} * INTERVAL '1' SECOND)",
        "DATE_FROM_UNIX_DATE(CAST({0} AS INT))",
        "ADD_MONTHS(DATE '1970-01-01', CAST({0} AS INT))",
    ),
    "clickhouse": _Spellings(
        "(toUnixTimestamp64Micro(toDateTime64({0}, 6, 'UTC')) / 1000000)",
        "toDateTime64(toInt64({0}), 0, 'UTC')",
        "addDays(toDate32('1970-01-01'), toInt32({0}))",
        "addMonths(toDate32('1970-01-01'), toInt32({0}))",
    ),
    "bigquery": _Spellings(
        "UNIX_SECONDS(CAST({0} AS TIMESTAMP))",
        "DATETIME(TIMESTAMP_SECONDS(CAST({0} AS INT64)))",
        "DATE_FROM_UNIX_DATE(CAST({0} AS INT64))",
        "DATE_ADD(DATE '1970-01-01', INTERVAL CAST({0} AS INT64) MONTH)",
    ),
    "snowflake": _Spellings(
        "DATE_PART(EPOCH_SECOND, {0})",
        "TO_TIMESTAMP_NTZ(CAST({0} AS BIGINT))",
        "DATEADD(DAY, {0}, DATE '1970-01-01')",
        "DATEADD(MONTH, {0}, DATE '1970-01-01')",
    ),
}


def period_of(source: Source, time: Any, every: Length) -> tuple[Any, Any]:
    """Expressions for a period's start, and for about that time in seconds, on its own clock."""
    refusal = ValueError(
        "dfmetrics: with every, time must hold dates or timestamps; parse or cast it, or group "
        "steps with by"
    )
    dtype = source.column("time", time).dtype
    if dtype is not None and dtype.kind is not Kind.OTHER:
        raise refusal
    if source.engine == "Polars":
        if (found := _in_polars(source, time, every)) is None:
            raise refusal
        return found
    text = _as_sql(source, time)
    if source.engine == "duckdb":
        start = _in_duckdb(text, every)
        return Sql(start), Sql(f"EPOCH({start})")
    start, seconds = _in_warehouse(_SPELLINGS[source.engine], text, every)
    return Sql(start), Sql(seconds)


def _as_sql(source: Any, time: Any) -> str:
    if not hasattr(source, "frame"):
        return str(source.spelt(time))
    # A Spark column has no text, so the frame gets it under a name.
    name = source.names.fresh("dfmetrics_time")
    source.frame = source.frame.withColumn(name, source._column(time))
    return str(name)


def _in_polars(source: Any, time: Any, every: Length) -> tuple[Any, Any] | None:
    from dfmetrics.backends.polars.frames import _expression

    x = _expression(time)
    (dtype,) = source._frame([x]).select(x).collect_schema().dtypes()
    if dtype not in (pl.Date, pl.Datetime):
        return None
    zone, length = getattr(dtype, "time_zone", None), f"{every.size}{every.unit}"
    if every.unit == "s":
        # Elapsed time, so that the hour which a change of clocks repeats is two periods.
        instant = x.dt.convert_time_zone("UTC") if zone else x.cast(pl.Datetime)
        start = instant.dt.truncate(length)
        return start.dt.convert_time_zone(zone) if zone else start, start.dt.epoch("s")
    start = (x.dt.replace_time_zone(None) if zone else x).dt.truncate(length)
    if not zone:
        return start, start.dt.epoch("s")
    # Where clocks change at midnight, a day has two of them or none.
    candidates = (
        each.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
        for each in (start, start.dt.offset_by("1h"))
    )
    return pl.coalesce(candidates), start.dt.epoch("s")


def _in_duckdb(time: str, every: Length) -> str:
    """TIME_BUCKET keeps the type, and counts from January 2000 or from that year's first Monday."""
    if every.unit == "mo":
        unit, size, shift = "MONTH", every.size, -360
    elif every.unit == "s":
        unit, size, shift = "SECOND", every.size, -10_959 * DAY
    else:
        unit, size, shift = "DAY", every.seconds // DAY, every.origin // DAY - 10_959
    offset = f", INTERVAL {shift % size} {unit}" if shift % size else ""
    return f"TIME_BUCKET(INTERVAL {size} {unit}, {time}{offset})"


def _in_warehouse(spell: _Spellings, time: str, every: Length) -> tuple[str, str]:
    seconds = spell.seconds.format(time)
    if every.unit == "mo":
        day = spell.day.format(f"FLOOR({seconds} / {DAY})")
        month = f"((EXTRACT(YEAR FROM {day}) - 1970) * 12 + EXTRACT(MONTH FROM {day}) - 1)"
        first = f"FLOOR({month} / {every.size}e0) * {every.size}"
        return spell.month.format(first), f"{first} * {MONTH}"
    number = f"FLOOR(({seconds} - {every.origin}) / {every.seconds})"
    first = f"({number} * {every.seconds} + {every.origin})"
    start = spell.time.format(first) if every.unit == "s" else spell.day.format(f"{first} / {DAY}")
    return start, first
