"""Writes the macros `evaluate` and `compare`.

A call names its metrics, so its query cannot be written in advance. The macros in `linker.sql` put
it together as text, from a catalogue and a library of plans, and `QUERY` runs it.
"""

from __future__ import annotations

import re
import typing
from collections.abc import Iterable, Mapping
from importlib import resources

from dfmetrics.api import sql_plans
from dfmetrics.api.request import PREDICTIONS
from dfmetrics.api.sql_catalogue import OPTION, SPELLING, Entry, entry
from dfmetrics.api.sql_plans import MODELS, STAGES, measure
from dfmetrics.backends.duckdb.excerpts import Line, blocks
from dfmetrics.backends.duckdb.macros import (
    constant,
    list_check,
    needs_list_check,
    signature,
    verbatim,
)
from dfmetrics.backends.duckdb.stored import MARK
from dfmetrics.backends.duckdb.table_macros import GROUP_KEY, GROUPED_SOURCE, run
from dfmetrics.metrics.catalogue import METRICS
from dfmetrics.stats.verdicts import Adjustment

_COMPARISON = "baseline, value, difference, low, high, p_value, n, n_dropped, verdict"
_DOCS = {
    "evaluate": """Many metrics of one model, with intervals if ci is a confidence level. The result
        has a row per group: the group_by columns, model, n, n_dropped and a column per metric.""",
    "compare": f"""A challenger against a baseline, paired on the rows that both predicted. The
        result has a row per group and metric: the group_by columns, model, metric,
        {_COMPARISON}.""",
}
_OWN_SETTINGS: dict[str, dict[str, object]] = {
    "evaluate": {"ci": None},
    "compare": {"ci": 0.95, "adjust": None},
}
_OF_LABELS = ("threshold", "pos_label", "labels")
# Parameters that a macro has only so that it can say what to do instead.
_REFUSED = ("cluster", "serial")
_ROLES = {name: m.roles[name] for m in METRICS.values() for name in measure(m).columns}
# The columns that a query may read. `unit` is that of `per` or `query`.
_READ = [*_ROLES, *MODELS, "weight", "unit"]
_NAMED = [*_READ, *_REFUSED]


def _columns(macro: str) -> list[str]:
    """`compare` has its own names for the models' columns."""
    roles = (name for name, role in _ROLES.items() if macro == "evaluate" or not role.predicts)
    return list(dict.fromkeys(["y_true", *MODELS * (macro == "compare"), *roles]))


def _candidates(column: str) -> list[str]:
    """The parameters that may give a column, in turn."""
    return list(dict.fromkeys([column, *(_ROLES[column].stand_ins if column in _ROLES else ())]))


def _first_given(parameters: list[str]) -> str:
    """It is chosen by its type, so the others may be of any."""
    if len(parameters) == 1:
        return parameters[0]
    *tested, (last, _) = enumerate(parameters, 1)
    choice = " ".join(f"""WHEN TYPEOF({name}) <> '"NULL"' THEN {i}""" for i, name in tested)
    return f"STRUCT_EXTRACT(ROW({', '.join(parameters)}), CASE {choice} ELSE {last} END)"


def _readers() -> list[str]:
    """The helpers that bind a call's column expressions, for their values and for their names."""
    values = [f"{_first_given(_candidates(name))} AS {name}_in" for name in _READ]
    values += ["""TYPEOF(y_score) = '"NULL"' AS lacks_y_score""", f"{GROUP_KEY} AS group_key"]
    # Between `any_value(` and `)`.
    names = [f"ALIAS(ANY_VALUE({name}))[11:-2] AS {name}_name" for name in _NAMED]

    def reader(what: str, parameters: list[str], items: list[str], table: str) -> str:
        body = "SELECT\n    " + ",\n    ".join(items) + f"\n  FROM {table}"
        doc, listed = f"The {what} of the columns that a call gives.", ", ".join(parameters)
        return verbatim(f"dfmetrics_{what}_of", doc, {f"source, {listed}": body}, table=True)

    return [
        reader("values", ["group_by", *_READ], values, GROUPED_SOURCE),
        reader("spellings", _NAMED, names, "QUERY_TABLE(source) WHERE FALSE"),
    ]


def _input_plan(macro: str) -> str:
    """The steps that read the columns which the metrics need, and check how they were given."""
    needed = {name for metric in METRICS.values() for name in metric.columns}
    reads, checks = [], []

    def refuse(test: str, message: str, reader: str = "all") -> None:
        error = f"ERROR({constant(f'dfmetrics: {message}')})"
        checks.append(Line(f"WHEN {test} THEN {error}", [reader]))

    for column, role in _ROLES.items():
        given = MODELS if macro == "compare" and role.predicts else [column]
        for each in given if needs_list_check(role) else ():
            reads.append(Line(f"{list_check(f'{each}_in', column)} AS {each}_fails,", [column]))
    for column in (*_columns(macro), "weight", "unit"):
        reader, name = column if column in needed else "all", "per" if column == "unit" else column
        read = f"dfmetrics_input({column}_in) AS {column},"
        reads.append(Line(read, ["all" if column == "y_true" else reader]))
        refuse(f"{column}_name LIKE '''%'", f"{name} is text, not a column; leave out its quotes")
        if column in {*needed, *MODELS}:
            lacks = " AND ".join(f"{each}_name = 'NULL'" for each in _candidates(column))
            refuse(lacks, f"a metric needs a column for {name}; pass {name}", reader)
    refuse("weight_name <> '1'", "a ranking takes no weight; evaluate it apart", "no_weight")
    for name in _REFUSED:
        refuse(f"{name}_name <> 'NULL'", f"{macro} takes no {name} in SQL; pass per, or use Python")

    models = ["challenger"]
    if macro == "evaluate":
        models = [name for name in (*PREDICTIONS, "y_true") if name in _ROLES]
        reads.append(Line("CASE WHEN lacks_y_score THEN y_pred_in END AS stand_in,", ["y_score"]))
        two = "y_pred, and y_score with a threshold, are two predictions of one model"
        both = "y_pred_name <> 'NULL' AND y_score_name <> 'NULL'"
        refuse(both, f"{two}; leave out y_pred or threshold", "overruled")
    title = ", ".join(f"NULLIF({name}_name, 'NULL')" for name in models)
    return (
        f"dm_rows AS (SELECT ${{read_keys=}}\n{blocks(reads, ['all'])}  FROM dfmetrics_values),\n"
        f"dm_model AS (SELECT COALESCE({title}) AS model FROM dfmetrics_spelt WHERE CASE\n"
        f"{blocks(checks, ['all'])}  ELSE TRUE END)"
    )


