"""The pieces that several charts share."""

from __future__ import annotations

from typing import Any

import altair as alt

from dfmetrics.plot.results import Row

SIDE = 300


def chart_of(points: list[Row]) -> alt.Chart:
    return alt.Chart({"values": points})


def colour_by(field: str, names: list[str], title: str | None) -> alt.Color:
    scale = alt.Scale(domain=names, scheme="tableau10" if len(names) <= 10 else "tableau20")
    return alt.Color(f"{field}:N", title=title, scale=scale)


def line_at(**place: float) -> alt.Chart:
    """A rule across the panel, at a value of `x` or of `y`."""
    channels: dict[str, Any] = {axis: alt.datum(value) for axis, value in place.items()}
    line: alt.Chart = alt.Chart().mark_rule(color="gray").encode(**channels)
    return line


def over_diagonal(chart: alt.Chart, low: float = 0, high: float = 1) -> alt.LayerChart:
    ends = chart_of([{"end": low}, {"end": high}]).encode(x="end:Q", y="end:Q")
    diagonal = ends.mark_line(color="gray", strokeDash=[4, 4], strokeWidth=1)
    return alt.LayerChart(layer=[diagonal, chart])


def faceted(
    chart: alt.Chart | alt.LayerChart, field: str, title: str | None, columns: int = 3
) -> alt.FacetChart:
    in_order = alt.EncodingSortField("place", op="min")
    header = alt.Header(labelFontSize=12, labelFontWeight="bold")
    return chart.facet(
        alt.Facet(f"{field}:N", title=title, sort=in_order, header=header), columns=columns
    )
