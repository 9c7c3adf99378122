"""How closely predictions move with the truth."""

from dfmetrics.define import Number, Term, metric
from dfmetrics.formulas.draft import rows
from dfmetrics.ir.functions import confine, sqrt, when
from dfmetrics.ir.stages import Ranked


@metric(low=-1, high=1, better="higher")
def pearson(y_true: Number, y_pred: Number) -> Term:
    """Pearson's correlation: `covariance(y_true, y_pred) / (sd(y_true) sd(y_pred))`.

    NULL if either column is constant.
    """
    used = rows()
    deviations = sqrt(used.variance(y_true)) * sqrt(used.variance(y_pred))
    correlation = confine(used.covariance(y_true, y_pred) / deviations, -1, 1)
    return when(used.spreads(y_true) & used.spreads(y_pred), correlation)


@metric(low=-1, high=1, better="higher", smooth=False)
def spearman(y_true: Number, y_pred: Number) -> Term:
    """Spearman's correlation: Pearson's, of the ranks. Tied values share their mean rank.

    NULL if either column is constant.
    """
    ranked, w = Ranked(rows(), y_true, y_pred), rows().weight
    a, b = ranked.place(y_true), ranked.place(y_pred)
    # Whatever ties, the mean place is half of the total weight.
    total = ranked.sum(w)
    of_means = total * total**2 / 4
    both, of_a, of_b = (ranked.sum(w * x * y) - of_means for x, y in ((a, b), (a, a), (b, b)))
    correlation = confine(both / sqrt(abs(of_a * of_b)), -1, 1)
    return when(rows().varies(y_true) & rows().varies(y_pred), correlation)
