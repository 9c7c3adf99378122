"""`time`, `every` and `window`. The rows of each window are picked out in plain Python."""

from datetime import UTC, date, datetime, timedelta

import duckdb
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import dfmetrics as dm

FIRST = datetime(2024, 2, 25)
MAE = {"metrics": "mae", "y_true": "y", "y_pred": "a", "time": "ts"}


@pytest.fixture(scope="module")
def log():
    """Nine days over a leap day, of which the fourth has no rows."""
    rng, n = np.random.default_rng(0), 600
    days, y = rng.choice([0, 1, 2, 4, 5, 6, 7, 8], n), rng.integers(0, 2, n)
    times = [FIRST + timedelta(days=int(day) + rng.random()) for day in days]
    scores = {name: (y + rng.normal(size=n)).round(2) for name in "ab"}
    others = {"g": rng.integers(0, 2, n), "user": rng.integers(0, 25, n), "w": rng.random(n)}
    return pl.DataFrame({"ts": times, "y": y, **scores, **others})


def window_by_window(log, report):
    day = pl.col("ts").dt.date()
    return pl.concat(
        report(log.filter(day.is_between(end - timedelta(days=2), end))).with_columns(ts=end)
        for end in log.select(day.unique()).to_series()
    )


def assert_same(found, wanted):
    found = found.with_columns(pl.col("ts").cast(pl.Date))
    keys = [name for name in ("g", "ts", "model", "metric") if name in found.columns]
    assert_frame_equal(
        found.sort(keys), wanted.select(found.columns).sort(keys), check_dtypes=False, rel_tol=1e-7
    )


REQUESTS = {
    "sums": {"metrics": ["mae", "r2"], "y_pred": "a", "ci": 0.9, "weight": "w"},
    "classes": {"metrics": ["f1_score", "macro_f1"], "y_score": "a", "threshold": 0.5, "ci": 0.9},
    "orders": {"metrics": ["roc_auc", "median_ae"], "y_score": "a", "y_pred": "a"},
    "units": {"metrics": "rmse", "y_pred": "a", "per": "user", "ci": 0.9},
    "clusters": {"metrics": "mae", "y_pred": "a", "cluster": "user", "ci": 0.9},
    "serial": {"metrics": "mae", "y_pred": "a", "serial": "ts", "ci": 0.9},
}
WINDOWS = {"time": "ts", "every": "1d", "window": "3d"}


@pytest.mark.parametrize("kind", REQUESTS)
def test_a_window_is_evaluate_on_its_rows(local, log, kind):
    request = REQUESTS[kind] | {"y_true": "y", "by": "g"}
    wanted = window_by_window(log, lambda rows: dm.evaluate(rows, **request))
    assert_same(local.evaluate(log, **request, **WINDOWS), wanted)


@pytest.mark.parametrize("metric", ["mcc", "roc_auc"])
def test_a_window_is_compare_on_its_rows(local, log, metric):
    request = {"y_true": "y", "y_score": ["a", "b"], "threshold": 0.5}
    wanted = window_by_window(log, lambda rows: dm.compare(rows, metric, **request))
    assert_same(local.compare(log, metric, **request, **WINDOWS), wanted)


def events(*times, **columns):
    return pl.DataFrame({"ts": times, **columns}).with_columns(y=1.0, a=0.0)


def counts(result):
    return result.select("ts", "n").rows()


def midnights(result):
    start = pl.col("ts").cast(pl.Datetime("us"))
    return counts(result.with_columns(start))


def test_every_engine_cuts_the_same_periods(reports):
    if getattr(reports, "dialect", "") == "bigquery":
        pytest.skip("the evaluator's tables hold no timestamps; see the test of dates")
    last = datetime(2024, 3, 31, 23, 59, 59, 999_999)
    frame = events(datetime(2024, 1, 31, 13, 45), last, datetime(2024, 4, 1), None)
    cases = {
        ("6h", "12h"): [((2024, 1, 31, 12), 1), ((2024, 3, 31, 18), 1), ((2024, 4, 1), 2)],
        ("2w", "4w"): [((2024, 1, 22), 1), ((2024, 3, 18), 1), ((2024, 4, 1), 2)],
        ("5d", None): [((2024, 1, 28), 1), ((2024, 3, 28), 2)],
        ("1mo", "1q"): [((2024, 1, 1), 1), ((2024, 3, 1), 2), ((2024, 4, 1), 2)],
        ("7mo", None): [((2023, 9, 1), 2), ((2024, 4, 1), 1)],
    }
    for (every, window), periods in cases.items():
        found = reports.evaluate(frame, **MAE, every=every, window=window)
        wanted = [(datetime(*start), n) for start, n in periods]
        assert midnights(found) == [*wanted, (None, 1)], every


def test_every_engine_cuts_dates_into_months(reports):
    frame = events(date(1969, 12, 31), date(1970, 1, 1), date(1970, 1, 31), date(1970, 2, 1))
    found = reports.evaluate(frame, **MAE, every="1mo", window="2mo")
    assert found["n"].to_list() == [1, 3, 3]


