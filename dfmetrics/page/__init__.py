"""One page that shows how a model does."""

__all__: list[str] = []
