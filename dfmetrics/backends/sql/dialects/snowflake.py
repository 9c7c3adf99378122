"""Snowflake."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Reducer

_TYPE = "REGEXP_LIKE(SYSTEM$TYPEOF({{0}}), '({0}).*')"
_NUMERIC = _TYPE.format("BOOLEAN|NUMBER|FLOAT|DECFLOAT")
_AS_TEXT = "COLLATE(CAST({0} AS VARCHAR), 'utf8')"
SNOWFLAKE = Dialect(
    "snowflake",
    {
        # A quotient of two fixed-point numbers keeps as few as six decimals.
        Op.DIV: "CAST({0} AS DOUBLE) / NULLIF({1}, 0)",
        Form.PLAIN_DIV: "CAST({0} AS DOUBLE) / {1:7}",
        # A boolean has no cast to a float, but a VARIANT that holds one does.
        Op.NUMBER: f"TO_DOUBLE(TO_VARIANT(CASE WHEN {_NUMERIC} THEN {{0}} END))",
        # TRY_CAST takes only text.
        Op.WHOLE: "CAST(CASE WHEN ABS({0}) < 9e18 THEN {0} END AS BIGINT)",
        Op.TEXT: _AS_TEXT,
        Form.BYTES: f"CASE WHEN {_TYPE.format('VARCHAR')} THEN {_AS_TEXT} END",
        Op.IS_TEXT: f"(NOT {_NUMERIC})",
        Op.IS_STRING: _TYPE.format("VARCHAR"),
        Op.IS_NESTED: _TYPE.format("ARRAY|OBJECT|MAP"),
        Op.IS_FLOAT: _TYPE.format("FLOAT|DECFLOAT|NUMBER.*,[1-9]"),
        Form.IS_DECIMAL: _TYPE.format("NUMBER"),
        Op.IS_INTEGER: _TYPE.format("NUMBER.*,0"),
        Op.IS_NAN: "({0:5} = CAST('NaN' AS DOUBLE))",
        Reducer.ANY: "COALESCE(BOOLOR_AGG({0}){over}, FALSE)",
        # A query cannot raise, but a failed cast quotes its input.
        Form.FAIL: "CASE WHEN CAST(COALESCE({0}, 'true') AS BOOLEAN) THEN {1} END",
        Form.STRUCT: "OBJECT_CONSTRUCT_KEEP_NULL({0})",
        Form.FIELD_OF: "TO_DOUBLE(GET({0}, '{1}'))",
        # The documented frames do not include one between CURRENT ROW and CURRENT ROW.
        Form.TIES: "PARTITION BY {2}",
    },
    lists=frozenset(),
    executed=False,
)
