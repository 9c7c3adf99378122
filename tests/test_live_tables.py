"""`dm.table`: reports over a connection."""

import re
import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sklearn import metrics as sk

import dfmetrics as dm
from tests.conftest import ROOT
from tests.engines import optional_import

pytestmark = pytest.mark.warehouse
RNG = np.random.default_rng(0)
DATA = pl.DataFrame(
    {
        "region": RNG.choice(["north", "south"], 80),
        "day": [date(2026, 1 + i % 2, 1 + i % 9) for i in range(80)],
        "y": RNG.integers(0, 2, 80),
        "old": RNG.random(80).round(1),
        "new": RNG.random(80),
    }
)
REQUEST = {"y_true": "y", "y_score": "new"}


def connect(start, driver, user="tests", **options):
    """A new connection, to a database that has DATA as `t`."""
    if driver == "duckdb":
        return duckdb.connect().register("data", DATA).execute("CREATE TEMP TABLE t AS FROM data")
    start("postgres").load(DATA)
    start("postgres").execute("GRANT SELECT ON t TO PUBLIC")
    if driver == "psycopg":
        return optional_import("psycopg").connect(start("postgres").uri(user), **options)
    optional_import("adbc_driver_postgresql")
    from adbc_driver_postgresql import dbapi

    return dbapi.connect(start("postgres").uri(user), **options)


@pytest.fixture(params=["psycopg", "adbc", "duckdb", "chdb"])
def con(request, start):
    if request.param == "chdb":
        start("clickhouse").load(DATA)
        yield start("clickhouse").con
    else:
        with closing(connect(start, request.param)) as connection:
            yield connection


def only(*drivers):
    return pytest.mark.parametrize("con", drivers, indirect=True)


def run(con, sql):
    if isinstance(con, duckdb.DuckDBPyConnection):
        return con.execute(sql).fetchall()
    with closing(con.cursor()) as cursor:
        cursor.execute(sql)
        return cursor.fetchall() if sql.startswith("SELECT") else None


def test_a_report_over_expressions(con):
    month = {"month": dm.sql("CAST(date_trunc('month', day) AS DATE) -- of the prediction")}
    request = {"by": month, "where": dm.sql("region LIKE 'n%'"), "y_score": dm.sql("1 - new")}
    found = dm.evaluate(dm.table(con, "t"), ["roc_auc", "log_loss"], y_true="y", **request)
    assert found.schema == {
        "month": pl.Date,
        "model": pl.String,
        "n": pl.Int64,
        "n_dropped": pl.Int64,
        "roc_auc": pl.Float64,
        "log_loss": pl.Float64,
    }
    assert found["month"].to_list() == [date(2026, 1, 1), date(2026, 2, 1)]
    for first, _, n, _, *values in found.rows():
        rows = DATA.filter(pl.col("day").dt.month_start() == first, region="north")
        wanted = [f(rows["y"], 1 - rows["new"]) for f in (sk.roc_auc_score, sk.log_loss)]
        assert [n, *values] == pytest.approx([rows.height, *wanted])


def test_a_query_is_a_table_and_can_be_used_again(con):
    query = "WITH a AS (SELECT * FROM t) SELECT y, new FROM a WHERE old > 0.5;"
    source, rows = dm.table(con, dm.sql(query)), DATA.filter(pl.col("old") > 0.5)
    for name, oracle in (("brier_score", sk.brier_score_loss), ("roc_auc", sk.roc_auc_score)):
        found = dm.evaluate(source, name, **REQUEST)[name].item()
        assert found == pytest.approx(oracle(rows["y"], rows["new"]))


def test_the_roc_curve_is_scikit_learns(con):
    fpr, tpr, thresholds = sk.roc_curve(DATA["y"], DATA["old"], drop_intermediate=False)
    found = dm.roc_curve(dm.table(con, "t"), "y", "old")
    assert_frame_equal(found, pl.DataFrame({"threshold": thresholds, "fpr": fpr, "tpr": tpr}))


@pytest.mark.parametrize(
    "report",
    [
        lambda data: dm.pr_curve(data, "y", "new", by="region", max_points=5),
        lambda data: dm.threshold_table(data, "y", "old", by="region", weight="new"),
        lambda data: dm.calibration_curve(data, "y", "new", bins=4),
        lambda data: dm.confusion_matrix(
            data, "y", dm.sql("CAST(old > 0.5 AS BOOLEAN)"), by="region"
        ),
        lambda data: dm.classification_report(data, "region", "region"),
        lambda data: dm.evaluate(data, "confusion_counts", threshold=0.5, by="day", **REQUEST),
        lambda data: dm.evaluate(data, "roc_auc", by="y", ci=0.9, overall=True, **REQUEST),
        lambda data: dm.evaluate(data, "mae", by="region", where=dm.sql("y > 1"), **REQUEST),
        lambda data: dm.evaluate(data, "roc_auc", per="day", ci=0.9, **REQUEST),
        lambda data: dm.compare(data, "mae", y_true="y", y_pred=["old", "new"], serial="day"),
    ],
)
def test_results_and_their_types_are_those_of_polars(con, report):
    assert_frame_equal(report(dm.table(con, "t")), report(DATA), rel_tol=1e-9)


