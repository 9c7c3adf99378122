"""Retrieval runs against their judgments, by trec_eval's conventions."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from dfmetrics.api.compare import comparison
from dfmetrics.api.documents import RunSource, Side
from dfmetrics.api.evaluate import evaluation
from dfmetrics.api.question import Question
from dfmetrics.api.request import TASKS
from dfmetrics.api.specs import Metrics, Spec, parse_all
from dfmetrics.hints import By, ColumnLike, Data, Frame
from dfmetrics.plan.names import distinct_names
from dfmetrics.plan.planner import Planner
from dfmetrics.stats.verdicts import Adjustment

# A file's path, or a dict from queries to dicts from documents to numbers.
Stored: TypeAlias = str | os.PathLike[str] | Mapping[Any, Mapping[Any, float]]


def ranking_specs(metrics: Metrics | None) -> list[Spec]:
    specs = parse_all(TASKS["ranking"] if metrics is None else metrics)
    for spec in specs:
        if not spec.metric.per_query:
            raise ValueError(f"dfmetrics: {spec.title} does not score a run; name a ranking metric")
    return specs


def evaluate_run(
    run: Data[Frame] | Stored,
    qrels: Data[Frame] | Stored,
    metrics: Metrics | None = None,
    *,
    ci: float | None = None,
    by: By = None,
    queries: Data[Frame] | None = None,
    overall: bool = False,
    query: ColumnLike = "query",
    doc: ColumnLike = "doc",
    score: ColumnLike = "score",
    relevance: ColumnLike = "relevance",
) -> Frame:
    """A row per judged query, with a column per ranking metric. MAP is the mean of `ap`.

    A judged query that the run lacks scores 0, and a query that nobody judged is left out. Ties
    are broken as in trec_eval, by descending document id. A document twice in a query is an error.

    Args:
        run: A frame or relation with a row per retrieved document, or what `read_run` takes: a
            file's path or a nested dict. The result is of the frame's kind, and otherwise Polars'.
        qrels: Likewise, with a row per judgment.
        metrics: As in `evaluate`. The default is that of `task="ranking"`.
        ci: Give the means over the queries instead, as `evaluate` does, with intervals.
        by: Give the means for each value of these columns of `queries`, or else of `qrels`.
        queries: A table of each query's id and attributes.
        overall: Give the means over all queries, beside those of any `by`.
        query: The column of query ids in both.
        doc: The column of document ids in both.
        score: The run's column of scores.
        relevance: The judgments' column of grades.
    """
    specs = ranking_specs(metrics)
    source = RunSource(
        Side(qrels, query, doc, relevance), [Side(run, query, doc, score)], by, queries
    )
    if ci is not None or by is not None or overall:
        # The means alone have no slice to tell from the overall row.
        request = source.request(["run"]) | {"overall": overall and by is not None}
        means: Frame = evaluation(Question(source, metrics, request), ci)
        return means
    inputs = {"relevance": source.grade, "score": source.scores[0], "tiebreak": source.doc}
    table = source.documents
    scores = {
        table.fresh(spec.title): spec.metric.formula(inputs | spec.options).result(
            builtins=table.has_builtins
        )
        for spec in specs
    }
    title = source.lead.title(query)
    titles = dict(zip(distinct_names([title], (spec.title for spec in specs)), scores, strict=True))
    table = Planner(table, [source.query.name]).summarise(scores)
    result: Frame = source.finish(table, {title: source.query.name} | titles, [source.query.name])
    return result


def compare_runs(
    runs: Mapping[str, Data[Frame] | Stored],
    qrels: Data[Frame] | Stored,
    metrics: Metrics | None = None,
    *,
    ci: float = 0.95,
    adjust: Adjustment | None = None,
    by: By = None,
    queries: Data[Frame] | None = None,
    overall: bool = False,
    query: ColumnLike = "query",
    doc: ColumnLike = "doc",
    score: ColumnLike = "score",
    relevance: ColumnLike = "relevance",
) -> Frame:
    """Each run against the first, paired query by query. The result is as in `compare`.

    `runs` maps a name to each run. The other arguments are as in `evaluate_run` and `compare`.
    """
    if not isinstance(runs, Mapping) or len(runs) < 2:
        raise ValueError("dfmetrics: runs must map names to two or more runs, the baseline first")
    ranking_specs(metrics)
    sides = [Side(run, query, doc, score) for run in runs.values()]
    source = RunSource(Side(qrels, query, doc, relevance), sides, by, queries)
    result: Frame = comparison(
        Question(source, metrics, source.request(list(runs)) | {"overall": overall}), ci, adjust
    )
    return result
