"""Rewrites terms over rows as terms over states, and finds what those states must hold.

Each sum is multiplied out, until what differs between the rows of a cell stands apart from what
does not. With `m` the mean of all rows, `c` that of one state's, and `d = y - c`:

    sum((y - m)^2) = the sum over states of: sum(d^2) + 2 (c - m) sum(d) + (c - m)^2 count

No large number is squared, so nothing cancels where the mean dwarfs the spread.
"""

from __future__ import annotations

import operator
from collections.abc import Collection, Iterable, Sequence
from functools import cache, reduce

from dfmetrics.ir.analysis import conjuncts
from dfmetrics.ir.datatypes import FLOAT, Kind
from dfmetrics.ir.functions import all_of, total_of, when
from dfmetrics.ir.nodes import Node, everywhere, outermost, rewriter, walk
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import (
    ALL_ROWS,
    Aggregate,
    Cells,
    Classes,
    Count,
    Key,
    OfClass,
    Order,
    Rank,
    Reducer,
    Rows,
    Span,
    Stage,
    Tally,
    Top,
    Units,
    Window,
)
from dfmetrics.ir.terms import NULL, ONE, TRUE, ZERO, Call, Column, Literal, Term, lift, type_of
from dfmetrics.plan.names import Names, describe

_OF_OTHER_ROWS = frozenset({Aggregate, Window, OfClass, Key, Rank, Top})
_HIGHEST_POWER = 8


class Unmergeable(ValueError):
    """The terms need more of the rows than totals can hold."""


class Total(Node):
    """One number of a state: the sum, least or greatest of a product, over rows that pass tests."""

    how: Reducer = Reducer.SUM
    factors: tuple[Term, ...] = ()
    tests: tuple[Term, ...] = ()

    def term(self) -> Term:
        product = reduce(operator.mul, self.factors, ONE)
        return ALL_ROWS.aggregate(self.how, product, all_of(self.tests))


# A sum of products, each with a coefficient that is the same for all the rows of a state.
Polynomial = dict[Total, Term]
_COUNT = Total()


