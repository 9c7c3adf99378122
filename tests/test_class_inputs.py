"""Classes as models give them: a column of probabilities for each, or a list of labels."""

import math

import duckdb
import numpy as np
import polars as pl
import pytest
from sklearn import metrics as sk
from sklearn.preprocessing import MultiLabelBinarizer

import dfmetrics as dm

CLASSES = ["cat", "ant", "dog"]
COLUMNS = {name: f"p_{name}" for name in CLASSES}
KINDS = {
    "polars": (lambda frame: frame, lambda result: result),
    "relation": (lambda frame: duckdb.from_arrow(frame.to_arrow()), lambda result: result.pl()),
}


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    place = rng.integers(3, size=90)
    p = np.array([rng.multinomial(8, np.where(np.arange(3) == i, 0.5, 0.25)) for i in place]) / 8
    columns = {"y": np.array(CLASSES)[place], "index": place, "w": rng.integers(1, 5, 90)}
    return pl.DataFrame(columns | dict(zip(COLUMNS.values(), p.T, strict=True)) | {"p": p.tolist()})


def arrays(frame):
    p = frame.select(*COLUMNS.values()).to_numpy()
    return frame["index"].to_numpy(), p, p.argmax(1), frame["w"].to_numpy()


METRICS = ["accuracy", "macro_f1", "multiclass_log_loss", "top_k_accuracy", "roc_auc_ovr"]


def wanted(frame):
    y, p, guess, w = arrays(frame)
    return (
        sk.accuracy_score(y, guess, sample_weight=w),
        sk.f1_score(y, guess, average="macro", sample_weight=w),
        sk.log_loss(y, p, sample_weight=w),
        sk.top_k_accuracy_score(y, p, sample_weight=w),
        sk.roc_auc_score(y, p, multi_class="ovr", sample_weight=w),
    )


def test_a_column_for_each_class(reports, frame):
    holed = pl.concat([frame, frame[:1].with_columns(p_ant=None)], how="vertical_relaxed")
    result = reports.evaluate(holed.drop("p"), METRICS, y_true="y", y_proba=COLUMNS, weight="w")
    assert result.row(0)[1:] == pytest.approx((90, 1, *wanted(frame)))


def test_the_likeliest_class_of_a_list(reports, frame):
    for request in ({"y_true": "y", "labels": CLASSES}, {"y_true": "index"}):
        result = reports.evaluate(frame, "accuracy", y_proba="p", weight="w", **request)
        assert result["accuracy"].item() == pytest.approx(wanted(frame)[0])


def test_bad_probabilities_give_no_accuracy(local, frame):
    request = {"y_true": "y", "y_proba": COLUMNS}
    spoiled = frame.with_columns(p_ant=pl.when(index=0).then(math.nan).otherwise("p_ant"))
    assert math.isnan(local.evaluate(spoiled, "accuracy", **request)["accuracy"].item())
    for bad, options, message in [
        (frame.with_columns(pl.col("p_ant") - 1), request, "y_proba must hold probabilities"),
        (frame.cast({"p_ant": str}), request, "y_proba must hold lists or arrays of numbers"),
        (frame, {"y_true": "y", "y_proba": "p", "labels": CLASSES[:2]}, "the length of labels"),
        (frame, {"y_true": "y", "y_proba": "p"}, "share no class"),
    ]:
        with pytest.raises(Exception, match=f"dfmetrics: .*{message}"):
            local.evaluate(bad, "accuracy", **options)


def test_two_models_of_columns(local, frame):
    shifted = dict(zip(CLASSES, np.roll(list(COLUMNS.values()), 1).tolist(), strict=True))
    models = {"good": COLUMNS, "bad": shifted}
    row = local.compare(frame, "accuracy", y_true="y", y_proba=models).row(0, named=True)
    assert (row["model"], row["verdict"]) == ("bad", "worse")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("y_proba", [{"y_proba": COLUMNS}, {"y_proba": "p", "labels": CLASSES}])
