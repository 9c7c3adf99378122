"""The queries of a search: the score of all rows, and the exact test of one slice."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from dfmetrics.api.failures.gaps import Estimate, gaps
from dfmetrics.api.findings import refusing
from dfmetrics.api.question import Question
from dfmetrics.api.units import kept_by, sample
from dfmetrics.api.whole_input import findings
from dfmetrics.backends.fetch import fetch, local_rows, local_table
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.metric import Scale
from dfmetrics.ir.functions import coalesce, confine, greatest, least, sqrt, when
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import ZERO, Column, Term
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.table import Table
from dfmetrics.stats.evidence import (
    FEWEST_UNITS,
    Evidence,
    PairedEvidence,
    evidence,
    paired_evidence,
)
from dfmetrics.stats.intervals import Level, ends, paired_test
from dfmetrics.stats.sizes import Sample, smallest

Found = TypeVar("Found", Evidence, PairedEvidence)
Number = TypeVar("Number", float, Term)


class Score(NamedTuple):
    """What the screen needs of a group. With one model, `baseline` is 0."""

    value: float
    baseline: float
    variance: float
    # What to add to that for rows that were not seen.
    unseen: float
    # The rows that were used, and the effective count of units.
    n: float
    size: float
    # The weight of the rows that the metric rests on, such as the positives for recall.
    mass: float


class Outcome(NamedTuple):
    """A slice against the other rows, or the challenger against the baseline in a slice."""

    value: float
    other: float
    difference: float
    low: float
    high: float
    p_value: float
    # The variance of value + other, which says whether two values of opposite signs differ in size.
    variance_of_sum: float
    # The score of all the other rows, where the test came by it.
    rest: Score | None = None


class Scorer:
    """Over the rows of one table: all of the input, or what earlier findings leave of it."""

    def __init__(self, question: Question, rows: Table) -> None:
        self.question, self.rows = question, rows
        self.measures = [model.measures[0] for model in question.models]
        self.paired, self.scale = len(self.measures) == 2, self.measures[0].metric.scale

    def without(self, test: Term) -> Scorer:
        return Scorer(self.question, self.rows.where(~test))

    def terms(self, rows: Table, keys: list[str]) -> tuple[Table, list[Term]]:
        """The table to aggregate, and the terms of a `Score` over it."""
        table, formulas, cluster = sample(
            self.question, rows, keys, self.measures, paired=self.paired
        )
        found: Evidence | PairedEvidence
        if self.paired:
            found = paired_evidence(formulas[0], formulas[1], self.scale, cluster)
        else:
            found = evidence(formulas[0], self.scale, cluster)
        return table, _score_terms(formulas, found)

    def overall(self, *, checks_input: bool = False) -> Score | None:
        """None where the metric is undefined, NaN or infinite."""
        table, terms = self.terms(self.rows, [])
        names = [table.fresh(f"score_{field}") for field in Score._fields]
        table = Planner(table, []).summarise(dict(zip(names, terms, strict=True)))
        if checks_input:
            table = refusing(table, findings(self.rows, self.measures, {}))
        (row,) = fetch(self.question.source, table)
        return score_in(row, names)

    def outcome(self, test: Term, overall: Score, level: float) -> Outcome | None:
        """None where the slice, or what it is compared with, says too little for an interval."""
        compare = self._against_baseline if self.paired else self._against_rest
        return compare(test, overall, level)

    def _against_rest(self, test: Term, overall: Score, level: float) -> Outcome | None:
        key = self.rows.fresh("in_slice")
        rows = self.rows.add({key: when(test, 1, 0)})
        table, formulas, cluster = sample(self.question, rows, [key], self.measures)
        found = evidence(formulas[0], self.scale, cluster)
        score = {table.fresh("score"): term for term in _score_terms(formulas, found)}
        totals = self._totals(table, [key], found, score)
        table, read = _as_table(totals, Evidence, overall)
        inside, estimate = Column(key).eq(1), partial(_estimate, read, self.scale)

        table, gap = gaps(
            table, keep=[key], family=[], is_reference=~inside, estimate=estimate, level=level
        )
        # For separate groups, a sum varies as much as a difference.
        of_sum = ((gap.high - gap.low) / (2 * Level.of(level).z)) ** 2
        terms = [gap.value, gap.reference, gap.difference, gap.low, gap.high, gap.p_value, of_sum]
        rest = next((score_in(row, list(score)) for row in totals if not row[key]), None)
        return _outcome(table.where(inside), terms, rest)

    def _against_baseline(self, test: Term, overall: Score, level: float) -> Outcome | None:
        rows = self.rows.where(test)
        table, formulas, cluster = sample(self.question, rows, [], self.measures, paired=True)
        found, of_sum = paired_evidence(formulas[0], formulas[1], self.scale, cluster), ZERO
        if self.scale.better == "nearer 0":
            old, new = (evidence(each, self.scale, cluster).variance for each in formulas)
            of_sum = 2 * (old + new) - found.variance
        name = table.fresh("variance_of_sum")
        totals = self._totals(table, [], found, {name: of_sum})
        table, read = _as_table(totals, PairedEvidence, overall)
        tested = paired_test(read, self.scale, Level.of(level))
        titles = ("value", "baseline", "difference", "low", "high", "p_value")
        return _outcome(table, [*(tested[title] for title in titles), Column(name)])

    def _totals(
        self, table: Table, keys: list[str], found: Found, more: Mapping[str, Term]
    ) -> list[dict[str, Any]]:
        """Each group's keys, `more`, and its evidence under the names of the fields."""
        found = found._replace(enough=when(found.enough, 1, 0))
        names = {field: table.fresh(f"evidence_{field}") for field in found._fields}
        outputs = dict(zip(names.values(), found, strict=True)) | dict(more)
        rows = fetch(self.question.source, Planner(table, keys).summarise(outputs))
        return [row | {field: row[name] for field, name in names.items()} for row in rows]


