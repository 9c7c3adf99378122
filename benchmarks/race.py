"""One case through our interfaces and its peers, as rows of a table."""

import math
from dataclasses import dataclass, field
from functools import cache

from polars.exceptions import PanicException

from benchmarks.data import Data, generate, regression
from benchmarks.markdown import Table, explain, ms
from benchmarks.ours import INTERFACES, LIMITS, Call, limit
from benchmarks.peers import peers_for
from benchmarks.timing import agrees, matrix, measure, multiple, same

ERRORS = (Exception, PanicException)
# A Python loop over this many groups takes minutes.
TOO_MANY_GROUPS = 50_000


@dataclass
class Case:
    name: str
    data: Data
    calls: list[Call]
    # The speed-up to reach in all engines, or in each. Otherwise Polars must not fall below 0.9.
    target: float | dict | None = None
    # A row for each. None stands for the fastest.
    peers: tuple = (None,)
    limits: bool = False
    request: dict = field(default_factory=dict)

    @property
    def tolerance(self):
        """ClickHouse's KS takes scores that are very close for a tie."""
        return 1e-4 if any(call.name == "ks_statistic" for call in self.calls) else 1e-7


@cache
def warm_up(prepare):
    """An interface's first call imports modules, which a single timed run would include."""
    prepare(Data(regression, generate(regression, 100)), [Call("mae")]).run()


def run_ours(interfaces, data, calls, **request):
    """By interface, its seconds or what went wrong; and the values on which they agree."""
    results, expected = {}, None
    for name, prepare in interfaces.items():
        try:
            warm_up(prepare)
            seconds, values = measure(prepare(data, calls, **request))
        except ERRORS as error:
            explain(f"{calls[0].name}, {name}", error)
            results[name] = "fails"
            continue
        expected = values if expected is None else expected
        results[name] = seconds if same(expected, values) else "differs"
    return results, expected


def hopeless(peer, case, best):
    """Whether a loop is too long to run, or a few groups show that it cannot beat `best`."""
    if not peer.loops or case.data.frame.height < 50_000:
        return False
    if best == math.inf:
        return case.data.groups > TOO_MANY_GROUPS
    sample = case.data.sample
    seconds, _ = measure(peer.job(sample, case.calls))
    # The margin allows for the fixed costs, which this scales up too.
    return seconds * case.data.frame.height / sample.frame.height > 2 * best + 0.1


def fastest(case, expected, name):
    """The best time of a peer that agrees with us, if any, and a cell that names it."""
    best, winner, notes = math.inf, "not run", {}
    for peer in peers_for(case.data, case.calls, name):
        try:
            if hopeless(peer, case, best):
                continue
            seconds, values = measure(peer.job(case.data, case.calls), best)
        except ERRORS as error:
            explain(f"{case.name}, {peer.name}", error)
            notes[peer.name] = "fails"
            continue
        if not agrees(expected, values, case.tolerance):
            notes[peer.name] = "differs"
        elif seconds < best:
            best, winner = seconds, f"{peer.name} {ms(seconds)}"
    remarks = "".join(f"; {peer} {note}" for peer, note in notes.items())
    return (best if best < math.inf else None), winner + remarks


def cell(table, case, interface, seconds, peer, expected):
    if isinstance(seconds, str):
        return table.fault(seconds)
    ratios, met = [], []
    if peer:
        ratios.append(table.ratio("speed-up over the peer", interface, peer / seconds))
        engine, target = "Polars" if "Polars" in interface else "DuckDB", case.target
        target = target or {"Polars": 0.9}
        if target := target.get(engine) if isinstance(target, dict) else target:
            met.append(peer / seconds >= target)
    if case.limits and (case.calls[0].name, bool(case.data.weight)) in LIMITS:
        allowed, job = limit(interface, case.data, case.calls[0])
        if not agrees(expected, matrix(job.run())):
            return table.fault("differs from the limit")
        slower = multiple(INTERFACES[interface](case.data, case.calls), job)
        ratios.append("L " + table.ratio("multiple of the limit", interface, slower))
        met.append(slower <= allowed)
    return table.judge(ms(seconds) + (f" ({', '.join(ratios)})" if ratios else ""), *met)


def race(title, caption, interfaces, cases):
    caption += " In brackets is the speed-up over the peer."
    with Table(title, caption, "case", "peer", *interfaces) as table:
        for case in cases:
            results, expected = run_ours(interfaces, case.data, case.calls, **case.request)
            for name in case.peers:
                peer, text = (
                    (None, "not run") if expected is None else fastest(case, expected, name)
                )
                cells = (cell(table, case, *item, peer, expected) for item in results.items())
                table.row(case.name, text, *cells)
