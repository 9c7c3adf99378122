"""Writes `sql/` from the formulas. Run it as `python -m dfmetrics.api.sql_files sql`."""

from __future__ import annotations

import inspect
import sys
from pathlib import Path

from dfmetrics.api import runs, sql_reports, tables
from dfmetrics.api.documents import Part, documents, shared_doc
from dfmetrics.api.findings import refusing
from dfmetrics.api.request import TASKS
from dfmetrics.api.table_plans import TABLES
from dfmetrics.backends.duckdb.duckdb_table import DuckDBTable
from dfmetrics.backends.duckdb.helper_macros import HELPERS
from dfmetrics.backends.duckdb.macro_stages import HelpedPrinter
from dfmetrics.backends.duckdb.macros import (
    constant,
    metric_macro,
    signature,
    statement,
    unreachable_macro,
    verbatim,
)
from dfmetrics.backends.duckdb.shared_parts import SharedParts
from dfmetrics.backends.duckdb.stored import UNREACHABLE
from dfmetrics.backends.duckdb.table_macros import GROUP_KEY, GROUPED_SOURCE, quoted, running
from dfmetrics.ir.terms import Column, Option
from dfmetrics.metrics.catalogue import FAMILIES, METRICS
from dfmetrics.plan.names import Names

_HEADER = """\
-- dfmetrics: {family} metrics as DuckDB macros. Load them with `.read {family}.sql`.
-- Generated from the formulas in the Python package: do not edit.
"""


def _input(step: str, columns: list[str], names: Names, **computed: str) -> DuckDBTable:
    values = {name: name for name in columns} | computed
    items = ", ".join(f"dfmetrics_input({value}) AS {name}" for name, value in values.items())
    query = f"SELECT {items} FROM {step}"
    return DuckDBTable(HelpedPrinter, query, list(values), names, names.fresh("dm_input"))


def _table(name: str) -> str:
    public, names = getattr(tables, name), Names()
    columns = list(TABLES[name].roles)
    not_options = {"data", "by", "where", "weight", "y_proba", "labels", *columns}
    parameters = inspect.signature(public).parameters.values()
    options = {p.name: p.default for p in parameters if p.name not in not_options}
    inputs = {role: Column(names.fresh(f"{role}_in")) for role in (*columns, "weight")}
    items = [f"{role} AS {ours.name}" for role, ours in inputs.items()]
    quoted_name = "'dfmetrics: y_true is text, not a column; leave out its quotes'"
    values = f"""SELECT {", ".join(items)}, {GROUP_KEY} AS group_key FROM {GROUPED_SOURCE}
        WHERE CASE WHEN ALIAS(y_true) LIKE '''%''' THEN ERROR({quoted_name}) ELSE TRUE END"""
    rows = _input("dm_given", [*(column.name for column in inputs.values()), "group_key"], names)
    result = TABLES[name].result(
        rows, ["group_key"], inputs, **{n: Option(f"${n}") for n in options}
    )
    assert isinstance(result.table, DuckDBTable)
    body = result.table.finish(result.names, ["group_key", *result.order], "UNNEST(group_key), ")
    body = f"SELECT COLUMNS(LAMBDA c: c <> 'dfmetrics_all') FROM ({body})"
    parameters_text = signature(["source", *columns, "group_by := []"], {"weight": 1} | options)
    text = f"dfmetrics_with_groups(group_by, {quoted(body, options)})"
    overload = {parameters_text: running({"dfmetrics_values": values}, text)}
    return verbatim(name, inspect.getdoc(public) or "", overload, table=True)