def _overload(macro: str, required: list[str], defaults: Mapping[str, object]) -> tuple[str, str]:
    given = {"weight": "1"} | {name: name for name in (*required, *defaults)}
    if per_unit := not {"per", "query"}.isdisjoint(required):
        given["unit"] = required[0]

    def passed(*names: str) -> str:
        return ", ".join(given.get(name, "NULL") for name in names)

    stage = "'tests'" if macro == "compare" else "IF(ci IS NULL, 'estimates', 'intervals')"
    rows = "'weighted'" if required else "'unweighted'"
    text = f"""dfmetrics_report(metrics, dfmetrics_catalogue(), group_by, min_size, dfmetrics_call(
      dfmetrics_plans(), {stage}, {rows}, {constant(per_unit)},
      {passed("ci", "adjust", *_OF_LABELS)}
    ))"""
    body = f"""(WITH dfmetrics_empty AS (FROM QUERY_TABLE(source) WHERE FALSE),
  dfmetrics_values AS (FROM dfmetrics_values_of(source, group_by, {passed(*_READ)})),
  dfmetrics_spelt AS (FROM dfmetrics_spellings_of(source, {passed(*_NAMED)}))
  {run(text)})"""
    return signature(["source", "metrics", *required], defaults), body


def _public(macro: str) -> str:
    """A query must know whether there are weights and units, which only an overload can tell it.

    DuckDB wants each overload to have another number of parameters.
    """
    columns = dict.fromkeys((*_columns(macro), *_REFUSED))
    common = {**columns, "group_by": (), **_OWN_SETTINGS[macro], "min_size": 0}
    usual = common | dict.fromkeys(_OF_LABELS)
    overloads = [
        _overload(macro, [], usual),
        _overload(macro, ["weight"], usual),
        _overload(macro, ["per"], usual | {"weight": 1}),
        _overload(macro, ["query"], common),
    ]
    return verbatim(macro, _DOCS[macro], dict(overloads), table=True)


def linker() -> dict[str, str]:
    """The statement for each helper in `linker.sql`, after those that it calls."""
    text = resources.files("dfmetrics.backends.duckdb").joinpath("linker.sql").read_text("utf-8")
    blanks = {
        "option": OPTION,
        "spelling": SPELLING,
        "comparison": _COMPARISON,
        "adjustments": " or ".join(typing.get_args(Adjustment)),
    }
    text = re.sub(r"<<(\w+)>>", lambda blank: blanks[blank[1]].replace("'", "''"), text)
    text = re.sub(r"(?m)^(COMMENT ON .*)';$", rf"\1 {MARK}';", text)
    found = re.finditer(r"(?ms)^CREATE OR REPLACE MACRO (\w+).*?^COMMENT .*?\n", text)
    return {each[1]: each[0] for each in found}


def _catalogue(entries: Iterable[Entry]) -> str:
    fields = "".join(f"      '{name}': fields[{i}],\n" for i, name in enumerate(Entry._fields, 1))
    lines = "\n".join(" | ".join(each) for each in entries)
    body = f"""[
    {{\n{fields}    }}
    FOR fields IN [STRING_SPLIT(line, ' | ') FOR line IN STRING_SPLIT(
$lines${lines}$lines$, CHR(10))]
  ]"""
    doc = "What evaluate and compare know of each metric."
    return verbatim("dfmetrics_catalogue", doc, {"": body})


def _library(plans: Iterable[tuple[str, str]]) -> str:
    """Each plan under its names, and ended by an empty line."""
    names: dict[str, str] = {}
    for name, text in plans:
        names[text] = f"{names.get(text, '')}-- [{name}]\n"
    body = "".join(f"{heading}{text}\n\n" for text, heading in names.items() if text)
    doc = "The plans of evaluate and compare, as the planner printed them."
    return verbatim("dfmetrics_plans", doc, {"": f"$plans$\n{body}$plans$"})


def statements() -> list[str]:
    plan_of = {metric: bundle[0].name for bundle in sql_plans.bundles() for metric in bundle}
    plans = [
        (f"input: {stage}", _input_plan("compare" if stage == "tests" else "evaluate"))
        for stage in STAGES
    ]
    entries, first_with = [], dict[str, str]()
    for metric in METRICS.values():
        checks = sql_plans.whole_input_checks(metric)
        first = first_with.setdefault(repr(checks), metric.name)
        if first == metric.name:
            plans += [(f"checks as {first}: {call}", text) for call, text in checks.items()]
        entries.append(entry(metric, plan_of.get(metric, "mean"), first))
    library = _library([*plans, *sql_plans.plans()])
    return [*_readers(), *map(_public, _DOCS), _catalogue(entries), library]
