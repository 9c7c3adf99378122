"""Writes the files in `sql/` from the formulas. Run it as `python -m dfmetrics._sql.macros sql`."""

from __future__ import annotations

import inspect
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import dfmetrics
from dfmetrics._core.algebra import FALSE, Term, column, outermost
from dfmetrics._core.formula import resolve
from dfmetrics._core.registry import METRICS, Metric
from dfmetrics._reports import runs
from dfmetrics._reports.request import TASKS
from dfmetrics._reports.tables import TABLES
from dfmetrics._sql.dialects import DUCKDB
from dfmetrics._sql.helpers import HELPERS
from dfmetrics._sql.macro_stages import HelpedPrinter, MacroPrinter
from dfmetrics._sql.pretty import pretty
from dfmetrics._sql.register import MARK
from dfmetrics._sql.table import SqlTable

_constant = HelpedPrinter().constant
_HEADER = """\
-- dfmetrics: {family} metrics as DuckDB macros. Load them with `.read {family}.sql`.
-- Generated from the formulas in the Python package: do not edit.
"""


def _statement(name: str, doc: str, overloads: dict[str, str], *, table: bool = False) -> str:
    kind = "TABLE " if table else ""
    bodies = (
        f"({parameters}) AS {kind}".rstrip() + "\n" + textwrap.indent(pretty(body, DUCKDB), "  ")
        for parameters, body in overloads.items()
    )
    summary = " ".join(doc.replace("`", "").split())
    return (
        f"CREATE OR REPLACE MACRO {name}" + ",\n".join(bodies) + ";\n"
        f"COMMENT ON MACRO {kind}{name} IS {_constant(f'{summary} {MARK}')};\n"
    )


def _signature(columns: list[str], options: dict[str, object]) -> str:
    return ", ".join([*columns, *(f"{n} := {_constant(v)}" for n, v in options.items())])


def _parameters(columns: list[str], options: dict[str, object]) -> dict[str, Term]:
    return {n: column(n) for n in columns} | {n: Term("option", value=n) for n in options}


class _Shared:
    """Parts that alike metrics have in common, as helper macros."""

    def __init__(self) -> None:
        self.calls: dict[Term, str] = {}
        self.docs: dict[str, str] = {}
        self.overloads: dict[str, dict[str, str]] = {}

    def share(self, metric: Metric, term: Term, name: str, doc: str) -> None:
        if term not in self.calls and term is not FALSE:
            used = {part.value for part in outermost(("column", "option"), term)}
            parameters = ", ".join(each for each in metric.signature.parameters if each in used)
            if parameters in self.overloads.get(name, {}):
                name += f"_of_{metric.name}"
            self.overloads.setdefault(name, {})[parameters] = MacroPrinter()(term)
            self.calls[term], self.docs[name] = f"{name}({parameters})", doc


def _metric(metric: Metric, shared: _Shared) -> str:
    overloads: dict[str, str] = {}
    for columns, required, options in _overloads(metric):
        formula = metric.formula(_parameters(columns, dict.fromkeys(required) | options))
        for option, screen in formula.option_screens().items():
            shared.share(metric, screen, f"dfmetrics_check_{option}", "Fails on a bad option.")
        screen, _ = formula.screen(resolve(formula.value, native=True))
        doc = "Fails on misused columns, and tells whether a row that is used holds NaN."
        shared.share(metric, screen, f"dfmetrics_screen_as_{metric.name}", doc)
        printer = MacroPrinter(shared.calls)
        overloads[_signature(columns + required, options)] = printer(formula.result())
    return _statement(metric.name, metric.doc, overloads)


def _overloads(metric: Metric) -> Iterator[tuple[list[str], list[str], dict[str, object]]]:
    """Each one's columns, the options that it requires, and the other options.

    A default weight would slow the run, and a default `pos_label` the planning of a plain sum.
    """
    value = metric.formula(_parameters(metric.columns, {})).value
    if "pos_label" in metric.options and not outermost(("order", "classes"), value):
        others = {name: default for name, default in metric.options.items() if name != "pos_label"}
        yield metric.columns, [], others
        yield metric.columns, ["pos_label"], others
    else:
        yield metric.columns, [], metric.options
    for name in metric.optional_columns:
        yield [*metric.columns, name], [], metric.options


