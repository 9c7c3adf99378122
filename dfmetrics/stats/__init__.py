"""Variances, intervals and tests, as more terms for the planner to compute."""
