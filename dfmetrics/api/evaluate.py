"""`evaluate`: many metrics for several models and slices."""

from __future__ import annotations

from typing import Any, Unpack, cast, overload

from dfmetrics.api.layout import Layout, Line, row_counts
from dfmetrics.api.question import Question
from dfmetrics.api.request import Request
from dfmetrics.api.specs import Metrics
from dfmetrics.api.units import kept_by, refuse_unsound_interval, sample
from dfmetrics.backends.engines import source_of
from dfmetrics.formulas.options import constant
from dfmetrics.hints import Data, Frame
from dfmetrics.ir.terms import lift
from dfmetrics.plan.names import distinct_names
from dfmetrics.plan.table import Table
from dfmetrics.stats.intervals import interval


@overload
def evaluate(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    ci: float | None = None,
    **request: Unpack[Request],
) -> Frame: ...
@overload
def evaluate(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    ci: float | None = None,
    **request: Any,
) -> Frame: ...
def evaluate(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    ci: float | None = None,
    **request: Any,
) -> Frame:
    """Many metrics for several models and slices, planned together in the engine that has the data.

    The result has a row per group and model: the `by` columns, `model`, `n`, `n_dropped` and a
    column per metric. It is the same kind of object as `data`, and lazy if that is.

    Args:
        data: A Polars DataFrame or LazyFrame, DuckDB relation, PyArrow table, pandas frame, Spark
            DataFrame or `dm.table`.
        metrics: Names such as "mae", "ndcg@10" and "pinball_loss(alpha=0.9)", functions such as
            `dm.mae` and `functools.partial(dm.ndcg, k=10)`, or a dict from titles to these.
        ci: A confidence level such as 0.95. Each metric gains a `_low` and a `_high` column.
        **request: `y_true` is the truth, and `y_pred` or `y_score` one column per model. A
            metric's other columns go by their own names, such as `scale` or `relevance`. A column
            is a name, `dm.sql(...)` or the engine's own expression, and a dict gives titles.
            `where` keeps only some rows. `by` lists the columns to group by, or is a list of such
            lists. `overall=True` adds the ungrouped row. `min_size` leaves out smaller slices.
            `threshold` turns scores into labels. `weight`, `tiebreak`, `pos_label` and `labels` go
            to the metrics that take them. `task` picks the usual metrics. `per`, or `query` in
            ranking, scores each unit and averages them, weighted by the sum of any `per_weight`.
            Where rows are not independent, `cluster` names the unit of an interval, and `serial`
            the time along which errors are correlated. `every`, such as "1d", gives a row per
            period of the column `time`, and `window`, such as "28d", adds the periods before it.
    """
    return cast(Frame, evaluation(Question(source_of(data), metrics, request), ci))


def evaluation(question: Question, ci: float | None) -> Any:
    level = None if ci is None else confidence(question, ci)
    for argument in {"cluster", "serial"} & question.request.keys() if ci is None else ():
        raise ValueError(f"dfmetrics: {argument} changes only intervals; pass ci as well")
    ends = [""] if ci is None else ["", "_low", "_high"]
    titles = metric_titles([spec.title for spec in question.specs], [ends] * len(question.specs))
    layout = Layout.of(question)

    def plan(keys: list[str]) -> list[Table]:
        measures = [measure for model in question.models for measure in model.measures]
        table, formulas, cluster = sample(question, layout.sampled, keys, measures)
        lines: list[Line] = []
        for model in question.models:
            own, formulas = formulas[: len(titles)], formulas[len(titles) :]
            line = {"model": lift(model.name)} | row_counts(kept_by(own))
            for names, spec, formula in zip(titles, question.specs, own, strict=True):
                if level is None:
                    values = [formula.result(builtins=layout.has_builtins)]
                else:
                    values = interval(formula, spec.metric.scale, level, cluster)
                line |= dict(zip(names, values, strict=True))
            lines.append(line)
        return [layout.lines(table, keys, lines)]

    return layout.finish(layout.groupings(plan))


def confidence(question: Question, ci: float) -> float:
    for measure in question.models[0].measures:
        refuse_unsound_interval(measure, per_unit=question.per is not None)
    return constant(ci, "ci", "(0, 1)")


def metric_titles(titles: list[str], ends: list[list[str]]) -> list[list[str]]:
    """Each metric's columns, one for each of its `ends`.

    A title that is also one of our own columns gets a suffix.
    """
    distinct = distinct_names(["model", "n", "n_dropped"], titles)
    columns = [[title + end for end in own] for title, own in zip(distinct, ends, strict=True)]
    names = [name.lower() for each in columns for name in each]
    for name in (name for name in names if names.count(name) > 1):
        raise ValueError(f"dfmetrics: {name!r} is a title and the end of an interval; change it")
    return columns
