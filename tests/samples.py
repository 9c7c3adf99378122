"""Seeded inputs for the laws. Each situation that a rule speaks of is a group of its own."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import sklearn

from dfmetrics.formulas.roles import Holds
from dfmetrics.metrics.catalogue import FAMILY_OF, METRICS
from tests.engines import Call
from tests.oracles import expected

# Tried on every metric that has these options, besides its defaults.
OPTIONS = [
    {"skip_zeros": True},
    {"alpha": 0.9},
    {"delta": 2.5},
    *({"power": power} for power in (-1, 1, 1.5, 3)),
    {"beta": 2.0},
    {"weighting": "linear"},
    {"weighting": "quadratic"},
    {"bins": 4},
    {"fraction": 0.25},
    {"max_fpr": 0.3},
    {"min_precision": 0.5},
    {"min_recall": 0.5},
    {"fp_cost": 3, "fn_cost": 1},
    {"fn_cost": 0.5},
    {"k": 1},
    {"k": 3},
    {"k": 3, "denominator": "min_k"},
    {"k": 4, "gain": "exponential"},
    {"k": 5, "min_relevance": 2},
    {"persistence": 0.5},
]


def numbers(rng, n):
    y = rng.gamma(2, 2, n).round(1) + 0.1
    p = y * rng.lognormal(0, 0.4, n).round(1)
    bounds = {"lower": p - rng.random(n), "upper": p + rng.random(n)}
    return {"y_true": y, "y_pred": p, "scale": rng.random(n) + 0.5, "y_baseline": y[::-1], **bounds}


def signed(rng, n):
    return {name: rng.integers(-3, 4, n).astype(float) for name in ("y_true", "y_pred")}


def labels(*classes):
    def draw(rng, n):
        y = rng.choice(classes, n)
        p = np.where(rng.random(n) < 0.5, y, rng.choice(classes, n))
        score = np.clip(rng.normal(0.4 + 0.2 * (y == classes[-1]), 0.3), 0, 1)
        return {"y_true": y, "y_pred": p, "y_score": score.round(rng.choice([1, 2, 9]))}

    return draw


def probabilities(*classes):
    def draw(rng, n):
        proba = rng.multinomial(8, [1 / len(classes)] * len(classes), n) / 8
        return {"y_true": rng.choice(classes, n), "y_proba": proba.tolist()}

    return draw


def documents(rng, n):
    n = min(n, 11)
    grades = rng.choice([None, -1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 3.0], n)
    scores = rng.choice([None, -math.inf, 0.0, 0.25, 0.5, 0.5, math.inf], n)
    ids = rng.permutation(["d1", "d10", "D2", "d2", "é", "z", "_", "a b", "ab", "B", "b"])[:n]
    return {"relevance": grades.tolist(), "score": scores.tolist(), "tiebreak": ids}


def lists(rng, n):
    ranked, relevant = (rng.integers(0, n + 3, rng.integers(n // 2, n + 1)) for _ in range(2))
    return {"ranked": [ranked.tolist()], "relevant": [relevant.tolist()]}


def graded(rng, n):
    (ranked,), (relevant,) = lists(rng, n).values()
    relevant = list(dict.fromkeys(relevant))
    grades = rng.integers(-1, 4, len(relevant)).astype(float).tolist()
    return {"ranked": [ranked], "relevant": [relevant], "grades": [grades]}


def label_sets(*classes):
    def draw(rng, n):
        sizes = rng.integers(0, 4, (2, n))
        sets = ([rng.choice(classes, size).tolist() for size in side] for side in sizes)
        dtype = pl.List(pl.Series(classes).dtype)
        return {
            name: pl.Series(x, dtype=dtype)
            for name, x in zip(("y_true", "y_pred"), sets, strict=True)
        }

    return draw


def distributions(rng, n):
    y = rng.normal(size=n).round(1)
    spread = (y[:, None] + rng.normal(size=(n, 3))).round(1).tolist()
    return {"y_true": y, "y_quantiles": spread, "y_samples": spread}


def vectors(rng, n):
    return {name: [(rng.normal(size=n) * (rng.random() < 0.8)).tolist()] for name in "ab"}


@dataclass
class Sample:
    name: str
    draw: object
    applies: object
    optional: str | None = None
    options: dict | None = None
    sizes: tuple = (1, 1, 2, 2, 3, 4, 5, 8, 8, 9, 20, 64, 65, 300)

    def __str__(self):
        return self.name + (f"-{self.optional}" if self.optional else "")

    @cached_property
    def calls(self):
        return [
            Call(metric.name, options | fixed)
            for metric in METRICS.values()
            if self.applies(metric)
            for fixed in [self.options or {}]
            for options in ({}, *OPTIONS)
            if (options | fixed).keys() <= metric.options.keys()
            # Words have no order to weigh by.
            if not (self.name == "words" and "weighting" in options)
        ]

    @property
    def one_of_each(self):
        """The last call of each metric, which has options if any does."""
        return list({call.name: call for call in self.calls}.values())

    @property
    def per_row(self):
        return self.calls[0].metric.per_row

    @property
    def needs_lists(self):
        """Whether only Polars and DuckDB compute it."""
        return self.per_row or self.name in ("quantiles", "samples", "sets", "listed sets")

    @cached_property
    def frame(self):
        rng = np.random.default_rng(len(str(self)))
        roles = {name for call in self.calls for name in call.metric.columns} | {self.optional}

        def draw(n):
            frame = pl.DataFrame(self.draw(rng, n))
            weights = rng.integers(1, 30, frame.height) / 10
            return frame.with_columns(weight=weights).select(*sorted(roles - {None}))

        groups = {f"random {i}": draw(n) for i, n in enumerate(self.sizes)}
        base = groups["base"] = draw(30).cast(draw(300).schema)
        for name, dtype in base.schema.items():
            groups[f"no {name}"] = base.with_columns(pl.lit(None, dtype).alias(name))
            spoil = pl.when(pl.int_range(pl.len()) != 0).then(name)
            groups[f"null {name}"] = base.with_columns(spoil)
            if dtype == pl.Float64:
                groups[f"nan {name}"] = base.with_columns(spoil.otherwise(math.nan))
            if dtype == pl.List(pl.Float64):
                nan = pl.col(name).list.eval(pl.element() * math.nan)
                groups[f"nan {name}"] = base.with_columns(spoil.otherwise(nan))
        if not self.per_row:
            groups["shuffled"] = base.sample(fraction=1, shuffle=True, seed=1)
            groups["constant"] = pl.concat([base.head(1)] * 3)
        if self.optional == "weight":
            whole = rng.integers(1, 4, base.height)
            groups["whole"] = base.with_columns(weight=whole)
            repeats = np.repeat(np.arange(base.height), whole)
            groups["repeated"] = base[repeats].with_columns(weight=1)
            groups["weightless"] = base.with_columns(weight=0)
            spoiled = [groups[g] for g in groups if g.startswith("nan")]
            groups["zeroed"] = pl.concat(
                [
                    base,
                    *(g.with_columns(weight=0.0) for g in spoiled),
                    draw(5).with_columns(weight=0.0),
                ]
            )
        parts = [
            group.cast(base.schema).with_columns(g=pl.lit(name)) for name, group in groups.items()
        ]
        frame = pl.concat(parts)
        return frame.sample(fraction=1, shuffle=True, seed=2)

    @cached_property
    def expected(self):
        groups = self.frame.partition_by("g", as_dict=True)
        with sklearn.config_context(skip_parameter_validation=True):
            return [{g: expected(call, x) for (g,), x in groups.items()} for call in self.calls]

    def wanted(self, call):
        return self.expected[self.calls.index(call)]


def family(*names):
    return lambda metric: FAMILY_OF[metric] in names and not (metric.per_row or of_samples(metric))


def of_samples(metric):
    return bool(metric.holds(Holds.SAMPLES))


def of_label_sets(metric):
    return FAMILY_OF[metric] == "multilabel" or any(r.takes_lists for r in metric.roles.values())


def any_sign(metric):
    return (
        FAMILY_OF[metric] == "regression" and "msle" not in metric.name and "dev" not in metric.name
    )


WEIGHED = [
    ("numbers", numbers, family("regression", "forecasts"), None),
    ("signed", signed, any_sign, None),
    ("binary", labels(0.0, 1.0), family("binary", "scores"), None),
    ("named", labels("ant", "bee", "cat"), family("binary", "scores"), {"pos_label": "cat"}),
    ("classes", labels(-1.0, 2.0, 10.0, 11.0, 40.0), family("labels"), None),
    ("words", labels("a", "B", "c", "d"), family("labels"), None),
    ("listed", labels("a", "b", "c", "d"), family("labels"), {"labels": ["c", "z", "a", "b"]}),
    ("quantiles", distributions, of_samples, {"levels": [0.1, 0.5, 0.8]}),
    ("samples", distributions, lambda metric: metric.name == "crps", None),
    ("sets", label_sets(2, 3, 10, 11), of_label_sets, None),
    ("listed sets", label_sets("a", "B", "c"), of_label_sets, {"labels": ["c", "z", "a"]}),
    ("indexed", probabilities(0, 1, 2, 3), family("probabilities"), None),
    (
        "labelled",
        probabilities("x", "y", "z"),
        family("probabilities"),
        {"labels": ["z", "x", "y"]},
    ),
]
SAMPLES = [
    *(
        Sample(name, draw, applies, optional, options)
        for name, draw, applies, options in WEIGHED
        for optional in (None, "weight")
    ),
    *(
        Sample(
            "documents", documents, family("ranking"), optional, sizes=(1, 2, 3, 5, 7, 9, 11) * 6
        )
        for optional in (None, "tiebreak")
    ),
    Sample(
        "lists", lists, lambda m: m.name.startswith("list_"), sizes=(1, 1, 2, 3, 5, 9, 20, 900) * 3
    ),
    Sample("graded", graded, lambda m: "grades" in m.roles, "grades", sizes=(1, 2, 3, 9, 300) * 3),
    Sample("vectors", vectors, lambda m: FAMILY_OF[m] == "vectors"),
]
