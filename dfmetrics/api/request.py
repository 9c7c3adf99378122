"""The keyword arguments that the reports share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from dfmetrics.errors import unknown
from dfmetrics.formulas.options import ClassName, ClassNames
from dfmetrics.hints import By, ColumnLike, Columns, Gives, Table

Task: TypeAlias = Literal["regression", "binary", "multiclass", "ranking"]


class Request(TypedDict, total=False):
    """A metric of your own may take more columns, each by its name."""

    y_true: ColumnLike
    y_pred: Columns
    y_score: Columns
    by: By
    where: ColumnLike | None
    weight: ColumnLike | None
    threshold: float | Mapping[str, float] | None
    pos_label: ClassName | None
    labels: ClassNames | None
    task: Task | None
    overall: bool
    min_size: int | None
    per: ColumnLike | None
    per_weight: ColumnLike | None
    query: ColumnLike | None
    cluster: ColumnLike | None
    serial: ColumnLike | None
    time: ColumnLike | None
    every: str | None
    window: str | None
    tiebreak: ColumnLike | None
    y_proba: Columns | Mapping[Any, Any]
    y_quantiles: Columns | Mapping[Any, Any]
    levels: Sequence[float] | None
    y_samples: Columns
    history: Table | Gives[Any] | None
    series: ColumnLike | None
    cutoff: ColumnLike | None
    season: int | None
    grades: ColumnLike | None
    y_baseline: ColumnLike
    scale: ColumnLike
    lower: Columns
    upper: Columns
    relevance: ColumnLike
    score: Columns
    relevant: ColumnLike
    ranked: Columns
    a: ColumnLike
    b: Columns


# The arguments that are not a metric's columns.
SETTINGS = frozenset(
    {"by", "where", "threshold", "pos_label", "labels", "task", "overall", "min_size"}
    | {"per", "per_weight", "query", "cluster", "serial", "time", "every", "window"}
    | {"levels", "history", "series", "cutoff", "season"}
)
# Those that may list several models, in the order in which they name a model.
PREDICTIONS = (
    "y_pred",
    "y_score",
    "y_proba",
    "y_quantiles",
    "y_samples",
    "score",
    "ranked",
    "lower",
    "upper",
    "b",
)
TASKS = {
    "regression": ["mae", "rmse", "r2", "bias"],
    "binary": ["accuracy", "precision_score", "recall_score", "f1_score"],
    "multiclass": ["accuracy", "balanced_accuracy", "macro_f1", "weighted_f1", "mcc"],
    "ranking": ["ap", "ndcg@10", "reciprocal_rank", "precision_at_k@10", "recall_at_k@100"],
}


def check_task(task: str | None) -> None:
    if task is not None and task not in TASKS:
        raise unknown("task", task, TASKS)


def usual_metrics(request: Mapping[str, Any]) -> list[str]:
    task = request.get("task")
    if task is None:
        raise ValueError(f"dfmetrics: name the metrics, or pass a task: {', '.join(TASKS)}")
    check_task(task)
    if task == "ranking" and not (request.keys() & {"query", "per"} or request.get("by")):
        raise ValueError(
            "dfmetrics: the ranking task scores each query by itself; pass query, the column of "
            "their ids"
        )
    if task != "binary":
        return TASKS[task]
    of_labels = TASKS[task] if request.keys() & {"y_pred", "threshold"} else []
    return of_labels + (["roc_auc", "average_precision"] if "y_score" in request else [])
