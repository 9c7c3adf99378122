"""Gathers the sections of a page, and fills its template."""

from __future__ import annotations

from itertools import zip_longest

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from dfmetrics.errors import printable
from dfmetrics.hints import Columns
from dfmetrics.page import classes, verdict, wording
from dfmetrics.page.groups import Breakdown, by_class, by_groups
from dfmetrics.page.outputs import Kind, outputs_of
from dfmetrics.page.rankings import ranking_figures
from dfmetrics.page.regression import error_figures
from dfmetrics.page.scores import Difference, overall_differences, overall_scores
from dfmetrics.page.slices import Search, searches
from dfmetrics.page.subject import Subject
from dfmetrics.page.trend import Trend, trend

_FIGURES = {
    Kind.NUMBERS: error_figures,
    Kind.SCORES: classes.score_figures,
    Kind.RANKINGS: ranking_figures,
}


class Page:
    """Everything that the template shows."""

    def __init__(self, subject: Subject, features: Columns | None) -> None:
        self.subject, outputs = subject, outputs_of(subject)
        self.scores, self.differences = overall_scores(subject), overall_differences(subject)

        # Each way of looking for a weak spot could find one by chance, so they share the level.
        has_classes, has_time = Kind.CLASSES in outputs, "time" in subject.request
        ways = len(subject.groupings) + has_classes + has_time + (features is not None)
        level = subject.level_among(ways)
        self.searches = [] if features is None else searches(subject, features, level)
        self.trend = trend(subject, level) if has_time else None
        self.breakdowns = by_groups(subject, level)

        self.figures = [
            figure
            for kind, draw in _FIGURES.items()
            if kind in outputs
            for figure in draw(subject, outputs[kind])
        ]
        self.decisions = classes.decisions(subject, outputs)
        class_sizes = classes.binary_sizes(subject, outputs)
        if has_classes:
            recalls = by_class(subject, outputs[Kind.CLASSES], level)
            self.breakdowns.insert(0, recalls)
            self.figures += classes.matrices(subject, outputs[Kind.CLASSES], len(recalls.groups))
            class_sizes = {f"class {group.name}": group.n for group in recalls.groups}

        self.verdicts = [
            verdict.of_challenger(subject, model, self.against(model), self._weak_spots(model))
            for model in subject.models[1:]
        ] or [verdict.of_one_model(subject, self.scores[0], self._weak_spots(subject.models[0]))]
        self.usage = verdict.usage(subject, self.scores, self.differences)
        self.cautions = verdict.cautions(subject, self.scores, self.differences, class_sizes)

    def against(self, challenger: str) -> list[Difference]:
        return [each for each in self.differences if each.model == challenger]

    def estimates(self, title: str) -> list[wording.Estimate]:
        """Each model's."""
        return [score.estimates[title] for score in self.scores]

    def _weak_spots(self, model: str) -> list[str]:
        sections: list[Search | Breakdown | Trend] = [*self.searches, *self.breakdowns]
        sections += [self.trend] if self.trend else []
        # Each section's first comes before any section's second.
        ranked = zip_longest(*(section.weak_spots(model) for section in sections))
        return [spot for spots in ranked for spot in spots if spot]

    def opening(self) -> str:
        said = [line for each in self.verdicts for line in (each.headline, *each.details)]
        return "\n".join(map(printable, [*said, self.usage, *self.cautions]))

    def html(self, title: str) -> str:
        return _TEMPLATE.render(page=self, subject=self.subject, title=title)


def _template() -> Template:
    templates = Environment(
        loader=PackageLoader("dfmetrics.page"),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for each in (wording.amount, wording.counted, wording.percent, wording.quoted, printable):
        templates.filters[each.__name__] = each
    return templates.get_template("page.html", globals={"Digits": wording.Digits})


_TEMPLATE = _template()
