"""What kind of thing the models predict, read from the roles of the metrics' columns."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from dfmetrics.api.question import Measure
from dfmetrics.formulas.roles import Holds
from dfmetrics.hints import ColumnLike
from dfmetrics.ir.terms import NULL
from dfmetrics.page.subject import Subject


class Kind(Enum):
    NUMBERS = auto()
    # Of two classes: how likely the positive one is, or a yes or no.
    SCORES = auto()
    DECISIONS = auto()
    CLASSES = auto()
    RANKINGS = auto()


@dataclass(frozen=True)
class Outputs:
    truth: ColumnLike
    # Empty where the classes are the likeliest of `y_proba`, and so no column holds them.
    by_model: dict[str, ColumnLike]

    @property
    def columns(self) -> dict[str, Any]:
        """As `evaluate` takes them, whatever their kind."""
        return {"y_true": self.truth, "y_pred": self.by_model}


# By what `y_true` holds, and the name and content of the model's column.
_KINDS = {
    (Holds.NUMBERS, "y_pred", Holds.NUMBERS): Kind.NUMBERS,
    (Holds.BINARY, "y_score", Holds.NUMBERS): Kind.SCORES,
    (Holds.BINARY, "y_pred", Holds.BINARY): Kind.DECISIONS,
    (Holds.LABELS, "y_pred", Holds.LABELS): Kind.CLASSES,
}


def outputs_of(subject: Subject) -> dict[Kind, Outputs]:
    found: dict[Kind, Outputs] = {}
    for measures in zip(*(model.measures for model in subject.question.models), strict=True):
        if (reading := _reading(measures[0])) is None:
            continue
        kind, truth, prediction = reading
        by_model = {
            model: subject.given(measure.columns[prediction])
            for model, measure in zip(subject.models, measures, strict=True)
            if measure.derivation is None
        }
        if by_model or kind is Kind.CLASSES:
            found.setdefault(kind, Outputs(subject.given(measures[0].columns[truth]), by_model))
    if Kind.DECISIONS in found:
        found.pop(Kind.CLASSES, None)
    return found


def _reading(measure: Measure) -> tuple[Kind, str, str] | None:
    """The kind that one metric reads, and its names for the truth and the prediction."""
    holds = {name: role.holds for name, role in measure.roles.items()}
    if measure.metric.per_query:
        return Kind.RANKINGS, "relevance", "score"
    if measure.threshold is not NULL:
        return (Kind.DECISIONS, "y_true", "y_pred") if {"y_true", "y_pred"} <= {*holds} else None
    for (truth, name, prediction), kind in _KINDS.items():
        if holds.get("y_true") is truth and holds.get(name) is prediction:
            return kind, "y_true", name
    return None