class Merger:
    def __init__(
        self, terms: Sequence[Term], names: Names, cells: Sequence[Term], whole: Collection[Term]
    ) -> None:
        self._names, self._whole = names, set(whole)
        self._needs_squares = any(
            tally.count is Count.ACTUAL_SQUARES for tally in everywhere(Tally, *terms)
        )
        self._ranks: dict[Term, int] = {}
        # The column of each: a term that tells cells apart, a mean, and a total.
        self.cells: dict[Term, Column] = {}
        self.centres: dict[Term, Column] = {}
        self.totals: dict[Total, Column] = {}
        # For each classes stage over states: a state's sum of squared weights.
        self.squares: dict[Classes, Term] = {}
        for key in [*cells, *sorted(_told_apart(terms), key=lambda key: bool(key.parts))]:
            self._add_cell(key)
        self._varies = cache(self._differs_within_cell)
        self._expanded = cache(self._expand)
        self.merged = rewriter(self._over_states)

    def _add_cell(self, key: Term) -> None:
        dtype = type_of(key)
        if _OF_OTHER_ROWS & key.node_types or (dtype and dtype.kind is Kind.LIST):
            raise Unmergeable(f"{key!r} cannot name a cell")
        parts = walk(key, stop=self.cells.__contains__)
        if any(isinstance(part, Column) and part not in self.cells for part in parts):
            name = key.name if isinstance(key, Column) else self._names.fresh("cell_label")
            self.cells[key] = Column(name, dtype)

    def _differs_within_cell(self, node: Node) -> bool:
        if node in self.cells or isinstance(node, Aggregate | OfClass | Key):
            return False
        if isinstance(node, Window):
            return node.span is Span.SHARE
        return isinstance(node, Column | Rank | Top) or any(map(self._varies, node.parts))

    def _over_states(self, node: Node) -> Node | None:
        match node:
            case Term() if node in self.cells:
                return self.cells[node]
            case Aggregate(over=Rows() | Order()):
                return self._aggregate(node)
            case Window(Span.ABOVE | Span.THROUGH | Span.SHARE, order, summed):
                return Window(node.span, self.merged(order), self._sum(summed, order.rows.kept))
            case Order(rows, key, (), each) if each is NULL:
                return Order(self._rows(rows), self.merged(key))
            case Cells(rows, labels):
                return Cells(self._rows(rows), tuple(map(self.merged, labels)))
            case Classes(rows):
                stage = node.with_parts(lambda x: self._rows(x) if x is rows else self.merged(x))
                if self._needs_squares:
                    self.squares[stage] = self._sum(rows.weight**2, rows.kept)
                return stage
            case Units():
                return None
            case Column() | Stage() | Window() | Rank() | Top():
                raise Unmergeable(f"{node!r} needs the rows themselves")
        return None

    def _rows(self, rows: Rows) -> Rows:
        return Rows(self._occurs(rows.kept), self._sum(rows.weight, rows.kept))

    def _aggregate(self, total: Aggregate) -> Term:
        stage = self.merged(total.over) if isinstance(total.over, Order) else ALL_ROWS
        kept = total.over.rows.kept if isinstance(total.over, Order) else TRUE
        value, where = total.value, kept & total.where
        match total.how:
            case Reducer.ANY:
                return stage.aggregate(Reducer.ANY, self._occurs(where & value))
            case Reducer.SUM if isinstance(stage, Order):
                return stage.sum(self._sum(value, where, stage), self._split(where)[1])
            case Reducer.SUM:
                merged = self._sum(value, where)
                # A state with none of the rows may have a coefficient of NaN.
                return stage.sum(merged, TRUE if type(merged) is Column else self._occurs(where))
            case Reducer.MIN | Reducer.MAX if not self._varies(value):
                return stage.aggregate(total.how, self.merged(value), self._occurs(where))
            case Reducer.MIN | Reducer.MAX if _is_of_row(value):
                tests, of_state = self._split(where)
                column = self._column(Total(total.how, (value,), self._in_order(tests)))
                return stage.aggregate(total.how, column, of_state)
        raise Unmergeable(f"{total!r} needs the rows themselves")

    def _split(self, where: Term) -> tuple[list[Term], Term]:
        """The tests of single rows, and the rest as a test of a state."""
        of_rows: list[Term] = []
        of_state: list[Term] = []
        for test in dict.fromkeys(conjuncts(where)):
            match test:
                # What is summed over an order is 0 in the rows that have no share.
                case Call(Op.GT, (Window(Span.SHARE), bound)) if bound is ZERO:
                    of_state.append(test)
                case _ if not self._varies(test):
                    of_state.append(test)
                case _ if _is_of_row(test):
                    of_rows.append(test)
                case _:
                    raise Unmergeable(f"{test!r} compares a row with its group")
        return of_rows, all_of(map(self.merged, of_state))

    def _occurs(self, where: Term) -> Term:
        """Whether a state has a row that passes a test."""
        tests, of_state = self._split(where)
        return (self._column(Total(tests=self._in_order(tests))) > 0) & of_state

    def _sum(self, value: Term, where: Term, order: Order | None = None) -> Term:
        """What one state adds to a sum over rows."""
        tests, of_state = self._split(where)
        products = self._times(self._expanded(value), {Total(tests=tuple(tests)): ONE})
        if order is not None:
            return total_of([c * order.share(self._column(p)) for p, c in products.items()])
        return when(of_state, total_of([c * self._column(p) for p, c in products.items()]), 0)

    def _column(self, total: Total) -> Column:
        if total not in self.totals:
            self.totals[total] = Column(self._names.fresh(describe(total.term())), FLOAT)
        return self.totals[total]

    def _expand(self, term: Term) -> Polynomial:
        if not self._varies(term):
            return {} if term is ZERO else {_COUNT: self.merged(term)}
        if term in self._whole and _is_of_row(term):
            return {Total(factors=(term,)): ONE}
        expanded = self._expanded
        match term:
            case Window(Span.SHARE, of=summed):
                return expanded(summed)
            case Call(Op.MUL, (a, b)):
                return self._times(expanded(a), expanded(b))
            case Call(Op.SQUARE, (x,)):
                return self._times(expanded(x), expanded(x))
            case Call(Op.POWER, (x, Literal(power))) if power in range(1, _HIGHEST_POWER + 1):
                return reduce(self._times, [expanded(x)] * int(power))
            case Call(Op.NEG, (x,)):
                return _scaled(expanded(x), lift(-1))
            case Call(Op.DIV, (x, divisor)) if not self._varies(divisor):
                return {p: c / self.merged(divisor) for p, c in expanded(x).items()}
            case _ if _is_of_row(term):
                return {Total(factors=(term,)): ONE}
            case Call(Op.SUB, (x, mean)) if _is_of_row(x) and _is_of_plain_sums(mean):
                if mean not in self.centres:
                    self.centres[mean] = Column(self._names.fresh("state_centre"), FLOAT)
                centre = self.centres[mean]
                return {Total(factors=(x - centre,)): ONE, _COUNT: centre - self.merged(mean)}
            case Call(Op.ADD, (a, b)):
                return _added([*expanded(a).items(), *expanded(b).items()])
            case Call(Op.SUB, (a, b)):
                return _added([*expanded(a).items(), *_scaled(expanded(b), lift(-1)).items()])
            case Call(Op.WHEN, (test, a, b)):
                return _added([*self._only_if(test, a), *self._only_if(~test, b)])
        raise Unmergeable(f"{term!r} is no polynomial in the totals of its group")

    def _only_if(self, test: Term, term: Term) -> Iterable[tuple[Total, Term]]:
        tests, of_state = self._split(test)
        products = self._times(self._expanded(term), {Total(tests=tuple(tests)): ONE})
        return [(p, when(of_state, c, 0)) for p, c in products.items() if c is not NULL]

    def _times(self, first: Polynomial, second: Polynomial) -> Polynomial:
        def product(a: Total, b: Total) -> Total:
            tests = self._in_order(dict.fromkeys(a.tests + b.tests))
            return Total(Reducer.SUM, self._in_order(a.factors + b.factors), tests)

        return _added((product(a, b), x * y) for a, x in first.items() for b, y in second.items())

    def _in_order(self, terms: Iterable[Term]) -> tuple[Term, ...]:
        """So that equal products are one total."""
        return tuple(sorted(terms, key=lambda term: self._ranks.setdefault(term, len(self._ranks))))


