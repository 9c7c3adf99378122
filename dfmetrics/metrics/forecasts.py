"""Errors scaled by a baseline, prediction intervals, and forecasts of a distribution."""

from collections.abc import Sequence

from dfmetrics.define import Number, Term, mean, metric
from dfmetrics.formulas.draft import refuse, rows, total
from dfmetrics.formulas.options import bounded, fraction_list
from dfmetrics.formulas.roles import AbsoluteScale, Bound, Quantiles, Samples, SquaredScale
from dfmetrics.ir.functions import each_item, greatest, is_nan, least, length, sqrt, sum_items
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import ITEM


def _refuse_crossed(lower: Term, upper: Term) -> None:
    refuse((upper < lower) & ~is_nan(lower), "lower must not be above upper; swap or sort them")


def _pinball(y: Term, quantiles: Term, levels: object) -> Term:
    """A row's mean pinball loss over the levels."""
    listed = fraction_list(levels, "levels")
    refuse(length(quantiles).ne(length(listed)), "y_quantiles must have the length of levels")
    errors = each_item(quantiles, ITEM - y)
    too_high = each_item(errors, greatest(ITEM, 0)).apply(Op.DOT, each_item(listed, 1 - ITEM))
    too_low = each_item(errors, least(ITEM, 0)).apply(Op.DOT, listed)
    return (too_high - too_low) / length(listed)


@metric(low=0, better="lower")
def mase(y_true: Number, y_pred: Number, scale: AbsoluteScale) -> Term:
    """Mean absolute scaled error: `mean(|y_true - y_pred| / scale)`.

    `scale` is the MAE of a naive forecast on the training part of the row's series. A report
    works it out from `history`. NULL if a scale is 0.
    """
    return mean(abs(y_true - y_pred) / scale)


@metric(low=0, better="lower")
def rmsse(y_true: Number, y_pred: Number, scale: SquaredScale) -> Term:
    """Root mean squared scaled error: `sqrt(mean((y_true - y_pred)^2 / scale))`.

    `scale` is the MSE, not the RMSE, of a naive forecast on the training part of the row's series.
    A report works it out from `history`. NULL if a scale is 0.
    """
    return sqrt(mean((y_true - y_pred) ** 2 / scale))


@metric(low=0, better="lower")
def relative_mae(y_true: Number, y_pred: Number, y_baseline: Number) -> Term:
    """MAE as a multiple of a baseline's: `mae(y_true, y_pred) / mae(y_true, y_baseline)`.

    NULL if the baseline makes no error.
    """
    return total(abs(y_true - y_pred)) / total(abs(y_true - y_baseline))


@metric(low=0, high=1)
def interval_coverage(y_true: Number, lower: Bound, upper: Bound) -> Term:
    """Share of targets inside their interval: `mean(lower <= y_true <= upper)`."""
    _refuse_crossed(lower, upper)
    return mean((lower <= y_true) & (y_true <= upper))


@metric(low=0, better="lower")
def interval_score(y_true: Number, lower: Bound, upper: Bound, *, alpha: float = 0.05) -> Term:
    """Winkler score of a `1 - alpha` interval: `mean(upper - lower + 2 miss / alpha)`.

    `miss` is how far the target lies below `lower` or above `upper`.
    """
    _refuse_crossed(lower, upper)
    miss = greatest(lower - y_true, 0) + greatest(y_true - upper, 0)
    return rows().mean(upper - lower + miss * (2 / bounded(alpha, "alpha", "(0, 1)")))


@metric(low=0, better="lower")
def quantile_loss(y_true: Number, y_quantiles: Quantiles, *, levels: Sequence[float]) -> Term:
    """Pinball loss of several predicted quantiles, averaged over their `levels` and the rows.

    `y_quantiles` lists a row's quantiles in the order of `levels`.
    """
    return rows().mean(_pinball(y_true, y_quantiles, levels))


@metric(low=0, better="lower")
def wql(y_true: Number, y_quantiles: Quantiles, *, levels: Sequence[float]) -> Term:
    """Weighted quantile loss: `2 quantile_loss / mean(|y_true|)`. At the median alone it is WAPE.

    NULL if every target is 0.
    """
    loss = rows().sum(rows().weight * _pinball(y_true, y_quantiles, levels))
    return 2 * loss / total(abs(y_true))


@metric(low=0, better="lower")
def crps(y_true: Number, y_samples: Samples) -> Term:
    """Continuous ranked probability score: `mean(|x - y_true|) - mean(|x - x'|) / 2`, averaged.

    x and x' each run over all of a row's samples, whose number may differ between rows.
    """
    size = length(y_samples)
    refuse(size.eq(0), "y_samples must hold a sample in each row; drop the empty lists")
    # In order, it is twice the pinball loss of the i-th sample at the level (i - 1/2) / size.
    errors = each_item(y_samples, ITEM - y_true)
    too_high, places = sum_items(errors, greatest(ITEM, 0)), size.apply(Op.COUNT_TO)
    by_level = errors.apply(Op.LIST_SORT).apply(Op.DOT, each_item(places, ITEM - 0.5))
    return rows().mean(2 * (too_high - by_level / size) / size)
