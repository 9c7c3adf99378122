"""Terms as Polars expressions: everything but the order and classes stages."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import assert_never

import polars as pl

from dfmetrics import passes
from dfmetrics.backends.polars import unstable
from dfmetrics.backends.polars.dtypes import Float, Whole
from dfmetrics.backends.polars.spellings import flat, item, packed, spelling
from dfmetrics.ir import labels
from dfmetrics.ir.analysis import (
    conjuncts,
    is_call,
    reads_item,
    reads_no_row,
    type_condition,
    unchained,
    uses,
)
from dfmetrics.ir.closed import closed
from dfmetrics.ir.functions import any_of, between, length, text, when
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
    FALSE,
    INDEX,
    ITEM,
    TRUE,
    Call,
    Check,
    Column,
    EachItem,
    Index,
    Item,
    Literal,
    Option,
    Shortcut,
    Struct,
    Term,
    Use,
)

_CASTS = (Op.NUMBER, Op.WHOLE, Op.INTEGER)
_OF_LISTS = (Op.ELEMENT, Op.LENGTH, Op.DISTINCT_COUNT, Op.LIST_GET, Op.HIT_RANKS, Op.RANKS_OF)
_PAIRWISE = (Op.DOT, Op.L1_DISTANCE, Op.L2_DISTANCE)


class Lowering:
    """Lowers terms, given the expressions for some of their parts."""

    # The length that all vectors must have, where a constant one tells it.
    width = 0

    def __init__(self, known: Mapping[Term, pl.Expr] | None = None) -> None:
        self.known = dict(known or {})

    def __call__(self, term: Term) -> pl.Expr:
        if term not in self.known:
            self.known[term] = self.lower(term)
        return self.known[term]

    def lower(self, term: Term) -> pl.Expr:
        match node := closed(term):
            case Literal(value):
                return _constant(value)
            case Column(name):
                return pl.col(name)
            case Call():
                return self.call(node)
            case Use(labels.spelling, (x,)):
                # Polars prints a whole float with ".0", so one way serves every type.
                return self(text(x).apply(Op.PLAIN_TEXT))
            case Use():
                return self(node.expanded())
            case Struct(names, values):
                return packed(dict(zip(names, map(self, values), strict=True)))
            case Check(misuse, otherwise):
                # A strict cast quotes the text that it fails on: an error without a callback.
                message = pl.when(self(misuse.test)).then(self(misuse.message))
                failed = message.cast(Float).is_not_null()
                return self.provided(type_condition(misuse.test), lambda: failed) | self(otherwise)
            case EachItem(items, Call(Op.SUB, (Item(), shift))) if Column in shift.node_types:
                # Polars cannot read the row from inside a list.
                return self(items) - self(shift)
            case EachItem(items, body):
                each = Lowering({ITEM: item, INDEX: item.cum_count().cast(Float)})(body)
                return self.as_list(items).list.eval(each if reads_item(body) else item * 0 + each)
            case Aggregate():
                return self.aggregate(node)
            case Option() | Shortcut() | Item() | Index() | CellWeight() | OfClass():
                raise LookupError(f"{term!r} has no meaning in a Polars expression")
            case Key() | Rank() | Top() | Window() | Tally():
                raise LookupError(f"{term!r} is outside its stage")
            case _:
                assert_never(node)

    def branch(
        self, test: Term, then: Callable[[], pl.Expr], otherwise: Callable[[], pl.Expr]
    ) -> pl.Expr:
        if isinstance(test, Literal):
            return then() if test is TRUE else otherwise()
        return pl.when(self(test)).then(then()).otherwise(otherwise())

    def provided(self, condition: Term, test: Callable[[], pl.Expr]) -> pl.Expr:
        """`condition & test`. Polars folds a `when` on types and drops the rest, but not `&`."""
        return self.branch(condition, test, lambda: self(FALSE))

    def call(self, term: Call) -> pl.Expr:
        """An operation's spelling, or a faster one for these operands."""
        match term:
            case Call(op, (Aggregate(Reducer.SAMPLE, value=x),)) if op.definition.passes:
                return self(x.apply(op))
            case Call(Op.AND, (a, b)) if not reads_no_row(term):
                return self.provided(type_condition(term), lambda: self(a) & self(b))
            case Call(Op.INDICATOR, (Call(Op.IS_ONE, (x,)),)):
                return self(x.apply(Op.NUMBER))
            case Call(Op.NOT_BIT, (x,)):
                return self.if_narrow(term, lambda n: n(x).reinterpret(signed=False) > 1, x)
            case Call(Op.IS_ONE, (x,)):
                return self.if_narrow(term, lambda n: n(x) == 1, x)
            case Call(Op.EQ, (Call(Op.WHOLE, (a,)), Call(Op.WHOLE, (b,)))):
                return self.if_narrow(term, lambda n: n(a) == n(b), a, b)
            case Call(Op.EQ, (Call(Op.WHOLE, (a,)), Literal() as b)):
                return self.if_narrow(term, lambda n: n(a) == n(b), a, b)
            case Call(Op.DIV, (a, Literal() as b)):
                return self(a) / self(b)
            case Call(Op.DIV, (a, b)) if _is_costly(b):
                # Polars does not share these parts, so the divisor is named only once.
                return self(a) / self(b).replace(0, None)
            case Call(Op.CONFINE, (x, low, high)) if is_call(x, Op.NUMBER):
                # Unlike `clip`, this copies nothing where no value is outside.
                return self(when(x < low, low, when(between(x, high, math.inf), high, x)))
            case Call(Op.LENGTH, (Call(Op.LIST_SORT, (items,)),)):
                return self(length(items))
            case Call(Op.LENGTH, (Call(Op.NUMBERS, (Column() as x,)),)) if self.width:
                return self(length(x))
            case Call(Op.DOT, (Call(Op.NUMBERS, (a,)), Call(Op.NUMBERS, (b,)))) if self.width:
                return self.dot_of_arrays(a, b)
            case Call(Op.LEAST, (x, Literal(bound))):
                return self(x).clip(upper_bound=bound)
            case Call(Op.GREATEST, (x, Literal(bound))):
                return self(x).clip(lower_bound=bound)
        return self.spelt(term)

    def spelt(self, term: Call) -> pl.Expr:
        """The operands are made safe first, or Polars would raise its own error before ours."""
        op, (first, *others) = term.op, term.operands
        operands = list(map(self, others))
        if op in _CASTS and isinstance(first, Column) and labels.is_text(first) is not FALSE:
            # Polars drops the cast for text only if the other branch is a column too.
            nothing = pl.when(self(first).is_null()).then(spelling(op)(pl.lit(None)))
            converted = spelling(op)(self(first))
            return pl.when(self(labels.is_text(first))).then(nothing).otherwise(converted)
        if op in (Op.IS_ONE, Op.NOT_BIT):
            own = self(first.apply(Op.NUMBER))
        elif op is Op.TEXT:
            own = self.unless(first.apply(Op.IS_NESTED), first)
        elif op is Op.NUMBERS:
            own = self.unless(~first.apply(Op.IS_VECTOR), first)
        elif op is Op.TEXTS:
            own = self.unless(~first.apply(Op.IS_LIST) | first.apply(Op.HAS_NESTED), first)
        elif op in _OF_LISTS:
            own = self.as_list(first)
        else:
            own = self(first)
        if op in _PAIRWISE and first is not others[0]:
            operands = [self(when(length(first).eq(length(others[0])), others[0]))]
        return spelling(op)(own, *operands)

    def unless(self, wrong_type: Term, x: Term) -> pl.Expr:
        """`x`, or NULL of a type that any cast takes."""
        if not isinstance(x, Column | Literal) or wrong_type is FALSE:
            return self(x)
        return pl.when(~self(wrong_type)).then(self(x))

    def if_narrow(
        self, term: Call, fast: Callable[[Callable[[Term], pl.Expr]], pl.Expr], *columns: Term
    ) -> pl.Expr:
        """`fast` of a function that gives a label as Int64, where these labels fit in one."""
        fit = ~any_of(~label.apply(Op.FITS_INT64) for label in columns)
        return self.branch(
            fit, lambda: fast(lambda x: self(x.apply(Op.INTEGER))), lambda: self.spelt(term)
        )

    def as_list(self, items: Term) -> pl.Expr:
        """A list column, or an array column as one."""
        if not isinstance(items, Column):
            return self(items)
        listed = self.unless(~items.apply(Op.IS_LIST), items)
        return listed.cast(unstable.dtype_of(flat(self(items))).wrap_in_list())

    def dot_of_arrays(self, *vectors: Term) -> pl.Expr:
        """Twice as fast as with lists, but it needs a width, and would skip a NULL element."""
        lists = list(map(self.as_list, vectors))
        first, second = (
            pl.when(self(x.apply(Op.IS_VECTOR)))
            .then(pl.when(items.list.len() == self.width).then(items))
            .cast(pl.Array(Float, self.width))
            for x, items in zip(vectors, lists, strict=True)
        )
        are_whole = (items.list.agg(item.null_count() == 0) for items in lists)
        return pl.when(are_whole).then(first.arr.dot(second))

    def aggregate(self, term: Aggregate) -> pl.Expr:
        where = passes.drop_null_tests(term.where, term.value, term.other)
        value = self(when(where, term.value))
        match term.how:
            case Reducer.ANY:
                return self(passes.drop_null_tests(term.where & term.value)).any()
            case Reducer.SCREEN:
                return self.screen(term)
            case Reducer.SUM if isinstance(term.value, Literal):
                count = (self.size() if where is TRUE else self(where).sum()).cast(Float)
                return count if term.value.value == 1 else count * self(term.value)
            case Reducer.SUM:
                return value.sum()
            case Reducer.MIN:
                return value.min()
            # In many groups, `first` takes twice as long as `max`.
            case Reducer.MAX | Reducer.SAMPLE:
                return value.max()
            case Reducer.MEAN:
                match term.value:
                    case Call(Op.INDICATOR, (test,)):
                        return self(when(where, test)).mean()
                return value.mean()
            case Reducer.MEDIAN:
                return value.median()
            case Reducer.COVARIANCE if term.value is term.other:
                return value.var(ddof=0)
            case Reducer.COVARIANCE:
                return pl.cov(value, self(when(where, term.other)), ddof=0)
            case _:
                assert_never(term.how)

    def size(self) -> pl.Expr:
        return pl.len()

    def screen(self, term: Aggregate) -> pl.Expr:
        """One aggregate for all the tests: the number of the first that holds of any row."""
        misuses, nan = unchained(term.value)
        texts = {each.test: each.message for each in reversed(misuses)}
        tests = [*dict.fromkeys(each.test for each in misuses), *[nan] * (nan is not FALSE)]
        first = pl.lit(None, pl.UInt8)
        for number, test in reversed(list(enumerate(tests))):
            holds = self.in_turn(conjuncts(passes.drop_null_tests(test & term.where)))
            first = pl.when(holds).then(pl.lit(number, pl.UInt8)).otherwise(first)
        # NaN is the one text that the cast takes.
        messages = {i: getattr(texts.get(test), "value", "NaN") for i, test in enumerate(tests)}
        found = first.min().replace_strict(messages, default=None).cast(Float).is_not_null()
        return self.provided(any_of(map(type_condition, tests)), lambda: found)

    def in_turn(self, tests: list[Term]) -> pl.Expr:
        """Whether all hold. Polars skips the rest for a chunk in which the first never does."""
        first, *rest = tests or [TRUE]
        return self.provided(first, lambda: self.in_turn(rest)) if rest else self(first)


class ListLowering(Lowering):
    """Lowers a term over the elements of a list."""

    def size(self) -> pl.Expr:
        return item.len()


def _is_costly(term: Term) -> bool:
    of_lists = any(uses(term, op) for op in (Op.DOT, Op.DISTINCT_COUNT))
    return of_lists or not term.node_types.isdisjoint({Aggregate, EachItem})


def _constant(value: object) -> pl.Expr:
    if not isinstance(value, tuple):
        return pl.lit(value)
    whole = all(type(each) is int for each in value)
    # Not the first of a Series, beside which Polars mixes up the rows of different groups.
    return pl.lit(list(value), dtype=pl.List(Whole) if whole else None)
