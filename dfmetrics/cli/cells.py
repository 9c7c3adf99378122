"""SQL that reads one cell of text, and that finds how a column's cells are spelt."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Flag, auto
from typing import TYPE_CHECKING

from dfmetrics.backends.duckdb.quoting import literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

# They mean "missing" among numbers and booleans. Among words, NA is North America.
_MARKERS = r"('NA', 'N/A', '#N/A', 'NULL', '\N', '<NA>')"
INTEGER = r"0|-?[1-9][0-9]{0,17}"
_SHORT_INTEGER = r"-?(0|[1-9][0-9]{0,14})"
_DATE = r"\d{4}-\d\d-\d\d"


class Spelling(Flag):
    """How a cell is written. A column has the union of its cells' spellings."""

    MARKER = auto()  # NA
    BOOLEAN = auto()  # True
    INTEGER = auto()  # 7
    LONG_INTEGER = auto()  # too long for a DOUBLE
    WHOLE = auto()  # 7.0
    FRACTION = auto()  # 7.5, 7e-05, NaN
    CODE = auto()  # 007, 1e3 and other numbers whose spelling may matter
    DATE = auto()  # 2024-05-31
    TIMESTAMP = auto()  # 2024-05-31 12:00
    FIGURES = auto()  # 31/05/2024, or 7,5 where the decimal mark is a point
    LIST = auto()  # [], ["a"], [a, b, c]
    SINGLE = auto()  # [CLS], which may be a list or a label
    PAIR = auto()  # [0, 10], likewise
    PLACEHOLDER = auto()  # -, ?, #DIV/0!
    WORD = auto()


INTEGERS = Spelling.INTEGER | Spelling.LONG_INTEGER
DOUBLES = Spelling.INTEGER | Spelling.WHOLE | Spelling.FRACTION
NUMBERS = INTEGERS | DOUBLES | Spelling.CODE
TIMES = Spelling.DATE | Spelling.TIMESTAMP
BRACKETED = Spelling.LIST | Spelling.SINGLE | Spelling.PAIR


def matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {literal(pattern)})"


def unmarked(text: str) -> str:
    """NULL in place of a marker such as NA."""
    return f"CASE WHEN upper({text}) NOT IN {_MARKERS} THEN {text} END"


@dataclass(frozen=True)
class Notation:
    """How the input writes numbers and missing values. Each method takes and gives SQL."""

    nulls: Sequence[str]
    decimal: str
    thousands: str | None

    def __post_init__(self) -> None:
        if self.thousands == self.decimal:
            raise ValueError(f"--thousands and --decimal are both {self.decimal!r}; change one")

    def text(self, cell: str) -> str:
        missing = ", ".join(map(literal, ["", *self.nulls]))
        return f"CASE WHEN trim({cell}) NOT IN ({missing}) THEN trim({cell}) END"

    def pointed(self, text: str) -> str:
        """With a decimal point. A point that was there becomes a comma, and so is no number."""
        return text if self.decimal == "." else f"translate({text}, ',.', '.,')"

    def number(self, text: str) -> str:
        """A DOUBLE, or NULL if the text is not a number or could be two different ones."""
        text = self.pointed(text)
        lead, gap = r"[+-]?[1-9]\d{0,2}", r"[ '\x{a0}\x{202f}\x{2019}]"
        forms = [rf"{lead}({gap}\d{{3}})+(\.\d+)?", rf"{lead}(,\d{{3}})+\.\d+"]
        # 1,234 alone may be a fraction in the other notation.
        forms.append(rf"{lead}(,\d{{3}}){{{1 if self.thousands else 2},}}")
        digits = f"regexp_replace({text}, '[^0-9.-]', '', 'g')"
        grouped = (
            f"CASE WHEN {matches(text, '|'.join(forms))} THEN TRY_CAST({digits} AS DOUBLE) END"
        )
        return f"coalesce(TRY_CAST({text} AS DOUBLE), {grouped})"

    def spelling(self, text: str) -> str:
        """The value of the cell's `Spelling`."""
        number = self.pointed(text)
        tests = [
            (f"{text} IS NULL", Spelling(0)),
            (matches(text, _SHORT_INTEGER), Spelling.INTEGER),
            (f"upper({text}) IN {_MARKERS}", Spelling.MARKER),
            (f"lower({text}) IN ('true', 'false')", Spelling.BOOLEAN),
            (f"lower({text}) = 'nan'", Spelling.FRACTION),
            (matches(text, r"[-?.\x{2013}\x{2014}]+|#[A-Z/0]+[!?]"), Spelling.PLACEHOLDER),
            (f"NOT regexp_matches({text}, '(?i)^([-+.,0-9[]|inf)')", Spelling.WORD),
            (matches(text, INTEGER), Spelling.LONG_INTEGER),
            (matches(number, rf"{_SHORT_INTEGER}\.0+"), Spelling.WHOLE),
            (matches(number, rf"(?i){_SHORT_INTEGER}(\.\d+)?(e[+-]\d+)?"), Spelling.FRACTION),
            (f"{self.number(text)} IS NOT NULL", Spelling.CODE),
            (matches(text, _DATE), Spelling.DATE),
            (matches(text, rf"{_DATE}[T ]\d\d:\d\d[-+:.\dZ]*"), Spelling.TIMESTAMP),
            (matches(text, r"-?(\d+[.,]|\d\d?[/-])\d.*"), Spelling.FIGURES),
            (matches(text, r"""(?s)\[(\s*|["'].*|.*,.*,.*)\]"""), Spelling.LIST),
            (matches(text, r"\[.*,.*\]"), Spelling.PAIR),
            (matches(text, r"\[.*\]"), Spelling.SINGLE),
        ]
        cases = " ".join(f"WHEN {test} THEN {spelling.value}" for test, spelling in tests)
        return f"CASE {cases} ELSE {Spelling.WORD.value} END"

    def value(self, text: str, found: Spelling) -> str | None:
        """The column as the type that all of its cells have, if there is one."""
        found &= ~Spelling.MARKER
        if not found:
            return "NULL"
        for spellings, type_ in (
            (INTEGERS, "BIGINT"),
            (Spelling.BOOLEAN, "BOOLEAN"),
            (Spelling.DATE, "DATE"),
            (TIMES, "TIMESTAMPTZ"),
        ):
            if found in spellings:
                return f"CAST({unmarked(text)} AS {type_})"
        return self.number(text) if found in NUMBERS else None

    def survey(self, text: str) -> str:
        """An aggregate: the value of the column's `Spelling`."""
        return f"coalesce(bit_or({self.spelling(text)}), 0)"

    def example(self, data: DuckDBPyRelation, text: str, spellings: Spelling) -> str:
        """A cell that has one of the spellings."""
        chosen = data.filter(f"({self.spelling(text)}) & {spellings.value} <> 0")
        return str(chosen.aggregate(f"min({text})").fetchall()[0][0])[:80]

    def remedy(self, cell: str) -> str:
        """What to do about a cell that is not a number."""
        other = "," if self.decimal == "." else "."
        mark = "comma" if other == "," else "point"
        if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}[{other}]\d{{3}}", cell):
            return (
                f"pass --decimal '{other}' if it is a fraction, "
                f"or --thousands '{other}' if it is {cell.replace(other, '')}"
            )
        if re.fullmatch(rf"[+-]?[\d\s{self.decimal}]*[{other}]\d+([eE][+-]?\d+)?", cell):
            return f"pass --decimal '{other}' if the file has a decimal {mark} throughout"
        return f"write it like 1234{self.decimal}5, or pass it to --null if it means missing"
