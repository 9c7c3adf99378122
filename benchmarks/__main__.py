"""The command line."""

import argparse
import os
import platform
import re
import sys
import warnings
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    bounds,
    drift,
    failures,
    growth,
    inputs,
    intervals,
    memory,
    over_time,
    sizes,
    sorts,
    spark,
    speed,
    startup,
)
from benchmarks.data import FULL, Settings
from benchmarks.markdown import FAULTS

SUITES = {
    suite.__name__: suite
    for suite in (
        *(speed.grid, speed.shapes, sorts.sorts, speed.catalogue, speed.vectors, speed.reports),
        inputs.inputs,
        *(intervals.intervals, over_time.over_time, drift.drift, failures.failures),
        *(sizes.sizes, bounds.bounds),
        *(memory.memory, growth.growth, startup.startup, spark.spark),
    )
}
PACKAGES = (
    "dfmetrics polars duckdb polarbearings polars-ds rapidstats scikit-learn pandas numpy "
    "pytrec-eval-terrier ranx chdb utilsforecast fairlearn sliceline"
)
LEGEND = (
    "Times are in ms: the best of ten runs under 0.1 s, of three under 1 s, and of two under 10 s. "
    "A slower job runs once, as does a peer far behind another. A multiple of the limit or of the "
    "estimate is from the best of 3 to 15 further runs, in which both jobs take turns. Results "
    "are checked to be equal before a time counts. **Bold** misses its target."
)


def hardware():
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    cores = len(os.sched_getaffinity(0)) if info.exists() else os.cpu_count()
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    processor = model[1] if model else platform.machine()
    return f"{processor}, {cores} cores, {gigabytes:.0f} GB, {platform.system()}"


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description="Prints Markdown tables.")
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; by default all but spark")
    add("--rows", type=int, default=FULL, help="the grid's rows; other suites scale with it")
    add("--only", type=re.compile, default="", metavar="REGEX", help="cases whose name matches")
    add("--groups", type=int, nargs="+", default=[1, 100, 100_000], help="the grid's group counts")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no suite {unknown.pop()}; choose from {', '.join(SUITES)}")
    if min(options.rows, *options.groups) < 1:
        parser.error("--rows and --groups must be positive")

    # Peers warn once for each group in which a metric is undefined.
    warnings.simplefilter("ignore")
    sys.stdout.reconfigure(line_buffering=True)
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES.split())
    print(f"{hardware()}. Python {platform.python_version()}, {versions}.\n\n{LEGEND}")
    for name in options.suites or [name for name in SUITES if name != "spark"]:
        SUITES[name](Settings(options.rows, options.groups, options.only))
    sys.exit(f"dfmetrics failed or disagreed with itself in {len(FAULTS)} cells" if FAULTS else 0)


if __name__ == "__main__":
    main()
