"""How many observations a group is worth to a formula.

Recall on a million rows with ten positives rests on ten observations. So does a mean whose weight
lies mostly on ten rows, or in ten clusters.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

from dfmetrics.formulas.formula import Formula
from dfmetrics.ir.analysis import conjuncts
from dfmetrics.ir.functions import all_of, coalesce, indicator, least, total_of
from dfmetrics.ir.nodes import everywhere, outermost, substitute, walk
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Aggregate, Classes, Count, OfClass, Reducer, Rows, Units, Window
from dfmetrics.ir.terms import FALSE, ONE, TRUE, ZERO, Call, Term
from dfmetrics.stats.derivatives import derivative
from dfmetrics.stats.influence import bare_value


def smallest(terms: Iterable[Term]) -> Term:
    return reduce(least, dict.fromkeys(terms))


def counted(total: Aggregate) -> Term | None:
    """The test of the rows whose weight an aggregate adds up, if that is all that it does."""
    rows = total.over
    if not isinstance(rows, Rows) or total.how is not Reducer.SUM:
        return None
    kept = set(conjuncts(rows.kept))
    where = all_of(test for test in conjuncts(total.where) if test not in kept)
    match substitute(total.value, {rows.weight: ONE}):
        case Call(Op.INDICATOR, (test,)):
            return where & test
        case Call(Op.WHEN, (test, then, otherwise)) if then is ONE and otherwise is ZERO:
            return where & test
    return where if total.value is rows.weight else None


def only_counts(term: Term) -> bool:
    return all(counted(total) is not None for total in outermost(Aggregate, term))


@dataclass(frozen=True, eq=False)
class Sample:
    """A formula's rows, as independent units: each row alone, or the rows of each cluster."""

    formula: Formula
    cluster: Term | None

    @property
    def rows(self) -> Rows:
        assert self.formula.rows is not None
        return self.formula.rows

    @cached_property
    def value(self) -> Term:
        return bare_value(self.formula)

    @property
    def classes(self) -> Classes | None:
        return next(iter(outermost(Classes, self.value)), None)

    @property
    def unclustered(self) -> Sample:
        return Sample(self.formula, None)

    @cached_property
    def strata(self) -> list[Term]:
        """A test for each set of rows whose count the formula divides by, such as the positives."""
        divisors = _divisors(self.value)
        tests = (self._rows_counted_by(each) for each in divisors if Aggregate in each.node_types)
        return list(dict.fromkeys(test for test in tests if test is not FALSE)) or [TRUE]

    def _rows_counted_by(self, divisor: Term) -> Term:
        """FALSE unless the divisor is linear in counts or shares, as `2 tp + fp + fn` is."""
        tests = {total: counted(total) for total in outermost(Aggregate, divisor)}
        counts = {total: test for total, test in tests.items() if test is not None}
        parts = {total for total, test in counts.items() if test is not TRUE}
        slopes = (derivative(divisor, total) for total in parts)
        if len(counts) < len(tests) or parts.intersection(outermost(Aggregate, *slopes)):
            return FALSE
        if isinstance(divisor, Aggregate):
            return counts[divisor]
        return substitute(divisor, {total: indicator(test) for total, test in counts.items()}) > 0

    def units(self, where: Term = TRUE) -> Term:
        """How many units have a row that passes the test."""
        count = self.rows.sum(1, where)
        return count if self.cluster is None else Units(self.cluster).sum(1, count > 0)

    def effective(self, where: Term = TRUE) -> Term:
        """How many equal units would be worth as much as those that pass the test."""
        if self.cluster is None and self.rows.weight is ONE:
            return self.units(where)
        return self._effective(self.rows.weight, where)

    def _effective(self, weight: Term, where: Term = TRUE) -> Term:
        """Σw Σw² / Σw³, which is 1 over the share of the weight in a unit that makes the variance.

        Kish's count, (Σw)² / Σw², is too hopeful where a few units outweigh all the others.
        """
        rows = self.rows
        if self.cluster is None:
            first = rows.total(where)
            second, third = rows.sum(weight**2, where), rows.sum(weight**2 * weight, where)
        else:
            w = rows.sum(weight, where)
            first, second, third = map(Units(self.cluster).sum, (w, w**2, w**2 * w))
        return coalesce(first * (second / third), 0)

    @cached_property
    def size(self) -> Term:
        """The effective count of the smallest stratum."""
        return smallest([*map(self.effective, self.strata), *self._other_limits()])

    @property
    def trials(self) -> Term:
        """The most trials that a mean of proportions, one in each stratum, can be worth."""
        parts = [stratum for stratum in self.strata if stratum is not TRUE]
        if len(parts) < 2:
            return self.size
        return len(parts) ** 2 / total_of([1 / self.effective(part) for part in parts])

    def _other_limits(self) -> Iterator[Term]:
        rows, classes = self.rows, self.classes
        if classes is not None and self.cluster is not None:
            # A rare class may lie in a few clusters, so each class gets the same weight here.
            share = OfClass(classes, classes.actual, 1 / classes.tally(Count.ACTUAL))
            yield self._effective(rows.weight * coalesce(share, 0))
        divisors = _divisors(*(total.value for total in everywhere(Aggregate, self.value)))
        if rows.weight is not ONE and any(Window in each.node_types for each in divisors):
            # A precision mixes the positives with other rows, one of which may outweigh them all.
            typical = rows.sum(rows.weight**2) / rows.total()
            yield smallest(map(rows.total, self.strata)) / typical


def _divisors(*terms: Term) -> list[Term]:
    """Those outside any aggregate."""
    parts = walk(*terms, stop=lambda part: isinstance(part, Aggregate))
    return [part.operands[1] for part in parts if isinstance(part, Call) and part.op is Op.DIV]
