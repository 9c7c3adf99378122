"""The score of each combination of some features' parts, for many groupings at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from dfmetrics.api.failures.features import Condition, Feature
from dfmetrics.api.failures.scoring import Score, Scorer, score_in
from dfmetrics.backends.fetch import fetch
from dfmetrics.ir.functions import all_of, any_of, coalesce
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import TRUE, Term, lift
from dfmetrics.plan.many_groupings import shared_states
from dfmetrics.plan.packed_groupings import packed, packed_states
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.table import Table, stacked

Grouping = tuple[Feature, ...]
# By a part of each of a grouping's features.
Scores = dict[tuple[int, ...], Score]
MOST_COPIED_ROWS = 1_000_000


class Parts:
    """Over the rows that no finding has taken yet."""

    def __init__(self, scorer: Scorer, groupings: Sequence[Grouping]) -> None:
        self._scorer, self._source, rows = scorer, scorer.question.source, scorer.rows
        features = dict.fromkeys(feature for grouping in groupings for feature in grouping)
        self._keys = {feature: rows.fresh("part_number") for feature in features}
        keys = {name: feature.key for feature, name in self._keys.items()}
        self._rows: Table = self._source.with_keys(rows, keys)
        self.scores = self._scored(dict.fromkeys(groupings, TRUE))

    def set_aside(self, found: Mapping[Feature, Condition], groupings: Sequence[Grouping]) -> None:
        """Leaves out a slice's rows, and keeps only these groupings.

        A combination that the slice's conditions rule out has lost no row, and is not read again.
        """
        self._rows = self._rows.where(~coalesce(all_of(c.test for c in found.values()), False))
        tests = {each: all_of(found[f].test for f in each if f in found) for each in groupings}

        def is_touched(grouping: Grouping, parts: Sequence[int]) -> bool:
            pairs = zip(grouping, parts, strict=True)
            return all(part in found[f].parts for f, part in pairs if f in found)

        old, self.scores = self.scores, {}
        for each, new in self._scored(tests).items():
            kept = {key: score for key, score in old[each].items() if not is_touched(each, key)}
            self.scores[each] = kept | {key: new[key] for key in new if is_touched(each, key)}

    def _scored(self, tests: Mapping[Grouping, Term]) -> dict[Grouping, Scores]:
        """Each grouping's scores, which hold for the combinations whose rows pass its test."""
        rows, groupings = self._rows, list(tests)
        found: dict[Grouping, Scores] = {each: {} for each in groupings}
        if not groupings:
            return found
        names = [rows.fresh(f"score_{field}") for field in Score._fields]
        number, group = rows.fresh("grouping_number"), rows.fresh("group_number")
        for row in fetch(self._source, self._stacked(tests, names, number, group)):
            if score := score_in(row, names):
                grouping = groupings[int(row[number])]
                found[grouping][_unpacked(int(row[group]), grouping)] = score
        return found

    def _stacked(
        self, tests: Mapping[Grouping, Term], names: list[str], number: str, group: str
    ) -> Table:
        """The scores of all the groupings as one table."""
        rows, sizes = self._rows, {name: feature.size for feature, name in self._keys.items()}
        by = [[self._keys[feature] for feature in grouping] for grouping in tests]
        table, terms = self._scorer.terms(rows, [])
        # Units and blocks of time are made anew within each group, and so do not merge.
        if table is rows and (states := shared_states(rows, dict(zip(names, terms, strict=True)))):
            wanted = rows.where(any_of(tests.values()))
            table = packed_states(wanted, states, by, sizes, number, group)
            return states.results(table, [number, group])
        copies = []
        for place, test in enumerate(tests.values()):
            keys = {number: lift(place), group: packed(by[place], sizes)}
            copies.append(rows.where(test).select(self._scorer.rows.columns, keys))
        # A plan takes longer than a sort of few rows, so one serves as many copies as it can hold.
        step, tables = max(MOST_COPIED_ROWS // self._row_count, 1), []
        for start in range(0, len(copies), step):
            batch = stacked(copies[start : start + step])
            table, terms = self._scorer.terms(batch, [number, group])
            outputs = dict(zip(names, terms, strict=True))
            tables.append(Planner(table, [number, group]).summarise(outputs))
        return stacked(tables)

    @cached_property
    def _row_count(self) -> int:
        name = self._rows.fresh("all_rows")
        (row,) = fetch(self._source, self._scorer.rows.group([], {name: ALL_ROWS.sum(1)}))
        return int(row[name])


def _unpacked(number: int, grouping: Grouping) -> tuple[int, ...]:
    parts: tuple[int, ...] = ()
    for feature in reversed(grouping):
        number, part = divmod(number, feature.size)
        parts = (part, *parts)
    return parts
