"""Terms: the values that formulas compute, and the rules that simplify them as they are built.

`abs(y - p)` is `Call(Op.ABS, (Call(Op.SUB, (y, p)),))`. As in Polars, `==` builds a term. So
compare terms with `is`, and look for one in a set or a dict, never in a list.
"""

from __future__ import annotations

import math
import numbers
import pkgutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

from dfmetrics.ir.datatypes import BOOLEAN, FLOAT, DataType, Kind, type_of_constant
from dfmetrics.ir.nodes import Node, substitute
from dfmetrics.ir.operations import Op


class Term(Node):
    """A value for each row or, once aggregated, for each group."""

    # NumPy's scalars then leave arithmetic to the methods below.
    __array_ufunc__ = None
    __hash__ = object.__hash__

    def apply(self, op: Op, *others: Value) -> Term:
        """`op(self, *others)`, in its simplest form."""
        return _call(op, (self, *map(lift, others)))

    def eq(self, other: Value) -> Term:
        return self.apply(Op.EQ, other)

    def ne(self, other: Value) -> Term:
        return self.apply(Op.NE, other)

    def __bool__(self) -> bool:
        raise TypeError(
            "dfmetrics: a column or an option cannot decide a Python `if`, `and`, `or`, `not`, "
            "`in`, `min` or `max`; write define.when(test, a, b), join tests with &, | and ~, "
            "and use define.least and define.greatest"
        )

    def __eq__(self, other: Value) -> Term:  # type: ignore[override]
        """Labels are equal if they are one class, whatever their types."""
        from dfmetrics.ir.labels import equal

        return equal(self, Literal(other) if type(other) is int else lift(other))

    def __ne__(self, other: Value) -> Term:  # type: ignore[override]
        return ~(self == other)

    def __add__(self, other: Value) -> Term:
        return _of_numbers(Op.ADD, self, other)

    def __radd__(self, other: Value) -> Term:
        return _of_numbers(Op.ADD, other, self)

    def __sub__(self, other: Value) -> Term:
        return _of_numbers(Op.SUB, self, other)

    def __rsub__(self, other: Value) -> Term:
        return _of_numbers(Op.SUB, other, self)

    def __mul__(self, other: Value) -> Term:
        return _of_numbers(Op.MUL, self, other)

    def __rmul__(self, other: Value) -> Term:
        return _of_numbers(Op.MUL, other, self)

    def __truediv__(self, other: Value) -> Term:
        return _of_numbers(Op.DIV, self, other)

    def __rtruediv__(self, other: Value) -> Term:
        return _of_numbers(Op.DIV, other, self)

    def __pow__(self, other: Value) -> Term:
        """NULL where there is no real power, as of a negative base to a fraction."""
        base, exponent = as_number(self), as_number(other)
        if exponent is lift(2):
            return base.apply(Op.SQUARE)
        whole = exponent.eq(exponent.apply(Op.FLOOR))
        real = (whole | (base >= 0)) & ((exponent >= 0) | base.ne(0))
        return real.apply(Op.WHEN, base, NULL).apply(Op.POWER, exponent)

    def __rpow__(self, other: Value) -> Term:
        return lift(other) ** self

    def __neg__(self) -> Term:
        return _of_numbers(Op.NEG, self)

    def __abs__(self) -> Term:
        return _of_numbers(Op.ABS, self)

    def __lt__(self, other: Value) -> Term:
        return _of_numbers(Op.LT, self, other)

    def __le__(self, other: Value) -> Term:
        return _of_numbers(Op.LE, self, other)

    def __gt__(self, other: Value) -> Term:
        return _of_numbers(Op.GT, self, other)

    def __ge__(self, other: Value) -> Term:
        return _of_numbers(Op.GE, self, other)

    def __and__(self, other: Value) -> Term:
        return self.apply(Op.AND, other)

    def __or__(self, other: Value) -> Term:
        return self.apply(Op.OR, other)

    def __invert__(self) -> Term:
        return self.apply(Op.NOT)


Value: TypeAlias = Term | float | str | None


class Literal(Term):
    value: Any

    @classmethod
    def _identity(cls, values: tuple[Any, ...]) -> object:
        # Python takes 1, 1.0 and True for equal.
        return repr(values)

    def __repr__(self) -> str:
        return repr(self.value)


