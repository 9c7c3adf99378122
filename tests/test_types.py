"""Types, magnitudes and chunking do not change a result."""

import math
from fractions import Fraction

import numpy as np
import polars as pl
import pytest

from tests.engines import Call
from tests.oracles import expected
from tests.test_laws import close

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")
ABC, CBAZ = pl.Enum(["a", "b", "c"]), pl.Enum(["c", "b", "a", "z"])


def check(engine, frame, clean, *calls):
    for call, found in zip(calls, engine.run(frame, calls), strict=True):
        assert close(found[None], expected(call, clean)), str(call)


@pytest.mark.parametrize(
    "dtype", [pl.UInt8, pl.Int8, pl.Float32, pl.Decimal(9, 2), pl.Boolean], ids=str
)
def test_numbers_are_computed_in_float64(engine, dtype):
    columns = {
        "y_true": [1, 0, 127, 0, 90],
        "y_pred": [0, 120, 3, 0, 127],
        "weight": [127, 127, 1, 0, 3],
    }
    frame = pl.DataFrame(columns).cast(dtype)
    check(engine, frame, frame.cast(pl.Float64), Call("mse"), Call("r2"), Call("bias"))


def test_float32_keeps_its_exact_value(engine):
    frame = pl.DataFrame({"y_true": [0.1, 0.7], "y_pred": [0.1, 0.7]}).cast({"y_true": pl.Float32})
    wanted = expected(Call("mae"), frame.cast(pl.Float64))
    assert engine.one(frame, "mae") == pytest.approx(wanted, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [(pl.Categorical, pl.String), (ABC, CBAZ), (CBAZ, pl.Categorical), (pl.String, ABC)],
    ids=str,
)
def test_text_labels_mix(engine, actual, predicted):
    clean = pl.DataFrame({"y_true": [*"aabbcca"], "y_pred": [*"abbcccb"]})
    frame = clean.cast({"y_true": actual, "y_pred": predicted})
    calls = (
        Call("accuracy"),
        Call("macro_f1", {"labels": ["c", "q"]}),
        Call("f1_score", {"pos_label": "b"}),
    )
    check(engine, frame, clean, *calls, Call("mcc"))


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        (pl.Boolean, pl.Int64),
        (pl.UInt8, pl.Float64),
        (pl.Decimal(5, 2), pl.Boolean),
        (pl.Int64, pl.String),
    ],
    ids=str,
)
def test_numeric_labels_mix(engine, actual, predicted):
    clean = pl.DataFrame({"y_true": [1, 0, 1, 1, 0], "y_pred": [1, 1, 0, 1, 0]})
    frame = clean.cast({"y_true": actual, "y_pred": predicted})
    calls = (
        Call("accuracy"),
        Call("macro_f1", {"labels": [1, 7]}),
        Call("f1_score", {"pos_label": 0}),
    )
    check(engine, frame, clean, *calls, Call("mcc"))


def test_labels_keep_their_identity(engine):
    big = 2**53
    for y, p in (
        ([big, big + 1, big], [big + 1, big + 1, big]),
        (["1", "01", "1"], ["01", "01", "1"]),
    ):
        frame = pl.DataFrame({"y_true": y, "y_pred": p})
        check(
            engine,
            frame,
            frame,
            Call("accuracy"),
            Call("macro_f1"),
            Call("recall_score", {"pos_label": y[0]}),
        )


@pytest.mark.parametrize("weighted", [False, True])
def test_r2_of_timestamps(engine, weighted):
    rng = np.random.default_rng(0)
    y = 1e9 + rng.normal(size=5000)
    p, w = y + rng.normal(0, 0.5, y.size), rng.integers(1, 9, y.size) if weighted else [1] * y.size
    rows = [(Fraction(a), Fraction(b), int(c)) for a, b, c in zip(y, p, w, strict=True)]
    centre = sum(c * a for a, _, c in rows) / sum(w)
    exact = 1 - sum(c * (a - b) ** 2 for a, b, c in rows) / sum(
        c * (a - centre) ** 2 for a, _, c in rows
    )
    frame = pl.DataFrame({"y_true": y, "y_pred": p} | ({"weight": w} if weighted else {}))
    assert engine.one(frame, "r2") == pytest.approx(float(exact), rel=1e-6)


