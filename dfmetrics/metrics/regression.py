"""Errors of numeric predictions."""

from __future__ import annotations

from dfmetrics._core.algebra import (
    TRUE,
    Term,
    coalesce,
    least,
    ln,
    log1p,
    sqrt,
    when,
)
from dfmetrics._core.inputs import Column, bounded, given, number, require
from dfmetrics._core.registry import LOSS, SIGNED, SKILL, Scale, metric
from dfmetrics._core.stages import Rows


def _read(y_true: object, y_pred: object, weight: object) -> tuple[Rows, Term, Term]:
    y, p = number(y_true, "y_true"), number(y_pred, "y_pred")
    return Rows(y, p, weight=weight), y, p


def _relative(
    y_true: object, y_pred: object, weight: object, skip_zeros: object, *, symmetric: bool = False
) -> tuple[Rows, Term, Term]:
    """The rows, each one's error as a fraction of its target, and whether all have one."""
    y, p, skip = number(y_true, "y_true"), number(y_pred, "y_pred"), given(skip_zeros)
    size = (abs(y) + abs(p)) / 2 if symmetric else y
    rows = Rows(y, p, weight=weight, keep=~skip | size.ne(0))
    return rows, (y - p) / size, when(skip, TRUE, ~rows.any(size.eq(0)))


def _squared_log_error(y_true: object, y_pred: object, weight: object) -> Term:
    y, p = (
        require(x, x <= -1, f"{name} must be above -1 for a logarithmic error; clip it")
        for name, argument in (("y_true", y_true), ("y_pred", y_pred))
        for x in [number(argument, name)]
    )
    # ln(1 + y) - ln(1 + p) up to its sign, in one logarithm.
    return Rows(y, p, weight=weight).mean(log1p(abs((y - p) / (1 + least(y, p)))) ** 2)


def _deviance(y_true: object, y_pred: object, weight: object, power: object) -> Term:
    q = bounded(power, "power", "(-inf, inf)")
    q = require(q, (q > 0) & (q < 1), "power must be at most 0, or at least 1")
    y, p = number(y_true, "y_true"), number(y_pred, "y_pred")
    y = require(y, (q >= 1) & (y < 0), "y_true must not be negative in this deviance; drop those")
    y = require(y, (q >= 2) & y.eq(0), "y_true must be positive in this deviance; drop the zeros")
    p = require(p, q.ne(0) & (p <= 0), "y_pred must be positive in a deviance; clip it")
    mean = when(p > 0, p)
    general = coalesce(when(y > 0, y) ** (2 - q), 0) / ((1 - q) * (2 - q))
    general += mean ** (2 - q) / (2 - q) - y * mean ** (1 - q) / (1 - q)
    poisson = y * coalesce(ln(y / p), 0) - y + p
    gamma = y / p - ln(y / p) - 1
    half = when(q.eq(0), (y - p) ** 2 / 2, when(q.eq(1), poisson, when(q.eq(2), gamma, general)))
    return 2 * Rows(y, p, weight=weight).mean(half)


