"""What a report was asked: its groupings, its models, and each metric's columns for each model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dfmetrics.api.groupings import Titled, groupings, lists_several, titled
from dfmetrics.api.request import PREDICTIONS, SETTINGS, Request, usual_metrics
from dfmetrics.api.specs import Metrics, Spec, parse_all
from dfmetrics.backends.source import Source
from dfmetrics.errors import unknown
from dfmetrics.formulas.draft import Draft, keep_only, rows
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.metric import Metric
from dfmetrics.formulas.options import bounded, constant
from dfmetrics.formulas.roles import WEIGHT, Role
from dfmetrics.ir.functions import present
from dfmetrics.ir.terms import NULL, TRUE, Column, Term
from dfmetrics.plan.table import Table


@dataclass(frozen=True, eq=False)
class Measure:
    """One metric of one model."""

    title: str
    metric: Metric
    columns: Mapping[str, Column]
    options: Mapping[str, Any]
    # The argument that gave each column.
    arguments: Mapping[str, str]
    threshold: Term = NULL

    @property
    def roles(self) -> dict[str, Role]:
        """Those of the columns that were given."""
        roles = self.metric.roles_at(self.threshold)
        return {name: role for name, role in roles.items() if name in self.columns}

    def formula(self, keep: Term = TRUE) -> Formula:
        """Over the rows that pass `keep`. A metric that has a value per row is averaged."""
        inputs = {**self.columns, **self.options}
        if not self.metric.per_row:
            return self.metric.formula(inputs, threshold=self.threshold, keep=keep)
        return mean_of(self.metric.formula(inputs).result(), inputs.get("weight", NULL), keep)


def mean_of(value: Term, weight: Term = NULL, keep: Term = TRUE) -> Formula:
    """The mean of a metric that has a value for each row or unit, where it is defined."""
    with Draft() as draft:
        keep_only(present(value) & keep)
        if weight is not NULL:
            draft.read(weight, "weight", WEIGHT)
        return draft.finish(rows().mean(value))


@dataclass(frozen=True)
class Model:
    name: str
    # One for each metric.
    measures: list[Measure]


class Question:
    """Its columns have names of ours. More may be asked of the source until `read`."""

    def __init__(self, source: Source, metrics: Metrics | None, request: Mapping[str, Any]) -> None:
        self.source = source
        self.request = {name: value for name, value in request.items() if value is not None}
        self.specs = parse_all(usual_metrics(self.request) if metrics is None else metrics)
        _check_arguments(self.specs, request)
        by, overall = self.request.get("by"), bool(self.request.get("overall"))
        self.groupings = groupings(source, by, overall=overall)
        # Whether the result needs a column that names each row's grouping.
        self.sliced = overall or lists_several(by)
        self.min_size = constant(self.request.get("min_size", 0), "min_size", "[0, inf)")
        self.per = self.optional("query" if "query" in self.request else "per")
        self.per_weight = self.optional("per_weight")
        self.cluster, self.serial = self.optional("cluster"), self.optional("serial")
        self.models = self._models()
        for spec in self.specs:
            source.admit(spec.title, spec.metric)
        source.keep_where(self.request.get("where"))

    def read(self) -> Table:
        table: Table = self.source.read()
        return table

    def optional(self, argument: str) -> Column | None:
        given = self.request.get(argument)
        return None if given is None else self.source.column(argument, given)

    def _models(self) -> list[Model]:
        roles = {name: role for spec in self.specs for name, role in spec.metric.roles.items()}
        own = [
            name for name in roles if name in self.request and name not in Request.__annotations__
        ]
        several = [name for name in own if isinstance(self.request[name], list | tuple | Mapping)]
        arguments = [name for name in PREDICTIONS if name in self.request] + several
        if not arguments and not any(role.predicts for role in roles.values()):
            # No column is declared to be a model's, so the last one names it.
            arguments = [name for name in self.specs[0].metric.columns if name in self.request][-1:]
        lists = {name: titled(self.source, name, self.request[name]) for name in arguments}
        if len({len(columns) for columns in lists.values()}) > 1:
            raise ValueError(
                f"dfmetrics: {' and '.join(lists)} must each list one column per model"
            )
        if not any(lists.values()):
            raise ValueError("dfmetrics: no predictions are named; pass y_pred or y_score")
        each_own = [dict(zip(lists, own, strict=True)) for own in zip(*lists.values(), strict=True)]
        names = [next(iter(own.values())).title for own in each_own]
        return [
            Model(name, [self._measure(spec, own, threshold) for spec in self.specs])
            for name, own, threshold in zip(names, each_own, self._thresholds(names), strict=True)
        ]

    def _thresholds(self, models: list[str]) -> list[Term]:
        given = self.request.get("threshold")
        by_model = given if isinstance(given, Mapping) else dict.fromkeys(models, given)
        for name in by_model.keys() - set(models):
            raise unknown("threshold model", name, models)
        for name in set(models) - by_model.keys():
            raise ValueError(f"dfmetrics: threshold has none for {name!r}; give one for each model")
        optional = given is None
        return [bounded(by_model[m], "threshold", "[-inf, inf]", optional=optional) for m in models]

    def _measure(self, spec: Spec, own: Mapping[str, Titled], threshold: Term) -> Measure:
        metric = spec.metric
        threshold = threshold if metric.predicted_labels else NULL
        arguments = {name: self._argument_for(spec, name, threshold) for name in metric.columns}
        optional = [*metric.optional_columns, *["weight"] * metric.per_row]
        arguments |= {name: name for name in optional if name in self.request}
        if "weight" in self.request and "weight" not in optional:
            raise ValueError(f"dfmetrics: {spec.title} takes no weight; evaluate it apart")
        columns = {
            name: own[found].column
            if found in own
            else self.source.column(found, self.request[found])
            for name, found in arguments.items()
        }
        taken = (
            {*metric.options} if threshold is NULL else {*metric.options, "pos_label"} - {"labels"}
        )
        shared = {
            name: self.request[name] for name in taken & {"pos_label", "labels"} & {*self.request}
        }
        options = shared | {name: value for name, value in spec.options.items() if name in taken}
        return Measure(spec.title, metric, columns, options, arguments, threshold)

    def _argument_for(self, spec: Spec, column: str, threshold: Term) -> str:
        """The argument that gives one of a metric's columns: its own name, or a stand-in."""
        candidates = (column, *spec.metric.roles[column].stand_ins)
        if column in spec.metric.predicted_labels:
            if threshold is NULL and column not in self.request:
                raise ValueError(
                    f"dfmetrics: {spec.title} needs labels; pass y_pred, or a threshold"
                )
            candidates = (column,) if threshold is NULL else ("y_score", column)
        for name in candidates:
            if name in self.request:
                return name
        raise ValueError(f"dfmetrics: {spec.title} needs a column for {column}; pass {column}")


