"""The worst slices, from `find_slices`."""

from __future__ import annotations

from dataclasses import dataclass

from dfmetrics.api.failures.find_slices import find_slices
from dfmetrics.hints import Columns
from dfmetrics.page.scores import fetched
from dfmetrics.page.subject import Subject, Yardstick
from dfmetrics.page.wording import Digits, Estimate

_MOST_SHOWN = 5


@dataclass(frozen=True)
class Slice:
    name: str
    n: int
    share: float
    value: Estimate
    # The baseline in this slice or, for one model, the same model in the other rows.
    rival: Estimate
    change: Estimate

    @property
    def digits(self) -> Digits:
        return Digits([self.value, self.rival, self.change])


@dataclass(frozen=True)
class Search:
    """Where one model is worse."""

    model: str
    yardstick: Yardstick
    slices: list[Slice]

    def weak_spots(self, model: str) -> list[str]:
        return [
            f"{s.name} ({self.yardstick.title} {s.digits.against(s.value, s.rival)})"
            for s in self.slices
            # What holds for all rows is for the overall comparison to say.
            if model == self.model and s.share < 1
        ]


def searches(subject: Subject, features: Columns, level: float) -> list[Search]:
    """One for each challenger, or for the only model."""
    lead, challengers = subject.lead, subject.models[1:]
    if not lead.decides:
        raise ValueError(
            "dfmetrics: features needs a metric that has an interval and a better side; add one, "
            "such as mae"
        )
    found = []
    for model in challengers or subject.models:
        arguments = subject.arguments([lead], 1 - (1 - level) / max(len(challengers), 1))
        arguments = subject.for_pair(arguments, model) if challengers else arguments
        metric, options = arguments.pop("metrics"), subject.only("min_size")
        table = find_slices(
            subject.data, metric, features=features, top=_MOST_SHOWN, **arguments, **options
        )
        slices = [
            Slice(
                row["slice"],
                row["n"],
                row["share"],
                Estimate(row["value"]),
                Estimate(row["baseline" if challengers else "rest"]),
                Estimate(row["difference"], row["low"], row["high"]),
            )
            for row in fetched(table).to_dicts()
        ]
        found.append(Search(model, lead, slices))
    return found
