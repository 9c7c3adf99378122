"""Prints a plan for many results, so that SQL can cut it down to those that a call asks for.

A line that only some results need stands under a comment that names them:

    dm_totals AS (SELECT ${keys=0},
      COUNT(*) AS count_rows,
      -- for mse rmse
        AVG(dfmetrics_square(y_true - y_pred)) AS mean_square,
      FROM dm_input GROUP BY ${groups=()}),

The macro `dfmetrics_excerpt` drops the other lines, and DuckDB never binds a step that nothing
reads. `${name=default}` is filled in when the macro is called.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from dfmetrics.backends.duckdb.duckdb_table import DuckDBTable
from dfmetrics.backends.duckdb.macro_stages import HelpedPrinter
from dfmetrics.backends.sql.query import SqlTable
from dfmetrics.ir.analysis import column_names, is_call
from dfmetrics.ir.datatypes import BOOLEAN
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Aggregate
from dfmetrics.ir.terms import Column, Term, type_of
from dfmetrics.plan.names import Names

# The step that a plan reads, and the one key that stands for however many a call has.
INPUT, KEY = "dm_input", "group_key"
_KEY_CLAUSES = {
    f"a.{KEY} IS NOT DISTINCT FROM b.{KEY}": "${same_keys=TRUE}",
    f"PARTITION BY {KEY} ORDER": "${partition=} ORDER",
    f"GROUP BY {KEY}": "GROUP BY ${groups=()}",
    KEY: "${keys=0}",
}


class _BriefTable(DuckDBTable):
    """Names that describe their terms would make the plans three times as long."""

    def column_for(self, term: Term, hint: str | None = None) -> Column:
        kind = "test" if type_of(term) is BOOLEAN else "value"
        kind = term.how.name.lower() if isinstance(term, Aggregate) else kind
        return super().column_for(term, hint or (None if is_call(term, Op.NUMBER) else kind))

    def _worth_a_name(self, term: Term, uses: int, size: int) -> bool:
        return super()._worth_a_name(term, uses, size + is_call(term, Op.NUMBER))


def plan_input(*terms: Term) -> DuckDBTable:
    """The rows that a plan reads. They have the columns that these terms name."""
    names, columns = Names(), [KEY, *column_names(*terms)]
    for name in (INPUT, *columns):
        names.fresh(name)
    return _BriefTable(HelpedPrinter, "", columns, names, INPUT)


class Line(NamedTuple):
    text: str
    # The results that need it.
    readers: Collection[str]


def blocks(lines: Iterable[Line], everyone: Collection[str] = ()) -> str:
    """Lines under the names of their readers. What `everyone` reads has no heading."""
    by_heading: dict[str, list[str]] = {"": []}
    for text, readers in lines:
        if readers:
            heading = "" if set(readers) == set(everyone) else " ".join(sorted(readers))
            by_heading.setdefault(heading, []).append(text)
    printed = "".join(f"  {text}\n" for text in by_heading.pop(""))
    for heading, texts in by_heading.items():
        printed += f"  -- for {heading}\n" + "".join(f"    {text}\n" for text in texts)
    return printed


def plan_text(table: SqlTable, items: Sequence[Line]) -> str:
    """A query for these items of `table`, each of which ends in a comma."""
    readers = _Readers()
    for text, names in items:
        readers.note([table], text, names)
    everyone = {name for item in items for name in item.readers}
    # Backwards, so that all the readers of a step are known before it is printed.
    steps = [
        f"{step.name} AS ({readers.query(step)})"
        for step in reversed(table.upstream())
        if step.parents and readers.of_step[step]
    ]
    query = f"SELECT\n{blocks(items, everyone)}  FROM {table.name}"
    query = "WITH " + ",\n".join(reversed(steps)) + f"\n{query}" if steps else query
    for clause, filled in _KEY_CLAUSES.items():
        query = query.replace(clause, filled)
    return query


class _Readers:
    """The results that need each step, and each of its columns."""

    def __init__(self) -> None:
        self.of_step: dict[SqlTable, set[str]] = defaultdict(set)
        self.of_column: dict[tuple[SqlTable, str], set[str]] = defaultdict(set)

    def note(self, steps: Iterable[SqlTable], sql: str, readers: Collection[str]) -> None:
        """These readers need the columns in `sql`, each from the first step that has it."""
        words = set(re.findall(r"\w+", re.sub(r"'[^']*'", "", sql)))
        for step in steps:
            for column in words.intersection(step.columns):
                self.of_column[step, column].update(readers)
                self.of_step[step].update(readers)
                words.remove(column)

    def query(self, step: SqlTable) -> str:
        """A step's query, which hands on all columns unless it groups. It notes what it reads."""
        everyone, (first, *others) = self.of_step[step], step.parents
        self.of_step[first] |= everyone
        if len(_split(step.query, " UNION ALL ")) > 1:
            for parent in step.parents:
                self.of_step[parent] |= everyone
                for name in parent.columns:
                    self.note([parent], name, self.of_column[step, name])
            return " UNION ALL BY NAME ".join(f"FROM {parent.name}" for parent in step.parents)

        selected = _split(step.query, " FROM ")[0]
        clauses = step.query.removeprefix(selected).strip()
        inherited = {name for parent in step.parents for name in parent.columns}
        items = _split(selected.removeprefix("SELECT "), ", ")
        own = {name: item for item in items if (name := item.split()[-1]) not in {*inherited, "*"}}
        for name in step.columns:
            self.note(step.parents, own.get(name, name), self.of_column[step, name])
        if others:
            return self._join(step, clauses)

        self.note([first], clauses, everyone)
        lines = [Line(f"{item},", self.of_column[step, name]) for name, item in own.items()]
        keys = clauses.partition(" GROUP BY ")[2]
        handed_on = f" {keys or '*'}," if inherited.intersection(step.columns) else ""
        body = blocks(lines, everyone)
        return f"SELECT{handed_on}\n{body}  {clauses}" if body or keys else clauses

    def _join(self, step: SqlTable, clauses: str) -> str:
        """A join keeps each row once, so those who read nothing of its right side do without it."""
        (left, _), join = step.parents, clauses.partition(" AS a ")[2]
        added = (name for name in step.columns if name not in left.columns)
        readers = {reader for name in added for reader in self.of_column[step, name]}
        for parent in step.parents:
            self.note([parent], join, readers)
        return f"FROM {left.name} AS a\n{blocks([Line(join, readers)], self.of_step[step])}  "


def _split(sql: str, separator: str) -> list[str]:
    """The parts of `sql` between the separators that lie outside all brackets and quotes."""
    cuts, depth = [-len(separator)], 0
    for token in re.finditer(rf"'[^']*'|[][(){{}}]| DISTINCT FROM |{separator}", sql):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 0 and token[0] == separator:
            cuts.append(token.start())
    return [sql[start + len(separator) : end] for start, end in pairwise([*cuts, len(sql)])]
