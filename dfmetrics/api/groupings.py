"""From an argument that lists columns, such as `by`, to our columns under their titles."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from dfmetrics.backends.source import Source
from dfmetrics.ir.terms import Column

# Our column for each title.
Grouping = dict[str, Column]


class Titled(NamedTuple):
    title: str
    column: Column


def titled(source: Source, argument: str, given: Any) -> list[Titled]:
    """One column, a list of them, or a dict of them by title."""
    if isinstance(given, Mapping):
        return [Titled(str(title), source.column(argument, x)) for title, x in given.items()]
    found = []
    for each in given if isinstance(given, list | tuple) else [given]:
        if isinstance(each, Mapping):
            found += titled(source, argument, each)
        else:
            column = source.column(argument, each)
            found.append(Titled(source.title(each), column))
    by_title(argument, found)
    return found


def by_title(argument: str, columns: list[Titled]) -> Grouping:
    found: Grouping = {}
    for title, column in columns:
        if found.setdefault(title, column) is not column:
            raise ValueError(
                f"dfmetrics: two columns of {argument} are called {title!r}; pass a dict of titles"
            )
    return found


def grouping(source: Source, by: Any) -> Grouping:
    return by_title("by", titled(source, "by", [] if by is None else by))


def lists_several(by: Any) -> bool:
    return isinstance(by, list | tuple) and any(isinstance(each, list | tuple) for each in by)


def groupings(source: Source, by: Any, *, overall: bool = False) -> list[Grouping]:
    found = [grouping(source, each) for each in (by if lists_several(by) else [by])]
    by_title("by", [Titled(*item) for each in found for item in each.items()])
    return list({tuple(each): each for each in found + [{}] * overall}.values())
