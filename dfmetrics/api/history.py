"""The scale of each series, from the errors of a naive forecast on its training history."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from dfmetrics.api.findings import Finding, refusing, totals
from dfmetrics.backends.engines import source_of
from dfmetrics.backends.source import Source
from dfmetrics.formulas.draft import Draft
from dfmetrics.formulas.options import constant, count
from dfmetrics.formulas.roles import NUMBER
from dfmetrics.ir.datatypes import FLOAT
from dfmetrics.ir.functions import checked, misuse, present, text
from dfmetrics.ir.labels import is_text, join_key
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import TRUE, Column
from dfmetrics.plan.table import Frame, Lag, Marks, Table, WindowColumn


class History:
    """A window is a series, or a series and one of its cutoffs. It has a scale, and is a unit."""

    def __init__(self, source: Source, request: Mapping[str, Any]) -> None:
        self.past = source_of(request["history"], "history")
        source.adopt("history", self.past)
        self.season = int(constant(count(request.get("season", 1), "season"), "season", "[1, inf)"))
        if "y_true" not in request:
            raise ValueError("dfmetrics: history needs its column of values; pass y_true")
        # These defaults are the names that Nixtla's libraries use.
        series, time = request.get("series", "unique_id"), request.get("time", "ds")
        self.series, self.time = source.column("series", series), source.column("time", time)
        self.cutoff = source.column("cutoff", request["cutoff"]) if "cutoff" in request else None
        self.past_series = self.past.column("history's series", series)
        self.past_time = self.past.column("history's time", time)
        self.past_value = self.past.column("history's y_true", request["y_true"])
        times = (self.time, self.past_time, self.cutoff)
        if (
            len({(is_text(x), x.apply(Op.IS_STRING)) for x in times if x is not None and x.dtype})
            > 1
        ):
            raise ValueError(
                "dfmetrics: time and cutoff must be of one type in both tables; cast them"
            )
        self.unit = (
            self.series if self.cutoff is None else Column(source.names.fresh("window_number"))
        )
        self._scales: dict[int, Column] = {}

    def scale(self, exponent: int) -> Column:
        """The column of the mean of a naive forecast's absolute errors, each to this power."""
        if exponent not in self._scales:
            self._scales[exponent] = Column(self.past.names.fresh("naive_error"), FLOAT)
        return self._scales[exponent]

    def joined(self, rows: Table) -> Table:
        """The rows, each with its window's scales and number."""
        series = join_key(self.series, self.past_series)
        key, first = (
            rows.column_for(series, "series_key"),
            rows.column_for(self.time, "first_forecast"),
        )
        by = [key.name] + ([] if self.cutoff is None else [self.cutoff.name])
        rows = rows.add({key.name: series})
        windows = rows.group(by, {first.name: ALL_ROWS.min(self.time)})
        if self.cutoff is not None:
            rank = {self.unit.name: WindowColumn(Frame.RANK)}
            windows = windows.ordered([], by, rank, Marks(few_rows=True))
        if not self._scales:
            return rows.join(windows, by)

        errors, error = self._naive_errors(key)
        known = self.past_time < first
        known &= TRUE if self.cutoff is None else self.past_time <= self.cutoff
        size, sums = (
            Column(rows.fresh("naive_count")),
            {n: Column(rows.fresh("naive_sum")) for n in self._scales},
        )
        aggregates = {
            total.name: ALL_ROWS.sum(error**2 if n == 2 else error) for n, total in sums.items()
        }
        training = errors.join(windows, [key.name]).where(known & present(error))
        summed = training.group(by, aggregates | {size.name: ALL_ROWS.sum(1)})
        windows = windows.join(summed, by)
        table, (found, wanted) = totals(
            windows, has_history=ALL_ROWS.any(present(size)), has_windows=ALL_ROWS.any(TRUE)
        )
        message = "no series has over a season of history before it; check series, time and season"
        windows = refusing(windows, [Finding(table, misuse(wanted & ~found, message))])
        scales = {column.name: sums[n] / size for n, column in self._scales.items()}
        return rows.join(
            windows.select(by + [self.unit.name] * (self.cutoff is not None), scales), by
        )

    def _naive_errors(self, key: Column) -> tuple[Table, Column]:
        """Each row of the history, with how far it is from the value one season of rows before."""
        past: Table = self.past.read()
        with Draft() as draft:
            number = draft.read(self.past_value, "history's y_true", NUMBER)
            readable = ~draft.finish(number, per_row=True).screen()[0]
        value, earlier, error = (
            Column(past.fresh(f"past_{x}"), FLOAT) for x in ("value", "season", "error")
        )
        time, previous = self.past_time, past.column_for(self.past_time, "previous_time")
        columns = {key.name: join_key(self.past_series, self.series), value.name: number}
        past = past.where(readable & present(time)).select([time.name], columns)
        lags = {earlier.name: Lag(value.name, self.season), previous.name: Lag(time.name, 1)}
        twice = "history has two rows of the series ", text(key), " at one time; keep one"
        past = past.lagged([key.name], time.name, lags).where(
            ~checked([misuse(time.eq(previous), *twice)])
        )
        return past.select([key.name, time.name], {error.name: abs(value - earlier)}), error
