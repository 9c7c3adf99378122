"""Runs a report's plan for each grouping, and lays the results out as one table."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dfmetrics._core.algebra import (
    FALSE,
    ONE,
    TRUE,
    Term,
    all_of,
    apply,
    column,
    conjuncts,
    is_nan,
    least,
    lift,
    outermost,
    present,
    when,
)
from dfmetrics._core.formula import Formula
from dfmetrics._core.inputs import bounded, choice
from dfmetrics._core.stages import Order, Rows
from dfmetrics._reports.intervals import interval, paired
from dfmetrics._reports.plan import Planner
from dfmetrics._reports.request import Model, Report, mean_of
from dfmetrics._reports.sources import distinct_names
from dfmetrics._reports.table import Table, aggregate

# One row of the result for each group: its columns' terms, by title.
Line = dict[str, Term]


def _count(formulas: Sequence[Formula]) -> Term:
    """The rows that all these formulas use."""
    tests = (test for formula in formulas if formula.rows for test in conjuncts(formula.rows.kept))
    return Rows(keep=all_of(tests)).sum(1)


def _level(report: Report, ci: float) -> float:
    for spec, formula in zip(report.specs, report.models[0].formulas, strict=True):
        ordinal = any(stage.args[-1] is TRUE for stage in outermost(["classes"], formula.value))
        if not spec.metric.smooth or ordinal:
            raise ValueError(
                f"dfmetrics: {spec.title} has no sound interval; evaluate it without ci"
            )
        if spec.metric.family == "ranking" and not spec.metric.per_row and report.query is None:
            raise ValueError(f"dfmetrics: an interval for {spec.title} is over queries; pass query")
    return float(bounded(ci, "ci", "(0, 1)").value)


def _units(report: Report, rows: Table, keys: list[str]) -> tuple[Table, list[Model]]:
    """The rows that are averaged. With a query column, each is one query's scores."""
    if report.query is None:
        return rows, report.models
    parts = [term.value for term in (report.query, report.cluster) if term is not None]
    names = {f: rows.fresh("of_query") for model in report.models for f in model.formulas}
    scores = {name: formula.result(native=rows.native) for formula, name in names.items()}
    queries = Planner(rows, list(dict.fromkeys(keys + parts))).summarise(scores)
    return queries, [
        replace(model, formulas=[mean_of(column(names[f])) for f in model.formulas], predictions=[])
        for model in report.models
    ]


def evaluation(report: Report, ci: float | None) -> Any:
    rows = report.rows
    level = None if ci is None else _level(report, ci)
    if level is None and report.cluster is not None:
        raise ValueError("dfmetrics: cluster changes only intervals; pass ci as well")
    # A title that is also one of our own columns gets a suffix.
    titles = distinct_names(["model", "n", "n_dropped"], (spec.title for spec in report.specs))

    def line(model: Model) -> Line:
        used = _count(model.formulas)
        columns = {"model": lift(model.name), "n": apply("integer", used)}
        columns["n_dropped"] = apply("integer", Rows().sum(1) - used)
        for title, spec, formula in zip(titles, report.specs, model.formulas, strict=True):
            if level is None:
                columns[title] = formula.result(native=rows.native)
            else:
                ends = interval(formula, spec.metric.scale, level, report.cluster)
                columns |= dict(zip((title, f"{title}_low", f"{title}_high"), ends, strict=True))
        return columns

    layout = _Layout(report)

    def plan(keys: list[str]) -> list[Table]:
        units, models = _units(report, rows, keys)
        lines = list(map(line, models))
        return [layout.lines(units, keys, lines, [each["n"] for each in lines])]

    return layout.finish(layout.groupings(plan))


