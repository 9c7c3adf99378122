"""The charts of a regression. Their points are metrics, which `evaluate` gives in any engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import altair as alt

from dfmetrics import define
from dfmetrics.api.evaluate import evaluate
from dfmetrics.api.specs import MetricLike
from dfmetrics.define import Number, Term
from dfmetrics.page.charts import Figure, Point, lines
from dfmetrics.page.outputs import Outputs
from dfmetrics.page.scores import fetched
from dfmetrics.page.subject import Subject
from dfmetrics.page.wording import is_number
from dfmetrics.plot.parts import over_diagonal

# In mean absolute errors.
_ERROR_STEPS = [step / 4 for step in range(17)]
# In standard deviations of the predictions from their mean. The outer bands are in effect open.
_BAND_EDGES = [-1e9, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2.5, 1e9]
_FEWEST_IN_BAND = 5


@define.metric
def _centre(y_true: Number, y_pred: Number) -> Term:
    return define.mean(y_pred)


@define.metric
def _spread(y_true: Number, y_pred: Number, *, centre: float) -> Term:
    return define.sqrt(define.mean((y_pred - centre) ** 2))


@define.metric
def _within(y_true: Number, y_pred: Number, *, error: float) -> Term:
    return define.mean(abs(y_true - y_pred) <= error)


@define.metric
def _band_share(y_true: Number, y_pred: Number, *, low: float, high: float) -> Term:
    return define.mean((y_pred > low) & (y_pred <= high))


@define.metric
def _band_prediction(y_true: Number, y_pred: Number, *, low: float, high: float) -> Term:
    return define.mean(y_pred, where=(y_pred > low) & (y_pred <= high))


@define.metric
def _band_truth(y_true: Number, y_pred: Number, *, low: float, high: float) -> Term:
    return define.mean(y_true, where=(y_pred > low) & (y_pred <= high))


def error_figures(subject: Subject, outputs: Outputs) -> list[Figure]:
    rows = _measured(subject, outputs, {"mae": "mae", "centre": _centre})
    if not (rows := [row for row in rows if is_number(row["mae"])]):
        return []
    mae, centre = max(row["mae"] for row in rows), rows[0]["centre"]
    errors = [step * (mae or 1) for step in _ERROR_STEPS]
    shares = {str(error): partial(_within, error=error) for error in errors}
    rows = _measured(subject, outputs, shares | {"spread": partial(_spread, centre=centre)})
    sizes = [Point(row["model"], error, row[str(error)]) for row in rows for error in errors]
    spread = max(filter(is_number, (row["spread"] for row in rows)), default=0)
    bands = _bands(subject, outputs, [centre + edge * spread for edge in _BAND_EDGES])
    figures = [_error_sizes(sizes, subject.models)]
    if len(bands) > len(subject.models):
        figures.append(_actual_by_predicted(bands, subject.models))
    return figures


def _measured(
    subject: Subject, outputs: Outputs, metrics: Mapping[str, MetricLike]
) -> list[dict[str, Any]]:
    """A row for each model."""
    table = evaluate(subject.data, metrics, **outputs.columns, **subject.only("where", "weight"))
    return fetched(table).to_dicts()


def _bands(subject: Subject, outputs: Outputs, edges: Sequence[float]) -> list[Point]:
    """The mean prediction and the mean truth between each two edges, where there are some rows."""
    parts = {"share": _band_share, "x": _band_prediction, "y": _band_truth}
    metrics = {
        f"{part} {band}": partial(metric, low=low, high=high)
        for band, (low, high) in enumerate(pairwise(edges))
        for part, metric in parts.items()
    }
    return [
        Point(row["model"], row[f"x {band}"], row[f"y {band}"])
        for row in _measured(subject, outputs, metrics)
        for band in range(len(edges) - 1)
        if row["n"] * (row[f"share {band}"] or 0) >= _FEWEST_IN_BAND
    ]


def _error_sizes(points: Sequence[Point], models: Sequence[str]) -> Figure:
    x = alt.X("x:Q", title="Size of the error").scale(nice=False).axis(tickCount=5)
    y = alt.Y("y:Q", title="Share of rows within it").scale(domain=[0, 1]).axis(format="%")
    caption = "The share of rows whose error is at most a given size. Higher is better."
    return Figure("How large the errors are", caption, lines(points, models, x, y))


def _actual_by_predicted(points: Sequence[Point], models: Sequence[str]) -> Figure:
    values = [value for point in points for value in (point.x, point.y) if is_number(value)]
    scale, axis = alt.Scale(zero=False), alt.Axis(tickCount=5)
    x = alt.X("x:Q", title="Mean prediction", scale=scale, axis=axis)
    y = alt.Y("y:Q", title="Mean actual value", scale=scale, axis=axis)
    chart = over_diagonal(lines(points, models, x, y), min(values), max(values))
    caption = "Each dot is a band of predictions. Above the dashed line, they are too low."
    return Figure("Actual against predicted", caption, chart)
