"""Writes `sql/` from the formulas. Run it as `python -m dfmetrics.api.sql_files sql`."""

from __future__ import annotations

import inspect
import sys
from pathlib import Path

from dfmetrics.api import runs, tables
from dfmetrics.api.documents import Part, documents, shared_doc
from dfmetrics.api.request import TASKS
from dfmetrics.api.table_plans import TABLES
from dfmetrics.api.whole_input import refusing
from dfmetrics.backends.duckdb.duckdb_table import DuckDBTable
from dfmetrics.backends.duckdb.helper_macros import HELPERS
from dfmetrics.backends.duckdb.macro_stages import HelpedPrinter
from dfmetrics.backends.duckdb.macros import (
    SharedChecks,
    constant,
    metric_macro,
    signature,
    statement,
)
from dfmetrics.ir.terms import Column, Option
from dfmetrics.metrics.catalogue import FAMILIES, METRICS
from dfmetrics.plan.names import Names

_HEADER = """\
-- dfmetrics: {family} metrics as DuckDB macros. Load them with `.read {family}.sql`.
-- Generated from the formulas in the Python package: do not edit.
"""


def _input(query: str, columns: list[str], names: Names) -> DuckDBTable:
    return DuckDBTable(HelpedPrinter, query, columns, names, names.fresh("dm_input"))


def _table(name: str) -> str:
    public, names = getattr(tables, name), Names()
    columns = list(TABLES[name].roles)
    not_options = {"data", "by", "where", "weight", "y_proba", "labels", *columns}
    parameters = inspect.signature(public).parameters.values()
    options = {p.name: p.default for p in parameters if p.name not in not_options}
    inputs = {role: Column(names.fresh(f"{role}_in")) for role in (*columns, "weight")}
    # The groups' columns travel as one struct, which cannot be empty.
    groups = "CASE WHEN LEN(group_by) = 0 THEN ['dfmetrics_all'] ELSE group_by::VARCHAR[] END"
    items = [f"{role} AS {ours.name}" for role, ours in inputs.items()]
    query = f"""SELECT {", ".join(items)}, STRUCT_PACK(*COLUMNS({groups})) AS group_key
        FROM (SELECT 0 AS dfmetrics_all, * FROM QUERY_TABLE(source))"""
    rows = _input(query, [*(column.name for column in inputs.values()), "group_key"], names)
    result = TABLES[name].result(rows, ["group_key"], inputs, **{n: Option(n) for n in options})
    assert isinstance(result.table, DuckDBTable)
    body = result.table.finish(result.names, ["group_key", *result.order], "UNNEST(group_key), ")
    body = f"SELECT COLUMNS(LAMBDA c: c <> 'dfmetrics_all') FROM ({body})"
    parameters_text = signature(["source", *columns, "group_by := []"], {"weight": 1} | options)
    return statement(name, inspect.getdoc(public) or "", {parameters_text: body}, table=True)


def _evaluate_run() -> str:
    plan = Names()

    def part_of(source: str, amount: str, other: str) -> Part:
        query, doc, number = (Column(plan.fresh(f"{x}_in")) for x in ("query", "doc", amount))
        other_doc = Column(plan.fresh("other_doc"))
        # The subquery gives no row, only the type of the other side's ids.
        text = f"""SELECT COLUMNS([query]) AS {query}, COLUMNS([doc]) AS {doc},
            COLUMNS([{amount}]) AS {number},
            (SELECT COLUMNS([doc]) FROM QUERY_TABLE({other}) LIMIT 0) AS {other_doc}
            FROM QUERY_TABLE({source})"""
        table = _input(text, [each.name for each in (query, doc, number, other_doc)], plan)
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
    text = f"""'SELECT {found.query} AS "' || REPLACE(query, '"', '""') || '", '
        || LIST_AGGREGATE(LIST_TRANSFORM(metrics, LAMBDA m: {checked}), 'string_agg', ', ')
        || ' FROM {table.name} GROUP BY 1 ORDER BY 1'"""
    defaults = ", ".join(map(constant, TASKS["ranking"]))
    columns = signature([], {name: name for name in ("query", "doc", "score", "relevance")})
    parameters = f"run, qrels, metrics := [{defaults}], {columns}"
    overload = {parameters: f"{table.steps()} SELECT * FROM QUERY({text})"}
    doc = (inspect.getdoc(runs.evaluate_run) or "").partition("Args:")[0]
    return statement("evaluate_run", doc, overload, table=True)


def _with_helpers(statements: list[str], helpers: dict[str, str]) -> str:
    """The statements, after the helpers that they call. Each file then stands alone."""
    text = "\n".join(statements)
    for name, helper in reversed(helpers.items()):
        if f"{name}(" in text:
            text = f"{helper}\n{text}"
    return text


def files() -> dict[str, str]:
    shared = SharedChecks()
    families = {name: [metric_macro(m, shared) for m in each] for name, each in FAMILIES.items()}
    families["ranking"].append(_evaluate_run())
    families["tables"] = [_table(name) for name in TABLES]

    helpers = {name: statement(name, doc, {p: body}) for name, (doc, p, body) in HELPERS.items()}
    helpers |= shared.statements()
    return {
        f"{family}.sql": f"{_HEADER.format(family=family)}\n{_with_helpers(statements, helpers)}"
        for family, statements in families.items()
    }


if __name__ == "__main__":
    for file, content in files().items():
        Path(sys.argv[1], file).write_text(content, encoding="utf-8")
