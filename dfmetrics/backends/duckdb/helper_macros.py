"""The DuckDB macros that the metrics' macros share. They hold no formula."""

from __future__ import annotations

import inspect
from typing import NamedTuple

from dfmetrics.backends.duckdb.duckdb_printer import DuckDBPrinter, let
from dfmetrics.backends.duckdb.order_helpers import ORDER_HELPERS
from dfmetrics.backends.sql.dialects.duckdb import DUCKDB, list_sort
from dfmetrics.backends.sql.templates import Form, Piece
from dfmetrics.ir import labels
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Reducer
from dfmetrics.ir.terms import Column, Phrase


class Helper(NamedTuple):
    doc: str
    parameters: str
    body: str


def _piece(doc: str, piece: Piece, *parameters: str) -> Helper:
    return Helper(doc, ", ".join(parameters), DuckDBPrinter(DUCKDB).fill(piece, *parameters))


def _phrase(phrase: Phrase) -> Helper:
    parameters = inspect.signature(phrase.expand).parameters
    body = DuckDBPrinter(DUCKDB)(phrase(*map(Column, parameters)))
    return Helper(inspect.getdoc(phrase.expand) or "", ", ".join(parameters), body)


def _tally(value: str) -> str:
    return f"LIST_SUM(LIST_TRANSFORM(run, LAMBDA e: {value}))"


def _key(x: str, other: str, third: str) -> str:
    return f"dfmetrics_class_key({x}, {other}, {third})"


def _keyed(cells: str, label: str) -> str:
    """The cells, with both classes in the form in which they compare with a label."""
    y, p = _key(_Y, _P, label), _key(_P, _Y, label)
    cell = f"{{'y': {y}, 'p': {p}, 'w': CAST(c['value'] AS DOUBLE)}}"
    return f"LIST_TRANSFORM({cells}, LAMBDA c: {cell})"


def _classes(gap: str, more_fields: str = "") -> str:
    """Each cell of `keyed` adds to its two classes. `gap` is 0 where they are one."""
    entries = f"""FLATTEN(LIST_TRANSFORM(keyed, LAMBDA c: [
        {{'key': c['y'], 'actual': c['w'], 'predicted': 0e0, 'gap': {gap}}},
        {{'key': c['p'], 'actual': 0e0, 'predicted': c['w'], 'gap': 0}}]))"""
    return f"""LIST_TRANSFORM(dfmetrics_runs({list_sort(entries)}), LAMBDA run: {{{more_fields}
        'actual': {_tally("e['actual']")},
        'predicted': {_tally("e['predicted']")},
        'hits': {_tally("CASE WHEN e['gap'] = 0 THEN e['actual'] ELSE 0 END")}
    }})"""


_Y, _P = "c['key']['y']", "c['key']['p']"
_SAMPLE = ("given[1]['key']['y']", "given[1]['key']['p']")
_KEYED = _keyed("given", "labels[1]")
_ORDERED = list_sort(f"""LIST_DISTINCT(FLATTEN(LIST_TRANSFORM(given, LAMBDA c, i: [
    {{'order': dfmetrics_class_order({_Y}, {_Y}, {_P}), 'key': keyed[i]['y']}},
    {{'order': dfmetrics_class_order({_P}, {_Y}, {_P}), 'key': keyed[i]['p']}}])))""")
_PLACES = f"""CASE
    WHEN labels IS NOT NULL THEN LIST_TRANSFORM(labels, LAMBDA x: {_key("x", *_SAMPLE)})
    WHEN ordered THEN LIST_TRANSFORM({_ORDERED}, LAMBDA x: x['key']) END"""
_DIFFER = "CAST(c['y'] <> c['p'] AS INT)"
_PLACED_CLASSES = _classes(
    f"""CASE WHEN ordered THEN ABS(LIST_POSITION(places, c['y']) - LIST_POSITION(places, c['p']))
    ELSE {_DIFFER} END""",
    f"""'place': CAST(LIST_POSITION(places, run[1]['key']) AS DOUBLE),
    'listed': labels IS NULL OR LIST_CONTAINS(places, run[1]['key']),
    'gaps': CASE WHEN ordered THEN {_tally("e['actual'] * e['gap']")} END,
    'squared_gaps': CASE WHEN ordered THEN {_tally("e['actual'] * e['gap'] * e['gap']")} END,""",
)
_TALLIES = ", ".join(
    f"'{name}': c['{name}']"
    for name in ("place", "actual", "predicted", "hits", "gaps", "squared_gaps")
)
_BEFORE = ", ".join(
    f"dfmetrics_cumsum(LIST_TRANSFORM(sorted, LAMBDA c: c['{side}']))"
    for side in ("actual", "predicted")
)

