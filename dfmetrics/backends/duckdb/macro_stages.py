"""The order and classes stages inside one DuckDB macro.

Aggregates cannot nest, so a group is gathered into a list and worked on with lambdas. A slice of a
list that a lambda captures costs as much as the whole list, so parts are taken with `list_select`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

from dfmetrics import passes
from dfmetrics.backends.duckdb.duckdb_printer import DuckDBPrinter, let
from dfmetrics.backends.duckdb.helper_macros import CALLS
from dfmetrics.backends.duckdb.list_stages import over_label_sets, over_ranked
from dfmetrics.backends.sql.dialects.duckdb import DUCKDB, list_sort
from dfmetrics.backends.sql.templates import Form
from dfmetrics.ir.analysis import conjuncts
from dfmetrics.ir.functions import least, present, when
from dfmetrics.ir.nodes import everywhere, outermost
from dfmetrics.ir.operations import Op
from dfmetrics.ir.orders import (
    OF_RANKS,
    SHALLOW,
    Filter,
    block_parts,
    is_count,
    only_stage,
    per_rank,
    row_parts,
    summed_terms,
    windows,
)
from dfmetrics.ir.stages import (
    Aggregate,
    Classes,
    LabelSets,
    Order,
    Ranked,
    Reducer,
    Span,
    Tally,
    Window,
)
from dfmetrics.ir.terms import FALSE, INDEX, ITEM, NULL, ONE, TRUE, Call, Column, Term, Use

_WITH_HELPERS = replace(DUCKDB, differences={**DUCKDB.differences, **CALLS})


def _struct(fields: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"'{name}': {value}" for name, value in fields.items()) + "}"


def _reduce(how: Reducer, values: str) -> str:
    if how is Reducer.SUM:
        return f"COALESCE(LIST_SUM({values}), 0e0)"
    return f"LIST_{how.name}({values})"


class HelpedPrinter(DuckDBPrinter):
    """Calls the helper macros for what is long to spell."""

    def __init__(self, known: Mapping[Term, str] | None = None) -> None:
        super().__init__(_WITH_HELPERS, known)

    def phrase(self, term: Use) -> str:
        return f"dfmetrics_{term.phrase.expand.__name__}({', '.join(map(self, term.operands))})"


class MacroPrinter(HelpedPrinter):
    """Prints a term over one group, in terms of a macro's parameters."""

    def __init__(
        self,
        known: Mapping[Term, str] | None = None,
        shared: Callable[[str, str], str] = lambda _, text: text,
    ) -> None:
        """`shared` takes the kind of a stage and its text, and may give a call in its place."""
        super().__init__(known)
        self.shared = shared

    def call(self, term: Call) -> str:
        match term:
            case Call(Op.HIT_RANKS | Op.RANKS_OF, (ranked, *others)):
                # The relevant items take the type of the ranked ones, and so their collation.
                by_bytes = self.fill(Form.INPUT, self(ranked))
                return self.fill(term.op, by_bytes, *map(self, others))
        return super().call(term)

    def print(self, term: Term) -> str:
        match stage := only_stage(term):
            case Order():
                (term,) = passes.count_by_difference([term])
                return _Gathering(self, stage, term).reduced()
            case Classes():
                return _per_class(self, stage, term)
            case Ranked():
                return over_ranked(self, stage, term, _ClassPrinter)
            case LabelSets():
                return over_label_sets(self, stage, term, _ClassPrinter, self.shared)
        return super().print(term)


class _ClassPrinter(HelpedPrinter):
    def aggregate(self, term: Aggregate) -> str:
        value = self(when(term.where, term.value))
        return _reduce(term.how, f"LIST_TRANSFORM(classes, LAMBDA c: {value})")


def _per_class(rows: MacroPrinter, stage: Classes, term: Term) -> str:
    y, p = (rows.fill(Form.INPUT, rows(each)) for each in (stage.actual, stage.predicted))
    pair, kept = _struct({"y": y, "p": p}), f"FILTER (WHERE {rows(stage.rows.kept)})"
    if stage.rows.weight is ONE:
        cells = f"MAP_ENTRIES(HISTOGRAM({pair}) {kept})"
    else:
        listed = _struct({"key": pair, "value": rows(stage.rows.weight)})
        cells = (
            f"dfmetrics_merge(LIST({listed} ORDER BY {', '.join(dict.fromkeys((y, p)))}) {kept})"
        )
    if stage.labels is NULL and stage.ordered is FALSE:
        classes = f"dfmetrics_plain_classes({cells})"
    else:
        classes = f"dfmetrics_classes({cells}, {rows(stage.labels)}, {rows(stage.ordered)})"
    if stage.ordered is not FALSE:
        classes = f"dfmetrics_in_order({classes})"
    known: dict[Term, str] = {each: f"c['{each.count.value}']" for each in everywhere(Tally, term)}
    return let("classes", rows.shared("classes", classes), _ClassPrinter(known)(term))