MISUSES = [
    ("log_loss", {"y_score": dm.sql("new + 1")}, r"y_score must be a probability .* logits$"),
    ("mae", {"y_score": "region"}, "y_pred must be numeric or boolean; cast it to a number$"),
    ("roc_auc", {"y_true": "region", "pos_label": "North"}, "pos_label 'North' .* spells it$"),
    ("mae", {"weight": dm.sql("-old"), "by": "day", "min_size": 99}, "weight must not be neg"),
    ("mae", {"y_true": "why"}, "unknown y_true column 'why'; did you mean 'y'"),
]


@pytest.mark.parametrize(("metric", "change", "message"), MISUSES[:3] + MISUSES[4:])
def test_misuse_is_our_own_error(con, metric, change, message):
    with pytest.raises(ValueError, match=f"^dfmetrics: {message}"):
        dm.evaluate(dm.table(con, "t"), metric, **REQUEST | change)


def test_a_wrong_table_or_expression_is_named(con):
    with pytest.raises(ValueError, match=r"^dfmetrics: cannot read table: .*nowhere"):
        dm.evaluate(dm.table(con, "nowhere"), "mae", **REQUEST)
    with pytest.raises(ValueError, match=r"^dfmetrics: cannot read weight: .*nothing"):
        dm.evaluate(dm.table(con, "t"), "mae", weight=dm.sql("nothing + 1"), **REQUEST)
    with pytest.raises(ValueError, match=r"^dfmetrics: table must be a name.*dm.sql"):
        dm.table(con, "SELECT * FROM t")


@only("psycopg", "adbc", "duckdb")
def test_an_open_transaction_is_seen_and_survives_misuse(con):
    if isinstance(con, duckdb.DuckDBPyConnection):
        con.begin()
    run(con, "DELETE FROM t WHERE old > 0.5")
    left = (DATA["old"] <= 0.5).sum()
    for metric, change, message in MISUSES:
        with pytest.raises(ValueError, match=message):
            dm.evaluate(dm.table(con, "t"), metric, **REQUEST | change)
    assert dm.evaluate(dm.table(con, "t"), "mae", **REQUEST)["n"].item() == left
    con.rollback()
    assert run(con, "SELECT COUNT(*) FROM t") == [(DATA.height,)]


@only("psycopg")
def test_psycopgs_transaction_survives_a_typo(con):
    run(con, "DELETE FROM t WHERE old > 0.5")
    with pytest.raises(ValueError, match="cannot read table"):
        dm.evaluate(dm.table(con, "nowhere"), "mae", **REQUEST)
    assert run(con, "SELECT COUNT(*) FROM t") == [((DATA["old"] <= 0.5).sum(),)]


@pytest.mark.parametrize("autocommit", [False, True])
@pytest.mark.parametrize("driver", ["psycopg", "adbc"])
def test_a_reader_sends_only_selects_and_leaves_no_transaction(start, driver, autocommit):
    server, user = start("postgres"), f"{driver}_{int(autocommit)}"
    server.execute(f"CREATE ROLE {user} LOGIN")
    for setting in ("default_transaction_read_only = on", "log_statement = 'mod'"):
        server.execute(f"ALTER ROLE {user} SET {setting}")
    log = Path(server.host, "log")
    with closing(connect(start, driver, user, autocommit=autocommit)) as con:
        before = log.read_text()
        assert dm.evaluate(dm.table(con, "t"), "roc_auc", **REQUEST)["n"].item() == DATA.height
        with pytest.raises(ValueError, match="must be a probability"):
            dm.evaluate(dm.table(con, "t"), "log_loss", y_true="y", y_score=dm.sql("-new"))
        state = f"SELECT state FROM pg_stat_activity WHERE usename = '{user}'"
        assert run(server.con, state) == [("idle",)]
        # The server logs each error and each statement that changes something.
        assert log.read_text() == before


@pytest.mark.parametrize("driver", ["psycopg", "adbc"])
def test_postgres_keys_keep_their_values(start, driver):
    with closing(connect(start, driver)) as con:
        run(con, "CREATE TYPE size AS ENUM ('small', 'it''s', 'large')")
        keys = "CAST(s AS size) AS size, 1.50 AS price, CAST('Ab' AS citext) AS name"
        rows = "(VALUES ('large', 'small'), ('small', 'small'), ('it''s', 'large')) AS v(s, p)"
        source = dm.table(con, dm.sql(f"SELECT {keys}, CAST(p AS size) AS p FROM {rows}"))
        request = {"y_true": "size", "y_pred": "p"}
        found = dm.evaluate(source, "accuracy", by=["size", "price", "name"], **request)
        assert found.select("size", "price", "name").rows() == [
            (size, Decimal("1.50"), "Ab") for size in ("small", "it's", "large")
        ]
        kappa = dm.evaluate(source, {"k": "cohen_kappa(weighting='linear')"}, **request)["k"].item()
        wanted = sk.cohen_kappa_score([2, 0, 1], [0, 0, 2], weights="linear")
        assert kappa == pytest.approx(wanted, abs=1e-12)


