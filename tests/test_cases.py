"""Worked examples and edge cases, each with its right value."""

import json
import math
from pathlib import Path

import polars as pl
import pytest

from dfmetrics.metrics.catalogue import METRICS
from tests.test_laws import close

FILES = sorted(Path(__file__).with_name("cases").glob("*.json"))
CASES = [case for file in FILES for case in json.loads(file.read_text())]
DTYPES = {"List(Float64)": pl.List(pl.Float64)}


def decoded(value):
    return math.nan if value == "NaN" else value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(engine, case):
    metric, options = METRICS[case["metric"]], case.get("options", {})
    dtypes = {n: DTYPES.get(t) or getattr(pl, t) for n, t in case.get("dtypes", {}).items()}
    columns = {name: list(map(decoded, values)) for name, values in case["columns"].items()}
    frame, expected = pl.DataFrame(columns, schema_overrides=dtypes), decoded(case["expected"])
    if metric.per_row and not engine.per_row:
        expected = {"error": "no exact form"}
    if isinstance(expected, dict):
        with pytest.raises(Exception, match=f"dfmetrics[^\n]*{expected['error']}"):
            engine.one(frame, metric.name, **options)
    else:
        assert close(engine.one(frame, metric.name, **options), expected)
