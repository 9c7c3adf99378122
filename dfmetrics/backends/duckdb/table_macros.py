"""What the table macros have in common.

A macro binds its columns in a step of its own, and hands the rest of its query to `QUERY` as text,
which costs next to nothing until it is called.
"""

from __future__ import annotations

import textwrap
from collections.abc import Iterable

from dfmetrics.backends.duckdb.macro_stages import HelpedPrinter
from dfmetrics.backends.duckdb.stored import UNREACHABLE
from dfmetrics.backends.sql.dialects.duckdb import DUCKDB
from dfmetrics.backends.sql.pretty import pretty
from dfmetrics.formulas.metric import REQUIRED
from dfmetrics.formulas.options import given
from dfmetrics.ir.terms import Option

# The columns of `group_by` travel as one struct, which cannot be empty.
GROUPED_SOURCE = "(SELECT 0 AS dfmetrics_all, * FROM QUERY_TABLE(source))"
GROUP_KEY = """STRUCT_PACK(*COLUMNS(LAMBDA c: c = 'dfmetrics_all'
      OR LIST_CONTAINS([LOWER(each_name) FOR each_name IN dfmetrics_names(group_by)], LOWER(c))))"""


def blank(name: str, default: object = None) -> Option:
    """A place in a query's text for a constant of the call."""
    spelt = HelpedPrinter()(given(None if default is REQUIRED else default))
    return Option(f"${{{name}={spelt}}}")


def laid_out(sql: str) -> str:
    return textwrap.indent(pretty(sql, DUCKDB), "    ")


def quoted(query: str, options: Iterable[str] = ()) -> str:
    """SQL for the text of a query, in which `$name` is the value of the parameter of that name."""
    text = f"$query$\n{laid_out(query)}\n  $query$"
    for name in options:
        text = f"REPLACE({text}, '${name}', dfmetrics_literal({name}))"
    return text


def running(steps: dict[str, str], text: str) -> str:
    """The body of a macro that runs the query which `text` spells, over these steps."""
    defined = ",\n  ".join(f"{name} AS (\n{laid_out(query)}\n  )" for name, query in steps.items())
    return f"WITH {defined}\n  {run(text)}"


def run(text: str) -> str:
    return f"FROM QUERY(CASE WHEN NOT {UNREACHABLE}() THEN\n    {text}\n  END)"
