"""Terms as SQL text."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping

from sqlglot import exp

from dfmetrics._core.algebra import (
    NULL,
    ONE,
    TRUE,
    Term,
    all_of,
    apply,
    between,
    clip,
    conjuncts,
    is_nan,
    literal,
    outermost,
    present,
    substitute,
    when,
)
from dfmetrics._core.formula import gate, is_typed, needed, split_screen
from dfmetrics._core.inputs import as_text
from dfmetrics._core.stages import AGGREGATES, INDEX, ITEM
from dfmetrics._sql.dialects import ATOM, PRECEDENCE, Dialect

# Reading one of these again costs less than naming it.
_CHEAP = ("number", "column", "option")


class Sql(str):
    """Text that knows how tightly it binds, so that a template can ask for parentheses."""

    level = ATOM

    def __format__(self, least: str) -> str:
        return f"({self!s})" if least and self.level < int(least) else str(self)


def identifier(name: str, dialect: Dialect) -> str:
    if dialect.substitutes and "${" in name:
        raise ValueError(
            f"dfmetrics: {dialect.name} reads ${{ in {name!r} as a variable; rename it"
        )
    return exp.to_identifier(name, quoted=True).sql(dialect.name)


def label_key(x: Term, *others: Term) -> Term:
    """A label as text that is equal wherever the labels are the same."""
    if x.op == "literal" and not isinstance(x.value, str):
        number = literal(str(int(x.value)))
    else:
        whole = apply("text", apply("whole", apply("number", x)))
        number = when(apply("is_integer", x), apply("text", x), whole)
    return when(as_text(x, *others), apply("text", x), number)


class Printer:
    """Prints terms, given the text of some of their parts."""

    def __init__(self, dialect: Dialect, known: Mapping[Term, str] | None = None) -> None:
        self.dialect = dialect
        self.known = {term: Sql(text) for term, text in (known or {}).items()}

    def __call__(self, term: Term) -> Sql:
        if term not in self.known:
            text = self.print(term)
            self.known[term] = text if isinstance(text, Sql) else Sql(text)
        return self.known[term]

    def fill(self, op: str, *args: str) -> Sql:
        wrapped = (arg if isinstance(arg, Sql) else Sql(arg) for arg in args)
        text = Sql(self.dialect.templates[op].format(*wrapped))
        text.level = PRECEDENCE.get(op, ATOM)
        return text

    def print(self, term: Term) -> str:
        op, args = term.op, term.args
        if op in AGGREGATES:
            return self.aggregate(term)
        match op, args:
            case "literal", _:
                return self.constant(term.value)
            case "column" | "option", _:
                return str(term.value)
            case "when", (test, then, otherwise):
                return self.case(f"WHEN {self(test)} THEN {self(then)}", otherwise)
            case "check", (misused, value) if self.dialect.native:
                message = self.constant(term.value)
                return self.case(f"WHEN {self(misused)} THEN ERROR({message})", value)
            case "check", (misused, value):
                return self.fill(op, self(misused), self.constant(term.value), self(value))
            case "struct", _:
                names = map(self.constant, term.value)
                fields = (self.fill("field", n, self(a)) for n, a in zip(names, args, strict=True))
                types = ", ".join(f"{name} Float64" for name in term.value)
                return self.fill(op, ", ".join(fields), types)
            case "not", (test,) if test.op == "present":
                return self.fill("absent", self(test.args[0]))
            case "div", (_, divisor) if divisor.op == "literal" and divisor.value:
                op = "plain_div"
            case "confine", (x, *bounds) if self.dialect.native and x.op not in _CHEAP:
                named = Term("confine", Term("option", value="dm_value"), *bounds)
                return self.fill("with_value", self(x), self(named))
            case "confine", (x, low, high):
                inside = between(x, low.value, high.value) | is_nan(x) | ~present(x)
                return self(when(inside, x, clip(x, low, high)))
            case "not_bit", (x,):
                # DuckDB settles this form from a column's statistics, without reading it.
                value = apply("whole" if self.dialect.native else "number", x)
                return self((value < 0) | (value > 1))
            case "truth", (x,) if not self.dialect.native:
                return self(apply("number", x).eq(1))
            case "label", (x, *others):
                return self(label_key(x, *others))
            case "shown", (x, *others):
                return self(x if self.dialect.native else label_key(x, *others))
            case "same", (a, b) if self.dialect.native:
                return self(when(as_text(a, b), apply("text", a).eq(apply("text", b)), a.eq(b)))
            case "same", (a, b):
                return self(label_key(a, b).eq(label_key(b, a)))
            case "position", (x, labels):
                return self.position(x, labels)
            case "sum_items", (items, body):
                inner = Printer(self.dialect, {ITEM: "dm_item", INDEX: "dm_index"})
                each = f"LIST_TRANSFORM({self(items)}, LAMBDA dm_item, dm_index: {inner(body)})"
                return self.fill("double", f"COALESCE(LIST_SUM({each}), 0)")
        return self.fill(op, *map(self, args))

    def case(self, branches: str, otherwise: Term) -> str:
        if otherwise is NULL:
            return f"CASE {branches} END"
        rest = self(otherwise)
        chained = otherwise.op in ("when", "check") and rest.startswith("CASE WHEN")
        return f"CASE {branches} {rest[5:]}" if chained else f"CASE {branches} ELSE {rest} END"

    def constant(self, value: object) -> str:
        if isinstance(value, bool | None):
            return str(value).upper().replace("NONE", "NULL")
        if isinstance(value, str) and self.dialect.substitutes and "${" in value:
            return f"CONCAT({', '.join(map(self.constant, re.split(r'(?<=[$])(?={)', value)))})"
        if not isinstance(value, int | float):
            return exp.Literal.string(value).sql(self.dialect.name)
        if not math.isfinite(value):
            spelling = "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
            return self.fill("double", f"'{spelling}'")
        # With an exponent a literal is a double, and without one a decimal.
        whole = isinstance(value, int) or (value.is_integer() and abs(value) < 2**31)
        digits = str(int(value)) if whole else repr(value)
        exact = isinstance(value, int) or (whole and not self.dialect.limits_passes)
        text = Sql(digits if exact or "e" in digits else f"{digits}e0")
        text.level = PRECEDENCE["neg"] if value < 0 else ATOM
        return text

    def position(self, x: Term, labels: Term) -> str:
        places = (
            f"WHEN {self(label_key(literal(each), x, labels))} THEN {place}"
            for place, each in enumerate(labels.value, 1)
        )
        return self.fill("double", f"CASE {self(label_key(x, labels))} {' '.join(places)} END")

    def aggregate(self, term: Term) -> str:
        _, where, *terms = term.args
        if (split := split_screen(term)) is not None:
            return self(split)
        if term.op == "any":
            return self.any(needed(where))
        where = needed(where, *terms)
        if term.op == "sum" and terms[0] is ONE:
            everything = where is TRUE
            return (
                self.fill("double", "COUNT(*)") if everything else self.fill("count", self(where))
            )
        values = [self.masked(each, where) for each in terms]
        if term.op in ("min", "max"):
            return f"{term.op.upper()}({values[0]})"
        return self.fill(term.op, *values)

    def masked(self, value: Term, where: Term) -> str:
        tests = conjuncts(where)
        if self.dialect.native and {test.op for test in tests} == {"present"}:
            return self.fill("if_present", self(value), ", ".join(self(t.args[0]) for t in tests))
        return self(when(where, value))

    def any(self, where: Term) -> str:
        """In DuckDB, a test of types outside an aggregate is folded and takes it along."""
        if not self.dialect.native:
            return self.fill("any", self(where))
        possible = all_of(filter(is_typed, conjuncts(where)))
        rest = all_of(test for test in conjuncts(where) if not is_typed(test))
        # Few types are spared a test of labels, and naming them takes longer than it saves.
        if "not_bit" not in rest.ops:
            possible &= gate(rest)
        samples = {
            each: Term("option", value=self.fill("sample", self(each)))
            for each in outermost(["column"], possible)
        }
        # AND skips its later tests only inside CASE, which pays where they read lists.
        rest = when(rest, TRUE) if "numbers" in rest.ops else rest
        found = Term("option", value=self.fill("any", self(rest)))
        return self(substitute(possible, samples) & found)
