"""The files in sql/, and loading them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import dfmetrics as dm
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
    query = MAE if file.stem == "regression" else "SELECT 1.0"
    command = [shell, "-bail", "-csv", "-noheader", "-c", f".read sql/{file.name}", "-c", query]
    assert subprocess.check_output(command, cwd=ROOT, text=True).strip() == "1.0"


def test_each_macro_describes_itself(macros):
    query = "SELECT function_name, comment FROM duckdb_functions() WHERE NOT internal"
    comments = dict(macros.sql(query).fetchall())
    assert comments.keys() >= {*METRICS, *TABLES, "evaluate_run"}
    assert all(len(comment) > 40 for comment in comments.values())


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
    for sample in SAMPLES[1::2]:
        calls, frame = (
            list({c.name: c for c in sample.calls}.values()),
            sample.frame.filter(g="base"),
        )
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
    failing = dm.macro_sql() + "SELECT error('disk full');"
    monkeypatch.setattr(sys.modules[dm.register.__module__], "macro_sql", lambda *_, **__: failing)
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
    assert con.sql("FROM dm_evaluate_run(t, t, ['ap'])").fetchall() == [("q", 1.0)]


def test_a_prefix_is_a_plain_name():
    with pytest.raises(ValueError, match="dfmetrics: prefix"):
        dm.register(duckdb.connect(), prefix="x; DROP TABLE t; --")


def test_columns_may_have_the_names_inside_the_macros(macros):
    text = dm.macro_sql()
    names = {n for found in re.findall(r"LAMBDA ([\w, ]+?) ?:", text) for n in found.split(", ")}
    names |= {"y_true", "y_pred", "y_score", "weight", "key", "labels", "k", "score", "source"}
    query = """
        WITH t({0}, other, {0}_list) AS (
            VALUES (1, 1, [0.2, 0.8]), (0, 1, [0.6, 0.4]), (1, 0, [0.9, 0.1]))
        SELECT roc_auc({0}, other), macro_f1(other, {0}), ndcg({0}, other, k := 2),
            cohen_kappa({0}, other, weighting := 'linear', labels := [0, 1]),
            median_ae(other, 0, weight := {0}),
            (SELECT sum(f1) FROM classification_report(t, {0}, other, group_by := ['{0}'])),
            (SELECT roc_auc_ovr(y, {0}) + top_k_accuracy(y, {0}, k := 1)
                + sum(list_ap({0}, [0.8]) + manhattan_distance({0}, [0, 1]))
            FROM (SELECT {0} AS y, {0}_list FROM t) AS u(y, {0}))
        FROM t AS outer_rows"""
    wanted = macros.sql(query.format("plain")).fetchall()
    for name in sorted(names - {"y"}):
        assert macros.sql(query.format(name)).fetchall() == wanted, name


@pytest.mark.parametrize("views", sorted(ROOT.glob("tests/stored/*.sql")), ids=lambda p: p.stem)
def test_stored_views_keep_working(tmp_path, views):
    with duckdb.connect(tmp_path / "user.duckdb") as con:
        dm.register(con, persist=True).execute(views.read_text())
        dm.register(con, persist=True)
    with duckdb.connect(tmp_path / "user.duckdb", read_only=True) as con:
        names = con.sql("SELECT view_name FROM duckdb_views() WHERE NOT internal").fetchall()
        results = {name: con.table(name).fetchall() for (name,) in names}
    assert len(results) == views.read_text().count("CREATE VIEW")
    assert all(results.values())
    assert results["of_brier_score"] == [(0.25, 0.25)]
