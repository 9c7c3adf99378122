"""`drift`: reads its arguments, and lays out the result."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, cast

from dfmetrics.api.drift.plan import planned
from dfmetrics.api.drift.sides import Side
from dfmetrics.api.drift.slots import MOST_BINS
from dfmetrics.api.drift.steps import named, whole
from dfmetrics.api.drift.values import Feature, group_key, weighted
from dfmetrics.api.groupings import grouping, lists_several, titled
from dfmetrics.api.periods import periods_of
from dfmetrics.backends.engines import source_of
from dfmetrics.backends.source import Source
from dfmetrics.formulas.options import constant, count
from dfmetrics.hints import ColumnLike, Columns, Data, Frame
from dfmetrics.ir.datatypes import INTEGER, Kind
from dfmetrics.ir.functions import any_of, text
from dfmetrics.ir.terms import Column, lift
from dfmetrics.plan.copies import picked
from dfmetrics.plan.names import distinct_names


def drift(
    data: Data[Frame],
    reference: Data[Any],
    columns: Columns,
    *,
    by: Columns | None = None,
    time: ColumnLike | None = None,
    every: str | None = None,
    window: str | None = None,
    bins: int = 10,
    where: ColumnLike | None = None,
    weight: ColumnLike | None = None,
    reference_where: ColumnLike | None = None,
    reference_weight: ColumnLike | None = None,
    whole_reference: bool = False,
) -> Frame:
    """How far each column's distribution lies from the one that it has in a reference.

    The result has a row per group, period and column: the `by` columns, the period, `column`, `n`,
    `psi`, `js_distance` (base 2), `ks` (numbers only, within 0.001), `null_rate` and
    `reference_null_rate`. NULL and NaN are one more bin. Text may have 1,000 distinct values.

    Args:
        data: The current rows, as in `evaluate`. The result is of the same kind.
        reference: The rows to compare with, such as the training set, in the same engine.
        columns: Those to compare, which both tables have: names, expressions or a dict of titles.
        by: Compares each group with the same group of the reference.
        time: The time of each row of `data`. Every period is compared with the same reference.
        every: The length of a period, such as "1w", as in `evaluate`.
        window: Compares the rows of this trailing window, such as "28d", at each period.
        bins: Numbers fall into so many of the reference's quantiles, from 2 to 100.
        where: Keeps only some rows of `data`.
        weight: Each row's weight, in both tables.
        reference_where: Keeps only some rows of `reference`.
        reference_weight: The reference's weight, if it is not `weight`.
        whole_reference: Compares each group with all of the reference, which then needs no `by`
            columns.
    """
    count(bins, "bins")
    bins = int(constant(bins, "bins", f"[2, {MOST_BINS}]"))
    if lists_several(by):
        raise ValueError("dfmetrics: drift takes one grouping; pass by as one list of columns")
    source, other = source_of(data), source_of(reference, "reference")
    source.adopt("reference", other)
    features = _features(source, other, columns)
    groups = grouping(source, by)
    periods = periods_of(source, time, every, window)
    pairs = [] if whole_reference else _matched(other, by, groups)
    own_weight = None if weight is None else source.column("weight", weight)
    other_weight = _reference_weight(other, weight, reference_weight)
    source.keep_where(where)
    other.keep_where(reference_where)

    rows, own_weight = weighted(source.read(), own_weight, "weight")
    rows = rows.where(~any_of(feature.text_for_numbers for feature in features))
    known, other_weight = weighted(other.read(), other_weight, "the reference's weight")
    matched = {rows.fresh("group_key"): pair for pair in pairs}
    rows = rows.add({name: group_key(a, b) for name, (a, b) in matched.items()})
    known = known.add({name: group_key(b, a) for name, (a, b) in matched.items()})
    keys = {title: column.name for title, column in groups.items()}
    if periods is not None:
        if periods.title in keys:
            raise ValueError(f"dfmetrics: {periods.title!r} is the time; leave it out of by")
        keys[periods.title] = periods.start.name
    number = Column(rows.fresh("column_number"), INTEGER)
    own_groups = [*dict.fromkeys(keys.values()), *matched]
    in_polars = source.engine == "Polars"
    current = Side(rows, own_groups, number, own_weight, in_polars, source.in_memory, periods)
    past = Side(known, [*matched], number, other_weight, in_polars, other.in_memory)
    places = sorted(range(len(features)), key=lambda place: not features[place].is_number)
    features = [features[place] for place in places]
    table, names = planned(features, current, past, bins)

    table, (title, place) = named(
        table,
        column_title=text(picked(number, [lift(each.title) for each in features])),
        column_place=picked(number, list(map(whole, places))),
    )
    ours = {"column": title.name} | names
    titles = dict(zip(distinct_names(list(keys), ours), ours.values(), strict=True))
    order = [*dict.fromkeys(keys.values()), place.name]
    return cast(Frame, source.finish(table, keys | titles, order))


def _features(source: Source, other: Source, columns: Columns) -> list[Feature]:
    sides = zip(
        titled(source, "columns", columns), titled(other, "reference", columns), strict=True
    )
    features = {
        ours.title: Feature(ours.title, ours.column, theirs.column) for ours, theirs in sides
    }
    if not features:
        raise ValueError("dfmetrics: columns is empty; name the columns to compare")
    for title, feature in features.items():
        if {Kind.LIST, Kind.STRUCT} & {*feature.kinds}:
            raise ValueError(f"dfmetrics: column {title!r} holds lists or structs; unnest it")
    return list(features.values())


def _matched(other: Source, by: Any, groups: Mapping[str, Column]) -> list[tuple[Column, Column]]:
    """Each `by` column, with the reference's."""
    try:
        return list(zip(groups.values(), grouping(other, by).values(), strict=True))
    except ValueError as error:
        raise ValueError(
            "dfmetrics: reference lacks a column of by; add it, or pass whole_reference=True "
            "to compare each group with all of the reference"
        ) from error


def _reference_weight(other: Source, weight: Any, own: Any) -> Column | None:
    if own is not None:
        return other.column("reference_weight", own)
    try:
        return None if weight is None else other.column("weight", weight)
    except ValueError as error:
        raise ValueError(
            "dfmetrics: reference lacks the column of weight; pass reference_weight, "
            "which may be the SQL constant 1"
        ) from error
