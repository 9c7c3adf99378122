"""What each column must hold, from its role in the report."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from dfmetrics._core.inputs import Label
from dfmetrics._reports.request import Report
from dfmetrics._reports.sources import SqlSource
from dfmetrics.cli.cells import INTEGER

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation


class Kind(IntEnum):
    """What a column must hold. One with several roles takes the last of their kinds."""

    KEY, LABEL, BINARY, NUMBER, ITEMS, VECTOR = range(6)


_ROLES = {
    **dict.fromkeys(("by", "query", "cluster", "tiebreak"), Kind.KEY),
    **dict.fromkeys(("y_score", "score", "relevance", "weight", "scale"), Kind.NUMBER),
    **dict.fromkeys(("y_baseline", "lower", "upper"), Kind.NUMBER),
    **dict.fromkeys(("ranked", "relevant"), Kind.ITEMS),
    **dict.fromkeys(("y_proba", "a", "b"), Kind.VECTOR),
}
# The roles that hold lists, and the arguments that may stand in for each.
_LIST_STAND_INS = {
    **dict.fromkeys(("relevant", "a"), ("y_true",)),
    **dict.fromkeys(("ranked", "b"), ("y_pred",)),
    "y_proba": ("y_score", "y_pred"),
}


def named(request: Mapping[str, Any], role: str) -> list[str]:
    """The columns that have a role."""
    value = request.get(role, [])
    groups = [value] if isinstance(value, str) else value
    return [name for each in groups for name in ([each] if isinstance(each, str) else each)]


def kinds(metrics: list[str] | None, request: Mapping[str, Any]) -> dict[str, Kind]:
    """The kind of each column that the request names."""
    specs = Report(SqlSource("data", "duckdb"), metrics, request).specs
    families = {spec.metric.family for spec in specs}
    truth = Kind.LABEL
    if not families <= {"binary", "labels", "scores", "probabilities"}:
        truth = Kind.NUMBER
    elif (families & {"binary", "scores"} or "threshold" in request) and "pos_label" not in request:
        truth = Kind.LABEL if any("pos_label" in spec.options for spec in specs) else Kind.BINARY
    are_scores = "y_score" not in request and ("threshold" in request or "scores" in families)
    roles = _ROLES | {"y_true": truth, "y_pred": Kind.NUMBER if are_scores else truth}

    found: dict[str, Kind] = {}
    for role, kind in roles.items():
        for name in named(request, role):
            found[name] = max(kind, found.get(name, kind))
    if len({name.lower() for name in found}) < len(found):
        raise ValueError("two column names differ only in letter case; spell them one way")
    return found


def stand_in_lists(metrics: list[str] | None, request: Mapping[str, Any]) -> dict[str, Kind]:
    """The columns that hold lists under another role's name, as `y_pred` does for `y_proba`."""
    specs = Report(SqlSource("data", "duckdb"), metrics, request).specs
    roles = {role for spec in specs for role in spec.metric.columns if role not in request}
    return {
        name: _ROLES[role]
        for role in roles & _LIST_STAND_INS.keys()
        for name in named(request, next(each for each in _LIST_STAND_INS[role] if each in request))
    }


def in_every_grouping(request: Mapping[str, Any]) -> list[str]:
    groupings = [each for each in request.get("by", []) if not isinstance(each, str)]
    by = [] if request.get("overall") else named(request, "by")
    return [name for name in by if all(name in grouping for grouping in groupings)]


def is_text(data: DuckDBPyRelation, name: str | None, types: Sequence[str] = ("varchar",)) -> bool:
    return name in data.columns and data.types[data.columns.index(name)].id in types


def with_labels(request: dict[str, Any], as_text: bool | None) -> dict[str, Any]:
    """Gives `pos_label` and `labels` the type of the truth. None says that it is unknown."""
    if as_text:
        return request
    request = dict(request)
    if "pos_label" in request:
        request["pos_label"] = _label(request["pos_label"], exact=as_text is None)
    labels = [_label(text, exact=as_text is None) for text in request.get("labels", [])]
    if labels and not any(isinstance(label, str) for label in labels):
        request["labels"] = labels
    return request


def _label(text: str, *, exact: bool) -> Label:
    """With `exact`, only a spelling that is the same label when it is compared as text."""
    plain = text if exact else re.sub(r"\.0+$", "", text.lower())
    if re.fullmatch(INTEGER, plain):
        return int(plain)
    return {"true": True, "false": False}.get(plain, text)
