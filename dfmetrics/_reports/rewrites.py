"""Rewrites of an order's terms, into the windows that a table computes most cheaply."""

from __future__ import annotations

from collections.abc import Callable

from dfmetrics._core.algebra import INF, NULL, ONE, Term, coalesce, outermost, rewriter, walk
from dfmetrics._core.scopes import complement, summed_terms
from dfmetrics._core.stages import AGGREGATES
from dfmetrics._reports.table import aggregate


def by_difference(aggregates: list[Term]) -> Callable[[Term], Term]:
    """Counts the rows that fail a test as all rows less those that pass, which spares a sum."""
    summed = summed_terms(*aggregates)
    rests = {
        window: Term(window.op, stage, ONE) - Term(window.op, stage, passed)
        for window in outermost(("above", "through"), *aggregates)
        for stage, failed in [window.args]
        if (passed := complement(failed)) in summed and failed.args[0].op == "not"
    }
    return rewriter(rests.get)


def by_ties(aggregates: list[Term]) -> Callable[[Term], Term]:
    """Takes no running sum of a term that is only ever summed over a tie."""
    ties = {
        window - Term("above", *window.args): Term("tied", *window.args)
        for window in outermost(["through"], *aggregates)
        if window.args[1] is not ONE
    }
    rest = walk(*aggregates, stop=ties.__contains__)
    running = {part.args for part in rest if part.op in ("above", "through")}
    return rewriter({old: new for old, new in ties.items() if new.args not in running}.get)


def first_pass() -> Callable[[Term], Term]:
    """Here an order keeps its rows, so a block's key and share are the row's own."""

    def rule(term: Term) -> Term | None:
        match term.op:
            case "rows":
                return NULL
            case "lookup":
                return term
            case "key":
                return rewrite(term.args[0].args[1])
            case "share":
                return rewrite(term.args[1])
            case "top":
                return rewrite(Term("rank", term.args[0]) <= coalesce(term.args[1], INF))
            case "running" | "overall" if term.args[0].op == "order":
                return Term(term.op, rewrite(Term("rank", term.args[0])), rewrite(term.args[1]))
        if term.op in AGGREGATES:
            return Term(term.op, NULL, *map(rewrite, term.args[1:]))
        return None

    rewrite = rewriter(rule)
    return rewrite


def second_pass() -> Callable[[Term], Term]:
    """Sums along the ranks, which wait until only the rows that matter are left."""

    def rule(term: Term) -> Term | None:
        if term.op == "running":
            return Term("so_far", Term("order", NULL, -term.args[0], NULL, NULL), term.args[1])
        return aggregate("sum", term.args[1]) if term.op == "overall" else None

    return rewriter(rule)
