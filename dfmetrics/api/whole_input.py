"""Mistakes that show only in the input as a whole, and that a report therefore refuses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from dfmetrics.api.findings import Finding, examples, totals
from dfmetrics.api.question import Measure
from dfmetrics.formulas.options import class_list, given
from dfmetrics.formulas.roles import Holds, is_nan_label
from dfmetrics.ir.analysis import column_names
from dfmetrics.ir.functions import (
    any_of,
    coalesce,
    concat,
    floor,
    misuse,
    present,
    text,
)
from dfmetrics.ir.labels import is_text, label_lists, position, same
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, Classes, Count, LabelSets, Rows
from dfmetrics.ir.terms import NULL, TRUE, Column, Term
from dfmetrics.plan.class_table import (
    ClassTable,
    Confusion,
    class_table,
    confusion,
    listed_class_table,
)
from dfmetrics.plan.table import Table

_OF_LABELS = (Holds.LABELS, Holds.BINARY, Holds.LABEL_SETS)


def findings(
    rows: Table,
    measures: Sequence[Measure],
    built: Mapping[Classes, Confusion[Table]],
    shows: Callable[[Term], bool] = lambda _: False,
) -> Iterator[Finding]:
    """`built` has cells that the report counts anyway, which spare a pass over the rows.

    One row can rule a mistake out, and `shows` says if such a row is at hand.
    """
    positives: dict[Term, dict[Term, str]] = {}
    listed: dict[Term, dict[Term, str]] = {}
    pairs: dict[tuple[Term, ...], Sequence[str]] = {}
    stand_ins: dict[Term, str] = {}
    of_lists: set[Term] = set()
    for measure in measures:
        kinds = {name: role.holds for name, role in measure.roles.items()}
        names = [name for name, kind in kinds.items() if kind in _OF_LABELS]
        labels = {measure.columns[name]: measure.arguments[name] for name in names}
        of_lists |= {measure.columns[name] for name in names if kinds[name] is Holds.LABEL_SETS}
        if (pos_label := given(measure.options.get("pos_label"))) is not NULL:
            positives.setdefault(pos_label, {}).update(labels)
        classes = given(measure.options.get("labels"))
        if classes is not NULL and set(kinds.values()) <= {Holds.LABELS, Holds.NUMBERS}:
            listed.setdefault(class_list(classes), {}).update(labels)
        # Binary columns of 0 and 1 cannot have two classes each and share none.
        are_bits = pos_label is NULL and Holds.BINARY in kinds.values()
        if {"y_true", "y_pred"} <= set(names) and not are_bits:
            y, p = measure.columns["y_true"], measure.columns["y_pred"]
            pairs[y, p] = [labels[y], labels[p]]
        if Holds.BINARY in kinds.values() and measure.arguments.get("y_score") == "y_pred":
            stand_ins[measure.columns["y_score"]] = measure.title

    for pos_label, labels in positives.items():
        if not shows(any_of(same(column, pos_label) for column in labels)):
            yield pos_label_nowhere(rows, labels, pos_label)
    for classes, labels in listed.items():
        is_listed = any_of(present(position(column, classes)) for column in labels)
        yield _nowhere(rows, labels, is_listed, "labels", "no class of labels occurs")
    # Where classes are listed, the cells may lack the others.
    counted = {(s.actual, s.predicted): cells for s, cells in built.items() if s.labels is NULL}
    for (y, p), arguments in pairs.items():
        both = Rows(present(y) & present(p))
        if y in of_lists:
            stage = LabelSets(both, *label_lists(y, p))
            yield no_class_in_both(listed_class_table(rows, [], stage), arguments)
        elif not shows(same(y, p)):
            cells = counted.get((y, p)) or confusion(rows, [], Classes(both, y, p), ())
            yield no_shared_class(cells, arguments)
    for column, title in stand_ins.items():
        yield _labels_for_scores(rows, column, title)


def pos_label_nowhere(rows: Table, labels: Mapping[Term, str], pos_label: Term) -> Finding:
    """`labels` has each column with its argument's name."""
    is_positive = any_of(same(column, pos_label) for column in labels)
    problem = concat("pos_label '", coalesce(text(pos_label), ""), "' occurs nowhere")
    return _nowhere(rows.where(present(pos_label)), labels, is_positive, "pos_label", problem)


def _nowhere(
    rows: Table, labels: Mapping[Term, str], test: Term, argument: str, problem: Term | str
) -> Finding:
    truth, name = next(iter(labels.items()))
    is_label = ~is_nan_label(truth) & ~truth.apply(Op.IS_NESTED)
    cells = rows.group(column_names(*labels), {rows.fresh("count_rows"): ALL_ROWS.sum(1)})
    table, (found, first, last) = totals(
        cells,
        class_occurs=ALL_ROWS.any(test),
        first_label=ALL_ROWS.min(text(truth), is_label),
        last_label=ALL_ROWS.max(text(truth), is_label),
    )
    holds, remedy = f", and {name} holds ", f"; pass {argument} as the data spells it"
    mistake = misuse(~found & present(first), problem, holds, examples(first, last), remedy)
    return Finding(table, mistake)


def no_shared_class(cells: Confusion[Table], names: Sequence[str]) -> Finding:
    known = ~is_nan_label(cells.actual) & ~is_nan_label(cells.predicted)
    return no_class_in_both(class_table(cells._replace(table=cells.table.where(known)), []), names)


def no_class_in_both(by_group: ClassTable[Table], names: Sequence[str]) -> Finding:
    sides = {count: by_group.tallies[count] for count in (Count.ACTUAL, Count.PREDICTED)}
    summed = {count: Column(by_group.table.fresh(f"all_{count.value}")) for count in sides}
    sums = {summed[count].name: ALL_ROWS.sum(weight) for count, weight in sides.items()}
    classes = by_group._replace(
        table=by_group.table.group(column_names(by_group.key), sums), tallies={**summed}
    )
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


def _labels_for_scores(rows: Table, column: Term, title: str) -> Finding:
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
