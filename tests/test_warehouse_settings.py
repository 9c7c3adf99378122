"""No setting, collation or flavour of column changes a warehouse's result."""

import math
from datetime import date, datetime

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests import test_laws as laws
from tests.engines import Call
from tests.samples import SAMPLES
from tests.test_laws import close
from tests.test_types import check

pytestmark = [pytest.mark.warehouse, pytest.mark.filterwarnings("ignore::UserWarning:sklearn")]
# Each is tried as printed SQL, which knows no types, and as a table that has them.
POSTGRES = ["postgres", "postgres-live"]
CLICKHOUSE = ["clickhouse", "clickhouse-live"]
SPARK = ["spark", "spark-live"]


@pytest.fixture(params=POSTGRES + CLICKHOUSE + SPARK)
def unfriendly(request, start):
    with start(request.param).unfriendly():
        yield start(request.param)


def only(names):
    return pytest.mark.parametrize("unfriendly", names, indirect=True)


def rows_of(engine, metrics, **request):
    """The result for the table `t` as it stands."""
    return engine.evaluate(None, metrics, **request).drop("model", "n", "n_dropped").rows()


# A sample with a weight or a tiebreak runs all the SQL that it runs without.
WHOLE = [each for each in SAMPLES if each.optional]


@only(POSTGRES + CLICKHOUSE)
@pytest.mark.parametrize("sample", WHOLE, ids=str)
def test_laws(unfriendly, sample):
    laws.test_laws(unfriendly, sample)


# Spark is slow, so it gets one sample of each kind of column.
@only(["spark"])
@pytest.mark.parametrize("name", ["signed", "named", "words", "labelled", "documents"])
def test_laws_of_each_kind(unfriendly, name):
    laws.test_laws(unfriendly, next(each for each in WHOLE if each.name == name))


def test_neighbouring_floats_do_not_tie(unfriendly):
    frame = pl.DataFrame({"y_true": [0, 1], "y_score": [0.1, math.nextafter(0.1, 1)]})
    assert unfriendly.one(frame, "roc_auc") == 1
    frame = pl.DataFrame({"y_true": pl.Series([0.1], dtype=pl.Float32), "y_pred": 0.0})
    assert unfriendly.one(frame, "mae") == float(np.float32(0.1))


def test_labels_differ_by_their_bytes(unfriendly):
    frame = pl.DataFrame({"y_true": [*"aAáaAb"], "y_pred": [*"aaaAAB"]})
    calls = Call("accuracy"), Call("macro_f1"), Call("recall_score", {"pos_label": "A"})
    check(unfriendly, frame, frame, *calls)
    report = unfriendly.report(frame, y_true="y_true", y_pred="y_pred")
    assert report.select("label", "support").rows() == [
        *(("A", 2), ("B", 0), ("a", 2), ("b", 1), ("á", 1))
    ]


def test_groups_and_queries_differ_by_their_bytes(unfriendly):
    frame = pl.DataFrame({"g": [*"aaAA"], "y": [0, 1, 1, 0], "s": [0.1, 0.2, 0.3, 0.4]})
    request = {"y_true": "y", "y_score": "s"}
    found = unfriendly.evaluate(frame, ["roc_auc", "r2"], by="g", **request)
    assert sorted(found.select("g", "n", "roc_auc", pl.col("r2").round(9)).rows()) == [
        *(("A", 2, 0, -0.3), ("a", 2, 1, -0.3))
    ]
    assert unfriendly.evaluate(frame, "ap", query="g", **request)["ap"].to_list() == [0.75]


@pytest.mark.parametrize("label", ["it's a\\b\\", "${x} {y} %s"])
def test_a_label_stays_text(unfriendly, label):
    frame = pl.DataFrame({"y_true": [label, label, "z"], "y_pred": [label, "z", "z"]})
    assert unfriendly.one(frame, "recall_score", pos_label=label) == 0.5


def test_booleans_and_dates_equal_their_plain_spelling(unfriendly):
    frame = pl.DataFrame({"y_true": [True, False, True], "y_pred": ["true", "false", "false"]})
    assert close(unfriendly.one(frame, "accuracy"), 2 / 3)
    days = [date(2026, 1, 2), date(2026, 2, 1), date(2026, 2, 1)]
    frame = pl.DataFrame({"y_true": days, "y_pred": ["2026-01-02", "2026-02-01", "2026-01-02"]})
    found = unfriendly.run(frame, [Call("accuracy"), Call("macro_f1")])
    assert [each[None] for each in found] == pytest.approx([2 / 3, 2 / 3])


