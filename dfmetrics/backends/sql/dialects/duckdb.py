"""DuckDB."""

from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.formulas.roles import Holds
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Reducer

_NUMERIC = '[A-Z]*INT(EGER)?|DOUBLE|FLOAT|DECIMAL[(0-9,)]*|BOOLEAN|"NULL"'
# The same value, in which text, however nested, compares by its bytes. Only the first branch's type
# counts. It takes two steps since DuckDB skips a cast that would change only the collation.
_BY_BYTES = (
    "CASE WHEN FALSE THEN REPLACE_TYPE(REPLACE_TYPE({0}, '', NULL::BIT), NULL::BIT, '' COLLATE C)"
    " ELSE {0} END"
)


def list_sort(items: str, direction: str = "ASC") -> str:
    """Settings decide what is not spelt out. sqlglot drops it unless the name has a schema."""
    return f"main.LIST_SORT({items}, '{direction}', 'NULLS LAST')"


# The relevant ids in the type of the ranked ones. If one does not fit, those outside their range
# are made NULL first. TRY is slow, so it is left out where the types are the same.
_IN_RANGE = (
    "LIST_TRANSFORM({1}, LAMBDA dm_id: CASE WHEN TRY_CAST(dm_id AS HUGEINT) BETWEEN"
    " TRY_CAST(LIST_MIN({0}) AS HUGEINT) AND TRY_CAST(LIST_MAX({0}) AS HUGEINT) THEN dm_id END)"
)
_LIKE_RANKED = (
    "CASE WHEN TYPEOF({0}) = TYPEOF({1}) THEN CAST_TO_TYPE({1}, LIST_RESIZE({0}, 0))"
    " ELSE COALESCE(TRY(CAST_TO_TYPE({1}, LIST_RESIZE({0}, 0))),"
    f" CAST_TO_TYPE({_IN_RANGE}, LIST_RESIZE({{0}}, 0))) END"
)
# Searching is quadratic and sorting is slow on short lists, so length decides.
_SEARCHED = "LIST_TRANSFORM(q['relevant'], LAMBDA x: LIST_POSITION(q['ranked'], x))"
_MERGED = list_sort(
    "LIST_TRANSFORM(LIST_CONCAT(q['relevant'], q['ranked']),"
    " LAMBDA x, i: {{'item': x, 'rank': i - LEN(q['relevant'])}})"
)
_HITS = list_sort(
    f"LIST_FILTER(CASE WHEN LEAST(LEN(q['ranked']), LEN(q['relevant'])) <= 200 THEN {_SEARCHED}"
    f" ELSE LIST_TRANSFORM([{_MERGED}], LAMBDA s: LIST_TRANSFORM(s, LAMBDA x, i:"
    " CASE WHEN x['rank'] <= 0 AND s[i + 1]['item'] = x['item'] THEN s[i + 1]['rank'] END))[1] END,"
    " LAMBDA r: r IS NOT NULL)"
)

