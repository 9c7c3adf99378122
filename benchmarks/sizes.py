"""Whole jobs through each interface, on a small table, a usual one and ten times that.

The table is a prediction log that no plan was tuned to: skewed errors, rare positives, text keys of
very different sizes, NULLs, and features that are continuous or have many values.
"""

import subprocess
import sys
from collections import defaultdict
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl
import polars.selectors as cs

import dfmetrics as dm
from benchmarks.data import connect
from benchmarks.growth import TARGET
from benchmarks.markdown import Table, explain, ms
from benchmarks.timing import once
from dfmetrics import define

INTERFACES = ("Polars frame", "Polars on Parquet", "DuckDB relation", "SQL", "command on Parquet")
FEATURES = ["region", "device", "age", "price", "shop"]
ERROR = {"y_true": "demand", "y_pred": "new"}
SCORE = {"y_true": "bought", "y_score": "score"}
WINDOWS = {"time": "at", "every": "1d", "window": "28d"}


class Feature(NamedTuple):
    function: str
    arguments: dict
    # The interfaces beyond Python's that have it.
    has_command: bool = True
    sql: str | None = None


@define.metric(better="higher")
def profit(y_true: define.Binary, y_score: define.Probability, price: define.Number):
    return define.mean(define.when(y_score > 0.1, define.when(y_true, price, -1), 0))


JOBS = {
    "a user's metric, with intervals": Feature(
        "evaluate",
        {"metrics": [profit], **SCORE, "price": "price", "by": "region", "ci": 0.95},
        has_command=False,
    ),
    "three score metrics by region, with intervals": Feature(
        "evaluate",
        {"metrics": ["roc_auc", "average_precision", "log_loss"], **SCORE}
        | {"by": "region", "ci": 0.95},
        sql="""evaluate('t', ['roc_auc', 'average_precision', 'log_loss'], y_true := bought,
        y_score := score, group_by := ['region'], ci := 0.95)""",
    ),
    "AUC per shop": Feature("evaluate", {"metrics": ["roc_auc"], **SCORE, "per": "shop"}),
    "two models, clustered by shop": Feature(
        "compare",
        {"metrics": ["mae", "r2"], **ERROR, "y_pred": ["old", "new"], "cluster": "shop"},
    ),
    "two models, serial errors": Feature(
        "compare", {"metrics": ["mae"], **ERROR, "y_pred": ["old", "new"], "serial": "day"}
    ),
    "Pearson and Spearman": Feature(
        "evaluate",
        {"metrics": ["pearson", "spearman"], **ERROR, "by": "device"},
        sql="""evaluate('t', ['pearson', 'spearman'], y_true := demand, y_pred := new,
        group_by := ['device'])""",
    ),
    "multilabel F1": Feature(
        "evaluate", {"metrics": ["micro_f1", "macro_f1"], "y_true": "tags", "y_pred": "guessed"}
    ),
    "windows of MAE and R², with intervals": Feature(
        "evaluate", {"metrics": ["mae", "r2"], **ERROR, **WINDOWS, "ci": 0.95}
    ),
    "weekly windows of AUC": Feature(
        "evaluate", {"metrics": ["roc_auc"], **SCORE, **WINDOWS, "every": "1w"}
    ),
    "a summary by day and region": Feature(
        "summarize",
        {"metrics": ["mae", "r2"], **ERROR, "by": "region", "time": "at", "every": "1d"},
    ),
    "drift by week": Feature("drift", {"columns": FEATURES[:4], "time": "at", "every": "1w"}),
    "slices of MAE": Feature("find_slices", {"metric": "mae", **ERROR, "features": FEATURES}),
    "slices of AUC": Feature(
        "find_slices", {"metric": "roc_auc", **SCORE, "features": FEATURES[:3]}
    ),
    "disparity of AUC": Feature("disparity", {"metrics": ["roc_auc"], **SCORE, "by": "device"}),
    "the page for a score": Feature(
        "report", {"task": "binary", **SCORE, "features": FEATURES, "time": "at"}
    ),
}


