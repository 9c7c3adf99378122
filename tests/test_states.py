"""Terms give the same from merged states as from the rows."""

from functools import partial

import numpy as np
import polars as pl
import pytest

from dfmetrics.api.question import Question
from dfmetrics.api.units import refuse_unsound_interval
from dfmetrics.backends.engines import source_of
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.states import States, Unmergeable
from dfmetrics.stats.intervals import interval, paired
from tests.samples import SAMPLES
from tests.test_laws import close


def both_ways(frame, metric, terms_of, **request):
    """The terms for each `g`: from the rows, and from the states of each `g` and `part`."""
    source = source_of(frame)
    question = Question(source, metric, request)
    g, part = (source.column("by", name).name for name in ("g", "part"))
    rows = question.read()
    outputs = {f"out_{i}": t for i, t in enumerate([ALL_ROWS.sum(1), *terms_of(question)])}
    states = States(outputs, rows.names)
    merged = states.results(states.coarser(states.of_rows(rows, [g, part]), [g]), [g])
    tables = merged, Planner(rows, [g]).summarise(outputs)
    return [source.finish(table, {name: name for name in outputs}, [g]) for table in tables]


def estimates(question):
    measure = question.models[0].measures[0]
    try:
        refuse_unsound_interval(measure, per_unit=False)
    except ValueError:
        return [measure.formula().result(builtins=False)]
    return interval(measure.formula(), measure.metric.scale, 0.95, question.cluster)


def differences(question):
    old, new = (model.measures[0] for model in question.models)
    return paired(old.formula(), new.formula(), old.metric.scale, 0.95, question.cluster).values()


def differing(found, wanted, tolerance=1e-6):
    pairs = zip(sum(found.rows(), ()), sum(wanted.rows(), ()), strict=True)
    return [(a, b) for a, b in pairs if not close(a, b, tolerance)]


WEIGHED = [s for s in SAMPLES if s.name in ("signed", "binary", "listed") and s.optional]


@pytest.mark.parametrize("sample", WEIGHED, ids=str)
def test_values_and_intervals_merge(sample):
    frame = sample.frame.with_columns(part=pl.int_range(pl.len()) % 3)
    merged = 0
    for call in sample.calls:
        columns = {name: name for name in (*call.metric.columns, "weight")}
        try:
            tables = both_ways(frame, partial(call.function, **call.options), estimates, **columns)
        except Unmergeable:
            continue
        merged += 1
        assert not differing(*tables), str(call)
    assert merged > 0.8 * len(sample.calls)


@pytest.fixture(scope="module")
def models():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 400)
    scores = {name: (y + rng.normal(size=400)).round(1) for name in ("a", "b")}
    keys = {name: rng.integers(0, n, 400) for name, n in (("g", 2), ("part", 5), ("user", 30))}
    return pl.DataFrame({"y": y, **scores, **keys})


@pytest.mark.parametrize("cluster", [None, "user"])
@pytest.mark.parametrize("metric", ["r2", "f1_score", "macro_f1", "roc_auc"])
def test_paired_tests_merge(models, metric, cluster):
    given = "y_pred" if metric == "r2" else "y_score"
    request = {"y_true": "y", given: ["a", "b"], "threshold": 0.5, "cluster": cluster}
    assert not differing(*both_ways(models, metric, differences, **request))


def test_timestamps_keep_r2_and_its_interval(models):
    near_zero = models.with_columns(y=pl.col("a") + pl.col("part"), p=pl.col("b") + pl.col("part"))
    far = near_zero.with_columns(pl.col("y", "p") + 1.7e9)
    found, _ = both_ways(far, "r2", estimates, y_true="y", y_pred="p")
    _, wanted = both_ways(near_zero, "r2", estimates, y_true="y", y_pred="p")
    assert not differing(found, wanted)


def test_ranks_do_not_merge(models):
    with pytest.raises(Unmergeable):
        both_ways(models, "ndcg", estimates, relevance="y", score="a")
