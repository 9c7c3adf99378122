"""The pieces that several charts share."""

from __future__ import annotations

import altair as alt

from dfmetrics.plot.results import Row

SIDE = 300


def chart_of(points: list[Row]) -> alt.Chart:
    return alt.Chart({"values": points})


def colour_by(field: str, names: list[str], title: str | None) -> alt.Color:
    scale = alt.Scale(domain=names, scheme="tableau10" if len(names) <= 10 else "tableau20")
    return alt.Color(f"{field}:N", title=title, scale=scale)


def faceted(
    chart: alt.Chart | alt.LayerChart, field: str, title: str | None, columns: int = 3
) -> alt.FacetChart:
    in_order = alt.EncodingSortField("place", op="min")
    header = alt.Header(labelFontSize=12, labelFontWeight="bold")
    return chart.facet(
        alt.Facet(f"{field}:N", title=title, sort=in_order, header=header), columns=columns
    )
