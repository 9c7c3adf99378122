"""Stages: the tables that a formula aggregates. Each back end implements each stage once.

An aggregate is `Term(function, stage, where, *terms)`. A sum of nothing is 0, and any other
aggregate of nothing is NULL. An aggregate inside another is a constant of the group.
"""

from __future__ import annotations

from collections.abc import Iterable

from dfmetrics._core.algebra import (
    FALSE,
    NULL,
    ONE,
    TRUE,
    ZERO,
    Term,
    Value,
    all_of,
    apply,
    coalesce,
    conjuncts,
    greatest,
    lift,
    outermost,
    present,
    sqrt,
    when,
)
from dfmetrics._core.inputs import (
    class_list,
    given,
    is_listed,
    is_nan_label,
    label,
    number,
    require,
)

AGGREGATES = frozenset(
    {"sum", "min", "max", "any", "screen", "sample", "mean", "median", "covariance"}
)
# Two sums of weights that differ by less than this, relative, differ only by rounding.
ROUNDING = 1e-12
# A standard deviation under this part of the values may be all rounding.
CONSTANT = 1e-14


def shortcut(native: Term, portable: Term) -> Term:
    """One value in two forms: for Polars and DuckDB, and for warehouses and derivatives."""
    return Term("shortcut", native, portable)


class Stage:
    node: Term
    kept: Term = TRUE

    def aggregate(self, function: str, where: Term, *terms: Value) -> Term:
        return Term(function, self.node, self.kept & where, *map(lift, terms))

    def sum(self, term: Value, where: Term = TRUE) -> Term:
        return self.aggregate("sum", where, term)

    def min(self, term: Term, where: Term = TRUE) -> Term:
        return self.aggregate("min", where, term)

    def max(self, term: Term, where: Term = TRUE) -> Term:
        return self.aggregate("max", where, term)


class Rows(Stage):
    """The input rows that are used: by default, those with no NULL and a weight above zero."""

    def __init__(
        self, *inputs: Term, weight: object = None, keep: Term = TRUE, complete: bool = True
    ) -> None:
        self.weight = ONE
        if given(weight) is not NULL:
            w = number(weight, "weight")
            self.weight = require(w, w < 0, "weight must not be negative; drop or fix those rows")
        columns = outermost(["column"], *inputs) if complete else []
        self.kept = all_of([*map(present, columns), self.weight.ne(0), keep])
        self.node = Term("rows", self.kept, self.weight, *inputs)

    @classmethod
    def at(cls, node: Term) -> Rows:
        rows = cls()
        rows.node, (rows.kept, rows.weight) = node, node.args[:2]
        return rows

    def any(self, test: Term) -> Term:
        return FALSE if test is FALSE else self.aggregate("any", test)

    def screen(self, nan: Term, misuses: Iterable[tuple[Term, str]]) -> Term:
        """`any(nan)`, but it fails with the message of a misuse that is true of a row."""
        pairs = (part for test, message in misuses for part in (test, lift(message)))
        return apply("screen", self.node, self.kept, nan, *pairs)

    def total(self, where: Term = TRUE) -> Term:
        """The weight of the rows where a test holds."""
        # A weight of 0 adds nothing, so it is not tested for.
        tests = (t for t in conjuncts(self.kept & where) if t is not self.weight.ne(0))
        return Term("sum", self.node, all_of(tests), self.weight)

    def share(self, where: Term) -> Term:
        return self.mean(apply("indicator", where))

    def mean(self, term: Term) -> Term:
        ratio = self.sum(term * self.weight) / self.total()
        return shortcut(self.aggregate("mean", TRUE, term), ratio) if self.weight is ONE else ratio

    def variance(self, x: Term) -> Term:
        w, variance = self.weight, self.aggregate("covariance", TRUE, x, x)
        if w is not ONE:
            # The weighted moment from unweighted ones, which engines compute in one stable pass.
            mean_w, mean_x = (self.aggregate("mean", TRUE, term) for term in (w, x))
            drift = self.aggregate("covariance", TRUE, w, x)
            moment = self.aggregate("covariance", TRUE, w * x, x) - mean_x * drift
            variance = greatest(moment - drift**2 / mean_w, 0) / mean_w
        return shortcut(variance, self.mean((x - self.mean(x)) ** 2))

    def varies(self, x: Term) -> Term:
        return self.min(x) < self.max(x)

    def spreads(self, x: Term) -> Term:
        """Whether the variance is more than rounding."""
        deviation = sqrt(self.variance(x))
        exact = self.varies(x) & ~(deviation < CONSTANT * abs(self.max(x)))
        # Only an engine's own unweighted variance is sure to round so little.
        quick = ~(deviation < CONSTANT * abs(self.aggregate("sample", TRUE, x)))
        return shortcut(quick, exact) if self.weight is ONE else exact

    def median(self, x: Term) -> Term:
        order = Order(self, x)
        through, half = order.through(self.weight), order.total(self.weight) / 2
        upper = order.max(order.key, through >= half * (1 - ROUNDING))
        lower = order.max(order.key, through > half * (1 + ROUNDING))
        middle = (upper + lower) / 2
        return shortcut(self.aggregate("median", TRUE, x), middle) if self.weight is ONE else middle


