"""A metric of your own, as an expression, in a comparison and in SQL.

Two models give the probability that a tumour is malignant. A missed one costs far more than a
needless biopsy, and accuracy does not know that.
"""

from pathlib import Path

import duckdb
import polars as pl

import dfmetrics as dm
from dfmetrics import define


@define.metric(low=0, better="lower")
def cost(y_true: define.Binary, y_pred: define.Binary, *, miss: float = 20.0):
    """Mean cost per patient, where a needless biopsy costs 1."""
    return define.mean(miss * (y_true & ~y_pred) + (~y_true & y_pred))


patients = pl.read_csv(Path(__file__).parent / "data" / "breast_cancer.csv")

in_polars = patients.select(cost("malignant", pl.col("forest") >= 0.5)).item()
con = dm.register(duckdb.connect(), metrics=[cost]).register("patients", patients.to_arrow())
[(in_sql,)] = con.sql("SELECT cost(malignant, forest >= 0.5) FROM patients").fetchall()
print(f"The forest costs {in_polars:.4f} in Polars and {in_sql:.4f} in SQL.")

# The same scores at two thresholds.
comparison = dm.compare(
    patients,
    ["accuracy", cost],
    y_true="malignant",
    y_score={"usual": "forest", "wary": "forest"},
    threshold={"usual": 0.5, "wary": 0.1},
)
print("\nFrom a threshold of 0.5 to one of 0.1")
for row in comparison.iter_rows(named=True):
    print("  {metric}: {baseline:.4f} -> {value:.4f}, p = {p_value:.2g}, {verdict}".format_map(row))
