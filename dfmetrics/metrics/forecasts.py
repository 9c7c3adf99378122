"""Errors scaled by a baseline, and prediction intervals."""

from dfmetrics.define import Number, Term, mean, metric
from dfmetrics.formulas.draft import refuse, rows, total
from dfmetrics.formulas.options import bounded
from dfmetrics.formulas.roles import AbsoluteScale, Bound, SquaredScale
from dfmetrics.ir.functions import greatest, is_nan, sqrt


def _refuse_crossed(lower: Term, upper: Term) -> None:
    refuse((upper < lower) & ~is_nan(lower), "lower must not be above upper; swap or sort them")


@metric(low=0, better="lower")
def mase(y_true: Number, y_pred: Number, scale: AbsoluteScale) -> Term:
    """Mean absolute scaled error: `mean(|y_true - y_pred| / scale)`.

    `scale` is the MAE of a naive forecast on the training part of the row's series.
    NULL if a scale is 0.
    """
    return mean(abs(y_true - y_pred) / scale)


@metric(low=0, better="lower")
def rmsse(y_true: Number, y_pred: Number, scale: SquaredScale) -> Term:
    """Root mean squared scaled error: `sqrt(mean((y_true - y_pred)^2 / scale))`.

    `scale` is the MSE, not the RMSE, of a naive forecast on the training part of the row's series.
    NULL if a scale is 0.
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
