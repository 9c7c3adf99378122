"""Errors of numeric predictions."""

from dfmetrics.define import Number, Term, mean, metric
from dfmetrics.formulas.draft import keep_only, refuse, rows, total
from dfmetrics.formulas.options import bounded, flag
from dfmetrics.ir.functions import coalesce, least, ln, log1p, sqrt, when
from dfmetrics.ir.functions import power as raised


def _relative(error: Term, size: Term, skip_zeros: object) -> Term:
    keep_only(~flag(skip_zeros, "skip_zeros") | ~size.eq(0))
    return error / size


def _squared_log_error(y: Term, p: Term) -> Term:
    for name, x in (("y_true", y), ("y_pred", p)):
        refuse(x <= -1, f"{name} must be above -1 for a logarithmic error; clip it")
    # ln(1 + y) - ln(1 + p) up to its sign, in one logarithm.
    return rows().mean(log1p(abs((y - p) / (1 + least(y, p)))) ** 2)


def _deviance(y: Term, p: Term, exponent: object) -> Term:
    q = bounded(exponent, "power", "(-inf, inf)")
    refuse((q > 0) & (q < 1), "power must be at most 0, or at least 1")
    refuse((q >= 1) & (y < 0), "y_true must not be negative in this deviance; drop those")
    refuse((q >= 2) & y.eq(0), "y_true must be positive in this deviance; drop the zeros")
    refuse(q.ne(0) & (p <= 0), "y_pred must be positive in a deviance; clip it")
    centre = when(p > 0, p)
    general = coalesce(raised(when(y > 0, y), 2 - q), 0) / ((1 - q) * (2 - q))
    general += raised(centre, 2 - q) / (2 - q) - y * raised(centre, 1 - q) / (1 - q)
    poisson = y * coalesce(ln(y / p), 0) - y + p
    gamma = y / p - ln(y / p) - 1
    half = when(q.eq(0), (y - p) ** 2 / 2, when(q.eq(1), poisson, when(q.eq(2), gamma, general)))
    return 2 * rows().mean(half)


@metric(low=0, better="lower")
def mae(y_true: Number, y_pred: Number) -> Term:
    """Mean absolute error: `mean(|y_true - y_pred|)`."""
    return mean(abs(y_true - y_pred))


@metric(low=0, better="lower")
def mse(y_true: Number, y_pred: Number) -> Term:
    """Mean squared error: `mean((y_true - y_pred)^2)`."""
    return mean((y_true - y_pred) ** 2)


@metric(low=0, better="lower")
def rmse(y_true: Number, y_pred: Number) -> Term:
    """Root mean squared error: `sqrt(mean((y_true - y_pred)^2))`."""
    return sqrt(mean((y_true - y_pred) ** 2))


@metric(high=1, better="higher")
def r2(y_true: Number, y_pred: Number) -> Term:
    """Coefficient of determination: `1 - mse / variance(y_true)`.

    NULL for a constant target, where scikit-learn gives 0 or 1.
    """
    return when(rows().spreads(y_true), 1 - mean((y_true - y_pred) ** 2) / rows().variance(y_true))


@metric(high=1, better="higher")
def explained_variance(y_true: Number, y_pred: Number) -> Term:
    """R² that forgives a constant offset: `1 - variance(y_true - y_pred) / variance(y_true)`.

    NULL for a constant target, where scikit-learn gives 0 or 1.
    """
    unexplained = rows().variance(y_true - y_pred) / rows().variance(y_true)
    return when(rows().spreads(y_true), 1 - unexplained)


@metric(better="nearer 0")
def bias(y_true: Number, y_pred: Number) -> Term:
    """Mean error, positive when predictions are too high: `mean(y_pred - y_true)`."""
    return mean(y_pred - y_true)


@metric(low=0, better="lower", smooth=False)
def max_error(y_true: Number, y_pred: Number) -> Term:
    """Largest absolute error: `max(|y_true - y_pred|)`.

    A weight matters only where it is zero, which drops the row.
    """
    return rows().max(abs(y_true - y_pred))


@metric(low=0, better="lower", smooth=False)
def median_ae(y_true: Number, y_pred: Number) -> Term:
    """Median absolute error: `median(|y_true - y_pred|)`.

    Where the weight splits evenly between two errors, it is their mean.
    """
    return rows().median(abs(y_true - y_pred))


@metric(low=0, better="lower")
def nmae(y_true: Number, y_pred: Number) -> Term:
    """MAE as a fraction of the mean target: `mae / |mean(y_true)|`.

    NULL if the mean target is 0.
    """
    return total(abs(y_true - y_pred)) / abs(total(y_true))


