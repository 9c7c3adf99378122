"""The complete list of terms, by which the type checker finds one that a back end forgot."""

from typing import TypeAlias, cast

from dfmetrics.ir.stages import Aggregate, StageTerm
from dfmetrics.ir.terms import (
    Call,
    Check,
    Column,
    EachItem,
    Index,
    Item,
    Literal,
    Option,
    Shortcut,
    Struct,
    Term,
    Use,
)

# What any scope can compute, and what only the scope that introduces it can.
Computed: TypeAlias = Literal | Column | Call | Use | Struct | Check | EachItem | Aggregate
Bound: TypeAlias = Option | Item | Index | Shortcut | StageTerm


def closed(term: Term) -> Computed | Bound:
    return cast(Computed | Bound, term)
