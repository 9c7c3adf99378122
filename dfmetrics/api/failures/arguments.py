"""The requests that have no meaning here, each refused with its remedy."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from dfmetrics.api.groupings import Titled
from dfmetrics.api.question import Question
from dfmetrics.backends.fetch import fetch
from dfmetrics.ir.nodes import outermost, substitute
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, Aggregate, Reducer, Rows
from dfmetrics.ir.terms import NULL, Call, Column, Literal, Term, lift
from dfmetrics.plan.table import Table, stacked
from dfmetrics.stats.influence import bare_value
from dfmetrics.stats.sizes import counted


def refuse_arguments(call: str, request: Mapping[str, Any], remedies: Mapping[str, str]) -> None:
    """Those in `remedies`, and those for periods. A history has its own use for `time`."""
    of_periods = ["every", "window", *["time"] * (request.get("history") is None)]
    for name, remedy in {
        **dict.fromkeys(of_periods, "keep one period with where"),
        **remedies,
    }.items():
        if request.get(name) is not None and request[name] is not False:
            raise ValueError(f"dfmetrics: {call} takes no {name}; {remedy}")


def check_searchable(question: Question) -> None:
    if len(question.specs) > 1:
        raise ValueError("dfmetrics: find_slices takes one metric; search once for each")
    if len(question.models) > 2:
        raise ValueError(
            "dfmetrics: find_slices takes one model, or a baseline and one challenger; search once "
            "for each challenger"
        )
    measure = question.models[0].measures[0]
    if measure.metric.scale.better == "neither":
        raise ValueError(
            f"dfmetrics: {measure.title} has no worse side to search for; use disparity to compare "
            "groups, or give a metric of your own a direction with better="
        )
    if question.per is None and _is_total(bare_value(measure.formula())):
        raise ValueError(
            f"dfmetrics: {measure.title} grows with the number of rows, so slices of different "
            "sizes cannot be compared; define it with mean in place of sum"
        )


def _is_total(value: Term) -> bool:
    """Whether a formula changes when each row comes twice, and so each sum doubles."""
    sums = outermost(Aggregate, value)
    if not all(each.how is Reducer.SUM and isinstance(each.over, Rows) for each in sums):
        return False
    once, twice = (
        substitute(value, {each: lift(times / (i + math.pi)) for i, each in enumerate(sums)})
        for times in (1, 2)
    )
    if not (isinstance(once, Literal) and isinstance(twice, Literal)) or NULL in {once, twice}:
        return False
    return not math.isclose(once.value, twice.value)


def refuse_split_units(question: Question, rows: Table, features: Sequence[Titled]) -> None:
    """A unit's score depends on how many of its rows it gets, unless that score is a mean."""
    measure = question.models[0].measures[0]
    if question.per is None or _is_mean(bare_value(measure.formula())):
        return
    unit, count, place = question.per.name, rows.fresh("count_rows"), rows.fresh("feature_number")
    tables = []
    for number, feature in enumerate(features):
        parts = rows.group(
            list(dict.fromkeys([unit, feature.column.name])), {count: ALL_ROWS.sum(1)}
        )
        values = Column(rows.fresh("unit_values"))
        units = parts.group([unit], {values.name: ALL_ROWS.sum(1)})
        tables.append(units.group([], {place: ALL_ROWS.min(lift(number), values > 1)}))
    found = fetch(question.source, stacked(tables))
    if split := sorted(int(row[place]) for row in found if row[place] is not None):
        raise ValueError(
            f"dfmetrics: the feature {features[split[0]].title!r} varies within a query or a unit "
            f"of per, and {measure.title} of part of one is not comparable with that of the rest; "
            "list only features that describe the whole unit"
        )


def _is_mean(value: Term) -> bool:
    match value:
        case Call(Op.DIV, (Aggregate(Reducer.SUM, Rows()) as total, Aggregate() as count)):
            return counted(count) is not None and not outermost(Aggregate, total.value)
    return False
