"""`to_sql`: a report as the text of one query."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias, Unpack, overload

from dfmetrics.api.compare import comparison
from dfmetrics.api.evaluate import evaluation
from dfmetrics.api.question import Question
from dfmetrics.api.request import Request
from dfmetrics.api.specs import Metrics
from dfmetrics.api.table_plans import per_class
from dfmetrics.backends.engines import named_source
from dfmetrics.stats.verdicts import Adjustment

DialectName: TypeAlias = Literal[
    "duckdb", "postgres", "spark", "clickhouse", "bigquery", "snowflake"
]


@overload
def to_sql(
    table: str,
    metrics: Metrics | None = None,
    *,
    dialect: DialectName = "duckdb",
    ci: float | None = None,
    compare: bool = False,
    adjust: Adjustment | None = None,
    **request: Unpack[Request],
) -> str: ...
@overload
def to_sql(
    table: str,
    metrics: Metrics | None = None,
    *,
    dialect: DialectName = "duckdb",
    ci: float | None = None,
    compare: bool = False,
    adjust: Adjustment | None = None,
    **request: Any,
) -> str: ...
def to_sql(
    table: str,
    metrics: Metrics | None = None,
    *,
    dialect: DialectName = "duckdb",
    ci: float | None = None,
    compare: bool = False,
    adjust: Adjustment | None = None,
    **request: Any,
) -> str:
    """One self-contained SELECT that gives what `evaluate` would, for a table in a warehouse.

    Args:
        table: The table's name as the dialect writes it, such as `schema.predictions`.
        metrics: As in `evaluate`, or "classification_report" or "confusion_matrix" alone.
        dialect: "duckdb", "postgres", "spark", "clickhouse", "bigquery" or "snowflake".
        ci: As in `evaluate`.
        compare: Give what `compare` would instead.
        adjust: As in `compare`.
        **request: As in `evaluate`. Column names are quoted, so their letter case counts.
    """
    from dfmetrics.backends.sql.dialects import dialect_named
    from dfmetrics.backends.sql.pretty import pretty, table_name

    source = named_source(table_name(table, dialect_named(dialect)), dialect)
    named = [metrics] if isinstance(metrics, str) else metrics
    if adjust is not None and not compare:
        raise ValueError("dfmetrics: adjust is for a comparison; pass compare=True")
    if isinstance(named, list) and named in (["classification_report"], ["confusion_matrix"]):
        query = per_class(named[0], source, {**request, "ci": ci, "compare": compare or None})
    elif compare:
        query = comparison(Question(source, metrics, request), 0.95 if ci is None else ci, adjust)
    else:
        query = evaluation(Question(source, metrics, request), ci)
    return pretty(query, dialect_named(dialect))
