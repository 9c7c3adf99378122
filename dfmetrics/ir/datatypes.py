"""Column types, as far as metrics tell them apart. Each source maps its engine's types to these."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    # A column that can hold nothing but NULL.
    NULL = auto()
    BOOLEAN = auto()
    # One that fits in 64 signed bits, and one that may not.
    INTEGER = auto()
    WIDE_INTEGER = auto()
    FLOAT16 = auto()
    FLOAT32 = auto()
    FLOAT64 = auto()
    DECIMAL = auto()
    STRING = auto()
    # Text from a fixed list, which gives it an order.
    ENUM = auto()
    LIST = auto()
    STRUCT = auto()
    # Dates, times, bytes and the like. As labels they are their text.
    OTHER = auto()


INTEGERS = frozenset({Kind.INTEGER, Kind.WIDE_INTEGER})
FRACTIONAL = frozenset({Kind.FLOAT16, Kind.FLOAT32, Kind.FLOAT64, Kind.DECIMAL})
NUMERIC = INTEGERS | FRACTIONAL | {Kind.BOOLEAN, Kind.NULL}


@dataclass(frozen=True)
class DataType:
    kind: Kind
    # Of a list.
    element: DataType | None = None
    # Of an Enum, in order.
    categories: tuple[str, ...] = ()


BOOLEAN, INTEGER = DataType(Kind.BOOLEAN), DataType(Kind.INTEGER)
FLOAT, STRING = DataType(Kind.FLOAT64), DataType(Kind.STRING)
FLOATS = DataType(Kind.LIST, FLOAT)


def type_of_constant(value: object) -> DataType:
    match value:
        case None:
            return DataType(Kind.NULL)
        case bool():
            return BOOLEAN
        case int():
            return INTEGER if -(2**63) <= value < 2**63 else DataType(Kind.WIDE_INTEGER)
        case float():
            return FLOAT
        case tuple():
            # One text among labels makes them all text.
            texts = [item for item in value if isinstance(item, str)]
            return DataType(Kind.LIST, type_of_constant(next(iter(texts or value), None)))
    return STRING
