"""The figures that the R package yardstick publishes for its data sets."""

import json

import polars as pl
import pytest

from tests.engines import Call

CLASSES = ["VF", "F", "M", "L"]
AVERAGES = ("macro", "micro", "weighted")
POSITIVE = {"pos_label": "Class1"}
KAPPAS = {"": {}, "linear_": {"weighting": "linear"}, "quadratic_": {"weighting": "quadratic"}}
# For each data set, the call that gives each published figure.
FIGURES = {
    "two_class_example": {
        ("accuracy", "binary"): Call("accuracy"),
        ("average-precision", "binary"): Call("average_precision", POSITIVE),
        ("bal-accuracy", "binary"): Call("balanced_accuracy"),
        ("f_meas", "binary"): Call("f1_score", POSITIVE),
        ("f_meas_beta_.5", "binary"): Call("fbeta_score", POSITIVE | {"beta": 0.5}),
        **{
            ("kap", f"{k}binary"): Call("cohen_kappa", o | {"labels": ["Class1", "Class2"]})
            for k, o in KAPPAS.items()
        },
        ("mcc", "binary"): Call("mcc"),
        ("mn_log_loss", "binary"): Call("log_loss", POSITIVE),
        ("precision", "binary"): Call("precision_score", POSITIVE),
        ("recall", "binary"): Call("recall_score", POSITIVE),
        ("roc-auc", "binary"): Call("roc_auc", POSITIVE),
    },
    "hpc_cv": {
        ("accuracy", "multiclass"): Call("accuracy"),
        **{("f_meas", a): Call(f"{a}_f1") for a in AVERAGES},
        **{(name, a): Call(f"{a}_{name}") for a in AVERAGES for name in ("precision", "recall")},
        **{
            ("kap", f"{k}multiclass"): Call("cohen_kappa", o | {"labels": CLASSES})
            for k, o in KAPPAS.items()
        },
        ("mcc", "multiclass"): Call("mcc"),
        ("mn_log_loss", "multiclass"): Call("multiclass_log_loss", {"labels": CLASSES}),
        ("roc-auc", "macro"): Call("roc_auc_ovr", {"labels": CLASSES}),
    },
    "solubility_test": {
        ("mae", None): Call("mae"),
        ("mape", None): Call("mape", {"skip_zeros": True}),
        ("rmse", None): Call("rmse"),
        ("rsq-trad", None): Call("r2"),
    },
}
COLUMNS = {
    "two_class_example": {"y_true": "truth", "y_pred": "predicted", "y_score": "Class1"},
    "hpc_cv": {"y_true": "obs", "y_pred": "pred", "y_proba": pl.concat_list(CLASSES)},
    "solubility_test": {"y_true": "solubility", "y_pred": "prediction"},
}


@pytest.mark.parametrize("data", FIGURES)
@pytest.mark.parametrize("name", ["polars", "macros", "polars-report", "duckdb"])
def test_published_figures(start, public_data, name, data):
    published = json.loads((public_data / "yardstick/published.json").read_text())
    frame = pl.read_csv(public_data / f"yardstick/{data}.csv").select("weight", **COLUMNS[data])
    calls, compared = list(FIGURES[data].values()), set()
    for weighted in (False, True):
        results = start(name).run(frame if weighted else frame.drop("weight"), calls)
        for (metric, variant), found in zip(FIGURES[data], results, strict=True):
            figures = published[metric].get("case_weight", {}) if weighted else published[metric]
            if (
                wanted := figures.get(variant) if isinstance(figures, dict) else figures
            ) is not None:
                assert found[None] == pytest.approx(wanted, rel=1e-9), (metric, variant, weighted)
                compared.add((metric, variant))
    assert compared == FIGURES[data].keys()
