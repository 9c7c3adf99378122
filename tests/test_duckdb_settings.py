"""No setting or collation of DuckDB changes a result, and no random input is drawn twice."""

import math

import duckdb
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import dfmetrics as dm
from dfmetrics.metrics.catalogue import METRICS
from tests.engines.base import DuckDB, Macros, Reports
from tests.samples import SAMPLES
from tests.test_laws import broken_laws
from tests.test_sql_reports import PLANNED, ReportMacro

UNFRIENDLY = {
    "default_order": "desc",
    "default_null_order": "nulls_first",
    "default_collation": "nocase.noaccent",
    "integer_division": True,
    "ieee_floating_point_ops": False,
    "preserve_insertion_order": False,
    "preserve_identifier_case": False,
    "lambda_syntax": "disable_single_arrow",
    "old_implicit_casting": True,
}


def connect(settings=UNFRIENDLY):
    """Some settings act when a macro is created, and others when it is called."""
    con = duckdb.connect()
    for name, value in settings.items():
        con.execute(f"SET {name} = {value!r}")
    return con.execute(dm.macro_sql())


class Relations(Reports):
    def evaluate(self, frame, metrics, **request):
        return dm.evaluate(self.con.from_arrow(frame.to_arrow()), metrics, **request).pl()


@pytest.fixture(scope="module")
def unfriendly():
    return connect()


@pytest.fixture(params=[Macros, DuckDB, Relations, ReportMacro], ids=lambda kind: kind.__name__)
def engine(request, unfriendly):
    engine = request.param.__new__(request.param)
    engine.con = unfriendly
    return engine


@pytest.mark.filterwarnings("ignore::UserWarning:sklearn")
@pytest.mark.parametrize("sample", [s for s in SAMPLES if s.optional or s.per_row], ids=str)
def test_laws(engine, sample):
    if sample not in PLANNED and not isinstance(engine, Macros | Relations):
        pytest.skip("it needs the types of its columns")
    # The report macro meets weights only here.
    calls = sample.calls if type(engine) is ReportMacro else sample.one_of_each
    assert not broken_laws(engine, sample, calls)


# Under a collation `a`, `A` and `á` would be one, and `B` would sort after them.
ROWS = """VALUES
    ('a', 'A', 1, 0.5, 'a', ['a', 'A', 'B'], ['A']),
    ('A', 'A', 0, 0.5, 'B', ['á', 'a'], ['a', 'A']),
    ('á', 'a', 0, 0.5, 'A', ['A'], ['a']), ('B', 'B', 1, 0.5, NULL, ['B'], ['B', 'b']),
    ('a', 'a', 1, 0.25, 'á', ['b', 'B'], ['B']), ('A', 'á', 0, NULL, 'b', [], ['a'])"""
ENUM = "ENUM('á', 'b', 'B', 'a', 'A')"
QUERIES = [
    "SELECT accuracy(y, p), macro_f1(y, p), mcc(y, p, weight := r + 1), cohen_kappa(y, p) FROM t",
    "SELECT macro_f1(y, p, labels := ['A', 'a']), micro_f1(y, p, labels := ['a']) FROM t",
    "SELECT cohen_kappa(y, p, weighting := 'linear', labels := ['B', 'a', 'A', 'á']) FROM t",
    "SELECT f1_score(y, p, pos_label := 'a'), fpr(y, p, pos_label := 'b') FROM t",
    "SELECT roc_auc(y, s, pos_label := 'A') FROM t",
    "SELECT top_k_accuracy(y, [0.4, 0.3, 0.2, 0.1], k := 1, labels := ['a', 'A', 'á', 'B']) FROM t",
    "SELECT ap(r, s, tiebreak := d), ndcg(r, s, k := 3, tiebreak := d) FROM t",
    "SELECT SUM(list_ap(ranked, relevant)), SUM(list_recall_at_k(ranked, relevant, k := 2)) FROM t",
    "SELECT SUM(list_ap(ranked || RANGE(300)::VARCHAR[], relevant || RANGE(250)::TEXT[])) FROM t",
    "FROM confusion_matrix('t', y::VARCHAR, p::VARCHAR)",
    "FROM classification_report('t', y::VARCHAR, p::VARCHAR)",
    "FROM roc_curve('u', r, s, group_by := ['d', 'r'])",
    "FROM evaluate_run('u', 'u', ['ap'], 'p', 'id', 's', 'r')",
    "FROM evaluate('t', ['macro_f1', 'accuracy'], y_true := y, y_pred := p, ci := 0.9)",
    "FROM evaluate('u', ['mae'], y_true := r, y_pred := s, group_by := ['d'])",
    "FROM evaluate('t', ['mae'], y_true := r, y_pred := s, per := d, ci := 0.9)",
    "FROM evaluate('t', ['ap'], y_true := r, y_score := s, tiebreak := d)",
    "FROM evaluate('t', ['list_ap'], y_true := relevant, y_pred := ranked)",
]
REQUESTS = [
    (["macro_f1", "accuracy"], {"y_true": "y", "y_pred": "p", "ci": 0.9}),
    (["f1"], {"y_true": "y", "y_pred": "p", "pos_label": "a"}),
    (["ap"], {"y_true": "r", "y_score": "s", "tiebreak": "d"}),
    (["list_ap"], {"y_true": "relevant", "y_pred": "ranked"}),
    (["mae"], {"y_true": "r", "y_pred": "s", "cluster": "d", "ci": 0.9}),
    (["mae"], {"y_true": "r", "y_pred": "s", "by": dm.sql("d::VARCHAR")}),
]


