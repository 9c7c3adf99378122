"""Takes the weightiest slice that passes its test, sets its rows aside, and looks again."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

from dfmetrics.api.failures.parts import Grouping, Parts
from dfmetrics.api.failures.scoring import Outcome, Score, Scorer
from dfmetrics.api.failures.screen import Lead, Screen, badness
from dfmetrics.ir.analysis import conjuncts
from dfmetrics.ir.functions import all_of, coalesce
from dfmetrics.ir.terms import TRUE, Term

# Each test reads the rows, so the search ends once this many leads have failed theirs.
MOST_FAILURES = 20


class Finding(NamedTuple):
    words: str
    test: Term
    outcome: Outcome


def count_candidates(groupings: Sequence[Grouping]) -> int:
    return sum(math.prod(len(feature.conditions) for feature in each) for each in groupings)


class Search:
    def __init__(
        self, scorer: Scorer, overall: Score, groupings: Sequence[Grouping], ci: float, least: float
    ) -> None:
        self.scorer, self.overall, self.groupings, self.min_size = scorer, overall, groupings, least
        # Bonferroni's bound holds however the slices overlap, and whichever of them get tested.
        self.tried = max(count_candidates(groupings) + scorer.paired, 1)
        self.level = 1 - (1 - ci) / self.tried
        self.z = -NormalDist().inv_cdf((1 - self.level) / 2)

    def findings(self) -> Iterator[Finding]:
        rest, overall, parts = self.scorer, self.overall, Parts(self.scorer, self.groupings)
        tested: set[Term] = set()
        failures = 0
        while True:
            leads = self._leads(parts, overall)
            for lead in leads:
                test = all_of(part for each in lead.conditions for part in conjuncts(each.test))
                if test in tested or not lead.weight or failures >= MOST_FAILURES:
                    continue
                tested.add(test)
                if outcome := self._confirmed(coalesce(test, False), rest, overall):
                    yield Finding(
                        " and ".join(each.words for each in lead.conditions), test, outcome
                    )
                    break
                failures += 1
            else:
                break
            rest = rest.without(coalesce(test, False))
            if (left := outcome.rest or rest.overall()) is None:
                return
            overall = left
            # A slice must be weak among all rows, so no grouping gains a lead later.
            groupings = list(dict.fromkeys(each.grouping for each in leads))
            parts.set_aside(dict(zip(lead.grouping, lead.conditions, strict=True)), groupings)
        if self.scorer.paired and (outcome := self._confirmed(TRUE, rest, overall)):
            yield Finding("all rows", TRUE, outcome)

    def _leads(self, parts: Parts, overall: Score) -> list[Lead]:
        scorer = self.scorer
        screen = Screen(scorer.scale, scorer.paired, self.z, self.min_size, overall)
        leads = [lead for each in parts.scores.items() for lead in screen.leads(*each)]
        # Rounded, so that slices with the same rows come in one order in every engine.
        return sorted(leads, key=lambda lead: -float(f"{lead.weight:.9g}"))

    def _confirmed(self, test: Term, rest: Scorer, overall: Score) -> Outcome | None:
        """It must be worse among all rows, and also among those that no finding explains."""
        outcome = self.scorer.outcome(test, self.overall, self.level)
        if outcome is None or not self._is_worse(outcome):
            return None
        if rest is not self.scorer:
            unexplained = rest.outcome(test, overall, self.level)
            if unexplained is None or not self._is_worse(unexplained):
                return None
            outcome = outcome._replace(rest=unexplained.rest)
        return outcome._replace(p_value=min(outcome.p_value * self.tried, 1))

    def _is_worse(self, outcome: Outcome) -> bool:
        better = self.scorer.scale.better
        harm = badness(outcome.value, better) - badness(outcome.other, better)
        opposite = better == "nearer 0" and outcome.value * outcome.other < 0
        margin = self.z * math.sqrt(max(outcome.variance_of_sum, 0)) if opposite else 0
        return harm > margin and (outcome.low > 0 or outcome.high < 0)
