"""What a report was asked: its groupings, its models, and each metric's columns for each model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from dfmetrics.api.groupings import groupings, lists_several
from dfmetrics.api.history import History
from dfmetrics.api.predictions import Prediction, by_model, likeliest
from dfmetrics.api.request import PREDICTIONS, SETTINGS, Request, check_task, usual_metrics
from dfmetrics.api.specs import Metrics, Spec, parse_all
from dfmetrics.backends.source import Source
from dfmetrics.errors import unknown
from dfmetrics.formulas.draft import Draft, keep_only, rows
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.metric import Metric
from dfmetrics.formulas.options import bounded, constant
from dfmetrics.formulas.roles import WEIGHT, Holds, Role
from dfmetrics.ir.analysis import is_call
from dfmetrics.ir.functions import present
from dfmetrics.ir.nodes import outermost
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import NULL, TRUE, Column, Term, type_of
from dfmetrics.metrics.catalogue import METRICS
from dfmetrics.plan.table import Table


@dataclass(frozen=True, eq=False)
class Measure:
    """One metric of one model."""

    title: str
    metric: Metric
    columns: Mapping[str, Term]
    options: Mapping[str, Any]
    # The argument that gave each column.
    arguments: Mapping[str, str]
    threshold: Term = NULL
    # How the predicted class was derived from probabilities, if it was.
    derivation: Formula | None = None

    @property
    def roles(self) -> dict[str, Role]:
        """Those of the columns that were given."""
        roles = self.metric.roles_for(
            self.threshold, self.metric.is_multilabel(self.columns) is TRUE
        )
        return {name: role for name, role in roles.items() if name in self.columns}

    def formula(self, keep: Term = TRUE) -> Formula:
        """Over the rows that pass `keep`. A metric that has a value per row is averaged."""
        inputs = {**self.columns, **self.options}
        if self.metric.per_row:
            return mean_of(self.metric.formula(inputs).result(), inputs.get("weight", NULL), keep)
        formula = self.metric.formula(inputs, threshold=self.threshold, keep=keep)
        if self.derivation is None:
            return formula
        suspects = {**formula.suspects, **self.derivation.suspects}
        return replace(
            formula, misuses=self.derivation.misuses + formula.misuses, suspects=suspects
        )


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
        self._history = History(source, self.request) if "history" in self.request else None
        if self._history is not None and self.per is None:
            self.per = self._history.unit
            # The windows of one series are not independent.
            if self.cluster is None and self.serial is None and self._history.cutoff is not None:
                self.cluster = self._history.series
        # What each of the source's columns must hold, and the columns that are derived from them.
        self.holds: list[tuple[Column, Holds]] = []
        self._derived: dict[Term, Column] = {}
        self.models = self._models()
        self._refuse_overruled_labels()
        source.keep_where(self.request.get("where"))

    def read(self) -> Table:
        table: Table = self.source.read()
        table = table.add({column.name: term for term, column in self._derived.items()})
        return table if self._history is None else self._history.joined(table)

    def optional(self, argument: str) -> Column | None:
        given = self.request.get(argument)
        return None if given is None else self.source.column(argument, given)

    def _models(self) -> list[Model]:
        roles = {name: role for spec in self.specs for name, role in spec.metric.roles.items()}
        own = [name for name in roles if name in self.request.keys() - Request.__annotations__]
        several = [name for name in own if isinstance(self.request[name], list | tuple | Mapping)]
        arguments = [name for name in PREDICTIONS if name in self.request] + several
        if not arguments and not any(role.predicts for role in roles.values()):
            # No column is declared to be a model's, so the last one names it.
            arguments = [name for name in self.specs[0].metric.columns if name in self.request][-1:]
        each_own = by_model(self.source, {name: self.request[name] for name in arguments})
        names = [next(iter(own.values())).title for own in each_own]
        return [
            Model(name, [self._measure(spec, own, threshold) for spec in self.specs])
            for name, own, threshold in zip(names, each_own, self._thresholds(names), strict=True)
        ]

    def _refuse_overruled_labels(self) -> None:
        """The result would bear the name of a `y_pred` that no metric scored."""
        read = {each for measure in self.models[0].measures for each in measure.arguments.values()}
        if {"y_pred", "y_score", "threshold"} <= self.request.keys() and "y_pred" not in read:
            raise ValueError(
                "dfmetrics: y_pred, and y_score with a threshold, are two predictions of one "
                "model; leave out y_pred or threshold"
            )

    def _thresholds(self, models: list[str]) -> list[Term]:
        given = self.request.get("threshold")
        by_model = given if isinstance(given, Mapping) else dict.fromkeys(models, given)
        for name in by_model.keys() - set(models):
            raise unknown("threshold model", name, models)
        for name in set(models) - by_model.keys():
            raise ValueError(f"dfmetrics: threshold has none for {name!r}; give one for each model")
        optional = given is None
        return [bounded(by_model[m], "threshold", "[-inf, inf]", optional=optional) for m in models]

    def _measure(self, spec: Spec, own: Mapping[str, Prediction], threshold: Term) -> Measure:
        metric = spec.metric
        threshold = threshold if metric.predicted_labels else NULL
        arguments = {name: self._argument_for(spec, name, threshold) for name in metric.columns}
        optional = [*metric.optional_columns, *["weight"] * metric.per_row]
        arguments |= {name: name for name in optional if name in self.request}
        if "weight" in self.request and "weight" not in optional:
            raise ValueError(f"dfmetrics: {spec.title} takes no weight; evaluate it apart")

        options, derivation = self._options(spec, threshold), None
        columns: dict[str, Term] = {}
        for name, found in arguments.items():
            role = metric.roles.get(name, WEIGHT)
            if found == "history":
                assert self._history is not None
                columns[name] = self._history.scale(role.naive_power)
            elif found not in own:
                columns[name] = self.source.column(found, self.request[found])
            elif found == "y_proba" and not role.holds.lists:
                derivation = likeliest(own[found], self.request.get("labels"))
                columns[name] = self._derive(derivation.value, "likeliest_class")
                self._note(own[found].value, Holds.NUMBER_LISTS)
                if own[found].keys is None:
                    self.source.admit(spec.title, METRICS["top_k_accuracy"])
            else:
                columns[name] = own[found].value
                options |= {role.keyed_by: own[found].keys} if own[found].keys else {}
        measure = Measure(spec.title, metric, columns, options, arguments, threshold, derivation)
        self._admit(measure)
        return measure

    def _options(self, spec: Spec, threshold: Term) -> dict[str, Any]:
        taken = set(spec.metric.options)
        taken = taken if threshold is NULL else taken | {"pos_label"}
        shared = {name: self.request.get(name) for name in ("pos_label", "labels", "levels")}
        given = {name: value for name, value in shared.items() if value is not None} | spec.options
        if threshold is not NULL and "labels" in given.keys() & spec.metric.options:
            raise ValueError(
                "dfmetrics: labels cannot go with a threshold, which leaves two classes; name the "
                "positive one with pos_label"
            )
        return {name: value for name, value in given.items() if name in taken}

    def _derive(self, term: Term, hint: str) -> Column:
        if term not in self._derived:
            self._derived[term] = Column(self.source.names.fresh(hint), type_of(term))
        return self._derived[term]

    def _admit(self, measure: Measure) -> None:
        # A dict of columns needs no list in the engine.
        if not any(is_call(column, Op.LIST) for column in measure.columns.values()):
            self.source.admit(measure.title, measure.metric)
        for name, role in measure.roles.items():
            if role.holds is Holds.LABEL_SETS:
                self.source.admit_label_lists(measure.title)
            # With `pos_label`, binary labels may be anything.
            named = role.holds is Holds.BINARY and "pos_label" in measure.options
            self._note(measure.columns[name], Holds.LABELS if named else role.holds)

    def _note(self, value: Term, holds: Holds) -> None:
        for column in outermost(Column, value):
            if column.name in self.source.inputs:
                self.holds.append((column, holds if column is value else Holds.NUMBERS))

    def _argument_for(self, spec: Spec, column: str, threshold: Term) -> str:
        """The argument that gives one of a metric's columns: its own name, or a stand-in."""
        role = spec.metric.roles[column]
        candidates = (column, *role.stand_ins, *["history"] * bool(role.naive_power))
        remedy = f"needs a column for {column}; pass {column}" + " or history" * bool(
            role.naive_power
        )
        if column in spec.metric.predicted_labels:
            candidates = (column, "y_proba") if threshold is NULL else ("y_score", column)
            remedy = "needs labels; pass y_pred, y_proba, or y_score with a threshold"
        for name in candidates:
            if name in self.request:
                return name
        raise ValueError(f"dfmetrics: {spec.title} {remedy}")


