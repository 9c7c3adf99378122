"""Probabilities of several classes, as one list per row."""

from dfmetrics.define import Label, Term, metric
from dfmetrics.formulas.draft import refuse, rows
from dfmetrics.formulas.options import ClassNames, class_list, count
from dfmetrics.formulas.roles import ClassProbabilities, is_nan_label
from dfmetrics.ir.functions import floor, is_nan, length, plain_ln, present, when
from dfmetrics.ir.labels import is_text, position
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import INDEX, ITEM
from dfmetrics.metrics.cuts import Cuts
from dfmetrics.metrics.scores import uncertain

# Enough for probabilities that were rounded to two decimals.
SUM_TOLERANCE = 0.05


def true_place(y: Term, p: Term, labels: object) -> Term:
    """The true class's place in the list of probabilities, from 1."""
    listed, size, index = class_list(labels), length(p), y.apply(Op.NUMBER)
    refuse(size.ne(length(listed)), "y_proba must have the length of labels")
    in_range = ~is_text(y) & (index >= 0) & (index < size) & index.eq(floor(index))
    place = when(present(listed), position(y, listed), when(in_range, index + 1))
    message = "y_true must be in labels, or else an index into y_proba; list the classes in labels"
    refuse(~present(place) & ~is_nan_label(y), message)
    return when(place <= size, place)


@metric(low=0, better="lower")
def multiclass_log_loss(
    y_true: Label, y_proba: ClassProbabilities, *, labels: ClassNames | None = None
) -> Term:
    """Cross-entropy: `-mean(ln(probability given to the true class))`, clipped as in `log_loss`.

    `labels` names the classes in the order of the list, which scikit-learn would sort. Without
    it, `y_true` is an index into the list, from 0. Each list must sum to 1, within 0.05.
    """
    place, summed = true_place(y_true, y_proba, labels), y_proba.apply(Op.LIST_SUM)
    is_off = (abs(summed - 1) > SUM_TOLERANCE + 1e-9) & ~is_nan(summed)
    refuse(is_off, "y_proba must sum to 1 in each row; apply a softmax, or divide by the sum")
    return -rows().mean(plain_ln(uncertain(y_proba.apply(Op.LIST_GET, place))))


@metric(low=0, high=1, better="higher")
def top_k_accuracy(
    y_true: Label, y_proba: ClassProbabilities, *, labels: ClassNames | None = None, k: int = 2
) -> Term:
    """Share of rows whose true class is among the `k` most probable.

    Of tied classes the later in the list ranks first, as in scikit-learn. `labels` is as in
    `multiclass_log_loss`.
    """
    ahead = y_proba.apply(Op.LIST_AHEAD, true_place(y_true, y_proba, labels))
    return rows().share(ahead < count(k, "k"))


@metric(low=0, high=1, better="higher", smooth=False)
def roc_auc_ovr(
    y_true: Label, y_proba: ClassProbabilities, *, labels: ClassNames | None = None
) -> Term:
    """Mean of each class's ROC AUC against the rest.

    A class that is not in the group's `y_true` has no AUC, and is left out. NULL if only one class
    occurs. `labels` orders the list as in `multiclass_log_loss`.
    """
    place = true_place(y_true, y_proba, labels)
    refuse(rows().varies(length(y_proba)), "y_proba must have one length in every row; pad it")
    cuts = Cuts(place.eq(INDEX), ITEM, each=y_proba)
    order = cuts.order
    # Each class's positives share one vote.
    vote = cuts.share / order.total(cuts.positive)
    wins = order.sum(vote * (1 - cuts.outranked_by / order.total(cuts.negative)), cuts.at_positive)
    return when(rows().varies(place), wins / order.sum(vote, cuts.at_positive))
