# Written by `python -m docs.generate`. Edit the formulas, not this file.
from collections.abc import Iterable, Sequence
from typing import Literal, Optional

import polars as pl

from dfmetrics import define as define
from dfmetrics.api.compare import compare as compare
from dfmetrics.api.drift import drift as drift
from dfmetrics.api.evaluate import evaluate as evaluate
from dfmetrics.api.failures import disparity as disparity
from dfmetrics.api.failures import find_slices as find_slices
from dfmetrics.api.live import table as table
from dfmetrics.api.over_time import rollup as rollup
from dfmetrics.api.over_time import summarize as summarize
from dfmetrics.api.register import macro_sql as macro_sql
from dfmetrics.api.register import register as register
from dfmetrics.api.run_files import read_qrels as read_qrels
from dfmetrics.api.run_files import read_run as read_run
from dfmetrics.api.runs import compare_runs as compare_runs
from dfmetrics.api.runs import evaluate_run as evaluate_run
from dfmetrics.api.tables import calibration_curve as calibration_curve
from dfmetrics.api.tables import classification_report as classification_report
from dfmetrics.api.tables import confusion_matrix as confusion_matrix
from dfmetrics.api.tables import pr_curve as pr_curve
from dfmetrics.api.tables import roc_curve as roc_curve
from dfmetrics.api.tables import threshold_table as threshold_table
from dfmetrics.api.to_sql import to_sql as to_sql
from dfmetrics.hints import sql as sql
from dfmetrics.page import Report as Report
from dfmetrics.page import report as report

__version__: str

