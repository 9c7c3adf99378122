"""Opens an input as one relation: the wanted columns of the wanted rows, with their types."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from dfmetrics.api.file_kinds import FileKind, kind_of
from dfmetrics.backends.duckdb.quoting import identifier
from dfmetrics.cli import readers
from dfmetrics.cli.cells import Notation
from dfmetrics.cli.columns import Kind
from dfmetrics.cli.csv_files import Layout, layout_of, tidied
from dfmetrics.cli.engine import connect
from dfmetrics.cli.locations import File, locate
from dfmetrics.cli.names import find, folded, is_among
from dfmetrics.cli.options import Input, defined_columns
from dfmetrics.cli.totals import refuse_totals
from dfmetrics.cli.values import typed

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

    from dfmetrics.cli.expressions import Condition, Expression


@dataclass(frozen=True)
class Files:
    """An input that has been found, and not yet read."""

    options: Input
    found: Sequence[File]
    scratch: Path

    @property
    def paths(self) -> list[Path]:
        """All that an output must not overwrite, or become part of."""
        return [*map(Path, self.options.files), *(file.path for file in self.found)]

    @contextmanager
    def open(self, kinds: Mapping[str, Kind], groups: Sequence[str]) -> Iterator[DuckDBPyRelation]:
        """`groups` are the columns whose values every row of the result keeps apart."""
        with self.connected(kinds, groups) as (_, data):
            yield data

    def loaded(self, option: str, kinds: Mapping[str, Kind], groups: Sequence[str] = ()) -> Any:
        """A second input, as a PyArrow table, since it may need a connection of its own."""
        try:
            with self.open(kinds, groups) as rows:
                return rows.to_arrow_table()
        except ValueError as error:
            problem = re.sub("--(where|table)", rf"{option}-\1", str(error))
            raise ValueError(f"in {option}: {problem.removeprefix('dfmetrics: ')}") from None

    @contextmanager
    def connected(
        self, kinds: Mapping[str, Kind], groups: Sequence[str]
    ) -> Iterator[tuple[DuckDBPyConnection, DuckDBPyRelation]]:
        """The same, with the relation's connection."""
        options = self.options
        notation = Notation(options.null or [], options.decimal, options.thousands)
        where, defined = _given_sql(options)
        computed = {name: defined[folded(name)] for name in kinds if folded(name) in defined}
        files = [file.unpacked(self.scratch) for file in _needed(self.found, where, notation)]
        # Spark and Hive leave empty parts.
        files = [file for file in files if file.path.stat().st_size] or files[:1]
        kind = _shared_kind(files)
        if options.table is not None and kind != "DuckDB":
            raise ValueError(f"--table is for a DuckDB file, which {files[0].name!r} is not")
        with connect(files[0].path if kind == "DuckDB" else None) as con:
            reading = _Reading(con, options, notation, where, computed, kinds, groups)
            yield con, reading.read(files, kind, self.scratch)


def _given_sql(options: Input) -> tuple[Condition | None, dict[str, Expression]]:
    """--where, and each --column by its name. Without them, the parser is not loaded."""
    if options.where is None and not options.definitions:
        return None, {}
    from dfmetrics.cli.expressions import Condition, Expression

    where = None if options.where is None else Condition(options.where)
    columns = defined_columns(options.definitions)
    return where, {folded(name): Expression(sql) for name, sql in columns.items()}


@contextmanager
def find_files(options: Input) -> Iterator[Files]:
    with TemporaryDirectory(prefix="dfmetrics-") as scratch:
        yield Files(options, locate(options.files, Path(scratch)), Path(scratch))


def _partition_names(files: Sequence[File]) -> list[str]:
    return list(dict.fromkeys(name for file in files for name in file.partitions))


def _partitions(con: DuckDBPyConnection, files: Sequence[File]) -> DuckDBPyRelation:
    """A row per file: its `path`, and `partition_0` and so on."""
    import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]

    columns = {
        f"partition_{i}": pa.array([file.partitions.get(name) for file in files], pa.string())
        for i, name in enumerate(_partition_names(files))
    }
    return con.from_arrow(pa.table({"path": [str(file.path) for file in files], **columns}))


def _needed(files: Sequence[File], where: Condition | None, notation: Notation) -> Sequence[File]:
    """Leaves out the files whose partitions fail the condition, before any is opened."""
    names = _partition_names(files)
    shared = [name for name in names if all(name in file.partitions for file in files)]
    part = where.part_about(shared) if where and shared else None
    if part is None:
        return files
    own = {f"own_{i}": find("column", name, names) for i, name in enumerate(part.columns)}
    with connect() as con:
        chosen = ", ".join(f"partition_{place} AS {alias}" for alias, place in own.items())
        table = _partitions(con, files).project(f"path AS {readers.PATH}, {chosen}")
        kept = {path for (path,) in part.filter(table, list(own), notation).fetchall()}
    return [file for file in files if str(file.path) in kept]


def _shared_kind(files: Sequence[File]) -> FileKind:
    examples = {kind_of(file.head(), file.name): file.name for file in files}
    if len(examples) > 1:
        listed = " and ".join(f"{name!r} is {kind}" for kind, name in examples.items())
        raise ValueError(f"{listed}; choose files of one kind with a pattern, such as 'data/*.csv'")
    if "DuckDB" in examples and len(files) > 1:
        raise ValueError("these are several DuckDB files; name one")
    return next(iter(examples))