def comparison(report: Report, ci: float, adjust: str | None) -> Any:
    rows, level = report.rows, _level(report, ci)
    choice(adjust, "adjust", "holm", "bh", "bonferroni", optional=True)
    if len(report.models) < 2:
        raise ValueError(
            "dfmetrics: a comparison needs two models; list the baseline's column first"
        )
    layout = _Layout(report)

    def plan(keys: list[str]) -> list[Table]:
        units, (baseline, *challengers) = _units(report, rows, keys)
        tables = []
        for number, model in enumerate(challengers):
            predicted = all_of(present(column(n)) for n in baseline.predictions + model.predictions)
            lines = [
                {"model": lift(model.name), "metric": lift(spec.title)}
                | paired(old, new, spec.metric.scale, level, report.cluster)
                for spec, old, new in zip(
                    report.specs, baseline.formulas, model.formulas, strict=True
                )
            ]
            sizes = [_count(pair) for pair in zip(baseline.formulas, model.formulas, strict=True)]
            first = number * len(lines)
            tables.append(layout.lines(units.where(predicted), keys, lines, sizes, first))
        return tables

    table = layout.groupings(plan)
    if adjust is not None:
        table, adjusted = _adjusted(table, layout.line, column(layout.names["p_value"]), adjust)
        layout.names["p_value"] = table.fresh("adjusted")
        table = table.add({layout.names["p_value"]: adjusted})
    return layout.finish(table)


def _adjusted(table: Table, family: str, raw: Term, method: str) -> tuple[Table, Term]:
    """P-values adjusted for the number of slices in which one model and metric were tested."""
    p = when(~is_nan(raw), raw)
    tests = aggregate("sum", ONE, present(p))
    order = Order(Rows(), p if method == "bh" else -p)
    left = tests - order.above(ONE)
    adjusted = {
        "bonferroni": p * tests,
        "holm": Term("peak", order.node, p * left),
        "bh": -Term("peak", order.node, -p * tests / left),
    }[method]
    result = when(present(p), least(adjusted, 1), raw)
    table, (result,) = Planner(table, []).expose(table, [family], [result], table.columns)
    return table, result


class _Layout:
    def __init__(self, report: Report) -> None:
        self.report, self.rows = report, report.rows
        self.keys = {theirs: ours for each in report.groupings for theirs, ours in each.items()}
        self.line, self.grouping, self.slice = map(self.rows.fresh, ("line", "grouping", "slice"))
        # Our name for each titled column of a line.
        self.names: dict[str, str] = {}
        self.line_count = 0

    def lines(
        self, rows: Table, keys: list[str], lines: list[Line], sizes: list[Term], first: int = 0
    ) -> Table:
        """Computes all lines in one plan, side by side, and then gives each its own row."""
        wanted = [term for line in lines for term in line.values()] + sizes
        names = {term: rows.fresh("result") for term in wanted if term.op != "literal"}
        table = Planner(rows, keys).summarise({name: term for term, name in names.items()})
        copy, self.line_count = rows.fresh("copy"), first + len(lines)
        table = table.repeat(copy, len(lines)) if len(lines) > 1 else table

        def pick(terms: Sequence[Term], start: int = 0) -> Term:
            """Each copy's own term, by halves, since engines limit an expression's depth."""
            if len(terms) == 1:
                return column(names[terms[0]]) if terms[0] in names else terms[0]
            half = len(terms) // 2
            earlier, later = pick(terms[:half], start), pick(terms[half:], start + half)
            return when(column(copy) < start + half, earlier, later)

        self.names = self.names or {title: rows.fresh("column") for title in lines[0]}
        columns = {
            name: pick([line[title] for line in lines]) for title, name in self.names.items()
        }
        columns[self.line] = pick([lift(first + number) for number in range(len(lines))])
        if self.report.min_size.value:
            table = table.where(pick(sizes) >= self.report.min_size)
        return table.select(keys, columns)

    def groupings(self, plan: Callable[[list[str]], list[Table]]) -> Table:
        tables = []
        for number, grouping in enumerate(self.report.groupings):
            labels = {
                self.grouping: lift(number),
                self.slice: lift(", ".join(grouping) or "overall"),
            }
            for table in plan(list(grouping.values())):
                tables.append(table.add(labels) if self.report.sliced else table)
        if len(self.report.groupings) > 1:
            # An empty table comes first, to give every key its type.
            tables.insert(0, self.rows.select(list(self.keys.values())).where(FALSE))
        return tables[0].stack(*tables[1:]) if len(tables) > 1 else tables[0]

    def finish(self, table: Table) -> Any:
        sliced = self.report.sliced
        ours: Mapping[str, str] = ({"slice": self.slice} if sliced else {}) | self.names
        titled = dict(zip(distinct_names(list(self.keys), ours), ours.values(), strict=True))
        lines = [self.line] if self.line_count > 1 else []
        order = [self.grouping] * sliced + [*self.keys.values(), *lines]
        return self.report.source.finish(table, self.keys | titled, order)
