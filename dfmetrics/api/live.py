"""`table`: data that stays in its warehouse."""

from __future__ import annotations

from dfmetrics.api.to_sql import DialectName
from dfmetrics.hints import Gives, Sql, pl


def table(
    connection: object, table: str | Sql, *, dialect: DialectName | None = None
) -> Gives[pl.DataFrame]:
    """A table or a query in a warehouse, as the data of any report. The result is a Polars frame.

    The report runs in the warehouse. It sends only SELECTs, needs only the right to read, and
    leaves any open transaction as it was.

    Args:
        connection: An open DB-API connection, such as one of psycopg, ADBC, chdb or DuckDB.
        table: The table's name as the dialect writes it, such as `sales.predictions`, or a query
            as `dm.sql("SELECT ...")`.
        dialect: As in `to_sql`. It is needed only where the driver does not tell.
    """
    from dfmetrics.backends.live.connections import connected
    from dfmetrics.backends.live.live_table import LiveTable
    from dfmetrics.backends.sql.dialects import dialect_named

    driver = connected(connection)
    return LiveTable(driver, table, dialect_named(dialect or driver.dialect()))
