"""Several groupings as one, whose keys are a grouping's place and the columns of them all."""

from __future__ import annotations

from collections.abc import Mapping

from dfmetrics.api.groupings import Grouping
from dfmetrics.ir.functions import when
from dfmetrics.ir.terms import NULL, Column, Term, lift
from dfmetrics.plan.copies import picked
from dfmetrics.plan.many_groupings import states_by_grouping
from dfmetrics.plan.states import States
from dfmetrics.plan.table import Table


class SharedGroupings:
    def __init__(self, rows: Table, groupings: Mapping[int, Grouping]) -> None:
        """`groupings` has each by its number in the result."""
        self.rows, self.groupings = rows, groupings
        used = dict.fromkeys(key.name for each in groupings.values() for key in each.values())
        # For each key, a column that is NULL in the groupings that lack it.
        self.shown = {name: rows.fresh(f"{name}_of_copy") for name in used}
        self.place = Column(rows.fresh("grouping_copy"))
        self.keys = [self.place.name, *self.shown.values()]

    def copies(self, rows: Table) -> Table:
        """A copy of the rows for each grouping, for an engine that would otherwise reread them."""
        keys = dict.fromkeys(self.shown.values(), NULL)
        for place, grouping in enumerate(self.groupings.values()):
            for key in grouping.values():
                name = self.shown[key.name]
                keys[name] = when(self.place.eq(place), key, keys[name])
        return rows.repeat(self.place.name, len(self.groupings)).add(keys)

    def states(self, sizes: Mapping[str, int], states: States) -> Table:
        """The states of each grouping, from few scans. `sizes` has each key's count of values."""
        by = [
            list(dict.fromkeys(key.name for key in each.values()))
            for each in self.groupings.values()
        ]
        return states_by_grouping(self.rows, states, by, sizes, self.place.name, self.shown)

    def labels(self, number: str, title: str) -> dict[str, Term]:
        """A row's grouping by its number and its title, and its keys under their own names."""
        return {
            number: picked(self.place, list(map(lift, self.groupings))),
            title: picked(self.place, [lift(", ".join(each)) for each in self.groupings.values()]),
            **{name: Column(masked) for name, masked in self.shown.items()},
        }
