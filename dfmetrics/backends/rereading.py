"""A source's rows for one more pass, without holding them between the passes."""

from __future__ import annotations

import copy
from typing import Any

from dfmetrics.ir.terms import Column
from dfmetrics.plan.table import T


def reread(source: Any, rows: T) -> T:
    """`rows`, which the source has read, in a form that the engine fetches anew where it can.

    Polars keeps in memory any step that two branches of a plan share, other than a bare scan. With
    its own names for the columns, this branch shares no step of ours.
    """
    if source.in_memory or source.engine != "Polars":
        return rows
    own, names = copy.copy(source), {name: source.names.fresh(name) for name in source.inputs}
    own.inputs = {names[name]: given for name, given in source.inputs.items()}
    table: T = own.read().select([], {name: Column(other) for name, other in names.items()})
    return table
