"""Where a model fails: weak slices, and gaps between groups."""

from dfmetrics.api.failures.disparity import disparity
from dfmetrics.api.failures.find_slices import find_slices

__all__ = ["disparity", "find_slices"]
