"""Loads the macros in `sql/` into a DuckDB connection."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from dfmetrics.backends.duckdb.stored import FORMAT
from dfmetrics.define.decorator import metric_of
from dfmetrics.hints import duckdb

_CREATE = "CREATE OR REPLACE MACRO "


@cache
def _statements() -> dict[str, str]:
    """What creates each macro, by name, with helpers before their callers."""
    package = Path(__file__).parents[1]
    # A wheel has the files inside the package, and a checkout has them beside it.
    folder = package / "sql" if (package / "sql").is_dir() else package.parent / "sql"
    statements = {}
    for file in sorted(folder.glob("*.sql")):
        for body in file.read_text(encoding="utf-8").split(_CREATE)[1:]:
            statements[body.partition("(")[0]] = _CREATE + body
    return statements


def _own_statements(metrics: Sequence[Callable[..., Any]]) -> dict[str, str]:
    if not metrics:
        return {}
    from dfmetrics.backends.duckdb.macros import metric_macro

    statements = {}
    for function in metrics:
        if (metric := metric_of(function)) is None:
            raise TypeError(f"dfmetrics: metrics must be made by @define.metric, not {function!r}")
        statements[metric.name] = metric_macro(metric)
    return statements


def macro_sql(prefix: str = "", *, metrics: Sequence[Callable[..., Any]] = ()) -> str:
    """The SQL that creates every macro and those of your `metrics`, each named after `prefix`."""
    if not re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]*)?", prefix):
        raise ValueError("dfmetrics: prefix must be letters, digits and underscores, such as dm_")
    text = "".join([*_statements().values(), *_own_statements(metrics).values()])
    if not prefix:
        return text
    named = r"(?m)dfmetrics_|^(CREATE OR REPLACE MACRO|COMMENT ON MACRO(?: TABLE)?) (?!dfmetrics_)"
    return re.sub(named, lambda m: m[0] + prefix if m[1] else prefix + m[0], text)


def register(
    con: duckdb.DuckDBPyConnection,
    *,
    prefix: str = "",
    persist: bool = False,
    metrics: Sequence[Callable[..., Any]] = (),
) -> duckdb.DuckDBPyConnection:
    """Make every metric a SQL macro of this connection, and return the connection.

    On an in-memory database, cursors see the macros too. On a database file, read-only or not,
    they are temporary, and nothing is written. A macro of yours is never replaced or shadowed.

    Args:
        con: A DuckDB connection.
        prefix: Starts every macro's name: with "dm_", `mae` is `dm_mae`.
        persist: Store the macros in the database file, all or none, replacing older ones of ours.
        metrics: Metrics of your own, from `dfmetrics.define`, to make macros of too.
    """
    sql = macro_sql(prefix, metrics=metrics)
    _refuse_clashes(
        con,
        [prefix + name for name in (*_statements(), *(m.__name__ for m in metrics))],
        persist=persist,
    )
    path, read_only = con.execute(
        "SELECT path, readonly FROM duckdb_databases() WHERE database_name = current_database()"
    ).fetchall()[0]
    if persist and read_only:
        raise ValueError("dfmetrics: the database is read-only; leave out persist, or reopen it")
    if not persist and (path is not None or read_only):
        sql = sql.replace(_CREATE, "CREATE OR REPLACE TEMP MACRO ")
        sql = re.sub(r"(?m)^COMMENT ON MACRO (TABLE )?", r"\g<0>temp.", sql)
    elif persist:
        # A temporary macro from an earlier call would take the comment in place of the stored one.
        kinds = re.findall(r"(?m)^COMMENT ON (MACRO(?: TABLE)?) (\w+)", sql)
        sql = "".join(f"DROP {kind} IF EXISTS temp.{name};" for kind, name in kinds) + sql
    with _transaction(con):
        con.execute(sql)
    return con


def _refuse_clashes(con: duckdb.DuckDBPyConnection, names: Sequence[str], *, persist: bool) -> None:
    ours = set(map(str.lower, names))
    visible = con.execute(
        """SELECT DISTINCT lower(function_name), comment FROM duckdb_functions()
        WHERE database_name IN ('system', 'temp') OR in_search_path(database_name, schema_name)"""
    ).fetchall()
    formats = {
        (name, int(mark[1]) if mark else None)
        for name, comment in visible
        if name in ours
        for mark in [re.search(r"\[dfmetrics format (\d+)]$", comment or "")]
    }
    if theirs := sorted(name for name, version in formats if version is None):
        raise ValueError(
            f"dfmetrics: the database already has its own {', '.join(theirs)}; "
            'pass prefix="dm_" to give our macros other names'
        )
    if persist and any(version and version > FORMAT for _, version in formats):
        raise ValueError("dfmetrics: a later release stored these macros; upgrade dfmetrics")


@contextmanager
def _transaction(con: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """A new transaction, unless the caller has one open."""
    first, second = (con.execute("SELECT txid_current()").fetchall() for _ in range(2))
    if first == second:
        yield
        return
    con.begin()
    try:
        yield
    except BaseException:
        con.rollback()
        raise
    con.commit()
