"""What the core promises to those who extend it."""

import importlib
import pickle
import pkgutil
import typing

import polars as pl
import pytest

import dfmetrics as dm
from dfmetrics import passes
from dfmetrics.backends.duckdb.macros import defined_macro
from dfmetrics.ir.closed import Bound, Computed
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, AnyStage
from dfmetrics.ir.terms import Column, Term
from dfmetrics.metrics.catalogue import METRICS
from dfmetrics.passes.switch import Pass, switched_off
from tests.conftest import ROOT
from tests.engines import Macros
from tests.samples import SAMPLES
from tests.test_laws import agrees_with_oracle

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")
# Between them, these meet every pass.
SOME = [
    each
    for each in SAMPLES
    if str(each) in ("signed-weight", "binary", "classes", "documents-tiebreak")
]


@pytest.mark.parametrize("sample", SOME, ids=str)
@pytest.mark.parametrize("name", ["polars", "macros", "polars-report", "duckdb"])
def test_no_result_depends_on_a_pass(start, name, sample):
    engine = Macros() if name == "macros" else start(name)
    calls = sample.one_of_each
    with switched_off(passes.PASSES):
        if name == "macros":
            for call in calls:
                engine.con.execute(defined_macro(call.metric, call.name))
        results = engine.run(sample.frame, calls, by="g")
    broken = {
        str(call): faults[:3]
        for call, found in zip(calls, results, strict=True)
        if (faults := agrees_with_oracle(call, found, sample.wanted(call)))
    }
    assert not broken


def test_no_interval_depends_on_a_pass():
    i = pl.int_range(200)
    frame = pl.select(y=(i * i) % 7 < 2, s=i.sin().round(1), g=i % 2)

    def intervals():
        metrics = ["roc_auc", "average_precision"]
        result = dm.evaluate(frame, metrics, y_true="y", y_score="s", by="g", ci=0.95)
        return result.drop("model").to_numpy()

    usual = intervals()
    with switched_off(passes.PASSES):
        assert intervals() == pytest.approx(usual, abs=1e-12)


@pytest.mark.parametrize("each", passes.PASSES, ids=lambda each: each.name)
def test_a_switch_changes_the_plan(each):
    def plans():
        metrics = dm.mae, dm.f1_score, dm.roc_auc, dm.macro_f1
        expressions = [metric("y", "p") for metric in metrics] + [dm.ap("y", "p", k=5)]
        query = dm.to_sql("t", "roc_auc", y_true="y", y_score="p", ci=0.95)
        return [query, *(expression.meta.serialize() for expression in expressions)]

    usual = plans()
    with switched_off([each]):
        assert plans() != usual
    assert plans() == usual


def test_every_pass_is_listed_and_documented():
    found = [each for each in vars(passes).values() if isinstance(each, Pass)]
    assert set(found) == set(passes.PASSES)
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert [each.name for each in found if f"`{each.name}`" not in page] == []


def test_every_stage_is_documented():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert [s for s in typing.get_args(AnyStage) if f"`{s.__name__}`" not in page] == []


def test_the_closed_list_has_every_kind_of_term():
    for module in pkgutil.iter_modules(dm.ir.__path__):
        importlib.import_module(f"dfmetrics.ir.{module.name}")
    assert set(typing.get_args(Computed | Bound)) == set(Term.__subclasses__())


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_a_formula_pickles_to_itself_and_can_be_read(metric):
    call = next(call for sample in SAMPLES for call in sample.calls if call.metric is metric)
    term = metric.formula({name: Column(name) for name in metric.columns} | call.options).result()
    assert pickle.loads(pickle.dumps(term)) is term
    assert " at 0x" not in repr(term)


def test_a_term_reads_as_its_formula():
    y, p = Column("y"), Column("p")
    assert repr(ALL_ROWS.sum(abs(y - p), y > 0)) == "sum(abs((y - p)) over rows where (y > 0.0))"
    assert repr((y - p).op) == "Op.SUB"


def test_no_operation_is_another_under_a_second_name():
    assert len(Op.__members__) == len(Op)
