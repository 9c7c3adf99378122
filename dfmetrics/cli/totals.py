"""Refuses a CSV file that ends in a row of totals, which would be scored as a prediction."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dfmetrics.backends.duckdb.quoting import identifier, literal
from dfmetrics.cli.cells import Notation
from dfmetrics.cli.csv_files import WINDOW_BYTES, Layout, split
from dfmetrics.cli.locations import File
from dfmetrics.cli.names import is_among
from dfmetrics.cli.readers import path_list

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_CAPTION = re.compile(
    r"(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt\w*|all|overall"
    r"|average|mean|avg|合计|合計)\b",
    re.IGNORECASE,
)


def refuse_totals(
    con: DuckDBPyConnection,
    file: File,
    layout: Layout,
    notation: Notation,
    *,
    scored: Sequence[str],
    set_apart: Sequence[str],
) -> None:
    """It takes both a caption, or a blank in its place, and figures that add up.

    A caption in one of the columns `set_apart` is the user's to deal with.
    """
    last = _last_row(file, layout)
    captions = [i for i, cell in enumerate(last) if _CAPTION.match(cell)]
    if len(last) != len(layout.header) or (last[0] and not captions):
        return
    place = captions[0] if captions else 0
    column, caption = layout.header[place], last[place]
    if is_among(column, set_apart):
        return

    rows = con.sql("FROM " + layout.rows(path_list([file]), "hive_partitioning = false"))
    is_other = f"coalesce(trim({layout.cells[place]}), '') <> {literal(caption)}"
    matches = []
    for name, cell, text in zip(layout.header, layout.cells, last, strict=True):
        if text and name != column and is_among(name, scored):
            figure, value = notation.number(literal(text)), notation.number(f"trim({cell})")
            facts = f"any_value({figure}), sum({value}), avg({value}), count(nullif({value}, 0))"
            stated, total, mean, terms = rows.filter(is_other).aggregate(facts).fetchall()[0]
            # Without a caption, a few small numbers could add up by chance.
            enough = stated and terms >= (2 if caption else 3)
            summaries = (total, mean) if caption else (total,)
            matches.append(enough and any(math.isclose(stated, s, rel_tol=1e-3) for s in summaries))
    if any(matches) if caption else len(matches) > 1 and all(matches):
        test = f"IS DISTINCT FROM {literal(caption)}" if caption else "IS NOT NULL"
        name = column if column.isidentifier() else identifier(column).replace('"', '\\"')
        raise ValueError(
            f"the last row of {file.name!r} sums up the others; "
            f'delete it, or pass --where "{name} {test}"'
        )


def _last_row(file: File, layout: Layout) -> list[str]:
    with file.path.open("rb") as stream:
        stream.seek(max(0, file.path.stat().st_size - WINDOW_BYTES))
        lines = stream.read().decode(errors="replace").splitlines()
    filled = (line for line in reversed(lines) if line.strip(f' \t"{layout.delimiter}'))
    return [cell.strip() for cell in next(split(next(filled, ""), layout.delimiter), [])]
