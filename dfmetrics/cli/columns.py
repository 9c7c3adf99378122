"""What each column must hold, from its role in the report."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from dfmetrics.api.question import Question
from dfmetrics.backends.engines import named_source
from dfmetrics.cli.cells import INTEGER
from dfmetrics.cli.names import find, is_among
from dfmetrics.formulas.options import ClassName
from dfmetrics.formulas.roles import Holds
from dfmetrics.hints import sql

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation


class Kind(IntEnum):
    """What a column must hold. One with several roles takes the last of their kinds."""

    # A feature is numbers if all its values are, and otherwise categories. A time has an order.
    # What is stored is ours, and is read exactly as it is.
    STORED, KEY, FEATURE, TIME, LABEL, BINARY, NUMBER, ITEMS, VECTOR = range(9)


_KINDS = {
    Holds.KEYS: Kind.KEY,
    Holds.LABELS: Kind.LABEL,
    Holds.BINARY: Kind.BINARY,
    Holds.NUMBERS: Kind.NUMBER,
    Holds.ITEMS: Kind.ITEMS,
    Holds.LABEL_SETS: Kind.ITEMS,
    Holds.SAMPLES: Kind.VECTOR,
    Holds.NUMBER_LISTS: Kind.VECTOR,
    Holds.VECTORS: Kind.VECTOR,
}


def named(request: Mapping[str, Any], role: str) -> list[str]:
    """The columns that have a role."""
    value = request.get(role, [])
    groups = [value] if isinstance(value, str) else value
    return [name for each in groups for name in ([each] if isinstance(each, str) else each)]


def kinds(
    metrics: list[str] | None, request: Mapping[str, Any], features: Sequence[str] = ()
) -> dict[str, Kind]:
    """The kind of each column that the request or `features` names."""
    timeless = {name: x for name, x in request.items() if name not in ("every", "window")}
    if "history" in request:
        timeless["history"] = named_source("history", "duckdb")
    question = Question(named_source("data", "duckdb"), metrics, timeless)
    times = [request[role] for role in ("serial", "time", "cutoff") if role in request]
    found = {str(name): Kind.KEY for name in question.source.inputs.values()}
    found |= dict.fromkeys(times, Kind.TIME)
    found |= dict.fromkeys(named(request, "per_weight") + named(request, "weight"), Kind.NUMBER)
    for column, holds in question.holds:
        name = str(question.source.inputs[column.name])
        found[name] = max(_KINDS[holds], found[name])
    if len({name.lower() for name in found}) < len(found):
        raise ValueError("two column names differ only in letter case; spell them one way")
    return found | {name: max(Kind.FEATURE, found.get(name, Kind.KEY)) for name in features}


def in_every_grouping(request: Mapping[str, Any]) -> list[str]:
    groupings = [each for each in request.get("by", []) if not isinstance(each, str)]
    by = [] if request.get("overall") else named(request, "by")
    return [name for name in by if all(name in grouping for grouping in groupings)]


def with_expressions(request: Mapping[str, Any], defined: Mapping[str, str]) -> dict[str, Any]:
    """The request with SQL in place of each defined column, which keeps its name as a title."""

    def replaced(value: Any, *, titled: bool) -> Any:
        if isinstance(value, list):
            return [replaced(each, titled=True) for each in value]
        if isinstance(value, dict):
            return {key: replaced(each, titled=False) for key, each in value.items()}
        if not (isinstance(value, str) and is_among(value, list(defined))):
            return value
        expression = sql(list(defined.values())[find("--column", value, list(defined))])
        return {value: expression} if titled else expression

    not_columns = ("task", "pos_label", "labels", "every", "window")
    return {
        name: value if name in not_columns else replaced(value, titled=False)
        for name, value in request.items()
    }


def is_text(data: DuckDBPyRelation, name: str | None, types: Sequence[str] = ("varchar",)) -> bool:
    return name in data.columns and data.types[data.columns.index(name)].id in types


def with_labels(request: dict[str, Any], as_text: bool | None) -> dict[str, Any]:
    """Gives `pos_label` and `labels` the type of the truth. None says that it is unknown."""
    if as_text:
        return request
    request = dict(request)
    if "pos_label" in request:
        request["pos_label"] = _label(request["pos_label"], exact=as_text is None)
    if isinstance(by_class := request.get("y_proba"), dict):
        classes = [_label(text, exact=as_text is None) for text in by_class]
        if not any(isinstance(each, str) for each in classes) and len({*classes}) == len(classes):
            request["y_proba"] = dict(zip(classes, by_class.values(), strict=True))
    labels = [_label(text, exact=as_text is None) for text in request.get("labels", [])]
    if labels and not any(isinstance(label, str) for label in labels):
        request["labels"] = labels
    return request


def _label(text: str, *, exact: bool) -> ClassName:
    """With `exact`, only a spelling that is the same label when it is compared as text."""
    plain = text if exact else re.sub(r"\.0+$", "", text.lower())
    if re.fullmatch(INTEGER, plain):
        return int(plain)
    return {"true": True, "false": False}.get(plain, text)
