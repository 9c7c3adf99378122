"""The examples run, and what they print is what scikit-learn computes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest
from sklearn import metrics as sk

from tests.engines import missing

EXAMPLES = Path(__file__).parents[1] / "examples"


def table(name):
    return pl.read_csv(EXAMPLES / "data" / f"{name}.csv")


def output_of(script, folder):
    command = [sys.executable, EXAMPLES / script]
    return subprocess.check_output(command, cwd=folder, text=True, timeout=120)


def test_quickstart(tmp_path):
    digits = table("digits")
    bands, queries = table("diabetes").sort("age_band"), table("search")
    maes = [
        sk.mean_absolute_error(band["progression"], band["ridge"])
        for band in bands.partition_by("age_band")
    ]
    aps = [
        sk.average_precision_score(query["relevance"], query["old"])
        for query in queries.partition_by("query")
    ]
    expected = [*maes, *sk.f1_score(digits["digit"], digits["old"], average=None), *aps]

    printed = re.findall(r"(\d+\.\d{4}) +(\d+\.\d{4})", output_of("quickstart.py", tmp_path))
    for engine in zip(*printed, strict=True):
        assert list(map(float, engine)) == pytest.approx(expected, abs=1e-4)
    assert len(printed) == 24


def test_compare_models_finds_the_planted_fault_and_no_other(tmp_path):
    eights = table("digits").filter(digit=8)
    old, new = (sk.accuracy_score(eights["digit"], eights[model]) for model in ("old", "new"))
    _, worse = output_of("compare_models.py", tmp_path).split("Worse beyond chance\n")
    (line,) = worse.splitlines()
    assert f"8: accuracy {old:.3f} -> {new:.3f}" in line


def dbt_build(project, *options, **variables):
    folders = os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)])
    dbt = shutil.which("dbt", path=folders) or missing("dbt")
    env = os.environ | {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"} | variables
    command = [dbt, "build", "--profiles-dir", ".", "--no-use-colors", *options]
    return subprocess.run(
        command, cwd=project, env=env, capture_output=True, text=True, timeout=300
    )


@pytest.fixture
def examples(tmp_path):
    leftovers = shutil.ignore_patterns("target", "logs", "*.duckdb")
    return shutil.copytree(EXAMPLES, tmp_path / "examples", ignore=leftovers)


def check_scores(build, rows):
    assert build.returncode == 0, build.stdout + build.stderr
    assert "PASS mae_is_within_bound" in build.stdout
    scores = rows("SELECT model, age_band, mae, rmse, r2 FROM {}")
    assert len(scores) == 8
    references = (sk.mean_absolute_error, sk.root_mean_squared_error, sk.r2_score)
    for model, age_band, *values in scores:
        band = table("diabetes").filter(age_band=age_band)
        assert values == pytest.approx([f(band["progression"], band[model]) for f in references])
    return scores


@pytest.mark.warehouse
def test_dbt_project(examples):
    project = examples / "dbt"

    def rows(query):
        with duckdb.connect(project / "model_scores.duckdb", read_only=True) as con:
            return con.sql(query.format("scores")).fetchall()

    worst = max(mae for _, _, mae, *_ in check_scores(dbt_build(project), rows))
    failed = dbt_build(project, "--vars", f"max_mae: {worst - 0.01}")
    assert failed.returncode == 1
    assert "FAIL 1 mae_is_within_bound" in failed.stdout


@pytest.mark.warehouse
def test_dbt_on_postgres_keeps_the_lineage(examples, start):
    project, server = examples / "dbt_postgres", start("postgres")
    subprocess.run([sys.executable, project / "write_model.py"], check=True)
    build = dbt_build(
        project, PGHOST=server.host, PGUSER="tests", PGPORT="5432", PGDATABASE="postgres"
    )
    check_scores(build, lambda query: server.fetch(query.format("dfmetrics_example.scores")).rows())
    parents = json.loads((project / "target" / "manifest.json").read_text())["parent_map"]
    assert parents["model.warehouse_scores.scores"] == ["model.warehouse_scores.predictions"]