DUCKDB = Dialect(
    "duckdb",
    {
        # Under integer_division, a quotient of integers would be whole.
        Op.DIV: "{0:6} / NULLIF(CAST({1} AS DOUBLE), 0)",
        Form.PLAIN_DIV: "{0:6} / CAST({1} AS DOUBLE)",
        Op.TEXT: "(CAST({0} AS VARCHAR) COLLATE C)",
        Form.INPUT: _BY_BYTES,
        Op.INDICATOR: "CAST({0} AS DOUBLE)",
        Op.IS_ONE: "TRY_CAST({0} AS BOOLEAN)",
        Op.WHOLE: "TRY_CAST({0} AS HUGEINT)",
        Op.IS_TEXT: "(NOT CAN_CAST_IMPLICITLY({0}, 0e0) AND TYPEOF({0}) <> 'BOOLEAN')",
        Op.IS_STRING: "(TYPEOF({0}) SIMILAR TO 'VARCHAR|ENUM.*[)]')",
        Op.IS_ENUM: "(TYPEOF({0}) SIMILAR TO 'ENUM.*[)]')",
        Op.IS_FLOAT32: "(TYPEOF({0}) = 'FLOAT')",
        Op.IS_NESTED: "(TYPEOF({0}) SIMILAR TO '.*]|(STRUCT|MAP).*')",
        Op.IS_LIST: "(TYPEOF({0}) LIKE '%]')",
        Op.IS_VECTOR: f"(TYPEOF({{0}}) SIMILAR TO '({_NUMERIC})[[][0-9]*]')",
        # A type's name lists its Enum's categories, each in quotes.
        Op.ENUM_PLACE: "LIST_POSITION(REGEXP_EXTRACT_ALL(TYPEOF({1}), '''((?:[^'']|'''')*)''', 1),"
        " REPLACE({0}, '''', ''''''))",
        Op.POSITION: "CAST(LIST_POSITION({1}, {0}) AS DOUBLE)",
        Op.ELEMENT: "{0:9}[1]",
        Form.CHECK: "CASE WHEN {0} THEN ERROR({1}) ELSE {2} END",
        Op.IS_FLOAT: "(TYPEOF({0}) SIMILAR TO 'DOUBLE|FLOAT|DECIMAL.*')",
        Op.IS_INTEGER: "(TYPEOF({0}) SIMILAR TO '[A-Z]*INT(EGER)?')",
        Form.COUNT: "CAST(COALESCE(COUNT_IF({0}), 0) AS DOUBLE)",
        # Several times faster than BOOL_OR.
        Reducer.ANY: "(COALESCE(COUNT_IF({0}), 0) > 0)",
        Reducer.SAMPLE: "ANY_VALUE({0})",
        Reducer.MEAN: "AVG({0})",
        Reducer.MEDIAN: "MEDIAN({0})",
        # VAR_POP raises on NaN and infinity.
        Reducer.COVARIANCE: "COVAR_POP({0}, {1})",
        Form.STRUCT: "{{{0}}}",
        Form.FIELD: "{0}: {1}",
        Op.NUMBERS: "CAST({0} AS DOUBLE[])",
        Op.LENGTH: "CAST(LEN({0}) AS DOUBLE)",
        Op.DISTINCT_COUNT: "CAST(LIST_UNIQUE({0}) AS DOUBLE)",
        Op.LIST_COUNT: "LIST_COUNT({0})",
        Op.LIST_SUM: "CAST(LIST_SUM({0}) AS DOUBLE)",
        Op.HAS_NESTED: "(TYPEOF({0}) SIMILAR TO '(.*]|(STRUCT|MAP).*)[[][0-9]*]')",
        Op.LIST_ARG_MAX: "CAST(LIST_POSITION({0}, LIST_MAX({0})) AS DOUBLE)",
        Op.TEXTS: "CASE WHEN FALSE THEN ['' COLLATE C] ELSE TRY_CAST({0} AS VARCHAR[]) END",
        Op.HAS_SCORES: "(TYPEOF({0}) SIMILAR TO '(FLOAT|DOUBLE|DECIMAL.*|BOOLEAN)[[][0-9]*]')",
        Op.DISTINCT: "LIST_DISTINCT({0})",
        Op.INTERSECTION: "LIST_INTERSECT({0}, {1})",
        Op.LIST_SORT: list_sort("{0}"),
        Op.RANKS_OF: f"LIST_TRANSFORM({_LIKE_RANKED},"
        " LAMBDA dm_id: CAST(LIST_POSITION({0}, dm_id) AS DOUBLE))",
        Op.LIST_MIN: "LIST_MIN({0})",
        Op.LIST_MAX: "LIST_MAX({0})",
        Op.LIST_GET: "{0:9}[CAST({1} AS BIGINT)]",
        Op.LIST_AHEAD: "LIST_TRANSFORM([{{'items': {0}, 'place': CAST({1} AS BIGINT)}}], LAMBDA r:"
        " CASE WHEN r['place'] IS NOT NULL THEN LEN(LIST_FILTER(r['items'], LAMBDA x, i:"
        " x > r['items'][r['place']] OR x = r['items'][r['place']] AND i > r['place'])) END)[1]",
        Form.SPREAD: "SELECT *, UNNEST({0}) AS {1}, UNNEST(RANGE(1, LEN({0}) + 1)) AS {2} FROM {3}",
        Op.COUNT_TO: "RANGE(1, CAST({0} AS BIGINT) + 1)",
        # TRY turns the error for a NULL element into NULL.
        Op.DOT: "TRY(LIST_DOT_PRODUCT({0}, {1}))",
        Op.L2_DISTANCE: "TRY(LIST_DISTANCE({0}, {1}))",
        Op.L1_DISTANCE: "LIST_TRANSFORM([LIST_TRANSFORM(LIST_ZIP({0}, {1}), LAMBDA x:"
        " ABS(x[1] - x[2]))], LAMBDA d: CASE WHEN LIST_COUNT(d) = LEN(d)"
        " THEN COALESCE(LIST_SUM(d), 0) END)[1]",
        # The built-in hides zero vectors, NaN and overflow behind -1, 0 and 1.
        Op.COSINE: "COALESCE(LIST_TRANSFORM([CASE WHEN {2} THEN "
        "TRY(LIST_COSINE_SIMILARITY({0}, {1})) END],"
        " LAMBDA c: CASE WHEN ABS(c) < 1 AND c <> 0 THEN c END)[1], {3})",
        Op.HIT_RANKS: "LIST_TRANSFORM([{{"
        f"'relevant': LIST_DISTINCT({_LIKE_RANKED}),"
        " 'ranked': LIST_RESIZE({0}, CAST(LEAST({2}, LEN({0})) AS BIGINT))"
        f"}}}}], LAMBDA q: {_HITS})[1]",
    },
    lists=frozenset(Holds),
)
