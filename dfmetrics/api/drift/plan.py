"""The plan of a drift report, in which one pass over the current rows counts every column."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from dfmetrics.api.drift.categories import category_bins
from dfmetrics.api.drift.distances import Counted, distances
from dfmetrics.api.drift.locating import located, searched
from dfmetrics.api.drift.numbers import number_bins
from dfmetrics.api.drift.sides import Counts, Side
from dfmetrics.api.drift.slots import slots_of
from dfmetrics.api.drift.values import Feature
from dfmetrics.ir.datatypes import FLOAT, INTEGER, STRING
from dfmetrics.ir.terms import Column, Term
from dfmetrics.plan.table import Table, stacked


def planned(
    features: Sequence[Feature], current: Side, reference: Side, bins: int
) -> tuple[Table, dict[str, str]]:
    """A row for each group and column, and our name for each result. Numbers are listed first."""
    fresh, number = current.rows.fresh, current.number
    x, label = Column(fresh("column_value"), FLOAT), Column(fresh("column_label"), STRING)
    cell = Column(fresh("cell_number"), INTEGER)
    numbers = {i: each for i, each in enumerate(features) if each.is_number}
    categories = {i: each for i, each in enumerate(features) if not each.is_number}
    kinds = {column: own for column, own in {x: numbers, label: categories}.items() if own}
    now = {to: {i: f.value(f.current) for i, f in own.items()} for to, own in kinds.items()}
    then = {to: {i: f.value(f.reference) for i, f in own.items()} for to, own in kinds.items()}

    slots = slots_of(reference, x, then[x], bins) if numbers else None
    searches = current.in_polars and not reference.groups
    if slots and searches:
        current, now[cell] = searched(current, now.pop(x), slots)

    @cache
    def counts_of(*columns: Column) -> Counts:
        rows = current.stacked({column: now[column] for column in columns})
        if slots and x in set(columns):
            rows = located(current, rows, x, slots, cell)
        return current.counted(rows, [label if column is label else cell for column in columns])

    def own_counts(column: Column, is_own: Term) -> Counts:
        """Rows that stream are counted in one pass, which carries the text through the search."""
        counts = counts_of(column) if current.in_memory else counts_of(*now)
        return counts._replace(table=counts.table.where(is_own))

    parts = []
    if slots:
        own = own_counts(cell if searches else x, number < len(numbers))
        parts.append(distances(*number_bins(own, cell, slots, bins)))
    if categories:
        own = own_counts(label, number >= len(numbers))
        known = reference.counted(reference.stacked({label: then[label]}), [label])
        titles = {number.eq(i): each.title for i, each in categories.items()}
        counted = Counted(category_bins(own, label, titles, "data"), own.rows)
        parts.append(distances(counted, category_bins(known, label, titles, "reference")))
    names = {title: fresh(f"{title}_result") for title in parts[0][1]}
    tables = (
        table.select(current.keys, {names[title]: term for title, term in results.items()})
        for table, results in parts
    )
    return stacked(tables), names