def results(con, text):
    """The answers to all of the above, where labels and ids have this type."""
    collated = "COLLATE NOCASE" if "COLLATE" in text else ""
    con.execute(f"""
        CREATE TABLE given (y {text}, p {text}, r INT, s DOUBLE, d {text}, a TEXT[], b TEXT[]);
        INSERT INTO given {ROWS};
        CREATE VIEW t AS SELECT *,
            [x {collated} FOR x IN a] AS ranked, [x {collated} FOR x IN b] AS relevant FROM given;
        CREATE VIEW u AS
            SELECT r, s, p::TEXT AS p, d::TEXT AS d, COALESCE(d::TEXT, 'c') AS id FROM t""")
    printed = [dm.to_sql("t", metrics, **request) for metrics, request in REQUESTS]
    found = [con.execute(query).fetchall() for query in QUERIES + printed]
    return found + [dm.evaluate(con.table("t"), m, **request).fetchall() for m, request in REQUESTS]


@pytest.fixture(scope="module")
def by_bytes():
    found = results(connect({}), "VARCHAR")
    # Three of six labels are right. By their bytes, descending, the ties are a, B, A and NULL.
    assert found[0][0][0] == 0.5
    assert found[6][0][0] == pytest.approx((1 + 2 / 4 + 3 / 5) / 3)
    return found


@pytest.mark.parametrize(
    "settings, text",
    [
        (UNFRIENDLY, "VARCHAR"),
        ({}, "VARCHAR COLLATE NOCASE.NOACCENT"),
        ({"default_collation": "de"}, ENUM),
    ],
    ids=["settings", "collated columns", "enums"],
)
def test_text_is_compared_by_its_bytes(by_bytes, settings, text):
    names = QUERIES + REQUESTS * 2
    for name, found, wanted in zip(names, results(connect(settings), text), by_bytes, strict=True):
        assert found == [pytest.approx(row) for row in wanted], name


def test_tests_and_their_order(macros, unfriendly):
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(
        {"y": rng.integers(2, size=200), "a": rng.random(200), "b": rng.random(200)}
    )
    frame = frame.with_columns(g=pl.Series(rng.integers(4, size=200)).replace(3, None))
    request = {"y_true": "y", "y_score": ["a", "b"], "by": "g", "threshold": 0.5, "adjust": "holm"}
    metrics = ["auc", "mcc", "mae"]
    unfriendly.register("t", frame.to_arrow())
    macro = f"""FROM compare('t', {metrics}, y_true := y, baseline := a, challenger := b,
        group_by := ['g'], threshold := 0.5, adjust := 'holm')"""
    for query in (macro, dm.to_sql("t", metrics, compare=True, **request)):
        wanted = dm.compare(frame, metrics, **request)
        assert_frame_equal(unfriendly.sql(query).pl(), wanted, check_dtypes=False)


