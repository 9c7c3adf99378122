"""Steps through which rows stream, where the usual ones would make Polars hold them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from dfmetrics.backends.polars import unstable
from dfmetrics.backends.polars.frame_table import FrameTable, collected
from dfmetrics.ir.functions import struct
from dfmetrics.ir.terms import Term
from dfmetrics.plan.table import Table


def looked_up(rows: Table, small: Table, keys: Sequence[str]) -> Table:
    """As `rows.join(small, keys)`, which keeps millions of rows while it finds the smaller side."""
    assert isinstance(rows, FrameTable) and isinstance(small, FrameTable)
    frame = unstable.left_join_on_small(rows.frame, small.frame, list(keys))
    return FrameTable(frame, list(dict.fromkeys([*rows.columns, *small.columns])), rows.names)


def computed(small: Table) -> Table:
    """Runs a table's plan now, so that a plan that uses it often does not repeat it."""
    assert isinstance(small, FrameTable)
    # Its sorts hold their columns anyway, and the streaming engine searches them slowly.
    result = collected(small.frame, "in-memory")
    return FrameTable(result.lazy(), small.columns, small.names)


def rows_of(small: Table, columns: Sequence[str]) -> list[tuple[Any, ...]]:
    assert isinstance(small, FrameTable)
    return small.frame.select(columns).collect().rows()


def with_range(rows: Table, x: str, name: str, by_top: Mapping[float, int], beyond: int) -> Table:
    """Each row with the number of the least top that is not below `x`. NULL stays NULL."""
    assert isinstance(rows, FrameTable)
    tops = sorted(by_top)
    numbers = pl.Series([*map(by_top.__getitem__, tops), beyond], dtype=pl.Int64)
    found = pl.lit(numbers).gather(unstable.place_among(pl.col(x), tops))
    return FrameTable(rows.frame.with_columns(found.alias(name)), [*rows.columns, name], rows.names)


def unpivoted(rows: Table, kept: Sequence[str], lines: Sequence[Mapping[str, Term]]) -> Table:
    """A row for each row and line. Polars would hold all the rows for a stack of the lines."""
    packed = rows.select(kept, {rows.fresh("line"): struct(**line) for line in lines})
    assert isinstance(packed, FrameTable)
    which, line = map(rows.fresh, ("line_name", "line"))
    frame = packed.frame.unpivot(index=kept, variable_name=which, value_name=line)
    return FrameTable(frame.drop(which).unnest(line), [*kept, *lines[0]], rows.names)
