"""Predictions of any number of classes. Accuracy and the averages also take lists of labels."""

from typing import Literal

from dfmetrics.define import Label, Term, mean, metric
from dfmetrics.formulas.draft import forgo_interval, keep_only, refuse, rows
from dfmetrics.formulas.options import ClassNames, choice, class_list
from dfmetrics.formulas.roles import Labels, is_nan_label
from dfmetrics.ir.functions import present, sqrt, when
from dfmetrics.ir.labels import enum_place, is_text
from dfmetrics.ir.stages import Classes, Count
from dfmetrics.metrics.tallies import Average, Tallies, is_listed, is_right, pooled


@metric(low=0, high=1, better="higher")
def accuracy(y_true: Labels, y_pred: Labels) -> Term:
    """Share of predictions that are right: `mean(y_true = y_pred)`.

    Given lists of labels it is subset accuracy: a row is right if its two sets are equal.
    """
    return mean(is_right(y_true, y_pred))


@metric(low=0, high=1, better="lower")
def error_rate(y_true: Labels, y_pred: Labels) -> Term:
    """Share of predictions that are wrong: `mean(y_true <> y_pred)`."""
    return mean(~is_right(y_true, y_pred))


@metric(low=0, high=1, better="higher")
def micro_precision(y_true: Labels, y_pred: Labels, *, labels: ClassNames | None = None) -> Term:
    """Precision of all classes pooled: `hits / predicted`.

    It equals accuracy unless `labels` leaves classes out. NULL if no listed class is predicted.
    """
    return pooled(y_true, y_pred, labels).precision


@metric(low=0, high=1, better="higher")
def micro_recall(y_true: Labels, y_pred: Labels, *, labels: ClassNames | None = None) -> Term:
    """Recall of all classes pooled: `hits / actual`.

    It equals accuracy unless `labels` leaves classes out. NULL if no listed class is in `y_true`.
    """
    return pooled(y_true, y_pred, labels).recall


@metric(low=0, high=1, better="higher")
def micro_f1(y_true: Labels, y_pred: Labels, *, labels: ClassNames | None = None) -> Term:
    """F1 of all classes pooled: `2 hits / (actual + predicted)`.

    It equals accuracy unless `labels` leaves classes out. NULL if no listed class occurs.
    """
    return pooled(y_true, y_pred, labels).f1


@metric(low=0, high=1, better="higher")
def macro_precision(y_true: Labels, y_pred: Labels, *, labels: ClassNames | None = None) -> Term:
    """Mean of each class's precision, `hits / predicted`.

    The classes are `labels`, or else those in either column. An undefined class counts as 0.
    """
    average = Average(y_true, y_pred, labels)
    return average.macro(average.each.precision)


@metric(low=0, high=1, better="higher")
def macro_recall(y_true: Labels, y_pred: Labels, *, labels: ClassNames | None = None) -> Term:
    """Mean of each class's recall, `hits / actual`.

    The classes are `labels`, or else those in either column. An undefined class counts as 0.
    """
    average = Average(y_true, y_pred, labels)
    return average.macro(average.each.recall)


@metric(low=0, high=1, better="higher")
def macro_f1(y_true: Labels, y_pred: Labels, *, labels: ClassNames | None = None) -> Term:
    """Mean of each class's F1, `2 hits / (actual + predicted)`.

    The classes are `labels`, or else those in either column. An undefined class counts as 0.
    """
    average = Average(y_true, y_pred, labels)
    return average.macro(average.each.f1)


@metric(low=0, high=1, better="higher")
def weighted_precision(y_true: Labels, y_pred: Labels, *, labels: ClassNames | None = None) -> Term:
    """Mean of each class's precision, `hits / predicted`, weighted by `actual`.

    An undefined class counts as 0. NULL if no class of `labels` is in `y_true`.
    """
    average = Average(y_true, y_pred, labels)
    return average.weighted(average.each.precision)


