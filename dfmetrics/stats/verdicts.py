"""From p-values to adjusted ones, and to a word on which model is better."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

from dfmetrics.formulas.metric import Direction
from dfmetrics.ir.functions import is_nan, least, present, when
from dfmetrics.ir.stages import ALL_ROWS, Order, Span, Window
from dfmetrics.ir.terms import NULL, ONE, Term
from dfmetrics.plan.stage_columns import Wanted, with_stage_columns
from dfmetrics.plan.table import T

Adjustment: TypeAlias = Literal["holm", "bh", "bonferroni"]


def adjusted(table: T, family: Sequence[str], raw: Term, method: Adjustment) -> tuple[T, Term]:
    """P-values adjusted for the number of tests in the rows that share the `family` columns."""
    p = when(~is_nan(raw), raw)
    tests = ALL_ROWS.sum(ONE, present(p))
    order = Order(ALL_ROWS, p if method == "bh" else -p)
    left = tests - order.above(ONE)
    raised = {
        "bonferroni": p * tests,
        "holm": Window(Span.PEAK, order, p * left),
        "bh": -Window(Span.PEAK, order, -p * tests / left),
    }[method]
    result = when(present(p), least(raised, 1), raw)
    wanted = Wanted(table.columns, few_rows=True)
    table, (result,) = with_stage_columns(table, family, [result], wanted)
    return table, result


def gain(before: Term, after: Term, better: Direction) -> Term:
    """Positive where a difference, if it is real, is for the better. NULL with no direction."""
    # A test of the difference says nothing of which is nearer 0 when they lie on either side of it.
    nearer = when(before * after >= 0, abs(before) - abs(after), 0)
    return {"higher": after - before, "lower": before - after, "nearer 0": nearer}.get(better, NULL)


def verdict(gained: Term, p_value: Term, level: Term) -> Term:
    decided = (p_value < 1 - level) & gained.ne(0)
    word = when(decided, when(gained > 0, "better", "worse"), "unclear")
    return when(present(gained) & present(p_value) & ~is_nan(p_value), word)
