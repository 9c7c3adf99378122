"""Retrieval runs against their judgments, by trec_eval's conventions."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from dfmetrics._core.algebra import ONE, Term, apply, column, lift, present, when
from dfmetrics._core.formula import Formula
from dfmetrics._core.inputs import number
from dfmetrics._reports import layout
from dfmetrics._reports.plan import Planner
from dfmetrics._reports.request import TASKS, Report
from dfmetrics._reports.sources import Source, distinct_names, source_of
from dfmetrics._reports.specs import Metrics, Spec, parse_all
from dfmetrics._reports.table import Table, aggregate
from dfmetrics.api.run_files import read_qrels, read_run

# The judgments and the runs are stacked into these columns. Part 0 is the judgments.
STACKED = QUERY, DOC, PART, GRADE, SCORE = "query_id", "doc_id", "part", "grade", "points"


def documents(stacked: Table, runs: int) -> Table:
    """A row per document of each judged query: QUERY, DOC, `amount_0` its grade, and its scores."""
    query, doc, part = column(QUERY), column(DOC), column(PART)
    totals, refusals = {}, []
    for i in range(runs + 1):
        kind, role, name = ("run", "score", SCORE) if i else ("judgments", "relevance", GRADE)
        amount = Formula.of(number(column(name), role))
        stacked = stacked.where(~amount.screen(amount.value)[0])
        totals[f"amount_{i}"] = aggregate("max", amount.value, part.eq(i))
        totals[f"rows_{i}"] = aggregate("sum", ONE, part.eq(i))
        rows = column(f"rows_{i}")
        unnamed = (rows > 0) & ~(present(query) & present(doc))
        missing = f"dfmetrics: a row of the {kind} has no query or no doc; drop or fix it"
        twice = _joined("dfmetrics: document ", doc, " is twice in query ", apply("text", query))
        twice = _joined(twice, f" of the {kind}; keep one of its rows")
        refusals.append(apply("refuse", unnamed | (rows > 1), when(unnamed, missing, twice)))

    table = stacked.group([QUERY, DOC], totals)
    for refusal in refusals:
        table = table.where(refusal)
    queries = table.group([QUERY], {"judgments": aggregate("sum", column("rows_0"))})
    table = table.join(queries, [QUERY]).where(column("judgments") > 0)
    return table.select([QUERY, DOC, *(f"amount_{i}" for i in range(runs + 1))])


def _joined(first: Term | str, *others: Term | str) -> Term:
    return apply("concat", first, _joined(*others)) if others else lift(first)


class _Documents(Source):
    """The table of documents, standing in for the user's data."""

    # The table's column for each name that a report may ask for.
    ours: Mapping[str, str]

    def __init__(self, runs: Sequence[Any], qrels: Any, names: Mapping[str, str]) -> None:
        inputs = [(qrels, "relevance", read_qrels), *((run, "score", read_run) for run in runs)]
        parts = []
        for data, role, read in inputs:
            is_file = isinstance(data, str | os.PathLike)
            source = source_of(read(data) if is_file else data)
            roles = {QUERY: "query", DOC: "doc", GRADE if role == "relevance" else SCORE: role}
            columns = {
                ours: r if is_file else source.require(r, names[r]) for ours, r in roles.items()
            }
            parts.append((source, columns))
        # The result is of the run's kind, unless that was a file.
        lead = parts[0 if isinstance(runs[0], str | os.PathLike) else 1][0]
        if any(type(source) is not type(lead) for source, _ in parts):
            raise TypeError(
                "dfmetrics: run and qrels must be in one engine; "
                "for DuckDB, pass a file as con.from_arrow(dm.read_run(path).to_arrow())"
            )
        self.source = lead.stacked(parts, STACKED, as_text=DOC, number=PART)
        self.table = documents(self.source.read({name: name for name in STACKED}), len(runs))

    def read(self, columns: Mapping[str, str]) -> Table:
        return self.table.select(
            [], {ours: column(self.ours[theirs]) for ours, theirs in columns.items()}
        )

    def finish(self, table: Any, names: Mapping[str, str], order: Sequence[str]) -> Any:
        return self.source.finish(table, names, order)


def _ranking_specs(metrics: Metrics | None) -> list[Spec]:
    specs = parse_all(TASKS["ranking"] if metrics is None else metrics)
    for spec in specs:
        if "tiebreak" not in spec.metric.optional_columns:
            raise ValueError(f"dfmetrics: {spec.title} does not score a run; name a ranking metric")
    return specs


def evaluate_run(
    run: Any,
    qrels: Any,
    metrics: Metrics | None = None,
    *,
    query: str = "query",
    doc: str = "doc",
    score: str = "score",
    relevance: str = "relevance",
) -> Any:
    """A row per judged query, with a column per ranking metric. MAP is the mean of `ap`.

    A judged query that the run lacks scores 0, and a query that nobody judged is left out. Ties
    are broken as in trec_eval, by descending document id. A document twice in a query is an error.

    Args:
        run: The path of a TREC run file, or a frame or DuckDB relation with a row per retrieved
            document. The result is of the same kind, and a Polars DataFrame for two files.
        qrels: The path of a TREC qrels file, or a frame or relation with a row per judgment.
        metrics: As in `evaluate`. The default is that of `task="ranking"`.
        query: The column of query ids in both.
        doc: The column of document ids in both.
        score: The run's column of scores.
        relevance: The judgments' column of grades.
    """
    specs = _ranking_specs(metrics)
    source = _Documents(
        [run], qrels, {"query": query, "doc": doc, "score": score, "relevance": relevance}
    )
    inputs = {"relevance": column("amount_0"), "score": column("amount_1"), "tiebreak": column(DOC)}
    scores = {
        f"metric_{i}": s.metric.formula(inputs | s.options).result() for i, s in enumerate(specs)
    }
    titles = distinct_names([query], (spec.title for spec in specs))
    table = Planner(source.table, [QUERY]).summarise(scores)
    return source.finish(table, {query: QUERY, **dict(zip(titles, scores, strict=True))}, [QUERY])


def compare_runs(
    runs: Mapping[str, Any],
    qrels: Any,
    metrics: Metrics | None = None,
    *,
    ci: float = 0.95,
    query: str = "query",
    doc: str = "doc",
    score: str = "score",
    relevance: str = "relevance",
) -> Any:
    """Each run against the first, paired query by query. The result is as in `compare`.

    `runs` maps a name to each run. The other arguments are as in `evaluate_run` and `compare`.
    """
    if not isinstance(runs, Mapping) or len(runs) < 2:
        raise ValueError("dfmetrics: runs must map names to two or more runs, the baseline first")
    _ranking_specs(metrics)
    source = _Documents(
        [*runs.values()],
        qrels,
        {"query": query, "doc": doc, "score": score, "relevance": relevance},
    )
    query, doc, grade = distinct_names(list(runs), ("query", "doc", "relevance"))
    amounts = {name: f"amount_{i}" for i, name in enumerate((grade, *runs))}
    source.ours = {query: QUERY, doc: DOC, **amounts}
    request = {
        "task": "ranking",
        "query": query,
        "tiebreak": doc,
        "relevance": grade,
        "score": [*runs],
    }
    report = Report(source, metrics, request)
    return layout.comparison(report, ci, None)
