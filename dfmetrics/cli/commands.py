"""The commands."""

import inspect
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

import dfmetrics as dm
from dfmetrics.api.to_sql import DialectName
from dfmetrics.backends.duckdb.quoting import literal
from dfmetrics.cli import columns
from dfmetrics.cli.delivery import Delivery, print_bytes
from dfmetrics.cli.engine import connect
from dfmetrics.cli.opening import find_inputs
from dfmetrics.cli.options import (
    Adjust,
    Definitions,
    Input,
    Latest,
    Level,
    Output,
    Prefix,
    Question,
    TestLevel,
    Where,
    defined_columns,
    metric_names,
    with_shared_options,
)
from dfmetrics.metrics.catalogue import FAMILY_OF, METRICS

PER_CLASS = {"classification_report", "confusion_matrix"}
_MODELS = ("y_pred", "y_proba")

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
        return run_report(
            partial(dm.evaluate, metrics=metrics, ci=ci), source, question, out, latest
        )
    name = _per_class_name(metrics, question.request())

    def tabulate(data: Any, **request: Any) -> Any:
        table, given = getattr(dm, name), _one_model(request) | ({} if ci is None else {"ci": ci})
        for argument in given.keys() - inspect.signature(table).parameters.keys():
            raise ValueError(f"{name} takes no --{argument.replace('_', '-')}; leave it out")
        return table(data, **given)

    # These read their columns as the tables do.
    question.metrics = ["accuracy", "top_k_accuracy"] if question.y_proba else ["accuracy"]
    run_report(tabulate, source, question, out, latest)


@app.command()
@with_shared_options
def compare(
    source: Input,
    question: Question,
    out: Output,
    ci: TestLevel = 0.95,
    adjust: Adjust = None,
    latest: Latest = False,
) -> None:
    """Compare each model with the first, on the rows that both predicted."""
    report = partial(dm.compare, metrics=metric_names(question.metrics), ci=ci, adjust=adjust)
    run_report(report, source, question, out, latest)


def run_report(
    report: Callable[..., Any], source: Input, question: Question, out: Output, latest: bool = False
) -> None:
    delivery, result = computed(report, source, question, out)
    delivery.send(result, question.groups, question.period, latest=latest)


def computed(
    report: Callable[..., Any],
    source: Input,
    question: Question,
    out: Output,
    features: Sequence[str] = (),
) -> tuple[Delivery, Any]:
    """Where the result is to go, and the result as a PyArrow table."""
    metrics, request = metric_names(question.metrics), question.request()
    kinds = columns.kinds(metrics, request, features)
    with find_inputs(source, question) as inputs:
        delivery = Delivery(out, inputs.paths)
        with inputs.open(kinds, columns.in_every_grouping(request)) as (data, arguments):
            return delivery, report(data, **arguments).to_arrow_table()


def _per_class_name(metrics: list[str], request: dict[str, Any]) -> str:
    name = next(name for name in metrics if name in PER_CLASS)
    one_grouping = all(isinstance(each, str) for each in request.get("by", []))
    models = [len(request[role]) for role in _MODELS if isinstance(request.get(role), list)]
    if len(metrics) > 1 or max(models, default=1) > 1 or not one_grouping:
        raise ValueError(f"{name} takes one --y-pred, at most one --by, and no other metric")
    return name


def _one_model(request: dict[str, Any]) -> dict[str, Any]:
    listed = [role for role in _MODELS if isinstance(request.get(role), list)]
    return request | {role: request[role][0] for role in listed}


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
    dbt_ref: Annotated[
        str | None, Option(metavar="NAME", help="Read this dbt model, in place of a table.")
    ] = None,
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
    if question.history:
        raise ValueError("a printed query reads one table; put the scale in it, and pass --scale")
    if table is not None and dbt_ref is not None:
        raise ValueError("a query reads one input; leave out the table or --dbt-ref")
    source = table if dbt_ref is None else _dbt_model(dbt_ref)
    if source is None:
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
    print_bytes(f"{dm.to_sql(source, metrics, **request)}\n".encode())


def _dbt_model(name: str) -> Any:
    if not re.fullmatch(r"[\w.-]+", name):
        raise ValueError(f"--dbt-ref {name!r} is no model's name; pass one such as predictions")
    return dm.sql("SELECT * FROM {{ ref('" + name + "') }}")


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
            "summary": metric.summary,
        }
        for metric in sorted(METRICS.values(), key=FAMILY_OF.__getitem__)
    ]
    Delivery(out, []).send(pa.Table.from_pylist(rows))