# The operations and aggregates that are long to spell, so that a macro calls a helper for each.
_PIECES: dict[Piece, Helper] = {
    piece: _piece(doc, piece, *parameters.split())
    for piece, parameters, doc in (
        (Op.TEXT, "x", "A value as text that compares by its bytes."),
        (Op.TEXTS, "x", "A list as texts that compare by their bytes."),
        (Form.INPUT, "x", "The same value, in which text compares by its bytes."),
        (Reducer.MEAN, "x", "The mean of a group's values."),
        (Reducer.MEDIAN, "x", "The median of a group's values."),
        (Reducer.MIN, "x", "The least of a group's values."),
        (Reducer.MAX, "x", "The greatest of a group's values."),
        (Op.DIV, "x y", "A quotient that is NULL for a divisor of 0."),
        (Op.SQUARE, "x", "A number times itself."),
        (Op.LN, "x", "A logarithm that is NULL outside its domain."),
        (Op.LOG1P, "x", "ln(1 + x), precise near 0."),
        (Reducer.ANY, "test", "Whether a test holds of any row."),
        (Form.COUNT, "test", "Of how many rows a test holds."),
        (Reducer.SUM, "x", "A sum that is 0 for no rows."),
        (Op.IS_TEXT, "x", "Whether a type is neither numeric nor boolean."),
        (Op.IS_STRING, "x", "Whether a type is VARCHAR or an ENUM."),
        (Op.IS_FLOAT, "x", "Whether a type can hold fractions."),
        (Op.IS_INTEGER, "x", "Whether a type is an integer."),
        (Op.IS_NESTED, "x", "Whether a type is a list or a struct."),
        (Op.IS_VECTOR, "x", "Whether a type is a list or an array of numbers."),
        (Op.HIT_RANKS, "ranked relevant k", "The ranks within k of a relevant item's first place."),
        (Op.LIST_AHEAD, "items place", "How many elements rank above the one at a place."),
    )
}
_PHRASES = [each for each in vars(labels).values() if isinstance(each, Phrase)]
_LISTS: dict[str, tuple[str, str, str]] = {
    "dfmetrics_runs": (
        "A sorted list cut into its runs of equal keys.",
        "sorted_entries",
        let(
            "entries",
            "sorted_entries",
            let(
                "ends",
                "dfmetrics_ends(LIST_TRANSFORM(entries, LAMBDA r: r['key']))",
                """LIST_TRANSFORM(RANGE(1, LEN(ends)),
                LAMBDA b: LIST_SELECT(entries, RANGE(ends[b] + 1, ends[b + 1] + 1)))""",
            ),
        ),
    ),
    "dfmetrics_merge": (
        "A sorted list with the values of equal keys summed.",
        "sorted_entries",
        "LIST_TRANSFORM(dfmetrics_runs(sorted_entries), LAMBDA run:"
        + " {'key': run[1]['key'], 'value': "
        + _tally("e['value']")
        + "})",
    ),
    "dfmetrics_class_key": (
        "A label as text that is equal wherever it is one class with labels of two other types.",
        "x, y, z",
        """CASE WHEN dfmetrics_is_text(x) AND dfmetrics_is_text(y)
        AND (z IS NULL OR dfmetrics_is_text(z))
        THEN dfmetrics_text(x) ELSE dfmetrics_text(dfmetrics_spelling(x)) END""",
    ),
    "dfmetrics_classes": (
        "The weight of each class, from the cells of a confusion matrix.",
        "cells, labels, ordered",
        let("given", "cells", let("keyed", _KEYED, let("places", _PLACES, _PLACED_CLASSES))),
    ),
    "dfmetrics_plain_classes": (
        "The same with no labels and no order, which is bound in half the time.",
        "cells",
        let("keyed", _keyed("cells", "NULL"), _classes(_DIFFER)),
    ),
    "dfmetrics_in_order": (
        "Classes by place, each with the weight in earlier places.",
        "tallied",
        let(
            "sorted",
            list_sort("tallied"),
            let(
                "sums",
                f"[{_BEFORE}]",
                f"""LIST_TRANSFORM(sorted, LAMBDA c, i: {{{_TALLIES},
                'actual_before': sums[1][i], 'predicted_before': sums[2][i]}})""",
            ),
        ),
    ),
}
_DRAWN_ANEW = (
    "ERROR('dfmetrics: an argument is random, and a macro would draw it anew at each use; "
    "compute it in a subquery')"
)
# Only an argument that calls a function is compared with itself. Its spelling shows in the type of
# a struct, which DuckDB knows as it plans, so a plain column costs nothing.
_CALLS = r"'[a-z0-9_]\(|SUBQUERY'"
_SPELLING = "REPLACE(TYPEOF(main.STRUCT_PACK(ANY_VALUE(x))), 'any_value(', '')"
_GUARDS = {
    "dfmetrics_check_draws": Helper(
        "Fails if an argument of an aggregate differs from itself, as random() does.",
        "x",
        f"""CASE WHEN REGEXP_MATCHES({_SPELLING}, {_CALLS})
        AND dfmetrics_any(x IS DISTINCT FROM x) THEN {_DRAWN_ANEW} END""",
    ),
    "dfmetrics_check_draw": Helper(
        "Fails if an argument differs from itself in this row, as random() does.",
        "x",
        # ALIAS is not folded, and AND might compare the lists first.
        f"""CASE WHEN REGEXP_MATCHES(ALIAS(x), {_CALLS})
        THEN CASE WHEN x IS DISTINCT FROM x THEN {_DRAWN_ANEW} END END""",
    ),
}
# Each comes after those that it calls.
HELPERS = {
    **{f"dfmetrics_{piece.name.lower()}": helper for piece, helper in _PIECES.items()},
    **{f"dfmetrics_{phrase.expand.__name__}": _phrase(phrase) for phrase in _PHRASES},
    **_GUARDS,
    **{name: Helper(*fields) for name, fields in (ORDER_HELPERS | _LISTS).items()},
}
# Templates that call the helpers.
CALLS = {
    piece: f"dfmetrics_{piece.name.lower()}({', '.join(f'{{{i}}}' for i in range(arity))})"
    for piece, helper in _PIECES.items()
    for arity in [len(helper.parameters.split(","))]
}
