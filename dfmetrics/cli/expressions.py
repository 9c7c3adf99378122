"""The DuckDB SQL of `--where` and `--column`. It sees text columns as what they hold."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import sqlglot
from sqlglot import exp

from dfmetrics.backends.duckdb.quoting import identifier
from dfmetrics.cli.cells import NUMBERS, TIMES, Notation, Spelling, matches, unmarked
from dfmetrics.cli.columns import is_text
from dfmetrics.cli.names import is_among

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_MATCHES = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In)
_OF_TEXT = (exp.StrToTime, exp.DPipe, exp.Substring, exp.Left, exp.Right, exp.Length)
_YEAR_FIRST = r"\d{4}-.*"


class Expression:
    option, example = "--column", "a SQL expression, such as 'total=price * units'"

    def __init__(self, text: str) -> None:
        self.text = text
        try:
            self.tree = sqlglot.parse_one(text, dialect="duckdb", into=exp.Condition)
        except sqlglot.errors.SqlglotError:
            raise ValueError(f"cannot read {self.option} {text!r}; write {self.example}") from None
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

    def _named(
        self, data: DuckDBPyRelation, own: Sequence[str], notation: Notation
    ) -> tuple[DuckDBPyRelation, list[str]]:
        """The data with `own`, which hold `self.columns` in order, under those names; the rest."""
        sources = dict(zip(self.columns, own, strict=True))
        kept = [column for column in data.columns if column not in own]
        values = sources | self._typed(data, sources, notation)
        named = [f"{value} AS {identifier(name)}" for name, value in values.items()]
        return data.project(", ".join([*kept, *named])), kept

    def added(
        self, data: DuckDBPyRelation, own: Sequence[str], name: str, notation: Notation
    ) -> DuckDBPyRelation:
        """The data with the value as a column, in place of the columns `own` that it reads."""
        with self._explained():
            rows, kept = self._named(data, own, notation)
            # The new line ends any comment.
            return rows.project(", ".join([*kept, f"({self.text}\n) AS {name}"]))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        import duckdb

        try:
            yield
        except (
            duckdb.BinderException,
            duckdb.CatalogException,
            duckdb.ConversionException,
            duckdb.ParserException,
        ) as error:
            raise ValueError(f"cannot apply {self.option} {self.text!r}: {error}") from None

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
            value = notation.value(text, found)
            has_figures = found & (NUMBERS | Spelling.FIGURES) or any(map(_has_date, uses))
            if value is None and is_ordered and has_figures:
                _check_order(self.option, data, name, text, notation)
            # Quotes ask for the spelling: '1.10' is not '1.1', nor '007' '7'.
            is_quoted = not is_ordered and not found & TIMES and any(map(_matches_text, uses))
            by_spelling = is_quoted or any(isinstance(use, exp.Like | exp.ILike) for use in uses)
            is_parsed = any(map(_reads_text, uses))
            values[name] = text if value is None or by_spelling or is_parsed else value
        return values


class Condition(Expression):
    option, example = "--where", "a SQL condition, such as \"city = 'Rome'\""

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
        with self._explained():
            rows, kept = self._named(data, own, notation)
            rows = rows.filter(self.text).project(", ".join(kept))
            is_empty = not rows.limit(1).fetchall()
        if is_empty:
            raise ValueError(f"no row meets --where {self.text!r}; check its values")
        return rows


def _check_order(
    option: str, data: DuckDBPyRelation, name: str, text: str, notation: Notation
) -> None:
    """As text, 10 is below 9 and Feb below Jan. What starts like 2024-05 is in order, though."""
    odd = data.filter(f"NOT {matches(unmarked(text), _YEAR_FIRST)}").project(f"{text} AS cell")
    for (cell,) in odd.order(f"{notation.number('cell')} IS NOT NULL, cell").limit(1).fetchall():
        raise ValueError(
            f"{option} orders {name!r}, whose {cell[:80]!r} is neither a number nor a date like "
            f"2024-05-31; convert the column in SQL, or {notation.remedy(cell)}"
        )


def _has_date(use: object) -> bool:
    constants = use.find_all(exp.Literal) if isinstance(use, _ORDERINGS) else []
    return any(re.match(_YEAR_FIRST, each.name) for each in constants)


def _reads_text(use: object) -> bool:
    is_cast = isinstance(use, exp.Cast) and use.to.is_type(*exp.DataType.TEXT_TYPES)
    return is_cast or isinstance(use, _OF_TEXT)


def _matches_text(use: object) -> bool:
    return isinstance(use, _MATCHES) and any(each.is_string for each in use.iter_expressions())
