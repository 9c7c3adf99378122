"""Lines through time, with their intervals as bands."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, datetime

import altair as alt

from dfmetrics.plot.labels import distinct, title_of
from dfmetrics.plot.parts import SIDE, colour_by, faceted, line_at
from dfmetrics.plot.results import Row, chosen, first_rows
from dfmetrics.plot.slices import Slices


def over_time(
    table: object,
    metrics: str | Sequence[str] | None = None,
    *,
    time: str | None = None,
    width: int = 2 * SIDE,
) -> alt.FacetChart:
    """A table with a row per period: a panel per metric, and a line per model and group.

    A metric that has an interval gets a band. A comparison is drawn as its differences.

    Args:
        table: The result of `dm.evaluate`, `dm.compare` or `dm.rollup`, by period.
        metrics: The metrics to draw. The default is all of them.
        time: The column of periods. The default is the last `by` column of dates or times.
        width: Of a panel, in pixels.
    """
    compared = {"metric", "difference", "p_value"} <= {*first_rows(table, 0).columns}
    own = ("metric", "difference", "low", "high", "p_value") if compared else ()
    report = _Periods(table, "evaluate", "model", "n", "n_dropped", *own)
    if compared:
        report.take_verdict()
    period = report.take_time(time)
    if period is None:
        raise ValueError(
            "dfmetrics: the table has no column of dates; make it with time and every, "
            "or name a column of numbers with time"
        )
    points = report.differences(metrics, period) if compared else report.values(metrics, period)

    names = distinct(point["line"] for point in points)
    is_dated = not report.schema[period].is_numeric()
    scale = alt.Scale(type="utc") if is_dated else alt.Scale(zero=False, nice=False)
    x = alt.X("time:T" if is_dated else "time:Q", title=title_of(period), scale=scale)
    colour = colour_by("line", names, report.legend).legend(symbolOpacity=1)
    base = alt.Chart().encode(x=x, color=colour)
    title = "Difference from the baseline" if compared else None
    y = alt.Y("value:Q", title=title, scale=alt.Scale(zero=compared, padding=5))
    tooltip = ["line:N", "period:N", "value:Q", "low:Q", "high:Q", "n:Q"]
    layers = [
        base.mark_line(strokeWidth=1.5).encode(y=y),
        # Dots show where periods are missing, and a period that has no neighbour.
        base.mark_circle(size=14, opacity=1).encode(y=y, tooltip=tooltip),
    ]
    if any("low" in point for point in points):
        band = base.mark_area(opacity=0.2).encode(y=alt.Y("low:Q", title=title), y2="high:Q")
        layers.insert(0, band)
    if compared:
        layers.insert(0, line_at(y=0))
    chart = alt.LayerChart(
        data={"values": [point | {"place": place} for place, point in enumerate(points)]},
        layer=layers,
        width=width,
        height=SIDE * 0.6,
    )
    panels: alt.FacetChart = faceted(chart, "metric", None, 1).resolve_scale(y="independent")
    return panels


class _Periods(Slices):
    limit, remedy = 20_000, "filter it first, or take longer periods"

    @property
    def legend(self) -> str:
        return f"{self.title}, model" if self.keys else "model"

    def values(self, metrics: str | Sequence[str] | None, period: str) -> list[Row]:
        return [
            self._at(period, row, name, value=name, **self.interval(name))
            for name in chosen(metrics, self.metrics)
            for row in self.rows
            if row[period] is not None
        ]

    def differences(self, metrics: str | Sequence[str] | None, period: str) -> list[Row]:
        own = self.own
        return [
            self._at(period, row, name, value=own["difference"], low=own["low"], high=own["high"])
            for name, rows in self.by_metric(metrics).items()
            for row in rows
            if row[period] is not None
        ]

    def _at(self, period: str, row: Row, metric: str, **columns: str) -> Row:
        point = self.point(row, metric, n=self.own["n"], **columns)
        line = f"{point['group']}, {point['model']}" if self.keys else point["model"]
        return point | {"line": line, "time": _position(row[period]), "period": str(row[period])}


def _position(period: date | float) -> str | float:
    """A time as its own clock shows it, so that the reader's time zone does not move it."""
    if isinstance(period, datetime):
        return period.replace(tzinfo=None).isoformat() + "Z"
    return f"{period}T00:00:00Z" if isinstance(period, date) else float(period)
