-- A row per patient, and a column per model. Replace this with your own predictions.
select age_band, progression, ridge, forest
from {{ ref("diabetes") }}
