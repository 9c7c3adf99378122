"""States: totals of a group's rows that merge, derived from any terms over those rows.

    states = States({"mae": mae, "r2": r2}, rows.names)
    daily = states.of_rows(rows, [region, day])
    result = states.results(daily, [region])

A state is a row of sums, minima and maxima. There is one for each group and *cell*: a value of
whatever the terms must tell apart, such as two labels. Any rows of a table of states may be
filtered, repeated or grouped anew, and give what the rows behind them would.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from dfmetrics.ir.functions import coalesce
from dfmetrics.ir.stages import ALL_ROWS, Classes, Count, Reducer
from dfmetrics.ir.terms import Column, Term
from dfmetrics.plan.class_table import ClassTable, Confusion, class_table
from dfmetrics.plan.merging import Merger, Unmergeable
from dfmetrics.plan.names import Names
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.table import T

__all__ = ["States", "Unmergeable", "centres_of", "merged", "planner_of"]


class States:
    """Raises `Unmergeable` for terms that need the rows themselves.

    The terms must be in their portable form, as from `Formula.result(builtins=False)`. Those over
    an order or over clusters merge exactly, with a cell for each score or cluster, so their states
    may be as many as the rows.
    """

    def __init__(
        self,
        outputs: Mapping[str, Term],
        names: Names,
        cells: Sequence[Term] = (),
        whole: Collection[Term] = (),
    ) -> None:
        """`cells` are told apart even without need. Products in `whole` are not taken apart."""
        merger = Merger(list(outputs.values()), names, cells, whole)
        # The same outputs, as terms over a table of states.
        self.outputs = {name: merger.merged(term) for name, term in outputs.items()}
        # The columns of that table, by what each holds.
        self.cells, self.centres, self.totals = merger.cells, merger.centres, merger.totals
        self.squares = merger.squares

    def of_rows(self, rows: T, keys: Sequence[str]) -> T:
        """The states of each value of `keys`. Centred moments take a second pass over the rows."""
        rows, by = self._add_cells(rows), self._with_cells(keys)
        if self.centres:
            rows = rows.join(centres_of(rows, by, self.centres), by)
        # A centre is read back from the rows, since a second sum of them might round otherwise.
        terms = {column.name: ALL_ROWS.max(column) for column in self.centres.values()}
        terms |= {column.name: total.term() for total, column in self.totals.items()}
        return Planner(rows, by).summarise(terms)

    def of_rows_by_each(self, rows: T, key_sets: Sequence[Sequence[str]], place: str) -> T:
        """The states of several sets of keys, as `Table.group_each` lays them out."""
        if self.centres:
            return rows.numbered_stack([self.of_rows(rows, keys) for keys in key_sets], place)
        terms = {column.name: total.term() for total, column in self.totals.items()}
        return self._add_cells(rows).group_each(list(map(self._with_cells, key_sets)), terms, place)

    def coarser(self, states: T, keys: Sequence[str]) -> T:
        """States for fewer keys, in fewer rows. Those with different centres stay apart."""
        by = [*self._with_cells(keys), *(column.name for column in self.centres.values())]
        return merged(states, by, {column: total.how for total, column in self.totals.items()})

    def planner(self, states: T, keys: Sequence[str]) -> Planner[T]:
        """It computes `outputs`, and any terms that are made of them."""
        return planner_of([self], states, keys)

    def results(self, states: T, keys: Sequence[str]) -> T:
        """The outputs, in one row for each value of `keys`."""
        return self.planner(states, keys).summarise(self.outputs)

    def _add_cells(self, rows: T) -> T:
        return rows.add({c.name: term for term, c in self.cells.items() if term is not c})

    def _with_cells(self, keys: Sequence[str]) -> list[str]:
        return list(dict.fromkeys([*keys, *(column.name for column in self.cells.values())]))


def centres_of(rows: T, keys: Sequence[str], centres: Mapping[Term, Column]) -> T:
    """Each mean in its column. Where there is none, any centre will do."""
    return Planner(rows, keys).summarise({c.name: coalesce(mean, 0) for mean, c in centres.items()})


def merged(table: T, keys: Sequence[str], reducers: Mapping[Column, Reducer]) -> T:
    """One row for each value of `keys`, in which these columns keep their names."""
    # In ClickHouse a total cannot take the name of the column that it reads.
    names = {column: table.fresh(column.name) for column in reducers}
    totals = {names[column]: ALL_ROWS.aggregate(how, column) for column, how in reducers.items()}
    return table.group(keys, totals).select(keys, {c.name: Column(n) for c, n in names.items()})


def planner_of(several: Sequence[States], table: T, keys: Sequence[str]) -> Planner[T]:
    """For a table that has the columns of several states side by side."""
    squares = {stage: term for states in several for stage, term in states.squares.items()}
    return _StatePlanner(table, keys, squares)


class _StatePlanner(Planner[T]):
    """A state's sum of squared weights is not the square of its weight, as a row's is."""

    def __init__(self, states: T, keys: Sequence[str], squares: Mapping[Classes, Term]) -> None:
        super().__init__(states, keys)
        self._squares = squares

    def classes(self, stage: Classes) -> ClassTable[T]:
        if stage in self._class_tables or Count.ACTUAL_SQUARES not in self._counts:
            return super().classes(stage)
        states = self.rows.where(stage.rows.kept)
        terms = stage.actual, stage.predicted, stage.rows.weight, self._squares[stage]
        columns = [states.column_for(term, "of_cell") for term in terms]
        named = {column.name: term for column, term in zip(columns, terms, strict=True)}
        cells = Confusion(states.select(self.keys, named), *columns)
        self._class_tables[stage] = class_table(cells, self.keys, stage.labels, stage.ordered)
        return self._class_tables[stage]
