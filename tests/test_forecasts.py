"""Scales from a training history, and forecasts of a distribution, against utilsforecast."""

import math
from datetime import date, timedelta
from functools import partial

import duckdb
import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics as sk
from utilsforecast import losses
from utilsforecast.evaluation import evaluate

import dfmetrics as dm

METRICS, SEASON = ["mae", "rmse", "mase", "rmsse"], 3


@pytest.fixture(scope="module")
def history():
    """Eight series of unequal lengths and scales, shuffled, with the forecast period in them."""
    rng = np.random.default_rng(0)
    rows = [
        (f"s{i}", date(2020, 1, 1) + timedelta(day), (i + 1) * rng.gamma(2))
        for i in range(8)
        for day in range(i, 30)
    ]
    frame = pl.DataFrame(rows, schema=["unique_id", "ds", "y"], orient="row")
    return frame.sample(fraction=1, shuffle=True, seed=0)


def windows(history, *days):
    """As Nixtla's cross-validation gives them: four steps after each cutoff."""
    rng, parts = np.random.default_rng(1), []
    for cutoff in (date(2020, 1, day) for day in days):
        part = history.filter(pl.col("ds").is_between(cutoff, cutoff + timedelta(4), "right"))
        noise = {name: pl.col("y") + rng.normal(size=part.height) for name in ("old", "new")}
        parts.append(part.with_columns(cutoff=cutoff, **noise))
    return pl.concat(parts)


def theirs(forecasts, history):
    scaled = [partial(loss, seasonality=SEASON) for loss in (losses.mase, losses.rmsse)]
    train = history.sort("unique_id", "ds")
    return evaluate(forecasts, [losses.mae, losses.rmse, *scaled], train_df=train)


@pytest.fixture(params=["polars", "lazy", "pandas", "duckdb"])
def run(request):
    def scored(forecasts, history, call=dm.evaluate, metrics=METRICS, **options):
        con = duckdb.connect()
        convert, collect = {
            "polars": (lambda frame: frame, pl.DataFrame),
            "lazy": (pl.DataFrame.lazy, pl.LazyFrame.collect),
            "pandas": (pl.DataFrame.to_pandas, pl.from_pandas),
            "duckdb": (lambda frame: con.from_arrow(frame.to_arrow()), lambda r: r.pl()),
        }[request.param]
        options = {"y_true": "y", "y_pred": "new", "season": SEASON} | options
        return collect(call(convert(forecasts), metrics, history=convert(history), **options))

    return scored


def test_rows_from_the_first_forecast_on_do_not_leak(run, history):
    forecasts = windows(history, 24).drop("cutoff")
    wanted = theirs(forecasts, history.filter(pl.col("ds") <= date(2020, 1, 24)))
    row = run(forecasts, history, series="unique_id", time="ds").row(0, named=True)
    assert (row["n"], row["n_dropped"]) == (8, 0)
    for name in METRICS:
        assert row[name] == pytest.approx(wanted.filter(metric=name)["new"].mean())


def test_each_cutoff_has_its_own_scale(run, history):
    forecasts = windows(history, 18, 22, 26)
    wanted = theirs(forecasts, history)
    for by in ([], ["cutoff"], ["unique_id"]):
        found = run(forecasts, history, cutoff="cutoff", by=by)
        for name in METRICS:
            own = wanted.filter(metric=name)
            means = own.group_by(by).agg(pl.col("new").mean()).sort(by) if by else own.mean()
            assert found[name].to_list() == pytest.approx(means["new"].to_list())


def test_a_series_without_a_scale_is_dropped(run, history):
    forecasts = windows(history, 24).drop("cutoff")
    flat = history.with_columns(y=pl.when(unique_id="s0").then(5.0).otherwise("y"))
    row = run(forecasts, flat.filter(pl.col("unique_id") != "s1"), metrics="mase").row(0)
    wanted = theirs(forecasts, history.filter(pl.col("ds") <= date(2020, 1, 24)))
    others = wanted.filter(pl.col("unique_id") > "s1", metric="mase")["new"]
    assert row[1:] == pytest.approx((6, 2, others.mean()))


def test_models_are_compared_series_by_series(run, history):
    forecasts = windows(history, 24).drop("cutoff")
    wanted = theirs(forecasts, history.filter(pl.col("ds") <= date(2020, 1, 24)))
    old, new = wanted.filter(metric="rmsse").select("old", "new")
    row = run(forecasts, history, dm.compare, "rmsse", y_pred=["old", "new"]).row(0, named=True)
    assert (row["n"], row["p_value"]) == pytest.approx((8, stats.ttest_rel(new, old)[1]), rel=1e-3)


def test_a_bad_history_says_why(run, history):
    forecasts = windows(history, 24)
    for bad, message in [
        (pl.concat([history, history[:1]]), "history has two rows of the series s"),
        (history.with_columns(unique_id="x" + pl.col("unique_id")), "no series has over a season"),
        (history.with_columns(pl.col("ds").rank("dense")), "must be of one type"),
        (history.cast({"y": str}), "history's y_true must be numeric"),
    ]:
        with pytest.raises(Exception, match=f"dfmetrics: .*{message}"):
            run(forecasts, bad)
    with pytest.raises(ValueError, match="dfmetrics: season says how to read a history"):
        dm.evaluate(forecasts, "mae", y_true="y", y_pred="new", season=7)


def test_a_column_for_each_quantile(reports):
    rng, levels = np.random.default_rng(2), {0.1: "low", 0.5: "middle", 0.9: "high"}
    y = rng.gamma(2, size=40)
    frame = pl.DataFrame(
        {"y": y} | {c: y + rng.normal(q - 0.5, size=40) for q, c in levels.items()}
    )
    frame = pl.concat([frame, frame[:1].with_columns(high=None)], how="vertical_relaxed")
    result = reports.evaluate(frame, ["quantile_loss", "wql"], y_true="y", y_quantiles=levels)
    loss = np.mean([sk.mean_pinball_loss(y, frame[c][:40], alpha=q) for q, c in levels.items()])
    assert result.row(0)[1:] == pytest.approx((40, 1, loss, 2 * loss / y.mean()))


@pytest.mark.parametrize("name", ["polars", "macros", "polars-report", "duckdb"])
def test_samples_may_differ_in_number(start, name):
    frame = pl.DataFrame({"y_true": [1.0, 0.0], "y_samples": [[3.0], [2.0, -1.0, 0.0, 0.0]]})
    assert start(name).one(frame, "crps") == pytest.approx((2 + (3 / 4 - 18 / 32)) / 2)
    with pytest.raises(Exception, match="dfmetrics: y_samples must hold a sample"):
        start(name).one(frame.with_columns(pl.col("y_samples").list.slice(1)), "crps")
    quantiles = frame.rename({"y_samples": "y_quantiles"})
    with pytest.raises(Exception, match="dfmetrics: y_quantiles must have the length of levels"):
        start(name).one(quantiles, "wql", levels=[0.5])
    assert math.isnan(start(name).one(frame.with_columns(y_true=math.nan), "crps"))
