"""Each metric by other hands: scikit-learn, SciPy, or its definition by brute force.

An oracle gets arrays without NULLs, and gives None where the metric is undefined.
"""

import itertools
import math
from fractions import Fraction
from functools import partial

import numpy as np
from scipy import special, stats
from scipy.spatial import distance
from sklearn import metrics as sk

from dfmetrics.metrics.catalogue import FAMILY_OF


def mean(values, w):
    return np.average(values, weights=w)


def ratio(a, b):
    return a / b if b else None


def weighted(function, **fixed):
    return lambda y, p, w, **options: function(y, p, sample_weight=w, **fixed, **options)


def repeated_median(values, w):
    # The weights in the tests are whole numbers of tenths.
    return np.median(np.repeat(values, np.round(w * 10).astype(int)))


def percentage(reduce, size=lambda y, p: y):
    def oracle(y, p, w, skip_zeros=False):
        kept = size(y, p) != 0
        if not kept.any() or not (skip_zeros or kept.all()):
            return None
        return reduce((y - p)[kept] / size(y, p)[kept], w[kept])

    return oracle


def if_target_varies(function):
    return lambda y, p, w: function(y, p, sample_weight=w) if np.ptp(y) else None


def correlation(transform):
    def oracle(y, p, w):
        repeated = (np.repeat(x, np.round(w * 10).astype(int)) for x in (y, p))
        return stats.pearsonr(*map(transform, repeated))[0] if np.ptp(y) and np.ptp(p) else None

    return oracle


def quantile_loss(y, quantiles, w, levels):
    pairs = zip(quantiles.T, levels, strict=True)
    return np.mean([sk.mean_pinball_loss(y, q, sample_weight=w, alpha=level) for q, level in pairs])


REGRESSION = {
    "mae": weighted(sk.mean_absolute_error),
    "mse": weighted(sk.mean_squared_error),
    "rmse": weighted(sk.root_mean_squared_error),
    "r2": if_target_varies(sk.r2_score),
    "explained_variance": if_target_varies(sk.explained_variance_score),
    "bias": lambda y, p, w: mean(p - y, w),
    "max_error": lambda y, p, w: sk.max_error(y, p),
    "median_ae": lambda y, p, w: repeated_median(abs(y - p), w),
    "nmae": lambda y, p, w: ratio(mean(abs(y - p), w), abs(mean(y, w))),
    "wape": lambda y, p, w: ratio(w @ abs(y - p), w @ abs(y)),
    "mape": percentage(lambda e, w: mean(abs(e), w)),
    "mpe": percentage(mean),
    "median_ape": percentage(lambda e, w: repeated_median(abs(e), w)),
    "smape": percentage(lambda e, w: mean(abs(e), w), lambda y, p: (abs(y) + abs(p)) / 2),
    "msle": weighted(sk.mean_squared_log_error),
    "rmsle": weighted(sk.root_mean_squared_log_error),
    "pinball_loss": weighted(sk.mean_pinball_loss),
    "huber_loss": lambda y, p, w, delta=1.0: mean(special.huber(delta, y - p), w),
    "poisson_deviance": weighted(sk.mean_poisson_deviance),
    "gamma_deviance": weighted(sk.mean_gamma_deviance),
    "tweedie_deviance": weighted(sk.mean_tweedie_deviance),
    "pearson": correlation(lambda x: x),
    "spearman": correlation(stats.rankdata),
    "quantile_loss": quantile_loss,
    "wql": lambda y, q, w, levels: ratio(2 * quantile_loss(y, q, w, levels), mean(abs(y), w)),
    "crps": lambda y, samples, w: mean(
        [
            abs(x - a).mean() - abs(x - x[:, None]).mean() / 2
            for a, x in zip(y, samples, strict=True)
        ],
        w,
    ),
    "mase": lambda y, p, s, w: mean(abs(y - p) / s, w) if s.all() else None,
    "rmsse": lambda y, p, s, w: mean((y - p) ** 2 / s, w) ** 0.5 if s.all() else None,
    "relative_mae": lambda y, p, b, w: ratio(mean(abs(y - p), w), mean(abs(y - b), w)),
    "interval_coverage": lambda y, low, high, w: mean((low <= y) & (y <= high), w),
    # The interval score is the sum of its ends' pinball losses, scaled.
    "interval_score": lambda y, low, high, w, alpha=0.05: (
        2
        / alpha
        * sum(
            sk.mean_pinball_loss(y, end, sample_weight=w, alpha=level)
            for end, level in ((low, alpha / 2), (high, 1 - alpha / 2))
        )
    ),
}


def is_foreign(pos_label, *columns):
    labels = {label for column in columns for label in column}
    return len(labels) > 1 and pos_label not in labels


