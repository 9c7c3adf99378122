"""The small tables of `evaluate` and `compare`, read into records."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from dfmetrics.api.compare import compare
from dfmetrics.api.evaluate import evaluate
from dfmetrics.errors import misuse_in
from dfmetrics.page.subject import Subject, Yardstick
from dfmetrics.page.wording import Digits, Estimate
from dfmetrics.plot.results import first_rows

MOST_ROWS = 20_000


def fetched(
    table: object, remedy: str = "pass fewer groups in by, a min_size, or a longer every"
) -> pl.DataFrame:
    """A result of any engine, in Python."""
    try:
        frame = first_rows(table, MOST_ROWS + 1)
    except Exception as error:  # Each engine has its own classes.
        if message := misuse_in(error):
            raise ValueError(message) from None
        raise
    if frame.height > MOST_ROWS:
        raise ValueError(f"dfmetrics: a table of over {MOST_ROWS:,} rows fits no page; {remedy}")
    return frame


@dataclass(frozen=True)
class Score:
    """A model's metrics in one group."""

    group: tuple[Any, ...]
    model: str
    n: int
    n_dropped: int
    # By the metric's title.
    estimates: dict[str, Estimate]


@dataclass(frozen=True)
class Difference:
    """A challenger against the baseline, on one metric in one group."""

    group: tuple[Any, ...]
    model: str
    yardstick: Yardstick
    n: int
    baseline: Estimate
    value: Estimate
    change: Estimate
    # "better", "worse" or "unclear". None where there was no test, or the metric has no direction.
    verdict: str | None

    @property
    def digits(self) -> Digits:
        return Digits([self.baseline, self.value, self.change])

    @property
    def in_short(self) -> str:
        return f"{self.yardstick.title} {self.digits.against(self.value, self.baseline)}"

    @property
    def straddles_zero(self) -> bool:
        """Whether it is unclear though the values clearly differ, as two biases may."""
        low, high = self.change.ends or (0, 0)
        opposed = (self.baseline.value or 0) * (self.value.value or 0) < 0
        return self.verdict == "unclear" and opposed and low * high > 0

    @property
    def bar(self) -> list[float]:
        """The change's ends and its value, scaled to lie between -1 and 1."""
        points = [point or 0 for point in (self.change.low, self.change.high, self.change.value)]
        return [point / (max(map(abs, points)) or 1) for point in points]


def scores(
    subject: Subject, yardsticks: Sequence[Yardstick], keys: int = 0, **grouping: Any
) -> list[Score]:
    """With intervals if all the metrics have them. `grouping` makes that many `keys`."""
    level = subject.level if all(each.has_interval for each in yardsticks) else None
    table = evaluate(subject.data, **subject.arguments(yardsticks, level) | grouping)
    width, found = 1 if level is None else 3, []
    # By position, since a user's title may have taken the name of any column.
    for row in fetched(table).rows():
        model, n, n_dropped, *numbers = row[keys:]
        estimates = {
            each.title: Estimate(*numbers[i * width : (i + 1) * width])
            for i, each in enumerate(yardsticks)
        }
        found.append(Score(row[:keys], model, n, n_dropped, estimates))
    return found


def overall_scores(subject: Subject) -> list[Score]:
    """One for each model, with an interval for each metric that has one."""
    found = scores(subject, subject.yardsticks)
    with_intervals = [each for each in subject.yardsticks if each.has_interval]
    if 0 < len(with_intervals) < len(subject.yardsticks):
        for score, more in zip(found, scores(subject, with_intervals), strict=True):
            score.estimates.update(more.estimates)
    for score in (each for each in found if not each.n):
        raise ValueError(
            f"dfmetrics: no row has both a truth and a prediction of {score.model!r}; check those "
            "columns, where and weight"
        )
    return found


def differences(
    subject: Subject, yardsticks: Sequence[Yardstick], level: float, keys: int = 0, **grouping: Any
) -> list[Difference]:
    """For those of the metrics that have a test. There are none for one model."""
    tested = {each.title: each for each in yardsticks if each.has_interval}
    if not tested or len(subject.models) == 1:
        return []
    table = compare(subject.data, **subject.arguments([*tested.values()], level) | grouping)
    frame, found = fetched(table), []
    for row in frame.rows():
        own = dict(zip(_own_names(frame.columns[keys:]), row[keys:], strict=True))
        difference = Difference(
            group=row[:keys],
            model=own["model"],
            yardstick=tested[own["metric"]],
            n=own["n"],
            baseline=Estimate(own["baseline"]),
            value=Estimate(own["value"]),
            change=Estimate(own["difference"], own["low"], own["high"]),
            verdict=own["verdict"],
        )
        found.append(difference)
    return found


def _own_names(columns: Sequence[str]) -> list[str]:
    """Without the suffix that a column gets where a key has its name."""
    return [re.sub("(_1)+$", "", name) for name in columns]


def overall_differences(subject: Subject) -> list[Difference]:
    tests = sum(each.has_interval for each in subject.yardsticks) * (len(subject.models) - 1)
    return differences(subject, subject.yardsticks, subject.level_among(tests))
