"""One metric in each group of `by`, or in each class."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from dfmetrics.metrics.catalogue import METRICS
from dfmetrics.page.outputs import Outputs
from dfmetrics.page.scores import Difference, differences, scores
from dfmetrics.page.subject import Subject, Yardstick
from dfmetrics.page.wording import Digits, Estimate
from dfmetrics.plot.labels import group_name

_MOST_SHOWN = 10
# Within one true class, accuracy is that class's recall.
_RECALL = Yardstick("recall", "accuracy", METRICS["accuracy"], has_interval=True)


@dataclass
class Group:
    name: str
    n: int = 0
    # By model.
    estimates: dict[str, Estimate] = field(default_factory=dict)
    differences: dict[str, Difference] = field(default_factory=dict)

    def is_worse(self, model: str) -> bool:
        return model in self.differences and self.differences[model].verdict == "worse"


@dataclass(frozen=True)
class Breakdown:
    # What the groups are of.
    title: str
    yardstick: Yardstick
    groups: list[Group]

    @property
    def shown(self) -> list[Group]:
        """In their own order: those where a challenger is worse, and then the weakest."""
        kept = {group.name for group in sorted(self.groups, key=self._concern)[-_MOST_SHOWN:]}
        return [group for group in self.groups if group.name in kept]

    def _concern(self, group: Group) -> tuple[bool, list[float], int]:
        """A group is as weak as the kinder end of its interval, so tiny ones do not crowd in."""
        intervals = [each.ends for each in group.estimates.values() if each.ends]
        weakness = {
            "higher": [-high for _, high in intervals],
            "lower": [low for low, _ in intervals],
            "nearer 0": [max(low, -high) for low, high in intervals],
        }.get(self.yardstick.metric.scale.better, [])
        return any(map(group.is_worse, group.differences)), sorted(weakness)[::-1], group.n

    @property
    def digits(self) -> Digits:
        return Digits(Estimate(e.value) for g in self.shown for e in g.estimates.values())

    def weak_spots(self, model: str) -> list[str]:
        worse = sorted((g for g in self.groups if g.is_worse(model)), key=lambda g: -g.n)
        return [f"{self.title} = {g.name} ({g.differences[model].in_short})" for g in worse]


def by_groups(subject: Subject, level: float) -> list[Breakdown]:
    return [
        _breakdown(subject, subject.lead, by, level, **subject.only("min_size"))
        for by in subject.groupings
    ]


def by_class(subject: Subject, outputs: Outputs, level: float) -> Breakdown:
    return _breakdown(subject, _RECALL, {"class": outputs.truth}, level)


def _breakdown(
    subject: Subject, yardstick: Yardstick, by: dict[str, Any], level: float, **options: Any
) -> Breakdown:
    groups: dict[str, Group] = {}

    def group_of(keys: tuple[Any, ...]) -> Group:
        name = ", ".join(map(group_name, keys))
        return groups.setdefault(name, Group(name))

    for score in scores(subject, [yardstick], len(by), by=by, **options):
        group = group_of(score.group)
        group.n = max(group.n, score.n)
        group.estimates[score.model] = score.estimates[yardstick.title]
    for each in differences(subject, [yardstick], level, len(by), by=by, adjust="holm", **options):
        group_of(each.group).differences[each.model] = each
    return Breakdown(", ".join(by), yardstick, [group for group in groups.values() if group.n])
