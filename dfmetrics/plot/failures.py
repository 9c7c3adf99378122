"""Dots with error bars: weak slices, and each group against a reference."""

from __future__ import annotations

from collections.abc import Sequence

import altair as alt

from dfmetrics.plot.labels import inert
from dfmetrics.plot.parts import SIDE, line_at
from dfmetrics.plot.results import Result, point_of
from dfmetrics.plot.slices import Slices


def weak_slices(table: object) -> alt.LayerChart:
    """A `dm.find_slices` table: how much worse each finding is, the weightiest at the top.

    Args:
        table: The result of `dm.find_slices`.
    """
    fields = ("n", "value", "difference", "low", "high", "p_value")
    found = Result(table, "find_slices", "slice", "share", *fields)
    other = "the baseline" if "baseline" in found.columns else "the other rows"
    points = [
        point_of(
            row,
            f"{inert(row[found.own['slice']])} ({row[found.own['share']]:.1%})",
            **{field: found.own[field] for field in fields},
        )
        for row in found.rows
    ]
    base = alt.Chart().encode(
        y=alt.Y("group:N", title=None, sort=None, axis=alt.Axis(labelLimit=2 * SIDE)),
        tooltip=["group:N", *(f"{field}:Q" for field in fields)],
    )
    title, scale = f"Difference from {other}", alt.Scale(zero=True, padding=10)
    bars = base.mark_rule(strokeWidth=1.5).encode(x=alt.X("low:Q", title=title), x2="high:Q")
    dots = base.mark_point(size=50, opacity=1, filled=True).encode(
        x=alt.X("difference:Q", title=title, scale=scale)
    )
    return alt.LayerChart(
        layer=[line_at(x=0), bars, dots],
        data={"values": points},
        title="Weak slices, and their share of the rows" if points else "No weak slice was found",
        width=SIDE,
        height=24 * max(len(points), 1),
    )


def disparity(
    table: object, metrics: str | Sequence[str] | None = None, *, ratio: bool = False
) -> alt.FacetChart:
    """A `dm.disparity` table: each group's difference from the reference, with error bars.

    Args:
        table: The result of `dm.disparity`.
        metrics: The metrics to draw, a panel for each. The default is all of them.
        ratio: Draws the ratio to the reference instead.
    """
    names = ("ratio", "ratio_low", "ratio_high") if ratio else ("difference", "low", "high")
    report = Slices(table, "disparity", "model", "metric", "reference", "p_value", *names)
    columns = {end: report.own[n] for end, n in zip(("value", "low", "high"), names, strict=True)}
    points = [
        report.point(row, name, p_value=report.own["p_value"], **columns)
        for name, rows in report.by_metric(metrics).items()
        for row in rows
    ]
    title = "Ratio to the reference" if ratio else "Difference from the reference"
    return report.panels(points, line_at(x=1 if ratio else 0), title=title)
