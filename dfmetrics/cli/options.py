"""The options that several commands share, each declared once."""

import csv
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from dfmetrics.api.request import PREDICTIONS, Task
from dfmetrics.cli.formats import Format
from dfmetrics.cli.names import is_among
from dfmetrics.stats.verdicts import Adjustment


def _in(panel: str, metavar: str | None = None) -> Callable[..., Any]:
    return lambda text, *names: Option(*names, help=text, metavar=metavar, rich_help_panel=panel)


_column, _columns = _in("Columns", "COLUMN"), _in("Columns", "COLUMN,...")
_metric, _slice, _input, _output = map(_in, ("Metrics", "Slices", "Input", "Output"))

METRIC_OPTIONS = ("--metrics", "--metric", "-m")
MetricNames = Annotated[
    list[str] | None,
    _in("Metrics", "NAME,...")("Such as mae, ndcg@10 or fbeta_score(beta=2).", *METRIC_OPTIONS),
]
Level = Annotated[float | None, _metric("The confidence level of intervals, such as 0.95.")]
TestLevel = Annotated[float, _metric("The confidence level of intervals and tests.")]
Adjust = Annotated[Adjustment | None, _metric("Adjust each metric's p-values for their number.")]
Features = Annotated[
    list[str] | None, _in("Slices", "COLUMN,...")("Look for weak slices of these columns.")
]
Prefix = Annotated[str, Option(help="Starts every macro's name, such as dm_.")]
Groups = Annotated[list[str] | None, _in("Slices", "COLUMN,...")("Group by these columns.")]
Groupings = Annotated[
    list[str] | None,
    _in("Slices", "COLUMN,...")("Group by these columns. Repeat it for another grouping."),
]
Overall = Annotated[bool, _slice("Add the ungrouped row.", "--overall")]
MinSize = Annotated[int | None, _slice("Leave out slices with fewer rows, or units of --per.")]
Time = Annotated[str | None, _in("Time", "COLUMN")("Each row's date or time.")]
Every = Annotated[str | None, _in("Time", "LENGTH")("Give a row per period, such as 1d or 1mo.")]
Window = Annotated[str | None, _in("Time", "LENGTH")("Use the trailing window, such as 28d.")]
Latest = Annotated[bool, _in("Time")("Keep only the last period, as for a gate.", "--latest")]
Where = Annotated[
    str | None, _in("Input", "SQL")("Use only these rows, such as \"day >= '2024-05-01'\".")
]
Definitions = Annotated[
    list[str] | None,
    _in("Input", "NAME=SQL")("Define a column, such as 'revenue=price * units'.", "--column"),
]


@dataclass
class Input:
    files: Annotated[
        list[str],
        Argument(
            help="Parquet, CSV, JSON, Arrow or DuckDB: files, folders, patterns, or - for stdin."
        ),
    ]
    where: Where = None
    definitions: Definitions = None
    table: Annotated[str | None, _input("The table or view to read from a DuckDB file.")] = None
    null: Annotated[list[str] | None, _input("Text for a missing value, such as ? or -999.")] = None
    decimal: Annotated[Literal[".", ","], _input("The decimal mark of numbers in text.")] = "."
    thousands: Annotated[
        Literal[".", ","] | None, _input("Says that 1,234 or 1.234 is a whole number.")
    ] = None
    encoding: Annotated[str, _input("Of a CSV file, such as cp1252 or utf-16.")] = "utf-8"

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding)
        except LookupError:
            raise ValueError(
                f"unknown --encoding {self.encoding!r}; try cp1252 or utf-16"
            ) from None


@dataclass
class Output:
    format: Annotated[
        Format | None, _output("By default, from the suffix of --output.", "--format", "-f")
    ] = None
    output: Annotated[Path | None, _output("Write to this file.", "--output", "-o")] = None
    require: Annotated[
        list[str] | None,
        _output('Exit with 1 unless every row meets this, such as "mae<3" or "verdict!=worse".'),
    ] = None