def binary(function):
    def oracle(y, p, w, pos_label=1, **options):
        if is_foreign(pos_label, y, p):
            return None
        value = function(y == pos_label, p == pos_label, w, **options)
        return None if isinstance(value, float) and math.isnan(value) else value

    return oracle


def cells(y, p, w):
    counts = sk.confusion_matrix(y, p, sample_weight=w, labels=[False, True]).ravel()
    return dict(zip(("tn", "fp", "fn", "tp"), map(float, counts), strict=True))


precision, recall, f1, fbeta = (
    weighted(f, zero_division=np.nan)
    for f in (sk.precision_score, sk.recall_score, sk.f1_score, sk.fbeta_score)
)
BINARY = {
    "precision_score": precision,
    "recall_score": recall,
    "f1_score": f1,
    "fbeta_score": lambda y, p, w, beta=1.0: fbeta(y, p, w, beta=beta),
    "jaccard_score": lambda y, p, w: weighted(sk.jaccard_score)(y, p, w) if any(y | p) else None,
    "specificity": lambda y, p, w: recall(~y, ~p, w),
    "npv": lambda y, p, w: precision(~y, ~p, w),
    "fpr": lambda y, p, w: 1 - recall(~y, ~p, w),
    "fnr": lambda y, p, w: 1 - recall(y, p, w),
    "confusion_counts": cells,
}


def positive_share(x, w, pos_label=1):
    return None if is_foreign(pos_label, x) else mean(x == pos_label, w)


def averaged(name, average):
    def oracle(y, p, w, labels=None):
        seen = {"precision": {*p}, "recall": {*y}, "f1": {*y, *p}}[name]
        divisor = {"micro": seen, "weighted": {*y}}.get(average)
        if labels and divisor and divisor.isdisjoint(labels):
            return None
        function = getattr(sk, f"{name}_score")
        return function(y, p, sample_weight=w, labels=labels, average=average, zero_division=0)

    return oracle


def kappa(y, p, w, weighting=None, labels=None):
    kept = np.isin(y, labels or y) & np.isin(p, labels or p)
    if len({*y[kept], *p[kept]}) < 2:
        return None
    return sk.cohen_kappa_score(y, p, sample_weight=w, weights=weighting, labels=labels)


LABELS = {
    "accuracy": weighted(sk.accuracy_score),
    "error_rate": weighted(sk.zero_one_loss),
    **{
        f"{average}_{name}": averaged(name, average)
        for average in ("micro", "macro", "weighted")
        for name in ("precision", "recall", "f1")
    },
    "balanced_accuracy": weighted(sk.balanced_accuracy_score),
    "mcc": lambda y, p, w: (
        sk.matthews_corrcoef(y, p, sample_weight=w) if len({*y}) > 1 < len({*p}) else None
    ),
    "cohen_kappa": kappa,
}


def scored(function, needs=()):
    def oracle(y, s, w, pos_label=1, **options):
        if is_foreign(pos_label, y):
            return None
        y = y == pos_label
        return function(y, s, w, **options) if {*needs} <= {*y} else None

    return oracle


def on_ranks(function):
    """scikit-learn refuses infinite scores, and only their order counts."""
    return lambda y, s, w, **options: function(y, stats.rankdata(s), w, **options)


def ks(y, s, w):
    fpr, tpr, _ = sk.roc_curve(y, s, sample_weight=w, drop_intermediate=False)
    return max(abs(tpr - fpr))


def thresholds(y, s, w):
    """Each score from the highest, with the exact tp, fp and fn of that threshold."""
    w = np.array([Fraction(each).limit_denominator(100) for each in w])
    return [
        (t, sum(w[y & (s >= t)]), sum(w[~y & (s >= t)]), sum(w[y & (s < t)]))
        for t in sorted({*s})[::-1]
    ]


def exact(number):
    return Fraction(str(number))


def best_threshold(y, s, w, beta=1, fp_cost=None, fn_cost=None):
    cuts, b = thresholds(y, s, w), exact(beta) ** 2
    if fp_cost is None and fn_cost is None:
        return max(cuts, key=lambda c: (1 + b) * c[1] / ((1 + b) * c[1] + c[2] + b * c[3]))[0]
    nothing = (math.inf, 0, 0, cuts[-1][1])
    return min(
        [nothing, *cuts], key=lambda c: exact(fp_cost or 1) * c[2] + exact(fn_cost or 1) * c[3]
    )[0]


def operating_point(y, s, w, min_precision=None, min_recall=None):
    points = [(tp / (tp + fp), tp / (tp + fn)) for _, tp, fp, fn in thresholds(y, s, w)]
    if min_recall is None:
        return float(max((r for p, r in points if p >= exact(min_precision)), default=0))
    return float(max(p for p, r in points if r >= exact(min_recall)))


