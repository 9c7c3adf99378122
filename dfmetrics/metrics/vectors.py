"""Distances and similarities of two vectors, row by row."""

from dfmetrics.define import Term, metric
from dfmetrics.formulas.draft import refuse
from dfmetrics.formulas.roles import PredictedVector, ReferenceVector
from dfmetrics.ir.functions import confine, length, sqrt, when
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import TRUE

_TINY = 1e-140


def _pairwise(op: Op, a: Term, b: Term) -> Term:
    refuse(length(a).ne(length(b)), "a and b must have the same length; pad or cut one of them")
    return a.apply(op, b)


@metric(low=0, better="lower")
def euclidean_distance(a: ReferenceVector, b: PredictedVector) -> Term:
    """Straight-line distance: `sqrt(sum((a - b)^2))`.

    NULL if an element is.
    """
    return _pairwise(Op.L2_DISTANCE, a, b)


@metric(low=0, better="lower")
def manhattan_distance(a: ReferenceVector, b: PredictedVector) -> Term:
    """Distance along the axes: `sum(|a - b|)`.

    NULL if an element is.
    """
    return _pairwise(Op.L1_DISTANCE, a, b)


@metric(better="higher")
def dot_product(a: ReferenceVector, b: PredictedVector) -> Term:
    """Inner product: `sum(a b)`.

    NULL if an element is.
    """
    return _pairwise(Op.DOT, a, b)


@metric(low=-1, high=1, better="higher")
def cosine_similarity(a: ReferenceVector, b: PredictedVector) -> Term:
    """Cosine of the angle between two vectors: `sum(a b) / (|a| |b|)`.

    NULL for a zero vector, where scikit-learn gives 0, and if an element is NULL.
    """
    dot, lengths = _pairwise(Op.DOT, a, b), sqrt(a.apply(Op.DOT, a)) * sqrt(b.apply(Op.DOT, b))
    # DuckDB's built-in takes one pass, but loses digits where the lengths are tiny. Either product
    # shows that they are not, and the first costs no pass.
    firsts = a.apply(Op.LIST_GET, 1) * b.apply(Op.LIST_GET, 1)
    large = when(abs(firsts) > _TINY, TRUE, abs(dot) > _TINY)
    return a.apply(Op.COSINE, b, large, confine(dot / lengths, -1, 1))
