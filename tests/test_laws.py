"""The rules, over every registered metric and every engine."""

import math

import polars as pl
import pytest

from dfmetrics.metrics.catalogue import METRICS
from tests.samples import SAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")


def close(found, wanted, tolerance=1e-9):
    if found is None or wanted is None:
        return found is wanted
    return found == pytest.approx(wanted, rel=tolerance, abs=1e-12, nan_ok=True)


def agrees_with_oracle(call, found, wanted):
    return [(g, found[g], wanted[g]) for g in wanted if not close(found[g], wanted[g])]


def stays_in_range(call, found, wanted):
    scale, numbers = call.metric.scale, [x for x in found.values() if isinstance(x, float)]
    return [x for x in numbers if x < scale.low - 1e-12 or x > scale.high + 1e-12]


def ignores_order_and_weighs_as_repeats(call, found, wanted):
    pairs = [("shuffled", "base"), ("zeroed", "base"), ("whole", "repeated")]
    return [(a, b) for a, b in pairs if a in found and not close(found[a], found[b])]


LAWS = [agrees_with_oracle, stays_in_range, ignores_order_and_weighs_as_repeats]


def refusal_of(engine, sample):
    """A printed query cannot know that labels are lists, and a warehouse takes few lists."""
    printed = hasattr(engine, "dialect")
    if printed and sample.name.endswith("sets"):
        return "one label in each row|no exact form"
    return sample.needs_lists and not engine.per_row and f"no exact form in {engine.dialect}"


def broken_laws(engine, sample, calls=None):
    calls, groups = calls or sample.calls, engine.groups_of(sample)
    results = engine.run(sample.frame.filter(pl.col("g").is_in(groups)), calls, by="g")
    return {
        (str(call), law.__name__): faults[:3]
        for call, found in zip(calls, results, strict=True)
        for law in LAWS
        if (faults := law(call, found, {g: sample.wanted(call)[g] for g in groups}))
    }


@pytest.mark.parametrize("sample", SAMPLES, ids=str)
def test_laws(engine, sample):
    if refusal := refusal_of(engine, sample):
        with pytest.raises(Exception, match=f"dfmetrics: .*({refusal})"):
            engine.run(sample.frame, sample.calls, by="g")
        return
    assert not broken_laws(engine, sample)


# Each stage, with weights or a tiebreak and without.
STAGES = ("signed", "binary", "classes", "indexed", "documents", "sets", "quantiles")


@pytest.mark.parametrize("sample", [s for s in SAMPLES if s.name in STAGES], ids=str)
@pytest.mark.parametrize(
    "name", ["polars", "polars-streaming", "macros", "polars-report", "duckdb"]
)
def test_without_groups(start, name, sample):
    if refusal_of(start(name), sample):
        return
    base, calls = sample.frame.filter(g="base"), sample.one_of_each
    for frame, group in ((base, "base"), (base.clear(), None)):
        for call, found in zip(calls, start(name).run(frame, calls), strict=True):
            assert close(found[None], sample.wanted(call).get(group)), (str(call), group)


def test_every_metric_is_tried():
    assert {call.name for sample in SAMPLES for call in sample.calls} == METRICS.keys()


@pytest.mark.parametrize("law", LAWS)
def test_the_laws_can_fail(law):
    sample = SAMPLES[0]
    call, wanted = sample.calls[0], sample.expected[0]
    assert not law(call, wanted, wanted)
    assert law(call, wanted | {"base": -1.0}, wanted)


def test_null_nan_and_zero_are_told_apart():
    values = [None, math.nan, 0.0]
    assert [[close(a, b) for a in values].count(True) for b in values] == [1, 1, 1]
