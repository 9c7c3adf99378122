"""Plans many formulas together: one pass for the sums, and one table for each other stage."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Generic, assert_never

from dfmetrics import passes
from dfmetrics.ir.analysis import column_names, conjuncts
from dfmetrics.ir.functions import any_of, coalesce
from dfmetrics.ir.labels import shared_key
from dfmetrics.ir.nodes import everywhere, outermost, rewriter, substitute
from dfmetrics.ir.orders import per_rank
from dfmetrics.ir.stages import (
    ALL_ROWS,
    CELL_WEIGHT,
    Aggregate,
    AnyStage,
    Cells,
    Classes,
    Count,
    LabelSets,
    OfClass,
    Order,
    Ranked,
    Reducer,
    Rows,
    Tally,
    Units,
)
from dfmetrics.ir.terms import INDEX, ITEM, NULL, TRUE, Column, Term
from dfmetrics.plan.class_table import (
    ClassTable,
    Confusion,
    class_table,
    confusion,
    listed_class_table,
)
from dfmetrics.plan.items import row_per_item
from dfmetrics.plan.stage_columns import (
    Known,
    Wanted,
    along_ranks,
    inside,
    over_table_rows,
    with_stage_columns,
)
from dfmetrics.plan.table import T


class Planner(Generic[T]):
    """Computes terms over the rows of one table, for each value of its keys."""

    def __init__(self, rows: T, keys: Sequence[str]) -> None:
        self.rows, self.keys = rows, list(keys)
        # What has been built for each classes stage.
        self.confusions: dict[Classes, Confusion[T]] = {}
        self._class_tables: dict[Classes, ClassTable[T]] = {}
        self._counts: set[Count] = set()

    def summarise(self, outputs: Mapping[str, Term]) -> T:
        """One row per group. Some output must aggregate the rows stage, which has every group."""
        outputs = {name: self.rows.prepared(term) for name, term in outputs.items()}
        self._counts |= {tally.count for tally in everywhere(Tally, *outputs.values())}
        table, known = self._aggregate(outermost(Aggregate, *outputs.values()), [])
        rewrite = rewriter(known.get)
        return table.select(self.keys, {name: rewrite(term) for name, term in outputs.items()})

    def _aggregate(self, aggregates: list[Aggregate], within: list[str]) -> tuple[T, Known]:
        """The aggregates as columns. `within` splits the groups further, but not the windows."""
        # An aggregate's `where` holds all that its rows stage has to say.
        plain = {a: a.replace(over=ALL_ROWS) if isinstance(a.over, Rows) else a for a in aggregates}
        by_stage: dict[AnyStage, dict[Aggregate, Column]] = {}
        for each in sorted(dict.fromkeys(plain.values()), key=lambda a: a.over is not ALL_ROWS):
            by_stage.setdefault(each.over, {})[each] = self.rows.column_for(each)

        joined, *others = (self._of_stage(*each, within) for each in by_stage.items())
        for table in others:
            joined = joined.join(table, self.keys + within)
        known: Known = {}
        for original, each in plain.items():
            column = by_stage[each.over][each]
            may_lack_groups = each.how is Reducer.SUM and each.over is not next(iter(by_stage))
            known[original] = coalesce(column, 0) if may_lack_groups else column
        return joined, known

    def _of_stage(self, stage: AnyStage, columns: dict[Aggregate, Column], within: list[str]) -> T:
        names = [column.name for column in columns.values()]
        if isinstance(stage, Order) and not within:
            direct = self.rows.group_in_order(self.keys, dict(zip(names, columns, strict=True)))
            if direct is not None:
                return direct
        table, aggregates = self._build(stage, list(columns), within)
        return table.group(self.keys + within, dict(zip(names, aggregates, strict=True)))

    def _build(
        self, stage: AnyStage, aggregates: list[Aggregate], within: list[str]
    ) -> tuple[T, list[Term]]:
        """The stage as a table, and the aggregates in terms of its columns."""
        known: Known
        match stage:
            case Order():
                return self._build_order(stage, aggregates, within)
            case Rows():
                table, known = self.rows, {}
            case Classes():
                classes = self.classes(stage)
                table = classes.table
                known = {stage.tally(count): term for count, term in classes.tallies.items()}
            case Ranked(rows):
                table, known = self.rows.where(rows.kept), {}
            case LabelSets():
                classes = listed_class_table(self.rows, self.keys, stage)
                table = classes.table
                known = {stage.tally(count): term for count, term in classes.tallies.items()}
            case Cells(rows, labels):
                weight, cell = self.rows.fresh("cell_weight"), self.keys + column_names(*labels)
                table = self.rows.where(rows.kept).group(cell, {weight: ALL_ROWS.sum(rows.weight)})
                known = {CELL_WEIGHT: Column(weight)}
            case Units(key):
                inner = outermost(Aggregate, *(part for each in aggregates for part in each.parts))
                table, known = self._aggregate(inner, column_names(key))
            case _:
                assert_never(stage)
        rewrite = rewriter(lambda node: node if isinstance(node, OfClass) else known.get(node))
        roots = over_table_rows(
            [inside(each.replace(over=ALL_ROWS), rewrite) for each in aggregates]
        )
        return with_stage_columns(table, self.keys, roots, Wanted(within), self._look_up)

    def _build_order(
        self, order: Order, aggregates: list[Aggregate], within: list[str]
    ) -> tuple[T, list[Term]]:
        table, partition = self.rows.where(order.rows.kept), self.keys
        known: Known = dict.fromkeys(conjuncts(order.rows.kept), TRUE)
        if order.each is not NULL:
            table, item, index = row_per_item(table, order.each)
            partition = [*partition, index.name]
            known |= {ITEM: item, INDEX: index}

        rewrite = rewriter(known.get)
        marks = list(map(rewrite, passes.marked_rows(aggregates) or []))
        whole_ties = per_rank(*(term for each in aggregates for term in (each.value, each.where)))
        roots = passes.count_by_difference([each.replace(over=ALL_ROWS) for each in aggregates])
        roots = over_table_rows([inside(root, rewrite) for root in roots])
        table, roots = with_stage_columns(
            table, partition, roots, Wanted(within, marks, whole_ties)
        )

        totals = [root for root in roots if isinstance(root, Aggregate)]
        wheres = dict.fromkeys(each.where for each in totals)
        table = table.where(any_of(wheres))
        roots = [each.replace(where=TRUE) for each in totals] if len(wheres) == 1 else roots
        return with_stage_columns(table, partition, along_ranks(roots), Wanted(within))

    def _look_up(self, table: T, lookups: list[OfClass]) -> tuple[T, Known]:
        """Join each row to terms of one of its classes: those that the first lookup names."""
        stage, label = lookups[0].stage, lookups[0].label
        lookups = [each for each in lookups if each.stage is stage and each.label is label]
        classes = self.classes(stage)
        tallies = {stage.tally(count): term for count, term in classes.tallies.items()}
        # As parts of one root, even a bare aggregate is a constant of the group.
        terms = over_table_rows([coalesce(substitute(each.value, tallies), 0) for each in lookups])
        source, terms = with_stage_columns(classes.table, self.keys, terms)
        key, names = table.fresh("class_key"), [table.fresh("of_class") for _ in lookups]
        source = source.select(self.keys, {key: classes.key} | dict(zip(names, terms, strict=True)))
        own_key = shared_key(label, stage.actual, stage.predicted)
        table = table.add({key: own_key}).join(source, [*self.keys, key])
        return table, dict(zip(lookups, map(Column, names), strict=True))

    def classes(self, stage: Classes) -> ClassTable[T]:
        if stage not in self._class_tables:
            cells = self.confusions[stage] = confusion(self.rows, self.keys, stage, self._counts)
            self._class_tables[stage] = class_table(cells, self.keys, stage.labels, stage.ordered)
        return self._class_tables[stage]
