"""The charts of a ranking: two metrics at each depth of the list."""

from __future__ import annotations

import altair as alt

from dfmetrics.api.evaluate import evaluate
from dfmetrics.page.charts import Figure, Point, lines
from dfmetrics.page.outputs import Outputs
from dfmetrics.page.scores import fetched
from dfmetrics.page.subject import Subject

_DEPTHS = [1, 2, 3, 5, 10, 20, 50, 100]
# Each metric's name on the axis, its chart's title, and how to read that.
_CHARTS = {
    "ndcg": (
        "nDCG",
        "How good the top results are",
        "The first k results against the best possible order, which scores 1.",
    ),
    "recall_at_k": (
        "Recall",
        "How much is found",
        "The share of the relevant documents that are among the first k results.",
    ),
}


def ranking_figures(subject: Subject, outputs: Outputs) -> list[Figure]:
    metrics = [f"{name}@{depth}" for name in _CHARTS for depth in _DEPTHS]
    options = subject.only("where", "query", "per", "per_weight", "tiebreak")
    rows = fetched(evaluate(subject.data, metrics, **outputs.columns, **options)).to_dicts()
    x = alt.X("x:Q", title="Results read (k)").scale(type="log").axis(values=_DEPTHS)
    figures = []
    for name, (axis, title, caption) in _CHARTS.items():
        points = [Point(row["model"], k, row[f"{name}@{k}"]) for row in rows for k in _DEPTHS]
        y = alt.Y("y:Q", title=f"{axis} at k").scale(domain=[0, 1])
        figures.append(Figure(title, caption, lines(points, subject.models, x, y)))
    return figures
