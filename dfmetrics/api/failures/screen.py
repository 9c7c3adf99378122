"""Ranks every candidate slice roughly, from the scores of its parts. It only says what to test."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dfmetrics.api.failures.features import Condition
from dfmetrics.api.failures.parts import Grouping, Scores
from dfmetrics.api.failures.scoring import Score, one_more_miss
from dfmetrics.formulas.metric import Direction, Scale
from dfmetrics.ir.stages import ROUNDING

# The exact test may be kinder than the rough one, so this part of its z is enough.
_LENIENCE = 0.9


class Lead(NamedTuple):
    """A candidate that looks worse."""

    conditions: tuple[Condition, ...]
    grouping: Grouping
    # How much of the metric's variation it accounts for. 0 if the rows around it are as bad.
    weight: float


def badness(value: float, better: Direction) -> float:
    return value if better == "lower" else -value if better == "higher" else abs(value)


@dataclass(frozen=True)
class Screen:
    scale: Scale
    paired: bool
    z: float
    min_size: float
    overall: Score

    def leads(self, grouping: Grouping, scores: Scores) -> Iterator[Lead]:
        # With `per`, a unit may count in several parts, so their sum is not the overall mass.
        mass = sum(score.mass for score in scores.values()) or math.inf
        choices = [feature.conditions for feature in grouping]
        covers = itertools.product(*([each.parts for each in own] for own in choices))
        for conditions, covered in zip(itertools.product(*choices), covers, strict=True):
            parts = list(filter(None, map(scores.get, itertools.product(*covered))))
            weight = self._weight(_pooled(parts), mass, len(grouping)) if parts else None
            if weight is not None:
                yield Lead(conditions, grouping, weight)

    def harm(self, score: Score) -> float:
        better = self.scale.better
        return badness(score.value, better) - badness(score.baseline, better)

    @cached_property
    def usual_harm(self) -> float:
        return self.harm(self.overall)

    def _weight(self, score: Score, mass: float, depth: int) -> float | None:
        harm, usual = self.harm(score), self.usual_harm
        if harm <= (0 if self.paired else usual):
            return None
        overall, z, share = self.overall, _LENIENCE * self.z, score.mass / mass
        if score.n < self.min_size or not (0 < share < 1 - ROUNDING and score.size > 0):
            return None
        variance = max(score.variance, overall.variance * overall.size / score.size)
        if math.isfinite(width := self.scale.high - self.scale.low) and not self.paired:
            variance += one_more_miss(score.unseen, score.size, width)
        if self.paired and harm <= z * math.sqrt(variance):
            return None
        if self.paired and usual <= 0:
            excess = gap = harm
        else:
            excess = harm - usual
            gap, variance = excess / (1 - share), variance + overall.variance / (1 - share)
        if gap <= z * math.sqrt(variance):
            return 0 if self.paired else None
        # Some second condition always adds a little by chance, so each must earn its place.
        cost = (depth - 1) * self.z**2 / 2 * variance / gap**2
        return excess**2 * share / (1 - share) / (1 + cost)


def _pooled(parts: Sequence[Score]) -> Score:
    """Exact for a mean, and near enough for other metrics."""
    if len(parts) == 1:
        return parts[0]
    value = baseline = variance = unseen = n = size = mass = 0.0
    for own_value, own_baseline, own_variance, own_unseen, own_n, own_size, own_mass in parts:
        value += own_mass * own_value
        baseline += own_mass * own_baseline
        variance += own_mass * own_mass * own_variance
        unseen += own_mass * own_mass * own_unseen
        n, size, mass = n + own_n, size + own_size, mass + own_mass
    whole = mass or math.inf
    spreads = variance / whole**2, unseen / whole**2
    return Score(value / whole, baseline / whole, *spreads, n, size, mass)
