"""Terms: the small expression language that every back end lowers.

NULL spreads as in SQL. No operation raises, `check` aside: division by zero and the logarithm of
zero are NULL. Engines agree that `NaN < x` is false, and disagree on `NaN > x`. Operations on
constants are folded as a term is built.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, reduce
from typing import Any
from weakref import WeakValueDictionary


class Term:
    """An operation and its arguments. Equal terms are one object, so `is` compares them."""

    __slots__ = ("__weakref__", "args", "op", "ops", "value")
    op: str
    args: tuple[Term, ...]
    value: Any
    # The operations of all its parts, which lets a search skip it.
    ops: frozenset[str]

    def __new__(cls, op: str, *args: Term, value: object = None) -> Term:
        key = (op, args, repr(value))
        if (term := _interned.get(key)) is None:
            term = super().__new__(cls)
            term.op, term.args, term.value = op, args, value
            term.ops = frozenset([op]).union(*(arg.ops for arg in args))
            term = _interned.setdefault(key, term)
        return term

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value: use when(), & and |")

    def __add__(self, other: Value) -> Term:
        return apply("add", self, other)

    def __radd__(self, other: Value) -> Term:
        return apply("add", other, self)

    def __sub__(self, other: Value) -> Term:
        return apply("sub", self, other)

    def __rsub__(self, other: Value) -> Term:
        return apply("sub", other, self)

    def __mul__(self, other: Value) -> Term:
        return apply("mul", self, other)

    def __rmul__(self, other: Value) -> Term:
        return apply("mul", other, self)

    def __truediv__(self, other: Value) -> Term:
        return apply("div", self, other)

    def __rtruediv__(self, other: Value) -> Term:
        return apply("div", other, self)

    def __pow__(self, other: Value) -> Term:
        return apply("square", self) if lift(other) is lift(2) else apply("pow", self, other)

    def __neg__(self) -> Term:
        return apply("neg", self)

    def __abs__(self) -> Term:
        return apply("abs", self)

    def __lt__(self, other: Value) -> Term:
        return apply("lt", self, other)

    def __le__(self, other: Value) -> Term:
        return apply("le", self, other)

    def __gt__(self, other: Value) -> Term:
        return apply("gt", self, other)

    def __ge__(self, other: Value) -> Term:
        return apply("ge", self, other)

    def eq(self, other: Value) -> Term:
        return apply("eq", self, other)

    def ne(self, other: Value) -> Term:
        return apply("ne", self, other)

    def __and__(self, other: Value) -> Term:
        return apply("and", self, other)

    def __or__(self, other: Value) -> Term:
        return apply("or", self, other)

    def __invert__(self) -> Term:
        return apply("not", self)


Value = Term | float | str | None
_interned: WeakValueDictionary[object, Term] = WeakValueDictionary()


def literal(value: object) -> Term:
    return Term("literal", value=value)


def column(name: str) -> Term:
    return Term("column", value=name)


def lift(value: Value) -> Term:
    if isinstance(value, Term):
        return value
    return literal(float(value) if type(value) is int else value)


NULL, TRUE, FALSE = literal(None), literal(True), literal(False)
ZERO, ONE, NAN, INF = lift(0), lift(1), lift(math.nan), lift(math.inf)

# These are NULL where any argument is. Each comes with what it does to constants.
STRICT: dict[str, Callable[..., object]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": lambda a, b: a / b if b else None,
    "pow": math.pow,
    "neg": operator.neg,
    "abs": abs,
    "square": lambda x: x * x,
    "sqrt": math.sqrt,
    "ln": lambda x: math.log(x) if x > 0 else None,
    "plain_ln": math.log,
    "log1p": math.log1p,
    "exp": math.exp,
    "floor": lambda x: x // 1,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "eq": operator.eq,
    "ne": operator.ne,
    "between": lambda x, low, high: low <= x <= high,
    "confine": lambda x, low, high: min(max(x, low), high),
    "not": operator.not_,
    "is_nan": math.isnan,
    "number": lambda value: None if isinstance(value, str) else float(value),
    "text": lambda value: str(value).lower() if isinstance(value, bool) else str(value),
    "indicator": float,
    "length": lambda items: float(len(items)),
    "distinct_count": lambda items: float(len(set(items) - {None})),
}
# These look at the type of a column, so an engine can settle them before it reads a row.
TYPE_TESTS: dict[str, Callable[[object], bool]] = {
    "is_text": lambda value: not isinstance(value, int | float | None),
    "is_float": lambda value: isinstance(value, float),
    "is_integer": lambda value: type(value) is int,
}
_CONSTANT: dict[str, Callable[..., object]] = {
    **TYPE_TESTS,
    "present": partial(operator.is_not, None),
    "least": min,
    "greatest": max,
}
BOOLEAN = frozenset(
    {"lt", "le", "gt", "ge", "eq", "ne", "not", "and", "or", "same", "truth", "present"}
)
_NEUTRAL = {"add": ZERO, "mul": ONE, "and": TRUE, "or": FALSE}
_ABSORBING = {"mul": ZERO, "and": FALSE, "or": TRUE}


def apply(op: str, *values: Value, value: object = None) -> Term:
    """The term `op(*values)`, in its simplest form."""
    args = tuple(map(lift, values))
    if op in STRICT and NULL in args:
        return NULL
    if op in ("least", "greatest") and NULL in args:
        return args[args[0] is NULL]
    fold = STRICT.get(op) or _CONSTANT.get(op)
    if fold and all(arg.op == "literal" for arg in args):
        return literal(fold(*(arg.value for arg in args)))
    if op in _ABSORBING and _ABSORBING[op] in args:
        return _ABSORBING[op]
    if op in _NEUTRAL and _NEUTRAL[op] in args:
        return args[args[0] is _NEUTRAL[op]]
    match op, args:
        case ("and" | "or", (a, b)) if a is b:
            return a
        case ("sub", (a, b)) if b is ZERO:
            return a
        case ("div" | "pow", (a, b)) if b is ONE:
            return a
        case ("least", (a, b)) if b is INF:
            return a
        case ("le", (_, b)) if b is INF:
            return TRUE
        case ("length", (a,)) if a.op == "numbers":
            return apply("length", a.args[0])
        case ("not", (a,)) if a.op == "not":
            return a.args[0]
        case ("number", (a,)) if a.op in BOOLEAN:
            return indicator(a)
        case (_, (a,)) if op in TYPE_TESTS and a.op in BOOLEAN:
            return FALSE
        case ("truth", (a,)) if a.op in BOOLEAN:
            return a
        case ("not_bit", (a,)) if a.op in BOOLEAN:
            return FALSE
        case ("screen", (rows, kept, nan, *pairs)):
            checks = (pairs[i : i + 2] for i in range(0, len(pairs), 2))
            args = (rows, kept, nan, *(x for pair in checks if pair[0] is not FALSE for x in pair))
            if args[2:] == (FALSE,):
                return FALSE
        case ("when", (test, then, otherwise)) if test.op == "literal" or then is otherwise is ZERO:
            return then if test is TRUE else otherwise
        case ("coalesce", (first, second)) if first.op == "literal":
            return second if first is NULL else first
    return Term(op, *args, value=value)


def when(test: Term, then: Value, otherwise: Value = None) -> Term:
    return apply("when", test, then, otherwise)


def coalesce(first: Value, second: Value) -> Term:
    return apply("coalesce", first, second)


def present(x: Term) -> Term:
    return apply("present", x)


def is_nan(x: Term) -> Term:
    return apply("is_nan", x)


def indicator(test: Term) -> Term:
    """1 where `test` is true and 0 where it is false."""
    return apply("indicator", test)


def sqrt(x: Value) -> Term:
    """The square root of a number that is not negative."""
    return apply("sqrt", x)


def ln(x: Value) -> Term:
    return apply("ln", x)


def plain_ln(x: Value) -> Term:
    """The logarithm of a number that is known to be positive, or NaN."""
    return apply("plain_ln", x)


def log1p(x: Value) -> Term:
    """ln(1 + x) for x >= 0, precise near 0."""
    return apply("log1p", x)


def exp(x: Value) -> Term:
    return apply("exp", x)


def floor(x: Value) -> Term:
    return apply("floor", x)


def least(a: Value, b: Value) -> Term:
    """The lesser number. Engines differ where one is NULL or NaN, so rely on neither."""
    return apply("least", a, b)


def greatest(a: Value, b: Value) -> Term:
    """The greater number. Engines differ where one is NULL or NaN, so rely on neither."""
    return apply("greatest", a, b)


def clip(x: Term, low: Value, high: Value) -> Term:
    return least(greatest(x, low), high)


def between(x: Term, low: float, high: float) -> Term:
    """False for NaN."""
    return apply("between", x, low, high)


def confine(x: Term, low: float, high: float) -> Term:
    """`clip` that keeps NULL and NaN, and is fast where few values are outside."""
    return apply("confine", x, low, high)


def struct(**fields: Term) -> Term:
    return Term("struct", *fields.values(), value=tuple(fields))


def check(misused: Term, message: str, test: Term) -> Term:
    """`test`, but the query fails with `message` where `misused` is true."""
    return test if misused is FALSE else Term("check", misused, test, value=message)


def all_of(tests: Iterable[Term]) -> Term:
    return reduce(operator.and_, dict.fromkeys(tests), TRUE)


def any_of(tests: Iterable[Term]) -> Term:
    return reduce(operator.or_, dict.fromkeys(tests), FALSE)


def total_of(terms: Iterable[Term]) -> Term:
    return reduce(operator.add, terms, ZERO)


def conjuncts(test: Term) -> list[Term]:
    if test.op == "and":
        return [part for arg in test.args for part in conjuncts(arg)]
    return [] if test is TRUE else [test]


def walk(*roots: Term, stop: Callable[[Term], bool] | None = None) -> Iterator[Term]:
    """Each distinct part of `roots` once, parents first. It does not go below a `stop`."""
    seen: set[Term] = set()
    pending = list(reversed(roots))
    while pending:
        if (term := pending.pop()) not in seen:
            seen.add(term)
            yield term
            if not (stop and stop(term)):
                pending.extend(reversed(term.args))


def outermost(ops: Iterable[str], *roots: Term) -> list[Term]:
    """The parts of `roots` with one of these operations that lie inside no other such part."""
    wanted = frozenset(ops)
    parts = walk(*roots, stop=lambda t: t.op in wanted or wanted.isdisjoint(t.ops))
    return [part for part in parts if part.op in wanted]


def column_names(*roots: Term) -> list[str]:
    return [term.value for term in outermost(["column"], *roots)]


def rewriter(rule: Callable[[Term], Term | None]) -> Callable[[Term], Term]:
    """A function that replaces each outermost part for which `rule` gives a term."""
    done: dict[Term, Term] = {}

    def rewrite(term: Term) -> Term:
        if term not in done:
            new = rule(term)
            if new is None:
                args = tuple(map(rewrite, term.args))
                new = term if args == term.args else apply(term.op, *args, value=term.value)
            done[term] = new
        return done[term]

    return rewrite


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    return rewriter(replacements.get)(term)


def unwrap(term: Term, op: str, position: int) -> Term:
    """`term` with every `op` replaced by its argument at `position`."""
    rewrite: Callable[[Term], Term] = rewriter(
        lambda part: rewrite(part.args[position]) if part.op == op else None
    )
    return rewrite(term)
