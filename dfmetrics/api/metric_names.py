"""The names that people type for metrics: ours, the usual short ones, and scikit-learn's."""

from __future__ import annotations

import difflib
import re

from dfmetrics.formulas.metric import Metric
from dfmetrics.metrics.catalogue import METRICS

_OTHER_NAMES = {
    "accuracy": "acc accuracy_score",
    "ap": "map",
    "average_precision": "pr_auc prauc auprc aucpr auc_pr average_precision_score",
    "balanced_accuracy": "balanced_accuracy_score",
    "brier_score": "brier brier_score_loss",
    "cohen_kappa": "kappa cohen_kappa_score",
    "dcg": "dcg_score",
    "error_rate": "zero_one_loss",
    "explained_variance": "explained_variance_score",
    "f1_score": "f1",
    "fbeta_score": "fbeta",
    "fnr": "false_negative_rate miss_rate",
    "fpr": "false_positive_rate",
    "gamma_deviance": "mean_gamma_deviance",
    "hamming_loss": "hamming",
    "huber_loss": "huber",
    "jaccard_score": "jaccard iou",
    "ks_statistic": "ks",
    "log_loss": "logloss binary_cross_entropy",
    "mae": "mean_absolute_error",
    "mape": "mean_absolute_percentage_error",
    "mcc": "matthews_corrcoef",
    "median_ae": "median_absolute_error medae",
    "mse": "mean_squared_error",
    "msle": "mean_squared_log_error",
    "multiclass_log_loss": "mlogloss",
    "ndcg": "ndcg_score ndcg_cut",
    "pearson": "pearsonr pearson_r correlation corr",
    "pinball_loss": "pinball mean_pinball_loss",
    "poisson_deviance": "mean_poisson_deviance",
    "precision_score": "precision ppv",
    "quantile_loss": "mqloss",
    "r2": "r2_score r_squared",
    "r_precision": "rprec",
    "recall_score": "recall tpr sensitivity true_positive_rate",
    "recall_at_fpr": "tpr_at_fpr",
    "reciprocal_rank": "mrr rr recip_rank",
    "rmse": "root_mean_squared_error",
    "rmsle": "root_mean_squared_log_error",
    "roc_auc": "auc auroc rocauc auc_roc roc_auc_score",
    "spearman": "spearmanr spearman_r",
    "specificity": "tnr true_negative_rate",
    "top_k_accuracy": "top_k_accuracy_score",
    "tweedie_deviance": "mean_tweedie_deviance",
    "wape": "wmape",
}
_AVERAGES = [
    (a, s) for a in ("micro", "macro", "weighted", "samples") for s in ("precision", "recall", "f1")
]
ALIASES = {alias: name for name, others in _OTHER_NAMES.items() for alias in others.split()}
ALIASES |= {f"{score}_{average}": f"{average}_{score}" for average, score in _AVERAGES}
# What these mean before an @, as in P@10.
WITH_CUTOFF = {
    **dict.fromkeys(("p", "precision"), "precision_at_k"),
    **dict.fromkeys(("r", "recall"), "recall_at_k"),
    **dict.fromkeys(("hit_rate", "hr", "success"), "hit_rate_at_k"),
}


def metric_named(name: str, *, has_cutoff: bool = False) -> Metric:
    """In any letter case."""
    aliases, typed = ALIASES | (WITH_CUTOFF if has_cutoff else {}), name.lower()
    for candidate in (aliases.get(typed, typed), *[f"{typed}_at_k"] * has_cutoff):
        if candidate in METRICS:
            return METRICS[candidate]
    raise ValueError(f"dfmetrics: unknown metric {name!r}; {_remedy(typed)}")


def _remedy(typed: str) -> str:
    """Short names that differ in a letter, as fpr and fdr do, are unlike in meaning."""
    known = {name: name for name in METRICS} | ALIASES
    close = [name for name in known if sorted(name) == sorted(typed)]
    if len(typed) > 5:
        close += difflib.get_close_matches(typed, known, n=1, cutoff=0.92)
    close += [name for name in known if name == re.sub(r"(.)\1", r"\1", typed)]
    close += [name for name in METRICS if name.startswith(f"{typed}_")]
    return f"did you mean {known[close[0]]!r}?" if close else "`dfmetrics list` names them all"
