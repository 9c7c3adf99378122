"""How a formula reads its columns and options, and what it refuses.

A formula receives terms for its columns. Its options are Python values, or terms when a macro is
being written, so it passes each through one of the functions below.
"""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias, cast

from dfmetrics._core.algebra import (
    NULL,
    TRUE,
    Term,
    any_of,
    apply,
    between,
    floor,
    is_nan,
    literal,
    present,
    when,
)

if TYPE_CHECKING:
    import polars as pl

Column: TypeAlias = "str | pl.Expr"
Label: TypeAlias = str | int | bool
Labels: TypeAlias = Sequence[Label]


def require(value: Term, misused: Term, message: str) -> Term:
    """`value`, marked as misuse where `misused` is true of an option or of a row that is used."""
    if misused.op != "literal":
        return Term("require", value, misused, value=f"dfmetrics: {message}")
    if misused.value:
        raise ValueError(f"dfmetrics: {message}")
    return value


def given(argument: object) -> Term:
    """A column or option as it was passed."""
    if isinstance(argument, Term):
        return argument
    if isinstance(argument, Iterable) and not isinstance(argument, str):
        return literal(tuple(given(item).value for item in argument))
    if isinstance(argument, numbers.Real) and not isinstance(argument, bool):
        whole = isinstance(argument, numbers.Integral)
        return literal(int(cast(int, argument)) if whole else float(argument))
    # NumPy's booleans and strings have `item`.
    return literal(argument.item() if type(argument).__module__ == "numpy" else argument)  # type: ignore[attr-defined]


def number(argument: object, name: str) -> Term:
    """A numeric or boolean column or option, as Float64."""
    x = given(argument)
    if x.op == "literal":
        x = require(x, apply("is_text", x), f"{name} must be a number")
        return apply("number", x)
    message = f"{name} must be numeric or boolean; cast it to a number"
    return require(apply("number", x), apply("is_text", x), message)


def probability(argument: object, name: str) -> Term:
    p = number(argument, name)
    message = f"{name} must be a probability in [0, 1]; apply a sigmoid to logits"
    return require(p, ~between(p, 0, 1) & ~is_nan(p), message)


def label(argument: object, name: str, where: Term = TRUE) -> Term:
    """A class label of any type. A float must be whole."""
    x = given(argument)
    if x.op == "literal" and not isinstance(x.value, str | int | float | None):
        raise TypeError(f"dfmetrics: {name} takes text, whole numbers or booleans")
    value = apply("number", x)
    fractional = (value.ne(floor(value)) | (abs(value) > 2**62)) & ~is_nan(value)
    message = f"{name} must hold class labels, not fractions; threshold or round it first"
    return require(x, where & apply("is_float", x) & fractional, message)


def is_nan_label(x: Term) -> Term:
    return apply("is_float", x) & is_nan(apply("number", x))


def same(a: Term, b: Term) -> Term:
    """Whether two labels are one class: as text if either is text, and otherwise as numbers."""
    return apply("same", a, b)


def as_text(*labels: Term) -> Term:
    """Whether these labels, or constant lists of them, are compared as text."""
    items = (map(literal, x.value) if isinstance(x.value, tuple) else [x] for x in labels)
    return any_of(apply("is_text", item) for each in items for item in each)


def is_positive(argument: object, name: str, pos_label: object) -> Term:
    """Whether a label is the positive class."""
    x, positive = given(argument), given(pos_label)
    if positive.op == "literal":
        label(positive, "pos_label")
    # `truth` may give anything for a label other than 0 and 1, which makes it fast.
    binary, value = apply("truth", x), apply("number", x)
    other = value.ne(0) & value.ne(1) & ~is_nan(value)
    message = f"{name} must hold 0 and 1 or booleans; name the positive class with pos_label"
    misused = when(apply("is_float", x), other, apply("is_text", x))
    misused = when(apply("is_integer", x), apply("not_bit", x), misused)
    binary = require(binary, ~present(positive) & misused, message)
    if positive is NULL:
        return binary
    return when(present(positive), same(label(x, name, present(positive)), positive), binary)


def class_list(labels: object) -> Term:
    """The option `labels`."""
    items = given(labels)
    message = "labels must be a list that names each class once"
    if items.op == "literal" and not isinstance(items.value, tuple | None):
        raise ValueError(f"dfmetrics: {message}")
    for item in (items.value or ()) if items.op == "literal" else ():
        label(item, "labels")
    count = apply("length", items)
    return require(items, count.eq(0) | apply("distinct_count", items).ne(count), message)


def position(x: Term, labels: Term) -> Term:
    """Where a label stands in `labels`, from 1. NULL if it is not there."""
    return NULL if labels is NULL else apply("position", x, labels)


def is_listed(x: Term, labels: Term) -> Term:
    return ~present(labels) | present(position(x, labels))


def bounded(option: object, name: str, interval: str, *, optional: bool = False) -> Term:
    """A numeric option inside an interval that is written as in "(0, 1]"."""
    x = number(option, name)
    low, high = map(float, interval[1:-1].split(","))
    above = x >= low if interval[0] == "[" else x > low
    below = x <= high if interval[-1] == "]" else x < high
    return _valid(x, above & below, optional, f"{name} must be in {interval}")


def count(option: object, name: str, *, optional: bool = False) -> Term:
    x = number(option, name)
    whole = (x >= 1) & (x < 2**53) & x.eq(floor(x))
    return _valid(x, whole, optional, f"{name} must be a whole number of 1 or more")


def choice(option: object, name: str, *choices: str, optional: bool = False) -> Term:
    x = given(option)
    known = any_of(x.eq(each) for each in choices)
    return _valid(x, known, optional, f"{name} must be {' or '.join(choices)}")


def _valid(x: Term, valid: Term, optional: bool, message: str) -> Term:
    return require(x, present(x) & ~valid if optional else ~present(x) | ~valid, message)
