"""Timing a call, and comparing results."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

import numpy as np
import polars as pl

from benchmarks.data import KEY


@dataclass
class Job:
    """A call to time. `read` turns its result into a frame or an array, off the clock."""

    run: Callable
    read: Callable = lambda result: result


def once(run):
    start = perf_counter()
    result = run()
    return perf_counter() - start, result


def measure(job, rival=math.inf):
    """Seconds and values. A job that takes over twice its rival's time is not repeated."""
    seconds, result = once(job.run)
    if seconds < min(10, max(2 * rival, 0.1)):
        repeats = 9 if seconds < 0.1 else 2 if seconds < 1 else 1
        seconds = min(seconds, *(once(job.run)[0] for _ in range(repeats)))
    return seconds, matrix(job.read(result))


def multiple(job, base):
    """One job's best time over another's. They take turns, since a machine's speed drifts."""
    turns = [(once(job.run)[0], once(base.run)[0])]
    repeats = 14 if turns[0][0] < 0.2 else 6 if turns[0][0] < 1 else 2
    turns += [(once(job.run)[0], once(base.run)[0]) for _ in range(repeats)]
    ours, theirs = np.min(turns, axis=0)
    return ours / theirs


def matrix(result):
    """A row per group, in key order, and a column per value. NULL becomes NaN."""
    if isinstance(result, pl.DataFrame):
        result = result.sort(KEY, maintain_order=True) if KEY in result.columns else result
        result = result.drop(KEY, "model", "n", "n_dropped", strict=False)
        structs = [name for name, dtype in result.schema.items() if dtype == pl.Struct]
        result = result.unnest(structs).cast(pl.Float64).to_numpy()
    return np.asarray(result, float).reshape(len(result), -1)


def same(ours, other):
    """Between two of our own interfaces."""
    return ours.shape == other.shape and np.allclose(other, ours, 1e-9, 1e-12, equal_nan=True)


def agrees(ours, other, tolerance=1e-7):
    """With a peer, which may give anything where the metric is undefined."""
    defined = ~np.isnan(ours)
    return ours.shape == other.shape and np.allclose(other[defined], ours[defined], tolerance, 1e-9)
