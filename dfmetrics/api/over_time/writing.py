"""Computes the statistics of a summary from the rows, and gives each its own row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from dfmetrics.api.over_time import columns
from dfmetrics.api.over_time.grid import score_bin
from dfmetrics.api.over_time.statistics import Statistics, keeps_spelling, label_columns
from dfmetrics.api.question import Measure
from dfmetrics.backends.rereading import reread
from dfmetrics.backends.source import Source
from dfmetrics.formulas.formula import Formula
from dfmetrics.ir.functions import all_of, indicator, when
from dfmetrics.ir.labels import text_key
from dfmetrics.ir.nodes import rewriter
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, Aggregate
from dfmetrics.ir.terms import ONE, Column, Term, lift
from dfmetrics.plan.copies import one_row_each
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.states import centres_of
from dfmetrics.plan.table import Table, stacked


@dataclass
class _Line:
    """One row of the summary for each group and cell in which `count` is not 0."""

    texts: Mapping[str, str]
    # These two are aggregates of the cell's rows, and `of_cell` is in its keys.
    numbers: Mapping[str, Term]
    count: Term = ONE
    of_cell: Mapping[str, Term] = field(default_factory=dict)


@dataclass
class _Pass:
    """The lines that have the same cells, and so share their reading of the rows."""

    lines: list[_Line] = field(default_factory=list)
    # For each centre: the mean that it is, and its column.
    centres: dict[Term, Column] = field(default_factory=dict)


class Writer:
    def __init__(self, source: Source, rows: Table) -> None:
        self.source, self.rows = source, rows
        # Our name for each of the summary's columns.
        self.ours = {name: rows.fresh(f"summary_{name[3:]}") for name in columns.ALL}
        self._passes: defaultdict[tuple[str, ...], _Pass] = defaultdict(_Pass)
        self._added: dict[tuple[str, Term], Column] = {}

    def column(self, purpose: str, term: Term) -> Column:
        """A term of the rows as a column, which is shared only by those with the same purpose."""
        if (purpose, term) not in self._added:
            self._added[purpose, term] = self.rows.column_for(term, f"own_{purpose}")
        return self._added[purpose, term]

    def add_count(self, statistic: str, where: Term, texts: Mapping[str, str]) -> None:
        count = {columns.VALUE: ALL_ROWS.sum(1, where)}
        self._passes[()].lines.append(_Line({columns.STATISTIC: statistic, **texts}, count))

    def add_measure(
        self, model: str, measure: Measure, formula: Formula, statistics: Statistics
    ) -> None:
        assert formula.rows is not None
        kept, terms, numbers = formula.rows.kept, dict(statistics.cells), {}
        if statistics.ranks_scores:
            score = terms[columns.BIN]
            terms[columns.BIN] = score_bin(score)
            numbers[columns.LOWEST] = ALL_ROWS.min(score, kept)
            numbers[columns.HIGHEST] = ALL_ROWS.max(score, kept)
        cells = {name: self.column(name, term) for name, term in terms.items()}
        own, of_cell = self._passes[tuple(c.name for c in cells.values())], _spelt(measure, cells)

        used = rewriter(
            lambda x: x.replace(where=kept & x.where) if isinstance(x, Aggregate) else None
        )
        shared = {
            centre: own.centres.setdefault(used(mean), centre)
            for mean, centre in statistics.states.centres.items()
        }
        numbers |= {name: ALL_ROWS.max(shared[c]) for name, c in statistics.centres.items()}

        def add(statistic: str, value: Term, count: Term) -> None:
            texts = {columns.MODEL: model, columns.METRIC: measure.title}
            texts[columns.STATISTIC] = statistic
            own.lines.append(_Line(texts, numbers | {columns.VALUE: value}, count, of_cell))

        centred = rewriter(shared.get)
        for name, total in statistics.totals.items():
            # A least or a greatest of no rows would be NULL.
            tests = () if name.startswith("sum") else total.tests
            add(name, used(centred(total.term())), ALL_ROWS.sum(1, kept & all_of(tests)))
        # The same term fails the query on misuse.
        has_nan = indicator(formula.screen()[0])
        add(columns.HAS_NAN, has_nan, has_nan)

    def table(self, keys: list[str]) -> Table:
        return stacked(self._computed(keys, list(c), own) for c, own in self._passes.items())

    def _read(self) -> Table:
        """The rows with the added columns. A column's copy comes before what is made of it."""
        rows = reread(self.source, self.rows)
        for is_of_cell in (False, True):
            added = self._added.items()
            rows = rows.add(
                {c.name: x for (use, x), c in added if (use in columns.ALL) is is_of_cell}
            )
        return rows

    def _computed(self, keys: list[str], cells: list[str], own: _Pass) -> Table:
        rows, by, count = self._read(), keys + cells, ALL_ROWS.sum(1)
        if own.centres:
            rows = rows.join(centres_of(self._read(), by, own.centres), by)
        terms = [count, *(x for line in own.lines for x in (line.count, *line.numbers.values()))]
        known = {term: rows.column_for(term, "summary_total") for term in dict.fromkeys(terms)}
        table = Planner(rows, by).summarise({c.name: term for term, c in known.items()})
        # Unlike a constant, this is a double in every engine.
        zero, size = known[count] - known[count], rows.fresh("cell_rows")

        def row(line: _Line) -> dict[str, Term]:
            values = dict.fromkeys(columns.TEXTS, lift("")) | dict.fromkeys(columns.NUMBERS, zero)
            values |= {name: lift(text) for name, text in line.texts.items()}
            values |= {name: known[term] for name, term in line.numbers.items()}
            values |= {**line.of_cell, columns.VERSION: (zero + columns.FORMAT).apply(Op.INTEGER)}
            return {self.ours[name]: x for name, x in values.items()} | {size: known[line.count]}

        table = one_row_each(table, keys, list(map(row, own.lines)))
        return table.where(Column(size) > 0).select([*keys, *self.ours.values()])


def _spelt(measure: Measure, cells: Mapping[str, Column]) -> dict[str, Term]:
    """Labels as text that is equal where they are one class, and tests as 1 and 0."""
    labels = label_columns(measure)
    spelt = [cells[c] for c, name in labels.items() if keeps_spelling(measure, name)]
    found: dict[str, Term] = dict(cells)
    for column, name in labels.items():
        x = cells[column]
        if keeps_spelling(measure, name):
            found[column] = text_key(x, spelt[-1] if x is spelt[0] else spelt[0])
        else:
            found[column] = when(x, "1", "0")
    return found
