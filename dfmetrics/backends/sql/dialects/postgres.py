"""PostgreSQL."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.operations import Op

_PG_TYPE = "CAST(PG_TYPEOF({0}) AS TEXT)"
_PG_INTEGERS, _PG_FLOATS = (
    "'smallint', 'integer', 'bigint'",
    "'real', 'double precision', 'numeric'",
)
_PG_ELEMENTS = "(SELECT {0} FROM UNNEST({{0}}) WITH ORDINALITY AS element(x, i){1})"
POSTGRES = Dialect(
    "postgres",
    {
        Form.DOUBLE: "CAST({0} AS DOUBLE PRECISION)",
        Op.INDICATOR: "CAST(CAST({0} AS INT) AS DOUBLE PRECISION)",
        Form.COUNT: "CAST(COUNT(*) FILTER (WHERE {0}) AS DOUBLE PRECISION)",
        # No cast takes both booleans and numbers, but each has an exact form as text.
        Op.NUMBER: f"CASE WHEN {_PG_TYPE} IN ({_PG_INTEGERS}, 'double precision', 'numeric')"
        " THEN CAST(CAST({0} AS TEXT) AS DOUBLE PRECISION)"
        f" WHEN {_PG_TYPE} = 'real' THEN CAST(CAST({{0}} AS TEXT) AS REAL)"
        f" WHEN {_PG_TYPE} = 'boolean' THEN CAST(CAST({{0}} AS TEXT) = 'true' AS INT) END",
        Op.TEXT: '(CAST({0} AS TEXT) COLLATE "C")',
        Op.WHOLE: "CASE WHEN ABS({0}) < 9e18 THEN CAST({0} AS BIGINT) END",
        Op.IS_TEXT: f"({_PG_TYPE} NOT IN ({_PG_INTEGERS}, {_PG_FLOATS}, 'boolean'))",
        Op.IS_STRING: f"({_PG_TYPE} IN ('text', 'character varying', 'character'))",
        Op.IS_NESTED: f"({_PG_TYPE} LIKE '%[]')",
        Op.IS_FLOAT32: f"({_PG_TYPE} = 'real')",
        Op.AS_FLOAT32: "CAST(CAST({0} AS REAL) AS DOUBLE PRECISION)",
        Op.IS_FLOAT: f"({_PG_TYPE} IN ({_PG_FLOATS}))",
        Op.IS_INTEGER: f"({_PG_TYPE} IN ({_PG_INTEGERS}))",
        Op.IS_NAN: "({0:5} = CAST('NaN' AS DOUBLE PRECISION))",
        # PostgreSQL raises where a product or a power of e underflows.
        Op.SQUARE: "CASE WHEN ABS({0}) < 1e-140 THEN 0 ELSE {0:7} * {0:7} END",
        Op.EXP: "CASE WHEN {0:5} < -600 THEN 0 ELSE EXP({0}) END",
        Form.CHECK: "CASE WHEN CAST(CASE WHEN {0} THEN {1} END AS INT) IS NULL THEN {2} END",
        Form.STRUCT: "JSONB_BUILD_OBJECT({0})",
        # Arrays compare NULLs as equal, and can be hashed, which IS NOT DISTINCT FROM cannot.
        Op.SAME_KEY: "ARRAY[{0}] = ARRAY[{1}]",
        Form.FENCE: " OFFSET 0",
        Op.NUMBERS: "CAST({0} AS DOUBLE PRECISION[])",
        Op.LENGTH: "CAST(CARDINALITY({0}) AS DOUBLE PRECISION)",
        **{
            Op[f"LIST_{f.upper()}"]: _PG_ELEMENTS.format(f"{f}(x)", "")
            for f in ("count", "sum", "min", "max")
        },
        Op.LIST_GET: "({0})[CAST({1} AS INT)]",
        Op.LIST_AHEAD: _PG_ELEMENTS.format(
            "CASE WHEN {1:9} IS NOT NULL THEN COUNT(*) END",
            " WHERE (x, i) > (({0})[CAST({1} AS INT)], {1})",
        ),
        Form.SPREAD: "SELECT * FROM {3} CROSS JOIN UNNEST({0})"
        " WITH ORDINALITY AS element({1}, {2})",
    },
)
