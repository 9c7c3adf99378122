"""Finds the files that the arguments name: paths, folders, patterns and standard input."""

from __future__ import annotations

import glob
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO
from urllib.parse import unquote

from dfmetrics.api.file_kinds import HEAD_BYTES, codec_of, unpacked

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_TABLE_LOGS = ("_delta_log", ".hoodie")


@dataclass(frozen=True)
class File:
    # As the user knows it.
    name: str
    # Absolute, so that it cannot be taken for a URL. It may be a copy.
    path: Path
    # From the folders named `column=value` above it.
    partitions: dict[str, str | None] = field(default_factory=dict)

    def head(self, size: int = HEAD_BYTES) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(size)

    def unpacked(self, scratch: Path) -> File:
        codec = codec_of(self.head())
        if codec is None:
            return self
        with self.path.open("rb") as packed, NamedTemporaryFile(dir=scratch, delete=False) as copy:
            copy.writelines(unpacked(packed, codec, self.name))
        return replace(self, path=Path(copy.name))


def locate(arguments: Sequence[str], scratch: Path) -> list[File]:
    """Each file once, however many arguments or links lead to it."""
    files: dict[Path, File] = {}
    for argument in arguments:
        for file in _named_by(argument, scratch):
            files.setdefault(file.path.resolve(), file)
    if len(arguments) == 1 and Path(arguments[0]).is_file():
        return [replace(file, partitions={}) for file in files.values()]
    return list(files.values())


def _named_by(argument: str, scratch: Path) -> list[File]:
    path = Path(argument)
    if argument == "-":
        if sys.stdin.isatty():
            raise ValueError("'-' is standard input; pipe the data in, or name a file")
        return [_saved(sys.stdin.buffer, "standard input", scratch)]
    if not argument or "://" in argument:
        raise ValueError(f"{argument!r} is not a local path; name a file, a folder or a pattern")
    if path.is_file():
        return [_file(path)]
    if path.exists() and not path.is_dir():
        with path.open("rb") as pipe:
            return [_saved(pipe, argument, scratch)]

    if path.is_dir():
        paths = _inside(path)
    else:
        matches = map(Path, sorted(glob.glob(str(path.expanduser()), recursive=True)))
        paths = [each for match in matches for each in _matched(match, argument)]
    if not paths:
        raise ValueError(f"found no data file at {argument!r}; check the path")
    _refuse_versioned_tables(paths)
    return [_file(each) for each in paths]


def _matched(match: Path, pattern: str) -> list[Path]:
    found_parts = [part for part in match.parts if part not in Path(pattern).expanduser().parts]
    # As in a folder, except that `_*.csv` asks for such names.
    if not Path(pattern).name.startswith(("_", ".")) and any(map(_is_aside, found_parts)):
        return []
    return _inside(match) if match.is_dir() else [match]


def _inside(folder: Path) -> list[Path]:
    names = map(Path, sorted(glob.glob("**", root_dir=folder, recursive=True)))
    paths = (folder / name for name in names if not any(map(_is_aside, name.parts)))
    return [path for path in paths if not path.is_dir()]


def _is_aside(name: str) -> bool:
    """Such as Spark's `_SUCCESS` and `_temporary`, and a README."""
    return (name.startswith("_") and "=" not in name) or name.lower().startswith("readme")


def _refuse_versioned_tables(paths: Sequence[Path]) -> None:
    for folder in {folder for path in paths for folder in path.absolute().parents}:
        if any((folder / log).is_dir() for log in _TABLE_LOGS):
            raise ValueError(
                f"{str(folder)!r} is a Delta or Hudi table, whose files include deleted rows; "
                "export it as Parquet"
            )


def _file(path: Path) -> File:
    pairs = (part.split("=", 1) for part in path.parent.parts if "=" in part[1:])
    partitions = {unquote(k): None if v == _NULL_PARTITION else unquote(v) for k, v in pairs}
    return File(str(path), path.absolute(), partitions)


def _saved(stream: IO[bytes], name: str, scratch: Path) -> File:
    """An input is read more than once, which a pipe does not allow."""
    with NamedTemporaryFile(dir=scratch, delete=False) as copy:
        shutil.copyfileobj(stream, copy)
    return File(name, Path(copy.name))
