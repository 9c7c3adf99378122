-- Each row returned is a failure. An undefined MAE fails, and so does NaN, which PostgreSQL ranks highest.
select model, age_band, mae
from {{ ref("scores") }}
where mae is null or mae > {{ var("max_mae") }}
