"""The few operations on a table that reports are planned in. Polars and SQL each implement them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple, Self, TypeVar

from dfmetrics import passes
from dfmetrics.ir.analysis import is_call, is_type_test, reads_item, reads_no_row
from dfmetrics.ir.nodes import Node, walk
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Aggregate, Reducer
from dfmetrics.ir.terms import FALSE, Column, Term, lift, type_of
from dfmetrics.plan.names import Names, describe

T = TypeVar("T", bound="Table")


class Frame(Enum):
    """Which rows of its ordered group a window looks at."""

    # The row's place, from 1.
    RANK = auto()
    # A sum over the rows before the row's tie; and one that includes the tie.
    ABOVE = auto()
    THROUGH = auto()
    # A running sum along the ranks of the table's last ordering, in which nothing ties.
    SO_FAR = auto()
    # The running maximum of a column that is equal in ties.
    PEAK = auto()


class WindowColumn(NamedTuple):
    frame: Frame
    # The column that is summed. None counts rows.
    of: str | None = None


class Lag(NamedTuple):
    """A column's value so many rows before."""

    of: str
    rows: int


class Marks(NamedTuple):
    """What lets an ordering do less."""

    # It may leave out the rows in which all of these are 0.
    columns: Sequence[str] = ()
    # Whether it must keep any row that ties with a marked one.
    whole_ties: bool = True
    # Whether each group is known to be small, so that one machine can sort it, by any type.
    few_rows: bool = False


UNMARKED = Marks()


