"""Confidence intervals and paired tests, from a group's evidence."""

from __future__ import annotations

import math
from statistics import NormalDist
from typing import NamedTuple

from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.metric import Scale
from dfmetrics.ir.functions import clip, exp, greatest, is_nan, least, ln, present, sqrt, when
from dfmetrics.ir.stages import ROUNDING
from dfmetrics.ir.terms import NAN, TRUE, Term, lift
from dfmetrics.stats.evidence import Evidence, PairedEvidence, evidence, paired_evidence
from dfmetrics.stats.student import student_quantile, student_tails

# Units whose standard deviation is under this part of the value may differ only by rounding.
ALIKE = 1e-6
# A variance needs an effective count above 2, and Student's series 2 degrees of freedom.
LEAST_SIZE, LEAST_FREEDOM = 2 + 1e-9, 2


class Level(NamedTuple):
    confidence: Term
    # The half-width of the standard normal distribution that holds this share.
    z: Term

    @classmethod
    def of(cls, confidence: float) -> Level:
        return cls(lift(confidence), lift(NormalDist().inv_cdf(0.5 + confidence / 2)))


def interval(formula: Formula, scale: Scale, level: float, cluster: Term | None) -> list[Term]:
    """The estimate and the ends of its interval."""
    found = evidence(formula, scale, cluster)
    return [found.value, *ends(found, scale, Level.of(level))]


def paired(
    baseline: Formula, challenger: Formula, scale: Scale, level: float, cluster: Term | None
) -> dict[str, Term]:
    """Both estimates, their difference, its interval and its p-value."""
    found = paired_evidence(baseline, challenger, scale, cluster)
    return paired_test(found, scale, Level.of(level))


def ends(found: Evidence, scale: Scale, level: Level) -> tuple[Term, Term]:
    method = _within_bounds if math.isfinite(scale.high - scale.low) else _by_student
    low, high, sound = method(found, scale, level)
    enough = found.enough & sound
    return _like(found.value, enough, low), _like(found.value, enough, high)


def _like(value: Term, enough: Term, statistic: Term) -> Term:
    """A statistic of `value`: NaN or NULL where it is, and NULL in a group that says too little."""
    return when(is_nan(value), NAN, when(present(value) & enough, statistic))


def _unbiased(variance: Term, size: Term) -> Term:
    return variance * size / greatest(size - 1, 1)


def _freedom(found: Evidence) -> Term:
    usual = found.size - 1
    return greatest(usual / (1 + usual * found.rarity), LEAST_FREEDOM)


def _from_bound(value: Term, scale: Scale) -> Term:
    """How far the value is from its only bound, or else from 0."""
    if math.isfinite(scale.low) == math.isfinite(scale.high):
        return abs(value)
    return value - scale.low if math.isfinite(scale.low) else scale.high - value


def _by_student(found: Evidence, scale: Scale, level: Level) -> tuple[Term, Term, Term]:
    """The ends, and whether they are sound. Units that are all alike show nothing of the rest."""
    value, distance = found.value, _from_bound(found.value, scale)
    variance, freedom = _unbiased(found.variance, found.size), _freedom(found)
    sound = (found.size > LEAST_SIZE) & (variance * found.size > (ALIKE * distance) ** 2)
    if math.isinf(scale.low) and math.isinf(scale.high):
        margin = student_quantile(level.z, freedom) * sqrt(variance)
        return value - margin, value + margin, sound

    # A loss that comes from a few rows has as many degrees of freedom as a count of them.
    freedom = greatest(least(freedom, distance**2 / variance), LEAST_FREEDOM)
    t = student_quantile(level.z, freedom)
    margin = t * sqrt(variance)
    # The interval is symmetric in the logarithm of the distance, which suits a skewed loss. That
    # fails within a margin of the bound, where the size of a gap between two means may lie.
    stretch = exp(clip(margin / distance, 0, 100))
    near = when(margin < distance, distance / stretch, 0)
    far, sound = least(distance * stretch, distance + t * margin), sound & (distance > 0)
    if math.isfinite(scale.low):
        return scale.low + near, scale.low + far, sound
    return scale.high - far, scale.high - near, sound


def _within_bounds(found: Evidence, scale: Scale, level: Level) -> tuple[Term, Term, Term]:
    """Wilson's interval, for as many trials as the evidence is worth. `pull` is z² over those."""
    width, size, z = scale.high - scale.low, found.size, level.z
    p = clip((found.value - scale.low) / width, 0, 1)
    spread, raw, unseen = p * (1 - p), found.variance / width**2, found.unseen / width**2
    variance, t = _unbiased(raw, size), student_quantile(z, _freedom(found))

    # A proportion's spread is never under its standard error, so nor is this one.
    observed = t**2 * (variance + unseen) / greatest(spread, sqrt(raw + unseen))
    # A few rows often vary less than all would. So one more is taken to lie half the range away,
    # though that never makes them vary more than a proportion.
    cautious = z**2 * least((variance + (0.5 / found.rows) ** 2) / spread, 1 / found.trials)
    at_bound = spread < ROUNDING
    is_proportion = abs(raw * size - spread) < 1e-7 * spread
    pull = when(is_proportion, z**2 / size, greatest(observed, cautious))
    pull = when(at_bound, z**2 * sqrt(raw + unseen + 1 / size**2), pull)

    half = sqrt(pull * spread + pull**2 / 4)
    low, high = ((p + pull / 2 + sign * half) / (1 + pull) for sign in (-1, 1))
    # Only of a proportion is it sure that a value near a bound rules the bound out.
    margin = when(is_proportion, 0, t * sqrt(variance))
    low, high = when(margin < p, low, 0), when(margin < 1 - p, high, 1)
    # A value outside its declared range shows that the range is wrong.
    in_range = abs(scale.low + width * p - found.value) < 1e-9 * width
    sound = in_range & (size > when(at_bound | is_proportion, 0, LEAST_SIZE))
    return scale.low + width * clip(low, 0, p), scale.low + width * clip(high, p, 1), sound


def paired_test(found: PairedEvidence, scale: Scale, level: Level) -> dict[str, Term]:
    before, after, size = found.baseline, found.value, found.size
    difference, widest = after - before, scale.high - scale.low
    error = sqrt(_unbiased(found.variance, size) + found.unseen)
    freedom = greatest(size - 1, LEAST_FREEDOM)
    margin = student_quantile(level.z, freedom) * error
    low, high = difference - margin, difference + margin

    # If all units differ alike there is no spread, and only the signs are evidence.
    noise = ALIKE * abs(_from_bound(before, scale))
    spreads = error * sqrt(size) > greatest(noise, ALIKE * abs(difference))
    by_signs = when(abs(difference) > noise, exp(greatest(1 - size, -1000) * math.log(2)), 1)
    p_value = when(spreads, student_tails(difference / error, freedom), by_signs)
    p_value = when(abs(difference) <= ROUNDING * abs(before), 1, p_value)
    if math.isfinite(widest):
        # The share of units that could differ in any way, with none of them in the sample.
        others = 1 - exp(ln((1 - level.confidence) / 2) / greatest(size, 1))
        low = when(spreads, greatest(low, -widest), difference - others * (widest + difference))
        high = when(spreads, least(high, widest), difference + others * (widest - difference))

    enough = found.enough & (size > LEAST_SIZE)
    has_ends = enough & (TRUE if math.isfinite(widest) else spreads)
    return {
        "baseline": before,
        "value": after,
        "difference": difference,
        "low": _like(difference, has_ends, low),
        "high": _like(difference, has_ends, high),
        "p_value": _like(difference, enough, p_value),
    }
