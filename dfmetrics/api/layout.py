"""Runs a report's plan for each grouping, and lays the results out as one table."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dfmetrics.api.groupings import Grouping
from dfmetrics.api.periods import Periods, periods_of
from dfmetrics.api.question import Question
from dfmetrics.api.whole_input import findings, refusing
from dfmetrics.ir.functions import when
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, Classes, Order
from dfmetrics.ir.terms import FALSE, Column, Literal, Term, lift
from dfmetrics.plan.class_table import Confusion
from dfmetrics.plan.names import distinct_names
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.states import States, Unmergeable
from dfmetrics.plan.table import Table

# One row of the result for each group: its columns' terms, by title. It has a column `n`.
Line = dict[str, Term]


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


def _has_small_states(question: Question) -> bool:
    """Units and blocks of time depend on the whole window, and an order on each of its rows."""
    measures = [measure for model in question.models for measure in model.measures]
    ordered = any(Order in measure.formula().value.node_types for measure in measures)
    return question.per is None and question.serial is None and not ordered


class Layout:
    def __init__(self, question: Question, rows: Table, periods: Periods | None = None) -> None:
        self.question, self.rows, self.periods = question, rows, periods
        self.keys = key_titles(question.groupings, periods)
        # The rows to sample. Where windows can merge their periods' totals, `lines` makes them.
        self.sampled, self._merges = rows, False
        if periods is not None and periods.span > 1:
            self._merges = _has_small_states(question)
            self.sampled = rows if self._merges else periods.in_windows(rows)
        self.has_builtins = rows.has_builtins and not self._merges
        self.line, self.grouping = rows.fresh("line_number"), rows.fresh("grouping_number")
        self.slice = rows.fresh("slice_name")
        # Our name for each titled column of a line.
        self.names: dict[str, str] = {}
        self.line_count = 0
        self._confusions: dict[Classes, Confusion[Table]] = {}

    @classmethod
    def of(cls, question: Question) -> Layout:
        """Reads the question's rows, with their periods if it asks for any."""
        times = map(question.request.get, ("time", "every", "window"))
        periods = periods_of(question.source, *times)
        return cls(question, question.read(), periods)

    def lines(self, rows: Table, keys: list[str], lines: list[Line], first: int = 0) -> Table:
        """Computes all lines in one plan, side by side, and then gives each its own row."""
        self.names = self.names or {title: rows.fresh(f"{title}_result") for title in lines[0]}
        self.line_count = first + len(lines)
        planner, lines = self._planner(rows, keys, lines)
        numbers = [lift(first + number) for number in range(len(lines))]
        columns = {name: [line[title] for line in lines] for title, name in self.names.items()}
        if len(lines) == 1:
            own = {name: term for name, (term,) in (columns | {self.line: numbers}).items()}
            table = planner.summarise(own)
        else:
            table = _one_row_each(planner, columns | {self.line: numbers})
        self._confusions = planner.confusions | self._confusions
        if self.question.min_size:
            table = table.where(Column(self.names["n"]) >= self.question.min_size)
        return table

    def _planner(
        self, rows: Table, keys: list[str], lines: list[Line]
    ) -> tuple[Planner[Table], list[Line]]:
        """What computes the lines, and the lines in terms of its table."""
        if self.periods is None or not self._merges:
            return Planner(rows, keys), lines
        names = {term: str(i) for i, term in enumerate(t for line in lines for t in line.values())}
        try:
            states = States({name: term for term, name in names.items()}, rows.names)
        except Unmergeable:
            return Planner(self.periods.in_windows(rows), keys), lines
        table = self.periods.in_windows(states.of_rows(rows, [*keys, *self.periods.columns]))
        merged = [{title: states.outputs[names[t]] for title, t in line.items()} for line in lines]
        return states.planner(table, keys), merged

    def groupings(self, plan: Callable[[list[str]], list[Table]]) -> Table:
        """All the tables that `plan` gives for the keys of each grouping, stacked."""
        tables = []
        for number, grouping in enumerate(self.question.groupings):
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
        return tables[0].stack(*tables[1:]) if len(tables) > 1 else tables[0]

    def finish(self, table: Table) -> Any:
        question, sliced = self.question, self.question.sliced
        measures = [measure for model in question.models for measure in model.measures]
        table = refusing(table, findings(self.rows, measures, self._confusions))
        ours: Mapping[str, str] = ({"slice": self.slice} if sliced else {}) | self.names
        titled = dict(zip(distinct_names(list(self.keys), ours), ours.values(), strict=True))
        order = [
            *[self.grouping] * sliced,
            *self.keys.values(),
            *[self.line] * (self.line_count > 1),
        ]
        return question.source.finish(table, self.keys | titled, list(dict.fromkeys(order)))


def _one_row_each(planner: Planner[Table], columns: Mapping[str, Sequence[Term]]) -> Table:
    """`columns` has each column's term for each line."""
    rows = planner.rows
    computed = {
        term: rows.column_for(term, name.removesuffix("_result") + "_of_line")
        for name, terms in columns.items()
        for term in terms
        if not isinstance(term, Literal)
    }
    table = planner.summarise({column.name: term for term, column in computed.items()})
    copy = Column(rows.fresh("copy_number"))

    def pick(terms: Sequence[Term], start: int = 0) -> Term:
        """Each copy's own term, by halves, since engines limit an expression's depth."""
        if len(set(terms)) == 1:
            return computed.get(terms[0], terms[0])
        half = len(terms) // 2
        return when(
            copy < start + half, pick(terms[:half], start), pick(terms[half:], start + half)
        )

    table = table.repeat(copy.name, len(next(iter(columns.values()))))
    return table.select(planner.keys, {name: pick(terms) for name, terms in columns.items()})
