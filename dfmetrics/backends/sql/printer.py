"""Terms as SQL text."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from typing import assert_never

from dfmetrics import passes
from dfmetrics.backends.duckdb import quoting
from dfmetrics.backends.sql.templates import ATOM, PRECEDENCE, Dialect, Form, Piece
from dfmetrics.ir.analysis import is_call, unchained
from dfmetrics.ir.closed import closed
from dfmetrics.ir.datatypes import BOOLEAN, FLOAT, INTEGERS, NUMERIC, Kind
from dfmetrics.ir.functions import between, checked, clip, indicator, is_nan, present, when
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import (
    Aggregate,
    CellWeight,
    Key,
    OfClass,
    Rank,
    Reducer,
    Tally,
    Top,
    Window,
)
from dfmetrics.ir.terms import (
    NULL,
    ONE,
    TRUE,
    Call,
    Check,
    Column,
    EachItem,
    Index,
    Item,
    Literal,
    Misuse,
    Option,
    Shortcut,
    Struct,
    Term,
    Use,
    type_of,
)


class Text(str):
    """SQL that knows how tightly it binds, so that a template can ask for parentheses."""

    level = ATOM

    def __format__(self, least: str) -> str:
        return f"({self!s})" if least and self.level < int(least) else str(self)


def identifier(name: str, dialect: Dialect) -> str:
    if dialect.substitutes and "${" in name:
        raise ValueError(
            f"dfmetrics: {dialect.name} reads ${{ in {name!r} as a variable; rename it"
        )
    if dialect.name == "duckdb":
        return quoting.identifier(name)
    from sqlglot import exp

    return exp.to_identifier(name, quoted=True).sql(dialect.name)


def _string(text: str, dialect: Dialect) -> str:
    if dialect.name == "duckdb":
        return quoting.literal(text)
    from sqlglot import exp

    return exp.Literal.string(text).sql(dialect.name)


def first_message(misuses: Sequence[Misuse]) -> Term:
    """The message of the first misuse that holds, or NULL."""
    message = NULL
    for each in reversed(misuses):
        message = when(each.test, each.message, message)
    return message


class Printer:
    """Prints terms, given the text of some of their parts."""

    def __init__(
        self, dialect: Dialect, known: Mapping[Term, str] | None = None, over: str = ""
    ) -> None:
        """With `over`, such as " OVER (PARTITION BY region)", aggregates are windows."""
        self.dialect, self.over = dialect, over
        self.known = {term: Text(text) for term, text in (known or {}).items()}

    def __call__(self, term: Term) -> Text:
        if term not in self.known:
            text = self.print(term)
            self.known[term] = text if isinstance(text, Text) else Text(text)
        return self.known[term]

    def fill(self, piece: Piece, *operands: str) -> Text:
        wrapped = (each if isinstance(each, Text) else Text(each) for each in operands)
        text = Text(self.dialect.template(piece).format(*wrapped, over=self.over))
        text.level = PRECEDENCE.get(piece, ATOM)
        return text

    def print(self, term: Term) -> str:
        match node := closed(term):
            case Literal(value):
                return self.constant(value)
            case Column(name) | Option(name):
                return name
            case Call():
                return self.call(node)
            case Use():
                return self.phrase(node)
            case Check():
                return self.check(node)
            case Struct(names, values):
                pairs = zip(map(self.constant, names), map(self, values), strict=True)
                fields = ", ".join(self.fill(Form.FIELD, *pair) for pair in pairs)
                return self.fill(Form.STRUCT, fields, ", ".join(f"{n} Float64" for n in names))
            case EachItem():
                return self.each_item(node)
            case Aggregate():
                return self.aggregate(node)
            case Shortcut() | Item() | Index() | CellWeight() | OfClass():
                raise LookupError(f"{term!r} has no meaning in a query")
            case Key() | Rank() | Top() | Window() | Tally():
                raise LookupError(f"{term!r} is outside its stage")
            case _:
                assert_never(node)

    def call(self, term: Call) -> str:
        match term:
            case Call(Op.WHEN, (Check() as test, then, otherwise)) if self.dialect.has(Form.FAIL):
                misuses, rest = unchained(test)
                return self(checked(misuses, when(rest, then, otherwise)))
            case Call(Op.WHEN, (test, then, otherwise)):
                return self.case(f"WHEN {self(test)} THEN {self(then)}", otherwise)
            case Call(Op.NOT, (Call(Op.PRESENT, (x,)),)):
                return self.fill(Form.ABSENT, self(x))
            case Call(Op.DIV, (a, Literal() as b)):
                return self.fill(Form.PLAIN_DIV, self(a), self(b))
            case Call(Op.CONFINE, (x, low, high)):
                inside = between(x, low, high) | is_nan(x) | ~present(x)
                return self(when(inside, x, clip(x, low, high)))
            case Call(Op.NUMBER | Op.WHOLE | Op.INTEGER, (x,)) if (dtype := type_of(x)) is not None:
                if dtype.kind not in NUMERIC:
                    return self.fill(Form.DOUBLE, "NULL")
                if dtype == BOOLEAN:
                    return self(indicator(x).apply(term.op))
                if term.op is Op.NUMBER:
                    return self(x) if dtype == FLOAT else self.fill(Form.DOUBLE, self(x))
                if dtype.kind in INTEGERS and term.op is Op.WHOLE:
                    return self(x)
        return self.spelt(term)

    def spelt(self, term: Call) -> str:
        """An operation by its template."""
        match term:
            case Call(Op.TEXT, (Column(dtype=dtype) as x,)) if self.dialect.has(Form.ANY_TEXT):
                if dtype is None or dtype.kind in (Kind.BOOLEAN, Kind.OTHER):
                    return self.fill(Form.ANY_TEXT, self(x))
            case Call(Op.POSITION, (x, Literal(items))):
                places = (f"WHEN {self.constant(v)} THEN {i}" for i, v in enumerate(items, 1))
                return self.fill(Form.DOUBLE, f"CASE {self(x)} {' '.join(places)} END")
        return self.fill(term.op, *map(self, term.operands))

    def phrase(self, term: Use) -> str:
        return self(term.expanded())

    def check(self, term: Check) -> str:
        if self.dialect.has(Form.FAIL):
            misuses, otherwise = unchained(term)
            return self.fill(Form.FAIL, self(first_message(misuses)), self(otherwise))
        parts = term.misuse.test, term.misuse.message, term.otherwise
        return self.fill(Form.CHECK, *map(self, parts))

    def each_item(self, term: EachItem) -> str:
        raise LookupError(f"{self.dialect.name} cannot go through a list")

    def case(self, branches: str, otherwise: Term) -> str:
        if otherwise is NULL:
            return f"CASE {branches} END"
        rest = self(otherwise)
        is_case = is_call(otherwise, Op.WHEN) or isinstance(otherwise, Check)
        chained = is_case and rest.startswith("CASE WHEN")
        return f"CASE {branches} {rest[5:]}" if chained else f"CASE {branches} ELSE {rest} END"

    def constant(self, value: object) -> str:
        if isinstance(value, bool | None):
            return str(value).upper().replace("NONE", "NULL")
        if isinstance(value, tuple):
            return f"[{', '.join(map(self.constant, value))}]"
        if not isinstance(value, int | float):
            return self.string(str(value))
        if not math.isfinite(value):
            spelling = "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
            return self.fill(Form.DOUBLE, f"'{spelling}'")
        # With an exponent a literal is a double, and without one a decimal.
        whole = isinstance(value, int) or (value.is_integer() and abs(value) < 2**31)
        digits = str(int(value)) if whole else repr(value)
        exponent = "" if whole or "e" in digits else "e0"
        suffix = "" if isinstance(value, int) else self.dialect.double_suffix or exponent
        text = Text(digits + suffix)
        text.level = PRECEDENCE[Op.NEG] if value < 0 else ATOM
        return text

    def string(self, value: str) -> str:
        # Every second piece is a character to spell by its code.
        pieces = [
            f"CHR({ord(piece)})" if place % 2 else _string(piece, self.dialect)
            for place, piece in enumerate(re.split(f"({self.dialect.spelt_by_code})", value))
            if piece or not value
        ]
        return pieces[0] if len(pieces) == 1 else f"CONCAT({', '.join(pieces)})"

    def aggregate(self, term: Aggregate) -> str:
        if term.how is Reducer.ANY:
            return self.any(passes.drop_null_tests(term.value & term.where))
        values = [each for each in (term.value, term.other) if each is not NULL]
        where = passes.drop_null_tests(term.where, *values)
        if term.how is not Reducer.SUM or term.value is not ONE:
            return self.fill(term.how, *(self.masked(each, where) for each in values))
        if where is TRUE:
            return self.fill(Form.DOUBLE, f"COUNT(*){self.over}")
        return self.fill(Form.COUNT, self(where))

    def masked(self, value: Term, where: Term) -> str:
        return self(when(where, value))

    def any(self, test: Term) -> str:
        return self.fill(Reducer.ANY, self(test))