def test_first_windows_are_partial_and_empty_days_have_no_row(local):
    days = [date(2024, 1, day) for day in (1, 2, 4, 9)]
    frame = events(*days, g=["x", "y", "x", "x"])
    found = local.evaluate(frame, **MAE, every="1d", window="3d", by="g", overall=True)
    assert found.columns[:4] == ["g", "ts", "slice", "model"]
    assert counts(found.filter(slice="overall")) == list(zip(days, [1, 2, 2, 1], strict=True))
    # A group has a row for as long as its window holds anything.
    assert counts(found.filter(g="y")) == [(days[1], 1), (days[2], 1)]


def hours(start, count, zone):
    instants = [start + timedelta(hours=hour) for hour in range(count)]
    return events(*instants).with_columns(pl.col("ts").dt.convert_time_zone(zone))


@pytest.mark.parametrize(
    ("zone", "first", "lengths"),
    [
        ("Europe/Paris", datetime(2024, 3, 29, 23, tzinfo=UTC), [24, 23, 24]),
        ("Pacific/Auckland", datetime(2024, 4, 5, 11, tzinfo=UTC), [24, 25, 24]),
        # The second day has no midnight.
        ("America/Sao_Paulo", datetime(2018, 11, 3, 3, tzinfo=UTC), [24, 23, 24]),
        # And here it has two.
        ("America/Havana", datetime(2024, 11, 2, 4, tzinfo=UTC), [24, 25, 24]),
    ],
)
def test_polars_days_follow_the_zone_of_the_column(zone, first, lengths):
    frame = hours(first, sum(lengths), zone)
    assert dm.evaluate(frame, **MAE, every="1d")["n"].to_list() == lengths
    found = dm.evaluate(frame, **MAE, every="1d", window="2d")
    assert found["n"].to_list() == [24, 24 + lengths[1], 24 + lengths[1]]
    assert found.schema["ts"] == frame.schema["ts"]
    by_hour = dm.evaluate(frame, **MAE, every="1h", window="2h")
    assert counts(by_hour)[1:] == [(time, 2) for time in frame["ts"][1:]]


@pytest.mark.parametrize("every", ["1d", "2d", "1w", "1mo"])
def test_a_sessions_zone_moves_no_period(every):
    frame, con = hours(datetime(2024, 3, 31, tzinfo=UTC), 48, "UTC"), duckdb.connect()
    con.execute("SET TimeZone = 'Australia/Sydney'")
    found = dm.evaluate(con.from_arrow(frame.to_arrow()), **MAE, every=every)
    assert found.pl()["n"].to_list() == dm.evaluate(frame, **MAE, every=every)["n"].to_list()


def test_local_days_in_sql_come_from_an_expression():
    frame = hours(datetime(2024, 3, 29, 23, tzinfo=UTC), 71, "UTC")
    request = MAE | {"time": dm.sql("ts AT TIME ZONE 'Europe/Paris'"), "every": "1d"}
    found = dm.evaluate(duckdb.connect().from_arrow(frame.to_arrow()), **request)
    assert found.pl()["n"].to_list() == [24, 23, 24]


def test_time_alone_groups_nothing(log):
    assert_frame_equal(dm.evaluate(log, **MAE), dm.evaluate(log, **MAE | {"time": None}))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"window": "7d"}, "window needs every"),
        ({"time": None, "every": "1d"}, "every needs time"),
        ({"time": "tz"}, "unknown time column"),
        ({"time": "user", "every": "1d"}, "dates or timestamps"),
        ({"time": pl.col("ts").dt.time(), "every": "1d"}, "dates or timestamps"),
        ({"every": "1 day"}, "cannot read every"),
        ({"every": "0d"}, "cannot read every"),
        ({"every": "1d", "window": 7}, "cannot read window"),
        ({"every": "1w", "window": "10d"}, "whole number of every's periods"),
        ({"every": "1s", "window": "1mo"}, "months go only with months"),
        ({"every": "1s", "window": "1d"}, "the limit is 10,000"),
        ({"every": "1d", "by": "ts"}, "leave it out of by"),
    ],
)
def test_mistakes_are_refused(log, arguments, message):
    with pytest.raises(ValueError, match=f"dfmetrics: .*{message}"):
        dm.evaluate(log, **MAE | arguments)


@pytest.mark.parametrize("unit", ["cluster", "serial", "per"])
@pytest.mark.parametrize("engine", ["polars", "duckdb"])
def test_a_date_is_both_the_time_and_the_unit(engine, unit):
    """Each window has the intervals of its own rows, whose days stay apart."""
    i = pl.int_range(400)
    day = pl.date(2024, 1, 1) + pl.duration(days=i // 5)
    frame = pl.select(day=day, y=i.sin() + (i // 5).cos(), p=0.0)
    request = {"y_true": "y", "y_pred": "p", unit: "day", "ci": 0.95}
    data = frame if engine == "polars" else duckdb.from_arrow(frame.to_arrow())
    found = dm.evaluate(data, "mae", time="day", every="1d", window="60d", **request)
    last = (found if engine == "polars" else found.pl()).drop("day").row(-1)
    assert last == pytest.approx(dm.evaluate(frame.tail(300), "mae", **request).row(0))
