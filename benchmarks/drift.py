"""Drift of ten columns, beside Evidently's PSI.

Evidently needs pandas 2, so it runs in the interpreter that EVIDENTLY_PYTHON names.
"""

import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import polars as pl

import dfmetrics as dm
from benchmarks.data import FULL
from benchmarks.markdown import Table, explain, ms
from benchmarks.memory import peak_cells, report_peak
from benchmarks.timing import Job, measure, same

NUMBERS, CATEGORIES = [f"x{i}" for i in range(8)], ["c0", "c1"]
COLUMNS = NUMBERS + CATEGORIES
TARGET = 20
ENGINES = ("Polars", "DuckDB")
STREAMED = ["x0", "x1", "c0"]


def sample(rows, seed):
    rng = np.random.default_rng(seed)
    numbers = {name: rng.normal(seed / 10, size=rows) for name in NUMBERS}
    codes = {name: rng.integers(20, size=rows) for name in CATEGORIES}
    return pl.DataFrame(numbers | codes).with_columns(
        pl.format("kind {}", c).alias(c) for c in CATEGORIES
    )


def evidently(current, reference):
    """Its seconds, and its PSI of each column."""
    python = os.environ.get("EVIDENTLY_PYTHON")
    if python is None:
        return None, None
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("current", "reference")]
        for frame, path in zip((current, reference), paths, strict=True):
            frame.write_parquet(path)
        command = [python, "-P", Path(__file__).with_name("evidently_psi.py"), *paths]
        try:
            printed = subprocess.check_output(command, env=os.environ | {"DO_NOT_TRACK": "1"})
        except (OSError, subprocess.CalledProcessError) as error:
            explain("Evidently", error)
            return None, None
    return json.loads(printed.splitlines()[-1])


def jobs(current, reference):
    con = duckdb.connect()
    for name, frame in {"now": current, "past": reference}.items():
        con.from_arrow(frame.to_arrow()).create(name)

    def psi(result):
        return result.select("psi")

    return {
        "Polars": Job(lambda: dm.drift(current, reference, COLUMNS), psi),
        "DuckDB": Job(lambda: dm.drift(con.table("now"), con.table("past"), COLUMNS).pl(), psi),
    }


def beside_evidently(rows):
    caption = (
        f"Eight columns of numbers and two of categories, in {rows:,} current rows. In brackets is "
        f"the speed-up, with a target of {TARGET}. Evidently gives PSI alone, and cuts numbers "
        "into bins of equal width, so only the categories' values are checked against it."
    )
    with Table("Drift", caption, "reference rows", "Evidently", "Polars", "DuckDB") as table:
        for reference_rows in (rows, rows // 10):
            sides = sample(rows, 1), sample(reference_rows, 0)
            peer, theirs = evidently(*sides)
            results = {name: measure(job) for name, job in jobs(*sides).items()}
            cells = []
            for name, (seconds, values) in results.items():
                if not same(results["Polars"][1], values):
                    cells.append(table.fault("differs"))
                elif peer is None:
                    cells.append(ms(seconds))
                elif not np.allclose(values[len(NUMBERS) :, 0], theirs[len(NUMBERS) :], 1e-7):
                    cells.append(table.judge("differs from the peer", False))
                else:
                    ratio = table.ratio("speed-up", name, peer / seconds)
                    cells.append(table.judge(f"{ms(seconds)} ({ratio})", peer / seconds >= TARGET))
            table.row(f"{reference_rows:,}", "not run" if peer is None else ms(peer), *cells)


def of_files(engine, folder):
    read = pl.scan_parquet if engine == "Polars" else duckdb.read_parquet
    result = dm.drift(read(f"{folder}/now*.parquet"), read(f"{folder}/past.parquet"), STREAMED)
    return (result.collect() if engine == "Polars" else result.pl()).select("psi", "ks")


def drift_memory(rows):
    caption = (
        "Peak RSS of a process that compares two columns of numbers and one of categories, in "
        "Parquet, with its time in brackets. The target is 1 GB."
    )
    table = Table("Memory of drift", caption, "current rows", "reference rows", *ENGINES)
    with table, TemporaryDirectory() as folder:
        sample(rows // 100, 0).select(STREAMED).write_parquet(Path(folder, "past.parquet"))
        part = sample(min(FULL, rows), 1).select(STREAMED)
        for start in range(0, rows, FULL):
            path = Path(folder, f"now{start}.parquet")
            part.head(rows - start).write_parquet(path, compression="snappy")
        cells = peak_cells(table, __name__, ENGINES, {"folder": folder}, 1)
        table.row(f"{rows:,}", f"{rows // 100:,}", *cells)


def drift(settings):
    if settings.only.search("drift beside Evidently"):
        beside_evidently(settings.scaled(1_000_000))
    if settings.only.search("drift memory"):
        drift_memory(10 * settings.rows)


if __name__ == "__main__":
    report_peak(of_files)
