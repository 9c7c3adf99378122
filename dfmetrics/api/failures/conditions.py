"""A slice's test as SQL that a user can run in the engine that has the data."""

from __future__ import annotations

from collections.abc import Sequence

from dfmetrics.backends.source import Source
from dfmetrics.backends.sql.templates import Dialect
from dfmetrics.ir.datatypes import Kind
from dfmetrics.ir.functions import text
from dfmetrics.ir.nodes import everywhere
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import Column, Literal, Term

# What Polars' `sql_expr` reads. DuckDB reads it too, and quotes alike.
_POLARS = Dialect("duckdb", {Op.IS_NAN: "({0} = CAST('NaN' AS DOUBLE))"})


def as_sql(source: Source, test: Term) -> str:
    """It is printed from the very term that chose the slice's rows."""
    # `import dfmetrics` must not wait for these.
    from dfmetrics.backends.sql.named import NamedSource
    from dfmetrics.backends.sql.printer import Printer, identifier

    dialect = source.dialect if isinstance(source, NamedSource) else _POLARS
    constants: Sequence[object] = [each.value for each in everywhere(Literal, test)]
    small = all(abs(each) < 2**31 for each in constants if isinstance(each, float))
    known: dict[Term, str] = {}
    for column in everywhere(Column, test):
        given = source.inputs[column.name]
        if isinstance(given, str):
            spelt = identifier(given, dialect)
        else:
            spelt = (
                source.spelt(given)
                if isinstance(source, NamedSource)
                else f"({source.title(given)}\n)"
            )
        known[column] = spelt
        # Casts that could change nothing are left out.
        assert column.dtype is not None
        if column.dtype.kind is Kind.INTEGER and small:
            known[column.apply(Op.NUMBER)] = spelt
        if column.dtype.kind is Kind.STRING and dialect is _POLARS:
            known[text(column)] = spelt
    return str(Printer(dialect, known)(test))
