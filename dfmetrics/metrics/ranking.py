"""Rankings: a row per document, aggregated per query, or a row per query that holds two lists."""

from typing import Literal

from dfmetrics.define import Term, metric
from dfmetrics.formulas.options import bounded, choice
from dfmetrics.formulas.roles import (
    DocumentScore,
    Grades,
    RankedItems,
    Relevance,
    RelevantItems,
    Tiebreak,
)
from dfmetrics.ir.functions import coalesce, exp, greatest, least, ln, present, when
from dfmetrics.ir.terms import INF, NULL, ONE
from dfmetrics.metrics.ranked_lists import Documents, Lists, Ranking, discount

Denominator = Literal["relevant", "min_k"]
Gain = Literal["linear", "exponential"]


def _ap(r: Ranking, denominator: object) -> Term:
    capped = choice(denominator, "denominator", "relevant", "min_k").eq("min_k")
    size = when(capped, least(r.relevant, coalesce(r.k, INF)), r.relevant)
    return r.score(r.over_hits((r.hits_above + 1) / r.rank) / size)


def _reciprocal_rank(r: Ranking) -> Term:
    return r.score(r.at_first_hit(1 / r.rank))


def _precision(r: Ranking) -> Term:
    return r.score(r.over_hits(ONE) / coalesce(r.k, r.retrieved))


def _recall(r: Ranking) -> Term:
    return r.score(r.over_hits(ONE) / r.relevant)


def _hit_rate(r: Ranking) -> Term:
    return r.score(r.at_first_hit(ONE))


@metric(low=0, high=1, better="higher")
def ap(
    relevance: Relevance,
    score: DocumentScore,
    *,
    k: int | None = None,
    tiebreak: Tiebreak = NULL,
    min_relevance: float = 1,
    denominator: Denominator = "relevant",
) -> Term:
    """Average precision: the precision at each relevant document within k, summed, over `relevant`.

    `relevant` counts every relevant document, or with `denominator="min_k"` at most k of them.
    It is trec_eval's `map` and `map_cut`.
    """
    return _ap(Documents(relevance, score, k, tiebreak, min_relevance), denominator)


@metric(low=0, better="higher")
def dcg(
    relevance: Relevance,
    score: DocumentScore,
    *,
    k: int | None = None,
    tiebreak: Tiebreak = NULL,
    gain: Gain = "linear",
) -> Term:
    """Discounted cumulative gain: `sum(gain / log2(rank + 1))` within k.

    The gain is the grade, or with `gain="exponential"`, `2^grade - 1`.
    """
    r = Documents(relevance, score, k, tiebreak)
    return r.score(r.gains(gain)[0])


@metric(low=0, high=1, better="higher")
def ndcg(
    relevance: Relevance,
    score: DocumentScore,
    *,
    k: int | None = None,
    tiebreak: Tiebreak = NULL,
    gain: Gain = "linear",
) -> Term:
    """Normalised DCG: `dcg / dcg of the best ranking`, which includes unretrieved documents.

    It is trec_eval's `ndcg` and `ndcg_cut`.
    """
    r = Documents(relevance, score, k, tiebreak)
    found, best = r.gains(gain)
    return r.score(found / best)


@metric(low=0, high=1, better="higher")
def reciprocal_rank(
    relevance: Relevance,
    score: DocumentScore,
    *,
    k: int | None = None,
    tiebreak: Tiebreak = NULL,
    min_relevance: float = 1,
) -> Term:
    """`1 / rank` of the first relevant document, or 0 if none is within k."""
    return _reciprocal_rank(Documents(relevance, score, k, tiebreak, min_relevance))


@metric(low=0, high=1, better="higher")
def precision_at_k(
    relevance: Relevance,
    score: DocumentScore,
    *,
    k: int | None = None,
    tiebreak: Tiebreak = NULL,
    min_relevance: float = 1,
) -> Term:
    """Relevant documents within k, over k, even if fewer were retrieved.

    Without k it is over the number retrieved, as in trec_eval's `set_P`.
    """
    return _precision(Documents(relevance, score, k, tiebreak, min_relevance))


@metric(low=0, high=1, better="higher")
def recall_at_k(
    relevance: Relevance,
    score: DocumentScore,
    *,
    k: int | None = None,
    tiebreak: Tiebreak = NULL,
    min_relevance: float = 1,
) -> Term:
    """Relevant documents within k, over all relevant documents."""
    return _recall(Documents(relevance, score, k, tiebreak, min_relevance))


@metric(low=0, high=1, better="higher")
def hit_rate_at_k(
    relevance: Relevance,
    score: DocumentScore,
    *,
    k: int | None = None,
    tiebreak: Tiebreak = NULL,
    min_relevance: float = 1,
) -> Term:
    """1 if a relevant document is within k, and otherwise 0. It is trec_eval's `success`."""
    return _hit_rate(Documents(relevance, score, k, tiebreak, min_relevance))


@metric(low=0, high=1, better="higher")
def r_precision(
    relevance: Relevance,
    score: DocumentScore,
    *,
    k: int | None = None,
    tiebreak: Tiebreak = NULL,
    min_relevance: float = 1,
) -> Term:
    """Precision at rank R, where R is the number of relevant documents."""
    r = Documents(relevance, score, k, tiebreak, min_relevance)
    return r.score(r.over_ranks(r.hit, ONE, r.rank <= r.order.total(r.hit)) / r.relevant)


