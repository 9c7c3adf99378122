"""The commands that watch a model over time."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import dfmetrics as dm
from dfmetrics.api.over_time import columns as stored
from dfmetrics.cli.columns import Kind, is_text
from dfmetrics.cli.commands import app, computed
from dfmetrics.cli.delivery import Delivery
from dfmetrics.cli.files import find_files
from dfmetrics.cli.options import (
    METRIC_OPTIONS,
    Every,
    Groupings,
    Groups,
    Input,
    Latest,
    Level,
    MinSize,
    Output,
    Overall,
    Question,
    Time,
    Window,
    metric_names,
    one_grouping,
    split_names,
    with_shared_options,
)


@app.command()
@with_shared_options
def summarize(source: Input, question: Question, out: Output) -> None:
    """Write a small Parquet table of totals, from which rollup gives these metrics later.

    --require judges the metrics of each group and period in it.
    """
    if out.format not in (None, "parquet") or not (out.format or _is_parquet(out.output)):
        raise ValueError("a summary is written as Parquet; pass --output, as in day.parquet")
    report = partial(dm.summarize, metrics=metric_names(question.metrics))
    delivery, summary = computed(report, source, question, out)
    keys = [*question.groups, *([question.period] if question.period else [])]
    delivery.send(dm.rollup(summary, by=keys) if out.require else summary, keys, instead=summary)


def _is_parquet(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".parquet"


@app.command()
@with_shared_options
def rollup(
    source: Input,
    out: Output,
    metrics: Annotated[
        list[str] | None,
        Option(*METRIC_OPTIONS, metavar="NAME,...", help="By default, all that it holds."),
    ] = None,
    by: Groupings = None,
    overall: Overall = False,
    min_size: MinSize = None,
    time: Time = None,
    every: Every = None,
    window: Window = None,
    latest: Latest = False,
    ci: Level = None,
) -> None:
    """Give the metrics of stored summaries, as evaluate would on their rows."""
    question = Question(
        by=by, overall=overall, min_size=min_size, time=time, every=every, window=window
    )
    kinds = _kinds(question.groups, {time: Kind.TIME}, dict.fromkeys(stored.ALL, Kind.STORED))
    with find_files(source) as files:
        delivery = Delivery(out, files.paths)
        with files.open(kinds, []) as summary:
            if is_text(summary, stored.VALUE):
                raise ValueError(
                    "a summary must keep its types; store it as Parquet, Arrow or DuckDB"
                )
            result = dm.rollup(
                summary, metric_names(metrics), ci=ci, **question.request()
            ).to_arrow_table()
    delivery.send(result, question.groups, question.period, latest=latest)


def _of_reference(text: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel="Reference")


@app.command()
@with_shared_options
def drift(
    source: Input,
    out: Output,
    reference: Annotated[
        list[str], _of_reference("The input to compare with. It may be repeated.", metavar="INPUT")
    ],
    columns: Annotated[list[str], Option(metavar="COLUMN,...", help="The columns to compare.")],
    by: Groups = None,
    time: Time = None,
    every: Every = None,
    window: Window = None,
    latest: Latest = False,
    bins: Annotated[int, Option(help="Numbers fall into so many quantiles.")] = 10,
    weight: Annotated[str | None, Option(metavar="COLUMN", help="Each row's weight.")] = None,
    reference_where: Annotated[str | None, _of_reference("Its --where.", metavar="SQL")] = None,
    reference_table: Annotated[str | None, _of_reference("Its --table.")] = None,
    reference_weight: Annotated[
        str | None, _of_reference("Its --weight, if that is another.", metavar="COLUMN")
    ] = None,
    whole_reference: Annotated[
        bool, _of_reference("Compare each group with all of it.", "--whole-reference")
    ] = False,
) -> None:
    """Measure how far columns have moved from a reference, such as the training set."""
    features, groups = split_names(columns), one_grouping(by)
    matched = [] if whole_reference else groups
    shared = dict.fromkeys(features, Kind.FEATURE)
    own = _kinds(groups, shared, {time: Kind.TIME, weight: Kind.NUMBER})
    theirs = _kinds(matched, shared, {reference_weight or weight: Kind.NUMBER})
    other = replace(source, files=reference, where=reference_where, table=reference_table)
    with find_files(source) as files, find_files(other) as reference_files:
        delivery = Delivery(out, [*files.paths, *reference_files.paths])
        known = reference_files.loaded("--reference", theirs, matched)
        with files.connected(own, groups) as (con, data):
            result = dm.drift(
                data,
                con.from_arrow(known),
                features,
                by=groups,
                time=time,
                every=every,
                window=window,
                bins=bins,
                weight=weight,
                reference_weight=reference_weight,
                whole_reference=whole_reference,
            ).to_arrow_table()
    delivery.send(result, groups, time if every else None, latest=latest)


def _kinds(groups: list[str], *others: dict[Any, Kind]) -> dict[str, Kind]:
    """Of the columns that were named."""
    found = dict.fromkeys(groups, Kind.KEY)
    for kinds in others:
        found |= {name: kind for name, kind in kinds.items() if name is not None}
    return found
