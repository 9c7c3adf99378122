"""Cuts each feature into a few parts: its common values, or ranges that hold equal shares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dfmetrics.api.failures.census import Census, Tally
from dfmetrics.api.failures.edges import Edge, number_edges, time_edges
from dfmetrics.ir.datatypes import FRACTIONAL, INTEGERS, Kind
from dfmetrics.ir.functions import all_of, is_nan, present, text, when
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import Column, Literal, Term, lift


class Condition(NamedTuple):
    """One feature's share in a slice."""

    words: str
    test: Term
    # The parts that it covers, as `Feature.key` has them.
    parts: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Feature:
    column: Column
    # Rows are grouped by this: the column itself, whose parts go by their text, or a part's number.
    key: Term
    # How many values the key has.
    size: int
    conditions: list[Condition]


def feature(title: str, column: Column, census: Census, bins: int) -> Feature:
    assert column.dtype is not None
    kind = column.dtype.kind
    if kind in INTEGERS and census.distinct <= bins:
        key, conditions = _few_integers(title, column, census.quantiles)
    elif kind in INTEGERS | FRACTIONAL:
        key, conditions = _numbers(title, column, census, bins)
    elif census.quantiles:
        key, conditions = _times(title, column, census.quantiles)
    else:
        key, conditions = _values(title, column, census)
    if census.has_null:
        part = None if key is column else 0
        conditions.append(Condition(f"{title} is null", ~present(column), (part,)))
        key = key if key is column else when(present(column), key, 0)
    values = census.distinct + census.has_null + census.has_nan
    size = values if key is column else sum(len(each.parts) == 1 for each in conditions) + 1
    # What all rows share sets no slice apart.
    return Feature(column, key, size, conditions if values > 1 else [])


def _values(title: str, column: Column, census: Census) -> tuple[Term, list[Condition]]:
    assert column.dtype is not None
    texts, is_flag = sorted(census.common), column.dtype.kind is Kind.BOOLEAN
    # The many rare values of an id must not each come back as a group.
    whole = census.distinct <= len(texts) + 10
    conditions = [
        Condition(
            f"{title} = {_plain_or_quoted(value)}",
            column.eq(value == "true") if is_flag else text(column).eq(value),
            (value if whole else place,),
        )
        for place, value in enumerate(texts, 1)
    ]
    if whole:
        return column, conditions
    # With no common value, one part holds all that are not NULL.
    key = text(column).apply(Op.POSITION, Literal(tuple(texts))) if texts else lift(-1)
    return key, conditions


def _plain_or_quoted(value: str) -> str:
    is_plain = value.isprintable() and value == value.strip() != "" and " and " not in value
    return value if is_plain else repr(value)


def _few_integers(
    title: str, column: Column, values: Sequence[Tally]
) -> tuple[Term, list[Condition]]:
    """They are compared as integers, since two large ids may be one float."""
    texts = sorted((each.text for each in values), key=int)
    conditions = []
    for first, last in _runs(len(texts)):
        op, sign = (Op.EQ, "=") if first == last else (Op.LE, "<=") if first == 0 else (Op.GE, ">=")
        value = texts[last if first == 0 else first]
        test = column.apply(op, Literal(int(value)))
        conditions.append(Condition(f"{title} {sign} {value}", test, (*texts[first : last + 1],)))
    return column, conditions


def _numbers(title: str, column: Column, census: Census, bins: int) -> tuple[Term, list[Condition]]:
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
            Condition(words, all_of(tests or [present(column)]), _numbered(first, last))
        )
    key = _first_that_holds([x <= edge.value for edge in tops], x)
    if census.has_nan:
        conditions.append(Condition(f"{title} is NaN", is_nan(x), (-1,)))
        key = when(is_nan(x), -1, key)
    return key, conditions


def _times(title: str, column: Column, values: Sequence[Tally]) -> tuple[Term, list[Condition]]:
    """Their text is in their order, and compares alike in every engine. A range holds its start."""
    x, starts = text(column), time_edges(values)
    conditions = []
    for first, last in _runs(len(starts) + 1):
        low, high = _around(starts, first, last)
        tests = [x.apply(Op.GE, low.value)] if low else []
        tests += [x.apply(Op.LT, high.value)] if high else []
        words = _range_words(title, low, high, "<=", "<")
        conditions.append(
            Condition(words, all_of(tests or [present(column)]), _numbered(first, last))
        )
    return _first_that_holds([x.apply(Op.LT, edge.value) for edge in starts], x), conditions


def _runs(parts: int) -> Iterator[tuple[int, int]]:
    """The first and last of: each part alone, and all the parts on one side of an edge."""
    yield from ((part, part) for part in range(parts))
    for part in range(1, parts - 1):
        yield from ((0, part), (part, parts - 1))


def _around(edges: Sequence[Edge], first: int, last: int) -> tuple[Edge | None, Edge | None]:
    return edges[first - 1] if first else None, edges[last] if last < len(edges) else None


def _numbered(first: int, last: int) -> tuple[int, ...]:
    return tuple(range(first + 1, last + 2))


def _range_words(title: str, low: Edge | None, high: Edge | None, above: str, below: str) -> str:
    if low and high:
        return f"{low.words} {above} {title} {below} {high.words}"
    if low:
        return f"{title} {above.replace('<', '>')} {low.words}"
    return f"{title} {below} {high.words}" if high else f"{title} has a value"


def _first_that_holds(tests: Sequence[Term], x: Term) -> Term:
    """Its place from 1, or the next place if none does."""
    key = when(present(x), len(tests) + 1)
    for place, test in reversed(list(enumerate(tests, 1))):
        key = when(test, place, key)
    return key
