"""`compare`: each model against the first."""

from __future__ import annotations

import typing
from typing import Any, Unpack, cast, overload

from dfmetrics.api.evaluate import confidence
from dfmetrics.api.layout import Layout, Line, row_counts
from dfmetrics.api.question import Question
from dfmetrics.api.request import Request
from dfmetrics.api.specs import Metrics
from dfmetrics.api.units import kept_by, sample
from dfmetrics.backends.engines import source_of
from dfmetrics.formulas.options import choice
from dfmetrics.hints import Data, Frame
from dfmetrics.ir.functions import text
from dfmetrics.ir.terms import Column, Term, lift
from dfmetrics.plan.table import Table
from dfmetrics.stats.intervals import paired
from dfmetrics.stats.verdicts import Adjustment, adjusted, gain, verdict


@overload
def compare(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    ci: float = 0.95,
    adjust: Adjustment | None = None,
    **request: Unpack[Request],
) -> Frame: ...
@overload
def compare(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    ci: float = 0.95,
    adjust: Adjustment | None = None,
    **request: Any,
) -> Frame: ...
def compare(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    ci: float = 0.95,
    adjust: Adjustment | None = None,
    **request: Any,
) -> Frame:
    """Each model against the first, paired on the rows that both predicted.

    The result has a row per group, challenger and metric: the `by` columns, `model`, `metric`,
    `baseline`, `value`, `difference` (value - baseline), `low`, `high`, `p_value`, `n`, `n_dropped`
    and `verdict`, which is "better", "worse" or "unclear".

    Args:
        data: As in `evaluate`.
        metrics: As in `evaluate`.
        ci: The confidence level of `low` and `high`. A verdict needs a p-value under 1 - `ci`.
        adjust: Adjusts each metric's p-values for the number of slices and challengers: "holm",
            "bonferroni", or "bh" for Benjamini and Hochberg's false discovery rate. The overall
            rows are adjusted apart.
        **request: As in `evaluate`. `y_pred` or `y_score` lists the baseline, then the challengers.
    """
    return cast(Frame, comparison(Question(source_of(data), metrics, request), ci, adjust))


def comparison(question: Question, ci: float, adjust: Adjustment | None) -> Any:
    level = confidence(question, ci)
    choice(adjust, "adjust", *typing.get_args(Adjustment), optional=True)
    if len(question.models) < 2:
        raise ValueError(
            "dfmetrics: a comparison needs two models; list the baseline's column first"
        )
    layout, (baseline, *challengers) = Layout.of(question), question.models

    def plan(keys: list[str]) -> list[Table]:
        tables, is_sliced = [], len(keys) > (layout.periods is not None)
        for number, model in enumerate(challengers):
            pairs = zip(baseline.measures, model.measures, strict=True)
            measures = [measure for pair in pairs for measure in pair]
            table, formulas, cluster = sample(question, layout.sampled, keys, measures, paired=True)
            lines: list[Line] = []
            for i, spec in enumerate(question.specs):
                old, new = formulas[2 * i : 2 * i + 2]
                test = paired(old, new, spec.metric.scale, level, cluster)
                line = {"model": lift(model.name), "metric": lift(spec.title)} | test
                line |= row_counts(kept_by([old, new]))
                line["gain"] = gain(test["baseline"], test["value"], spec.metric.scale.better)
                lines.append(line | {"family": lift(2 * i + is_sliced)})
            tables.append(layout.lines(table, keys, lines, number * len(lines)))
        return tables

    table = layout.groupings(plan)
    gained, family = Column(layout.names.pop("gain")), layout.names.pop("family")
    p_value: Term = Column(layout.names["p_value"])
    if adjust is not None:
        table, p_value = adjusted(table, [family], p_value, adjust)
    final = {"p_value": p_value, "verdict": text(verdict(gained, p_value, lift(level)))}
    layout.names |= {title: table.fresh(f"final_{title}") for title in final}
    return layout.finish(table.add({layout.names[title]: term for title, term in final.items()}))
