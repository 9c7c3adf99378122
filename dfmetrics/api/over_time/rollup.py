"""`rollup`: metrics and their intervals, from a summary."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from dfmetrics.api.evaluate import metric_titles
from dfmetrics.api.findings import Finding, refusing, totals
from dfmetrics.api.groupings import Grouping, groupings, lists_several
from dfmetrics.api.layout import Layout, Line
from dfmetrics.api.over_time import columns
from dfmetrics.api.over_time.definitions import Definition, read_definition
from dfmetrics.api.over_time.restoring import Restored, Stored, measure_of, rows_of, stored_total
from dfmetrics.api.periods import Periods, periods_of
from dfmetrics.api.question import Model
from dfmetrics.api.whole_input import findings
from dfmetrics.backends.calendar import DAY, Length, with_seconds
from dfmetrics.backends.engines import source_of
from dfmetrics.backends.source import Source
from dfmetrics.formulas.options import constant
from dfmetrics.hints import By, ColumnLike, Data, Frame
from dfmetrics.ir.datatypes import FLOAT, STRING
from dfmetrics.ir.functions import any_of, floor, misuse, text
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import TRUE, Column, Term, lift
from dfmetrics.plan.states import merged, planner_of
from dfmetrics.plan.table import Table


@dataclass
class _Question:
    """As much of a question as a layout needs."""

    source: Source
    groupings: list[Grouping]
    sliced: bool
    min_size: float
    models: list[Model] = field(default_factory=list)


def rollup(
    summary: Data[Frame],
    metrics: str | Sequence[str] | None = None,
    *,
    by: By = None,
    time: ColumnLike | None = None,
    every: str | None = None,
    window: str | None = None,
    where: ColumnLike | None = None,
    ci: float | None = None,
    overall: bool = False,
    min_size: int | None = None,
) -> Frame:
    """What `evaluate` would give on the rows behind a summary, for these groups and windows.

    A metric that ranks scores was counted in bins, and has a `_bound` column that its error
    cannot exceed. One small query runs at once, to learn what the summary holds.

    Args:
        summary: What `summarize` gave, or several such tables stacked, in any engine.
        metrics: The titles of those that you want. By default, all that it holds.
        by: As in `evaluate`, of the summary's own columns. So are `time` and `where`.
        time: The column of the summary that holds a date or a timestamp.
        every: The length of a period, such as "1d".
        window: The length of the trailing window that ends with each period, such as "28d".
        where: Keeps only some of the summary's groups.
        ci: A confidence level such as 0.95. Each metric gains a `_low` and a `_high` column.
        overall: Adds the ungrouped row.
        min_size: Leaves out groups with fewer rows.
    """
    level = None if ci is None else constant(ci, "ci", "(0, 1)")
    definition, source = read_definition(summary, where), source_of(summary, "summary")
    smallest = constant(min_size or 0, "min_size", "[0, inf)")
    grouped = groupings(source, by, overall=overall)
    question = _Question(source, grouped, overall or lists_several(by), smallest)
    periods = periods_of(source, time, every, window)
    _refuse_split_periods(definition, periods)
    source.keep_where(where)
    starts = _day_starts(source, definition, periods, time)
    rows, stored = _read(source)

    entries = definition.titled(metrics)
    for entry in entries if level else ():
        if not entry.metric.per_row and measure_of(entry, stored).formula().unsound is TRUE:
            raise ValueError(
                f"dfmetrics: {entry.title} has no sound interval; leave out ci, or list the "
                "other titles in metrics"
            )
    restored = [Restored(entry, stored, rows.names, level) for entry in entries]
    layout, reader = Layout(question, rows, periods), _Reader(rows, stored, periods)
    table = layout.groupings(lambda keys: [layout.arranged(keys, *reader.lines(keys, restored))])
    found = [*_label_findings(rows, stored, restored), *(_cut_elsewhere(rows, x) for x in starts)]
    return cast(Frame, layout.finish(refusing(table, found)))


def _read(source: Source) -> tuple[Table, Stored]:
    """The summary, in the types that it was written in, whatever it has passed through since."""
    terms = {
        name: text(source.column("summary", name))
        for name in columns.TEXTS
        if name != columns.DEFINITION
    }
    terms |= {name: source.column("summary", name).apply(Op.NUMBER) for name in columns.NUMBERS}
    rows: Table = source.read()
    stored = {
        name: Column(rows.fresh(f"stored_{name[3:]}"), STRING if name in columns.TEXTS else FLOAT)
        for name in terms
    }
    return rows.add({stored[name].name: term for name, term in terms.items()}), stored


def _refuse_split_periods(definition: Definition, periods: Periods | None) -> None:
    """A week that was summarised as one cannot be shared out between days, or between months."""
    for title, own in definition.periods:
        if periods is None or title != periods.title:
            continue
        every = periods.every
        if "mo" in (own.unit, every.unit):
            fits = every.size % own.size == 0 if own.unit == every.unit else DAY % own.seconds == 0
        else:
            fits = every.seconds % own.seconds == 0 == (every.origin - own.origin) % own.seconds
        if not fits:
            raise ValueError(
                f"dfmetrics: every would split the periods of summary, which are {own.size}"
                f"{own.unit} long; pass a multiple of that, or summarize by shorter ones"
            )


def _day_starts(
    source: Source, definition: Definition, periods: Periods | None, time: ColumnLike | None
) -> list[Column]:
    """The column that is cut into periods, if `summarize` cut it into days or longer ones."""
    of_days = {title for title, own in definition.periods if own.unit != "s"}
    return [source.column("time", time)] if periods and periods.title in of_days else []


def _cut_elsewhere(rows: Table, start: Column) -> Finding:
    """Midnight in Paris is the day before in UTC. Where clocks change, a day may start at 1."""
    table, seconds = with_seconds(rows, start, Length(1, "d"))
    past_midnight = seconds - DAY * floor(seconds / DAY)
    table, (is_late,) = totals(table, a_day_starts_late=ALL_ROWS.any(past_midnight > 3600))
    message = "the days of summary were cut in another time zone; summarize by a local date"
    return Finding(table, misuse(is_late, message))


def _label_findings(rows: Table, stored: Stored, restored: Sequence[Restored]) -> Iterator[Finding]:
    """The mistakes in labels that only all the parts together can show."""
    spelt, seen = {stored[columns.ACTUAL], stored[columns.PREDICTED]}, set()
    for each in restored:
        entry, measure = each.entry, each.measure
        labels = {name: column for name, column in measure.columns.items() if column in spelt}
        subject = entry.model, tuple(labels), measure.options.get("pos_label")
        if labels and subject not in seen:
            seen.add(subject)
            own = rows.where(rows_of(stored, entry.model, entry.title))
            yield from findings(own, [replace(measure, columns=labels)], {})


@dataclass
class _Reader:
    rows: Table
    stored: Stored
    periods: Periods | None

    def lines(self, keys: list[str], restored: Sequence[Restored]) -> tuple[Table, list[Line]]:
        """A row per group, and each model's line in terms of its columns."""
        rows, stored = self.rows, self.stored
        models = list(dict.fromkeys(each.entry.model for each in restored))
        counts = {Column(rows.fresh("rows_read")): stored_total(stored, columns.ROWS)}
        counts |= {
            Column(rows.fresh("rows_used")): stored_total(stored, columns.USED, m) for m in models
        }
        # Bins are many, so each metric that has them gets a table to itself.
        binned = [each for each in restored if each.statistics.ranks_scores]
        plain = [each for each in restored if each not in binned]
        titles = dict.fromkeys(["", *(each.entry.title for each in plain)])
        others = any_of(stored[columns.METRIC].eq(title) for title in titles)

        known: dict[Term, Column] = {}
        table = self._computed(rows.where(others), keys, plain, counts, known)
        for each in binned:
            own = rows.where(rows_of(stored, each.entry.model, each.entry.title))
            table = table.join(self._computed(own, keys, [each], {}, known), keys)

        total, *used = (known[ALL_ROWS.sum(column)] for column in counts)
        lines: dict[str, Line] = {
            model: {
                "model": lift(model),
                "n": n.apply(Op.INTEGER),
                "n_dropped": (total - n).apply(Op.INTEGER),
            }
            for model, n in zip(models, used, strict=True)
        }
        for model, line in lines.items():
            results = {e.entry.title: e.results() for e in restored if e.entry.model == model}
            headings = metric_titles(list(results), [list(ends) for ends in results.values()])
            for names, terms in zip(headings, results.values(), strict=True):
                line |= {name: known[x] for name, x in zip(names, terms.values(), strict=True)}
        return table, list(lines.values())

    def _computed(
        self,
        rows: Table,
        keys: list[str],
        restored: Sequence[Restored],
        counts: Mapping[Column, Term],
        known: dict[Term, Column],
    ) -> Table:
        """A row per group with the results and the sums of `counts`, whose columns join `known`."""
        periods = self.periods
        used = (name for e in restored for name in (*e.statistics.cells, *e.statistics.centres))
        cells = [self.stored[name].name for name in dict.fromkeys(used)]
        sums = {column.name: term for column, term in counts.items()}
        for each in restored:
            sums |= each.totals()
        table = rows.group(keys + cells, sums)
        if periods is not None and periods.span > 1:
            table = periods.in_windows(table.held(), calendar=None if counts else self.rows)
            if not counts:
                table = merged(table, keys + cells, restored[0].reducers())
        table = table.add({name: x for each in restored for name, x in each.cells().items()})

        terms = [*map(ALL_ROWS.sum, counts), *(x for e in restored for x in e.results().values())]
        own = {term: table.column_for(term, "rolled_up") for term in terms}
        known |= own
        planner = planner_of([each.states for each in restored], table, keys)
        return planner.summarise({column.name: term for term, column in own.items()})
