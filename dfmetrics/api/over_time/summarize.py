"""`summarize`: the totals from which metrics can be read later, for any union of their rows."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack, cast, overload

from dfmetrics.api.findings import refusing
from dfmetrics.api.layout import key_titles
from dfmetrics.api.over_time import columns, notation
from dfmetrics.api.over_time.definitions import Definition, Entry
from dfmetrics.api.over_time.restoring import Restored
from dfmetrics.api.over_time.statistics import Statistics, keeps_spelling, label_columns
from dfmetrics.api.over_time.writing import Writer
from dfmetrics.api.periods import periods_of
from dfmetrics.api.question import Measure, Question
from dfmetrics.api.request import Request
from dfmetrics.api.specs import Metrics
from dfmetrics.api.units import kept_by, refuse_unsound_interval
from dfmetrics.api.whole_input import findings
from dfmetrics.backends.engines import source_of
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.metric import REQUIRED
from dfmetrics.formulas.options import given
from dfmetrics.hints import Data, Frame
from dfmetrics.ir.datatypes import STRING
from dfmetrics.ir.functions import all_of
from dfmetrics.ir.labels import is_text
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import FALSE, TRUE, Column, Literal, Term, lift
from dfmetrics.metrics.catalogue import METRICS
from dfmetrics.plan.names import Names
from dfmetrics.plan.states import Unmergeable
from dfmetrics.stats.influence import influence

_OF_ROLLUP = ("ci", "window", "overall", "min_size")
_OF_UNITS = ("per", "query", "history", "cluster", "serial")
# The statistics that an interval needs are the same at any level.
_ANY_LEVEL = 0.95


@overload
def summarize(
    data: Data[Frame], metrics: Metrics | None = None, **request: Unpack[Request]
) -> Frame: ...
@overload
def summarize(data: Data[Frame], metrics: Metrics | None = None, **request: Any) -> Frame: ...
def summarize(data: Data[Frame], metrics: Metrics | None = None, **request: Any) -> Frame:
    """A small table of totals, from which `rollup` gives these metrics and their intervals.

    Its size does not grow with the rows. Stack two summaries to merge them, and filter one by its
    `by` columns or its period. Its other columns start with `dm_`; later releases read them.

    Args:
        data: As in `evaluate`.
        metrics: As in `evaluate`. One that cannot be merged, such as a median, is refused.
        **request: As in `evaluate`. `by`, and `time` with `every`, give the finest groups that
            you will ask for. `ci`, `window`, `overall` and `min_size` belong to `rollup`.
    """
    _check_arguments(request)
    request = {name: value for name, value in request.items() if name != "ci"}
    question = Question(source_of(data), metrics, request)
    if question.sliced:
        raise ValueError("dfmetrics: summarize takes one list in by; pass the groupings to rollup")
    periods = periods_of(question.source, request.get("time"), request.get("every"))
    titles = key_titles(question.groupings, periods)
    for title in (title for title in titles if title.lower() in columns.ALL):
        raise ValueError(
            f"dfmetrics: by has {title!r}, which is a summary's own column; retitle it"
        )
    rows, keys = question.read(), list(dict.fromkeys(titles.values()))

    writer = Writer(question.source, rows)
    entries = [_add(writer, m.name, measure) for m in question.models for measure in m.measures]
    for model in question.models:
        used = kept_by([measure.formula() for measure in model.measures])
        writer.add_count(columns.USED, used, {columns.MODEL: model.name})
    definition = Definition(entries, [(periods.title, periods.every)] if periods else [])
    writer.add_count(columns.ROWS, TRUE, {columns.DEFINITION: definition.text()})

    # A day may well lack a class, so whether the labels make sense is for `rollup` to say.
    of_scores = [m for model in question.models for m in model.measures]
    of_scores = [replace(m, options={}) for m in of_scores if not m.metric.predicted_labels]
    table = refusing(writer.table(keys), findings(rows, of_scores, {}))
    order = [*keys, *(writer.ours[name] for name in columns.IDENTITY)]
    return cast(Frame, question.source.finish(table, titles | writer.ours, order))


def _check_arguments(request: Mapping[str, Any]) -> None:
    for name in (name for name, value in request.items() if value is not None):
        if name in _OF_ROLLUP and request[name] is not False:
            raise ValueError(f"dfmetrics: summarize takes no {name}; pass it to rollup")
        if name in _OF_UNITS:
            raise ValueError(
                f"dfmetrics: {name} cannot be summarised, since it joins rows that may lie in "
                "several parts; use evaluate, with window if you need one"
            )


def _add(writer: Writer, model: str, measure: Measure) -> Entry:
    # One column in two roles must not make two statistics one.
    if len(set(measure.columns.values())) < len(measure.columns):
        own = {name: writer.column(name, column) for name, column in measure.columns.items()}
        measure = replace(measure, columns=own)
    formula = measure.formula()
    level = _ANY_LEVEL if _has_interval(measure, formula) else None
    try:
        statistics = Statistics(measure, formula, writer.rows.names, level)
        entry = _entry(model, measure, [*statistics.totals, columns.HAS_NAN])
        _check_restorable(entry, level)
    except Unmergeable as error:
        raise ValueError(
            f"dfmetrics: {measure.title} cannot be summarised, since no totals of parts give that "
            "of the whole; use evaluate, with window if you need one"
        ) from error
    writer.add_measure(model, measure, formula, statistics)
    return entry


def _has_interval(measure: Measure, formula: Formula) -> bool:
    try:
        refuse_unsound_interval(measure, per_unit=False)
        influence(formula)
    except ValueError:
        return False
    return True


def _entry(model: str, measure: Measure, statistics: list[str]) -> Entry:
    metric, labels = measure.metric, label_columns(measure)
    defaults = {name: x for name, x in metric.options.items() if x is not REQUIRED}
    options = {name: _constant(given(x)) for name, x in (defaults | {**measure.options}).items()}
    spelt = [measure.columns[name] for name in labels.values() if keeps_spelling(measure, name)]
    if all_of(map(is_text, spelt)) is FALSE:
        options |= {n: _as_stored(options[n]) for n in options.keys() & {"pos_label", "labels"}}
    is_ours = METRICS.get(metric.name) is metric
    return Entry(
        model=model,
        title=measure.title,
        name=metric.name,
        options=json.loads(json.dumps(options)),
        threshold=_constant(measure.threshold),
        weighted="weight" in measure.columns,
        labels=labels,
        formula=None if is_ours else notation.written(metric, options),
        statistics=statistics,
    )


def _constant(term: Term) -> Any:
    assert isinstance(term, Literal)
    return term.value


def _as_stored(label: object) -> object:
    """Text such as "1.0" that names a number, spelt as that number is in the summary."""
    if isinstance(label, tuple):
        return tuple(map(_as_stored, label))
    return _constant(lift(label).apply(Op.PLAIN_TEXT)) if isinstance(label, str) else label


def _check_restorable(entry: Entry, level: float | None) -> None:
    """The entry alone must lead back to the same statistics, or they could never be read."""
    stored = {name: Column(name, STRING) for name in columns.ALL}
    try:
        restored = Restored(entry, stored, Names(), level)
    except Unmergeable:
        raise
    except ValueError as error:
        problem = str(error).removeprefix("dfmetrics: ")
        raise ValueError(
            f"dfmetrics: a summary keeps the labels of {entry.title} as text, so {problem}"
        ) from error
    if {*restored.statistics.totals, columns.HAS_NAN} != set(entry.statistics):
        raise Unmergeable(f"the statistics of {entry.title} depend on its columns' types")
