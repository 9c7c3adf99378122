"""The leading metric over time."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from dfmetrics import plot
from dfmetrics.api.evaluate import evaluate
from dfmetrics.page.charts import Figure
from dfmetrics.page.scores import Difference, differences, fetched
from dfmetrics.page.subject import Subject
from dfmetrics.plot.parts import SIDE

_DAY = timedelta(days=1)
# The periods to choose from, with their names and their rough lengths.
_PERIODS = {
    "1h": ("hour", _DAY / 24),
    "1d": ("day", _DAY),
    "1w": ("week", 7 * _DAY),
    "1mo": ("month", 30.5 * _DAY),
    "1q": ("quarter", 91.5 * _DAY),
    "1y": ("year", 365.25 * _DAY),
}
_FEWEST_PERIODS, _MOST_PERIODS, _ENOUGH_PER_PERIOD = 12, 48, 100


@dataclass(frozen=True)
class Trend:
    figure: Figure
    # The same, for a phone.
    narrow: Figure
    # Such as "week".
    period: str
    differences: list[Difference]

    def periods(self, model: str, *verdicts: str) -> list[str]:
        """The starts of those in which a challenger has one of these verdicts."""
        own = (each for each in self.differences if each.model == model and each.group[0])
        return [_start(each.group[0]) for each in own if each.verdict in verdicts]

    def weak_spots(self, model: str) -> list[str]:
        match self.periods(model, "worse"):
            case []:
                return []
            case [only]:
                return [f"the {self.period} from {only}"]
            case worse:
                return [f"{len(worse):,} {self.period}s, the last from {worse[-1]}"]


def _start(moment: date) -> str:
    has_clock = isinstance(moment, datetime) and moment.time() != time()
    return moment.strftime("%Y-%m-%d %H:%M:%S" if has_clock else "%Y-%m-%d").removesuffix(":00")


def trend(subject: Subject, level: float) -> Trend:
    lead, periods = subject.lead, subject.only("time", "every", "window")
    every = periods.get("every") or _suitable_period(subject)
    periods["every"], name = every, _PERIODS[every][0] if every in _PERIODS else "period"
    arguments = subject.arguments([lead], subject.level if lead.has_interval else None)
    table = fetched(evaluate(subject.data, **arguments | periods))

    caption = [f"{lead.direction.capitalize()}."] * bool(lead.direction)
    caption += [f"The bands are {subject.stated_level} intervals."] * lead.has_interval
    if "window" in periods:
        caption.append(f"Each point covers the trailing {periods['window']}.")
    if table.to_series().has_nulls():
        caption.append(f"{subject.units.capitalize()} that have no time are left out.")
    title = f"{lead.title} by {name}" if every in _PERIODS else f"{lead.title} every {every}"
    figure = Figure(title, " ".join(caption), plot.over_time(table, width=700))
    narrow = replace(figure, chart=plot.over_time(table, width=SIDE))
    return Trend(
        figure, narrow, name, differences(subject, [lead], level, 1, adjust="holm", **periods)
    )


def _suitable_period(subject: Subject) -> str:
    """The shortest that neither crowds the chart nor leaves too few rows in each."""
    arguments = subject.arguments([subject.lead], None) | subject.only("time")
    table = fetched(evaluate(subject.data, **arguments, every="1d"), "pass every")
    days = [(day, n) for day, model, n, *_ in table.rows() if day and model == subject.models[0]]
    if not days:
        return "1d"
    (first, _), (last, _) = days[0], days[-1]
    affordable = sum(n for _, n in days) // _ENOUGH_PER_PERIOD
    most = min(max(affordable, _FEWEST_PERIODS), _MOST_PERIODS)
    if first == last and isinstance(first, datetime):
        return "1h"
    fits = (e for e, (_, length) in _PERIODS.items() if (last - first + _DAY) / length <= most)
    return next((e for e in fits if e != "1h" or isinstance(first, datetime)), "1y")
