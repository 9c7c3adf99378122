"""The files in sql/, and loading them."""

import lzma
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

import dfmetrics as dm
from dfmetrics import define
from dfmetrics.api.sql_files import files
from dfmetrics.api.table_plans import TABLES
from dfmetrics.metrics.catalogue import METRICS
from tests.conftest import ROOT
from tests.engines import missing
from tests.samples import SAMPLES

MAE = "SELECT mae(y, p) FROM (VALUES (1, 3), (2, 2)) AS t(y, p)"
FILES = sorted(ROOT.glob("sql/*.sql"))


def stored(path):
    with duckdb.connect(path, read_only=True) as con:
        query = "SELECT function_name, macro_definition FROM duckdb_functions() WHERE NOT internal"
        return dict(con.sql(query).fetchall())


def test_files_are_current():
    on_disk = {file.name: file.read_text(encoding="utf-8") for file in FILES}
    assert on_disk == files(), "run python -m dfmetrics.api.sql_files sql"


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_each_file_loads_alone_in_the_shell(file):
    shell = shutil.which("duckdb", path=Path(sys.executable).parent) or missing("the DuckDB shell")
    rows = "WITH t(y, p) AS (VALUES (1, 3), (2, 2))"
    query = {
        "regression": MAE,
        "evaluate": f"{rows} SELECT mae FROM evaluate('t', ['mae'], y_true := y, y_pred := p)",
        "tables": f"{rows} SELECT max(count) FROM confusion_matrix('t', y, p)",
    }.get(file.stem, "SELECT 1.0")
    command = [shell, "-bail", "-csv", "-noheader", "-c", f".read sql/{file.name}", "-c", query]
    assert subprocess.check_output(command, cwd=ROOT, text=True).strip() == "1.0"


def test_each_macro_describes_itself():
    macros = dm.register(duckdb.connect(), persist=True)
    query = "SELECT function_name, comment FROM duckdb_functions() WHERE NOT internal"
    comments = dict(macros.sql(query).fetchall())
    assert comments.keys() >= {*METRICS, *TABLES, "evaluate_run", "evaluate", "compare"}
    assert all(len(comment) > 30 for comment in comments.values())


def test_twice_and_through_cursors():
    con = duckdb.connect()
    assert dm.register(dm.register(con)) is con
    assert con.cursor().sql(MAE).fetchall() == [(1.0,)]


@pytest.mark.parametrize("read_only", [False, True])
def test_a_file_is_left_as_it_was(tmp_path, read_only):
    path = tmp_path / "user.duckdb"
    duckdb.connect(path).close()
    before = path.read_bytes()
    with duckdb.connect(path, read_only=read_only) as con:
        assert dm.register(dm.register(con)).sql(MAE).fetchall() == [(1.0,)]
    assert path.read_bytes() == before


def test_persist_upgrades_ours_and_keeps_views(tmp_path):
    path = tmp_path / "user.duckdb"
    with duckdb.connect(path) as con:
        con.execute("CREATE MACRO mae(y_true, y_pred) AS avg(y_true - y_pred)")
        con.execute("COMMENT ON MACRO mae IS 'Older. [dfmetrics format 1]'")
        con.execute(f"CREATE VIEW scores AS {MAE}")
        dm.register(dm.register(dm.register(con), persist=True), persist=True)
    with duckdb.connect(path, read_only=True) as con:
        assert con.sql("FROM scores").fetchall() == [(1.0,)]
        assert dm.register(con).sql(MAE).fetchall() == [(1.0,)]
        with pytest.raises(ValueError, match=r"dfmetrics.*read-only"):
            dm.register(con, persist=True)


