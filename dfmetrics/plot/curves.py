"""Lines: ROC, precision by recall, calibration, and metrics by threshold."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import altair as alt

from dfmetrics.plot.labels import distinct, inert
from dfmetrics.plot.parts import SIDE, chart_of, colour_by, over_diagonal
from dfmetrics.plot.results import Result, chosen, point_of


def roc_curve(table: object) -> alt.LayerChart:
    """A line for each group of a `dm.roc_curve` table, over the diagonal of chance."""
    curves = _Curves(table, "roc_curve", "threshold", "fpr", "tpr")
    lines = curves.unit_square(fpr="False positive rate", tpr="True positive rate").mark_line()
    return over_diagonal(lines)


def pr_curve(table: object) -> alt.Chart:
    """Precision by recall, for each group of a `dm.pr_curve` or `dm.threshold_table` table."""
    curves = _Curves(table, "pr_curve", "threshold", "precision", "recall")
    # Steps, as in average precision: straight lines would overstate what can be reached.
    # A group's first step starts at no recall.
    firsts = [next(rows) for _, rows in groupby(curves.rows, curves.label)]
    curves.rows[:0] = [row | {curves.own["recall"]: 0} for row in firsts]
    axes = curves.unit_square(recall="Recall", precision="Precision")
    steps: alt.Chart = axes.mark_line(interpolate="step-before")
    return steps


def calibration_curve(table: object) -> alt.LayerChart:
    """A line for each group of a `dm.calibration_curve` table, over the ideal diagonal."""
    curves = _Curves(table, "calibration_curve", "bin", "mean_score", "positive_rate", "count")
    chart = curves.unit_square(mean_score="Mean score", positive_rate="Share of positives")
    return over_diagonal(chart.mark_line(point=True))


def threshold_table(
    table: object, metrics: str | Sequence[str] = ("precision", "recall", "f1")
) -> alt.Chart:
    """Columns of a `dm.threshold_table` table by threshold. Infinite thresholds are left out.

    Args:
        table: The result of `dm.threshold_table`.
        metrics: The columns to draw. Each has a colour or, where groups have those, a dash.
    """
    curves = _Curves(table, "threshold_table", "threshold")
    names = chosen(metrics, curves.numbers)
    points = [
        point_of(row, curves.label(row), threshold=curves.own["threshold"], value=curves.find(name))
        | {"metric": inert(name), "place": place}
        for name in names
        for place, row in enumerate(curves.rows)
    ]
    names = [inert(name) for name in names]
    chart: alt.Chart = (
        chart_of(points)
        .mark_line(interpolate="step-before")
        .encode(
            x=alt.X("threshold:Q", title="Threshold", scale=alt.Scale(zero=False)),
            y=alt.Y("value:Q", title=names[0] if len(names) == 1 else None),
            order="place:Q",
            color=curves.colour() if curves.keys else colour_by("metric", names, None),
            tooltip=["group:N", "metric:N", "threshold:Q", "value:Q"],
        )
        .properties(width=1.5 * SIDE, height=SIDE)
    )
    dash = alt.StrokeDash("metric:N", title=None, scale=alt.Scale(domain=names))
    return chart.encode(strokeDash=dash) if curves.keys else chart


class _Curves(Result):
    remedy = "compute the curve with max_points, such as max_points=200, or for fewer groups"

    def colour(self) -> alt.Color:
        return colour_by("group", distinct(map(self.label, self.rows)), self.title)

    def unit_square(self, **titles: str) -> alt.Chart:
        """The two named columns on axes from 0 to 1, in the table's order."""
        points = [
            point_of(row, self.label(row), **self.own) | {"place": place}
            for place, row in enumerate(self.rows)
        ]
        (x, x_title), (y, y_title) = titles.items()
        unit = alt.Scale(domain=[0, 1])
        chart = chart_of(points).encode(
            x=alt.X(f"{x}:Q", title=x_title, scale=unit),
            y=alt.Y(f"{y}:Q", title=y_title, scale=unit),
            order="place:Q",
            tooltip=["group:N"] * bool(self.keys) + [f"{name}:Q" for name in self.own],
        )
        chart = chart.properties(width=SIDE, height=SIDE)
        return chart.encode(color=self.colour()) if self.keys else chart
