"""Plans of the results that are a table per group: confusion matrix, class report and curves."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dfmetrics.api.findings import Finding, refusing
from dfmetrics.api.groupings import Grouping, grouping
from dfmetrics.api.whole_input import no_shared_class, pos_label_nowhere
from dfmetrics.backends.source import Source
from dfmetrics.formulas.draft import Draft, current, refuse, rows
from dfmetrics.formulas.options import choice, class_name, count
from dfmetrics.formulas.roles import BINARY, LABEL, NUMBER, PROBABILITY, WEIGHT, Role
from dfmetrics.ir.analysis import column_names
from dfmetrics.ir.functions import coalesce, floor, greatest, least, present, when
from dfmetrics.ir.stages import ALL_ROWS, Count, Order
from dfmetrics.ir.terms import INF, NAN, NULL, ONE, ZERO, Column, Term, type_of
from dfmetrics.metrics.binary import f_measure
from dfmetrics.metrics.scores import probability_bin
from dfmetrics.metrics.tallies import Tallies
from dfmetrics.plan.class_table import ClassTable, Confusion, class_table
from dfmetrics.plan.names import distinct_names
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.stage_columns import Wanted, with_stage_columns
from dfmetrics.plan.table import Table


@dataclass
class Result:
    table: Table
    # Each result column's name in the table, and the columns that order a group's rows.
    names: dict[str, str]
    order: list[str]
    # Of a class report: the column of its classes.
    label: Term = NULL


class _Cells:
    """Sums over the used rows by some of their values. Groups that hold NaN are set apart."""

    def __init__(
        self, table: Table, keys: list[str], by: Sequence[Term], sums: Sequence[Term]
    ) -> None:
        formula = current().finish(NULL)
        cell = {table.column_for(term, "cell_key"): term for term in by}
        totals = {table.column_for(term): term for term in sums}
        nan, flag = Column(table.fresh("cell_has_nan")), Column(table.fresh("group_has_nan"))
        outputs = totals | {nan: formula.with_option_checks(when(formula.screen()[0], 1, 0))}
        used = table.where(rows().kept).add({column.name: term for column, term in cell.items()})
        planner = Planner(used, keys + [column.name for column in cell])
        cells = planner.summarise({column.name: term for column, term in outputs.items()})
        flags = cells.group(keys, {flag.name: ALL_ROWS.max(nan)})
        self.table = cells.with_totals(keys, {flag.name: ALL_ROWS.max(nan)}).where(flag.eq(0))
        self.columns = [*cell, *totals]
        self.keys, self._spoiled = keys, flags.where(flag.eq(1))

    def result(
        self,
        table: Table,
        labels: Mapping[str, Term],
        values: Mapping[str, Term],
        order: Term = NULL,
    ) -> Result:
        """The rows of `table`, and one row of NaN for each group that holds NaN."""
        names = {name: table.fresh(f"{name}_result") for name in (*labels, *values)}
        terms = {names[name]: term for name, term in {**labels, **values}.items()}
        place = {} if order is NULL else {table.fresh("row_place"): order}
        spoiled = self._spoiled.select(self.keys, {names[name]: NAN for name in values})
        stacked = table.select(self.keys, terms | place).stack(spoiled)
        return Result(stacked, names, list(place) or [names[name] for name in labels])


def _confusion_matrix(table: Table, keys: list[str], y_true: Term, y_pred: Term) -> Result:
    cells = _Cells(table, keys, [y_true, y_pred], [rows().total()])
    y, p, total = cells.columns
    return cells.result(cells.table, {"y_true": y, "y_pred": p}, {"count": total})


def class_scores(classes: ClassTable[Table]) -> dict[str, Term]:
    each = Tallies(*(classes.tallies[c] for c in (Count.ACTUAL, Count.PREDICTED, Count.HITS)))
    return {
        "precision": each.precision,
        "recall": each.recall,
        "f1": each.f1,
        "support": each.actual,
    }


def _classification_report(table: Table, keys: list[str], y_true: Term, y_pred: Term) -> Result:
    cells = _Cells(table, keys, [y_true, y_pred], [rows().total()])
    counted = Confusion(cells.table, *cells.columns)
    classes = class_table(counted, keys, shown=True)
    result = cells.result(classes.table, {"label": classes.shown}, class_scores(classes))
    result.label = Column(result.names["label"], type_of(classes.shown))
    result.table = refusing(result.table, [no_shared_class(counted, ["y_true", "y_pred"])])
    return result


def _calibration_curve(
    table: Table,
    keys: list[str],
    y_true: Term,
    y_score: Term,
    *,
    bins: object = 10,
    strategy: object = "uniform",
) -> Result:
    used, by_count = rows(), choice(strategy, "strategy", "uniform", "quantile").eq("quantile")
    sums = [used.sum(used.weight * y_score), used.sum(used.weight * y_true), used.total()]
    cells = _Cells(
        table, keys, [when(by_count, y_score, probability_bin(y_score, count(bins, "bins")))], sums
    )
    cell, *summed = cells.columns
    # A score's quantile, as NumPy has it, is the share of the other rows that lie below it.
    weight = summed[-1]
    others = ALL_ROWS.sum(weight) - least(ALL_ROWS.min(weight), 1)
    quantile = coalesce(Order(ALL_ROWS, -cell).above(weight) / others, 0)
    binned, (place,) = with_stage_columns(
        cells.table,
        keys,
        [when(by_count, probability_bin(quantile, bins), cell)],
        Wanted(cells.table.columns),
    )
    number = Column(table.fresh("bin_number"))
    scores, positives, total = totals = [Column(table.fresh("bin_total")) for _ in summed]
    by_bin = {ours.name: ALL_ROWS.sum(each) for ours, each in zip(totals, summed, strict=True)}
    binned = binned.add({number.name: place}).group([*keys, number.name], by_bin)
    values = {"mean_score": scores / total, "positive_rate": positives / total, "count": total}
    return cells.result(binned, {"bin": number}, values)


def _curve(*columns: str, origin: bool = False) -> Callable[..., Result]:
    """A table with a row per distinct score. The origin is a first row that predicts nothing."""

    def plan(
        table: Table, keys: list[str], y_true: Term, y_score: Term, *, max_points: object = None
    ) -> Result:
        limit = count(max_points, "max_points", optional=True)
        refuse(limit < 2, "max_points must be 2 or more")
        cells = _Cells(table, keys, [y_score], [rows().total(y_true), rows().total(~y_true)])
        score, positive, negative = cells.columns
        order = Order(ALL_ROWS, score)
        moving = [score, order.rank, order.through(positive), order.through(negative)]
        # A bare aggregate would be left as it is, where these must stand beside every row.
        fixed = [greatest(ALL_ROWS.sum(term), 0) for term in (ONE, positive, negative)]
        cuts, terms = with_stage_columns(cells.table, keys, moving + fixed)
        threshold, rank, tp, fp, size, positives, negatives = terms
        if origin:
            ours, kept = column_names(*terms[:4]), keys + column_names(*terms[4:])
            starts = {table.fresh("at_origin"): value for value in (INF, ZERO, ZERO, ZERO)}
            first = cuts.where(rank.eq(1)).select(kept, starts)
            first = first.select(kept, dict(zip(ours, map(Column, starts), strict=True)))
            cuts = cuts.select(kept + ours).stack(first)

        # Evenly spaced rows, the first and the last among them.
        index, last = (rank, size) if origin else (rank - 1, size - 1)
        step, step_before = (floor(i * (limit - 1) / last) for i in (index, index - 1))
        cuts = cuts.where(~present(limit) | index.eq(0) | step.ne(step_before))
        fn, tn = greatest(positives - tp, 0), greatest(negatives - fp, 0)
        known = {"threshold": threshold, "tp": tp, "fp": fp, "fn": fn, "tn": tn}
        known |= {"precision": tp / (tp + fp), "recall": tp / positives, "tpr": tp / positives}
        known |= {"fpr": fp / negatives, "f1": f_measure(tp, fp, fn, 1)}
        return cells.result(cuts, {}, {name: known[name] for name in columns}, rank)

    return plan


@dataclass(frozen=True)
class TablePlan:
    # From the rows, the keys, each column as its role has it, and the options.
    plan: Callable[..., Result]
    roles: Mapping[str, Role]

    def result(
        self, table: Table, keys: list[str], columns: Mapping[str, Column], **options: object
    ) -> Result:
        """`columns` has those of `roles`, and may have `weight`."""
        with Draft(class_name(options.pop("pos_label", None), "pos_label")) as draft:
            roles = {**self.roles, "weight": WEIGHT}
            inputs = {name: draft.read(x, name, roles[name]) for name, x in columns.items()}
            result = self.plan(table, keys, *(inputs[name] for name in self.roles), **options)
        found: list[Finding] = []
        if draft.pos_label is not NULL:
            found.append(pos_label_nowhere(table, {columns["y_true"]: "y_true"}, draft.pos_label))
        result.table = refusing(result.table, found)
        return result


_OF_LABELS, _OF_SCORES = {"y_true": LABEL, "y_pred": LABEL}, {"y_true": BINARY, "y_score": NUMBER}
_EVERY_RATE = ("threshold", "tp", "fp", "fn", "tn", "precision", "recall", "fpr", "f1")
TABLES = {
    "confusion_matrix": TablePlan(_confusion_matrix, _OF_LABELS),
    "classification_report": TablePlan(_classification_report, _OF_LABELS),
    "calibration_curve": TablePlan(_calibration_curve, _OF_SCORES | {"y_score": PROBABILITY}),
    "roc_curve": TablePlan(_curve("threshold", "fpr", "tpr", origin=True), _OF_SCORES),
    "pr_curve": TablePlan(_curve("threshold", "precision", "recall"), _OF_SCORES),
    "threshold_table": TablePlan(_curve(*_EVERY_RATE), _OF_SCORES),
}


def tabulate(name: str, source: Source, by: Any = None, where: Any = None, **arguments: Any) -> Any:
    """`arguments` are the table's columns, any weight, and its options."""
    plan, groups = TABLES[name], grouping(source, by)
    inputs = {role: arguments.pop(role, None) for role in (*plan.roles, "weight")}
    columns = {r: source.column(r, x) for r, x in inputs.items() if x is not None or r != "weight"}
    source.keep_where(where)
    keys = list(dict.fromkeys(column.name for column in groups.values()))
    return finished(source, groups, plan.result(source.read(), keys, columns, **arguments))


def finished(source: Source, groups: Grouping, result: Result) -> Any:
    keys = dict.fromkeys(column.name for column in groups.values())
    ours = dict(zip(distinct_names(list(groups), result.names), result.names.values(), strict=True))
    titles = {title: column.name for title, column in groups.items()} | ours
    return source.finish(result.table, titles, [*keys, *result.order])


def per_class(name: str, source: Source, request: Mapping[str, Any]) -> Any:
    """The class report or the confusion matrix, from the arguments of a report."""
    given = {argument: value for argument, value in request.items() if value is not None}
    taken = {"y_true", "y_pred", "weight", "by", "where"}
    for argument in (each for each in given if each not in taken and given[each] is not False):
        raise ValueError(f"dfmetrics: {name} takes no {argument}; leave it out")
    return tabulate(name, source, **{argument: given.get(argument) for argument in taken})
