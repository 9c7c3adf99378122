"""Questions about a term that several layers ask."""

from __future__ import annotations

from functools import cache

from dfmetrics.ir.functions import any_of, present, when
from dfmetrics.ir.nodes import Node, Rewrite, outermost, rewriter, walk
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import (
    FALSE,
    NULL,
    TRUE,
    Call,
    Check,
    Column,
    EachItem,
    Index,
    Item,
    Misuse,
    Shortcut,
    Term,
    Use,
)


def conjuncts(test: Term) -> list[Term]:
    """The tests that `test` joins with `&`."""
    match test:
        case Call(Op.AND, (first, second)):
            return conjuncts(first) + conjuncts(second)
    return [] if test is TRUE else [test]


def column_names(*roots: Node) -> list[str]:
    return list(dict.fromkeys(column.name for column in outermost(Column, *roots)))


def is_call(node: Node, *ops: Op) -> bool:
    return isinstance(node, Call) and node.op in ops


def uses(term: Term, *ops: Op) -> bool:
    return any(is_call(part, *ops) for part in walk(term))


def is_type_test(node: Node) -> bool:
    return isinstance(node, Call) and node.op.definition.passes is not None


def reads_no_row(term: Term) -> bool:
    """Whether the options and the columns' types settle a term."""
    parts = walk(term, stop=is_type_test)
    return not any(isinstance(part, Column | Item | Index) for part in parts)


def type_condition(test: Term) -> Term:
    """A test of types and options without which `test` cannot hold.

    For `is_float(x) & is_nan(x)` it is `is_float(x)`. An engine that finds it false while it
    plans drops the rest.
    """
    if reads_no_row(test):
        return test
    match test:
        case Call(Op.WHEN, (case, then, otherwise)) if reads_no_row(case):
            return case & type_condition(then) | type_condition(otherwise)
        case Call(Op.AND | Op.OR as op, (first, second)):
            return type_condition(first).apply(op, type_condition(second))
    return TRUE


def reads_item(term: Term) -> bool:
    """Whether a term differs between the elements of a list that is gone through outside it."""
    if Item not in term.node_types and Index not in term.node_types:
        return False
    parts = walk(term, stop=lambda part: isinstance(part, EachItem))
    return any(isinstance(part, Item | Index) for part in parts)


def unchained(test: Term) -> tuple[list[Misuse], Term]:
    """The inverse of `checked`."""
    misuses = []
    while isinstance(test, Check):
        misuses.append(test.misuse)
        test = test.otherwise
    return misuses, test


def null_sources(*terms: Term) -> frozenset[Term]:
    """The parts of `terms` that make one of them NULL by being NULL."""

    @cache
    def sources(term: Term) -> frozenset[Term]:
        match term:
            case Use():
                return sources(term.expanded())
            case Call(Op.WHEN | Op.AND | Op.OR, (*_, first, second)):
                branches = [sources(each) for each in (first, second) if each is not NULL]
                return frozenset.intersection(*branches) if branches else frozenset()
            case Call(op, operands) if op.definition.keeps_null:
                return frozenset({term}).union(*map(sources, operands))
        return frozenset({term})

    return frozenset[Term]().union(*map(sources, terms))


def undefined_where(term: Term) -> Term:
    """Where a term is NULL though no column is, as for a division by 0."""

    @cache
    def undefined(part: Term) -> Term:
        match part:
            case Call(Op.WHEN, (test, then, otherwise)) if otherwise is NULL:
                return undefined(test) | ~test | undefined(then)
            case Call(Op.WHEN, (test, then, otherwise)):
                return undefined(test) | when(test, undefined(then), undefined(otherwise))
            case Call(Op.COALESCE, (first, second)):
                return undefined(first) & undefined(second)
            case Call(Op.AND | Op.OR, (first, second)):
                # One side may settle it, and so guard the other.
                return (undefined(first) | undefined(second)) & ~present(part)
            case Call(op, operands):
                own = op.definition.undefined
                return any_of(map(undefined, operands)) | (own(*operands) if own else FALSE)
        return TRUE if part is NULL else FALSE

    return undefined(term)


def resolve_shortcuts(term: Term, *, builtins: bool) -> Term:
    """`term` with each shortcut in the form for an engine with, or without, its own statistics."""

    def rule(node: Node) -> Node | None:
        if isinstance(node, Shortcut):
            return rewrite(node.builtin if builtins else node.portable)
        return None if Shortcut in node.node_types else node

    rewrite: Rewrite = rewriter(rule)
    return rewrite(term)
