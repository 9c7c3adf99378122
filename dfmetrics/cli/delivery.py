"""Sends a result to standard output or a file, and sets the exit code from its requirements."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from typer import Exit

from dfmetrics.cli.formats import WRITERS, printable
from dfmetrics.cli.options import Output
from dfmetrics.cli.requirements import Requirement

# Our columns that say what a row is about.
_SUBJECTS = ("slice", "query", "model", "metric", "label", "y_true", "y_pred")
_SUFFIXES = {".txt": "table", ".csv": "csv", ".json": "json", ".parquet": "parquet"}


class Delivery:
    """Made before the work starts, so that a mistake in its options costs no time."""

    def __init__(self, options: Output, inputs: Sequence[Path]) -> None:
        self.requirements = [Requirement(text) for text in options.require or []]
        self.path = path = options.output
        chosen = options.format or (_SUFFIXES.get(path.suffix.lower()) if path else "table")
        if path is None:
            if chosen == "parquet" and sys.stdout.isatty():
                raise ValueError("Parquet is not for a terminal; pass --output, or redirect it")
        elif path.exists() and any(map(path.samefile, inputs)):
            raise ValueError(f"--output {str(path)!r} is an input; choose another file")
        elif not (path.is_file() if path.exists() else path.parent.is_dir()):
            raise ValueError(f"--output {str(path)!r} must be a file in a folder that exists")
        if chosen is None:
            raise ValueError(f"pass --format, or end --output in one of {', '.join(_SUFFIXES)}")
        self.write = WRITERS[chosen]

    def send(self, result: Any, by: Sequence[str] = ()) -> None:
        result = result.flatten()
        keys = [name for name in result.column_names if name in (*by, *_SUBJECTS)]
        failures = [line for each in self.requirements for line in each.failures(result, keys)]
        content = self.write(result, keys)
        if self.path is None:
            print_bytes(content)
        else:
            _replace(self.path.resolve(), content)
        for line in failures:
            print(f"dfmetrics: {printable(line)}", file=sys.stderr)
        if failures:
            raise Exit(1)


def print_bytes(content: bytes) -> None:
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # A reader such as `head` has had enough. That must not look like a failed requirement.
        sys.stdout = None


def _replace(path: Path, content: bytes) -> None:
    with TemporaryDirectory(dir=path.parent, prefix=".dfmetrics-") as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(content)
        draft.replace(path)
