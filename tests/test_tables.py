"""The confusion matrix, the class report and the curves."""

import math

import numpy as np
import polars as pl
import pytest
from sklearn import calibration
from sklearn import metrics as sk

import dfmetrics as dm


@pytest.fixture(params=["polars", "lazy", "relation", "macro"])
def table(request, macros):
    def run(name, frame, *columns, by=None, **options):
        if request.param == "macro":
            named = {k: v if k == "weight" else repr(v) for k, v in options.items()}
            named |= {"group_by": [by]} if by else {}
            arguments = [*columns, *(f"{key} := {value}" for key, value in named.items())]
            macros.register("t", frame.to_arrow())
            return macros.sql(f"FROM {name}('t', {', '.join(arguments)})").pl()
        data = {"polars": frame, "lazy": frame.lazy()}.get(request.param)
        data = macros.from_arrow(frame.to_arrow()) if data is None else data
        result = getattr(dm, name)(data, *columns, by=by, **options)
        assert type(result) is type(data)
        return result.pl() if request.param == "relation" else result.lazy().collect()

    return run


@pytest.fixture(scope="module")
def frame():
    rng, n = np.random.default_rng(0), 600
    y, classes = rng.integers(0, 2, n), rng.choice([2, 10, 33], n)
    columns = {
        "g": rng.choice(["a", "b", None], n).tolist(),
        "y": y,
        "w": rng.integers(0, 4, n) / 3,
    }
    columns |= {"c": classes, "p": np.where(rng.random(n) < 0.6, classes, 7)}
    return pl.DataFrame(columns | {"s": (rng.random(n) * 0.7 + 0.3 * y).round(2) * 0.999})


def groups(frame, result, weight):
    for g in ("a", "b", None):
        rows = frame.filter(pl.col("g").eq_missing(g), pl.col("w") > 0 if weight else True)
        yield (
            rows,
            rows["w"] if weight else None,
            result.filter(pl.col("g").eq_missing(g)).drop("g"),
        )


def same(found, *columns):
    wanted = np.column_stack(columns).astype(float)
    np.testing.assert_allclose(found.cast(pl.Float64).to_numpy(), wanted, rtol=1e-9, atol=1e-12)


weights = pytest.mark.parametrize("weight", [{}, {"weight": "w"}], ids=["plain", "weighted"])


def check_report(frame, result, weight):
    assert result.columns == ["g", "label", "precision", "recall", "f1", "support"]
    for rows, w, found in groups(frame, result, weight):
        scores = sk.precision_recall_fscore_support(
            rows["c"], rows["p"], sample_weight=w, zero_division=np.nan
        )
        same(found.sort(pl.col("label").cast(int)), [2, 7, 10, 33], *scores)


@weights
def test_classification_report(table, frame, weight):
    result = table("classification_report", frame, "c", "p", by="g", **weight)
    check_report(frame, result, weight)
    assert result["label"].to_list() == [2, 7, 10, 33] * 3


def test_classification_report_as_sql(reports, frame):
    check_report(frame, reports.report(frame, y_true="c", y_pred="p", by="g", weight="w"), "w")


@weights
def test_confusion_matrix(table, frame, weight):
    result, labels = (
        table("confusion_matrix", frame, "c", "p", by="g", **weight),
        np.array([2, 7, 10, 33]),
    )
    assert result.columns == ["g", "y_true", "y_pred", "count"]
    for rows, w, found in groups(frame, result, weight):
        matrix = sk.confusion_matrix(rows["c"], rows["p"], sample_weight=w)
        actual, predicted = matrix.nonzero()
        same(found, labels[actual], labels[predicted], matrix[actual, predicted])


