"""A PostgreSQL server of the tests' own, which listens on a socket in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from glob import glob

import polars as pl

from tests.engines.base import Warehouse, missing, optional_import, plain

TYPES = (
    (pl.Float64, "float8"),
    (pl.Float32, "float4"),
    (pl.Decimal, "numeric"),
    (pl.Boolean, "bool"),
    # Not bytewise, as on most servers.
    (pl.String, 'text COLLATE "und-x-icu"'),
    (pl.List(pl.String), "text[]"),
    (pl.List, "float8[]"),
    (pl.Array, "float8[]"),
    (pl.Int8, "int2"),
    (pl.UInt8, "int2"),
    (pl.Date, "date"),
    (pl.Datetime, "timestamp"),
)
FLAVOURS = """
    CREATE EXTENSION citext;
    CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
    CREATE DOMAIN amount AS float8;
    CREATE DOMAIN price AS amount;
    CREATE DOMAIN tally AS int8;
    CREATE DOMAIN shares AS float8[];
"""
UNFRIENDLY_TYPES = ((pl.Float64, "price"), (pl.Int64, "tally"), (pl.String, "citext"))
UNFRIENDLY_SETTINGS = """
    SET extra_float_digits = -14;
    SET standard_conforming_strings = off;
    SET backslash_quote = off;
    SET transform_null_equals = on;
    SET DateStyle = 'SQL, DMY';
"""


class Postgres(Warehouse):
    dialect = "postgres"

    def __init__(self):
        super().__init__()
        self.psycopg = optional_import("psycopg")
        folders = os.pathsep.join([*glob("/usr/lib/postgresql/*/bin"), os.environ["PATH"]])
        control = shutil.which("pg_ctl", path=folders) or missing("a PostgreSQL server")
        home = self.host = self.resources.enter_context(tempfile.TemporaryDirectory())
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
        self.con = self.resources.enter_context(self.psycopg.connect(self.uri(), autocommit=True))
        self.con.execute(FLAVOURS)
        self.types = TYPES

    def uri(self, user="tests"):
        return f"postgresql://{user}@/postgres?host={self.host}"

    def execute(self, sql):
        self.con.execute(sql)

    @contextmanager
    def unfriendly(self):
        self.execute(UNFRIENDLY_SETTINGS)
        self.types = UNFRIENDLY_TYPES + TYPES
        try:
            yield self
        finally:
            self.execute("RESET ALL")
            self.types = TYPES

    def load(self, frame):
        columns = ", ".join(
            '"{}" {}'.format(
                name.replace('"', '""'), next((t for k, t in self.types if dtype == k), "int8")
            )
            for name, dtype in plain(frame).schema.items()
        )
        self.execute(f"DROP TABLE IF EXISTS t; CREATE TABLE t ({columns})")
        with self.con.cursor().copy("COPY t FROM STDIN") as copy:
            for row in frame.rows():
                copy.write_row(row)

    def fetch(self, sql):
        # As text, the result would be rounded to extra_float_digits.
        cursor = self.con.execute(sql, binary=True)
        names = [column.name for column in cursor.description]
        rows = [list(map(decoded, row)) for row in cursor]
        return pl.DataFrame(rows, schema=names, orient="row", infer_schema_length=None)


def decoded(value):
    if isinstance(value, bytes):
        return value.decode()
    return {k: float(v) for k, v in value.items()} if isinstance(value, dict) else value
