"""Writes the dbt model `scores`. Run it again when you change the request."""

from pathlib import Path

import dfmetrics as dm

query = dm.to_sql(
    dm.sql("SELECT * FROM {{ ref('predictions') }}"),
    ["mae", "rmse", "r2"],
    y_true="progression",
    y_pred=["ridge", "forest"],
    by="age_band",
    dialect="postgres",
)
(Path(__file__).parent / "models" / "scores.sql").write_text(query + "\n")
