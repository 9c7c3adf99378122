"""Mistakes that show only in the input as a whole, and that a report therefore refuses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from dfmetrics.api.question import Measure
from dfmetrics.formulas.options import given
from dfmetrics.formulas.roles import Holds, is_nan_label
from dfmetrics.ir.functions import (
    any_of,
    checked,
    coalesce,
    concat,
    floor,
    misuse,
    present,
    text,
    when,
)
from dfmetrics.ir.labels import is_text, same
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, Classes, Count, Rows
from dfmetrics.ir.terms import NULL, TRUE, Column, Misuse, Term
from dfmetrics.plan.class_table import Confusion, class_table, confusion
from dfmetrics.plan.table import Table


class Finding(NamedTuple):
    """A table of one row, and the mistake that its columns may show."""

    table: Table
    mistake: Misuse


def refusing(result: Table, findings: Iterable[Finding]) -> Table:
    """The result, which fails with the message of a mistake that is found."""
    for table, mistake in findings:
        failed = table.fresh("input_is_refused")
        result = result.join(table.select([], {failed: checked([mistake])}), [])
        result = result.where(~Column(failed))
    return result


def findings(
    rows: Table, measures: Sequence[Measure], built: Mapping[Classes, Confusion[Table]]
) -> Iterator[Finding]:
    """`built` has cells that the report counts anyway, which spare a pass over the rows."""
    positives: dict[Term, dict[Column, str]] = {}
    pairs: dict[tuple[Column, Column], Sequence[str]] = {}
    stand_ins: dict[Column, str] = {}
    for measure in measures:
        metric, pos_label = measure.metric, given(measure.options.get("pos_label"))
        kinds = {name: role.holds for name, role in measure.roles.items()}
        names = [name for name, kind in kinds.items() if kind in (Holds.LABELS, Holds.BINARY)]
        labels = {measure.columns[name]: measure.arguments[name] for name in names}
        if pos_label is not NULL:
            positives.setdefault(pos_label, {}).update(labels)
        # Binary columns of 0 and 1 cannot have two classes each and share none.
        are_bits = pos_label is NULL and Holds.BINARY in kinds.values()
        if len(labels) == 2 and set(names) & set(metric.predicted_labels) and not are_bits:
            first, second = labels
            pairs[first, second] = list(labels.values())
        if metric.holds(Holds.BINARY) and measure.arguments.get("y_score") == "y_pred":
            stand_ins[measure.columns["y_score"]] = measure.title

    for pos_label, labels in positives.items():
        yield pos_label_nowhere(rows, labels, pos_label)
    counted = {
        (stage.actual, stage.predicted): cells
        for stage, cells in built.items()
        if stage.labels is NULL
    }
    for (y, p), arguments in pairs.items():
        stage = Classes(Rows(present(y) & present(p)), y, p)
        yield no_shared_class(counted.get((y, p)) or confusion(rows, [], stage, ()), arguments)
    for column, title in stand_ins.items():
        yield _labels_for_scores(rows, column, title)


def totals(table: Table, **aggregates: Term) -> tuple[Table, list[Term]]:
    columns = {table.column_for(term, hint): term for hint, term in aggregates.items()}
    return table.group([], {column.name: term for column, term in columns.items()}), list(columns)


def examples(first: Term, last: Term) -> Term:
    """The least and the greatest label, in quotes."""
    return coalesce(
        concat("'", first, "'", when(first.ne(last), concat(" and '", last, "'"), "")), ""
    )


def pos_label_nowhere(rows: Table, labels: Mapping[Column, str], pos_label: Term) -> Finding:
    """`labels` has each column with its argument's name."""
    (truth, name), count = next(iter(labels.items())), rows.fresh("count_rows")
    cells = rows.where(present(pos_label)).group([c.name for c in labels], {count: ALL_ROWS.sum(1)})
    table, (found, first, last) = totals(
        cells,
        pos_label_occurs=ALL_ROWS.any(any_of(same(column, pos_label) for column in labels)),
        first_label=ALL_ROWS.min(text(truth), ~is_nan_label(truth)),
        last_label=ALL_ROWS.max(text(truth), ~is_nan_label(truth)),
    )
    message = "pos_label '", coalesce(text(pos_label), ""), f"' occurs nowhere, and {name} holds "
    remedy = "; pass pos_label as the data spells it"
    return Finding(table, misuse(~found & present(first), *message, examples(first, last), remedy))


def no_shared_class(cells: Confusion[Table], names: Sequence[str]) -> Finding:
    known = ~is_nan_label(cells.actual) & ~is_nan_label(cells.predicted)
    classes = class_table(cells._replace(table=cells.table.where(known)), [])
    label = text(classes.key)
    in_y, in_p = (classes.tallies[count] > 0 for count in (Count.ACTUAL, Count.PREDICTED))
    table, (shared, first_y, last_y, first_p, last_p) = totals(
        classes.table,
        a_class_is_shared=ALL_ROWS.any(in_y & in_p),
        first_actual=ALL_ROWS.min(label, in_y),
        last_actual=ALL_ROWS.max(label, in_y),
        first_predicted=ALL_ROWS.min(label, in_p),
        last_predicted=ALL_ROWS.max(label, in_p),
    )
    disjoint = ~shared & coalesce(first_y.ne(last_y) & first_p.ne(last_p), False)
    of_y = f"{names[0]} and {names[1]} share no class: one holds ", examples(first_y, last_y)
    of_p = ", the other ", examples(first_p, last_p), "; spell the classes alike"
    return Finding(table, misuse(disjoint, *of_y, *of_p))


def _labels_for_scores(rows: Table, column: Column, title: str) -> Finding:
    """Whole numbers within 2 of each other, as 0 and 1 or -1 and 1 are, are taken for classes."""
    message = f"{title} needs scores, and y_pred holds only labels; pass y_score"
    if is_text(column) is TRUE:
        raise ValueError(f"dfmetrics: {message}")
    x = column.apply(Op.NUMBER)
    table, (fractions, low, high) = totals(
        rows,
        has_fractions=ALL_ROWS.any(x.ne(floor(x))),
        lowest_prediction=ALL_ROWS.min(x),
        highest_prediction=ALL_ROWS.max(x),
    )
    return Finding(table, misuse(~fractions & coalesce(high - low <= 2, False), message))
