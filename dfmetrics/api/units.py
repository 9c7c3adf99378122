"""What a report averages and counts: the input's rows or, with `per`, each unit's score."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dfmetrics.api.question import Measure, Question, mean_of
from dfmetrics.formulas.draft import Draft, rows
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.roles import WEIGHT
from dfmetrics.ir.analysis import conjuncts
from dfmetrics.ir.functions import all_of, checked, misuse, present
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import NULL, TRUE, Column, Struct, Term
from dfmetrics.plan.planner import Planner
from dfmetrics.plan.table import Table
from dfmetrics.stats.serial import with_blocks


class Sample(NamedTuple):
    table: Table
    # One for each measure, over the table's rows.
    formulas: list[Formula]
    # Rows that share its value are one observation in an interval.
    cluster: Term | None


def sample(
    question: Question,
    table: Table,
    keys: list[str],
    measures: Sequence[Measure],
    *,
    paired: bool = False,
) -> Sample:
    """If `paired`, the measures come in twos, and each two use the same rows and units."""

    def with_partner(tests: list[Term]) -> list[Term]:
        pairs = (
            all_of(conjuncts(tests[i - i % 2] & tests[i - i % 2 + 1])) for i in range(len(tests))
        )
        return list(pairs) if paired else [TRUE] * len(tests)

    # In a ranking, NULL says what was retrieved, and so drops no row of the other model.
    own_rows = [TRUE if m.metric.per_query else kept_by([m.formula()]) for m in measures]
    formulas = [m.formula(keep) for m, keep in zip(measures, with_partner(own_rows), strict=True)]
    if question.per is not None:
        table, scores, weight = _scored_units(question, table, keys, measures, formulas)
        defined = with_partner(list(map(present, scores)))
        formulas = [mean_of(x, weight, keep) for x, keep in zip(scores, defined, strict=True)]
    if question.serial is None:
        return Sample(table, formulas, question.cluster)
    table, blocks = with_blocks(table, keys, question.serial)
    return Sample(table, formulas, blocks)


def _scored_units(
    question: Question,
    table: Table,
    keys: list[str],
    measures: Sequence[Measure],
    formulas: list[Formula],
) -> tuple[Table, list[Term], Term]:
    """A row per unit, the column of each formula's score, and that of the unit's weight."""
    assert question.per is not None
    results = [formula.result(builtins=table.has_builtins) for formula in formulas]
    names = {}
    for measure, result in zip(measures, results, strict=True):
        if Struct in result.node_types:
            raise ValueError(f"dfmetrics: {measure.title} is not one number; leave out per")
        names[result] = Column(table.fresh(f"unit_{measure.title}"))
    weight = NULL
    if question.per_weight is not None:
        with Draft() as draft:
            draft.read(question.per_weight, "per_weight", WEIGHT)
            total = draft.finish(rows().total()).result()
        weight = names[total] = Column(table.fresh("unit_weight"))

    unit = list(dict.fromkeys([*keys, question.per.name]))
    argument, outer = (
        ("serial", question.serial) if question.cluster is None else ("cluster", question.cluster)
    )
    within = [] if outer is None or outer.name in unit else [outer.name]
    outputs = {column.name: term for term, column in names.items()}
    units = Planner(table, unit + within).summarise(
        outputs | {table.fresh("unit_rows"): ALL_ROWS.sum(1)}
    )
    if within:
        parts = Column(table.fresh("unit_parts"))
        split = misuse(parts > 1, f"a unit of per has several values of {argument}; each needs one")
        units = units.with_totals(unit, {parts.name: ALL_ROWS.sum(1)}).where(~checked([split]))
    return units, [names[result] for result in results], weight


def kept_by(formulas: Sequence[Formula]) -> Term:
    """The test for a row that all these formulas use."""
    return all_of(test for each in formulas if each.rows for test in conjuncts(each.rows.kept))


def refuse_unsound_interval(measure: Measure, *, per_unit: bool) -> None:
    """A mean over units has an interval, whatever is averaged."""
    if per_unit:
        return
    if measure.metric.per_query:
        raise ValueError(f"dfmetrics: an interval for {measure.title} is over queries; pass query")
    if measure.formula().unsound is TRUE:
        raise ValueError(
            f"dfmetrics: {measure.title} has no sound interval; evaluate it without ci, or pass per"
        )
