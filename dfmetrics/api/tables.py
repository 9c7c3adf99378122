"""The results that are a table per group: the confusion matrix, the class report and curves."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, cast

from dfmetrics.api.class_report import class_report
from dfmetrics.api.table_plans import tabulate
from dfmetrics.backends.engines import source_of
from dfmetrics.formulas.options import ClassName, ClassNames
from dfmetrics.hints import ColumnLike, Columns, Data, Frame


def _table(name: str, data: Data[Frame], **arguments: Any) -> Frame:
    return cast(Frame, tabulate(name, source_of(data), **arguments))


def confusion_matrix(
    data: Data[Frame],
    y_true: ColumnLike,
    y_pred: ColumnLike,
    *,
    by: Columns | None = None,
    where: ColumnLike | None = None,
    weight: ColumnLike | None = None,
) -> Frame:
    """A row for each pair of classes that occurs: `y_true`, `y_pred` and its `count` or weight."""
    inputs = {"y_true": y_true, "y_pred": y_pred, "weight": weight, "by": by, "where": where}
    return _table("confusion_matrix", data, **inputs)


def classification_report(
    data: Data[Frame],
    y_true: ColumnLike,
    y_pred: ColumnLike | None = None,
    *,
    y_proba: ColumnLike | Mapping[Any, ColumnLike] | None = None,
    labels: ClassNames | None = None,
    by: Columns | None = None,
    where: ColumnLike | None = None,
    weight: ColumnLike | None = None,
) -> Frame:
    """A row for each class in either column: `label`, `precision`, `recall`, `f1` and `support`.

    Precision is NULL for a class that is never predicted, and recall for one that never occurs.
    In Python the two columns may hold lists of labels. There, `y_proba` may also give the classes'
    probabilities, as a dict of columns or as a list in the order of `labels`. It adds each class's
    `roc_auc` and `average_precision`, and without `y_pred` the likeliest class is the prediction.
    """
    inputs = {"y_true": y_true, "y_pred": y_pred, "weight": weight, "by": by, "where": where}
    return cast(Frame, class_report(source_of(data), y_proba, labels, **inputs))


def calibration_curve(
    data: Data[Frame],
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    by: Columns | None = None,
    where: ColumnLike | None = None,
    weight: ColumnLike | None = None,
    pos_label: ClassName | None = None,
    bins: int = 10,
    strategy: Literal["uniform", "quantile"] = "uniform",
) -> Frame:
    """A row for each bin that holds rows: `bin`, `mean_score`, `positive_rate` and `count`.

    Bins are equal ranges of probability, numbered from 1, that hold their upper edge. With
    `strategy="quantile"` they hold equally many rows, as far as ties allow.
    """
    inputs = {"y_true": y_true, "y_score": y_score, "weight": weight, "by": by, "where": where}
    return _table(
        "calibration_curve", data, **inputs, pos_label=pos_label, bins=bins, strategy=strategy
    )


def roc_curve(
    data: Data[Frame],
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    by: Columns | None = None,
    where: ColumnLike | None = None,
    weight: ColumnLike | None = None,
    pos_label: ClassName | None = None,
    max_points: int | None = None,
) -> Frame:
    """The origin, then a row for each distinct score, descending: `threshold`, `fpr` and `tpr`.

    `max_points` keeps that many evenly spaced rows of each group, the ends among them.
    """
    inputs = {"y_true": y_true, "y_score": y_score, "weight": weight, "by": by, "where": where}
    return _table("roc_curve", data, **inputs, pos_label=pos_label, max_points=max_points)


def pr_curve(
    data: Data[Frame],
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    by: Columns | None = None,
    where: ColumnLike | None = None,
    weight: ColumnLike | None = None,
    pos_label: ClassName | None = None,
    max_points: int | None = None,
) -> Frame:
    """A row for each distinct score, descending: `threshold`, `precision` and `recall`.

    `max_points` is as in `roc_curve`. It lacks scikit-learn's last point, which has no threshold.
    """
    inputs = {"y_true": y_true, "y_score": y_score, "weight": weight, "by": by, "where": where}
    return _table("pr_curve", data, **inputs, pos_label=pos_label, max_points=max_points)


def threshold_table(
    data: Data[Frame],
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    by: Columns | None = None,
    where: ColumnLike | None = None,
    weight: ColumnLike | None = None,
    pos_label: ClassName | None = None,
    max_points: int | None = None,
) -> Frame:
    """A row for each distinct score, descending, for the rule `y_score >= threshold`.

    The columns are `threshold`, `tp`, `fp`, `fn`, `tn`, `precision`, `recall`, `fpr` and `f1`.
    `max_points` is as in `roc_curve`.
    """
    inputs = {"y_true": y_true, "y_score": y_score, "weight": weight, "by": by, "where": where}
    return _table("threshold_table", data, **inputs, pos_label=pos_label, max_points=max_points)
