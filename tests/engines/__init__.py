"""Every way to run a metric, behind one interface."""

from functools import partial

from tests.engines.base import (
    Call,
    DuckDB,
    Live,
    Macros,
    PolarsExpressions,
    PolarsReports,
    Reports,
    Sql,
    missing,
    optional_import,
    plain,
)
from tests.engines.bigquery import BigQuery
from tests.engines.clickhouse import ClickHouse
from tests.engines.postgres import Postgres
from tests.engines.spark import Spark

__all__ = ["Call", "Live", "Reports", "Sql", "missing", "optional_import", "plain"]

EXPRESSIONS = {
    "polars": partial(PolarsExpressions, "in-memory"),
    "polars-streaming": partial(PolarsExpressions, "streaming"),
    "macros": Macros,
}
LOCAL = {"polars-report": PolarsReports, "duckdb": DuckDB}
WAREHOUSES = {"postgres": Postgres, "clickhouse": ClickHouse, "spark": Spark}
# The evaluator is slow, so it runs the tests of metrics and only a few of whole reports.
ENGINES = EXPRESSIONS | LOCAL | WAREHOUSES | {"bigquery": BigQuery}
# Each test of reports also runs on these. "spark-live", a DataFrame, is left to a few, for time.
LIVE = ["postgres-live", "clickhouse-live"]
