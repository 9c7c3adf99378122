"""The few operations on a table that reports are planned in. Polars and SQL each implement them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Self, TypeVar

from dfmetrics._core.algebra import NULL, TRUE, TYPE_TESTS, Term, column, walk
from dfmetrics._core.formula import is_typed, needed
from dfmetrics._core.stages import AGGREGATES

# A window is "rank", "above", "through" or "tied", and the column that it sums: None counts rows.
# "so_far" is "through" along the ranks of the table's last ordering, and "peak" the running maximum
# of a column that is equal in ties.
Window = tuple[str, str | None]


T = TypeVar("T", bound="Table")


def aggregate(function: str, term: Term, where: Term = TRUE) -> Term:
    """An aggregate over whichever table it is given to."""
    return Term(function, NULL, where, term)


def _lean(term: Term) -> Term:
    """Drops an aggregate's needless tests for NULL, before a name hides what makes them so."""
    if term.op not in ("sum", "min", "max"):
        return term
    stage, where, value = term.args
    return Term(term.op, stage, needed(where, value), value)


def _is_column(term: Term) -> bool:
    """Whether a term has a value for each row, and not for each group or element of a list."""
    free = (part.op for part in walk(term, stop=lambda part: part.op == "sum_items"))
    return term.op not in AGGREGATES and not is_typed(term) and {"item", "index"}.isdisjoint(free)


class Table(ABC):
    """A lazy table. Its columns have plain names of ours, never the user's."""

    columns: list[str]
    # Whether the engine has the native form of each shortcut.
    native: bool
    numbers: Iterator[int]

    def fresh(self, hint: str) -> str:
        return f"{hint}_{next(self.numbers)}"

    def settle(self, term: Term) -> Term:
        """The term without the tests of types whose answers are known."""
        return term

    def select(self, keep: Sequence[str], terms: Mapping[str, Term] | None = None) -> Self:
        table, named = self._name_repeats(terms or {})
        return table._select(keep, named)

    def add(self, terms: Mapping[str, Term]) -> Self:
        return self.select(self.columns, terms) if terms else self

    def group(self, keys: Sequence[str], aggregates: Mapping[str, Term]) -> Self:
        """One row per value of `keys`, or one row in all if there are none."""
        table, named = self._name_repeats({n: _lean(each) for n, each in aggregates.items()})
        return table._group(keys, named)

    @abstractmethod
    def where(self, test: Term) -> Self: ...

    @abstractmethod
    def join(self, other: Self, keys: Sequence[str]) -> Self:
        """Each row, with the columns of the one row of `other` that has its keys, NULL included."""

    @abstractmethod
    def stack(self, *others: Self) -> Self:
        """The rows of all the tables, by column name. Columns that a table lacks are NULL."""

    @abstractmethod
    def repeat(self, name: str, times: int) -> Self:
        """Each row `times` over, numbered from 0 in a new column."""

    @abstractmethod
    def spread(self, items: str, item: str, index: str) -> Self:
        """A row per element of a list column, with the element and its place from 1."""

    @abstractmethod
    def ordered(
        self,
        keys: Sequence[str],
        by: Sequence[str],
        windows: Mapping[str, Window],
        marks: Sequence[str] = (),
        whole_ties: bool = True,
    ) -> Self:
        """Each row with its windows over the group, which descends `by` columns, NULL last.

        Given `marks`, it may leave out the rows in which all of those columns are 0. With
        `whole_ties`, it keeps any that ties with a marked row.
        """

    def group_in_order(self, keys: Sequence[str], aggregates: Mapping[str, Term]) -> Self | None:
        """Aggregates of one order, if the engine has a faster way to them than `ordered`."""
        return None

    @abstractmethod
    def _select(self, keep: Sequence[str], terms: Mapping[str, Term]) -> Self: ...

    @abstractmethod
    def _group(self, keys: Sequence[str], aggregates: Mapping[str, Term]) -> Self: ...

    def _worth_a_name(self, term: Term, uses: int, size: int) -> bool:
        return uses > 1 and size > 2

    def _name_repeats(self, terms: Mapping[str, Term]) -> tuple[Self, dict[str, Term]]:
        """Compute long parts that recur as columns first, or text would grow exponentially."""

        parts = walk(*terms.values(), stop=lambda term: term.op in TYPE_TESTS)
        uses = Counter(arg for part in parts if part.op not in TYPE_TESTS for arg in part.args)
        steps: defaultdict[int, dict[str, Term]] = defaultdict(dict)

        @cache
        def shorten(term: Term) -> tuple[Term, int, int]:
            """The term over named parts, its size, and how many steps must come before it."""
            if not term.args or term.op in TYPE_TESTS:
                return term, 1 + len(term.args), 0
            args, sizes, depths = zip(*map(shorten, term.args), strict=True)
            short, size, depth = Term(term.op, *args, value=term.value), 1 + sum(sizes), max(depths)
            if not (self._worth_a_name(term, uses[term], size) and _is_column(term)):
                return short, size, depth
            name = self.fresh("value")
            steps[depth][name] = short
            return column(name), 1, depth + 1

        table, named = self, {name: shorten(term)[0] for name, term in terms.items()}
        for depth in sorted(steps):
            table = table._select(table.columns, steps[depth])
        return table, named
