"""What a group says about a formula, whatever the confidence level.

`intervals.py` turns these few numbers into intervals and tests, and looks at no formula. So SQL
can hold that half once for all metrics.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.metric import Scale
from dfmetrics.ir.functions import all_of, greatest, least, when
from dfmetrics.ir.stages import Count
from dfmetrics.ir.terms import TRUE, ZERO, Term
from dfmetrics.stats.influence import influence
from dfmetrics.stats.sizes import Sample, only_counts, smallest
from dfmetrics.stats.unseen import squared_bias, unseen_variance
from dfmetrics.stats.variance import variance

FEWEST_UNITS = 5
# A class is rare under this share of the rows, and no longer matters from this many.
RARE_SHARE, PLENTY = 0.1, 50


class Evidence(NamedTuple):
    value: Term
    # The sum of the units' squared influences, and what to add for rows that were not seen.
    variance: Term
    unseen: Term
    # The effective count of units; that of rows; and the most trials that the rows are worth.
    size: Term
    rows: Term
    trials: Term
    # What a rare class adds to 1 over the degrees of freedom.
    rarity: Term
    enough: Term


class PairedEvidence(NamedTuple):
    baseline: Term
    value: Term
    # Of the difference.
    variance: Term
    unseen: Term
    size: Term
    enough: Term


def evidence(formula: Formula, scale: Scale, cluster: Term | None) -> Evidence:
    sample, bounded = Sample(formula, cluster), math.isfinite(scale.high - scale.low)
    rarity, enough_events = _rarity(sample, scale)
    return Evidence(
        value=formula.result(builtins=False),
        variance=variance(influence(formula), sample),
        unseen=_unseen(sample, scale) + squared_bias(sample),
        size=sample.size,
        rows=sample.unclustered.size if bounded else ZERO,
        trials=sample.unclustered.trials if bounded else ZERO,
        rarity=rarity,
        enough=(sample.units() >= FEWEST_UNITS) & _two_classes(sample) & enough_events,
    )


def paired_evidence(
    baseline: Formula, challenger: Formula, scale: Scale, cluster: Term | None
) -> PairedEvidence:
    old, new = samples = Sample(baseline, cluster), Sample(challenger, cluster)
    pieces = influence(challenger) + [-piece for piece in influence(baseline)]
    counts = (sample.units(stratum) for sample in samples for stratum in sample.strata)
    return PairedEvidence(
        baseline=baseline.result(builtins=False),
        value=challenger.result(builtins=False),
        variance=variance(pieces, old),
        unseen=_unseen(old, scale) + _unseen(new, scale),
        size=smallest([old.size, new.size]),
        enough=all_of(count >= FEWEST_UNITS for count in counts) & _two_classes(old),
    )


def _unseen(sample: Sample, scale: Scale) -> Term:
    width = scale.high - scale.low
    return unseen_variance(sample, width) if math.isfinite(width) else ZERO


def _two_classes(sample: Sample) -> Term:
    """With one class in `y_true`, a mean over classes says nothing of the others."""
    classes = sample.classes
    return TRUE if classes is None else classes.sum(1, classes.tally(Count.ACTUAL) > 0) > 1


def _rarity(sample: Sample, scale: Scale) -> tuple[Term, Term]:
    """For a mean over all rows that a rare class may dominate, as it does a log loss.

    Its variance is then known no better than from that class alone. The second term is whether
    the class has rows enough for an interval.
    """
    binary, by_row = sample.formula.binary, sample.unclustered
    bounds = math.isfinite(scale.low) + math.isfinite(scale.high)
    over_all_rows = all(stratum is TRUE for stratum in sample.strata) and sample.classes is None
    if not (binary and over_all_rows) or (bounds == 2 and only_counts(sample.value)):
        return ZERO, TRUE
    positives, rows = by_row.units(binary[0]), by_row.units()
    rarer = least(positives, rows - positives)
    is_rare = rarer < RARE_SHARE * rows
    # With no bound there is no scale on which to lean away from it, and the hits may be all.
    kinds = [binary[0], ~binary[0], *([all_of(binary)] if bounds == 0 else [])]
    events = smallest(map(sample.effective, kinds))
    excess = greatest(1 / greatest(events, 1) - 1 / greatest(sample.size, 1) - 1 / PLENTY, 0)
    if bounds == 0:
        enough = smallest(map(by_row.units, kinds)) >= FEWEST_UNITS
        return when(is_rare, 4 * excess, 0), ~is_rare | enough
    return when(is_rare & (rarer > 0), 2 * excess, 0), TRUE if bounds == 2 else rarer > 0
