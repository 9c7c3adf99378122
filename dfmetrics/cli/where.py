"""The condition of `--where`, in DuckDB's SQL. It sees text columns as what they hold."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import sqlglot
from sqlglot import exp

from dfmetrics.cli.cells import INTEGERS, NUMBERS, Notation, Spelling, matches, unmarked
from dfmetrics.cli.columns import is_text
from dfmetrics.cli.engine import identifier
from dfmetrics.cli.names import is_among

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_MATCHES = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In)
_YEAR_FIRST = r"\d{4}-.*"
_TIMES = Spelling.DATE | Spelling.TIMESTAMP


class Condition:
    def __init__(self, text: str) -> None:
        self.text = text
        try:
            self.tree = sqlglot.parse_one(text, dialect="duckdb", into=exp.Condition)
        except sqlglot.errors.SqlglotError:
            raise ValueError(
                f"cannot read --where {text!r}; write a SQL condition, such as \"city = 'Rome'\""
            ) from None
        # Each mention of a column, by its name. A subquery has columns of its own.
        self.mentions: dict[str, list[exp.Column]] = {}
        for column in self.tree.find_all(exp.Column):
            if not column.find_ancestor(exp.Select):
                name = column.parts[0].name
                same = (each for each in self.mentions if each.lower() == name.lower())
                self.mentions.setdefault(next(same, name), []).append(column)

    @property
    def columns(self) -> list[str]:
        return list(self.mentions)

    def part_about(self, known: Sequence[str]) -> Condition | None:
        """What the condition demands of these columns alone."""
        tree = self.tree.unnest()
        terms = tree.flatten() if isinstance(tree, exp.And) else [tree]
        parts = [Condition(term.sql("duckdb")) for term in terms]
        own = [p for p in parts if p.columns and all(is_among(name, known) for name in p.columns)]
        return Condition(" AND ".join(f"({part.text})" for part in own)) if own else None

    def filter(
        self, data: DuckDBPyRelation, own: Sequence[str], notation: Notation
    ) -> DuckDBPyRelation:
        """The rows that meet it, without the columns `own`, which hold `self.columns` in order."""
        import duckdb

        sources = dict(zip(self.columns, own, strict=True))
        kept = [column for column in data.columns if column not in own]
        values = sources | self._typed(data, sources, notation)
        named = [f"{value} AS {identifier(name)}" for name, value in values.items()]
        try:
            rows = data.project(", ".join([*kept, *named])).filter(self.text)
            rows = rows.project(", ".join(kept))
            is_empty = not rows.limit(1).fetchall()
        except (
            duckdb.BinderException,
            duckdb.CatalogException,
            duckdb.ConversionException,
            duckdb.ParserException,
        ) as error:
            raise ValueError(f"cannot apply --where {self.text!r}: {error}") from None
        if is_empty:
            raise ValueError(f"no row meets --where {self.text!r}; check its values")
        return rows

    def _typed(
        self, data: DuckDBPyRelation, sources: Mapping[str, str], notation: Notation
    ) -> dict[str, str]:
        texts = {name: notation.text(c) for name, c in sources.items() if is_text(data, c)}
        if not texts:
            return {}
        findings = data.aggregate(", ".join(map(notation.survey, texts.values()))).fetchall()[0]
        values = {}
        for (name, text), finding in zip(texts.items(), findings, strict=True):
            found = Spelling(finding) & ~Spelling.MARKER
            uses = [column.parent for column in self.mentions[name]]
            is_ordered = any(isinstance(use, _ORDERINGS) for use in uses)
            value = _value(text, found, notation)
            has_figures = found & (NUMBERS | Spelling.FIGURES) or any(map(_has_date, uses))
            if value is None and is_ordered and has_figures:
                _check_order(data, name, text, notation)
            # Quotes ask for the spelling: '1.10' is not '1.1', nor '007' '7'.
            is_quoted = not is_ordered and not found & _TIMES and any(map(_matches_text, uses))
            by_spelling = is_quoted or any(isinstance(use, exp.Like | exp.ILike) for use in uses)
            values[name] = text if value is None or by_spelling else value
        return values


def _check_order(data: DuckDBPyRelation, name: str, text: str, notation: Notation) -> None:
    """As text, 10 is below 9 and Feb below Jan. What starts like 2024-05 is in order, though."""
    odd = data.filter(f"NOT {matches(unmarked(text), _YEAR_FIRST)}").project(f"{text} AS cell")
    for (cell,) in odd.order(f"{notation.number('cell')} IS NOT NULL, cell").limit(1).fetchall():
        raise ValueError(
            f"--where orders {name!r}, whose {cell[:80]!r} is neither a number nor a date like "
            f"2024-05-31; convert the column in SQL, or {notation.remedy(cell)}"
        )


def _has_date(use: object) -> bool:
    constants = use.find_all(exp.Literal) if isinstance(use, _ORDERINGS) else []
    return any(re.match(_YEAR_FIRST, each.name) for each in constants)


def _matches_text(use: object) -> bool:
    return isinstance(use, _MATCHES) and any(each.is_string for each in use.iter_expressions())


def _value(text: str, found: Spelling, notation: Notation) -> str | None:
    """The column as the type that all of its cells have, if there is one."""
    if not found:
        return "NULL"
    for spellings, type_ in (
        (INTEGERS, "BIGINT"),
        (Spelling.BOOLEAN, "BOOLEAN"),
        (Spelling.DATE, "DATE"),
        (_TIMES, "TIMESTAMPTZ"),
    ):
        if found in spellings:
            return f"CAST({unmarked(text)} AS {type_})"
    return notation.number(text) if found in NUMBERS else None
