"""Turns a formula into a public function that gives a Polars expression."""

from __future__ import annotations

import math
import typing
from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, Signature
from typing import Any, Protocol, overload
from weakref import WeakKeyDictionary

from dfmetrics.formulas.metric import Direction, Metric, Scale
from dfmetrics.formulas.options import ClassName, choice
from dfmetrics.formulas.roles import Holds
from dfmetrics.hints import pl

# By identity, so that neither a function's name nor a wrapper around it can pass for a metric.
_METRICS: WeakKeyDictionary[Any, Metric] = WeakKeyDictionary()


class MetricFunction(Protocol):
    __name__: str

    def __call__(self, *columns: str | pl.Expr, **named: Any) -> pl.Expr: ...


@overload
def metric(formula: Callable[..., Any], /) -> MetricFunction: ...
@overload
def metric(
    *,
    low: float | None = None,
    high: float | None = None,
    better: Direction | None = None,
    smooth: bool = True,
) -> Callable[[Callable[..., Any]], MetricFunction]: ...
def metric(
    formula: Callable[..., Any] | None = None,
    /,
    *,
    low: float | None = None,
    high: float | None = None,
    better: Direction | None = None,
    smooth: bool = True,
) -> MetricFunction | Callable[[Callable[..., Any]], MetricFunction]:
    """Make a metric of a formula. Calling the result gives a Polars expression.

    The formula's positional parameters are columns, each annotated with its role, and its
    keyword-only ones are options. The metric also takes `weight`, and `pos_label` if a column is
    `Binary`. Pass it to any report, or to `dm.register(con, metrics=[...])`.

    Args:
        formula: The function, where the decorator is used without parentheses.
        low: The least value that it can take, if there is one. Intervals stay above it.
        high: Likewise the greatest.
        better: "higher", "lower" or "nearer 0". Comparisons take their verdict from it.
        smooth: False refuses intervals, for a value that jumps as rows are added.
    """
    choice(better, "better", *typing.get_args(Direction), optional=True)
    ends = -math.inf if low is None else low, math.inf if high is None else high
    if not ends[0] < ends[1]:
        raise ValueError("dfmetrics: low must be under high; leave out an end that is open")

    def decorate(function: Callable[..., Any]) -> MetricFunction:
        return _public(Metric(function, Scale(*ends, better or "neither"), smooth))

    return decorate if formula is None else decorate(formula)


def metric_of(function: object) -> Metric | None:
    """The metric behind a function that `metric` gave."""
    return _METRICS.get(function) if isinstance(function, type(metric_of)) else None


def _public(entry: Metric) -> MetricFunction:
    signature = _signature(entry)

    def expression(*columns: Any, **named: Any) -> pl.Expr:
        from dfmetrics.backends.polars.expression import metric_expression

        try:
            arguments = signature.bind(*columns, **named).arguments
        except TypeError as error:
            raise TypeError(f"dfmetrics: {entry.name}() {error}") from None
        return metric_expression(entry, arguments)

    for attribute in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(expression, attribute, getattr(entry.function, attribute))
    parameters = signature.parameters.values()
    annotations = {p.name: p.annotation for p in parameters if p.annotation is not p.empty}
    expression.__annotations__ = annotations | {"return": signature.return_annotation}
    expression.__signature__ = signature  # type: ignore[attr-defined]
    _METRICS[expression] = entry
    return expression


def _signature(entry: Metric) -> Signature:
    """What callers see: columns by name or expression, then the optional ones, then the options."""

    def column(name: str) -> str:
        constant = entry.roles[name].holds is Holds.VECTORS
        return "str | pl.Expr" + f" | {Iterable.__name__}[float]" * constant

    def named(name: str, default: object, annotation: object) -> Parameter:
        return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)

    own: Mapping[str, Parameter] = entry.parameters
    columns = [
        Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=column(name))
        for name in entry.columns
    ]
    optional = [named(name, None, f"{column(name)} | None") for name in entry.optional_columns]
    options = [own.get(name) or named(name, None, ClassName | None) for name in entry.options]
    return Signature(columns + optional + options, return_annotation="pl.Expr")
