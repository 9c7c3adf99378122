"""How each engine spells each operation. A dialect lists only its differences.

In a template, `{0}` is the first argument, and `{0:7}` is the same in parentheses unless it binds
at least as tightly as level 7 of PRECEDENCE. Templates that are not in PRECEDENCE are atoms.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from dfmetrics._core.registry import Metric

ATOM = 9
PRECEDENCE = {
    "or": 1,
    "and": 2,
    "not": 3,
    **dict.fromkeys(("lt", "le", "gt", "ge", "eq", "ne", "between", "present", "absent"), 4),
    "same_key": 4,
    **dict.fromkeys(("add", "sub"), 5),
    **dict.fromkeys(("mul", "div", "plain_div", "square"), 6),
    "neg": 7,
}

_PEERS = "RANGE BETWEEN CURRENT ROW AND CURRENT ROW"
_STANDARD = {
    "or": "{0:1} OR {1:1}",
    "and": "{0:2} AND {1:2}",
    "not": "NOT {0:9}",
    "lt": "{0:5} < {1:5}",
    "le": "{0:5} <= {1:5}",
    "gt": "{0:5} > {1:5}",
    "ge": "{0:5} >= {1:5}",
    "eq": "{0:5} = {1:5}",
    "ne": "{0:5} <> {1:5}",
    "between": "{0:5} BETWEEN {1:5} AND {2:5}",
    "present": "{0:9} IS NOT NULL",
    "absent": "{0:9} IS NULL",
    "add": "{0:5} + {1:6}",
    "sub": "{0:5} - {1:6}",
    "mul": "{0:6} * {1:7}",
    "div": "{0:6} / NULLIF({1}, 0)",
    "plain_div": "{0:6} / {1:7}",
    "neg": "-{0:9}",
    "square": "{0:7} * {0:7}",
    "abs": "ABS({0})",
    "sqrt": "SQRT(ABS({0}))",
    "pow": "POWER({0}, {1})",
    "ln": "LN(CASE WHEN {0:5} > 0 THEN {0} END)",
    "plain_ln": "LN({0})",
    "log1p": "CASE WHEN {0:5} < 1e-4 THEN {0:6} * (1 - {0:6} * (5e-1 - {0:6} / 3))"
    " ELSE LN(1 + {0:6}) END",
    "exp": "EXP({0})",
    "floor": "FLOOR({0})",
    "least": "LEAST({0}, {1})",
    "greatest": "GREATEST({0}, {1})",
    "coalesce": "COALESCE({0}, {1})",
    "double": "CAST({0} AS DOUBLE)",
    "integer": "CAST({0} AS BIGINT)",
    "indicator": "CAST(CAST({0} AS INT) AS DOUBLE)",
    "number": "TRY_CAST({0} AS DOUBLE)",
    "text": "CAST({0} AS VARCHAR)",
    "whole": "TRY_CAST({0} AS BIGINT)",
    "is_nan": "ISNAN({0})",
    "any": "COALESCE(BOOL_OR({0}), FALSE)",
    "sum": "COALESCE(SUM({0}), 0)",
    "count": "COALESCE(SUM(CASE WHEN {0} THEN CAST(1 AS DOUBLE) END), 0)",
    "same_key": "{0} IS NOT DISTINCT FROM {1}",
    "descending": "{0} DESC NULLS LAST",
    # The window over a row's ties, given the partition clause, the sort and all their columns.
    "ties": "{0} ORDER BY {1} " + _PEERS,
    "field": "{0}, {1}",
    # Ends a step whose columns the engine must not paste into the next step.
    "fence": "",
}


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    templates: dict[str, str]
    # Whether tests run its SQL. The others are only printed.
    executed: bool = True
    # Whether the engine has exact medians and stable moments that we rely on.
    native: bool = False
    # Whether a window over one group runs on one machine, so that it must be split.
    distributed: bool = False
    # Whether it gives up on a query after so many passes, of which each step and cast takes one.
    limits_passes: bool = False
    # Whether text sorts by a locale unless told otherwise.
    collated: bool = False
    # Whether the engine replaces ${name} in a query's text, even inside quotes.
    substitutes: bool = False
    # Matches what a result column's name cannot hold, even in quotes.
    unnameable: str = "(?!)"

    def computes(self, metric: Metric) -> bool:
        if metric.per_row:
            return self.native
        return metric.family != "probabilities" or "numbers" in self.templates


def dialect(name: str, differences: dict[str, str], **traits: Any) -> Dialect:
    return Dialect(name, _STANDARD | differences, **traits)
