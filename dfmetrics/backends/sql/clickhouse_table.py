"""In ClickHouse a row that a join does not match gets 0, unless the column is Nullable."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from dfmetrics.backends.sql.warehouse_table import WarehouseTable
from dfmetrics.ir.datatypes import Kind


class ClickHouseTable(WarehouseTable):
    def join(self, other: Self, keys: Sequence[str]) -> Self:
        added = [name for name in other.columns if name not in self.columns]
        casts = [f"toNullable({name}) AS {name}" for name in added if self._can_be_null(name)]
        if keys and casts:
            query = f"SELECT * REPLACE ({', '.join(casts)}) FROM {other.name}"
            other = other._next("nullable", query, other.columns)
        return super().join(other, keys)

    def _can_be_null(self, name: str) -> bool:
        dtype = self.lineage.type_of(name)
        return dtype is None or dtype.kind not in (Kind.LIST, Kind.STRUCT)
