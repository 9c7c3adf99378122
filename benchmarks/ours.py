"""The five ways to run dfmetrics, and the bare formulas that are their limit."""

from dataclasses import dataclass, field
from functools import partial

import polars as pl

import dfmetrics as dm
from benchmarks.timing import Job
from dfmetrics.metrics.catalogue import METRICS


@dataclass
class Call:
    name: str
    options: dict = field(default_factory=dict)

    @property
    def columns(self):
        return METRICS[self.name].columns

    def __str__(self):
        return METRICS[self.name].title(self.options)


def in_polars(frame, by, expressions):
    named = {f"m{i}": expression for i, expression in enumerate(expressions)}
    result = frame.group_by(by).agg(**named) if by else frame.select(**named)
    return result.collect() if isinstance(result, pl.LazyFrame) else result


def in_duckdb(con, by, expressions):
    items = by + [f"{expression} AS m{i}" for i, expression in enumerate(expressions)]
    return con.sql(f"SELECT {', '.join(items)} FROM t {'GROUP BY ALL' if by else ''}").pl()


def expression(call, **columns):
    return getattr(dm, call.name)(*call.columns, **columns, **call.options)


def macro(call, **columns):
    named = columns | {name: repr(value) for name, value in call.options.items()}
    arguments = call.columns + [f"{name} := {value}" for name, value in named.items()]
    return f"{call.name}({', '.join(arguments)})"


def evaluate(source, calls, by, **request):
    metrics = {f"m{i}": partial(getattr(dm, c.name), **c.options) for i, c in enumerate(calls)}
    roles = {name: name for call in calls for name in call.columns}
    return dm.evaluate(source, metrics, by=by, **roles, **request)


def _expressions(mode, data, calls):
    frame = mode(data.frame)
    return Job(lambda: in_polars(frame, data.by, [expression(c, **data.weight) for c in calls]))


def _macros(data, calls):
    return Job(partial(in_duckdb, data.con, data.by, [macro(c, **data.weight) for c in calls]))


def on_polars(data, calls, report=evaluate, **request):
    return Job(partial(report, data.frame, calls, data.by, **data.weight, **request))


def on_duckdb(data, calls, report=evaluate, **request):
    table = data.con.table("t")
    return Job(lambda: report(table, calls, data.by, **data.weight, **request).pl())


MODES = {"eager": lambda frame: frame, "lazy": pl.DataFrame.lazy}
INLINE = {"Polars lazy": partial(_expressions, MODES["lazy"]), "DuckDB macros": _macros}
REPORTS = {"evaluate on Polars": on_polars, "evaluate on DuckDB": on_duckdb}
INTERFACES = {"Polars eager": partial(_expressions, MODES["eager"])} | INLINE | REPORTS

_y, _p, _s, _w = map(pl.col, ("y_true", "y_pred", "y_score", "weight"))
# By metric, and whether it is weighted: the allowed multiple, then the formula in each engine.
LIMITS = {
    ("mae", False): (1.25, (_y - _p).abs().mean(), "avg(abs(y_true - y_pred))"),
    ("mae", True): (
        1.5,
        (_w * (_y - _p).abs()).sum() / _w.sum(),
        "sum(weight * abs(y_true - y_pred)) / sum(weight)",
    ),
    ("r2", False): (
        1.25,
        1 - ((_y - _p) ** 2).mean() / _y.var(ddof=0),
        "1 - avg((y_true - y_pred) * (y_true - y_pred)) / var_pop(y_true)",
    ),
    ("f1_score", False): (
        1.5,
        2 * (_y * _p).sum() / (_y + _p).sum(),
        "2 * sum(y_true * y_pred) / sum(y_true + y_pred)",
    ),
    ("log_loss", False): (
        1.5,
        -(1 - _y - _s).abs().log().mean(),
        "-avg(ln(abs(1 - y_true - y_score)))",
    ),
}


def limit(interface, data, call):
    """The allowed multiple and the bare formula's job, in this interface's engine and mode."""
    allowed, formula, sql = LIMITS[call.name, bool(data.weight)]
    if "DuckDB" in interface:
        return allowed, Job(partial(in_duckdb, data.con, data.by, [sql]))
    frame = MODES["eager" if "eager" in interface else "lazy"](data.frame)
    return allowed, Job(partial(in_polars, frame, data.by, [formula]))
