"""ClickHouse."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Reducer


def _is_of(types: str) -> str:
    wrappers = "SimpleAggregateFunction[(][^,]*, |LowCardinality[(]|Nullable[(]"
    return f"match(toTypeName({{0}}), '^({wrappers})*({types})')"


_IS_NUMERIC = _is_of("U?Int[0-9]|B?Float|Decimal|Bool|Nothing")
_GET = "arrayElement({0}, toInt64(COALESCE({1}, 0)))"
CLICKHOUSE = Dialect(
    "clickhouse",
    {
        Form.DOUBLE: "toFloat64({0})",
        Op.INDICATOR: "toFloat64({0})",
        Op.NUMBER: f"if({_IS_NUMERIC}, toNullable(toFloat64({{0}})), NULL)",
        Op.SMALL_INTEGER: "toInt32({0})",
        Op.INTEGER: "toInt64({0})",
        Op.TEXT: "toString({0})",
        # A setting chooses the words for true and false.
        Form.ANY_TEXT: f"if({_is_of('Bool')}, CASE toString({{0}}) WHEN toString(true) THEN 'true'"
        " WHEN toString(false) THEN 'false' END, toString({0}))",
        Op.WHOLE: "accurateCastOrNull({0}, 'Int64')",
        # log and exp trade digits for speed.
        Op.LN: "(log2(CASE WHEN {0:5} > 0 THEN {0} END) * 0.6931471805599453)",
        Op.PLAIN_LN: "(log2({0}) * 0.6931471805599453)",
        Op.EXP: "pow(e(), {0})",
        Op.LOG1P: "log1p({0})",
        Op.IS_TEXT: f"(NOT {_IS_NUMERIC})",
        Op.IS_STRING: _is_of("String|FixedString|Enum|UUID"),
        Op.IS_NESTED: _is_of("Array|Tuple|Map"),
        Op.IS_FLOAT32: _is_of("Float32"),
        Op.AS_FLOAT32: "toFloat64(toFloat32({0}))",
        Op.IS_FLOAT: _is_of("B?Float|Decimal"),
        Form.IS_DECIMAL: _is_of("Decimal"),
        Op.IS_INTEGER: _is_of("U?Int[0-9]"),
        Op.IS_NAN: "isNaN({0})",
        Reducer.SUM: "toFloat64(COALESCE(SUM({0}){over}, 0))",
        # Of no rows, a column that is not Nullable gives 0.
        Reducer.MIN: "MIN(toNullable({0})){over}",
        Reducer.MAX: "MAX(toNullable({0})){over}",
        Reducer.ANY: "(COALESCE(countIf({0}){over}, 0) > 0)",
        Form.COUNT: "toFloat64(COALESCE(countIf({0}){over}, 0))",
        # throwIf takes only a constant message, and a failed cast quotes any.
        Form.FAIL: "CASE WHEN toInt8(COALESCE({0}, '0')) = 0 THEN {1} END",
        Form.STRUCT: "CAST(tuple({0}) AS Tuple({1}))",
        Form.FIELD: "{1}",
        Form.FIELD_OF: "tupleElement({0}, '{1}')",
        Op.NUMBERS: "arrayMap(x -> toNullable(toFloat64(x)), {0})",
        # An array cannot be NULL here: a missing one is empty.
        Op.LENGTH: "toFloat64(NULLIF(length({0}), 0))",
        Op.LIST_COUNT: "arrayCount(x -> x IS NOT NULL, {0})",
        Op.LIST_SUM: "arrayReduce('sum', {0})",
        Op.LIST_MIN: "arrayReduce('min', {0})",
        Op.LIST_MAX: "arrayReduce('max', {0})",
        Op.LIST_ARG_MAX: "toFloat64(NULLIF(indexOf({0}, arrayReduce('max', {0})), 0))",
        Op.LIST_GET: _GET,
        Op.LIST_AHEAD: "CASE WHEN {1:9} IS NOT NULL THEN arrayCount((x, i) ->"
        f" COALESCE((x, i) > ({_GET}, {{1}}), 0), {{0}}, arrayEnumerate({{0}})) END",
        Form.SPREAD: "SELECT *, {1}, {2} FROM {3}"
        " ARRAY JOIN {0} AS {1}, arrayEnumerate({0}) AS {2}",
        Form.LEFT_JOIN: "LEFT ALL JOIN",
        # The defaults of the two settings that no spelling gets around.
        Form.ENDING: " SETTINGS empty_result_for_aggregation_by_empty_set = 0,"
        " enable_global_with_statement = 1",
    },
    prefers_aliases=True,
)
