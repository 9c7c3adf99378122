"""Cuts each feature into a few parts: its common values, or ranges that hold equal shares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dfmetrics.api.failures.census import Census, Tally
from dfmetrics.api.failures.edges import Edge, number_edges, time_edges
from dfmetrics.ir.datatypes import FRACTIONAL, INTEGER, INTEGERS, Kind
from dfmetrics.ir.functions import all_of, coalesce, is_nan, present, text, when
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import Column, Literal, Term

# Up to this many values are compared one by one. More are looked up.
_SHORT_LIST = 12


class Condition(NamedTuple):
    """One feature's share in a slice."""

    words: str
    test: Term
    # The numbers of the parts that it covers.
    parts: Sequence[int]


@dataclass(frozen=True, eq=False)
class Feature:
    # The number of a row's part: an integer from 0, and below `size`.
    key: Term
    size: int
    conditions: list[Condition]

    def with_part(self, words: str, test: Term) -> Feature:
        """With one more part, which takes its rows from the others."""
        added = Condition(words, test, [self.size])
        key = when(test, Literal(self.size), self.key)
        return Feature(key, self.size + 1, [*self.conditions, added])


def feature(title: str, column: Column, census: Census, bins: int) -> Feature:
    assert column.dtype is not None
    kind = column.dtype.kind
    # What all rows share sets no slice apart.
    if census.distinct + census.has_null + census.has_nan <= 1:
        return Feature(Literal(0), 1, [])
    if kind in INTEGERS and census.distinct <= bins:
        cut = _few_integers(title, column, census.quantiles)
    elif kind in INTEGERS | FRACTIONAL:
        cut = _numbers(title, column, census, bins)
    elif census.quantiles:
        cut = _times(title, column, census.quantiles)
    else:
        cut = _values(title, column, census)
    if census.has_nan:
        cut = cut.with_part(f"{title} is NaN", is_nan(column.apply(Op.NUMBER)))
    return cut.with_part(f"{title} is null", ~present(column)) if census.has_null else cut


def _values(title: str, column: Column, census: Census) -> Feature:
    """All the rare values, such as those of an id, are one part that no condition covers."""
    assert column.dtype is not None
    texts, is_flag = sorted(census.common), column.dtype.kind is Kind.BOOLEAN
    tests = [column.eq(value == "true") if is_flag else text(column).eq(value) for value in texts]
    conditions = [
        Condition(f"{title} = {_plain_or_quoted(value)}", tests[part], [part])
        for part, value in enumerate(texts)
    ]
    size = len(texts) + (census.distinct > len(texts))
    if size <= _SHORT_LIST:
        return Feature(_first_that_holds(tests[: size - 1]), size, conditions)
    place = text(column).apply(Op.POSITION, Literal(tuple(texts)))
    return Feature(coalesce(place - 1, size - 1).apply(Op.SMALL_INTEGER), size, conditions)


def _plain_or_quoted(value: str) -> str:
    is_plain = value.isprintable() and value == value.strip() != "" and " and " not in value
    return value if is_plain else repr(value)


def _few_integers(title: str, column: Column, values: Sequence[Tally]) -> Feature:
    """They are compared as integers, since two large ids may be one float."""
    texts = sorted((each.text for each in values), key=int)
    conditions = []
    for first, last in _runs(len(texts)):
        op, sign = (Op.EQ, "=") if first == last else (Op.LE, "<=") if first == 0 else (Op.GE, ">=")
        value = texts[last if first == 0 else first]
        test = column.apply(op, Literal(int(value)))
        conditions.append(Condition(f"{title} {sign} {value}", test, range(first, last + 1)))
    least, greatest = int(texts[0]), int(texts[-1])
    if greatest - least < len(texts) and column.dtype == INTEGER:
        # Codes without gaps number their own parts.
        key = column.apply(Op.SUB, Literal(least)).apply(Op.SMALL_INTEGER)
        return Feature(key, len(texts), conditions)
    tests = [column.apply(Op.EQ, Literal(int(value))) for value in texts[:-1]]
    return Feature(_first_that_holds(tests), len(texts), conditions)


def _numbers(title: str, column: Column, census: Census, bins: int) -> Feature:
    """A range holds its upper edge. Most engines put NaN above every number, so it is set apart."""
    assert column.dtype is not None
    x, few = column.apply(Op.NUMBER), census.distinct <= bins
    edges = number_edges(census.quantiles, column.dtype.kind, exact=few)
    tops = edges[:-1]
    conditions = []
    for first, last in _runs(len(edges)):
        low, high = _around(tops, first, last)
        tests = [x > low.value] if low else []
        tests += [x <= high.value] if high else [~is_nan(x)] if census.has_nan else []
        words = _range_words(title, low, high, "<", "<=")
        if few and first == last:
            words = f"{title} = {edges[first].words}"
        conditions.append(
            Condition(words, all_of(tests or [present(column)]), range(first, last + 1))
        )
    return Feature(_first_that_holds([x <= edge.value for edge in tops]), len(edges), conditions)


def _times(title: str, column: Column, values: Sequence[Tally]) -> Feature:
    """Their text is in their order, and compares alike in every engine. A range holds its start."""
    x, starts = text(column), time_edges(values)
    conditions = []
    for first, last in _runs(len(starts) + 1):
        low, high = _around(starts, first, last)
        tests = [x.apply(Op.GE, low.value)] if low else []
        tests += [x.apply(Op.LT, high.value)] if high else []
        words = _range_words(title, low, high, "<=", "<")
        conditions.append(
            Condition(words, all_of(tests or [present(column)]), range(first, last + 1))
        )
    key = _first_that_holds([x.apply(Op.LT, edge.value) for edge in starts])
    return Feature(key, len(starts) + 1, conditions)


def _runs(parts: int) -> Iterator[tuple[int, int]]:
    """The first and last of: each part alone, and all the parts on one side of an edge."""
    yield from ((part, part) for part in range(parts))
    for part in range(1, parts - 1):
        yield from ((0, part), (part, parts - 1))


def _around(edges: Sequence[Edge], first: int, last: int) -> tuple[Edge | None, Edge | None]:
    return edges[first - 1] if first else None, edges[last] if last < len(edges) else None


def _range_words(title: str, low: Edge | None, high: Edge | None, above: str, below: str) -> str:
    if low and high:
        return f"{low.words} {above} {title} {below} {high.words}"
    if low:
        return f"{title} {above.replace('<', '>')} {low.words}"
    return f"{title} {below} {high.words}" if high else f"{title} has a value"


def _first_that_holds(tests: Sequence[Term]) -> Term:
    """Its place from 0, or the next place if none does."""
    key: Term = Literal(len(tests))
    for place, test in reversed(list(enumerate(tests))):
        key = when(test, Literal(place), key)
    return key
