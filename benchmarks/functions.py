"""Each peer library's spelling of our metrics."""

from functools import partial

import numpy as np
import polarbearings as pb
import polars as pl
import polars_ds as pds
from rapidstats import metrics as rs
from sklearn import metrics as sk


def spelled(module, alike, **renamed):
    names = {name: name for name in alike.split()} | renamed
    return {ours: getattr(module, theirs) for ours, theirs in names.items()}


def _wide(function):
    """Vectors in Float64, as we compute."""
    return lambda a, b: function(*(pl.col(v).cast(pl.Array(pl.Float64, 384)) for v in (a, b)))


# These two take column names, and give Polars expressions.
POLARBEARINGS = spelled(
    pb,
    "mae mse rmse mape smape max_error huber_loss roc_auc average_precision log_loss brier_score "
    "f1_score fbeta_score specificity jaccard_score accuracy balanced_accuracy",
    r2="r2_score",
    msle="mean_squared_log_error",
    rmsle="root_mean_squared_log_error",
    median_ae="median_absolute_error",
    explained_variance="explained_variance_score",
    pinball_loss="mean_pinball_loss",
    poisson_deviance="mean_poisson_deviance",
    gamma_deviance="mean_gamma_deviance",
    tweedie_deviance="mean_tweedie_deviance",
    precision_score="precision",
    recall_score="recall",
    mcc="matthews_corrcoef",
    cohen_kappa="cohens_kappa",
    ece="expected_calibration_error",
    dcg="dcg_score",
    ndcg="ndcg_score",
) | {
    "gini": lambda y, s: 2 * pb.roc_auc(y, s) - 1,
    "fpr": lambda y, p: 1 - pb.specificity(y, p),
    "fnr": lambda y, p: 1 - pb.recall(y, p),
    "npv": lambda y, p: pb.precision(1 - pl.col(y), 1 - pl.col(p)),
    "confusion_counts": lambda y, p: pl.struct(
        pb.confusion_matrix(y, p).struct.field("tp", "fp", "fn", "tn")
    ),
}
POLARS_DS = spelled(
    pds,
    "",
    mae="query_l1",
    mse="query_l2",
    max_error="query_l_inf",
    **{name: f"query_{name}" for name in ("r2", "mape", "smape", "msle", "log_loss", "roc_auc")},
) | {
    "rmse": lambda y, p: pds.query_l2(y, p).sqrt(),
    "wape": partial(pds.query_mape, weighted=True),
    "average_precision": lambda y, s: pds.query_binary_metrics(y, s).struct["avg_precision"],
    "multiclass_log_loss": pds.query_cat_cross_entropy,
    "roc_auc_ovr": partial(pds.query_multi_roc_auc, n_classes=5, strategy="macro"),
    "dot_product": _wide(pds.arr_dot),
    "manhattan_distance": _wide(pds.arr_l1_dist),
    "euclidean_distance": _wide(lambda a, b: pds.arr_sql2_dist(a, b).sqrt()),
}
POLARS = {"pearson": pl.corr, "spearman": partial(pl.corr, method="spearman")}
# What polarbearings has for two classes only.
TWO_CLASSES = {"accuracy", "balanced_accuracy", "mcc", "cohen_kappa"}


def _from_confusion(*fields):
    def function(y, p, **options):
        counts = rs.confusion_matrix(y, p, **options)
        return [getattr(counts, field) for field in fields]

    return function


def _report(y, p):
    report = sk.classification_report(y, p, output_dict=True, zero_division=0)
    return [(int(name), *row.values()) for name, row in report.items() if name.isdigit()]


# The rest take one group's arrays.
RAPIDSTATS = spelled(
    rs,
    "roc_auc average_precision r2",
    mse="mean_squared_error",
    rmse="root_mean_squared_error",
    brier_score="brier_loss",
    ks_statistic="max_ks",
) | {
    "precision_score": _from_confusion("precision"),
    "recall_score": _from_confusion("tpr"),
    "f1_score": _from_confusion("fbeta"),
    "fbeta_score": _from_confusion("fbeta"),
    "jaccard_score": _from_confusion("threat_score"),
    "specificity": _from_confusion("tnr"),
    "confusion_counts": _from_confusion("tp", "fp", "fn", "tn"),
    **{name: _from_confusion(name) for name in ("npv", "fpr", "fnr")},
}
SCIKIT_LEARN = spelled(
    sk,
    "max_error log_loss precision_score recall_score f1_score fbeta_score jaccard_score",
    mae="mean_absolute_error",
    mse="mean_squared_error",
    rmse="root_mean_squared_error",
    mape="mean_absolute_percentage_error",
    msle="mean_squared_log_error",
    rmsle="root_mean_squared_log_error",
    median_ae="median_absolute_error",
    error_rate="zero_one_loss",
    mcc="matthews_corrcoef",
    brier_score="brier_score_loss",
    multiclass_log_loss="log_loss",
    **{
        name: f"mean_{name}"
        for name in ("pinball_loss", "poisson_deviance", "gamma_deviance", "tweedie_deviance")
    },
    **{
        name: f"{name}_score"
        for name in (
            *("r2", "explained_variance", "accuracy", "balanced_accuracy", "cohen_kappa"),
            *("roc_auc", "average_precision", "top_k_accuracy"),
        )
    },
) | {
    "roc_auc_ovr": partial(sk.roc_auc_score, multi_class="ovr"),
    "classification_report": _report,
    "hamming_loss": sk.hamming_loss,
    **{
        f"samples_{name}": partial(getattr(sk, f"{name}_score"), average="samples", zero_division=0)
        for name in ("precision", "recall", "f1", "jaccard")
    },
    **{
        f"{average}_{name}": partial(getattr(sk, f"{name}_score"), average=average)
        for average in ("micro", "macro", "weighted")
        for name in ("precision", "recall", "f1")
    },
}


