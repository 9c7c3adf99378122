"""The commands that watch a model over time."""

from dataclasses import replace
from typing import Annotated, Any

from typer import Option

import dfmetrics as dm
from dfmetrics.cli.columns import Kind
from dfmetrics.cli.commands import app
from dfmetrics.cli.delivery import Delivery
from dfmetrics.cli.files import find_files
from dfmetrics.cli.options import (
    Every,
    Groups,
    Input,
    Latest,
    Output,
    Time,
    Window,
    one_grouping,
    split_names,
    with_shared_options,
)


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
