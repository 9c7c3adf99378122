"""The benchmark catalogue keeps up with the registry."""

import re

import pytest

from dfmetrics.metrics.catalogue import METRICS

for peer in ("pandas", "polarbearings", "polars_ds", "pytrec_eval", "rapidstats", "sklearn"):
    pytest.importorskip(peer)


def test_catalogue_has_inputs_and_a_peer_for_every_metric():
    from benchmarks.data import Settings
    from benchmarks.speed import catalogue_cases

    covered = set()
    for case in catalogue_cases(Settings(rows=1000, groups=[1], only=re.compile(""))):
        (call,) = case.calls
        assert set(call.columns) <= set(case.data.frame.columns)
        covered.add(call.name)
    assert covered == set(METRICS)
