"""Operations under the names that formulas use. `operations.py` says what each does."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from functools import reduce

from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import (
    FALSE,
    TRUE,
    ZERO,
    Check,
    EachItem,
    Misuse,
    Struct,
    Term,
    Value,
    as_number,
    lift,
)


def when(test: Term, then: Value, otherwise: Value = None) -> Term:
    return test.apply(Op.WHEN, then, otherwise)


def coalesce(first: Term, second: Value) -> Term:
    return first.apply(Op.COALESCE, second)


def present(x: Term) -> Term:
    return x.apply(Op.PRESENT)


def is_nan(x: Term) -> Term:
    return x.apply(Op.IS_NAN)


def indicator(test: Term) -> Term:
    return test.apply(Op.INDICATOR)


def text(x: Term) -> Term:
    return x.apply(Op.TEXT)


def sqrt(x: Value) -> Term:
    return as_number(x).apply(Op.SQRT)


def power(base: Value, exponent: Value) -> Term:
    return as_number(base).apply(Op.POWER, exponent)


def ln(x: Value) -> Term:
    """The natural logarithm. It is undefined for a number that is not positive."""
    return as_number(x).apply(Op.LN)


def plain_ln(x: Term) -> Term:
    return x.apply(Op.PLAIN_LN)


def log1p(x: Term) -> Term:
    return x.apply(Op.LOG1P)


def exp(x: Value) -> Term:
    """The number e, to the power of x."""
    return as_number(x).apply(Op.EXP)


def floor(x: Term) -> Term:
    return x.apply(Op.FLOOR)


def least(a: Value, b: Value) -> Term:
    return as_number(a).apply(Op.LEAST, as_number(b))


def greatest(a: Value, b: Value) -> Term:
    return as_number(a).apply(Op.GREATEST, as_number(b))


def clip(x: Term, low: Value, high: Value) -> Term:
    return least(greatest(x, low), high)


def between(x: Term, low: Value, high: Value) -> Term:
    return x.apply(Op.BETWEEN, low, high)


def confine(x: Term, low: float, high: float) -> Term:
    return x.apply(Op.CONFINE, low, high)


def length(items: Term) -> Term:
    return items.apply(Op.LENGTH)


def each_item(items: Term, body: Term) -> Term:
    return EachItem(items, body).simplified()


def sum_items(items: Term, body: Term) -> Term:
    """Row by row, the sum over a list of a term in ITEM, INDEX and options."""
    return coalesce(each_item(items, body).apply(Op.LIST_SUM), 0)


def struct(**fields: Term) -> Term:
    return Struct(tuple(fields), tuple(fields.values()))


def concat(*texts: Term | str) -> Term:
    return reduce(lambda first, second: first.apply(Op.CONCAT, second), map(lift, texts))


def misuse(test: Term, *message: Term | str) -> Misuse:
    return Misuse(test, concat("dfmetrics: ", *message))


def checked(misuses: Sequence[Misuse], test: Term = FALSE) -> Term:
    """`test`, but the query fails with the message of the first misuse that holds."""
    for each in reversed(misuses):
        test = Check(each, test).simplified()
    return test


def all_of(tests: Iterable[Term]) -> Term:
    return reduce(operator.and_, dict.fromkeys(tests), TRUE)


def any_of(tests: Iterable[Term]) -> Term:
    return reduce(operator.or_, dict.fromkeys(tests), FALSE)


def total_of(terms: Sequence[Term]) -> Term:
    """Added by halves, since engines limit how deep an expression may be."""
    half = len(terms) // 2
    if half < 2:
        return reduce(operator.add, terms, ZERO)
    return total_of(terms[:half]) + total_of(terms[half:])
