"""Brings a small table of totals into Python, for a report whose next query depends on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from dfmetrics.backends.source import Source
from dfmetrics.errors import misuse_in
from dfmetrics.plan.names import Names
from dfmetrics.plan.table import Table


def fetch(source: Source, table: Table) -> list[dict[str, Any]]:
    """The rows in no order, each by our column names. Misuse is raised as a `ValueError`."""
    try:
        return [dict(zip(table.columns, row, strict=True)) for row in source.rows(table)]
    except Exception as error:  # Each engine has its own classes.
        if message := misuse_in(error):
            raise ValueError(message) from None
        raise


def local_table(rows: Sequence[Mapping[str, Any]]) -> Table:
    """Fetched numbers as a table of Polars, which plans long arithmetic faster than SQL does."""
    from dfmetrics.backends.polars.frame_table import FrameTable

    columns = {key: [None if r[key] is None else float(r[key]) for r in rows] for key in rows[0]}
    return FrameTable.of(columns, Names(columns))


def local_rows(table: Table) -> list[tuple[Any, ...]]:
    """Those of a table that was made from a `local_table`."""
    from dfmetrics.backends.polars.streaming import rows_of

    return rows_of(table, table.columns)
