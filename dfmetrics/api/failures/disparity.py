"""`disparity`: each group against a reference group."""

from __future__ import annotations

import typing
from collections.abc import Mapping
from typing import Any, Unpack, cast, overload

from dfmetrics.api.evaluate import confidence
from dfmetrics.api.failures.arguments import refuse_arguments
from dfmetrics.api.failures.gaps import Estimate, gaps
from dfmetrics.api.layout import Layout, Line, row_counts
from dfmetrics.api.question import Question
from dfmetrics.api.request import Request
from dfmetrics.api.specs import Metrics
from dfmetrics.api.units import kept_by, sample
from dfmetrics.backends.engines import source_of
from dfmetrics.errors import unknown
from dfmetrics.formulas.metric import Scale
from dfmetrics.formulas.options import choice
from dfmetrics.hints import Data, Frame
from dfmetrics.ir.functions import all_of, checked, coalesce, misuse, present, when
from dfmetrics.ir.labels import text_key
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import NULL, Column, Literal, Term, lift
from dfmetrics.plan.table import Frame as WindowFrame
from dfmetrics.plan.table import Marks, Table, WindowColumn
from dfmetrics.stats.evidence import Evidence, evidence
from dfmetrics.stats.intervals import Level, ends
from dfmetrics.stats.verdicts import Adjustment, adjusted


@overload
def disparity(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    reference: object = None,
    ci: float = 0.95,
    adjust: Adjustment | None = None,
    **request: Unpack[Request],
) -> Frame: ...
@overload
def disparity(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    reference: object = None,
    ci: float = 0.95,
    adjust: Adjustment | None = None,
    **request: Any,
) -> Frame: ...
def disparity(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    reference: object = None,
    ci: float = 0.95,
    adjust: Adjustment | None = None,
    **request: Any,
) -> Frame:
    """Each group's metrics against those of a reference group, as differences and ratios.

    The result has a row per group, model and metric: the `by` columns, `model`, `metric`, `n`,
    `value`, `reference`, `difference` (value - reference), `low`, `high`, `ratio`, `ratio_low`,
    `ratio_high` and `p_value`. The reference group's own rows differ by exactly 0, with no p-value.

    Args:
        data: As in `evaluate`.
        metrics: As in `evaluate`.
        reference: The group's value of `by`, a tuple of them, or a dict from columns to values, in
            which None is NULL. It is the largest of the groups that fit, and by default of all.
        ci: The confidence level of the intervals.
        adjust: As in `compare`: adjusts each metric's p-values for the groups and models.
        **request: As in `evaluate`. `by` names the groups.
    """
    remedies = {"overall": "each group is compared with reference"}
    refuse_arguments("disparity", request, remedies)
    question = Question(source_of(data), metrics, request)
    if not all(question.groupings):
        raise ValueError("dfmetrics: disparity compares groups; pass by, the column of them")
    level = confidence(question, ci)
    choice(adjust, "adjust", *typing.get_args(Adjustment), optional=True)
    return cast(Frame, _disparities(question, _wanted(question, reference), level, adjust))


def _wanted(question: Question, reference: object) -> dict[str, object]:
    """The reference's value in each column that has one, by title."""
    titles = list({title: None for grouping in question.groupings for title in grouping})
    if reference is None:
        return {}
    if isinstance(reference, Mapping):
        for title in reference.keys() - set(titles):
            raise unknown("reference column", title, titles)
        return dict(reference)
    values = reference if isinstance(reference, list | tuple) else [reference]
    if len(values) != len(titles):
        raise ValueError(
            f"dfmetrics: reference must have a value for each column of by ({', '.join(titles)}); "
            "pass a tuple of them, or a dict of some"
        )
    return dict(zip(titles, values, strict=True))


