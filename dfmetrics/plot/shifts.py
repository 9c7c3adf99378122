"""How far each column has drifted: bars, or a heat map through time."""

from __future__ import annotations

import re

import altair as alt

from dfmetrics.errors import unknown
from dfmetrics.plot.labels import distinct, group_name, text_of, title_of
from dfmetrics.plot.parts import SIDE, faceted
from dfmetrics.plot.results import Result, Row, point_of

# Each metric's title, and the least that its scale reaches, so that noise looks small.
_METRICS = {
    "psi": ("PSI", 0.25),
    "js_distance": ("Jensen-Shannon distance", 0.2),
    "ks": ("KS", 0.2),
    "null_rate": ("Share of NULLs", 0.1),
}


def drift(
    table: object, metric: str = "psi", *, time: str | None = None
) -> alt.Chart | alt.FacetChart:
    """A `dm.drift` table: a bar for each column, or by period a heat map. A group has a panel.

    The column that drifted most comes first.

    Args:
        table: The result of `dm.drift`.
        metric: "psi", "js_distance", "ks" or "null_rate".
        time: The column of periods. The default is the last `by` column of dates or times.
    """
    if metric not in _METRICS:
        raise unknown("metric", metric, _METRICS)
    result = Result(table, "drift", "column", "n", *_METRICS)
    period = result.take_time(time)
    points: list[Row] = [
        point_of(row, result.label(row), value=result.own[metric], n=result.own["n"])
        | {"column": text_of(row[result.own["column"]]), "place": place}
        | ({"period": _period_name(row[period])} if period else {})
        for place, row in enumerate(result.rows)
    ]
    ranked = sorted(points, key=lambda point: -(point["value"] or 0))
    title, least_reach = _METRICS[metric]
    domain = [0, max([least_reach, *(point["value"] or 0 for point in points)])]
    columns = alt.Scale(domain=distinct(point["column"] for point in ranked))
    base = alt.Chart({"values": points}, height=alt.Step(22)).encode(
        y=alt.Y("column:N", title=None, scale=columns),
        tooltip=["column:N", *["period:N"] * bool(period), "value:Q", "n:Q"],
    )
    chart: alt.Chart
    if period is None:
        length = alt.X("value:Q", title=title, scale=alt.Scale(domain=domain, nice=True))
        chart = base.mark_bar().encode(x=length).properties(width=SIDE)
    else:
        times = sorted({row[period] for row in result.rows}, key=lambda t: (t is None, t))
        periods = alt.Scale(domain=distinct(map(_period_name, times)))
        axis = alt.Axis(labelOverlap=True, labelAngle=-45)
        chart = base.mark_rect().encode(
            x=alt.X("period:O", title=title_of(period), scale=periods, axis=axis),
            color=alt.Color(
                "value:Q", title=title, scale=alt.Scale(domain=domain, scheme="oranges")
            ),
        )
        chart = chart.properties(width=min(2 * SIDE, 40 * max(len(times), 1)))
    return faceted(chart, "group", result.title, 1 if period else 3) if result.keys else chart


def _period_name(period: object) -> str:
    return re.sub(r" 00:00:00([+-].*)?$", "", group_name(period))
