"""BigQuery."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Reducer

_FLOATS = "'FLOAT64', 'NUMERIC', 'BIGNUMERIC'"
_ELEMENTS = "(SELECT {0} FROM UNNEST({{0}}) AS x WITH OFFSET AS i{1})"
_GET = "{0:9}[SAFE_ORDINAL(CAST({1} AS INT64))]"
BIGQUERY = Dialect(
    "bigquery",
    {
        Form.DOUBLE: "CAST({0} AS FLOAT64)",
        Op.INTEGER: "CAST({0} AS INT64)",
        Op.WHOLE: "SAFE_CAST({0} AS INT64)",
        Op.INDICATOR: "CAST(CAST({0} AS INT64) AS FLOAT64)",
        # It has no narrower float.
        Op.AS_FLOAT32: "({0})",
        Form.COUNT: "CAST(COUNTIF({0}){over} AS FLOAT64)",
        # Bytes have no collation.
        Op.TEXT: "CAST(CAST(CAST({0} AS STRING) AS BYTES) AS STRING)",
        Form.BYTES: "CASE WHEN TYPEOF({0}) = 'STRING' THEN CAST(CAST({0} AS STRING) AS BYTES) END",
        # A window cannot be partitioned by a float.
        Form.PARTITION_KEY: "CAST({0} AS STRING)",
        # Only a cast to text takes both booleans and floats.
        Op.NUMBER: "CASE CAST({0} AS STRING) WHEN 'true' THEN 1 WHEN 'false' THEN 0"
        " ELSE SAFE_CAST(CAST({0} AS STRING) AS FLOAT64) END",
        Op.IS_TEXT: f"(TYPEOF({{0}}) NOT IN ('BOOL', 'INT64', {_FLOATS}))",
        Op.IS_STRING: "(TYPEOF({0}) = 'STRING')",
        Op.IS_NESTED: "(TYPEOF({0}) LIKE 'ARRAY%' OR TYPEOF({0}) LIKE 'STRUCT%')",
        Op.IS_FLOAT: f"(TYPEOF({{0}}) IN ({_FLOATS}))",
        Form.IS_DECIMAL: "(TYPEOF({0}) LIKE '%NUMERIC')",
        Op.IS_INTEGER: "(TYPEOF({0}) = 'INT64')",
        Op.IS_NAN: "IS_NAN({0})",
        Reducer.ANY: "COALESCE(LOGICAL_OR({0}){over}, FALSE)",
        Form.CHECK: "CASE WHEN {0} THEN ERROR({1}) ELSE {2} END",
        Form.STRUCT: "STRUCT<{1}>({0})",
        Form.FIELD: "{1}",
        # An outer join may be rejected unless it has a plain equality.
        Op.SAME_KEY: "COALESCE(CAST({0} AS STRING), '') = COALESCE(CAST({1} AS STRING), '')"
        " AND {0} IS NOT DISTINCT FROM {1}",
        Op.NUMBERS: "ARRAY" + _ELEMENTS.format("CAST(x AS FLOAT64)", " ORDER BY i"),
        # A table stores a missing array as an empty one.
        Op.LENGTH: "CAST(NULLIF(ARRAY_LENGTH({0}), 0) AS FLOAT64)",
        Op.LIST_COUNT: "(SELECT COUNT(x) FROM UNNEST({0}) AS x)",
        Op.LIST_SUM: "(SELECT SUM(x) FROM UNNEST({0}) AS x)",
        Op.LIST_MIN: "(SELECT MIN(x) FROM UNNEST({0}) AS x)",
        Op.LIST_MAX: "(SELECT MAX(x) FROM UNNEST({0}) AS x)",
        Op.LIST_ARG_MAX: _ELEMENTS.format("CAST(i + 1 AS FLOAT64)", " ORDER BY x DESC, i LIMIT 1"),
        Op.LIST_GET: _GET,
        Op.LIST_AHEAD: "CASE WHEN {1:9} IS NOT NULL THEN "
        + _ELEMENTS.format(f"COUNTIF(x > {_GET} OR x = {_GET} AND i >= {{1:5}})", "")
        + " END",
        Form.SPREAD: "SELECT {3}.*, {1}, i + 1 AS {2} FROM {3}"
        " CROSS JOIN UNNEST({0}) AS {1} WITH OFFSET AS i",
    },
    executed=False,
    unnameable=r'[!"$()*,./;?@\[\\\]^`{}~]+',
)
