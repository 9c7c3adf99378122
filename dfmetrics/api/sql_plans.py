"""The plans from which the macros `evaluate` and `compare` put their queries together.

Alike metrics are planned together, once for each stage and kind of row, with their options left
open. A plan reads the step `dm_input`, so that one can follow another:

    threshold -> f1_score: tests, weighted -> test: higher_0_to_1 -> adjust: holm -> verdict: ...
"""

from __future__ import annotations

import itertools
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

from dfmetrics import passes
from dfmetrics.api.layout import row_counts
from dfmetrics.api.question import Measure, mean_of
from dfmetrics.api.units import kept_by
from dfmetrics.api.whole_input import findings
from dfmetrics.backends.duckdb.duckdb_table import DuckDBTable
from dfmetrics.backends.duckdb.excerpts import INPUT, KEY, Line, plan_input, plan_text
from dfmetrics.backends.duckdb.macro_stages import HelpedPrinter, MacroPrinter
from dfmetrics.backends.duckdb.table_macros import blank
from dfmetrics.formulas.draft import Draft
from dfmetrics.formulas.formula import Formula
from dfmetrics.formulas.metric import Metric, Scale
from dfmetrics.formulas.options import bounded
from dfmetrics.formulas.roles import BINARY, at_or_above
from dfmetrics.ir.analysis import conjuncts, resolve_shortcuts
from dfmetrics.ir.functions import all_of, any_of, checked, indicator, text, when
from dfmetrics.ir.nodes import everywhere, outermost, rewriter
from dfmetrics.ir.stages import ALL_ROWS, Aggregate, Classes, Order
from dfmetrics.ir.terms import NAN, NULL, TRUE, Column, Option, Term
from dfmetrics.metrics.catalogue import FAMILY_OF, METRICS
from dfmetrics.plan.planner import Planner
from dfmetrics.stats.evidence import Evidence, PairedEvidence, evidence, paired_evidence
from dfmetrics.stats.intervals import Level, ends, paired_test
from dfmetrics.stats.verdicts import Adjustment, adjusted, gain, verdict

Stage: TypeAlias = Literal["estimates", "intervals", "tests"]
STAGES: tuple[Stage, ...] = typing.get_args(Stage)
ROW_KINDS = ("unweighted", "weighted")
MODELS = ("baseline", "challenger")
WEIGHT, SCORE = Column("weight"), "score"
# A name, and the text of the plan that has it.
Plans: TypeAlias = Iterator[tuple[str, str]]


def scale_name(scale: Scale) -> str:
    words = f"{scale.better}_{scale.low:g}_to_{scale.high:g}"
    return words.replace("-", "minus_").replace(".", "_").replace(" ", "_")


SCALES = {scale_name(metric.scale): metric.scale for metric in METRICS.values()}
LEVEL = Level(blank("confidence"), blank("z"))


def measure(
    metric: Metric, model: str = "", *, weighted: bool = False, without: Iterable[str] = ()
) -> Measure:
    """The metric over columns that have the names of its own, but for the `model`'s."""
    # An optional column that is not given is NULL, which only some take for absent.
    roles = [n for n, role in metric.roles.items() if n in metric.columns or role.nullable]
    columns = {n: Column(model if model and metric.roles[n].predicts else n) for n in roles}
    options = {n: blank(n, default) for n, default in metric.options.items() if n not in without}
    columns |= {"weight": WEIGHT} if weighted else {}
    return Measure(metric.name, metric, columns, options, {n: c.name for n, c in columns.items()})


def options_without_interval(metric: Metric) -> list[str]:
    """Those that may rule out an interval, if they are given."""
    blanks = set(outermost(Option, measure(metric).formula().unsound))
    return [name for name, default in metric.options.items() if blank(name, default) in blanks]


def has_interval(metric: Metric) -> bool:
    at_defaults = measure(metric, without=options_without_interval(metric))
    return not metric.per_query and at_defaults.formula().unsound is not TRUE


def _orders_classes(metric: Metric) -> bool:
    """Whether an option decides that, which the planner would have to know in advance."""
    stages = everywhere(Classes, measure(metric).formula().value)
    return any(Option in stage.ordered.node_types for stage in stages)


def bundles() -> Iterable[list[Metric]]:
    """The metrics that are planned together. Those that sort must agree on which rows matter."""
    found: dict[object, list[Metric]] = {}
    for metric in (each for each in METRICS.values() if not each.per_row):
        value = resolve_shortcuts(measure(metric).formula().value, builtins=False)
        in_order = [each for each in outermost(Aggregate, value) if isinstance(each.over, Order)]
        marks = frozenset(() if metric.per_query else passes.marked_rows(in_order) or ())
        alone = metric if _orders_classes(metric) else None
        found.setdefault((FAMILY_OF[metric], bool(in_order), marks, alone), []).append(metric)
    return found.values()


