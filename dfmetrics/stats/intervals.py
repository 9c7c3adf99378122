"""Confidence intervals and paired tests, as terms over a formula's variance."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce
from statistics import NormalDist

from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.metric import Scale
from dfmetrics.ir.analysis import resolve_shortcuts
from dfmetrics.ir.functions import clip, coalesce, exp, is_nan, least, log1p, present, sqrt, when
from dfmetrics.ir.nodes import outermost, walk
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ROUNDING, Aggregate, Order, Rows, Units
from dfmetrics.ir.terms import NAN, Call, Term, Value, lift
from dfmetrics.stats.influence import influence, variance

FEWEST_UNITS = 5


class _Sample:
    """How much a group has to say about a formula."""

    def __init__(self, formula: Formula, cluster: Term | None) -> None:
        rows = formula.rows
        assert rows is not None
        if cluster is None:
            self.units, squares = rows.sum(1), rows.sum(rows.weight**2)
        else:
            self.units = Units(cluster).sum(1, rows.sum(1) > 0)
            squares = Units(cluster).sum(rows.total() ** 2, rows.sum(1) > 0)
        # The units behind the smallest count that the metric divides by, such as the positives.
        value = resolve_shortcuts(formula.value, builtins=False)
        parts = walk(value, stop=lambda part: isinstance(part, Aggregate))
        quotients = (
            part.operands for part in parts if isinstance(part, Call) and part.op is Op.DIV
        )
        divisors = [divisor for _, divisor in quotients]
        counts = [d for d in divisors if _counts_rows(d, rows.weight)]
        self.fraction = reduce(least, counts, rows.total()) / rows.total()
        self.effective = self.fraction * rows.total() ** 2 / squares
        self.enough = self.units >= FEWEST_UNITS
        self.each_enough = self.enough & (self.fraction * rows.sum(1) >= FEWEST_UNITS - 1e-9)

    def standard_error(self, raw_variance: Term) -> Term:
        return sqrt(raw_variance * self.units / (self.units - 1))


def _counts_rows(term: Term, weight: Term) -> bool:
    sums = outermost(Aggregate, term)
    return bool(sums) and all(isinstance(s.over, Rows) and s.value is weight for s in sums)


def interval(formula: Formula, scale: Scale, level: float, cluster: Term | None) -> list[Term]:
    """The estimate and the ends of its interval."""
    value, sample = formula.result(builtins=False), _Sample(formula, cluster)
    raw = variance(influence(formula), cluster)
    t = student_quantile(level, sample.units - 1)
    margin = t * sample.standard_error(raw)
    if math.isfinite(scale.low) and math.isfinite(scale.high):
        if cluster is None:
            t = lift(NormalDist().inv_cdf(0.5 + level / 2))
            margin = t * sqrt(raw)
        width = scale.high - scale.low
        ends = _wilson(clip((value - scale.low) / width, 0, 1), margin / width, t, sample.effective)
        ends = [scale.low + width * end for end in ends]
    elif math.isfinite(scale.low):
        ends = [scale.low + end for end in _logarithmic(value - scale.low, margin)]
    elif math.isfinite(scale.high):
        ends = [scale.high - end for end in reversed(_logarithmic(scale.high - value, margin))]
    else:
        ends = [value - margin, value + margin]
    # A few positives show nothing of how their scores spread.
    enough = sample.each_enough if Order in formula.value.node_types else sample.enough
    return [value, *(_like(value, enough, end) for end in ends)]


def _like(value: Term, enough: Term, statistic: Term) -> Term:
    """A statistic of `value`: NaN or NULL where it is, and NULL in a group that is too small."""
    return when(is_nan(value), NAN, when(present(value) & enough, statistic))


def _wilson(p: Term, margin: Term, t: Term, units: Term) -> list[Term]:
    """Wilson's interval, for as many trials as would give a proportion this margin."""
    spread = p * (1 - p)
    pull = when(spread > ROUNDING, margin**2 / spread, t**2 / units)
    half = sqrt(pull * spread + pull**2 / 4)
    low, high = ((p + pull / 2 + sign * half) / (1 + pull) for sign in (-1, 1))
    return [clip(low, 0, p), clip(high, p, 1)]


def _logarithmic(value: Term, margin: Term) -> list[Term]:
    """Symmetric in the logarithm, as suits a positive and skewed loss."""
    stretch = exp(least(coalesce(margin / abs(value), 0), 300))
    return [value / stretch, value * stretch]


def paired(
    baseline: Formula, challenger: Formula, scale: Scale, level: float, cluster: Term | None
) -> dict[str, Term]:
    before, after = baseline.result(builtins=False), challenger.result(builtins=False)
    samples = [_Sample(formula, cluster) for formula in (baseline, challenger)]
    pieces = influence(challenger) + [-piece for piece in influence(baseline)]
    difference, units = after - before, samples[0].units
    error = samples[0].standard_error(variance(pieces, cluster))
    margin, widest = student_quantile(level, units - 1) * error, scale.high - scale.low
    # If every unit differs alike there is no spread, and only the signs are evidence.
    by_signs = exp((1 - units) * math.log(2))
    p_value = when(
        error > 1e-7 * abs(difference), student_tails(difference / error, units - 1), by_signs
    )
    statistics = {
        "low": clip(difference - margin, -widest, widest),
        "high": clip(difference + margin, -widest, widest),
        "p_value": when(abs(difference) <= ROUNDING * abs(before), 1, p_value),
    }
    enough = samples[0].each_enough & samples[1].each_enough
    estimates = {"baseline": before, "value": after, "difference": difference}
    return estimates | {name: _like(difference, enough, term) for name, term in statistics.items()}


def _polynomial(x: Value, coefficients: Sequence[Value]) -> Term:
    """The coefficients are in descending powers."""
    return reduce(lambda total, c: total * x + c, coefficients, lift(0))


def student_quantile(level: float, freedom: Term) -> Term:
    """The half-width of Student's t that holds `level`, by the Cornish-Fisher expansion."""
    z = NormalDist().inv_cdf(0.5 + level / 2)
    orders = (
        ((79, 776, 1482, -1920, -945), 92160),
        ((3, 19, 17, -15), 384),
        ((5, 16, 3), 96),
        ((1, 1), 4),
    )
    corrections = [z * _polynomial(z * z, odd) / divisor for odd, divisor in orders]
    return _polynomial(1 / freedom, [*corrections, z])


def student_tails(t: Term, freedom: Term) -> Term:
    """P(|T| > |t|), by Hill's transformation of t to a normal deviate."""
    a = freedom - 0.5
    b, y = 48 * a**2, a * log1p(t**2 / freedom)
    correction = _polynomial(y, (-0.4, -3.3, -24, -85.5)) / (0.8 * y**2 + 100 + b) + y + 3
    x = (correction / b + 1) * sqrt(y / 2)
    # A Chebyshev fit of erfc(x), with a relative error under 1.2e-7.
    u = 1 / (1 + x / 2)
    fit = (0.17087277, -0.82215223, 1.48851587, -1.13520398, 0.27886807)
    fit += (-0.18628806, 0.09678418, 0.37409196, 1.00002368, -1.26551223)  # type: ignore[assignment]
    return least(u * exp(_polynomial(u, fit) - x**2), 1)
