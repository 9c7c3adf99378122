"""The SQL dialects, one module each."""

from dfmetrics.backends.sql.dialects.bigquery import BIGQUERY
from dfmetrics.backends.sql.dialects.clickhouse import CLICKHOUSE
from dfmetrics.backends.sql.dialects.duckdb import DUCKDB
from dfmetrics.backends.sql.dialects.postgres import POSTGRES
from dfmetrics.backends.sql.dialects.snowflake import SNOWFLAKE
from dfmetrics.backends.sql.dialects.spark import SPARK
from dfmetrics.backends.sql.templates import Dialect
from dfmetrics.errors import unknown

DIALECTS = {d.name: d for d in (DUCKDB, POSTGRES, SPARK, CLICKHOUSE, BIGQUERY, SNOWFLAKE)}


def dialect_named(name: str) -> Dialect:
    if name not in DIALECTS:
        raise unknown("dialect", name, DIALECTS)
    return DIALECTS[name]