def _told_apart(terms: Sequence[Term]) -> list[Term]:
    """The terms by whose values the stages group or sort the rows."""
    keys: list[Term] = []
    for node in walk(*terms):
        match node:
            case Classes():
                keys += [node.actual, node.predicted]
            case Cells():
                keys += node.labels
            case Order() | Units():
                keys.append(node.key)
    return keys


def _is_of_row(term: Term) -> bool:
    return _OF_OTHER_ROWS.isdisjoint(term.node_types)


def _is_of_plain_sums(term: Term) -> bool:
    """Whether one pass over the rows gives a term."""
    outside = walk(term, stop=lambda part: isinstance(part, Aggregate))
    return not any(isinstance(part, Column | Window | OfClass | Key) for part in outside) and all(
        isinstance(each.over, Rows) and _is_of_row(each.value) and _is_of_row(each.where)
        for each in outermost(Aggregate, term)
    )


def _scaled(polynomial: Polynomial, factor: Term) -> Polynomial:
    return {product: coefficient * factor for product, coefficient in polynomial.items()}


def _added(items: Iterable[tuple[Total, Term]]) -> Polynomial:
    polynomial: Polynomial = {}
    for product, coefficient in items:
        polynomial[product] = polynomial.get(product, ZERO) + coefficient
    return polynomial
