"""The roles of a metric's columns. A formula declares one by annotating its parameter.

A role says how the column is read and what is misuse. Reports take from it which argument may
stand in for the column, the command how to parse its text, and a dialect whether it can read it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Annotated, TypeAlias

from dfmetrics.formulas.draft import current, keep_only, refuse, suspect
from dfmetrics.ir.functions import between, floor, is_nan, length, present, when
from dfmetrics.ir.labels import is_positive, is_text
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import NULL, TRUE, Term


class Holds(Enum):
    # Values that are only told apart or sorted.
    KEYS = auto()
    LABELS = auto()
    # Labels of which one class is positive.
    BINARY = auto()
    NUMBERS = auto()
    # Lists: of labels, of ids, of probabilities, of forecasts, and of a vector's elements.
    LABEL_SETS = auto()
    ITEMS = auto()
    NUMBER_LISTS = auto()
    SAMPLES = auto()
    VECTORS = auto()

    @property
    def lists(self) -> bool:
        return self not in (Holds.KEYS, Holds.LABELS, Holds.BINARY, Holds.NUMBERS)

    @property
    def per_row(self) -> bool:
        """Whether a metric of such a column has a value for each row."""
        return self in (Holds.ITEMS, Holds.VECTORS)


@dataclass(frozen=True)
class Role:
    holds: Holds
    # From the column and its parameter's name to what the formula gets.
    read: Callable[[Term, str], Term]
    # Whether each model has its own.
    predicts: bool = False
    # The arguments of a report that serve, in turn, where the column is not given by its own name.
    stand_ins: tuple[str, ...] = ()
    # Whether NULL has a meaning, so that its row is kept.
    nullable: bool = False
    # What the values must be, where two metrics give one name to different things.
    meaning: str = ""
    # For a scale: the power of a naive forecast's absolute errors whose mean it is.
    naive_power: int = 0
    # For a list that a report also takes as a dict of columns: the option that gets the keys.
    keyed_by: str = ""
    # For labels: whether the formula also takes a list of them in each row.
    takes_lists: bool = False

    def as_truth(self) -> Role:
        return replace(self, stand_ins=("y_true",))

    def as_prediction(self, *stand_ins: str) -> Role:
        return replace(self, predicts=True, stand_ins=stand_ins)


def _number(column: Term, name: str) -> Term:
    message = f"{name} must be numeric or boolean; cast it to a number"
    refuse(is_text(column) & present(column), message, for_type=True)
    return column.apply(Op.NUMBER)


def _probability(column: Term, name: str) -> Term:
    p = _number(column, name)
    message = f"{name} must be a probability in [0, 1]; apply a sigmoid to logits"
    refuse(~between(p, 0, 1) & ~is_nan(p), message)
    return p


def _weight(column: Term, name: str) -> Term:
    draft, weight = current(), _number(column, name)
    if is_text(column) is TRUE:
        raise ValueError(f"dfmetrics: {name} must be numeric or boolean; cast it to a number")
    refuse(weight < 0, f"{name} must not be negative; drop or fix those rows")
    draft.rows = draft.rows.replace(weight=weight)
    keep_only(weight.ne(0))
    return weight


def _label(column: Term, name: str, where: Term = TRUE) -> Term:
    message = f"{name} must hold one label in each row, not a list or a struct; unnest it"
    refuse(where & column.apply(Op.IS_NESTED), message, for_type=True)
    value = column.apply(Op.NUMBER)
    fractional = (value.ne(floor(value)) | (abs(value) > 2**62)) & ~is_nan(value)
    message = f"{name} must hold class labels, not fractions; threshold or round it first"
    refuse(where & column.apply(Op.IS_FLOAT) & fractional, message)
    return column


def _binary(column: Term, name: str, pos_label: Term | None = None) -> Term:
    pos_label, value = (
        current().pos_label if pos_label is None else pos_label,
        column.apply(Op.NUMBER),
    )
    _label(column, name, present(pos_label))
    other = value.ne(0) & value.ne(1) & ~is_nan(value)
    misused = when(column.apply(Op.IS_FLOAT), other, is_text(column) & present(column))
    misused = when(column.apply(Op.IS_INTEGER), column.apply(Op.NOT_BIT), misused)
    message = f"{name} must hold 0 and 1 or booleans; name the positive class with pos_label"
    refuse(~present(pos_label) & misused, message)
    return column.apply(Op.IS_ONE) if pos_label is NULL else is_positive(column, pos_label)


def _label_set(column: Term, name: str) -> Term:
    message = f"{name} must hold a list of labels in each row, as the other column does"
    refuse(~column.apply(Op.IS_LIST) | column.apply(Op.HAS_NESTED), message, for_type=True)
    message = f"{name} must list labels as text or integers; keep the classes that pass a threshold"
    refuse(column.apply(Op.HAS_SCORES), message, for_type=True)
    return column


def _items(column: Term, name: str) -> Term:
    wrong = ~column.apply(Op.IS_LIST) | column.apply(Op.HAS_NESTED)
    message = f"{name} must hold lists of ids, such as text or integers; take the ids out first"
    refuse(wrong, message, for_type=True)
    return column


def _vector(column: Term, name: str) -> Term:
    message = f"{name} must hold lists or arrays of numbers; gather or cast them first"
    refuse(~column.apply(Op.IS_VECTOR), message, for_type=True)
    return column.apply(Op.NUMBERS)


def _number_list(column: Term, name: str) -> Term:
    """A row is left out if an element is NULL."""
    items = _vector(column, name)
    keep_only(items.apply(Op.LIST_COUNT).eq(length(items)))
    suspect(items.apply(Op.LIST_SUM))
    return items


def _class_probabilities(column: Term, name: str) -> Term:
    p = _number_list(column, name)
    above_one = (p.apply(Op.LIST_MAX) > 1) & ~is_nan(p.apply(Op.LIST_SUM))
    message = f"{name} must hold probabilities in [0, 1]; apply a softmax to logits"
    refuse((p.apply(Op.LIST_MIN) < 0) | above_one, message)
    return p


def _scale(meaning: str, power: int) -> Role:
    def read(column: Term, name: str) -> Term:
        scale = _number(column, name)
        refuse(scale < 0, f"{name} must not be negative; pass {meaning}")
        return scale

    return Role(Holds.NUMBERS, read, meaning=meaning, naive_power=power)


def is_nan_label(label: Term) -> Term:
    return label.apply(Op.IS_FLOAT) & is_nan(label.apply(Op.NUMBER))


def at_or_above(threshold: Term) -> Role:
    """Scores as predictions of the positive class, compared in their own precision."""

    def read(column: Term, name: str) -> Term:
        cut = when(column.apply(Op.IS_FLOAT16), threshold.apply(Op.AS_FLOAT16), threshold)
        cut = when(column.apply(Op.IS_FLOAT32), threshold.apply(Op.AS_FLOAT32), cut)
        return _number(column, name) >= cut

    return Role(Holds.NUMBERS, read, predicts=True)


NUMBER = Role(Holds.NUMBERS, _number)
PROBABILITY = Role(Holds.NUMBERS, _probability)
LABEL = Role(Holds.LABELS, _label)
BINARY = Role(Holds.BINARY, _binary)
# A binary column beside the labels, to which `pos_label` does not apply.
FLAG = Role(Holds.NUMBERS, partial(_binary, pos_label=NULL))
WEIGHT = Role(Holds.NUMBERS, _weight)
LABEL_SET = Role(Holds.LABEL_SETS, _label_set)
CLASS_PROBABILITIES = Role(Holds.NUMBER_LISTS, _class_probabilities, keyed_by="labels")
_SAMPLES = Role(Holds.SAMPLES, _number_list).as_prediction("y_pred")
_ITEMS, _VECTOR = Role(Holds.ITEMS, _items), Role(Holds.VECTORS, _vector)
_OF_DOCUMENT = replace(NUMBER, nullable=True)
# A column with one of these names holds a model's output, whatever its role.
PREDICTIONS = ("y_score", "y_pred")

# The roles that any formula may use.
Number: TypeAlias = Annotated[Term, NUMBER]
Probability: TypeAlias = Annotated[Term, PROBABILITY]
Binary: TypeAlias = Annotated[Term, BINARY]
Label: TypeAlias = Annotated[Term, LABEL]

# Those of our own families.
Labels: TypeAlias = Annotated[Term, replace(LABEL, takes_lists=True)]
LabelSet: TypeAlias = Annotated[Term, LABEL_SET]
Samples: TypeAlias = Annotated[Term, _SAMPLES]
Quantiles: TypeAlias = Annotated[Term, replace(_SAMPLES, keyed_by="levels")]
Bound: TypeAlias = Annotated[Term, NUMBER.as_prediction()]
AbsoluteScale: TypeAlias = Annotated[Term, _scale("the mean absolute error of a naive forecast", 1)]
SquaredScale: TypeAlias = Annotated[Term, _scale("the mean squared error of a naive forecast", 2)]
ClassProbabilities: TypeAlias = Annotated[Term, CLASS_PROBABILITIES.as_prediction(*PREDICTIONS)]
# NULL is a document that nobody judged, or that was not retrieved.
Relevance: TypeAlias = Annotated[Term, _OF_DOCUMENT.as_truth()]
DocumentScore: TypeAlias = Annotated[Term, _OF_DOCUMENT.as_prediction(*PREDICTIONS)]
Tiebreak: TypeAlias = Annotated[Term, Role(Holds.KEYS, lambda column, _: column, nullable=True)]
RankedItems: TypeAlias = Annotated[Term, _ITEMS.as_prediction("y_pred")]
RelevantItems: TypeAlias = Annotated[Term, _ITEMS.as_truth()]
Grades: TypeAlias = Annotated[Term, _VECTOR]
ReferenceVector: TypeAlias = Annotated[Term, _VECTOR.as_truth()]
PredictedVector: TypeAlias = Annotated[Term, _VECTOR.as_prediction("y_pred")]
