"""How Polars spells each operation."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import cache
from typing import assert_never

import polars as pl

from dfmetrics.backends.polars import unstable
from dfmetrics.backends.polars.dtypes import Float, Whole, selector
from dfmetrics.ir.operations import Op

item = pl.element()
field = item.struct.field


def packed(fields: Mapping[str, pl.Expr]) -> pl.Expr:
    return pl.struct(value.alias(name) for name, value in fields.items())


def flat(lists: pl.Expr) -> pl.Expr:
    return lists.explode(empty_as_null=False)


def has_type(x: pl.Expr, test: Op) -> pl.Expr:
    """Polars folds a `when` on this as it plans, and drops the other branch."""
    return unstable.dtype_of(x).matches(selector(test))


@cache
def spelling(op: Op) -> Callable[..., pl.Expr]:
    """A function of the operands. Lists are `List`s, and the tests of 0 and 1 get numbers."""
    # fmt: off
    match op:
        case Op.ADD: return operator.add
        case Op.SUB: return operator.sub
        case Op.MUL: return operator.mul
        case Op.DIV: return lambda a, b: pl.when(b != 0).then(a / b)
        case Op.NEG: return operator.neg
        case Op.ABS: return pl.Expr.abs
        case Op.SQUARE: return lambda x: x.pow(2)
        case Op.SQRT: return pl.Expr.sqrt
        case Op.POWER: return pl.Expr.pow
        case Op.EXP: return pl.Expr.exp
        case Op.LN: return lambda x: pl.when(x > 0).then(x.log())
        case Op.PLAIN_LN: return pl.Expr.log
        case Op.LOG1P: return pl.Expr.log1p
        case Op.FLOOR: return pl.Expr.floor
        case Op.LEAST: return pl.min_horizontal
        case Op.GREATEST: return pl.max_horizontal
        case Op.CONFINE: return pl.Expr.clip
        case Op.AS_FLOAT32: return lambda x: x.cast(pl.Float32).cast(Float)
        case Op.AS_FLOAT16: return lambda x: x.cast(pl.Float16).cast(Float)
        case Op.LT: return pl.Expr.lt
        case Op.LE: return pl.Expr.le
        case Op.GT: return pl.Expr.gt
        case Op.GE: return pl.Expr.ge
        case Op.EQ: return pl.Expr.eq
        case Op.NE: return pl.Expr.ne
        case Op.SAME_KEY: return pl.Expr.eq_missing
        case Op.BETWEEN: return pl.Expr.is_between
        case Op.IS_NAN: return pl.Expr.is_nan
        case Op.PRESENT: return pl.Expr.is_not_null
        case Op.NOT: return operator.invert
        case Op.AND: return operator.and_
        case Op.OR: return operator.or_
        case Op.WHEN: return lambda test, a, b: pl.when(test).then(a).otherwise(b)
        case Op.COALESCE: return pl.Expr.fill_null
        case Op.NUMBER: return lambda x: x.cast(Float, strict=False)
        # Several times faster than a cast.
        case Op.INDICATOR: return lambda x: pl.when(x).then(1.0).when(~x).then(0.0)
        case Op.IS_ONE: return lambda x: x == 1
        case Op.NOT_BIT: return lambda x: ~x.is_between(0, 1)
        case Op.SMALL_INTEGER: return lambda x: x.cast(pl.Int32, strict=False)
        case Op.INTEGER: return lambda x: x.cast(pl.Int64, strict=False)
        case Op.WHOLE: return lambda x: x.cast(Whole, strict=False)
        case Op.TEXT: return lambda x: x.cast(pl.String)
        case Op.PLAIN_TEXT: return _plain_text
        case Op.CONCAT: return pl.concat_str
        case Op.ENUM_PLACE: return _enum_place
        case (
            Op.IS_TEXT | Op.IS_STRING | Op.IS_ENUM | Op.IS_INTEGER | Op.FITS_INT64 | Op.IS_FLOAT
            | Op.IS_FLOAT32 | Op.IS_FLOAT16 | Op.IS_NESTED | Op.IS_LIST | Op.IS_VECTOR
            | Op.HAS_NESTED | Op.HAS_SCORES
        ): return lambda x: has_type(x, op)
        case Op.LIST: return pl.concat_list
        case Op.TEXTS: return lambda x: x.cast(pl.List(pl.String))
        case Op.DISTINCT: return lambda x: _without_nulls(x).list.unique()
        case Op.INTERSECTION: return lambda a, b: a.list.set_intersection(b)
        case Op.LIST_SORT: return lambda x: x.list.sort()
        case Op.LIST_ARG_MAX: return lambda x: x.list.arg_max().cast(Float) + 1
        case Op.RANKS_OF: return _ranks_of
        case Op.NUMBERS: return lambda x: x.cast(pl.List(Float))
        case Op.ELEMENT: return lambda x: x.list.first()
        case Op.LENGTH: return lambda x: x.list.len().cast(Float)
        case Op.DISTINCT_COUNT: return lambda x: _without_nulls(x).list.n_unique().cast(Float)
        case Op.LIST_COUNT: return lambda x: x.list.agg(item.count()).cast(Float)
        case Op.LIST_SUM: return lambda x: x.list.sum()
        case Op.LIST_MIN: return lambda x: x.list.min()
        case Op.LIST_MAX: return lambda x: x.list.max()
        case Op.LIST_GET: return _list_get
        case Op.POSITION: return _position
        case Op.LIST_AHEAD: return _list_ahead
        case Op.COUNT_TO: return _count_to
        case Op.HIT_RANKS: return _hit_ranks
        case Op.DOT: return lambda a, b: _whole_sum(a * b)
        case Op.L1_DISTANCE: return lambda a, b: _whole_sum((a - b).list.eval(item.abs()))
        case Op.L2_DISTANCE: return lambda a, b: _whole_sum((a - b).list.eval(item.pow(2))).sqrt()
        case Op.COSINE: return lambda _a, _b, _large, formula: formula
        case _: assert_never(op)
    # fmt: on


def _plain_text(x: pl.Expr) -> pl.Expr:
    booleans = x.str.replace("(?i)^true$", "1").str.replace("(?i)^false$", "0")
    return booleans.str.replace(r"^-(0\.0+)$", "$1").str.replace(r"\.0+$", "")


def _enum_place(x: pl.Expr, like: pl.Expr) -> pl.Expr:
    return x.cast(unstable.dtype_of(like), strict=False).to_physical().cast(Float, strict=False)


def _without_nulls(items: pl.Expr) -> pl.Expr:
    """Many times faster than `list.drop_nulls`."""
    return items.list.filter(item.is_not_null())


def _list_get(items: pl.Expr, place: pl.Expr) -> pl.Expr:
    return items.list.get(place.cast(pl.Int64, strict=False) - 1, null_on_oob=True)


def _position(x: pl.Expr, items: pl.Expr) -> pl.Expr:
    """The list is a constant."""
    known = pl.select(flat(items)).to_series()
    places = pl.int_range(1, len(known) + 1, eager=True).cast(Float)
    return x.replace_strict(known, places, default=None)


def _count_to(n: pl.Expr) -> pl.Expr:
    return pl.int_ranges(1, n.cast(pl.Int64) + 1).cast(pl.List(Float))


def _hit_ranks(ranked: pl.Expr, relevant: pl.Expr, k: pl.Expr) -> pl.Expr:
    size = ranked.list.len()
    firsts = ranked.list.head(pl.min_horizontal(size, k).cast(pl.Int64))
    firsts = firsts.list.eval(pl.when(item.is_first_distinct()).then(item))
    both = pl.concat_list(firsts, relevant.cast(unstable.dtype_of(ranked), strict=False))
    # An item is relevant if it comes again further on, where only the relevant ones repeat it.
    again = both.list.eval(~item.is_last_distinct() & item.is_not_null())
    return again.list.head(firsts.list.len()).list.eval((item.arg_true() + 1).cast(Float))


def _ranks_of(ranked: pl.Expr, items: pl.Expr) -> pl.Expr:
    both, size = (
        pl.concat_list(ranked, items.cast(unstable.dtype_of(ranked), strict=False)),
        ranked.list.len(),
    )
    # A stable sort starts each run of equal items with the one that comes first.
    in_order = item.rank("ordinal").arg_sort(nulls_last=True)
    firsts = both.list.eval(in_order.gather(item.rank("min") - 1).cast(Float)).list.slice(size)
    # One that is not ranked first comes among the items themselves.
    return (firsts - size).list.eval(pl.when(item < 0).then(item)) + size + 1


def _list_ahead(items: pl.Expr, place: pl.Expr) -> pl.Expr:
    index = place.cast(pl.Int64, strict=False).fill_null(1)
    margins = items - items.list.get(index - 1, null_on_oob=True)
    later_ties = margins.list.slice(index).list.count_matches(0.0)
    ahead = margins.list.eval(item > 0).list.sum() + later_ties
    return pl.when(place.is_not_null()).then(ahead.cast(Float))


def _whole_sum(items: pl.Expr) -> pl.Expr:
    """NULL if any element is."""
    return items.list.agg(pl.when(item.null_count() == 0).then(item.sum()))
