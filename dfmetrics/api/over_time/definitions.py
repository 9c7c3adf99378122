"""What a summary says of itself, as JSON, and the test that all its parts say the same."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from dfmetrics.api.over_time import columns, notation
from dfmetrics.api.specs import Spec
from dfmetrics.backends.calendar import Length
from dfmetrics.backends.engines import source_of
from dfmetrics.backends.fetch import fetch
from dfmetrics.errors import unknown
from dfmetrics.formulas.metric import REQUIRED, Metric
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.metrics.catalogue import METRICS

_REMEDY = "summarize them alike, or roll them up apart"


@dataclass(frozen=True)
class Entry:
    """One metric of one model. The names of the fields are stored."""

    model: str
    title: str
    name: str
    options: dict[str, Any]
    threshold: float | None
    weighted: bool
    # The metric's parameter whose labels are in each column of the summary.
    labels: dict[str, str]
    # Only for a metric that is not one of ours.
    formula: dict[str, Any] | None
    statistics: list[str] = field(default_factory=list, compare=False)

    @cached_property
    def metric(self) -> Metric:
        return (
            METRICS[self.name] if self.formula is None else notation.read(self.name, self.formula)
        )

    @property
    def arguments(self) -> dict[str, Any]:
        """The options that the metric takes. A stored formula has its own built in."""
        return {name: value for name, value in self.options.items() if name in self.metric.options}

    def with_defaults(self) -> Entry:
        """So that it agrees with one from a release in which the metric has more options."""
        defaults = {name: x for name, x in self.metric.options.items() if x is not REQUIRED}
        return replace(self, options=json.loads(json.dumps(defaults)) | self.options)


@dataclass(frozen=True)
class Definition:
    entries: list[Entry]
    # The periods that a column holds the starts of: its title, and their size and unit.
    periods: list[tuple[str, Length]]

    @property
    def specs(self) -> list[Spec]:
        return list({e.title: Spec(e.title, e.metric, e.arguments) for e in self.entries}.values())

    def titled(self, metrics: str | Sequence[str] | None) -> list[Entry]:
        """The entries with these titles, or all."""
        held = list(dict.fromkeys(entry.title for entry in self.entries))
        titles = [metrics] if isinstance(metrics, str) else list(metrics or held)
        for title in (title for title in titles if title not in held):
            raise unknown("metric of summary", str(title), held)
        return [entry for title in titles for entry in self.entries if entry.title == title]

    def text(self) -> str:
        periods = [{"column": title, **length._asdict()} for title, length in self.periods]
        stored = {"metrics": list(map(asdict, self.entries)), "periods": periods}
        return json.dumps(stored, separators=(",", ":"))

    @classmethod
    def of_text(cls, text: str) -> Definition:
        try:
            stored = json.loads(text)
            entries = [Entry(**entry).with_defaults() for entry in stored["metrics"]]
            periods = [(p["column"], Length(p["size"], p["unit"])) for p in stored["periods"]]
        except (ValueError, TypeError, LookupError) as error:
            raise ValueError(
                f"dfmetrics: cannot read the summary's {columns.DEFINITION} ({error!r}); it was "
                "cut short or edited, or else needs a later dfmetrics"
            ) from error
        return cls(entries, periods)


def read_definition(summary: Any, where: Any = None) -> Definition:
    """What all the parts hold. It runs one small query."""
    source = source_of(summary, "summary")
    for name in columns.ALL:
        if name not in (source.column_names or [name]):
            raise ValueError(
                f"dfmetrics: summary has no column {name}; pass all the columns that summarize gave"
            )
    keys = [source.column("summary", name).name for name in (columns.VERSION, columns.DEFINITION)]
    source.keep_where(where)
    distinct = source.read().group(keys, {source.names.fresh("count_rows"): ALL_ROWS.sum(1)})
    found = [(row[keys[0]], row[keys[1]]) for row in fetch(source, distinct)]
    for version in {version for version, _ in found} - {columns.FORMAT}:
        raise ValueError(
            f"dfmetrics: summary has rows of format {version}, and this release reads format "
            f"{columns.FORMAT}; upgrade dfmetrics, or leave those rows out"
        )
    texts = sorted(text for _, text in found if text)
    if not texts:
        raise ValueError(
            "dfmetrics: summary is empty, or lacks the rows that say what it holds; filter it only "
            "by your own columns"
        )
    return _agreed(list(map(Definition.of_text, texts)))


def _agreed(parts: Sequence[Definition]) -> Definition:
    """The first part's entries, each with the statistics that every part has."""
    entries = {(entry.model, entry.title): entry for entry in parts[0].entries}
    for part in parts[1:]:
        own = {(entry.model, entry.title): entry for entry in part.entries}
        for model, title in sorted(own.keys() ^ entries.keys()):
            raise ValueError(
                f"dfmetrics: the parts of summary disagree: only some hold {title} of {model!r}; "
                + _REMEDY
            )
        entries = {key: _in_both(entry, own[key]) for key, entry in entries.items()}
    periods = dict.fromkeys(each for part in parts for each in part.periods)
    return Definition(list(entries.values()), list(periods))


def _in_both(first: Entry, second: Entry) -> Entry:
    others = asdict(second)
    for name, value in asdict(first).items():
        if name != "statistics" and value != others[name]:
            values = "" if name == "formula" else f", {value!r} and {others[name]!r}"
            raise ValueError(
                f"dfmetrics: the parts of summary disagree: {first.title} has two values of "
                f"{name}{values}; {_REMEDY}"
            )
    return replace(first, statistics=[s for s in first.statistics if s in second.statistics])
