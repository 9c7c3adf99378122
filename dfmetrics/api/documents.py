"""Runs and their judgments as one table, with a row per document of each judged query."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from dfmetrics.api.findings import Finding, examples, refusing, totals
from dfmetrics.api.groupings import groupings, lists_several
from dfmetrics.api.run_files import read_qrels, read_run
from dfmetrics.backends.engines import source_of
from dfmetrics.backends.source import Source
from dfmetrics.formulas.draft import Draft
from dfmetrics.formulas.roles import NUMBER
from dfmetrics.ir.datatypes import FLOAT, STRING
from dfmetrics.ir.functions import all_of, checked, misuse, present, text, when
from dfmetrics.ir.labels import is_text, join_key, spelling
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import Column, Term, lift, type_of
from dfmetrics.plan.table import Table, stacked

# In fewer queries than this, a poor run may well miss every judged document.
_ENOUGH_QUERIES = 10


class Part(NamedTuple):
    """The judgments or a run, and its columns. The amount is a grade or a score."""

    table: Table
    # Its ids, in the form that all parts share. That of a document is text.
    query: Term
    doc: Term
    amount: Column


class Documents(NamedTuple):
    table: Table
    query: Column
    doc: Column
    grade: Column
    scores: list[Column]
    # To be applied to the result.
    findings: list[Finding]


def shared_doc(doc: Column, docs: Sequence[Column]) -> Term:
    return when(all_of(map(is_text, docs)), text(doc), spelling(doc))


def documents(judgments: Part, runs: Sequence[Part]) -> Documents:
    parts, fresh = [judgments, *runs], judgments.table.fresh
    query, doc = (
        Column(fresh("query_id"), type_of(judgments.query)),
        Column(fresh("doc_id"), STRING),
    )
    number, amount = Column(fresh("part_number")), Column(fresh("part_amount"), FLOAT)
    tables = []
    for i, part in enumerate(parts):
        with Draft() as draft:
            value = draft.read(part.amount, "score" if i else "relevance", NUMBER)
            readable = ~draft.finish(value, per_row=True).screen()[0]
        columns = {
            query.name: part.query,
            doc.name: part.doc,
            number.name: lift(i),
            amount.name: value,
        }
        tables.append(part.table.where(readable).select([], columns))

    amounts = [Column(fresh("score" if i else "relevance"), FLOAT) for i in range(len(parts))]
    counts = [Column(fresh("rows_in_part")) for _ in parts]
    sums = {x.name: ALL_ROWS.max(amount, number.eq(i)) for i, x in enumerate(amounts)}
    sums |= {x.name: ALL_ROWS.sum(1, number.eq(i)) for i, x in enumerate(counts)}
    mistakes = []
    for i, rows in enumerate(counts):
        kind = "run" if i else "judgments"
        unnamed = (rows > 0) & ~(present(query) & present(doc))
        mistakes.append(
            misuse(unnamed, f"a row of the {kind} has no query or no doc; drop or fix it")
        )
        twice = "document ", doc, " is twice in query ", text(query), f" of the {kind}"
        mistakes.append(misuse(rows > 1, *twice, "; keep one of its rows"))
    table = stacked(tables).group([query.name, doc.name], sums)
    table = table.where(~checked(mistakes))

    judged, *retrieved = sizes = [Column(fresh("rows_in_query")) for _ in parts]
    hits = [Column(fresh("finds_a_judged_doc")) for _ in runs]
    by_query = {size.name: ALL_ROWS.sum(rows) for size, rows in zip(sizes, counts, strict=True)}
    in_qrels, *in_runs = (rows > 0 for rows in counts)
    by_query |= {hit.name: ALL_ROWS.any(in_qrels & x) for hit, x in zip(hits, in_runs, strict=True)}
    queries, findings = table.group([query.name], by_query), []
    for size, hit, in_run in zip(retrieved, hits, in_runs, strict=True):
        findings.append(_none_shared(queries, "query", query, judged > 0, size > 0))
        # The documents are grouped only for a run that has no hit at all.
        overlap, (shared, any_hit) = totals(
            queries,
            shared_queries=ALL_ROWS.sum(1, (judged > 0) & (size > 0)),
            run_has_a_hit=ALL_ROWS.any(hit),
        )
        missed = table.join(overlap, []).where(~any_hit & (shared >= _ENOUGH_QUERIES))
        sides = {fresh("doc_is_judged"): in_qrels, fresh("doc_is_retrieved"): in_run}
        docs = missed.group([doc.name], {name: ALL_ROWS.any(x) for name, x in sides.items()})
        findings.append(_none_shared(docs, "document", doc, *map(Column, sides)))
    table = table.join(queries.select([query.name, judged.name]), [query.name]).where(judged > 0)
    table = table.select([column.name for column in (query, doc, *amounts)])
    return Documents(table, query, doc, amounts[0], amounts[1:], findings)


def _none_shared(ids: Table, kind: str, name: Column, judged: Term, retrieved: Term) -> Finding:
    """`ids` has a row for each query, or for each document."""
    table, (shared, first_run, last_run, first_judged, last_judged) = totals(
        ids,
        an_id_is_shared=ALL_ROWS.any(judged & retrieved),
        first_retrieved=ALL_ROWS.min(text(name), retrieved),
        last_retrieved=ALL_ROWS.max(text(name), retrieved),
        first_judged=ALL_ROWS.min(text(name), judged),
        last_judged=ALL_ROWS.max(text(name), judged),
    )
    of_run = f"a run shares no {kind} with its judgments: it has ", examples(first_run, last_run)
    of_qrels = ", and they have ", examples(first_judged, last_judged), "; spell the ids alike"
    disjoint = ~shared & present(first_run) & present(first_judged)
    return Finding(table, misuse(disjoint, *of_run, *of_qrels))


class Side(NamedTuple):
    """A run or the judgments as the user gave them, with what names their columns."""

    data: Any
    query: Any
    doc: Any
    amount: Any

    @property
    def is_stored(self) -> bool:
        return isinstance(self.data, str | os.PathLike | Mapping)

    def source(self, read: Callable[[Any], Any]) -> Source:
        return source_of(read(self.data) if self.is_stored else self.data, "a run or qrels")

    def columns(self, source: Source, amount: str) -> list[Column]:
        roles = ("query", "doc", amount)
        given = roles if self.is_stored else (self.query, self.doc, self.amount)
        return [source.column(role, x) for role, x in zip(roles, given, strict=True)]


class RunSource(Source):
    """The table of documents, standing in for the user's data. A report names its columns."""

    def __init__(
        self, qrels: Side, runs: Sequence[Side], by: Any = None, queries: Any = None
    ) -> None:
        """`by` names columns of `queries`, or else of the judgments."""
        sources = [qrels.source(read_qrels), *(run.source(read_run) for run in runs)]
        # The result is of the run's kind, unless that was a file.
        self.lead = sources[0 if runs[0].is_stored else 1]
        for source in sources:
            if source is not self.lead:
                self.lead.adopt("a run or qrels", source)
        sides = [
            (source, side.columns(source, "relevance" if side is qrels else "score"))
            for source, side in zip(sources, (qrels, *runs), strict=True)
        ]
        ids, docs, _ = zip(*(columns for _, columns in sides), strict=True)
        judgments, *parts = (
            Part(source.read(), join_key(query, *ids), shared_doc(doc, docs), amount)
            for source, (query, doc, amount) in sides
        )
        self._found = documents(judgments, parts)
        self.documents, self.query, self.doc, self.grade, self.scores, _ = self._found
        self._columns_by_name = {
            c.name: c for c in (self.query, self.doc, self.grade, *self.scores)
        }
        self.by: Any = None
        if by is not None:
            self._add_attributes(by, qrels if queries is None else qrels._replace(data=queries))
        elif queries is not None:
            raise ValueError("dfmetrics: queries holds the columns of by; pass by as well")
        super().__init__(self.documents.columns)
        self.engine, self.names = self.lead.engine, self.lead.names

    def _add_attributes(self, by: Any, side: Side) -> None:
        if side.is_stored:
            raise ValueError("dfmetrics: by needs a table of each query's columns; pass queries")
        source = source_of(side.data, "queries")
        self.lead.adopt("queries", source)
        query, groups = source.column("query", side.query), groupings(source, by)
        columns = {column.name: column for each in groups for column in each.values()}
        titles = [{title: column.name for title, column in each.items()} for each in groups]
        self.by = [[each] for each in titles] if lists_several(by) else titles[0]
        self._columns_by_name |= columns

        key, rows, kinds = map(self.lead.names.fresh, ("query_key", "query_rows", "query_kinds"))
        table = source.read().add({key: join_key(query, self.query)})
        table = table.group([key, *columns], {rows: ALL_ROWS.sum(1)})
        twice = "query ", text(Column(key)), " has two values of by; give each query one"
        table = table.with_totals([key], {kinds: ALL_ROWS.sum(1)})
        table = table.where(~checked([misuse(Column(kinds) > 1, *twice)]))
        own = self.documents.add({key: join_key(self.query, query)})
        self.documents = own.join(table.select([key, *columns]), [key])

    def request(self, run_names: Sequence[str]) -> dict[str, Any]:
        """The arguments by which a report scores these runs."""
        scores = {name: column.name for name, column in zip(run_names, self.scores, strict=True)}
        columns = {"query": self.query, "tiebreak": self.doc, "relevance": self.grade}
        return {"task": "ranking", "score": scores, "by": self.by} | {
            k: c.name for k, c in columns.items()
        }

    def column(self, argument: str, given: object) -> Column:
        return self._columns_by_name[str(given)]

    def read(self) -> Table:
        return self.documents

    def finish(self, table: Any, titles: Mapping[str, str], order: Sequence[str]) -> Any:
        return self.lead.finish(refusing(table, self._found.findings), titles, order)
