"""Matches a name that the user typed to a column or a table."""

from collections.abc import Sequence

from dfmetrics.errors import unknown


def folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def is_among(name: str, known: Sequence[str]) -> bool:
    return folded(name) in map(folded, known)


def find(kind: str, name: str, known: Sequence[str]) -> int:
    """The place of a name. Letter case and spaces count only where they tell two apart."""
    places = [i for i, each in enumerate(known) if each == name]
    places = places or [i for i, each in enumerate(known) if folded(each) == folded(name)]
    if not places:
        raise unknown(kind, name, known)
    if len(places) > 1:
        raise ValueError(f"more than one {kind} is named {name!r}; rename the others")
    return places[0]
