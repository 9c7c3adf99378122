"""Runs a report's plan for each grouping, and lays the results out as one table."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol

from dfmetrics.api.findings import refusing
from dfmetrics.api.groupings import Grouping
from dfmetrics.api.periods import Periods, periods_of
from dfmetrics.api.question import Model, Question
from dfmetrics.api.shared_groupings import SharedGroupings
from dfmetrics.api.whole_input import findings
from dfmetrics.backends.source import Source
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, Classes, Order, Stage
from dfmetrics.ir.terms import FALSE, Column, Literal, Term, lift
from dfmetrics.plan.class_table import Confusion
from dfmetrics.plan.copies import one_row_each
from dfmetrics.plan.many_groupings import FEWEST_GROUPINGS
from dfmetrics.plan.names import distinct_names
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.states import States, Unmergeable
from dfmetrics.plan.table import Table, stacked

# One row of the result for each group: its columns' terms, by title. It has a column `n`.
Line = dict[str, Term]
# From the keys of a grouping to the tables of its lines.
Plan = Callable[[list[str]], list[Table]]


def row_counts(used: Term) -> Line:
    count = ALL_ROWS.sum(1, used)
    return {"n": count.apply(Op.INTEGER), "n_dropped": (ALL_ROWS.sum(1) - count).apply(Op.INTEGER)}


def key_titles(groupings: Sequence[Grouping], periods: Periods | None) -> dict[str, str]:
    """Our name for each titled column that says which group a row of the result is of."""
    keys = {title: column.name for each in groupings for title, column in each.items()}
    if periods is None:
        return keys
    if periods.title.lower() in map(str.lower, keys):
        raise ValueError(
            f"dfmetrics: every already groups by {periods.title!r}; leave it out of by"
        )
    return keys | {periods.title: periods.start.name}


def _has_small_states(question: Question, *too_large: type[Stage]) -> bool:
    """Units and blocks of time depend on the whole window, and an order on each of its rows."""
    measures = [measure for model in question.models for measure in model.measures]
    stages = {stage for measure in measures for stage in measure.formula().value.node_types}
    return question.per is None and question.serial is None and not stages & {Order, *too_large}


class Grouped(Protocol):
    """What a layout needs of a question."""

    source: Source
    groupings: list[Grouping]
    sliced: bool
    min_size: float
    models: list[Model]


class Layout:
    def __init__(self, question: Grouped, rows: Table, periods: Periods | None = None) -> None:
        self.question, self.rows, self.periods = question, rows, periods
        self.keys = key_titles(question.groupings, periods)
        self.line, self.grouping = rows.fresh("line_number"), rows.fresh("grouping_number")
        self.slice = rows.fresh("slice_name")
        # Our name for each titled column of a line.
        self.names: dict[str, str] = {}
        self.line_count = 0
        # The rows to sample, and whether `lines` is to merge their periods' states into windows.
        self.sampled, self._merges = rows, False
        # Whether groupings may share states; and while they do, what gives each its own.
        self._may_share = False
        self._sharing: Callable[[States], Table] | None = None
        self._confusions: dict[Classes, Confusion[Table]] = {}

    @classmethod
    def of(cls, question: Question) -> Layout:
        """Reads the question's rows, with their periods and windows if it asks for any."""
        times = map(question.request.get, ("time", "every", "window"))
        periods = periods_of(question.source, *times)
        layout = cls(question, question.read(), periods)
        if periods is not None and periods.span > 1:
            layout._merges = _has_small_states(question)
            layout.sampled = layout.rows if layout._merges else periods.in_windows(layout.rows)
        if len(question.groupings) >= FEWEST_GROUPINGS and question.cluster is None:
            layout._may_share = _has_small_states(question, Classes)
        return layout

    @property
    def has_builtins(self) -> bool:
        return self.rows.has_builtins and not (self._merges or self._sharing)

    def lines(self, rows: Table, keys: list[str], lines: list[Line], first: int = 0) -> Table:
        """Computes all lines in one plan, side by side, and then gives each its own row."""
        planner, lines = self._planner(rows, keys, lines)
        if len(lines) == 1:
            table = planner.summarise(self._named(lines, first)[0])
        else:
            computed = {
                term: rows.column_for(term, f"{title}_of_line")
                for line in lines
                for title, term in line.items()
                if not isinstance(term, Literal)
            }
            table = planner.summarise({column.name: term for term, column in computed.items()})
            lines = [{title: computed.get(x, x) for title, x in line.items()} for line in lines]
            table = one_row_each(table, keys, self._named(lines, first))
        self._confusions = planner.confusions | self._confusions
        return self._large_enough(table)

    def arranged(self, keys: list[str], table: Table, lines: list[Line]) -> Table:
        """The same for lines whose terms are in the columns of a table with a row per group."""
        return self._large_enough(one_row_each(table, keys, self._named(lines, 0)))

    def _named(self, lines: list[Line], first: int) -> list[Line]:
        """The lines under our names, with their numbers."""
        self.names = self.names or {title: self.rows.fresh(f"{title}_result") for title in lines[0]}
        self.line_count = first + len(lines)
        return [
            {name: line[title] for title, name in self.names.items()} | {self.line: lift(number)}
            for number, line in enumerate(lines, first)
        ]

    def _large_enough(self, table: Table) -> Table:
        smallest = self.question.min_size
        return table.where(Column(self.names["n"]) >= smallest) if smallest else table

    def _planner(
        self, rows: Table, keys: list[str], lines: list[Line]
    ) -> tuple[Planner[Table], list[Line]]:
        """What computes the lines, and the lines in terms of its table."""
        if not (self._merges or self._sharing):
            return Planner(rows, keys), lines
        names = {term: str(i) for i, term in enumerate(t for line in lines for t in line.values())}
        outputs = {name: term for term, name in names.items()}
        if self._sharing:
            states = States(outputs, rows.names)
            table = self._sharing(states)
        else:
            assert self.periods is not None
            try:
                states = States(outputs, rows.names)
            except Unmergeable:
                return Planner(self.periods.in_windows(rows), keys), lines
            table = self.periods.in_windows(states.of_rows(rows, keys).held())
        merged = [{title: states.outputs[names[t]] for title, t in line.items()} for line in lines]
        return states.planner(table, keys), merged

    def groupings(self, plan: Plan) -> Table:
        """All the tables that `plan` gives for the keys of each grouping, stacked."""
        tables, apart = [], dict(enumerate(self.question.groupings))
        # The overall row is planned apart, since it is there even if no row is.
        slices = {number: grouping for number, grouping in apart.items() if grouping}
        if len(slices) > 1 and self.periods is None:
            tables = self._together(slices, plan)
        if tables:
            apart = {number: grouping for number, grouping in apart.items() if not grouping}
        for number, grouping in apart.items():
            labels = {
                self.grouping: lift(number),
                self.slice: lift(", ".join(grouping) or "overall"),
            }
            keys = key_titles([grouping], self.periods).values()
            for table in plan(list(dict.fromkeys(keys))):
                tables.append(table.add(labels) if self.question.sliced else table)
        if len(self.question.groupings) > 1:
            # An empty table comes first, to give every key its type.
            tables.insert(0, self.rows.select(list(dict.fromkeys(self.keys.values()))).where(FALSE))
        return stacked(tables)

    def _together(self, slices: Mapping[int, Grouping], plan: Plan) -> list[Table]:
        """One plan for several groupings. No table if each is better planned alone."""
        may_share = self._may_share and len(slices) >= FEWEST_GROUPINGS
        if not (self.rows.rereads or may_share):
            return []
        shared, sampled = SharedGroupings(self.rows, slices), self.sampled
        if self.rows.rereads:
            self.sampled = shared.copies(sampled)
        elif sizes := self.question.source.rough_sizes(list(shared.shown)):
            self._sharing = partial(shared.states, sizes)
        else:
            return []
        try:
            tables = plan(shared.keys)
        except Unmergeable:
            return []
        finally:
            self.sampled, self._sharing = sampled, None
        labels = shared.labels(self.grouping, self.slice)
        return [table.select([*self.names.values(), self.line], labels) for table in tables]

    def finish(self, table: Table) -> Any:
        question, sliced = self.question, self.question.sliced
        measures = [measure for model in question.models for measure in model.measures]
        mistakes = findings(self.rows, measures, self._confusions, question.source.shows)
        table = refusing(table, mistakes)
        ours: Mapping[str, str] = ({"slice": self.slice} if sliced else {}) | self.names
        titled = dict(zip(distinct_names(list(self.keys), ours), ours.values(), strict=True))
        order = [
            *[self.grouping] * sliced,
            *self.keys.values(),
            *[self.line] * (self.line_count > 1),
        ]
        return question.source.finish(table, self.keys | titled, list(dict.fromkeys(order)))
