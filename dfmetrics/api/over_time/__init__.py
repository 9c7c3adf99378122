"""Metrics over time: trailing windows, and summaries that merge."""

__all__: list[str] = []
