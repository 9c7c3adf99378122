"""A report's steps in a warehouse, where a column's type and collation may be unknown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Self

from dfmetrics.backends.sql.portable import portable
from dfmetrics.backends.sql.printer import Printer
from dfmetrics.backends.sql.query import SqlTable
from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.analysis import is_type_test
from dfmetrics.ir.datatypes import DataType, Kind
from dfmetrics.ir.functions import when
from dfmetrics.ir.nodes import Node, rewriter
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import NULL, Call, Column, Term, type_of
from dfmetrics.plan.table import T

# Long to spell, so each is computed once, in the first step that needs it.
_CONVERSIONS = (Op.NUMBER, Op.NUMBERS, Op.LIST_SUM)


class Readings:
    """The step after the input, which converts each column of unknown type and tests that type.

    It gains columns as later steps ask for them. They reach those steps through `SELECT *`.
    """

    def __init__(self, step: SqlTable) -> None:
        self.step = step
        self.columns: dict[Call, Column] = {}
        self._asked: set[Term] = set()

    def column_for(self, node: Node) -> Column | None:
        if not (isinstance(node, Call) and (node.op is Op.NUMBER or is_type_test(node))):
            return None
        (x,) = node.operands
        if not (isinstance(x, Column) and x.dtype is None and x.name in self.step.columns):
            return None
        self._asked.add(node)
        # Spark settles a test in place at once, and one in a column only after several passes.
        in_place = is_type_test(node) and self.step.dialect.limits_passes
        if not (in_place or node in self.columns):
            self.columns[node] = self.step.column_for(node, f"{x.name}_{node.op.name}")
        self._write()
        return self.columns.get(node)

    def _must_be_numeric(self, x: Term) -> bool:
        """Such a column is tested for text alone. A label or a tiebreak may be a date."""
        return x.apply(Op.IS_TEXT) in self._asked and x.apply(Op.IS_NESTED) not in self._asked

    def _write(self) -> None:
        sql, items = self.step.sql, ["*"]
        for term, column in self.columns.items():
            (x,) = term.operands
            quick = term.op is Op.NUMBER and self._must_be_numeric(x)
            quick &= sql.dialect.has(Form.QUICK_NUMBER)
            value = sql.fill(Form.QUICK_NUMBER, sql(x)) if quick else sql(term)
            items.append(f"{value} AS {column.name}")
        source = self.step.parents[0].name
        self.step.query = f"SELECT {', '.join(items)} FROM {source}{sql.fill(Form.FENCE)}"


class _Selection(NamedTuple, Generic[T]):
    source: T
    keep: list[str]
    terms: Mapping[str, Term]


@dataclass(eq=False)
class WarehouseTable(SqlTable):
    # None from the first step that does not pass on all columns.
    readings: Readings | None = None
    # Whether the engine holds each group's rows by now, to sort or to aggregate them.
    gathered: bool = False
    # Set if `select` made this step.
    selection: _Selection[Self] | None = None

    rereads = True

    @classmethod
    def reading(cls, dialect: Dialect, column: str, dtype: DataType | None) -> str:
        if dtype is None:
            return super().reading(dialect, column, dtype)
        is_text = dtype.kind in (Kind.STRING, Kind.ENUM)
        return dialect.template(Op.TEXT).format(column) if is_text else column

    def opened(self, types: Mapping[str, DataType | None]) -> Self:
        table = super().opened(types)
        if None in types.values():
            table = table._next("typed", f"SELECT * FROM {table.name}", table.columns, cheap=True)
            table.readings = Readings(table)
        return table

    def _next(
        self, hint: str, query: str, columns: Sequence[str], *others: Self, cheap: bool = False
    ) -> Self:
        table = super()._next(hint, query, columns, *others, cheap=cheap)
        table.selection = None
        table.gathered |= hint in ("totals", "ordered")
        if not query.startswith(("SELECT *", "SELECT a.*")):
            table.readings = None
        return table

    def _exact(self, keys: Sequence[str], prefix: str = "") -> list[str]:
        """A key that may be text comes with its bytes, since a collation can merge two texts."""
        exact = []
        for key in keys:
            exact.append(name := prefix + key)
            if self.dialect.has(Form.BYTES) and self.lineage.is_untyped_input(key):
                exact.append(self.sql.fill(Form.BYTES, name))
        return exact

    def _name_repeats(self, terms: Mapping[str, Term]) -> tuple[Self, dict[str, Term]]:
        lowered = self._lowered(list(map(portable(self.sql), terms.values())))
        return super()._name_repeats(dict(zip(terms, lowered, strict=True)))

    def _lowered(self, terms: list[Term]) -> list[Term]:
        if self.readings is None:
            return terms
        return list(map(rewriter(self.readings.column_for), terms))

    def _worth_a_name(self, term: Term, uses: int, size: int) -> bool:
        if uses > 0 and isinstance(term, Call) and term.op in _CONVERSIONS:
            return term.op is not Op.NUMBER or type_of(term.operands[0]) is None
        return uses > 1 and size > (12 if self.dialect.limits_passes else 2)

    def select(self, keep: Sequence[str], terms: Mapping[str, Term] | None = None) -> Self:
        table = super().select(keep, terms)
        table.selection = _Selection(self, list(keep), terms or {})
        return table

    def stack(self, *others: Self) -> Self:
        """Two selections from one step would read it twice, where doubling its rows does not."""
        first, second = self.selection, (others[0].selection if len(others) == 1 else None)
        if not (first and second and first.source is second.source and first.keep == second.keep):
            return super().stack(*others)
        copy = Column(self.fresh("copy_number"))
        terms = {
            name: when(copy.eq(0), first.terms.get(name, NULL), second.terms.get(name, NULL))
            for name in {**first.terms, **second.terms}
        }
        return first.source.repeat(copy.name, 2).select(first.keep, terms)

    def _holds_groups(self, sorts: bool) -> bool:
        return sorts or self.gathered

    def with_totals(
        self,
        keys: Sequence[str],
        aggregates: Mapping[str, Term],
        values: Mapping[str, Term] | None = None,
        *,
        sorts: bool = False,
        few_rows: bool = False,
    ) -> Self:
        """A join reads the rows once more. A window holds a group's rows, as a sort does anyway."""
        if not (few_rows or self._holds_groups(sorts)):
            return super().with_totals(keys, aggregates, values)
        table, named = self._name_repeats(aggregates)
        partition = f"PARTITION BY {', '.join(self._partition(keys))}" if keys else ""
        window = Printer(self.dialect, over=f" OVER ({partition})")
        self.lineage.define(named)
        table = table.with_windows({name: window(term) for name, term in named.items()})
        return table.add(values or {})
