"""Writes a result as a table, Markdown, CSV, JSON or Parquet. Users' text stays text in each."""

from __future__ import annotations

import csv
import io
import json
import math
import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from dfmetrics.errors import printable

Format = Literal["table", "markdown", "csv", "json", "parquet"]

# A spreadsheet may also start a cell after a semicolon. A plain negative number is no formula.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+@-])(?!-[0-9.]+$)")
# Words and numbers that no Markdown renderer takes for markup, a link or a mention.
_INERT = re.compile(r"(?!.*www\.)-?[^\W_]+(?:(?:[ _.-]|, |[@+](?=\d+$))[^\W_]+)*", re.IGNORECASE)


def _plain(value: Any) -> Any:
    """JSON has no NaN or infinity, and null is taken, so they become the words for them."""
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def shown(value: Any) -> str:
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:.0f}" if 1e5 <= abs(value) < 1e16 else f"{value:.6g}"
    return "NULL" if value is None else printable(str(_plain(value)))


class _Column(NamedTuple):
    name: str
    is_numeric: bool
    cells: list[str]


def _readable(result: Any, keys: list[str]) -> list[_Column]:
    return [
        _Column(
            printable(name),
            any(isinstance(value, int | float) for value in values),
            # Rounding could make two groups look like one.
            [shown(str(v) if name in keys and v is not None else v) for v in values],
        )
        for name, values in result.to_pydict().items()
    ]


def _table(result: Any, keys: list[str]) -> bytes:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    columns = _readable(result, keys)
    for column in columns:
        table.add_column(Text(column.name), justify="right" if column.is_numeric else "left")
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*map(Text, row))
    text = io.StringIO()
    # Wider than any table, so that nothing is cut or folded.
    Console(file=text, width=10**7, height=25, color_system=None, force_jupyter=False).print(table)
    return "".join(line.rstrip() + "\n" for line in text.getvalue().splitlines()).encode()


def _markdown(result: Any, keys: list[str]) -> bytes:
    columns = [
        [_inert(name), "---:" if is_numeric else "---", *map(_inert, cells)]
        for name, is_numeric, cells in _readable(result, keys)
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in zip(*columns, strict=True)).encode()


def _inert(text: str) -> str:
    """A code span where needed: behind a backslash, GitHub still acts on @name and #1."""
    if not text or _INERT.fullmatch(text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    gap = " " if text.strip() and {text[0], text[-1]} & {"`", " "} else ""
    return fence + gap + text.replace("|", "\\|") + gap + fence


def _csv(result: Any, keys: list[str]) -> bytes:
    def cell(value: Any) -> Any:
        return _FORMULA.sub("'", printable(value)) if isinstance(value, str) else _plain(value)

    text = io.StringIO()
    rows = [result.column_names, *(row.values() for row in result.to_pylist())]
    csv.writer(text, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return text.getvalue().encode()


def _json(result: Any, keys: list[str]) -> bytes:
    rows = [{name: _plain(value) for name, value in row.items()} for row in result.to_pylist()]
    return (json.dumps(rows, indent=2, default=str, allow_nan=False) + "\n").encode()


def _parquet(result: Any, keys: list[str]) -> bytes:
    import pyarrow.parquet as pq  # type: ignore[import-untyped, unused-ignore]

    content = io.BytesIO()
    pq.write_table(result, content)
    return content.getvalue()


# Each takes a PyArrow table and the names of its grouping columns.
WRITERS: dict[str, Callable[[Any, list[str]], bytes]] = {
    "table": _table,
    "markdown": _markdown,
    "csv": _csv,
    "json": _json,
    "parquet": _parquet,
}
