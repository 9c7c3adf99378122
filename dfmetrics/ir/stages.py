"""Stages: the tables that a formula aggregates. Each back end builds each stage once.

`Rows` is the input. `Order`, `Ranked`, `Classes` and `LabelSets` are built from it for the metrics
that need more than sums, and `Cells` and `Units` for variances.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import TypeAlias

from dfmetrics.ir.analysis import conjuncts
from dfmetrics.ir.functions import all_of, greatest, indicator, sqrt
from dfmetrics.ir.nodes import Node
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import FALSE, NULL, ONE, TRUE, ZERO, Shortcut, Term, Value, lift

# Two sums of weights that differ by less than this, relative, differ only by rounding.
ROUNDING = 1e-12
# A standard deviation under this part of the values may be all rounding.
CONSTANT = 1e-14


class Reducer(Enum):
    """How an aggregate combines its values."""

    SUM = auto()
    MIN = auto()
    MAX = auto()
    ANY = auto()
    # `ANY` of a chain of checks, so that one aggregate makes them all.
    SCREEN = auto()
    # Only engines with their own statistics have the rest: see `Shortcut`.
    MEAN = auto()
    MEDIAN = auto()
    COVARIANCE = auto()
    # Whichever of the values is cheapest to get.
    SAMPLE = auto()

    @property
    def empty(self) -> Term:
        """What it gives for no values."""
        return {Reducer.SUM: ZERO, Reducer.ANY: FALSE, Reducer.SCREEN: FALSE}.get(self, NULL)

    def __repr__(self) -> str:
        return self.name.lower()


class Aggregate(Term):
    """One value for the group. Inside another aggregate it is a constant of the group."""

    how: Reducer
    over: AnyStage
    value: Term
    where: Term = TRUE
    # The second value of a covariance.
    other: Term = NULL

    def simplified(self) -> Term:
        if self.where is FALSE or self.value is NULL or self.value is FALSE:
            return self.how.empty
        excluded = self.how is Reducer.ANY and ~self.value in set(conjuncts(self.where))
        return FALSE if excluded else self

    def __repr__(self) -> str:
        values = ", ".join(repr(each) for each in (self.value, self.other) if each is not NULL)
        where = "" if self.where is TRUE else f" where {self.where!r}"
        return f"{self.how!r}({values} over {type(self.over).__name__.lower()}{where})"


class Stage(Node):
    def aggregate(self, how: Reducer, value: Value, where: Term = TRUE, other: Term = NULL) -> Term:
        assert isinstance(self, AnyStage)
        kept = self.kept if isinstance(self, Rows) else TRUE
        return Aggregate(how, self, lift(value), kept & where, other).simplified()

    def sum(self, value: Value, where: Term = TRUE) -> Term:
        return self.aggregate(Reducer.SUM, value, where)

    def min(self, value: Term, where: Term = TRUE) -> Term:
        return self.aggregate(Reducer.MIN, value, where)

    def max(self, value: Term, where: Term = TRUE) -> Term:
        return self.aggregate(Reducer.MAX, value, where)


class Rows(Stage):
    """The input rows that are used. `sum` ignores their weight, and the methods below apply it."""

    kept: Term = TRUE
    weight: Term = ONE

    def any(self, test: Term) -> Term:
        return self.aggregate(Reducer.ANY, test)

    def total(self, where: Term = TRUE) -> Term:
        """The weight of the rows where a test holds."""
        # A weight of 0 adds nothing, so it is not tested for.
        tests = (t for t in conjuncts(self.kept & where) if t is not self.weight.ne(0))
        return Aggregate(Reducer.SUM, self, self.weight, all_of(tests)).simplified()

    def share(self, test: Term) -> Term:
        return self.mean(indicator(test))

    def mean(self, x: Term, where: Term = TRUE) -> Term:
        ratio = self.sum(x * self.weight, where) / self.total(where)
        if self.weight is not ONE:
            return ratio
        return Shortcut(self.aggregate(Reducer.MEAN, x, where), ratio)

    def covariance(self, a: Term, b: Term) -> Term:
        def plain(first: Term, second: Term) -> Term:
            return self.aggregate(Reducer.COVARIANCE, first, other=second)

        w, builtin = self.weight, plain(a, b)
        if w is not ONE:
            # The weighted moment from unweighted ones, which engines compute in one stable pass.
            mean_w, mean_a = (self.aggregate(Reducer.MEAN, each) for each in (w, a))
            moment = plain(w * a, b) - mean_a * plain(w, b) - plain(w, a) * plain(w, b) / mean_w
            builtin = (greatest(moment, 0) if a is b else moment) / mean_w
        from_a, from_b = a - self.mean(a), b - self.mean(b)
        return Shortcut(builtin, self.mean(from_a**2 if a is b else from_a * from_b))

    def variance(self, x: Term) -> Term:
        return self.covariance(x, x)

    def varies(self, x: Term) -> Term:
        return self.min(x).ne(self.max(x))

    def spreads(self, x: Term) -> Term:
        """Whether the variance is more than rounding."""
        deviation = sqrt(self.variance(x))
        exact = self.varies(x) & ~(deviation < CONSTANT * abs(self.max(x)))
        # Only an engine's own unweighted variance is sure to round so little.
        quick = ~(deviation < CONSTANT * abs(self.aggregate(Reducer.SAMPLE, x)))
        return Shortcut(quick, exact) if self.weight is ONE else exact

    def median(self, x: Term) -> Term:
        order = Order(self, x)
        through, half = order.through(self.weight), order.total(self.weight) / 2
        upper = order.max(order.current, through >= half * (1 - ROUNDING))
        lower = order.max(order.current, through > half * (1 + ROUNDING))
        middle = (upper + lower) / 2
        return Shortcut(self.aggregate(Reducer.MEDIAN, x), middle) if self.weight is ONE else middle


# Every row of whichever table a term is given to.
ALL_ROWS = Rows()


class Order(Stage):
    """Rows by descending key, NULL last, in blocks of equal keys.

    A term over this stage reads the rows only through the methods below. One that uses `rank` is
    summed over every rank; any other is summed over blocks, and must have `share` as a factor.
    """

    rows: Rows
    key: Term
    tiebreaks: tuple[Term, ...] = ()
    # Given a list column, there is one order per place in the list: see ITEM and INDEX.
    each: Term = NULL

    @property
    def current(self) -> Term:
        """The key of this block."""
        return Key(self)

    @property
    def rank(self) -> Term:
        return Rank(self)

    def above(self, term: Term) -> Term:
        return Window(Span.ABOVE, self, term)

    def through(self, term: Term) -> Term:
        return Window(Span.THROUGH, self, term)

    def tied(self, term: Term) -> Term:
        return self.through(term) - self.above(term)

    def share(self, term: Term) -> Term:
        return Window(Span.SHARE, self, term)

    def total(self, term: Term) -> Term:
        return self.sum(self.share(term))

    def top(self, k: Term) -> Term:
        return Top(self, k)

    def running(self, term: Term) -> Term:
        return Window(Span.RUNNING, self, term).simplified()

    def overall(self, term: Term) -> Term:
        return Window(Span.OVERALL, self, term).simplified()


class Key(Term):
    order: Order

    def __repr__(self) -> str:
        return f"key({self.order.key!r})"


class Rank(Term):
    order: Order

    def __repr__(self) -> str:
        return f"rank({self.order.key!r})"


class Top(Term):
    """Whether the rank is within `k`, which may be NULL. It lets a back end sort less."""

    order: Order
    k: Term


class Span(Enum):
    """Which part of an order a window sums."""

    # The blocks before this one; and those with this one.
    ABOVE = auto()
    THROUGH = auto()
    # The part of this block's sum that falls to this row of the stage.
    SHARE = auto()
    # The ranks so far, and all ranks, of a term that is 0 outside its aggregate's `where`.
    RUNNING = auto()
    OVERALL = auto()
    # The blocks before this one, and half of this one: for `Ranked` rows.
    MIDDLE = auto()
    # Only the planner uses these: `RUNNING` once the rows are ranked, and a running maximum.
    SO_FAR = auto()
    PEAK = auto()


class Window(Term):
    span: Span
    order: Order
    of: Term

    def simplified(self) -> Term:
        return ZERO if self.of is ZERO else self

    def __repr__(self) -> str:
        return f"{self.span.name.lower()}({self.of!r} by {self.order.key!r})"


class Ranked(Stage):
    """The rows, each with its place in the order of each of two keys."""

    rows: Rows
    first: Term
    second: Term

    def place(self, key: Term) -> Term:
        """The weight of the rows above a row, and half of that of its tie."""
        return Window(Span.MIDDLE, Order(self.rows, key), self.rows.weight)


class Count(Enum):
    """What the classes stage knows of a class."""

    # The weight of its rows in the actual labels, in the predicted ones, and in both.
    ACTUAL = "actual"
    PREDICTED = "predicted"
    HITS = "hits"
    # The sum of its actual rows' squared weights. Only reports have it.
    ACTUAL_SQUARES = "actual_squares"
    # Whether it is in `labels`.
    LISTED = "listed"
    # The rest are for ordered classes. Its place among `labels`, or else the group's classes.
    PLACE = "place"
    # The weight in earlier places.
    ACTUAL_BEFORE = "actual_before"
    PREDICTED_BEFORE = "predicted_before"
    # Over its actual rows, by how many places the predictions are off.
    GAPS = "gaps"
    SQUARED_GAPS = "squared_gaps"


class PerClass(Stage):
    def tally(self, count: Count) -> Term:
        return Tally(self, count)

    def tallies(self, *counts: Count) -> list[Term]:
        return [Tally(self, count) for count in counts]


class Classes(PerClass):
    """One row per class in either of two label columns."""

    rows: Rows
    actual: Term
    predicted: Term
    labels: Term = NULL
    ordered: Term = FALSE


class LabelSets(PerClass):
    """One row per class, where a row has a set of each, as lists of one type."""

    rows: Rows
    actual: Term
    predicted: Term

    @property
    def sets(self) -> dict[Count, Term]:
        """For each count, the classes to which a row adds its weight."""
        both = self.actual.apply(Op.INTERSECTION, self.predicted)
        lists = {Count.ACTUAL: self.actual, Count.PREDICTED: self.predicted, Count.HITS: both}
        return {count: labels.apply(Op.DISTINCT) for count, labels in lists.items()}

    @property
    def sizes(self) -> list[Term]:
        """The size of each of those sets."""
        both = self.actual.apply(Op.INTERSECTION, self.predicted).apply(Op.LIST_COUNT)
        return [self.actual.apply(Op.DISTINCT_COUNT), self.predicted.apply(Op.DISTINCT_COUNT), both]


class Tally(Term):
    stage: PerClass
    count: Count

    def __repr__(self) -> str:
        return self.count.value


class OfClass(Term):
    """For a row: a term in the tallies of the class that one of its labels names."""

    stage: Classes
    label: Term
    value: Term


class Cells(Stage):
    """One row per distinct value of some label columns. CELL_WEIGHT is the weight of its rows."""

    rows: Rows
    labels: tuple[Term, ...]


class CellWeight(Term):
    pass


CELL_WEIGHT = CellWeight()


class Units(Stage):
    """One row per value of a column. The outermost aggregates in its terms are over that unit."""

    key: Term


AnyStage: TypeAlias = Rows | Order | Ranked | Classes | LabelSets | Cells | Units
# The terms that mean something only inside their own stage.
StageTerm: TypeAlias = Key | Rank | Top | Window | Tally | OfClass | CellWeight
