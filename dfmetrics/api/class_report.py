"""The class report of lists of labels, and of probabilities. `table_plans.py` has the plain one."""

from __future__ import annotations

from typing import Any

from dfmetrics.api.findings import refusing
from dfmetrics.api.groupings import grouping
from dfmetrics.api.predictions import class_at, likeliest, predictions
from dfmetrics.api.table_plans import TABLES, Result, class_scores, finished, tabulate
from dfmetrics.api.whole_input import no_class_in_both
from dfmetrics.backends.source import Source
from dfmetrics.formulas.draft import Draft
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.options import class_list
from dfmetrics.formulas.roles import CLASS_PROBABILITIES, LABEL, LABEL_SET, WEIGHT
from dfmetrics.ir.functions import when
from dfmetrics.ir.labels import shared_key
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import NAN, NULL, TRUE, Column, Term
from dfmetrics.metrics.catalogue import METRICS
from dfmetrics.metrics.probabilities import true_place
from dfmetrics.metrics.tallies import sets_of
from dfmetrics.plan.class_table import listed_class_table
from dfmetrics.plan.items import row_per_item
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.table import Table

_OF_SCORES = {"roc_auc": METRICS["roc_auc"], "average_precision": METRICS["average_precision"]}


def class_report(source: Source, y_proba: Any = None, labels: Any = None, **arguments: Any) -> Any:
    given = {name: arguments.get(name) for name in ("y_true", "y_pred", "weight")}
    columns = {name: source.column(name, x) for name, x in given.items() if x is not None}
    if "y_true" not in columns or ("y_pred" not in columns and y_proba is None):
        raise ValueError("dfmetrics: a class report needs y_true, and y_pred or y_proba; pass them")
    if y_proba is None and labels is not None:
        raise ValueError("dfmetrics: labels names the classes of y_proba; pass it, or leave it out")
    are_lists = any(column.apply(Op.IS_LIST) is TRUE for column in columns.values())
    if y_proba is None and not are_lists:
        return tabulate("classification_report", source, **arguments)

    groups, models = grouping(source, arguments.get("by")), []
    if y_proba is not None and len(models := predictions(source, "y_proba", y_proba)) != 1:
        raise ValueError("dfmetrics: a class report is of one model; pass one y_proba")
    source.keep_where(arguments.get("where"))
    rows, keys = source.read(), list(dict.fromkeys(column.name for column in groups.values()))
    if not models:
        source.admit_label_lists("classification_report")
        return finished(source, groups, _of_lists(rows, keys, columns))
    (model,) = models
    if "y_pred" not in columns:
        derived = likeliest(model, labels).value
        columns["y_pred"] = rows.column_for(derived, "likeliest_class")
        rows = rows.add({columns["y_pred"].name: derived})
    result = TABLES["classification_report"].result(rows, keys, columns)
    listed = class_list(model.keys or labels)
    return finished(
        source, groups, _with_rankings(result, rows, keys, columns, model.value, listed)
    )


def _checked(table: Table, rows: Table, keys: list[str], formula: Formula) -> tuple[Table, Term]:
    """A table of groups that fails on the formula's misuse, and the test for a group with NaN."""
    flag = Column(rows.fresh("group_has_nan"))
    flags = {flag.name: when(formula.screen()[0], 1, 0), rows.fresh("group_rows"): ALL_ROWS.sum(1)}
    return table.join(Planner(rows, keys).summarise(flags), keys), flag.eq(1)


def _of_lists(rows: Table, keys: list[str], columns: dict[str, Column]) -> Result:
    with Draft() as draft:
        for name, column in columns.items():
            draft.read(column, name, WEIGHT if name == "weight" else LABEL_SET)
        stage = sets_of(columns["y_true"], columns["y_pred"])
    classes = listed_class_table(rows, keys, stage)
    table, has_nan = _checked(classes.table, rows, keys, draft.finish(NULL))
    values = {name: when(has_nan, NAN, x) for name, x in class_scores(classes).items()}
    names = {name: rows.fresh(f"{name}_result") for name in ("label", *values)}
    table = table.select(keys, {names[n]: x for n, x in ({"label": classes.key} | values).items()})
    table = refusing(table, [no_class_in_both(classes, ["y_true", "y_pred"])])
    return Result(table, names, [names["label"]])


def _with_rankings(
    report: Result,
    rows: Table,
    keys: list[str],
    columns: dict[str, Column],
    y_proba: Term,
    labels: Term,
) -> Result:
    """The report, with how well each class's probability tells it from the rest."""
    with Draft() as draft:
        y = draft.read(columns["y_true"], "y_true", LABEL)
        probabilities = draft.read(y_proba, "y_proba", CLASS_PROBABILITIES)
        place = true_place(y, probabilities, labels)
    table, has_nan = _checked(report.table, rows, keys, draft.finish(NULL))

    own, is_own = Column(rows.fresh("true_place")), rows.column_for(place.eq(1), "is_this_class")
    pairs, score, index = row_per_item(
        rows.where(draft.rows.kept).add({own.name: place}), probabilities
    )
    pairs = pairs.add({is_own.name: own.eq(index)})
    inputs = {"y_true": is_own, "y_score": score, "weight": columns.get("weight")}
    names = {name: rows.fresh(f"{name}_of_class") for name in _OF_SCORES}
    outputs = {
        names[n]: m.formula(inputs).result(builtins=rows.has_builtins)
        for n, m in _OF_SCORES.items()
    }
    scores = Planner(pairs, [*keys, index.name]).summarise(outputs)

    key, shown, of_place = rows.fresh("class_key"), report.label, class_at(index, labels)
    # A class may be shown as text though a column has it as a number or a boolean.
    typed = shown, of_place, columns["y_true"], columns["y_pred"]
    scores = scores.select([*keys, *outputs], {key: shared_key(of_place, *typed)})
    table = table.add({key: shared_key(shown, *typed)}).join(scores, [*keys, key])
    titles = report.names | {name: rows.fresh(f"{name}_result") for name in names}
    values = {titles[name]: when(has_nan, NAN, Column(ours)) for name, ours in names.items()}
    return Result(table.add(values), titles, report.order)