def _disparities(
    question: Question, wanted: Mapping[str, object], level: float, adjust: Adjustment | None
) -> Any:
    rows, specs = question.read(), question.specs
    layout = Layout(question, rows)
    scales = list(dict.fromkeys(spec.metric.scale for spec in specs))

    def plan(keys: list[str]) -> list[Table]:
        measures = [measure for model in question.models for measure in model.measures]
        table, formulas, cluster = sample(question, rows, keys, measures)
        lines: list[Line] = []
        for number, formula in enumerate(formulas):
            model, spec = question.models[number // len(specs)], specs[number % len(specs)]
            line = {"model": lift(model.name), "metric": lift(spec.title)}
            line |= {"n": row_counts(kept_by([formula]))["n"], "group_size": ALL_ROWS.sum(1)}
            line |= {"scale": lift(scales.index(spec.metric.scale))}
            lines.append(line | evidence(formula, spec.metric.scale, cluster)._asdict())
        return [layout.lines(table, keys, lines)]

    table = layout.groupings(plan)
    names = layout.names
    family = [layout.line, *[layout.grouping] * question.sliced]
    table, is_reference = _with_reference(table, layout, family, wanted)
    found = Evidence(*(Column(names[field]) for field in Evidence._fields))
    shown = {title: names[title] for title in ("model", "metric", "n")}
    keep = [*layout.keys.values(), *family, *[layout.slice] * question.sliced, *shown.values()]
    table, gap = gaps(
        table,
        keep=list(dict.fromkeys(keep)),
        family=family,
        is_reference=is_reference,
        estimate=lambda level: _estimate(found, scales, Column(names["scale"]), level),
        level=level,
    )
    final = {title: table.fresh(f"final_{title}") for title in gap._fields}
    table = table.add(dict(zip(final.values(), gap, strict=True)))
    if adjust is not None:
        table, p_value = adjusted(table, [shown["metric"]], Column(final["p_value"]), adjust)
        final["p_value"] = table.fresh("adjusted_p_value")
        table = table.add({final["p_value"]: p_value})
    layout.names = shown | final
    return layout.finish(table)


def _estimate(found: Evidence, scales: list[Scale], scale_number: Term, level: Level) -> Estimate:
    """Each row's interval is that of its metric's scale."""
    low, high = ends(found, scales[0], level)
    for number, scale in enumerate(scales[1:], 1):
        its_low, its_high = ends(found, scale, level)
        is_its = scale_number.eq(number)
        low, high = when(is_its, its_low, low), when(is_its, its_high, high)
    return Estimate(found.value, low, high)


def _with_reference(
    table: Table, layout: Layout, family: list[str], wanted: Mapping[str, object]
) -> tuple[Table, Term]:
    """The table, and the test of its reference groups. It fails if none fits what is wanted."""
    tests = []
    for number, grouping in enumerate(layout.question.groupings):
        test = all_of(_is(column, wanted[t]) for t, column in grouping.items() if t in wanted)
        tests.append(test | Column(layout.grouping).ne(number) if layout.question.sliced else test)
    size, rank, fitting = map(Column, map(table.fresh, ("fit_size", "fit_rank", "fit_count")))
    table = table.add({size.name: when(all_of(tests), Column(layout.names["group_size"]), NULL)})
    by = [size.name, *dict.fromkeys(layout.keys.values())]
    table = table.ordered(
        family, by, {rank.name: WindowColumn(WindowFrame.RANK)}, Marks(few_rows=True)
    )
    if wanted:
        spelt = " and ".join(f"{title} = '{value}'" for title, value in wanted.items())
        smaller = ", or lower min_size" if layout.question.min_size else ""
        message = f"reference names no group: none has {spelt}; spell it as the data does{smaller}"
        table = table.with_totals(family, {fitting.name: ALL_ROWS.sum(1, present(size))})
        table = table.where(~checked([misuse(fitting.eq(0), message)]))
    return table, rank.eq(1)


def _is(column: Column, value: object) -> Term:
    """By their spelling, so that 1 finds 1.0 and "1", and a date its own text."""
    if value is None:
        return ~present(column)
    spelt = Literal(str(value))
    if not isinstance(value, str) and str(value).lower() in ("true", "false"):
        spelt = Literal(str(value).lower())
    return coalesce(text_key(column, spelt).eq(text_key(spelt, column)), False)
