"""The stages of classes as tables."""

from __future__ import annotations

from collections.abc import Collection
from typing import Generic, NamedTuple

from dfmetrics.ir.datatypes import BOOLEAN, STRING
from dfmetrics.ir.functions import present, text, when
from dfmetrics.ir.labels import class_order, position, shared_key
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, Classes, Count, LabelSets, Order
from dfmetrics.ir.terms import NULL, TRUE, Column, Term, type_of
from dfmetrics.plan.items import row_per_item
from dfmetrics.plan.table import Frame, T, WindowColumn, stacked


class Confusion(NamedTuple, Generic[T]):
    """A row per group and pair of labels, with the sums of its weights and of their squares."""

    table: T
    actual: Term
    predicted: Term
    weight: Term
    squares: Term = NULL

    def key(self, label: Term) -> Term:
        """One of the two labels in the form that both share."""
        return shared_key(label, self.actual, self.predicted)


class ClassTable(NamedTuple, Generic[T]):
    table: T
    # The class as `Confusion.key` has it, and as it is reported.
    key: Term
    shown: Term
    tallies: dict[Count, Term]


def confusion(rows: T, keys: list[str], stage: Classes, counts: Collection[Count]) -> Confusion[T]:
    y, p = (
        rows.column_for(stage.actual, "actual_label"),
        rows.column_for(stage.predicted, "predicted_label"),
    )
    w, squares = stage.rows.weight, Column(rows.fresh("cell_squares"))
    weight = Column(rows.fresh("cell_weight"))
    sums = {weight.name: ALL_ROWS.sum(w)}
    if Count.ACTUAL_SQUARES in counts:
        sums[squares.name] = ALL_ROWS.sum(w**2)
    used = rows.where(stage.rows.kept).add({y.name: stage.actual, p.name: stage.predicted})
    cells = used.group([*keys, y.name, p.name], sums)
    return Confusion(cells, y, p, weight, squares if squares.name in sums else NULL)


def class_table(
    cells: Confusion[T],
    keys: list[str],
    labels: Term = NULL,
    ordered: Term = NULL,
    *,
    shown: bool = False,
) -> ClassTable[T]:
    """A cell counts once for its actual class, and once for its predicted one."""
    table, y, p, w, squares = cells
    places = [position(y, labels), position(p, labels)] if labels is not NULL else []
    if ordered is TRUE and labels is NULL:
        table, places = _sorted_places(cells, keys)
    actual = {Count.ACTUAL: w, Count.HITS: when(cells.key(y).eq(cells.key(p)), w, 0)}
    if squares is not NULL:
        actual[Count.ACTUAL_SQUARES] = squares
    if ordered is TRUE:
        gap = abs(places[0] - places[1])
        actual |= {Count.GAPS: w * gap, Count.SQUARED_GAPS: w * gap**2}

    key, place = table.column_for(cells.key(y), "class_key"), Column(table.fresh("class_place"))
    identity = [{key.name: cells.key(label)} for label in (y, p)]
    for side, term in zip(identity, places, strict=False):
        side[place.name] = term
    by = [*keys, *identity[0]]
    parts = {count: table.fresh(f"part_{count.value}") for count in (*actual, Count.PREDICTED)}
    sides = [{parts[count]: term for count, term in actual.items()}, {parts[Count.PREDICTED]: w}]
    tallies: dict[Count, Term] = {}
    sums = {}
    for count, part in parts.items():
        tallies[count] = total = Column(table.fresh(f"class_{count.value}"))
        sums[total.name] = ALL_ROWS.sum(Column(part))

    reported = key
    if shown and (type_of(y) == type_of(p) if type_of(y) else table.mixes_types):
        own, reported = (table.column_for(y, "class_label") for _ in range(2))
        sides[0][own.name], sides[1][own.name] = y, p
        if type_of(y):
            reported, by = own, [*by, own.name]
        else:
            sums[reported.name] = ALL_ROWS.min(own)
    elif shown and type_of(key) == STRING and BOOLEAN in (type_of(y), type_of(p)):
        # The key spells true as 1, which neither column does.
        own, reported = (Column(table.fresh("class_label"), STRING) for _ in range(2))
        sides[0][own.name], sides[1][own.name] = text(y), text(p)
        sums[reported.name] = ALL_ROWS.min(own)
    first, second = (table.select(keys, a | b) for a, b in zip(identity, sides, strict=True))

    if places:
        by_place = Order(ALL_ROWS, -place)
        tallies[Count.PLACE], tallies[Count.LISTED] = place, ~present(labels) | present(place)
        tallies[Count.ACTUAL_BEFORE] = by_place.above(tallies[Count.ACTUAL])
        tallies[Count.PREDICTED_BEFORE] = by_place.above(tallies[Count.PREDICTED])
    return ClassTable(first.stack(second).group(by, sums), key, reported, tallies)


def listed_class_table(rows: T, keys: list[str], stage: LabelSets) -> ClassTable[T]:
    """A row counts for each class in its lists."""
    key = rows.column_for(stage.actual.apply(Op.ELEMENT), "class_key")
    tallies = {count: Column(rows.fresh(f"class_{count.value}")) for count in stage.sets}
    sets = {
        count: rows.column_for(labels, f"{count.value}_labels")
        for count, labels in stage.sets.items()
    }
    weight, sums, sides = Column(rows.fresh("row_weight")), {}, []
    terms = {sets[count].name: labels for count, labels in stage.sets.items()}
    used = rows.where(stage.rows.kept).select(keys, terms | {weight.name: stage.rows.weight})
    for count, labels in sets.items():
        part = Column(rows.fresh(f"part_{count.value}"))
        table, label, _ = row_per_item(used.select([*keys, weight.name, labels.name]), labels)
        counted = table.group([*keys, label.name], {part.name: ALL_ROWS.sum(weight)})
        sides.append(counted.select([*keys, part.name], {key.name: label}))
        sums[tallies[count].name] = ALL_ROWS.sum(part)
    return ClassTable(stacked(sides).group([*keys, key.name], sums), key, key, {**tallies})


def _sorted_places(cells: Confusion[T], keys: list[str]) -> tuple[T, list[Term]]:
    """The cells, with the place of their two classes among the group's sorted classes."""
    table, y, p = cells.table, cells.actual, cells.predicted
    orders = [class_order(label, y, p) for label in (y, p)]
    order, count, rank = map(table.fresh, ("class_order", "count_cells", "class_rank"))
    first, second = (table.select(keys, {order: each}) for each in orders)
    classes = first.stack(second).group([*keys, order], {count: ALL_ROWS.sum(1)})
    # Counted from the other end, which changes no distance.
    classes = classes.ordered(keys, [order], {rank: WindowColumn(Frame.RANK)})
    places: list[Term] = []
    for each in orders:
        key, place = table.fresh("class_order"), table.fresh("class_place")
        lookup = classes.select(keys, {key: Column(order), place: Column(rank)})
        table = table.add({key: each}).join(lookup, [*keys, key])
        places.append(Column(place))
    return table, places
