"""Windows that Spark spreads over its machines, where a plain one would sort a group on one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Self

from dfmetrics.backends.sql.warehouse_table import WarehouseTable
from dfmetrics.ir.functions import clip, coalesce, floor, ln, when
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import INF, ONE, Column
from dfmetrics.plan.table import UNMARKED, Frame, Marks, WindowColumn


class SparkTable(WarehouseTable):
    # It reuses a shuffle.
    rereads = False

    def _holds_groups(self, sorts: bool) -> bool:
        return False

    def ordered(
        self,
        keys: Sequence[str],
        by: Sequence[str],
        windows: Mapping[str, WindowColumn],
        marks: Marks = UNMARKED,
    ) -> Self:
        """Windows within ranges of the key, each offset by the total of the ranges before it."""
        if marks.few_rows:
            return super().ordered(keys, by, windows)
        rows, band = self._with_ranges(keys, by[0])
        totals = {spec.of: rows.fresh("range_total") for spec in windows.values()}
        offsets = {of: rows.fresh("range_offset") for of in totals}
        sums = {name: ALL_ROWS.sum(Column(of) if of else ONE) for of, name in totals.items()}
        before = {offsets[of]: WindowColumn(Frame.ABOVE, name) for of, name in totals.items()}
        ranges = WarehouseTable.ordered(rows.group([*keys, band], sums), keys, [band], before)

        local = {name: rows.fresh("within_range") for name in windows}
        within = {local[name]: spec for name, spec in windows.items()}
        rows = WarehouseTable.ordered(rows, [*keys, band], by, within)
        values = {n: Column(local[n]) + Column(offsets[spec.of]) for n, spec in windows.items()}
        return rows.join(ranges, [*keys, band]).select(self.columns, values)

    def _with_ranges(self, keys: Sequence[str], key: str) -> tuple[Self, str]:
        x, finite = Column(key), abs(Column(key)) < INF
        low, high, band = map(self.fresh, ("lowest_key", "highest_key", "range_number"))
        # Spark copies a step's plan wherever it is read, so this reads the earliest that will do.
        source = self
        while source.parents and {*keys, key} <= {*source.parents[0].columns}:
            source = source.parents[0]
        ends = source.group(keys, {low: ALL_ROWS.min(x, finite), high: ALL_ROWS.max(x, finite)})
        # Linear steps split a narrow band of keys, and logarithmic ones a long tail.
        share = (x * 0.5 - Column(low) * 0.5) / (Column(high) * 0.5 - Column(low) * 0.5)
        steps = floor(16 * clip(ln(abs(x)) + 64, 0, 128))
        ranged = when(x.eq(0), 0, when(x < 0, -steps, steps)) + coalesce(floor(1024 * share), 0)
        return self.join(ends, keys).select(self.columns, {band: when(finite, ranged, x)}), band
