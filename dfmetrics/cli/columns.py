"""Gives text columns a type, from their role in the report and from all of their values."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from dfmetrics._core.inputs import Label
from dfmetrics._reports.request import Report
from dfmetrics._reports.sources import SqlSource
from dfmetrics.cli.engine import identifier, literal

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
_REMEDIES = {
    Kind.BINARY: "0 or 1; name the positive class with --pos-label",
    Kind.NUMBER: "a number; write it like 1234.5, or pass it to --null if it means missing",
    Kind.ITEMS: "a list; write it like [a, b]",
    Kind.VECTOR: "a list of numbers; write it like [0.2, 0.8]",
}
# Spellings that lose nothing when read as the type. 007 is not among them.
_SPELLINGS = {
    "BIGINT": r"0|-?[1-9][0-9]{0,17}",
    "BOOLEAN": r"(?i)true|false",
    "DOUBLE": r"(?i)nan|-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[+-][0-9]+)?",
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


def typed(
    data: DuckDBPyRelation, kinds: Mapping[str, Kind], nulls: Sequence[str]
) -> DuckDBPyRelation:
    """Casts the text columns, after one pass that checks every value."""
    missing = ", ".join(map(literal, ["", *nulls]))
    texts = {
        name: f"CASE WHEN {cell} NOT IN ({missing}) THEN {cell} END"
        for name in kinds
        if is_text(data, name)
        for cell in [f"trim({identifier(name)})"]
    }
    if not texts:
        return data
    checks = ", ".join(_check(text, kinds[name]) for name, text in texts.items())
    findings = dict(zip(texts, data.aggregate(checks).fetchall()[0], strict=True))
    # Labels are compared with one another, so if any is text, all stay as they were written.
    text_labels = any(kinds[name] is Kind.LABEL and not findings[name] for name in texts)

    values = {}
    for name, text in texts.items():
        kind, finding = kinds[name], findings[name]
        if kind in _REMEDIES:
            if finding is not None:
                raise ValueError(
                    f"column {name!r} holds {finding[:80]!r}, which is not {_REMEDIES[kind]}"
                )
            values[name] = _converted(text, kind)
        elif finding and not (kind is Kind.LABEL and text_labels):
            values[name] = f"CAST({text} AS {finding})"
        else:
            values[name] = text
    return data.project(
        ", ".join(f"{values.get(name, identifier(name))} AS {identifier(name)}" for name in kinds)
    )


def _check(text: str, kind: Kind) -> str:
    """An aggregate: a value that will not convert, or for keys and labels, the type that fits."""
    if kind in _REMEDIES:
        return f"min({text}) FILTER ({_converted(text, kind)} IS NULL)"
    # As keys, 1.1 and 1.10 are two groups.
    types = _SPELLINGS if kind is Kind.LABEL else ["BIGINT"]
    fits = (
        f"WHEN bool_and(regexp_full_match({text}, '{_SPELLINGS[t]}')) IS NOT false THEN '{t}'"
        for t in types
    )
    return f"CASE {' '.join(fits)} END"


def _converted(text: str, kind: Kind) -> str:
    """The value, or NULL if the text is not of the kind."""
    if kind is Kind.ITEMS:
        return f"TRY_CAST({text} AS VARCHAR[])"
    if kind is Kind.VECTOR:
        # TRY_CAST would turn a bad element into NULL and keep the list.
        return f"TRY(CAST({text} AS DOUBLE[]))"
    boolean = f"CASE lower({text}) WHEN 'true' THEN 1 WHEN 'false' THEN 0 END"
    return f"coalesce(TRY_CAST({text} AS DOUBLE), {boolean})"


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
    if re.fullmatch(_SPELLINGS["BIGINT"], plain):
        return int(plain)
    return {"true": True, "false": False}.get(plain, text)
