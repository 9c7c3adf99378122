"""How standard SQL spells each operation. A dialect lists only its differences.

In a template, `{0}` is the first operand, and `{0:7}` is the same in parentheses unless it binds
at least as tightly as level 7 of PRECEDENCE. Templates that are not in PRECEDENCE are atoms.
In an aggregate, `{over}` is where a window's clause goes.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias, assert_never

from dfmetrics.formulas.roles import Holds
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Reducer


class Form(Enum):
    """The pieces of a query that are neither an operation nor an aggregate."""

    ABSENT = auto()
    # By a constant that is not 0.
    PLAIN_DIV = auto()
    DOUBLE = auto()
    # Of the rows where a test holds.
    COUNT = auto()
    # A faster NUMBER, for a column that holds no labels.
    QUICK_NUMBER = auto()
    # TEXT for a column that may hold booleans or dates, whose own text depends on settings.
    ANY_TEXT = auto()
    IS_DECIMAL = auto()
    # From a test, the message with which it fails the query, and the value otherwise.
    CHECK = auto()
    # The same, from a message that is NULL where all is well, and the value.
    FAIL = auto()
    STRUCT = auto()
    FIELD = auto()
    # From a struct and a field's name.
    FIELD_OF = auto()
    # Around each column that a query reads from its table.
    INPUT = auto()
    # A key in a form that compares by its bytes if it has a collation, and otherwise NULL.
    BYTES = auto()
    LEFT_JOIN = auto()
    PARTITION_KEY = auto()
    DESCENDING = auto()
    # The window over a row's ties, given the partition clause, the sort and all their columns.
    TIES = auto()
    # Ends a step whose columns the engine must not paste into the next step.
    FENCE = auto()
    # A whole step, from a list column, the names of its element and its place, and the table.
    SPREAD = auto()
    # Ends the whole query.
    ENDING = auto()


Piece: TypeAlias = Op | Reducer | Form

ATOM = 9
_COMPARISONS = (Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ, Op.NE, Op.SAME_KEY, Op.BETWEEN, Op.PRESENT)
PRECEDENCE: dict[Piece, int] = {
    Op.OR: 1,
    Op.AND: 2,
    Op.NOT: 3,
    **dict.fromkeys((*_COMPARISONS, Form.ABSENT), 4),
    **dict.fromkeys((Op.ADD, Op.SUB), 5),
    **dict.fromkeys((Op.MUL, Op.DIV, Op.SQUARE, Form.PLAIN_DIV), 6),
    Op.NEG: 7,
}
_LOG1P = (
    "CASE WHEN {0:5} < 1e-4 THEN {0:6} * (1 - {0:6} * (5e-1 - {0:6} / 3)) ELSE LN(1 + {0:6}) END"
)
_PLAIN_TEXT = (
    "CASE LOWER({0}) WHEN 'true' THEN '1' WHEN 'false' THEN '0'"
    " ELSE REGEXP_REPLACE({0}, '[.]0+$', '') END"
)


def standard(piece: Piece) -> str | None:
    """None where there is no one spelling, so that each dialect or its printer has its own."""
    # fmt: off
    match piece:
        case Op.ADD: return "{0:5} + {1:6}"
        case Op.SUB: return "{0:5} - {1:6}"
        case Op.MUL: return "{0:6} * {1:7}"
        case Op.DIV: return "{0:6} / NULLIF({1}, 0)"
        case Op.NEG: return "-{0:9}"
        case Op.ABS: return "ABS({0})"
        case Op.SQUARE: return "{0:7} * {0:7}"
        case Op.SQRT: return "SQRT(ABS({0}))"
        case Op.POWER: return "POWER({0}, {1})"
        case Op.EXP: return "EXP({0})"
        case Op.LN: return "LN(CASE WHEN {0:5} > 0 THEN {0} END)"
        case Op.PLAIN_LN: return "LN({0})"
        case Op.LOG1P: return _LOG1P
        case Op.FLOOR: return "FLOOR({0})"
        case Op.LEAST: return "LEAST({0}, {1})"
        case Op.GREATEST: return "GREATEST({0}, {1})"
        case Op.AS_FLOAT32: return "CAST(CAST({0} AS FLOAT) AS DOUBLE)"
        case Op.AS_FLOAT16: return "({0})"
        case Op.LT: return "{0:5} < {1:5}"
        case Op.LE: return "{0:5} <= {1:5}"
        case Op.GT: return "{0:5} > {1:5}"
        case Op.GE: return "{0:5} >= {1:5}"
        case Op.EQ: return "{0:5} = {1:5}"
        case Op.NE: return "{0:5} <> {1:5}"
        case Op.SAME_KEY: return "{0} IS NOT DISTINCT FROM {1}"
        case Op.BETWEEN: return "{0:5} BETWEEN {1:5} AND {2:5}"
        case Op.IS_NAN: return "ISNAN({0})"
        case Op.PRESENT: return "{0:9} IS NOT NULL"
        case Op.NOT: return "NOT {0:9}"
        case Op.AND: return "{0:2} AND {1:2}"
        case Op.OR: return "{0:1} OR {1:1}"
        case Op.COALESCE: return "COALESCE({0}, {1})"
        case Op.NUMBER: return "TRY_CAST({0} AS DOUBLE)"
        case Op.INDICATOR: return "CAST(CAST({0} AS INT) AS DOUBLE)"
        case Op.SMALL_INTEGER: return "CAST({0} AS INTEGER)"
        case Op.INTEGER: return "CAST({0} AS BIGINT)"
        case Op.WHOLE: return "TRY_CAST({0} AS BIGINT)"
        case Op.TEXT: return "CAST({0} AS VARCHAR)"
        case Op.PLAIN_TEXT: return _PLAIN_TEXT
        case Op.CONCAT: return "CONCAT({0}, {1})"
        # The printer writes these in other operations.
        case Op.WHEN | Op.CONFINE | Op.IS_ONE | Op.NOT_BIT | Op.POSITION: return None
        # A dialect that cannot tell these types takes the way that is right for any.
        case Op.IS_ENUM | Op.FITS_INT64 | Op.IS_FLOAT16 | Op.IS_FLOAT32: return "FALSE"
        case Op.HAS_NESTED | Op.HAS_SCORES: return "FALSE"
        case Op.IS_LIST | Op.IS_VECTOR: return "TRUE"
        case Op.ENUM_PLACE: return "CAST(NULL AS DOUBLE)"
        case Op.IS_TEXT | Op.IS_STRING | Op.IS_INTEGER | Op.IS_FLOAT | Op.IS_NESTED: return None
        case (
            Op.NUMBERS | Op.ELEMENT | Op.LENGTH | Op.DISTINCT_COUNT | Op.LIST_COUNT | Op.LIST_SUM
            | Op.LIST_MIN | Op.LIST_MAX | Op.LIST_GET | Op.LIST_AHEAD | Op.COUNT_TO | Op.HIT_RANKS
            | Op.DOT | Op.L1_DISTANCE | Op.L2_DISTANCE | Op.COSINE | Op.LIST | Op.TEXTS
            | Op.DISTINCT | Op.INTERSECTION | Op.LIST_SORT | Op.RANKS_OF | Op.LIST_ARG_MAX
        ): return None

        case Reducer.SUM: return "COALESCE(SUM({0}){over}, 0)"
        case Reducer.MIN: return "MIN({0}){over}"
        case Reducer.MAX: return "MAX({0}){over}"
        case Reducer.ANY: return "COALESCE(BOOL_OR({0}){over}, FALSE)"
        case Reducer.SCREEN | Reducer.MEAN | Reducer.MEDIAN | Reducer.COVARIANCE | Reducer.SAMPLE:
            return None

        case Form.ABSENT: return "{0:9} IS NULL"
        case Form.PLAIN_DIV: return "{0:6} / {1:7}"
        case Form.DOUBLE: return "CAST({0} AS DOUBLE)"
        case Form.COUNT: return "COALESCE(SUM(CASE WHEN {0} THEN CAST(1 AS DOUBLE) END){over}, 0)"
        case Form.QUICK_NUMBER | Form.ANY_TEXT | Form.IS_DECIMAL | Form.BYTES: return None
        case Form.FIELD: return "{0}, {1}"
        case Form.FIELD_OF: return "{0}.{1}"
        case Form.LEFT_JOIN: return "LEFT JOIN"
        case Form.INPUT | Form.PARTITION_KEY: return "{0}"
        case Form.DESCENDING: return "{0} DESC NULLS LAST"
        case Form.TIES: return "{0} ORDER BY {1} RANGE BETWEEN CURRENT ROW AND CURRENT ROW"
        case Form.FENCE | Form.ENDING: return ""
        case Form.CHECK | Form.FAIL | Form.STRUCT | Form.SPREAD: return None
        case _: assert_never(piece)
    # fmt: on


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    differences: Mapping[Piece, str]
    # The kinds of list that it can compute with.
    lists: frozenset[Holds] = frozenset({Holds.NUMBER_LISTS})
    # Whether tests run its SQL. The others are only printed.
    executed: bool = True
    # Whether it gives up on a query after so many passes, of which each step and cast takes one.
    limits_passes: bool = False
    # Whether the engine replaces ${name} in a query's text, even inside quotes.
    substitutes: bool = False
    # Whether, within a SELECT, a name means an alias of that SELECT before a column.
    prefers_aliases: bool = False
    # Matches the characters that a string spells by their code, as in CHR(92).
    spelt_by_code: str = "(?!)"
    # Marks a literal as a double, where an exponent is not sure to.
    double_suffix: str = ""
    # Matches what a result column's name cannot hold, even in quotes.
    unnameable: str = "(?!)"

    def template(self, piece: Piece) -> str:
        template = self.differences.get(piece, standard(piece))
        if template is None:
            raise LookupError(f"{self.name} has no spelling of {piece.name}")
        return template

    def has(self, piece: Piece) -> bool:
        return piece in self.differences

    def reads(self, holds: Holds) -> bool:
        return not holds.lists or holds in self.lists
