"""Drift against SciPy, and against PSI worked by hand."""

import math
from collections import Counter
from datetime import date, timedelta

import duckdb
import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import ks_2samp

import dfmetrics as dm

RESULTS = ("n", "psi", "js_distance", "ks", "null_rate", "reference_null_rate")


def in_duckdb(current, reference, *arguments, **options):
    con = duckdb.connect()
    relations = (con.from_arrow(frame.to_arrow()) for frame in (current, reference))
    return dm.drift(*relations, *arguments, **options).pl()


def streamed(current, reference, *arguments, **options):
    plan = dm.drift(current.lazy(), reference.lazy(), *arguments, **options)
    return plan.collect(engine="streaming")


@pytest.fixture(params=[dm.drift, streamed, in_duckdb], ids=["polars", "streaming", "duckdb"])
def drift(request):
    return request.param


def one(drift, current, reference, **options):
    frames = (pl.DataFrame({"x": values}) for values in (current, reference))
    (row,) = drift(*frames, "x", **options).to_dicts()
    return row


def psi(shares, expected):
    shares, expected = np.maximum(shares, 1e-4), np.maximum(expected, 1e-4)
    return float(np.sum((shares - expected) * np.log(shares / expected)))


def oracle(current, reference, bins=10):
    sides = [[None if x != x else x for x in side] for side in (current, reference)]
    values = [[x for x in side if x is not None] for side in sides]
    ks = None
    if values[1] and not isinstance(values[1][0], str | bool):
        known = sorted(values[1])
        quantiles = [known[-(-len(known) * i // bins) - 1] for i in range(1, bins + 1)]

        def bin_of(x):
            return sum(x > edge for edge in quantiles[:-1]), quantiles.count(x) > 1

        sides = [[None if x is None else bin_of(x) for x in side] for side in sides]
        ks = ks_2samp(*values).statistic if values[0] else None
    counts = [Counter(side) for side in sides]
    labels = list(counts[0] | counts[1])
    shares = [[each[label] / each.total() for label in labels] for each in counts]
    nulls = [each[None] / each.total() for each in counts]
    results = len(current), psi(*shares), jensenshannon(*shares, base=2), ks, *nulls
    return dict(zip(RESULTS, results, strict=True))


def check(row, current, reference, bins=10):
    expected = oracle(list(current), list(reference), bins)
    if len(reference) > 1000 and expected["ks"] is not None:
        assert expected["ks"] - 0.001 <= row["ks"] <= expected.pop("ks") + 1e-12
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-9)


def test_psi_worked_by_hand(drift):
    # The quartiles are 2, 4 and 6. The shares go from a quarter each to 1/2, 1/4, 0 and 1/4.
    row = one(drift, [-50, 2, 3, 99], range(1, 9), bins=4)
    assert list(row) == ["column", *RESULTS]
    assert row["psi"] == pytest.approx(0.25 * math.log(2) + (0.25 - 1e-4) * math.log(2500))
    assert row["js_distance"] == pytest.approx(jensenshannon([2, 1, 0, 1], [1] * 4, base=2))
    assert row["ks"] == 0.375


RANDOM = np.random.default_rng(0)
CASES = {
    "shifted": (RANDOM.normal(0.3, 1.2, 2000), RANDOM.normal(size=5003)),
    "heavy tails": (RANDOM.standard_cauchy(900) ** 3, RANDOM.standard_cauchy(3000) ** 3),
    "narrow band": (1.7e9 + RANDOM.random(500) / 50, 1.7e9 + RANDOM.random(2500) / 49),
    "counts": (RANDOM.poisson(2, 700), RANDOM.poisson(1, 2000)),
    "mostly zero": (RANDOM.normal(size=900).clip(0), RANDOM.normal(-1, 1, 4000).clip(0)),
    "rare zeros": ([0] * 9 + [1], [0] + [1] * 49),
    "a constant that stays": ([5.0] * 3, [5.0] * 9),
    "a constant that falls": ([4.0] * 3, [5.0] * 9),
    "a constant that rises": ([6.0] * 3, [5.0] * 9),
    "one row": ([1.0], [2.0, 3.0]),
    "NULL and NaN": ([1.0, None, math.nan, 3.0], [1.0, 2.0, math.nan, 3.0, 4.0]),
    "infinities": ([-math.inf, 0.0, math.inf, math.inf], [-math.inf, -0.0, 1.0, math.inf]),
    "many infinities": (RANDOM.normal(size=99), RANDOM.choice([-math.inf, 0.0, math.inf], 3000)),
    "adjacent floats": tuple(1 + RANDOM.integers(30, size=n) * 2.0**-52 for n in (400, 2000)),
    "integers and floats": ([1, 2, 2, 7], [1.0, 1.5, 2.0, 3.0]),
    "a new category": (["a", "b", "new", "newer"], ["a", "a", "b", "gone"]),
    "text with NULLs": (["a", None, "", "A"], ["a", "a ", None, None, ""]),
    "booleans": ([True, True, None], [True, False, False]),
    "no number now": (pl.Series([None] * 3, dtype=pl.Float64), [1.0, 2.0, None]),
    "no number now, as text": (pl.Series([None] * 3, dtype=pl.String), [1.0, 2.0]),
    "no number then": ([1.0, 2.0, None], pl.Series([None] * 3, dtype=pl.Float64)),
    "no text now": ([None] * 3, ["a", "b"]),
    "nothing at all": ([None] * 3, [None] * 2),
}


@pytest.mark.parametrize("case", CASES)
def test_against_scipy(drift, case):
    current, reference = (pl.Series(side) for side in CASES[case])
    row = one(drift, current, reference)
    # With no quantiles to part them, all numbers are one bin.
    check(row, [1.0, 1.0, None] if case == "no number then" else current, reference)


@pytest.mark.parametrize("bins", [2, 7, 99])
def test_other_numbers_of_bins(drift, bins):
    check(one(drift, *CASES["shifted"], bins=bins), *CASES["shifted"], bins)


def test_polars_cuts_a_long_reference_alike_with_and_without_groups():
    """With no groups it thins the reference and searches constant edges. With them it joins."""
    random = np.random.default_rng(1)
    for size in (999, 1001, 2000, 7919):
        values = random.normal(size=(2, size)).round(random.integers(1, 5))
        frames = [pl.DataFrame({"x": side}).shift(3).with_columns(g=0) for side in values]
        (alone,), (grouped,) = (dm.drift(*frames, "x", by=by).to_dicts() for by in (None, "g"))
        check(alone, *(frame["x"] for frame in frames))
        assert alone == pytest.approx({name: grouped[name] for name in alone})


def test_a_table_has_not_drifted_from_itself(drift):
    row = one(drift, *[CASES["shifted"][1]] * 2)
    assert [row["psi"], row["js_distance"], row["ks"]] == pytest.approx([0, 0, 0], abs=1e-12)


@pytest.mark.parametrize(
    ("current", "reference"),
    [
        (pl.Series([0.1, 0.7], dtype=pl.Float32), [0.1, 0.7]),
        ([0.1, 0.7], pl.Series([0.1, 0.7], dtype=pl.Float32)),
        (pl.Series(["0.10", "0.70"]).cast(pl.Decimal(5, 2)), [0.1, 0.7]),
        ([1, 0], [True, False]),
        ([True, False], [1, 0]),
        ([10.0, 7.0], ["10", "7"]),
        (
            pl.Series(["a", "b"], dtype=pl.Enum(["b", "a"])),
            pl.Series(["a", "b"], dtype=pl.Categorical),
        ),
    ],
)
def test_the_same_values_in_two_types(drift, current, reference):
    row = one(drift, current, reference)
    assert (row["psi"], row["js_distance"], row["ks"] or 0) == (0, 0, 0)


def sample(rows, seed):
    random = np.random.default_rng(seed)
    return pl.DataFrame(
        {
            "g": pl.Series(random.choice(["a", "b", "-"], rows)).replace("-", None),
            "x": pl.Series(random.normal(seed / 3, size=rows).round(1)).replace(0.5, None),
            "kind": pl.Series(random.choice(list("pqrs"[: 2 + seed] + "-"), rows)).replace(
                "-", None
            ),
            "k": random.poisson(2, rows),
            "w": random.integers(0, 4, rows),
        }
    )


CURRENT, REFERENCE, COLUMNS = sample(150, 2), sample(200, 1), ["x", "kind", "k"]


def check_groups_and_weights(drift):
    options = {"by": "g", "weight": "w", "where": dm.sql("k < 5")}
    result = drift(CURRENT, REFERENCE, COLUMNS, **options)
    assert result.select("g", "column").rows() == [
        (g, c) for g in ("a", "b", None) for c in COLUMNS
    ]
    for row in result.to_dicts():
        sides = [
            frame.filter(pl.col("g").eq_missing(row["g"]), pl.col("w") > 0)
            for frame in (CURRENT.filter(pl.col("k") < 5), REFERENCE)
        ]
        assert row["n"] == sides[0].height
        repeated = [
            [x for x, w in side[row["column"], "w"].rows() for _ in range(w)] for side in sides
        ]
        check(row | {"n": len(repeated[0])}, *repeated)


def test_groups_and_weights(drift):
    check_groups_and_weights(drift)


def check_windows(drift, days):
    log = CURRENT.with_columns(day=pl.date(2024, 3, pl.int_range(150) % 3 * 2 + 1))
    result = drift(log, REFERENCE, ["x", "kind"], by="g", time="day", every="1d", window=f"{days}d")
    assert result.columns[:3] == ["g", "day", "column"]
    assert result["day"].to_list() == [date(2024, 3, day) for day in (1, 1, 3, 3, 5, 5)] * 3
    for row in result.to_dicts():
        in_group = pl.col("g").eq_missing(row["g"])
        in_window = pl.col("day").is_between(row["day"] - timedelta(days - 1), row["day"])
        sides = log.filter(in_group, in_window), REFERENCE.filter(in_group)
        check(row, *(side[row["column"]] for side in sides))


@pytest.mark.parametrize("days", [1, 3])
def test_periods_and_windows(drift, days):
    check_windows(drift, days)


def check_many_columns(drift):
    columns = {f"{name}{i}": name for i in range(7) for name in COLUMNS[: 2 + (i < 3)]}
    result = drift(CURRENT, REFERENCE, columns)
    assert result["column"].to_list() == list(columns)
    for row, name in zip(result.to_dicts(), columns.values(), strict=True):
        check(row, CURRENT[name], REFERENCE[name])


def test_many_columns(drift):
    check_many_columns(drift)


def test_the_whole_reference_and_its_own_rows_and_weights(drift):
    options = {"reference_where": dm.sql("k > 0"), "reference_weight": dm.sql("0.1")}
    columns = {"twice": dm.sql("2 * x")}
    result = drift(CURRENT, REFERENCE.drop("g"), columns, by="g", whole_reference=True, **options)
    assert result["column"].to_list() == ["twice"] * 3
    for row in result.to_dicts():
        current = CURRENT.filter(pl.col("g").eq_missing(row["g"]))
        check(row, current["x"], REFERENCE.filter(pl.col("k") > 0)["x"])


def test_groups_match_across_types_and_one_without_a_reference_is_undefined(drift):
    current = pl.DataFrame({"n": [1, 2], "x": 1.0, "kind": "a"})
    reference = pl.DataFrame({"n": ["1"], "x": 1.0, "kind": "a"})
    assert drift(current, reference, ["x", "kind"], by="n").rows() == [
        (1, "x", 1, 0, 0, 0, 0, 0),
        (1, "kind", 1, 0, 0, None, 0, 0),
        (2, "x", 1, None, None, None, 0, None),
        (2, "kind", 1, None, None, None, 0, None),
    ]


def test_empty_tables(drift):
    assert drift(CURRENT.clear(), REFERENCE, COLUMNS).is_empty()
    assert drift(CURRENT, REFERENCE.clear(), COLUMNS)["psi"].to_list() == [None] * 3


def test_the_limit_on_categories(drift):
    ids = list(map(str, range(1001)))
    assert one(drift, [*ids[1:], None], ids[1:])["n"] == 1001
    for sides, name in (((ids, ["1"]), "data"), ((["1"], ids), "reference")):
        with pytest.raises(Exception, match=f"'x' has over 1,000 distinct values in {name}"):
            one(drift, *sides)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "xx"}, "did you mean 'x'"),
        ({"columns": "only_now"}, "unknown reference column 'only_now'"),
        ({"columns": []}, "columns is empty"),
        ({"columns": "items"}, "lists or structs"),
        ({"columns": "k"}, "'k' holds numbers in reference, but not in data"),
        ({"bins": 1}, "bins must be in"),
        ({"bins": 2.5}, "bins must be a whole number"),
        ({"by": "only_now"}, "whole_reference"),
        ({"by": [["g"], ["w"]]}, "one grouping"),
        ({"weight": "only_now"}, "pass reference_weight"),
        ({"weight": "x"}, "must be finite and not negative"),
        ({"weight": "kind"}, "must be numeric"),
    ],
)
def test_misuse(drift, options, message):
    current = CURRENT.with_columns(pl.col("k").cast(pl.String), only_now=1, items=[1])
    with pytest.raises(Exception, match=f"dfmetrics: .*{message}"):
        drift(current, REFERENCE.with_columns(items=[1]), **{"columns": "x"} | options)


