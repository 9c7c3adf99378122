"""The interface of an engine, and those that run in this process."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

import duckdb
import polars as pl
import pytest

import dfmetrics as dm
from dfmetrics.metrics.catalogue import METRICS


@dataclass
class Call:
    """A metric over columns that are named after its parameters."""

    name: str
    options: dict = field(default_factory=dict)

    @property
    def metric(self):
        return METRICS[self.name]

    @property
    def function(self):
        return getattr(dm, self.name)

    def __str__(self):
        return self.name + "".join(f"-{key}={value}" for key, value in self.options.items())

    def optional(self, frame):
        return {name: name for name in self.metric.optional_columns if name in frame.columns}


def missing(what):
    """Skips, unless the run is one that must cover every engine."""
    (pytest.fail if os.environ.get("DFMETRICS_ALL_ENGINES") else pytest.skip)(f"needs {what}")


def optional_import(name):
    try:
        return __import__(name)
    except ImportError:
        missing(name)


def fetched(con, query):
    """`con.sql` would bind the query twice, which takes longer than running it on a few rows."""
    return pl.DataFrame(con.execute(query).to_arrow_table())


class Engine:
    per_row = True

    def __init__(self):
        self.resources = ExitStack()

    def run(self, frame, calls, by=None):
        """For each call, its value by group. A value per row needs a group per row."""
        result = self.compute(frame, {f"m{i}": call for i, call in enumerate(calls)}, by)
        groups = result[by] if by else [None]
        return [
            dict(zip(groups, result[f"m{i}"].to_list(), strict=True)) for i in range(len(calls))
        ]

    def groups_of(self, sample):
        """Those on which the laws are tried."""
        return sample.frame["g"].unique().to_list()

    def one(self, frame, name, **options):
        return self.run(frame, [Call(name, options)])[0][None]


class PolarsExpressions(Engine):
    def __init__(self, engine):
        super().__init__()
        self.engine = engine

    def compute(self, frame, calls, by):
        values = {
            title: c.function(*c.metric.columns, **c.optional(frame), **c.options)
            for title, c in calls.items()
        }
        lazy = frame.lazy()
        if by and not any(call.metric.per_row for call in calls.values()):
            return lazy.group_by(by).agg(**values).collect(engine=self.engine)
        return lazy.select(*[by] * bool(by), **values).collect(engine=self.engine)


class Macros(Engine):
    def __init__(self):
        super().__init__()
        self.con = dm.register(duckdb.connect())

    def compute(self, frame, calls, by):
        items = [by] * bool(by)
        for title, call in calls.items():
            named = call.optional(frame) | {k: repr(v) for k, v in call.options.items()}
            arguments = call.metric.columns + [f"{k} := {v}" for k, v in named.items()]
            items.append(f"{call.name}({', '.join(arguments)}) AS {title}")
        self.con.register("t", frame.to_arrow())
        group = "" if any(call.metric.per_row for call in calls.values()) else "GROUP BY ALL"
        return fetched(self.con, f"SELECT {', '.join(items)} FROM t {group}")


class Reports(Engine):
    """An engine that runs whole reports."""

    def compute(self, frame, calls, by):
        # One report cannot give one `scale` to both MASE and RMSSE.
        apart = {title: c for title, c in calls.items() if c.name == "rmsse" and len(calls) > 1}
        if apart:
            rest = self.compute(frame, {t: c for t, c in calls.items() if t not in apart}, by)
            return rest.hstack(self.compute(frame, apart, by).select(*apart))
        metrics = {title: partial(c.function, **c.options) for title, c in calls.items()}
        roles = {name for c in calls.values() for name in (*c.metric.columns, *c.optional(frame))}
        return self.evaluate(frame, metrics, by=by, **{role: role for role in roles})


class PolarsReports(Reports):
    def evaluate(self, frame, metrics, **request):
        return dm.evaluate(frame, metrics, **request)

    def compare(self, frame, metrics, **request):
        return dm.compare(frame, metrics, **request)

    def report(self, frame, **request):
        return dm.classification_report(frame, **request)


class Sql(Reports):
    """Runs the text that `to_sql` prints."""

    per_row = False

    def evaluate(self, frame, metrics, **request):
        return self.query(frame, dm.to_sql("t", metrics, dialect=self.dialect, **request))

    def compare(self, frame, metrics, **request):
        return self.evaluate(frame, metrics, compare=True, **request)

    def report(self, frame, **request):
        return self.evaluate(frame, "classification_report", **request)


class DuckDB(Sql):
    dialect, per_row = "duckdb", True

    def __init__(self):
        super().__init__()
        self.con = duckdb.connect()

    def query(self, frame, sql):
        self.con.register("t", frame.to_arrow())
        return fetched(self.con, sql)


def plain(frame):
    """Warehouses get text where Polars has categories."""
    return frame.with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))


class Warehouse(Sql):
    """It has `load`, which makes a frame the table `t`, `execute`, `fetch` and `unfriendly`."""

    def query(self, frame, sql):
        """Without a frame, the table is read as it stands."""
        if frame is not None:
            self.load(frame)
        return self.fetch(sql)

    def table(self):
        return dm.table(self.con, "t")

    def collect(self, result):
        return result


class Live(Reports):
    """Runs reports on a warehouse's table, and so with its columns' types."""

    per_row = False

    def __init__(self, warehouse):
        super().__init__()
        self.warehouse, self.dialect = warehouse, warehouse.dialect
        self.execute, self.unfriendly = warehouse.execute, warehouse.unfriendly
        self.query = warehouse.query

    def call(self, function, frame, *arguments, **request):
        if frame is not None:
            self.warehouse.load(frame)
        return self.warehouse.collect(function(self.warehouse.table(), *arguments, **request))

    def evaluate(self, frame, metrics, **request):
        return self.call(dm.evaluate, frame, metrics, **request)

    def compare(self, frame, metrics, **request):
        return self.call(dm.compare, frame, metrics, **request)

    def report(self, frame, **request):
        return self.call(dm.classification_report, frame, **request)
