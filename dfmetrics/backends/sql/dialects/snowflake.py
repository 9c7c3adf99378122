"""Snowflake."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Reducer

_SF_TYPE = "REGEXP_LIKE(SYSTEM$TYPEOF({{0}}), '({0}).*')"
_SF_NUMERIC = _SF_TYPE.format("BOOLEAN|NUMBER|FLOAT|DECFLOAT")
SNOWFLAKE = Dialect(
    "snowflake",
    {
        # A quotient of two fixed-point numbers keeps as few as six decimals.
        Op.DIV: "CAST({0} AS DOUBLE) / NULLIF({1}, 0)",
        Form.PLAIN_DIV: "CAST({0} AS DOUBLE) / {1:7}",
        # A boolean has no cast to a float, but a VARIANT that holds one does.
        Op.NUMBER: f"TO_DOUBLE(TO_VARIANT(CASE WHEN {_SF_NUMERIC} THEN {{0}} END))",
        # TRY_CAST takes only text.
        Op.WHOLE: "CAST(CASE WHEN ABS({0}) < 9e18 THEN {0} END AS BIGINT)",
        Op.IS_TEXT: f"(NOT {_SF_NUMERIC})",
        Op.IS_STRING: _SF_TYPE.format("VARCHAR"),
        Op.IS_NESTED: _SF_TYPE.format("ARRAY|OBJECT|MAP"),
        Op.IS_FLOAT: _SF_TYPE.format("FLOAT|DECFLOAT|NUMBER.*,[1-9]"),
        Op.IS_INTEGER: _SF_TYPE.format("NUMBER.*,0"),
        Op.IS_NAN: "({0:5} = CAST('NaN' AS DOUBLE))",
        Reducer.ANY: "COALESCE(BOOLOR_AGG({0}), FALSE)",
        # A query cannot raise, but a failed cast quotes its input.
        Form.CHECK: "CASE WHEN CAST(CASE WHEN {0} THEN {1} ELSE 'true' END AS BOOLEAN)"
        " THEN {2} END",
        Form.STRUCT: "OBJECT_CONSTRUCT_KEEP_NULL({0})",
        # The documented frames do not include one between CURRENT ROW and CURRENT ROW.
        Form.TIES: "PARTITION BY {2}",
    },
    lists=frozenset(),
    executed=False,
)