@dataclass
class Question:
    """The arguments of `evaluate`, under the same names."""

    metrics: MetricNames = None
    task: Annotated[Task | None, _metric("Picks the usual metrics.")] = None
    threshold: Annotated[
        list[str] | None,
        _in("Metrics", "NUMBER")("Scores from here up are positive: 0.5, or old=0.5,new=0.4."),
    ] = None
    pos_label: Annotated[str | None, _metric("The positive class.")] = None
    labels: Annotated[list[str] | None, _in("Metrics", "LABEL,...")("The classes, in order.")] = (
        None
    )
    y_true: Annotated[str | None, _column("The truth.")] = None
    y_pred: Annotated[list[str] | None, _columns("Each model's predictions.")] = None
    y_score: Annotated[list[str] | None, _columns("Each model's scores.")] = None
    y_proba: Annotated[
        list[str] | None,
        _columns("Each model's lists of class probabilities, or one's columns: cat=p1,dog=p2."),
    ] = None
    y_quantiles: Annotated[
        list[str] | None,
        _columns("Each model's lists of quantiles, or one's columns: 0.1=q10,0.9=q90."),
    ] = None
    levels: Annotated[
        list[str] | None, _in("Metrics", "LEVEL,...")("Those of the lists of quantiles.")
    ] = None
    y_samples: Annotated[list[str] | None, _columns("Each model's lists of samples.")] = None
    weight: Annotated[str | None, _column("Each row's weight.")] = None
    cluster: Annotated[str | None, _column("The unit of an interval, such as a user.")] = None
    serial: Annotated[str | None, _column("The time along which errors are correlated.")] = None
    per: Annotated[str | None, _column("Score each of these units, and average.")] = None
    per_weight: Annotated[str | None, _column("Its sum is a unit's weight.")] = None
    y_baseline: Annotated[str | None, _column("The forecast that relative_mae divides by.")] = None
    scale: Annotated[str | None, _column("The scale of mase and rmsse.")] = None
    lower: Annotated[list[str] | None, _columns("Each model's lower bounds.")] = None
    upper: Annotated[list[str] | None, _columns("Each model's upper bounds.")] = None
    query: Annotated[str | None, _column("Average ranking metrics over these queries.")] = None
    relevance: Annotated[str | None, _column("Each document's grade.")] = None
    score: Annotated[list[str] | None, _columns("Each model's document scores.")] = None
    tiebreak: Annotated[str | None, _column("Orders tied documents, descending.")] = None
    relevant: Annotated[str | None, _column("Lists of relevant items.")] = None
    grades: Annotated[str | None, _column("Lists of the relevant items' grades.")] = None
    ranked: Annotated[list[str] | None, _columns("Each model's ranked lists.")] = None
    a: Annotated[str | None, _column("The reference vectors.", "--a")] = None
    b: Annotated[list[str] | None, _columns("Each model's vectors.", "--b")] = None
    by: Groupings = None
    overall: Overall = False
    min_size: MinSize = None
    time: Time = None
    every: Every = None
    window: Window = None
    history: Annotated[
        list[str] | None,
        _in("History", "INPUT")("The training rows, which give mase and rmsse a scale."),
    ] = None
    history_table: Annotated[str | None, _in("History")("Its table, in a DuckDB file.")] = None
    series: Annotated[
        str | None, _in("History", "COLUMN")("Each row's series; by default unique_id.")
    ] = None
    cutoff: Annotated[
        str | None, _in("History", "COLUMN")("The last time that a forecast knew.")
    ] = None
    season: Annotated[int | None, _in("History")("The steps in a season, such as 12.")] = None

    @property
    def groups(self) -> list[str]:
        """The columns of all its groupings."""
        return list(dict.fromkeys(split_names(self.by or [])))

    @property
    def period(self) -> str | None:
        return self.time if self.every else None

    def request(self) -> dict[str, Any]:
        """The keyword arguments that were given, with their lists split."""
        given = {n: v for n, v in vars(self).items() if v is not None and v is not False}
        given.pop("metrics", None)
        if given.pop("history_table", None) and not self.history:
            raise ValueError("--history-table names a table of --history; pass that as well")
        if self.history:
            given = {"series": "unique_id", "time": "ds"} | given
        for name in given.keys() & {*PREDICTIONS, "labels"}:
            given[name] = split_names(given[name])
        if self.levels:
            given["levels"] = list(map(_level, split_names(self.levels)))
        if any("=" in item for item in given.get("y_proba", [])):
            given["y_proba"] = _by_key("--y-proba", given["y_proba"], str)
        if any("=" in item for item in given.get("y_quantiles", [])):
            given["y_quantiles"] = _by_key("--y-quantiles", given["y_quantiles"], _level)
        if self.threshold:
            given["threshold"] = _threshold(split_names(self.threshold))
        if self.by:
            groupings = _split(self.by)
            given["by"] = groupings if len(groupings) > 1 else groupings[0]
        return given


