"""Every value of the features that have few, with its rows. One short query counts them all."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from dfmetrics.backends.fetch import fetch
from dfmetrics.backends.source import Source
from dfmetrics.ir.datatypes import NUMERIC
from dfmetrics.ir.functions import text
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import Column, Term, lift
from dfmetrics.plan.copies import picked
from dfmetrics.plan.many_groupings import states_by_grouping
from dfmetrics.plan.states import States
from dfmetrics.plan.table import Table


class Counted(NamedTuple):
    """NULL has no text. What is not a number has the number 0."""

    text: str | None
    number: float
    rows: float


def few_values(
    source: Source, rows: Table, limits: Mapping[Column, int]
) -> dict[Column, list[Counted]]:
    """The columns that have no more values than their limit. It may miss some."""
    sizes = source.rough_sizes([column.name for column in limits], quickly=True)
    columns = [c for c, limit in limits.items() if c.name in sizes and sizes[c.name] <= limit]
    if not columns:
        return {}
    hints = ("feature_number", "value_rows", "value_count", "as_text", "as_number")
    place, count, distinct, spelt, number = map(rows.fresh, hints)
    shown = {column.name: rows.fresh("value_shown") for column in columns}
    states = States({count: ALL_ROWS.sum(1)}, rows.names)
    # Sizes are doubled, so that few columns share a scan with one that has more than it shows.
    sizes = {name: 2 * size for name, size in sizes.items()}
    table = states_by_grouping(rows, states, [[name] for name in shown], sizes, place, shown)
    table = states.results(table, [place, *shown.values()])
    # The sample may have missed any number of values.
    table = table.with_totals([place], {distinct: ALL_ROWS.sum(1)})
    limit = picked(Column(place), [lift(limits[column]) for column in columns])
    table = table.where(Column(distinct) <= limit)

    values = [column.replace(name=shown[column.name]) for column in columns]
    readings = {
        spelt: picked(Column(place), list(map(text, values))),
        number: picked(Column(place), list(map(_number, values))),
    }
    found = defaultdict(list)
    for row in fetch(source, table.select([place, count], readings)):
        found[columns[int(row[place])]].append(Counted(row[spelt], row[number] or 0.0, row[count]))
    return found


def _number(column: Column) -> Term:
    return column.apply(Op.NUMBER) if column.dtype and column.dtype.kind in NUMERIC else lift(0)
