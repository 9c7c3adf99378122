"""The statistics that a summary keeps of one metric, and the names under which it stores them.

A name such as `sum(w*w*q1)` holds no term. It counts what the formula reads from a row, in the
order in which it does, so it stays the same when a formula is spelt another way.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from dfmetrics.api.over_time import columns
from dfmetrics.api.question import Measure
from dfmetrics.formulas.draft import Draft
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.options import given
from dfmetrics.formulas.roles import Holds
from dfmetrics.ir.analysis import conjuncts, resolve_shortcuts
from dfmetrics.ir.nodes import everywhere, outermost, rewriter, walk
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS, Aggregate, Classes, Key, Order, Rows
from dfmetrics.ir.terms import NULL, ONE, TRUE, Call, Column, Term
from dfmetrics.plan.merging import Total
from dfmetrics.plan.names import Names
from dfmetrics.plan.states import States, Unmergeable
from dfmetrics.stats.intervals import interval

ESTIMATE, ENDS = "estimate", ("low", "high")


def label_columns(measure: Measure) -> dict[str, str]:
    """The parameter whose labels go in each column of the summary."""
    found: dict[str, str] = {}
    if any(role.holds.lists for role in measure.roles.values()):
        return found
    for name, role in measure.roles.items():
        if measure.metric.roles[name].holds in (Holds.LABELS, Holds.BINARY):
            found.setdefault(columns.PREDICTED if role.predicts else columns.ACTUAL, name)
    return found


def keeps_spelling(measure: Measure, name: str) -> bool:
    """Whether a column's labels are kept as they are spelt, or else only as positive or not."""
    holds, is_named = measure.roles[name].holds, given(measure.options.get("pos_label")) is not NULL
    return holds is Holds.LABELS or (holds is Holds.BINARY and is_named)


def _cell_term(measure: Measure, name: str) -> Term:
    if keeps_spelling(measure, name):
        return measure.columns[name]
    with Draft():
        return measure.roles[name].read(measure.columns[name], name)


class Statistics:
    """The states of one measure, over rows that it uses and that hold no NaN and no misuse.

    Their outputs are ESTIMATE and, given a level, ENDS.
    """

    def __init__(
        self, measure: Measure, formula: Formula, names: Names, level: float | None
    ) -> None:
        assert formula.rows is not None
        self.weight = formula.rows.weight
        used = rewriter(dict.fromkeys(conjuncts(formula.rows.kept), TRUE).get)
        bare = replace(formula, misuses=(), suspects={})
        value = bare.result(builtins=False)
        outputs = {ESTIMATE: value, columns.COUNT: ALL_ROWS.sum(1)}
        if level is not None:
            _, *ends = interval(bare, measure.metric.scale, level, None)
            outputs |= dict(zip(ENDS, ends, strict=True))
        self.ranks_scores = Order in value.node_types
        if self.ranks_scores:
            _refuse_unbounded(formula)
            outputs["positive"] = formula.binary[0]

        labels = {c: _cell_term(measure, name) for c, name in label_columns(measure).items()}
        outputs = {name: used(term) for name, term in outputs.items()}
        self.states = States(outputs, names, list(labels.values()), self._summands(used(value)))
        others = [term for term in self.states.cells if term not in set(labels.values())]
        is_number = all(isinstance(term, Call) and term.op is not Op.IS_ONE for term in others)
        if len(others) > 1 or not is_number or len(self.states.centres) > len(columns.CENTRES):
            raise Unmergeable("it tells rows apart in more ways than a summary can")
        # The term that fills each column of the summary, and the column of the states that it is.
        self.cells = labels | dict(zip([columns.BIN], others, strict=False))
        self.centres = dict(zip(columns.CENTRES, self.states.centres.values(), strict=False))
        self.totals = self._named(self.states.totals)

    def _summands(self, value: Term) -> list[Term]:
        """What the value sums, without the weight. Each is one quantity, however it is computed."""
        sums = [each.value for each in everywhere(Aggregate, value) if isinstance(each.over, Rows)]
        summands = []
        for term in sums + [stage.rows.weight for stage in everywhere(Classes, value)]:
            match term:
                case Call(Op.MUL, (x, w)) if w is self.weight:
                    summands.append(x)
                case Call(Op.MUL, (w, x)) if w is self.weight:
                    summands.append(x)
                case _:
                    summands.append(term)
        return summands

    def _named(self, totals: Mapping[Total, Column]) -> dict[str, Total]:
        centres = {centre: number for number, centre in enumerate(self.centres.values(), 1)}
        quantities: dict[Term, int] = {}
        tests: dict[Term, int] = {}

        def symbol(factor: Term) -> str:
            if factor is self.weight and factor is not ONE:
                return "w"
            match factor:
                case Call(Op.SUB, (_, Column() as centre)) if centre in centres:
                    return f"d{centres[centre]}"
            return f"q{quantities.setdefault(factor, len(quantities) + 1)}"

        def name(total: Total) -> str:
            symbols = [*map(symbol, total.factors)]
            symbols += [f"t{tests.setdefault(test, len(tests) + 1)}" for test in total.tests]
            return f"{total.how!r}({'*'.join(sorted(symbols)) or 1})"

        named = {name(total): total for total in totals}
        if len(named) < len(totals):
            raise Unmergeable("it centres two quantities on one mean")
        return named


def _refuse_unbounded(formula: Formula) -> None:
    """Bins bound a metric only if it reads no more of the scores than how they rank two classes."""
    value = resolve_shortcuts(formula.value, builtins=False)
    keys = {order.key for order in outermost(Order, value)}
    outside = walk(value, stop=lambda part: isinstance(part, Order))
    if not formula.binary or len(keys) > 1 or any(isinstance(p, Key) or p in keys for p in outside):
        raise Unmergeable("it depends on the order of all the rows")