def lift(y, s, w, fraction=0.1):
    """The gains curve, read off by linear interpolation."""
    rows, found = zip((0, 0), *((tp + fp, tp) for _, tp, fp, _ in thresholds(y, s, w)), strict=True)
    rows, found = np.array(rows, float), np.array(found, float)
    return np.interp(fraction, rows / rows[-1], found / found[-1]) / fraction


def ece(y, s, w, bins=10):
    places = np.array([max(math.ceil(exact(p) * bins), 1) for p in s])
    gaps = (
        w[at].sum() * abs(mean(y[at], w[at]) - mean(s[at], w[at]))
        for b in {*places}
        for at in [places == b]
    )
    return sum(gaps) / w.sum()


def recall_at_fpr(y, s, w, max_fpr=0.01):
    *_, (_, positives, negatives, _) = cuts = thresholds(y, s, w)
    return float(
        max((tp for _, tp, fp, _ in cuts if fp <= exact(max_fpr) * negatives), default=0)
        / positives
    )


auc = on_ranks(weighted(sk.roc_auc_score))
SCORES = {
    "roc_auc": scored(auc, (True, False)),
    "recall_at_fpr": scored(recall_at_fpr, (True, False)),
    "gini": scored(lambda y, s, w: 2 * auc(y, s, w) - 1, (True, False)),
    "ks_statistic": scored(on_ranks(ks), (True, False)),
    "average_precision": scored(on_ranks(weighted(sk.average_precision_score)), (True,)),
    "lift": scored(lift, (True,)),
    "recall_at_precision": scored(partial(operating_point, min_precision=0.9), (True,)),
    "precision_at_recall": scored(partial(operating_point, min_recall=0.9), (True,)),
    "best_threshold": scored(best_threshold, (True,)),
    "log_loss": scored(weighted(sk.log_loss, labels=[False, True])),
    "brier_score": scored(weighted(sk.brier_score_loss, pos_label=True)),
    "ece": scored(ece),
}


def by_place(function):
    def oracle(y, p, w, labels=None, **options):
        places = np.array([labels.index(each) for each in y] if labels else y, int)
        return function(places, np.stack(p), w, labels, **options)

    return oracle


def one_against_rest(y, p, w, labels):
    if len({*y}) > 1:
        return sum(auc(y == c, p[:, c], w) for c in {*y}) / len({*y})


PROBABILITIES = {
    "multiclass_log_loss": lambda y, p, w, _: sk.log_loss(
        y, p, sample_weight=w, labels=range(p.shape[1])
    ),
    "top_k_accuracy": lambda y, p, w, _, k=2: sk.top_k_accuracy_score(
        y, p, k=k, sample_weight=w, labels=range(p.shape[1])
    ),
    "roc_auc_ovr": one_against_rest,
}


def of_one_order(name, ranked, judged, k=None, min_relevance=1, **options):
    """A ranking metric as a textbook has it. Grades are in rank order, with -1 for unjudged."""
    top = ranked[:k]
    ranks = [rank for rank, grade in enumerate(top, 1) if grade >= min_relevance]
    relevant = sum(grade >= min_relevance for grade in judged)
    misses = sum(0 <= grade < min_relevance for grade in judged)

    def dcg(grades):
        gains = [2**g - 1 if options.get("gain") == "exponential" else g for g in grades]
        return sum(max(gain, 0) / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))

    def preference(rank):
        above = sum(0 <= grade < min_relevance for grade in top[:rank])
        return 1 - (min(above, relevant) / min(misses, relevant) if above else 0)

    size = min(k or relevant, relevant) if options.get("denominator") == "min_k" else relevant
    p = options.get("persistence", 0.9)
    numerator, denominator = {
        "ap": lambda: (sum(n / rank for n, rank in enumerate(ranks, 1)), size),
        "dcg": lambda: (dcg(top), 1),
        "ndcg": lambda: (dcg(top), dcg(sorted(judged, reverse=True)[:k])),
        "reciprocal_rank": lambda: (1, min(ranks, default=0)),
        "precision_at_k": lambda: (len(ranks), k or len(top)),
        "recall_at_k": lambda: (len(ranks), relevant),
        "hit_rate_at_k": lambda: (bool(ranks), 1),
        "r_precision": lambda: (sum(rank <= relevant for rank in ranks), relevant),
        "bpref": lambda: (sum(map(preference, ranks)), relevant),
        "judged_at_k": lambda: (sum(grade >= 0 for grade in top), len(top)),
        "rbp": lambda: (sum((1 - p) * p ** (rank - 1) for rank in ranks), 1),
    }[name]()
    return numerator / denominator if denominator else 0.0


