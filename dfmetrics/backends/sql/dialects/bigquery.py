"""BigQuery. sqlglot respells the type names and TRY_CAST when it lays the query out."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Reducer

_BQ_FLOATS = "'FLOAT64', 'NUMERIC', 'BIGNUMERIC'"
_BQ_ELEMENTS = "(SELECT {0} FROM UNNEST({{0}}) AS x WITH OFFSET AS i{1})"
_BQ_GET = "{0:9}[SAFE_ORDINAL(CAST({1} AS INT64))]"
BIGQUERY = Dialect(
    "bigquery",
    {
        # Only a cast to text takes both booleans and floats.
        Op.NUMBER: "CASE CAST({0} AS STRING) WHEN 'true' THEN 1 WHEN 'false' THEN 0"
        " ELSE SAFE_CAST(CAST({0} AS STRING) AS FLOAT64) END",
        Op.IS_TEXT: f"(TYPEOF({{0}}) NOT IN ('BOOL', 'INT64', {_BQ_FLOATS}))",
        Op.IS_STRING: "(TYPEOF({0}) = 'STRING')",
        Op.IS_NESTED: "(TYPEOF({0}) LIKE 'ARRAY%' OR TYPEOF({0}) LIKE 'STRUCT%')",
        Op.IS_FLOAT: f"(TYPEOF({{0}}) IN ({_BQ_FLOATS}))",
        Op.IS_INTEGER: "(TYPEOF({0}) = 'INT64')",
        Op.IS_NAN: "IS_NAN({0})",
        Reducer.ANY: "COALESCE(LOGICAL_OR({0}), FALSE)",
        Form.CHECK: "CASE WHEN {0} THEN ERROR({1}) ELSE {2} END",
        Form.STRUCT: "STRUCT<{1}>({0})",
        Form.FIELD: "{1}",
        # An outer join may be rejected unless it has a plain equality.
        Op.SAME_KEY: "COALESCE(CAST({0} AS STRING), '') = COALESCE(CAST({1} AS STRING), '')"
        " AND {0} IS NOT DISTINCT FROM {1}",
        Op.NUMBERS: "ARRAY" + _BQ_ELEMENTS.format("CAST(x AS FLOAT64)", " ORDER BY i"),
        # A table stores a missing array as an empty one.
        Op.LENGTH: "CAST(NULLIF(ARRAY_LENGTH({0}), 0) AS FLOAT64)",
        **{
            Op[f"LIST_{f.upper()}"]: f"(SELECT {f.upper()}(x) FROM UNNEST({{0}}) AS x)"
            for f in ("count", "sum", "min", "max")
        },
        Op.LIST_GET: _BQ_GET,
        Op.LIST_AHEAD: "CASE WHEN {1:9} IS NOT NULL THEN "
        + _BQ_ELEMENTS.format(f"COUNTIF(x > {_BQ_GET} OR x = {_BQ_GET} AND i >= {{1:5}})", "")
        + " END",
        Form.SPREAD: "SELECT {3}.*, {1}, i + 1 AS {2} FROM {3}"
        " CROSS JOIN UNNEST({0}) AS {1} WITH OFFSET AS i",
    },
    executed=False,
    unnameable=r'[!"$()*,./;?@\[\\\]^`{}~]+',
)