def test_stored_macros_compute_what_fresh_ones_do(tmp_path, start):
    with duckdb.connect(tmp_path / "user.duckdb") as con:
        dm.register(con, persist=True)
    fresh, reopened = start("macros"), type(start("macros"))()
    reopened.con = duckdb.connect(tmp_path / "user.duckdb", read_only=True)
    for sample in {each.calls[0].name: each for each in SAMPLES}.values():
        calls, frame = sample.one_of_each, sample.frame.filter(g="base")
        assert reopened.run(frame, calls) == fresh.run(frame, calls)


def test_an_attached_file_runs_its_views(tmp_path):
    with duckdb.connect(tmp_path / "user.duckdb") as con:
        dm.register(con, persist=True).execute(f"CREATE VIEW scores AS {MAE}")
    con = duckdb.connect().execute(f"ATTACH '{tmp_path / 'user.duckdb'}' AS stored (READ_ONLY)")
    assert con.sql("FROM stored.scores").fetchall() == [(1.0,)]


def test_a_later_format_is_not_downgraded():
    con = duckdb.connect()
    con.execute("CREATE MACRO mae(y, p) AS 1; COMMENT ON MACRO mae IS '[dfmetrics format 99]'")
    with pytest.raises(ValueError, match="upgrade dfmetrics"):
        dm.register(con, persist=True)


def test_persist_is_all_or_nothing(tmp_path, monkeypatch):
    module = sys.modules[dm.register.__module__]
    failing = module._statements() | {"failing": "SELECT error('disk full');"}
    monkeypatch.setattr(module, "_statements", lambda: failing)
    with duckdb.connect(tmp_path / "user.duckdb") as con, pytest.raises(duckdb.Error, match="disk"):
        dm.register(con, persist=True)
    assert stored(tmp_path / "user.duckdb") == {}


def test_inside_the_callers_transaction():
    con = duckdb.connect().begin().execute("CREATE TABLE kept AS SELECT 1")
    dm.register(con).commit()
    assert con.sql(f"FROM kept, ({MAE})").fetchall() == [(1, 1.0)]


@pytest.mark.parametrize("theirs", ["MACRO MAE(y, p) AS 7", "TEMP MACRO mae(y, p) AS 7"])
def test_a_users_macro_is_kept(tmp_path, theirs):
    con = duckdb.connect(tmp_path / "user.duckdb").execute(f"CREATE {theirs}")
    for persist in (False, True):
        with pytest.raises(ValueError, match=r"dfmetrics.*mae.*prefix"):
            dm.register(con, persist=persist)
    dm.register(con, prefix="dm_")
    assert con.sql(MAE).fetchall()[0] == (7,)
    assert con.sql(MAE.replace("mae", "dm_mae")).fetchall() == [(1.0,)]
    con.execute("CREATE TABLE t AS SELECT 'q' AS query, 'd' AS doc, 1 AS score, 1 AS relevance")
    assert con.sql("FROM dm_evaluate_run('t', 't', ['ap'])").fetchall() == [("q", 1.0)]


def test_a_prefix_is_a_plain_name():
    with pytest.raises(ValueError, match="dfmetrics: prefix"):
        dm.register(duckdb.connect(), prefix="x; DROP TABLE t; --")


def test_columns_may_have_the_names_inside_the_macros(macros):
    text = "".join(file.read_text(encoding="utf-8") for file in FILES if file.stem != "evaluate")
    names = {n for found in re.findall(r"LAMBDA ([\w, ]+?) ?:", text) for n in found.split(", ")}
    names |= {"x", "name", "used", "each_name", "query", "group_key"}
    names |= {"y_true", "y_pred", "y_score", "weight", "key", "labels", "k", "score", "source"}
    query = """
        WITH given(zero_one, other, probabilities) AS (
            VALUES (1, 1, [0.2, 0.8]), (0, 1, [0.6, 0.4]), (1, 0, [0.9, 0.1])),
        t AS (SELECT *, {columns} FROM given)
        SELECT roc_auc({bit}, other), macro_f1(other, {bit}), ndcg({bit}, other, k := 2),
            cohen_kappa({bit}, other, weighting := 'linear', labels := [0, 1]),
            median_ae(other, 0, weight := {bit}),
            (SELECT sum(f1) FROM classification_report('t', {bit}, other, group_by := ['x'])),
            roc_auc_ovr(zero_one, {listed}) + top_k_accuracy(zero_one, {listed}, k := 1),
            sum(list_ap({listed}, [0.8]) + manhattan_distance({listed}, [0, 1]))
        FROM t"""

    def results(names):
        """An argument reads all these copies of a column, so a macro may capture none."""
        columns = ", ".join(f"zero_one AS {name}" for name in names)
        bit = f"COALESCE({' * '.join(names)}, 0)"
        listed = f"IF({bit} = zero_one, probabilities, NULL)"
        return macros.execute(query.format(columns=columns, bit=bit, listed=listed)).fetchall()

    assert results(sorted(names)) == results(["x"])


