"""Polars frames as sources, and the PyArrow tables and pandas frames that Polars reads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import polars as pl
import polars.selectors as cs

from dfmetrics.backends.polars.dtypes import data_type
from dfmetrics.backends.polars.expression import named, refuse_unseeded
from dfmetrics.backends.polars.frame_table import FrameTable, collected
from dfmetrics.backends.polars.streaming import computed, rows_of
from dfmetrics.backends.source import SAMPLE_ROWS, Source
from dfmetrics.hints import Sql
from dfmetrics.ir.analysis import column_names
from dfmetrics.ir.datatypes import DataType
from dfmetrics.ir.terms import Term


class PolarsSource(Source):
    engine = "Polars"
    # Of an eager source, once it is read.
    _rows: pl.DataFrame | None = None

    def __init__(self, data: Any, column_names: Sequence[str] | None = None) -> None:
        self.data, self.in_memory = data, not isinstance(data, pl.LazyFrame)
        super().__init__(self._schema.names() if column_names is None else column_names)

    @cached_property
    def _schema(self) -> pl.Schema:
        schema: pl.Schema = self.data.collect_schema()
        return schema

    def _frame(self, expressions: Sequence[pl.Expr]) -> pl.LazyFrame:
        """The data, with at least the columns that these expressions read."""
        frame: pl.LazyFrame = self.data.lazy()
        return frame

    def is_expression(self, given: object) -> bool:
        return isinstance(given, pl.Expr)

    def title(self, given: Any) -> str:
        if isinstance(given, pl.Expr):
            return self._frame([given]).select(given).collect_schema().names()[0]
        return super().title(given)

    def type_of(self, argument: str, given: Any) -> DataType:
        if isinstance(given, str) and type(self) is PolarsSource:
            return data_type(self._schema[given])
        try:
            expression = as_expression(given)
            dtypes = self._frame([expression]).select(expression).collect_schema().dtypes()
        except pl.exceptions.PolarsError as error:
            problem = str(error).partition("\n")[0]
            raise ValueError(f"dfmetrics: cannot compute {argument}: {problem}") from error
        if len(dtypes) != 1:
            raise ValueError(f"dfmetrics: {argument} gives {len(dtypes)} columns; list each alone")
        if not self.in_memory:
            refuse_unseeded(argument, expression)
        return data_type(dtypes[0])

    def own_type(self, given: Any) -> pl.DataType:
        """Polars' type of a column that has been asked for."""
        expression = as_expression(given)
        return self._frame([expression]).select(expression).collect_schema().dtypes()[0]

    def read(self) -> FrameTable:
        columns = [as_expression(given).alias(ours) for ours, given in self.inputs.items()]
        tests = [] if self.condition is None else [as_expression(self.condition)]
        frame = self._frame(columns + tests)
        frame = frame.filter(tests) if tests else frame
        # `select` alone would give one row if every expression were a constant.
        if not all(isinstance(given, str) for given in self.inputs.values()):
            frame, columns = frame.with_columns(columns), [pl.col(list(self.inputs))]
        frame = frame.select(columns)
        if self.in_memory:
            self._rows = _with_sorted_flags(frame.collect())
            frame = self._rows.lazy()
        return FrameTable(frame, list(self.inputs), self.names)

    def shows(self, test: Term) -> bool:
        if self._rows is None or not set(column_names(test)) <= set(self.inputs):
            return False
        first = FrameTable(self._rows.head(SAMPLE_ROWS).lazy(), list(self.inputs), self.names)
        return not first.where(test).frame.collect().is_empty()

    def rough_sizes(self, columns: Sequence[str], *, quickly: bool = False) -> dict[str, int]:
        if self._rows is None or self._rows.is_empty():
            return {}
        size = min(SAMPLE_ROWS, self._rows.height)
        sample = self._rows.select(columns).sample(size, with_replacement=True, seed=0)
        return {name: sample[name].n_unique() for name in columns}

    def with_keys(self, rows: FrameTable, keys: Mapping[str, Term]) -> Any:
        """An eager frame holds them, so that they are computed once."""
        table = rows.add(keys)
        return computed(table) if self.in_memory else table

    def finish(self, table: FrameTable, titles: Mapping[str, str], order: Sequence[str]) -> Any:
        plan = table.finish(titles, order)
        return self._converted(collected(plan), titles) if self.in_memory else plan

    def rows(self, table: FrameTable) -> Any:
        # Not by `finish`, which would turn NULL into NaN for pandas.
        return rows_of(table, table.columns)

    def _converted(self, result: pl.DataFrame, titles: Mapping[str, str]) -> Any:
        return result


