"""How a lazy result is made to fail on a mistake that is found in another table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from dfmetrics.ir.functions import checked, coalesce, concat, when
from dfmetrics.ir.terms import Column, Misuse, Term
from dfmetrics.plan.table import Table


class Finding(NamedTuple):
    """A table of one row, and the mistake that its columns may show."""

    table: Table
    mistake: Misuse


def refusing(result: Table, findings: Iterable[Finding]) -> Table:
    """The result, which fails with the message of a mistake that is found."""
    for table, mistake in findings:
        failed = table.fresh("input_is_refused")
        result = result.join(table.select([], {failed: checked([mistake])}), [])
        result = result.where(~Column(failed))
    return result


def totals(table: Table, **aggregates: Term) -> tuple[Table, list[Term]]:
    columns = {table.column_for(term, hint): term for hint, term in aggregates.items()}
    return table.group([], {column.name: term for column, term in columns.items()}), list(columns)


def examples(first: Term, last: Term) -> Term:
    """The least and the greatest label, in quotes."""
    return coalesce(
        concat("'", first, "'", when(first.ne(last), concat(" and '", last, "'"), "")), ""
    )
