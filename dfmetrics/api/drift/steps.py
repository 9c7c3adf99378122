"""Short forms of table operations. Most name their own results."""

from __future__ import annotations

from collections.abc import Sequence

from dfmetrics.ir.datatypes import FLOAT
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import ZERO, Column, Term, Value, lift
from dfmetrics.plan.table import Frame, Marks, Table, WindowColumn

FEW_ROWS = Marks(few_rows=True)


def whole(number: Value) -> Term:
    return lift(number).apply(Op.INTEGER)


def named(table: Table, **terms: Term) -> tuple[Table, list[Column]]:
    """The table with a new column for each term."""
    columns = {table.column_for(term, hint): term for hint, term in terms.items()}
    return table.add({column.name: term for column, term in columns.items()}), list(columns)


def grouped(table: Table, keys: Sequence[str], **aggregates: Term) -> tuple[Table, list[Column]]:
    """A row for each value of the keys, with a column for each aggregate."""
    columns = {Column(table.fresh(hint), FLOAT): term for hint, term in aggregates.items()}
    return table.group(keys, {column.name: term for column, term in columns.items()}), list(columns)


def with_sum(table: Table, keys: Sequence[str], of: Column) -> tuple[Table, Column]:
    """Each row of a small table with its group's sum. Unlike a join, it reads the table once."""
    table, (tied,) = named(table, all_tied=ZERO)
    total = Column(table.fresh(f"all_{of.name}"), FLOAT)
    windows = {total.name: WindowColumn(Frame.THROUGH, of.name)}
    return table.ordered(keys, [tied.name], windows, FEW_ROWS), total