@pytest.mark.parametrize("weighted", [False, True])
def test_a_target_that_is_constant_but_for_rounding(engine, weighted):
    targets = {
        "long": [123456.789] * 3000,
        "one ulp": [0.3, 0.1 + 0.2] * 3,
        "small": [3e-100] * 7,
        "varies": [1.0, 1 + 2**-40] * 4,
    }
    frame = pl.DataFrame({"g": list(targets), "y_true": list(targets.values())}).explode("y_true")
    frame = frame.with_columns(y_pred="y_true", **({"weight": 2.0} if weighted else {}))
    wanted = dict.fromkeys(targets) | {"varies": 1}
    assert engine.run(frame, [Call("r2"), Call("explained_variance")], "g") == [wanted] * 2
    assert engine.one(frame.filter(g="long"), "r2") is None


@pytest.mark.parametrize(
    ("dtype", "label"), [(pl.Int8, -1), (pl.UInt8, 2), (pl.Int64, -(2**63)), (pl.UInt64, 2**63)]
)
def test_no_integer_passes_for_a_binary_label(start, dtype, label):
    frame = pl.DataFrame({"y_true": [0, 1, 1], "y_pred": pl.Series([0, 1, label], dtype=dtype)})
    for name in ("polars", "macros", "polars-report", "duckdb"):
        assert start(name).one(frame[:2], "f1_score") == 1
        with pytest.raises(Exception, match="dfmetrics: y_pred must hold 0 and 1"):
            start(name).one(frame, "f1_score")


def test_tiny_numbers(engine):
    frame = pl.DataFrame({"y_true": [0, 1, 0], "y_score": [1e-300, 0.5, 1e-200]})
    check(engine, frame, frame, Call("brier_score"), Call("log_loss"), Call("roc_auc"))
    frame = pl.DataFrame({"y_true": [1e-12], "y_pred": [3e-12]})
    assert engine.one(frame, "rmsle") == pytest.approx(2e-12, rel=1e-9, abs=0)


def test_infinite_scores_and_signed_zeros(engine):
    scores = [math.inf, math.inf, 0.0, -0.0, 0.0, -math.inf, -math.inf, -1e308, 1e308]
    frame = pl.DataFrame({"y_true": [1, 0, 1, 0, 0, 1, 0, 1, 0], "y_score": scores})
    check(engine, frame, frame, Call("roc_auc"), Call("average_precision"))


def test_a_light_class_beside_a_heavy_one(engine):
    weights = [1e12, 3e12, 1e-9, 3e-9, 2e-9]
    frame = pl.DataFrame({"y_true": [0, 0, 1, 1, 2], "y_pred": [0, 0, 1, 2, 2], "weight": weights})
    check(engine, frame, frame, Call("macro_f1"))


def test_a_cutoff_beyond_any_list(engine):
    frame = pl.DataFrame({"relevance": [0, 1], "score": [2, 1]})
    assert close(engine.one(frame, "ap", k=10**12), 0.5)


def test_a_tie_of_thousands(engine):
    size, hits = 3000, 3
    frame = pl.DataFrame({"relevance": [1] * hits + [0] * (size - hits), "score": [0.5] * size})
    chances = [
        Fraction(math.comb(size - r, hits - 1), math.comb(size, hits)) for r in range(1, size)
    ]
    assert close(
        engine.one(frame, "reciprocal_rank"), float(sum(c / r for r, c in enumerate(chances, 1)))
    )
    assert close(engine.one(frame, "hit_rate_at_k", k=2000), float(sum(chances[:2000])))


