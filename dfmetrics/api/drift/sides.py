"""The current rows or the reference's, turned from many columns into one, and counted."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dfmetrics.api.drift.steps import grouped, whole
from dfmetrics.api.periods import Periods
from dfmetrics.ir.functions import present
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import NULL, ONE, Column, Term
from dfmetrics.plan.copies import one_row_each
from dfmetrics.plan.table import Table, stacked

# Up to so many columns become rows in one step.
_FEW_COLUMNS = 12


class Counts(NamedTuple):
    """A table with the weight and the number of some rows in each of its own."""

    table: Table
    # The columns that tell the group and the compared column.
    keys: Sequence[str]
    weight: Column
    rows: Column


@dataclass(frozen=True)
class Side:
    rows: Table
    groups: Sequence[str]
    # What both sides call the number of a compared column.
    number: Column
    weight: Column | None
    in_polars: bool
    # An eager frame costs nothing to read again, so each of its columns may have its own plan.
    in_memory: bool
    periods: Periods | None = None

    @property
    def keys(self) -> list[str]:
        return [*self.groups, self.number.name]

    @property
    def row_weight(self) -> Term:
        return ONE if self.weight is None else self.weight

    @property
    def kept(self) -> list[str]:
        """What a value needs beside it to be counted."""
        return [*self._finest_groups, *([] if self.weight is None else [self.weight.name])]

    @property
    def _finest_groups(self) -> list[str]:
        return [*dict.fromkeys([*self.groups, *(self.periods.columns if self.periods else [])])]

    def stacked(self, values: Mapping[Column, Mapping[int, Term]]) -> Table:
        """A row for each row and compared column. Rows that stream are read once, and so not kept.

        `values` has each new column's term for the compared columns that fill it, by their numbers.
        """
        lines = [
            {column.name: terms.get(number, NULL) for column, terms in values.items()}
            | {self.number.name: whole(number)}
            for own in values.values()
            for number in own
        ]
        # Each line's plan repeats the steps of all columns, so many would take quadratic time.
        if self.in_memory and len(lines) <= _FEW_COLUMNS:
            return stacked(self.rows.select(self.kept, line) for line in lines)
        if self.in_polars:
            from dfmetrics.backends.polars.streaming import unpivoted

            return unpivoted(self.rows, self.kept, lines)
        if len(lines) <= _FEW_COLUMNS:
            return one_row_each(self.rows, self.kept, lines)
        # Each copy of a row carries all its columns, so one step would take quadratic time.
        size = math.isqrt(len(lines))
        names = [{name: self.rows.fresh(name) for name in lines[0]} for _ in range(size)]
        padded = lines + [dict.fromkeys(lines[0], NULL)] * (-len(lines) % size)
        batches = [
            {
                own[name]: line[name]
                for own, line in zip(names, padded[i:], strict=False)
                for name in own
            }
            for i in range(0, len(padded), size)
        ]
        # A column that is NULL in every batch would have no type.
        filled = {name for batch in batches for name, term in batch.items() if term is not NULL}
        batches = [{name: x for name, x in batch.items() if name in filled} for batch in batches]
        last = [
            {name: Column(ours) if ours in filled else NULL for name, ours in own.items()}
            for own in names
        ]
        table = one_row_each(one_row_each(self.rows, self.kept, batches), self.kept, last)
        return table.where(present(self.number))

    def joined(self, rows: Table, small: Table, keys: Sequence[str]) -> Table:
        """The rows, which stream, with the columns of a small table."""
        if not self.in_polars:
            return rows.join(small, keys)
        from dfmetrics.backends.polars.streaming import looked_up

        return looked_up(rows, small, keys)

    def counted(self, stacked: Table, by: Sequence[Column]) -> Counts:
        """By the keys and by these columns. Where there are windows, a period stands for one."""
        cells = [self.number.name, *(column.name for column in by)]
        table, (weight, rows) = grouped(
            stacked,
            [*self._finest_groups, *cells],
            weight_sum=ALL_ROWS.sum(self.row_weight),
            row_count=ALL_ROWS.sum(1),
        )
        if self.periods is not None and self.periods.span > 1:
            table, (weight, rows) = grouped(
                self.periods.in_windows(table.held()),
                [*self.groups, *cells],
                window_weight=ALL_ROWS.sum(weight),
                window_rows=ALL_ROWS.sum(rows),
            )
        return Counts(table, self.keys, weight, rows)
