"""The commands that find where a model fails."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import dfmetrics as dm
from dfmetrics.cli import columns
from dfmetrics.cli.commands import app, run_report
from dfmetrics.cli.delivery import Delivery
from dfmetrics.cli.files import find_files
from dfmetrics.cli.options import (
    Adjust,
    Input,
    Level,
    Output,
    Question,
    metric_names,
    split_names,
    with_shared_options,
)


def _option(text: str, metavar: str | None = None) -> Any:
    return Option(help=text, metavar=metavar, rich_help_panel="Slices")


@app.command()
@with_shared_options
def slices(
    source: Input,
    question: Question,
    out: Output,
    features: Annotated[list[str], _option("The columns to slice by.", "COLUMN,...")],
    depth: Annotated[int, _option("The most features in one slice.")] = 2,
    top: Annotated[int, _option("The most findings.")] = 10,
    bins: Annotated[int, _option("Cut numbers and times into this many ranges.")] = 5,
    ci: Level = 0.95,
) -> None:
    """Find the slices in which a model is weak, or a challenger is worse than its baseline.

    With no finding, every --require is met. So --require "n=0" fails if anything is found.
    """
    metrics, request = metric_names(question.metrics), question.request()
    if not metrics:
        raise ValueError("name the metric to search by, with --metric")
    names, kinds = split_names(features), columns.kinds(metrics, request)
    kinds |= {name: max(columns.Kind.FEATURE, kinds.get(name, columns.Kind.KEY)) for name in names}
    request |= {"features": names, "depth": depth, "top": top, "bins": bins, "ci": ci}
    with find_files(source) as files:
        delivery = Delivery(out, [*map(Path, source.files), *(file.path for file in files.found)])
        with files.open(kinds, []) as data:
            as_text = columns.is_text(data, request.get("y_true"), ("varchar", "enum"))
            found = dm.find_slices(data, metrics, **columns.with_labels(request, as_text))
            result = found.to_arrow_table()
    if not result.num_rows:
        # Elsewhere an empty result fails. A misspelt column is still refused.
        for requirement in delivery.requirements:
            requirement.failures(result, [])
        delivery.requirements = []
    delivery.send(result)


@app.command()
@with_shared_options
def disparity(
    source: Input,
    question: Question,
    out: Output,
    reference: Annotated[
        list[str] | None,
        _option(
            "The group to compare with, by default the largest: a value per --by column.",
            "VALUE,...",
        ),
    ] = None,
    ci: Level = 0.95,
    adjust: Adjust = None,
) -> None:
    """Compare each group of --by with a reference group, by difference and by ratio."""
    report = partial(
        dm.disparity,
        metrics=metric_names(question.metrics),
        reference=reference and split_names(reference),
        ci=0.95 if ci is None else ci,
        adjust=adjust,
    )
    run_report(report, source, question, out)
