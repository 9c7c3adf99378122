"""Student's t distribution as series, since no engine has it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from dfmetrics.ir.functions import exp, least, log1p, sqrt
from dfmetrics.ir.terms import ZERO, Term, Value

# Cornish and Fisher's term for each power of 1 / freedom, from the fourth down: a polynomial in z²,
# and its divisor.
_CORRECTIONS = (
    ((79, 776, 1482, -1920, -945), 92160),
    ((3, 19, 17, -15), 384),
    ((5, 16, 3), 96),
    ((1, 1), 4),
)
# A Chebyshev fit for erfc, with a relative error under 1.2e-7.
_ERFC = (
    *(0.17087277, -0.82215223, 1.48851587, -1.13520398, 0.27886807),
    *(-0.18628806, 0.09678418, 0.37409196, 1.00002368, -1.26551223),
)


def _polynomial(x: Value, coefficients: Sequence[Value]) -> Term:
    """The coefficients are in descending powers."""
    return reduce(lambda total, c: total * x + c, coefficients, ZERO)


def student_quantile(z: Term, freedom: Term) -> Term:
    """The half-width of Student's t that holds as much as `z` does of a normal distribution."""
    corrections = [z * _polynomial(z**2, odd) / divisor for odd, divisor in _CORRECTIONS]
    return _polynomial(1 / freedom, [*corrections, z])


def student_tails(t: Term, freedom: Term) -> Term:
    """P(|T| > |t|), by Hill's transformation of t to a normal deviate."""
    a = freedom - 0.5
    b, y = 48 * a**2, a * log1p(t**2 / freedom)
    correction = _polynomial(y, (-0.4, -3.3, -24, -85.5)) / (0.8 * y**2 + 100 + b) + y + 3
    x = (correction / b + 1) * sqrt(y / 2)
    u = 1 / (1 + x / 2)
    return least(u * exp(_polynomial(u, _ERFC) - x**2), 1)
