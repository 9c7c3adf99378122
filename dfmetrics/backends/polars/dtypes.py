"""Polars' types as ours."""

from __future__ import annotations

import operator
from functools import cache, reduce

import polars as pl
import polars.selectors as cs

from dfmetrics.ir.datatypes import DataType, Kind
from dfmetrics.ir.operations import Op

Float, Whole = pl.Float64, pl.Int128
_NARROW = cs.by_dtype(pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt8, pl.UInt16, pl.UInt32)
_SELECTORS = {
    Kind.NULL: cs.by_dtype(pl.Null),
    Kind.BOOLEAN: cs.boolean(),
    Kind.INTEGER: _NARROW,
    Kind.WIDE_INTEGER: cs.integer() - _NARROW,
    Kind.FLOAT16: cs.by_dtype(pl.Float16),
    Kind.FLOAT32: cs.by_dtype(pl.Float32),
    Kind.FLOAT64: cs.by_dtype(pl.Float64),
    Kind.DECIMAL: cs.decimal(),
    Kind.STRING: cs.string() | cs.categorical(),
    Kind.ENUM: cs.enum(),
    Kind.LIST: cs.list() | cs.array(),
    Kind.STRUCT: cs.struct(),
}
_SELECTORS[Kind.OTHER] = ~reduce(operator.or_, _SELECTORS.values())


@cache
def selector(test: Op) -> cs.Selector:
    """The types that pass a test of types."""
    passes = test.definition.passes
    assert passes is not None
    if not (kinds := [kind for kind in Kind if passes(DataType(kind))]):
        inner = (each for k, each in _SELECTORS.items() if passes(DataType(Kind.LIST, DataType(k))))
        element = reduce(operator.or_, inner)
        return cs.list(element) | cs.array(element)
    return reduce(operator.or_, (_SELECTORS[kind] for kind in kinds))


@cache
def data_type(dtype: pl.DataType) -> DataType:
    kind = next(k for k, each in _SELECTORS.items() if cs.expand_selector({"x": dtype}, each))
    if isinstance(dtype, pl.List | pl.Array):
        return DataType(kind, data_type(dtype.inner))
    return DataType(kind, categories=tuple(dtype.categories) if isinstance(dtype, pl.Enum) else ())