def mae(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean absolute error: `mean(|y_true - y_pred|)`.
    """
def mse(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean squared error: `mean((y_true - y_pred)^2)`.
    """
def rmse(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Root mean squared error: `sqrt(mean((y_true - y_pred)^2))`.
    """
def r2(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Coefficient of determination: `1 - mse / variance(y_true)`.

    NULL for a constant target, where scikit-learn gives 0 or 1.
    """
def explained_variance(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """R² that forgives a constant offset: `1 - variance(y_true - y_pred) / variance(y_true)`.

    NULL for a constant target, where scikit-learn gives 0 or 1.
    """
def bias(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean error, positive when predictions are too high: `mean(y_pred - y_true)`.
    """
def max_error(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Largest absolute error: `max(|y_true - y_pred|)`.

    A weight matters only where it is zero, which drops the row.
    """
def median_ae(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Median absolute error: `median(|y_true - y_pred|)`.

    Where the weight splits evenly between two errors, it is their mean.
    """
def nmae(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """MAE as a fraction of the mean target: `mae / |mean(y_true)|`.

    NULL if the mean target is 0.
    """
def wape(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Weighted absolute percentage error, as a fraction: `sum(|y_true - y_pred|) / sum(|y_true|)`.

    NULL if every target is 0.
    """
def mape(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, skip_zeros: bool = False) -> pl.Expr:
    """Mean absolute percentage error, as a fraction: `mean(|y_true - y_pred| / |y_true|)`.

    NULL if a target is 0, where scikit-learn divides by 2e-16. `skip_zeros` leaves those rows out.
    """
def mpe(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, skip_zeros: bool = False) -> pl.Expr:
    """Mean percentage error, as a fraction: `mean((y_true - y_pred) / y_true)`.

    NULL if a target is 0. `skip_zeros` leaves those rows out.
    """
def median_ape(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, skip_zeros: bool = False) -> pl.Expr:
    """Median absolute percentage error, as a fraction: `median(|y_true - y_pred| / |y_true|)`.

    NULL if a target is 0. `skip_zeros` leaves those rows out.
    """
def smape(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, skip_zeros: bool = False) -> pl.Expr:
    """Symmetric MAPE, as a fraction: `mean(2 |y_true - y_pred| / (|y_true| + |y_pred|))`.

    NULL if a target and its prediction are both 0. `skip_zeros` leaves those rows out.
    """
def msle(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean squared logarithmic error: `mean((ln(1 + y_true) - ln(1 + y_pred))^2)`.

    Values must be above -1.
    """
def rmsle(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Root mean squared logarithmic error: `sqrt(msle)`.

    Values must be above -1.
    """
def pinball_loss(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, alpha: float = 0.5) -> pl.Expr:
    """Loss of a predicted `alpha` quantile: `mean(max(alpha e, (alpha - 1) e))`.

    Here `e = y_true - y_pred`.
    """
def huber_loss(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, delta: float = 1.0) -> pl.Expr:
    """Huber loss: the mean of `e^2 / 2` up to `|e| = delta`, and `delta (|e| - delta / 2)` beyond.

    Here `e = y_true - y_pred`.
    """
def poisson_deviance(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean Poisson deviance: `2 mean(y_true ln(y_true / y_pred) - y_true + y_pred)`.

    Targets must not be negative, and predictions must be positive.
    """
def gamma_deviance(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean gamma deviance: `2 mean(ln(y_pred / y_true) + y_true / y_pred - 1)`.

    Targets and predictions must be positive.
    """
def tweedie_deviance(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, power: float = 0.0) -> pl.Expr:
    """Mean Tweedie deviance: MSE at `power` 0, Poisson deviance at 1 and gamma deviance at 2.

    At another power q it is `2 mean(max(y, 0)^(2-q) / ((1-q)(2-q)) - y p^(1-q) / (1-q) +
    p^(2-q) / (2-q))`. Predictions p must be positive unless q is 0. Targets y must not be negative
    from q = 1, and must be positive from q = 2. There is no deviance between 0 and 1.
    """
def pearson(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Pearson's correlation: `covariance(y_true, y_pred) / (sd(y_true) sd(y_pred))`.

    NULL if either column is constant.
    """
def spearman(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Spearman's correlation: Pearson's, of the ranks. Tied values share their mean rank.

    NULL if either column is constant.
    """
def mase(y_true: str | pl.Expr, y_pred: str | pl.Expr, scale: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean absolute scaled error: `mean(|y_true - y_pred| / scale)`.

    `scale` is the MAE of a naive forecast on the training part of the row's series. A report
    works it out from `history`. NULL if a scale is 0.
    """
def rmsse(y_true: str | pl.Expr, y_pred: str | pl.Expr, scale: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Root mean squared scaled error: `sqrt(mean((y_true - y_pred)^2 / scale))`.

    `scale` is the MSE, not the RMSE, of a naive forecast on the training part of the row's series.
    A report works it out from `history`. NULL if a scale is 0.
    """
def relative_mae(y_true: str | pl.Expr, y_pred: str | pl.Expr, y_baseline: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """MAE as a multiple of a baseline's: `mae(y_true, y_pred) / mae(y_true, y_baseline)`.

    NULL if the baseline makes no error.
    """
def interval_coverage(y_true: str | pl.Expr, lower: str | pl.Expr, upper: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Share of targets inside their interval: `mean(lower <= y_true <= upper)`.
    """
def interval_score(y_true: str | pl.Expr, lower: str | pl.Expr, upper: str | pl.Expr, *, weight: str | pl.Expr | None = None, alpha: float = 0.05) -> pl.Expr:
    """Winkler score of a `1 - alpha` interval: `mean(upper - lower + 2 miss / alpha)`.

    `miss` is how far the target lies below `lower` or above `upper`.
    """
def quantile_loss(y_true: str | pl.Expr, y_quantiles: str | pl.Expr, *, weight: str | pl.Expr | None = None, levels: Sequence[float]) -> pl.Expr:
    """Pinball loss of several predicted quantiles, averaged over their `levels` and the rows.

    `y_quantiles` lists a row's quantiles in the order of `levels`.
    """
def wql(y_true: str | pl.Expr, y_quantiles: str | pl.Expr, *, weight: str | pl.Expr | None = None, levels: Sequence[float]) -> pl.Expr:
    """Weighted quantile loss: `2 quantile_loss / mean(|y_true|)`. At the median alone it is WAPE.

    NULL if every target is 0.
    """
def crps(y_true: str | pl.Expr, y_samples: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Continuous ranked probability score: `mean(|x - y_true|) - mean(|x - x'|) / 2`, averaged.

    x and x' each run over all of a row's samples, whose number may differ between rows.
    """
def precision_score(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Share of predicted positives that are right: `tp / (tp + fp)`.

    NULL if nothing is predicted positive, where scikit-learn gives 0.
    """
def recall_score(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Share of positives that are found: `tp / (tp + fn)`.

    NULL if there are no positives, where scikit-learn gives 0.
    """
def f1_score(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Harmonic mean of precision and recall: `2 tp / (2 tp + fp + fn)`.

    NULL if neither column holds a positive, where scikit-learn gives 0.
    """
def fbeta_score(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None, beta: float = 1.0) -> pl.Expr:
    """F-beta score: `(1 + beta^2) tp / ((1 + beta^2) tp + beta^2 fn + fp)`.

    Recall counts `beta` times as much as precision. NULL if neither column holds a positive,
    where scikit-learn gives 0.
    """
def jaccard_score(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Overlap of actual and predicted positives: `tp / (tp + fp + fn)`.

    NULL if neither column holds a positive, where scikit-learn gives 0.
    """
def specificity(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Share of negatives that are predicted negative: `tn / (tn + fp)`.

    NULL if there are no negatives.
    """
def npv(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Negative predictive value: `tn / (tn + fn)`.

    NULL if nothing is predicted negative.
    """
def fpr(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """False positive rate: `fp / (fp + tn)`.

    NULL if there are no negatives.
    """
def fnr(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """False negative rate: `fn / (fn + tp)`.

    NULL if there are no positives.
    """
def selection_rate(y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Share of rows that are predicted positive. It needs no truth.
    """
def prevalence(y_true: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Share of rows that are positive.
    """
def confusion_counts(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """The confusion matrix, as a struct of `tp`, `fp`, `fn` and `tn`.

    Each is a Float64: a number of rows, or their weight.
    """
def accuracy(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Share of predictions that are right: `mean(y_true = y_pred)`.

    Given lists of labels it is subset accuracy: a row is right if its two sets are equal.
    """
def error_rate(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Share of predictions that are wrong: `mean(y_true <> y_pred)`.
    """
def micro_precision(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Precision of all classes pooled: `hits / predicted`.

    It equals accuracy unless `labels` leaves classes out. NULL if no listed class is predicted.
    """
def micro_recall(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Recall of all classes pooled: `hits / actual`.

    It equals accuracy unless `labels` leaves classes out. NULL if no listed class is in `y_true`.
    """
def micro_f1(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """F1 of all classes pooled: `2 hits / (actual + predicted)`.

    It equals accuracy unless `labels` leaves classes out. NULL if no listed class occurs.
    """
def macro_precision(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Mean of each class's precision, `hits / predicted`.

    The classes are `labels`, or else those in either column. An undefined class counts as 0.
    """
def macro_recall(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Mean of each class's recall, `hits / actual`.

    The classes are `labels`, or else those in either column. An undefined class counts as 0.
    """
def macro_f1(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Mean of each class's F1, `2 hits / (actual + predicted)`.

    The classes are `labels`, or else those in either column. An undefined class counts as 0.
    """
def weighted_precision(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Mean of each class's precision, `hits / predicted`, weighted by `actual`.

    An undefined class counts as 0. NULL if no class of `labels` is in `y_true`.
    """
def weighted_recall(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Mean of each class's recall, `hits / actual`, weighted by `actual`.

    An undefined class counts as 0. NULL if no class of `labels` is in `y_true`.
    """
def weighted_f1(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Mean of each class's F1, `2 hits / (actual + predicted)`, weighted by `actual`.

    An undefined class counts as 0. NULL if no class of `labels` is in `y_true`.
    """
def balanced_accuracy(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean recall, `hits / actual`, of the classes in `y_true`.
    """
def mcc(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Matthews correlation of the actual and the predicted class.

    It is `(n sum(hits) - sum(actual predicted)) / sqrt((n^2 - sum(actual^2)) (n^2 -
    sum(predicted^2)))`. NULL if either column holds one class, where scikit-learn gives 0.
    """
def cohen_kappa(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, weighting: Optional[Literal['linear', 'quadratic']] = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Agreement beyond chance: `1 - observed disagreement / disagreement expected by chance`.

    With `weighting`, a miss costs its distance in places, or the square of it. Places follow
    `labels`, or else the group's classes in the order of their numbers or their Enum: other text
    needs `labels`. Rows with a class outside `labels` are left out. NULL if only one class occurs.
    """
def hamming_loss(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Share of the decisions, one for each row and class, that are wrong.

    The classes are `labels`, or else those in the group's lists. An interval needs `labels`.
    """
def samples_precision(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean over the rows of the share of a row's predicted labels that are right.

    A row where it is undefined counts as 0, as in scikit-learn.
    """
def samples_recall(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean over the rows of the share of a row's labels that are predicted.

    A row where it is undefined counts as 0, as in scikit-learn.
    """
def samples_f1(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean over the rows of a row's F1, `2 |both| / (|y_true| + |y_pred|)`.

    A row where it is undefined counts as 0, as in scikit-learn.
    """
def samples_jaccard(y_true: str | pl.Expr, y_pred: str | pl.Expr, *, weight: str | pl.Expr | None = None) -> pl.Expr:
    """Mean over the rows of the overlap of a row's two sets, `|both| / |either|`.

    A row where it is undefined counts as 0, as in scikit-learn.
    """
def roc_auc(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None, max_fpr: float | None = None) -> pl.Expr:
    """Area under the ROC curve: the chance that a positive outscores a negative.

    A tie counts half. NULL if only one class occurs. With `max_fpr` it is the area up to that
    false positive rate, scaled as by McClish so that chance is 0.5. That has no interval.
    """
def gini(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Gini coefficient of a score: `2 roc_auc - 1`.

    NULL if only one class occurs.
    """
def average_precision(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Area under the precision-recall steps: the mean precision at each positive's score.

    NULL if there are no positives, where scikit-learn gives 0.
    """
def ks_statistic(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Kolmogorov-Smirnov distance between the classes' scores: `max(|tpr - fpr|)`.

    NULL if only one class occurs.
    """
def lift(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None, fraction: float = 0.1) -> pl.Expr:
    """Share of positives in the top `fraction` of rows, over their share in all rows.

    A row or a tie that straddles the cut counts in proportion. NULL if there are no positives.
    """
def recall_at_precision(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None, min_precision: float = 0.9) -> pl.Expr:
    """Highest recall of a threshold whose precision is at least `min_precision`.

    It is 0 if no threshold is that precise, and NULL if there are no positives.
    """
def precision_at_recall(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None, min_recall: float = 0.9) -> pl.Expr:
    """Highest precision of a threshold whose recall is at least `min_recall`.

    NULL if there are no positives.
    """
def recall_at_fpr(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None, max_fpr: float = 0.01) -> pl.Expr:
    """Highest recall of a threshold whose false positive rate is at most `max_fpr`.

    It is 0 if no threshold is that strict, and NULL if only one class occurs.
    """
def best_threshold(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None, beta: float = 1.0, fp_cost: float | None = None, fn_cost: float | None = None) -> pl.Expr:
    """The threshold with the highest F-beta, for the rule `y_score >= threshold`.

    Given a cost, it has the lowest `fp_cost fp + fn_cost fn` instead; a cost left out is 1, and
    infinity means that predicting no positives is cheapest. Of equally good thresholds it is the
    highest. NULL if there are no positives.
    """
def log_loss(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Cross-entropy: `-mean(ln(probability given to the true class))`.

    Probabilities are clipped to [2^-52, 1 - 2^-52] whatever their type, where scikit-learn clips
    Float32 at 2^-23.
    """
def brier_score(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None) -> pl.Expr:
    """Mean squared error of a probability: `mean((y_true - y_score)^2)`.
    """
def ece(y_true: str | pl.Expr, y_score: str | pl.Expr, *, weight: str | pl.Expr | None = None, pos_label: str | int | bool | None = None, bins: int = 10) -> pl.Expr:
    """Expected calibration error: `|mean(y_true) - mean(y_score)|` per bin, averaged by weight.

    Bins are equal ranges of probability that hold their upper edge, as in `calibration_curve`.
    """
def multiclass_log_loss(y_true: str | pl.Expr, y_proba: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Cross-entropy: `-mean(ln(probability given to the true class))`, clipped as in `log_loss`.

    `labels` names the classes in the order of the list, which scikit-learn would sort. Without
    it, `y_true` is an index into the list, from 0. Each list must sum to 1, within 0.05.
    """
def top_k_accuracy(y_true: str | pl.Expr, y_proba: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None, k: int = 2) -> pl.Expr:
    """Share of rows whose true class is among the `k` most probable.

    Of tied classes the later in the list ranks first, as in scikit-learn. `labels` is as in
    `multiclass_log_loss`.
    """
def roc_auc_ovr(y_true: str | pl.Expr, y_proba: str | pl.Expr, *, weight: str | pl.Expr | None = None, labels: Sequence[str | int | bool] | None = None) -> pl.Expr:
    """Mean of each class's ROC AUC against the rest.

    A class that is not in the group's `y_true` has no AUC, and is left out. NULL if only one class
    occurs. `labels` orders the list as in `multiclass_log_loss`.
    """
def ap(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None, min_relevance: float = 1, denominator: Literal['relevant', 'min_k'] = 'relevant') -> pl.Expr:
    """Average precision: the precision at each relevant document within k, summed, over `relevant`.

    `relevant` counts every relevant document, or with `denominator="min_k"` at most k of them.
    It is trec_eval's `map` and `map_cut`.
    """
def dcg(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None, gain: Literal['linear', 'exponential'] = 'linear') -> pl.Expr:
    """Discounted cumulative gain: `sum(gain / log2(rank + 1))` within k.

    The gain is the grade, or with `gain="exponential"`, `2^grade - 1`.
    """
def ndcg(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None, gain: Literal['linear', 'exponential'] = 'linear') -> pl.Expr:
    """Normalised DCG: `dcg / dcg of the best ranking`, which includes unretrieved documents.

    It is trec_eval's `ndcg` and `ndcg_cut`.
    """
def reciprocal_rank(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None, min_relevance: float = 1) -> pl.Expr:
    """`1 / rank` of the first relevant document, or 0 if none is within k.
    """
def precision_at_k(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None, min_relevance: float = 1) -> pl.Expr:
    """Relevant documents within k, over k, even if fewer were retrieved.

    Without k it is over the number retrieved, as in trec_eval's `set_P`.
    """
def recall_at_k(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None, min_relevance: float = 1) -> pl.Expr:
    """Relevant documents within k, over all relevant documents.
    """
def hit_rate_at_k(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None, min_relevance: float = 1) -> pl.Expr:
    """1 if a relevant document is within k, and otherwise 0. It is trec_eval's `success`.
    """
def r_precision(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None, min_relevance: float = 1) -> pl.Expr:
    """Precision at rank R, where R is the number of relevant documents.
    """
def bpref(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None, min_relevance: float = 1) -> pl.Expr:
    """Binary preference: `1 - min(misses above it, R) / min(N, R)` per relevant document, over R.

    R documents are relevant, and N are misses: judged and not relevant. Unjudged ones do not count.
    """
def judged_at_k(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None) -> pl.Expr:
    """Share of the retrieved documents within k that have a judgment.
    """
def rbp(relevance: str | pl.Expr, score: str | pl.Expr, *, tiebreak: str | pl.Expr | None = None, k: int | None = None, min_relevance: float = 1, persistence: float = 0.9) -> pl.Expr:
    """Rank-biased precision: `(1 - persistence) sum(persistence^(rank - 1))`.

    The sum is over relevant documents, where trec_eval scales graded judgments.
    """
def list_ap(ranked: str | pl.Expr, relevant: str | pl.Expr, *, k: int | None = None, denominator: Literal['relevant', 'min_k'] = 'relevant') -> pl.Expr:
    """`ap` of each row's ranked list. A repeated item keeps its place and earns nothing.
    """
def list_ndcg(ranked: str | pl.Expr, relevant: str | pl.Expr, *, grades: str | pl.Expr | Iterable[float] | None = None, k: int | None = None, gain: Literal['linear', 'exponential'] = 'linear') -> pl.Expr:
    """`ndcg` of each row's ranked list.

    `grades` lists the grade of each item of `relevant`, in order. Without it, each has a gain of 1.
    """
def list_reciprocal_rank(ranked: str | pl.Expr, relevant: str | pl.Expr, *, k: int | None = None) -> pl.Expr:
    """`reciprocal_rank` of each row's ranked list.
    """
def list_precision_at_k(ranked: str | pl.Expr, relevant: str | pl.Expr, *, k: int | None = None) -> pl.Expr:
    """`precision_at_k` of each row's ranked list.
    """
def list_recall_at_k(ranked: str | pl.Expr, relevant: str | pl.Expr, *, k: int | None = None) -> pl.Expr:
    """`recall_at_k` of each row's ranked list.
    """
def list_hit_rate_at_k(ranked: str | pl.Expr, relevant: str | pl.Expr, *, k: int | None = None) -> pl.Expr:
    """`hit_rate_at_k` of each row's ranked list.
    """
def euclidean_distance(a: str | pl.Expr | Iterable[float], b: str | pl.Expr | Iterable[float]) -> pl.Expr:
    """Straight-line distance: `sqrt(sum((a - b)^2))`.

    NULL if an element is.
    """
def manhattan_distance(a: str | pl.Expr | Iterable[float], b: str | pl.Expr | Iterable[float]) -> pl.Expr:
    """Distance along the axes: `sum(|a - b|)`.

    NULL if an element is.
    """
def dot_product(a: str | pl.Expr | Iterable[float], b: str | pl.Expr | Iterable[float]) -> pl.Expr:
    """Inner product: `sum(a b)`.

    NULL if an element is.
    """
def cosine_similarity(a: str | pl.Expr | Iterable[float], b: str | pl.Expr | Iterable[float]) -> pl.Expr:
    """Cosine of the angle between two vectors: `sum(a b) / (|a| |b|)`.

    NULL for a zero vector, where scikit-learn gives 0, and if an element is NULL.
    """
