"""Summaries that earlier releases stored still stack with new ones, and roll up.

Each case is a file of rows, with its request in the file's metadata, and a file of their summary.
Running this module adds cases for metrics that have none. Never write a case again.
"""

import json
from functools import partial
from pathlib import Path

import polars as pl
import pytest

import dfmetrics as dm
from tests.test_summaries import profit_of
from tests.test_summary_laws import MERGING, batches, faults, request_for

FOLDER = Path(__file__).parent / "stored" / "summaries"
CASES = sorted(path.name.removesuffix(".rows.parquet") for path in FOLDER.glob("*.rows.parquet"))


def stored_request(case):
    return json.loads(pl.read_parquet_metadata(FOLDER / f"{case}.rows.parquet")["request"])


def arguments(request):
    def function(name):
        return profit_of(3) if name == "profit" else getattr(dm, name)

    metrics = {
        t: partial(function(name), **options) for t, (name, options) in request["calls"].items()
    }
    return {"metrics": metrics, **request["columns"]}


@pytest.mark.parametrize("case", CASES)
def test_a_stored_summary_stacks_with_a_new_one(case):
    request = stored_request(case)
    rows, stored = (
        pl.read_parquet(FOLDER / f"{case}.{kind}.parquet") for kind in ("rows", "summary")
    )
    new = dm.summarize(rows.head(20), **arguments(request), by="part")
    found = dm.rollup(pl.concat([stored, new]), ci=request["ci"])
    wanted = dm.evaluate(pl.concat([rows, rows.head(20)]), **arguments(request), ci=request["ci"])
    assert not faults(found, wanted, request["calls"])


def test_the_cases_are_there():
    assert "own" in CASES and len(CASES) > 20


def add_case(case, rows, calls, columns, ci):
    request = {"calls": calls, "columns": columns, "ci": ci}
    rows = rows.with_columns(part=pl.int_range(pl.len()) % 2)
    rows.write_parquet(FOLDER / f"{case}.rows.parquet", metadata={"request": json.dumps(request)})
    summary = dm.summarize(rows, **arguments(request), by="part")
    summary.write_parquet(FOLDER / f"{case}.summary.parquet")


def add_missing_cases():
    for sample in MERGING:
        stem = str(sample).replace(" ", "-")
        cases = [case for case in CASES if case.rpartition("-")[0] == stem]
        held = {title for case in cases for title in stored_request(case)["calls"]}
        rows = sample.frame.head(30) if sample.per_row else sample.frame.filter(g="base")
        rows = rows.filter(~pl.col("g").str.starts_with("nan")).drop("g")
        new = [(ci, [c for c in calls if str(c) not in held]) for ci, calls in batches(sample)]
        for number, (ci, calls) in enumerate((each for each in new if each[1]), len(cases) + 1):
            columns = {k: v for k, v in request_for(sample, calls).items() if k != "metrics"}
            named = {str(call): (call.name, call.options) for call in calls}
            add_case(f"{stem}-{number}", rows, named, columns, ci)
    if "own" not in CASES:
        rows = pl.select(i=pl.int_range(40)).with_columns(
            y=pl.col("i") % 3 == 0, s=pl.col("i").sin()
        )
        columns = {"y_true": "y", "y_score": "s", "amount": "i", "threshold": 0.1}
        add_case("own", rows, {name: (name, {}) for name in ("profit", "mcc")}, columns, 0.9)


if __name__ == "__main__":
    add_missing_cases()
