"""A table whose result is a query's text, laid out for people to read."""

from __future__ import annotations

import re
import textwrap
import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from dfmetrics.backends.source import Source
from dfmetrics.backends.sql.named import NamedSource, from_clause
from dfmetrics.backends.sql.query import SqlTable
from dfmetrics.backends.sql.templates import Dialect
from dfmetrics.backends.sql.wrap import wrap
from dfmetrics.hints import Sql
from dfmetrics.ir.datatypes import DataType

_OPENS_JINJA = re.compile(r"\{[{%#]")


class PrintedSource(NamedSource):
    def __init__(
        self, table: str | Sql, dialect: Dialect, kind: type[SqlTable], live: Source | None = None
    ) -> None:
        """`live` is the same table over a connection, which knows its columns and their types."""
        # The user's own SQL, by the word that stands for it until the rest is laid out.
        self._verbatim: dict[str, str] = {}
        self._live = live
        source = from_clause(table, dialect)
        source = self._set_aside(source) if isinstance(table, Sql) else source
        super().__init__(source, dialect, kind, live.column_names if live else None)

    def _set_aside(self, sql: str) -> str:
        word = f"dm_{uuid.uuid4().hex}"
        self._verbatim[word] = sql
        return word

    def type_of(self, argument: str, given: Any) -> DataType | None:
        return self._live.type_of(argument, given) if self._live else None

    def spelt(self, given: Any) -> str:
        sql = super().spelt(given)
        return sql if isinstance(given, str) else self._set_aside(sql)

    def finish(self, table: SqlTable, titles: Mapping[str, str], order: Sequence[str]) -> str:
        return wrap(table.finish(titles, order), self.dialect.name)

    def published(self, query: str, remark: str) -> str:
        """The query under a comment, with the user's SQL in its place."""
        # Even in a comment, Spark replaces ${name}, and takes a last backslash to join two lines.
        lines = textwrap.wrap(remark.replace("${", "$ {"), 97, break_long_words=False)
        text = "".join(f"-- {line.rstrip(chr(92))}\n" for line in lines) + query
        if any(map(_OPENS_JINJA.search, self._verbatim.values())):
            # This is a dbt model, in which a name or a label must not pass for Jinja.
            text = _OPENS_JINJA.sub(r"{{ '\g<0>' }}", text)
        for word, sql in self._verbatim.items():
            text = text.replace(word, sql)
        return text