@dataclass(frozen=True)
class _Reading:
    con: DuckDBPyConnection
    options: Input
    notation: Notation
    where: Condition | None
    # Those of the report's columns that --column defines.
    computed: Mapping[str, Expression]
    kinds: Mapping[str, Kind]
    groups: Sequence[str]

    @property
    def stored(self) -> list[str]:
        return [name for name in self.kinds if name not in self.computed]

    @property
    def operands(self) -> list[str]:
        return [name for each in self.computed.values() for name in each.columns]

    @property
    def tested(self) -> list[str]:
        return self.where.columns if self.where else []

    def read(self, files: Sequence[File], kind: FileKind, scratch: Path) -> DuckDBPyRelation:
        import duckdb

        if kind == "text" and all(map(self._starts_plainly, files)):
            # Nearly every file can be read where it lies, which spares the disk a copy.
            with suppress(duckdb.InvalidInputException):
                return self._table(self._scans(files, kind))
        if kind == "text":
            files = [tidied(file, self.options.encoding, scratch) for file in files]
        try:
            return self._table(self._scans(files, kind))
        except (duckdb.InvalidInputException, duckdb.IOException) as error:
            raise ValueError(_explained(str(error), files)) from None

    def _layout(self, file: File) -> Layout:
        names = [*self.stored, *self.operands, *self.tested]
        return layout_of(file, [name for name in names if not is_among(name, [*file.partitions])])

    def _starts_plainly(self, file: File) -> bool:
        """DuckDB miscounts the rows above a header, in silence, if their line endings differ."""
        is_utf_8 = self.options.encoding.lower() in ("utf-8", "utf8")
        return is_utf_8 and self._layout(file).rows_above == 0

    def _scans(self, files: Sequence[File], kind: FileKind) -> list[readers.Scan]:
        match kind:
            case "DuckDB":
                return readers.read_table(self.con, files[0], self.options.table)
            case "Parquet":
                return readers.read_parquet(self.con, files)
            case "JSON":
                return readers.read_json(self.con, files)
            case "Arrow" | "Arrow stream":
                return readers.read_arrow(self.con, files, stream=kind == "Arrow stream")
        unscored = (Kind.STORED, Kind.KEY, Kind.TIME)
        scored = [name for name, role in self.kinds.items() if role not in unscored]
        scored = [column for name in scored for column in self._read_for(name)]
        set_apart = [*(name for name in self.groups if name in self.stored), *self.tested]
        layouts = [self._layout(file) for file in files]
        for file, layout in zip(files, layouts, strict=True):
            refuse_totals(self.con, file, layout, self.notation, scored=scored, set_apart=set_apart)
        return readers.read_csv(files, layouts)

    def _read_for(self, name: str) -> list[str]:
        return self.computed[name].columns if name in self.computed else [name]

    def _table(self, scans: Sequence[readers.Scan]) -> DuckDBPyRelation:
        files = [file for scan in scans for file in scan.files]
        partitions = _partition_names(files)
        if partitions:
            _partitions(self.con, files).create_view("dfmetrics_partitions")
        selects = (self._select(scan, partitions, named=len(scans) > 1) for scan in scans)
        data = self.con.sql(" UNION ALL ".join(selects))
        selected = iter(data.columns)
        ours = {name: next(selected) for name in self.stored}
        operands = {name: [next(selected) for _ in self._read_for(name)] for name in self.computed}
        if self.where:
            data = self.where.filter(data, list(selected), self.notation)
        for number, (name, expression) in enumerate(self.computed.items()):
            ours[name] = f"dfmetrics_computed_{number}"
            data = expression.added(data, operands[name], ours[name], self.notation)
        data = data.project(", ".join(f"{ours[name]} AS {identifier(name)}" for name in self.kinds))
        # A feature that was cast to text is meant as categories.
        settled = [name for name in self.computed if self.kinds[name] is Kind.FEATURE]
        kinds = {name: kind for name, kind in self.kinds.items() if name not in settled}
        return typed(data, kinds, self.notation)

    def _select(self, scan: readers.Scan, partitions: Sequence[str], *, named: bool) -> str:
        """The report's columns, then --column's, then --where's. A file's own beat partitions."""
        added = {
            name: f"partitions.partition_{i}"
            for i, name in enumerate(partitions)
            if not is_among(name, scan.names)
        }
        names = [*scan.names, *added]
        columns = [*(f"scanned.{column}" for column in scan.columns), *added.values()]
        kind = f"column of {scan.files[0].name!r}" if named else "column"
        places = [find(kind, name, names) for name in self.stored]
        places += [find(f"--column {kind}", name, names) for name in self.operands]
        places += [find(f"--where {kind}", name, names) for name in self.tested]
        chosen = [columns[place] for place in places]
        items = ", ".join(f"{column} AS dfmetrics_{i}" for i, column in enumerate(chosen))
        select = f"SELECT {items} FROM {scan.sql} AS scanned"
        if set(chosen).isdisjoint(added.values()):
            return select
        return (
            f"{select} JOIN dfmetrics_partitions AS partitions ON partitions.path = {readers.PATH}"
        )


def _explained(error: str, files: Sequence[File]) -> str:
    """DuckDB's complaint about a file, under the name that the user knows it by."""
    at_fault = [file for file in files if str(file.path) in error] or files
    subject = repr(at_fault[0].name) if len(at_fault) == 1 else "one of the files"
    if "CSV Parser state machine" in error:
        return f"cannot parse {subject} as CSV; look for a stray quote"
    if re.search("No magic bytes|too small to be a Parquet", error):
        return f"{subject} is cut off or damaged; copy or download it again"
    cause = re.split(r"\n\s*(?:Possible |file = |Try )", error.partition("Error: ")[2])[0]
    return f"cannot read {subject}: {cause.replace(str(at_fault[0].path), at_fault[0].name)}"
