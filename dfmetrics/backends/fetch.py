"""Brings a small table of totals into Python, for a report whose next query depends on it."""

from __future__ import annotations

from typing import Any

from dfmetrics.backends.source import Source
from dfmetrics.errors import misuse_in
from dfmetrics.plan.table import Table


def fetch(source: Source, table: Table) -> list[dict[str, Any]]:
    """The rows in no order, each by our column names. Misuse is raised as a `ValueError`."""
    try:
        return [dict(zip(table.columns, row, strict=True)) for row in source.rows(table)]
    except Exception as error:  # Each engine has its own classes.
        if message := misuse_in(error):
            raise ValueError(message) from None
        raise
