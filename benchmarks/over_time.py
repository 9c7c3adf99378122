"""Trailing windows: beside the same report by day, and from a summary. Also a summary's memory."""

import tempfile
from datetime import date
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

import dfmetrics as dm
from benchmarks.data import FULL, generate, kind_of
from benchmarks.markdown import Table, ms
from benchmarks.memory import peak_cells, report_peak
from benchmarks.timing import Job, measure, multiple
from dfmetrics.metrics.catalogue import METRICS

NAMES = ("mae", "r2", "f1_score", "macro_f1")
ENGINES = ("Polars", "DuckDB")
DAILY = {"time": "day", "every": "1d"}
WINDOWS = DAILY | {"window": "28d"}


def year_of(name, rows, seed=0):
    """A metric's columns, in rows that are in order of their day."""
    frame = generate(kind_of(METRICS[name]), rows, 1, seed=seed).select(METRICS[name].columns)
    days = pl.int_range(pl.len()) * 365 // rows
    return frame.with_columns(day=pl.lit(date(2023, 1, 1)) + pl.duration(days=days))


def columns_of(name):
    return {column: column for column in METRICS[name].columns}


def held_by(engine, frame):
    """The frame as an engine's own table, and what runs a result."""
    if engine == "Polars":
        return frame, lambda result: result
    con = duckdb.connect()
    con.from_arrow(frame.to_arrow()).create("t")
    return con.table("t"), lambda result: result.pl()


def _cells(table, engine, name, frame):
    data, run = held_by(engine, frame)
    summary, _ = held_by(engine, dm.summarize(frame, name, **columns_of(name), **DAILY))

    def values(result):
        return result.drop("day")

    by_day = Job(lambda: run(dm.evaluate(data, name, **columns_of(name), **DAILY)))
    windows = Job(lambda: run(dm.evaluate(data, name, **columns_of(name), **WINDOWS)), values)
    rolled = Job(lambda: run(dm.rollup(summary, **WINDOWS)), values)
    (seconds, expected), (from_summary, found) = measure(windows), measure(rolled)
    if not np.allclose(found, expected, 1e-9, 1e-12, equal_nan=True):
        return [table.fault("differs")] * 2
    slower, faster = multiple(windows, by_day), seconds / from_summary
    of_rows = table.ratio("multiple of the report by day", f"{engine}, rows", slower)
    of_summary = table.ratio("speed-up from a summary", f"{engine}, summary", faster)
    return [
        table.judge(f"{ms(seconds)} ({of_rows})", slower <= 2),
        table.judge(f"{ms(from_summary)} ({of_summary})", faster >= 20),
    ]


def trailing_windows(names, rows):
    caption = (
        f"365 windows of 28 days over {rows:,} rows. From the rows, the brackets hold the multiple "
        "of the same report by day, with a target of 2. From a summary, they hold the speed-up "
        "over the rows, with a target of 20."
    )
    headings = [f"{engine}, {source}" for engine in ENGINES for source in ("rows", "summary")]
    with Table("Trailing windows", caption, "metric", *headings) as table:
        for name in names:
            frame = year_of(name, rows)
            table.row(name, *(x for engine in ENGINES for x in _cells(table, engine, name, frame)))


def summarised(engine, folder, name):
    files = f"{folder}/*.parquet"
    data = pl.scan_parquet(files) if engine == "Polars" else duckdb.read_parquet(files)
    summary = dm.summarize(data, name, **columns_of(name), **DAILY)
    return summary.collect() if engine == "Polars" else summary.pl()


def summary_memory(names, rows):
    caption = (
        f"Peak RSS of a process that summarises {rows:,} rows of Parquet by day, with its time in "
        "brackets. The target is 1 GB."
    )
    with Table("Memory of a summary", caption, "metric", *ENGINES) as table:
        for name in names:
            with tempfile.TemporaryDirectory() as folder:
                for start in range(0, rows, FULL):
                    part = year_of(name, min(FULL, rows - start), seed=start)
                    part.write_parquet(Path(folder, f"{start}.parquet"), compression="snappy")
                arguments = {"folder": folder, "name": name}
                alike = partial(np.allclose, rtol=1e-7)
                table.row(name, *peak_cells(table, __name__, ENGINES, arguments, 1, alike))


def over_time(settings):
    trailing_windows([name for name in NAMES if settings.only.search(name)], settings.rows)
    summary_memory([n for n in (*NAMES, "roc_auc") if settings.only.search(n)], 10 * settings.rows)


if __name__ == "__main__":
    report_peak(summarised, dm.rollup)
