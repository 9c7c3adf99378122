"""The queries of a search: a metric in many groups at once, and the exact test of one slice."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from dfmetrics.api.failures.features import Feature
from dfmetrics.api.failures.gaps import Estimate, gaps
from dfmetrics.api.findings import refusing
from dfmetrics.api.question import Question
from dfmetrics.api.units import kept_by, sample
from dfmetrics.api.whole_input import findings
from dfmetrics.backends.fetch import fetch
from dfmetrics.ir.functions import coalesce, greatest, sqrt, text, when
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import FALSE, ZERO, Column, Term, lift
from dfmetrics.plan.many_groupings import shared_states, states_by_grouping
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.table import Table
from dfmetrics.stats.evidence import Evidence, PairedEvidence, evidence, paired_evidence
from dfmetrics.stats.intervals import Level, ends, paired_test
from dfmetrics.stats.sizes import Sample, smallest

Found = TypeVar("Found", Evidence, PairedEvidence)
Grouping = tuple[Feature, ...]


class Score(NamedTuple):
    """What the screen needs of a group. With one model, `baseline` is 0."""

    value: float
    baseline: float
    variance: float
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


class Scorer:
    """Over the rows of one table: all of the input, or what earlier findings leave of it."""

    def __init__(self, question: Question, rows: Table) -> None:
        self.question, self.rows = question, rows
        self.measures = [model.measures[0] for model in question.models]
        self.paired, self.scale = len(self.measures) == 2, self.measures[0].metric.scale

    def without(self, test: Term) -> Scorer:
        return Scorer(self.question, self.rows.where(~test))

    def _score(self, rows: Table, keys: list[str]) -> tuple[Table, list[Term]]:
        """The table to aggregate, and the terms of a `Score` over it."""
        table, formulas, cluster = sample(
            self.question, rows, keys, self.measures, paired=self.paired
        )
        found: Evidence | PairedEvidence
        if self.paired:
            found = paired_evidence(formulas[0], formulas[1], self.scale, cluster)
        else:
            found = evidence(formulas[0], self.scale, cluster)
        by_row = Sample(formulas[-1], None)
        return table, [
            found.value,
            found.baseline if isinstance(found, PairedEvidence) else ZERO,
            found.variance,
            ALL_ROWS.sum(1, kept_by(formulas)),
            found.size,
            smallest(map(by_row.rows.total, by_row.strata)),
        ]

    def overall(self, *, checks_input: bool = False) -> Score | None:
        """None where the metric is undefined, NaN or infinite."""
        table, terms = self._score(self.rows, [])
        names = [table.fresh(f"score_{field}") for field in Score._fields]
        table = Planner(table, []).summarise(dict(zip(names, terms, strict=True)))
        if checks_input:
            table = refusing(table, findings(self.rows, self.measures, {}))
        (row,) = fetch(self.question.source, table)
        return _score_in(row, names)

    def groups(self, groupings: Sequence[Grouping]) -> dict[Grouping, dict[tuple[Any, ...], Score]]:
        """For each grouping, the score of each combination of its features' parts."""
        rows = self.rows
        used = list(dict.fromkeys(feature for grouping in groupings for feature in grouping))
        keys = {f: f.column if f.key is f.column else rows.column_for(f.key, "part") for f in used}
        rows = rows.add({key.name: f.key for f, key in keys.items() if key is not f.key})
        names = [rows.fresh(f"score_{field}") for field in Score._fields]
        number, shown = rows.fresh("grouping_number"), {f: rows.fresh("part_shown") for f in used}
        by = [[keys[feature].name for feature in grouping] for grouping in groupings]
        sizes = {key.name: feature.size for feature, key in keys.items()}
        table, renamed = self._stacked(rows, by, sizes, names, number)
        read = {feature: key.replace(name=renamed[key.name]) for feature, key in keys.items()}
        parts = {shown[f]: text(key) if f.key is f.column else key for f, key in read.items()}
        table = table.select([number, *names], parts)

        found: dict[Grouping, dict[tuple[Any, ...], Score]] = {each: {} for each in groupings}
        for row in fetch(self.question.source, table):
            if score := _score_in(row, names):
                grouping = groupings[int(row[number])]
                found[grouping][tuple(row[shown[feature]] for feature in grouping)] = score
        return found

    def _stacked(
        self,
        rows: Table,
        groupings: list[list[str]],
        sizes: Mapping[str, int],
        names: list[str],
        number: str,
    ) -> tuple[Table, dict[str, str]]:
        """The scores of all the groupings as one table, and the column of each key in it."""
        table, terms = self._score(rows, [])
        # Units and blocks of time are made anew within each group, and so do not merge.
        outputs = dict(zip(names, terms, strict=True))
        if table is rows and (states := shared_states(rows, outputs)):
            shown = {key: rows.fresh(f"{key}_shown") for key in sizes}
            table = states_by_grouping(rows, states, groupings, sizes, number, shown)
            return states.results(table, [number, *shown.values()]), shown
        tables = []
        for place, keys in enumerate(groupings):
            table, terms = self._score(rows, keys)
            outputs = dict(zip(names, terms, strict=True)) | {number: lift(place)}
            tables.append(Planner(table, keys).summarise(outputs))
        return rows.select(list(sizes)).where(FALSE).stack(*tables), {key: key for key in sizes}

    def outcome(self, test: Term, overall: Score, level: float) -> Outcome | None:
        """None where the slice, or what it is compared with, says too little for an interval."""
        compare = self._against_baseline if self.paired else self._against_rest
        table, terms = compare(test, overall, level)
        names = [table.fresh(f"outcome_{field}") for field in Outcome._fields]
        table = table.select([], dict(zip(names, terms, strict=True)))
        for row in fetch(self.question.source, table):
            if all(row[name] is not None and not math.isnan(row[name]) for name in names):
                return Outcome(*(float(row[name]) for name in names))
        return None

    def _against_rest(self, test: Term, overall: Score, level: float) -> tuple[Table, list[Term]]:
        inside = self.rows.column_for(test, "in_slice")
        rows, keys = self.rows.add({inside.name: test}), [inside.name]
        table, (formula,), cluster = sample(self.question, rows, keys, self.measures)
        table, found = _as_columns(table, keys, evidence(formula, self.scale, cluster), overall)

        def estimate(level: Level) -> Estimate:
            # Rows that are all without error have no interval of their own, but do have the floor.
            margin = when(found.enough, level.z * sqrt(found.variance))
            low, high = ends(found, self.scale, level)
            plain = found.value - margin, found.value + margin
            return Estimate(found.value, coalesce(low, plain[0]), coalesce(high, plain[1]))

        table, gap = gaps(
            table, keep=keys, family=[], is_reference=~inside, estimate=estimate, level=level
        )
        # For separate groups, a sum varies as much as a difference.
        of_sum = ((gap.high - gap.low) / (2 * Level.of(level).z)) ** 2
        terms = [gap.value, gap.reference, gap.difference, gap.low, gap.high, gap.p_value, of_sum]
        return table.where(inside), terms

    def _against_baseline(
        self, test: Term, overall: Score, level: float
    ) -> tuple[Table, list[Term]]:
        rows = self.rows.where(test)
        table, formulas, cluster = sample(self.question, rows, [], self.measures, paired=True)
        found = paired_evidence(formulas[0], formulas[1], self.scale, cluster)
        of_sum, more = ZERO, {}
        if self.scale.better == "nearer 0":
            old, new = (evidence(each, self.scale, cluster).variance for each in formulas)
            of_sum = Column(table.fresh("variance_of_sum"))
            more[of_sum.name] = 2 * (old + new) - found.variance
        table, found = _as_columns(table, [], found, overall, more)
        tested = paired_test(found, self.scale, Level.of(level))
        titles = ("value", "baseline", "difference", "low", "high", "p_value")
        return table, [*(tested[title] for title in titles), of_sum]


def _as_columns(
    table: Table,
    keys: list[str],
    found: Found,
    overall: Score,
    more: Mapping[str, Term] | None = None,
) -> tuple[Table, Found]:
    """The evidence of each group, whose units are taken to vary at least as much as all do.

    A group that by chance lacks the rare large errors looks both extreme and certain. Among
    thousands of slices some always do, so no group's own variance is trusted to be small.
    """
    columns = {table.fresh(f"evidence_{field}"): term for field, term in found._asdict().items()}
    table = Planner(table, keys).summarise(columns | dict(more or {}))
    read = type(found)(*map(Column, columns))
    floor = coalesce(overall.variance * overall.size / read.size, 0)
    return table, read._replace(variance=greatest(read.variance, floor))


def _score_in(row: Mapping[str, Any], names: Sequence[str]) -> Score | None:
    values = [row[name] for name in names]
    if None in values or not all(map(math.isfinite, values)):
        return None
    return Score(*map(float, values))
