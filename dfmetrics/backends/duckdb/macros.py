"""A metric as the statement that creates its macro."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from dfmetrics.backends.duckdb.macro_stages import HelpedPrinter, MacroPrinter
from dfmetrics.backends.duckdb.stored import MARK
from dfmetrics.backends.sql.dialects.duckdb import DUCKDB
from dfmetrics.backends.sql.pretty import pretty
from dfmetrics.formulas.metric import REQUIRED, Metric
from dfmetrics.formulas.options import given
from dfmetrics.ir.analysis import resolve_shortcuts
from dfmetrics.ir.nodes import outermost
from dfmetrics.ir.stages import Classes, Order
from dfmetrics.ir.terms import FALSE, Column, Option, Term

constant = HelpedPrinter().constant


def statement(name: str, doc: str, overloads: Mapping[str, str], *, table: bool = False) -> str:
    """`overloads` has the body for each list of parameters."""
    kind = "TABLE " if table else ""
    bodies = (
        f"({parameters}) AS {kind}".rstrip() + "\n" + textwrap.indent(pretty(body, DUCKDB), "  ")
        for parameters, body in overloads.items()
    )
    summary = " ".join(doc.replace("`", "").split())
    return (
        f"CREATE OR REPLACE MACRO {name}" + ",\n".join(bodies) + ";\n"
        f"COMMENT ON MACRO {kind}{name} IS {constant(f'{summary} {MARK}')};\n"
    )


def signature(required: Sequence[str], defaults: Mapping[str, object]) -> str:
    optional = (f"{name} := {HelpedPrinter()(given(value))}" for name, value in defaults.items())
    return ", ".join([*required, *optional])


class SharedChecks:
    """The checks that alike metrics have in common, as helper macros."""

    def __init__(self) -> None:
        self.calls: dict[Term, str] = {}
        self.docs: dict[str, str] = {}
        self.overloads: dict[str, dict[str, str]] = {}

    def share(self, metric: Metric, term: Term, name: str, doc: str) -> None:
        if term not in self.calls and term is not FALSE:
            used = set(map(repr, outermost((Column, Option), term)))
            parameters = ", ".join(
                each for each in (*metric.roles, *metric.options) if each in used
            )
            if parameters in self.overloads.get(name, {}):
                name += f"_of_{metric.name}"
            self.overloads.setdefault(name, {})[parameters] = MacroPrinter()(term)
            self.calls[term], self.docs[name] = f"{name}({parameters})", doc

    def statements(self) -> dict[str, str]:
        return {name: statement(name, self.docs[name], x) for name, x in self.overloads.items()}


def metric_macro(metric: Metric, shared: SharedChecks | None = None) -> str:
    """Without `shared`, the macro holds its own checks."""
    overloads: dict[str, str] = {}
    for columns, required, defaults in _overloads(metric):
        options = {name: Option(name) for name in (*required, *defaults)}
        formula = metric.formula({name: Column(name) for name in columns} | options)
        if shared is not None:
            for option, check in formula.option_checks().items():
                shared.share(metric, check, f"dfmetrics_check_{option}", "Fails on a bad option.")
            screen, _ = formula.screen(resolve_shortcuts(formula.value, builtins=True))
            doc = "Fails on misused columns, and tells whether a row that is used holds NaN."
            shared.share(metric, screen, f"dfmetrics_screen_as_{metric.name}", doc)
        printer = MacroPrinter(shared.calls if shared else None)
        overloads[signature(columns + required, defaults)] = printer(formula.inline_result())
    return statement(metric.name, metric.doc, overloads)


class _Overload(NamedTuple):
    columns: list[str]
    required: list[str]
    defaults: dict[str, object]


def _overloads(metric: Metric) -> Iterator[_Overload]:
    """A default weight would slow the run, and a default `pos_label` the planning of a sum."""
    required = [name for name, default in metric.options.items() if default is REQUIRED]
    defaults = {name: default for name, default in metric.options.items() if name not in required}
    arguments = {name: Column(name) for name in metric.columns}
    value = metric.formula(arguments | {name: Option(name) for name in required}).value
    if "pos_label" in defaults and value.node_types.isdisjoint({Order, Classes}):
        others = {name: default for name, default in defaults.items() if name != "pos_label"}
        yield _Overload(metric.columns, required, others)
        yield _Overload(metric.columns, [*required, "pos_label"], others)
    else:
        yield _Overload(metric.columns, required, defaults)
    for name in metric.optional_columns:
        yield _Overload([*metric.columns, name], required, defaults)