def _aggregated(results: Mapping[str, Mapping[str, Term]], used: Term = TRUE) -> str:
    """A plan that has a row for each group, and a struct for each result.

    Rows that fail `used`, which no result uses, are left out first. That costs a count of its own,
    and spares each aggregate the test.
    """
    rows = plan_input(*(term for fields in results.values() for term in fields.values()))
    hints = {term: field for fields in results.values() for field, term in fields.items()}
    names = {term: rows.fresh(field) for term, field in hints.items()}
    if used is TRUE:
        table = Planner(rows, [KEY]).summarise({name: term for term, name in names.items()})
    else:
        passed, everything = rewriter(dict.fromkeys(conjuncts(used), TRUE).get), rows.fresh("n_all")
        outputs = {name: passed(term) for term, name in names.items()}
        table = rows.group([KEY], {everything: ALL_ROWS.sum(1)})
        table = table.join(Planner(rows.where(used), [KEY]).summarise(outputs), [KEY])
    items = [Line(f"{KEY},", results)]
    for result, fields in results.items():
        values = {field: names[term] for field, term in fields.items()}
        if used is not TRUE:
            values["n"] = f"COALESCE({values['n']}, 0)"
            values["n_dropped"] = f"CAST({everything} AS BIGINT) - {values['n']}"
        struct = ", ".join(f"'{field}': {value}" for field, value in values.items())
        items.append(Line(f"{{{struct}}} AS {result},", [result]))
    return plan_text(table, items)


def _row_by_row(
    results: Mapping[str, Mapping[str, Term]], kept: str, rows: DuckDBTable | None = None
) -> str:
    """A plan that has the `kept` columns of each row, and those of the result that is wanted."""
    terms = [term for fields in results.values() for term in fields.values()]
    rows = rows or plan_input(*terms)
    names = {term: rows.fresh("result") for term in terms}
    items = [Line(f"{kept},", results)] + [
        Line(f"{names[term]} AS {field},", [result])
        for result, fields in results.items()
        for field, term in fields.items()
    ]
    return plan_text(rows.add({name: term for term, name in names.items()}), items)


def _fields(
    stage: Stage, scale: Scale, formula_of: Callable[[str, Term], Formula]
) -> dict[str, Term]:
    """What a stage finds of a group. `formula_of` takes a model, and a test for rows to keep."""
    if stage == "tests":
        both = kept_by([formula_of(model, TRUE) for model in MODELS])
        old, new = (formula_of(model, both) for model in MODELS)
        return row_counts(kept_by([old, new])) | paired_evidence(old, new, scale, None)._asdict()
    formula = formula_of("", TRUE)
    counts = row_counts(kept_by([formula]))
    if stage == "estimates":
        return counts | {"value": formula.result()}
    return counts | evidence(formula, scale, None)._asdict()


def _of_bundle(bundle: Sequence[Metric], stage: Stage, *, weighted: bool) -> str:
    def fields(metric: Metric) -> dict[str, Term]:
        fixed = () if stage == "estimates" else options_without_interval(metric)

        def formula_of(model: str, keep: Term) -> Formula:
            return measure(metric, model, weighted=weighted, without=fixed).formula(keep)

        return _fields(stage, metric.scale, formula_of)

    results = {m.name: fields(m) for m in bundle if stage == "estimates" or has_interval(m)}
    if stage == "estimates" and _orders_classes(bundle[0]):
        return _as_in_macros(results)
    if stage == "estimates" or not results:
        return _aggregated(results) if results else ""
    first, *others = (
        conjuncts(outermost(Aggregate, each["n"])[0].where) for each in results.values()
    )
    return _aggregated(
        results, all_of(test for test in first if all(test in set(o) for o in others))
    )


def _as_in_macros(results: Mapping[str, Mapping[str, Term]]) -> str:
    """Each result as one aggregate expression, in which any option may be left open."""
    ((result, fields),) = results.items()
    struct = ",\n  ".join(f"'{field}': {MacroPrinter()(term)}" for field, term in fields.items())
    return f"SELECT ${{keys=0}}, {{{struct}}} AS {result}\n  FROM {INPUT} GROUP BY ${{groups=()}}"


def _of_metrics() -> Plans:
    for bundle, stage in itertools.product(bundles(), STAGES):
        first, weighs = bundle[0], "weight" in bundle[0].roles
        sorts = Order in measure(first).formula().value.node_types
        weighted = _of_bundle(bundle, stage, weighted=weighs)
        yield f"{first.name}: {stage}, weighted", weighted
        # Weights of 1 cost little beside a variance, unless they stand in the way of ranks.
        own = weighs and (sorts or stage == "estimates")
        unweighted = _of_bundle(bundle, stage, weighted=False) if own else weighted
        yield f"{first.name}: {stage}, unweighted", unweighted


