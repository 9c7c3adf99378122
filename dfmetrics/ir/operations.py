"""Every operation on values, each defined once with all that is known about it.

NULL spreads as in SQL. No operation raises: outside its domain it is NULL. Engines agree that
`NaN < x` is false, and disagree on `NaN > x`.

To add one, define it here. The type checker then asks each back end for its spelling.
"""

from __future__ import annotations

import math
import operator
import re
import struct
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum
from typing import Any

from dfmetrics.ir.datatypes import (
    BOOLEAN,
    FLOAT,
    FLOATS,
    FRACTIONAL,
    INTEGER,
    INTEGERS,
    NUMERIC,
    STRING,
    DataType,
    Kind,
)

_NESTED = frozenset({Kind.LIST, Kind.STRUCT})
_SCORES = FRACTIONAL | {Kind.BOOLEAN}


@dataclass(frozen=True, eq=False)
class Definition:
    # What it gives for constants, if that can be worked out at once.
    fold: Callable[..., object] | None = None
    # The type of its result. None where that depends on the operands.
    gives: DataType | None = FLOAT
    # Its derivative, from a function `d` that differentiates, and the operands.
    slope: Callable[..., Any] | None = None
    # Where it is NULL though no operand is, as a test of the operands.
    undefined: Callable[..., Any] | None = None
    # Whether it is NULL where any operand is, and likewise NaN.
    keeps_null: bool = True
    keeps_nan: bool = False
    # For a test of an operand's type: which types pass. An engine settles it before it reads a row.
    passes: Callable[[DataType], bool] | None = None
    # How it is shown between two operands.
    symbol: str = ""


def _comparison(fold: Callable[..., bool], symbol: str) -> Definition:
    return Definition(fold, BOOLEAN, symbol=symbol)


def _is_of(kinds: Collection[Kind]) -> Definition:
    return _type_test(lambda dtype: dtype.kind in kinds)


def _type_test(passes: Callable[[DataType], bool]) -> Definition:
    return Definition(gives=BOOLEAN, keeps_null=False, passes=passes)


def _rounding(layout: str) -> Callable[[float], float]:
    def rounded(x: float) -> float:
        try:
            return float(struct.unpack(layout, struct.pack(layout, x))[0])
        except OverflowError:
            return x

    return rounded


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _plain_text(text: str) -> str:
    return {"true": "1", "false": "0"}.get(text.lower()) or re.sub(r"\.0+$", "", text)


def _power_slope(d: Any, base: Any, exponent: Any) -> Any:
    by_base = exponent * base.apply(Op.POWER, exponent - 1) * d(base)
    return by_base + base.apply(Op.POWER, exponent) * base.apply(Op.LN) * d(exponent)


