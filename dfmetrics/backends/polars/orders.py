"""The stages that sort, inside one expression."""

from __future__ import annotations

from typing import Literal

import polars as pl

from dfmetrics import passes
from dfmetrics.backends.polars.dtypes import Float
from dfmetrics.backends.polars.lowering import ListLowering, Lowering
from dfmetrics.backends.polars.spellings import field, flat, item, packed
from dfmetrics.ir import terms
from dfmetrics.ir.functions import indicator, when
from dfmetrics.ir.nodes import everywhere
from dfmetrics.ir.orders import (
    SHALLOW,
    Filter,
    block_parts,
    per_rank,
    summed_terms,
    windows,
)
from dfmetrics.ir.stages import Aggregate, Order, Ranked, Span, Window
from dfmetrics.ir.terms import NULL, ONE, Term

_ENDS: tuple[Literal["min", "max"], ...] = ("min", "max")


def by_sorting(rows: Lowering, order: Order, term: Term) -> pl.Expr:
    sums = {f"sum_{i}": summed for i, summed in enumerate(summed_terms(term))}
    keys = {"key": order.key} | {f"tiebreak_{i}": each for i, each in enumerate(order.tiebreaks)}
    entries = packed({name: rows(each) for name, each in (keys | sums).items()})
    listed = entries.filter(rows(order.rows.kept)).implode()

    cutoff = passes.shared_cutoff(term)
    if isinstance(cutoff, terms.Literal) and cutoff.value <= SHALLOW:
        lowest = field("key").sort(descending=True, nulls_last=True).head(int(cutoff.value)).min()
        listed = listed.list.eval(item.filter(field("key") >= lowest))
    by = [field(name) for name in keys]
    sort_key = by[0] if len(by) == 1 else pl.struct(by)
    listed = listed.list.eval(item.sort_by(sort_key, descending=True, nulls_last=True))

    place = flat(pl.int_ranges(1, item.len().cast(pl.Int64) + 1))
    running = {name: field(name).cum_sum() for name in sums} | {"rows": place.cast(Float)}
    ends = pl.any_horizontal(place == item.len(), *(x.ne_missing(_following(x)) for x in by))
    blocks = listed.list.eval(packed({"key": field("key")} | running).filter(ends))
    before = {f"before_{name}": _preceding(field(name)) for name in running}
    blocks = blocks.list.eval(packed({name: field(name) for name in ("key", *running)} | before))

    known = {order.current: field("key")}
    for name, summed in (sums | {"rows": ONE}).items():
        end, start = field(name), field(f"before_{name}")
        known[order.through(summed)], known[order.above(summed)] = end, start
        known[order.share(summed)] = end - start
    return blocks.list.agg(_BlockLowering(known, order)(term))


# Polars shifts each group's list by itself, but concatenates all lists at once, ten times faster.
def _following(x: pl.Expr) -> pl.Expr:
    """The next element of the list. The last is its own."""
    return flat(pl.concat_list(x.slice(1).implode(), x.tail(1).implode()))


def _preceding(x: pl.Expr) -> pl.Expr:
    """The number before, or 0."""
    return flat(pl.concat_list(pl.lit(0.0), x.implode())).head(x.len())


def by_search(rows: Lowering, order: Order, term: Term, y: Term) -> pl.Expr:
    """The order of two classes without weights, with a row for each of the first."""
    sides = {"marked": y, "other": ~y}
    kept = {name: rows(passes.drop_null_tests(order.rows.kept & t)) for name, t in sides.items()}
    keys = {name: rows(order.key).filter(test).sort().implode() for name, test in kept.items()}
    columns = {"key": flat(field("marked"))}

    def count(summed: Term, span: Span | None) -> pl.Expr:
        """Over a span of the order, or with None over all of it."""
        names = {}
        for side, test in sides.items():
            if summed is ONE or summed is indicator(test):
                end: Literal["left", "right"] = "right" if span is Span.ABOVE else "left"
                below = flat(field(side)).search_sorted(columns["key"], end)
                size = field(side).list.len().first().cast(Float)
                names[f"{span}_{side}"] = size if span is None else size - below
        columns.update(names)
        return pl.sum_horizontal(map(field, names))

    known = {order.current: field("key"), order.share(indicator(y)): field("one")}
    known |= {w: count(w.of, w.span) for w in windows((Span.ABOVE, Span.THROUGH), term)}
    for total in everywhere(Aggregate, term):
        if isinstance(total.value, Window) and total is order.total(total.value.of):
            known[total] = count(total.value.of, None)
    columns["one"] = columns["key"].is_not_null().cast(Float)
    return packed(keys).implode().list.eval(packed(columns)).list.agg(ListLowering(known)(term))


def by_ranking(rows: Lowering, stage: Ranked, term: Term) -> pl.Expr:
    weight, w = stage.rows.weight, field("w")
    inputs = {"first": rows(stage.first), "second": rows(stage.second), "w": rows(weight)}

    def place(x: pl.Expr) -> pl.Expr:
        if weight is ONE:
            return x.rank("average", descending=True) - 0.5
        through = w.sort_by(x, descending=True).cum_sum()
        start, end = (x.rank(method, descending=True) - 1 for method in _ENDS)
        return (through.shift(fill_value=0.0).gather(start) + through.gather(end)) / 2

    listed = packed(inputs).filter(rows(stage.rows.kept)).implode()
    places = listed.list.eval(
        pl.struct(w, first=place(field("first")), second=place(field("second")))
    )
    known = {stage.place(stage.first): field("first"), stage.place(stage.second): field("second")}
    return places.list.agg(ListLowering(known | ({} if weight is ONE else {weight: w}))(term))


class _BlockLowering(ListLowering):
    """Lowers a term over blocks of ties, which it opens into ranks where a sum needs them."""

    def __init__(self, known: dict[Term, pl.Expr], order: Order) -> None:
        super().__init__(known)
        self.order = order

    def aggregate(self, term: Aggregate) -> pl.Expr:
        if not per_rank(term.value, term.where):
            return super().aggregate(term)
        of_blocks, of_ranks, last = Filter.of(term)
        first, stop = self.order.above(ONE), self(self.order.through(ONE))
        if last is not NULL:
            of_blocks, stop = of_blocks & (first < last), stop.clip(upper_bound=self(last))
        parts = {f"part_{i}": part for i, part in enumerate(block_parts(of_ranks, term.value))}
        ranks = pl.int_ranges(self(first).cast(pl.Int64) + 1, stop.cast(pl.Int64) + 1)
        blocks = packed({"ranks": ranks} | {name: self(part) for name, part in parts.items()})
        blocks = blocks if of_blocks is terms.TRUE else blocks.filter(self(of_blocks))

        size = field("ranks").list.len()
        opened = {name: flat(field(name).repeat_by(size)) for name in parts}
        slots = blocks.implode().list.eval(packed({"rank": flat(field("ranks"))} | opened))
        known = {part: field(name) for name, part in parts.items()}
        inner = _RankLowering(known | {self.order.rank: field("rank").cast(Float)})
        # A constant needs a column beside it to be summed once per rank.
        return slots.list.eval(inner(when(of_ranks, term.value)) + field("rank") * 0).list.sum()


class _RankLowering(Lowering):
    def lower(self, term: Term) -> pl.Expr:
        match term:
            case Window(Span.RUNNING, of=summed):
                return self(summed).cum_sum()
            case Window(Span.OVERALL, of=summed):
                return self(summed).sum()
        return super().lower(term)