def _check_arguments(specs: list[Spec], request: Mapping[str, Any]) -> None:
    given = {name for name, value in request.items() if value is not None}
    meanings: dict[str, Spec] = {}
    for spec in specs:
        for name, role in spec.metric.roles.items():
            if name in SETTINGS | {"ci", "adjust", "dialect", "compare"}:
                raise ValueError(
                    f"dfmetrics: {spec.title} has a column called {name}, which a report takes for "
                    "its own argument; rename it in the definition"
                )
            first = meanings.setdefault(name, spec)
            meaning = first.metric.roles[name].meaning
            if meaning and role.meaning not in ("", meaning) and name in given:
                raise ValueError(
                    f"dfmetrics: one {name} cannot serve {first.title}, which needs {meaning}, and "
                    f"{spec.title}, which needs {role.meaning}; split them, or pass history"
                )
        if "query" in given and not spec.metric.per_query:
            raise ValueError(
                f"dfmetrics: query is for rankings of documents, not {spec.title}; use per or by"
            )
    known = [*Request.__annotations__, *meanings]
    for name in request.keys() - set(known):
        for spec in (spec for spec in specs if name in spec.metric.options):
            raise ValueError(
                f"dfmetrics: {name} is an option of {spec.metric.name}; pass the metric as "
                f"functools.partial({spec.metric.name}, {name}=...), or name one of ours as "
                f'"{spec.metric.name}({name}=...)"'
            )
        raise unknown("argument", name, known)
    check_task(request.get("task"))
    if {"query", "per"} <= given:
        raise ValueError("dfmetrics: query and per are two names for one thing; pass one")
    if "per_weight" in given and not given & {"query", "per", "history"}:
        raise ValueError("dfmetrics: per_weight weighs units; pass per as well, or else weight")
    for name in given & {"series", "cutoff", "season"} if "history" not in given else ():
        raise ValueError(f"dfmetrics: {name} says how to read a history; pass history as well")
    if {"scale", "history"} <= given:
        raise ValueError("dfmetrics: history is for working out scale; pass one of them")
    if {"serial", "cluster"} <= given:
        raise ValueError(
            "dfmetrics: serial already keeps the rows of nearby times together, whatever their "
            "series; pass serial or cluster, not both"
        )
