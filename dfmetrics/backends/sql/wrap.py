"""Breaks a query into lines for people to read.

Only white space changes. sqlglot's own printer also respells a query, and drops a `NULLS LAST`
that it takes for the engine's default.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import sqlglot
from sqlglot.tokenizer_core import Token

# A line is broken past the first, and its brackets are opened past the second.
_WIDTH, _LONGEST = 100, 120
_INDENT = "  "
_OPENERS, _CLOSERS = {"(", "[", "{", "CASE"}, {")", "]", "}", "END"}
_CLAUSES = {"SELECT", "FROM", "WHERE", "GROUP BY", "ORDER BY", "UNION", "LEFT", "CROSS", "SETTINGS"}
_LISTS = _CLAUSES - {"LEFT", "CROSS", "UNION"}
# A line that is too long breaks at the first of these that it has outside brackets.
_BREAKS = (
    _CLAUSES,
    {"ON"},
    {"WHEN", "ELSE"},
    {"THEN"},
    {","},
    {"OR"},
    {"AND"},
    {"+", "-"},
    {"*", "/"},
)

Tokens = Sequence[Token]


def wrap(query: str, dialect: str) -> str:
    """A line for each clause, and for each column unless they all fit on one."""
    tokens = sqlglot.tokenize(query, dialect)
    return "\n".join(_Query(query, tokens).statement(tokens, ""))


class _Query:
    def __init__(self, sql: str, tokens: Tokens) -> None:
        self.sql = sql
        # By where an opening bracket or CASE starts: how many tokens further on it is closed.
        self.spans: dict[int, int] = {}
        opened: list[int] = []
        for place, word in enumerate(map(self.text, tokens)):
            if word in _OPENERS:
                opened.append(place)
            elif word in _CLOSERS and opened:
                first = opened.pop()
                self.spans[tokens[first].start] = place - first

    def text(self, *tokens: Token) -> str:
        """As it was written, so that no string or quoted name passes for a keyword."""
        return self.sql[tokens[0].start : tokens[-1].end + 1]

    def outer(self, tokens: Tokens) -> Iterator[tuple[int, str]]:
        """The place and text of each token that is not inside brackets or a CASE."""
        place = 0
        while place < len(tokens):
            yield place, self.text(tokens[place])
            place += self.spans.get(tokens[place].start, 1)

    def split(self, tokens: Tokens, breaks: set[str]) -> list[Tokens]:
        """Cuts after each comma in `breaks`, and before each other word in it."""
        cuts = {
            place + (word == ",")
            for place, word in self.outer(tokens)
            if word in breaks and place and self.text(tokens[place - 1]) != "DISTINCT"
        }
        return [tokens[a:b] for a, b in pairwise(sorted({0, *cuts, len(tokens)}))]

    def statement(self, tokens: Tokens, indent: str) -> Iterator[str]:
        for clause in self.split(tokens, _CLAUSES):
            if self.text(clause[0]) != "WITH":
                yield from self.lines(clause, indent)
                continue
            for step in self.split(clause, {","}):
                places = {word: place for place, word in self.outer(step)}
                first, last = places["("] + 1, places[")"]
                yield indent + self.text(*step[:first])
                yield from self.statement(step[first:last], indent + _INDENT)
                yield indent + self.text(*step[last:])

    def lines(self, tokens: Tokens, indent: str) -> list[str]:
        line = indent + self.text(*tokens)
        if len(line) <= _WIDTH or len(tokens) == 1:
            return [line]
        if self.text(tokens[0]) in _LISTS and len(self.split(tokens, _CLAUSES)) == 1:
            return [indent + self.text(tokens[0]), *self.lines(tokens[1:], indent + _INDENT)]
        for breaks in _BREAKS:
            if len(pieces := self.split(tokens, breaks)) > 1:
                return [line for piece in pieces for line in self.lines(piece, indent)]
        # Nothing is left to break at but the widest pair of brackets.
        places = (place for place, _ in self.outer(tokens))
        pairs = [(first + 1, last) for first, last in pairwise(places) if last > first + 1]
        if not pairs or len(line) <= _LONGEST:
            return [line]
        first, last = max(pairs, key=lambda pair: tokens[pair[1]].start - tokens[pair[0]].start)
        return [
            *self.lines(tokens[:first], indent),
            *self.lines(tokens[first:last], indent + _INDENT),
            *self.lines(tokens[last:], indent),
        ]
