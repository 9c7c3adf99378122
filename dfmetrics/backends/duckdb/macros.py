"""A metric as the statement that creates its macro."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from dfmetrics.backends.duckdb.macro_stages import HelpedPrinter, MacroPrinter
from dfmetrics.backends.duckdb.shared_parts import SharedParts
from dfmetrics.backends.duckdb.stored import DEFINED_MARK, MARK, UNREACHABLE
from dfmetrics.backends.sql.dialects.duckdb import DUCKDB
from dfmetrics.backends.sql.pretty import pretty
from dfmetrics.backends.sql.printer import identifier
from dfmetrics.formulas.metric import REQUIRED, Metric
from dfmetrics.formulas.options import given
from dfmetrics.formulas.roles import Holds, Role
from dfmetrics.ir.terms import Column, Option

constant = HelpedPrinter().constant
# Options that bring much text, all of which DuckDB binds even where they are NULL.
_COSTLY = ("pos_label", "labels", "weighting", "max_fpr")


def statement(name: str, doc: str, overloads: Mapping[str, str], *, table: bool = False) -> str:
    """`overloads` has the body for each list of parameters."""
    laid_out = {
        parameters: textwrap.indent(pretty(body, DUCKDB), "  ").lstrip()
        for parameters, body in overloads.items()
    }
    return verbatim(name, doc, laid_out, table=table)


def verbatim(name: str, doc: str, overloads: Mapping[str, str], *, table: bool = False) -> str:
    """The same, for bodies that are laid out already."""
    kind = "TABLE " if table else ""
    bodies = (f"({each}) AS {kind}".rstrip() + f"\n  {body}" for each, body in overloads.items())
    summary = " ".join(doc.replace("`", "").split())
    return (
        f"CREATE OR REPLACE MACRO {name}" + ",\n".join(bodies) + ";\n"
        f"COMMENT ON MACRO {kind}{name} IS {constant(f'{summary} {MARK}')};\n"
    )


def signature(required: Sequence[str], defaults: Mapping[str, object]) -> str:
    optional = (f"{name} := {HelpedPrinter()(given(value))}" for name, value in defaults.items())
    return ", ".join([*required, *optional])


def metric_macro(metric: Metric, shared: SharedParts) -> str:
    """The macro for one of our metrics."""
    overloads = {}
    for columns, required, defaults in _overloads(metric):
        options = {name: Option(name) for name in (*required, *defaults)}
        formula = metric.formula({name: Column(name) for name in columns} | options)
        branches, draws = _first_branch(metric, columns), _checks_of_draws(metric, columns)
        if formula.if_lists is None:
            calls = shared.calls(metric, formula, draws)
        else:
            # Both forms are bound in every call, so neither repeats what they have in common.
            branches = f"{branches} {draws}"
            calls = shared.calls(metric, formula) | shared.calls(metric, formula.if_lists[1])
        printer = MacroPrinter(calls, partial(shared.of, metric))
        body = printer.case(branches, formula.inline_result())
        overloads[signature(columns + required, defaults)] = body
    return statement(metric.name, metric.doc, overloads)


def defined_macro(metric: Metric, name: str) -> str:
    """The macro for a user's metric. It holds its own checks, and its names may be keywords."""
    overloads, quote = {}, partial(identifier, dialect=DUCKDB)
    for columns, required, defaults in _overloads(metric):
        options = {each: Option(quote(each)) for each in (*required, *defaults)}
        formula = metric.formula({each: Column(quote(each)) for each in columns} | options)
        quoted = list(map(quote, columns))
        branches = f"{_first_branch(metric, quoted)} {_checks_of_draws(metric, quoted)}"
        parameters = signature(
            [*quoted, *map(quote, required)], {quote(n): v for n, v in defaults.items()}
        )
        overloads[parameters] = MacroPrinter().case(branches, formula.result())
    return (
        statement(quote(name), metric.doc, overloads).removesuffix(f"{MARK}';\n")
        + f"{DEFINED_MARK}';\n"
    )


def _first_branch(metric: Metric, columns: Sequence[str]) -> str:
    # DuckDB would accept OVER on a macro that spells one aggregate, and apply it to that one alone.
    aggregates = "" if metric.per_row else f"ANY_VALUE({columns[0]}), COUNT(*)"
    sample = "{}" if metric.per_row else "ANY_VALUE({})"
    lists = [x for x in columns if x in metric.roles and needs_list_check(metric.roles[x])]
    tests = [f"{UNREACHABLE}({aggregates})", *(list_check(sample.format(x), x) for x in lists)]
    return " ".join(f"WHEN {test} THEN NULL" for test in tests)


def needs_list_check(role: Role) -> bool:
    """Sets of labels are cast to lists, so a query over any type is bound, and checks itself."""
    return role.holds.lists and role.holds is not Holds.LABEL_SETS


def list_check(value: str, name: str) -> str:
    """False for a list. Otherwise DuckDB quotes the message before it binds any list function."""
    message = constant(f"dfmetrics: {name} must hold lists; gather or cast the values first")
    # Without LEAST, DuckDB 1.5 would look for the key as the macro is created.
    is_list = f"""TYPEOF(LEAST({value})) SIMILAR TO '.*]|"NULL"'"""
    key = f"CASE WHEN {is_list} THEN 'list' ELSE {message} END"
    return f"STRUCT_EXTRACT({{'list': FALSE}}, {key})"


def unreachable_macro() -> str:
    """A test of a type also ends the trial run in which DuckDB binds a new macro, which is slow."""
    doc = "False. Its name is advice for when it is not found. Two aggregates in it rule out OVER."
    return statement(UNREACHABLE, doc, {"x := NULL, y := NULL": "TYPEOF(x) IS NULL"})


def _checks_of_draws(metric: Metric, columns: Sequence[str]) -> str:
    check = "dfmetrics_check_draw" if metric.per_row else "dfmetrics_check_draws"
    return " ".join(f"WHEN {check}({name}) THEN NULL" for name in columns)


class _Overload(NamedTuple):
    columns: list[str]
    required: list[str]
    defaults: dict[str, object]


def _overloads(metric: Metric) -> Iterator[_Overload]:
    """A default weight would slow the run, and a default for one of `_COSTLY` the binding.

    No call may fit two overloads. So the first has none of those options, and each of the others
    requires one and has defaults for the later ones.
    """
    required = [name for name, default in metric.options.items() if default is REQUIRED]
    defaults = {name: default for name, default in metric.options.items() if name not in required}
    costly = [name for name, default in defaults.items() if name in _COSTLY and default is None]

    def without(names: Sequence[str]) -> dict[str, object]:
        return {name: default for name, default in defaults.items() if name not in names}

    yield _Overload(metric.columns, required, without(costly))
    for place, name in enumerate(costly, 1):
        yield _Overload(metric.columns, [*required, name], without(costly[:place]))
    for name in metric.optional_columns:
        yield _Overload([*metric.columns, name], required, defaults)
