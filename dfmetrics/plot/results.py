"""Reads a result table, and tells its own columns from those that name a group."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

import polars as pl

from dfmetrics.backends.engines import source_of
from dfmetrics.backends.polars.frames import ArrowSource, PandasSource, PolarsSource
from dfmetrics.errors import unknown
from dfmetrics.plot.labels import group_name, title_of

# Vega-Lite reads dots and brackets in a field's name as a path, and Altair reads colons as types.
# So every field has a name of ours, and a user's names appear only as values and titles.
Row = dict[str, Any]


class Result:
    """A result's rows, with its own columns told from those that name a group."""

    limit, remedy = 20_000, "filter it first"

    def __init__(self, table: object, maker: str, *names: str) -> None:
        frame = first_rows(table, self.limit + 1)
        self.columns, self.maker = frame.columns, maker
        self.own = {name: self.find(name) for name in names}
        if frame.height > self.limit:
            raise ValueError(
                f"dfmetrics: a table of over {self.limit:,} rows is too large to draw; "
                + self.remedy
            )
        self.rows, self.schema = frame.to_dicts(), frame.schema
        first = min(map(self.columns.index, self.own.values()))
        later = {
            name: frame.schema[name]
            for name in self.columns[first:]
            if name not in self.own.values() and not frame.schema[name].is_nested()
        }
        self.numbers = [n for n, dtype in later.items() if dtype.is_numeric() or dtype == pl.Null]
        # Text added at the end names a group too, such as a model's name on stacked curves.
        self.keys = self.columns[:first] + [name for name in later if name not in self.numbers]

    def find(self, name: str) -> str:
        """One of our columns, which has a suffix where a `by` column took its name."""
        found = [each for each in self.columns if re.fullmatch(re.escape(name) + "(_1)*", each)]
        if not found:
            raise ValueError(
                f"dfmetrics: the table has no column {name!r}; pass the result of dm.{self.maker}"
            )
        return found[-1]

    def take_time(self, name: str | None) -> str | None:
        """The column of periods, which then names no group. By default, the last one of dates."""
        dated = [key for key in self.keys if self.schema[key] in (pl.Date, pl.Datetime)]
        if name is not None and name not in self.keys:
            raise unknown("time column", name, self.keys)
        if name is not None and name not in dated and not self.schema[name].is_numeric():
            raise ValueError(f"dfmetrics: time must hold dates, times or numbers; convert {name!r}")
        time = name or (dated[-1] if dated else None)
        self.keys = [key for key in self.keys if key != time]
        return time

    @property
    def title(self) -> str:
        return title_of(", ".join(self.keys))

    def label(self, row: Row) -> str:
        return ", ".join(group_name(row[key]) for key in self.keys)


def first_rows(table: Any, rows: int) -> pl.DataFrame:
    """The first rows, so that a huge lazy result is never fetched whole."""
    source = source_of(table)
    if source.engine == "spark":
        return pl.DataFrame(table.limit(rows).toArrow())
    if not isinstance(source, PolarsSource):
        return pl.DataFrame(table.limit(rows).pl())
    if isinstance(source, PandasSource):
        return pl.from_pandas(table.head(rows))
    frame = pl.DataFrame(table.slice(0, rows)) if isinstance(source, ArrowSource) else table
    return frame.lazy().head(rows).collect()


def point_of(row: Row, group: str, **columns: str) -> Row:
    """A row's numbers under our names. JSON has no NaN or infinity, so those are missing."""
    numbers = {
        name: float(row[column]) if row[column] is not None and math.isfinite(row[column]) else None
        for name, column in columns.items()
    }
    return {"group": group, **numbers}


def chosen(metrics: str | Sequence[str] | None, known: list[str]) -> list[str]:
    names = known if metrics is None else [metrics] if isinstance(metrics, str) else list(metrics)
    for name in names:
        if name not in known:
            raise unknown("metric", name, known)
    return names
