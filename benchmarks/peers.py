"""How each peer is run, on inputs that are already in its own form."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pandas as pd
import polars as pl
import pytrec_eval

from benchmarks import functions as f
from benchmarks.data import KEY, indicators, labels, lists, multilabel
from benchmarks.ours import MODES, in_duckdb, in_polars
from benchmarks.timing import Job


@dataclass
class Peer:
    name: str
    spellings: dict
    # From the data and pairs of a call and its spelling to a job.
    prepare: Callable
    # The keyword for weights, where it takes them.
    weight: str | None = None
    # A loop in Python over the groups is tried on a few of them first.
    loops: bool = False

    def spelling(self, call):
        return self.spellings.get(call.name) or self.spellings.get(str(call).removeprefix("list_"))

    def has(self, call, data):
        spelling = self.spelling(call)
        if self.name == "polarbearings" and data.kind is labels and call.name in f.TWO_CLASSES:
            return False
        if spelling and data.weight and self.weight:
            parameters = inspect.signature(spelling).parameters
            return self.weight in parameters or "options" in parameters
        return bool(spelling) and not data.weight

    def job(self, data, calls):
        weight = {self.weight: "weight"} if data.weight else {}
        return self.prepare(data, [(call, self.spelling(call)) for call in calls], **weight)


def _expressions(mode, data, pairs, **weight):
    def run():
        frame = mode(data.frame)
        if data.has_nulls:
            frame = frame.drop_nulls(pairs[0][0].columns)
        values = [function(*c.columns, **c.options, **weight) for c, function in pairs]
        return in_polars(frame, data.by, values)

    return Job(run)


def _arrays(data):
    if data.kind is multilabel:
        return {s.name: indicators(s) if s.dtype == pl.List else s.to_numpy() for s in data.frame}
    return {
        s.name: (s.list.to_array(len(s[0])) if s.dtype == pl.List else s).to_numpy()
        for s in data.frame
    }


def _pandas(data):
    return pd.DataFrame({name: a for name, a in data.built(_arrays).items() if a.ndim == 1})


def _loop(data, pairs, **weight):
    ((call, function),) = pairs
    arrays = data.built(_arrays)
    names = [name for name in (*data.by, *call.columns, *data.weight) if arrays[name].ndim == 1]
    table = data.built(_pandas)[names]

    def apply(group):
        def get(name):
            if name in names:
                return group[name].to_numpy()
            return arrays[name][group.index] if data.by else arrays[name]

        weights = {keyword: get(name) for keyword, name in weight.items()}
        return function(*map(get, call.columns), **call.options, **weights)

    def run():
        rows = table.dropna().astype({"y_true": int}) if data.has_nulls else table
        return [apply(group) for _, group in rows.groupby(KEY)] if data.by else [apply(rows)]

    def read(results):
        # A group's result is a number, a row of them, a table, or a value for each row.
        return np.vstack(results) if names else results[0]

    return Job(run, read)


@cache
def _session():
    from chdb.session import Session

    return Session()


def _clickhouse(data, pairs):
    call, session = pairs[0][0], _session()
    # ClickHouse finds this variable by its name.
    source = data.frame.select(*data.by, *call.columns).to_arrow()
    columns = (n if data.has_nulls else f"assumeNotNull({n}) AS {n}" for n in source.column_names)
    session.query("DROP TABLE IF EXISTS t SYNC")
    session.query(
        f"CREATE TABLE t ENGINE = Memory AS SELECT {', '.join(columns)} FROM Python(source)"
    )
    items = [*data.by, *(function for _, function in pairs)]
    sql = f"SELECT {', '.join(items)} FROM t"
    sql += " WHERE y_true IS NOT NULL AND y_score IS NOT NULL" * data.has_nulls
    sql += f" GROUP BY {KEY}" * bool(data.by)
    return Job(partial(session.query, sql, "ArrowTable"), pl.DataFrame)


def _duckdb(data, pairs):
    wide = f"DOUBLE[{data.frame.schema['a'].size}]"
    values = [f"{function}(a::{wide}, b::{wide})" for _, function in pairs]
    return Job(partial(in_duckdb, data.con, [], values))


def _trec(data, column, lowest=0):
    """`{query: {document: value}}`, for the values from `lowest` up."""
    frame = data.frame
    if data.kind is lists:
        doc = pl.col("ranked" if column == "score" else "relevant")
        value = pl.int_ranges(doc.list.len(), 0, -1)
        value = (
            value.cast(pl.List(float))
            if column == "score"
            else value.list.eval(pl.element().sign())
        )
        frame = frame.select(KEY, doc.cast(pl.List(str)), value=value)
    else:
        kept = frame.filter(pl.col(column) >= lowest)
        frame = kept.group_by(KEY, maintain_order=True).agg(pl.col("doc").cast(str), column)
    return {
        f"{q:09}": dict(zip(docs, values, strict=True)) for q, docs, values in frame.iter_rows()
    }


def _pytrec_eval(data, pairs):
    names = [name for _, name in pairs]
    # Only bpref needs the documents that were judged not relevant.
    qrels = data.built(_trec, "relevance", int("bpref" not in names))
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, names)
    return Job(
        partial(evaluator.evaluate, data.built(_trec, "score")),
        lambda result: [[result[query][name] for name in names] for query in sorted(result)],
    )


def _ranx_inputs(data):
    import ranx

    return ranx.Qrels(data.built(_trec, "relevance", 1)), ranx.Run(data.built(_trec, "score"))


def _ranx(data, pairs):
    import ranx

    names = [name for _, name in pairs]
    # Saving takes time, but without it ranx raises KeyError for a lone metric with a cut-off.
    options = {"return_mean": False, "save_results_in_run": len(names) == 1 and "@" in names[0]}
    run = partial(ranx.evaluate, *data.built(_ranx_inputs), names, **options)
    # The first call compiles.
    run()
    return Job(run, lambda r: np.column_stack([r[name] for name in names]) if names[1:] else r)


# Those that do not loop come first, to set the time that a loop must beat.
PEERS = [
    *(
        Peer(name, spellings, partial(_expressions, mode), "weight")
        for name, spellings in (
            ("polarbearings", f.POLARBEARINGS),
            ("polars-ds", f.POLARS_DS),
            ("Polars built-in", f.POLARS),
        )
        for mode in MODES.values()
    ),
    Peer("ClickHouse", f.CLICKHOUSE, _clickhouse),
    Peer("DuckDB built-in", f.DUCKDB, _duckdb),
    Peer("ranx", f.RANX, _ranx),
    Peer("pytrec_eval", f.PYTREC_EVAL, _pytrec_eval, loops=True),
    Peer("NumPy", f.NUMPY, _loop, loops=True),
    Peer("rapidstats", f.RAPIDSTATS, _loop, "sample_weight", loops=True),
    Peer("scikit-learn", f.SCIKIT_LEARN, _loop, "sample_weight", loops=True),
]


def peers_for(data, calls, name=None):
    return [p for p in PEERS if name in (None, p.name) and all(p.has(c, data) for c in calls)]