@pytest.mark.parametrize("name", ["polars", "macros", "polars-report", "duckdb"])
def test_scores_of_either_sign(start, name):
    """A macro packs the scores on each side of 0 apart, and 2 and -2 then have nearly one code."""
    rng, edge = np.random.default_rng(0), math.nextafter(2, 0)
    pools = [[-edge, 2.0], [-2.0, edge], [-1.0, 1.0], [-0.0, 0.0, -5e-324, 5e-324], [-3.0, -1.5]]
    pools.append([-1e308, -2.5, 0.0, 1e-300, 2.5, 1e308])
    groups = [
        pl.DataFrame({"g": g, "y_true": rng.random(12) < 0.5, "y_score": rng.choice(pool, 12)})
        for g, pool in enumerate(pools * 3)
    ]
    calls = list(map(Call, ("roc_auc", "average_precision", "ks_statistic", "best_threshold")))
    for call, found in zip(calls, start(name).run(pl.concat(groups), calls, "g"), strict=True):
        assert all(close(found[g], expected(call, rows)) for g, rows in enumerate(groups)), call


def test_many_rows_in_many_chunks(start):
    rng = np.random.default_rng(1)
    y = rng.integers(0, 2, 300_000)
    columns = {"y_true": y, "y_pred": rng.integers(0, 2, y.size), "weight": rng.random(y.size)}
    frame = pl.DataFrame(columns | {"y_score": rng.normal(y).round(4)})
    chunked = pl.concat(frame.iter_slices(7001), rechunk=False)
    calls = list(map(Call, ("r2", "f1_score", "macro_f1", "roc_auc", "average_precision")))
    wanted = pytest.approx([expected(call, frame) for call in calls], rel=1e-9)
    for name in ("polars", "polars-streaming", "macros", "polars-report", "duckdb"):
        assert [found[None] for found in start(name).run(chunked, calls)] == wanted, name


@pytest.mark.parametrize("name", ["polars", "macros", "polars-report", "duckdb"])
@pytest.mark.parametrize(
    "dtype", [pl.Array(pl.Float32, 3), pl.List(pl.UInt8), pl.Array(pl.Int64, 3)], ids=str
)
def test_arrays_are_lists(start, name, dtype):
    clean = pl.DataFrame({"a": [[200, 1, 3]], "b": [[3, 250, 1]]})
    calls = map(
        Call, ("euclidean_distance", "manhattan_distance", "dot_product", "cosine_similarity")
    )
    check(start(name), clean.cast(dtype), clean, *calls)
    clean = clean.rename({"a": "ranked", "b": "relevant"})
    check(start(name), clean.cast(dtype), clean, Call("list_ap"), Call("list_ndcg", {"k": 2}))


@pytest.mark.parametrize("name", ["polars", "macros", "polars-report", "duckdb"])
@pytest.mark.parametrize("scale", [1e-140, 1e-81, 1e-60, 1e80, 1e140])
def test_cosine_ignores_scale(start, name, scale):
    frame = pl.DataFrame({"a": [[3 * scale, 4 * scale]], "b": [[12 * scale, 5 * scale]]})
    assert close(start(name).one(frame, "cosine_similarity"), 56 / 65)
    sparse = frame.select(pl.concat_list(0.0, side).alias(side) for side in "ab")
    assert close(start(name).one(sparse, "cosine_similarity"), 56 / 65)


def test_labels_at_the_ends_of_int64(engine):
    low, high = -(2**63), 2**63 - 1
    columns = {"y_true": [low, high, -1, 0, high, low], "y_pred": [high, high, low, 0, -1, low]}
    frame = pl.DataFrame(columns)
    check(engine, frame, frame, Call("macro_f1"), Call("mcc"))


@pytest.mark.parametrize("name", ["polars", "macros", "polars-report", "duckdb"])
def test_nulls_and_gaps_in_lists(start, name):
    holed = pl.DataFrame({"a": [[1.0, None]], "b": [[1.0, 2.0]]})
    calls = map(
        Call, ("euclidean_distance", "manhattan_distance", "dot_product", "cosine_similarity")
    )
    check(start(name), holed, holed, *calls)
    for ranked, relevant in (([None, "a"], ["a", None, "a"]), ([], ["a"]), (["a"], [])):
        frame = pl.DataFrame({"ranked": [ranked], "relevant": [relevant]}).cast(pl.List(pl.String))
        check(
            start(name),
            frame,
            frame,
            Call("list_ap"),
            Call("list_ndcg"),
            Call("list_precision_at_k"),
        )
