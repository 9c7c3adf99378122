"""Terms as Polars expressions: everything but the order and classes stages."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import polars as pl
import polars.selectors as cs

from dfmetrics._core.algebra import (
    FALSE,
    NULL,
    ONE,
    TRUE,
    Term,
    all_of,
    any_of,
    apply,
    between,
    conjuncts,
    literal,
    outermost,
    when,
)
from dfmetrics._core.formula import findings, gate, is_typed, needed
from dfmetrics._core.inputs import as_text
from dfmetrics._core.stages import AGGREGATES, INDEX, ITEM

Float = pl.Float64
_NARROW = (pl.Boolean, pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt8, pl.UInt16, pl.UInt32)
TYPES = {
    "is_text": ~(cs.numeric() | cs.boolean() | cs.by_dtype(pl.Null)),
    "is_float": cs.float() | cs.decimal(),
    "is_integer": cs.integer(),
    "is_narrow": cs.by_dtype(*_NARROW),
}
item = pl.element()


def packed(fields: Mapping[str, pl.Expr]) -> pl.Expr:
    return pl.struct(value.alias(name) for name, value in fields.items())


def _hit_ranks(ranked: pl.Expr, relevant: pl.Expr, k: pl.Expr) -> pl.Expr:
    size = ranked.list.len()
    firsts = ranked.list.head(pl.min_horizontal(size, k).cast(pl.Int64))
    firsts = firsts.list.eval(pl.when(item.is_first_distinct()).then(item))
    both = pl.concat_list(firsts, relevant)
    # An item is relevant if it comes again further on, where only the relevant ones repeat it.
    again = both.list.eval(~item.is_last_distinct() & item.is_not_null())
    return again.list.head(firsts.list.len()).list.eval((item.arg_true() + 1).cast(Float))


def _list_ahead(items: pl.Expr, place: pl.Expr) -> pl.Expr:
    index = place.cast(pl.Int64, strict=False).fill_null(1)
    margins = items - items.list.get(index - 1, null_on_oob=True)
    later_ties = margins.list.slice(index).list.count_matches(0.0)
    ahead = margins.list.eval(item > 0).list.sum() + later_ties
    return pl.when(place.is_not_null()).then(ahead.cast(Float))


def _whole_sum(items: pl.Expr) -> pl.Expr:
    """NULL if any element is."""
    return items.list.agg(pl.when(item.null_count() == 0).then(item.sum()))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs", "pow")},
    **{name: getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq", "ne")},
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.invert,
    "square": lambda x: x.pow(2),
    "sqrt": pl.Expr.sqrt,
    "ln": lambda x: pl.when(x > 0).then(x.log()),
    "plain_ln": pl.Expr.log,
    "log1p": pl.Expr.log1p,
    "exp": pl.Expr.exp,
    "floor": pl.Expr.floor,
    "least": pl.min_horizontal,
    "greatest": pl.max_horizontal,
    "between": pl.Expr.is_between,
    "confine": pl.Expr.clip,
    "coalesce": pl.Expr.fill_null,
    "present": pl.Expr.is_not_null,
    "is_nan": pl.Expr.is_nan,
    # Several times faster than a cast.
    "indicator": lambda x: pl.when(x).then(1.0).when(~x).then(0.0),
    "number": lambda x: x.cast(Float, strict=False),
    "text": lambda x: x.cast(pl.String),
    "integer": lambda x: x.cast(pl.Int64),
    "concat": pl.concat_str,
    # A strict cast quotes the text that it fails on: an error without a callback.
    "refuse": lambda test, message: pl.when(test).then(message).cast(Float).is_null(),
    "narrow": lambda x: x.cast(pl.Int64, strict=False),
    "wide": lambda x: x.cast(pl.Int128, strict=False),
    "numbers": lambda x: x.cast(pl.List(Float)),
    "length": lambda x: x.list.len().cast(Float),
    "distinct_count": lambda x: x.list.drop_nulls().list.n_unique().cast(Float),
    "list_count": lambda x: x.list.agg(item.count()).cast(Float),
    "list_sum": lambda x: x.list.sum(),
    "list_min": lambda x: x.list.min(),
    "list_max": lambda x: x.list.max(),
    "list_get": lambda x, i: x.list.get(i.cast(pl.Int64, strict=False) - 1, null_on_oob=True),
    "list_ahead": _list_ahead,
    "hit_ranks": _hit_ranks,
    "cosine": lambda _u, _v, _large, formula: formula,
    "count_to": lambda n: pl.int_ranges(1, n.cast(pl.Int64) + 1).cast(pl.List(Float)),
}
_PAIRWISE: dict[str, Callable[[pl.Expr, pl.Expr], pl.Expr]] = {
    "dot": lambda a, b: _whole_sum(a * b),
    "l1_distance": lambda a, b: _whole_sum((a - b).list.eval(item.abs())),
    "l2_distance": lambda a, b: _whole_sum((a - b).list.eval(item.pow(2))).sqrt(),
}
_LIST_ARGUMENTS = {"length", "distinct_count", "hit_ranks"}


def position(unified: pl.Expr, labels: tuple[Any, ...], *, text: bool) -> pl.Expr:
    if text:
        known = pl.Series([apply("text", literal(each)).value for each in labels])
    else:
        known = pl.Series([int(each) for each in labels], dtype=pl.Int128)
    places = pl.Series(range(1, len(labels) + 1), dtype=Float)
    return unified.replace_strict(known, places, default=None)


class Lowering:
    """Lowers terms, given the expressions for some of their parts."""

    def __init__(self, known: Mapping[Term, pl.Expr] | None = None) -> None:
        self.known = dict(known or {})

    def __call__(self, term: Term) -> pl.Expr:
        if term not in self.known:
            self.known[term] = self.lower(term)
        return self.known[term]

    def settle(self, test: Term) -> Term:
        """A test of types, folded as far as they are known before the query is planned."""
        return test

    def false(self) -> pl.Expr:
        return self(FALSE)

    def branch(
        self, test: Term, then: Callable[[], pl.Expr], otherwise: Callable[[], pl.Expr]
    ) -> pl.Expr:
        test = self.settle(test)
        if test.op == "literal":
            return then() if test is TRUE else otherwise()
        return pl.when(self(test)).then(then()).otherwise(otherwise())

    def lower(self, term: Term) -> pl.Expr:
        op, args = term.op, term.args
        if op in AGGREGATES:
            return self.aggregate(term)
        if op in TYPES:
            return pl.dtype_of(self(args[0])).matches(TYPES[op])
        if op in _LIST_ARGUMENTS:
            return _OPERATIONS[op](*map(self.as_list, args[:2]), *map(self, args[2:]))  # type: ignore[no-any-return]
        if op in _PAIRWISE:
            # Polars would raise its own error on lists of unequal length, before ours.
            fits = self(apply("length", args[0]).eq(apply("length", args[1])))
            other = self(args[1]) if args[0] is args[1] else pl.when(fits).then(self(args[1]))
            return _PAIRWISE[op](self(args[0]), other)
        match op, args:
            case "literal", _:
                return pl.lit(list(term.value) if isinstance(term.value, tuple) else term.value)
            case "column", _:
                return pl.col(term.value)
            case "struct", _:
                return packed(dict(zip(term.value, map(self, args), strict=True)))
            case "check", (misused, found):
                return self(gate(misused) & ~apply("refuse", misused, term.value)) | self(found)
            case "and", _ if not is_typed(term) and (possible := gate(term)) is not TRUE:
                # Polars folds a `when` on types, and then drops the rest. It does not fold `&`.
                return self.branch(possible, lambda: self(args[0]) & self(args[1]), self.false)
            case "indicator", (test,) if test.op == "truth":
                return self(apply("number", test.args[0]))
            case "not_bit", (x,):
                return self.branch(
                    apply("is_narrow", x),
                    lambda: self(apply("narrow", x)).reinterpret(signed=False) > 1,
                    lambda: self(~between(apply("number", x), 0, 1)),
                )
            case "truth", (x,):
                return self.branch(
                    apply("is_narrow", x),
                    lambda: self(apply("narrow", x)) == 1,
                    lambda: self(apply("number", x).eq(1)),
                )
            case "when", (test, then, otherwise):
                return self.branch(test, lambda: self(then), lambda: self(otherwise))
            case "div", (a, b):
                return self.divide(a, b)
            case "confine", (x, low, high) if x.op == "number":
                # Unlike `clip`, this copies nothing where no value is outside.
                return self(when(x < low, low, when(between(x, high.value, math.inf), high, x)))
            case "least", (x, bound) if bound.op == "literal":
                return self(x).clip(upper_bound=bound.value)
            case "greatest", (x, bound) if bound.op == "literal":
                return self(x).clip(lower_bound=bound.value)
            case "same", (a, b):
                return self.same(a, b)
            case "position", (x, labels):
                return self.branch(
                    as_text(x, labels),
                    lambda: position(self(apply("text", x)), labels.value, text=True),
                    lambda: position(self(apply("wide", x)), labels.value, text=False),
                )
            case "sum_items", (items, body):
                inner = Lowering({ITEM: item, INDEX: item.cum_count().cast(Float)})
                each = inner(body) if outermost(("item", "index"), body) else item * 0 + inner(body)
                return self(items).list.eval(each).list.sum()
        return _OPERATIONS[op](*map(self, args))  # type: ignore[no-any-return]

    def as_list(self, term: Term) -> pl.Expr:
        """A list column, or an array column as one."""
        return self(term).cast(pl.dtype_of(self(term)).inner_dtype().wrap_in_list())

    def divide(self, a: Term, b: Term) -> pl.Expr:
        if b.op == "literal" and b.value:
            return self(a) / self(b)
        if outermost(("dot", "sum_items", *AGGREGATES), b):
            # Polars does not share these parts, so the divisor is named only once.
            return self(a) / self(b).replace(0, None)
        return pl.when(self(b) != 0).then(self(a) / self(b))

    def same(self, a: Term, b: Term) -> pl.Expr:
        def compare(kind: str) -> Callable[[], pl.Expr]:
            return lambda: self(apply(kind, a).eq(apply(kind, b)))

        narrow = all_of(apply("is_narrow", x) for x in (a, b) if x.op == "column")
        return self.branch(
            as_text(a, b),
            compare("text"),
            lambda: self.branch(narrow, compare("narrow"), compare("wide")),
        )

    def screen(self, kept: Term, tests: list[tuple[Term, str | None]]) -> pl.Expr:
        """One aggregate for all the tests: the number of the first that holds of any row."""
        first = pl.lit(None, pl.UInt8)
        for number, (test, _) in reversed(list(enumerate(tests))):
            holds = self.in_turn(conjuncts(needed(test & kept)))
            first = pl.when(holds).then(pl.lit(number, pl.UInt8)).otherwise(first)
        messages = {number: message or "NaN" for number, (_, message) in enumerate(tests)}
        found = first.min().replace_strict(messages, default=None).cast(Float).is_not_null()
        return self.branch(any_of(gate(t) for t, _ in tests), lambda: found, self.false)

    def in_turn(self, tests: list[Term]) -> pl.Expr:
        """Whether all hold. Polars skips the rest for a chunk in which the first never does."""
        first, *rest = tests
        return self.branch(first, lambda: self.in_turn(rest), self.false) if rest else self(first)

    def aggregate(self, term: Term) -> pl.Expr:
        _, where, *terms = term.args
        if term.op == "any":
            return self(needed(where)).any()
        if term.op == "screen":
            return self.screen(where, findings(term))
        where = needed(where, *terms)
        if term.op == "sum" and terms[0] is ONE:
            return (pl.len() if where is TRUE else self(where).sum()).cast(Float)
        if term.op == "mean" and terms[0].op == "indicator":
            terms = [terms[0].args[0]]
        values = [self(when(where, each, NULL)) for each in terms]
        if term.op == "sample":
            # In many groups, `first` takes twice as long.
            return values[0].max()
        if term.op != "covariance":
            return getattr(values[0], term.op)()  # type: ignore[no-any-return]
        return values[0].var(ddof=0) if terms[0] is terms[1] else pl.cov(*values, ddof=0)
