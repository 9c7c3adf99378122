"""Spark SQL."""

from dfmetrics._sql.dialects.base import dialect

SPARK = dialect(
    "spark",
    {
        "indicator": "CAST({0} AS DOUBLE)",
        "text": "CAST({0} AS STRING)",
        "ln": "LN({0})",
        "log1p": "LOG1P({0})",
        # FLOOR gives a BIGINT, which cannot hold NaN or infinity.
        "floor": "(RINT({0}) - CASE WHEN RINT({0}) > {0:5} THEN 1 ELSE 0 END)",
        "is_text": "(NOT TYPEOF({0}) RLIKE '^([a-z]*int|float|double|decimal.*|boolean|void)$')",
        "is_float": "(TYPEOF({0}) RLIKE '^(float|double|decimal)')",
        "is_integer": "(TYPEOF({0}) RLIKE '^[a-z]*int$')",
        "check": "CASE WHEN {0} THEN RAISE_ERROR({1}) ELSE {2} END",
        "struct": "NAMED_STRUCT({0})",
        "numbers": "CAST({0} AS ARRAY<DOUBLE>)",
        "length": "CAST(SIZE({0}) AS DOUBLE)",
        "list_count": "SIZE(FILTER({0}, x -> x IS NOT NULL))",
        "list_sum": "AGGREGATE({0}, 0e0, (total, x) -> total + x)",
        "list_min": "ARRAY_MIN({0})",
        "list_max": "ARRAY_MAX({0})",
        "list_get": "GET({0}, CAST({1} AS INT) - 1)",
        "list_ahead": "CASE WHEN {1:9} IS NOT NULL THEN SIZE(FILTER({0}, (x, i) ->"
        " x > GET({0}, CAST({1} AS INT) - 1) OR x = GET({0}, CAST({1} AS INT) - 1)"
        " AND i >= {1:5})) END",
        "spread": "SELECT *, offset + 1 AS {2} FROM {3}"
        " LATERAL VIEW POSEXPLODE({0}) element AS offset, {1}",
    },
    distributed=True,
    limits_passes=True,
    substitutes=True,
)
