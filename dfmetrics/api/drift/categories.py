"""Bins for categories: one for each value."""

from __future__ import annotations

from collections.abc import Mapping

from dfmetrics.api.drift.distances import Bins
from dfmetrics.api.drift.sides import Counts
from dfmetrics.api.drift.steps import named, with_sum
from dfmetrics.ir.functions import checked, indicator, misuse, present
from dfmetrics.ir.terms import Column, Term

# With more, a typical share would near the smallest that PSI counts.
MOST_CATEGORIES = 1_000


def category_bins(counts: Counts, label: Column, titles: Mapping[Term, str], argument: str) -> Bins:
    """`titles` has each compared column's, by the test for its rows."""
    table, (is_category,) = named(counts.table, is_category=indicator(present(label)))
    table, categories = with_sum(table, counts.keys, is_category)
    mistakes = [
        misuse(
            (categories > MOST_CATEGORIES) & is_own,
            f"column {title!r} has over {MOST_CATEGORIES:,} distinct values in {argument}; "
            "leave it out, merge its rare values, or cast it to a number",
        )
        for is_own, title in titles.items()
    ]
    return Bins(table.where(~checked(mistakes)), counts.keys, label, counts.weight)
