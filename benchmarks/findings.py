"""How often `find_slices` is wrong, and the intervals of `disparity` hold the truth.

Run it as `python -m benchmarks.findings`. Every draw is seeded.
"""

import argparse
import re

import numpy as np
import polars as pl
from scipy.special import expit

import dfmetrics as dm

FEATURES = ["age", "device", "country", "income", "member"]
PLANTED = "age > 59 and device = web"


def features(rng, rows):
    return {
        "age": rng.permutation(rows) % 50 + 20,
        "device": rng.choice(["web", "ios", "android"], rows, p=[0.15, 0.35, 0.5]),
        "country": np.minimum(rng.zipf(1.6, rows), 20).astype(str),
        "income": rng.lognormal(10, 1, rows),
        "member": rng.random(rows) < 0.9,
    }


def normal(rng, rows):
    return {"y": np.zeros(rows), "old": rng.normal(size=rows), "new": rng.normal(size=rows)}


def skewed(rng, rows):
    old, new = rng.lognormal(0, 1.5, (2, rows))
    return {"y": np.zeros(rows), "old": old, "new": new}


def unlike(rng, rows):
    """The challenger is a little worse in most rows, and the baseline much worse in a few."""
    return {
        "y": np.zeros(rows),
        "old": 50.0 * (rng.random(rows) < 0.02),
        "new": 2 * rng.random(rows),
    }


def positives(share):
    def draw(rng, rows):
        y = rng.random(rows) < share
        old, new = expit(np.log(share) + 3 * y + rng.normal(size=(2, rows)))
        return {"y": y * 1, "old": old, "new": new}

    return draw


def users(rng, rows):
    """A user has ten rows, with one level of error and one country."""
    user = np.arange(rows) // 10
    old, new = rng.lognormal(0, 0.7, (2, rows))[:, user] * rng.normal(size=(2, rows))
    country = rng.integers(8, size=rows)[user].astype(str)
    return {"y": np.zeros(rows), "old": old, "new": new, "user": user, "country": country}


COMMON, RARE, CUT = positives(0.3), positives(0.02), {"threshold": 0.2}
STUDIES = [
    ("normal errors", normal, "mae", {}),
    ("normal errors", normal, "bias", {}),
    ("lognormal errors", skewed, "mae", {}),
    ("lognormal errors", skewed, "rmse", {}),
    ("rare large errors", unlike, "mae", {}),
    ("30% positives", COMMON, "roc_auc", {}),
    ("30% positives", COMMON, "macro_f1", {"threshold": 0.5}),
    ("2% positives", RARE, "log_loss", {}),
    ("2% positives", RARE, "recall_score", CUT),
    ("2% positives", RARE, "f1_score", CUT),
    ("2% positives", RARE, "balanced_accuracy", {"threshold": 0.07}),
    ("2% positives", RARE, "roc_auc", {}),
    ("2% positives", RARE, "average_precision", {}),
    ("ten rows a user", users, "mae", {"cluster": "user"}),
]


def false_findings(study, models, searches, rows=5000):
    """The share of searches that report anything, though no feature has a bearing on the errors."""
    _, draw, metric, request = study
    request = request | {"y_score" if draw in (COMMON, RARE) else "y_pred": models}
    found = 0
    for rng in map(np.random.default_rng, range(searches)):
        frame = pl.DataFrame(features(rng, rows) | draw(rng, rows))
        found += dm.find_slices(
            frame, metric, y_true="y", features=FEATURES, top=1, **request
        ).height
    return found / searches


def planted(draw, searches, rows=100_000):
    """The share of searches that put the slice first, and of those that report it alone."""
    results = []
    for rng in map(np.random.default_rng, range(searches)):
        columns = features(rng, rows) | draw(rng, rows)
        columns["new"] *= np.where((columns["age"] > 59) & (columns["device"] == "web"), 1.5, 1)
        frame = pl.DataFrame(columns)
        found = dm.find_slices(frame, "mae", y_true="y", y_pred="new", features=FEATURES)["slice"]
        results.append([found[:1].to_list() == [PLANTED], found.to_list() == [PLANTED]])
    return np.mean(results, axis=0)


def coverage(study, rows, references=40, groups=25):
    """Of the difference and the ratio, for groups that are worse than one five times their size.

    The truth is the metric over all such groups, and over all the references.
    """
    _, draw, metric, request = study
    scores = draw in (COMMON, RARE)
    request = request | {"y_true": "y", "y_score" if scores else "y_pred": "new"}
    frames = []
    for rng in map(np.random.default_rng, range(references)):
        group = np.maximum(np.arange(rows * (groups + 5)) // rows - 4, 0)
        frame = pl.DataFrame(draw(rng, len(group)) | {"group": group})
        worse = pl.col("new") ** 1.2 if scores else pl.col("new") * 1.3
        frames.append(
            frame.with_columns(new=pl.when(pl.col("group") > 0).then(worse).otherwise("new"))
        )
    plain = {name: value for name, value in request.items() if name != "cluster"}
    whole = dm.evaluate(pl.concat(frames), metric, by=pl.col("group") > 0, **plain)
    reference, value = whole[metric]
    found = pl.concat(dm.disparity(frame, metric, by="group", **request) for frame in frames)
    held = found.filter(pl.col("group") > 0).select(
        pl.lit(value - reference).is_between("low", "high").mean().alias("difference"),
        pl.lit(value / reference).is_between("ratio_low", "ratio_high").mean().alias("ratio"),
    )
    return held.row(0)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.findings", description=__doc__)
    parser.add_argument("--searches", type=int, default=200, help="for each figure")
    parser.add_argument("--only", type=re.compile, default="", metavar="REGEX", help="studies")
    options = parser.parse_args()

    def row(*cells):
        shown = (c if isinstance(c, str) else "" if c is None else f"{c:.1%}" for c in cells)
        print(f"| {' | '.join(shown)} |", flush=True)

    row("data", "metric", "one model", "challenger", "difference", "ratio")
    row(*["---"] * 6)
    for study in (s for s in STUDIES if options.only.search(f"{s[0]} {s[2]}")):
        wrong = (false_findings(study, m, options.searches) for m in ("old", ["old", "new"]))
        held = coverage(study, 1000 if study[1] is RARE else 200)
        row(study[0], f"`{study[2]}`", *wrong, *held)
    if options.only.search("planted"):
        first, alone = planted(normal, options.searches)
        print(f"\nThe planted slice came first in {first:.1%} of searches, alone in {alone:.1%}.")


if __name__ == "__main__":
    main()
