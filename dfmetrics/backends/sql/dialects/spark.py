"""Spark SQL."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.operations import Op

SPARK = Dialect(
    "spark",
    {
        Op.INDICATOR: "CAST({0} AS DOUBLE)",
        # Only a cast to text takes dates too.
        Op.NUMBER: "CASE TYPEOF({0})"
        " WHEN 'boolean' THEN CAST(CAST({0} AS STRING) = 'true' AS DOUBLE)"
        " WHEN 'float' THEN CAST(TRY_CAST(CAST({0} AS STRING) AS FLOAT) AS DOUBLE)"
        " ELSE TRY_CAST(CAST({0} AS STRING) AS DOUBLE) END",
        Form.QUICK_NUMBER: "TRY_CAST({0} AS DOUBLE)",
        # The cast drops any collation.
        Op.TEXT: "CAST({0} AS STRING)",
        Form.BYTES: "CASE WHEN TYPEOF({0}) LIKE 'string %' THEN CAST({0} AS STRING) END",
        Op.LN: "LN({0})",
        Op.LOG1P: "LOG1P({0})",
        # FLOOR gives a BIGINT, which cannot hold NaN or infinity.
        Op.FLOOR: "(RINT({0}) - CASE WHEN RINT({0}) > {0:5} THEN 1 ELSE 0 END)",
        Op.IS_TEXT: "(NOT TYPEOF({0}) RLIKE '^([a-z]*int|float|double|decimal.*|boolean|void)$')",
        Op.IS_STRING: "(TYPEOF({0}) RLIKE '^string')",
        Op.IS_NESTED: "(TYPEOF({0}) RLIKE '^(array|struct|map)')",
        Op.IS_FLOAT32: "(TYPEOF({0}) = 'float')",
        Op.IS_FLOAT: "(TYPEOF({0}) RLIKE '^(float|double|decimal)')",
        Form.IS_DECIMAL: "(TYPEOF({0}) RLIKE '^decimal')",
        Op.IS_INTEGER: "(TYPEOF({0}) RLIKE '^[a-z]*int$')",
        Form.CHECK: "CASE WHEN {0} THEN RAISE_ERROR({1}) ELSE {2} END",
        Form.STRUCT: "NAMED_STRUCT({0})",
        Op.NUMBERS: "CAST({0} AS ARRAY<DOUBLE>)",
        # With ANSI off, the SIZE of NULL is -1.
        Op.LENGTH: "CAST(ARRAY_SIZE({0}) AS DOUBLE)",
        Op.LIST_COUNT: "ARRAY_SIZE(FILTER({0}, x -> x IS NOT NULL))",
        Op.LIST_SUM: "AGGREGATE({0}, 0D, (total, x) -> total + x)",
        Op.LIST_MIN: "ARRAY_MIN({0})",
        Op.LIST_MAX: "ARRAY_MAX({0})",
        Op.LIST_ARG_MAX: "CAST(ARRAY_POSITION({0}, ARRAY_MAX({0})) AS DOUBLE)",
        Op.LIST_GET: "GET({0}, CAST({1} AS INT) - 1)",
        Op.LIST_AHEAD: "CASE WHEN {1:9} IS NOT NULL THEN ARRAY_SIZE(FILTER({0}, (x, i) ->"
        " x > GET({0}, CAST({1} AS INT) - 1) OR x = GET({0}, CAST({1} AS INT) - 1)"
        " AND i >= {1:5})) END",
        Form.SPREAD: "SELECT *, dm_place + 1 AS {2} FROM {3}"
        " LATERAL VIEW POSEXPLODE({0}) element AS dm_place, {1}",
    },
    limits_passes=True,
    substitutes=True,
    # Settings decide whether a backslash escapes, and whether 1e0 is a double.
    spelt_by_code=r"['\\\x00-\x1f]|[$](?={)",
    double_suffix="D",
)
