"""The commands `slices` and `disparity`."""

import numpy as np
import polars as pl
import pytest

from tests.cli import command  # noqa: F401

SLICES = "slices d.csv -m mae --y-true y --features price,day --features shop"
DISPARITY = "disparity d.csv -m recall --y-true sold --y-pred flag --by shop"


@pytest.fixture
def sales(cli):
    rng, rows = np.random.default_rng(0), 2000
    day, shop = np.arange(rows) % 50, rng.choice(["007", "12"], rows, p=[0.4, 0.6])
    weak = (day >= 40) & (shop == "007")
    columns = {"day": np.datetime64("2024-01-01") + day, "shop": shop, "price": rng.random(rows)}
    columns |= {"y": 0, "old": rng.random(rows), "new": rng.random(rows) + weak, "weak": weak}
    columns |= {"sold": 1, "flag": (rng.random(rows) < np.where(shop == "12", 0.8, 0.5)) * 1}
    (frame := pl.DataFrame(columns)).write_csv("d.csv")
    return frame


def test_slices(cli, sales):
    (row,) = cli.rows(f"{SLICES} --y-pred new")
    assert row["slice"] == "day >= 2024-02-10 and shop = 007"
    assert row["value"] == pytest.approx(sales.filter("weak")["new"].mean())
    assert cli.rows(f"{SLICES} --y-pred old,new")[0]["n"] == sales["weak"].sum()
    assert "--metric" in cli.error("slices d.csv --y-true y --y-pred new --features day")
    assert "'prise'" in cli.error(f"{SLICES},prise --y-pred new")


def test_no_finding_meets_any_requirement(cli, sales):
    code, _, err = cli(f"{SLICES} --y-pred new --require n=0")
    assert code == 1 and "n=0 failed for slice=day >= 2024-02-10 and shop = 007" in err
    assert cli(f"{SLICES} --y-pred old --require n=0")[0] == 0
    assert "did you mean 'difference'" in cli.error(
        f"{SLICES} --y-pred old --require 'diference<1'"
    )


def test_disparity(cli, sales):
    rates = dict(sales.group_by("shop").agg(pl.col("flag").mean()).rows())
    ratios = [row["ratio"] for row in cli.rows(f"{DISPARITY} --reference 007")]
    assert ratios == pytest.approx([1, rates["12"] / rates["007"]])
    code, _, err = cli(f"{DISPARITY} --require 'ratio_low>0.8'")
    assert code == 1 and err.count("failed") == 1 and "shop=007" in err
    assert "names no group" in cli.error(f"{DISPARITY} --reference 7")