def _score_terms(formulas: list[Formula], found: Evidence | PairedEvidence) -> list[Term]:
    by_row = Sample(formulas[-1], None)
    return [
        found.value,
        found.baseline if isinstance(found, PairedEvidence) else ZERO,
        found.variance,
        found.unseen,
        ALL_ROWS.sum(1, kept_by(formulas)),
        found.size,
        smallest(map(by_row.rows.total, by_row.strata)),
    ]


def _as_table(
    totals: Sequence[Mapping[str, Any]], kind: type[Found], overall: Score
) -> tuple[Table, Found]:
    """The evidence of each group, whose units are taken to vary at least as much as all do.

    A group that by chance lacks the rare large errors looks both extreme and certain. Among
    thousands of slices some always do, so no group's own variance is trusted to be small.
    """
    spread = Column("overall_spread")
    table = local_table([{**row, spread.name: overall.variance * overall.size} for row in totals])
    read = kind(*map(Column, kind._fields))
    variance = greatest(read.variance, coalesce(spread / read.size, 0))
    return table, read._replace(variance=variance, enough=read.enough.eq(1))


def _estimate(found: Evidence, scale: Scale, level: Level) -> Estimate:
    """A group's interval, made safe for the far tails in which a search tests."""
    value, width = found.value, scale.high - scale.low
    low, high = ends(found, scale, level)
    if not math.isfinite(width):
        # Rows that are all without error have no interval of their own, but do have the floor.
        margin = when(found.enough & (found.size >= FEWEST_UNITS), level.z * sqrt(found.variance))
        return Estimate(value, coalesce(low, value - margin), coalesce(high, value + margin))
    # Wilson's interval would take one missed positive for proof, and some slice always has one.
    variance = found.variance + one_more_miss(found.unseen, found.size, width)
    margin = when(found.enough, level.z * sqrt(variance))
    lowest, highest = (confine(value + sign * margin, scale.low, scale.high) for sign in (-1, 1))
    return Estimate(value, least(low, lowest), greatest(high, highest))


def one_more_miss(unseen: Number, size: Number, width: float) -> Number:
    """The variance from one more unit that is as wrong as can be, for the screen and the test."""
    return unseen + (width / size) ** 2


def _outcome(table: Table, terms: Sequence[Term], rest: Score | None = None) -> Outcome | None:
    for row in local_rows(table.select([], {table.fresh("outcome"): term for term in terms})):
        if all(value is not None and not math.isnan(value) for value in row):
            return Outcome._make([*map(float, row), rest])
    return None


def score_in(row: Mapping[str, Any], names: Sequence[str]) -> Score | None:
    values = [row[name] for name in names]
    if None in values or not all(map(math.isfinite, values)):
        return None
    return Score(*map(float, values))
