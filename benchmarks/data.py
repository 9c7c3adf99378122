"""Seeded inputs, whose columns are named after the metrics' parameters, in each engine's form."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import duckdb
import numpy as np
import polars as pl

import dfmetrics as dm
from dfmetrics.formulas.roles import Holds
from dfmetrics.metrics.catalogue import FAMILY_OF

FULL = 10_000_000
KEY = "g"
LEVELS = [0.1, 0.3, 0.5, 0.7, 0.9]


@dataclass
class Settings:
    rows: int
    groups: list[int]
    only: re.Pattern

    def scaled(self, rows):
        """A suite's size, shrunk or grown as the grid's is."""
        return max(rows * self.rows // FULL, 1000)


def regression(rng, rows):
    # Positive, so that logarithms, percentages and deviances are all defined.
    y = rng.uniform(1, 100, rows)
    return {"y_true": y, "y_pred": y * rng.uniform(0.7, 1.3, rows)}


def forecasts(rng, rows):
    y, p = regression(rng, rows).values()
    scale, baseline = rng.uniform(1, 100, (2, rows))
    columns = {"y_true": y, "y_pred": p, "scale": scale, "y_baseline": baseline}
    return columns | {"lower": p * 0.8, "upper": p * 1.2}


def binary(rng, rows, positives=0.3, decimals=None, logits=False):
    y = (rng.random(rows) < positives).astype(np.int64)
    score = 1 / (1 + np.exp(1 - 1.5 * y - rng.standard_normal(rows)))
    score = score if decimals is None else score.round(decimals)
    shown = np.log(score / (1 - score)) if logits else score
    return {"y_true": y, "y_pred": (score >= 0.5).astype(np.int64), "y_score": shown}


def labels(rng, rows, classes=10):
    y, guess = rng.integers(classes, size=(2, rows))
    return {"y_true": y, "y_pred": np.where(rng.random(rows) < 0.7, y, guess)}


def probabilities(rng, rows, classes=5):
    y, p = rng.integers(classes, size=rows), rng.random((rows, classes))
    p[np.arange(rows), y] += 0.3
    return {"y_true": y, "y_proba": pl.Series(p / p.sum(1, keepdims=True)).arr.to_list()}


def multilabel(rng, rows, classes=10):
    y = rng.random((rows, classes)) < 0.2
    columns = {"y_true": y, "y_pred": y ^ (rng.random(y.shape) < 0.1)}
    present = pl.element().arg_true().cast(pl.Int64)
    return {name: pl.Series(x).arr.to_list().list.eval(present) for name, x in columns.items()}


def indicators(labels, classes=10):
    """Lists of labels as scikit-learn takes them."""
    return np.column_stack([labels.list.contains(each) for each in range(classes)])


def distributions(rng, rows):
    y = rng.uniform(1, 100, rows)
    spread = pl.Series(
        y[:, None] * np.sort(rng.uniform(0.7, 1.3, (rows, len(LEVELS))))
    ).arr.to_list()
    return {"y_true": y, "y_quantiles": spread, "y_samples": spread}


def ranking(rng, rows, length=100):
    grades = rng.choice(4, (max(rows // length, 1), length), p=[0.85, 0.08, 0.05, 0.02])
    grades[:, 0] = 1
    # Whole, distinct scores: peers break ties differently, and trec_eval rounds to Float32.
    score = (grades + 2 * rng.standard_normal(grades.shape)).argsort().argsort().astype(float)
    query, doc = np.indices(grades.shape).reshape(2, -1)
    return {KEY: query, "doc": doc, "relevance": grades.ravel(), "score": score.ravel()}


def shuffled_ranking(rng, rows):
    columns = ranking(rng, rows)
    order = rng.permutation(len(columns[KEY]))
    return {name: values[order] for name, values in columns.items()}


def lists(rng, rows, length=100):
    doc = pl.col("doc")
    queries = pl.DataFrame(ranking(rng, rows, length)).group_by(KEY, maintain_order=True)
    relevant = doc.filter(pl.col("relevance") > 0)
    return queries.agg(ranked=doc.sort_by("score", descending=True), relevant=relevant).to_dict()


def vectors(rng, rows, length=384):
    return {name: rng.random((rows, length), np.float32) - np.float32(0.5) for name in "ab"}


def kind_of(metric):
    """The function that makes a metric's inputs."""
    if FAMILY_OF[metric] == "ranking":
        return lists if metric.per_row else ranking
    if metric.holds(Holds.SAMPLES):
        return distributions
    kinds = (regression, forecasts, binary, labels, multilabel, probabilities, vectors)
    return ({kind.__name__: kind for kind in kinds} | {"scores": binary})[FAMILY_OF[metric]]


def generate(
    kind, rows, groups=1, *, seed=0, skew=1, strings=False, nulls=0, weights=False, **shape
):
    rng = np.random.default_rng(seed)
    frame = pl.DataFrame(kind(rng, rows, **shape))
    if nulls:
        frame = frame.with_columns(
            pl.when(pl.Series(rng.random(rows) >= nulls)).then(name) for name in frame.columns
        )
    if weights:
        frame = frame.with_columns(weight=rng.uniform(0.5, 2, rows))
    if groups > 1 and KEY not in frame.columns:
        key = pl.Series(KEY, (rng.random(rows) ** skew * groups).astype(np.int64))
        frame = frame.with_columns(g="customer-segment-" + key.cast(str) if strings else key)
    return frame.rechunk()


def connect(memory_limit="8GB", **config):
    con = duckdb.connect(config={"memory_limit": memory_limit, **config})
    con.execute("SET enable_progress_bar = false")
    return dm.register(con)


class Data:
    def __init__(self, kind, frame):
        self.kind, self.frame = kind, frame
        self.by = [KEY] if KEY in frame.columns and kind not in (lists, vectors) else []
        self.weight = {"weight": "weight"} if "weight" in frame.columns else {}
        self.has_nulls = any(frame.null_count().row(0))
        self._built = {}

    def built(self, build, *arguments):
        """A peer's own form of the data, built once."""
        if (build, arguments) not in self._built:
            self._built[build, arguments] = build(self, *arguments)
        return self._built[build, arguments]

    @cached_property
    def groups(self):
        return self.frame[KEY].n_unique() if self.by else 1

    @cached_property
    def con(self):
        """A connection that holds the data as the native table `t`."""
        con = connect()
        con.from_arrow(self.frame.to_arrow()).create("t")
        return con

    @cached_property
    def sample(self):
        """A few whole groups, or the first rows of the only one."""
        if not self.by:
            return Data(self.kind, self.frame.head(max(self.frame.height // 50, 100)))
        keys = self.frame[KEY].unique().sort().shuffle(0).head(min(self.groups // 30 + 1, 30))
        return Data(self.kind, self.frame.filter(pl.col(KEY).is_in(keys.implode())))


@lru_cache(maxsize=1)
def load(kind, rows, groups=1, **shape):
    """Only the latest is kept, so suites order their cases by input."""
    return Data(kind, generate(kind, rows, groups, **shape))