def _of_means() -> Plans:
    """For metrics that have a score for each row, and for the scores of units."""
    for stage, kind in itertools.product(STAGES, ROW_KINDS):
        weight = NULL if kind == "unweighted" else WEIGHT

        def formula_of(model: str, keep: Term, weight: Term = weight) -> Formula:
            return mean_of(Column(model or SCORE), weight, keep)

        results = {name: _fields(stage, scale, formula_of) for name, scale in SCALES.items()}
        yield f"mean: {stage}, {kind}", _aggregated(results)


def _thresholded(model: str) -> dict[str, Term]:
    """Both columns as 0 and 1, or NaN."""

    def label(name: str, column: str) -> Term:
        with Draft() as draft:
            threshold = bounded(blank("threshold"), "threshold", "[-inf, inf]")
            role = BINARY if name == "y_true" else at_or_above(threshold)
            bit = indicator(draft.read(Column(column), name, role))
            return draft.finish(
                when(any_of(draft.suspects.values()), NAN, bit), per_row=True
            ).result()

    return {
        "y_true": label("y_true", "y_true"),
        model or "y_pred": label("y_score", model or "y_score"),
    }


def _preludes() -> Plans:
    """What turns the input into that of another plan."""
    kept = f"{KEY}, weight"
    for stage in STAGES:
        models = MODELS if stage == "tests" else ("",)
        labels = {name: term for model in models for name, term in _thresholded(model).items()}
        yield f"threshold: {stage}", _row_by_row({"labels": labels}, kept)
        scores = {
            metric.name: {m or SCORE: row_formula(metric, m).result() for m in models}
            for metric in METRICS.values()
            if metric.per_row
        }
        yield f"row scores: {stage}", _row_by_row(scores, kept)


def row_formula(metric: Metric, model: str = "") -> Formula:
    """Of a metric that has a value for each row, before it is averaged."""
    of_row = measure(metric, model)
    return metric.formula({**of_row.columns, **of_row.options})


def _conclusions() -> Plans:
    """From the evidence of one metric to its columns in the result."""
    kept = f"{KEY}, n, n_dropped"
    found = Evidence(*map(Column, Evidence._fields))
    paired = PairedEvidence(*map(Column, PairedEvidence._fields))
    before, after, p_value = map(Column, ("baseline", "value", "p_value"))
    for name, scale in SCALES.items():
        low, high = ends(found, scale, LEVEL)
        yield f"interval: {name}", _row_by_row({name: {"low": low, "high": high}}, f"{kept}, value")
        test = paired_test(paired, scale, LEVEL)
        rows = plan_input(*test.values(), Column("n")).where(Column("n") >= blank("min_size", 0))
        yield f"test: {name}", _row_by_row({name: test}, kept, rows)
        word = text(verdict(gain(before, after, scale.better), p_value, LEVEL.confidence))
        yield f"verdict: {name}", f"SELECT *, {HelpedPrinter()(word)} AS verdict FROM {INPUT}"
    yield "adjust: ", f"FROM {INPUT}"
    for method in typing.get_args(Adjustment):
        rows, raised = adjusted(plan_input(p_value), [], p_value, method)
        yield (
            f"adjust: {method}",
            _row_by_row({method: {"p_value": raised}}, "* EXCLUDE (p_value)", rows),
        )
    counts = _aggregated({"counts": row_counts(Column("used"))})
    yield "counts", f"SELECT ${{keys=0}}, UNNEST(counts) FROM ({counts})"


def whole_input_checks(metric: Metric) -> dict[str, str]:
    """For each kind of call, a query that fails on a mistake in the whole input, or is false."""
    tests = {}
    for stage, kind in itertools.product(STAGES, ("with", "without")):
        without = ["pos_label", "labels"] * (kind == "without")
        measures = [
            measure(metric, m, without=without) for m in (MODELS if stage == "tests" else [""])
        ]
        if stage != "tests" and "y_score" in metric.columns:
            # This column is NULL unless y_pred stands in for the scores.
            columns = {**measures[0].columns, "y_score": Column("stand_in")}
            arguments = {**measures[0].arguments, "y_score": "y_pred"}
            measures = [Measure("a metric", metric, columns, measures[0].options, arguments)]
        rows = plan_input(*(column for each in measures for column in each.columns.values()))
        # Outside a formula, the checks of an option have nowhere else to go.
        with Draft():
            mistakes = list(findings(rows, measures, {}))
        found = " OR ".join(
            f"({_one_value(table, checked([mistake]))})"
            for table, mistake in mistakes
            if isinstance(table, DuckDBTable)
        )
        tests[f"{stage}, {kind} classes named"] = found and f"SELECT {found}"
    return tests


def _one_value(table: DuckDBTable, term: Term) -> str:
    return plan_text(table, [Line(table.sql(term), ["all"])])


def plans() -> Plans:
    return itertools.chain(_of_metrics(), _of_means(), _preludes(), _conclusions())