@weights
def test_curves(table, frame, weight):
    for rows, w, found in groups(
        frame, table("roc_curve", frame, "y", "s", by="g", **weight), weight
    ):
        fpr, tpr, cuts = sk.roc_curve(
            rows["y"], rows["s"], sample_weight=w, drop_intermediate=False
        )
        same(found, cuts, fpr, tpr)
    for rows, w, found in groups(
        frame, table("pr_curve", frame, "y", "s", by="g", **weight), weight
    ):
        precision, recall, cuts = sk.precision_recall_curve(rows["y"], rows["s"], sample_weight=w)
        same(found.reverse(), cuts, precision[:-1], recall[:-1])
    for rows, w, found in groups(
        frame, table("threshold_table", frame, "y", "s", by="g", **weight), weight
    ):
        tn, fp, fn, tp, cuts = sk.confusion_matrix_at_thresholds(
            rows["y"], rows["s"], sample_weight=w
        )
        rates = tp / (tp + fp), tp / (tp + fn), fp / (fp + tn), 2 * tp / (2 * tp + fp + fn)
        same(found, cuts, tp, fp, fn, tn, *rates)


def test_calibration_curve(table, frame):
    for rows, _, found in groups(
        frame, table("calibration_curve", frame, "y", "s", by="g", bins=5), None
    ):
        rate, score = calibration.calibration_curve(rows["y"], rows["s"], n_bins=5)
        same(found, range(1, 6), score, rate, np.histogram(rows["s"], 5, (0, 1))[0])


@pytest.mark.parametrize("weight", [{}, {"weight": "whole"}], ids=["plain", "weighted"])
def test_calibration_bins_of_equal_count(table, frame, weight):
    frame = frame.with_columns(whole=pl.col("w") * 3 if weight else 1)
    result = table(
        "calibration_curve", frame, "y", "s", by="g", bins=8, strategy="quantile", **weight
    )
    for rows, _, found in groups(frame, result, None):
        y, s = (np.repeat(rows[name].to_numpy(), rows["whole"].cast(int)) for name in "ys")
        rate, score = calibration.calibration_curve(y, s, n_bins=8, strategy="quantile")
        same(found.select("bin", "mean_score", "positive_rate"), range(1, 9), score, rate)


@pytest.mark.parametrize("name", ["roc_curve", "pr_curve", "threshold_table"])
def test_thinning_keeps_the_ends(table, frame, name):
    whole = table(name, frame, "y", "s").rows()
    for points in (2, 7, 10_000):
        thin = table(name, frame, "y", "s", max_points=points).rows()
        assert len(thin) == min(points, len(whole))
        assert (thin[0], thin[-1]) == (whole[0], whole[-1])
        assert {*thin} <= {*whole}


@pytest.mark.parametrize(
    "name", ["confusion_matrix", "classification_report", "roc_curve", "calibration_curve"]
)
def test_nan_spoils_its_group_alone(table, name):
    frame = pl.DataFrame(
        {"g": [1, 1, 2, 2, 2], "y": [1, 0, 1, 0, None], "p": [1.0, math.nan, 1.0, 0.0, math.nan]}
    )
    result = table(name, frame, "y", "p", by="g")
    (spoiled,) = result.filter(g=1).rows()
    assert math.isnan(spoiled[-1])
    assert result.filter(g=2).drop("g").equals(table(name, frame[2:4], "y", "p"))
    assert table(name, frame.clear(), "y", "p").is_empty()


def test_misuse(table, frame):
    for name, columns, options, word in [
        ("classification_report", ("c", "s"), {}, "y_pred"),
        ("roc_curve", ("c", "s"), {}, "pos_label"),
        ("roc_curve", ("y", "s"), {"max_points": 1}, "max_points"),
        ("calibration_curve", ("y", "c"), {}, "y_score"),
        ("calibration_curve", ("y", "s"), {"bins": 0}, "bins"),
    ]:
        with pytest.raises(Exception, match=f"^[^\n]*dfmetrics.*{word}"):
            table(name, frame, *columns, **options)
    with pytest.raises(Exception, match="segmnt"):
        table("confusion_matrix", frame, "c", "p", by="segmnt")


def test_mixed_labels_and_a_group_called_label(table):
    frame = pl.DataFrame({"label": [5, 5], "y": ["a", "b"], "p": ["a", "z"]})
    frame = frame.cast({"y": pl.Enum(["b", "a"]), "p": pl.Categorical})
    result = table("classification_report", frame, "y", "p", by="label")
    assert result.columns[:2] == ["label", "label_1"]
    assert result.rows() == [(5, "a", 1, 1, 1, 1), (5, "b", None, 0, 0, 1), (5, "z", 0, None, 0, 0)]
