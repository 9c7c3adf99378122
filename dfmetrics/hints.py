"""The types in public signatures. Importing them loads no engine."""

from __future__ import annotations

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeAlias, TypeVar, Union

__all__ = ["By", "ColumnLike", "Columns", "Data", "Frame", "Gives", "Sql", "duckdb", "pl", "sql"]


class _LazyModule:
    """Stands for a module until something, such as `typing.get_type_hints`, looks into it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        return getattr(importlib.import_module(self._name), attribute)


if TYPE_CHECKING:
    import duckdb
    import polars as pl
else:
    duckdb, pl = _LazyModule("duckdb"), _LazyModule("polars")


@dataclass(frozen=True)
class Sql:
    """Text that is passed to the engine as SQL."""

    text: str


def sql(text: str) -> Sql:
    """SQL in the dialect of whichever engine has the data: an expression, or a whole query.

    It is passed through as it is, so never build it from text that you do not trust. A plain
    string, in contrast, is always a name.
    """
    if not isinstance(text, str) or not text.strip():
        raise ValueError('dfmetrics: sql takes the text of SQL, such as "price * units"')
    return Sql(text)


class Table(Protocol):
    """A Polars, pandas or Spark frame, a PyArrow table or a DuckDB relation."""

    @property
    def columns(self) -> Any: ...


class Expression(Protocol):
    """A Polars expression or a Spark column."""

    def alias(self, name: str, /) -> Any: ...


if TYPE_CHECKING:
    import typing_extensions

    # Files give a Polars frame.
    Frame = typing_extensions.TypeVar("Frame", bound=Table, default=pl.DataFrame)
else:
    Frame = TypeVar("Frame", bound=Table)


class Gives(Generic[Frame]):
    """Data that is not itself a frame, and whose results are of this kind."""


# What a report reads. The result is a `Frame`.
Data: TypeAlias = Union[Frame, Gives[Frame]]  # noqa: UP007
ColumnLike: TypeAlias = str | Sql | Expression
# One column, several, or several by title.
Columns: TypeAlias = ColumnLike | Sequence[ColumnLike] | Mapping[str, ColumnLike]
# One grouping, or a list of them.
By: TypeAlias = Columns | Sequence[Columns] | None
