"""Columns into rows: each row is copied, and each copy picks its own terms."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from dfmetrics.ir.functions import when
from dfmetrics.ir.terms import Column, Term
from dfmetrics.plan.table import Table


def one_row_each(table: Table, keys: list[str], lines: Sequence[Mapping[str, Term]]) -> Table:
    """A row for each line, from each row of the table. A line has each new column's term."""
    if len(lines) == 1:
        return table.select(keys, lines[0])
    copy = Column(table.fresh("copy_number"))
    columns = {name: picked(copy, [line[name] for line in lines]) for name in lines[0]}
    return table.repeat(copy.name, len(lines)).select(keys, columns)


def picked(copy: Column, terms: Sequence[Term], start: int = 0) -> Term:
    """Each copy's own term, by halves, since engines limit an expression's depth."""
    if len(set(terms)) == 1:
        return terms[0]
    half = len(terms) // 2
    first, second = picked(copy, terms[:half], start), picked(copy, terms[half:], start + half)
    return when(copy < start + half, first, second)
