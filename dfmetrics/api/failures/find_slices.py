"""`find_slices`: the parts of the data in which a model is weak."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any, Unpack, cast, overload

from dfmetrics.api.evaluate import confidence
from dfmetrics.api.failures.arguments import check_searchable, refuse_arguments, refuse_split_units
from dfmetrics.api.failures.census import censuses
from dfmetrics.api.failures.conditions import as_sql
from dfmetrics.api.failures.features import feature
from dfmetrics.api.failures.scoring import Scorer
from dfmetrics.api.failures.search import Finding, Search, count_candidates
from dfmetrics.api.groupings import Titled, titled
from dfmetrics.api.question import Question
from dfmetrics.api.request import Request
from dfmetrics.api.specs import Metrics
from dfmetrics.backends.engines import source_of
from dfmetrics.backends.fetch import fetch
from dfmetrics.backends.source import Source
from dfmetrics.formulas.options import constant
from dfmetrics.hints import Columns, Data, Frame, Sql
from dfmetrics.ir.datatypes import INTEGER, STRING, Kind
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import Column
from dfmetrics.plan.table import Table

# A search is refused past either of these.
MOST_CANDIDATES, MOST_GROUPINGS = 100_000, 1_000
USUAL_MIN_SIZE = 30
_TITLES = (
    "slice",
    "condition",
    "n",
    "share",
    "value",
    "rest",
    "difference",
    "low",
    "high",
    "p_value",
)
_REMEDIES = {
    "by": "list those columns in features, or keep one group with where",
    "overall": "use evaluate for the score of all rows",
    "task": "name one metric",
}


@overload
def find_slices(
    data: Data[Frame],
    metric: Metrics,
    *,
    features: Columns,
    depth: int = 2,
    top: int = 10,
    bins: int = 5,
    ci: float = 0.95,
    **request: Unpack[Request],
) -> Frame: ...
@overload
def find_slices(
    data: Data[Frame],
    metric: Metrics,
    *,
    features: Columns,
    depth: int = 2,
    top: int = 10,
    bins: int = 5,
    ci: float = 0.95,
    **request: Any,
) -> Frame: ...
def find_slices(
    data: Data[Frame],
    metric: Metrics,
    *,
    features: Columns,
    depth: int = 2,
    top: int = 10,
    bins: int = 5,
    ci: float = 0.95,
    **request: Any,
) -> Frame:
    """The slices in which a model is worse than in the other rows, or worse than a baseline.

    The result has a row per finding, the weightiest first: `slice` in words, `condition` as SQL,
    the `n` rows that it selects, their `share` of all, `value`, `rest`, `difference` (value -
    rest), `low`, `high` and `p_value`. With two models, `value` is the challenger's and `baseline`
    stands in place of `rest`. The interval and the p-value allow for every slice that was tried. A
    slice that earlier findings explain is left out. The search runs at once, even on lazy data.

    Args:
        data: As in `evaluate`.
        metric: One metric that has an interval and a better side.
        features: The columns to slice by: names, `dm.sql(...)`, or a dict of them by title.
        depth: The most features in one slice.
        top: The most findings, up to 100.
        bins: The number of quantile ranges that numbers and times are cut into.
        ci: The least chance that a search finds nothing where no slice is weak.
        **request: As in `evaluate`. `y_pred` or `y_score` is one model, or the baseline and then
            the challenger. `min_size` is 30 unless it is given.
    """
    refuse_arguments("find_slices", request, _REMEDIES)
    question = Question(source_of(data), metric, request)
    source, level = question.source, confidence(question, ci)
    check_searchable(question)
    depth, top = _whole(depth, "depth", 1, 10), _whole(top, "top", 1, 100)
    bins, columns = _whole(bins, "bins", 2, 100), _columns(source, features)
    min_size = question.min_size if "min_size" in question.request else USUAL_MIN_SIZE
    sizes = range(1, depth + 1)
    combinations = sum(math.comb(len(columns), size) for size in sizes)
    _refuse_over(MOST_GROUPINGS, combinations, "combinations of features", "a smaller depth")

    rows = question.read()
    scorer = Scorer(question, rows)
    if (overall := scorer.overall(checks_input=True)) is None:
        raise ValueError(
            f"dfmetrics: {question.specs[0].title} is undefined, NaN or infinite on these rows, so "
            "no slice can be worse; see what evaluate says, and drop any bad rows with where"
        )
    refuse_split_units(question, rows, columns)
    counted = censuses(source, rows, [each.column for each in columns], bins, min_size)
    cut = [feature(*each, census, bins) for each, census in zip(columns, counted, strict=True)]
    cut = [each for each in cut if each.conditions]
    groupings = [each for size in sizes for each in itertools.combinations(cut, size)]
    candidates = count_candidates(groupings)
    _refuse_over(MOST_CANDIDATES, candidates, "slices", "fewer bins or a smaller depth")

    search = Search(scorer, overall, groupings, level, min_size)
    found = list(itertools.islice(search.findings(), top))
    return cast(Frame, _result(source, rows, found, "baseline" if scorer.paired else "rest"))


def _whole(value: object, name: str, low: int, high: int) -> int:
    number = constant(value, name, f"[{low}, {high}]")
    if not number.is_integer():
        raise ValueError(f"dfmetrics: {name} must be a whole number")
    return int(number)


def _refuse_over(limit: int, count: int, things: str, remedy: str) -> None:
    if count > limit:
        raise ValueError(
            f"dfmetrics: the search would try {count:,} {things}, and the limit is {limit:,}; "
            f"list fewer features, or ask for {remedy}"
        )


def _columns(source: Source, features: Columns) -> list[Titled]:
    columns = list({each.column: each for each in titled(source, "features", features)}.values())
    if not columns:
        raise ValueError("dfmetrics: features is empty; list the columns to slice by")
    for title, column in columns:
        if not isinstance(source.inputs[column.name], str | Sql):
            raise TypeError(
                f"dfmetrics: a condition is SQL, so the feature {title!r} cannot be an expression "
                f"of {source.engine}; write it as dm.sql(...), or add it as a column"
            )
        if column.dtype is None:
            raise ValueError(
                f"dfmetrics: find_slices needs the types of its features, which {source.engine} "
                "does not tell; load the rows into Polars or DuckDB"
            )
        if column.dtype.kind in (Kind.LIST, Kind.STRUCT):
            raise ValueError(
                f"dfmetrics: the feature {title!r} holds lists or structs; take one value out of it"
            )
    return columns


def _result(source: Source, rows: Table, found: Sequence[Finding], other: str) -> Any:
    """The findings as constants of the source's engine, so that the table is of its kind."""
    total, counts = rows.fresh("all_rows"), {rows.fresh("slice_rows"): each for each in found}
    sums = {name: ALL_ROWS.sum(1, each.test) for name, each in counts.items()}
    (counted,) = fetch(source, rows.group([], sums | {total: ALL_ROWS.sum(1)})) if found else [{}]
    titles = [other if title == "rest" else title for title in _TITLES]
    lines: list[tuple[Any, ...]] = [
        (words, as_sql(source, test), counted[name], counted[name] / counted[total], *outcome[:6])
        for name, (words, test, outcome) in counts.items()
    ]
    # With no finding, a blank line gives the columns their types.
    lines = lines or [("", "", *[0] * (len(titles) - 2))]
    place, names = rows.fresh("finding_number"), {t: rows.fresh(f"{t}_result") for t in titles}
    constants: dict[str, Sequence[float | str]] = {place: range(len(lines))}
    terms = {}
    for title, values in zip(titles, zip(*lines, strict=True), strict=True):
        # Each is cast, since SQL reads 0.0 as an integer.
        is_text = isinstance(values[0], str)
        column = Column(rows.fresh("given"), STRING if is_text else INTEGER)
        constants[column.name] = values
        cast_by = Op.TEXT if is_text else Op.INTEGER if title == "n" else Op.NUMBER
        terms[names[title]] = column.apply(cast_by)
    table = rows.constants(constants).add(terms).where(Column(place) < len(found))
    return source.finish(table, names, [place])