def test_the_class_report_ranks_each_class(frame, kind, y_proba):
    convert, collect = KINDS[kind]
    report = collect(dm.classification_report(convert(frame), "y", weight="w", **y_proba))
    assert report.columns[-3:] == ["support", "roc_auc", "average_precision"]
    y, p, guess, w = arrays(frame)
    for i, name in enumerate(CLASSES):
        scores = [x[i] for x in sk.precision_recall_fscore_support(y, guess, sample_weight=w)]
        for ranking in (sk.roc_auc_score, sk.average_precision_score):
            scores.append(ranking(y == i, p[:, i], sample_weight=w))
        assert report.filter(label=name).row(0)[1:] == pytest.approx(scores)


TAGS = pl.DataFrame({"y": [[10, 2], [], [3, 3], [2], None], "p": [[2], [], [2, 3], [7, None], [2]]})


@pytest.mark.parametrize("kind", KINDS)
def test_the_class_report_of_lists(kind):
    convert, collect = KINDS[kind]
    report = collect(dm.classification_report(convert(TAGS), "y", "p"))
    encode = MultiLabelBinarizer(classes=[2, 3, 7, 10]).fit_transform
    y, p = (encode(TAGS[name][:4].list.drop_nulls().to_list()) for name in "yp")
    scores = sk.precision_recall_fscore_support(y, p, zero_division=np.nan)
    np.testing.assert_allclose(report.to_numpy(), np.column_stack([[2, 3, 7, 10], *scores]))


@pytest.fixture(params=["polars", "macros", "polars-report"])
def lists(request, start):
    def score(y, p, name="micro_f1", **options):
        frame = pl.DataFrame({"y_true": y, "y_pred": p})
        return start(request.param).one(frame, name, **options)

    return score


def test_listed_labels_equal_their_spelling(lists):
    for name in ("micro_f1", "macro_f1", "accuracy", "samples_f1"):
        assert lists([[1, 20, None], [3, 3]], [["20", "1"], ["3"]], name) == 1
    assert lists([[1, 2]], [[1]], "micro_recall", labels=["1"]) == 1


@pytest.mark.parametrize(
    ("y", "p", "message"),
    [
        ([[0, 1, 0], [1, 1, 0]], [[1, 0, 0], [0, 0, 1]], "y_true holds a 0 or a 1 for each class"),
        ([[0], [1]], [[0.2, 0.8], [0.6, 0.4]], "y_pred must list labels as text or integers"),
        ([[True, False]], [[0]], "y_true must list labels as text or integers"),
        ([["a"], ["b"]], ["a", "b"], "y_pred must hold a list of labels"),
        ([[["a"]]], [["a"]], "y_true must hold a list of labels"),
    ],
)
def test_other_lists_are_not_taken_for_labels(lists, y, p, message):
    with pytest.raises(Exception, match=f"dfmetrics: {message}"):
        lists(y, p)


def test_lists_that_share_no_class_fail_a_report():
    frame = pl.DataFrame({"y": [["a"], ["b"]], "p": [["A"], ["B"]]})
    for call in (
        lambda: dm.classification_report(frame, "y", "p"),
        lambda: dm.evaluate(frame, "samples_f1", y_true="y", y_pred="p"),
    ):
        with pytest.raises(ValueError, match="dfmetrics: y_true and y_pred share no class"):
            call()


def test_only_sums_over_lists_have_an_interval():
    frame, request = pl.concat([TAGS] * 20), {"y_true": "y", "y_pred": "p", "ci": 0.95}
    row = dm.evaluate(frame, ["micro_f1", "samples_f1"], **request).row(0)
    assert row[4] < row[3] == pytest.approx(0.5) and row[7] < row[6] < row[8]
    for name in ("macro_f1", "hamming_loss"):
        with pytest.raises(ValueError, match=f"dfmetrics: {name} has no sound interval"):
            dm.evaluate(frame, name, **request)


def test_labels_that_occur_nowhere_fail_a_report(local):
    frame = pl.DataFrame({"y": ["a", "b"], "p": ["a", "b"]})
    with pytest.raises(Exception, match=r"dfmetrics: no class of labels occurs.* 'a' and 'b'"):
        local.evaluate(frame, "macro_f1", y_true="y", y_pred="p", labels=["A", "B"])
