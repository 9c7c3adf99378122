"""The built-in metrics by name, and the families under which the manual and `sql/` file them."""

from types import ModuleType

from dfmetrics.define.decorator import metric_of
from dfmetrics.formulas.metric import Metric
from dfmetrics.metrics import (
    binary,
    correlation,
    forecasts,
    labels,
    multilabel,
    probabilities,
    ranking,
    regression,
    scores,
    vectors,
)


def _metrics_in(module: ModuleType) -> list[Metric]:
    return [metric for metric in map(metric_of, vars(module).values()) if metric]


FAMILIES = {
    "regression": _metrics_in(regression) + _metrics_in(correlation),
    "forecasts": _metrics_in(forecasts),
    "binary": _metrics_in(binary),
    "labels": _metrics_in(labels),
    "multilabel": _metrics_in(multilabel),
    "scores": _metrics_in(scores),
    "probabilities": _metrics_in(probabilities),
    "ranking": _metrics_in(ranking),
    "vectors": _metrics_in(vectors),
}
METRICS = {metric.name: metric for family in FAMILIES.values() for metric in family}
FAMILY_OF = {metric: name for name, family in FAMILIES.items() for metric in family}
