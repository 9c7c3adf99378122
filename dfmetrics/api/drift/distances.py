"""PSI and the Jensen-Shannon distance, from the weight that each side has in each bin."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from dfmetrics.api.drift.steps import grouped, named, with_sum
from dfmetrics.ir.functions import clip, coalesce, greatest, ln, plain_ln, present, sqrt, when
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import ZERO, Column, Term
from dfmetrics.plan.table import Table

SMALLEST_SHARE = 1e-4


class Bins(NamedTuple):
    """A table with a row for each group, column and bin that holds a row."""

    table: Table
    # The columns that tell the group and the column.
    keys: Sequence[str]
    # NULL for the bin of missing values. Both sides give it one name.
    bin: Column
    weight: Column


class Counted(NamedTuple):
    """The bins of the current side, and what else is known of each."""

    bins: Bins
    rows: Column
    # The largest gap between the two cumulative shares. Categories have none.
    gap: Column | None = None


def distances(current: Counted, reference: Bins) -> tuple[Table, dict[str, Term]]:
    """A row for each group and column, and its results by their titles.

    Only the bins that the current side has are visited. The others add what all the reference's
    bins would if they were empty, less that of the visited ones.
    """
    expected, (expected_share,) = _shares(reference)
    whole, (all_bins, value_bins, all_if_empty, expected_nulls) = grouped(
        expected,
        reference.keys,
        reference_bins=ALL_ROWS.sum(1),
        reference_value_bins=ALL_ROWS.sum(1, present(reference.bin)),
        psi_if_all_empty=ALL_ROWS.sum(_psi(ZERO, expected_share)),
        reference_null_rate=ALL_ROWS.sum(expected_share, ~present(reference.bin)),
    )
    on = [*reference.keys, reference.bin.name]
    table, (share,) = _shares(current.bins)
    table = table.join(expected.select([*on, expected_share.name]), on)
    other = coalesce(expected_share, 0)
    table, (rows, psi, divergence, visited, if_empty, covered, nulls, gap) = grouped(
        table,
        current.bins.keys,
        row_count=ALL_ROWS.sum(current.rows),
        psi_of_visited=ALL_ROWS.sum(_psi(share, other)),
        divergence_of_visited=ALL_ROWS.sum(_divergence(share, other)),
        visited_bins=ALL_ROWS.sum(1, present(expected_share)),
        psi_if_visited_empty=ALL_ROWS.sum(_psi(ZERO, other)),
        visited_share=ALL_ROWS.sum(other),
        null_rate=ALL_ROWS.sum(share, ~present(current.bins.bin)),
        largest_gap=ALL_ROWS.max(when(share < 0, 0) if current.gap is None else current.gap),
    )

    # Where a join finds no match, ClickHouse gives 0 for NULL.
    has_reference = all_bins > 0

    def of_the_rest(amount: Term) -> Term:
        """Exactly 0 if no bin is left, and NULL if the reference has none."""
        return when(has_reference, when(visited < all_bins, amount, 0))

    divergence_in_all = divergence + of_the_rest((1 - covered) / 2)
    return table.join(whole, reference.keys), {
        "n": rows.apply(Op.INTEGER),
        "psi": psi + of_the_rest(all_if_empty - if_empty),
        "js_distance": when(has_reference, sqrt(clip(divergence_in_all, 0, 1))),
        "ks": when(value_bins > 0, gap),
        "null_rate": nulls,
        "reference_null_rate": when(has_reference, expected_nulls),
    }


def _shares(bins: Bins) -> tuple[Table, list[Column]]:
    table, total = with_sum(bins.table, bins.keys, bins.weight)
    return named(table, share_of_bin=bins.weight / total)


def _psi(share: Term, expected: Term) -> Term:
    share, expected = (greatest(each, SMALLEST_SHARE) for each in (share, expected))
    return (share - expected) * plain_ln(share / expected)


def _divergence(share: Term, expected: Term) -> Term:
    """A bin's part of the Jensen-Shannon divergence, in bits."""
    first, second = (coalesce(x * ln(2 * x / (share + expected)), 0) for x in (share, expected))
    return (first + second) / (2 * math.log(2))
