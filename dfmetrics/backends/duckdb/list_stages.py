"""The ranked rows and the classes of label lists, inside one DuckDB macro."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from dfmetrics.backends.duckdb.duckdb_printer import let
from dfmetrics.backends.sql.dialects.duckdb import list_sort
from dfmetrics.backends.sql.printer import Printer
from dfmetrics.backends.sql.templates import Form
from dfmetrics.ir.stages import LabelSets, Ranked
from dfmetrics.ir.terms import ONE, Term

# From what its parts are, to a printer of aggregates over the list `classes`, an element being `c`.
Reducing = Callable[[Mapping[Term, str]], Printer]


def _placed(entries: str, *, weighted: bool) -> str:
    """Each entry's `key` becomes its place, and swaps with `other`, ready for a second round."""
    summed, weight = ("_1", ", 'sum_1': placed[i]['sum_1']") if weighted else ("", "")
    place = f"(b['above{summed}'] + b['through{summed}']) / 2e0"
    entry = f"{{'key': placed[i]['other'], 'other': {place}{weight}}}"
    ranks = "RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(b['through'] AS BIGINT) + 1)"
    in_blocks = f"LAMBDA b: LIST_TRANSFORM({ranks}, LAMBDA i: {entry})"
    body = f"FLATTEN(LIST_TRANSFORM(dfmetrics_blocks_{weighted:d}(placed, FALSE), {in_blocks}))"
    return let("placed", list_sort(entries, "DESC"), body)


def over_ranked(rows: Printer, stage: Ranked, term: Term, reducing: Reducing) -> str:
    weight, weighted = stage.rows.weight, stage.rows.weight is not ONE
    fields = f"'key': {rows(stage.first)}, 'other': {rows(stage.second)}"
    known = {stage.place(stage.first): "c['key']", stage.place(stage.second): "c['other']"}
    if weighted:
        fields += f", 'sum_1': CAST({rows(weight)} AS DOUBLE)"
        known[weight] = "c['sum_1']"
    listed = f"LIST({{{fields}}}) FILTER (WHERE {rows(stage.rows.kept)})"
    listed = _placed(_placed(listed, weighted=weighted), weighted=weighted)
    return let("classes", listed, reducing(known)(term))


def over_label_sets(
    rows: Printer,
    stage: LabelSets,
    term: Term,
    reducing: Reducing,
    shared: Callable[[str, str], str],
) -> str:
    names, weight = [count.value for count in stage.sets], stage.rows.weight
    kept = f"FILTER (WHERE {rows(stage.rows.kept)})"

    def entries(own: str, labels: Term) -> str:
        """What the group's lists on one side add to each class, in one entry or several."""

        def entry(key: str, amount: str) -> str:
            adds = (f"'{name}': CAST({amount if name == own else 0} AS DOUBLE)" for name in names)
            return f"{{'key': {key}, {', '.join(adds)}}}"

        if weight is not ONE:
            each = entry("dm_label", rows(weight))
            return f"FLATTEN(LIST(LIST_TRANSFORM({rows(labels)}, LAMBDA dm_label: {each})) {kept})"
        counts = f"MAP_ENTRIES(LIST_AGGREGATE(FLATTEN(LIST({rows(labels)}) {kept}), 'histogram'))"
        each = entry(rows.fill(Form.INPUT, "dm_label['key']"), "dm_label['value']")
        return f"LIST_TRANSFORM({counts}, LAMBDA dm_label: {each})"

    listed = f"LIST_CONCAT({', '.join(entries(c.value, x) for c, x in stage.sets.items())})"
    sums = (f"'{name}': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e: e['{name}']))" for name in names)
    classes = (
        f"LIST_TRANSFORM(dfmetrics_runs({list_sort(listed)}), LAMBDA run: {{{', '.join(sums)}}})"
    )
    known = {stage.tally(count): f"c['{count.value}']" for count in stage.sets}
    return let("classes", shared("label_sets", classes), reducing(known)(term))
