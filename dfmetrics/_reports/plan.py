"""Plans many formulas together: one pass for the sums, and one table for each other stage."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Generic, NamedTuple

from dfmetrics._core.algebra import (
    NULL,
    ONE,
    TRUE,
    Term,
    any_of,
    coalesce,
    column,
    column_names,
    conjuncts,
    outermost,
    rewriter,
    substitute,
    walk,
)
from dfmetrics._core.formula import split_screen
from dfmetrics._core.scopes import mark, per_rank
from dfmetrics._core.stages import AGGREGATES, INDEX, ITEM
from dfmetrics._reports.classes import class_key, class_table
from dfmetrics._reports.rewrites import by_difference, by_ties, first_pass, second_pass
from dfmetrics._reports.table import T, Window, aggregate

Terms = list[Term]
_WINDOWS = frozenset({"rank", "above", "through", "tied", "so_far", "peak"})
_STAGED = AGGREGATES | _WINDOWS | {"lookup"}


class _Marks(NamedTuple):
    """Which rows of an order matter: see `Table.ordered`."""

    terms: Sequence[Term]
    whole_ties: bool


_ALL_ROWS = _Marks((), whole_ties=True)


def _stage(term: Term) -> Term:
    return NULL if term.args[0].op == "rows" else term.args[0]


class Planner(Generic[T]):
    """Computes terms over the rows of one table, for each value of its keys."""

    def __init__(self, rows: T, keys: Sequence[str]) -> None:
        self.rows, self.keys = rows, list(keys)
        self._classes: dict[Term, tuple[T, dict[str, Term]]] = {}

    def summarise(self, outputs: Mapping[str, Term]) -> T:
        """One row per group. Some output must aggregate the rows stage, which has every group."""
        outputs = {name: self.rows.settle(term) for name, term in outputs.items()}
        if not self.rows.native:
            # Spark buries an error that is raised inside an aggregate under its own.
            split = rewriter(split_screen)
            outputs = {name: split(term) for name, term in outputs.items()}
        table, known = self._aggregate(outermost(AGGREGATES, *outputs.values()), [])
        rewrite = rewriter(known.get)
        return table.select(self.keys, {name: rewrite(term) for name, term in outputs.items()})

    def _aggregate(self, aggregates: Terms, within: list[str]) -> tuple[T, dict[Term, Term]]:
        """The aggregates as columns. `within` splits the groups further, but not the windows."""
        keys, tables, known = self.keys + within, [], {}
        for stage in dict.fromkeys(sorted(map(_stage, aggregates), key=lambda s: s is not NULL)):
            # Sums of the same rows may be spelt alike but for the stage's inputs.
            alike = {
                each: Term(each.op, stage, *each.args[1:])
                for each in aggregates
                if _stage(each) is stage
            }
            names = {each: self.rows.fresh(each.op) for each in dict.fromkeys(alike.values())}
            members, named = list(names), {name: each for each, name in names.items()}
            direct = stage.op == "order" and not within
            table = self.rows.group_in_order(keys, named) if direct else None
            if table is None:
                table, bare = self._open(stage, members, within)
                table = table.group(keys, dict(zip(named, bare, strict=True)))
            tables.append(table)
            for each, plain in alike.items():
                name, may_lack_groups = names[plain], each.op == "sum" and len(tables) > 1
                known[each] = coalesce(column(name), 0) if may_lack_groups else column(name)
        joined = tables[0]
        for table in tables[1:]:
            joined = joined.join(table, keys)
        return joined, known

    def _open(self, stage: Term, aggregates: Terms, within: list[str]) -> tuple[T, Terms]:
        """The stage as a table, and the aggregates in terms of its columns."""
        table, partition = self.rows, self.keys
        found = list(map(mark, aggregates))
        marks = [each for each in found if each is not None] if None not in found else []
        aggregates = [Term(each.op, NULL, *each.args[1:]) for each in aggregates]
        known: dict[Term, Term] = {}
        whole_ties = per_rank(*(arg for each in aggregates for arg in each.args))
        if stage.op == "order":
            aggregates = list(map(by_difference(aggregates), aggregates))
            aggregates = list(map(by_ties(aggregates), aggregates))
            kept = stage.args[0].args[0]
            table, known = table.where(kept), dict.fromkeys(conjuncts(kept), TRUE)
            if stage.args[3] is not NULL:
                items, item, index = map(table.fresh, ("items", "item", "index"))
                table = table.add({items: stage.args[3]}).spread(items, item, index)
                partition = [*partition, index]
                known |= {ITEM: column(item), INDEX: column(index)}
        elif stage.op == "classes":
            table, tallies = self.classes(stage)
            known = {t: tallies[t.value] for t in outermost(["tally"], *aggregates)}
        elif stage.op == "cells":
            # The distinct values of some label columns, and a sum over the rows that have each.
            kept, summed, *labels = stage.args
            name, cell = table.fresh("sum"), self.keys + column_names(*labels)
            table = table.where(kept).group(cell, {name: aggregate("sum", summed)})
            known = {Term("cell_sum"): column(name)}
        elif stage.op == "units":
            # One row per value of a column. The outermost aggregates inside are over its rows.
            inner = outermost(AGGREGATES, *(arg for each in aggregates for arg in each.args))
            table, known = self._aggregate(inner, column_names(stage))

        rewrite = rewriter(known.get)
        wanted = _Marks(list(map(rewrite, dict.fromkeys(marks))), whole_ties)
        table, aggregates = self.expose(
            table, partition, list(map(rewrite, aggregates)), within, wanted
        )
        if stage.op != "order":
            return table, aggregates
        wheres = [each.args[1] for each in aggregates]
        table = table.where(TRUE if TRUE in wheres else any_of(wheres))
        if len(set(wheres)) == 1:
            aggregates = [Term(each.op, NULL, TRUE, each.args[2]) for each in aggregates]
        return self.expose(table, partition, list(map(second_pass(), aggregates)), within)

    def expose(
        self,
        table: T,
        partition: list[str],
        roots: Terms,
        carry: Sequence[str] = (),
        marks: _Marks = _ALL_ROWS,
    ) -> tuple[T, Terms]:
        """Turn the windows, lookups and group constants inside `roots` into columns."""
        roots = list(map(first_pass(), roots))
        orders = dict.fromkeys(t.args[0] for t in walk(*roots) if t.op in _WINDOWS)
        if len(orders) > 1:
            # Every key is read before any sort, so that no look at one has to wait for another.
            keys = {order.args[1]: column(table.fresh("key")) for order in orders}
            table = table.add({name.value: key for key, name in keys.items()})
            roots = list(map(rewriter(keys.get), roots))
        while True:
            inside = [
                arg for root in roots for arg in (root.args if root.op in AGGREGATES else [root])
            ]
            staged = [t for t in walk(*inside, stop=lambda t: t.op == "lookup") if t.op in _STAGED]
            ready = [t for t in staged if t.op == "lookup" or not outermost(_STAGED, *t.args)]
            if not ready:
                return table, roots
            if constants := [t for t in ready if t.op in AGGREGATES]:
                table, known = _with_constants(table, partition, constants, inside)
            elif ready[0].op == "lookup":
                table, known = self._look_up(
                    table, [t for t in ready if t.args[:2] == ready[0].args[:2]]
                )
            else:
                windows = [t for t in ready if t.args[0] is ready[0].args[0]]
                table, known = _order(table, partition, windows, roots, carry, marks)
                marks = _ALL_ROWS
            rewrite = rewriter(known.get)
            # A root may equal a constant inside another root, and must stay an aggregate.
            roots = [
                Term(root.op, *map(rewrite, root.args)) if root.op in AGGREGATES else rewrite(root)
                for root in roots
            ]

    def _look_up(self, table: T, lookups: Terms) -> tuple[T, dict[Term, Term]]:
        """Join each row to terms of its actual or predicted class."""
        stage, label = lookups[0].args[:2]
        classes, tallies = self.classes(stage)
        rewrite = rewriter(lambda t: tallies[t.value] if t.op == "tally" else None)
        key, names = table.fresh("class"), {t: table.fresh("of_class") for t in lookups}
        values = {name: rewrite(t.args[2]) for t, name in names.items()}
        classes = classes.select(self.keys, {key: tallies["label"], **values})
        table = table.add({key: class_key(stage, label)}).join(classes, [*self.keys, key])
        return table, {t: column(name) for t, name in names.items()}

    def classes(self, stage: Term) -> tuple[T, dict[str, Term]]:
        if stage not in self._classes:
            used, y_true, y_pred, weight, *options = stage.args
            y, p, w = map(self.rows.fresh, ("actual", "predicted", "weight"))
            rows = self.rows.where(used.args[0]).add({y: y_true, p: y_pred})
            cells = rows.group([*self.keys, y, p], {w: aggregate("sum", weight)})
            of_cells = Term("classes", NULL, column(y), column(p), column(w), *options)
            self._classes[stage] = class_table(cells, self.keys, of_cells)
        return self._classes[stage]


def _with_constants(
    table: T, partition: list[str], aggregates: Terms, roots: Terms
) -> tuple[T, dict[Term, Term]]:
    """Join each row to the largest parts of `roots` that these aggregates of its group settle."""

    @cache
    def is_constant(term: Term) -> bool:
        derived = term.op not in _STAGED and bool(term.args) and all(map(is_constant, term.args))
        return derived or term.op == "literal" or term in aggregates

    parts = [t for t in walk(*roots, stop=is_constant) if is_constant(t) and t.op != "literal"]
    sums = {each: column(table.fresh(each.op)) for each in aggregates}
    names = {part: column(table.fresh("of_group")) for part in parts}
    totals = table.group(partition, {name.value: each for each, name in sums.items()})
    values = {name.value: substitute(part, sums) for part, name in names.items()}
    return table.join(totals.select(partition, values), partition), names


def _order(
    table: T,
    partition: list[str],
    windows: Terms,
    roots: Terms,
    carry: Sequence[str],
    marks: _Marks,
) -> tuple[T, dict[Term, Term]]:
    """Sort once for all the windows of one order, moving only the columns that are still needed."""
    by = [term for term in windows[0].args[0].args[1:3] if term is not NULL]
    summed = [w.args[1] for w in windows if w.op != "rank" and w.args[1] is not ONE]
    inputs = {
        t: t if t.op == "column" else column(table.fresh("term"))
        for t in dict.fromkeys((*by, *summed, *marks.terms))
    }
    outputs = {window: column(table.fresh(window.op)) for window in windows}
    known = inputs | outputs
    live = column_names(*map(rewriter(known.get), roots), *inputs.values())
    keep = [name for name in table.columns if name in {*partition, *carry, *live}]
    table = table.select(keep, {name.value: t for t, name in inputs.items() if t is not name})
    wanted: dict[str, Window] = {
        name.value: (w.op, inputs[w.args[-1]].value if w.args[-1] in summed else None)
        for w, name in outputs.items()
    }
    by_names, mark_names = ([inputs[term].value for term in terms] for terms in (by, marks.terms))
    table = table.ordered(partition, by_names, wanted, mark_names, marks.whole_ties)
    if mark_names and not marks.whole_ties:
        table = table.where(any_of(column(name).ne(0) for name in mark_names))
    return table, known