@metric(low=0, better="lower")
def wape(y_true: Number, y_pred: Number) -> Term:
    """Weighted absolute percentage error, as a fraction: `sum(|y_true - y_pred|) / sum(|y_true|)`.

    NULL if every target is 0.
    """
    return total(abs(y_true - y_pred)) / total(abs(y_true))


@metric(low=0, better="lower")
def mape(y_true: Number, y_pred: Number, *, skip_zeros: bool = False) -> Term:
    """Mean absolute percentage error, as a fraction: `mean(|y_true - y_pred| / |y_true|)`.

    NULL if a target is 0, where scikit-learn divides by 2e-16. `skip_zeros` leaves those rows out.
    """
    return mean(abs(_relative(y_true - y_pred, y_true, skip_zeros)))


@metric(better="nearer 0")
def mpe(y_true: Number, y_pred: Number, *, skip_zeros: bool = False) -> Term:
    """Mean percentage error, as a fraction: `mean((y_true - y_pred) / y_true)`.

    NULL if a target is 0. `skip_zeros` leaves those rows out.
    """
    return mean(_relative(y_true - y_pred, y_true, skip_zeros))


@metric(low=0, better="lower", smooth=False)
def median_ape(y_true: Number, y_pred: Number, *, skip_zeros: bool = False) -> Term:
    """Median absolute percentage error, as a fraction: `median(|y_true - y_pred| / |y_true|)`.

    NULL if a target is 0. `skip_zeros` leaves those rows out.
    """
    error = _relative(y_true - y_pred, y_true, skip_zeros)
    return when(~rows().any(y_true.eq(0)), rows().median(abs(error)))


@metric(low=0, high=2, better="lower")
def smape(y_true: Number, y_pred: Number, *, skip_zeros: bool = False) -> Term:
    """Symmetric MAPE, as a fraction: `mean(2 |y_true - y_pred| / (|y_true| + |y_pred|))`.

    NULL if a target and its prediction are both 0. `skip_zeros` leaves those rows out.
    """
    return mean(abs(_relative(y_true - y_pred, (abs(y_true) + abs(y_pred)) / 2, skip_zeros)))


@metric(low=0, better="lower")
def msle(y_true: Number, y_pred: Number) -> Term:
    """Mean squared logarithmic error: `mean((ln(1 + y_true) - ln(1 + y_pred))^2)`.

    Values must be above -1.
    """
    return _squared_log_error(y_true, y_pred)


@metric(low=0, better="lower")
def rmsle(y_true: Number, y_pred: Number) -> Term:
    """Root mean squared logarithmic error: `sqrt(msle)`.

    Values must be above -1.
    """
    return sqrt(_squared_log_error(y_true, y_pred))


@metric(low=0, better="lower")
def pinball_loss(y_true: Number, y_pred: Number, *, alpha: float = 0.5) -> Term:
    """Loss of a predicted `alpha` quantile: `mean(max(alpha e, (alpha - 1) e))`.

    Here `e = y_true - y_pred`.
    """
    slope = bounded(alpha, "alpha", "[0, 1]") - when(y_true < y_pred, 1, 0)
    return mean((y_true - y_pred) * slope)


@metric(low=0, better="lower")
def huber_loss(y_true: Number, y_pred: Number, *, delta: float = 1.0) -> Term:
    """Huber loss: the mean of `e^2 / 2` up to `|e| = delta`, and `delta (|e| - delta / 2)` beyond.

    Here `e = y_true - y_pred`.
    """
    error = abs(y_true - y_pred)
    inner = least(error, bounded(delta, "delta", "(0, inf)"))
    return mean(inner * (error - inner * 0.5))


@metric(low=0, better="lower")
def poisson_deviance(y_true: Number, y_pred: Number) -> Term:
    """Mean Poisson deviance: `2 mean(y_true ln(y_true / y_pred) - y_true + y_pred)`.

    Targets must not be negative, and predictions must be positive.
    """
    return _deviance(y_true, y_pred, 1)


@metric(low=0, better="lower")
def gamma_deviance(y_true: Number, y_pred: Number) -> Term:
    """Mean gamma deviance: `2 mean(ln(y_pred / y_true) + y_true / y_pred - 1)`.

    Targets and predictions must be positive.
    """
    return _deviance(y_true, y_pred, 2)


@metric(low=0, better="lower")
def tweedie_deviance(y_true: Number, y_pred: Number, *, power: float = 0.0) -> Term:
    """Mean Tweedie deviance: MSE at `power` 0, Poisson deviance at 1 and gamma deviance at 2.

    At another power q it is `2 mean(max(y, 0)^(2-q) / ((1-q)(2-q)) - y p^(1-q) / (1-q) +
    p^(2-q) / (2-q))`. Predictions p must be positive unless q is 0. Targets y must not be negative
    from q = 1, and must be positive from q = 2. There is no deviance between 0 and 1.
    """
    return _deviance(y_true, y_pred, power)