def over_all_orders(name, relevance, score, tiebreak, **options):
    grades = [-1 if grade is None else grade for grade in relevance]
    ids = [(each is not None, each) for each in tiebreak or [0] * len(score)]
    keys = zip(score, ids, grades, strict=True)
    retrieved = sorted((key for key in keys if key[0] is not None), reverse=True)
    ties = [[row[2] for row in tie] for _, tie in itertools.groupby(retrieved, lambda row: row[:2])]
    # Orders that differ only among equal grades are equally many, so one of each is enough.
    orders = itertools.product(*({*itertools.permutations(tie)} for tie in ties))
    return np.mean([of_one_order(name, [*itertools.chain(*o)], grades, **options) for o in orders])


def of_lists(name, ranked, relevant, **options):
    relevant = {*relevant} - {None}
    grades = [int(x in relevant and x not in ranked[:i]) for i, x in enumerate(ranked)]
    return of_one_order(name, grades, [1] * len(relevant), **options)


def graded_list(ranked, relevant, grades=None, **options):
    if grades is None:
        return of_lists("ndcg", ranked, relevant, **options)
    grade_of = dict(zip(relevant, grades, strict=True))
    found = [0 if x in ranked[:i] else grade_of.get(x, 0) for i, x in enumerate(ranked)]
    return of_one_order("ndcg", found, grades, **options)


def multilabel(name, y, p, w, labels=None):
    """By scikit-learn, on indicator matrices. A spare class keeps them from looking binary."""
    classes = labels or sorted({label for row in (*y, *p) for label in row})
    y, p = (np.array([[c in row for c in [*classes, None, None]] for row in x]) for x in (y, p))
    average, _, score = name.partition("_")
    if name == "hamming_loss":
        return ratio(sk.hamming_loss(y, p, sample_weight=w) * (len(classes) + 2), len(classes))
    if name in ("accuracy", "error_rate"):
        return LABELS[name](y, p, w)
    of_micro = {"precision": p, "recall": y}.get(score, y | p)
    if not {"micro": of_micro.any(), "weighted": y.any(), "macro": classes}.get(average, True):
        return None
    options = {"average": average, "sample_weight": w, "zero_division": 0}
    return getattr(sk, f"{score}_score")(y, p, labels=list(range(len(classes))) or [0], **options)


LISTED = ("ap", "ndcg", "reciprocal_rank", "precision_at_k", "recall_at_k", "hit_rate_at_k")
RANKING = {
    name: partial(over_all_orders, name)
    for name in (*LISTED, "dcg", "r_precision", "bpref", "judged_at_k", "rbp")
}
PER_ROW = {
    **{f"list_{name}": partial(of_lists, name) for name in LISTED},
    "list_ndcg": graded_list,
    "euclidean_distance": distance.euclidean,
    "manhattan_distance": distance.cityblock,
    "dot_product": np.dot,
    "cosine_similarity": lambda a, b: 1 - distance.cosine(a, b) if any(a) and any(b) else None,
}
AGGREGATE = {
    **REGRESSION,
    **{name: binary(oracle) for name, oracle in BINARY.items()},
    **LABELS,
    "selection_rate": positive_share,
    "prevalence": positive_share,
    **SCORES,
    **{name: by_place(oracle) for name, oracle in PROBABILITIES.items()},
}


def has_nan(values):
    flat = (x for value in values for x in (value if isinstance(value, list) else [value]))
    return any(isinstance(x, float) and math.isnan(x) for x in flat)


def expected(call, group):
    """The rules for NULL, NaN and weights, and then the oracle."""
    names = call.metric.columns + list(call.optional(group))
    rows = group.select(names).rows()
    if call.name in PER_ROW:
        (row,) = rows
        if None in row or (FAMILY_OF[call.metric] == "vectors" and None in row[0] + row[1]):
            return None
        return math.nan if has_nan(row) else PER_ROW[call.name](*row, **call.options)
    if call.name in RANKING:
        rows = [r for r in rows if r[:2] != (None, None)]
    else:
        rows = [row if "weight" in names else (*row, 1.0) for row in rows]
        rows = [row for row in rows if None not in row and row[-1] != 0]
    if call.name == "cohen_kappa" and "labels" in call.options:
        rows = [row for row in rows if {*row[:2]} <= {*call.options["labels"]}]
    if not rows:
        return None
    if any(map(has_nan, rows)):
        nan = math.nan
        return dict.fromkeys(("tp", "fp", "fn", "tn"), nan) if "counts" in call.name else nan
    columns = list(zip(*rows, strict=True))
    if call.name in RANKING:
        return RANKING[call.name](*[*columns, None][:3], **call.options)
    if isinstance(columns[0][0], list):
        return multilabel(call.name, *columns[:2], np.array(columns[2], float), **call.options)
    arrays = [np.array(values) for values in columns]
    if FAMILY_OF[call.metric] in ("regression", "forecasts"):
        arrays = [array.astype(float) for array in arrays]
    return AGGREGATE[call.name](*arrays[:-1], arrays[-1].astype(float), **call.options)