def _on_curve(pick):
    """`pick` gets precision, recall and the scores, from the highest. The scores do not tie."""

    def function(y, s):
        order = np.argsort(-s)
        tp = y[order].cumsum()
        return pick(tp / np.arange(1, len(y) + 1), tp / tp[-1], s[order])

    return function


def _best_f1(precision, recall, scores):
    f1 = np.nan_to_num(precision * recall / (precision + recall))
    return scores[np.argmax(f1 >= f1.max() - 1e-13)]


def _lift(_, recall, scores):
    return np.interp(0.1 * len(scores), np.arange(len(scores) + 1), np.append(0, recall)) / 0.1


def _in_blocks(function):
    """Vectors in Float64, a cache-sized block at a time."""
    return lambda a, b: np.concatenate(
        [
            function(a[i : i + 256].astype(float), b[i : i + 256].astype(float))
            for i in range(0, len(a), 256)
        ]
    )


def _rbp(relevance, score, k):
    return 0.1 * (relevance[np.argsort(-score)[:k]] > 0) @ 0.9 ** np.arange(k)


def _recall_at_fpr(y, s):
    ranked = y[np.argsort(-s)]
    tp, fp = ranked.cumsum(), (1 - ranked).cumsum()
    return tp[fp <= 0.01 * fp[-1] + 1e-9].max(initial=0) / tp[-1]


def _quantile_loss(y, quantiles, levels):
    errors = quantiles - y[:, None]
    return np.mean(errors * ((errors > 0) - np.asarray(levels)))


def _crps(y, samples):
    size = samples.shape[1]
    return 2 * _quantile_loss(y, np.sort(samples), (np.arange(size) + 0.5) / size)


# Formulas for what no library above has.
NUMPY = {
    "bias": lambda y, p: np.mean(p - y),
    "nmae": lambda y, p: np.mean(abs(y - p)) / abs(np.mean(y)),
    "mpe": lambda y, p: np.mean((y - p) / y),
    "median_ape": lambda y, p: np.median(abs((y - p) / y)),
    "mase": lambda y, p, scale: np.mean(abs(y - p) / scale),
    "rmsse": lambda y, p, scale: np.mean((y - p) ** 2 / scale) ** 0.5,
    "relative_mae": lambda y, p, base: np.sum(abs(y - p)) / np.sum(abs(y - base)),
    "interval_coverage": lambda y, low, high: np.mean((low <= y) & (y <= high)),
    "interval_score": lambda y, low, high: np.mean(high - low + 40 * abs(y - y.clip(low, high))),
    "quantile_loss": _quantile_loss,
    "wql": lambda y, quantiles, levels: 2 * _quantile_loss(y, quantiles, levels) / abs(y).mean(),
    "crps": _crps,
    "selection_rate": np.mean,
    "prevalence": np.mean,
    "recall_at_fpr": _recall_at_fpr,
    "lift": _on_curve(_lift),
    "recall_at_precision": _on_curve(lambda p, r, _: r[p >= 0.9].max(initial=0)),
    "precision_at_recall": _on_curve(lambda p, r, _: p[r >= 0.9].max(initial=0)),
    "best_threshold": _on_curve(_best_f1),
    "judged_at_k": lambda relevance, score, k: np.mean(relevance[np.argsort(-score)[:k]] >= 0),
    "rbp": _rbp,
    "dot_product": _in_blocks(np.vecdot),
    "manhattan_distance": _in_blocks(lambda a, b: abs(a - b).sum(1)),
    "euclidean_distance": _in_blocks(lambda a, b: np.sqrt(np.vecdot(d := a - b, d))),
    "cosine_similarity": _in_blocks(
        lambda a, b: np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b))
    ),
}

CLICKHOUSE = {
    "roc_auc": "arrayROCAUC(groupArray(y_score), groupArray(y_true))",
    "average_precision": "arrayAUCPR(groupArray(y_score), groupArray(y_true))",
    "ks_statistic": "kolmogorovSmirnovTest('two-sided', 'asymptotic')(y_score, y_true).1",
}
DUCKDB = {
    "euclidean_distance": "array_distance",
    "dot_product": "array_inner_product",
    "cosine_similarity": "array_cosine_similarity",
}
# By our title, as the cut-off is part of a measure's name. The list forms share them.
PYTREC_EVAL = {
    "ap": "map",
    "ndcg@10": "ndcg_cut_10",
    "reciprocal_rank": "recip_rank",
    "precision_at_k@10": "P_10",
    "recall_at_k@10": "recall_10",
    "hit_rate_at_k@10": "success_10",
    "r_precision": "Rprec",
    "bpref": "bpref",
}
RANX = {
    "ap": "map",
    "dcg@10": "dcg@10",
    "ndcg@10": "ndcg@10",
    "reciprocal_rank": "mrr",
    "precision_at_k@10": "precision@10",
    "recall_at_k@10": "recall@10",
    "hit_rate_at_k@10": "hit_rate@10",
    "r_precision": "r-precision",
}
