"""Brings a small table of totals into Python, for a report whose next query depends on it."""

from __future__ import annotations

from typing import Any

from dfmetrics.backends.source import Source
from dfmetrics.errors import misuse_in
from dfmetrics.plan.table import Table


def fetch(source: Source, table: Table) -> list[dict[str, Any]]:
    """The rows in no order, each by our column names. Misuse is raised as a `ValueError`."""
    try:
        return [dict(zip(table.columns, row, strict=True)) for row in _rows(source, table)]
    except Exception as error:  # Each engine has its own classes.
        if message := misuse_in(error):
            raise ValueError(message) from None
        raise


def _rows(source: Source, table: Any) -> Any:
    titles = {name: name for name in table.columns}
    if source.engine == "Polars":
        # Not by the source, which would turn NULL into NaN for pandas.
        return table.finish(titles, []).collect().rows()
    result = source.finish(table, titles, [])
    # A DuckDB relation, a live table's Polars frame, or a Spark frame.
    method = next(name for name in ("fetchall", "rows", "collect") if name in dir(result))
    return getattr(result, method)()