def _check_arguments(specs: list[Spec], request: Mapping[str, Any]) -> None:
    given = {name for name, value in request.items() if value is not None}
    meanings: dict[str, Spec] = {}
    for spec in specs:
        for name, role in spec.metric.roles.items():
            if name in SETTINGS:
                raise ValueError(
                    f"dfmetrics: {spec.title} has a column called {name}, which a report takes for "
                    "its own argument; rename it in the definition"
                )
            first = meanings.setdefault(name, spec)
            if (meaning := first.metric.roles[name].meaning) and role.meaning not in ("", meaning):
                raise ValueError(
                    f"dfmetrics: one {name} cannot serve {first.title}, which needs {meaning}, and "
                    f"{spec.title}, which needs {role.meaning}; evaluate them apart"
                )
        if "query" in given and not spec.metric.per_query:
            raise ValueError(
                f"dfmetrics: query is for rankings of documents, not {spec.title}; use per or by"
            )
    known = [*Request.__annotations__, *meanings]
    for name in request.keys() - set(known):
        raise unknown("argument", name, known)
    if {"query", "per"} <= given:
        raise ValueError("dfmetrics: query and per are two names for one thing; pass one")
    if "per_weight" in given and not given & {"query", "per"}:
        raise ValueError("dfmetrics: per_weight weighs units; pass per as well, or else weight")
    if {"serial", "cluster"} <= given:
        raise ValueError(
            "dfmetrics: serial already keeps the rows of nearby times together, whatever their "
            "series; pass serial or cluster, not both"
        )
