"""Sends a result to standard output or a file, and sets the exit code from its requirements."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from typer import Exit

from dfmetrics.cli.formats import WRITERS
from dfmetrics.cli.options import Output
from dfmetrics.cli.requirements import Requirement
from dfmetrics.errors import printable

# Our columns that say what a row is about.
_SUBJECTS = ("slice", "query", "model", "metric", "column", "label", "y_true", "y_pred")
_SUFFIXES = {
    ".txt": "table",
    ".csv": "csv",
    ".json": "json",
    ".parquet": "parquet",
    ".md": "markdown",
}


class Delivery:
    """Made before the work starts, so that a mistake in its options costs no time."""

    def __init__(self, options: Output, inputs: Sequence[Path]) -> None:
        self.requirements = [Requirement(text) for text in options.require or []]
        self.path = path = options.output
        chosen = options.format or (_SUFFIXES.get(path.suffix.lower()) if path else "table")
        if path is None:
            if chosen == "parquet" and sys.stdout.isatty():
                raise ValueError("Parquet is not for a terminal; pass --output, or redirect it")
        else:
            check_output(path, inputs)
        if chosen is None:
            raise ValueError(f"pass --format, or end --output in one of {', '.join(_SUFFIXES)}")
        self.write = WRITERS[chosen]

    def send(
        self,
        result: Any,
        by: Sequence[str] = (),
        period: str | None = None,
        *,
        latest: bool = False,
        instead: Any = None,
    ) -> None:
        """`period` names the column of periods, of which `latest` keeps only the last.

        With `instead`, the result is only judged, and that table is written.
        """
        result = (_latest(result, period) if latest else result).flatten()
        keys = [name for name in result.column_names if name in (*by, period, *_SUBJECTS)]
        failures = [line for each in self.requirements for line in each.failures(result, keys)]
        content = self.write(result if instead is None else instead, keys)
        if self.path is None:
            print_bytes(content)
        else:
            replace_file(self.path.resolve(), content)
        for line in failures:
            print(f"dfmetrics: {printable(line)}", file=sys.stderr)
        if failures:
            raise Exit(1)


def _latest(result: Any, period: str | None) -> Any:
    import pyarrow.compute as pc  # type: ignore[import-untyped, unused-ignore]

    if period is None:
        raise ValueError("--latest keeps the last period; pass --time and --every as well")
    return result.filter(pc.equal(result[period], pc.max(result[period])))


def check_output(path: Path, inputs: Sequence[Path]) -> None:
    target, option = path.resolve(), f"--output {str(path)!r}"
    for each in filter(Path.exists, inputs):
        if target.exists() and target.samefile(each):
            raise ValueError(f"{option} is an input; choose another file")
        if target.is_relative_to(each.resolve()):
            raise ValueError(f"{option} would become part of the input; choose another folder")
    if not (target.is_file() if target.exists() else target.parent.is_dir()):
        raise ValueError(f"{option} must be a file in a folder that exists")
    if not all(os.access(each, os.W_OK) for each in (target, target.parent) if each.exists()):
        raise ValueError(f"{option} or its folder is read-only; choose another file")


def print_bytes(content: bytes) -> None:
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # A reader such as `head` has had enough. That must not look like a failed requirement.
        sys.stdout = None


def replace_file(path: Path, content: bytes) -> None:
    with TemporaryDirectory(dir=path.parent, prefix=".dfmetrics-") as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(content)
        if path.exists():
            _copy_permissions(path, draft)
        draft.replace(path)


def _copy_permissions(old: Path, new: Path) -> None:
    if sys.platform != "win32":
        status = old.stat()
        # Apart, as anyone may choose among their groups, but only root may give a file away.
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(PermissionError):
                os.chown(new, owner, group)
    # Unlike `copymode`, this brings an access control list along, but also the old times.
    shutil.copystat(old, new)
    new.touch()