def _table(name: str) -> str:
    public = getattr(dfmetrics, name)
    _, *parameters = inspect.signature(public).parameters.values()
    columns = [p.name for p in parameters if p.default is p.empty]
    options = {p.name: p.default for p in parameters if p.name not in (*columns, "by", "weight")}
    inputs = {role: f"{role}_in" for role in (*columns, "weight")}
    # The groups' columns travel as one struct, which cannot be empty.
    groups = "CASE WHEN LEN(group_by) = 0 THEN ['dfmetrics_all'] ELSE group_by::VARCHAR[] END"
    items = [f"{role} AS {ours}" for role, ours in inputs.items()]
    query = f"""SELECT {", ".join(items)}, STRUCT_PACK(*COLUMNS({groups})) AS group_key
        FROM (SELECT 0 AS dfmetrics_all, * FROM QUERY_TABLE(source))"""
    rows = SqlTable(HelpedPrinter, query, [*inputs.values(), "group_key"])
    arguments = _parameters([], options) | {role: column(ours) for role, ours in inputs.items()}
    result = TABLES[name](rows, ["group_key"], **arguments)
    assert isinstance(result.table, SqlTable)
    body = result.table.finish(result.names, ["group_key", *result.order], "UNNEST(group_key), ")
    body = f"SELECT COLUMNS(LAMBDA c: c <> 'dfmetrics_all') FROM ({body})"
    signature = _signature(["source", *columns, "group_by := []"], {"weight": 1} | options)
    return _statement(name, inspect.getdoc(public) or "", {signature: body}, table=True)


def _evaluate_run() -> str:
    def select(source: str, part: int, grade: str, score: str) -> str:
        values = ("COLUMNS([query])", "CAST(COLUMNS([doc]) AS VARCHAR)", str(part), grade, score)
        items = (f"{value} AS {name}" for value, name in zip(values, runs.STACKED, strict=True))
        return f"SELECT {', '.join(items)} FROM QUERY_TABLE({source})"

    judged = select("qrels", 0, "COLUMNS([relevance])", "NULL")
    stacked = f"{judged} UNION ALL {select('run', 1, 'NULL', 'COLUMNS([score])')}"
    documents = runs.documents(SqlTable(HelpedPrinter, stacked, list(runs.STACKED)), 1)
    assert isinstance(documents, SqlTable)
    names = "|".join(m.name for m in METRICS.values() if "tiebreak" in m.optional_columns)
    option = r"[a-z_]+ *= *(?:[0-9.]+|'[a-z_]+')"
    spelling = rf"({names})(?:@([0-9]+))?(?:[(]({option}(?:, *{option})*)[)])?"

    def part(number: int) -> str:
        return f"NULLIF(REGEXP_EXTRACT(m, {_constant(spelling + '$')}, {number}), '')"

    # A prefix is put before every helper's name, so this yields the prefix of the macros.
    call = f"""LEFT('dfmetrics_', -10) || {part(1)} || '(' || CONCAT_WS(', ',
        'amount_0, amount_1, tiebreak := {runs.DOC}', 'k := ' || {part(2)},
        REPLACE({part(3)}, '=', ':=')) || ') AS "' || m || '"'"""
    problem = (
        "'dfmetrics: unknown metric ' || m || ' in metrics; name a ranking metric, as in ndcg@10'"
    )
    # Only text that matches a metric's spelling reaches the query.
    known = f"REGEXP_FULL_MATCH(m, {_constant(spelling)})"
    checked = f"CASE WHEN {known} THEN {call} ELSE ERROR({problem}) END"
    text = f"""'SELECT {runs.QUERY} AS "' || REPLACE(query, '"', '""') || '", '
        || LIST_AGGREGATE(LIST_TRANSFORM(metrics, LAMBDA m: {checked}), 'string_agg', ', ')
        || ' FROM {documents.name} GROUP BY 1 ORDER BY 1'"""
    defaults = ", ".join(map(_constant, TASKS["ranking"]))
    columns = _signature([], {name: name for name in ("query", "doc", "score", "relevance")})
    signature = f"run, qrels, metrics := [{defaults}], {columns}"
    overload = {signature: f"{documents.steps()} SELECT * FROM QUERY({text})"}
    doc = (inspect.getdoc(runs.evaluate_run) or "").partition("Args:")[0]
    return _statement("evaluate_run", doc, overload, table=True)


def _with_helpers(statements: list[str], helpers: dict[str, str]) -> str:
    """The statements, after the helpers that they call. Each file then stands alone."""
    text = "\n".join(statements)
    for name, statement in reversed(helpers.items()):
        if f"{name}(" in text:
            text = f"{statement}\n{text}"
    return text


def files() -> dict[str, str]:
    families: dict[str, list[str]] = {}
    shared = _Shared()
    for metric in METRICS.values():
        families.setdefault(metric.family, []).append(_metric(metric, shared))
    families["ranking"].append(_evaluate_run())
    families["tables"] = [_table(name) for name in TABLES]

    helpers = {name: _statement(name, doc, {p: body}) for name, (doc, p, body) in HELPERS.items()}
    helpers |= {n: _statement(n, shared.docs[n], each) for n, each in shared.overloads.items()}
    return {
        f"{family}.sql": f"{_HEADER.format(family=family)}\n{_with_helpers(statements, helpers)}"
        for family, statements in families.items()
    }


if __name__ == "__main__":
    for file, content in files().items():
        Path(sys.argv[1], file).write_text(content, encoding="utf-8")
