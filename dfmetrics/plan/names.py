"""Names for a plan's steps and columns, which say what they hold."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from dfmetrics.ir.nodes import Node
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Aggregate, Rank, Reducer, Window
from dfmetrics.ir.terms import ONE, TRUE, Call, Column, Term, Use

# PostgreSQL cuts a name at 63 bytes.
_LONGEST = 44
_INFIX = {Op.ADD: "plus", Op.SUB: "minus", Op.MUL: "times", Op.DIV: "over", Op.EQ: "is"}
_INFIX |= {Op.NE: "differs", Op.LT: "below", Op.LE: "below", Op.GT: "above", Op.GE: "above"}
_UNSAID = {Op.NUMBER, Op.INDICATOR, Op.IS_ONE, Op.WHEN, Op.COALESCE, Op.AND, Op.OR, Op.INTEGER}


class Names:
    """Gives out plain names, each once. All hold an underscore, so that none is a keyword."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._counts = dict.fromkeys(taken, 0)

    def fresh(self, hint: str) -> str:
        words = "_".join(re.findall("[a-z0-9]+", hint.lower()))[:_LONGEST].strip("_")
        stem = name = words if words[:1].isalpha() else f"of_{words}".strip("_")
        while name in self._counts or "_" not in name:
            self._counts[stem] = self._counts.get(stem, 0) + 1
            name = f"{stem}_{self._counts[stem] + ('_' in stem)}"
        self._counts[name] = 0
        return name


def describe(term: Term) -> str:
    """A few words on a term, such as `sum_abs_y_true_minus_y_pred`."""
    words: dict[str, None] = {}
    for word in _words(term, set()):
        if len("_".join([*words, word])) > _LONGEST and words:
            break
        words[word] = None
    return "_".join(words) or "value"


def _words(node: Node, seen: set[Node]) -> Iterator[str]:
    if node in seen:
        return
    seen.add(node)
    parts = node.parts
    match node:
        case Column():
            yield node.name.removesuffix("_number")
        case Aggregate(Reducer.SUM, value=value) if value is ONE:
            yield "count_rows" if node.where is TRUE else "count"
            parts = (node.where,)
        case Aggregate():
            yield node.how.name.lower()
            parts = (node.value,)
        case Rank():
            yield "rank_by"
        case Window():
            yield f"sum_{node.span.name.lower()}"
            parts = (node.of,)
        case Call(op, (first, second)) if op in _INFIX:
            yield from _words(first, seen)
            yield _INFIX[op]
            parts = (second,)
        case Call(op) if op.definition.passes:
            return
        case Call(op) if op not in _UNSAID:
            yield op.name.lower()
        case Use():
            yield node.phrase.expand.__name__
    for part in parts:
        yield from _words(part, seen)


def distinct_names(taken: Sequence[str], ours: Iterable[str]) -> list[str]:
    """Our titles, with a suffix on any that a user's column already has."""
    names = list(taken)
    for name in ours:
        while name.lower() in map(str.lower, names):
            name += "_1"
        names.append(name)
    return names[len(taken) :]
