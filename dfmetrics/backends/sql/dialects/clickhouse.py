"""ClickHouse."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Reducer

_CH_TYPE = "match(toTypeName({{0}}), '^(LowCardinality[(])?(Nullable[(])?({0})')"
_CH_NUMERIC = _CH_TYPE.format("U?Int[0-9]|Float|Decimal|Bool|Nothing")
CLICKHOUSE = Dialect(
    "clickhouse",
    {
        Form.DOUBLE: "toFloat64({0})",
        Op.INDICATOR: "toFloat64({0})",
        # A Nullable column, so that the minimum of no rows is NULL and not 0.
        Op.NUMBER: f"if({_CH_NUMERIC}, toNullable(toFloat64({{0}})), NULL)",
        Op.TEXT: "toString({0})",
        Op.WHOLE: "accurateCastOrNull({0}, 'Int64')",
        # log and exp trade digits for speed.
        Op.LN: "(log2(CASE WHEN {0:5} > 0 THEN {0} END) * 0.6931471805599453)",
        Op.PLAIN_LN: "(log2({0}) * 0.6931471805599453)",
        Op.EXP: "pow(e(), {0})",
        Op.LOG1P: "log1p({0})",
        Op.IS_TEXT: f"(NOT {_CH_NUMERIC})",
        Op.IS_STRING: _CH_TYPE.format("String|FixedString|Enum"),
        Op.IS_NESTED: _CH_TYPE.format("Array|Tuple|Map"),
        Op.IS_FLOAT32: _CH_TYPE.format("Float32"),
        Op.AS_FLOAT32: "toFloat64(toFloat32({0}))",
        Op.IS_FLOAT: _CH_TYPE.format("Float|Decimal"),
        Op.IS_INTEGER: _CH_TYPE.format("U?Int[0-9]"),
        Op.IS_NAN: "isNaN({0})",
        Reducer.SUM: "toFloat64(COALESCE(SUM({0}), 0))",
        Reducer.ANY: "(countIf({0}) > 0)",
        # throwIf takes only a constant message, and a failed cast quotes any.
        Form.CHECK: "CASE WHEN toInt8(assumeNotNull(if(COALESCE({0}, FALSE), {1}, '0'))) = 0"
        " THEN {2} END",
        Form.STRUCT: "CAST(tuple({0}) AS Tuple({1}))",
        Form.FIELD: "{1}",
        Op.NUMBERS: "arrayMap(x -> toNullable(toFloat64(x)), {0})",
        # An array cannot be NULL here: a missing one is empty.
        Op.LENGTH: "toFloat64(NULLIF(length({0}), 0))",
        **{
            Op[f"LIST_{f.upper()}"]: f"arrayReduce('{f}', {{0}})"
            for f in ("count", "sum", "min", "max")
        },
        Op.LIST_GET: "arrayElement({0}, toInt64(COALESCE({1}, 0)))",
        Op.LIST_AHEAD: "CASE WHEN {1:9} IS NOT NULL THEN arrayCount((x, i) ->"
        " COALESCE((x, i) >"
        " (arrayElement({0}, toInt64(COALESCE({1}, 0))), {1}), 0), {0}, arrayEnumerate({0})) END",
        Form.SPREAD: "SELECT *, {1}, {2} FROM {3}"
        " ARRAY JOIN {0} AS {1}, arrayEnumerate({0}) AS {2}",
    },
)
