"""What the macros `evaluate` and `compare` know of each metric, and the spellings they accept."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from dfmetrics.api.metric_names import ALIASES, WITH_CUTOFF, metric_named
from dfmetrics.api.question import mean_of
from dfmetrics.api.sql_plans import (
    WEIGHT,
    has_interval,
    measure,
    options_without_interval,
    row_formula,
    scale_name,
)
from dfmetrics.api.units import kept_by
from dfmetrics.backends.duckdb.macro_stages import HelpedPrinter
from dfmetrics.formulas.metric import Metric
from dfmetrics.ir.terms import Struct
from dfmetrics.metrics.catalogue import METRICS

# All that a metric's spelling may hold. Nothing else of it reaches a query.
_CONSTANT = r"(?:-?[0-9.]+(?:e-?[0-9]+)?|'[\w .-]*')"
OPTION = rf"\w+ *= *(?:{_CONSTANT}|[A-Za-z_]\w*|\[{_CONSTANT}(?:, *{_CONSTANT})*\])"
SPELLING = rf"^(\w+)(?:@([0-9]+))?(?: *\(({OPTION}(?:, *{OPTION})*)?\))?$"


class Entry(NamedTuple):
    """A line of the catalogue. A field that lists things has a space between them."""

    name: str
    # Those that end in @ are followed by a cutoff.
    spellings: str
    # The plan that computes it, its column there, and the plan that may have to come before.
    plan: str
    result: str
    prelude: str
    scale: str
    # Its columns, and "no_weight" if it takes none.
    needs: str
    prediction: str
    options: str
    # Why it has no interval: "always", "query", "struct", or the options that rule one out.
    unsound: str
    # The first metric that has the same checks of the whole input.
    checks: str
    # What a column must hold, where two metrics give one name to different things.
    meaning: str
    # The test for a row that it uses.
    used: str


def entry(metric: Metric, plan: str, checks: str) -> Entry:
    weighs = metric.per_row or "weight" in metric.roles
    if metric.per_row:
        prelude, formula = "row scores", mean_of(row_formula(metric).value, WEIGHT)
    else:
        prelude = "threshold" if metric.predicted_labels else ""
        formula = measure(metric, weighted=weighs).formula()
    return Entry(
        name=metric.name,
        spellings=" ".join(_spellings(metric)),
        plan=plan,
        result=scale_name(metric.scale) if metric.per_row else metric.name,
        prelude=prelude,
        scale=scale_name(metric.scale),
        needs=" ".join([*metric.columns, *["no_weight"] * (not weighs)]),
        prediction=" ".join(name for name in metric.columns if metric.roles[name].predicts),
        options=" ".join(metric.options),
        unsound=_unsound(metric),
        checks=checks,
        meaning="".join(role.meaning for role in metric.roles.values()),
        used=HelpedPrinter()(kept_by([formula])),
    )


def _spellings(metric: Metric) -> Iterator[str]:
    short = [name.removesuffix("_at_k") for name in METRICS]
    for typed in dict.fromkeys([*METRICS, *ALIASES, *WITH_CUTOFF, *short]):
        if ALIASES.get(typed, typed) == metric.name:
            yield typed
        if metric_named(typed, has_cutoff=True) is metric:
            yield f"{typed}@"


def _unsound(metric: Metric) -> str:
    if has_interval(metric):
        return " ".join(options_without_interval(metric))
    is_struct = Struct in measure(metric).formula().value.node_types
    return "query" if metric.per_query else "struct" if is_struct else "always"
