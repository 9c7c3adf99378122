"""Polars: metrics as expressions, and reports as lazy frames."""
