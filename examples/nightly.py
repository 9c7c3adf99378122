"""A nightly job: add one day's summary, gate on the trailing week, and draw it.

    python nightly.py demo          writes a log in the current folder, and plays its 21 nights
    python nightly.py 2024-05-21    one night; it exits with 1 if the gate fails

The log has a folder for each day, such as log/day=2024-05-21. A night reads only its own, and
rolls up the stored summaries. Run a night again when its labels come late: its file is replaced.
In the demo's log, the model gets worse from 15 May.
"""

import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl

import dfmetrics as dm
from dfmetrics import plot

LOG, SUMMARIES, CHART = Path("log"), Path("summaries"), Path("trailing.html")
LARGEST_MAE = 1.0


def add_summary(day):
    rows = pl.scan_parquet(LOG, hive_partitioning=True).filter(pl.col("day") == day)
    summary = dm.summarize(
        rows, ["mae", "r2"], y_true="demand", y_pred="forecast", by="day"
    ).collect()
    if summary.is_empty():
        sys.exit(f"The log has no rows for {day}.")
    SUMMARIES.mkdir(exist_ok=True)
    summary.write_parquet(SUMMARIES / f"{day}.parquet")


def night(day):
    """Whether the week that ends with this day passes the gate."""
    add_summary(day)
    stored = pl.read_parquet(SUMMARIES / "*.parquet")
    trailing = dm.rollup(stored, time="day", every="1d", window="7d", ci=0.95)
    plot.over_time(trailing).save(CHART)

    week = trailing.row(by_predicate=pl.col("day") == day, named=True)
    # A week passes only if its whole interval does. One with no labels has none.
    passes = week["mae_high"] is not None and week["mae_high"] < LARGEST_MAE
    print(f"{day}: MAE {week['mae']} on {week['n']} rows {'passes' if passes else 'FAILS'}")
    return passes


def write_demo_log():
    random = np.random.default_rng(0)
    days = [date(2024, 5, 1) + timedelta(number) for number in range(21)]
    LOG.mkdir()
    for day in days:
        demand = random.normal(20, 4, 500)
        error = random.normal(0, 1 if day < date(2024, 5, 15) else 1.6, 500)
        folder = LOG / f"day={day}"
        folder.mkdir()
        rows = pl.DataFrame({"demand": demand, "forecast": demand + error})
        rows.write_parquet(folder / "part.parquet")
    return days


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["demo"]:
            for day in write_demo_log():
                night(day)
        case [day]:
            sys.exit(0 if night(date.fromisoformat(day)) else 1)
        case _:
            sys.exit(__doc__)
