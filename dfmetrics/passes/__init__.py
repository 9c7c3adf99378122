"""Every optimisation, in the order in which a term meets them. No result depends on one."""

from typing import Any

from dfmetrics.passes.for_orders import (
    count_by_difference,
    from_positives,
    marked_rows,
    searchable_class,
    shared_cutoff,
)
from dfmetrics.passes.for_sums import (
    drop_null_tests,
    fuse_checks,
    nan_from_sums,
    packable_labels,
    repeated_totals,
)
from dfmetrics.passes.switch import Pass

__all__ = [
    "PASSES",
    "count_by_difference",
    "drop_null_tests",
    "from_positives",
    "fuse_checks",
    "marked_rows",
    "nan_from_sums",
    "packable_labels",
    "repeated_totals",
    "searchable_class",
    "shared_cutoff",
]

PASSES: list[Pass[..., Any]] = [
    from_positives,
    nan_from_sums,
    fuse_checks,
    repeated_totals,
    searchable_class,
    count_by_difference,
    marked_rows,
    shared_cutoff,
    packable_labels,
    drop_null_tests,
]