class _Converted(PolarsSource):
    """Data of another library, of which only the columns that are used are converted."""

    def __init__(self, data: Any, column_names: Sequence[str]) -> None:
        super().__init__(data, column_names)
        self._series: dict[str, pl.Series] = {}

    def _frame(self, expressions: Sequence[pl.Expr]) -> pl.LazyFrame:
        known = self.column_names or []
        by_pattern = any(each.meta.has_multiple_outputs() for each in expressions)
        roots = {name for each in expressions for name in each.meta.root_names()}
        used = [name for name in known if by_pattern or name in roots] or known[:1]
        for name in used:
            if name not in self._series:
                self._series[name] = self._convert(name)
        return pl.LazyFrame({name: self._series[name] for name in used})

    def _convert(self, name: str) -> pl.Series:
        return pl.Series(self.data[name])


class ArrowSource(_Converted):
    def __init__(self, data: Any) -> None:
        super().__init__(data, data.column_names)

    def _converted(self, result: pl.DataFrame, titles: Mapping[str, str]) -> Any:
        return result.to_arrow()


class PandasSource(_Converted):
    def __init__(self, data: Any) -> None:
        super().__init__(data.rename(columns=str), list(map(str, data.columns)))

    def _categories(self, name: object) -> Any:
        """Those of a categorical column, which becomes an Enum unless they are numbers."""
        categories = getattr(self.data[name].dtype, "categories", None)
        return None if categories is None or categories.dtype.kind in "biuf" else categories

    def _convert(self, name: str) -> pl.Series:
        column, categories = self.data[name], self._categories(name)
        if categories is None:
            return pl.from_pandas(column.to_frame()).to_series()
        texts = list(map(str, categories))
        # Only an ordered one says how its classes rank.
        dtype = pl.Enum(texts) if column.dtype.ordered else pl.Categorical()
        return pl.Series(texts, dtype=dtype).gather(
            pl.Series(column.cat.codes.to_numpy()).replace(-1, None)
        )

    def _converted(self, result: pl.DataFrame, titles: Mapping[str, str]) -> Any:
        frame = result.to_pandas()
        for title, ours in titles.items():
            column, given = result[title], self.inputs.get(ours)
            if isinstance(given, str) and (categories := self._categories(given)) is not None:
                originals = dict(zip(map(str, categories), categories, strict=True))
                frame[title] = (
                    frame[title].astype(object).map(originals).astype(self.data[given].dtype)
                )
            elif column.dtype.is_integer() and column.has_nulls():
                # As floats, large ids would merge.
                frame[title] = column.to_pandas(use_pyarrow_extension_array=True).convert_dtypes()
        return frame


def as_expression(given: Any) -> pl.Expr:
    if isinstance(given, Sql):
        return pl.sql_expr(given.text)
    return given if isinstance(given, pl.Expr) else named(given)


def _with_sorted_flags(frame: pl.DataFrame) -> pl.DataFrame:
    """Polars groups by a sorted key without hashing, but only if it is told."""
    keys = frame.select(cs.integer() | cs.string())
    return frame.with_columns(
        key.set_sorted() for key in keys if not key.has_nulls() and key.is_sorted()
    )
