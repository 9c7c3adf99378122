"""Writes the pages and the stub that come from the formulas: `python -m docs.generate`."""

import ast
import inspect
import math
import re
import textwrap
from pathlib import Path

import dfmetrics as dm
from dfmetrics.api.table_plans import TABLES
from dfmetrics.backends.sql.dialects import DIALECTS
from dfmetrics.formulas.metric import REQUIRED
from dfmetrics.metrics.catalogue import FAMILY_OF, METRICS

FAMILIES = {
    "regression": "Regression",
    "forecasts": "Forecasts",
    "binary": "Binary labels",
    "labels": "Any labels",
    "multilabel": "Sets of labels",
    "scores": "Scores",
    "probabilities": "Class probabilities",
    "ranking": "Ranking",
    "vectors": "Vectors",
}
NOTE = "<!-- Written by `python -m docs.generate`. Edit the docstrings, not this page. -->"
STUB_HEAD = """\
# Written by `python -m docs.generate`. Edit the formulas, not this file.
from collections.abc import Iterable, Sequence
from typing import Literal, Optional

import polars as pl
"""
INTRODUCTION = """\
Every metric obeys the [rules](rules.md): it is NULL for a group with no rows or no weight, and
NaN where a row that is used holds NaN. An entry gives any other undefined case, and any departure
from scikit-learn or trec_eval. Means and sums are weighted by `weight`. `tp`, `fp`, `fn` and `tn`
are the cells of the confusion matrix; a class's `actual`, `predicted` and `hits` are the weight of
its rows in `y_true`, in `y_pred` and in both. A ranking metric is 0 for a query with nothing
relevant or nothing retrieved. Options are shown with their defaults."""


def spellings(name, columns, optional, options):
    polars = [*(f'"{c}"' for c in columns), *(f'{c}="{c[0]}"' for c in optional)]
    options = {key: [0.1, 0.5, 0.9] if v is REQUIRED else v for key, v in options.items()}
    polars += [f"{key}={value!r}".replace("'", '"') for key, value in options.items()]
    sql = [*columns, *(f"{c} := {c[0]}" for c in optional)]
    sql += [f"{k} := {'NULL' if v is None else repr(v)}" for k, v in options.items()]
    return f"- Polars: `dm.{name}({', '.join(polars)})`\n- SQL: `{name}({', '.join(sql)})`"


def entry(metric):
    low, high = (f"{end:g}".replace("inf", "∞") for end in (metric.scale.low, metric.scale.high))
    span = "(["[math.isfinite(metric.scale.low)] + f"{low}, {high}"
    span += ")]"[math.isfinite(metric.scale.high)]
    better = "" if metric.scale.better == "neither" else f"; {metric.scale.better} is better"
    calls = spellings(metric.name, metric.columns, metric.optional_columns, metric.options)
    per_row = " One value per row." * metric.per_row
    return f"### {metric.name}\n\n{metric.doc}\n\n- Range: {span}{better}.{per_row}\n{calls}"


def table_entry(name):
    _, *parameters = inspect.signature(getattr(dm, name)).parameters.values()
    columns = list(TABLES[name].roles)
    options = {
        p.name: p.default
        for p in parameters
        if p.name not in (*columns, "by", "where", "weight", "y_proba", "labels")
    }
    polars, sql = spellings(name, columns, ["weight"], options).split("\n")
    polars = polars.replace("(", "(frame, ").replace("weight=", 'by=["g"], weight=')
    sql = sql.replace(f"{name}(", f"FROM {name}('t', ").replace(
        "weight :", "group_by := ['g'], weight :"
    )
    return f"### {name}\n\n{inspect.getdoc(getattr(dm, name))}\n\n{polars}\n{sql}"


def catalogue():
    sections = {
        title: {m.name: entry(m) for m in METRICS.values() if FAMILY_OF[m] == family}
        for family, title in FAMILIES.items()
    } | {"Tables": {name: table_entry(name) for name in TABLES}}
    index = [
        f"| {title} | {', '.join(f'[{name}](#{name})' for name in entries)} |"
        for title, entries in sections.items()
    ]
    parts = [
        "# Catalogue",
        NOTE,
        INTRODUCTION,
        "\n".join(["| family | metrics |\n|---|---|", *index]),
    ]
    for title, entries in sections.items():
        parts += [f"## {title}", *entries.values()]
    return "\n\n".join(parts) + "\n"


def support():
    def cell(metric, dialect):
        return (
            ("tested" if dialect.executed else "printed")
            if all(dialect.reads(r.holds) for r in metric.roles.values())
            else "refused"
        )

    rows = [["metric", "polars", *DIALECTS, "interval"], ["---"] * (len(DIALECTS) + 3)]
    for metric in METRICS.values():
        cells = [cell(metric, dialect) for dialect in DIALECTS.values()]
        rows.append([metric.name, "tested", *cells, "yes" if metric.smooth else "refused"])
    legend = (
        "*Tested* is executed in the tests against an independent oracle. *Printed* is never "
        "executed there:\nsee [printed dialects](printed-dialects.md). *Refused* raises an error "
        "that names the metric.\n`cohen_kappa` has an interval only without `weighting`."
    )
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join(["# Metrics by engine", NOTE, legend, table]) + "\n"


def stub():
    """What editors and type checkers see of the package: each metric's public signature."""
    source = Path(dm.__file__).read_text(encoding="utf-8")
    imports = [
        f"from {node.module} import {alias.name} as {alias.name}".removesuffix(" as *")
        for node in ast.parse(source).body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.name not in METRICS
    ]
    functions = []
    for name, metric in METRICS.items():
        signature = str(inspect.signature(getattr(dm, name)))
        signature = re.sub(r"'([^']*pl\.Expr[^']*)'", r"\1", signature)
        signature = re.sub(r"\b(typing|collections\.abc)\.", "", signature)
        doc = textwrap.indent(f'"""{metric.doc}\n"""', "    ")
        functions.append(f"def {name}{signature}:\n{doc}")
    return "\n".join([STUB_HEAD, *imports, "", "__version__: str", "", *functions]) + "\n"


# By their paths from this folder.
PAGES = {"catalogue.md": catalogue, "engines.md": support, "../dfmetrics/__init__.pyi": stub}

if __name__ == "__main__":
    for file, write in PAGES.items():
        (Path(__file__).parent / file).write_text(write(), encoding="utf-8")
