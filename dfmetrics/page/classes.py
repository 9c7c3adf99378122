"""The curves, matrices and class table of a classifier."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from dfmetrics import plot
from dfmetrics.api import tables
from dfmetrics.api.evaluate import evaluate
from dfmetrics.page.charts import Figure
from dfmetrics.page.outputs import Kind, Outputs
from dfmetrics.page.scores import fetched
from dfmetrics.page.subject import Subject
from dfmetrics.page.wording import is_number, quoted
from dfmetrics.plot.parts import SIDE

_CURVE_POINTS = 300
_MOST_IN_MATRIX = 15
# `tp`, `fp`, `fn` and `tn`. It is empty where they are undefined.
Counts = dict[str, float]


def score_figures(subject: Subject, outputs: Outputs) -> list[Figure]:
    def curves(maker: Callable[..., Any], **options: Any) -> pl.DataFrame:
        options |= subject.only("where", "weight", "pos_label")
        parts = [
            fetched(maker(subject.data, outputs.truth, scores, **options))
            for scores in outputs.by_model.values()
        ]
        if len(parts) == 1:
            return parts[0]
        named = zip(parts, subject.models, strict=True)
        return pl.concat(
            (part.with_columns(model=pl.lit(model)) for part, model in named),
            how="vertical_relaxed",
        )

    rates = curves(tables.roc_curve, max_points=_CURVE_POINTS)
    # With one class there is no curve.
    if rates.drop_nulls(["fpr", "tpr"]).is_empty():
        return []
    precision = curves(tables.pr_curve, max_points=_CURVE_POINTS)
    figures = [
        Figure(
            "ROC curve",
            "Nearer the top left is better. The dashed line is chance.",
            plot.roc_curve(rates),
        ),
        Figure(
            "Precision and recall",
            "How many of the flagged rows are right, as more of the positives are found. Nearer "
            "the top right is better.",
            plot.pr_curve(precision),
        ),
    ]
    # A curve holds the highest and the lowest score.
    if precision["threshold"].is_between(0, 1).all():
        caption = (
            "Where scores are true probabilities, they follow the dashed line. A dot may stand "
            "for few rows."
        )
        chart = plot.calibration_curve(curves(tables.calibration_curve))
        figures.append(Figure("Calibration", caption, chart))
    return figures


def _counts(subject: Subject, outputs: Outputs, **options: Any) -> list[Counts]:
    options |= subject.only("where", "pos_label")
    table = evaluate(subject.data, "confusion_counts", **outputs.columns, **options)
    found = fetched(table)["confusion_counts"].to_list()
    return [own if own and all(map(is_number, own.values())) else {} for own in found]


def decisions(subject: Subject, outputs: Mapping[Kind, Outputs]) -> list[Counts]:
    """Each model's confusion matrix of two classes, if the models give a yes or a no."""
    if Kind.DECISIONS not in outputs:
        return []
    return _counts(subject, outputs[Kind.DECISIONS], **subject.only("weight", "threshold"))


def binary_sizes(subject: Subject, outputs: Mapping[Kind, Outputs]) -> dict[str, int]:
    """The fewest rows of each class that a model was scored on, whatever their weights."""
    if Kind.DECISIONS in outputs:
        counts = _counts(subject, outputs[Kind.DECISIONS], **subject.only("threshold"))
    elif Kind.SCORES in outputs:
        # Any threshold gives the same classes.
        counts = _counts(subject, outputs[Kind.SCORES], threshold=0)
    else:
        return {}
    cells = {"the positive class": ("tp", "fn"), "the negative class": ("tn", "fp")}
    return {
        name: int(min(own[right] + own[wrong] for own in counts if own))
        for name, (right, wrong) in cells.items()
        if any(counts)
    }


def matrices(subject: Subject, outputs: Outputs, class_count: int) -> list[Figure]:
    if class_count > _MOST_IN_MATRIX:
        return []
    figures, options = [], subject.only("where", "weight")
    held = "the weight of its rows" if "weight" in options else "a count of rows"
    for model, labels in outputs.by_model.items():
        cells = fetched(tables.confusion_matrix(subject.data, outputs.truth, labels, **options))
        if 0 < cells["y_pred"].drop_nulls().n_unique() <= _MOST_IN_MATRIX:
            caption = f"Each cell is {held}. Those off the diagonal are mistakes."
            chart = plot.confusion_matrix(cells).properties(width=SIDE, height=SIDE)
            figures.append(Figure(f"Confusion matrix of {quoted(model)}", caption, chart))
    return figures