class Column(Term):
    """A column of a table, or of a macro's call. Where its type is known, tests of it fold."""

    name: str
    dtype: DataType | None = None

    def __repr__(self) -> str:
        return self.name


class Option(Term):
    """A constant that is not known until a macro is called."""

    name: str

    def __repr__(self) -> str:
        return self.name


class Call(Term):
    op: Op
    operands: tuple[Term, ...]

    def simplified(self) -> Term:
        return _call(self.op, self.operands)

    def __repr__(self) -> str:
        if symbol := self.op.definition.symbol:
            return "(" + f" {symbol} ".join(map(repr, self.operands)) + ")"
        return f"{self.op.name.lower()}({', '.join(map(repr, self.operands))})"


@dataclass(frozen=True, eq=False)
class Phrase:
    """A function of terms that is written in operations, and is long until types are known."""

    expand: Callable[..., Term]
    gives: DataType

    def __call__(self, *operands: Term) -> Term:
        return Use(self, operands).simplified()

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (f"{self.expand.__module__}:{self.expand.__name__}",)


class Use(Term):
    """A phrase's use. It stays one node, so that SQL can name it, while a type is unknown."""

    phrase: Phrase
    operands: tuple[Term, ...]

    def expanded(self) -> Term:
        return self.phrase.expand(*self.operands)

    def simplified(self) -> Term:
        return self.expanded() if all(map(type_of, self.operands)) else self

    def __repr__(self) -> str:
        return f"{self.phrase.expand.__name__}({', '.join(map(repr, self.operands))})"


class Struct(Term):
    names: tuple[str, ...]
    values: tuple[Term, ...]


class Misuse(Node):
    """A test that must never hold, and the text of the error if it does."""

    test: Term
    message: Term


class Check(Term):
    """A test that is `otherwise`, but fails the query where there is misuse."""

    misuse: Misuse
    otherwise: Term

    def simplified(self) -> Term:
        return self.otherwise if self.misuse.test is FALSE else self


class Shortcut(Term):
    """One value in two forms: by an engine's own statistics, and by sums that any engine has."""

    builtin: Term
    portable: Term


class Item(Term):
    """An element of the list that is being gone through."""


class Index(Term):
    """That element's place, from 1."""


class EachItem(Term):
    """The list of what `body`, a term in ITEM, INDEX and options, is for each element."""

    items: Term
    body: Term

    def simplified(self) -> Term:
        if isinstance(self.items, Call) and self.items.op is Op.LIST:
            from dfmetrics.ir import column_lists

            return column_lists.of_each(self.items.operands, self.body)
        if not isinstance(self.items, Literal):
            return self
        return NULL if self.items is NULL else _folded(self, self.items.value)


# A report goes through its labels many times, and they may be thousands.
@lru_cache(maxsize=64)
def _folded(term: EachItem, items: tuple[object, ...]) -> Term:
    results = [substitute(term.body, {ITEM: Literal(item)}) for item in items]
    constants = [result.value for result in results if isinstance(result, Literal)]
    return Literal(tuple(constants)) if len(constants) == len(results) else term


def lift(value: Value) -> Term:
    """A Python value as a term. Numbers become Float64."""
    if isinstance(value, Term):
        return value
    if isinstance(value, str | bool | None):
        return Literal(value)
    if isinstance(value, numbers.Real):
        return Literal(float(value))
    raise TypeError(f"a {type(value).__name__} cannot be part of a formula")


NULL, TRUE, FALSE = lift(None), lift(True), lift(False)
ZERO, ONE, NAN, INF = lift(0), lift(1), lift(math.nan), lift(math.inf)
ITEM, INDEX = Item(), Index()


def type_of(term: Term) -> DataType | None:
    """None where only the engine will know."""
    if type(term) is Call and (gives := term.op.definition.gives):
        return gives
    match term:
        case Column():
            return term.dtype
        case Literal():
            return type_of_constant(term.value)
        case Call(Op.ELEMENT | Op.LIST_GET, (items, *_)):
            of_list = type_of(items)
            return of_list and (of_list.element or DataType(Kind.NULL))
        case Call(Op.WHEN | Op.COALESCE, (*_, first, second)):
            types = {type_of(each) for each in (first, second) if each is not NULL}
            return types.pop() if len(types) == 1 else None
        case Call(Op.DISTINCT | Op.INTERSECTION, (items, *_)):
            return type_of(items)
        case Use():
            return term.phrase.gives
        case Check():
            return BOOLEAN
        case Shortcut():
            return type_of(term.portable)
        case EachItem():
            element = type_of(term.body)
            return element and DataType(Kind.LIST, element)
    return None