class _Gathering:
    """A group's rows as a sorted list, and then as `blocks`: its ties, with their running sums."""

    def __init__(self, rows: MacroPrinter, order: Order, term: Term) -> None:
        self.rows, self.order, self.term = rows, order, term
        marks = passes.marked_rows(outermost(Aggregate, term)) or []
        # With one mark, which comes first, only the blocks that add to it are kept.
        self.sparse = len(marks) == 1
        summed = sorted(summed_terms(term), key=lambda each: each not in set(marks))
        self.sums = {f"sum_{i}": each for i, each in enumerate(summed, 1)}
        self.counted = self.sparse and len(summed) == 1 and is_count(summed[0])
        self.kept = f"FILTER (WHERE {rows(order.rows.kept)})"

    def entry(self, printer: HelpedPrinter, *, keyed: bool = False) -> str:
        """A row as a struct that sorts as the order does. In a struct, NULL is the greatest."""
        fields: dict[str, str] = {"keyed": printer(present(self.order.key))} if keyed else {}
        fields["key"] = printer(self.order.key)
        if tiebreaks := self.order.tiebreaks:
            keys = (printer(each) for key in tiebreaks for each in (present(key), key))
            fields["tiebreak"] = _struct({f"part_{i}": key for i, key in enumerate(keys)})
        return _struct(fields | {name: printer(_smallest(x)) for name, x in self.sums.items()})

    def blocks(self, listed: str) -> str:
        kind = "counted" if self.counted else len(self.sums)
        helper = f"dfmetrics_blocks_{kind}" + "_by_tiebreak" * bool(self.order.tiebreaks)
        arguments = listed if self.counted else f"{listed}, {self.sparse}"
        return f"{helper}({arguments})"

    def reduced(self) -> str:
        if self.order.each is not NULL:
            return self._for_each_item()
        rows, order = self.rows, self.order
        needed = {present(column) for column in outermost(Column, order.key)}
        has_keys = needed <= set(conjuncts(order.rows.kept))
        if has_keys and self.counted:
            return self._packed()
        if has_keys:
            entry = self.entry(rows)
            listed = f"LIST({entry} ORDER BY {rows(order.key)} DESC) {self.kept}"
        else:
            # Keys may be NULL in rankings. Their many short lists sort faster once gathered.
            entry = self.entry(rows, keyed=True)
            listed = list_sort(f"LIST({entry}) {self.kept}", "DESC")
        if (k := passes.shared_cutoff(self.term)) is not None:
            arguments = ", ".join([entry, *map(rows, (order.key, order.rows.kept, k))])
            top = f"dfmetrics_leaders({arguments})"
            listed = f"CASE WHEN {rows(k):5} <= {SHALLOW} THEN {top} ELSE {listed} END"
        blocks = self.blocks(rows.shared("order", listed))
        return let("blocks", blocks, _OrderPrinter(order, self.sums)(self.term))

    def _packed(self) -> str:
        """A key and a mark fit in one integer."""
        assert not self.order.tiebreaks
        (mark,), order = map(_smallest, self.sums.values()), self.order
        arguments = ", ".join(map(self.rows, (order.key, mark, order.rows.kept)))
        packed = self.rows.shared("order", f"dfmetrics_packed({arguments})")
        scope = _OrderPrinter(order, self.sums, key="dfmetrics_unpacked(b['key'])")
        return let("blocks", f"dfmetrics_blocks_packed({packed})", scope(self.term))

    def _for_each_item(self) -> str:
        """Each place in the lists has its own order, and the aggregates span them all."""
        inputs = {
            f"input_{i}": x for i, x in enumerate(row_parts(self.order.key, *self.sums.values()), 1)
        }
        known = {term: f"r['{name}']" for name, term in inputs.items()}
        entry = self.entry(HelpedPrinter(known | {ITEM: "r['items'][part]", INDEX: "part"}))
        part = list_sort(f"LIST_TRANSFORM(used, LAMBDA r: {entry})", "DESC")
        scope = _OrderPrinter(self.order, self.sums)
        aggregates = {f"total_{i}": a for i, a in enumerate(outermost(Aggregate, self.term), 1)}
        totals = let(
            "blocks", self.blocks(part), _struct({n: scope(a) for n, a in aggregates.items()})
        )
        parts = f"LIST_TRANSFORM(RANGE(1, LEN(used[1]['items']) + 1), LAMBDA part: {totals})"
        carried = {name: self.rows(x) for name, x in ({"items": self.order.each} | inputs).items()}
        combined: dict[Term, str] = {
            each: _reduce(each.how, f"LIST_TRANSFORM(parts, LAMBDA p: p['{name}'])")
            for name, each in aggregates.items()
        }
        gathered = let("used", f"LIST({_struct(carried)}) {self.kept}", parts)
        return let("parts", gathered, HelpedPrinter(combined)(self.term))


