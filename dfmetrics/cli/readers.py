"""For each kind of file, the SQL that reads it with DuckDB's or PyArrow's reader."""

from __future__ import annotations

import glob
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dfmetrics.backends.duckdb.quoting import identifier, literal
from dfmetrics.cli.csv_files import Layout
from dfmetrics.cli.locations import File
from dfmetrics.cli.names import find

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# The column that holds the path of each row's file.
PATH = "dfmetrics_path"
_OPTIONS = f"hive_partitioning = false, filename = '{PATH}'"


@dataclass(frozen=True)
class Scan:
    """Rows that share their columns."""

    files: Sequence[File]
    # What follows FROM.
    sql: str
    # The columns as the files name them, and as `sql` does.
    names: Sequence[str]
    columns: Sequence[str]


def path_list(files: Sequence[File]) -> str:
    """DuckDB takes every path for a pattern."""
    return f"[{', '.join(literal(glob.escape(str(file.path))) for file in files)}]"


def _scan(con: DuckDBPyConnection, files: Sequence[File], sql: str) -> Scan:
    names = [name for name in con.sql(f"FROM {sql}").columns if name != PATH]
    return Scan(files, sql, names, [identifier(name) for name in names])


def read_csv(files: Sequence[File], layouts: Sequence[Layout]) -> list[Scan]:
    alike: dict[Layout, list[File]] = {}
    for file, layout in zip(files, layouts, strict=True):
        alike.setdefault(layout, []).append(file)
    return [
        Scan(group, layout.rows(path_list(group), _OPTIONS), layout.header, layout.cells)
        for layout, group in alike.items()
    ]


def read_parquet(con: DuckDBPyConnection, files: Sequence[File]) -> list[Scan]:
    # Otherwise the first file's types win, and its integers round the fractions of the next.
    sql = f"read_parquet({path_list(files)}, {_OPTIONS}, union_by_name = true)"
    return [_scan(con, files, sql)]


def read_json(con: DuckDBPyConnection, files: Sequence[File]) -> list[Scan]:
    """Objects keep their fields. All other values are text, to be checked like a CSV file's."""
    call = f"read_json({path_list(files)}, {_OPTIONS}, compression = 'uncompressed', records = true"
    found = con.sql(
        f"""FROM {call}, sample_size = -1, union_by_name = true, maximum_sample_files = -1,
        map_inference_threshold = -1, field_appearance_threshold = 0)"""
    )
    types = {
        name: str(type_) if str(type_).startswith("STRUCT") else "VARCHAR"
        for name, type_ in zip(found.columns, found.types, strict=True)
        if name != PATH
    }
    return [_scan(con, files, f"{call}, format = 'auto', columns = {_struct(types)})")]


def _struct(fields: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in fields.items()) + "}"


def read_arrow(con: DuckDBPyConnection, files: Sequence[File], *, stream: bool) -> list[Scan]:
    import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]
    import pyarrow.dataset as ds  # type: ignore[import-untyped, unused-ignore]

    scans = []
    for number, file in enumerate(files):
        path, view = str(file.path), f"arrow_{number}"
        try:
            if stream:
                con.register(view, pa.ipc.open_stream(pa.memory_map(path)).read_all())
            else:
                con.register(view, ds.dataset(path, format="ipc"))
        except (OSError, pa.ArrowInvalid):
            raise ValueError(f"{file.name!r} is cut off or damaged; copy it again") from None
        scans.append(_scan(con, [file], f"(SELECT *, {literal(path)} AS {PATH} FROM {view})"))
    return scans


def read_table(con: DuckDBPyConnection, database: File, name: str | None) -> list[Scan]:
    listed = con.sql("SELECT table_schema, table_name FROM information_schema.tables").fetchall()
    tables = {
        table if schema == "main" else f"{schema}.{table}": (schema, table)
        for schema, table in listed
    }
    if name is None or not tables:
        raise ValueError(f"name a table with --table; the file has {sorted(tables) or 'none'}")
    place = find("table", name if name in tables else name.removeprefix("main."), list(tables))
    return [_scan(con, [database], ".".join(map(identifier, list(tables.values())[place])))]
