"""A summary that one engine made rolls up in another, and no session's zone moves a period."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import dfmetrics as dm

pytestmark = pytest.mark.warehouse
WAREHOUSES = ["postgres-live", "clickhouse-live", "spark-live"]
METRICS = ["r2", "max_error", "macro_f1", "roc_auc"]
COLUMNS = {"y_true": "y", "y_score": "score", "y_pred": "p", "weight": "w"}


@pytest.fixture(scope="module")
def log():
    rng, n = np.random.default_rng(0), 120
    y = rng.integers(0, 2, n)
    times = [datetime(2024, 1, 1) + timedelta(days=day) for day in rng.random(n) * 3]
    score = (y + rng.normal(size=n)).round(1)
    columns = {"y": y, "score": score, "p": (score > 0.5).astype(int), "w": rng.random(n)}
    return pl.DataFrame({"ts": times, **columns})


@pytest.mark.parametrize("name", WAREHOUSES)
def test_summaries_cross_between_engines(start, name, log):
    engine, daily = start(name), {"time": "ts", "every": "1d"}
    theirs = engine.call(dm.summarize, log.head(70), METRICS, **COLUMNS, **daily)
    ours = dm.summarize(log.tail(-70), METRICS, **COLUMNS, **daily)
    summary = pl.concat([theirs, ours.cast({"ts": pl.Date})])

    later = {"metrics": ["r2", "roc_auc"], **daily, "window": "2d", "ci": 0.9}
    found = engine.call(dm.rollup, summary, **later)
    wanted = dm.evaluate(log, **COLUMNS, **later).cast({"ts": pl.Date})
    assert found["roc_auc_bound"].max() < 1e-9
    assert_frame_equal(found.drop("roc_auc_bound"), wanted, rel_tol=1e-7)
    wanted = dm.evaluate(log, METRICS, **COLUMNS)
    assert_frame_equal(dm.rollup(summary).drop("roc_auc_bound"), wanted, rel_tol=1e-7)


@pytest.mark.parametrize(
    ("name", "setting", "instant"),
    [
        ("postgres-live", "SET TIME ZONE '{}'", "TO_TIMESTAMP(seconds)"),
        ("clickhouse-live", "SET session_timezone = '{}'", "toDateTime(seconds, 'Asia/Tokyo')"),
        ("spark-live", "SET TIME ZONE '{}'", "TIMESTAMP_SECONDS(seconds)"),
    ],
)
def test_instants_are_cut_in_utc(start, name, setting, instant):
    first = int(datetime(2024, 3, 31, tzinfo=UTC).timestamp())
    frame = pl.DataFrame({"seconds": range(first, first + 48 * 3600, 3600), "y": 1.0})
    engine, request = start(name), {"y_true": "y", "y_pred": "y", "time": dm.sql(instant)}
    engine.execute(setting.format("Europe/Paris"))
    try:
        found = engine.evaluate(frame, "mae", **request, every="1d", window="2d")
    finally:
        engine.execute(setting.format("UTC"))
    assert found["n"].to_list() == [24, 48]
    assert [day.day for day in found[instant]] == [31, 1]
