"""Errors that are correlated in time: consecutive steps form blocks, which serve as clusters."""

from __future__ import annotations

from collections.abc import Sequence

from dfmetrics.ir.functions import floor, greatest, power, present
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import Column, Term
from dfmetrics.plan.table import Frame, Marks, T, WindowColumn
from dfmetrics.stats.evidence import FEWEST_UNITS

# Engines round the cube root of 1,000 to either side of 10.
MARGIN = 1e-9


def block(before: Term, steps: Term) -> Term:
    """The block of a step that has `before` others before it.

    Few, long blocks hold the correlation inside them. More steps buy both more and longer ones.
    """
    blocks = greatest(FEWEST_UNITS, floor(1.2 * power(steps, 1 / 3) + MARGIN))
    return floor(before * blocks / steps)


def with_blocks(rows: T, keys: Sequence[str], time: Column) -> tuple[T, Column]:
    """The rows, each with its block. Rows with no time are a block of their own."""
    size, count, rank, name = map(
        rows.fresh, ("step_rows", "step_count", "step_rank", "time_block")
    )
    by = list(dict.fromkeys([*keys, time.name]))
    steps = rows.where(present(time)).group(by, {size: ALL_ROWS.sum(1)})
    steps = steps.ordered(keys, [time.name], {rank: WindowColumn(Frame.RANK)}, Marks(few_rows=True))
    steps = steps.with_totals(keys, {count: ALL_ROWS.sum(1)})
    blocks = steps.select(by, {name: block(Column(count) - Column(rank), Column(count))})
    return rows.join(blocks, by), Column(name)
