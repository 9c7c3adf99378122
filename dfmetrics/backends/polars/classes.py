"""The stages of classes inside one expression."""

from __future__ import annotations

from functools import reduce

import polars as pl

from dfmetrics import passes
from dfmetrics.backends.polars.dtypes import Float, Whole
from dfmetrics.backends.polars.lowering import ListLowering, Lowering
from dfmetrics.backends.polars.spellings import field, flat, item, packed
from dfmetrics.ir.labels import enum_place, is_text, position, text_key, whole
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Classes, Count, LabelSets
from dfmetrics.ir.terms import FALSE, NULL, ONE, TRUE, Column, Term

# The labels of a cell of the confusion matrix.
_Y, _P = Column("y"), Column("p")


def per_class(rows: Lowering, stage: Classes, term: Term) -> pl.Expr:
    """Each branch is whole, since the two sides of a `when` must have one type."""

    def of_text() -> pl.Expr:
        keys, orders = (
            [text_key(_Y, _P), text_key(_P, _Y)],
            [enum_place(x, _Y, _P) for x in (_Y, _P)],
        )
        return _reduced(_cells(rows, stage), keys, orders, stage, term)

    def of_numbers(cells: pl.Expr) -> pl.Expr:
        keys = [whole(_Y), whole(_P)]
        return _reduced(cells, keys, keys, stage, term)

    packable = passes.packable_labels(stage)
    return rows.branch(
        FALSE if packable is None else packable,
        lambda: of_numbers(_packed_cells(rows, stage)),
        lambda: rows.branch(
            is_text(stage.actual) | is_text(stage.predicted),
            of_text,
            lambda: of_numbers(_cells(rows, stage)),
        ),
    )


def per_listed_class(rows: Lowering, stage: LabelSets, term: Term) -> pl.Expr:
    sets = {count.value: rows(labels) for count, labels in stage.sets.items()}
    listed = packed(sets | {"w": rows(stage.rows.weight)}).filter(rows(stage.rows.kept)).implode()

    def entries(name: str) -> pl.Expr:
        def entry(key: pl.Expr, w: pl.Expr) -> pl.Expr:
            return packed({"key": key} | {each: w * (each == name) for each in sets})

        labels = flat(field(name))
        if stage.rows.weight is not ONE:
            return entry(labels, flat(field("w").repeat_by(field(name).list.len())))
        counts = labels.alias("key").value_counts(name="w").implode()
        return flat(counts.list.eval(entry(field("key"), field("w").cast(Float))))

    key, stacked = field("key"), listed.list.eval(reduce(pl.Expr.append, map(entries, sets)))
    totals = pl.struct(field(name).sum() for name in sets).over(key)
    known = {stage.tally(count): field(count.value) for count in stage.sets}
    classes = stacked.list.eval(totals.filter(key.is_first_distinct()))
    return classes.list.agg(ListLowering(known)(term))


def _counted(rows: Lowering, stage: Classes, pairs: pl.Expr) -> pl.Expr:
    """A list with each distinct `pair`, and its weight `w`."""
    kept, pair = rows(stage.rows.kept), field("pair")
    if stage.rows.weight is ONE:
        return pairs.alias("pair").filter(kept).value_counts(name="w").implode()
    listed = pl.struct(pair=pairs, w=rows(stage.rows.weight)).filter(kept).implode()
    merged = pl.struct(pair.first(), field("w").sum()).over(pair, mapping_strategy="explode")
    return listed.list.eval(merged)


def _unpacked(cells: pl.Expr, y: pl.Expr, p: pl.Expr) -> pl.Expr:
    return cells.list.eval(pl.struct(y=y, p=p, w=field("w").cast(Float)))


def _cells(rows: Lowering, stage: Classes) -> pl.Expr:
    """The cells of the confusion matrix, as a list of `y`, `p` and their weight `w`."""
    y, p = (rows.unless(x.apply(Op.IS_NESTED), x) for x in (stage.actual, stage.predicted))
    pair = field("pair")
    if stage.actual is stage.predicted:
        return _unpacked(_counted(rows, stage, y), pair, pair)
    cells = _counted(rows, stage, pl.struct(y=y, p=p))
    return _unpacked(cells, pair.struct.field("y"), pair.struct.field("p"))


def _packed_cells(rows: Lowering, stage: Classes) -> pl.Expr:
    """The same, by counting each pair of labels as one integer."""
    high, low = rows(whole(stage.actual)), rows(whole(stage.predicted))
    base, half, pair = pl.lit(2**64, Whole), pl.lit(2**63, Whole), field("pair")
    cells = _counted(rows, stage, high * base + (low + half))
    return _unpacked(cells, pair // base, pair % base - half)


def _reduced(
    cells: pl.Expr, labels: list[Term], orders: list[Term], stage: Classes, term: Term
) -> pl.Expr:
    """`labels` are a cell's two labels in a form that they share, and `orders` sort them."""
    cell, w = Lowering({_Y: field("y"), _P: field("p")}), field("w")
    ordered, keys = stage.ordered is TRUE, list(map(cell, labels))
    # What a cell adds to its actual class, and to its predicted one.
    adds = {Count.ACTUAL: (w, w * 0), Count.PREDICTED: (w * 0, w)}
    adds[Count.HITS] = (w * (keys[0] == keys[1]), w * 0)
    places = [cell(position(label, stage.labels)) for label in labels if stage.labels is not NULL]
    if ordered:
        if not places:
            first, second = map(cell, orders)
            sorted_classes = first.append(second).unique().sort()
            places = [sorted_classes.search_sorted(x).cast(Float) + 1 for x in (first, second)]
        keys, gap = places, (places[0] - places[1]).abs()
        adds |= {Count.GAPS: (w * gap, w * 0), Count.SQUARED_GAPS: (w * gap**2, w * 0)}

    def side(i: int) -> pl.Expr:
        identity = {"key": keys[i]} | ({"place": places[i]} if places else {})
        return packed(identity | {count.value: both[i] for count, both in adds.items()})

    key, place = field("key"), field("place")
    sums = [field(count.value).sum() for count in adds]
    totals = pl.struct(key.first(), *[place.first()] * bool(places), *sums).over(key)
    classes = cells.list.eval(side(0).append(side(1)))
    classes = classes.list.eval(totals.filter(key.is_first_distinct()))
    classes = classes.list.eval(item.sort_by(key)) if ordered else classes

    actual, predicted = field(Count.ACTUAL.value), field(Count.PREDICTED.value)
    tallies = {count: field(count.value) for count in adds} | {
        Count.PLACE: place,
        Count.LISTED: place.is_not_null(),
        Count.ACTUAL_BEFORE: actual.cum_sum() - actual,
        Count.PREDICTED_BEFORE: predicted.cum_sum() - predicted,
    }
    known = {stage.tally(count): value for count, value in tallies.items()}
    return classes.list.agg(ListLowering(known)(term))
