"""Every way to run a metric, behind one interface."""

import io
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from glob import glob
from pathlib import Path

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
        return self.con.sql(f"SELECT {', '.join(items)} FROM t {group}").pl()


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
        return self.con.sql(sql).pl()


def plain(frame):
    """Warehouses get text where Polars has categories."""
    return frame.with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))


class Postgres(Sql):
    dialect = "postgres"
    TYPES = (
        (pl.Float64, "float8"),
        (pl.Float32, "float4"),
        (pl.Decimal, "numeric"),
        (pl.Boolean, "bool"),
        # Not bytewise, as on most servers.
        (pl.String, 'text COLLATE "und-x-icu"'),
        (pl.List, "float8[]"),
        (pl.Array, "float8[]"),
        (pl.Int8, "int2"),
        (pl.UInt8, "int2"),
    )

    def __init__(self):
        super().__init__()
        psycopg = optional_import("psycopg")
        folders = os.pathsep.join([*glob("/usr/lib/postgresql/*/bin"), os.environ["PATH"]])
        control = shutil.which("pg_ctl", path=folders) or missing("a PostgreSQL server")
        home = self.resources.enter_context(tempfile.TemporaryDirectory())
        # The server refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        if user:
            shutil.chown(home, user)

        def pg_ctl(*arguments):
            command = [control, "-s", "-D", f"{home}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=home, stdout=subprocess.DEVNULL)

        pg_ctl("init", "-o", "-U tests -A trust -E UTF8 --no-sync")
        pg_ctl("start", "-l", f"{home}/log", "-o", f"-k {home} -h '' -c fsync=off -c jit=off")
        self.resources.callback(pg_ctl, "stop", "-m", "immediate")
        connection = psycopg.connect(host=home, user="tests", dbname="postgres", autocommit=True)
        self.con = self.resources.enter_context(connection)

    def query(self, frame, sql):
        columns = ", ".join(
            '"{}" {}'.format(
                name.replace('"', '""'), next((t for k, t in self.TYPES if dtype == k), "int8")
            )
            for name, dtype in plain(frame).schema.items()
        )
        self.con.execute(f"DROP TABLE IF EXISTS t; CREATE TABLE t ({columns})")
        with self.con.cursor().copy("COPY t FROM STDIN") as copy:
            for row in frame.rows():
                copy.write_row(row)
        cursor = self.con.execute(sql)
        names = [column.name for column in cursor.description]
        rows = [[self.decoded(value) for value in row] for row in cursor]
        return pl.DataFrame(rows, schema=names, orient="row", infer_schema_length=None)

    @staticmethod
    def decoded(value):
        return {k: float(v) for k, v in value.items()} if isinstance(value, dict) else value


class ClickHouse(Sql):
    dialect = "clickhouse"

    def __init__(self):
        super().__init__()
        optional_import("chdb")
        from chdb.session import Session

        self.session = self.resources.enter_context(Session())
        self.file = Path(self.resources.enter_context(tempfile.TemporaryDirectory()), "t.parquet")

    def query(self, frame, sql):
        self.file = self.file.with_stem(f"t{os.urandom(8).hex()}")
        plain(frame).write_parquet(self.file)
        self.session.query("DROP TABLE IF EXISTS t")
        self.session.query(f"CREATE TABLE t ENGINE = Memory AS SELECT * FROM file('{self.file}')")
        result = pl.read_parquet(io.BytesIO(self.session.query(sql, "Parquet").bytes()))
        return result


class Spark(Sql):
    dialect = "spark"

    def __init__(self):
        super().__init__()
        optional_import("pyspark")
        shutil.which("java") or missing("Java")
        from pyspark.sql import SparkSession

        self.folder = self.resources.enter_context(tempfile.TemporaryDirectory())
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        settings = {
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": "2g",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.warehouse.dir": self.folder,
            # Tiny inputs: compiling and adapting a plan takes longer than running it.
            "spark.sql.shuffle.partitions": "1",
            "spark.sql.adaptive.enabled": "false",
            "spark.sql.codegen.wholeStage": "false",
            "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        }
        self.session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
        self.session.sparkContext.setLogLevel("OFF")
        self.resources.callback(self.session.stop)

    def load(self, frame):
        file = Path(self.folder, f"{os.urandom(8).hex()}.parquet")
        plain(frame).write_parquet(file)
        return self.session.read.parquet(str(file))

    def query(self, frame, sql):
        self.load(frame).createOrReplaceTempView("t")
        return pl.DataFrame(self.session.sql(sql).toArrow())


EXPRESSIONS = {
    "polars": partial(PolarsExpressions, "in-memory"),
    "polars-streaming": partial(PolarsExpressions, "streaming"),
    "macros": Macros,
}
LOCAL = {"polars-report": PolarsReports, "duckdb": DuckDB}
WAREHOUSES = {"postgres": Postgres, "clickhouse": ClickHouse, "spark": Spark}
ENGINES = EXPRESSIONS | LOCAL | WAREHOUSES
