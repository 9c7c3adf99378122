"""The order and classes stages inside one DuckDB macro.

Aggregates cannot nest, so a group is gathered into a list and worked on with lambdas.
`list_transform([x], lambda v: ...)[1]` names a value. A slice of a list that a lambda captures
costs as much as the whole list, so parts are taken with `list_select`.
"""

from __future__ import annotations

from dataclasses import replace

from dfmetrics._core.algebra import (
    FALSE,
    NULL,
    ONE,
    TRUE,
    Term,
    conjuncts,
    least,
    outermost,
    present,
    unwrap,
    when,
)
from dfmetrics._core.inputs import is_positive
from dfmetrics._core.scopes import (
    SHALLOW,
    complement,
    depth,
    is_count,
    mark,
    only_stage,
    per_rank,
    row_parts,
    split_where,
    summed_terms,
)
from dfmetrics._core.stages import AGGREGATES, INDEX, ITEM
from dfmetrics._sql.dialects import DUCKDB
from dfmetrics._sql.helpers import CALLS, let
from dfmetrics._sql.printer import Printer


def _struct(fields: dict[str, str]) -> str:
    return "{" + ", ".join(f"'{name}': {value}" for name, value in fields.items()) + "}"


def _reduce(function: str, values: str) -> str:
    if function == "sum":
        return f"COALESCE(LIST_SUM({values}), 0e0)"
    return f"LIST_{function.upper()}({values})"


_WITH_HELPERS = replace(DUCKDB, templates=DUCKDB.templates | CALLS)


class HelpedPrinter(Printer):
    """Calls the helper macros for operations that are long to spell."""

    def __init__(self, known: dict[Term, str] | None = None) -> None:
        super().__init__(_WITH_HELPERS, known)

    def print(self, term: Term) -> str:
        if term.op == "when" and term.args[1].op == "same":
            x, positive = term.args[1].args
            if term is unwrap(is_positive(x, "", positive), "require", 0):
                return f"dfmetrics_is_positive({self(x)}, {self(positive)})"
        if term.op in ("same", "position"):
            return self.fill(term.op, *map(self, term.args))
        return super().print(term)


class MacroPrinter(HelpedPrinter):
    """Prints a term over one group, in terms of a macro's parameters."""

    def print(self, term: Term) -> str:
        if (stage := only_stage(term)) is None:
            return super().print(term)
        return (_ordered if stage.op == "order" else _per_class)(self, stage, term)


class _ClassPrinter(HelpedPrinter):
    def aggregate(self, term: Term) -> str:
        _, where, value = term.args
        return _reduce(term.op, f"LIST_TRANSFORM(classes, LAMBDA c: {self(when(where, value))})")


def _per_class(rows: MacroPrinter, stage: Term, term: Term) -> str:
    used, y_true, y_pred, weight, labels, ordered = stage.args
    pair = _struct({"y": rows(y_true), "p": rows(y_pred)})
    kept = f"FILTER (WHERE {rows(used.args[0])})"
    if weight is ONE:
        cells = f"MAP_ENTRIES(HISTOGRAM({pair}) {kept})"
    else:
        listed = _struct({"key": pair, "value": rows(weight)})
        by = ", ".join(dict.fromkeys((rows(y_true), rows(y_pred))))
        cells = f"dfmetrics_merge(LIST({listed} ORDER BY {by}) {kept})"
    classes = f"dfmetrics_classes({cells}, {rows(labels)}, {rows(ordered)})"
    if ordered is not FALSE:
        classes = f"dfmetrics_in_order({classes})"
    known = {tally: f"c['{tally.value}']" for tally in outermost(["tally"], term)}
    return let("classes", classes, _ClassPrinter(known)(term))


def _ordered(rows: MacroPrinter, stage: Term, term: Term) -> str:
    used, key, tiebreak, each = stage.args
    summed, marks = summed_terms(term), {mark(a) for a in outermost(AGGREGATES, term)}
    sparse = len(marks) == 1 and None not in marks
    summed.sort(key=lambda each: each not in marks)
    # The rows that fail a test are all rows less those that pass, so they need no sum of their own.
    summed = [x for x in summed if not any(x is complement(y) for y in summed[: summed.index(x)])]
    sums = {f"sum_{i}": x for i, x in enumerate(summed, 1)}
    kept = f"FILTER (WHERE {rows(used.args[0])})"
    fields = {"key": key} | ({} if tiebreak is NULL else {"tiebreak": tiebreak})
    fields |= {name: x.args[0] if x.op == "indicator" else x for name, x in sums.items()}

    counted = sparse and len(summed) == 1 and is_count(summed[0])

    def in_blocks(listed: str, body: str) -> str:
        kind, arguments = ("counted", listed) if counted else (len(sums), f"{listed}, {sparse}")
        helper = f"dfmetrics_blocks_{kind}" + ("" if tiebreak is NULL else "_by_tiebreak")
        return let("blocks", f"{helper}({arguments})", body)

    if each is NULL:
        if {*map(present, outermost(["column"], key))} <= {*conjuncts(used.args[0])}:
            row = _struct({name: rows(value) for name, value in fields.items()})
            keys = (key, tiebreak, fields["sum_1"] if counted else NULL)
            by = ", ".join(f"{rows(x)} DESC" for x in keys if x is not NULL)
            listed = f"LIST({row} ORDER BY {by}) {kept}"
        else:
            # Keys may be NULL in rankings. Their many short lists sort faster once gathered.
            row = _struct({name: rows(x) for name, x in ({"keyed": present(key)} | fields).items()})
            listed = f"LIST_SORT(LIST({row}) {kept}, 'DESC')"
        if (k := depth(term)) is not NULL:
            top = f"dfmetrics_leaders({row}, {rows(key)}, {rows(used.args[0])}, {rows(k)})"
            listed = f"CASE WHEN {rows(k):5} <= {SHALLOW} THEN {top} ELSE {listed} END"
        return in_blocks(listed, _OrderPrinter(stage, sums)(term))

    inputs = row_parts(*fields.values())
    carried = {f"input_{i}": rows(x) for i, x in enumerate(inputs, 1)}
    known = {x: f"r['{name}']" for name, x in zip(carried, inputs, strict=True)}
    inner = HelpedPrinter(known | {ITEM: "r['items'][part]", INDEX: "part"})
    row = _struct({name: inner(value) for name, value in fields.items()})
    part = f"LIST_SORT(LIST_TRANSFORM(used, LAMBDA r: {row}), 'DESC', 'NULLS LAST')"
    scope = _OrderPrinter(stage, sums)
    aggregates = {f"total_{i}": a for i, a in enumerate(outermost(AGGREGATES, term), 1)}
    totals = in_blocks(part, _struct({n: scope(a) for n, a in aggregates.items()}))
    parts = f"LIST_TRANSFORM(RANGE(1, LEN(used[1]['items']) + 1), LAMBDA part: {totals})"
    gathered = f"LIST({_struct({'items': rows(each), **carried})}) {kept}"
    known = {
        a: _reduce(a.op, f"LIST_TRANSFORM(parts, LAMBDA p: p['{name}'])")
        for name, a in aggregates.items()
    }
    return let("parts", let("used", gathered, parts), _ClassPrinter(known)(term))


