"""PostgreSQL."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.operations import Op


def _is(type_name: str) -> str:
    return f"PG_TYPEOF({{0}}) = '{type_name}'::REGTYPE"


def _is_of(types: str) -> str:
    return f"PG_TYPEOF({{0}}) = ANY('{{{{{types}}}}}'::REGTYPE[])"


def _as_it_is(type_name: str) -> str:
    """A record's fields are matched to their types only when it is read, and lose no digit."""
    return f"WHEN {_is(type_name)} THEN (SELECT x FROM COALESCE(ROW({{0}})) r(x {type_name}))"


_NUMBERS = "bool,int2,int4,int8,float4,float8,numeric"
_TIMES = "date,time,timetz,timestamp,timestamptz,interval"
_ELEMENTS = "(SELECT {0} FROM UNNEST({{0}}) WITH ORDINALITY AS element(x, i){1})"
POSTGRES = Dialect(
    "postgres",
    {
        # This gives a domain its base type, and text the collation that goes by bytes.
        Form.INPUT: 'COALESCE({0}, NULL COLLATE "C")',
        # Only citext ignores that collation.
        Form.BYTES: "CASE WHEN PG_TYPEOF({0})::TEXT LIKE '%citext' THEN {0}::TEXT END",
        Form.DOUBLE: "CAST({0} AS FLOAT8)",
        Op.INDICATOR: "CAST(CAST({0} AS INT) AS FLOAT8)",
        Form.COUNT: "CAST(COUNT(*) FILTER (WHERE {0}){over} AS FLOAT8)",
        # No cast takes both booleans and floats, and a float's text is rounded to a setting.
        Op.NUMBER: f"CASE {_as_it_is('float8')} {_as_it_is('float4')}"
        f" WHEN {_is('bool')} THEN {{0:9}}::TEXT::BOOL::INT"
        f" WHEN {_is_of('int2,int4,int8,numeric')} THEN {{0:9}}::TEXT::FLOAT8 END",
        Op.TEXT: '(CAST({0} AS TEXT) COLLATE "C")',
        # In JSON a date ignores DateStyle.
        Form.ANY_TEXT: f"(CASE WHEN {_is_of('date,timestamp')}"
        " THEN REPLACE(TO_JSONB({0}) #>> '{{}}', 'T', ' ') ELSE {0:9}::TEXT END COLLATE \"C\")",
        Op.WHOLE: "CASE WHEN ABS({0}) < 9e18 THEN CAST({0} AS BIGINT) END",
        Op.IS_TEXT: f"(NOT {_is_of(_NUMBERS)})",
        Op.IS_STRING: f"(NOT {_is_of(f'{_NUMBERS},{_TIMES}')})",
        Op.IS_NESTED: "(PG_TYPEOF({0})::TEXT LIKE '%[]')",
        Op.IS_FLOAT32: f"({_is('float4')})",
        Op.AS_FLOAT32: "CAST(CAST({0} AS FLOAT4) AS FLOAT8)",
        Op.IS_FLOAT: f"({_is_of('float4,float8,numeric')})",
        Form.IS_DECIMAL: f"({_is('numeric')})",
        Op.IS_INTEGER: f"({_is_of('int2,int4,int8')})",
        Op.IS_NAN: "({0:5} = 'NaN'::FLOAT8)",
        # A query cannot raise, but a failed cast quotes its input.
        Form.FAIL: "CASE WHEN CAST({0} AS INT) IS NULL THEN {1} END",
        Form.STRUCT: "JSONB_BUILD_OBJECT({0})",
        Form.FIELD: "{0}, CAST({1} AS NUMERIC)",
        Form.FIELD_OF: "CAST({0} ->> '{1}' AS FLOAT8)",
        # Arrays compare NULLs as equal, and can be hashed, which IS NOT DISTINCT FROM cannot.
        Op.SAME_KEY: "ARRAY[{0}] = ARRAY[{1}]",
        Form.FENCE: " OFFSET 0",
        # A slice starts at 1, wherever its array did.
        Op.NUMBERS: "(CAST({0} AS FLOAT8[]))[:]",
        Op.LENGTH: "CAST(CARDINALITY({0}) AS FLOAT8)",
        Op.LIST_COUNT: _ELEMENTS.format("COUNT(x)", ""),
        Op.LIST_SUM: _ELEMENTS.format("SUM(x)", ""),
        Op.LIST_MIN: _ELEMENTS.format("MIN(x)", ""),
        Op.LIST_MAX: _ELEMENTS.format("MAX(x)", ""),
        Op.LIST_ARG_MAX: _ELEMENTS.format(
            "CAST(i AS FLOAT8)", " ORDER BY x DESC NULLS LAST, i LIMIT 1"
        ),
        Op.LIST_GET: "(({0})[:])[CAST({1} AS INT)]",
        Op.LIST_AHEAD: _ELEMENTS.format(
            "CASE WHEN {1:9} IS NOT NULL THEN COUNT(*) END",
            " WHERE (x, i) > (({0})[CAST({1} AS INT)], {1})",
        ),
        Form.SPREAD: "SELECT * FROM {3}"
        " CROSS JOIN UNNEST({0}) WITH ORDINALITY AS element({1}, {2})",
    },
    # What a backslash means depends on standard_conforming_strings.
    spelt_by_code=r"\\",
)
