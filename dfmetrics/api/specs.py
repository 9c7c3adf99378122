"""How a report names its metrics: "mae", "ndcg@10", "pinball_loss(alpha=0.9)" or a function."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from dfmetrics.api.metric_names import metric_named
from dfmetrics.define.decorator import metric_of
from dfmetrics.errors import unknown
from dfmetrics.formulas.metric import Metric

MetricLike = str | Callable[..., Any]
Metrics = MetricLike | Sequence[MetricLike] | Mapping[str, MetricLike]


@dataclass(frozen=True)
class Spec:
    title: str
    metric: Metric
    options: dict[str, Any]


def parse_all(metrics: Metrics) -> list[Spec]:
    if isinstance(metrics, Mapping):
        specs = [replace(parse(each), title=title) for title, each in metrics.items()]
    else:
        listed = [metrics] if isinstance(metrics, str) or callable(metrics) else metrics
        by_title: dict[str, Spec] = {}
        for spec in (parse(single) for each in listed for single in _one_per_cutoff(each)):
            if by_title.setdefault(spec.title, spec).metric is not spec.metric:
                raise ValueError(
                    f"dfmetrics: two metrics are called {spec.title}; pass a dict of titles"
                )
        specs = list(by_title.values())
    if not specs:
        raise ValueError("dfmetrics: metrics is empty; name a metric, or pass task")
    return specs


def _one_per_cutoff(spelling: MetricLike) -> list[MetricLike]:
    """`ndcg@5,10` is two metrics."""
    parts = isinstance(spelling, str) and re.fullmatch(r"(.*?@)(\d+(?:, *\d+)+)(.*)", spelling)
    if not parts:
        return [spelling]
    return [f"{parts[1]}{k.strip()}{parts[3]}" for k in parts[2].split(",")]


def parse(spelling: MetricLike) -> Spec:
    if isinstance(spelling, str):
        name, options = _parse_text(spelling)
        metric = metric_named(name, has_cutoff="k" in options)
    else:
        function, options = spelling, {}
        if isinstance(spelling, partial) and not spelling.args:
            function, options = spelling.func, spelling.keywords
        if (found := metric_of(function)) is None:
            raise TypeError(
                f"dfmetrics: {getattr(function, '__name__', function)} is not a metric; name one "
                "of ours, or write yours with @define.metric"
            )
        metric = found
    for option in options.keys() - metric.options.keys():
        if not metric.options:
            raise ValueError(f"dfmetrics: {metric.name} has no options; leave out {option}")
        raise unknown(f"{metric.name} option", option, metric.options)
    rest = ", ".join(f"{option}={value!r}" for option, value in options.items() if option != "k")
    title = metric.title(options) + (f"({rest})" if rest else "")
    return Spec(spelling.strip() if isinstance(spelling, str) else title, metric, dict(options))


def _parse_text(text: str) -> tuple[str, dict[str, Any]]:
    problem = ValueError(
        f"dfmetrics: cannot read the metric {text!r}; "
        "write it like mae, ndcg@10 or pinball_loss(alpha=0.9)"
    )
    parts = re.fullmatch(r"\s*(\w+)(?:@(\d+))?\s*(\(.*\))?\s*", text, re.DOTALL)
    if parts is None:
        raise problem
    try:
        call = ast.parse(f"metric{parts[3] or '()'}", mode="eval").body
        if not isinstance(call, ast.Call) or call.args or not isinstance(call.func, ast.Name):
            raise problem
        options = {
            str(k.arg): k.value.id if isinstance(k.value, ast.Name) else ast.literal_eval(k.value)
            for k in call.keywords
        }
    except (SyntaxError, ValueError):
        raise problem from None
    return parts[1], ({"k": int(parts[2])} if parts[2] else {}) | options
