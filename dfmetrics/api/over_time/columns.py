"""The columns of a summary. They are stored, so docs/summary-format.md promises each of them."""

from __future__ import annotations

FORMAT = 1

VERSION, DEFINITION = "dm_format", "dm_definition"
MODEL, METRIC, STATISTIC, VALUE = "dm_model", "dm_metric", "dm_statistic", "dm_value"
# What tells the cells of a group apart.
ACTUAL, PREDICTED, BIN = "dm_actual", "dm_predicted", "dm_bin"
CENTRES = ("dm_centre_1", "dm_centre_2")
# Of the scores in a bin.
LOWEST, HIGHEST = "dm_lowest", "dm_highest"

# Where a column does not apply, it is empty text or 0.
TEXTS = (MODEL, METRIC, STATISTIC, ACTUAL, PREDICTED, DEFINITION)
NUMBERS = (BIN, *CENTRES, LOWEST, HIGHEST, VALUE)
# Together with the user's own columns, these say what a row is of.
IDENTITY = (MODEL, METRIC, ACTUAL, PREDICTED, BIN, STATISTIC)
ALL = (VERSION, *IDENTITY, VALUE, *CENTRES, LOWEST, HIGHEST, DEFINITION)

# The statistics that are of no metric: a group's rows, and those that a model's metrics all use.
ROWS, USED = "rows", "used"
# Every metric has these: a cell's rows, and whether one of them holds NaN.
COUNT, HAS_NAN = "sum(1)", "nan"
