"""The commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

import dfmetrics as dm
from dfmetrics.api.table_plans import per_class
from dfmetrics.api.to_sql import DialectName
from dfmetrics.backends.engines import source_of
from dfmetrics.cli import columns
from dfmetrics.cli.delivery import Delivery, print_bytes
from dfmetrics.cli.engine import connect, identifier, literal
from dfmetrics.cli.files import find_files
from dfmetrics.cli.options import (
    Adjust,
    Definitions,
    Input,
    Latest,
    Level,
    MetricNames,
    Output,
    Prefix,
    Question,
    Where,
    defined_columns,
    metric_names,
    with_shared_options,
)
from dfmetrics.metrics.catalogue import FAMILY_OF, METRICS

PER_CLASS = {"classification_report", "confusion_matrix"}

app = Typer(
    help="Evaluate models on Parquet, CSV, JSON, Arrow, DuckDB and TREC files.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command()
@with_shared_options
def evaluate(
    source: Input, question: Question, out: Output, ci: Level = None, latest: Latest = False
) -> None:
    """Score each model on each slice.

    -m classification_report gives a row per class, and -m confusion_matrix one per pair of them.
    """
    metrics = metric_names(question.metrics)
    if not metrics or PER_CLASS.isdisjoint(metrics):
        return _report(partial(dm.evaluate, metrics=metrics, ci=ci), source, question, out, latest)
    name = _per_class_name(metrics, question.request())

    def tabulate(data: Any, **request: Any) -> Any:
        return per_class(name, source_of(data), _one_model(request) | {"ci": ci})

    question.metrics = ["accuracy"]  # It reads its columns as these tables do.
    _report(tabulate, source, question, out, latest)


@app.command()
@with_shared_options
def compare(
    source: Input,
    question: Question,
    out: Output,
    ci: Level = 0.95,
    adjust: Adjust = None,
    latest: Latest = False,
) -> None:
    """Compare each model with the first, on the rows that both predicted."""
    metrics = metric_names(question.metrics)
    level = 0.95 if ci is None else ci
    _report(
        partial(dm.compare, metrics=metrics, ci=level, adjust=adjust), source, question, out, latest
    )


def _report(
    report: Callable[..., Any], source: Input, question: Question, out: Output, latest: bool = False
) -> None:
    metrics, request = metric_names(question.metrics), question.request()
    kinds = columns.kinds(metrics, request)
    with find_files(source) as files:
        delivery = Delivery(out, files.paths)
        with files.open(kinds, columns.in_every_grouping(request)) as data:
            as_text = columns.is_text(data, request.get("y_true"), ("varchar", "enum"))
            result = report(data, **columns.with_labels(request, as_text)).to_arrow_table()
    period = question.time if question.every else None
    delivery.send(result, columns.named(request, "by"), period, latest=latest)


def _per_class_name(metrics: list[str], request: dict[str, Any]) -> str:
    name = next(name for name in metrics if name in PER_CLASS)
    one_grouping = all(isinstance(each, str) for each in request.get("by", []))
    if len(metrics) > 1 or len(request.get("y_pred", [])) != 1 or not one_grouping:
        raise ValueError(f"{name} takes one --y-pred, at most one --by, and no other metric")
    return name


def _one_model(request: dict[str, Any]) -> dict[str, Any]:
    return request | {"y_pred": request["y_pred"][0]}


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
) -> None:
    """Score a TREC run, or compare several with the first, query by query."""
    delivery, names = Delivery(out, [*runs, qrels]), metric_names(metrics)
    if per_query and len(runs) > 1:
        raise ValueError("--per-query is for one run; leave it out to compare several")
    if (adjust or ci is not None) and len(runs) == 1:
        option = "--adjust" if adjust else "--ci"
        raise ValueError(f"{option} is for a comparison; name two or more runs")
    if len(set(runs)) < len(runs):
        raise ValueError("a run is named twice; name each once")
    with connect() as con:
        judged = con.from_arrow(dm.read_qrels(qrels).to_arrow())
        ranked = {str(path): con.from_arrow(dm.read_run(path).to_arrow()) for path in runs}
        if len(runs) > 1:
            level = 0.95 if ci is None else ci
            scores = dm.compare_runs(ranked, judged, names, ci=level, adjust=adjust)
        else:
            scores = dm.evaluate_run(ranked[str(runs[0])], judged, names)
            if not per_query:
                means = [f"avg({name}) AS {name}" for name in map(identifier, scores.columns[1:])]
                scores = scores.aggregate(", ".join(["count(*) AS n", *means]))
        result = scores.to_arrow_table()
    delivery.send(result)


@app.command()
def install(
    database: Annotated[Path, Argument(dir_okay=False, help="A DuckDB file, made if missing.")],
    prefix: Prefix = "",
) -> None:
    """Store every metric as a SQL macro in a DuckDB file."""
    dm.macro_sql(prefix)  # Refuses a bad prefix before a file is made.
    with connect() as con:
        # Without a type, DuckDB would open a CSV file as a database in memory, and store nothing.
        con.execute(f"ATTACH {literal(str(database.absolute()))} AS db (TYPE duckdb); USE db")
        dm.register(con, prefix=prefix, persist=True)
    print(f"Installed the macros in {str(database)!r}.")


@app.command()
@with_shared_options
def sql(
    question: Question,
    table: Annotated[str | None, Argument(help="A table, as the dialect writes it.")] = None,
    where: Where = None,
    definitions: Definitions = None,
    dialect: Annotated[DialectName, Option(help="The engine that will run it.")] = "duckdb",
    compare: Annotated[bool, Option("--compare", help="Compare models with the first.")] = False,
    ci: Level = None,
    adjust: Adjust = None,
    prefix: Prefix = "",
) -> None:
    """Print the SQL that creates the macros, or one SELECT that scores a table."""
    metrics, request = metric_names(question.metrics), question.request()
    request |= {} if where is None else {"where": dm.sql(where)}
    if table is None:
        request |= defined_columns(definitions)
        if metrics or request or compare or adjust or ci is not None or dialect != "duckdb":
            raise ValueError("these options are for a query; name the table that it reads")
        return print_bytes(dm.macro_sql(prefix).encode())
    if prefix:
        raise ValueError("--prefix is for the macros; leave out the table")
    if metrics and not PER_CLASS.isdisjoint(metrics):
        _per_class_name(metrics, request)
        request = _one_model(request)
    request = columns.with_expressions(request, defined_columns(definitions))
    request = columns.with_labels(request, as_text=None)
    request |= {"dialect": dialect, "ci": ci, "compare": compare, "adjust": adjust}
    print_bytes(f"{dm.to_sql(table, metrics, **request)}\n".encode())


@app.command("list")
@with_shared_options
def list_metrics(out: Output) -> None:
    """List the metrics."""
    import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]

    rows = [
        {
            "name": metric.name,
            "family": FAMILY_OF[metric],
            "range": f"{metric.scale.low:g} to {metric.scale.high:g}",
            "direction": metric.scale.better,
            "summary": " ".join(metric.doc.partition("\n\n")[0].split()),
        }
        for metric in sorted(METRICS.values(), key=FAMILY_OF.__getitem__)
    ]
    Delivery(out, []).send(pa.Table.from_pylist(rows))