def log(rows, seed=0):
    rng = np.random.default_rng(seed)
    logit, demand = rng.normal(-3.5, 1.3, rows), rng.gamma(2, 10, rows)
    device, age = rng.choice(3, rows, p=[0.7, 0.25, 0.05]), rng.integers(18, 90, rows)
    spread = np.where((device == 1) & (age > 60), 6, 3)
    frame = pl.DataFrame(
        {
            "second": rng.integers(365 * 86_400, size=rows),
            "region": (rng.random(rows) ** 3 * 40).astype(int),
            "device": pl.Series(["phone", "desktop", "television"]).gather(device),
            "age": age,
            "price": rng.lognormal(3, 1, rows).round(2),
            "shop": (rng.random(rows) ** 2 * (rows // 200)).astype(int),
            "demand": demand,
            "old": demand + 4 * rng.standard_t(4, rows),
            "new": demand + spread * rng.standard_t(4, rows),
            "bought": rng.logistic(size=rows) < logit,
            "score": 1 / (1 + np.exp(-logit - rng.normal(size=rows) * spread / 6)),
            "tags": rng.integers(30, size=(rows, 2)),
            "guessed": rng.integers(30, size=(rows, 2)),
        }
    )
    at = pl.lit(datetime(2023, 1, 2)) + pl.duration(seconds="second")
    return frame.with_columns(
        pl.format("sales region {}", "region").alias("region"),
        pl.when(pl.col("second") % 13 > 0).then("age").alias("age"),
        pl.col("tags", "guessed").arr.to_list(),
        at=at,
        day=at.dt.date(),
    ).drop("second")


def in_python(feature, data, reference):
    given = (data, reference) if feature.function == "drift" else (data,)
    result = getattr(dm, feature.function)(*given, **feature.arguments)
    if feature.function == "report":
        return None
    if isinstance(result, pl.DataFrame | pl.LazyFrame):
        return result.lazy().collect()
    return result.pl()


def by_command(feature, folder):
    words = [feature.function.removeprefix("find_"), folder / "log.parquet"]
    for name, value in feature.arguments.items():
        listed = ",".join(value) if isinstance(value, list) else str(value)
        words += [f"--{name.replace('_', '-')}", listed]
    words += ["--reference", folder / "past.parquet"] * (feature.function == "drift")
    output = folder / ("page.html" if feature.function == "report" else "result.parquet")
    command = [sys.executable, "-m", "dfmetrics", *words, "--output", output]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return None if feature.function == "report" else pl.read_parquet(output)


def runs(rows, folder):
    """For each interface, what runs a feature."""
    frames, con = {"log": log(rows), "past": log(rows // 10, seed=1)}, connect()
    for (name, frame), table in zip(frames.items(), ("t", "past"), strict=True):
        frame.write_parquet(folder / f"{name}.parquet", compression="snappy")
        con.from_arrow(frame.to_arrow()).create(table)
    scans = [pl.scan_parquet(folder / f"{name}.parquet") for name in frames]
    sources = [frames.values(), scans, [con.table("t"), con.table("past")]]
    found = [partial(in_python, data=data, reference=past) for data, past in sources]
    found += [lambda each: con.sql(f"FROM {each.sql}").pl(), partial(by_command, folder=folder)]
    return dict(zip(INTERFACES, found, strict=True))


def _timed(run, feature):
    """Seconds, and the sum of each column of fractions, by which results are compared."""
    seconds, result = once(partial(run, feature))
    if seconds < 1:
        seconds = min(seconds, once(partial(run, feature))[0])
    return seconds, [] if result is None else result.select(cs.float().sum()).row(0)


def sizes(settings):
    counts = [10_000, settings.scaled(1_000_000), settings.scaled(10_000_000)]
    chosen = {title: each for title, each in JOBS.items() if settings.only.search(title)}
    seconds, faults = defaultdict(list), {}
    for rows in counts if chosen else ():
        with TemporaryDirectory() as folder:
            interfaces = runs(rows, Path(folder))
            for title, feature in chosen.items():
                lacking = {"SQL": not feature.sql, "command on Parquet": not feature.has_command}
                expected = None
                for name, run in interfaces.items():
                    if lacking.get(name):
                        continue
                    try:
                        elapsed, sums = _timed(run, feature)
                    except Exception as error:
                        explain(f"{title}, {name}", error)
                        faults[title, name] = "fails"
                        continue
                    seconds[title, name].append(elapsed)
                    expected = sums if expected is None else expected
                    if len(sums) != len(expected) or not np.allclose(sums, expected, 1e-6):
                        faults[title, name] = "differs"

    caption = (
        f"The time on {', '.join(f'{rows:,}' for rows in counts)} rows of a prediction log, with "
        f"no peer. The target for the last step is {TARGET}, which is n log n. The command's times "
        "include starting Python."
    )
    with Table("Features by size", caption, "job", *INTERFACES) as table:

        def cell(key):
            if key in faults or key not in seconds:
                return table.fault(faults[key]) if key in faults else ""
            *_, usual, large = seconds[key]
            return table.judge(" → ".join(map(ms, seconds[key])), large / usual <= TARGET)

        for title in chosen:
            table.row(title, *(cell((title, name)) for name in INTERFACES))
