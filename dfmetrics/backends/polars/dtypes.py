"""Polars' types as ours."""

from __future__ import annotations

import operator
from functools import cache, reduce

import polars as pl
import polars.selectors as cs

from dfmetrics.backends.polars import unstable
from dfmetrics.ir.datatypes import DataType, Kind
from dfmetrics.ir.operations import Op

Float, Whole = pl.Float64, unstable.Int128
_DTYPES: dict[Kind, list[type[pl.DataType]]] = {
    Kind.NULL: [pl.Null],
    Kind.BOOLEAN: [pl.Boolean],
    Kind.INTEGER: [pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt8, pl.UInt16, pl.UInt32],
    Kind.WIDE_INTEGER: [pl.UInt64, unstable.Int128, unstable.UInt128],
    Kind.FLOAT16: [pl.Float16],
    Kind.FLOAT32: [pl.Float32],
    Kind.FLOAT64: [pl.Float64],
}
_FAMILIES = {
    Kind.DECIMAL: cs.decimal(),
    Kind.STRING: cs.string() | cs.categorical(),
    Kind.ENUM: unstable.enums(),
    Kind.LIST: unstable.lists() | unstable.arrays(),
    Kind.STRUCT: unstable.structs(),
}


def _of_kinds(kinds: list[Kind]) -> cs.Selector:
    """In few parts, since Polars goes through each whenever it plans a query."""
    if Kind.OTHER in kinds:
        return ~_of_kinds([kind for kind in Kind if kind not in kinds])
    dtypes = [dtype for kind in kinds for dtype in _DTYPES.get(kind, ())]
    parts = [_FAMILIES[kind] for kind in kinds if kind in _FAMILIES]
    return reduce(operator.or_, [cs.by_dtype(dtypes), *parts] if dtypes else parts)


@cache
def selector(test: Op) -> cs.Selector:
    """The types that pass a test of types."""
    passes = test.definition.passes
    assert passes is not None
    if kinds := [kind for kind in Kind if passes(DataType(kind))]:
        return _of_kinds(kinds)
    element = _of_kinds([kind for kind in Kind if passes(DataType(Kind.LIST, DataType(kind)))])
    return unstable.lists(element) | unstable.arrays(element)


@cache
def data_type(dtype: pl.DataType) -> DataType:
    kind = next(kind for kind in Kind if cs.expand_selector({"x": dtype}, _of_kinds([kind])))
    if isinstance(dtype, pl.List | pl.Array):
        return DataType(kind, data_type(dtype.inner))
    return DataType(kind, categories=tuple(dtype.categories) if isinstance(dtype, pl.Enum) else ())
