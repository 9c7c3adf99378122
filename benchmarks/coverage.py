"""How often 95% intervals hold the truth, and equal models are called different.

Run it as `python -m benchmarks.coverage`. The truth is the metric over all groups together.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import signal, special

import dfmetrics as dm

GROUPS = 1000
MODELS = ("old", "new")


class Draw:
    """Standard normal noise for all groups. Rows of one cluster share half its variance."""

    def __init__(self, study):
        self.study, self.rng = study, np.random.default_rng(0)
        self.shape = (GROUPS, study.rows)
        self.cluster = study.clusters and study.clusters(self)

    def __call__(self):
        if self.study.series:
            return self.autocorrelated()
        own = self.rng.normal(size=self.shape)
        if self.cluster is None:
            return own
        shared = self.rng.normal(size=(GROUPS, self.cluster.max() + 1))
        return (own + np.take_along_axis(shared, self.cluster, 1)) / np.sqrt(2)

    def autocorrelated(self):
        """AR(0.8) along each series. All the series of a group share half the variance."""
        series, warm_up = self.study.series, 30
        shocks = self.rng.normal(size=(GROUPS, warm_up + self.study.rows // series, series + 1))
        paths = signal.lfilter([0.6], [1, -0.8], shocks, axis=1)[:, warm_up:]
        return ((paths[..., 1:] + paths[..., :1]) / np.sqrt(2)).reshape(self.shape)


class Task(NamedTuple):
    """A way to draw a target and two equally good models, and the metrics that score them."""

    columns: Callable[[Draw], dict]
    metrics: tuple[str, ...]
    options: tuple[tuple[str, object], ...] = ()


def _regression(noise):
    y = 2 * noise()
    return {"y": y, **{model: y + noise() for model in MODELS}}


def _heavy_tailed(noise):
    return {"y": np.zeros(noise.shape), **{model: np.exp(noise()) for model in MODELS}}


def _rankings(noise):
    """Each row is a query of eight documents."""
    grades = np.stack([np.digitize(noise(), [0.5, 1.2]) for _ in range(8)], -1)
    errors = {model: np.stack([noise() for _ in range(8)], -1) for model in MODELS}
    return {"y": grades, **{model: grades + 1.5 * errors[model] for model in MODELS}}


REGRESSION = Task(_regression, ("mae", "rmse", "r2"))
RANKING = Task(_rankings, ("ndcg@5",), (("query", "row"),))
OF_CLASSES = ("balanced_accuracy", "macro_f1", "macro_precision", "weighted_f1", "mcc")
OF_LABELS = ("accuracy", "precision_score", "recall_score", "f1_score", "cohen_kappa", *OF_CLASSES)
OF_SCORES = ("roc_auc", "average_precision", "log_loss", "brier_score")


def binary(rate=0.3, separation=1.2, cut=0.6):
    """Calibrated probabilities, from scores that are `separation` higher for positives."""

    def probability(score):
        return special.expit(separation * (score - separation / 2) + special.logit(rate))

    def columns(noise):
        y = noise() < special.ndtri(rate)
        return {"y": y, **{model: probability(noise() + separation * y) for model in MODELS}}

    return Task(columns, OF_LABELS + OF_SCORES, (("threshold", float(probability(cut))),))


def classes(shares, skills):
    """A model knows a row's class with that class's skill, and otherwise guesses."""

    def columns(noise):
        def some_class():
            return np.digitize(special.ndtr(noise()), np.cumsum(shares)[:-1])

        y = some_class()
        known = {model: special.ndtr(noise()) < np.array(skills)[y] for model in MODELS}
        return {"y": y, **{model: np.where(known[model], y, some_class()) for model in MODELS}}

    return Task(columns, OF_CLASSES)


def in_fives(draw):
    return np.broadcast_to(np.arange(draw.study.rows) // 5, draw.shape)


def by_zipf(draw):
    return np.minimum(draw.rng.zipf(1.5, draw.shape), 200) - 1


def lognormal(spread):
    return lambda draw, y: draw.rng.lognormal(0, spread, draw.shape)


@dataclass(frozen=True)
class Study:
    tasks: tuple[Task, ...]
    rows: int = 500
    clusters: Callable | None = None
    weights: Callable | None = None
    # How many rows each time step has, if the rows are in time.
    series: int = 0


USUAL = (REGRESSION, binary())
EVERY_KIND = (*USUAL, classes([0.25] * 4, [0.6] * 4), RANKING)
EASY = {
    "500 rows": Study(EVERY_KIND),
    "500 rows in clusters of 5": Study(EVERY_KIND, clusters=in_fives),
}
HARD = {
    "30 rows": Study(EVERY_KIND, 30),
    "30 rows in clusters of 5": Study(EVERY_KIND, 30, in_fives),
    "2% positives, 60% of them found": Study((binary(0.02, 2.5, 2.3),)),
    "2% positives, 20% of them found": Study((binary(0.02, 1.5, 2.3),)),
    "4% positives in clusters of 5": Study((binary(0.04, 2, 2),), clusters=in_fives),
    "4 classes, one of 2% that is mostly missed": Study(
        (classes([0.5, 0.3, 0.18, 0.02], [0.95, 0.95, 0.95, 0.2]),)
    ),
    "50 classes of 10 rows": Study((classes([0.02] * 50, [0.7] * 50),)),
    "lognormal weights, σ = 2": Study(USUAL, weights=lognormal(2)),  # noqa: RUF001
    "negatives weighted 20 times": Study(
        (binary(0.3, 2, 2),), weights=lambda draw, y: np.where(y, 1.0, 20.0)
    ),
    "Zipf clusters, the largest with 38%": Study(USUAL, clusters=by_zipf),
    "`serial`: 200 steps of AR(0.8)": Study((REGRESSION,), 200, series=1),
    "`serial`: 200 steps of 3 such series": Study(USUAL, 600, series=3),
}

# What the method does not achieve.
BEYOND = {"lognormal errors": Study((Task(_heavy_tailed, ("mae", "rmse")),))}


class Outcome(NamedTuple):
    # Of the groups that have an interval or a test.
    covered: float
    false_alarms: float
    # The share of groups that have an interval.
    answered: float
    # The median interval, over the range that holds 95% of the estimates.
    width: float


def _simulate(study, task):
    """The rows, the arguments that define the metrics, and those that define the units."""
    draw, row = Draw(study), np.arange(GROUPS * study.rows)
    columns, request, units = task.columns(draw), {"y_true": "y", **dict(task.options)}, {}
    if study.weights:
        columns["w"], request["weight"] = study.weights(draw, columns["y"]), "w"
    if study.clusters:
        columns["user"], units["cluster"] = draw.cluster, "user"
    frame = pl.DataFrame({name: x.reshape(row.size, *x.shape[2:]) for name, x in columns.items()})
    frame = frame.with_columns(row=row, g=row // study.rows)
    if study.series:
        frame, units["serial"] = frame.with_columns(step=row % study.rows // study.series), "step"
    if task is RANKING:
        frame = frame.explode("y", *MODELS, empty_as_null=False)
    return frame, request, units


def outcomes(study, task):
    """What becomes of each of a task's metrics."""
    frame, request, units = _simulate(study, task)
    metrics, role = list(task.metrics), "y_score" if "threshold" in request else "y_pred"
    truth = dm.evaluate(frame, metrics, **{role: "old"}, **request)
    found = dm.evaluate(frame, metrics, **{role: "old"}, by="g", ci=0.95, **request, **units)
    tests = dm.compare(frame, metrics, **{role: MODELS}, by="g", **request, **units)

    def outcome(metric):
        value, low, high = (found[metric + end] for end in ("", "_low", "_high"))
        return Outcome(
            covered=((low <= truth[metric].item()) & (truth[metric].item() <= high)).mean(),
            false_alarms=(tests.filter(metric=metric)["p_value"] < 0.05).mean(),
            answered=low.is_not_null().mean(),
            width=(high - low).median() / (value.quantile(0.975) - value.quantile(0.025)),
        )

    return {metric: outcome(metric) for metric in metrics}


def _line(name, study):
    found = [each for task in study.tasks for each in outcomes(study, task).items()]
    worst = min(found, key=lambda each: each[1].covered)[0]
    covered, false_alarms, answered, width = zip(*(each for _, each in found), strict=True)
    return (
        f"| {name} | {min(covered):.1%} to {max(covered):.1%} | {worst} "
        f"| {max(false_alarms):.1%} | {min(answered):.0%} | {max(width):.1f} |"
    )


if __name__ == "__main__":
    print("| data | coverage | lowest for | false alarms | answered | width |")
    print("|---" * 6 + "|")
    for name, study in (EASY | HARD | BEYOND).items():
        print(_line(name, study), flush=True)