class Order(Stage):
    """Rows by descending key, NULL last, in blocks of equal keys.

    A term over this stage reads the rows only through the methods below. One that uses `rank` is
    summed over every rank; any other is summed over blocks, and must have `share` as a factor.
    With `each`, a list column, there is one order per place in the list: see ITEM and INDEX.
    """

    def __init__(self, rows: Rows, key: Term, tiebreak: Term = NULL, each: Term = NULL) -> None:
        self.node = Term("order", rows.node, key, tiebreak, each)
        self.key = Term("key", self.node)
        self.rank = Term("rank", self.node)

    def above(self, term: Term) -> Term:
        """The sum of `term` over the blocks before this one."""
        return Term("above", self.node, term)

    def through(self, term: Term) -> Term:
        """The sum of `term` over this block and those before it."""
        return Term("through", self.node, term)

    def tied(self, term: Term) -> Term:
        return self.through(term) - self.above(term)

    def share(self, term: Term) -> Term:
        """The part of `tied(term)` that falls to this row of the stage."""
        return Term("share", self.node, term)

    def total(self, term: Term) -> Term:
        return self.sum(self.share(term))

    def top(self, k: Term) -> Term:
        """Whether the rank is within `k`, which may be NULL. It lets a back end sort less."""
        return Term("top", self.node, k)

    def running(self, term: Term) -> Term:
        """The sum of `term` over the ranks so far. It must be 0 outside the sum's `where`."""
        return ZERO if term is ZERO else Term("running", self.node, term)

    def overall(self, term: Term) -> Term:
        """What `running` comes to at the last rank."""
        return ZERO if term is ZERO else Term("overall", self.node, term)


class Classes(Stage):
    """One row per class in `y_true` or `y_pred`, with the weight of its rows."""

    def __init__(
        self, rows: Rows, y: Term, p: Term, weight: Term, labels: Term = NULL, ordered: Term = FALSE
    ) -> None:
        self.node = Term("classes", rows.node, y, p, weight, labels, ordered)
        self.labels = labels
        self.actual, self.predicted, self.hits, self.listed = self._tallies(
            "actual", "predicted", "hits", "listed"
        )
        # Only if ordered: the class's place among `labels`, or else among the group's classes;
        # the weight in earlier places; and over its actual rows, how far off the predictions are.
        self.place, self.actual_before, self.predicted_before, self.gaps, self.squared_gaps = (
            self._tallies("place", "actual_before", "predicted_before", "gaps", "squared_gaps")
        )

    def _tallies(self, *names: str) -> list[Term]:
        return [Term("tally", self.node, value=name) for name in names]

    @classmethod
    def of(
        cls,
        y_true: object,
        y_pred: object,
        weight: object,
        labels: object,
        ordered: Term | None = None,
    ) -> Classes:
        """Given `ordered`, true or not, rows that hold a class outside `labels` are left out."""
        y, p, listed = label(y_true, "y_true"), label(y_pred, "y_pred"), class_list(labels)
        known = (is_listed(x, listed) | is_nan_label(x) for x in (y, p))
        keep = TRUE if ordered is None else all_of(known)
        rows = Rows(y, p, weight=weight, keep=keep)
        return cls(rows, y, p, rows.weight, listed, FALSE if ordered is None else ordered)

    @property
    def counted(self) -> Term:
        """Whether the class belongs in an average."""
        return TRUE if self.labels is NULL else self.listed

    def macro(self, score: Term) -> Term:
        classes = self.sum(1)
        size = coalesce(apply("length", self.labels), classes)
        return when(classes > 0, self.sum(coalesce(score, 0), self.counted) / size)

    def weighted(self, score: Term) -> Term:
        support = self.sum(self.actual, self.counted)
        return self.sum(self.actual * coalesce(score, 0), self.counted) / support


# An element of a list and its place, from 1.
ITEM, INDEX = Term("item"), Term("index")


def sum_items(items: Term, term: Term) -> Term:
    """Row by row, the sum over a list of a term in ITEM, INDEX and options."""
    return Term("sum_items", items, term)
