"""Passes over the aggregates of rows and classes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache

from dfmetrics.ir.analysis import conjuncts, is_call, null_sources, unchained, undefined_where
from dfmetrics.ir.functions import all_of, checked, is_nan
from dfmetrics.ir.nodes import Node, outermost, rewriter, walk
from dfmetrics.ir.operations import Op
from dfmetrics.ir.orders import only_stage
from dfmetrics.ir.stages import ALL_ROWS, Aggregate, Classes, Reducer, Rows
from dfmetrics.ir.terms import FALSE, ONE, Call, Check, Term
from dfmetrics.passes.switch import finding, rewriting


@finding
def nan_from_sums(
    value: Term, rows: Rows, suspects: Sequence[Term]
) -> tuple[list[Term], Term] | None:
    """Spares the search for NaN in numbers that would make one of the formula's sums NaN.

    It gives the numbers that must still be searched, and a test of the sums.
    """

    def sources(term: Term) -> set[Node]:
        return set(walk(term, stop=lambda part: not keeps_nan(part)))

    def keeps_nan(part: Node) -> bool:
        match part:
            # Any other divisor may be 0, which gives NULL.
            case Call(Op.DIV, (_, divisor)):
                return divisor is rows.total()
        return isinstance(part, Call) and part.op.definition.keeps_nan

    unseen, in_sums = list(suspects), FALSE
    totals = outermost(Aggregate, value)
    # A lone sum carries its NaN out by itself. Beside another, a NULL could swallow it.
    carried = sources(value) if len({*totals} - {rows.total()}) == 1 else set()
    for total in totals:
        if total.how in (Reducer.SUM, Reducer.MEAN) and total.over is rows:
            # A row in which it is NULL adds nothing, not even a NaN.
            adds_all = total.where is rows.kept and undefined_where(total.value) is FALSE
            seen = sources(total.value) if adds_all else set()
            if not seen.isdisjoint(unseen) and total not in carried:
                in_sums |= is_nan(total)
            unseen = [each for each in unseen if each not in seen]
    return unseen, in_sums


@rewriting
def fuse_checks(term: Term) -> Term:
    """Makes all the checks of a formula's rows in one aggregate, for Polars pays for each."""

    def rule(node: Node) -> Node | None:
        if not isinstance(node, Check):
            return None if Check in node.node_types else node
        misuses, nan = unchained(node)
        tests = [each.test for each in misuses] + ([] if nan is FALSE else [nan])
        searches = [t for t in tests if isinstance(t, Aggregate) and t.how is Reducer.ANY]
        if len(searches) < len(tests):
            return None
        of_row: dict[Term, Term] = {each: each.value & each.where for each in searches}
        of_rows = [each.replace(test=of_row[each.test]) for each in misuses]
        return ALL_ROWS.aggregate(Reducer.SCREEN, checked(of_rows, of_row.get(nan, FALSE)))

    return rewriter(rule)(term)


@finding
def repeated_totals(term: Term) -> list[Term] | None:
    """Finds the parts to compute first, so that Polars takes no aggregate twice."""

    def is_total(part: Node) -> bool:
        return isinstance(part, Aggregate) or (isinstance(part, Term) and bool(only_stage(part)))

    @cache
    def totals(part: Node) -> list[Node]:
        return [part] if is_total(part) else [each for p in part.parts for each in totals(p)]

    repeated = {total for total, uses in Counter(totals(term)).items() if uses > 1}

    def is_input(part: Node) -> bool:
        return isinstance(part, Term) and (part in repeated or repeated.isdisjoint(totals(part)))

    inputs = (part for part in walk(term, stop=is_input) if is_input(part) and part.parts)
    return [part for part in inputs if isinstance(part, Term)] if repeated else None


@finding
def packable_labels(stage: Classes) -> Term | None:
    """Finds for which types two labels fit in one integer, which Polars counts faster."""
    if stage.rows.weight is not ONE:
        return None
    return stage.actual.apply(Op.FITS_INT64) & stage.predicted.apply(Op.FITS_INT64)


@rewriting
def drop_null_tests(where: Term, *values: Term) -> Term:
    """Leaves out of `where` the tests for NULL that an aggregate of `values` makes by itself."""
    tests = conjuncts(where)
    others = (test for test in tests if not is_call(test, Op.PRESENT))
    implied = {each.apply(Op.PRESENT) for each in null_sources(*values, *others)}
    return all_of(test for test in tests if test not in implied)