def _smallest(summed: Term) -> Term:
    """A test takes less room in a list than its indicator."""
    match summed:
        case Call(Op.INDICATOR, (test,)):
            return test
    return summed


class _OrderPrinter(HelpedPrinter):
    """Prints a term over `blocks`."""

    def __init__(
        self, order: Order, sums: dict[str, Term], block: str = "b", key: str = "b['key']"
    ) -> None:
        known = {order.current: key, order.rank: "rank"}
        for name, summed in (sums | {"sum": ONE}).items():
            known[order.above(summed)] = f"{block}['{name.replace('sum', 'above')}']"
            known[order.through(summed)] = f"{block}['{name.replace('sum', 'through')}']"
        super().__init__(known)
        self.order, self.sums, self.key = order, sums, key

    def print(self, term: Term) -> str:
        match term:
            case Window(Span.SHARE, order, summed):
                return self(order.tied(summed))
        return super().print(term)

    def aggregate(self, term: Aggregate) -> str:
        if (summed := self._totalled(term)) is not None:
            return _OrderPrinter(self.order, self.sums, "blocks[-1]")(self.order.through(summed))
        # A constant of the group is computed before the loop over blocks, not in it.
        nested = outermost(Aggregate, term.where, term.value)
        constants = [each for each in nested if self._totalled(each) is None]
        inner = _OrderPrinter(self.order, self.sums, key=self.key)
        inner.known |= HelpedPrinter({a: f"peak[{i}]" for i, a in enumerate(constants, 1)}).known
        text = _reduce(term.how, inner.values(term))
        return let("peak", f"[{', '.join(map(self, constants))}]", text) if constants else text

    def _totalled(self, term: Aggregate) -> Term | None:
        """The term over rows of which this is the total, which the last block holds."""
        is_total = isinstance(term.value, Window) and term is self.order.total(term.value.of)
        return term.value.of if is_total and isinstance(term.value, Window) else None

    def values(self, term: Aggregate) -> str:
        of_blocks, of_ranks, last = Filter.of(term)
        value, first, end = (
            when(of_ranks, term.value),
            self.order.above(ONE),
            self.order.through(ONE),
        )
        if last is not NULL:
            of_blocks, end = of_blocks & (~present(last) | (first < last)), least(end, last)
        if not per_rank(term.value, term.where):
            return f"LIST_TRANSFORM(blocks, LAMBDA b: {self(when(of_blocks, value))})"
        blocks = (
            "blocks" if of_blocks is TRUE else f"LIST_FILTER(blocks, LAMBDA b: {self(of_blocks)})"
        )
        ranks = f"RANGE(CAST({self(first)} AS BIGINT) + 1, CAST({self(end)} AS BIGINT) + 1)"

        def over_ranks(body: str) -> str:
            in_block = f"LIST_TRANSFORM({ranks}, LAMBDA rank: {body})"
            return f"FLATTEN(LIST_TRANSFORM({blocks}, LAMBDA b: {in_block}))"

        if not (runs := windows(OF_RANKS, value)):
            return over_ranks(self(value))
        # Each slot carries what the terms need of its block, and the terms to be run through.
        summed = {each: i for i, each in enumerate(dict.fromkeys(run.of for run in runs), 1)}
        parts = [*summed, self.order.rank, *block_parts(value)]
        carried = {f"part_{i}": part for i, part in enumerate(dict.fromkeys(parts), 1)}
        known = {part: f"slot['{name}']" for name, part in carried.items()}
        for run in runs:
            known[run] = f"runs[{summed[run.of]}][{'i + 1' if run.span is Span.RUNNING else '-1'}]"
        sums = (f"dfmetrics_cumsum(LIST_TRANSFORM(slots, LAMBDA slot: {known[x]}))" for x in summed)
        body = f"LIST_TRANSFORM(slots, LAMBDA slot, i: {HelpedPrinter(known)(value)})"
        slots = over_ranks(_struct({name: self(part) for name, part in carried.items()}))
        return let("slots", slots, let("runs", f"[{', '.join(sums)}]", body))
