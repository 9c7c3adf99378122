"""Readers for TREC's run and qrels files."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl


def read_run(path: str | os.PathLike[str]) -> pl.DataFrame:
    """A TREC run file as the columns `query`, `doc` and `score`. Its ranks are ignored."""
    return _read(path, "query Q0 doc rank score tag", "score", open_ended=True)


def read_qrels(path: str | os.PathLike[str]) -> pl.DataFrame:
    """A TREC qrels file as the columns `query`, `doc` and `relevance`."""
    return _read(path, "query iteration doc relevance", "relevance", open_ended=False)


def _read(
    path: str | os.PathLike[str], layout: str, amount: str, *, open_ended: bool
) -> pl.DataFrame:
    import polars as pl

    names, line, fields = layout.split(), pl.col("line"), pl.col("fields")
    # Any of the three line endings, with or without a byte-order mark.
    text = Path(path).read_text(encoding="utf-8-sig")
    lines = pl.scan_lines(text.encode() + b"\n").with_row_index("number", offset=1)
    lines = lines.with_columns(line.str.strip_chars())
    rows = lines.filter(line != "", ~line.str.starts_with("#"))
    rows = rows.with_columns(fields=line.str.extract_all(r"[^ \t]+"))
    wanted = {
        n: fields.list.get(names.index(n), null_on_oob=True) for n in ("query", "doc", amount)
    }
    wanted[amount] = wanted[amount].cast(pl.Float64, strict=False)
    fits = fields.list.len() >= len(names) if open_ended else fields.list.len() == len(names)
    frame = rows.select("number", "line", **wanted, fits=fits).collect()

    for number, bad in frame.filter(~pl.col("fits") | pl.col(amount).is_null())[:1, :2].rows():
        raise ValueError(
            f"dfmetrics: line {number} of {os.fspath(path)} is {bad[:100]!r}; "
            f"each line must be '{layout}', with a number for {amount}"
        )
    if frame.is_empty():
        raise ValueError(f"dfmetrics: {os.fspath(path)} is empty; each line must be '{layout}'")
    return frame.select(*wanted)
