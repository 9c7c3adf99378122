"""A call such as `dm.mae("y", "pred")` as one Polars expression."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sized
from functools import lru_cache

import polars as pl

from dfmetrics.backends.polars.groups import GroupLowering
from dfmetrics.formulas.metric import Metric
from dfmetrics.formulas.roles import Holds
from dfmetrics.ir.terms import Column, Term
from dfmetrics.passes.switch import SWITCHED_OFF


def metric_expression(metric: Metric, arguments: Mapping[str, object]) -> pl.Expr:
    optional = [name for name in metric.optional_columns if arguments.get(name) is not None]
    inputs = {name: arguments[name] for name in metric.columns + optional}
    options = {name: value for name, value in arguments.items() if name in metric.options}
    result = metric.formula({name: Column(name) for name in inputs} | options).inline_result()
    # Most calls name their columns, and those can be remembered.
    lower = _lower if all(isinstance(v, str) for v in inputs.values()) else _lower.__wrapped__
    lowered = lower(metric, result, tuple(inputs.items()), SWITCHED_OFF.get())
    return lowered.alias(metric.title(options))


@lru_cache(maxsize=512)
def _lower(
    metric: Metric, result: Term, inputs: tuple[tuple[str, object], ...], _switched_off: object
) -> pl.Expr:
    known: dict[Term, pl.Expr] = {Column(name): _input(metric, name, x) for name, x in inputs}
    lowering = GroupLowering(known)
    constants = (x for _, x in inputs if isinstance(x, Sized) and not isinstance(x, str))
    lowering.width = next(map(len, constants), 0)
    return lowering.result(result)


def named(name: str) -> pl.Expr:
    """The column of exactly this name. `pl.col` would read `*` and `^...$` as patterns."""
    if name == "*" or (name.startswith("^") and name.endswith("$")):
        return pl.col(f"^{pl.escape_regex(name)}$")
    return pl.col(name)


def refuse_unseeded(name: str, expression: pl.Expr) -> None:
    """Polars draws a shuffle or a sample anew wherever an expression names it."""
    if re.search(r"\.(shuffle|sample)\(", str(expression)):
        plan = expression.meta.serialize(format="json")
        if '"seed":null' in plan:
            raise ValueError(
                f"dfmetrics: {name} is random, and would be drawn more than once; give it a seed, "
                "or make it a column first"
            )


def _input(metric: Metric, name: str, value: object) -> pl.Expr:
    if isinstance(value, str):
        return named(value)
    if isinstance(value, pl.Expr):
        refuse_unseeded(name, value)
        return value
    if metric.roles[name].holds is Holds.VECTORS and isinstance(value, Iterable):
        return pl.lit([float(element) for element in value], dtype=pl.List(pl.Float64))
    raise TypeError(
        f"dfmetrics: {name} must be a column's name or a Polars expression, "
        f"not {type(value).__name__}; put the values in a frame and name their column"
    )