def test_a_driver_that_does_not_tell_needs_a_dialect(start):
    class Pooled:
        def __init__(self, connection):
            self.cursor = connection.cursor

    start("postgres").load(DATA)
    pooled = Pooled(start("postgres").con)
    with pytest.raises(ValueError, match=r"dfmetrics: .* pass dialect"):
        dm.table(pooled, "t")
    found = dm.evaluate(dm.table(pooled, "t", dialect="postgres"), "roc_auc", **REQUEST)
    assert found["roc_auc"].item() == pytest.approx(sk.roc_auc_score(DATA["y"], DATA["new"]))
    with closing(sqlite3.connect(":memory:")) as other, pytest.raises(ValueError, match="sqlite3"):
        dm.table(other, "t")
    with pytest.raises(TypeError, match="dfmetrics: connection must be an open DB-API"):
        dm.table("postgresql:///sales", "t")


@only("psycopg")
def test_known_types_shorten_printed_sql(con):
    request = {"y_true": "y", "y_pred": "new", "by": "region"}
    typed = dm.to_sql(dm.table(con, "t"), "mae", **request)
    untyped = dm.to_sql("t", "mae", dialect="postgres", **request)
    assert "TYPEOF" not in typed
    assert typed.count("\n") < 40 < untyped.count("\n") < 80
    assert run(con, f"SELECT * FROM ({typed}) a") == run(con, f"SELECT * FROM ({untyped}) a")


def test_the_manual_goes_from_a_connection_to_a_result(start, monkeypatch, capsys):
    server = start("postgres")
    server.load(DATA)
    server.execute(
        "CREATE SCHEMA sales;"
        " CREATE TABLE sales.shops AS SELECT DISTINCT region, region AS shop FROM t;"
        " CREATE TABLE sales.predictions AS SELECT y, old, new, day AS ts, region AS shop FROM t"
    )
    for name, value in {
        "HOST": server.host,
        "PORT": "5432",
        "USER": "tests",
        "DATABASE": "postgres",
    }.items():
        monkeypatch.setenv(f"PG{name}", value)
    page, names = (ROOT / "docs" / "warehouses.md").read_text(encoding="utf-8"), {}
    exec("".join(re.findall(r"```py\n(.*?)```", page, re.DOTALL)), names)
    names["connection"].close()
    assert re.findall(r"shape: \((\d+)", capsys.readouterr().out) == ["4", "2", "20"]


def test_a_history_is_a_second_table(con):
    rows = "SELECT region, day, SUM(y) AS y, SUM(new) AS new FROM t WHERE day {} GROUP BY 1, 2"
    history, forecasts = (
        dm.sql(rows.format(test)) for test in ("< '2026-02-01'", ">= '2026-02-01'")
    )
    request = {"y_true": "y", "y_pred": "new", "series": "region", "time": "day"}
    found = dm.evaluate(dm.table(con, forecasts), "mase", history=dm.table(con, history), **request)
    assert found["mase"].item() == pytest.approx(mase())


def mase():
    days = DATA.group_by("region", "day").agg(pl.sum("y", "new")).sort("day")
    is_past = pl.col("day") < date(2026, 2, 1)
    error = (pl.col("y") - pl.col("new")).filter(~is_past).abs().mean()
    scale = pl.col("y").filter(is_past).diff().abs().mean()
    return days.group_by("region").agg(mase=error / scale)["mase"].mean()


def test_a_history_is_a_second_spark_frame(start):
    days = start("spark").load(DATA.group_by("region", "day").agg(pl.sum("y", "new")))
    history, forecasts = days.where("day < '2026-02-01'"), days.where("day >= '2026-02-01'")
    request = {"y_true": "y", "y_pred": "new", "series": "region", "time": "day"}
    (found,) = dm.evaluate(forecasts, "mase", history=history, **request).collect()
    assert found["mase"] == pytest.approx(mase())


def test_spark_reads_its_own_models_vectors(start):
    session = start("spark").session
    from pyspark.ml.functions import array_to_vector

    rows = session.sql("SELECT * FROM VALUES (0, ARRAY(.8D, .2D)), (1, ARRAY(.4D, .6D)) AS t(y, p)")
    rows = rows.withColumn("p", array_to_vector("p"))
    (found,) = dm.evaluate(rows, "multiclass_log_loss", y_true="y", y_proba="p").collect()
    assert found[-1] == pytest.approx(sk.log_loss([0, 1], [[0.8, 0.2], [0.4, 0.6]]))
