"""When two labels or ids are the same, whatever their types.

Two texts are the same if their bytes are, and two numbers or booleans if their values are. Between
text and a number, the plain spelling counts: 10, 10.0, "10" and "10.0" are one label, and so are
true, 1 and "True". "010" is another.
"""

from __future__ import annotations

from collections.abc import Callable

from dfmetrics.ir.datatypes import BOOLEAN, FLOAT, INTEGER, STRING, DataType, Kind
from dfmetrics.ir.functions import all_of, any_of, each_item, floor, present, text, when
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import (
    FALSE,
    ITEM,
    NULL,
    TRUE,
    Call,
    Column,
    Literal,
    Option,
    Phrase,
    Term,
    as_number,
    type_of,
)


def phrase(gives: DataType) -> Callable[[Callable[..., Term]], Phrase]:
    return lambda expand: Phrase(expand, gives)


def is_text(x: Term) -> Term:
    return x.apply(Op.IS_TEXT)


def whole(x: Term) -> Term:
    return x.apply(Op.WHOLE)


def _spelling_of_float(x: Term) -> Term:
    number = x.apply(Op.NUMBER)
    is_whole = number.eq(floor(number)) & (abs(number) < 9e18)
    return when(is_whole, text(whole(x)), text(x))


@phrase(STRING)
def spelling(x: Term) -> Term:
    """The text by which a label of any type is compared with one of another."""
    of_number = when(x.apply(Op.IS_INTEGER), text(x), _spelling_of_float(x))
    return when(is_text(x), text(x).apply(Op.PLAIN_TEXT), of_number)


@phrase(DataType(Kind.LIST, STRING))
def spellings(items: Term) -> Term:
    """The spelling of each element of a list."""
    element = items.apply(Op.ELEMENT)
    plain = each_item(items, text(ITEM).apply(Op.PLAIN_TEXT))
    return when(element.apply(Op.IS_FLOAT), each_item(items, _spelling_of_float(ITEM)), plain)


@phrase(BOOLEAN)
def same(a: Term, b: Term) -> Term:
    """Whether two labels are one class."""
    as_numbers = whole(a).eq(whole(b))
    mixed = when(is_text(a) | is_text(b), spelling(a).eq(spelling(b)), as_numbers)
    return when(is_text(a) & is_text(b), text(a).eq(text(b)), mixed)


def equal(a: Term, b: Term) -> Term:
    """What `==` means: one class where a side is a label, and otherwise one value."""
    label, other = (a, b) if isinstance(a, Column) else (b, a)
    if isinstance(label, Column):
        match other:
            case Call(Op.NUMBER, (Option() as option,)):
                other = option
            case Literal(float(value)) if not value.is_integer():
                raise TypeError("a label is compared with a fraction")
            case Call() if type_of(other) != BOOLEAN:
                raise TypeError("a label is compared with a number; make both Labels, or Numbers")
        return same(label, other)
    if all(isinstance(side, Option | Literal) for side in (a, b)) and STRING in map(
        type_of, (a, b)
    ):
        return same(a, b)
    if type_of(a) == BOOLEAN and isinstance(b, Literal) and b.value not in (0, 1):
        raise TypeError("a Binary column, or a label under a threshold, is already true or false")
    return as_number(a).eq(as_number(b))


@phrase(BOOLEAN)
def is_positive(x: Term, pos_label: Term) -> Term:
    """Whether a label is the positive class, which is 1 or true unless it is named."""
    return when(present(pos_label), same(x, pos_label), x.apply(Op.IS_ONE))


@phrase(FLOAT)
def position(x: Term, labels: Term) -> Term:
    """Where a label stands in a list of them, from 1. NULL if it is not there."""
    texts = is_text(x), is_text(labels.apply(Op.ELEMENT))

    def compared_as(form: Callable[[Term], Term]) -> Term:
        return form(x).apply(Op.POSITION, each_item(labels, form(ITEM)))

    # Each way goes through all the labels, so one that the types rule out is not built.
    if all_of(texts) is TRUE:
        return compared_as(text)
    if any_of(texts) is FALSE:
        return compared_as(whole)
    by_spelling = spelling(x).apply(Op.POSITION, spellings(labels))
    mixed = when(any_of(texts), by_spelling, compared_as(whole))
    return when(all_of(texts), compared_as(text), mixed)


@phrase(STRING)
def text_key(x: Term, other: Term) -> Term:
    """A label as text that is equal wherever it is the same as one of another column's type."""
    return when(is_text(x) & is_text(other), text(x), spelling(x))


def shared_key(x: Term, *others: Term) -> Term:
    """A label in a form that those of these other columns can take too, to group or join by."""
    columns = (x, *others)
    if not all(map(type_of, columns)):
        return when(all_of(map(is_text, columns)), text(x), spelling(x))
    if all_of(each.apply(Op.FITS_INT64) for each in columns) is TRUE:
        return x.apply(Op.INTEGER)
    if any_of(map(is_text, columns)) is FALSE:
        return whole(x)
    return when(all_of(map(is_text, columns)), text(x), spelling(x))


def join_key(x: Term, *others: Term) -> Term:
    """The same for an id, which keeps its type if all have one and it is not text."""
    dtype = type_of(x)
    alike = dtype is not None and all(type_of(each) == dtype for each in others)
    return x if alike and x.apply(Op.IS_STRING) is FALSE else shared_key(x, *others)


def label_lists(*lists: Term) -> list[Term]:
    """Lists of text or integers, in one type that they share."""
    if set(map(type_of, lists)) == {DataType(Kind.LIST, INTEGER)}:
        return [each_item(each, ITEM.apply(Op.INTEGER)) for each in lists]
    return [each.apply(Op.TEXTS) for each in lists]


@phrase(FLOAT)
def enum_place(x: Term, actual: Term, predicted: Term) -> Term:
    """Where a label stands in the first of two columns that is an Enum. Other text has no order."""
    in_actual, in_predicted = (text(x).apply(Op.ENUM_PLACE, side) for side in (actual, predicted))
    otherwise = when(predicted.apply(Op.IS_ENUM), in_predicted)
    return when(actual.apply(Op.IS_ENUM), in_actual, otherwise)


@phrase(FLOAT)
def class_order(x: Term, actual: Term, predicted: Term) -> Term:
    """A number that puts the classes of two columns in order."""
    place = enum_place(x, actual, predicted)
    return when(is_text(actual) | is_text(predicted), place, x.apply(Op.NUMBER))


def sort_keys(x: Term) -> tuple[Term, ...]:
    """What to sort by, so that text is in the order of its bytes whatever its type or collation."""
    is_string = x.apply(Op.IS_STRING)
    return tuple(key for key in (when(is_string, text(x)), when(~is_string, x)) if key is not NULL)
