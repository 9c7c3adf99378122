"""BigQuery's SQL, run on the reference evaluator of ZetaSQL, which is BigQuery's language."""

import re
from datetime import date
from decimal import Decimal
from unittest import mock

import polars as pl
import pytest

from tests.engines.base import Warehouse, optional_import, plain

MOST_ROWS = 2500
KINDS = {pl.Boolean: "TYPE_BOOL", pl.String: "TYPE_STRING", pl.Date: "TYPE_DATE"}
FIELDS = {bool: "bool_value", int: "int64_value", float: "double_value", str: "string_value"}


class BigQuery(Warehouse):
    dialect = "bigquery"

    def __init__(self):
        super().__init__()
        optional_import("zetasql")
        import wasmtime
        from zetasql.core import wasm_client
        from zetasql.wasi import get_wasm_path
        from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2
        from zetasql.wasi._pb2.zetasql.proto import options_pb2

        # The evaluator is compiled once for each machine, and not in each run.
        config = wasmtime.Config()
        config.cache = True
        with mock.patch.object(wasm_client, "Config", return_value=config):
            self.client = wasm_client.WasmClient(get_wasm_path())
        self.service = local_service_pb2
        request = self.service.LanguageOptionsRequest(maximum_features=True)
        self.language = self.call("GetLanguageOptions", request, options_pb2.LanguageOptionsProto)
        # The types and functions that BigQuery's users see, without Google's internal ones.
        self.language.product_mode = "PRODUCT_EXTERNAL"

    def call(self, method, request, response):
        return self.client.call_grpc_func(f"ZetaSqlLocalService_{method}", request, response)

    def groups_of(self, sample):
        """The evaluator is slow, so of the groups that differ only by chance it gets a few."""
        spared = r"random (\d\d|[0138])|shuffled|no (?!y_true|weight|score|relevance).*"
        return [g for g in super().groups_of(sample) if not re.fullmatch(spared, g)]

    def load(self, frame):
        if frame.height > MOST_ROWS:
            pytest.skip("the evaluator takes quadratic time over a window")
        self.frame = plain(frame)

    def fetch(self, sql):
        columns = [{"name": name, "type": type_of(t)} for name, t in self.frame.schema.items()]
        rows = [{"cell": list(map(encoded, row))} for row in self.frame.rows()]
        request = self.service.EvaluateQueryRequest(
            sql=sql,
            options={"language_options": self.language},
            simple_catalog={
                "table": [{"name": "t", "column": columns}],
                "builtin_function_options": {"language_options": self.language},
            },
            table_content={"t": {"table_data": {"row": rows}}},
        )
        response = self.call("EvaluateQuery", request, self.service.EvaluateQueryResponse)
        fields = response.prepared.columns
        values = [
            [decoded(cell, field.type) for cell, field in zip(row.cell, fields, strict=True)]
            for row in response.content.table_data.row
        ]
        names = [field.name for field in fields]
        return pl.DataFrame(values, names, orient="row", infer_schema_length=None)


def type_of(dtype):
    if dtype.is_nested():
        return {"type_kind": "TYPE_ARRAY", "array_type": {"element_type": type_of(dtype.inner)}}
    number = "TYPE_INT64" if dtype.is_integer() else "TYPE_DOUBLE"
    return {"type_kind": KINDS.get(dtype.base_type(), number)}


def encoded(value):
    if isinstance(value, list):
        return {"array_value": {"element": list(map(encoded, value))}}
    if isinstance(value, date):
        return {"date_value": (value - date(1970, 1, 1)).days}
    value = float(value) if isinstance(value, Decimal) else value
    return {} if value is None else {FIELDS[type(value)]: value}


def decoded(value, kind):
    if value.HasField("struct_value"):
        fields = zip(kind.struct_type.field, value.struct_value.field, strict=True)
        return {field.field_name: decoded(each, field.field_type) for field, each in fields}
    field = value.WhichOneof("value")
    return field and getattr(value, field)