class _OrderPrinter(HelpedPrinter):
    """Prints a term over `blocks`, a list of the blocks of ties."""

    def __init__(self, stage: Term, sums: dict[str, Term], block: str = "b") -> None:
        known = {Term("key", stage): "b['key']", Term("rank", stage): "rank"}
        for op in ("above", "through"):
            known[Term(op, stage, ONE)] = f"{block}['{op}']"
            for name, summed in sums.items():
                known[Term(op, stage, summed)] = own = f"{block}['{name.replace('sum', op)}']"
                if (rest := complement(summed)) is not None:
                    known[Term(op, stage, rest)] = f"({block}['{op}'] - {own})"
        super().__init__(known)
        self.stage, self.sums = stage, sums

    def print(self, term: Term) -> str:
        if term.op == "share":
            return self(Term("through", *term.args) - Term("above", *term.args))
        return super().print(term)

    def aggregate(self, term: Term) -> str:
        _, where, value = term.args
        if where is TRUE and value.op == "share":
            return _OrderPrinter(self.stage, self.sums, "blocks[-1]")(Term("through", *value.args))
        # A constant of the group is computed before the loop over blocks, not in it.
        inner = _OrderPrinter(self.stage, self.sums)
        constants = [a for a in outermost(AGGREGATES, where, value) if a.args[2].op != "share"]
        inner.known |= HelpedPrinter({a: f"peak[{i}]" for i, a in enumerate(constants, 1)}).known
        text = _reduce(term.op, inner.values(term))
        return let("peak", f"[{', '.join(map(self, constants))}]", text) if constants else text

    def values(self, term: Term) -> str:
        of_blocks, of_ranks, last = split_where(term)
        value, first = when(of_ranks, term.args[2]), Term("above", self.stage, ONE)
        if last is not NULL:
            of_blocks &= ~present(last) | (first < last)
        if not per_rank(*term.args[1:]):
            return f"LIST_TRANSFORM(blocks, LAMBDA b: {self(when(of_blocks, value))})"
        blocks = "blocks"
        if of_blocks is not TRUE:
            blocks = f"LIST_FILTER({blocks}, LAMBDA b: {self(of_blocks)})"

        through = Term("through", self.stage, ONE)
        end = through if last is NULL else least(through, last)
        ranks = f"RANGE(CAST({self(first)} AS BIGINT) + 1, CAST({self(end)} AS BIGINT) + 1)"

        def over_ranks(body: str) -> str:
            in_block = f"LIST_TRANSFORM({ranks}, LAMBDA rank: {body})"
            return f"FLATTEN(LIST_TRANSFORM({blocks}, LAMBDA b: {in_block}))"

        windows = outermost(("running", "overall"), value)
        if not windows:
            return over_ranks(self(value))
        # Each slot carries what the terms need of its block, and the terms to be run through.
        summed = list(dict.fromkeys(window.args[1] for window in windows))
        leaves = ("key", "rank", "above", "through", "running", "overall", *AGGREGATES)
        parts = [p for p in outermost(leaves, value) if p not in windows]
        carried = {f"part_{i}": part for i, part in enumerate(summed + parts, 1)}
        known = {part: f"slot['{name}']" for name, part in carried.items()}
        for window in windows:
            place = "i + 1" if window.op == "running" else "-1"
            known[window] = f"runs[{summed.index(window.args[1]) + 1}][{place}]"
        runs = ", ".join(
            f"dfmetrics_cumsum(LIST_TRANSFORM(slots, LAMBDA slot: {known[x]}))" for x in summed
        )
        body = f"LIST_TRANSFORM(slots, LAMBDA slot, i: {HelpedPrinter(known)(value)})"
        slots = over_ranks(_struct({name: self(part) for name, part in carried.items()}))
        return let("slots", slots, let("runs", f"[{runs}]", body))
