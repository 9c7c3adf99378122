"""Operations on a list whose elements are separate terms, written as operations on those terms.

So one column per class or per quantile needs no list in any engine.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from dfmetrics.ir.functions import all_of, greatest, indicator, least, present, total_of, when
from dfmetrics.ir.nodes import substitute
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import INDEX, ITEM, TRUE, Call, Term, lift


def list_of(elements: Sequence[Term]) -> Term:
    return Call(Op.LIST, tuple(elements))


def pick(options: Sequence[Term], place: Term, first: int = 1) -> Term:
    """The option at a place, found by halves, since engines limit an expression's depth."""
    if len(set(options)) == 1:
        return options[0]
    half = len(options) // 2
    earlier, later = pick(options[:half], place, first), pick(options[half:], place, first + half)
    return when(place < first + half, earlier, later)


def of_each(elements: Sequence[Term], body: Term) -> Term:
    numbered = enumerate(elements, 1)
    return list_of([substitute(body, {ITEM: x, INDEX: lift(place)}) for place, x in numbered])


def of_elements(op: Op, elements: Sequence[Term], others: Sequence[Term]) -> Term | None:
    """`op` of the list and of `others`, or None if it needs the list itself."""
    match op, others:
        case Op.PRESENT, ():
            return all_of(map(present, elements))
        case Op.IS_LIST, ():
            return TRUE
        case Op.IS_VECTOR, ():
            return all_of(~each.apply(Op.IS_TEXT) for each in elements)
        case Op.NUMBERS, ():
            return list_of([each.apply(Op.NUMBER) for each in elements])
        case Op.LENGTH | Op.LIST_COUNT, ():
            return lift(len(elements))
        case Op.LIST_SUM, ():
            return total_of(elements)
        case Op.DOT, (factors,):
            return total_of([x * factors.apply(Op.LIST_GET, i) for i, x in enumerate(elements, 1)])
        case Op.LIST_MIN | Op.LIST_MAX, ():
            return _by_halves(least if op is Op.LIST_MIN else greatest, elements)
        case Op.LIST_GET, (place,):
            return when(present(place), pick(elements, place))
        case Op.LIST_AHEAD, (place,):
            own = when(present(place), pick(elements, place))
            ahead = ((x > own) | x.eq(own) & (place < i) for i, x in enumerate(elements, 1))
            return total_of(list(map(indicator, ahead)))
        case Op.LIST_ARG_MAX, ():
            return _first_place(elements, _by_halves(greatest, elements))
    return None


def _by_halves(combine: Callable[[Term, Term], Term], terms: Sequence[Term]) -> Term:
    half = len(terms) // 2
    if not half:
        return terms[0]
    return combine(_by_halves(combine, terms[:half]), _by_halves(combine, terms[half:]))


def _first_place(elements: Sequence[Term], value: Term) -> Term:
    places = [when(x.eq(value), place, len(elements)) for place, x in enumerate(elements, 1)]
    return _by_halves(least, places)
