"""`find_slices` and `disparity` over live tables and Spark frames."""

import datetime

import numpy as np
import polars as pl
import pytest

import dfmetrics as dm

pytestmark = pytest.mark.warehouse
ROWS, ODD = 4000, "it's a\\b"


@pytest.fixture(params=["postgres-live", "clickhouse-live", "spark-live"])
def live(request, start):
    return start(request.param)


def test_conditions_select_their_rows(live):
    rng = np.random.default_rng(0)
    size, shop, day = (rng.permutation(ROWS) % count for count in (12, 4, 10))
    weak = [(size >= 8) & (size < 10) & (shop == 0), (day < 2) & (shop == 3)]
    frame = pl.DataFrame(
        {
            "size": pl.Series([*np.arange(10) / 10, np.nan, None], dtype=pl.Float32).gather(size),
            "shop": pl.Series([ODD, ODD.upper(), "c", None]).gather(shop),
            "day": [str(datetime.date(2024, 1, 1 + each)) for each in day],
            "y": 0.0,
            "p": rng.random(ROWS) + 4 * weak[0] + 2 * weak[1],
        }
    )
    request = {"y_true": "y", "y_pred": "p"}
    features = {"size": "size", "shop": "shop", "day": dm.sql("CAST(day AS DATE)")}
    found = live.call(dm.find_slices, frame, "mae", features=features, **request)
    assert found["slice"].to_list() == [
        f"size > 0.7 and shop = {ODD}",
        "shop is null and day < 2024-01-03",
    ]
    for row, chosen in zip(found.to_dicts(), weak, strict=True):
        again = live.evaluate(None, "mae", where=dm.sql(row["condition"]), **request)
        assert row["n"] == again["n"][0] == chosen.sum()
        assert row["value"] == pytest.approx(frame.filter(chosen)["p"].mean())
        assert row["rest"] == pytest.approx(frame.filter(~chosen)["p"].mean())


def test_a_metric_that_sorts(live):
    from sklearn.metrics import roc_auc_score

    rng = np.random.default_rng(0)
    y, tier, shop = (rng.integers(count, size=ROWS) for count in (2, 3, 15))
    score = rng.normal(size=ROWS) + 2 * y * (tier != 1)
    frame = pl.DataFrame({"tier": tier, "shop": shop.astype(str), "y": y, "s": score})
    request = {"y_true": "y", "y_score": "s", "features": ["tier", "shop"]}
    found = live.call(dm.find_slices, frame, "roc_auc", **request)
    value, rest = (roc_auc_score(y[rows], score[rows]) for rows in (tier == 1, tier != 1))
    assert found.select("slice", "value", "rest").rows() == [
        ("tier = 1", pytest.approx(value), pytest.approx(rest))
    ]


def test_disparity(live):
    from statsmodels.stats.proportion import confint_proportions_2indep

    flags = [i < 15 for i in range(40)] + [i < 50 for i in range(90)]
    frame = pl.DataFrame({"g": ["a"] * 40 + ["b"] * 90, "flag": flags})
    request = {"y_pred": "flag", "by": "g"}
    row = live.call(dm.disparity, frame, "selection_rate", reference="b", **request).to_dicts()[0]
    expected = confint_proportions_2indep(15, 40, 50, 90, method="newcomb")
    assert (row["low"], row["high"]) == pytest.approx(expected)
    assert row["ratio"] == pytest.approx((15 / 40) / (50 / 90))
    assert 0.05 < row["p_value"] < 0.06
