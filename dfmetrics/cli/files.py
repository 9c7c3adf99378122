"""Opens an input as a relation of the wanted columns, under the names that the user typed."""

from __future__ import annotations

import csv
import glob
import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dfmetrics._reports.sources import unknown
from dfmetrics.cli.engine import identifier, literal
from dfmetrics.cli.options import Input

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

DELIMITERS = ",;\t|"
HEADER_WITHIN_BYTES = 2**17 - 2


def is_database(source: Input) -> bool:
    return source.table is not None or source.file.suffix.lower() in (".duckdb", ".ddb", ".db")


def read(con: DuckDBPyConnection, source: Input, wanted: Sequence[str]) -> DuckDBPyRelation:
    if not source.file.is_file():
        raise ValueError(f"{str(source.file)!r} is read more than once; save it as a file first")
    path = glob.escape(str(source.file.absolute()))
    if is_database(source):
        data = _table(con, source.table)
    elif source.file.suffix.lower() in (".parquet", ".parq", ".pq"):
        data = con.read_parquet(path, hive_partitioning=False)
    else:
        return _csv(con, path, source, wanted)
    found = {name: data.columns[_find("column", name, data.columns)] for name in wanted}
    return data.project(", ".join(f"{identifier(found[n])} AS {identifier(n)}" for n in wanted))


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def _find(kind: str, name: str, known: Sequence[str]) -> int:
    """The place of a name. Letter case and spaces count only where they tell two apart."""
    places = [i for i, each in enumerate(known) if each == name]
    places = places or [i for i, each in enumerate(known) if _folded(each) == _folded(name)]
    if not places:
        raise unknown(kind, name, known)
    if len(places) > 1:
        raise ValueError(f"more than one {kind} is named {name!r}; rename the others")
    return places[0]


def _table(con: DuckDBPyConnection, name: str | None) -> DuckDBPyRelation:
    listed = con.sql("SELECT table_schema, table_name FROM information_schema.tables").fetchall()
    tables = {
        table if schema == "main" else f"{schema}.{table}": (schema, table)
        for schema, table in listed
    }
    if name is None or not tables:
        raise ValueError(f"name a table with --table; the file has {sorted(tables) or 'none'}")
    place = _find("table", name if name in tables else name.removeprefix("main."), list(tables))
    return con.sql("FROM " + ".".join(map(identifier, list(tables.values())[place])))


def _csv(
    con: DuckDBPyConnection, path: str, source: Input, wanted: Sequence[str]
) -> DuckDBPyRelation:
    """Every cell as text. The sniffer is off: it skips rows that it takes for notes or comments."""
    skip, delimiter, header = _header(source, wanted)
    cells = [f"cell_{i}" for i in range(len(header))]
    chosen = [f"{cells[_find('column', name, header)]} AS {identifier(name)}" for name in wanted]
    return con.sql(
        f"""SELECT {", ".join(chosen)} FROM read_csv(
            {literal(path)}, auto_detect = false, header = true, skip = {skip},
            columns = {dict.fromkeys(cells, "VARCHAR")}, delim = {literal(delimiter)},
            quote = '"', escape = '"', comment = '', strict_mode = true,
            encoding = {literal(source.encoding)}, hive_partitioning = false
        ) WHERE {" OR ".join(f"trim({cell}) <> ''" for cell in cells)}"""
    )


def _header(source: Input, wanted: Sequence[str]) -> tuple[int, str, list[str]]:
    """The first row that names the wanted columns: the rows above it, its delimiter, its cells."""
    import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]

    with pa.input_stream(str(source.file.absolute())) as stream:
        head = stream.read(HEADER_WITHIN_BYTES).decode(source.encoding, "replace")
    head = head.removeprefix("\ufeff")
    if "\0" in head:
        raise ValueError(
            f"{str(source.file)!r} is not {source.encoding} text; pass --encoding for CSV "
            "or --table for a DuckDB file, or end a Parquet file's name in .parquet"
        )
    names = set(map(_folded, wanted))
    rows = [
        (number, delimiter, cells)
        for delimiter in DELIMITERS
        for number, cells in enumerate(
            csv.reader(io.StringIO(head, newline=""), delimiter=delimiter, skipinitialspace=True)
        )
        if any(cells)
    ]
    if not rows:
        raise ValueError(f"{str(source.file)!r} is empty; it needs a header row")

    def likeness(row: tuple[int, str, list[str]]) -> tuple[int, int, int]:
        number, _, cells = row
        named = len(names.intersection(map(_folded, cells)))
        # When no row names any, the widest gives the best suggestions.
        return named, 0 if named else sum(map(bool, cells)), -number

    return max(rows, key=likeness)
