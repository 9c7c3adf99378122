"""Predictions of one positive class."""

from dfmetrics.define import Binary, Term, mean, metric
from dfmetrics.formulas.draft import rows
from dfmetrics.formulas.options import bounded
from dfmetrics.ir.functions import struct, when
from dfmetrics.ir.terms import ZERO


class _Counts:
    """The weight in each cell of the confusion matrix."""

    def __init__(self, y: Term, p: Term) -> None:
        self.tp, self.fp = rows().total(y & p), rows().total(~y & p)
        self.fn, self.tn = rows().total(y & ~p), rows().total(~y & ~p)
        # fp + fn, as one sum.
        self.wrong = rows().total(y.ne(p))


def f_measure(tp: Term, fp: Term, fn: Term, beta: object) -> Term:
    squared = bounded(beta, "beta", "[0, inf)") ** 2
    return (1 + squared) * tp / ((1 + squared) * tp + squared * fn + fp)


@metric(low=0, high=1, better="higher")
def precision_score(y_true: Binary, y_pred: Binary) -> Term:
    """Share of predicted positives that are right: `tp / (tp + fp)`.

    NULL if nothing is predicted positive, where scikit-learn gives 0.
    """
    n = _Counts(y_true, y_pred)
    return n.tp / (n.tp + n.fp)


@metric(low=0, high=1, better="higher")
def recall_score(y_true: Binary, y_pred: Binary) -> Term:
    """Share of positives that are found: `tp / (tp + fn)`.

    NULL if there are no positives, where scikit-learn gives 0.
    """
    n = _Counts(y_true, y_pred)
    return n.tp / (n.tp + n.fn)


@metric(low=0, high=1, better="higher")
def f1_score(y_true: Binary, y_pred: Binary) -> Term:
    """Harmonic mean of precision and recall: `2 tp / (2 tp + fp + fn)`.

    NULL if neither column holds a positive, where scikit-learn gives 0.
    """
    n = _Counts(y_true, y_pred)
    # At a beta of 1, both kinds of error count alike.
    return f_measure(n.tp, n.wrong, ZERO, 1)


@metric(low=0, high=1, better="higher")
def fbeta_score(y_true: Binary, y_pred: Binary, *, beta: float = 1.0) -> Term:
    """F-beta score: `(1 + beta^2) tp / ((1 + beta^2) tp + beta^2 fn + fp)`.

    Recall counts `beta` times as much as precision. NULL if neither column holds a positive,
    where scikit-learn gives 0.
    """
    n = _Counts(y_true, y_pred)
    return f_measure(n.tp, n.fp, n.fn, beta)


@metric(low=0, high=1, better="higher")
def jaccard_score(y_true: Binary, y_pred: Binary) -> Term:
    """Overlap of actual and predicted positives: `tp / (tp + fp + fn)`.

    NULL if neither column holds a positive, where scikit-learn gives 0.
    """
    n = _Counts(y_true, y_pred)
    return n.tp / (n.tp + n.wrong)


@metric(low=0, high=1, better="higher")
def specificity(y_true: Binary, y_pred: Binary) -> Term:
    """Share of negatives that are predicted negative: `tn / (tn + fp)`.

    NULL if there are no negatives.
    """
    n = _Counts(y_true, y_pred)
    return n.tn / (n.tn + n.fp)


@metric(low=0, high=1, better="higher")
def npv(y_true: Binary, y_pred: Binary) -> Term:
    """Negative predictive value: `tn / (tn + fn)`.

    NULL if nothing is predicted negative.
    """
    n = _Counts(y_true, y_pred)
    return n.tn / (n.tn + n.fn)


@metric(low=0, high=1, better="lower")
def fpr(y_true: Binary, y_pred: Binary) -> Term:
    """False positive rate: `fp / (fp + tn)`.

    NULL if there are no negatives.
    """
    n = _Counts(y_true, y_pred)
    return n.fp / (n.fp + n.tn)


@metric(low=0, high=1, better="lower")
def fnr(y_true: Binary, y_pred: Binary) -> Term:
    """False negative rate: `fn / (fn + tp)`.

    NULL if there are no positives.
    """
    n = _Counts(y_true, y_pred)
    return n.fn / (n.fn + n.tp)


@metric(low=0, high=1)
def selection_rate(y_pred: Binary) -> Term:
    """Share of rows that are predicted positive. It needs no truth."""
    return mean(y_pred)


@metric(low=0, high=1)
def prevalence(y_true: Binary) -> Term:
    """Share of rows that are positive."""
    return mean(y_true)


@metric(smooth=False)
def confusion_counts(y_true: Binary, y_pred: Binary) -> Term:
    """The confusion matrix, as a struct of `tp`, `fp`, `fn` and `tn`.

    Each is a Float64: a number of rows, or their weight.
    """
    n = _Counts(y_true, y_pred)
    return when(n.tp + n.fp + n.fn + n.tn > 0, struct(tp=n.tp, fp=n.fp, fn=n.fn, tn=n.tn))