def test_decimal_labels_keep_every_digit(unfriendly):
    ids = pl.Series([2**53, 2**53 + 1], dtype=pl.Decimal(20, 0))
    frame = pl.DataFrame({"y_true": ids, "y_pred": [2**53 + 1] * 2})
    assert unfriendly.one(frame, "accuracy") == 0.5


def test_a_later_time_wins_a_tie(unfriendly):
    times = [datetime(2026, 1, 31), datetime(2026, 2, 1)]
    frame = pl.DataFrame({"relevance": [0, 1], "score": 1.0, "tiebreak": times})
    assert unfriendly.one(frame, "reciprocal_rank") == 1


def test_no_rows_give_one_undefined_row(unfriendly):
    frame = pl.DataFrame(schema={"y": pl.Int64, "p": pl.Float64})
    found = unfriendly.evaluate(frame, ["mae", "max_error", "roc_auc"], y_true="y", y_pred="p")
    assert found.rows() == [("p", 0, 0, None, None, None)]


@only(POSTGRES + CLICKHOUSE)
def test_enums_break_ties_as_text(unfriendly):
    setup = {
        "postgres": "DROP TYPE IF EXISTS doc; CREATE TYPE doc AS ENUM ('b', 'B', 'a');"
        " CREATE TABLE t (r INT, s REAL, d doc)",
        "clickhouse": "CREATE TABLE t (r Int8, s Float32, d Enum('b', 'B', 'a')) ENGINE = Memory",
    }
    unfriendly.execute("DROP TABLE IF EXISTS t")
    unfriendly.execute(setup[unfriendly.dialect])
    unfriendly.execute("INSERT INTO t VALUES (1, 1, 'b'), (0, 1, 'a'), (0, 1, 'B')")
    assert rows_of(unfriendly, "reciprocal_rank", y_true="r", y_score="s", tiebreak="d") == [(1,)]


@only(POSTGRES + CLICKHOUSE)
def test_padding_is_no_part_of_a_label(unfriendly):
    columns = {
        "postgres": "(y CHAR(4), p VARCHAR(4) COLLATE caseless)",
        "clickhouse": "(y FixedString(4), p Enum('a', 'A', 'bb')) ENGINE = Memory",
    }
    unfriendly.execute("DROP TABLE IF EXISTS t")
    unfriendly.execute(f"CREATE TABLE t {columns[unfriendly.dialect]}")
    unfriendly.execute("INSERT INTO t VALUES ('a', 'a'), ('a', 'A'), ('bb', 'bb'), ('bb', 'bb')")
    found = rows_of(unfriendly, ["accuracy", "macro_recall"], y_true="y", y_pred="p")
    assert found == [(0.75, 0.5)]


@only(POSTGRES)
def test_an_array_may_start_anywhere(unfriendly):
    unfriendly.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (y INT, p shares)")
    unfriendly.execute("INSERT INTO t VALUES (0, '[0:1]={0.8,0.2}'), (1, '[5:6]={0.4,0.6}')")
    metrics = ["multiclass_log_loss", "top_k_accuracy(k=1)", "roc_auc_ovr"]
    (found,) = rows_of(unfriendly, metrics, y_true="y", y_proba="p")
    assert found == pytest.approx((-math.log(0.8 * 0.6) / 2, 1, 1))


@only(POSTGRES)
@pytest.mark.parametrize("weight", [None, "w"])
def test_underflow_gives_zero(unfriendly, start, weight):
    def rows(tiny):
        columns = {"y": [0, 0, 0, 1, 1, 0, 1, 0], "p": [tiny, tiny, 0, 0.7, tiny, 0.2, 0.9, tiny]}
        return pl.DataFrame(columns | {"w": [0.3, 2.0] * 4}, strict=False)

    groups = [rows(tiny)[:size] for tiny in (1e-100, 1e-170, 1e-300) for size in (3, 8)]
    groups.append(rows(1e-320))
    frame = pl.concat(group.with_columns(g=i) for i, group in enumerate(groups))
    smooth = ["brier_score", "log_loss", "mae", "rmse", "r2", "smape", "msle", "huber_loss"]
    request = {"y_true": "y", "y_score": "p", "by": "g", "weight": weight}
    for metrics, ci in ((["ece", "pinball_loss(alpha=0.1)"], None), (smooth, 0.95)):
        found, wanted = (
            engine.evaluate(frame, metrics, ci=ci, **request)
            for engine in (unfriendly, start("polars-report"))
        )
        assert_frame_equal(found, wanted, check_dtypes=False, rel_tol=1e-9, abs_tol=1e-50)
