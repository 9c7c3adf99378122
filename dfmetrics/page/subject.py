"""What a page was asked, and the arguments that each of its calls takes from that."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dfmetrics.api.question import Measure, Question
from dfmetrics.api.request import PREDICTIONS, Request, usual_metrics
from dfmetrics.api.specs import MetricLike, Metrics, parse_all
from dfmetrics.api.units import refuse_unsound_interval
from dfmetrics.backends.engines import source_of
from dfmetrics.formulas.metric import Metric
from dfmetrics.formulas.options import constant
from dfmetrics.hints import ColumnLike, Sql
from dfmetrics.ir.terms import Column, Struct, Term
from dfmetrics.metrics.catalogue import METRICS
from dfmetrics.page.wording import PLAIN_WORDS

# The arguments that belong to one section of the page.
_OF_SECTIONS = {"by", "overall", "min_size", "time", "every", "window"}
# Where positives are rare, accuracy flatters any model, so these come before it.
_LEADERS = ("roc_auc", "average_precision", "f1_score")


@dataclass(frozen=True)
class Yardstick:
    """One of the page's metrics."""

    title: str
    spelling: MetricLike
    metric: Metric
    has_interval: bool

    @property
    def decides(self) -> bool:
        """Whether a comparison on it can have a verdict."""
        return self.has_interval and self.metric.scale.better != "neither"

    @property
    def direction(self) -> str:
        better = self.metric.scale.better
        return "" if better == "neither" else f"{better} is better"

    @property
    def summary(self) -> str:
        """Plain words for it, or else those of its docstring that come before the formula."""
        if METRICS.get(self.metric.name) is self.metric and self.metric.name in PLAIN_WORDS:
            return PLAIN_WORDS[self.metric.name]
        return self.metric.summary.partition(": `")[0].replace("`", "").removesuffix(".")


class Subject:
    def __init__(
        self, data: Any, metrics: Metrics | None, ci: float, request: Mapping[str, Any]
    ) -> None:
        self.data, self.level = data, constant(ci, "ci", "(0, 1)")
        self.request = {name: value for name, value in request.items() if value is not None}
        spellings = _by_title(_usual(self.request) if metrics is None else metrics)
        for argument, needed in (("every", "time"), ("window", "every")):
            if argument in self.request and needed not in self.request:
                raise ValueError(f"dfmetrics: {argument} is for the trend; pass {needed} as well")
        # A history is lined up by time in every call.
        self._of_sections = _OF_SECTIONS - ({"time"} if "history" in self.request else set())
        self.question = question = Question(source_of(data), spellings, request)
        self.models = [model.name for model in question.models]
        if len(set(self.models)) < len(self.models):
            raise ValueError("dfmetrics: a model is listed twice; list each once")
        self.yardsticks = [
            Yardstick(m.title, spellings[m.title], m.metric, self._has_interval(m))
            for m in question.models[0].measures
        ]

    def _has_interval(self, measure: Measure) -> bool:
        if measure.metric.per_query and self.question.per is None:
            raise ValueError(f"dfmetrics: {measure.title} scores each query by itself; pass query")
        if Struct in measure.formula().value.node_types:
            raise ValueError(f"dfmetrics: {measure.title} is not one number; leave it out")
        try:
            refuse_unsound_interval(measure, per_unit=self.question.per is not None)
        except ValueError:
            return False
        return True

    @property
    def lead(self) -> Yardstick:
        """The metric of the groups, the slices and the trend."""
        return next((each for each in self.yardsticks if each.decides), self.yardsticks[0])

    @property
    def units(self) -> str:
        """What `n` counts."""
        if "query" in self.request:
            return "queries"
        if "history" in self.request and not self.only("per", "cutoff"):
            return "series"
        return "rows" if self.question.per is None else "units"

    @property
    def settings(self) -> dict[str, str]:
        """What the reader must know of the request, by argument."""
        source, shown = self.question.source, {}
        for name, given in self.request.items():
            if name in ("threshold", "pos_label", "min_size"):
                shown[name] = str(given)
            elif isinstance(given, str | Sql) and name not in (*PREDICTIONS, *_OF_SECTIONS, "task"):
                shown[name] = source.title(given)
            elif source.is_expression(given) and name not in (*PREDICTIONS, *_OF_SECTIONS):
                shown[name] = str(given)
        return shown

    @property
    def groupings(self) -> list[dict[str, ColumnLike]]:
        """Those of `by`, each with its columns by title."""
        listed = filter(None, self.question.groupings)
        return [{title: self.given(column) for title, column in each.items()} for each in listed]

    @property
    def stated_level(self) -> str:
        return f"{100 * self.level:g}%"

    def level_among(self, tests: int) -> float:
        """The level for each of several tests, at which all hold together (Bonferroni)."""
        return 1 - (1 - self.level) / max(tests, 1)

    def given(self, column: Term) -> ColumnLike:
        """What the user passed for one of the question's columns."""
        assert isinstance(column, Column)
        return self.question.source.inputs[column.name]

    def only(self, *names: str) -> dict[str, Any]:
        """Those of these arguments that were given."""
        return {name: self.request[name] for name in names if name in self.request}

    def arguments(self, yardsticks: Sequence[Yardstick], level: float | None) -> dict[str, Any]:
        """Those of a call for these metrics over all the rows, with intervals at any `level`."""
        columns = {name for each in yardsticks for name in each.metric.roles}
        taken = {*Request.__annotations__, *columns} - self._of_sections - {"task"}
        if level is None:
            taken -= {"cluster", "serial"}
        metrics = {each.title: each.spelling for each in yardsticks}
        return self.only(*sorted(taken)) | {"metrics": metrics, "ci": level}

    def for_pair(self, arguments: Mapping[str, Any], challenger: str) -> dict[str, Any]:
        """The same arguments, for the baseline and one challenger."""
        places = (0, self.models.index(challenger))
        pair = dict(arguments)
        for name, given in arguments.items():
            of_models = name in PREDICTIONS or name not in (*Request.__annotations__, "metrics")
            if (of_models or name == "threshold") and isinstance(given, Mapping):
                titles = self.models if given.keys() == set(self.models) else list(given)
                pair[name] = {titles[i]: given[titles[i]] for i in places}
            elif of_models and isinstance(given, list | tuple):
                pair[name] = [given[i] for i in places]
        return pair


def _usual(request: Mapping[str, Any]) -> list[str]:
    usual = usual_metrics(request)
    return list(dict.fromkeys([name for name in _LEADERS if name in usual] + usual))


def _by_title(metrics: Metrics) -> dict[str, MetricLike]:
    """A spelling for each metric, so that a call can take some of them."""
    parse_all(metrics)  # Refuses two metrics of one title.
    if isinstance(metrics, Mapping):
        return dict(metrics)
    listed = [metrics] if isinstance(metrics, str) or callable(metrics) else metrics
    return {
        spec.title: spec.title if isinstance(each, str) else each
        for each in listed
        for spec in parse_all(each)
    }