@pytest.fixture(scope="module")
def con():
    con = dm.register(duckdb.connect())
    con.execute("CREATE TABLE t AS SELECT i % 2 AS y, i / 2000 AS p FROM range(2000) AS r(i)")
    return con.execute("CREATE MACRO noise() AS random()")


@pytest.mark.parametrize(
    "call",
    [
        "brier_score(y, random())",
        "roc_auc(y, noise())",
        "f1_score(y, p > random())",
        "mae(y, p, weight := (random() < 0.5)::INT)",
        "ap(y, 1, tiebreak := uuid())",
        "r2(y, (SELECT p + random()))",
        "manhattan_distance([p], [random()])",
        "list_ap([(random() * 9)::INT], [y])",
    ],
)
def test_a_macro_refuses_a_random_argument(con, call):
    with pytest.raises(duckdb.Error, match="dfmetrics: an argument is random"):
        con.sql(f"SELECT {call} FROM t").fetchall()


def test_other_expressions_pass_and_columns_cost_nothing(con):
    query = "SELECT mae(abs(y), (SELECT avg(y) FROM t)), mae(y, sqrt('nan'::DOUBLE + y)) FROM t"
    assert con.sql(query).fetchall() == [(0.5, pytest.approx(math.nan, nan_ok=True))]
    assert "DISTINCT" not in con.sql("SELECT mae(y, p), f1_score(y, p > 0.5) FROM t").explain()


@pytest.mark.parametrize(
    "source", ["SELECT y, random() AS p FROM t", "FROM t USING SAMPLE 50% (bernoulli)"]
)
def test_a_random_source_is_drawn_once(con, source):
    """Each query reads its input more than once, and has two ways to one number."""
    con.execute(f"CREATE OR REPLACE VIEW drawn AS {source}")
    request = {"y_true": "y", "y_pred": "p", "by": [["y"], []]}
    printed = con.sql(dm.to_sql("drawn", ["mae"], **request))
    for report in (printed, dm.evaluate(con.sql(source), ["mae"], **request)):
        *parts, whole = (row[-3] * row[-1] for row in report.fetchall())
        assert sum(parts) == pytest.approx(whole, rel=1e-12)
    query = """SELECT COLUMNS('pinball')
        FROM evaluate('drawn', ['pinball', 'pinball(alpha=0.5)'], y_true := y, y_pred := p)"""
    ((first, second),) = con.sql(query).fetchall()
    assert first == pytest.approx(second, rel=1e-12)


def test_a_random_expression_is_drawn_once(con):
    request = {"y_true": "y", "y_pred": dm.sql("random()"), "by": [["y"], []]}
    *parts, whole = (
        r[-3] * r[-1] for r in dm.evaluate(con.table("t"), ["mae"], **request).fetchall()
    )
    assert sum(parts) == pytest.approx(whole, rel=1e-12)


def test_a_table_is_read_again_and_not_buffered(con):
    report = dm.evaluate(con.table("t"), ["r2"], y_true="y", y_pred="p", ci=0.95)
    assert "dm_input AS NOT MATERIALIZED" in report.sql_query()


def test_no_metric_works_as_a_window(con):
    """It would aggregate its checks over another frame than its value."""
    for metric in METRICS.values():
        arguments = ", ".join("y" for _ in metric.columns)
        with pytest.raises(duckdb.BinderException, match=r"Window function macro|does not support"):
            con.sql(f"SELECT {metric.name}({arguments}) OVER () FROM t GROUP BY y")


def test_a_wide_comparison(macros):
    rng, models, keys = np.random.default_rng(0), list("abcde"), [f"k{i}" for i in range(10)]
    columns = {m: rng.random(100) for m in models} | {k: rng.integers(2, size=100) for k in keys}
    frame = pl.DataFrame(columns | {"y": rng.integers(2, size=100)})
    # DuckDB counts each step towards the depth of an expression.
    con = duckdb.connect().execute("SET max_expression_depth = 200")
    request = {"y_true": "y", "y_pred": models, "by": [[k] for k in keys]}
    found = dm.compare(con.from_arrow(frame.to_arrow()), ["mae"], **request).pl()
    assert_frame_equal(found, dm.compare(frame, ["mae"], **request), check_dtypes=False)
