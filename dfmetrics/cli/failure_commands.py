"""The commands that find where a model fails."""

from functools import partial
from typing import Annotated, Any

from typer import Option

import dfmetrics as dm
from dfmetrics.cli.commands import app, computed, run_report
from dfmetrics.cli.options import (
    Adjust,
    Features,
    Input,
    Output,
    Question,
    TestLevel,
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
    features: Features,
    depth: Annotated[int, _option("The most features in one slice.")] = 2,
    top: Annotated[int, _option("The most findings.")] = 10,
    bins: Annotated[int, _option("Cut numbers and times into this many ranges.")] = 5,
    ci: TestLevel = 0.95,
) -> None:
    """Find the slices in which a model is weak, or a challenger is worse than its baseline.

    With no finding, every --require is met. So --require "n=0" fails if anything is found.
    """
    if not (metrics := metric_names(question.metrics)):
        raise ValueError("name the metric to search by, with --metric")
    names = split_names(features or [])
    search = partial(
        dm.find_slices, metric=metrics, features=names, depth=depth, top=top, bins=bins, ci=ci
    )
    delivery, result = computed(search, source, question, out, names)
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
    ci: TestLevel = 0.95,
    adjust: Adjust = None,
) -> None:
    """Compare each group of --by with a reference group, by difference and by ratio."""
    report = partial(
        dm.disparity,
        metrics=metric_names(question.metrics),
        reference=reference and split_names(reference),
        ci=ci,
        adjust=adjust,
    )
    run_report(report, source, question, out)
