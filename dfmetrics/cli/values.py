"""Gives text columns a type, from their kind and from all of their values."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from dfmetrics.backends.duckdb.quoting import identifier
from dfmetrics.cli.cells import (
    BRACKETED,
    DOUBLES,
    INTEGERS,
    NUMBERS,
    TIMES,
    Notation,
    Spelling,
    matches,
    unmarked,
)
from dfmetrics.cli.columns import Kind, is_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

# The kinds that have one type. Keys and labels take theirs from their values.
_EXPECTED = {
    Kind.BINARY: "0 or 1; name the positive class with --pos-label",
    Kind.NUMBER: "a number",
    Kind.ITEMS: "a list; write it like [a, b]",
    Kind.VECTOR: "a list of numbers; write it like [0.2, 0.8]",
}
# Spellings that lose nothing when read as the type. 007 is not among them.
_LABEL_TYPES = {"BIGINT": INTEGERS, "BOOLEAN": Spelling.BOOLEAN, "DOUBLE": DOUBLES}
_VALUES = NUMBERS | Spelling.BOOLEAN


def typed(
    data: DuckDBPyRelation, kinds: Mapping[str, Kind], notation: Notation
) -> DuckDBPyRelation:
    """Casts the text columns, after one pass that checks every value."""
    theirs = [name for name, kind in kinds.items() if kind is not Kind.STORED]
    texts = {name: identifier(name) for name in theirs if is_text(data, name)}
    if not texts:
        return data
    data = _replaced(data, {name: notation.text(text) for name, text in texts.items()})
    checks = ", ".join(_check(text, kinds[name], notation) for name, text in texts.items())

    values, labels = {}, {}
    for name, finding in zip(texts, data.aggregate(checks).fetchall()[0], strict=True):
        kind = kinds[name]
        if kind is Kind.KEY:
            values[name] = _key(texts[name], Spelling(finding))
        elif kind is Kind.TIME:
            values[name] = _time(data, name, Spelling(finding), notation)
        elif kind is Kind.FEATURE:
            values[name] = _feature(data, name, Spelling(finding), notation)
        elif kind is Kind.LABEL:
            labels[name] = Spelling(finding)
        elif finding is None:
            values[name] = _converted(texts[name], kind, notation)
        else:
            remedy = f"; {notation.remedy(finding)}" if kind is Kind.NUMBER else ""
            raise ValueError(
                f"column {name!r} holds {finding[:80]!r}, which is not {_EXPECTED[kind]}{remedy}"
            )
    return _replaced(data, values | _labels(data, labels, notation))


def _replaced(data: DuckDBPyRelation, values: Mapping[str, str]) -> DuckDBPyRelation:
    return data.project(
        ", ".join(f"{values.get(n, identifier(n))} AS {identifier(n)}" for n in data.columns)
    )


def _check(text: str, kind: Kind, notation: Notation) -> str:
    """An aggregate: a value that will not convert, or for keys and labels, their spellings."""
    if kind not in _EXPECTED:
        return notation.survey(text)
    return f"min(CASE WHEN {_converted(text, kind, notation)} IS NULL THEN {unmarked(text)} END)"


def _converted(text: str, kind: Kind, notation: Notation) -> str:
    """The value, or NULL if the text is not of the kind."""
    if kind is Kind.ITEMS:
        # NumPy prints [1 2] and ['a' 'b'], which would be read as one item.
        no_commas = matches(text, r"\[\s*(\d+(\s+\d+)+|'[^']*'(\s+'[^']*')+)\s*\]")
        return f"CASE WHEN NOT {no_commas} THEN TRY_CAST({text} AS VARCHAR[]) END"
    if kind is Kind.VECTOR:
        # TRY_CAST would turn a bad element into NULL and keep the list.
        vector = f"TRY(CAST({text} AS DOUBLE[]))"
        if notation.decimal == ".":
            return vector
        # [0,2, 0,8] would be read as four numbers.
        decimal_commas = matches(text, r"[^.]*\d,\d[^.]*")
        return f"CASE WHEN NOT {decimal_commas} THEN {vector} END"
    boolean = f"CASE lower({text}) WHEN 'true' THEN 1 WHEN 'false' THEN 0 END"
    return f"coalesce({notation.number(text)}, {boolean})"


def _key(text: str, found: Spelling) -> str:
    others = found & ~Spelling.MARKER
    if not others or others not in _VALUES:
        return text
    # As keys, 1.1 and 1.10 are two groups.
    return f"CAST({unmarked(text)} AS BIGINT)" if others in INTEGERS else unmarked(text)


def _time(data: DuckDBPyRelation, name: str, found: Spelling, notation: Notation) -> str:
    """As text, 10 would come before 9, and February before January."""
    text, found = identifier(name), found & ~Spelling.MARKER
    if not found:
        return "CAST(NULL AS DATE)"
    if found in NUMBERS or found in TIMES:
        return str(notation.value(text, found))
    expected = TIMES if found & TIMES else NUMBERS
    cell = notation.example(data, text, found & ~expected)
    raise ValueError(
        f"column {name!r} holds {cell!r}, but times must be all numbers, or all like 2024-05-31 "
        "or 2024-05-31 12:00; convert them with --column and strptime, or pass it to --null"
    )


def _feature(data: DuckDBPyRelation, name: str, found: Spelling, notation: Notation) -> str:
    text, found = identifier(name), found & ~Spelling.MARKER
    if not found:
        return unmarked(text)
    # Among whole numbers, 007 shows that they are codes.
    are_codes = Spelling.CODE in found and found in INTEGERS | Spelling.CODE
    if found in Spelling.BOOLEAN or (found in NUMBERS and not are_codes):
        return str(notation.value(text, found))
    faults = found & (Spelling.PLACEHOLDER | Spelling.FIGURES)
    if faults and found & NUMBERS and found in NUMBERS | faults:
        cell = notation.example(data, text, faults)
        raise ValueError(f"column {name!r} holds {cell!r} among numbers; {notation.remedy(cell)}")
    return text


def _labels(
    data: DuckDBPyRelation, found: Mapping[str, Spelling], notation: Notation
) -> dict[str, str]:
    """Labels are compared with one another, so if any is text, all stay as they were written."""
    others = {name: spellings & ~Spelling.MARKER for name, spellings in found.items()}
    together = Spelling(0)
    for spellings in others.values():
        together |= spellings
    if together in BRACKETED and (Spelling.LIST in together or len(together) > 1):
        return {name: f"CAST({unmarked(identifier(name))} AS VARCHAR[])" for name in found}

    # A column of nothing but markers is read as its fellows are.
    texts = {
        name: unmarked(identifier(name)) if (own or together) in _VALUES else identifier(name)
        for name, own in others.items()
    }
    types = {
        name: next((type_ for type_, fits in _LABEL_TYPES.items() if own in fits), None)
        for name, own in others.items()
    }
    if all(types.values()):
        return {name: f"CAST({notation.pointed(texts[name])} AS {types[name]})" for name in found}

    for name in _with_stray_words(others, has_typed_column=any(types.values())):
        word = notation.example(data, texts[name], ~_VALUES)
        raise ValueError(
            f"column {name!r} holds {word!r} among numbers or booleans; pass it to --null if it "
            "means missing, or give it a name and spell the labels alike in every column"
        )
    return texts


def _with_stray_words(found: Mapping[str, Spelling], *, has_typed_column: bool) -> list[str]:
    """The columns whose words are more likely faults than classes."""
    styles = {own & _VALUES for own in found.values()}
    # As text, the 1 of one column would never equal the 1.0 or the True of another.
    clash = (
        has_typed_column and len(styles & {Spelling.INTEGER, Spelling.WHOLE, Spelling.BOOLEAN}) > 1
    )
    only_placeholders = all(own in _VALUES | Spelling.PLACEHOLDER for own in found.values())
    mixed = [name for name, own in found.items() if own & _VALUES and own not in _VALUES]
    return mixed if clash or only_placeholders else []
