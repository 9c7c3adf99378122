"""How far columns have moved from a reference."""

from dfmetrics.api.drift.report import drift

__all__ = ["drift"]
