"""The command that writes a page."""

from pathlib import Path
from typing import Annotated

from typer import Option

import dfmetrics as dm
from dfmetrics.cli import columns
from dfmetrics.cli.commands import app
from dfmetrics.cli.delivery import check_output, print_bytes, replace_file
from dfmetrics.cli.opening import find_inputs
from dfmetrics.cli.options import (
    Features,
    Input,
    Question,
    TestLevel,
    metric_names,
    split_names,
    with_shared_options,
)

Page = Annotated[
    Path, Option("--output", "-o", help="The HTML file to write.", rich_help_panel="Output")
]
Title = Annotated[str, Option(help="The page's heading.", rich_help_panel="Output")]


@app.command()
@with_shared_options
def report(
    source: Input,
    question: Question,
    output: Page,
    features: Features = None,
    title: Title = "Model report",
    ci: TestLevel = 0.95,
) -> None:
    """Write one HTML page on how the models do, and print its verdict."""
    metrics, request = metric_names(question.metrics), question.request()
    names = split_names(features) if features else None
    kinds = columns.kinds(metrics, request, names or ())
    # The rows are filtered as they are read, so the page would not know.
    title += f", where {source.where}" if source.where else ""
    with find_inputs(source, question) as inputs:
        check_output(output, inputs.paths)
        with inputs.open(kinds, []) as (data, arguments):
            page = dm.report(data, metrics, features=names, title=title, ci=ci, **arguments)
    replace_file(output.resolve(), page.html.encode())
    print_bytes(f"{page.verdict}\n".encode())
