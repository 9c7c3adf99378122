"""Sends a SELECT through a DB-API connection, and leaves the connection as it was."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

# By a driver's package, or by the vendor that an ADBC driver names.
_DIALECTS = {
    **dict.fromkeys(("psycopg", "psycopg2", "pg8000", "postgresql"), "postgres"),
    **dict.fromkeys(("chdb", "clickhouse_connect", "clickhouse_driver"), "clickhouse"),
    "duckdb": "duckdb",
    "snowflake": "snowflake",
}
# libpq's code for a connection that is in no transaction.
_IDLE = 0


class Rows(NamedTuple):
    names: list[str]
    rows: Sequence[Sequence[Any]]


class Connection:
    """Any driver."""

    def __init__(self, connection: Any, package: str) -> None:
        self.connection, self.package = connection, package

    def dialect(self) -> str:
        if (name := _DIALECTS.get(self.vendor())) is None:
            raise ValueError(
                f"dfmetrics: {self.vendor()} does not say which SQL it takes; pass dialect, "
                'such as dialect="postgres"'
            )
        return name

    def vendor(self) -> str:
        return self.package

    def select(self, sql: str) -> Rows:
        with self.transaction(), closing(self.cursor()) as cursor:
            cursor.execute(sql)
            rows = [list(r.values()) if isinstance(r, Mapping) else r for r in cursor.fetchall()]
            return Rows([column[0] for column in cursor.description], rows)

    def cursor(self) -> Any:
        return self.connection.cursor()

    def is_idle(self) -> bool:
        """Whether it is known to be in no transaction."""
        info = getattr(self.connection, "info", None)
        return getattr(info, "transaction_status", None) == _IDLE

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Ends a transaction that the driver began for us, which would go on holding locks."""
        was_idle = self.is_idle()
        try:
            yield
        finally:
            if was_idle and not self.is_idle():
                self.connection.rollback()


class Psycopg(Connection):
    def cursor(self) -> Any:
        from psycopg import ClientCursor, rows

        # As text, floats and times would be rounded and spelt as the session's settings say.
        binary = not issubclass(self.connection.cursor_factory, ClientCursor)
        return self.connection.cursor(binary=binary, row_factory=rows.tuple_row)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Inside the caller's transaction this is a savepoint, so that no error aborts it."""
        with self.connection.transaction(force_rollback=True):
            yield


class Adbc(Connection):
    def vendor(self) -> str:
        with self.transaction():
            return str(self.connection.adbc_get_info()["vendor_name"]).lower()

    def is_idle(self) -> bool:
        try:
            status = self.connection.adbc_connection.get_option(
                "adbc.postgresql.transaction_status"
            )
        except self.connection.Error:
            return False
        return bool(status == "idle")


class DuckDB(Connection):
    def select(self, sql: str) -> Rows:
        # A cursor is another connection, which sees no temporary table and no open transaction.
        result = self.connection.sql(sql).to_arrow_table()
        columns = (column.to_pylist() for column in result.columns)
        return Rows(result.column_names, list(zip(*columns, strict=True)))


_DRIVERS = {"psycopg": Psycopg, "adbc_driver_manager": Adbc, "duckdb": DuckDB}


def connected(connection: object) -> Connection:
    if not callable(getattr(connection, "cursor", None)):
        raise TypeError(
            "dfmetrics: connection must be an open DB-API connection, as psycopg.connect(...) "
            f"gives, and not a {type(connection).__name__}"
        )
    # A subclass of a driver's connection is still that driver's.
    packages = [kind.__module__.partition(".")[0].lstrip("_") for kind in type(connection).__mro__]
    package = next((name for name in packages if name in {*_DRIVERS, *_DIALECTS}), packages[0])
    return _DRIVERS.get(package, Connection)(connection, package)
