"""The formula that is being written, and the words by which its function adds to it.

with Draft() as draft:
    x = draft.read(column, "x", NUMBER)
    refuse(x < 0, "x must not be negative")
    formula = draft.finish(mean(sqrt(x)))
"""

from __future__ import annotations

from contextvars import ContextVar
from typing import TYPE_CHECKING, Self

from dfmetrics.formulas.formula import Formula
from dfmetrics.ir.analysis import undefined_where
from dfmetrics.ir.datatypes import BOOLEAN
from dfmetrics.ir.functions import is_nan, misuse, present, when
from dfmetrics.ir.nodes import outermost
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, Aggregate, Rows
from dfmetrics.ir.terms import (
    FALSE,
    NULL,
    ONE,
    TRUE,
    Column,
    Literal,
    Misuse,
    Term,
    Value,
    as_number,
    lift,
    type_of,
)

if TYPE_CHECKING:
    from dfmetrics.formulas.roles import Role

_CURRENT: ContextVar[Draft] = ContextVar("draft")


class Draft:
    def __init__(self, pos_label: Term = NULL) -> None:
        self.pos_label = pos_label
        self.rows = ALL_ROWS
        self.misuses: dict[Misuse, None] = {}
        # These are tested first, since a column of the wrong type also fails the other tests.
        self.wrong_types: dict[Misuse, None] = {}
        self.suspects: dict[Term, Term] = {}
        self.unsound = FALSE
        # Whether the label columns hold a list in each row.
        self.multilabel = False
        self.binary: list[Term] = []

    def __enter__(self) -> Self:
        self._token = _CURRENT.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _CURRENT.reset(self._token)

    def read(self, column: Term, name: str, role: Role) -> Term:
        """A column as its role has it. A row is left out where it is NULL, unless the role says."""
        if not role.nullable:
            keep_only(present(column))
        if not role.holds.lists:
            suspect(column.apply(Op.NUMBER), column.apply(Op.IS_FLOAT))
        return role.read(column, name)

    def finish(self, value: Term, *, per_row: bool = False) -> Formula:
        # A column of the wrong type reads as NULL, which would leave no used row to find it in.
        wrong_types = (
            each
            if per_row or Column not in each.node_types
            else each.replace(test=ALL_ROWS.any(each.test))
            for each in self.wrong_types
        )
        misuses = (*wrong_types, *self.misuses)
        used = None if per_row else self.rows
        return Formula(value, used, misuses, self.suspects, tuple(self.binary), self.unsound)


def current() -> Draft:
    try:
        return _CURRENT.get()
    except LookupError:
        raise TypeError(
            "dfmetrics: mean and sum belong in a function under @define.metric"
        ) from None


def rows() -> Rows:
    """The rows that the formula uses."""
    return current().rows


def keep_only(test: Term) -> None:
    """Leave out the rows that fail a test. It must come before the formula's aggregates."""
    draft = current()
    draft.rows = draft.rows.replace(kept=draft.rows.kept & test)


def forgo_interval(where: Term = TRUE) -> None:
    """The metric has no sound interval, or none where this holds of its options."""
    current().unsound |= where


def suspect(number: Term, possible: Term = TRUE) -> None:
    """The result is NaN if this number is, in a row that is used."""
    if possible is not FALSE:
        current().suspects[number] = possible & is_nan(number)


def refuse(test: Term, message: str, *, for_type: bool = False) -> None:
    """It is misuse if `test` holds of an option or of a row that is used."""
    if test is TRUE:
        raise ValueError(f"dfmetrics: {message}")
    if not isinstance(test, Literal):
        draft = current()
        (draft.wrong_types if for_type else draft.misuses)[misuse(test, message)] = None


def mean(x: Value, *, where: Term | bool = TRUE) -> Term:
    """The weighted mean of x over the group's rows, or over those that pass `where`.

    A test counts as 0 or 1. It is NULL if x is undefined in one of the rows, as x / 0 is.
    """
    return when(_is_defined(x, where), rows().mean(as_number(x), lift(where)))


def total(x: Value, *, where: Term | bool = TRUE) -> Term:
    """The weighted sum of x over the group's rows, or over those that pass `where`.

    A test counts as 0 or 1. It is NULL if x is undefined in one of the rows, as x / 0 is.
    """
    x = ONE if type(x) is int and x == 1 else x
    return when(_is_defined(x, where), rows().sum(as_number(x) * rows().weight, lift(where)))


def _is_defined(x: Value, where: Term | bool) -> Term:
    if not isinstance(x, Term) or not isinstance(where, Term) or type_of(where) != BOOLEAN:
        raise TypeError(
            "dfmetrics: mean and sum take a column's parameter or what is computed from it, and "
            "where takes a test. A name, `in`, `is` or a look-up in a dict cannot read a column; "
            "write (y == 1) | (y == 2), or define.when(y == 1, a, b)"
        )
    if outermost(Aggregate, as_number(x), where):
        raise TypeError(
            "dfmetrics: a mean or a sum cannot stand inside another; take each alone and combine "
            "them, as in mean(x * y) - mean(x) * mean(y)"
        )
    undefined = undefined_where(where) | where & undefined_where(as_number(x))
    return ~rows().any(undefined)
