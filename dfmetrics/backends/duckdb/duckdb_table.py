"""A report's steps as DuckDB runs them best."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Self

from dfmetrics.backends.duckdb.duckdb_printer import DuckDBPrinter
from dfmetrics.backends.sql.query import Over, SqlTable
from dfmetrics.backends.sql.templates import Dialect
from dfmetrics.ir.datatypes import NUMERIC, DataType
from dfmetrics.ir.functions import all_of, any_of, present
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import Column, Term, Use
from dfmetrics.plan.table import UNMARKED, Frame, Lag, Marks, WindowColumn


class DuckDBTable(SqlTable):
    printer_type = DuckDBPrinter
    has_builtins = mixes_types = True
    # Of an input: whether reading it again gives the same rows, which a sample would not.
    # Finding out takes a query, so it is asked only where it matters.
    is_repeatable: Callable[[], bool] = staticmethod(lambda: False)

    @classmethod
    def reading(cls, dialect: Dialect, column: str, dtype: DataType | None) -> str:
        """A number has no collation to take off."""
        is_number = dtype is not None and dtype.kind in NUMERIC
        return column if is_number else super().reading(dialect, column, dtype)

    def steps(self) -> str:
        steps = self.upstream()
        reads = Counter({self: 1})
        for step in reversed(steps):
            for parent in step.parents:
                reads[parent] += reads[step] if step.cheap else 1
        # DuckDB counts each step of a WITH towards its depth limit, and binds them in quadratic
        # time, so each branch of the widest stack keeps the steps that only it reads.
        branches = max((step.parents for step in steps), key=len)
        readers = Counter(step for branch in branches for step in branch.upstream())
        shared = {*self.upstream(stop=branches), *(s for s in readers if readers[s] > 1)}

        def define(step: Self) -> str:
            own = [s for s in step.upstream() if s not in shared] if step in branches else []
            inner = f"WITH {', '.join(map(define, own))} " if own else ""
            hint = "NOT MATERIALIZED " if step.cheap else ""
            if reads[step] > 1 and not (step.parents or step.is_repeatable()):
                hint = "MATERIALIZED "
            return f"{step.name} AS {hint}({inner}{step.query})"

        return "WITH " + ", ".join(define(step) for step in steps if step in shared)

    def _worth_a_name(self, term: Term, uses: int, size: int) -> bool:
        return uses > 1 and (size > 2 or isinstance(term, Use))

    def _listed(self, columns: Mapping[str, Sequence[float | str]]) -> str:
        """Lists bind far faster than a query for each row."""
        lists = (f"UNNEST({self.sql.constant((*columns[name],))}) AS {name}" for name in columns)
        return f"SELECT {', '.join(lists)}"

    def _group_each(
        self, key_sets: Sequence[Sequence[str]], aggregates: Mapping[str, Term], place: str
    ) -> Self:
        """One reading of the rows serves all the sets."""
        # A row is of the widest set whose keys it has.
        branches = " ".join(
            f"WHEN {' + '.join(f'GROUPING({key})' for key in keys) or 0} = 0 THEN {number}"
            for number, keys in sorted(enumerate(key_sets), key=lambda each: -len(each[1]))
        )
        used = list(dict.fromkeys(key for keys in key_sets for key in keys))
        sets = ", ".join(f"({', '.join(keys)})" for keys in key_sets)
        query = (
            f"SELECT {self._items(used, aggregates)}, CASE {branches} END AS {place} "
            f"FROM {self.name} GROUP BY GROUPING SETS ({sets})"
        )
        return self._next("totals", query, [*used, *aggregates, place])

    def lagged(self, keys: Sequence[str], by: str, lags: Mapping[str, Lag]) -> Self:
        """One window, where the portable form joins once for each lag."""
        over = Over(self.sql, keys, [by]).order
        # The order descends.
        leads = {name: f"LEAD({lag.of}, {lag.rows}) OVER ({over})" for name, lag in lags.items()}
        return self.with_windows(leads)

    def ordered(
        self,
        keys: Sequence[str],
        by: Sequence[str],
        windows: Mapping[str, WindowColumn],
        marks: Marks = UNMARKED,
    ) -> Self:
        """A running sum costs more than a second sort of the few rows that add to it."""
        over = Over(self.sql, keys, by)
        sums = {name: over.window(spec) for name, spec in windows.items() if spec.of}
        if not sums or any(windows[name].of not in marks.columns for name in sums):
            return super().ordered(keys, by, windows)
        # So does a running count, which is the last rank in a tie.
        ends = [name for name, spec in windows.items() if spec == WindowColumn(Frame.THROUGH)]
        counts = {spec.frame: name for name, spec in windows.items() if name not in (*sums, *ends)}
        wanted = any_of(Column(name).ne(0) for name in marks.columns)
        following = {}
        if ends or marks.whole_ties:
            rank = counts.setdefault(Frame.RANK, self.fresh("row_rank"))
            above = counts.setdefault(Frame.ABOVE, self.fresh("rows_above"))
            following = {key: self.fresh(f"next_{key}") for key in by}
            ties_previous = Column(rank) > Column(above) + 1
            ties_next = all_of(
                Column(k).apply(Op.SAME_KEY, Column(n)) for k, n in following.items()
            )
            # The row after a group's last is NULL, and so would seem to tie with a NULL key.
            ends_tie = ties_previous & (~ties_next | ~present(Column(by[0])))
            wanted |= ties_previous | ties_next if marks.whole_ties or by[1:] else ends_tie
            sums |= dict.fromkeys(ends, f"MAX({rank}) OVER ({over.ties})")

        first = {name: over.window(WindowColumn(frame)) for frame, name in counts.items()}
        first |= {name: f"LEAD({key}) OVER ({over.order})" for key, name in following.items()}
        table = (self.with_windows(first) if first else self).where(wanted)
        return table.select([*self.columns, *counts.values()]).with_windows(sums)
