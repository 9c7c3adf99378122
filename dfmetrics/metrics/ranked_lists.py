"""One query's ranking as the ranking metrics see it, from rows or from two lists."""

import math
from abc import ABC, abstractmethod

from dfmetrics.formulas.draft import refuse, rows
from dfmetrics.formulas.options import bounded, choice, count
from dfmetrics.ir.functions import (
    coalesce,
    each_item,
    exp,
    is_nan,
    least,
    length,
    ln,
    power,
    present,
    sum_items,
    when,
)
from dfmetrics.ir.labels import is_text, sort_keys, spellings
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Order, Rows
from dfmetrics.ir.terms import INDEX, INF, ITEM, ONE, TRUE, Term


class Ranking(ABC):
    """Where documents tie, each term is its mean over all their orders."""

    k: Term
    # How many documents are relevant, retrieved or not, and how many are retrieved.
    relevant: Term
    retrieved: Term
    # Of a relevant document: its rank, and how many relevant ones are above it.
    rank: Term
    hits_above: Term

    @abstractmethod
    def over_hits(self, term: Term) -> Term:
        """The sum of `term` over the relevant documents within k."""

    @abstractmethod
    def at_first_hit(self, term: Term) -> Term:
        """`term` at the first relevant document, or 0 if none is within k."""

    @abstractmethod
    def score(self, value: Term) -> Term:
        """`value`, or 0 where the query leaves it undefined. NULL if there is no query."""


def discount(rank: Term) -> Term:
    return math.log(2) / ln(rank + 1)


def gain_of(grade: Term, gain: object) -> Term:
    linear = choice(gain, "gain", "linear", "exponential").eq("linear")
    return when(linear, grade, power(2, grade) - 1)


class Documents(Ranking):
    """A row per document."""

    def __init__(
        self, relevance: Term, score: Term, k: object, tiebreak: Term, min_relevance: object = 1
    ) -> None:
        self.k, self.grade = count(k, "k", optional=True), relevance
        self.is_retrieved = present(score)
        self.rows = rows()
        self.order = Order(self.rows, score, sort_keys(tiebreak))
        self.is_hit = self.grade >= bounded(min_relevance, "min_relevance", "(0, inf)")
        self.hit = when(self.is_hit, 1, 0)
        self.relevant = self.rows.total(self.is_hit)
        self.retrieved = self.rows.total(self.is_retrieved)

        order = self.order
        self.rank, self.size = order.rank, order.tied(ONE)
        # The rank within the tie, from 1.
        self.slot = order.rank - order.above(ONE)
        others = coalesce((order.tied(self.hit) - 1) / (self.size - 1), 0)
        self.hits_above = order.above(self.hit) + (self.slot - 1) * others

    def over_ranks(self, worth: Term, term: Term, where: Term = TRUE) -> Term:
        """The sum over ranks within k of `term` times the mean `worth` of a document there."""
        tied = self.order.tied(worth)
        within = present(self.order.current) & (tied > 0) & self.order.top(self.k)
        return self.order.sum(tied / self.size * term, within & where)

    def over_hits(self, term: Term) -> Term:
        return self.over_ranks(self.hit, term)

    def at_first_hit(self, term: Term) -> Term:
        hits, left = self.order.tied(self.hit), self.size - self.slot + 1
        possible = self.order.above(self.hit).eq(0) & (left >= hits)
        # The log of the chance that this slot holds no hit, if none of those before it did.
        missed = when(possible & (hits > 0) & (left > hits), ln(1 - hits / left), 0)
        reached = exp(self.order.running(missed) - missed)
        return self.over_ranks(self.hit, reached * self.size / left * term, possible)

    def score(self, value: Term) -> Term:
        return when(self.rows.any(TRUE), coalesce(value, 0))

    def gains(self, gain: object) -> tuple[Term, Term]:
        """The discounted gain of this ranking, and of the best one."""
        gains = (self.grade > 0) & ~is_nan(self.grade)
        worth = when(gains, gain_of(self.grade, gain), 0)
        ideal = Order(Rows(self.rows.kept & gains), worth)
        best = ideal.sum(ideal.current * discount(ideal.rank), ideal.top(self.k))
        return self.over_ranks(worth, discount(self.rank)), best


class Lists(Ranking):
    """A row per query: the items in ranked order, and the relevant ones."""

    def __init__(self, ranked: Term, relevant: Term, k: object) -> None:
        self.k = count(k, "k", optional=True)
        self.ranked, self.items = ranked, relevant
        self.ranks = self._matched(Op.HIT_RANKS, self.k)
        self.rank, self.hits_above = ITEM, INDEX - 1
        self.relevant = relevant.apply(Op.DISTINCT_COUNT)
        self.retrieved = length(ranked)
        self.complete = present(ranked) & present(relevant)

    def _matched(self, op: Op, *others: Term) -> Term:
        """An operation on the two lists, by their items' spelling where their types differ."""
        mine, theirs = self.ranked.apply(Op.ELEMENT), self.items.apply(Op.ELEMENT)
        alike = is_text(mine).eq(is_text(theirs))
        alike &= mine.apply(Op.IS_INTEGER).eq(theirs.apply(Op.IS_INTEGER))
        by_spelling = spellings(self.ranked).apply(op, spellings(self.items), *others)
        return when(alike, self.ranked.apply(op, self.items, *others), by_spelling)

    def over_hits(self, term: Term) -> Term:
        return sum_items(self.ranks, term)

    def at_first_hit(self, term: Term) -> Term:
        return self.over_hits(when(INDEX.eq(1), term, 0))

    def score(self, value: Term) -> Term:
        return when(self.complete, coalesce(value, 0))

    def ideal_gain(self) -> Term:
        best = least(self.relevant, coalesce(self.k, INF)).apply(Op.COUNT_TO)
        return sum_items(best, discount(ITEM))

    def graded(self, grades: Term, gain: object) -> Term:
        """Normalised DCG, where each relevant item has a grade."""
        fits = length(grades).eq(length(self.items))
        refuse(~fits, "grades must have the length of relevant")
        message = "relevant must name each item once, and hold no NULL, where there are grades"
        refuse(self.relevant.ne(length(self.items)), message)
        last = coalesce(self.k, 2**53)
        gains = each_item(grades, when((ITEM > 0) | is_nan(ITEM), gain_of(ITEM, gain), 0))
        discounts = each_item(self._matched(Op.RANKS_OF), when(last >= ITEM, discount(ITEM), 0))
        descending = each_item(gains, -ITEM).apply(Op.LIST_SORT)
        best = sum_items(descending, when(last >= INDEX, -ITEM * discount(INDEX), 0))
        return when(present(grades), self.score(gains.apply(Op.DOT, discounts) / best))
