"""Scores and probabilities of one positive class."""

from dfmetrics.define import Binary, Number, Probability, Term, mean, metric
from dfmetrics.formulas.draft import forgo_interval, rows
from dfmetrics.formulas.options import bounded, count
from dfmetrics.ir.functions import clip, coalesce, confine, floor, greatest, plain_ln, present, when
from dfmetrics.ir.stages import ROUNDING, Classes, Count
from dfmetrics.ir.terms import INF
from dfmetrics.metrics.binary import f_measure
from dfmetrics.metrics.cuts import Cuts

EPSILON = 2.0**-52


def uncertain(p: Term) -> Term:
    """A probability kept from 0 and 1, so that a log loss is finite."""
    return confine(p, EPSILON, 1 - EPSILON)


def probability_bin(p: Term, bins: object) -> Term:
    """Which of `bins` equal ranges (low, high] holds p, from 1. The first also holds 0."""
    # The margin keeps 0.07 * 100, which is 7.000000000000001, in its bin.
    return greatest(-floor(1e-9 - p * count(bins, "bins")), 1)


@metric(low=0, high=1, better="higher")
def roc_auc(y_true: Binary, y_score: Number, *, max_fpr: float | None = None) -> Term:
    """Area under the ROC curve: the chance that a positive outscores a negative.

    A tie counts half. NULL if only one class occurs. With `max_fpr` it is the area up to that
    false positive rate, scaled as by McClish so that chance is 0.5. That has no interval.
    """
    cuts, limit = Cuts(y_true, y_score), bounded(max_fpr, "max_fpr", "(0, 1]", optional=True)
    forgo_interval(present(limit))
    chance = limit**2 / 2
    scaled = (1 + (cuts.area_up_to(limit) - chance) / (limit - chance)) / 2
    return when(present(limit), scaled, cuts.auc())


@metric(low=-1, high=1, better="higher")
def gini(y_true: Binary, y_score: Number) -> Term:
    """Gini coefficient of a score: `2 roc_auc - 1`.

    NULL if only one class occurs.
    """
    return 2 * Cuts(y_true, y_score).auc() - 1


@metric(low=0, high=1, better="higher")
def average_precision(y_true: Binary, y_score: Number) -> Term:
    """Area under the precision-recall steps: the mean precision at each positive's score.

    NULL if there are no positives, where scikit-learn gives 0.
    """
    cuts = Cuts(y_true, y_score)
    return cuts.mean(cuts.precision)


@metric(low=0, high=1, better="higher", smooth=False)
def ks_statistic(y_true: Binary, y_score: Number) -> Term:
    """Kolmogorov-Smirnov distance between the classes' scores: `max(|tpr - fpr|)`.

    NULL if only one class occurs.
    """
    cuts = Cuts(y_true, y_score)
    positives, negatives = cuts.order.total(cuts.positive), cuts.order.total(cuts.negative)
    behind = cuts.fp_above / negatives - cuts.tp_above / positives
    return cuts.order.max(greatest(cuts.recall - cuts.fpr, behind), cuts.at_positive)


@metric(low=0, better="higher", smooth=False)
def lift(y_true: Binary, y_score: Number, *, fraction: float = 0.1) -> Term:
    """Share of positives in the top `fraction` of rows, over their share in all rows.

    A row or a tie that straddles the cut counts in proportion. NULL if there are no positives.
    """
    cuts = Cuts(y_true, y_score)
    top, order, w = bounded(fraction, "fraction", "(0, 1]"), cuts.order, rows().weight
    inside = clip((top * order.total(w) - order.above(w)) / order.tied(w), 0, 1)
    return cuts.mean(inside) / top


@metric(low=0, high=1, better="higher", smooth=False)
def recall_at_precision(y_true: Binary, y_score: Number, *, min_precision: float = 0.9) -> Term:
    """Highest recall of a threshold whose precision is at least `min_precision`.

    It is 0 if no threshold is that precise, and NULL if there are no positives.
    """
    cuts = Cuts(y_true, y_score)
    precise = cuts.precision >= bounded(min_precision, "min_precision", "[0, 1]") - ROUNDING
    return coalesce(cuts.order.max(cuts.tp, cuts.at_positive & precise), 0) / cuts.positives


