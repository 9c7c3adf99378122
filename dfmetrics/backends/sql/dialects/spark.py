"""Spark SQL."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.operations import Op

SPARK = Dialect(
    "spark",
    {
        Op.INDICATOR: "CAST({0} AS DOUBLE)",
        Op.TEXT: "CAST({0} AS STRING)",
        Op.LN: "LN({0})",
        Op.LOG1P: "LOG1P({0})",
        # FLOOR gives a BIGINT, which cannot hold NaN or infinity.
        Op.FLOOR: "(RINT({0}) - CASE WHEN RINT({0}) > {0:5} THEN 1 ELSE 0 END)",
        Op.IS_TEXT: "(NOT TYPEOF({0}) RLIKE '^([a-z]*int|float|double|decimal.*|boolean|void)$')",
        Op.IS_STRING: "(TYPEOF({0}) RLIKE '^string')",
        Op.IS_NESTED: "(TYPEOF({0}) RLIKE '^(array|struct|map)')",
        Op.IS_FLOAT32: "(TYPEOF({0}) = 'float')",
        Op.IS_FLOAT: "(TYPEOF({0}) RLIKE '^(float|double|decimal)')",
        Op.IS_INTEGER: "(TYPEOF({0}) RLIKE '^[a-z]*int$')",
        Form.CHECK: "CASE WHEN {0} THEN RAISE_ERROR({1}) ELSE {2} END",
        Form.STRUCT: "NAMED_STRUCT({0})",
        Op.NUMBERS: "CAST({0} AS ARRAY<DOUBLE>)",
        Op.LENGTH: "CAST(SIZE({0}) AS DOUBLE)",
        Op.LIST_COUNT: "SIZE(FILTER({0}, x -> x IS NOT NULL))",
        Op.LIST_SUM: "AGGREGATE({0}, 0e0, (total, x) -> total + x)",
        Op.LIST_MIN: "ARRAY_MIN({0})",
        Op.LIST_MAX: "ARRAY_MAX({0})",
        Op.LIST_GET: "GET({0}, CAST({1} AS INT) - 1)",
        Op.LIST_AHEAD: "CASE WHEN {1:9} IS NOT NULL THEN SIZE(FILTER({0}, (x, i) ->"
        " x > GET({0}, CAST({1} AS INT) - 1) OR x = GET({0}, CAST({1} AS INT) - 1)"
        " AND i >= {1:5})) END",
        Form.SPREAD: "SELECT *, offset + 1 AS {2} FROM {3}"
        " LATERAL VIEW POSEXPLODE({0}) element AS offset, {1}",
    },
    limits_passes=True,
    substitutes=True,
)
