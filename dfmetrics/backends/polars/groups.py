"""A term over one group of the user's rows, as one expression.

Polars computes a sort or a count again wherever an expression names it. So for an order or for
classes, each group is gathered into a list of structs, built up step by step with `list.eval`, and
reduced with `list.agg`.
"""

from __future__ import annotations

from typing import assert_never

import polars as pl

from dfmetrics import passes
from dfmetrics.backends.polars import unstable
from dfmetrics.backends.polars.classes import per_class, per_listed_class
from dfmetrics.backends.polars.lowering import ListLowering, Lowering
from dfmetrics.backends.polars.orders import by_ranking, by_search, by_sorting
from dfmetrics.backends.polars.spellings import field, flat, packed
from dfmetrics.ir.analysis import uses
from dfmetrics.ir.datatypes import FLOAT
from dfmetrics.ir.functions import struct
from dfmetrics.ir.nodes import outermost, substitute
from dfmetrics.ir.operations import Op
from dfmetrics.ir.orders import only_stage, row_parts, summed_terms
from dfmetrics.ir.stages import ALL_ROWS, Aggregate, Classes, LabelSets, Order, Ranked
from dfmetrics.ir.terms import INDEX, ITEM, NULL, Call, Check, Column, Term


class GroupLowering(Lowering):
    def result(self, term: Term) -> pl.Expr:
        """Aggregates that recur go in an array of one element, and the rest is computed inside."""
        match term:
            case Call(Op.WHEN, (test, then, otherwise)) if (
                uses(test, Op.IS_LIST) and Check not in test.node_types
            ):
                # Each is whole, so that Polars drops the one that the types rule out.
                return self.branch(test, lambda: self.result(then), lambda: self.result(otherwise))
        term = passes.fuse_checks(term)
        if (inputs := passes.repeated_totals(term)) is None:
            return self(term)
        names = {part: f"total_{i}" for i, part in enumerate(inputs)}
        row = unstable.concat_arr(packed({name: self(part) for part, name in names.items()}))
        inner = Lowering({part: field(name) for part, name in names.items()})
        return row.arr.eval(inner(term)).arr.first()

    def lower(self, term: Term) -> pl.Expr:
        match stage := only_stage(term):
            case None:
                return super().lower(term)
            case Classes():
                return per_class(self, stage, term)
            case LabelSets():
                return per_listed_class(self, stage, term)
            case Ranked():
                return by_ranking(self, stage, term)
            case Order(each=each) if each is not NULL:
                return self._for_each_place(stage, term)
            case Order():
                y = passes.searchable_class(term)
                return (
                    by_sorting(self, stage, term) if y is None else by_search(self, stage, term, y)
                )
            case _:
                assert_never(stage)

    def _for_each_place(self, order: Order, term: Term) -> pl.Expr:
        """Each place in the lists has an order of its own, and the aggregates span them all."""
        inputs = row_parts(order.key, *summed_terms(term))
        columns = {x: Column(f"input_{i}", FLOAT) for i, x in enumerate([ITEM, INDEX, *inputs])}
        rows = packed({"items": self(order.each)} | {columns[x].name: self(x) for x in inputs})
        size = field("items").list.len()
        spread = {x: field(columns[x].name).repeat_by(size) for x in inputs}
        spread |= {ITEM: field("items"), INDEX: pl.int_ranges(1, size + 1)}
        entries = packed({columns[x].name: flat(lists) for x, lists in spread.items()})
        listed = rows.filter(self(order.rows.kept)).implode().list.eval(entries)

        totals = {f"total_{i}": each for i, each in enumerate(outermost(Aggregate, term))}
        plain = {order: Order(ALL_ROWS, substitute(order.key, columns))}
        scope = GroupLowering({column: field(column.name) for column in columns.values()})
        of_place = scope(substitute(struct(**totals), columns | plain))
        places = listed.list.eval(of_place.over(scope(columns[INDEX]), mapping_strategy="explode"))
        across = {each: ALL_ROWS.aggregate(each.how, Column(name)) for name, each in totals.items()}
        known: dict[Term, pl.Expr] = {Column(name): field(name) for name in totals}
        return places.list.agg(ListLowering(known)(substitute(term, across)))