@metric(LOSS)
def mae(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Mean absolute error: `mean(|y_true - y_pred|)`."""
    rows, y, p = _read(y_true, y_pred, weight)
    return rows.mean(abs(y - p))


@metric(LOSS)
def mse(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Mean squared error: `mean((y_true - y_pred)^2)`."""
    rows, y, p = _read(y_true, y_pred, weight)
    return rows.mean((y - p) ** 2)


@metric(LOSS)
def rmse(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Root mean squared error: `sqrt(mean((y_true - y_pred)^2))`."""
    rows, y, p = _read(y_true, y_pred, weight)
    return sqrt(rows.mean((y - p) ** 2))


@metric(SKILL)
def r2(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Coefficient of determination: `1 - mse / variance(y_true)`.

    NULL for a constant target, where scikit-learn gives 0 or 1.
    """
    rows, y, p = _read(y_true, y_pred, weight)
    return when(rows.spreads(y), 1 - rows.mean((y - p) ** 2) / rows.variance(y))


@metric(SKILL)
def explained_variance(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """R² that forgives a constant offset: `1 - variance(y_true - y_pred) / variance(y_true)`.

    NULL for a constant target, where scikit-learn gives 0 or 1.
    """
    rows, y, p = _read(y_true, y_pred, weight)
    return when(rows.spreads(y), 1 - rows.variance(y - p) / rows.variance(y))


@metric(SIGNED)
def bias(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Mean error, positive when predictions are too high: `mean(y_pred - y_true)`."""
    rows, y, p = _read(y_true, y_pred, weight)
    return rows.mean(p - y)


@metric(LOSS, smooth=False)
def max_error(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Largest absolute error: `max(|y_true - y_pred|)`.

    A weight matters only where it is zero, which drops the row.
    """
    rows, y, p = _read(y_true, y_pred, weight)
    return rows.max(abs(y - p))


@metric(LOSS, smooth=False)
def median_ae(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Median absolute error: `median(|y_true - y_pred|)`.

    Where the weight splits evenly between two errors, it is their mean.
    """
    rows, y, p = _read(y_true, y_pred, weight)
    return rows.median(abs(y - p))


@metric(LOSS)
def nmae(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """MAE as a fraction of the mean target: `mae / |mean(y_true)|`.

    NULL if the mean target is 0.
    """
    rows, y, p = _read(y_true, y_pred, weight)
    return rows.sum(rows.weight * abs(y - p)) / abs(rows.sum(rows.weight * y))


@metric(LOSS)
def wape(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Weighted absolute percentage error, as a fraction: `sum(|y_true - y_pred|) / sum(|y_true|)`.

    NULL if every target is 0.
    """
    rows, y, p = _read(y_true, y_pred, weight)
    return rows.sum(rows.weight * abs(y - p)) / rows.sum(rows.weight * abs(y))


@metric(LOSS)
def mape(
    y_true: Column, y_pred: Column, *, weight: Column | None = None, skip_zeros: bool = False
) -> Term:
    """Mean absolute percentage error, as a fraction: `mean(|y_true - y_pred| / |y_true|)`.

    NULL if a target is 0, where scikit-learn divides by 2e-16. `skip_zeros` leaves those rows out.
    """
    rows, error, defined = _relative(y_true, y_pred, weight, skip_zeros)
    return when(defined, rows.mean(abs(error)))


@metric(SIGNED)
def mpe(
    y_true: Column, y_pred: Column, *, weight: Column | None = None, skip_zeros: bool = False
) -> Term:
    """Mean percentage error, as a fraction: `mean((y_true - y_pred) / y_true)`.

    NULL if a target is 0. `skip_zeros` leaves those rows out.
    """
    rows, error, defined = _relative(y_true, y_pred, weight, skip_zeros)
    return when(defined, rows.mean(error))


@metric(LOSS, smooth=False)
def median_ape(
    y_true: Column, y_pred: Column, *, weight: Column | None = None, skip_zeros: bool = False
) -> Term:
    """Median absolute percentage error, as a fraction: `median(|y_true - y_pred| / |y_true|)`.

    NULL if a target is 0. `skip_zeros` leaves those rows out.
    """
    rows, error, defined = _relative(y_true, y_pred, weight, skip_zeros)
    return when(defined, rows.median(abs(error)))


@metric(Scale(0, 2, "lower"))
def smape(
    y_true: Column, y_pred: Column, *, weight: Column | None = None, skip_zeros: bool = False
) -> Term:
    """Symmetric MAPE, as a fraction: `mean(2 |y_true - y_pred| / (|y_true| + |y_pred|))`.

    NULL if a target and its prediction are both 0. `skip_zeros` leaves those rows out.
    """
    rows, error, defined = _relative(y_true, y_pred, weight, skip_zeros, symmetric=True)
    return when(defined, rows.mean(abs(error)))


@metric(LOSS)
def msle(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Mean squared logarithmic error: `mean((ln(1 + y_true) - ln(1 + y_pred))^2)`.

    Values must be above -1.
    """
    return _squared_log_error(y_true, y_pred, weight)


@metric(LOSS)
def rmsle(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Root mean squared logarithmic error: `sqrt(msle)`.

    Values must be above -1.
    """
    return sqrt(_squared_log_error(y_true, y_pred, weight))


@metric(LOSS)
def pinball_loss(
    y_true: Column, y_pred: Column, *, weight: Column | None = None, alpha: float = 0.5
) -> Term:
    """Loss of a predicted `alpha` quantile: `mean(max(alpha e, (alpha - 1) e))`.

    Here `e = y_true - y_pred`.
    """
    rows, y, p = _read(y_true, y_pred, weight)
    return rows.mean((y - p) * (bounded(alpha, "alpha", "[0, 1]") - when(y < p, 1, 0)))


@metric(LOSS)
def huber_loss(
    y_true: Column, y_pred: Column, *, weight: Column | None = None, delta: float = 1.0
) -> Term:
    """Huber loss: the mean of `e^2 / 2` up to `|e| = delta`, and `delta (|e| - delta / 2)` beyond.

    Here `e = y_true - y_pred`.
    """
    rows, y, p = _read(y_true, y_pred, weight)
    inner = least(abs(y - p), bounded(delta, "delta", "(0, inf)"))
    return rows.mean(inner * (abs(y - p) - inner * 0.5))


@metric(LOSS)
def poisson_deviance(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Mean Poisson deviance: `2 mean(y_true ln(y_true / y_pred) - y_true + y_pred)`.

    Targets must not be negative, and predictions must be positive.
    """
    return _deviance(y_true, y_pred, weight, 1)


@metric(LOSS)
def gamma_deviance(y_true: Column, y_pred: Column, *, weight: Column | None = None) -> Term:
    """Mean gamma deviance: `2 mean(ln(y_pred / y_true) + y_true / y_pred - 1)`.

    Targets and predictions must be positive.
    """
    return _deviance(y_true, y_pred, weight, 2)


@metric(LOSS)
def tweedie_deviance(
    y_true: Column, y_pred: Column, *, weight: Column | None = None, power: float = 0.0
) -> Term:
    """Mean Tweedie deviance: MSE at `power` 0, Poisson deviance at 1 and gamma deviance at 2.

    At another power q it is `2 mean(max(y, 0)^(2-q) / ((1-q)(2-q)) - y p^(1-q) / (1-q) +
    p^(2-q) / (2-q))`. Predictions p must be positive unless q is 0. Targets y must not be negative
    from q = 1, and must be positive from q = 2. There is no deviance between 0 and 1.
    """
    return _deviance(y_true, y_pred, weight, power)