class Op(Enum):
    # Arithmetic.
    ADD = Definition(operator.add, slope=lambda d, a, b: d(a) + d(b), keeps_nan=True, symbol="+")
    SUB = Definition(operator.sub, slope=lambda d, a, b: d(a) - d(b), keeps_nan=True, symbol="-")
    MUL = Definition(
        operator.mul, slope=lambda d, a, b: d(a) * b + a * d(b), keeps_nan=True, symbol="*"
    )
    DIV = Definition(
        lambda a, b: a / b if b else None,
        slope=lambda d, a, b: (d(a) - a / b * d(b)) / b,
        undefined=lambda a, b: b.eq(0),
        symbol="/",
    )
    NEG = Definition(operator.neg, slope=lambda d, x: -d(x), keeps_nan=True)
    ABS = Definition(abs, slope=lambda d, x: (x < 0).apply(Op.WHEN, -1, 1) * d(x), keeps_nan=True)
    SQUARE = Definition(lambda x: x * x, slope=lambda d, x: 2 * x * d(x), keeps_nan=True)
    # Of a number that is known not to be negative.
    SQRT = Definition(math.sqrt, slope=lambda d, x: d(x) / (2 * x.apply(Op.SQRT)), keeps_nan=True)
    # Of operands that are known to have a real power. `**` makes sure of that.
    POWER = Definition(math.pow, slope=_power_slope)
    EXP = Definition(math.exp, slope=lambda d, x: x.apply(Op.EXP) * d(x))
    LN = Definition(
        lambda x: math.log(x) if x > 0 else None,
        slope=lambda d, x: d(x) / x,
        undefined=lambda x: x <= 0,
    )
    # Of a number that is known to be positive, or NaN.
    PLAIN_LN = Definition(math.log, slope=lambda d, x: d(x) / x, keeps_nan=True)
    # ln(1 + x) for x >= 0, precise near 0.
    LOG1P = Definition(math.log1p, slope=lambda d, x: d(x) / (1 + x))
    FLOOR = Definition(lambda x: x // 1)
    # Engines differ where an operand of these two is NULL or NaN, so rely on neither.
    LEAST = Definition(
        min, slope=lambda d, a, b: (a < b).apply(Op.WHEN, d(a), d(b)), keeps_null=False
    )
    GREATEST = Definition(
        max, slope=lambda d, a, b: (a > b).apply(Op.WHEN, d(a), d(b)), keeps_null=False
    )
    # A clip to constant bounds that keeps NULL and NaN, and is fast where few values are outside.
    CONFINE = Definition(
        lambda x, low, high: min(max(x, low), high), slope=lambda d, x, *_: d(x), keeps_nan=True
    )
    # The nearest number that a narrower float can hold.
    AS_FLOAT32 = Definition(_rounding("<f"))
    AS_FLOAT16 = Definition(_rounding("<e"))

    # Tests and choices.
    LT = _comparison(operator.lt, "<")
    LE = _comparison(operator.le, "<=")
    GT = _comparison(operator.gt, ">")
    GE = _comparison(operator.ge, ">=")
    EQ = _comparison(operator.eq, "==")
    NE = _comparison(operator.ne, "!=")
    # Equality in which NULL equals NULL.
    SAME_KEY = Definition(operator.eq, BOOLEAN, keeps_null=False)
    # False for NaN.
    BETWEEN = Definition(lambda x, low, high: low <= x <= high, BOOLEAN)
    IS_NAN = Definition(math.isnan, BOOLEAN)
    PRESENT = Definition(lambda x: x is not None, BOOLEAN, keeps_null=False)
    NOT = Definition(operator.not_, BOOLEAN)
    AND = Definition(gives=BOOLEAN, keeps_null=False, symbol="&")
    OR = Definition(gives=BOOLEAN, keeps_null=False, symbol="|")
    WHEN = Definition(
        gives=None, slope=lambda d, test, a, b: test.apply(Op.WHEN, d(a), d(b)), keeps_null=False
    )
    COALESCE = Definition(
        gives=None,
        slope=lambda d, a, b: a.apply(Op.PRESENT).apply(Op.WHEN, d(a), d(b)),
        keeps_null=False,
    )

    # Conversions.
    NUMBER = Definition(lambda x: None if isinstance(x, str | tuple) else float(x))
    # 1 where a test is true, and 0 where it is false.
    INDICATOR = Definition(float)
    # Whether a label is 1 or true. It may be anything for others than 0 and 1, which makes it fast.
    IS_ONE = Definition(lambda x: x == 1, BOOLEAN)
    # Whether an integer is neither 0 nor 1.
    NOT_BIT = Definition(lambda x: x not in (0, 1), BOOLEAN)
    # A whole number in 32 bits, in 64, and in the engine's widest integer.
    SMALL_INTEGER = Definition(int, INTEGER)
    INTEGER = Definition(int, INTEGER)
    WHOLE = Definition(
        lambda x: None if isinstance(x, str) else int(x), DataType(Kind.WIDE_INTEGER)
    )
    # Text, which compares by its bytes.
    TEXT = Definition(_text, STRING)
    # Text as the number that it may spell is spelt: "10.0" is "10", and "True" is "1".
    PLAIN_TEXT = Definition(_plain_text, STRING)
    CONCAT = Definition(operator.add, STRING)
    # The place of some text among the categories of another operand's Enum.
    ENUM_PLACE = Definition(keeps_null=False)

    # Tests of a type. Text is whatever is neither numeric nor boolean.
    IS_TEXT = _is_of(set(Kind) - NUMERIC)
    IS_STRING = _is_of({Kind.STRING, Kind.ENUM})
    IS_ENUM = _is_of({Kind.ENUM})
    IS_INTEGER = _is_of(INTEGERS)
    FITS_INT64 = _is_of({Kind.BOOLEAN, Kind.INTEGER})
    IS_FLOAT = _is_of(FRACTIONAL)
    IS_FLOAT32 = _is_of({Kind.FLOAT32})
    IS_FLOAT16 = _is_of({Kind.FLOAT16})
    IS_NESTED = _is_of(_NESTED)
    IS_LIST = _is_of({Kind.LIST})
    HAS_NESTED = _type_test(lambda t: t.element is not None and t.element.kind in _NESTED)
    # A list of floats or booleans, which say how much or whether, and not which.
    HAS_SCORES = _type_test(lambda t: t.element is not None and t.element.kind in _SCORES)
    IS_VECTOR = _type_test(lambda t: t.element is not None and t.element.kind in NUMERIC)

    # Lists. Places count from 1.
    # A list of its operands, which is NULL if one is. See `column_lists.py`.
    LIST = Definition(gives=FLOATS, keeps_null=False)
    NUMBERS = Definition(gives=FLOATS)
    TEXTS = Definition(lambda items: tuple(map(_text, items)), DataType(Kind.LIST, STRING))
    # Each element once, without NULL; and those that two lists share, of which NULL may be one.
    DISTINCT = Definition(lambda items: tuple(dict.fromkeys(items)), gives=None)
    INTERSECTION = Definition(gives=None)
    # Ascending.
    LIST_SORT = Definition(gives=FLOATS)
    # Some element, whose type stands for that of all.
    ELEMENT = Definition(gives=None)
    LENGTH = Definition(lambda items: float(len(items)))
    DISTINCT_COUNT = Definition(lambda items: float(len(set(items) - {None})))
    # These four leave out NULL elements.
    LIST_COUNT = Definition()
    LIST_SUM = Definition(lambda items: math.fsum(x for x in items if x is not None))
    LIST_MIN = Definition()
    LIST_MAX = Definition()
    LIST_GET = Definition(gives=None)
    # The place of the first of the greatest elements.
    LIST_ARG_MAX = Definition()
    # The place of a value in a list, or NULL.
    POSITION = Definition()
    # How many elements rank above the one at a place. Of equal ones, the later ranks first.
    LIST_AHEAD = Definition()
    # The list 1, 2, ... n.
    COUNT_TO = Definition(gives=FLOATS)
    # Of ranked items, relevant items and k: the ranks within k at which a relevant one first comes.
    HIT_RANKS = Definition(gives=FLOATS, keeps_null=False)
    # Of ranked items and others: the rank of each of those, or NULL.
    RANKS_OF = Definition(gives=FLOATS)
    # Of two vectors of one length. NULL if an element is.
    DOT = Definition()
    L1_DISTANCE = Definition()
    L2_DISTANCE = Definition()
    # Of two vectors, whether they are long enough for an engine's built-in, and the formula.
    COSINE = Definition(keeps_null=False)

    def __init__(self, definition: Definition) -> None:
        self.definition = definition

    def __repr__(self) -> str:
        return f"Op.{self.name}"

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return getattr, (Op, self.name)

    # Enum's own is several times slower, and every new term is hashed.
    __hash__ = object.__hash__
