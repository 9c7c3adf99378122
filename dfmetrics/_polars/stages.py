"""The order and classes stages inside one expression.

Polars computes a sort or a count again wherever an expression names it. So each group is gathered
into a list of structs, built up step by step with `list.eval`, and reduced with `list.agg`.
"""

from __future__ import annotations

import math
from collections import Counter
from functools import cache

import polars as pl

from dfmetrics._core.algebra import (
    FALSE,
    NULL,
    ONE,
    TRUE,
    Term,
    all_of,
    apply,
    indicator,
    outermost,
    walk,
    when,
)
from dfmetrics._core.formula import needed
from dfmetrics._core.inputs import as_text
from dfmetrics._core.scopes import (
    SHALLOW,
    counted_class,
    depth,
    only_stage,
    per_rank,
    row_parts,
    split_where,
    summed_terms,
)
from dfmetrics._core.stages import AGGREGATES, INDEX, ITEM
from dfmetrics._polars.scalar import Float, Lowering, item, packed, position

field = item.struct.field


class GroupLowering(Lowering):
    """Lowers a term over one group of the user's rows."""

    def once(self, term: Term) -> pl.Expr:
        """Takes each aggregate once. Polars would take it again wherever the term names it."""

        def is_total(part: Term) -> bool:
            return part.op in AGGREGATES or only_stage(part) is not None

        @cache
        def totals(part: Term) -> list[Term]:
            return [part] if is_total(part) else [t for arg in part.args for t in totals(arg)]

        repeated = {total for total, uses in Counter(totals(term)).items() if uses > 1}
        if not repeated:
            return self(term)

        def is_input(part: Term) -> bool:
            return part in repeated or repeated.isdisjoint(totals(part))

        inputs = [t for t in walk(term, stop=is_input) if is_input(t) and t.op != "literal"]
        names = {part: f"total_{i}" for i, part in enumerate(inputs)}
        row = pl.concat_arr(packed({name: self(part) for part, name in names.items()}))
        inner = Lowering({part: field(name) for part, name in names.items()})
        return row.arr.eval(inner(term)).arr.first()

    def lower(self, term: Term) -> pl.Expr:
        stage = only_stage(term)
        if stage is None:
            return super().lower(term)
        if stage.op == "order":
            y = counted_class(term)
            return _ordered(self, stage, term) if y is None else _searched(self, stage, term, y)
        _, y, p, _, labels, _ = stage.args
        return self.branch(
            as_text(y, p, labels),
            lambda: _per_class(self, stage, term, text=True),
            lambda: _per_class(self, stage, term, text=False),
        )


class _ListLowering(Lowering):
    """Lowers a term over the elements of a list."""

    def aggregate(self, term: Term) -> pl.Expr:
        _, where, value = term.args
        values = self(when(where, value))
        if where is TRUE and value.op == "literal":
            return item.len().cast(Float) * values
        return getattr(values, term.op)()  # type: ignore[no-any-return]


