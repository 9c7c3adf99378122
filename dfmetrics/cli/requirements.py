"""Conditions such as `mae<3`, which every row of a result must meet."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Sequence
from typing import Any

from dfmetrics._reports.sources import unknown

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


class Requirement:
    def __init__(self, text: str) -> None:
        self.text = text.strip()
        parts = re.fullmatch(rf"(.+?)\s*({'|'.join(_COMPARISONS)})\s*({_NUMBER})", self.text)
        if parts is None:
            raise ValueError(f"cannot read the requirement {text!r}; write it like 'mae<3'")
        self.column, self.holds, self.limit = parts[1], _COMPARISONS[parts[2]], float(parts[3])

    def failures(self, result: Any, keys: Sequence[str]) -> list[str]:
        """A line for each row of a PyArrow table that fails, told apart by its `keys`."""
        if self.column not in result.column_names:
            raise unknown("--require column", self.column, result.column_names)
        lines = [] if result.num_rows else [f"{self.text} failed: the result has no rows"]
        for row in result.to_pylist():
            value = row[self.column]
            if not isinstance(value, int | float | None):
                raise ValueError(f"--require compares numbers, and {self.column!r} holds others")
            if value is None or math.isnan(value) or not self.holds(value, self.limit):
                which = ", ".join(f"{key}={_exact(row[key])}" for key in keys)
                where = f" for {which}" if which else ""
                lines.append(f"{self.text} failed{where}: {self.column} is {_exact(value)}")
        return lines


def _exact(value: object) -> str:
    return "NULL" if value is None else "NaN" if value != value else str(value)
