"""The commands that find where a model fails."""