def as_number(value: Value) -> Term:
    """A test counts as 0 or 1 in arithmetic."""
    term = lift(value)
    if isinstance(term, Literal) and isinstance(term.value, str):
        raise TypeError(
            f"the text {term!r} is used as a number. Pass a column itself and not its name, and "
            "compare text only with a Label: a Binary column is already true for the positive class"
        )
    return term.apply(Op.INDICATOR) if type_of(term) == BOOLEAN else term


def _of_numbers(op: Op, *values: Value) -> Term:
    return _call(op, tuple(map(as_number, values)))


_NEUTRAL = {Op.ADD: ZERO, Op.MUL: ONE, Op.AND: TRUE, Op.OR: FALSE}
_ABSORBING = {Op.MUL: ZERO, Op.AND: FALSE, Op.OR: TRUE}


# Reports build the same terms again and again.
@lru_cache(maxsize=16384)
def _call(op: Op, operands: tuple[Term, ...]) -> Term:
    definition, first = op.definition, operands[0]
    if isinstance(first, Call) and first.op is Op.LIST:
        from dfmetrics.ir import column_lists

        written_out = column_lists.of_elements(op, first.operands, operands[1:])
        if written_out is not None:
            return written_out
    if definition.passes and (dtype := type_of(first)):
        return Literal(definition.passes(dtype))
    constants = {each: each.value for each in operands if isinstance(each, Literal)}
    if op in _ABSORBING and _ABSORBING[op] in constants:
        return _ABSORBING[op]
    if NULL in constants and definition.keeps_null:
        return NULL
    if NULL in constants and op in (Op.LEAST, Op.GREATEST):
        return next((each for each in operands if each is not NULL), NULL)
    if definition.fold and all(isinstance(each, Literal) for each in operands):
        # An engine gives infinity where Python raises.
        with suppress(OverflowError):
            return Literal(definition.fold(*(constants[each] for each in operands)))  # type: ignore[index]
    if op in _NEUTRAL and _NEUTRAL[op] in constants:
        return next((each for each in operands if each is not _NEUTRAL[op]), first)
    shorter = _shortened(op, operands)
    return Call(op, operands) if shorter is None else shorter


def _shortened(op: Op, operands: tuple[Term, ...]) -> Term | None:
    match op, operands:
        # The commonest, which would otherwise be tried against every pattern.
        case (Op.ADD | Op.MUL, _):
            return None
        case (Op.AND | Op.OR, (a, b)) if a is b:
            return a
        case (Op.SUB, (a, b)) if b is ZERO:
            return a
        case (Op.DIV | Op.POWER, (a, b)) if b is ONE:
            return a
        case (Op.DIV, (_, b)) if b is ZERO:
            return NULL
        case (Op.LEAST, (a, b)) if b is INF:
            return a
        case (Op.LE, (_, b)) if b is INF:
            return TRUE
        case (Op.LENGTH, (Call(Op.NUMBERS, (items,)),)):
            return items.apply(Op.LENGTH)
        case (Op.LIST_GET, (Literal(values), place)):
            return Call(Op.LIST, tuple(map(Literal, values))).apply(op, place)
        case (Op.LIST_GET, (Call(Op.NUMBERS, (items,)), Literal() as place)):
            return items.apply(Op.LIST_GET, place).apply(Op.NUMBER)
        case (Op.NOT, (Call(Op.NOT, (test,)),)):
            return test
        case (Op.NUMBER, (x,)) if type_of(x) == BOOLEAN:
            return x.apply(Op.INDICATOR)
        case (Op.NUMBER, (Call(inner) as x,)) if inner.definition.gives is FLOAT:
            return x
        case (Op.IS_ONE, (x,)) if type_of(x) == BOOLEAN:
            return x
        case (Op.WHEN, (Literal() as test, then, otherwise)):
            return then if test is TRUE else otherwise
        case (Op.WHEN, (test, Literal() as a, b)) if a is b and Check not in test.node_types:
            return a
        case (Op.COALESCE, (Literal() as first, second)):
            return second if first is NULL else first
        case (Op.ENUM_PLACE, (text, Column(dtype=DataType(categories=categories)))):
            return text.apply(Op.POSITION, Literal(categories))
    return None
