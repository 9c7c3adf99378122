"""The heat map of a confusion matrix."""

from __future__ import annotations

import altair as alt

from dfmetrics.plot.labels import distinct, text_of
from dfmetrics.plot.parts import faceted
from dfmetrics.plot.results import Result, Row, point_of


def confusion_matrix(table: object) -> alt.LayerChart | alt.FacetChart:
    """A heat map of a `dm.confusion_matrix` table, with a facet for each group."""
    cells = Result(table, "confusion_matrix", "y_true", "y_pred", "count")
    true, predicted, count = cells.own.values()
    # A group that holds NaN has one row, without classes.
    rows = [row for row in cells.rows if row[true] is not None]
    found = {row[side] for side in (true, predicted) for row in rows}
    # True, 1 and 1.0 are one key, as they are one class.
    names = {each: text_of(each) for each in sorted(found, key=lambda c: (isinstance(c, str), c))}
    classes = distinct(names.values())
    points: list[Row] = [
        point_of(row, cells.label(row), count=count)
        | {"actual": names[row[true]], "predicted": names[row[predicted]], "place": place}
        for place, row in enumerate(rows)
    ]
    largest = max((point["count"] or 0 for point in points), default=0)
    grid = alt.Chart().encode(
        x=alt.X(
            "predicted:N",
            title="Predicted",
            scale=alt.Scale(domain=classes),
            axis=alt.Axis(labelAngle=0 if all(len(name) < 5 for name in classes) else -45),
        ),
        y=alt.Y("actual:N", title="Actual", scale=alt.Scale(domain=classes)),
        tooltip=["actual:N", "predicted:N", "count:Q"],
    )
    shades = alt.Color("count:Q", scale=alt.Scale(scheme="blues", domain=[0, largest]), legend=None)
    counts = grid.mark_text(fontSize=10).encode(
        text=alt.Text("count:Q", format=".3~s" if largest >= 10_000 else ".4~r"),
        color=alt.condition(alt.datum.count > largest / 2, alt.value("white"), alt.value("black")),
    )
    side = max(180, 30 * len(classes))
    layers = [grid.mark_rect().encode(color=shades), counts]
    chart = alt.LayerChart(data={"values": points}, layer=layers, width=side, height=side)
    if not cells.keys:
        return chart
    facets: alt.FacetChart = faceted(chart, "group", cells.title).resolve_axis(x="independent")
    return facets
