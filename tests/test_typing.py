"""The public types, as a user's tools see them."""

import inspect
import typing

import pytest

import dfmetrics as dm
from dfmetrics import define
from tests.conftest import ROOT
from tests.engines import optional_import

FUNCTIONS = {
    f"{module.__name__}.{name}": value
    for module in (dm, define)
    for name, value in vars(module).items()
    if inspect.isfunction(value) and not name.startswith("_")
}
# Under --strict, an ignore that is not needed is an error too.
PROGRAM = """
from pathlib import Path
from typing import assert_type

import duckdb
import polars as pl

import dfmetrics as dm
from dfmetrics import define


@define.metric(low=None, high=None, better="higher")
def profit(
    y_true: define.Binary, y_pred: define.Binary, amount: define.Number, *, fee: float = 2.0
) -> define.Term:
    return define.mean(define.when(y_pred, define.when(y_true, amount, 0) - fee, 0))


@define.metric
def share(y_true: define.Label, x: define.Number, *, root: bool = False) -> define.Term:
    part = define.sum(x**2, where=(y_true == "a") & ~(x < 0)) / define.sum(1)
    return define.when(root, define.sqrt(part), part)


df, con = pl.DataFrame(), duckdb.connect()
assert_type(profit("y", "flag", "amount", fee=3), pl.Expr)
assert_type(dm.mae("y", pl.col("p"), weight="w"), pl.Expr)
assert_type(dm.evaluate(df, "mae", y_true="y", y_pred=["a", "b"], ci=0.95), pl.DataFrame)
assert_type(dm.evaluate(df.lazy(), [dm.mae], y_true="y", y_pred=dm.sql("p")), pl.LazyFrame)
assert_type(dm.evaluate(con.table("t"), "mae", y_true="y", y_pred="p"), duckdb.DuckDBPyRelation)
assert_type(dm.compare(df, ["roc_auc", profit], y_true="y", amount="amount"), pl.DataFrame)
assert_type(dm.roc_curve(df.lazy(), "y", "p"), pl.LazyFrame)
assert_type(dm.evaluate_run(df.lazy(), df.lazy()), pl.LazyFrame)
assert_type(dm.evaluate_run(df, "qrels.txt"), pl.DataFrame)
assert_type(dm.evaluate_run("run.txt", Path("qrels.txt")), pl.DataFrame)
assert_type(dm.compare_runs({"a": "a.txt", "b": "b.txt"}, "qrels.txt"), pl.DataFrame)
assert_type(dm.register(con, metrics=[profit]), duckdb.DuckDBPyConnection)

dm.evaluate([1.0, 2.0], "mae", y_true="y", y_pred="p")  # type: ignore
dm.evaluate_run([1.0], [1.0])  # type: ignore
dm.roc_curve([1.0, 2.0], "y", "p")  # type: ignore
dm.mae([1.0], [2.0])  # type: ignore
dm.ndcg("r", "s", gain="square")  # type: ignore
dm.compare(df, "mae", adjust="sidak")  # type: ignore
"""


@pytest.mark.parametrize("name", FUNCTIONS)
def test_hints_can_be_resolved(name):
    hints = typing.get_type_hints(FUNCTIONS[name])
    assert hints.keys() == {*inspect.signature(FUNCTIONS[name]).parameters, "return"}
    assert hints["return"] is not typing.Any


def test_a_users_program_is_checked(tmp_path, monkeypatch):
    optional_import("mypy")
    from mypy import api

    # From here it shares the cache of the project's own check.
    monkeypatch.chdir(ROOT)
    (tmp_path / "program.py").write_text(PROGRAM)
    report, errors, status = api.run(["--strict", str(tmp_path / "program.py")])
    assert status == 0, report + errors
