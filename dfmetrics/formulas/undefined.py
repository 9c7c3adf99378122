"""The two ways in which any metric is undefined. Each is tested only if the formula needs it."""

from __future__ import annotations

from collections.abc import Sequence

from dfmetrics.ir.analysis import resolve_shortcuts
from dfmetrics.ir.functions import any_of, coalesce, present, text, when
from dfmetrics.ir.labels import is_positive, is_text, same
from dfmetrics.ir.nodes import outermost, substitute
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Aggregate, Rows
from dfmetrics.ir.terms import FALSE, NULL, Term


def unless_empty(value: Term, rows: Rows) -> Term:
    """NULL for a group with no rows."""
    portable = resolve_shortcuts(value, builtins=False)
    empty = {each: each.how.empty for each in outermost(Aggregate, portable)}
    return value if substitute(portable, empty) is NULL else when(rows.total() > 0, value)


def unless_pos_label_is_foreign(
    value: Term, rows: Rows, columns: Sequence[Term], pos_label: Term
) -> Term:
    """NULL for a group that holds two or more labels, none of them `pos_label`."""
    if pos_label is NULL or not columns:
        return value
    positives = [is_positive(column, pos_label) for column in columns]
    if substitute(value, dict.fromkeys(positives, FALSE)) is NULL:
        return value
    first, *others = columns
    forms = when(is_text(first), text(first)), when(~is_text(first), first.apply(Op.NUMBER))
    several = any_of(coalesce(rows.varies(form), False) for form in forms)
    several |= rows.any(any_of(~same(first, other) for other in others))
    return when(~present(pos_label) | rows.any(any_of(positives)) | ~several, value)
