"""The layout of a CSV file: its header, its delimiter and its lines."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import NamedTemporaryFile

from dfmetrics.backends.duckdb.quoting import literal
from dfmetrics.cli.locations import File
from dfmetrics.cli.names import folded

DELIMITERS = ",;\t|"
# No cell in so many bytes is too long for the `csv` module.
WINDOW_BYTES = 2**17 - 2
_BOM = "\ufeff"
_LINE_OF_SPACES = re.compile(r"\n[ \t\xa0]+(?=\n|\Z)")


@dataclass(frozen=True)
class Layout:
    rows_above: int
    delimiter: str
    header: tuple[str, ...]

    @property
    def cells(self) -> list[str]:
        """Our names for the columns, as the header's may be empty or repeated."""
        return [f"cell_{i}" for i in range(len(self.header))]

    def rows(self, paths: str, options: str) -> str:
        """Every cell as text. The sniffer is off: it skips rows that it takes for notes."""
        filled = " OR ".join(f"trim({cell}) <> ''" for cell in self.cells)
        # Files that were joined end to end repeat their header.
        unlike_header = " OR ".join(
            f"coalesce(trim({cell}), '') NOT IN ({literal(name)}, {literal(_BOM + name)})"
            for cell, name in zip(self.cells, map(str.strip, self.header), strict=True)
        )
        return f"""(FROM read_csv(
            {paths}, {options}, auto_detect = false, header = true, skip = {self.rows_above},
            columns = {dict.fromkeys(self.cells, "VARCHAR")}, delim = {literal(self.delimiter)},
            quote = '"', escape = '"', comment = '', strict_mode = true, compression = 'none'
        ) WHERE ({filled}) AND ({unlike_header}))"""


def split(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def layout_of(file: File, wanted: Sequence[str]) -> Layout:
    """The header is the first row that names the wanted columns."""
    head = file.head(WINDOW_BYTES).decode("utf-8-sig", "replace")
    if "\0" in head:
        raise ValueError(
            f"{file.name!r} is not UTF-8 text, Parquet, Arrow or DuckDB; "
            "if it is CSV, pass --encoding, such as utf-16"
        )
    names = set(map(folded, wanted))
    layouts = []
    for delimiter in DELIMITERS:
        for number, cells in enumerate(split(head, delimiter)):
            layout = Layout(number, delimiter, tuple(cells))
            if names <= set(map(folded, cells)):
                return layout
            if any(cells):
                layouts.append(layout)
    if not layouts:
        raise ValueError(f"{file.name!r} is empty; it needs a header row")

    def likeness(layout: Layout) -> tuple[int, int, int]:
        named = len(names.intersection(map(folded, layout.header)))
        # When no row names any, the widest gives the best suggestions.
        return named, 0 if named else sum(map(bool, layout.header)), -layout.rows_above

    return max(layouts, key=likeness)


def tidied(file: File, encoding: str, scratch: Path) -> File:
    """A copy in UTF-8 with one line ending and no lines of spaces. Each line keeps its number."""
    try:
        with (
            file.path.open(encoding=encoding) as text,
            NamedTemporaryFile(dir=scratch, delete=False) as copy,
        ):
            while lines := text.read(2**22) + text.readline():
                tidy = _LINE_OF_SPACES.sub("\n", "\n" + lines.removeprefix(_BOM))[1:]
                copy.write(tidy.encode())
    except UnicodeError:
        raise ValueError(
            f"{file.name!r} is not {encoding} text; pass its --encoding, such as cp1252 or utf-16"
        ) from None
    return replace(file, path=Path(copy.name))