@metric(low=0, high=1, better="higher")
def weighted_recall(y_true: Labels, y_pred: Labels, *, labels: ClassNames | None = None) -> Term:
    """Mean of each class's recall, `hits / actual`, weighted by `actual`.

    An undefined class counts as 0. NULL if no class of `labels` is in `y_true`.
    """
    average = Average(y_true, y_pred, labels)
    return average.weighted(average.each.recall)


@metric(low=0, high=1, better="higher")
def weighted_f1(y_true: Labels, y_pred: Labels, *, labels: ClassNames | None = None) -> Term:
    """Mean of each class's F1, `2 hits / (actual + predicted)`, weighted by `actual`.

    An undefined class counts as 0. NULL if no class of `labels` is in `y_true`.
    """
    average = Average(y_true, y_pred, labels)
    return average.weighted(average.each.f1)


@metric(low=0, high=1, better="higher")
def balanced_accuracy(y_true: Label, y_pred: Label) -> Term:
    """Mean recall, `hits / actual`, of the classes in `y_true`."""
    classes = Classes(rows(), y_true, y_pred)
    each = Tallies.of(classes)
    return classes.sum(each.recall, each.actual > 0) / classes.sum(1, each.actual > 0)


@metric(low=-1, high=1, better="higher")
def mcc(y_true: Label, y_pred: Label) -> Term:
    """Matthews correlation of the actual and the predicted class.

    It is `(n sum(hits) - sum(actual predicted)) / sqrt((n^2 - sum(actual^2)) (n^2 -
    sum(predicted^2)))`. NULL if either column holds one class, where scikit-learn gives 0.
    """
    c = Classes(rows(), y_true, y_pred)
    actual, predicted, hits = Tallies.of(c)
    n, m = c.sum(actual), c.sum(predicted)
    spreads = (n**2 - c.sum(actual**2)) * (m**2 - c.sum(predicted**2))
    return (n * c.sum(hits) - c.sum(actual * predicted)) / sqrt(abs(spreads))


@metric(low=-1, high=1, better="higher")
def cohen_kappa(
    y_true: Label,
    y_pred: Label,
    *,
    weighting: Literal["linear", "quadratic"] | None = None,
    labels: ClassNames | None = None,
) -> Term:
    """Agreement beyond chance: `1 - observed disagreement / disagreement expected by chance`.

    With `weighting`, a miss costs its distance in places, or the square of it. Places follow
    `labels`, or else the group's classes in the order of their numbers or their Enum: other text
    needs `labels`. Rows with a class outside `labels` are left out. NULL if only one class occurs.
    """
    kind = choice(weighting, "weighting", "linear", "quadratic", optional=True)
    listed = class_list(labels)
    forgo_interval(present(kind))
    for name, label in (("y_true", y_true), ("y_pred", y_pred)):
        keep_only(is_listed(label, listed) | is_nan_label(label))
        unordered = (is_text(y_true) | is_text(y_pred)) & ~present(
            enum_place(label, y_true, y_pred)
        )
        message = f"{name} holds classes with no order to weigh by; list them in order in labels"
        refuse(present(kind) & ~present(listed) & unordered, message)
    c = Classes(rows(), y_true, y_pred, listed, ordered=present(kind))
    (a, p, hits), x = Tallies.of(c), c.tally(Count.PLACE)
    n = c.sum(a)
    plain = c.sum(a - hits) / (n**2 - c.sum(a * p))
    # Each pair of classes adds the later place and takes away the earlier one.
    a_before, p_before = c.tallies(Count.ACTUAL_BEFORE, Count.PREDICTED_BEFORE)
    pairs = a * (2 * p_before + p) + p * (2 * a_before + a)
    linear = c.sum(c.tally(Count.GAPS)) / (c.sum(x * pairs) - n * c.sum(x * (a + p)))
    spread = n * c.sum(x**2 * (a + p)) - 2 * c.sum(x * a) * c.sum(x * p)
    ordinal = when(kind.eq("linear"), linear, c.sum(c.tally(Count.SQUARED_GAPS)) / spread)
    return when(c.sum(1) > 1, 1 - n * when(present(kind), ordinal, plain))
