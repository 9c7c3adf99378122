"""Loads the macros in `sql/` into a DuckDB connection."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from dfmetrics.backends.duckdb.stored import DEFINED_MARK, FORMAT, UNREACHABLE
from dfmetrics.define.decorator import metric_of
from dfmetrics.hints import duckdb

_CREATE = "CREATE OR REPLACE MACRO "
_COMMENT = "COMMENT ON MACRO (?:TABLE )?"
_MARK = re.compile(r"\[(?P<defined>defined with )?dfmetrics format (?P<format>\d+)]$")
# Two transactions that create the same macro conflict, so threads take turns.
_REGISTERING = Lock()
_LAST_PARSED: dict[str, list[Any]] = {}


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


def _macros(prefix: str, metrics: Sequence[Callable[..., Any]]) -> dict[str, str]:
    """What creates each macro, by its name in the database."""
    if not re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]*)?", prefix):
        raise ValueError("dfmetrics: prefix must be letters, digits and underscores, such as dm_")

    def with_helpers_renamed(sql: str) -> str:
        return re.sub("(?i)dfmetrics_", rf"{prefix}\g<0>", sql) if prefix else sql

    macros = {}
    for name, sql in _statements().items():
        if prefix and not name.startswith(("dfmetrics_", UNREACHABLE)):
            sql = re.sub(rf"(?m)^({_CREATE}|{_COMMENT})(?={name}\b)", rf"\1{prefix}", sql)
        macros[name if name == UNREACHABLE else prefix + name] = with_helpers_renamed(sql)
    for name, sql in _defined(prefix, metrics).items():
        macros.pop(name, None)
        macros[name] = with_helpers_renamed(sql)
    return macros


def _defined(prefix: str, metrics: Sequence[Callable[..., Any]]) -> dict[str, str]:
    if callable(metrics) or isinstance(metrics, str):
        raise TypeError("dfmetrics: metrics must be a list, as in metrics=[profit]")
    macros: dict[str, str] = {}
    for function in dict.fromkeys(metrics):
        # Imported here, since printing SQL takes longer to load than our macros do.
        from dfmetrics.backends.duckdb.macros import defined_macro

        if (metric := metric_of(function)) is None:
            raise TypeError(f"dfmetrics: metrics must be made by @define.metric, not {function!r}")
        name = prefix + metric.name.lower()
        if name in macros or "dfmetrics_" in metric.name.lower():
            raise ValueError(f"dfmetrics: the macro name {name} is taken; rename that metric")
        macros[name] = defined_macro(metric, name)
    return macros


def macro_sql(prefix: str = "", *, metrics: Sequence[Callable[..., Any]] = ()) -> str:
    """The SQL that creates every macro and those of your `metrics`, each named after `prefix`."""
    return "".join(_macros(prefix, metrics).values())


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
        metrics: Metrics of your own, from `dfmetrics.define`, to make macros of too. One that has
            the name of one of ours takes its place, also in later calls.
    """
    macros = _macros(prefix, metrics)
    with _REGISTERING:
        for name in _kept(con, macros, persist=persist):
            del macros[name]
        sql = _placed(con, macros, persist=persist)
        with _transaction(con):
            for statement in _parsed(con, sql):
                con.execute(statement)
    return con


def _kept(con: duckdb.DuckDBPyConnection, macros: dict[str, str], *, persist: bool) -> set[str]:
    """The names that a metric of the user's took earlier. It refuses any other clash."""
    ours = {name.strip('"').lower(): name for name in macros}
    visible = con.execute(
        """SELECT DISTINCT lower(function_name), comment FROM duckdb_functions()
        WHERE database_name IN ('system', 'temp') OR in_search_path(database_name, schema_name)"""
    ).fetchall()
    marks = [(name, _MARK.search(comment or "")) for name, comment in visible if name in ours]
    if theirs := sorted({name for name, mark in marks if not (mark or "dfmetrics" in name)}):
        raise ValueError(
            f"dfmetrics: the database already has its own {', '.join(theirs)}; "
            'pass prefix="dm_" to give our macros other names'
        )
    if persist and any(mark and int(mark["format"]) > FORMAT for _, mark in marks):
        raise ValueError("dfmetrics: a later release stored these macros; upgrade dfmetrics")
    defined = {ours[name] for name, mark in marks if mark and mark["defined"]}
    return {name for name in defined if DEFINED_MARK not in macros[name]}


def _placed(con: duckdb.DuckDBPyConnection, macros: dict[str, str], *, persist: bool) -> str:
    """The script that puts the macros in the database, or among the temporary objects."""
    path, read_only = con.execute(
        "SELECT path, readonly FROM duckdb_databases() WHERE database_name = current_database()"
    ).fetchall()[0]
    if persist and read_only:
        raise ValueError("dfmetrics: the database is read-only; leave out persist, or reopen it")
    sql = "".join(macros.values())
    if persist:
        # A temporary macro from an earlier call would take the comment in place of the stored one.
        created = re.findall(r"\nCOMMENT ON (MACRO(?: TABLE)?) (.+?) IS '", sql)
        return "".join(f"DROP {kind} IF EXISTS temp.{name};" for kind, name in created) + sql
    # Only a stored helper needs its comment, and these take a tenth of the time.
    sql = re.sub(rf"\n{_COMMENT}\w*dfmetrics_.*", "", sql)
    if path is None and not read_only:
        return sql
    sql = sql.replace(_CREATE, "CREATE OR REPLACE TEMP MACRO ")
    return re.sub(rf"\n{_COMMENT}", r"\g<0>temp.", sql)


def _parsed(con: duckdb.DuckDBPyConnection, sql: str) -> list[Any]:
    """Parsing takes half the time, and the last script serves the next connection too."""
    if sql not in _LAST_PARSED:
        _LAST_PARSED.clear()
        _LAST_PARSED[sql] = con.extract_statements(sql)
    return _LAST_PARSED[sql]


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
