"""Predictions of a set of labels for each row, as two lists."""

from dfmetrics.define import Term, mean, metric
from dfmetrics.formulas.draft import forgo_interval, rows
from dfmetrics.formulas.options import ClassNames, class_list
from dfmetrics.formulas.roles import LabelSet
from dfmetrics.ir.functions import coalesce, length, present
from dfmetrics.metrics.tallies import Tallies, sets_of


@metric(low=0, high=1, better="lower")
def hamming_loss(y_true: LabelSet, y_pred: LabelSet, *, labels: ClassNames | None = None) -> Term:
    """Share of the decisions, one for each row and class, that are wrong.

    The classes are `labels`, or else those in the group's lists. An interval needs `labels`.
    """
    listed = class_list(labels)
    classes = sets_of(y_true, y_pred, listed)
    forgo_interval(~present(listed))
    return mean(Tallies.of_row(classes).misses) / coalesce(length(listed), classes.sum(1))


@metric(low=0, high=1, better="higher")
def samples_precision(y_true: LabelSet, y_pred: LabelSet) -> Term:
    """Mean over the rows of the share of a row's predicted labels that are right.

    A row where it is undefined counts as 0, as in scikit-learn.
    """
    row = Tallies.of_row(sets_of(y_true, y_pred))
    return rows().mean(coalesce(row.precision, 0))


@metric(low=0, high=1, better="higher")
def samples_recall(y_true: LabelSet, y_pred: LabelSet) -> Term:
    """Mean over the rows of the share of a row's labels that are predicted.

    A row where it is undefined counts as 0, as in scikit-learn.
    """
    row = Tallies.of_row(sets_of(y_true, y_pred))
    return rows().mean(coalesce(row.recall, 0))


@metric(low=0, high=1, better="higher")
def samples_f1(y_true: LabelSet, y_pred: LabelSet) -> Term:
    """Mean over the rows of a row's F1, `2 |both| / (|y_true| + |y_pred|)`.

    A row where it is undefined counts as 0, as in scikit-learn.
    """
    row = Tallies.of_row(sets_of(y_true, y_pred))
    return rows().mean(coalesce(row.f1, 0))


@metric(low=0, high=1, better="higher")
def samples_jaccard(y_true: LabelSet, y_pred: LabelSet) -> Term:
    """Mean over the rows of the overlap of a row's two sets, `|both| / |either|`.

    A row where it is undefined counts as 0, as in scikit-learn.
    """
    row = Tallies.of_row(sets_of(y_true, y_pred))
    return rows().mean(coalesce(row.hits / (row.actual + row.predicted - row.hits), 0))
