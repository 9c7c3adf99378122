"""Summaries: small tables of totals that merge, and from which metrics can be read later."""

from dfmetrics.api.over_time.rollup import rollup
from dfmetrics.api.over_time.summarize import summarize

__all__ = ["rollup", "summarize"]
