"""The commands that watch a model over time."""
