"""Write a metric of your own.

    @define.metric(low=0, better="lower")
    def shortfall(y_true: define.Number, y_pred: define.Number):
        return define.mean(define.greatest(y_true - y_pred, 0))

Columns and options combine by `+ - * / **`, `abs`, comparisons and `& | ~`. A test counts as 0 or
1 in arithmetic. The built-in metrics are written with the same decorator.
"""

from dfmetrics.define.decorator import metric
from dfmetrics.define.vocabulary import greatest, least, sqrt, when
from dfmetrics.formulas.draft import mean
from dfmetrics.formulas.draft import total as sum
from dfmetrics.formulas.roles import Binary, Label, Number, Probability
from dfmetrics.ir.functions import exp
from dfmetrics.ir.functions import ln as log
from dfmetrics.ir.terms import Term

__all__ = [
    "Binary",
    "Label",
    "Number",
    "Probability",
    "Term",
    "exp",
    "greatest",
    "least",
    "log",
    "mean",
    "metric",
    "sqrt",
    "sum",
    "when",
]