def signatures(con):
    query = """SELECT function_name, function_type, parameters FROM duckdb_functions()
        WHERE NOT internal AND function_name NOT LIKE 'dfmetrics%'"""
    return con.sql(query).fetchall()


def views(con):
    names = con.sql("SELECT view_name FROM duckdb_views() WHERE NOT internal").fetchall()
    return {name: con.execute(f"FROM {name}").fetchall() for (name,) in names}


@pytest.mark.parametrize("packed", sorted(ROOT.glob("tests/stored/*.xz")), ids=lambda p: p.stem)
def test_a_file_of_an_earlier_format_is_upgraded(tmp_path, packed):
    """Each file has the macros of its format, and the views of the script beside it."""
    path = tmp_path / "user.duckdb"
    path.write_bytes(lzma.decompress(packed.read_bytes()))
    with duckdb.connect(path, read_only=True) as con:
        before, wanted = signatures(con), views(con)
        assert len(wanted) == packed.with_suffix("").with_suffix(".sql").read_text().count(
            "CREATE VIEW"
        )
        assert wanted["of_brier_score"] == [(0.25, 0.25)]
        # Temporary macros stand in front of the stored ones.
        assert views(dm.register(con)) == wanted
    with duckdb.connect(path) as con:
        dm.register(con, persist=True)
    with duckdb.connect(path, read_only=True) as con:
        assert views(con) == wanted
        after = signatures(con)
        query = "SELECT mae FROM evaluate('t', ['mae'], y_true := y_true, y_pred := y_score)"
        assert con.sql(query).fetchall() == [(0.5,)]
    for name, kind, parameters in before:
        kept = [new[: len(parameters)] for *same, new in after if same == [name, kind]]
        assert parameters in kept, name


def test_threads_may_register_together():
    con = duckdb.connect()
    with ThreadPoolExecutor(4) as pool:
        cursors = list(pool.map(dm.register, [con.cursor() for _ in range(4)]))
    assert [cursor.sql(MAE).fetchall() for cursor in cursors] == [[(1.0,)]] * 4


@pytest.mark.parametrize("place", ["attached", "schema"])
def test_macros_off_the_search_path_say_what_to_do(tmp_path, place):
    con = duckdb.connect().execute("CREATE TABLE t AS SELECT 1 AS y, 3 AS p, [1] AS l")
    made = (
        f"ATTACH '{tmp_path / 'user.duckdb'}' AS away"
        if place == "attached"
        else "CREATE SCHEMA away"
    )
    dm.register(con.execute(f"{made}; USE away"), persist=True).execute("USE memory.main")
    queries = [
        "SELECT away.mae(y, p) FROM t",
        "SELECT away.list_ap(l, l) * 2 FROM t",
        "SELECT count * 2 FROM away.confusion_matrix('t', y, p)",
        "SELECT ap * 2 FROM away.evaluate_run('t', 't', ['ap'], 'y', 'y', 'p', 'p')",
        "SELECT mae FROM away.evaluate('t', ['mae'], y_true := y, y_pred := p)",
    ]
    for query in queries:
        with pytest.raises(duckdb.CatalogException, match=r"dfmetrics: put .* on search_path"):
            con.sql(query)
    con.execute("SET search_path = 'memory.main,away'")
    assert [con.sql(query).fetchall() for query in queries] == [[(2.0,)]] * len(queries)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("y, p, group_by := ['g', 'nope']", "unknown group_by column nope"),
        ("y, p, group_by := 'nope'", "unknown group_by column nope"),
        ("'y', 'p'", "y_true is text, not a column"),
    ],
)
def test_a_table_macro_names_the_argument_at_fault(macros, arguments, message):
    query = f"WITH t(g, y, p) AS (VALUES (1, 1, 1)) FROM confusion_matrix('t', {arguments})"
    with pytest.raises(duckdb.Error, match=f"dfmetrics: {message}"):
        macros.sql(query).fetchall()


