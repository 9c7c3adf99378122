"""From a summary's entry back to a metric, as terms over the summary's rows."""

from __future__ import annotations

from collections.abc import Mapping

from dfmetrics.api.over_time import columns
from dfmetrics.api.over_time.definitions import Entry
from dfmetrics.api.over_time.grid import error_bound
from dfmetrics.api.over_time.statistics import ENDS, ESTIMATE, Statistics, keeps_spelling
from dfmetrics.api.question import Measure, mean_of
from dfmetrics.ir.datatypes import FLOAT
from dfmetrics.ir.functions import struct, when
from dfmetrics.ir.nodes import outermost
from dfmetrics.ir.stages import ALL_ROWS, Reducer
from dfmetrics.ir.terms import NAN, NULL, Column, Struct, Term, lift
from dfmetrics.plan.names import Names

# Our column for each of the summary's.
Stored = Mapping[str, Column]


def stored_total(stored: Stored, statistic: str, model: str = "", metric: str = "") -> Term:
    """An aggregate that merges the rows of one statistic."""
    how = {"min": Reducer.MIN, "max": Reducer.MAX}.get(statistic.partition("(")[0], Reducer.SUM)
    is_it = stored[columns.STATISTIC].eq(statistic) & rows_of(stored, model, metric)
    return ALL_ROWS.aggregate(how, stored[columns.VALUE], is_it)


def rows_of(stored: Stored, model: str, metric: str) -> Term:
    return stored[columns.MODEL].eq(model) & stored[columns.METRIC].eq(metric)


def measure_of(entry: Entry, stored: Stored) -> Measure:
    """Its labels are the summary's. Its other columns are only names, which no query reads."""
    metric, names = entry.metric, [*entry.metric.columns, *["weight"] * entry.weighted]
    inputs = {name: Column(f"summarised_{name}") for name in names}
    threshold = NULL if entry.threshold is None else lift(entry.threshold)
    measure = Measure(
        entry.title, metric, inputs, entry.arguments, {n: n for n in names}, threshold
    )
    inputs.update({n: stored[c] for c, n in entry.labels.items() if keeps_spelling(measure, n)})
    return measure


class Restored:
    """One entry, over a table that has a row per group and cell and a column per statistic."""

    def __init__(self, entry: Entry, stored: Stored, names: Names, level: float | None) -> None:
        self.entry, self.stored, self.measure = entry, stored, measure_of(entry, stored)
        if entry.metric.per_row:
            formula = mean_of(Column("row_value", FLOAT), self.measure.columns.get("weight", NULL))
        else:
            formula = self.measure.formula()
        self.statistics = Statistics(self.measure, formula, names, level)
        self.states = self.statistics.states
        self._has_nan = Column(names.fresh("has_nan"), FLOAT)
        self._range = [Column(names.fresh(end), FLOAT) for end in ("lowest_score", "highest_score")]

    def reducers(self) -> dict[Column, Reducer]:
        """How each of its columns merges."""
        found = {column: total.how for total, column in self.states.totals.items()}
        if self.statistics.ranks_scores:
            found |= dict(zip(self._range, (Reducer.MIN, Reducer.MAX), strict=True))
        return found | {self._has_nan: Reducer.SUM}

    def totals(self) -> dict[str, Term]:
        """Its columns, as aggregates of the summary's rows."""
        entry, stored = self.entry, self.stored
        named = {name: self.states.totals[t] for name, t in self.statistics.totals.items()}
        for name in named.keys() - set(entry.statistics):
            raise ValueError(
                f"dfmetrics: a part of summary lacks the statistic {name} of {entry.title}; leave "
                "out ci, or summarize those rows again"
            )
        totals = {
            column.name: stored_total(stored, name, entry.model, entry.title)
            for name, column in (named | {columns.HAS_NAN: self._has_nan}).items()
        }
        if self.statistics.ranks_scores:
            totals[self._range[0].name] = ALL_ROWS.min(stored[columns.LOWEST])
            totals[self._range[1].name] = ALL_ROWS.max(stored[columns.HIGHEST])
        return totals

    def cells(self) -> dict[str, Term]:
        """The other columns of its states, from those of the summary."""
        found: dict[str, Term] = {
            c.name: self.stored[n] for n, c in self.statistics.centres.items()
        }
        for name, term in self.statistics.cells.items():
            column, own = self.states.cells[term], self.stored[name]
            if column is not own:
                found[column.name] = own if name == columns.BIN else own.eq("1")
        return found

    def results(self) -> dict[str, Term]:
        """By the suffix of each one's title."""
        outputs = self.states.outputs
        found = {"": outputs[ESTIMATE]} | {
            f"_{end}": outputs[end] for end in ENDS if end in outputs
        }
        if self.statistics.ranks_scores:
            key = self.states.cells[self.statistics.cells[columns.BIN]]
            found["_bound"] = error_bound(found[""], key, outputs["positive"], *self._range)
        structs = outermost(Struct, found[""])
        nan = struct(**dict.fromkeys(structs[0].names, NAN)) if structs else NAN
        return {end: when(ALL_ROWS.sum(self._has_nan) > 0, nan, x) for end, x in found.items()}
