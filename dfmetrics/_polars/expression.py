"""A call such as `dm.mae("y", "pred")` as one Polars expression."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache

import polars as pl

from dfmetrics._core.algebra import column
from dfmetrics._core.formula import Formula
from dfmetrics._core.registry import Metric
from dfmetrics._polars.stages import GroupLowering


def metric_expression(metric: Metric, arguments: Mapping[str, object]) -> pl.Expr:
    optional = [name for name in metric.optional_columns if arguments.get(name) is not None]
    inputs = {name: arguments[name] for name in metric.columns + optional}
    options = {name: value for name, value in arguments.items() if name in metric.options}
    formula = metric.formula({name: column(name) for name in inputs} | options)
    # Most calls name their columns, and those can be remembered.
    lower = _lower if all(isinstance(v, str) for v in inputs.values()) else _lower.__wrapped__
    return lower(metric, formula, tuple(inputs.items())).alias(metric.title(options))


@lru_cache(maxsize=512)
def _lower(metric: Metric, formula: Formula, inputs: tuple[tuple[str, object], ...]) -> pl.Expr:
    known = {column(name): _input(metric, name, value) for name, value in inputs}
    return GroupLowering(known).once(formula.result())


def named(name: str) -> pl.Expr:
    """The column of exactly this name. `pl.col` would read `*` and `^...$` as patterns."""
    if name == "*" or (name.startswith("^") and name.endswith("$")):
        return pl.col(f"^{pl.escape_regex(name)}$")
    return pl.col(name)


def _input(metric: Metric, name: str, value: object) -> pl.Expr:
    if isinstance(value, str):
        return named(value)
    if isinstance(value, pl.Expr):
        return value
    if metric.family == "vectors" and isinstance(value, Iterable):
        return pl.lit([float(element) for element in value], dtype=pl.List(pl.Float64))
    raise TypeError(
        f"dfmetrics: {name} must be a column's name or a Polars expression, "
        f"not {type(value).__name__}; put the values in a frame and name their column"
    )
