"""How far columns have moved from a reference."""

__all__: list[str] = []