def _evaluate_run() -> str:
    plan, steps = Names(), {}

    def part_of(source: str, amount: str, other: str) -> Part:
        query, doc, number = (Column(plan.fresh(f"{x}_in")) for x in ("query", "doc", amount))
        other_query, other_doc = (Column(plan.fresh(f"other_{x}")) for x in ("query", "doc"))
        # The subqueries give no row, only the types of the other side's ids.
        steps[f"dfmetrics_{source}"] = f"""SELECT COLUMNS([query]) AS {query},
            COLUMNS([doc]) AS {doc}, COLUMNS([{amount}]) AS {number},
            (SELECT COLUMNS([query]) FROM QUERY_TABLE({other}) LIMIT 0) AS {other_query},
            (SELECT COLUMNS([doc]) FROM QUERY_TABLE({other}) LIMIT 0) AS {other_doc}
            FROM QUERY_TABLE({source})"""
        # Ids keep their type, unless text meets numbers.
        alike = f"dfmetrics_is_text({query}) = dfmetrics_is_text({other_query})"
        ids = f"STRUCT_EXTRACT(ROW({query}, dfmetrics_spelling({query})), IF({alike}, 1, 2))"
        columns = [each.name for each in (doc, number, other_doc)]
        table = _input(f"dfmetrics_{source}", columns, plan, **{query.name: ids})
        return Part(table, query, shared_doc(doc, [doc, other_doc]), number)

    found = documents(part_of("qrels", "relevance", "run"), [part_of("run", "score", "qrels")])
    table = refusing(found.table, found.findings)
    assert isinstance(table, DuckDBTable)
    names = "|".join(m.name for m in METRICS.values() if m.per_query)
    option = r"[a-z_]+ *= *(?:[0-9.]+|'[a-z_]+')"
    spelling = rf"({names})(?:@([0-9]+))?(?:[(]({option}(?:, *{option})*)[)])?"

    def part(number: int) -> str:
        return f"NULLIF(REGEXP_EXTRACT(m, {constant(spelling + '$')}, {number}), '')"

    # A prefix is put before every helper's name, so this yields the prefix of the macros.
    call = f"""LEFT('dfmetrics_', -10) || {part(1)} || '(' || CONCAT_WS(', ',
        '{found.grade}, {found.scores[0]}, tiebreak := {found.doc}', 'k := ' || {part(2)},
        REPLACE({part(3)}, '=', ':=')) || ') AS "' || m || '"'"""
    problem = (
        "'dfmetrics: unknown metric ' || m || ' in metrics; name a ranking metric, as in ndcg@10'"
    )
    # Only text that matches a metric's spelling reaches the query.
    known = f"REGEXP_FULL_MATCH(m, {constant(spelling)})"
    checked = f"CASE WHEN {known} THEN {call} ELSE ERROR({problem}) END"
    documents_text = quoted(f"{table.steps()} SELECT * FROM {table.name}")
    text = f"""'SELECT {found.query} AS "' || REPLACE(query, '"', '""') || '", '
        || LIST_AGGREGATE(LIST_TRANSFORM(metrics, LAMBDA m: {checked}), 'string_agg', ', ')
        || ' FROM (' || {documents_text} || ') GROUP BY 1 ORDER BY 1 ASC NULLS LAST'"""
    defaults = ", ".join(map(constant, TASKS["ranking"]))
    columns = signature([], {name: name for name in ("query", "doc", "score", "relevance")})
    parameters = f"run, qrels, metrics := [{defaults}], {columns}"
    overload = {parameters: running(steps, text)}
    doc = (inspect.getdoc(runs.evaluate_run) or "").partition("Args:")[0]
    return verbatim("evaluate_run", doc, overload, table=True)


def _with_helpers(statements: list[str], helpers: dict[str, str]) -> str:
    """The statements, after the helpers that they call. Each file then stands alone."""
    text = "\n".join(statements)
    for name, helper in reversed(helpers.items()):
        if f"{name}(" in text or f"{name.upper()}(" in text:
            text = f"{helper}\n{text}"
    return text


def files() -> dict[str, str]:
    shared = SharedParts()
    families = {name: [metric_macro(m, shared) for m in each] for name, each in FAMILIES.items()}
    families["ranking"].append(_evaluate_run())
    families["tables"] = [_table(name) for name in TABLES]
    families["evaluate"] = sql_reports.statements()

    helpers = {UNREACHABLE: unreachable_macro()}
    helpers |= {name: statement(name, doc, {p: body}) for name, (doc, p, body) in HELPERS.items()}
    helpers |= {n: statement(n, shared.docs[n], each) for n, each in shared.overloads.items()}
    helpers |= sql_reports.linker()
    return {
        f"{family}.sql": f"{_HEADER.format(family=family)}\n{_with_helpers(statements, helpers)}"
        for family, statements in families.items()
    }


if __name__ == "__main__":
    for file, content in files().items():
        Path(sys.argv[1], file).write_text(content, encoding="utf-8")
