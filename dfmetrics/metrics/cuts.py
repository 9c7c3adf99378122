"""The confusion matrix at each threshold, from which the metrics that rank scores are read."""

from dfmetrics.formulas.draft import rows
from dfmetrics.ir.functions import indicator, when
from dfmetrics.ir.stages import Order
from dfmetrics.ir.terms import NULL, Term


class Cuts:
    """The confusion matrix at each threshold, where a score at or above it predicts positive.

    The best thresholds are all at the score of a positive, so metrics look only `at_positive`.
    """

    def __init__(self, y: Term, score: Term, each: Term = NULL) -> None:
        order = self.order = Order(rows(), score, each=each)
        w = rows().weight
        self.positive, self.negative = w * indicator(y), w * indicator(~y)
        self.positives, self.negatives = rows().total(y), rows().total(~y)
        self.share = order.share(self.positive)
        self.at_positive = self.share > 0
        self.tp, self.tp_above = order.through(self.positive), order.above(self.positive)
        self.fp, self.fp_above = order.through(self.negative), order.above(self.negative)
        self.precision = self.tp / order.through(w)

    @property
    def outranked_by(self) -> Term:
        """The negatives that score above a positive here, those that tie with it counting half."""
        return (self.fp + self.fp_above) * 0.5

    @property
    def recall(self) -> Term:
        return self.tp / self.order.total(self.positive)

    @property
    def fpr(self) -> Term:
        return self.fp / self.order.total(self.negative)

    def mean(self, term: Term) -> Term:
        """The mean over the positives."""
        return self.order.sum(self.share * term, self.at_positive) / self.positives

    def auc(self) -> Term:
        return 1 - self.mean(self.outranked_by) / self.negatives

    def area_up_to(self, limit: Term) -> Term:
        """Under the ROC curve. Within a tie, a positive counts more as its negatives go by."""
        start, end = self.fp_above / self.order.total(self.negative), self.fpr
        cut_off = when(start < limit, (limit - start) ** 2 / (2 * (end - start)), 0)
        area = self.mean(when(end <= limit, limit - (start + end) / 2, cut_off))
        return when(self.negatives > 0, area)
