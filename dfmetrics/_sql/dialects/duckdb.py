"""DuckDB."""

from dfmetrics._sql.dialects.base import dialect

DUCKDB = dialect(
    "duckdb",
    {
        "indicator": "CAST({0} AS DOUBLE)",
        "truth": "TRY_CAST({0} AS BOOLEAN)",
        "whole": "TRY_CAST({0} AS HUGEINT)",
        "is_text": "(NOT CAN_CAST_IMPLICITLY({0}, 0e0) AND TYPEOF({0}) <> 'BOOLEAN')",
        "is_float": "(TYPEOF({0}) SIMILAR TO 'DOUBLE|FLOAT|DECIMAL.*')",
        "is_integer": "(TYPEOF({0}) SIMILAR TO '[A-Z]*INT(EGER)?')",
        "count": "CAST(COALESCE(COUNT_IF({0}), 0) AS DOUBLE)",
        # Several times faster than BOOL_OR.
        "any": "(COALESCE(COUNT_IF({0}), 0) > 0)",
        # Several times faster than CASE.
        "if_present": "({0:6} * CONSTANT_OR_NULL(1, {1}))",
        "sample": "ANY_VALUE({0})",
        "mean": "AVG({0})",
        "median": "MEDIAN({0})",
        # VAR_POP raises on NaN and infinity.
        "covariance": "COVAR_POP({0}, {1})",
        "refuse": "CASE WHEN {0} THEN ERROR({1}) ELSE TRUE END",
        "concat": "CONCAT({0}, {1})",
        "struct": "{{{0}}}",
        "field": "{0}: {1}",
        "numbers": "CAST({0} AS DOUBLE[])",
        "length": "CAST(LEN({0}) AS DOUBLE)",
        "distinct_count": "CAST(LIST_UNIQUE({0}) AS DOUBLE)",
        "list_count": "LIST_COUNT({0})",
        "list_sum": "LIST_SUM({0})",
        "list_min": "LIST_MIN({0})",
        "list_max": "LIST_MAX({0})",
        "list_get": "{0:9}[CAST({1} AS BIGINT)]",
        "list_ahead": "LIST_TRANSFORM([{{'items': {0}, 'place': CAST({1} AS BIGINT)}}], LAMBDA r:"
        " CASE WHEN r['place'] IS NOT NULL THEN LEN(LIST_FILTER(r['items'], LAMBDA x, i:"
        " x > r['items'][r['place']] OR x = r['items'][r['place']] AND i > r['place'])) END)[1]",
        "spread": "SELECT *, UNNEST({0}) AS {1}, UNNEST(RANGE(1, LEN({0}) + 1)) AS {2} FROM {3}",
        "count_to": "RANGE(1, CAST({0} AS BIGINT) + 1)",
        # TRY turns the error for a NULL element into NULL.
        "dot": "TRY(LIST_DOT_PRODUCT({0}, {1}))",
        "l2_distance": "TRY(LIST_DISTANCE({0}, {1}))",
        "l1_distance": "LIST_TRANSFORM([LIST_TRANSFORM(LIST_ZIP({0}, {1}), LAMBDA x:"
        " ABS(x[1] - x[2]))], LAMBDA d: CASE WHEN LIST_COUNT(d) = LEN(d)"
        " THEN COALESCE(LIST_SUM(d), 0) END)[1]",
        "with_value": "LIST_TRANSFORM([{0}], LAMBDA dm_value: {1})[1]",
        # The built-in hides zero vectors, NaN and overflow behind -1, 0 and 1.
        "cosine": "COALESCE(LIST_TRANSFORM([CASE WHEN {2} THEN "
        "TRY(LIST_COSINE_SIMILARITY({0}, {1})) END],"
        " LAMBDA c: CASE WHEN ABS(c) < 1 AND c <> 0 THEN c END)[1], {3})",
        # Searching is quadratic and sorting is slow on short lists, so length decides.
        "hit_ranks": "LIST_TRANSFORM([{{'relevant': LIST_DISTINCT({1}),"
        " 'ranked': LIST_RESIZE({0}, CAST(LEAST({2}, LEN({0})) AS BIGINT))}}],"
        " LAMBDA q: LIST_SORT(LIST_FILTER(CASE WHEN LEAST(LEN(q['ranked']), LEN(q['relevant']))"
        " <= 200 THEN LIST_TRANSFORM(q['relevant'], LAMBDA x: LIST_POSITION(q['ranked'], x))"
        " ELSE LIST_TRANSFORM([LIST_SORT(LIST_TRANSFORM(LIST_CONCAT(q['relevant'], q['ranked']),"
        " LAMBDA x, i: {{'item': x, 'rank': i - LEN(q['relevant'])}}))], LAMBDA s:"
        " LIST_TRANSFORM(s, LAMBDA x, i: CASE WHEN x['rank'] <= 0"
        " AND s[i + 1]['item'] = x['item'] THEN s[i + 1]['rank'] END))[1] END,"
        " LAMBDA r: r IS NOT NULL)))[1]",
    },
    native=True,
)
