"""Peak memory. Each case runs in a process of its own, which imports no peer."""

import json
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.data import FULL, KEY, connect, generate, kind_of
from benchmarks.markdown import Table, explain, ms
from benchmarks.ours import Call, evaluate, expression, in_duckdb, in_polars, macro
from benchmarks.timing import matrix, once, same
from dfmetrics.metrics.catalogue import METRICS

ENGINES = ("Polars lazy", "DuckDB")


def cases(rows):
    """The title, rows, groups, target in GB, engines, and the arguments of `work`."""
    report = {"names": ["mae", "rmse", "r2", "bias"], "report": True}
    yield "regression report", 10 * rows, 100, 1, ENGINES, report
    limited = {"names": ["roc_auc"], "report": True, "memory_limit": "2GB"}
    yield "roc_auc report, memory_limit=2GB", 10 * rows, 1, None, ENGINES[1:], limited
    for name in ("roc_auc", "macro_f1"):
        for groups in (1, 100_000):
            yield name, rows, groups, 4, ENGINES, {"names": [name]}


def write(folder, name, rows, groups):
    """Parquet files of one metric's columns, made a part at a time."""
    metric = METRICS[name]
    for start in range(0, rows, FULL):
        frame = generate(kind_of(metric), min(FULL, rows - start), groups, seed=start)
        frame = frame.select(*metric.columns, *[KEY] * (groups > 1))
        frame.write_parquet(Path(folder, f"{start}.parquet"), compression="snappy")


def work(engine, folder, by, names, report=False, **config):
    calls, files = [Call(name) for name in names], f"{folder}/*.parquet"
    if engine == "DuckDB":
        con = connect(temp_directory=f"{folder}/spill", **config)
        con.read_parquet(files).create_view("t")
        if report:
            return evaluate(con.view("t"), calls, by).pl()
        return in_duckdb(con, by, map(macro, calls))
    frame = pl.scan_parquet(files)
    if report:
        return evaluate(frame, calls, by).collect()
    return in_polars(frame, by, map(expression, calls))


def peak():
    """In bytes. On Linux `ru_maxrss` would include the parent's peak."""
    if sys.platform == "linux":
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def measured(table, module, arguments, target):
    """Runs a module that ends in `report_peak`. Gives its cell, and its values if it finished."""
    command = [sys.executable, "-m", module, json.dumps(arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        problem = ChildProcessError(f"status {done.returncode} {done.stderr[-250:]}")
        explain(arguments["engine"], problem)
        return table.fault("fails"), None
    seconds, size, values = json.loads(done.stdout)
    text = f"{size / 1e9:.2f} GB ({ms(seconds)})"
    return table.judge(text, target is None or size / 1e9 < target), np.array(values)


def report_peak(work, read=lambda result: result):
    """The other side of `measured`. `read` runs after the peak is taken."""
    seconds, result = once(lambda: work(**json.loads(sys.argv[1])))
    print(json.dumps([seconds, peak(), matrix(read(result)).tolist()]))


def peak_cells(table, module, engines, arguments, target, alike=same):
    """A cell for each engine, if their values agree."""
    runs = [measured(table, module, {"engine": each, **arguments}, target) for each in engines]
    first, *others = [values for _, values in runs if values is not None] or [None]
    agree = all(alike(first, values) for values in others)
    return [cell if agree else table.fault("differs") for cell, _ in runs]


def memory(settings):
    caption = (
        "Peak RSS of a process that reads Parquet, with its time in brackets. A report is "
        "`evaluate`; the rest are expressions and macros."
    )
    with Table("Memory", caption, "case", "rows", "groups", "target", *ENGINES) as table:
        for title, rows, groups, target, engines, arguments in cases(settings.rows):
            if settings.only.search(title):
                with tempfile.TemporaryDirectory() as folder:
                    write(folder, arguments["names"][0], rows, groups)
                    place = {"folder": folder, "by": [KEY] * (groups > 1)}
                    cells = peak_cells(table, __name__, engines, arguments | place, target)
                    cells = [""] * (len(ENGINES) - len(engines)) + cells
                    goal = f"{target} GB" if target else "finishes"
                    table.row(title, f"{rows:,}", f"{groups:,}", goal, *cells)


if __name__ == "__main__":
    report_peak(work)