def _split(lists: list[str]) -> list[list[str]]:
    return [next(csv.reader([text], skipinitialspace=True)) for text in lists]


def split_names(lists: list[str]) -> list[str]:
    """The items of an option that takes commas and may be repeated."""
    return [item for items in _split(lists) for item in items]


def one_grouping(by: list[str] | None) -> list[str]:
    if by and len(by) > 1:
        raise ValueError("this command takes one grouping; list its columns in one --by, as in a,b")
    return split_names(by or [])


def _level(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a quantile's level; write it like 0.9") from None


def _by_key(option: str, items: list[str], read_key: Callable[[str], Any]) -> dict[Any, str]:
    """One model's column for each class or level."""
    pairs = [item.rpartition("=") for item in items]
    found = {read_key(key.strip()): column.strip() for key, _, column in pairs if key}
    if len(found) < len(items):
        raise ValueError(f"{option} must give each class or level once, as KEY=COLUMN")
    return found


def _threshold(items: list[str]) -> float | dict[str, float]:
    pairs = [item.rpartition("=") for item in items]
    with suppress(ValueError):
        by_model = {model.strip(): float(number) for model, _, number in pairs}
        if len(items) == 1 and "" in by_model:
            return by_model[""]
        if len(by_model) == len(items) and "" not in by_model:
            return by_model
    raise ValueError(
        f"cannot read --threshold {','.join(items)!r}; give one number, or one for each model, "
        "as in old=0.5,new=0.4"
    )


def defined_columns(definitions: list[str] | None) -> dict[str, str]:
    """The SQL of each --column, by its name."""
    found: dict[str, str] = {}
    for text in definitions or []:
        name, _, sql = map(str.strip, text.partition("="))
        if not (name and sql):
            raise ValueError(f"cannot read --column {text!r}; write it like 'total=price * units'")
        if is_among(name, list(found)):
            raise ValueError(f"--column defines {name!r} twice; define it once")
        found[name] = sql
    return found


def metric_names(lists: list[str] | None) -> list[str] | None:
    """Splits at the commas that are outside parentheses, and not before a cutoff: ndcg@5,10."""
    between = r",(?![^(]*\)|\s*\d)"
    return lists and [name.strip() for text in lists for name in re.split(between, text)]


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the fields of each dataclass parameter, in place of that parameter."""
    own = inspect.signature(command).parameters
    groups = {
        name: inspect.signature(parameter.annotation).parameters
        for name, parameter in own.items()
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation)
    }

    @wraps(command)
    def gathered(**values: Any) -> None:
        shared = {
            name: own[name].annotation(**{field: values.pop(field) for field in fields})
            for name, fields in groups.items()
        }
        command(**shared, **values)

    flat = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name in own
        for parameter in groups.get(name, {name: own[name]}).values()
    ]
    gathered.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gathered