@metric(low=0, high=1, better="higher")
def bpref(
    relevance: Relevance,
    score: DocumentScore,
    *,
    k: int | None = None,
    tiebreak: Tiebreak = NULL,
    min_relevance: float = 1,
) -> Term:
    """Binary preference: `1 - min(misses above it, R) / min(N, R)` per relevant document, over R.

    R documents are relevant, and N are misses: judged and not relevant. Unjudged ones do not count.
    """
    r = Documents(relevance, score, k, tiebreak, min_relevance)
    order, miss = r.order, when((r.grade >= 0) & ~r.is_hit, 1, 0)
    relevant, above, z = order.total(r.hit), order.above(miss), r.slot
    # A relevant document is equally likely to stand in each place among its tie's misses.
    places = order.tied(miss) + 1
    room = least(greatest(relevant - above, 0), z - 1)
    penalty = z * least(above, relevant) + room * (z - (room + 1) * 0.5)
    first_z_places = z - coalesce(penalty / least(order.total(miss), relevant), 0)
    value = _chance_within_k(r, places) * first_z_places * r.size / places
    return r.score(r.over_ranks(r.hit, value) / r.relevant)


def _chance_within_k(r: Documents, marked: Term) -> Term:
    """The chance that exactly `r.slot` of a tie's `marked` documents are within k."""
    order, z, size = r.order, r.slot, r.size
    inside = r.k - order.above(ONE)
    cut = present(r.k) & (inside < size) & (z <= inside) & (order.tied(r.hit) > 0)
    cut &= present(order.current)
    # Hypergeometric, as a product over the slots: those up to z are marked, and the rest not.
    unmarked, left = size - marked - (inside - z), size - z + 1
    taken = when(cut, ln((inside - z + 1) / z * greatest(marked - z + 1, 1) / left), 0)
    passed = when(cut, ln(greatest(unmarked, 1) / left), 0)
    log_chance = order.running(taken) + order.overall(passed) - order.running(passed)
    straddling = when((z <= marked) & (unmarked >= 0), exp(log_chance), 0)
    return when(cut, straddling, when(z.eq(marked), 1, 0))


@metric(low=0, high=1, better="higher")
def judged_at_k(
    relevance: Relevance, score: DocumentScore, *, k: int | None = None, tiebreak: Tiebreak = NULL
) -> Term:
    """Share of the retrieved documents within k that have a judgment."""
    r = Documents(relevance, score, k, tiebreak)
    judged = r.over_ranks(when(r.grade >= 0, 1, 0), ONE)
    return r.score(judged / least(r.retrieved, coalesce(r.k, INF)))


@metric(low=0, high=1, better="higher")
def rbp(
    relevance: Relevance,
    score: DocumentScore,
    *,
    k: int | None = None,
    tiebreak: Tiebreak = NULL,
    min_relevance: float = 1,
    persistence: float = 0.9,
) -> Term:
    """Rank-biased precision: `(1 - persistence) sum(persistence^(rank - 1))`.

    The sum is over relevant documents, where trec_eval scales graded judgments.
    """
    r = Documents(relevance, score, k, tiebreak, min_relevance)
    p = bounded(persistence, "persistence", "(0, 1)")
    return r.score((1 - p) * r.over_hits(exp((r.rank - 1) * ln(p))))


@metric(low=0, high=1, better="higher")
def list_ap(
    ranked: RankedItems,
    relevant: RelevantItems,
    *,
    k: int | None = None,
    denominator: Denominator = "relevant",
) -> Term:
    """`ap` of each row's ranked list. A repeated item keeps its place and earns nothing."""
    return _ap(Lists(ranked, relevant, k), denominator)


@metric(low=0, high=1, better="higher")
def list_ndcg(
    ranked: RankedItems,
    relevant: RelevantItems,
    *,
    k: int | None = None,
    grades: Grades = NULL,
    gain: Gain = "linear",
) -> Term:
    """`ndcg` of each row's ranked list.

    `grades` lists the grade of each item of `relevant`, in order. Without it, each has a gain of 1.
    """
    r = Lists(ranked, relevant, k)
    if grades is not NULL:
        return r.graded(grades, gain)
    choice(gain, "gain", "linear", "exponential")
    return r.score(r.over_hits(discount(r.rank)) / r.ideal_gain())


@metric(low=0, high=1, better="higher")
def list_reciprocal_rank(
    ranked: RankedItems, relevant: RelevantItems, *, k: int | None = None
) -> Term:
    """`reciprocal_rank` of each row's ranked list."""
    return _reciprocal_rank(Lists(ranked, relevant, k))


@metric(low=0, high=1, better="higher")
def list_precision_at_k(
    ranked: RankedItems, relevant: RelevantItems, *, k: int | None = None
) -> Term:
    """`precision_at_k` of each row's ranked list."""
    return _precision(Lists(ranked, relevant, k))


@metric(low=0, high=1, better="higher")
def list_recall_at_k(ranked: RankedItems, relevant: RelevantItems, *, k: int | None = None) -> Term:
    """`recall_at_k` of each row's ranked list."""
    return _recall(Lists(ranked, relevant, k))


@metric(low=0, high=1, better="higher")
def list_hit_rate_at_k(
    ranked: RankedItems, relevant: RelevantItems, *, k: int | None = None
) -> Term:
    """`hit_rate_at_k` of each row's ranked list."""
    return _hit_rate(Lists(ranked, relevant, k))
