"""ClickHouse, in this process."""

import io
import os
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import polars as pl

from tests.engines.base import Warehouse, optional_import, plain

UNFRIENDLY_SETTINGS = {
    "aggregate_functions_null_for_empty": "1",
    "bool_false_representation": "'no'",
    "bool_true_representation": "'yes'",
    "cast_keep_nullable": "1",
    "empty_result_for_aggregation_by_empty_set": "1",
    "enable_global_with_statement": "0",
    "group_by_use_nulls": "1",
    "join_default_strictness": "''",
    "join_use_nulls": "1",
    "prefer_column_name_to_alias": "1",
    "short_circuit_function_evaluation": "'disable'",
    "transform_null_in": "1",
}
UNFRIENDLY_TYPES = {
    pl.Float64: "SimpleAggregateFunction(sum, Nullable(Float64))",
    pl.Int64: "SimpleAggregateFunction(max, Nullable(Int64))",
    pl.String: "LowCardinality(Nullable(String))",
}


class ClickHouse(Warehouse):
    dialect = "clickhouse"

    def __init__(self):
        super().__init__()
        optional_import("chdb")
        from chdb import dbapi

        self.con = self.resources.enter_context(closing(dbapi.connect()))
        self.folder = self.resources.enter_context(tempfile.TemporaryDirectory())
        self.types = {}

    def execute(self, sql):
        self.con.query(sql)

    @contextmanager
    def unfriendly(self):
        self.execute("SET " + ", ".join(f"{k} = {v}" for k, v in UNFRIENDLY_SETTINGS.items()))
        self.types = UNFRIENDLY_TYPES
        try:
            yield self
        finally:
            self.execute("SET " + ", ".join(f"{name} = DEFAULT" for name in UNFRIENDLY_SETTINGS))
            self.types = {}

    def load(self, frame):
        file = Path(self.folder, f"{os.urandom(8).hex()}.parquet")
        plain(frame).write_parquet(file)
        casts = ", ".join(
            f"CAST({name} AS {self.types[dtype]}) AS {name}"
            for name, dtype in frame.schema.items()
            if dtype in self.types
        )
        columns = f"* REPLACE ({casts})" if casts else "*"
        self.execute("DROP TABLE IF EXISTS t")
        self.execute(f"CREATE TABLE t ENGINE = Memory AS SELECT {columns} FROM file('{file}')")

    def fetch(self, sql):
        return pl.read_parquet(io.BytesIO(self.con.query(sql, "Parquet").bytes()))