class Table(ABC):
    """A lazy table. Its columns have plain names of ours, never the user's."""

    columns: list[str]
    names: Names
    # Whether the engine has its own mean, median and stable covariance: see `Shortcut`.
    has_builtins: bool
    # Whether `stack` finds a common type for any two columns.
    mixes_types: bool = False
    # Whether the engine reads its source again for each use of a table.
    rereads = False

    def fresh(self, hint: str) -> str:
        return self.names.fresh(hint)

    def column_for(self, term: Term, hint: str | None = None) -> Column:
        """A new name for a term, as a column of its type."""
        suffix = "_number" * is_call(term, Op.NUMBER)
        return Column(self.fresh(hint or describe(term) + suffix), type_of(term))

    def prepared(self, term: Term) -> Term:
        """A formula's result in the form that this engine aggregates best."""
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

    def group_each(
        self, key_sets: Sequence[Sequence[str]], aggregates: Mapping[str, Term], place: str
    ) -> Self:
        """The groups of several different sets of keys, with the set's `place` in a new column."""
        table, named = self._name_repeats({n: _lean(each) for n, each in aggregates.items()})
        return table._group_each(key_sets, named, place)

    def numbered_stack(self, tables: Sequence[Self], place: str) -> Self:
        """Tables that were made from this one, stacked, each with its `place` in a new column."""
        numbered = [each.add({place: lift(i)}) for i, each in enumerate(tables)]
        # If some lack a key, an empty table comes first, to give it its type.
        lacked = [key for key in self.columns if len({key in t.columns for t in tables}) > 1]
        return self.select(lacked).where(FALSE).stack(*numbered) if lacked else stacked(numbered)

    def with_totals(
        self,
        keys: Sequence[str],
        aggregates: Mapping[str, Term],
        values: Mapping[str, Term] | None = None,
        *,
        sorts: bool = False,
        few_rows: bool = False,
    ) -> Self:
        """Each row, with aggregates over all the rows that have its keys, or `values` of those.

        `sorts` says that the rows are about to be ordered, and `few_rows` is as in `Marks`.
        """
        totals = self.group(keys, aggregates)
        return self.join(totals if values is None else totals.select(keys, values), keys)

    @abstractmethod
    def where(self, test: Term) -> Self: ...

    @abstractmethod
    def join(self, other: Self, keys: Sequence[str]) -> Self:
        """Each row, with the columns of the rows of `other` that have its keys, NULL included.

        A row that has no match stays, unless there are no keys and `other` is empty.
        """

    @abstractmethod
    def stack(self, *others: Self) -> Self:
        """The rows of all the tables, by column name. Columns that a table lacks are NULL."""

    @abstractmethod
    def constants(self, columns: Mapping[str, Sequence[float | str]]) -> Self:
        """A small table of these numbers and texts alone, in the same query."""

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
        windows: Mapping[str, WindowColumn],
        marks: Marks = UNMARKED,
    ) -> Self:
        """Each row with its windows over the group, which descends `by` columns, NULL last."""

    def lagged(self, keys: Sequence[str], by: str, lags: Mapping[str, Lag]) -> Self:
        """Each row with values of earlier ones in its group, which ascends a column."""
        rank = self.fresh("row_rank")
        ranked = table = self.ordered(
            keys, [by], {rank: WindowColumn(Frame.RANK)}, Marks(few_rows=True)
        )
        for name, lag in lags.items():
            # Ranks descend.
            later = self.fresh("later_rank")
            earlier = ranked.select(keys, {later: Column(rank) - lag.rows, name: Column(lag.of)})
            table = table.add({later: Column(rank)}).join(earlier, [*keys, later])
        return table

    def held(self) -> Self:
        """The same small table, which is computed once however often it is used."""
        return self

    def group_in_order(self, keys: Sequence[str], aggregates: Mapping[str, Term]) -> Self | None:
        """Aggregates of one order, if the engine has a faster way to them than `ordered`."""
        return None

    @abstractmethod
    def _select(self, keep: Sequence[str], terms: Mapping[str, Term]) -> Self: ...

    @abstractmethod
    def _group(self, keys: Sequence[str], aggregates: Mapping[str, Term]) -> Self: ...

    def _group_each(
        self, key_sets: Sequence[Sequence[str]], aggregates: Mapping[str, Term], place: str
    ) -> Self:
        return self.numbered_stack([self._group(keys, aggregates) for keys in key_sets], place)

    def _worth_a_name(self, term: Term, uses: int, size: int) -> bool:
        return uses > 1 and size > 2

    def _name_repeats(self, terms: Mapping[str, Term]) -> tuple[Self, dict[str, Term]]:
        """Compute long parts that recur as columns first, or text would grow exponentially."""
        nodes = (
            node for node in walk(*terms.values(), stop=is_type_test) if not is_type_test(node)
        )
        uses = Counter(part for node in nodes for part in node.parts)
        steps: defaultdict[int, dict[str, Term]] = defaultdict(dict)

        @cache
        def shorten(node: Node) -> _Shortened:
            if not node.parts or is_type_test(node):
                return _Shortened(node, 1 + len(node.parts), 0)
            parts = list(map(shorten, node.parts))
            is_changed = any(part.steps for part in parts)
            short = node.with_parts(lambda part: shorten(part).node) if is_changed else node
            size, depth = 1 + sum(part.size for part in parts), max(part.steps for part in parts)
            if not (isinstance(node, Term) and isinstance(short, Term)):
                return _Shortened(short, size, depth)
            if not (self._worth_a_name(node, uses[node], size) and _has_row_values(node)):
                return _Shortened(short, size, depth)
            column = self.column_for(node)
            steps[depth][column.name] = short
            return _Shortened(column, 1, depth + 1)

        named = {name: shorten(term).node for name, term in terms.items()}
        table = self
        for depth in sorted(steps):
            table = table._select(table.columns, steps[depth])
        return table, {name: term for name, term in named.items() if isinstance(term, Term)}


def stacked(tables: Iterable[T]) -> T:
    first, *others = tables
    return first.stack(*others) if others else first


class _Shortened(NamedTuple):
    # The node over named parts, its size, and how many steps must come before it.
    node: Node
    size: int
    steps: int


def _lean(term: Term) -> Term:
    """Drops an aggregate's needless tests for NULL, before a name hides what makes them so."""
    if isinstance(term, Aggregate) and term.how in (Reducer.SUM, Reducer.MIN, Reducer.MAX):
        return term.replace(where=passes.drop_null_tests(term.where, term.value))
    return term


def _has_row_values(term: Term) -> bool:
    """Whether a term has a value for each row, and not for each group or element of a list."""
    return not (isinstance(term, Aggregate) or reads_no_row(term) or reads_item(term))
