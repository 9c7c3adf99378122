"""What DuckDB can say more briefly or run faster than standard SQL."""

from __future__ import annotations

from dfmetrics.backends.sql.printer import Printer
from dfmetrics.ir.analysis import conjuncts, is_call, reads_no_row, type_condition, uses
from dfmetrics.ir.datatypes import FLOAT
from dfmetrics.ir.functions import all_of, when
from dfmetrics.ir.labels import whole
from dfmetrics.ir.nodes import outermost, substitute
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Reducer
from dfmetrics.ir.terms import (
    INDEX,
    ITEM,
    TRUE,
    Call,
    Check,
    Column,
    EachItem,
    Literal,
    Option,
    Term,
    Use,
    type_of,
)

_SHORT_LIST = 50


def let(name: str, value: str, body: str) -> str:
    """`body`, in which `name` stands for a value that is computed once."""
    return f"LIST_TRANSFORM([{value}], LAMBDA {name}: {body})[1]"


class DuckDBPrinter(Printer):
    def call(self, term: Call) -> str:
        match term:
            case Call(Op.EQ, (Call(Op.WHOLE, (a,)), Call(Op.WHOLE, (b,)))):
                return self(a.eq(b))
            case Call(Op.CONFINE, (x, low, high)) if x.parts and not is_call(x, Op.NUMBER):
                return let("dm_value", self(x), self(Option("dm_value").apply(term.op, low, high)))
        return super().call(term)

    def spelt(self, term: Call) -> str:
        match term:
            case Call(Op.NOT_BIT, (x,)):
                # DuckDB settles this form from a column's statistics, without reading it.
                return self((whole(x) < 0) | (whole(x) > 1))
            case Call(Op.POSITION, (x, Literal(items))) if len(items) > _SHORT_LIST:
                names = [str(item) for item in items if type(item) in (str, int)]
                if len(set(names)) == len(items):
                    # A cast to an ENUM looks its text up by hash, where a list is searched.
                    kind = f"ENUM({', '.join(map(self.constant, names))})"
                    return f"(ENUM_CODE(TRY_CAST(CAST({self(x)} AS VARCHAR) AS {kind})) + 1e0)"
        return self.fill(term.op, *map(self, term.operands))

    def phrase(self, term: Use) -> str:
        return self(term.expanded())

    def check(self, term: Check) -> str:
        test, message = self(term.misuse.test), self(term.misuse.message)
        return self.case(f"WHEN {test} THEN ERROR({message})", term.otherwise)

    def each_item(self, term: EachItem) -> str:
        inner = DuckDBPrinter(self.dialect, {ITEM: "dm_item", INDEX: "dm_index"})
        return f"LIST_TRANSFORM({self(term.items)}, LAMBDA dm_item, dm_index: {inner(term.body)})"

    def masked(self, value: Term, where: Term) -> str:
        tests = conjuncts(where)
        is_number = type_of(value) == FLOAT
        if not (is_number and tests and all(is_call(test, Op.PRESENT) for test in tests)):
            return super().masked(value, where)
        # Several times faster than CASE.
        columns = ", ".join(
            self(x) for test in tests if isinstance(test, Call) for x in test.operands
        )
        return f"({self(value):6} * CONSTANT_OR_NULL(1, {columns}))"

    def any(self, test: Term) -> str:
        """A test of types outside an aggregate is folded, and takes the aggregate along."""
        possible = all_of(filter(reads_no_row, conjuncts(test)))
        rest = all_of(each for each in conjuncts(test) if not reads_no_row(each))
        # Few types are spared a test of labels, and naming them takes longer than it saves.
        if not uses(rest, Op.NOT_BIT):
            possible &= type_condition(rest)
        samples = {
            c: Option(self.fill(Reducer.SAMPLE, self(c))) for c in outermost(Column, possible)
        }
        # AND skips its later tests only inside CASE, which pays where they read lists.
        rest = when(rest, TRUE) if uses(rest, Op.NUMBERS) else rest
        return self(substitute(possible, samples) & Option(super().any(rest)))