@metric(low=0, high=1, better="higher", smooth=False)
def precision_at_recall(y_true: Binary, y_score: Number, *, min_recall: float = 0.9) -> Term:
    """Highest precision of a threshold whose recall is at least `min_recall`.

    NULL if there are no positives.
    """
    cuts = Cuts(y_true, y_score)
    enough = cuts.recall >= bounded(min_recall, "min_recall", "[0, 1]") - ROUNDING
    return cuts.order.max(cuts.precision, cuts.at_positive & enough)


@metric(low=0, high=1, better="higher", smooth=False)
def recall_at_fpr(y_true: Binary, y_score: Number, *, max_fpr: float = 0.01) -> Term:
    """Highest recall of a threshold whose false positive rate is at most `max_fpr`.

    It is 0 if no threshold is that strict, and NULL if only one class occurs.
    """
    cuts = Cuts(y_true, y_score)
    strict = cuts.fpr <= bounded(max_fpr, "max_fpr", "[0, 1]") + ROUNDING
    recall = coalesce(cuts.order.max(cuts.tp, cuts.at_positive & strict), 0) / cuts.positives
    return when(cuts.negatives > 0, recall)


@metric(smooth=False)
def best_threshold(
    y_true: Binary,
    y_score: Number,
    *,
    beta: float = 1.0,
    fp_cost: float | None = None,
    fn_cost: float | None = None,
) -> Term:
    """The threshold with the highest F-beta, for the rule `y_score >= threshold`.

    Given a cost, it has the lowest `fp_cost fp + fn_cost fn` instead; a cost left out is 1, and
    infinity means that predicting no positives is cheapest. Of equally good thresholds it is the
    highest. NULL if there are no positives.
    """
    cuts = Cuts(y_true, y_score)
    order = cuts.order
    per_fp = bounded(fp_cost, "fp_cost", "[0, inf)", optional=True)
    per_fn = bounded(fn_cost, "fn_cost", "[0, inf)", optional=True)
    by_cost = present(per_fp) | present(per_fn)
    saved, spent = coalesce(per_fn, 1) * cuts.tp, coalesce(per_fp, 1) * cuts.fp
    f_beta = f_measure(cuts.tp, cuts.fp, order.total(cuts.positive) - cuts.tp, beta)
    merit = when(by_cost, saved - spent, f_beta)
    noise = ROUNDING * when(by_cost, saved + spent, f_beta)
    best = (merit >= order.max(merit, cuts.at_positive) - noise) & (merit > noise)
    return when(
        cuts.positives > 0, coalesce(order.max(order.current, cuts.at_positive & best), INF)
    )


@metric(low=0, better="lower")
def log_loss(y_true: Binary, y_score: Probability) -> Term:
    """Cross-entropy: `-mean(ln(probability given to the true class))`.

    Probabilities are clipped to [2^-52, 1 - 2^-52] whatever their type, where scikit-learn clips
    Float32 at 2^-23.
    """
    return -mean(plain_ln(abs(1 - y_true - uncertain(y_score))))


@metric(low=0, high=1, better="lower")
def brier_score(y_true: Binary, y_score: Probability) -> Term:
    """Mean squared error of a probability: `mean((y_true - y_score)^2)`."""
    return mean((y_true - y_score) ** 2)


@metric(low=0, high=1, better="lower", smooth=False)
def ece(y_true: Binary, y_score: Probability, *, bins: int = 10) -> Term:
    """Expected calibration error: `|mean(y_true) - mean(y_score)|` per bin, averaged by weight.

    Bins are equal ranges of probability that hold their upper edge, as in `calibration_curve`.
    """
    # Each bin is a class, whose rows weigh what they are short of the truth.
    where, shortfall = probability_bin(y_score, bins), rows().weight * (y_true - y_score)
    by_bin = Classes(rows().replace(weight=shortfall), where, where)
    return by_bin.sum(abs(by_bin.tally(Count.ACTUAL))) / rows().total()
