"""Spark: reports over its DataFrames, with no group sorted on one machine."""
