"""A metric: a function of terms, the roles of its columns, and the values that it can take."""

from __future__ import annotations

import inspect
import math
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from inspect import Parameter
from typing import Any, TypeAlias

from dfmetrics.formulas import mistakes
from dfmetrics.formulas.draft import Draft, forgo_interval, keep_only, refuse
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.options import class_name, flag, given, number
from dfmetrics.formulas.roles import (
    BINARY,
    FLAG,
    LABEL_SET,
    PREDICTIONS,
    WEIGHT,
    Holds,
    Role,
    at_or_above,
)
from dfmetrics.formulas.undefined import unless_empty, unless_pos_label_is_foreign
from dfmetrics.ir.analysis import conjuncts
from dfmetrics.ir.functions import all_of, any_of, present
from dfmetrics.ir.nodes import outermost, substitute
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, Reducer
from dfmetrics.ir.terms import FALSE, NULL, TRUE, Column, Literal, Term, lift

Direction: TypeAlias = typing.Literal["higher", "lower", "nearer 0", "neither"]
REQUIRED = Parameter.empty
_LABELS = frozenset({"y_true", "y_pred"})


@dataclass(frozen=True)
class Scale:
    """The values that a metric can take, and which are better."""

    low: float = -math.inf
    high: float = math.inf
    better: Direction = "neither"


@dataclass(frozen=True, eq=False)
class Metric:
    """It is known by its identity: two metrics may share a name."""

    function: Callable[..., Term]
    scale: Scale
    # False where a first-order expansion says little about the sampling error.
    smooth: bool = True
    # The function's parameters, with their annotations evaluated.
    parameters: Mapping[str, Parameter] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        parameters = mistakes.parameters_of(self.function)
        object.__setattr__(self, "parameters", parameters)
        mistakes.check_parameters(self.name, parameters, self.roles)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        """The docstring's first paragraph, on one line."""
        return " ".join(self.doc.partition("\n\n")[0].split())

    @cached_property
    def roles(self) -> dict[str, Role]:
        """The role of each column, the optional ones included."""
        roles = {
            name: role.as_prediction(*PREDICTIONS) if name in PREDICTIONS else role
            for name, parameter in self.parameters.items()
            for role in typing.get_args(parameter.annotation)
            if isinstance(role, Role)
        }
        binary = {name for name, role in roles.items() if role.holds is Holds.BINARY}
        roles |= dict.fromkeys(binary - _LABELS if binary & _LABELS else (), FLAG)
        weighs_rows = not any(role.nullable or role.holds.per_row for role in roles.values())
        return roles | ({"weight": WEIGHT} if weighs_rows else {})

    @cached_property
    def columns(self) -> list[str]:
        """The columns that a call must give, in order."""
        return [p.name for p in self.parameters.values() if p.kind is not p.KEYWORD_ONLY]

    @cached_property
    def optional_columns(self) -> list[str]:
        return [name for name in self.roles if name not in self.columns]

    @cached_property
    def options(self) -> dict[str, Any]:
        """Each option's default, or REQUIRED."""
        own = {name: p.default for name, p in self.parameters.items() if name not in self.roles}
        return {"pos_label": None} | own if self.holds(Holds.BINARY) else own

    def holds(self, kind: Holds) -> list[str]:
        """The columns that hold this."""
        return [name for name in self.columns if self.roles[name].holds is kind]

    @property
    def per_row(self) -> bool:
        """Whether it has a value for each row, and not for each group."""
        return any(role.holds.per_row for role in self.roles.values())

    @property
    def per_query(self) -> bool:
        """Whether a group is one query, whose rows are its documents."""
        return any(self.roles[name].nullable for name in self.columns)

    @property
    def predicted_labels(self) -> list[str]:
        """The columns that a threshold can make from scores."""
        labels = self.holds(Holds.LABELS) + self.holds(Holds.BINARY)
        return [name for name in labels if self.roles[name].predicts]

    def is_multilabel(self, columns: Mapping[str, Term]) -> Term:
        """Whether it is given lists of labels."""
        either = (name for name, role in self.roles.items() if role.takes_lists)
        tests = dict.fromkeys(columns[name].apply(Op.IS_LIST) for name in either)
        # One column of a known type settles it.
        return FALSE if FALSE in tests and TRUE not in tests else any_of(tests)

    def roles_for(self, threshold: Term, multilabel: bool) -> dict[str, Role]:
        """With a threshold, the predicted labels are scores, and the other labels are binary."""
        if threshold is NULL:
            return self.roles | dict.fromkeys(self.holds(Holds.LABELS) * multilabel, LABEL_SET)
        binary = dict.fromkeys(_LABELS.intersection(self.holds(Holds.LABELS)), BINARY)
        return self.roles | binary | dict.fromkeys(self.predicted_labels, at_or_above(threshold))

    def title(self, options: Mapping[str, object]) -> str:
        k = options.get("k")
        return self.name if k is None else f"{self.name}@{k}"

    def formula(
        self, arguments: Mapping[str, object], *, threshold: Term = NULL, keep: Term = TRUE
    ) -> Formula:
        """The metric over given columns and options, on the rows that pass `keep`."""
        terms = tuple((name, given(value)) for name, value in arguments.items())
        return _formula(self, terms, threshold, keep)


