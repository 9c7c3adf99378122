"""The DuckDB connection that does a command's work, and shows its progress."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

QUIET_SECONDS = 1.0


@contextmanager
def connect(database: Path | None = None) -> Iterator[DuckDBPyConnection]:
    """A connection to a file, read-only, or else to memory."""
    import duckdb

    # An absolute path cannot be taken for a URL.
    path = ":memory:" if database is None else str(database.absolute())
    with (
        TemporaryDirectory(prefix="dfmetrics-") as spill,
        duckdb.connect(
            path,
            read_only=database is not None,
            config={"temp_directory": spill, "autoinstall_known_extensions": False},
        ) as con,
    ):
        # A condition on times must keep the same rows on every machine.
        con.execute("SET TimeZone = 'UTC'")
        con.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
        with _progress(con) if sys.stderr.isatty() else nullcontext():
            yield con


@contextmanager
def _progress(con: DuckDBPyConnection) -> Iterator[None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    done = Event()
    parts = BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bar = Progress("Working", *parts, console=Console(stderr=True), transient=True)
    task = bar.add_task("")

    def follow() -> None:
        if not done.wait(QUIET_SECONDS):
            with bar:
                while not done.wait(0.1):
                    bar.update(task, completed=min(max(con.query_progress(), 0), 99))

    follower = Thread(target=follow)
    follower.start()
    try:
        yield
    finally:
        done.set()
        follower.join()
