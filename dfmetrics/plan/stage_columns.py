"""Turns the parts of terms that need other rows into columns: windows, and a group's constants."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from dfmetrics.ir.analysis import column_names
from dfmetrics.ir.functions import any_of, coalesce
from dfmetrics.ir.nodes import Node, Rewrite, rewriter, substitute, walk
from dfmetrics.ir.orders import OF_RANKS
from dfmetrics.ir.stages import (
    ALL_ROWS,
    Aggregate,
    Key,
    OfClass,
    Order,
    Rank,
    Rows,
    Span,
    Top,
    Window,
)
from dfmetrics.ir.terms import INF, ONE, Column, Literal, Term
from dfmetrics.plan.table import Frame, Marks, T, WindowColumn

Known = dict[Term, Term]
_FRAMES = {
    Span.ABOVE: Frame.ABOVE,
    Span.THROUGH: Frame.THROUGH,
    Span.SO_FAR: Frame.SO_FAR,
    Span.PEAK: Frame.PEAK,
}


class Wanted(NamedTuple):
    """What must outlast a sort: these columns, and the rows in which a mark is not 0, or all."""

    columns: Sequence[str] = ()
    marks: Sequence[Term] = ()
    whole_ties: bool = True
    # Whether the rows are known to be few, as those of a result are.
    few_rows: bool = False


def over_table_rows(terms: Sequence[Term]) -> list[Term]:
    """Here an order keeps its rows, so a block's key and share are the row's own."""

    def rule(node: Node) -> Node | None:
        match node:
            case Rows():
                return ALL_ROWS
            case OfClass():
                return node
            case Key(order):
                return rewrite(order.key)
            case Window(Span.SHARE, of=summed):
                return rewrite(summed)
            case Window(Span.MIDDLE, order, summed):
                return rewrite((order.above(summed) + order.through(summed)) / 2)
            case Top(order, k):
                return rewrite(order.rank <= coalesce(k, INF))
            case Window(span, order, summed) if span in OF_RANKS:
                return Window(span, Order(ALL_ROWS, -rewrite(order.rank)), rewrite(summed))
            case Aggregate():
                return node.replace(over=ALL_ROWS).with_parts(rewrite)
        return None

    rewrite: Rewrite = rewriter(rule)
    return list(map(rewrite, terms))


def along_ranks(terms: Sequence[Term]) -> list[Term]:
    """Sums along the ranks wait for this step, when only the rows that matter are left."""

    def rule(node: Node) -> Node | None:
        match node:
            case Window(Span.RUNNING):
                return node.replace(span=Span.SO_FAR)
            case Window(Span.OVERALL, of=summed):
                return ALL_ROWS.sum(summed)
        return None

    return list(map(rewriter(rule), terms))


def inside(root: Term, rewrite: Rewrite) -> Term:
    """A root may equal a constant inside another root, and must stay an aggregate."""
    return root.with_parts(rewrite) if isinstance(root, Aggregate) else rewrite(root)


def _needs_other_rows(node: Node) -> bool:
    is_window = isinstance(node, Window) and node.span in _FRAMES
    return is_window or isinstance(node, Aggregate | Rank | OfClass)


def _is_ready(term: Term) -> bool:
    return isinstance(term, OfClass) or not any(map(_needs_other_rows, walk(*term.parts)))


def with_stage_columns(
    table: T,
    partition: Sequence[str],
    roots: Sequence[Term],
    wanted: Wanted = Wanted(),  # noqa: B008
    look_up: Callable[[T, list[OfClass]], tuple[T, Known]] | None = None,
) -> tuple[T, list[Term]]:
    """The table with new columns, and `roots` in terms of them.

    The roots come from `over_table_rows`. One that is an aggregate stays one.
    """
    orders = dict.fromkeys(part.order for part in walk(*roots) if isinstance(part, Rank | Window))
    keys = [order.key for order in orders if not any(map(_needs_other_rows, walk(order.key)))]
    if len(keys) > 1:
        # Every key is read before any sort, so that no look at one has to wait for another.
        named = {key: table.column_for(key, "sort_key") for key in dict.fromkeys(keys)}
        table = table.add({column.name: key for key, column in named.items()})
        roots = [substitute(root, named) for root in roots]
    while True:
        terms = [part for r in roots for part in (r.parts if isinstance(r, Aggregate) else [r])]
        parts = walk(*terms, stop=lambda part: isinstance(part, OfClass))
        ready = [p for p in parts if isinstance(p, Term) and _needs_other_rows(p) and _is_ready(p)]
        if not ready:
            return table, list(roots)
        first = ready[0]
        if constants := [each for each in ready if isinstance(each, Aggregate)]:
            table, known = _with_constants(table, partition, constants, terms, wanted.few_rows)
        elif isinstance(first, Rank | Window):
            windows = [w for w in ready if isinstance(w, Rank | Window) and w.order is first.order]
            table, known = _sorted(table, partition, windows, roots, wanted)
            wanted = Wanted(wanted.columns, few_rows=wanted.few_rows)
        else:
            assert look_up is not None
            table, known = look_up(table, [each for each in ready if isinstance(each, OfClass)])
        rewrite = rewriter(known.get)
        roots = [inside(root, rewrite) for root in roots]


def _with_constants(
    table: T,
    partition: Sequence[str],
    aggregates: Sequence[Term],
    terms: Sequence[Node],
    few_rows: bool,
) -> tuple[T, Known]:
    """Give each row the largest parts of `terms` that these aggregates of its group settle."""
    sums = {each: table.column_for(each) for each in aggregates}

    @cache
    def is_constant(node: Node) -> bool:
        if node in sums or isinstance(node, Literal):
            return True
        derived = isinstance(node, Term) and bool(node.parts) and not _needs_other_rows(node)
        return derived and all(map(is_constant, node.parts))

    found = (part for part in walk(*terms, stop=is_constant) if is_constant(part))
    parts = [part for part in found if isinstance(part, Term) and not isinstance(part, Literal)]
    names: Known = {}
    values = {}
    for part in parts:
        names[part] = column = table.column_for(part, "of_group")
        values[column.name] = substitute(part, sums)
    totals = {column.name: each for each, column in sums.items()}
    sorts = any(isinstance(part, Rank | Window) for part in walk(*terms))
    return table.with_totals(partition, totals, values, sorts=sorts, few_rows=few_rows), names


def _sorted(
    table: T,
    partition: Sequence[str],
    windows: Sequence[Rank | Window],
    roots: Sequence[Term],
    wanted: Wanted,
) -> tuple[T, Known]:
    """Sort once for all the windows of one order, moving only the columns that are still needed."""
    order = windows[0].order
    by = [order.key, *order.tiebreaks]
    summed = [each.of for each in windows if isinstance(each, Window) and each.of is not ONE]
    inputs = {
        term: term if isinstance(term, Column) else table.column_for(term)
        for term in dict.fromkeys((*by, *summed, *wanted.marks))
    }
    outputs = {window: table.column_for(window) for window in windows}
    known: Known = dict([*inputs.items(), *outputs.items()])
    live = column_names(*map(rewriter(known.get), roots), *inputs.values())
    keep = [name for name in table.columns if name in {*partition, *wanted.columns, *live}]
    table = table.select(keep, {c.name: term for term, c in inputs.items() if term is not c})

    def spec(window: Rank | Window) -> WindowColumn:
        if isinstance(window, Rank):
            return WindowColumn(Frame.RANK)
        of = None if window.of is ONE else inputs[window.of].name
        return WindowColumn(_FRAMES[window.span], of)

    marks = Marks([inputs[term].name for term in wanted.marks], wanted.whole_ties, wanted.few_rows)
    specs = {column.name: spec(window) for window, column in outputs.items()}
    table = table.ordered(partition, [inputs[term].name for term in by], specs, marks)
    if marks.columns and not marks.whole_ties:
        table = table.where(any_of(Column(name).ne(0) for name in marks.columns))
    return table, known