@lru_cache(maxsize=1024)
def _formula(
    metric: Metric, given_terms: tuple[tuple[str, Term], ...], threshold: Term, keep: Term
) -> Formula:
    arguments = dict(given_terms)
    are_lists = metric.is_multilabel(arguments) if threshold is NULL else FALSE
    formula = _traced(metric, arguments, threshold, keep, multilabel=are_lists is TRUE)
    if isinstance(are_lists, Literal):
        return formula
    # A column may stand only inside an aggregate, even for its type.
    samples = {
        each: ALL_ROWS.aggregate(Reducer.SAMPLE, each) for each in outermost(Column, are_lists)
    }
    of_lists = _traced(metric, arguments, threshold, keep, multilabel=True)
    return replace(formula, if_lists=(substitute(are_lists, samples), of_lists))


def _traced(
    metric: Metric, arguments: Mapping[str, Term], threshold: Term, keep: Term, *, multilabel: bool
) -> Formula:
    columns = {
        name: arguments[name] for name in metric.roles if arguments.get(name, NULL) is not NULL
    }
    roles = {
        name: role
        for name, role in metric.roles_for(threshold, multilabel).items()
        if name in columns
    }

    with Draft(class_name(arguments.get("pos_label"), "pos_label")) as draft:
        draft.multilabel = multilabel
        inputs = {name: draft.read(columns[name], name, role) for name, role in roles.items()}
        forgo_interval(lift(not metric.smooth))
        if metric.per_query:
            keep_only(any_of(present(columns[name]) for name in metric.columns))
        draft.binary = [inputs[name] for name in metric.holds(Holds.BINARY)]
        draft.rows = draft.rows.replace(kept=all_of(conjuncts(draft.rows.kept & keep)))
        for name, default in metric.options.items():
            inputs[name] = option_term(metric, name, arguments.get(name, default))
        own = {name: term for name, term in inputs.items() if name in metric.parameters}
        value = mistakes.traced(metric.function, own, per_row=metric.per_row)
        if not metric.per_row:
            if not metric.options:
                labels = [name for name, role in roles.items() if role.holds is Holds.LABELS]
                mistakes.check_compared(metric.name, value, {n: columns[n] for n in labels})
            binary = [columns[name] for name, role in roles.items() if role.holds is Holds.BINARY]
            value = unless_empty(value, draft.rows)
            value = unless_pos_label_is_foreign(value, draft.rows, binary, draft.pos_label)
        return draft.finish(value, per_row=metric.per_row)


def option_term(metric: Metric, name: str, value: object) -> Term:
    """An option whose default is a number or a boolean must be one too."""
    default = metric.options[name]
    if value is REQUIRED:
        raise TypeError(f"dfmetrics: {metric.name} needs the option {name}; pass it by name")
    annotation = metric.parameters[name].annotation if default is REQUIRED else type(default)
    if annotation is bool:
        return flag(value, name)
    if annotation not in (int, float):
        return given(value)
    refuse(~present(given(value)), f"{name} must be a number", for_type=True)
    return number(value, name)
