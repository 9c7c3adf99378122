"""How numbers, names and lists are written on the page."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeGuard

_SINGULAR = {"queries": "query", "series": "series"}
# For the usual metrics whose docstrings speak to a programmer.
PLAIN_WORDS = {
    "mae": "The average size of an error",
    "rmse": "The size of an error, with large ones counting more",
    "r2": "The share of the variation that the model explains",
    "bias": "How much too high the predictions are on average",
    "roc_auc": "The chance that a positive outscores a negative",
    "average_precision": "How well the highest scores pick out the positives",
    "f1_score": "Precision and recall in one number",
    "balanced_accuracy": "Accuracy, with every class counting alike",
    "macro_f1": "Precision and recall, with every class counting alike",
    "weighted_f1": "Precision and recall, with large classes counting more",
    "mcc": "Agreement with the truth, where guessing scores 0",
    "ap": "How near the top all the relevant results are",
    "ndcg": "How near the order is to the best possible",
    "reciprocal_rank": "How near the top the first relevant result is",
    "precision_at_k": "The share of the top results that are relevant",
    "recall_at_k": "The share of the relevant results that are in the top",
}


@dataclass(frozen=True)
class Estimate:
    value: float | None
    low: float | None = None
    high: float | None = None

    @property
    def ends(self) -> tuple[float, float] | None:
        return (self.low, self.high) if is_number(self.low) and is_number(self.high) else None


def is_number(value: float | None) -> TypeGuard[float]:
    return value is not None and math.isfinite(value)


class Digits:
    """One format for numbers that stand together: three digits, or what their intervals need."""

    def __init__(self, estimates: Iterable[Estimate]) -> None:
        listed = list(estimates)
        sizes = [abs(x) for e in listed for x in (e.value, *(e.ends or ())) if is_number(x) and x]
        margins = [(e.ends[1] - e.ends[0]) / 2 for e in listed if e.ends and e.low != e.high]
        size = _magnitude(max(sizes, default=0.1))
        # A perfect score of 1 is written as finely as the scores under it.
        size -= max(sizes, default=0) == 1
        places = min(max([2 - size, *(-_magnitude(margin) for margin in margins)]), 6 - size)
        self._format = f",.{max(places, 0)}f" if -6 <= size < 12 else f".{size + places}e"

    def number(self, value: float | None, sign: str = "") -> str:
        if value is None:
            return "undefined"
        text = format(value, sign * bool(value) + self._format)
        return "NaN" if math.isnan(value) else text.replace("-", "\N{MINUS SIGN}")

    def against(self, one: Estimate, other: Estimate) -> str:
        return f"{self.number(one.value)} against {self.number(other.value)}"

    def interval(self, estimate: Estimate, sign: str = "") -> str:
        return " to ".join(self.number(end, sign) for end in estimate.ends or ())


def _magnitude(value: float) -> int:
    return math.floor(math.log10(value))


def amount(total: float | None) -> str:
    """A count of rows, or a sum of their weights."""
    if total is not None and total == round(total):
        return f"{total:,.0f}"
    return Digits([Estimate(total)]).number(total)


def percent(share: float) -> str:
    """Never 0% or 100% for what is only near them."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{100 * share:.3g}%" if share >= 0.1 else f"{100 * share:.2g}%"


def counted(count: int, plural: str) -> str:
    return f"{count:,} {_SINGULAR.get(plural, plural.removesuffix('s')) if count == 1 else plural}"


def quoted(name: str) -> str:
    return f"“{name}”"


def listing(items: Sequence[str], most: int = 6) -> str:
    """As "a, b and c"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
