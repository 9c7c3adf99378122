"""Conditions such as `mae<3` and `verdict!=worse`, which every row of a result must meet."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from typing import Any

from dfmetrics.errors import unknown

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_NUMBER = r"[+-]?(?:inf|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)"
# An = in parentheses belongs to a metric's name, as in fbeta_score(beta=2).
_REQUIREMENT = re.compile(rf"((?:\([^()]*\)|[^(])+?)\s*({'|'.join(_COMPARISONS)})\s*([^<>=\s].*)")
_VERDICTS = ("better", "worse", "unclear")


class Requirement:
    def __init__(self, text: str) -> None:
        self.text = text.strip()
        parts = _REQUIREMENT.fullmatch(self.text)
        if parts is None or not (parts[2] in ("==", "!=", "=") or re.fullmatch(_NUMBER, parts[3])):
            raise ValueError(
                f"cannot read the requirement {text!r}; write it like 'mae<3' or 'verdict!=worse'"
            )
        self.column, self.holds = parts[1], _COMPARISONS[parts[2]]
        self.limit = re.sub(r"""^(['"])(.*)\1$""", r"\2", parts[3])

    def failures(self, result: Any, keys: Sequence[str]) -> list[str]:
        """A line for each row of a PyArrow table that fails, told apart by its `keys`."""
        if self.column not in result.column_names:
            raise unknown("--require column", self.column, result.column_names)
        is_verdict = re.fullmatch("verdict(_1)*", self.column) and self.column not in keys
        if is_verdict and self.limit not in _VERDICTS:
            raise unknown("--require verdict", self.limit, _VERDICTS)
        lines = [] if result.num_rows else [f"{self.text} failed: the result has no rows"]
        for row in result.to_pylist():
            value = row[self.column]
            if not self._is_met_by(value):
                which = ", ".join(f"{key}={_exact(row[key])}" for key in keys)
                where = f" for {which}" if which else ""
                lines.append(f"{self.text} failed{where}: {self.column} is {_exact(value)}")
        return lines

    def _is_met_by(self, value: object) -> bool:
        if value is None or value != value:
            return False
        if isinstance(value, int | float) and re.fullmatch(_NUMBER, self.limit):
            return bool(self.holds(value, float(self.limit)))
        if isinstance(value, str) and self.holds in (operator.eq, operator.ne):
            return bool(self.holds(value, self.limit))
        raise ValueError(
            f"--require {self.text!r} does not suit {self.column!r}, which holds {value!r}; "
            "compare numbers with a number, and text by == or !="
        )


def _exact(value: object) -> str:
    return "NULL" if value is None else "NaN" if value != value else str(value)
