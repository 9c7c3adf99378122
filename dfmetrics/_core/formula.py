"""The rules that every metric obeys, applied once around its bare formula."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache

from dfmetrics._core.algebra import (
    FALSE,
    NAN,
    NULL,
    STRICT,
    TRUE,
    TYPE_TESTS,
    Term,
    all_of,
    any_of,
    apply,
    check,
    column_names,
    conjuncts,
    is_nan,
    outermost,
    struct,
    unwrap,
    walk,
    when,
)
from dfmetrics._core.stages import AGGREGATES, Rows

_KEEPS_NAN = {"add", "sub", "mul", "neg", "abs", "square", "sqrt", "plain_ln", "confine"}
_KEEPS_NULL = {*STRICT, "same", "truth", "not_bit", "position"}


@dataclass(frozen=True, eq=False)
class Formula:
    """A metric over given columns and options."""

    value: Term
    misuses: tuple[tuple[Term, str], ...]
    # None for a metric that gives a value per row.
    rows: Rows | None

    @classmethod
    def of(cls, term: Term) -> Formula:
        # Types first, since a column of the wrong type also fails the other tests.
        marks = sorted(
            (part for part in walk(term) if part.op == "require"),
            key=lambda mark: not is_typed(mark.args[1]),
        )
        misuses = dict.fromkeys((unwrap(m.args[1], "require", 0), m.value) for m in marks)
        value = unwrap(term, "require", 0)
        stages = outermost(["rows"], value)
        return cls(
            value,
            tuple(m for m in misuses if m[0] is not FALSE),
            Rows.at(stages[0]) if stages else None,
        )

    def result(self, *, native: bool = True) -> Term:
        """The value, NaN where an input is, and an error on misuse."""
        return _result(self, native)

    def screen(self, value: Term) -> tuple[Term, Term]:
        """Two tests for NaN in a row that is used. The first also fails on misused columns.

        The second looks at sums that `value` takes anyway, which spares aggregates in the first.
        """
        found = in_sums = FALSE
        # A bad option would also fail the tests of columns that read it, so it is tested with them.
        tests = [test for test, _ in self.misuses if column_names(test)]
        read = {*outermost(("column", "option"), *tests)}
        misuses = [each for each in self.misuses if read.intersection(walk(each[0]))]
        if (rows := self.rows) is not None:
            unseen = _may_hold_nan(*rows.node.args[1:])
            for total in outermost(AGGREGATES, value):
                if total.op in ("sum", "mean") and total.args[:2] == (rows.node, rows.kept):
                    rest = [x for x in unseen if x not in _nan_sources(total.args[2], rows)]
                    if len(rest) < len(unseen) and total not in _nan_sources(value, rows):
                        in_sums |= is_nan(total)
                    unseen = rest
            nan = any_of(
                (apply("is_float", x.args[0]) if x.op == "number" else TRUE) & is_nan(x)
                for x in unseen
            )
            of_rows = [each for each in misuses if not outermost(AGGREGATES, each[0])]
            found = rows.screen(nan, of_rows)
            misuses = [each for each in misuses if each not in of_rows]
        for misused, message in reversed(misuses):
            found = check(misused, message, found)
        return found, in_sums

    def option_screens(self) -> dict[str, Term]:
        """For each option of a macro, a test that fails or is false. Python has raised already."""
        screens: dict[str, Term] = {}
        for misused, message in reversed(self.misuses):
            if not column_names(misused):
                name = outermost(["option"], misused)[0].value
                screens[name] = check(misused, message, screens.get(name, FALSE))
        return screens

    def check_options(self, value: Term) -> Term:
        for screen in self.option_screens().values():
            value = when(screen, NULL, value)
        return value


@lru_cache(maxsize=1024)
def _result(formula: Formula, native: bool) -> Term:
    value = resolve(formula.value, native=native)
    shape = outermost(["struct"], value)
    nan = struct(**dict.fromkeys(shape[0].value, NAN)) if shape else NAN
    found, in_sums = formula.screen(value)
    return formula.check_options(when(found, nan, when(in_sums, nan, value)))


def resolve(term: Term, *, native: bool) -> Term:
    return unwrap(term, "shortcut", 0 if native else 1)


def _may_hold_nan(*inputs: Term) -> list[Term]:
    """Each column as a number, and each list as its sum."""
    parts = outermost(("column", "list_sum", "numbers", "length"), *inputs)
    columns = [apply("number", part) for part in parts if part.op == "column"]
    return columns + [part for part in parts if part.op == "list_sum"]


def _nan_sources(term: Term, rows: Rows) -> set[Term]:
    """The parts that make `term` NaN if they are. A division by 0 would make it NULL instead."""

    def keeps_nan(part: Term) -> bool:
        return part.op in _KEEPS_NAN or (part.op == "div" and part.args[1] is rows.total())

    return set(walk(term, stop=lambda part: not keeps_nan(part)))


def needed(where: Term, *terms: Term) -> Term:
    """`where` without the tests for NULL that an aggregate of `terms` makes by itself."""

    @cache
    def null_sources(term: Term) -> frozenset[Term]:
        if term.op in ("when", "and", "or"):
            branches = [null_sources(arg) for arg in term.args[-2:] if arg is not NULL]
            return frozenset.intersection(*branches)
        inner = map(null_sources, term.args) if term.op in _KEEPS_NULL else ()
        return frozenset({term}).union(*inner)

    tests = conjuncts(where)
    covered = frozenset[Term]().union(*map(null_sources, (*terms, *tests)))
    return all_of(t for t in tests if not (t.op == "present" and t.args[0] in covered))


def is_typed(test: Term) -> bool:
    """Whether the columns' types and the options settle a test, without reading a row."""
    return all(part.op != "column" for part in walk(test, stop=lambda t: t.op in TYPE_TESTS))


def gate(test: Term) -> Term:
    """A test of types and options without which `test` cannot hold."""
    if is_typed(test):
        return test
    if test.op == "when" and is_typed(case := test.args[0]):
        return case & gate(test.args[1]) | gate(test.args[2])
    return apply(test.op, *map(gate, test.args)) if test.op in ("and", "or") else TRUE


def findings(screen: Term) -> list[tuple[Term, str | None]]:
    """A screen's tests of a row, in order, each with its message. The test for NaN has none."""
    _, _, nan, *pairs = screen.args
    tests = [*zip(pairs[::2], (message.value for message in pairs[1::2]), strict=True), (nan, None)]
    return [each for each in tests if each[0] is not FALSE]


def split_screen(term: Term) -> Term | None:
    """A screen as one aggregate per test, which fails only once the aggregates are taken."""
    if term.op != "screen":
        return None
    (stage, kept), found = term.args[:2], FALSE
    for test, message in reversed(findings(term)):
        holds = Term("any", stage, test & kept)
        found = holds if message is None else check(holds, message, found)
    return found
