"""How a formula reads its options, and which values it refuses.

An option is a constant: a literal in Python, and not yet known while a macro is written. So a
formula branches on it with `when`, never with `if`.
"""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from dfmetrics.formulas.draft import refuse
from dfmetrics.ir.functions import (
    any_of,
    coalesce,
    each_item,
    floor,
    length,
    present,
    sum_items,
    text,
    when,
)
from dfmetrics.ir.labels import is_text
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import ITEM, TRUE, Literal, Term

ClassName: TypeAlias = str | int | bool
ClassNames: TypeAlias = Sequence[ClassName]


def given(option: object) -> Term:
    """An option as it was passed."""
    return option if isinstance(option, Term) else Literal(_plain(option))


def _plain(value: Any) -> object:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(_plain, value))
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    # NumPy's booleans and strings.
    return value.item() if type(value).__module__ == "numpy" else value


def number(option: object, name: str) -> Term:
    x = given(option)
    refuse(is_text(x), f"{name} must be a number", for_type=True)
    return x.apply(Op.NUMBER)


def flag(option: object, name: str) -> Term:
    x = given(option)
    is_bit = coalesce(x.apply(Op.NUMBER).eq(0) | x.apply(Op.NUMBER).eq(1), False)
    refuse(is_text(x) | ~is_bit, f"{name} must be true or false", for_type=True)
    return x.apply(Op.IS_ONE)


def bounded(option: object, name: str, interval: str, *, optional: bool = False) -> Term:
    """A numeric option inside an interval that is written as in "(0, 1]"."""
    x = number(option, name)
    low, high = map(float, interval[1:-1].split(","))
    above = x >= low if interval[0] == "[" else x > low
    below = x <= high if interval[-1] == "]" else x < high
    return _valid(x, above & below, optional, f"{name} must be in {interval}")


def constant(option: object, name: str, interval: str) -> float:
    """The same for an argument that is known at once."""
    x = bounded(option, name, interval)
    assert isinstance(x, Literal)
    return float(x.value)


def count(option: object, name: str, *, optional: bool = False) -> Term:
    x = number(option, name)
    whole = (x >= 1) & (x < 2**53) & x.eq(floor(x))
    return _valid(x, whole, optional, f"{name} must be a whole number of 1 or more")


def choice(option: object, name: str, *choices: str, optional: bool = False) -> Term:
    x = given(option)
    known = any_of(x.eq(each) for each in choices)
    return _valid(x, known, optional, f"{name} must be {' or '.join(choices)}")


def _valid(x: Term, valid: Term, optional: bool, message: str) -> Term:
    refuse(present(x) & ~valid if optional else ~present(x) | ~valid, message)
    return x


def class_name(option: object, name: str) -> Term:
    """An option that names one class."""
    x = given(option)
    if isinstance(x, Literal) and not isinstance(x.value, str | int | float | None):
        raise TypeError(f"dfmetrics: {name} takes text, whole numbers or booleans")
    if isinstance(x, Literal) and isinstance(x.value, float) and not x.value.is_integer():
        raise ValueError(f"dfmetrics: {name} must hold class labels, not fractions")
    return x


def class_list(labels: object) -> Term:
    """The option `labels`."""
    items, message = given(labels), "labels must be a list that names each class once"
    if isinstance(items, Literal):
        refuse(Literal(not isinstance(items.value, tuple | None)), message)
        for item in items.value or ():
            class_name(item, "labels")
        # One text among them makes them all text.
        if is_text(items.apply(Op.ELEMENT)) is TRUE:
            items = each_item(items, text(ITEM))
    refuse(length(items).eq(0) | items.apply(Op.DISTINCT_COUNT).ne(length(items)), message)
    return items


def fraction_list(option: object, name: str) -> Term:
    """An option that lists numbers between 0 and 1."""
    items, message = (
        given(option),
        f"{name} must be a list of numbers in (0, 1), such as [0.1, 0.9]",
    )
    refuse(~items.apply(Op.IS_VECTOR), message, for_type=True)
    items = each_item(items, ITEM.apply(Op.NUMBER))
    inside = sum_items(items, when((ITEM > 0) & (ITEM < 1), 1, 0))
    refuse(length(items).eq(0) | inside.ne(length(items)), message)
    return items
