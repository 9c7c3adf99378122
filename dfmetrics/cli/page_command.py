"""The command that writes a page."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Option

import dfmetrics as dm
from dfmetrics.cli import columns
from dfmetrics.cli.commands import _history, app
from dfmetrics.cli.delivery import check_output, print_bytes, replace_file
from dfmetrics.cli.files import find_files
from dfmetrics.cli.options import (
    Input,
    Level,
    Question,
    metric_names,
    split_names,
    with_shared_options,
)

Features = Annotated[
    list[str] | None,
    Option(
        help="Look for the worst slices of these.", metavar="COLUMN,...", rich_help_panel="Slices"
    ),
]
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
    ci: Level = 0.95,
) -> None:
    """Write one HTML page on how the models do, and print its verdict."""
    metrics, request = metric_names(question.metrics), question.request()
    names = split_names(features) if features else None
    kinds = columns.kinds(metrics, request)
    for name in names or []:
        kinds[name] = max(columns.Kind.FEATURE, kinds.get(name, columns.Kind.KEY))
    # The rows are filtered as they are read, so the page would not know.
    title += f", where {source.where}" if source.where else ""
    with ExitStack() as stack:
        inputs = [source, _history(source, question)] if question.history else [source]
        files, *past = (stack.enter_context(find_files(each)) for each in inputs)
        check_output(output, [path for each in (files, *past) for path in each.paths])
        con, data = stack.enter_context(files.connected(kinds, []))
        if past:
            own = {request[role]: kinds[request[role]] for role in ("series", "time", "y_true")}
            request["history"] = con.from_arrow(past[0].loaded("--history", own))
        as_text = columns.is_text(data, request.get("y_true"), ("varchar", "enum"))
        request = columns.with_labels(request, as_text) | {"ci": 0.95 if ci is None else ci}
        page = dm.report(data, metrics, features=names, title=title, **request)
    replace_file(output.resolve(), page.html.encode())
    print_bytes(f"{page.verdict}\n".encode())
