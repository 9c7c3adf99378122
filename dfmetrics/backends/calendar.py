"""Each engine's expression for the period that holds a time.

Periods are counted from 1970-01-01, and weeks from the Monday after it. No setting of a session
moves them: SQL engines read a time that has a zone in UTC, and Polars in its column's own zone.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from dfmetrics.backends.source import Source
from dfmetrics.backends.sql.templates import Form
from dfmetrics.hints import Sql, pl
from dfmetrics.ir.datatypes import FLOAT, Kind
from dfmetrics.ir.terms import Column, Option, Term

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


# Cutting dates into days would take as long as the rest of a report. The start must still be a
# column of its own, since windows overwrite it, and the time may also be the cluster.
_ONE_DAY = Length(1, "d")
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


def period_start(source: Source, time: Any, every: Length) -> Any:
    """The engine's expression for the start of the period that holds a time."""
    dtype = source.column("time", time).dtype
    start: object = None
    if dtype is None or dtype.kind is Kind.OTHER:
        if source.engine == "Polars":
            start = _in_polars(source, time, every)
        elif source.engine == "duckdb":
            spelt, is_cut = _as_sql(source, time), every == _ONE_DAY and source.holds_dates(time)
            start = Sql(spelt if is_cut else _in_duckdb(spelt, every))
        else:
            start = Sql(_in_warehouse(_SPELLINGS[source.engine], _as_sql(source, time), every))
    if start is None:
        raise ValueError(
            "dfmetrics: with every, time must hold dates or timestamps; parse or cast it, or group "
            "steps with by"
        )
    return start


def with_seconds(table: Any, start: Column, every: Length) -> tuple[Any, Term]:
    """The table, and each period's start in seconds since 1970, on the clock that cut it."""
    name = table.fresh("period_seconds")
    if hasattr(table, "dialect"):
        engine = table.dialect.name
        seconds = "EPOCH({0})" if engine == "duckdb" else _SPELLINGS[engine].seconds
        text = table.sql.fill(Form.DOUBLE, seconds.format(start.name))
        # An option is printed as it stands.
        return table.add({name: Option(text)}), Column(name, FLOAT)
    x = pl.col(start.name)
    if every.unit != "s" and getattr(table.frame.collect_schema()[start.name], "time_zone", None):
        x = x.dt.replace_time_zone(None)
    frame = table.frame.with_columns(x.dt.epoch("s").cast(pl.Float64).alias(name))
    return type(table)(frame, [*table.columns, name], table.names), Column(name, FLOAT)


def _as_sql(source: Any, time: Any) -> str:
    if not hasattr(source, "frame"):
        return str(source.spelt(time))
    # A Spark column has no text, so the frame gets it under a name.
    name = source.names.fresh("dfmetrics_time")
    source.frame = source.frame.withColumn(name, source._column(time))
    return str(name)


def _in_polars(source: Any, time: Any, every: Length) -> pl.Expr | None:
    from dfmetrics.backends.polars.frames import as_expression

    x = as_expression(time)
    dtype = source.own_type(time)
    if dtype not in (pl.Date, pl.Datetime):
        return None
    if every == _ONE_DAY and dtype == pl.Date:
        return x.cast(pl.Date)
    zone, length = getattr(dtype, "time_zone", None), f"{every.size}{every.unit}"
    if every.unit == "s":
        # Elapsed time, so that the hour which a change of clocks repeats is two periods.
        instant = x.dt.convert_time_zone("UTC") if zone else x.cast(pl.Datetime)
        start = instant.dt.truncate(length)
        return start.dt.convert_time_zone(zone) if zone else start
    start = (x.dt.replace_time_zone(None) if zone else x).dt.truncate(length)
    if not zone:
        return start
    # Where clocks change at midnight, a day has two of them or none.
    candidates = (
        each.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
        for each in (start, start.dt.offset_by("1h"))
    )
    return pl.coalesce(candidates)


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


def _in_warehouse(spell: _Spellings, time: str, every: Length) -> str:
    seconds = spell.seconds.format(time)
    if every.unit == "mo":
        day = spell.day.format(f"FLOOR({seconds} / {DAY})")
        month = f"((EXTRACT(YEAR FROM {day}) - 1970) * 12 + EXTRACT(MONTH FROM {day}) - 1)"
        first = f"FLOOR({month} / {every.size}e0) * {every.size}"
        return spell.month.format(first)
    number = f"FLOOR(({seconds} - {every.origin}) / {every.seconds})"
    first = f"({number} * {every.seconds} + {every.origin})"
    return spell.time.format(first) if every.unit == "s" else spell.day.format(f"{first} / {DAY}")
