"""Each model's own columns, from the arguments that list them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dfmetrics.api.groupings import titled
from dfmetrics.backends.source import Source
from dfmetrics.formulas.draft import Draft, refuse
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.options import class_list
from dfmetrics.formulas.roles import CLASS_PROBABILITIES
from dfmetrics.ir.column_lists import list_of
from dfmetrics.ir.functions import coalesce, length, when
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import NULL, Term

# The arguments that hold a list in each row, and so also take a dict of one column per element.
_LISTS = ("y_proba", "y_quantiles")


@dataclass(frozen=True)
class Prediction:
    title: str
    value: Term
    # Of a dict of columns: its classes or levels.
    keys: tuple[Any, ...] | None = None


def predictions(source: Source, argument: str, given: Any) -> list[Prediction]:
    """One for each model. Several models' dicts of columns come in a dict of titles."""
    if argument not in _LISTS or not isinstance(given, Mapping):
        return [Prediction(*each) for each in titled(source, argument, given)]
    if given and all(isinstance(each, Mapping) for each in given.values()):
        models = ((title, predictions(source, argument, each)) for title, each in given.items())
        return [replace(own, title=str(title)) for title, (own,) in models]
    if len(given) < (2 if argument == "y_proba" else 1):
        raise ValueError(f"dfmetrics: {argument} needs a column for each class or level; add them")
    columns = [source.column(argument, each) for each in given.values()]
    return [Prediction(argument, list_of(columns), tuple(given))]


def by_model(source: Source, arguments: Mapping[str, Any]) -> list[dict[str, Prediction]]:
    """For each model, its column of each argument. Lists pair by place, and dicts by title."""
    lists = {name: predictions(source, name, given) for name, given in arguments.items()}
    if not any(lists.values()):
        raise ValueError("dfmetrics: no predictions are named; pass y_pred or y_score")
    if len({len(each) for each in lists.values()}) > 1:
        raise ValueError(f"dfmetrics: {' and '.join(lists)} must each list one column per model")
    dicts = [n for n, x in arguments.items() if isinstance(x, Mapping) and len(lists[n]) > 1]
    for name in dicts[1:]:
        own, titles = {each.title: each for each in lists[name]}, _titles(lists[dicts[0]])
        if own.keys() != set(titles):
            raise ValueError(f"dfmetrics: {dicts[0]} and {name} must name the same models")
        lists[name] = [own[title] for title in titles]
    return [dict(zip(lists, own, strict=True)) for own in zip(*lists.values(), strict=True)]


def _titles(models: Sequence[Prediction]) -> list[str]:
    return [each.title for each in models]


def class_at(place: Term, labels: Term) -> Term:
    """The class of a place in a list of probabilities: one of `labels`, or else its index."""
    return (place - 1).apply(Op.INTEGER) if labels is NULL else labels.apply(Op.LIST_GET, place)


def likeliest(y_proba: Prediction, labels: object) -> Formula:
    """The class with the highest probability, and the first of several, for each row."""
    listed = class_list(y_proba.keys or labels)
    with Draft() as draft:
        p = draft.read(y_proba.value, "y_proba", CLASS_PROBABILITIES)
        refuse(length(p).ne(length(listed)), "y_proba must have the length of labels")
        # A row of NaN gets some class, so that it is used, and spoils its group.
        place = coalesce(p.apply(Op.LIST_ARG_MAX), 1)
        return draft.finish(when(draft.rows.kept, class_at(place, listed)))
