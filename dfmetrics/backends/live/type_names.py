"""Asks an engine for a column's type, and reads the name that it gives."""

from __future__ import annotations

from sqlglot import exp

from dfmetrics.ir.datatypes import BOOLEAN, DataType, Kind

# By dialect, a query for the name of a type, from one that has no rows and a column `dm_x` of it.
TYPE_QUERIES = {
    "duckdb": "SELECT TYPEOF(({0}))",
    "clickhouse": "SELECT toTypeName(dm_x) FROM (SELECT 1 AS one) AS a"
    " LEFT ALL JOIN (SELECT 1 AS one, dm_x FROM ({0})) AS b USING one",
    # COALESCE gives a domain its base type. An enum is named by its labels, as in other engines.
    "postgres": "SELECT COALESCE((SELECT 'ENUM(' || STRING_AGG('''' ||"
    " REPLACE(enumlabel, '''', '''''') || '''', ', ' ORDER BY enumsortorder) || ')'"
    " FROM pg_catalog.pg_enum WHERE enumtypid = found.id), found.id::TEXT)"
    " FROM (SELECT PG_TYPEOF(COALESCE(({0}), NULL)) AS id) AS found",
}

_Type = exp.DataType.Type
_WIDE = {_Type.UBIGINT, _Type.INT128, _Type.UINT128, _Type.INT256, _Type.UINT256}
_KINDS = {
    **dict.fromkeys(exp.DataType.INTEGER_TYPES - {_Type.BIT}, Kind.INTEGER),
    **dict.fromkeys(_WIDE, Kind.WIDE_INTEGER),
    **dict.fromkeys((*exp.DataType.TEMPORAL_TYPES, _Type.INTERVAL), Kind.OTHER),
    **dict.fromkeys((_Type.STRUCT, _Type.MAP), Kind.STRUCT),
    **dict.fromkeys((_Type.NULL, _Type.NOTHING), Kind.NULL),
    _Type.FLOAT: Kind.FLOAT32,
    _Type.DOUBLE: Kind.FLOAT64,
    _Type.DECIMAL: Kind.DECIMAL,
}


def type_named(name: str, dialect: str) -> DataType:
    """Whatever is not told apart here, such as a UUID or citext, is read as its text."""
    return _converted(exp.DataType.build(name.replace('"NULL"', "NULL"), dialect, udt=True))


def _converted(parsed: exp.Expr) -> DataType:
    if parsed.this in (_Type.LOWCARDINALITY, _Type.SIMPLEAGGREGATEFUNCTION):
        return _converted(parsed.expressions[-1])
    if parsed.this is _Type.ARRAY:
        return DataType(Kind.LIST, _converted(parsed.expressions[0]))
    if parsed.this in (_Type.ENUM, _Type.ENUM8, _Type.ENUM16):
        # ClickHouse lists 'label' = 1, in the order of the numbers.
        labels = (each.this if isinstance(each, exp.EQ) else each for each in parsed.expressions)
        return DataType(Kind.ENUM, categories=tuple(label.name for label in labels))
    if parsed.this is _Type.BOOLEAN:
        return BOOLEAN
    return DataType(_KINDS.get(parsed.this, Kind.STRING))
