"""SQL laid out for people to read."""

from __future__ import annotations

import sqlglot
from sqlglot import exp

from dfmetrics.backends.sql.templates import Dialect


def pretty(sql: str, dialect: Dialect) -> str:
    tree = sqlglot.parse_one(sql, read=dialect.name)
    # sqlglot would print these as NOT x IS NULL.
    for test in list(tree.find_all(exp.Is)):
        if isinstance(test.parent, exp.Not) and not test.args.get("negate"):
            test.set("negate", True)
            test.parent.replace(test)
    if dialect.name == "duckdb":
        # sqlglot would drop NULLS LAST, which is the default only until a setting changes it.
        for key in list(tree.find_all(exp.Ordered)):
            direction = "DESC" if key.args.get("desc") else "ASC"
            key.replace(exp.var(f"{key.this.sql(dialect.name)} {direction} NULLS LAST"))
    return tree.sql(
        dialect.name, copy=False, pretty=True, max_text_width=100, normalize_functions=False
    )
