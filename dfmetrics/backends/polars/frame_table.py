"""Table operations on a Polars LazyFrame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, assert_never

import polars as pl

from dfmetrics import passes
from dfmetrics.backends.polars.dtypes import Float
from dfmetrics.backends.polars.groups import GroupLowering
from dfmetrics.backends.polars.spellings import packed
from dfmetrics.errors import misuse_in
from dfmetrics.ir.functions import struct
from dfmetrics.ir.nodes import everywhere
from dfmetrics.ir.orders import is_count
from dfmetrics.ir.stages import Order
from dfmetrics.ir.terms import NULL, TRUE, Term
from dfmetrics.passes.switch import SWITCHED_OFF
from dfmetrics.plan.names import Names
from dfmetrics.plan.table import UNMARKED, Frame, Lag, Marks, Table, WindowColumn


class Sorting(NamedTuple):
    """The keys whose rows lie together, and the columns that those rows descend by."""

    keys: Sequence[str]
    by: Sequence[str]


def _continues(keys: Sequence[str]) -> pl.Expr:
    """Whether a row has the keys of the row before it."""
    return pl.all_horizontal(True, *(pl.col(key).eq_missing(pl.col(key).shift()) for key in keys))


def _at_group_start(keys: Sequence[str], value: pl.Expr) -> pl.Expr:
    """A count of the earlier groups' rows, as `value` gives it in each group's first row."""
    return pl.when(~_continues(keys)).then(value).forward_fill().fill_null(0)


@lru_cache(maxsize=4096)
def _expression(term: Term, _switched_off: object) -> pl.Expr:
    return GroupLowering()(term)


def collected(plan: pl.LazyFrame, engine: Literal["auto", "in-memory"] = "auto") -> pl.DataFrame:
    """Misuse is raised as a `ValueError`."""
    try:
        return plan.collect(engine=engine)
    except pl.exceptions.InvalidOperationError as error:
        if message := misuse_in(error):
            raise ValueError(message) from None
        raise


class FrameTable(Table):
    has_builtins = True
    sorted_by: Sorting | None = None
    # The new columns that hold only 0 and 1.
    counts: Sequence[str] = ()

    def __init__(self, frame: pl.LazyFrame, columns: Sequence[str], names: Names) -> None:
        self.frame, self.columns, self.names = frame, list(columns), names

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[float | str | None]], names: Names) -> FrameTable:
        texts = {name for name, values in columns.items() if values and isinstance(values[0], str)}
        schema = {name: pl.String if name in texts else Float for name in columns}
        return cls(pl.LazyFrame(columns, schema), list(columns), names)

    def finish(self, names: Mapping[str, str], order: Sequence[str]) -> pl.LazyFrame:
        frame = self.frame.sort(order, nulls_last=True) if order else self.frame
        return frame.select(pl.col(ours).alias(theirs) for theirs, ours in names.items())

    def _lower(self, term: Term) -> pl.Expr:
        return _expression(term, SWITCHED_OFF.get())

    def prepared(self, term: Term) -> Term:
        return passes.fuse_checks(term)

    def _next(
        self, frame: pl.LazyFrame, *columns: str, sorted_by: Sorting | None = None
    ) -> FrameTable:
        table = FrameTable(frame, list(dict.fromkeys(columns)), self.names)
        table.sorted_by = sorted_by
        return table

    def _lowered(self, terms: Mapping[str, Term]) -> list[pl.Expr]:
        return [self._lower(term).alias(name) for name, term in terms.items()]

    def _select(self, keep: Sequence[str], terms: Mapping[str, Term]) -> FrameTable:
        frame = self.frame.with_columns(self._lowered(terms)).select(*keep, *terms)
        table = self._next(frame, *keep, *terms, sorted_by=self.sorted_by)
        table.counts = [name for name, term in terms.items() if is_count(term)]
        return table

    def _group(self, keys: Sequence[str], aggregates: Mapping[str, Term]) -> FrameTable:
        values = self._lowered(aggregates)
        frame = self.frame.group_by(keys).agg(values) if keys else self.frame.select(values)
        return self._next(frame, *keys, *aggregates)

    def where(self, test: Term) -> FrameTable:
        if test is TRUE:
            return self
        frame = self.frame.filter(self._lower(test))
        return self._next(frame, *self.columns, sorted_by=self.sorted_by)

    def join(self, other: FrameTable, keys: Sequence[str]) -> FrameTable:
        if keys:
            frame = self.frame.join(other.frame, on=keys, how="left", nulls_equal=True)
        else:
            frame = self.frame.join(other.frame, how="cross")
        return self._next(frame, *self.columns, *other.columns)

    def stack(self, *others: FrameTable) -> FrameTable:
        tables = (self, *others)
        frame = pl.concat([table.frame for table in tables], how="diagonal_relaxed")
        return self._next(frame, *(name for table in tables for name in table.columns))

    def constants(self, columns: Mapping[str, Sequence[float | str]]) -> FrameTable:
        return self.of(columns, self.names)

    def repeat(self, name: str, times: int) -> FrameTable:
        return self.join(self.constants({name: range(times)}), [])

    def spread(self, items: str, item: str, index: str) -> FrameTable:
        places = pl.int_ranges(1, pl.col(items).list.len() + 1).cast(pl.List(Float))
        frame = self.frame.with_columns(**{item: pl.col(items), index: places})
        rest = [name for name in self.columns if name != items]
        frame = frame.drop(items).explode(item, index, empty_as_null=False)
        return self._next(frame, *rest, item, index)

    def lagged(self, keys: Sequence[str], by: str, lags: Mapping[str, Lag]) -> FrameTable:
        shifted = {name: pl.col(lag.of).shift(lag.rows) for name, lag in lags.items()}
        # One window for all, so that each group is sorted once.
        together = packed(shifted).over(keys, order_by=by).struct.unnest()
        return self._next(self.frame.with_columns(together), *self.columns, *lags)

    def held(self) -> FrameTable:
        # Polars would not share two uses that need different columns.
        return self._next(self.frame.cache(), *self.columns)

    def group_in_order(
        self, keys: Sequence[str], aggregates: Mapping[str, Term]
    ) -> FrameTable | None:
        together = struct(**aggregates)
        has_lists = any(order.each is not NULL for order in everywhere(Order, together))
        if passes.searchable_class(together) is None and not has_lists:
            return None
        grouped = self._group(keys, {"together": together})
        return self._next(grouped.frame.unnest("together"), *keys, *aggregates)

    def ordered(
        self,
        keys: Sequence[str],
        by: Sequence[str],
        windows: Mapping[str, WindowColumn],
        marks: Marks = UNMARKED,
    ) -> FrameTable:
        if all(each.frame in (Frame.SO_FAR, Frame.PEAK) for each in windows.values()):
            return self._accumulated(keys, by, windows)
        rank, first, last = map(self.fresh, ("row_rank", "starts_tie", "ends_tie"))
        position = pl.col(rank).cast(Float)
        changed = (pl.col(name).ne_missing(pl.col(name).shift()) for name in by)
        frame = self._sorted(keys, by, rank)
        frame = frame.with_columns(pl.any_horizontal(position == 1, *changed).alias(first))
        frame = frame.with_columns(pl.col(first).shift(-1, fill_value=True).alias(last))
        summed = dict.fromkeys(each.of for each in windows.values() if each.of)
        if marks.columns:
            counts = (pl.col(name) != 0 for name in {*marks.columns, *summed})
            frame = frame.filter(pl.any_horizontal(~(pl.col(first) & pl.col(last)), *counts))
        frame = frame.with_columns(self._running_sum(n, keys).alias(f"sum_of_{n}") for n in summed)

        def window(spec: WindowColumn) -> pl.Expr:
            running = pl.col(f"sum_of_{spec.of}") if spec.of else position
            match spec.frame:
                case Frame.RANK | Frame.SO_FAR:
                    return running
                case Frame.THROUGH:
                    return pl.when(last).then(running).backward_fill()
                case Frame.ABOVE:
                    # Shifted, since subtracting the row's own value would leave a rounding error.
                    shifted = pl.when(_continues(keys)).then(running.shift()).fill_null(0.0)
                    return pl.when(first).then(shifted if spec.of else position - 1).forward_fill()
                case Frame.PEAK:
                    return pl.col(str(spec.of)).cum_max().over(keys or pl.lit(0))
                case _:
                    assert_never(spec.frame)

        values = {name: window(spec) for name, spec in windows.items()}
        frame = frame.select(*self.columns, **values)
        return self._next(frame, *self.columns, *windows, sorted_by=Sorting(keys, by))

    def _running_sum(self, name: str, keys: Sequence[str]) -> pl.Expr:
        x = pl.col(name)
        if not keys:
            return x.cum_sum()
        if name not in self.counts:
            return x.cum_sum().over(keys)
        # Counts do not round, so one sum can run through all groups. A NaN label must not.
        x = x.cast(Float).fill_nan(0.0).fill_null(0.0)
        return x.cum_sum() - _at_group_start(keys, x.cum_sum() - x)

    def _sorted(self, keys: Sequence[str], by: Sequence[str], rank: str) -> pl.LazyFrame:
        """Each group's rows together and in order, numbered from 1."""
        if self.sorted_by == (keys, by):
            start = _at_group_start(keys, pl.col(rank) - 1)
            return self.frame.with_row_index(rank, offset=1).with_columns(pl.col(rank) - start)
        if not keys:
            frame = self.frame.sort(by, descending=True, nulls_last=True)
            return frame.with_row_index(rank, offset=1)
        # Many small sorts are several times faster than one sort by key and score.
        rows = pl.struct(name for name in self.columns if name not in keys)
        frame = self.frame.group_by(keys).agg(
            rows=rows.sort_by(by, descending=True, nulls_last=True)
        )
        ranks = pl.int_ranges(1, pl.col("rows").list.len() + 1, dtype=pl.UInt32).alias(rank)
        return frame.with_columns(ranks).explode("rows", rank, empty_as_null=False).unnest("rows")

    def _accumulated(
        self, keys: Sequence[str], by: Sequence[str], windows: Mapping[str, WindowColumn]
    ) -> FrameTable:
        """Windows that need not look for ties."""

        def window(spec: WindowColumn) -> pl.Expr:
            x, is_peak = pl.col(str(spec.of)), spec.frame is Frame.PEAK
            if is_peak or not self.sorted_by:
                running, groups = x.cum_max() if is_peak else x.cum_sum(), keys or pl.lit(0)
                return running.over(groups, order_by=by, descending=True, nulls_last=True)
            if not keys:
                return x.cum_sum()
            # A window costs by the group, and most groups have nothing to add.
            sums = x.cum_sum().over(pl.when(x != 0).then(key) for key in keys)
            sums = pl.when(x != 0).then(sums).when(~_continues(keys)).then(0.0)
            return sums.forward_fill().fill_null(0.0)

        values = {name: window(spec) for name, spec in windows.items()}
        return self._next(self.frame.with_columns(**values), *self.columns, *windows)