def test_the_result_is_of_the_kind_of_the_data():
    result = dm.drift(CURRENT.to_pandas(), REFERENCE.to_arrow(), COLUMNS)
    for row in result.replace(np.nan, None).to_dict("records"):
        check(row, CURRENT[row["column"]], REFERENCE[row["column"]])
    with pytest.raises(TypeError, match="reference must be in one engine"):
        dm.drift(CURRENT, duckdb.sql("SELECT 1.0 AS x"), "x")


@pytest.mark.warehouse
@pytest.mark.parametrize("name", ["postgres", "clickhouse"])
def test_in_a_warehouse(start, name):
    warehouse = start(name)

    def live(current, reference, *arguments, **options):
        warehouse.execute("DROP TABLE IF EXISTS past")
        warehouse.load(reference)
        rename = "ALTER TABLE t RENAME TO past" if name == "postgres" else "RENAME TABLE t TO past"
        warehouse.execute(rename)
        warehouse.load(current)
        return dm.drift(warehouse.table(), dm.table(warehouse.con, "past"), *arguments, **options)

    check_groups_and_weights(live)
    check_windows(live, 3)
    check_many_columns(live)
    for case in ("heavy tails", "NULL and NaN", "infinities", "text with NULLs", "booleans"):
        test_against_scipy(live, case)
    test_groups_match_across_types_and_one_without_a_reference_is_undefined(live)
    test_the_limit_on_categories(live)


@pytest.mark.warehouse
def test_in_spark(start):
    spark = start("spark")

    def in_spark(current, reference, *arguments, **options):
        result = dm.drift(spark.load(current), spark.load(reference), *arguments, **options)
        return pl.DataFrame(result.toArrow())

    check_groups_and_weights(in_spark)