def _cells(rows: Lowering, stage: Term, *, text: bool) -> pl.Expr:
    """The cells of the confusion matrix, as a list of `y`, `p` and their weight `w`."""
    used, y_true, y_pred, weight, *_ = stage.args
    y, p, kept, pair = rows(y_true), rows(y_pred), rows(used.args[0]), field("pair")

    def unpacked(cells: pl.Expr, y: pl.Expr, p: pl.Expr) -> pl.Expr:
        y, p = (x.cast(pl.String if text else pl.Int128, strict=False) for x in (y, p))
        return cells.list.eval(pl.struct(y=y, p=p, w=field("w").cast(Float)))

    def counted(pairs: pl.Expr) -> pl.Expr:
        return pairs.alias("pair").filter(kept).value_counts(name="w").implode()

    def of_structs() -> pl.Expr:
        if weight is ONE:
            cells = counted(pl.struct(y=y, p=p))
        else:
            cells = pl.struct(pair=pl.struct(y=y, p=p), w=rows(weight)).filter(kept).implode()
            merged = pl.struct(pair, field("w").sum().over(pair))
            cells = cells.list.eval(merged.filter(pair.is_first_distinct()))
        return unpacked(cells, pair.struct.field("y"), pair.struct.field("p"))

    def of_integers() -> pl.Expr:
        """Two labels in one integer are counted twice as fast as in a struct."""
        high, low = (rows(apply("wide", x)) for x in (y_true, y_pred))
        base, half = (pl.lit(n, pl.Int128) for n in (2**64, 2**63))
        return unpacked(counted(high * base + (low + half)), pair // base, pair % base - half)

    narrow = all_of(apply("is_narrow", x) for x in (y_true, y_pred))
    return rows.branch(narrow if weight is ONE and not text else FALSE, of_integers, of_structs)


def _per_class(rows: Lowering, stage: Term, term: Term, *, text: bool) -> pl.Expr:
    *_, labels, ordered = stage.args
    cells, y, p, w = _cells(rows, stage, text=text), field("y"), field("p"), field("w")
    tallies = {"actual": (w, w * 0), "predicted": (w * 0, w), "hits": (w * (y == p), w * 0)}

    def place(label: pl.Expr) -> pl.Expr:
        if labels is not NULL:
            return position(label, labels.value, text=text)
        return y.append(p).unique().sort().search_sorted(label).cast(Float) + 1

    ordinal = ordered is TRUE
    if ordinal:
        gap = (place(y) - place(p)).abs()
        tallies |= {"gaps": (w * gap, w * 0), "squared_gaps": (w * gap**2, w * 0)}
    # A cell counts once for its actual class and once for its predicted one.
    sides = [
        packed({"label": place(x) if ordinal else x} | {n: t[side] for n, t in tallies.items()})
        for side, x in enumerate((y, p))
    ]
    entries = cells.list.eval(sides[0].append(sides[1]))
    label = field("label")
    totals = pl.struct(label.first(), *(field(name).sum() for name in tallies)).over(label)
    classes = entries.list.eval(totals.filter(label.is_first_distinct()))

    columns = {name: field(name) for name in tallies}
    if ordinal:
        classes = classes.list.eval(item.sort_by(label))
        columns["place"] = label
        for side in ("actual", "predicted"):
            columns[f"{side}_before"] = field(side).cum_sum() - field(side)
    elif labels is not NULL:
        columns["listed"] = place(label).is_not_null()
    known = {tally: columns[tally.value] for tally in outermost(["tally"], term)}
    return classes.list.agg(_ListLowering(known)(term))


def _ordered(rows: Lowering, stage: Term, term: Term) -> pl.Expr:
    used, key, tiebreak, each = stage.args
    sums = {f"sum_{i}": summed for i, summed in enumerate(summed_terms(term))}
    keys = {"part": NULL if each is NULL else INDEX, "key": key, "tiebreak": tiebreak}
    keys = {name: value for name, value in keys.items() if value is not NULL}
    listed = _gather(rows, keys | sums, used.args[0], each)

    if (k := depth(term)) is not NULL and k.value <= SHALLOW:
        lowest = field("key").sort(descending=True, nulls_last=True).head(int(k.value)).min()
        listed = listed.list.eval(item.filter(field("key") >= lowest))
    by = [field(name) for name in keys]
    sort_key = by[0] if len(by) == 1 else pl.struct(by)
    listed = listed.list.eval(item.sort_by(sort_key, descending=True, nulls_last=True))

    def in_part(window: pl.Expr) -> pl.Expr:
        return window if each is NULL else window.over(field("part"))

    ends = pl.any_horizontal(
        x.ne_missing(x.shift(-1, fill_value=math.nan if name == "key" else None))
        for name, x in zip(keys, by, strict=True)
    )
    running = {name: in_part(field(name).cum_sum()) for name in sums}
    running["rows"] = in_part(field("key").is_null().cum_count()).cast(Float)
    shared = {name: field(name) for name in keys if name != "tiebreak"}
    blocks = listed.list.eval(packed(shared | running).filter(ends))
    before = {f"before_{name}": in_part(field(name).shift(fill_value=0.0)) for name in running}
    blocks = blocks.list.eval(packed(shared | {name: field(name) for name in running} | before))

    known = {Term("key", stage): field("key")}
    for name, summed in (sums | {"rows": ONE}).items():
        through, above = field(name), field(f"before_{name}")
        for op, value in (("through", through), ("above", above), ("share", through - above)):
            known[Term(op, stage, summed)] = value
    scope = _BlockLowering(known)
    nested = [n for a in outermost(AGGREGATES, term) for n in outermost(AGGREGATES, *a.args[1:])]
    for aggregate in nested:
        scope.known[aggregate] = in_part(scope.aggregate(aggregate))
    return blocks.list.agg(scope(term))


def _searched(rows: Lowering, stage: Term, term: Term, y: Term) -> pl.Expr:
    """The order of two classes without weights, with a row for each of the first.

    Sorting each class's keys alone and searching them is three times as fast as sorting rows.
    """
    used, key, *_ = stage.args
    sides = {"marked": y, "other": ~y}
    keys = {
        n: rows(key).filter(rows(needed(used.args[0] & t))).sort().implode()
        for n, t in sides.items()
    }
    columns = {"key": _flat(field("marked"))}

    def count(op: str, summed: Term) -> pl.Expr:
        names = [name for name, test in sides.items() if summed in (ONE, indicator(test))]
        for name in names:
            ascending = _flat(field(name))
            below = ascending.search_sorted(columns["key"], "right" if op == "above" else "left")
            size = field(name).list.len().first().cast(Float)
            columns[f"{op}_{name}"] = size if op == "total" else size - below
        return pl.sum_horizontal(field(f"{op}_{name}") for name in names)

    known = {Term("key", stage): field("key"), Term("share", stage, indicator(y)): field("one")}
    known |= {w: count(w.op, w.args[1]) for w in outermost(("above", "through"), term)}
    for total in walk(term):
        if total.op == "sum" and total.args[1] is TRUE:
            known[total] = count("total", total.args[2].args[1])
    columns["one"] = columns["key"].is_not_null().cast(Float)
    return packed(keys).implode().list.eval(packed(columns)).list.agg(_ListLowering(known)(term))


def _gather(rows: Lowering, fields: dict[str, Term], kept: Term, each: Term) -> pl.Expr:
    """The group's used rows as one list of structs, with one struct per element of `each`."""
    if each is NULL:
        values = {name: rows(term) for name, term in fields.items()}
        return packed(values).filter(rows(kept)).implode()
    inputs = row_parts(*fields.values())
    values = {f"input_{i}": rows(term) for i, term in enumerate(inputs)}
    listed = packed({"items": rows(each)} | values).filter(rows(kept)).implode()
    size = field("items").list.len()
    known = {
        term: _flat(field(name).repeat_by(size)) for name, term in zip(values, inputs, strict=True)
    }
    known |= {ITEM: _flat(field("items")), INDEX: _flat(pl.int_ranges(1, size + 1)).cast(Float)}
    inner = Lowering(known)
    return listed.list.eval(packed({name: inner(term) for name, term in fields.items()}))


def _flat(lists: pl.Expr) -> pl.Expr:
    return lists.explode(empty_as_null=False)


class _BlockLowering(_ListLowering):
    """Lowers a term over blocks of ties, which it opens into ranks where a sum needs them."""

    def aggregate(self, term: Term) -> pl.Expr:
        if not per_rank(*term.args[1:]):
            return super().aggregate(term)
        stage, _, value = term.args
        of_blocks, of_ranks, last = split_where(term)
        first, end = Term("above", stage, ONE), Term("through", stage, ONE)
        stop = self(end)
        if last is not NULL:
            of_blocks, stop = of_blocks & (first < last), stop.clip(upper_bound=last.value)
        parts = outermost({"key", "above", "through", *AGGREGATES}, of_ranks, value)
        carried = {f"part_{i}": self(part) for i, part in enumerate(parts)}
        ranks = pl.int_ranges(self(first).cast(pl.Int64) + 1, stop.cast(pl.Int64) + 1)
        blocks = packed({"ranks": ranks} | carried)
        blocks = blocks if of_blocks is TRUE else blocks.filter(self(of_blocks))

        size = field("ranks").list.len()
        opened = {name: _flat(field(name).repeat_by(size)) for name in carried}
        slots = blocks.implode().list.eval(packed({"rank": _flat(field("ranks"))} | opened))
        known = dict(zip(parts, map(field, carried), strict=True))
        inner = _RankLowering(known | {Term("rank", stage): field("rank").cast(Float)})
        total = inner(when(of_ranks, value))
        # A constant needs a column beside it to be summed once per rank.
        return slots.list.eval(total + field("rank") * 0).list.sum()


class _RankLowering(Lowering):
    def lower(self, term: Term) -> pl.Expr:
        if term.op == "running":
            return self(term.args[1]).cum_sum()
        return self(term.args[1]).sum() if term.op == "overall" else super().lower(term)
