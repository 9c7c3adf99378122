"""Readers for runs and judgments, in the formats of TREC, BEIR, MS MARCO, pytrec_eval and ranx."""

from __future__ import annotations

import io
import json
import os
import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from dfmetrics.api.file_kinds import HEAD_BYTES, codec_of, kind_of, unpacked
from dfmetrics.api.run_lines import Amount, read_lines
from dfmetrics.hints import pl

# A path, or {query: {doc: score or grade}}.
RunSource = str | os.PathLike[str] | Mapping[Any, Mapping[Any, float]]

# What ranx, BEIR, PyTerrier and ir_datasets call the columns. The first that is there is read.
_COLUMN_NAMES = {
    "query": ("q_id", "qid", "query_id", "query-id", "query"),
    "doc": ("docno", "doc_id", "docid", "corpus-id", "pid", "doc"),
    "score": ("score", "rank"),
    "relevance": ("relevance", "label", "rel", "score"),
}


def read_run(path: RunSource) -> pl.DataFrame:
    """A run as the columns `query`, `doc` and `score`, with the ids as text.

    Args:
        path: A dict `{query: {doc: score}}`, or a file, which may be compressed: that dict as JSON,
            Parquet, TREC's lines, or MS MARCO's `query doc rank`. Ranks count only where there is
            no score, and the score is then minus the rank.
    """
    return _read(path, "score")


def read_qrels(path: RunSource) -> pl.DataFrame:
    """Judgments as the columns `query`, `doc` and `relevance`, with the ids as text.

    Args:
        path: A dict `{query: {doc: grade}}`, or a file, which may be compressed: that dict as JSON,
            Parquet, the lines of TREC and MS MARCO, or BEIR's TSV with its header.
    """
    return _read(path, "relevance")


def _read(source: RunSource, amount: Amount) -> pl.DataFrame:
    if isinstance(source, Mapping):
        name = "the run" if amount == "score" else "qrels"
        frame = _from_nested(source.items(), amount, name)
    elif isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        frame = _from_file(name, amount)
    else:
        raise TypeError(
            f"dfmetrics: path must be a path or a dict like {{query: {{doc: {amount}}}}}, "
            f"not a {type(source).__name__}"
        )
    if frame.is_empty():
        raise ValueError(f"dfmetrics: {name} is empty; it needs a query, a doc and its {amount}")
    return frame


def _from_file(name: str, amount: Amount) -> pl.DataFrame:
    content = Path(name).read_bytes()
    if codec := codec_of(content[:HEAD_BYTES]):
        content = b"".join(unpacked(io.BytesIO(content), codec, name))
    kind = kind_of(content[:HEAD_BYTES], name)
    if kind == "Parquet":
        return _from_parquet(content, amount, name)
    if kind not in ("text", "JSON"):
        raise ValueError(f"dfmetrics: {name} is in {kind} format; pass its table as a frame")
    try:
        # Any of the three line endings, with or without a byte-order mark.
        text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeError:
        raise ValueError(f"dfmetrics: {name} is not UTF-8 text; save it as UTF-8") from None
    return _from_json(text, amount, name) if kind == "JSON" else read_lines(text, amount, name)


def _from_json(text: str, amount: Amount, name: str) -> pl.DataFrame:
    shape = f"it must be one JSON object like {{query: {{doc: {amount}}}}}"

    def distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise ValueError(f"dfmetrics: {key!r} is twice in one object of {name}; keep one")
        return found

    try:
        nested = json.loads(text, object_pairs_hook=distinct)
    except json.JSONDecodeError as error:
        raise ValueError(f"dfmetrics: cannot read {name} ({error}); {shape}") from None
    if not isinstance(nested, dict):
        raise ValueError(f"dfmetrics: {name} holds a list; {shape}")
    return _from_nested(nested.items(), amount, name)


def _from_nested(queries: Iterable[tuple[Any, Any]], amount: Amount, name: str) -> pl.DataFrame:
    columns: dict[str, list[Any]] = {"query": [], "doc": [], amount: []}
    for query, documents in queries:
        is_nested = isinstance(documents, Mapping)
        if not is_nested or not all(
            issubclass(t, Real) for t in set(map(type, documents.values()))
        ):
            raise ValueError(
                f"dfmetrics: query {query!r} of {name} holds {reprlib.repr(documents)}; "
                f"it must be like {{doc: {amount}}}, with a number for each {amount}"
            )
        columns["query"] += [_spelt(query)] * len(documents)
        columns["doc"] += map(_spelt, documents)
        columns[amount] += map(float, documents.values())
    return pl.DataFrame(columns, {"query": pl.String, "doc": pl.String, amount: pl.Float64})


def _spelt(key: object) -> str | None:
    if isinstance(key, float) and key.is_integer():
        return str(int(key))
    return None if key is None else str(key)


def _from_parquet(content: bytes, amount: Amount, name: str) -> pl.DataFrame:
    try:
        table = pl.read_parquet(content)
    except pl.exceptions.PolarsError:
        raise ValueError(f"dfmetrics: {name} is cut off or damaged; copy it again") from None

    def column(role: str) -> pl.Series:
        for theirs in _COLUMN_NAMES[role]:
            if theirs in table.columns:
                return table[theirs]
        raise ValueError(
            f"dfmetrics: {name} has no column for the {role}; "
            f"name it one of {', '.join(_COLUMN_NAMES[role])}, or pass the table as a frame"
        )

    def as_text(ids: pl.Series) -> pl.Series:
        # pandas turns integers into floats when one is missing.
        text = ids.cast(pl.String)
        return text.str.strip_suffix(".0") if ids.dtype.is_float() else text

    amounts = column(amount)
    if not (amounts.dtype.is_numeric() or amounts.dtype == pl.Boolean):
        raise ValueError(
            f"dfmetrics: {amounts.name} in {name} is {amounts.dtype}; save it as numbers"
        )
    numbers = amounts.cast(pl.Float64) * (-1 if amounts.name == "rank" else 1)
    return pl.DataFrame(
        {"query": as_text(column("query")), "doc": as_text(column("doc")), amount: numbers}
    )
