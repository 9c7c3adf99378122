"""From what a driver returns to what a report gives."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import polars as pl

from dfmetrics.backends.polars import unstable
from dfmetrics.errors import misuse_in
from dfmetrics.ir.datatypes import DataType, Kind

_DTYPES: dict[Kind, type[pl.DataType]] = {
    Kind.BOOLEAN: pl.Boolean,
    Kind.INTEGER: pl.Int64,
    Kind.WIDE_INTEGER: unstable.Int128,
    Kind.FLOAT32: pl.Float32,
    Kind.FLOAT64: pl.Float64,
    Kind.STRING: pl.String,
}


def series(values: Sequence[Any], dtype: DataType | None) -> pl.Series:
    """A column has its type even if it is all NULL, or if the driver gives numbers as text."""
    if dtype is not None and dtype.kind is Kind.DECIMAL:
        values = [None if each is None else Decimal(each) for each in values]
    found = pl.Series(values=values, strict=False)
    if dtype is not None and dtype.kind is Kind.ENUM:
        return found.cast(pl.Enum(dtype.categories))
    return found.cast(_DTYPES[dtype.kind]) if dtype and dtype.kind in _DTYPES else found


def engine_misuse(error: BaseException) -> str | None:
    """Our message in an engine's error. ClickHouse quotes it as the input of a failed cast."""
    if quoted := re.search(r"Cannot parse string '(dfmetrics: .*?)' as Int8", str(error)):
        return re.sub(r"\\(.)", r"\1", quoted[1])
    return misuse_in(error)
