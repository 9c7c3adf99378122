"""What alike metrics have in common, as helper macros.

DuckDB takes time to create a macro in proportion to its text, so `register` pays for each part that
is spelt twice.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from dfmetrics import passes
from dfmetrics.backends.duckdb.macro_stages import MacroPrinter
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.metric import Metric
from dfmetrics.ir.analysis import conjuncts, reads_item, resolve_shortcuts, unchained
from dfmetrics.ir.nodes import everywhere, outermost, substitute
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Aggregate, Classes, Order
from dfmetrics.ir.terms import NULL, Call, Column, Literal, Misuse, Option, Term

_DOCS = {
    "screen": "Fails on misused columns, and tells whether a row that is used holds NaN.",
    "set": "The distinct labels in a row's list.",
    "used": "Whether the metric uses a row.",
    "defined": "Whether the metric is defined for a group.",
    "order": "The rows of a group as a sorted list.",
    "label_sets": "The classes in a group's lists of labels, with the weight of each.",
    "classes": "The classes of a group, with the weight of each.",
}
# A shorter text is created faster where it stands than as a macro of its own.
_WORTH_A_MACRO = 200


def _named_parts(formula: Formula, value: Term) -> Iterator[tuple[str, Term]]:
    """Sets of labels, and the tests for a row that is used and a group that has a value."""
    sets = (each for each in everywhere(Call, value) if each.op is Op.DISTINCT)
    yield from (("set", each) for each in sets if not reads_item(each))
    if formula.rows is not None:
        yield from (("used", test) for test in conjuncts(formula.rows.kept))
        while isinstance(value, Call) and value.op is Op.WHEN and value.operands[-1] is NULL:
            test, value, _ = value.operands
            if test.node_types.isdisjoint({Order, Classes}):
                yield "defined", test


class SharedParts:
    def __init__(self) -> None:
        self.docs: dict[str, str] = {}
        # For each helper, the body for each list of parameters.
        self.overloads: dict[str, dict[str, str]] = {}
        self._names: dict[str, str] = {}

    def calls(self, metric: Metric, formula: Formula, first_branches: str = "") -> dict[Term, str]:
        """The call that stands for each of a formula's checks and long parts."""
        calls = {
            check: self.of(metric, option, MacroPrinter()(check))
            for option, check in formula.option_checks().items()
        }
        value = resolve_shortcuts(formula.value, builtins=True)
        for kind, part in _named_parts(formula, value):
            if len(text := MacroPrinter(calls)(part)) > _WORTH_A_MACRO:
                calls[part] = self.of(metric, kind, text)

        screen, _ = formula.screen(value)
        sql, (misuses, holds_nan) = MacroPrinter(calls), unchained(screen)
        branches = " ".join([first_branches, *(f"WHEN {self._misuse(sql, m)}" for m in misuses)])
        return calls | {screen: self.of(metric, "screen", sql.case(branches, holds_nan))}

    def of(self, metric: Metric, kind: str, body: str) -> str:
        """A call that stands for `body`. `kind` is a key of _DOCS, or the option that it checks."""
        words = set(re.findall(r"\w+", re.sub(r"'[^']*'", "", body)))
        parameters = [name for name in (*metric.roles, *metric.options) if name in words]
        name = f"{kind}_as_{metric.name}" if kind in _DOCS else f"check_{kind}"
        name = self._helper(name, _DOCS.get(kind, "Fails on a bad option."), parameters, body)
        return f"{name}({', '.join(parameters)})"

    def _helper(self, hint: str, doc: str, parameters: Sequence[str], body: str) -> str:
        """The name of the helper that has this body, which is made if it is new."""
        if body not in self._names:
            listed, name, number = ", ".join(parameters), f"dfmetrics_{hint}", 1
            # Overloads must differ in their number of parameters.
            while any(x.count(",") == listed.count(",") for x in self.overloads.get(name, {})):
                name = f"dfmetrics_{hint}_{(number := number + 1)}"
            self.overloads.setdefault(name, {})[listed] = body
            self._names[body], self.docs[name] = name, doc
        return self._names[body]

    def _misuse(self, sql: MacroPrinter, misuse: Misuse) -> str:
        """A branch of a CASE. A test of one column is a helper that serves any other too."""
        match misuse:
            case Misuse(Aggregate() as test, Literal(message)):
                column, *others = outermost(Column, test.value) or [Column("")]
                rule = re.match(rf"dfmetrics: {column.name}( must ([\w ]+).*)", message)
                if rule and not others:
                    return f"{self._rule(sql, test, column, rule)} THEN NULL"
        return f"{sql(misuse.test)} THEN ERROR({sql(misuse.message)})"

    def _rule(self, sql: MacroPrinter, test: Aggregate, column: Column, rule: re.Match[str]) -> str:
        options = [option.name for option in outermost(Option, test.value)]
        general = test.replace(
            value=substitute(test.value, {column: Column("x")}), where=Column("used")
        )
        error = f"ERROR('dfmetrics: ' || name || {sql.constant(rule[1])})"
        body = f"CASE WHEN {MacroPrinter()(general)} THEN {error} END"
        hint = "_".join(["must", *rule[2].split()[:3]])
        name = self._helper(
            hint, "Fails on a misused column.", ["x", "name", "used", *options], body
        )
        used = sql(passes.drop_null_tests(test.where, test.value))
        return f"{name}({', '.join([column.name, sql.constant(column.name), used, *options])})"
