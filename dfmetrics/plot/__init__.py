"""Altair charts of the tables that dfmetrics returns. They need the extra `dfmetrics[plot]`.

Each function takes a Polars DataFrame or LazyFrame, a DuckDB relation, a PyArrow table, a pandas
frame or a Spark DataFrame. It draws the numbers in that table, and computes no metric.
"""

try:
    import altair  # noqa: F401
except ImportError as error:
    raise ImportError('dfmetrics: plots need Altair; pip install "dfmetrics[plot]"') from error

from dfmetrics.plot.curves import calibration_curve, pr_curve, roc_curve, threshold_table
from dfmetrics.plot.failures import disparity, weak_slices
from dfmetrics.plot.matrix import confusion_matrix
from dfmetrics.plot.periods import over_time
from dfmetrics.plot.shifts import drift
from dfmetrics.plot.slices import by_slice, differences

__all__ = [
    "by_slice",
    "calibration_curve",
    "confusion_matrix",
    "differences",
    "disparity",
    "drift",
    "over_time",
    "pr_curve",
    "roc_curve",
    "threshold_table",
    "weak_slices",
]
