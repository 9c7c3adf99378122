"""The values, groups and weights of the two sides, in forms that can be compared."""

from __future__ import annotations

from typing import NamedTuple

from dfmetrics.api.drift.steps import whole
from dfmetrics.ir.datatypes import FLOAT, NUMERIC, Kind
from dfmetrics.ir.functions import checked, is_nan, misuse, present, text, when
from dfmetrics.ir.labels import is_text, spelling, text_key
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import FALSE, INF, Column, Term
from dfmetrics.plan.table import Table


class Feature(NamedTuple):
    """A column that is compared, on both sides."""

    title: str
    current: Column
    reference: Column

    @property
    def kinds(self) -> list[Kind | None]:
        """The reference's, and then the current side's."""
        return [_kind(self.reference), _kind(self.current)]

    @property
    def is_number(self) -> bool:
        """The reference decides, unless it has no type."""
        kind = next((each for each in self.kinds if each is not Kind.NULL), Kind.NULL)
        return kind in NUMERIC and kind is not Kind.BOOLEAN

    def value(self, x: Column) -> Term:
        """One side's column, in the form that both share. NaN is missing."""
        number = x.apply(Op.NUMBER)
        is_missing = x.apply(Op.IS_FLOAT) & is_nan(number)
        if not self.is_number:
            # As text, booleans are spelt in each engine's own way.
            label = when(is_text(self.current) & is_text(self.reference), text(x), spelling(x))
            return when(~is_missing, label)
        # Or else the 0.1 of one side would lie above the 0.1 of the other.
        for kind, rounding in ((Kind.FLOAT16, Op.AS_FLOAT16), (Kind.FLOAT32, Op.AS_FLOAT32)):
            if kind in self.kinds and len(set(self.kinds)) > 1:
                number = number.apply(rounding)
        return when(~is_missing, number)

    @property
    def text_for_numbers(self) -> Term:
        """A test of the current rows that fails the query. Text that is all NULL passes."""
        wrong = is_text(self.current) & present(self.current) if self.is_number else FALSE
        problem = f"column {self.title!r} holds numbers in reference, but not in data"
        return checked([misuse(wrong, f"{problem}; cast one to the type of the other")])


def _kind(x: Column) -> Kind | None:
    return None if x.dtype is None else x.dtype.kind


def group_key(x: Column, other: Column) -> Term:
    """What a group of one side is matched by with a group of the other."""
    return whole(x) if _kind(x) is _kind(other) is Kind.INTEGER else text_key(x, other)


def weighted(table: Table, weight: Column | None, argument: str) -> tuple[Table, Column | None]:
    """The rows that have some weight, and that weight as a number."""
    if weight is None:
        return table, None
    number = Column(table.fresh("row_weight"), FLOAT)
    table = table.add({number.name: weight.apply(Op.NUMBER)})
    mistakes = [
        misuse(
            is_text(weight) & present(weight),
            f"{argument} must be numeric or boolean; cast it to a number",
        ),
        misuse(
            (number < 0) | ~(number < INF),
            f"{argument} must be finite and not negative; drop or fix those rows",
        ),
    ]
    return table.where(checked(mistakes, number > 0)), number
