"""What a confidence interval costs: over the estimate alone, and beside a bootstrap."""

from functools import partial

import numpy as np
import polarbearings as pb
import rapidstats

from benchmarks import functions
from benchmarks.data import kind_of, load
from benchmarks.markdown import Table, explain, ms
from benchmarks.ours import REPORTS, Call
from benchmarks.race import ERRORS, Case, cell, run_ours
from benchmarks.timing import multiple, once, same
from dfmetrics.metrics.catalogue import METRICS

NAMES = ("mae", "r2", "f1_score", "roc_auc", "average_precision", "macro_f1")


def _polarbearings(frame, call, samples):
    metric = functions.POLARBEARINGS[call.name]
    result = pb.bootstrap_ci(frame, metric, *call.columns, n_resamples=samples)
    return result["low"], result["high"]


def _rapidstats(frame, call, samples):
    bootstrap = rapidstats.Bootstrap(samples, seed=0)
    y, p = (frame[name] for name in call.columns)
    if call.name == "mae":
        return bootstrap.mean((y - p).abs())[::2]
    if call.name == "f1_score":
        return bootstrap.confusion_matrix(y, p).fbeta[::2]
    return getattr(bootstrap, call.name)(y, p)[::2]


BOOTSTRAPS = {"polarbearings": _polarbearings, "rapidstats": _rapidstats}


def fastest_bootstrap(frame, call, bounds):
    """Runs 1,000 samples only in the library that is faster at 20."""
    probes, notes = {}, ""
    for name, bootstrap in BOOTSTRAPS.items():
        try:
            probes[name] = min(once(partial(bootstrap, frame, call, 20))[0] for _ in range(2))
        except ERRORS as error:
            explain(f"{call}, {name}", error)
            notes += f"; {name} fails"
    for name in sorted(probes, key=probes.get):
        seconds, theirs = once(partial(BOOTSTRAPS[name], frame, call, 1000))
        # A bootstrap's ends are random, so they agree only to a part of the width.
        if np.allclose(theirs, bounds, 0, 0.15 * np.ptp(bounds)):
            return seconds, f"{name} {ms(seconds)}{notes}"
        notes += f"; {name} differs"
    return None, "not run" + notes


def over_the_estimate(calls, rows):
    caption = (
        f"`ci=0.95` on {rows:,} rows in 100 groups. In brackets is the multiple of the estimate "
        "alone, with a target of 3."
    )
    with Table("Intervals", caption, "metric", *REPORTS) as table:
        for call in calls:
            data = load(kind_of(METRICS[call.name]), rows, 100)
            alone, estimates = run_ours(REPORTS, data, [call])
            both, values = run_ours(REPORTS, data, [call], ci=0.95)
            cells = []
            for name, seconds in both.items():
                if faults := [t for t in (alone[name], seconds) if isinstance(t, str)]:
                    cells.append(table.fault(faults[0]))
                elif not same(estimates, values[:, :1]):
                    cells.append(table.fault("differs"))
                else:
                    prepare = partial(REPORTS[name], data, [call])
                    slower = multiple(prepare(ci=0.95), prepare())
                    ratio = table.ratio("multiple of the estimate", name, slower)
                    cells.append(table.judge(f"{ms(seconds)} ({ratio})", slower <= 3))
            table.row(call.name, *cells)


def beside_a_bootstrap(calls, rows):
    caption = (
        f"{rows:,} rows and 1,000 samples. In brackets is the speed-up, with a target of 20. "
        "Neither peer has macro F1."
    )
    with Table("Intervals beside a bootstrap", caption, "metric", "peer", *REPORTS) as table:
        for call in (call for call in calls if call.name in functions.POLARBEARINGS):
            data = load(kind_of(METRICS[call.name]), rows)
            results, values = run_ours(REPORTS, data, [call], ci=0.95)
            peer, text = None, "not run"
            if values is not None:
                peer, text = fastest_bootstrap(data.frame, call, values[0, 1:])
            case = Case(call.name, data, [call], target=20)
            table.row(
                call.name, text, *(cell(table, case, *r, peer, values) for r in results.items())
            )


def intervals(settings):
    calls = [Call(name) for name in NAMES if settings.only.search(name)]
    over_the_estimate(calls, settings.rows)
    beside_a_bootstrap(calls, settings.scaled(100_000))