@pytest.mark.parametrize(
    "judged, retrieved, shown", [("1e0", "'1'", "1"), ("'7.0'", "7", "7"), ("2", "2", 2)]
)
def test_query_ids_of_two_types_match_by_their_spelling(macros, judged, retrieved, shown):
    query = f"""WITH run(query, doc, score) AS (VALUES ({retrieved}, 1, 2), ({retrieved}, 2, 1)),
        qrels(query, doc, relevance) AS (VALUES ({judged}, 2, 1))
        FROM evaluate_run('run', 'qrels', ['ap'])"""
    assert macros.sql(query).fetchall() == [(shown, 0.5)]


def test_an_id_too_wide_for_the_ranked_list_spoils_no_other(macros):
    query = "SELECT list_recall_at_k([1, 2]::INT[], [2, 5000000000]), list_ap([1, 2]::INT[2], [2])"
    assert macros.sql(query).fetchall() == [(0.5, 0.5)]


@define.metric(low=None, high=None, better="higher")
def mae(y_true: define.Number, y_pred: define.Number):
    """Not the built-in one."""
    return define.mean(y_true + y_pred)


@define.metric(low=None, high=None, better="higher")
def order(end: define.Binary, select: define.Number, *, limit: float, on: bool = True):
    """Every name is a keyword of SQL."""
    return define.sum(define.when(end & on, select * limit, 0))


@pytest.mark.parametrize("prefix", ["", "My_"])
def test_a_defined_metric_may_be_spelt_in_keywords(prefix):
    con = dm.register(duckdb.connect(), prefix=prefix, metrics=[order])
    calls = ['"limit" := 2', '"limit" := 2, weight := 5', '"limit" := 2, "on" := FALSE']
    items = ", ".join(f'"{prefix}order"(y, x, {call})' for call in calls)
    query = f"SELECT {items} FROM (VALUES (1, 3), (0, 4)) AS t(y, x)"
    assert con.sql(query).fetchall() == [(6, 30, 0)]


@pytest.mark.parametrize("persist", [False, True])
def test_a_defined_metric_keeps_the_name_that_it_took(tmp_path, persist):
    con = dm.register(duckdb.connect(tmp_path / "user.duckdb"), persist=persist)
    dm.register(dm.register(con, persist=persist, metrics=[mae]), persist=persist)
    assert con.sql(MAE).fetchall() == [(4.0,)]
    # As in Python, a metric that is named in text is ours.
    query = """WITH t(y, p) AS (VALUES (1, 3))
        SELECT mae FROM evaluate('t', ['mae'], y_true := y, y_pred := p)"""
    assert con.sql(query).fetchall() == [(2.0,)]


@pytest.mark.parametrize("metrics", [mae, ["mae"], [len], [mae, dm.mae]])
def test_metrics_must_be_defined_and_distinct(metrics):
    with pytest.raises((TypeError, ValueError), match="dfmetrics: "):
        dm.register(duckdb.connect(), metrics=metrics)
