"""The counts behind precision, recall and F1: of a class, of all classes pooled, or of a row."""

from __future__ import annotations

from typing import NamedTuple

from dfmetrics.formulas.draft import current, forgo_interval, refuse, rows, total
from dfmetrics.formulas.options import class_list
from dfmetrics.ir.functions import coalesce, length, present, when
from dfmetrics.ir.labels import label_lists, position, same
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Classes, Count, LabelSets, PerClass
from dfmetrics.ir.terms import FALSE, NULL, TRUE, Term


class Tallies(NamedTuple):
    """The weight in `y_true`, in `y_pred` and in both."""

    actual: Term
    predicted: Term
    hits: Term

    @classmethod
    def of(cls, classes: PerClass) -> Tallies:
        return cls(*classes.tallies(Count.ACTUAL, Count.PREDICTED, Count.HITS))

    @classmethod
    def of_row(cls, sets: LabelSets) -> Tallies:
        return cls(*sets.sizes)

    @property
    def precision(self) -> Term:
        return self.hits / self.predicted

    @property
    def recall(self) -> Term:
        return self.hits / self.actual

    @property
    def f1(self) -> Term:
        return 2 * self.hits / (self.actual + self.predicted)

    @property
    def misses(self) -> Term:
        return self.actual + self.predicted - 2 * self.hits


def sets_of(y: Term, p: Term, labels: Term = NULL) -> LabelSets:
    """The classes of two columns of lists, or only those among `labels`."""
    for name, column in (("y_true", y), ("y_pred", p)):
        _refuse_indicators(column, name)
    if labels is NULL:
        return LabelSets(rows(), *label_lists(y, p))
    *sets, listed = label_lists(y, p, labels)
    return LabelSets(
        rows(), *(when(present(labels), x.apply(Op.INTERSECTION, listed), x) for x in sets)
    )


def _refuse_indicators(column: Term, name: str) -> None:
    """[0, 1, 0] as the set of the classes 0 and 1 would score almost any model as perfect."""
    if column.apply(Op.IS_VECTOR) is FALSE:
        return
    numbers = column.apply(Op.NUMBERS)
    are_bits = (numbers.apply(Op.LIST_COUNT) > 2) & (numbers.apply(Op.LIST_MAX) <= 1)
    message = f"{name} holds a 0 or a 1 for each class; list the labels that are present instead"
    refuse(rows().min(when(column.apply(Op.IS_VECTOR) & are_bits, 1, 0)).eq(1), message)


def is_listed(label: Term, labels: Term) -> Term:
    return TRUE if labels is NULL else ~present(labels) | present(position(label, labels))


def is_right(y: Term, p: Term) -> Term:
    return Tallies.of_row(sets_of(y, p)).misses.eq(0) if current().multilabel else same(y, p)


def pooled(y: Term, p: Term, labels: object) -> Tallies:
    """All the listed classes as one. Plain sums give it."""
    listed = class_list(labels)
    if current().multilabel:
        return Tallies(*map(total, Tallies.of_row(sets_of(y, p, listed))))
    actual, predicted = is_listed(y, listed), is_listed(p, listed)
    return Tallies(*map(rows().total, (actual, predicted, same(y, p) & actual)))


class Average:
    """An average over the classes of a score of `each`, in which an undefined one counts as 0."""

    def __init__(self, y: Term, p: Term, labels: object) -> None:
        self.labels, self.counted = class_list(labels), TRUE
        self.classes: PerClass = Classes(rows(), y, p, self.labels)
        if current().multilabel:
            self.classes = sets_of(y, p, self.labels)
            forgo_interval()
        elif self.labels is not NULL:
            self.counted = self.classes.tally(Count.LISTED)
        self.each = Tallies.of(self.classes)

    def macro(self, score: Term) -> Term:
        found = self.classes.sum(1)
        average = self.classes.sum(coalesce(score, 0), self.counted) / coalesce(
            length(self.labels), found
        )
        # With lists, a group that has rows may have no class.
        return average if current().multilabel else when(found > 0, average)

    def weighted(self, score: Term) -> Term:
        support = self.classes.sum(self.each.actual, self.counted)
        return self.classes.sum(self.each.actual * coalesce(score, 0), self.counted) / support
