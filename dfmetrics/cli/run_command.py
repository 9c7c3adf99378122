"""The command that scores search runs."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import dfmetrics as dm
from dfmetrics.backends.duckdb.quoting import identifier
from dfmetrics.cli.columns import Kind
from dfmetrics.cli.commands import app
from dfmetrics.cli.delivery import Delivery
from dfmetrics.cli.engine import connect
from dfmetrics.cli.files import find_files
from dfmetrics.cli.options import (
    Adjust,
    Groups,
    Input,
    Level,
    MetricNames,
    Output,
    Overall,
    metric_names,
    one_grouping,
    with_shared_options,
)


@app.command()
@with_shared_options
def run(
    runs: Annotated[
        list[Path], Argument(exists=True, dir_okay=False, help="TREC runs, the baseline first.")
    ],
    qrels: Annotated[Path, Argument(exists=True, dir_okay=False, help="Their judgments.")],
    out: Output,
    metrics: MetricNames = None,
    per_query: Annotated[bool, Option("--per-query", help="Give a row per query.")] = False,
    ci: Level = None,
    adjust: Adjust = None,
    by: Groups = None,
    queries: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="A table of `query` and the --by columns."),
    ] = None,
    overall: Overall = False,
) -> None:
    """Score a TREC run, or compare several with the first, query by query."""
    delivery = Delivery(out, [*runs, qrels, *([queries] if queries else [])])
    names, groups = metric_names(metrics), one_grouping(by)
    if per_query and (len(runs) > 1 or groups or ci is not None):
        raise ValueError("--per-query is for one run, without --ci or --by; leave it out")
    if adjust and len(runs) == 1:
        raise ValueError("--adjust is for a comparison; name two or more runs")
    if len(set(runs)) < len(runs):
        raise ValueError("a run is named twice; name each once")
    if bool(groups) != bool(queries) or (overall and not groups):
        raise ValueError("slices of queries need both --by and --queries, which has its columns")
    with connect() as con:
        judged = con.from_arrow(dm.read_qrels(qrels).to_arrow())
        ranked = {str(path): con.from_arrow(dm.read_run(path).to_arrow()) for path in runs}
        slices: dict[str, Any] = {}
        if queries:
            with find_files(Input([str(queries)])) as files:
                known = files.loaded("--queries", dict.fromkeys(["query", *groups], Kind.KEY))
            slices = {"by": groups, "queries": con.from_arrow(known), "overall": overall}
        if len(runs) > 1:
            level = 0.95 if ci is None else ci
            scores = dm.compare_runs(ranked, judged, names, ci=level, adjust=adjust, **slices)
        else:
            scores = dm.evaluate_run(ranked[str(runs[0])], judged, names, ci=ci, **slices)
            if not (per_query or groups) and ci is None:
                means = [f"avg({name}) AS {name}" for name in map(identifier, scores.columns[1:])]
                scores = scores.aggregate(", ".join(["count(*) AS n", *means]))
        result = scores.to_arrow_table()
    delivery.send(result, groups)
