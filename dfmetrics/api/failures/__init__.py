"""Where a model fails: weak slices, and gaps between groups."""

__all__: list[str] = []
