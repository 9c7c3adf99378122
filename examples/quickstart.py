"""Per-segment MAE, per-class F1 and per-query AP, from Polars and from DuckDB SQL."""

from pathlib import Path

import duckdb
import polars as pl
from polars.testing import assert_frame_equal

import dfmetrics as dm

DATA = Path(__file__).parent / "data"


def show(title: str, from_polars: pl.DataFrame, from_sql: duckdb.DuckDBPyRelation) -> None:
    """Prints the two results side by side, and raises if they differ."""
    key, metric = from_polars.columns
    in_polars, in_duckdb = from_polars.sort(key), from_sql.pl().sort(key)
    assert_frame_equal(in_polars, in_duckdb, check_dtypes=False, rel_tol=1e-9, abs_tol=0)
    print(f"{title}\n{key:>10}{'Polars':>10}{'DuckDB':>10}")
    for (group, first), second in zip(in_polars.rows(), in_duckdb[metric], strict=True):
        print(f"{group:>10}{first:>10.4f}{second:>10.4f}")
    print()


con = dm.register(duckdb.connect())
for name in ("diabetes", "digits", "search"):
    con.read_csv(str(DATA / f"{name}.csv")).create(name)

diabetes = pl.read_csv(DATA / "diabetes.csv")
show(
    "MAE by segment: a ridge regression of diabetes progression",
    diabetes.group_by("age_band").agg(dm.mae("progression", "ridge")),
    con.sql("SELECT age_band, mae(progression, ridge) AS mae FROM diabetes GROUP BY age_band"),
)

digits = pl.read_csv(DATA / "digits.csv")
show(
    "F1 by class: a classifier of handwritten digits",
    dm.classification_report(digits, "digit", "old").select("label", "f1"),
    con.sql("SELECT label, f1 FROM classification_report('digits', digit, old)"),
)

search = pl.read_csv(DATA / "search.csv")
show(
    "AP by query: a search for the images of each digit",
    search.group_by("query").agg(dm.ap("relevance", "old")),
    con.sql("SELECT query, ap(relevance, old) AS ap FROM search GROUP BY query"),
)

print("Polars and DuckDB agree.")
