"""A join with a table that is known to be small."""

from __future__ import annotations

from collections.abc import Sequence

from dfmetrics.backends.polars import unstable
from dfmetrics.backends.polars.frame_table import FrameTable
from dfmetrics.plan.table import Table


def looked_up(rows: Table, small: Table, keys: Sequence[str]) -> Table:
    """As `rows.join(small, keys)`, which keeps millions of rows while it finds the smaller side."""
    assert isinstance(rows, FrameTable) and isinstance(small, FrameTable)
    frame = unstable.left_join_on_small(rows.frame, small.frame, list(keys))
    return FrameTable(frame, list(dict.fromkeys([*rows.columns, *small.columns])), rows.names)
