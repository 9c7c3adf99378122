"""Looking for where a model fails: the slice search, disparity, and many groupings at once.

pysubgroup needs NumPy 1, so it runs in the Python that the variable PYSUBGROUP_PYTHON names.
"""

import itertools
import json
import os
import subprocess
from functools import partial
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import dfmetrics as dm
from benchmarks.data import Data, binary, regression
from benchmarks.markdown import Table, explain, ms
from benchmarks.race import ERRORS
from benchmarks.timing import Job, multiple, once

FEATURES = [f"f{i}" for i in range(12)]
PLANTED = {"f1": 1, "f10": "a"}
ERROR = {"y_true": "y_true", "y_pred": "y_pred"}
ENGINES = ("Polars", "DuckDB")


def with_features(rows):
    """Six of five integers, and six of two to seven letters. One slice has 1.5 times the error."""
    rng, letters = np.random.default_rng(0), pl.Series(list("abcdefg"))
    columns = {
        name: rng.integers(5, size=rows)
        if i % 2
        else letters.gather(rng.integers(2 + i // 2, size=rows))
        for i, name in enumerate(FEATURES)
    }
    frame = pl.DataFrame(
        columns | {"y_true": rng.normal(size=rows), "error": rng.normal(size=rows)}
    )
    error = pl.col("error") * pl.when(**PLANTED).then(1.5).otherwise(1)
    return Data(regression, frame.with_columns(y_pred=pl.col("y_true") + error, error=error.abs()))


def jobs(data, report):
    """For each engine, a job that gives a Polars frame."""
    table = data.con.table("t")
    return {"Polars": Job(partial(report, data.frame)), "DuckDB": Job(lambda: report(table).pl())}


def best(job):
    runs = [once(job.run) for _ in range(4)]
    return min(seconds for seconds, _ in runs), runs[0][1]


def beside(table, name, peer, jobs, is_right, target, turns=1):
    """A row for one peer, which gives its seconds and its answer.

    It takes turns with our jobs, since a machine's speed drifts, and each keeps its best time.
    """
    ours, answers = {engine: best(job) for engine, job in jobs.items()}, []
    try:
        for _ in range(turns):
            answers.append(peer())
            ours = {e: min(ours[e], best(job), key=itemgetter(0)) for e, job in jobs.items()}
        theirs, answer = min(answers, key=itemgetter(0))
    except ERRORS as error:
        explain(name, error)
        return table.row(name, "not run", *(ms(seconds) for seconds, _ in ours.values()))
    cells = []
    for engine, (seconds, result) in ours.items():
        if not is_right(result, answer):
            cells.append(table.fault("differs"))
            continue
        ratio = table.ratio("speed-up", engine, theirs / seconds)
        cells.append(table.judge(f"{ms(seconds)} ({ratio})", theirs / seconds >= target))
    table.row(name, ms(theirs), *cells)


def pysubgroup(frame):
    if "PYSUBGROUP_PYTHON" not in os.environ:
        raise LookupError("set PYSUBGROUP_PYTHON to a Python that has it")
    with TemporaryDirectory() as folder:
        frame.select(*FEATURES, "error").write_csv(path := Path(folder, "rows.csv"))
        script = Path(__file__).with_name("pysubgroup_search.py")
        command = [os.environ["PYSUBGROUP_PYTHON"], "-I", script, path]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def sliceline(frame):
    from sliceline import Slicefinder

    finder = Slicefinder(alpha=0.99, k=10, max_l=2, min_sup=30, verbose=False)
    features, errors = frame.select(FEATURES).to_pandas(), frame["error"].to_numpy()
    # The first fit may compile its code.
    finder.fit(features[:500], errors[:500])
    seconds, _ = once(partial(finder.fit, features, errors))
    return seconds, int(finder.transform(features)[:, 0].sum())


def slice_search(data):
    caption = (
        f"MAE on {data.frame.height:,} rows, in slices of one or two of 12 features. Each search "
        "must put the planted slice first. pysubgroup takes three turns with ours, and each keeps "
        "its best time. In brackets is the speed-up, with a target of 20."
    )
    search = partial(dm.find_slices, metric="mae", features=FEATURES, **ERROR)
    ours, planted = jobs(data, search), data.frame.filter(**PLANTED).height

    def is_right(result, rows):
        return result["n"].to_list() == [rows] == [planted]

    with Table("Slice search", caption, "peer", "its time", *ENGINES) as table:
        for peer, turns in ((pysubgroup, 3), (sliceline, 1)):
            beside(table, peer.__name__, partial(peer, data.frame), ours, is_right, 20, turns)


def disparities(rows):
    caption = (
        f"Four rates on {rows:,} rows, by two columns, with intervals. fairlearn's `MetricFrame` "
        "gives the rates alone. In brackets is the speed-up, with a target of 100."
    )
    rng, by = np.random.default_rng(0), ["sex", "band"]
    groups = {"sex": rng.choice(["F", "M"], rows), "band": rng.integers(5, size=rows)}
    data = Data(binary, pl.DataFrame(binary(rng, rows) | groups))
    names = ["selection_rate", "recall_score", "fpr", "fnr"]
    report = partial(dm.disparity, metrics=names, by=by, **ERROR)
    ours = jobs(data, report)

    def fairlearn():
        from fairlearn import metrics

        rates = [metrics.selection_rate, metrics.true_positive_rate]
        rates += [metrics.false_positive_rate, metrics.false_negative_rate]
        frame = data.frame.to_pandas()
        inputs = {
            "y_true": frame["y_true"],
            "y_pred": frame["y_pred"],
            "sensitive_features": frame[by],
        }
        return once(
            lambda: (
                metrics.MetricFrame(metrics=dict(zip(names, rates, strict=True)), **inputs).by_group
            )
        )

    def is_right(result, by_group):
        return np.allclose(result["value"], by_group.to_numpy().ravel())

    with Table("Disparity", caption, "peer", "its time", *ENGINES) as table:
        beside(table, "fairlearn", fairlearn, ours, is_right, 100)


def many_groupings(data):
    caption = (
        f"`evaluate` of MAE with intervals on {data.frame.height:,} rows, by 12 columns and their "
        "pairs. In brackets is the multiple of DuckDB's bare `GROUPING SETS`, with a target of 1.5."
    )
    by = [list(each) for size in (1, 2) for each in itertools.combinations(FEATURES, size)]
    sets = ", ".join(f"({', '.join(each)})" for each in by)
    query = (
        f"SELECT {', '.join(FEATURES)}, count(*), avg(e) AS mae, sum(e * e) "
        f"FROM (SELECT *, abs(y_true - y_pred) AS e FROM t) GROUP BY GROUPING SETS ({sets})"
    )
    bare = Job(lambda: data.con.sql(query).pl())
    limit, expected = best(bare)
    cells = []
    with Table("Many groupings", caption, "groupings", "limit", *ENGINES) as table:
        report = partial(dm.evaluate, metrics="mae", by=by, ci=0.95, **ERROR)
        for engine, job in jobs(data, report).items():
            seconds, result = best(job)
            ours, theirs = (each.sort(FEATURES)["mae"] for each in (result, expected))
            if len(ours) != len(theirs) or not np.allclose(ours, theirs):
                cells.append(table.fault("differs"))
                continue
            slower = multiple(job, bare)
            ratio = table.ratio("multiple of the limit", engine, slower)
            cells.append(table.judge(f"{ms(seconds)} ({ratio})", slower <= 1.5))
        table.row(str(len(by)), ms(limit), *cells)


def failures(settings):
    rows = settings.scaled(1_000_000)
    if settings.only.search("slices"):
        slice_search(with_features(rows))
    if settings.only.search("disparity"):
        disparities(rows)
    if settings.only.search("groupings"):
        many_groupings(with_features(rows))
