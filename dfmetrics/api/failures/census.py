"""What each feature holds: its common values and its quantiles."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dfmetrics.api.failures.few_values import Counted, few_values
from dfmetrics.backends.fetch import fetch
from dfmetrics.backends.source import Source
from dfmetrics.hints import pl
from dfmetrics.ir.datatypes import FRACTIONAL, INTEGERS
from dfmetrics.ir.functions import coalesce, floor, is_nan, present, text, when
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import FALSE, Column, Term, lift
from dfmetrics.plan.table import Frame, Marks, Table, WindowColumn, stacked

# Of a feature that has no order, only this many values are tried: the most common.
MOST_VALUES = 100
_FEW = Marks(few_rows=True)
_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d")


class Tally(NamedTuple):
    """A value that occurs."""

    text: str
    number: float
    # Whether it is the top of a range of numbers, or the start of a range of times.
    is_edge: bool


@dataclass
class Census:
    # How many values there are, apart from NULL and NaN.
    distinct: int = 0
    has_null: bool = False
    has_nan: bool = False
    # The text of the values that have rows enough for a slice.
    common: list[str] = field(default_factory=list)
    # Of numbers and times, with the least value. All values, if they are no more than the bins.
    quantiles: list[Tally] = field(default_factory=list)
    # Of what is not a number: the least and the greatest text.
    first: str = ""
    last: str = ""

    def has_many_times(self, bins: int) -> bool:
        """Only its values can say whether a column holds times."""
        return self.distinct > bins and all(map(_TIME.match, (self.first, self.last)))


def censuses(
    source: Source, rows: Table, columns: Sequence[Column], bins: int, min_size: float
) -> list[Census]:
    try:
        few = few_values(source, rows, {c: bins if is_number(c) else MOST_VALUES for c in columns})
        found = {c: _of_few(c, values, min_size) for c, values in few.items()}
        # Many times are cut into ranges, which takes their quantiles.
        found = {c: census for c, census in found.items() if not census.has_many_times(bins)}
        many = [column for column in columns if column not in found]
        found |= _of_many(_Query(source, rows), many, bins, min_size)
    except pl.exceptions.PolarsError as error:
        problem = str(error).partition("\n")[0]
        raise ValueError(
            f"dfmetrics: cannot read one of features: {problem}; cast it to a number or to text"
        ) from error
    return [found[column] for column in columns]


def _of_few(column: Column, values: Sequence[Counted], min_size: float) -> Census:
    known = {v.text: v for v in values if v.text is not None and not math.isnan(v.number)}
    census = Census(
        distinct=len(known),
        has_null=any(value.text is None for value in values),
        has_nan=any(math.isnan(value.number) for value in values),
    )
    if is_number(column):
        census.quantiles = [Tally(spelt, value.number, True) for spelt, value in known.items()]
    else:
        census.common = [spelt for spelt, value in known.items() if value.rows >= min_size]
        census.first, census.last = min(known, default=""), max(known, default="")
    return census


def _of_many(
    query: _Query, columns: Sequence[Column], bins: int, min_size: float
) -> dict[Column, Census]:
    found = {column: Census() for column in columns}
    others = {c: query.common(c, min_size) for c in columns if not is_number(c)}
    for column, row in query.run(others):
        census = found[column]
        if row[query.distinct.name] is None:
            census.common.append(row[query.text])
            continue
        census.distinct, census.has_null = int(row[query.distinct.name]), row[query.nulls] > 0
        census.first, census.last = row[query.first] or "", row[query.last] or ""

    ordered = [c for c in columns if is_number(c) or found[c].has_many_times(bins)]
    for column, row in query.run({column: query.quantiles(column, bins) for column in ordered}):
        census, value, number = found[column], row[query.text], row.get(query.number) or 0.0
        census.distinct = int(row[query.distinct.name])
        if value is None:
            census.has_null = True
        elif math.isnan(number):
            census.has_nan = True
        else:
            census.quantiles.append(Tally(value, number, bool(row[query.is_edge])))
    return found


def is_number(column: Column) -> bool:
    return column.dtype is not None and column.dtype.kind in INTEGERS | FRACTIONAL


class _Query:
    """The small tables of several features have the same columns, so that one query gets all."""

    def __init__(self, source: Source, rows: Table) -> None:
        self.source, self.rows = source, rows
        self.count, self.distinct = map(Column, map(rows.fresh, ("value_rows", "value_count")))
        self.text, self.number, self.is_edge = map(rows.fresh, ("as_text", "as_number", "is_edge"))
        self.first, self.last, self.nulls = map(rows.fresh, ("min_text", "max_text", "null_rows"))

    def run(self, tables: Mapping[Column, Table]) -> Iterator[tuple[Column, dict[str, Any]]]:
        if not tables:
            return
        columns, place = list(tables), self.rows.fresh("feature_number")
        table = stacked(each.add({place: lift(i)}) for i, each in enumerate(tables.values()))
        for row in fetch(self.source, table):
            yield columns[int(row[place])], row

    def _counts(self, column: Column) -> Table:
        return self.rows.group([column.name], {self.count.name: ALL_ROWS.sum(1)})

    def common(self, column: Column, min_size: float) -> Table:
        """A row of totals, and one for each common value."""
        counts, value = self._counts(column).add({self.text: text(column)}), Column(self.text)
        totals = {
            self.distinct.name: ALL_ROWS.sum(1, present(value)),
            self.nulls: ALL_ROWS.sum(self.count, ~present(value)),
            self.first: ALL_ROWS.min(value),
            self.last: ALL_ROWS.max(value),
        }
        rank = Column(counts.fresh("value_rank"))
        table = counts.where((self.count >= min_size) & present(value)).ordered(
            [], [self.count.name, self.text], {rank.name: WindowColumn(Frame.RANK)}, _FEW
        )
        table = table.where(rank <= MOST_VALUES).select([self.text])
        return counts.group([], totals).stack(table)

    def quantiles(self, column: Column, bins: int) -> Table:
        """A row for each quantile, for the least value, and for NULL and NaN."""
        assert column.dtype is not None
        counts, x = self._counts(column), column.apply(Op.NUMBER)
        known = present(column) & ~(is_nan(x) if column.dtype.kind in FRACTIONAL else FALSE)
        size, total, through, rank = (
            Column(counts.fresh(hint)) for hint in ("known_rows", "all_rows", "rows_from", "nth")
        )
        key = counts.fresh("sort_key")
        in_order = column if is_number(column) else text(column)
        table = counts.add({size.name: when(known, self.count, 0), key: when(known, in_order)})
        table = table.with_totals(
            [], {total.name: ALL_ROWS.sum(size), self.distinct.name: ALL_ROWS.sum(1, known)}
        )
        windows = {
            through.name: WindowColumn(Frame.THROUGH, size.name),
            rank.name: WindowColumn(Frame.RANK),
        }
        table = table.ordered([], [key], windows, _FEW)

        # The values descend, so `through` counts the rows that have this one or a greater.
        below, above = total - through, through - size
        # A range of numbers is known by its top, and one of times by its start.
        behind, ahead, next_to_last = below, above, rank.eq(2)
        if not is_number(column):
            behind, ahead, next_to_last = above, below, rank.eq(self.distinct - 1)
        crosses = floor(bins * (behind + size) / total) > floor(bins * behind / total)
        # A last value that fills a range would otherwise share it with all before it.
        is_edge: Term = coalesce(crosses | (next_to_last & (bins * ahead >= total)), False)
        table = table.where(is_edge | below.eq(0) | (self.distinct <= bins) | ~known)
        values = {self.text: text(column), self.is_edge: when(is_edge, 1, 0)}
        values |= {self.number: x} if is_number(column) else {}
        return table.select([self.count.name, self.distinct.name], values)
