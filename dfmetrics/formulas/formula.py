"""A metric over given columns and options, with NaN and misuse handled around its bare value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from dfmetrics import passes
from dfmetrics.ir.analysis import resolve_shortcuts
from dfmetrics.ir.functions import any_of, checked, struct, when
from dfmetrics.ir.nodes import outermost
from dfmetrics.ir.stages import Aggregate, Rows
from dfmetrics.ir.terms import FALSE, NAN, NULL, Column, Misuse, Option, Struct, Term
from dfmetrics.passes.switch import SWITCHED_OFF


@dataclass(frozen=True, eq=False)
class Formula:
    value: Term
    # None for a metric that gives a value per row.
    rows: Rows | None
    misuses: tuple[Misuse, ...] = ()
    # Each input as a number, and the test of whether it is NaN.
    suspects: Mapping[Term, Term] = field(default_factory=dict)
    # The test for the positive class in each binary column, in order.
    binary: tuple[Term, ...] = ()
    # True where, with these options, it has no sound interval.
    unsound: Term = FALSE
    # Where the labels' types are unknown: the test for lists, and the formula that then applies.
    if_lists: tuple[Term, Formula] | None = None

    def result(self, *, builtins: bool = True) -> Term:
        """The value, NaN where an input is, and an error on misuse.

        `builtins` says whether the engine has its own mean, median and stable covariance.
        """
        return _result(self, builtins, SWITCHED_OFF.get())

    def inline_result(self) -> Term:
        """The result in an expression or a macro, where the engine settles what the labels are."""
        if self.if_lists is None:
            return self.result()
        are_lists, formula = self.if_lists
        return when(are_lists, formula.result(), self.result())

    def screen(self, value: Term = NULL) -> tuple[Term, Term]:
        """Two tests for NaN in a row that is used. The first also fails on misused columns.

        The second looks at sums that `value` takes anyway.
        """
        # A bad option would also fail the tests of columns that read it, so it is tested with them.
        of_columns = (each for each in self.misuses if Column in each.node_types)
        read = set(outermost((Column, Option), *of_columns))
        misuses = [m for m in self.misuses if read.intersection(outermost((Column, Option), m))]
        if (rows := self.rows) is None:
            return checked(misuses), FALSE
        suspects = list(self.suspects)
        unseen, in_sums = passes.nan_from_sums(value, rows, suspects) or (suspects, FALSE)
        of_group = [
            m if Aggregate in m.node_types else m.replace(test=rows.any(m.test)) for m in misuses
        ]
        nan = rows.any(any_of(self.suspects[each] for each in unseen))
        return checked(of_group, nan), in_sums

    def option_checks(self) -> dict[str, Term]:
        """For each option of a macro, a test that fails or is false. Python has raised already."""
        by_option: dict[str, list[Misuse]] = {}
        for each in self.misuses:
            if Column not in each.node_types:
                by_option.setdefault(outermost(Option, each)[0].name, []).append(each)
        return {name: checked(misuses) for name, misuses in reversed(by_option.items())}

    def with_option_checks(self, value: Term) -> Term:
        for check in self.option_checks().values():
            value = when(check, NULL, value)
        return value


@lru_cache(maxsize=1024)
def _result(formula: Formula, builtins: bool, _switched_off: frozenset[str]) -> Term:
    value = resolve_shortcuts(formula.value, builtins=builtins)
    structs = outermost(Struct, value)
    nan = struct(**dict.fromkeys(structs[0].names, NAN)) if structs else NAN
    found, in_sums = formula.screen(value)
    return formula.with_option_checks(when(found, nan, when(in_sums, nan, value)))
