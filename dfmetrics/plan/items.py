"""A row for each element of a list."""

from __future__ import annotations

from dfmetrics.ir.column_lists import pick
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import Call, Column, Term
from dfmetrics.plan.table import T


def row_per_item(table: T, items: Term) -> tuple[T, Column, Column]:
    """The table, the column of the element, and that of its place from 1."""
    item = table.column_for(items.apply(Op.ELEMENT), "list_item")
    index, name = Column(table.fresh("list_index")), table.fresh("list_items")
    match items:
        case Call(Op.LIST, elements):
            place = Column(name) + 1
            copies = table.repeat(name, len(elements))
            return copies.add({item.name: pick(elements, place), index.name: place}), item, index
    return table.add({name: items}).spread(name, item.name, index.name), item, index
