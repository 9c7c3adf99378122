"""Bins for categories: one for each value."""

from __future__ import annotations

from collections.abc import Mapping

from dfmetrics.api.drift.distances import Bins, Counted
from dfmetrics.api.drift.steps import named, with_sum
from dfmetrics.api.drift.values import Values
from dfmetrics.ir.functions import checked, indicator, misuse, present

# With more, a typical share would near the smallest that PSI counts.
MOST_CATEGORIES = 1_000


def category_bins(
    current: Values, reference: Values, titles: Mapping[int, str]
) -> tuple[Counted, Bins]:
    """`titles` has each column's by its number."""
    return _counted(current, titles, "data"), _counted(reference, titles, "reference").bins


def _counted(side: Values, titles: Mapping[int, str], argument: str) -> Counted:
    table, (weight, rows) = side.counted(side.stacked(), side.value)
    table, (is_category,) = named(table, is_category=indicator(present(side.value)))
    table, categories = with_sum(table, side.keys, is_category)
    mistakes = [
        misuse(
            (categories > MOST_CATEGORIES) & side.number.eq(number),
            f"column {title!r} has over {MOST_CATEGORIES:,} distinct values in {argument}; "
            "leave it out, merge its rare values, or cast it to a number",
        )
        for number, title in titles.items()
    ]
    return Counted(Bins(table.where(~checked(mistakes)), side.keys, side.value, weight), rows)
