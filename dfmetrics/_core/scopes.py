"""What a back end needs to know to compute a stage inside one aggregate expression."""

from __future__ import annotations

from dfmetrics._core.algebra import NULL, ONE, ZERO, Term, all_of, conjuncts, outermost, walk
from dfmetrics._core.stages import AGGREGATES

# Up to this k, finding the top rows first is faster than sorting them all.
SHALLOW = 1000
_PER_RANK = ("rank", "top", "running", "overall")


def only_stage(term: Term) -> Term | None:
    """The stage, other than rows, that all of a term's aggregates share. It is built just once."""
    stages = {aggregate.args[0] for aggregate in outermost(AGGREGATES, term)}
    stage = stages.pop() if len(stages) == 1 else NULL
    return stage if stage.op in ("order", "classes") else None


def summed_terms(*terms: Term) -> list[Term]:
    """The terms over rows, besides the constant 1, whose running sums an order must hold."""
    windows = outermost(("above", "through", "share"), *terms)
    return list(dict.fromkeys(w.args[1] for w in windows if w.args[1] is not ONE))


def row_parts(*terms: Term) -> list[Term]:
    """The largest parts of `terms` that read the row, and are the same for every list element."""

    def per_row(term: Term) -> bool:
        return not outermost(("item", "index"), term)

    return [t for t in walk(*terms, stop=per_row) if per_row(t) and outermost(["column"], t)]


def per_rank(*terms: Term) -> bool:
    parts = walk(*terms, stop=lambda part: part.op in AGGREGATES)
    return any(part.op in _PER_RANK for part in parts)


def split_where(aggregate: Term) -> tuple[Term, Term, Term]:
    """An order's `where` as a test of blocks, a test of ranks, and the last rank (or NULL)."""
    tests = conjuncts(aggregate.args[1])
    last = next((test.args[1] for test in tests if test.op == "top"), NULL)
    ranks = all_of(test for test in tests if per_rank(test) and test.op != "top")
    return all_of(test for test in tests if not per_rank(test)), ranks, last


def depth(term: Term) -> Term:
    """The k such that rows below the k-th key cannot change `term`, or NULL."""
    lasts = {split_where(part)[2] for part in walk(term) if part.op in AGGREGATES}
    return lasts.pop() if len(lasts) == 1 else NULL


def mark(aggregate: Term) -> Term | None:
    """A term over rows such that an aggregate of an order skips the ties where it is all 0."""
    for test in conjuncts(aggregate.args[1]):
        if test.op == "gt" and test.args[1] is ZERO:
            match test.args[0].op, test.args[0].args:
                case "share", (_, marked):
                    return marked
                case "sub", (through, above) if above is Term("above", *through.args):
                    return through.args[1]
    return None


def is_count(term: Term) -> bool:
    return term.op == "indicator" or (term.op == "when" and term.args[1:] == (ONE, ZERO))


def complement(term: Term) -> Term | None:
    """If `term` counts the rows that pass a test, the term that counts the others."""
    return Term("indicator", ~term.args[0]) if term.op == "indicator" else None


def counted_class(term: Term) -> Term | None:
    """The test y, if `term` looks only at rows of an order where y holds, and only counts rows."""
    aggregates = outermost(AGGREGATES, term)
    marks, stage = {mark(aggregate) for aggregate in aggregates}, aggregates[0].args[0]
    marked = marks.pop() if len(marks) == 1 else None
    if marked is None or marked.op != "indicator" or stage.args[2:] != (NULL, NULL):
        return None
    return marked.args[0] if {*summed_terms(term)} <= {marked, complement(marked)} else None
