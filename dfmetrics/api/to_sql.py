"""`to_sql`: a report as the text of one query."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Unpack, overload

from dfmetrics.api import tables
from dfmetrics.api.compare import comparison
from dfmetrics.api.evaluate import evaluation
from dfmetrics.api.question import Question
from dfmetrics.api.request import Request
from dfmetrics.api.specs import Metrics
from dfmetrics.api.table_plans import TABLES, tabulate
from dfmetrics.backends.engines import table_kind
from dfmetrics.hints import Gives, Sql
from dfmetrics.stats.verdicts import Adjustment

if TYPE_CHECKING:
    from dfmetrics.backends.sql.printed import PrintedSource

DialectName: TypeAlias = Literal[
    "duckdb", "postgres", "spark", "clickhouse", "bigquery", "snowflake"
]


@overload
def to_sql(
    table: str | Sql | Gives[Any],
    metrics: Metrics | None = None,
    *,
    dialect: DialectName | None = None,
    ci: float | None = None,
    compare: bool = False,
    adjust: Adjustment | None = None,
    **request: Unpack[Request],
) -> str: ...
@overload
def to_sql(
    table: str | Sql | Gives[Any],
    metrics: Metrics | None = None,
    *,
    dialect: DialectName | None = None,
    ci: float | None = None,
    compare: bool = False,
    adjust: Adjustment | None = None,
    **request: Any,
) -> str: ...
def to_sql(
    table: str | Sql | Gives[Any],
    metrics: Metrics | None = None,
    *,
    dialect: DialectName | None = None,
    ci: float | None = None,
    compare: bool = False,
    adjust: Adjustment | None = None,
    **request: Any,
) -> str:
    """One self-contained SELECT that gives what `evaluate` would, for a table in a warehouse.

    Args:
        table: The table's name as the dialect writes it, such as `schema.predictions`, or a query
            as `dm.sql("SELECT ...")`, which is kept as it is, with any `{{ ref(...) }}` of dbt's.
            A `dm.table` gives shorter SQL, for the types that its columns have now.
        metrics: As in `evaluate`. Or, alone, the name of a function that gives a table, such as
            "classification_report" or "roc_curve", with that function's arguments.
        dialect: "duckdb", "postgres", "spark", "clickhouse", "bigquery" or "snowflake". By default
            it is that of a `dm.table`, and otherwise "duckdb".
        ci: As in `evaluate`.
        compare: Give what `compare` would instead.
        adjust: As in `compare`.
        **request: As in `evaluate`. Column names are quoted, so their letter case counts.
    """
    if adjust is not None and not compare:
        raise ValueError("dfmetrics: adjust is for a comparison; pass compare=True")
    source = _source(table, dialect)
    asked = request | {"ci": ci, "compare": compare, "adjust": adjust}
    asked = {name: value for name, value in asked.items() if not (value is None or value is False)}
    alone = metrics[0] if isinstance(metrics, list) and len(metrics) == 1 else metrics
    if isinstance(alone, str) and alone in TABLES:
        for argument in asked.keys() - inspect.signature(getattr(tables, alone)).parameters.keys():
            raise ValueError(f"dfmetrics: {alone} takes no {argument}; leave it out")
        query = tabulate(alone, source, **asked)
    elif compare:
        query = comparison(Question(source, metrics, request), 0.95 if ci is None else ci, adjust)
    else:
        query = evaluation(Question(source, metrics, request), ci)
    asked = asked if metrics is None else {"metrics": metrics} | asked
    remark = ", ".join(f"{name}={_shown(value)}" for name, value in asked.items())
    return source.published(query, f"Printed by dfmetrics for {source.dialect.name}: {remark}")


def _source(table: str | Sql | Gives[Any], name: str | None) -> PrintedSource:
    from dfmetrics.backends.sql.dialects import dialect_named
    from dfmetrics.backends.sql.printed import PrintedSource

    if not isinstance(table, Gives):
        dialect = dialect_named("duckdb" if name is None else name)
        return PrintedSource(table, dialect, table_kind(dialect))

    from dfmetrics.backends.live.live_table import LiveSource, LiveTable

    assert isinstance(table, LiveTable)
    if name not in (None, table.dialect.name):
        raise ValueError(f"dfmetrics: this table's dialect is {table.dialect.name}; leave it out")
    return PrintedSource(table.table, table.dialect, table_kind(table.dialect), LiveSource(table))


def _shown(value: object) -> str:
    """An argument on one line, and the same in every run."""
    match value:
        case Sql(text):
            return f"sql({text!r})"
        case Mapping():
            return "{" + ", ".join(f"{k!r}: {_shown(v)}" for k, v in value.items()) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(_shown, value)) + "]"
        case partial():
            options = ", ".join(f"{k}={_shown(v)}" for k, v in value.keywords.items())
            return f"{_shown(value.func)}({options})"
    return getattr(value, "__name__", None) or " ".join(repr(value).splitlines())
