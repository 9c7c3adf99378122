-- dfmetrics: tables metrics as DuckDB macros. Load them with `.read tables.sql`.
-- Generated from the formulas in the Python package: do not edit.

CREATE OR REPLACE MACRO "dfmetrics: put the schema of these macros on search_path"(x := NULL, y := NULL) AS
  TYPEOF(x) IS NULL;
COMMENT ON MACRO "dfmetrics: put the schema of these macros on search_path" IS 'False. Its name is advice for when it is not found. Two aggregates in it rule out OVER. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_text(x) AS
  (
    CAST(x AS TEXT) COLLATE C
  );
COMMENT ON MACRO dfmetrics_text IS 'A value as text that compares by its bytes. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_input(x) AS
  CASE
    WHEN FALSE
    THEN REPLACE_TYPE(REPLACE_TYPE(x, '', CAST(NULL AS BIT)), CAST(NULL AS BIT), '' COLLATE C)
    ELSE x
  END;
COMMENT ON MACRO dfmetrics_input IS 'The same value, in which text compares by its bytes. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_min(x) AS
  MIN(x);
COMMENT ON MACRO dfmetrics_min IS 'The least of a group''s values. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_max(x) AS
  MAX(x);
COMMENT ON MACRO dfmetrics_max IS 'The greatest of a group''s values. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_div(x, y) AS
  x / NULLIF(CAST(y AS DOUBLE), 0);
COMMENT ON MACRO dfmetrics_div IS 'A quotient that is NULL for a divisor of 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_any(test) AS
  (
    COALESCE(COUNT_IF(test), 0) > 0
  );
COMMENT ON MACRO dfmetrics_any IS 'Whether a test holds of any row. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_sum(x) AS
  COALESCE(SUM(x), 0);
COMMENT ON MACRO dfmetrics_sum IS 'A sum that is 0 for no rows. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_is_text(x) AS
  (
    NOT CAN_CAST_IMPLICITLY(x, 0e0) AND TYPEOF(x) <> 'BOOLEAN'
  );
COMMENT ON MACRO dfmetrics_is_text IS 'Whether a type is neither numeric nor boolean. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_is_float(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), 'DOUBLE|FLOAT|DECIMAL.*')
  );
COMMENT ON MACRO dfmetrics_is_float IS 'Whether a type can hold fractions. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_is_integer(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), '[A-Z]*INT(EGER)?')
  );
COMMENT ON MACRO dfmetrics_is_integer IS 'Whether a type is an integer. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_is_nested(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), '.*]|(STRUCT|MAP).*')
  );
COMMENT ON MACRO dfmetrics_is_nested IS 'Whether a type is a list or a struct. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_spelling(x) AS
  CASE
    WHEN (
      NOT CAN_CAST_IMPLICITLY(x, 0e0) AND TYPEOF(x) <> 'BOOLEAN'
    )
    THEN CASE LOWER((
        CAST(x AS TEXT) COLLATE C
      ))
      WHEN 'true'
      THEN '1'
      WHEN 'false'
      THEN '0'
      ELSE REGEXP_REPLACE((
        CAST(x AS TEXT) COLLATE C
      ), '[.]0+$', '')
    END
    WHEN (
      REGEXP_FULL_MATCH(TYPEOF(x), '[A-Z]*INT(EGER)?')
    )
    THEN (
      CAST(x AS TEXT) COLLATE C
    )
    WHEN TRY_CAST(x AS DOUBLE) = FLOOR(TRY_CAST(x AS DOUBLE)) AND ABS(TRY_CAST(x AS DOUBLE)) < 9e+18
    THEN (
      CAST(TRY_CAST(x AS INT128) AS TEXT) COLLATE C
    )
    ELSE (
      CAST(x AS TEXT) COLLATE C
    )
  END;
COMMENT ON MACRO dfmetrics_spelling IS 'The text by which a label of any type is compared with one of another. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_same(a, b) AS
  CASE
    WHEN (
      NOT CAN_CAST_IMPLICITLY(a, 0e0) AND TYPEOF(a) <> 'BOOLEAN'
    )
    AND (
      NOT CAN_CAST_IMPLICITLY(b, 0e0) AND TYPEOF(b) <> 'BOOLEAN'
    )
    THEN (
      CAST(a AS TEXT) COLLATE C
    ) = (
      CAST(b AS TEXT) COLLATE C
    )
    WHEN (
      NOT CAN_CAST_IMPLICITLY(a, 0e0) AND TYPEOF(a) <> 'BOOLEAN'
    )
    OR (
      NOT CAN_CAST_IMPLICITLY(b, 0e0) AND TYPEOF(b) <> 'BOOLEAN'
    )
    THEN CASE
      WHEN (
        NOT CAN_CAST_IMPLICITLY(a, 0e0) AND TYPEOF(a) <> 'BOOLEAN'
      )
      THEN CASE LOWER((
          CAST(a AS TEXT) COLLATE C
        ))
        WHEN 'true'
        THEN '1'
        WHEN 'false'
        THEN '0'
        ELSE REGEXP_REPLACE((
          CAST(a AS TEXT) COLLATE C
        ), '[.]0+$', '')
      END
      WHEN (
        REGEXP_FULL_MATCH(TYPEOF(a), '[A-Z]*INT(EGER)?')
      )
      THEN (
        CAST(a AS TEXT) COLLATE C
      )
      WHEN TRY_CAST(a AS DOUBLE) = FLOOR(TRY_CAST(a AS DOUBLE)) AND ABS(TRY_CAST(a AS DOUBLE)) < 9e+18
      THEN (
        CAST(TRY_CAST(a AS INT128) AS TEXT) COLLATE C
      )
      ELSE (
        CAST(a AS TEXT) COLLATE C
      )
    END = CASE
      WHEN (
        NOT CAN_CAST_IMPLICITLY(b, 0e0) AND TYPEOF(b) <> 'BOOLEAN'
      )
      THEN CASE LOWER((
          CAST(b AS TEXT) COLLATE C
        ))
        WHEN 'true'
        THEN '1'
        WHEN 'false'
        THEN '0'
        ELSE REGEXP_REPLACE((
          CAST(b AS TEXT) COLLATE C
        ), '[.]0+$', '')
      END
      WHEN (
        REGEXP_FULL_MATCH(TYPEOF(b), '[A-Z]*INT(EGER)?')
      )
      THEN (
        CAST(b AS TEXT) COLLATE C
      )
      WHEN TRY_CAST(b AS DOUBLE) = FLOOR(TRY_CAST(b AS DOUBLE)) AND ABS(TRY_CAST(b AS DOUBLE)) < 9e+18
      THEN (
        CAST(TRY_CAST(b AS INT128) AS TEXT) COLLATE C
      )
      ELSE (
        CAST(b AS TEXT) COLLATE C
      )
    END
    ELSE a = b
  END;
COMMENT ON MACRO dfmetrics_same IS 'Whether two labels are one class. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_is_positive(x, pos_label) AS
  CASE
    WHEN pos_label IS NOT NULL
    THEN CASE
      WHEN (
        NOT CAN_CAST_IMPLICITLY(x, 0e0) AND TYPEOF(x) <> 'BOOLEAN'
      )
      AND (
        NOT CAN_CAST_IMPLICITLY(pos_label, 0e0) AND TYPEOF(pos_label) <> 'BOOLEAN'
      )
      THEN (
        CAST(x AS TEXT) COLLATE C
      ) = (
        CAST(pos_label AS TEXT) COLLATE C
      )
      WHEN (
        NOT CAN_CAST_IMPLICITLY(x, 0e0) AND TYPEOF(x) <> 'BOOLEAN'
      )
      OR (
        NOT CAN_CAST_IMPLICITLY(pos_label, 0e0) AND TYPEOF(pos_label) <> 'BOOLEAN'
      )
      THEN CASE
        WHEN (
          NOT CAN_CAST_IMPLICITLY(x, 0e0) AND TYPEOF(x) <> 'BOOLEAN'
        )
        THEN CASE LOWER((
            CAST(x AS TEXT) COLLATE C
          ))
          WHEN 'true'
          THEN '1'
          WHEN 'false'
          THEN '0'
          ELSE REGEXP_REPLACE((
            CAST(x AS TEXT) COLLATE C
          ), '[.]0+$', '')
        END
        WHEN (
          REGEXP_FULL_MATCH(TYPEOF(x), '[A-Z]*INT(EGER)?')
        )
        THEN (
          CAST(x AS TEXT) COLLATE C
        )
        WHEN TRY_CAST(x AS DOUBLE) = FLOOR(TRY_CAST(x AS DOUBLE)) AND ABS(TRY_CAST(x AS DOUBLE)) < 9e+18
        THEN (
          CAST(TRY_CAST(x AS INT128) AS TEXT) COLLATE C
        )
        ELSE (
          CAST(x AS TEXT) COLLATE C
        )
      END = CASE
        WHEN (
          NOT CAN_CAST_IMPLICITLY(pos_label, 0e0) AND TYPEOF(pos_label) <> 'BOOLEAN'
        )
        THEN CASE LOWER((
            CAST(pos_label AS TEXT) COLLATE C
          ))
          WHEN 'true'
          THEN '1'
          WHEN 'false'
          THEN '0'
          ELSE REGEXP_REPLACE((
            CAST(pos_label AS TEXT) COLLATE C
          ), '[.]0+$', '')
        END
        WHEN (
          REGEXP_FULL_MATCH(TYPEOF(pos_label), '[A-Z]*INT(EGER)?')
        )
        THEN (
          CAST(pos_label AS TEXT) COLLATE C
        )
        WHEN TRY_CAST(pos_label AS DOUBLE) = FLOOR(TRY_CAST(pos_label AS DOUBLE))
        AND ABS(TRY_CAST(pos_label AS DOUBLE)) < 9e+18
        THEN (
          CAST(TRY_CAST(pos_label AS INT128) AS TEXT) COLLATE C
        )
        ELSE (
          CAST(pos_label AS TEXT) COLLATE C
        )
      END
      ELSE x = pos_label
    END
    ELSE TRY_CAST(x AS BOOLEAN)
  END;
COMMENT ON MACRO dfmetrics_is_positive IS 'Whether a label is the positive class, which is 1 or true unless it is named. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_names(given) AS
  CASE
    WHEN TYPEOF(given) = 'VARCHAR' THEN [CAST(given AS VARCHAR)]
    ELSE COALESCE(CAST(given AS VARCHAR[]), [])
  END;
COMMENT ON MACRO dfmetrics_names IS 'A list of names, one name or NULL, as a list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_group_column(group_type, name) AS
  CASE
    WHEN CONTAINS(LOWER(REPLACE(group_type, '"', '')), ', ' || LOWER(REPLACE(name, '"', '')) || ' ')
    THEN name
    ELSE 'dfmetrics: unknown group_by column ' || name || '; name a column of the table'
  END;
COMMENT ON MACRO dfmetrics_group_column IS 'A name that the struct of the groups has, or else a message for DuckDB to quote in its error. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_literal(x) AS
  CASE
    WHEN x IS NULL THEN 'NULL'
    WHEN dfmetrics_is_text(x) THEN 'DECODE(UNHEX(''' || HEX(ENCODE(CAST(x AS VARCHAR))) || '''))'
    WHEN dfmetrics_is_float(x) THEN 'CAST(''' || CAST(x AS VARCHAR) || ''' AS DOUBLE)'
    ELSE CAST(x AS VARCHAR)
  END;
COMMENT ON MACRO dfmetrics_literal IS 'A constant as SQL. Text is spelt in hexadecimal, so it stays text. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_glue(texts) AS
  LIST_AGGREGATE(LIST_PREPEND('', texts), 'string_agg', '');
COMMENT ON MACRO dfmetrics_glue IS 'The texts of a list, one after the other. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_read_keys(names) AS
  dfmetrics_glue([
    FORMAT(
      'dfmetrics_input(STRUCT_EXTRACT(group_key, dfmetrics_group_column(TYPEOF(group_key), {})))',
      dfmetrics_literal(name)
    ) || ' AS key_' || place || ', '
    FOR name, place IN names
  ]);
COMMENT ON MACRO dfmetrics_read_keys IS 'SQL that selects each column of group_by, and fails on an unknown one. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_with_groups(group_by, query) AS
  'WITH dm_given AS (SELECT ' || dfmetrics_read_keys(dfmetrics_names(group_by))
  || '* FROM dfmetrics_values) FROM (' || query || ')';
COMMENT ON MACRO dfmetrics_with_groups IS 'A query that reads dm_given, once the names in group_by are checked. [dfmetrics format 2]';

CREATE OR REPLACE MACRO confusion_matrix(source, y_true, y_pred, group_by := [], weight := 1) AS TABLE
  WITH dfmetrics_values AS (
    SELECT
      y_true AS y_true_in,
      y_pred AS y_pred_in,
      weight AS weight_in,
      {'_0': *COLUMNS(
        LAMBDA c : c = 'dfmetrics_all'
        OR ARRAY_CONTAINS([LOWER(each_name) FOR each_name IN dfmetrics_names(group_by)], LOWER(c))
      )} AS group_key
    FROM (
      SELECT
        0 AS dfmetrics_all,
        *
      FROM QUERY_TABLE(source)
    )
    WHERE
      CASE
        WHEN ALIAS(y_true) LIKE '''%'''
        THEN ERROR('dfmetrics: y_true is text, not a column; leave out its quotes')
        ELSE TRUE
      END
  )
  FROM QUERY(CASE WHEN NOT "dfmetrics: put the schema of these macros on search_path"() THEN
    dfmetrics_with_groups(group_by, $query$
    SELECT
      COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
    FROM (
      WITH dm_input AS NOT MATERIALIZED (
        SELECT
          dfmetrics_input(y_true_in) AS y_true_in,
          dfmetrics_input(y_pred_in) AS y_pred_in,
          dfmetrics_input(weight_in) AS weight_in,
          dfmetrics_input(group_key) AS group_key
        FROM dm_given
      ), dm_kept AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          y_true_in IS NOT NULL
          AND y_pred_in IS NOT NULL
          AND weight_in IS NOT NULL
          AND TRY_CAST(weight_in AS DOUBLE) <> 0
      ), dm_values AS NOT MATERIALIZED (
        SELECT
          *,
          y_true_in AS cell_key,
          y_pred_in AS cell_key_2
        FROM dm_kept
      ), dm_values_2 AS NOT MATERIALIZED (
        SELECT
          *,
          y_true_in IS NOT NULL AND y_pred_in IS NOT NULL AS present_y_true_in_y_pred_in,
          ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS is_nan_y_true_in,
          ISNAN(TRY_CAST(y_pred_in AS DOUBLE)) AS is_nan_y_pred_in
        FROM dm_values
      ), dm_values_3 AS NOT MATERIALIZED (
        SELECT
          *,
          present_y_true_in_y_pred_in AND weight_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0 AS present_y_true_in_y_pred_in_weight_in
        FROM dm_values_2
      ), dm_totals AS (
        SELECT
          group_key,
          cell_key,
          cell_key_2,
          dfmetrics_sum(CASE WHEN present_y_true_in_y_pred_in THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_weight_in_2,
          dfmetrics_is_nested(ANY_VALUE(y_true_in)) AND dfmetrics_any(TRUE) AS any_1,
          dfmetrics_is_nested(ANY_VALUE(y_pred_in)) AND dfmetrics_any(TRUE) AS any_2,
          dfmetrics_is_text(ANY_VALUE(weight_in)) AND dfmetrics_any(weight_in IS NOT NULL) AS any_present_weight_in,
          dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT is_nan_y_true_in
            AND present_y_true_in_y_pred_in_weight_in
          ) AS any_y_true_in_differs_floor_abs_above_not,
          dfmetrics_is_float(ANY_VALUE(y_pred_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_pred_in AS DOUBLE) <> FLOOR(TRY_CAST(y_pred_in AS DOUBLE))
              OR ABS(TRY_CAST(y_pred_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT is_nan_y_pred_in
            AND present_y_true_in_y_pred_in_weight_in
          ) AS any_y_pred_in_differs_floor_abs_above_not,
          dfmetrics_any(TRY_CAST(weight_in AS DOUBLE) < 0 AND present_y_true_in_y_pred_in_weight_in) AS any_weight_in_below,
          (
            dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_pred_in))
            OR dfmetrics_is_float(ANY_VALUE(weight_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(y_true_in)
              AND is_nan_y_true_in
              OR dfmetrics_is_float(y_pred_in)
              AND is_nan_y_pred_in
              OR dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
            )
            AND present_y_true_in_y_pred_in_weight_in
          ) AS any_is_nan_y_true_in_y_pred_in_weight_in
        FROM dm_values_3
        GROUP BY
          group_key,
          cell_key,
          cell_key_2
      ), dm_values_4 AS (
        SELECT
          group_key,
          cell_key,
          cell_key_2,
          sum_weight_in_2 AS sum_weight_in,
          CASE
            WHEN CASE
              WHEN any_1
              THEN ERROR('dfmetrics: y_true must hold one label in each row, not a list or a struct; unnest it')
              WHEN any_2
              THEN ERROR('dfmetrics: y_pred must hold one label in each row, not a list or a struct; unnest it')
              WHEN any_present_weight_in
              THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
              WHEN any_y_true_in_differs_floor_abs_above_not
              THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
              WHEN any_y_pred_in_differs_floor_abs_above_not
              THEN ERROR('dfmetrics: y_pred must hold class labels, not fractions; threshold or round it first')
              WHEN any_weight_in_below
              THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
              ELSE any_is_nan_y_true_in_y_pred_in_weight_in
            END
            THEN 1
            ELSE 0
          END AS cell_has_nan
        FROM dm_totals
      ), dm_totals_3 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_4
        GROUP BY
          group_key
      ), dm_joined AS (
        SELECT
          a.*,
          b.group_has_nan AS group_has_nan
        FROM dm_values_4 AS a
        LEFT JOIN dm_totals_3 AS b
          ON a.group_key IS NOT DISTINCT FROM b.group_key
      ), dm_kept_2 AS (
        SELECT
          *
        FROM dm_joined
        WHERE
          group_has_nan = 0
      ), dm_values_6 AS (
        SELECT
          group_key,
          cell_key AS y_true_result,
          cell_key_2 AS y_pred_result,
          sum_weight_in AS count_result
        FROM dm_kept_2
      ), dm_totals_2 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_4
        GROUP BY
          group_key
      ), dm_kept_3 AS (
        SELECT
          *
        FROM dm_totals_2
        WHERE
          group_has_nan = 1
      ), dm_values_5 AS (
        SELECT
          group_key,
          CAST('NaN' AS DOUBLE) AS count_result
        FROM dm_kept_3
      ), dm_stacked AS (
        SELECT
          group_key,
          y_true_result,
          y_pred_result,
          count_result
        FROM dm_values_6
        UNION ALL
        SELECT
          group_key,
          NULL AS y_true_result,
          NULL AS y_pred_result,
          count_result
        FROM dm_values_5
      )
      SELECT
        UNNEST(group_key),
        dm_result.y_true_result AS "y_true",
        dm_result.y_pred_result AS "y_pred",
        dm_result.count_result AS "count"
      FROM dm_stacked AS dm_result
      ORDER BY
        dm_result.group_key ASC NULLS LAST,
        dm_result.y_true_result ASC NULLS LAST,
        dm_result.y_pred_result ASC NULLS LAST
    )
  $query$)
  END);
COMMENT ON MACRO TABLE confusion_matrix IS 'A row for each pair of classes that occurs: y_true, y_pred and its count or weight. [dfmetrics format 2]';

CREATE OR REPLACE MACRO classification_report(source, y_true, y_pred, group_by := [], weight := 1) AS TABLE
  WITH dfmetrics_values AS (
    SELECT
      y_true AS y_true_in,
      y_pred AS y_pred_in,
      weight AS weight_in,
      {'_0': *COLUMNS(
        LAMBDA c : c = 'dfmetrics_all'
        OR ARRAY_CONTAINS([LOWER(each_name) FOR each_name IN dfmetrics_names(group_by)], LOWER(c))
      )} AS group_key
    FROM (
      SELECT
        0 AS dfmetrics_all,
        *
      FROM QUERY_TABLE(source)
    )
    WHERE
      CASE
        WHEN ALIAS(y_true) LIKE '''%'''
        THEN ERROR('dfmetrics: y_true is text, not a column; leave out its quotes')
        ELSE TRUE
      END
  )
  FROM QUERY(CASE WHEN NOT "dfmetrics: put the schema of these macros on search_path"() THEN
    dfmetrics_with_groups(group_by, $query$
    SELECT
      COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
    FROM (
      WITH dm_input AS NOT MATERIALIZED (
        SELECT
          dfmetrics_input(y_true_in) AS y_true_in,
          dfmetrics_input(y_pred_in) AS y_pred_in,
          dfmetrics_input(weight_in) AS weight_in,
          dfmetrics_input(group_key) AS group_key
        FROM dm_given
      ), dm_kept AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          y_true_in IS NOT NULL
          AND y_pred_in IS NOT NULL
          AND weight_in IS NOT NULL
          AND TRY_CAST(weight_in AS DOUBLE) <> 0
      ), dm_values AS NOT MATERIALIZED (
        SELECT
          *,
          y_true_in AS cell_key,
          y_pred_in AS cell_key_2
        FROM dm_kept
      ), dm_values_2 AS NOT MATERIALIZED (
        SELECT
          *,
          y_true_in IS NOT NULL AND y_pred_in IS NOT NULL AS present_y_true_in_y_pred_in,
          ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS is_nan_y_true_in,
          ISNAN(TRY_CAST(y_pred_in AS DOUBLE)) AS is_nan_y_pred_in
        FROM dm_values
      ), dm_values_3 AS NOT MATERIALIZED (
        SELECT
          *,
          present_y_true_in_y_pred_in AND weight_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0 AS present_y_true_in_y_pred_in_weight_in
        FROM dm_values_2
      ), dm_totals AS (
        SELECT
          group_key,
          cell_key,
          cell_key_2,
          dfmetrics_sum(CASE WHEN present_y_true_in_y_pred_in THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_weight_in_2,
          dfmetrics_is_nested(ANY_VALUE(y_true_in)) AND dfmetrics_any(TRUE) AS any_1,
          dfmetrics_is_nested(ANY_VALUE(y_pred_in)) AND dfmetrics_any(TRUE) AS any_2,
          dfmetrics_is_text(ANY_VALUE(weight_in)) AND dfmetrics_any(weight_in IS NOT NULL) AS any_present_weight_in,
          dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT is_nan_y_true_in
            AND present_y_true_in_y_pred_in_weight_in
          ) AS any_y_true_in_differs_floor_abs_above_not,
          dfmetrics_is_float(ANY_VALUE(y_pred_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_pred_in AS DOUBLE) <> FLOOR(TRY_CAST(y_pred_in AS DOUBLE))
              OR ABS(TRY_CAST(y_pred_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT is_nan_y_pred_in
            AND present_y_true_in_y_pred_in_weight_in
          ) AS any_y_pred_in_differs_floor_abs_above_not,
          dfmetrics_any(TRY_CAST(weight_in AS DOUBLE) < 0 AND present_y_true_in_y_pred_in_weight_in) AS any_weight_in_below,
          (
            dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_pred_in))
            OR dfmetrics_is_float(ANY_VALUE(weight_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(y_true_in)
              AND is_nan_y_true_in
              OR dfmetrics_is_float(y_pred_in)
              AND is_nan_y_pred_in
              OR dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
            )
            AND present_y_true_in_y_pred_in_weight_in
          ) AS any_is_nan_y_true_in_y_pred_in_weight_in
        FROM dm_values_3
        GROUP BY
          group_key,
          cell_key,
          cell_key_2
      ), dm_values_4 AS (
        SELECT
          group_key,
          cell_key,
          cell_key_2,
          sum_weight_in_2 AS sum_weight_in,
          CASE
            WHEN CASE
              WHEN any_1
              THEN ERROR('dfmetrics: y_true must hold one label in each row, not a list or a struct; unnest it')
              WHEN any_2
              THEN ERROR('dfmetrics: y_pred must hold one label in each row, not a list or a struct; unnest it')
              WHEN any_present_weight_in
              THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
              WHEN any_y_true_in_differs_floor_abs_above_not
              THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
              WHEN any_y_pred_in_differs_floor_abs_above_not
              THEN ERROR('dfmetrics: y_pred must hold class labels, not fractions; threshold or round it first')
              WHEN any_weight_in_below
              THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
              ELSE any_is_nan_y_true_in_y_pred_in_weight_in
            END
            THEN 1
            ELSE 0
          END AS cell_has_nan
        FROM dm_totals
      ), dm_totals_3 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_4
        GROUP BY
          group_key
      ), dm_joined AS (
        SELECT
          a.*,
          b.group_has_nan AS group_has_nan
        FROM dm_values_4 AS a
        LEFT JOIN dm_totals_3 AS b
          ON a.group_key IS NOT DISTINCT FROM b.group_key
      ), dm_kept_2 AS (
        SELECT
          *
        FROM dm_joined
        WHERE
          group_has_nan = 0
      ), dm_values_5 AS (
        SELECT
          group_key,
          CASE
            WHEN dfmetrics_is_text(cell_key) AND dfmetrics_is_text(cell_key_2)
            THEN dfmetrics_text(cell_key)
            ELSE dfmetrics_spelling(cell_key)
          END AS class_key,
          sum_weight_in AS part_actual,
          CASE
            WHEN CASE
              WHEN dfmetrics_is_text(cell_key) AND dfmetrics_is_text(cell_key_2)
              THEN dfmetrics_text(cell_key)
              ELSE dfmetrics_spelling(cell_key)
            END = CASE
              WHEN dfmetrics_is_text(cell_key_2) AND dfmetrics_is_text(cell_key)
              THEN dfmetrics_text(cell_key_2)
              ELSE dfmetrics_spelling(cell_key_2)
            END
            THEN sum_weight_in
            ELSE 0
          END AS part_hits,
          cell_key AS class_label
        FROM dm_kept_2
      ), dm_values_6 AS (
        SELECT
          group_key,
          CASE
            WHEN dfmetrics_is_text(cell_key_2) AND dfmetrics_is_text(cell_key)
            THEN dfmetrics_text(cell_key_2)
            ELSE dfmetrics_spelling(cell_key_2)
          END AS class_key,
          sum_weight_in AS part_predicted,
          cell_key_2 AS class_label
        FROM dm_kept_2
      ), dm_stacked AS (
        SELECT
          group_key,
          class_key,
          part_actual,
          part_hits,
          class_label,
          NULL AS part_predicted
        FROM dm_values_5
        UNION ALL
        SELECT
          group_key,
          class_key,
          NULL AS part_actual,
          NULL AS part_hits,
          class_label,
          part_predicted
        FROM dm_values_6
      ), dm_totals_4 AS (
        SELECT
          group_key,
          class_key,
          dfmetrics_sum(part_actual) AS class_actual,
          dfmetrics_sum(part_hits) AS class_hits,
          dfmetrics_sum(part_predicted) AS class_predicted,
          dfmetrics_min(class_label) AS class_label_2
        FROM dm_stacked
        GROUP BY
          group_key,
          class_key
      ), dm_values_8 AS (
        SELECT
          group_key,
          class_label_2 AS label_result,
          dfmetrics_div(class_hits, class_predicted) AS precision_result,
          dfmetrics_div(class_hits, class_actual) AS recall_result,
          dfmetrics_div(2 * class_hits, class_actual + class_predicted) AS f1_result,
          class_actual AS support_result
        FROM dm_totals_4
      ), dm_totals_2 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_4
        GROUP BY
          group_key
      ), dm_kept_3 AS (
        SELECT
          *
        FROM dm_totals_2
        WHERE
          group_has_nan = 1
      ), dm_values_7 AS (
        SELECT
          group_key,
          CAST('NaN' AS DOUBLE) AS precision_result,
          CAST('NaN' AS DOUBLE) AS recall_result,
          CAST('NaN' AS DOUBLE) AS f1_result,
          CAST('NaN' AS DOUBLE) AS support_result
        FROM dm_kept_3
      ), dm_stacked_2 AS (
        SELECT
          group_key,
          label_result,
          precision_result,
          recall_result,
          f1_result,
          support_result
        FROM dm_values_8
        UNION ALL
        SELECT
          group_key,
          NULL AS label_result,
          precision_result,
          recall_result,
          f1_result,
          support_result
        FROM dm_values_7
      ), dm_kept_4 AS (
        SELECT
          *
        FROM dm_kept_2
        WHERE
          NOT (
            dfmetrics_is_float(cell_key) AND ISNAN(TRY_CAST(cell_key AS DOUBLE))
          )
          AND NOT (
            dfmetrics_is_float(cell_key_2) AND ISNAN(TRY_CAST(cell_key_2 AS DOUBLE))
          )
      ), dm_values_9 AS (
        SELECT
          CASE
            WHEN dfmetrics_is_text(cell_key) AND dfmetrics_is_text(cell_key_2)
            THEN dfmetrics_text(cell_key)
            ELSE dfmetrics_spelling(cell_key)
          END AS class_key_2,
          sum_weight_in AS part_actual_2,
          CASE
            WHEN CASE
              WHEN dfmetrics_is_text(cell_key) AND dfmetrics_is_text(cell_key_2)
              THEN dfmetrics_text(cell_key)
              ELSE dfmetrics_spelling(cell_key)
            END = CASE
              WHEN dfmetrics_is_text(cell_key_2) AND dfmetrics_is_text(cell_key)
              THEN dfmetrics_text(cell_key_2)
              ELSE dfmetrics_spelling(cell_key_2)
            END
            THEN sum_weight_in
            ELSE 0
          END AS part_hits_2
        FROM dm_kept_4
      ), dm_values_10 AS (
        SELECT
          CASE
            WHEN dfmetrics_is_text(cell_key_2) AND dfmetrics_is_text(cell_key)
            THEN dfmetrics_text(cell_key_2)
            ELSE dfmetrics_spelling(cell_key_2)
          END AS class_key_2,
          sum_weight_in AS part_predicted_2
        FROM dm_kept_4
      ), dm_stacked_3 AS (
        SELECT
          class_key_2,
          part_actual_2,
          part_hits_2,
          NULL AS part_predicted_2
        FROM dm_values_9
        UNION ALL
        SELECT
          class_key_2,
          NULL AS part_actual_2,
          NULL AS part_hits_2,
          part_predicted_2
        FROM dm_values_10
      ), dm_totals_5 AS (
        SELECT
          class_key_2,
          dfmetrics_sum(part_actual_2) AS class_actual_2,
          dfmetrics_sum(part_hits_2) AS class_hits_2,
          dfmetrics_sum(part_predicted_2) AS class_predicted_2
        FROM dm_stacked_3
        GROUP BY
          class_key_2
      ), dm_totals_6 AS (
        SELECT
          class_key_2,
          dfmetrics_sum(class_actual_2) AS all_actual,
          dfmetrics_sum(class_predicted_2) AS all_predicted
        FROM dm_totals_5
        GROUP BY
          class_key_2
      ), dm_values_11 AS (
        SELECT
          *,
          all_actual > 0 AS all_actual_above,
          all_predicted > 0 AS all_predicted_above
        FROM dm_totals_6
      ), dm_totals_7 AS (
        SELECT
          dfmetrics_any(all_actual_above AND all_predicted_above) AS a_class_is_shared,
          dfmetrics_min(CASE WHEN all_actual_above THEN dfmetrics_text(class_key_2) END) AS first_actual,
          dfmetrics_max(CASE WHEN all_actual_above THEN dfmetrics_text(class_key_2) END) AS last_actual,
          dfmetrics_min(CASE WHEN all_predicted_above THEN dfmetrics_text(class_key_2) END) AS first_predicted,
          dfmetrics_max(CASE WHEN all_predicted_above THEN dfmetrics_text(class_key_2) END) AS last_predicted
        FROM dm_values_11
      ), dm_values_12 AS (
        SELECT
          *,
          first_actual <> last_actual AS first_actual_differs_last_actual,
          first_predicted <> last_predicted AS first_predicted_differs_last_predicted
        FROM dm_totals_7
      ), dm_values_13 AS (
        SELECT
          CASE
            WHEN NOT a_class_is_shared
            AND COALESCE(first_actual_differs_last_actual AND first_predicted_differs_last_predicted, FALSE)
            THEN ERROR(
              CONCAT(
                CONCAT(
                  CONCAT(
                    CONCAT(
                      'dfmetrics: y_true and y_pred share no class: one holds ',
                      COALESCE(
                        CONCAT(
                          CONCAT(CONCAT('''', first_actual), ''''),
                          CASE WHEN first_actual_differs_last_actual THEN CONCAT(CONCAT(' and ''', last_actual), '''') ELSE '' END
                        ),
                        ''
                      )
                    ),
                    ', the other '
                  ),
                  COALESCE(
                    CONCAT(
                      CONCAT(CONCAT('''', first_predicted), ''''),
                      CASE
                        WHEN first_predicted_differs_last_predicted
                        THEN CONCAT(CONCAT(' and ''', last_predicted), '''')
                        ELSE ''
                      END
                    ),
                    ''
                  )
                ),
                '; spell the classes alike'
              )
            )
            ELSE FALSE
          END AS input_is_refused
        FROM dm_values_12
      ), dm_joined_2 AS (
        SELECT
          a.*,
          b.input_is_refused AS input_is_refused
        FROM dm_stacked_2 AS a
        CROSS JOIN dm_values_13 AS b
      ), dm_kept_5 AS (
        SELECT
          *
        FROM dm_joined_2
        WHERE
          NOT input_is_refused
      )
      SELECT
        UNNEST(group_key),
        dm_result.label_result AS "label",
        dm_result.precision_result AS "precision",
        dm_result.recall_result AS "recall",
        dm_result.f1_result AS "f1",
        dm_result.support_result AS "support"
      FROM dm_kept_5 AS dm_result
      ORDER BY
        dm_result.group_key ASC NULLS LAST,
        dm_result.label_result ASC NULLS LAST
    )
  $query$)
  END);
COMMENT ON MACRO TABLE classification_report IS 'A row for each class in either column: label, precision, recall, f1 and support. Precision is NULL for a class that is never predicted, and recall for one that never occurs. In Python the two columns may hold lists of labels. There, y_proba may also give the classes'' probabilities, as a dict of columns or as a list in the order of labels. It adds each class''s roc_auc and average_precision, and without y_pred the likeliest class is the prediction. [dfmetrics format 2]';

CREATE OR REPLACE MACRO calibration_curve(source, y_true, y_score, group_by := [], weight := 1, pos_label := NULL, bins := 10, strategy := 'uniform') AS TABLE
  WITH dfmetrics_values AS (
    SELECT
      y_true AS y_true_in,
      y_score AS y_score_in,
      weight AS weight_in,
      {'_0': *COLUMNS(
        LAMBDA c : c = 'dfmetrics_all'
        OR ARRAY_CONTAINS([LOWER(each_name) FOR each_name IN dfmetrics_names(group_by)], LOWER(c))
      )} AS group_key
    FROM (
      SELECT
        0 AS dfmetrics_all,
        *
      FROM QUERY_TABLE(source)
    )
    WHERE
      CASE
        WHEN ALIAS(y_true) LIKE '''%'''
        THEN ERROR('dfmetrics: y_true is text, not a column; leave out its quotes')
        ELSE TRUE
      END
  )
  FROM QUERY(CASE WHEN NOT "dfmetrics: put the schema of these macros on search_path"() THEN
    dfmetrics_with_groups(group_by, REPLACE(REPLACE(REPLACE($query$
    SELECT
      COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
    FROM (
      WITH dm_input AS MATERIALIZED (
        SELECT
          dfmetrics_input(y_true_in) AS y_true_in,
          dfmetrics_input(y_score_in) AS y_score_in,
          dfmetrics_input(weight_in) AS weight_in,
          dfmetrics_input(group_key) AS group_key
        FROM dm_given
      ), dm_kept AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          y_true_in IS NOT NULL
          AND y_score_in IS NOT NULL
          AND weight_in IS NOT NULL
          AND TRY_CAST(weight_in AS DOUBLE) <> 0
      ), dm_values AS NOT MATERIALIZED (
        SELECT
          *,
          CASE
            WHEN $strategy = 'quantile'
            THEN TRY_CAST(y_score_in AS DOUBLE)
            ELSE GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score_in AS DOUBLE) * TRY_CAST($bins AS DOUBLE)), 1)
          END AS cell_key
        FROM dm_kept
      ), dm_values_2 AS NOT MATERIALIZED (
        SELECT
          *,
          TRY_CAST(weight_in AS DOUBLE) <> 0 AS weight_in_differs,
          y_true_in IS NOT NULL AND y_score_in IS NOT NULL AS present_y_true_in_y_score_in,
          ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS is_nan_y_true_in,
          ISNAN(TRY_CAST(y_score_in AS DOUBLE)) AS is_nan_y_score_in
        FROM dm_values
      ), dm_values_3 AS NOT MATERIALIZED (
        SELECT
          *,
          present_y_true_in_y_score_in AND weight_in IS NOT NULL AND weight_in_differs AS present_y_true_in_y_score_in_weight_in
        FROM dm_values_2
      ), dm_totals AS (
        SELECT
          group_key,
          cell_key,
          dfmetrics_sum(
            CASE
              WHEN y_true_in IS NOT NULL AND weight_in_differs
              THEN TRY_CAST(weight_in AS DOUBLE) * TRY_CAST(y_score_in AS DOUBLE)
            END
          ) AS sum_weight_in_times_y_score_in_2,
          dfmetrics_sum(
            CASE
              WHEN y_score_in IS NOT NULL AND weight_in_differs
              THEN TRY_CAST(weight_in AS DOUBLE) * CAST(dfmetrics_is_positive(y_true_in, $pos_label) AS DOUBLE)
            END
          ) AS sum_weight_in_times_is_positive_y_true_in_2,
          dfmetrics_sum(CASE WHEN present_y_true_in_y_score_in THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_weight_in_2,
          $pos_label IS NOT NULL AND dfmetrics_is_nested(ANY_VALUE(y_true_in)) AND dfmetrics_any(TRUE) AS any_present,
          dfmetrics_is_text(ANY_VALUE(y_score_in)) AND dfmetrics_any(y_score_in IS NOT NULL) AS any_present_y_score_in,
          dfmetrics_is_text(ANY_VALUE(weight_in)) AND dfmetrics_any(weight_in IS NOT NULL) AS any_present_weight_in,
          $pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT is_nan_y_true_in
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_present_y_true_in_differs_floor_abs,
          $pos_label IS NULL
          AND dfmetrics_any(
            CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0 AND TRY_CAST(y_true_in AS DOUBLE) <> 1 AND NOT is_nan_y_true_in
              ELSE dfmetrics_is_text(y_true_in) AND y_true_in IS NOT NULL
            END
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_not_present_not_bit_y_true_in_differs,
          dfmetrics_any(
            NOT (
              TRY_CAST(y_score_in AS DOUBLE) BETWEEN 0 AND 1
            )
            AND NOT is_nan_y_score_in
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_not_between_y_score_in_is_nan,
          dfmetrics_any(TRY_CAST(weight_in AS DOUBLE) < 0 AND present_y_true_in_y_score_in_weight_in) AS any_weight_in_below,
          (
            dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
            OR dfmetrics_is_float(ANY_VALUE(weight_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(y_true_in)
              AND is_nan_y_true_in
              OR dfmetrics_is_float(y_score_in)
              AND is_nan_y_score_in
              OR dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
            )
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_is_nan_y_true_in_y_score_in_weight_in
        FROM dm_values_3
        GROUP BY
          group_key,
          cell_key
      ), dm_values_4 AS (
        SELECT
          group_key,
          cell_key,
          sum_weight_in_times_y_score_in_2 AS sum_weight_in_times_y_score_in,
          sum_weight_in_times_is_positive_y_true_in_2 AS sum_weight_in_times_is_positive_y_true_in,
          sum_weight_in_2 AS sum_weight_in,
          CASE
            WHEN CASE
              WHEN dfmetrics_is_text($bins)
              THEN ERROR('dfmetrics: bins must be a number')
              WHEN TRY_CAST($bins AS DOUBLE) IS NULL
              OR NOT (
                TRY_CAST($bins AS DOUBLE) >= 1
                AND TRY_CAST($bins AS DOUBLE) < 9007199254740992.0e0
                AND TRY_CAST($bins AS DOUBLE) = FLOOR(TRY_CAST($bins AS DOUBLE))
              )
              THEN ERROR('dfmetrics: bins must be a whole number of 1 or more')
              ELSE FALSE
            END
            THEN NULL
            WHEN CASE
              WHEN $strategy IS NULL OR NOT (
                $strategy = 'uniform' OR $strategy = 'quantile'
              )
              THEN ERROR('dfmetrics: strategy must be uniform or quantile')
              ELSE FALSE
            END
            THEN NULL
            WHEN CASE
              WHEN any_present
              THEN ERROR('dfmetrics: y_true must hold one label in each row, not a list or a struct; unnest it')
              WHEN any_present_y_score_in
              THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
              WHEN any_present_weight_in
              THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
              WHEN any_present_y_true_in_differs_floor_abs
              THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
              WHEN any_not_present_not_bit_y_true_in_differs
              THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
              WHEN any_not_between_y_score_in_is_nan
              THEN ERROR('dfmetrics: y_score must be a probability in [0, 1]; apply a sigmoid to logits')
              WHEN any_weight_in_below
              THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
              ELSE any_is_nan_y_true_in_y_score_in_weight_in
            END
            THEN 1
            ELSE 0
          END AS cell_has_nan
        FROM dm_totals
      ), dm_totals_3 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_4
        GROUP BY
          group_key
      ), dm_joined AS (
        SELECT
          a.*,
          b.group_has_nan AS group_has_nan
        FROM dm_values_4 AS a
        LEFT JOIN dm_totals_3 AS b
          ON a.group_key IS NOT DISTINCT FROM b.group_key
      ), dm_kept_2 AS (
        SELECT
          *
        FROM dm_joined
        WHERE
          group_has_nan = 0
      ), dm_totals_4 AS (
        SELECT
          group_key,
          dfmetrics_sum(sum_weight_in) AS sum_sum_weight_in,
          dfmetrics_min(sum_weight_in) AS min_sum_weight_in
        FROM dm_kept_2
        GROUP BY
          group_key
      ), dm_values_5 AS (
        SELECT
          group_key,
          sum_sum_weight_in - LEAST(min_sum_weight_in, 1) AS of_group
        FROM dm_totals_4
      ), dm_joined_2 AS (
        SELECT
          a.*,
          b.of_group AS of_group
        FROM dm_kept_2 AS a
        LEFT JOIN dm_values_5 AS b
          ON a.group_key IS NOT DISTINCT FROM b.group_key
      ), dm_values_6 AS (
        SELECT
          *,
          -cell_key AS neg_cell_key
        FROM dm_joined_2
      ), dm_ordered AS (
        SELECT
          *,
          CAST(SUM(sum_weight_in) OVER (
            PARTITION BY group_key
            ORDER BY neg_cell_key DESC NULLS LAST
            RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
          ) AS DOUBLE) - SUM(sum_weight_in) OVER (PARTITION BY group_key ORDER BY neg_cell_key DESC NULLS LAST RANGE BETWEEN CURRENT ROW AND CURRENT ROW) AS sum_above_sum_weight_in
        FROM dm_values_6
      ), dm_values_7 AS (
        SELECT
          *,
          CASE
            WHEN $strategy = 'quantile'
            THEN GREATEST(
              -FLOOR(1e-09 - COALESCE(dfmetrics_div(sum_above_sum_weight_in, of_group), 0) * TRY_CAST($bins AS DOUBLE)),
              1
            )
            ELSE cell_key
          END AS bin_number
        FROM dm_ordered
      ), dm_totals_5 AS (
        SELECT
          group_key,
          bin_number,
          dfmetrics_sum(sum_weight_in_times_y_score_in) AS bin_total,
          dfmetrics_sum(sum_weight_in_times_is_positive_y_true_in) AS bin_total_2,
          dfmetrics_sum(sum_weight_in) AS bin_total_3
        FROM dm_values_7
        GROUP BY
          group_key,
          bin_number
      ), dm_values_9 AS (
        SELECT
          group_key,
          bin_number AS bin_result,
          dfmetrics_div(bin_total, bin_total_3) AS mean_score_result,
          dfmetrics_div(bin_total_2, bin_total_3) AS positive_rate_result,
          bin_total_3 AS count_result
        FROM dm_totals_5
      ), dm_totals_2 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_4
        GROUP BY
          group_key
      ), dm_kept_3 AS (
        SELECT
          *
        FROM dm_totals_2
        WHERE
          group_has_nan = 1
      ), dm_values_8 AS (
        SELECT
          group_key,
          CAST('NaN' AS DOUBLE) AS mean_score_result,
          CAST('NaN' AS DOUBLE) AS positive_rate_result,
          CAST('NaN' AS DOUBLE) AS count_result
        FROM dm_kept_3
      ), dm_stacked AS (
        SELECT
          group_key,
          bin_result,
          mean_score_result,
          positive_rate_result,
          count_result
        FROM dm_values_9
        UNION ALL
        SELECT
          group_key,
          NULL AS bin_result,
          mean_score_result,
          positive_rate_result,
          count_result
        FROM dm_values_8
      ), dm_kept_4 AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          $pos_label IS NOT NULL
      ), dm_totals_6 AS (
        SELECT
          y_true_in,
          CAST(COUNT(*) AS DOUBLE) AS count_rows
        FROM dm_kept_4
        GROUP BY
          y_true_in
      ), dm_values_10 AS (
        SELECT
          *,
          NOT (
            dfmetrics_is_float(y_true_in) AND ISNAN(TRY_CAST(y_true_in AS DOUBLE))
          )
          AND NOT dfmetrics_is_nested(y_true_in) AS not_is_nan_y_true_in
        FROM dm_totals_6
      ), dm_totals_7 AS (
        SELECT
          dfmetrics_any(dfmetrics_same(y_true_in, $pos_label)) AS class_occurs,
          dfmetrics_min(CASE WHEN not_is_nan_y_true_in THEN dfmetrics_text(y_true_in) END) AS first_label,
          dfmetrics_max(CASE WHEN not_is_nan_y_true_in THEN dfmetrics_text(y_true_in) END) AS last_label
        FROM dm_values_10
      ), dm_values_11 AS (
        SELECT
          CASE
            WHEN NOT class_occurs AND first_label IS NOT NULL
            THEN ERROR(
              CONCAT(
                CONCAT(
                  CONCAT(
                    CONCAT(
                      'dfmetrics: ',
                      CONCAT(CONCAT('pos_label ''', COALESCE(dfmetrics_text($pos_label), '')), ''' occurs nowhere')
                    ),
                    ', and y_true holds '
                  ),
                  COALESCE(
                    CONCAT(
                      CONCAT(CONCAT('''', first_label), ''''),
                      CASE WHEN first_label <> last_label THEN CONCAT(CONCAT(' and ''', last_label), '''') ELSE '' END
                    ),
                    ''
                  )
                ),
                '; pass pos_label as the data spells it'
              )
            )
            ELSE FALSE
          END AS input_is_refused
        FROM dm_totals_7
      ), dm_joined_3 AS (
        SELECT
          a.*,
          b.input_is_refused AS input_is_refused
        FROM dm_stacked AS a
        CROSS JOIN dm_values_11 AS b
      ), dm_kept_5 AS (
        SELECT
          *
        FROM dm_joined_3
        WHERE
          NOT input_is_refused
      )
      SELECT
        UNNEST(group_key),
        dm_result.bin_result AS "bin",
        dm_result.mean_score_result AS "mean_score",
        dm_result.positive_rate_result AS "positive_rate",
        dm_result.count_result AS "count"
      FROM dm_kept_5 AS dm_result
      ORDER BY
        dm_result.group_key ASC NULLS LAST,
        dm_result.bin_result ASC NULLS LAST
    )
  $query$, '$pos_label', dfmetrics_literal(pos_label)), '$bins', dfmetrics_literal(bins)), '$strategy', dfmetrics_literal(strategy)))
  END);
COMMENT ON MACRO TABLE calibration_curve IS 'A row for each bin that holds rows: bin, mean_score, positive_rate and count. Bins are equal ranges of probability, numbered from 1, that hold their upper edge. With strategy="quantile" they hold equally many rows, as far as ties allow. [dfmetrics format 2]';

CREATE OR REPLACE MACRO roc_curve(source, y_true, y_score, group_by := [], weight := 1, pos_label := NULL, max_points := NULL) AS TABLE
  WITH dfmetrics_values AS (
    SELECT
      y_true AS y_true_in,
      y_score AS y_score_in,
      weight AS weight_in,
      {'_0': *COLUMNS(
        LAMBDA c : c = 'dfmetrics_all'
        OR ARRAY_CONTAINS([LOWER(each_name) FOR each_name IN dfmetrics_names(group_by)], LOWER(c))
      )} AS group_key
    FROM (
      SELECT
        0 AS dfmetrics_all,
        *
      FROM QUERY_TABLE(source)
    )
    WHERE
      CASE
        WHEN ALIAS(y_true) LIKE '''%'''
        THEN ERROR('dfmetrics: y_true is text, not a column; leave out its quotes')
        ELSE TRUE
      END
  )
  FROM QUERY(CASE WHEN NOT "dfmetrics: put the schema of these macros on search_path"() THEN
    dfmetrics_with_groups(group_by, REPLACE(REPLACE($query$
    SELECT
      COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
    FROM (
      WITH dm_input AS MATERIALIZED (
        SELECT
          dfmetrics_input(y_true_in) AS y_true_in,
          dfmetrics_input(y_score_in) AS y_score_in,
          dfmetrics_input(weight_in) AS weight_in,
          dfmetrics_input(group_key) AS group_key
        FROM dm_given
      ), dm_kept AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          y_true_in IS NOT NULL
          AND y_score_in IS NOT NULL
          AND weight_in IS NOT NULL
          AND TRY_CAST(weight_in AS DOUBLE) <> 0
      ), dm_values AS NOT MATERIALIZED (
        SELECT
          *,
          TRY_CAST(y_score_in AS DOUBLE) AS cell_key
        FROM dm_kept
      ), dm_values_2 AS NOT MATERIALIZED (
        SELECT
          *,
          dfmetrics_is_positive(y_true_in, $pos_label) AS is_positive_y_true_in,
          ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS is_nan_y_true_in,
          y_true_in IS NOT NULL
          AND y_score_in IS NOT NULL
          AND weight_in IS NOT NULL
          AND TRY_CAST(weight_in AS DOUBLE) <> 0 AS present_y_true_in_y_score_in_weight_in
        FROM dm_values
      ), dm_totals AS (
        SELECT
          group_key,
          cell_key,
          dfmetrics_sum(CASE WHEN y_score_in IS NOT NULL AND is_positive_y_true_in THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_weight_in_3,
          dfmetrics_sum(
            CASE WHEN y_score_in IS NOT NULL AND NOT is_positive_y_true_in THEN TRY_CAST(weight_in AS DOUBLE) END
          ) AS sum_weight_in_4,
          $pos_label IS NOT NULL AND dfmetrics_is_nested(ANY_VALUE(y_true_in)) AND dfmetrics_any(TRUE) AS any_present,
          dfmetrics_is_text(ANY_VALUE(y_score_in)) AND dfmetrics_any(y_score_in IS NOT NULL) AS any_present_y_score_in,
          dfmetrics_is_text(ANY_VALUE(weight_in)) AND dfmetrics_any(weight_in IS NOT NULL) AS any_present_weight_in,
          $pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT is_nan_y_true_in
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_present_y_true_in_differs_floor_abs,
          $pos_label IS NULL
          AND dfmetrics_any(
            CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0 AND TRY_CAST(y_true_in AS DOUBLE) <> 1 AND NOT is_nan_y_true_in
              ELSE dfmetrics_is_text(y_true_in) AND y_true_in IS NOT NULL
            END
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_not_present_not_bit_y_true_in_differs,
          dfmetrics_any(TRY_CAST(weight_in AS DOUBLE) < 0 AND present_y_true_in_y_score_in_weight_in) AS any_weight_in_below,
          (
            dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
            OR dfmetrics_is_float(ANY_VALUE(weight_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(y_true_in)
              AND is_nan_y_true_in
              OR dfmetrics_is_float(y_score_in)
              AND ISNAN(TRY_CAST(y_score_in AS DOUBLE))
              OR dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
            )
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_is_nan_y_true_in_y_score_in_weight_in
        FROM dm_values_2
        GROUP BY
          group_key,
          cell_key
      ), dm_values_3 AS (
        SELECT
          group_key,
          cell_key,
          sum_weight_in_3 AS sum_weight_in,
          sum_weight_in_4 AS sum_weight_in_2,
          CASE
            WHEN CASE
              WHEN dfmetrics_is_text($max_points)
              THEN ERROR('dfmetrics: max_points must be a number')
              WHEN TRY_CAST($max_points AS DOUBLE) IS NOT NULL
              AND NOT (
                TRY_CAST($max_points AS DOUBLE) >= 1
                AND TRY_CAST($max_points AS DOUBLE) < 9007199254740992.0e0
                AND TRY_CAST($max_points AS DOUBLE) = FLOOR(TRY_CAST($max_points AS DOUBLE))
              )
              THEN ERROR('dfmetrics: max_points must be a whole number of 1 or more')
              WHEN TRY_CAST($max_points AS DOUBLE) < 2
              THEN ERROR('dfmetrics: max_points must be 2 or more')
              ELSE FALSE
            END
            THEN NULL
            WHEN CASE
              WHEN any_present
              THEN ERROR('dfmetrics: y_true must hold one label in each row, not a list or a struct; unnest it')
              WHEN any_present_y_score_in
              THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
              WHEN any_present_weight_in
              THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
              WHEN any_present_y_true_in_differs_floor_abs
              THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
              WHEN any_not_present_not_bit_y_true_in_differs
              THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
              WHEN any_weight_in_below
              THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
              ELSE any_is_nan_y_true_in_y_score_in_weight_in
            END
            THEN 1
            ELSE 0
          END AS cell_has_nan
        FROM dm_totals
      ), dm_totals_3 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_3
        GROUP BY
          group_key
      ), dm_joined AS (
        SELECT
          a.*,
          b.group_has_nan AS group_has_nan
        FROM dm_values_3 AS a
        LEFT JOIN dm_totals_3 AS b
          ON a.group_key IS NOT DISTINCT FROM b.group_key
      ), dm_kept_2 AS (
        SELECT
          *
        FROM dm_joined
        WHERE
          group_has_nan = 0
      ), dm_totals_4 AS (
        SELECT
          group_key,
          CAST(COUNT(*) AS DOUBLE) AS count_rows,
          dfmetrics_sum(sum_weight_in) AS sum_sum_weight_in,
          dfmetrics_sum(sum_weight_in_2) AS sum_sum_weight_in_2
        FROM dm_kept_2
        GROUP BY
          group_key
      ), dm_values_4 AS (
        SELECT
          group_key,
          GREATEST(count_rows, 0) AS of_group,
          GREATEST(sum_sum_weight_in, 0) AS of_group_2,
          GREATEST(sum_sum_weight_in_2, 0) AS of_group_3
        FROM dm_totals_4
      ), dm_joined_2 AS (
        SELECT
          a.*,
          b.of_group AS of_group,
          b.of_group_2 AS of_group_2,
          b.of_group_3 AS of_group_3
        FROM dm_kept_2 AS a
        LEFT JOIN dm_values_4 AS b
          ON a.group_key IS NOT DISTINCT FROM b.group_key
      ), dm_values_5 AS (
        SELECT
          group_key,
          cell_key,
          sum_weight_in,
          sum_weight_in_2,
          of_group,
          of_group_2,
          of_group_3
        FROM dm_joined_2
      ), dm_ordered AS (
        SELECT
          *,
          CAST(ROW_NUMBER() OVER (PARTITION BY group_key ORDER BY cell_key DESC NULLS LAST) AS DOUBLE) AS rank_by_cell_key,
          CAST(SUM(sum_weight_in) OVER (
            PARTITION BY group_key
            ORDER BY cell_key DESC NULLS LAST
            RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
          ) AS DOUBLE) AS sum_through_sum_weight_in,
          CAST(SUM(sum_weight_in_2) OVER (
            PARTITION BY group_key
            ORDER BY cell_key DESC NULLS LAST
            RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
          ) AS DOUBLE) AS sum_through_sum_weight_in_2
        FROM dm_values_5
      ), dm_values_8 AS (
        SELECT
          group_key,
          of_group,
          of_group_2,
          of_group_3,
          cell_key,
          rank_by_cell_key,
          sum_through_sum_weight_in,
          sum_through_sum_weight_in_2
        FROM dm_ordered
      ), dm_kept_4 AS (
        SELECT
          *
        FROM dm_ordered
        WHERE
          rank_by_cell_key = 1
      ), dm_values_6 AS (
        SELECT
          group_key,
          of_group,
          of_group_2,
          of_group_3,
          CAST('Infinity' AS DOUBLE) AS at_origin,
          0 AS at_origin_2,
          0 AS at_origin_3,
          0 AS at_origin_4
        FROM dm_kept_4
      ), dm_values_7 AS (
        SELECT
          group_key,
          of_group,
          of_group_2,
          of_group_3,
          at_origin AS cell_key,
          at_origin_2 AS rank_by_cell_key,
          at_origin_3 AS sum_through_sum_weight_in,
          at_origin_4 AS sum_through_sum_weight_in_2
        FROM dm_values_6
      ), dm_stacked AS (
        SELECT
          group_key,
          of_group,
          of_group_2,
          of_group_3,
          cell_key,
          rank_by_cell_key,
          sum_through_sum_weight_in,
          sum_through_sum_weight_in_2
        FROM dm_values_8
        UNION ALL
        SELECT
          group_key,
          of_group,
          of_group_2,
          of_group_3,
          cell_key,
          rank_by_cell_key,
          sum_through_sum_weight_in,
          sum_through_sum_weight_in_2
        FROM dm_values_7
      ), dm_kept_5 AS (
        SELECT
          *
        FROM dm_stacked
        WHERE
          TRY_CAST($max_points AS DOUBLE) IS NULL
          OR rank_by_cell_key = 0
          OR FLOOR(dfmetrics_div(rank_by_cell_key * (
            TRY_CAST($max_points AS DOUBLE) - 1
          ), of_group)) <> FLOOR(dfmetrics_div((
            rank_by_cell_key - 1
          ) * (
            TRY_CAST($max_points AS DOUBLE) - 1
          ), of_group))
      ), dm_values_10 AS (
        SELECT
          group_key,
          cell_key AS threshold_result,
          dfmetrics_div(sum_through_sum_weight_in_2, of_group_3) AS fpr_result,
          dfmetrics_div(sum_through_sum_weight_in, of_group_2) AS tpr_result,
          rank_by_cell_key AS row_place
        FROM dm_kept_5
      ), dm_totals_2 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_3
        GROUP BY
          group_key
      ), dm_kept_3 AS (
        SELECT
          *
        FROM dm_totals_2
        WHERE
          group_has_nan = 1
      ), dm_values_9 AS (
        SELECT
          group_key,
          CAST('NaN' AS DOUBLE) AS threshold_result,
          CAST('NaN' AS DOUBLE) AS fpr_result,
          CAST('NaN' AS DOUBLE) AS tpr_result
        FROM dm_kept_3
      ), dm_stacked_2 AS (
        SELECT
          group_key,
          threshold_result,
          fpr_result,
          tpr_result,
          row_place
        FROM dm_values_10
        UNION ALL
        SELECT
          group_key,
          threshold_result,
          fpr_result,
          tpr_result,
          NULL AS row_place
        FROM dm_values_9
      ), dm_kept_6 AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          $pos_label IS NOT NULL
      ), dm_totals_5 AS (
        SELECT
          y_true_in,
          CAST(COUNT(*) AS DOUBLE) AS count_rows_2
        FROM dm_kept_6
        GROUP BY
          y_true_in
      ), dm_values_11 AS (
        SELECT
          *,
          NOT (
            dfmetrics_is_float(y_true_in) AND ISNAN(TRY_CAST(y_true_in AS DOUBLE))
          )
          AND NOT dfmetrics_is_nested(y_true_in) AS not_is_nan_y_true_in
        FROM dm_totals_5
      ), dm_totals_6 AS (
        SELECT
          dfmetrics_any(dfmetrics_same(y_true_in, $pos_label)) AS class_occurs,
          dfmetrics_min(CASE WHEN not_is_nan_y_true_in THEN dfmetrics_text(y_true_in) END) AS first_label,
          dfmetrics_max(CASE WHEN not_is_nan_y_true_in THEN dfmetrics_text(y_true_in) END) AS last_label
        FROM dm_values_11
      ), dm_values_12 AS (
        SELECT
          CASE
            WHEN NOT class_occurs AND first_label IS NOT NULL
            THEN ERROR(
              CONCAT(
                CONCAT(
                  CONCAT(
                    CONCAT(
                      'dfmetrics: ',
                      CONCAT(CONCAT('pos_label ''', COALESCE(dfmetrics_text($pos_label), '')), ''' occurs nowhere')
                    ),
                    ', and y_true holds '
                  ),
                  COALESCE(
                    CONCAT(
                      CONCAT(CONCAT('''', first_label), ''''),
                      CASE WHEN first_label <> last_label THEN CONCAT(CONCAT(' and ''', last_label), '''') ELSE '' END
                    ),
                    ''
                  )
                ),
                '; pass pos_label as the data spells it'
              )
            )
            ELSE FALSE
          END AS input_is_refused
        FROM dm_totals_6
      ), dm_joined_3 AS (
        SELECT
          a.*,
          b.input_is_refused AS input_is_refused
        FROM dm_stacked_2 AS a
        CROSS JOIN dm_values_12 AS b
      ), dm_kept_7 AS (
        SELECT
          *
        FROM dm_joined_3
        WHERE
          NOT input_is_refused
      )
      SELECT
        UNNEST(group_key),
        dm_result.threshold_result AS "threshold",
        dm_result.fpr_result AS "fpr",
        dm_result.tpr_result AS "tpr"
      FROM dm_kept_7 AS dm_result
      ORDER BY
        dm_result.group_key ASC NULLS LAST,
        dm_result.row_place ASC NULLS LAST
    )
  $query$, '$pos_label', dfmetrics_literal(pos_label)), '$max_points', dfmetrics_literal(max_points)))
  END);
COMMENT ON MACRO TABLE roc_curve IS 'The origin, then a row for each distinct score, descending: threshold, fpr and tpr. max_points keeps that many evenly spaced rows of each group, the ends among them. [dfmetrics format 2]';

CREATE OR REPLACE MACRO pr_curve(source, y_true, y_score, group_by := [], weight := 1, pos_label := NULL, max_points := NULL) AS TABLE
  WITH dfmetrics_values AS (
    SELECT
      y_true AS y_true_in,
      y_score AS y_score_in,
      weight AS weight_in,
      {'_0': *COLUMNS(
        LAMBDA c : c = 'dfmetrics_all'
        OR ARRAY_CONTAINS([LOWER(each_name) FOR each_name IN dfmetrics_names(group_by)], LOWER(c))
      )} AS group_key
    FROM (
      SELECT
        0 AS dfmetrics_all,
        *
      FROM QUERY_TABLE(source)
    )
    WHERE
      CASE
        WHEN ALIAS(y_true) LIKE '''%'''
        THEN ERROR('dfmetrics: y_true is text, not a column; leave out its quotes')
        ELSE TRUE
      END
  )
  FROM QUERY(CASE WHEN NOT "dfmetrics: put the schema of these macros on search_path"() THEN
    dfmetrics_with_groups(group_by, REPLACE(REPLACE($query$
    SELECT
      COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
    FROM (
      WITH dm_input AS MATERIALIZED (
        SELECT
          dfmetrics_input(y_true_in) AS y_true_in,
          dfmetrics_input(y_score_in) AS y_score_in,
          dfmetrics_input(weight_in) AS weight_in,
          dfmetrics_input(group_key) AS group_key
        FROM dm_given
      ), dm_kept AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          y_true_in IS NOT NULL
          AND y_score_in IS NOT NULL
          AND weight_in IS NOT NULL
          AND TRY_CAST(weight_in AS DOUBLE) <> 0
      ), dm_values AS NOT MATERIALIZED (
        SELECT
          *,
          TRY_CAST(y_score_in AS DOUBLE) AS cell_key
        FROM dm_kept
      ), dm_values_2 AS NOT MATERIALIZED (
        SELECT
          *,
          dfmetrics_is_positive(y_true_in, $pos_label) AS is_positive_y_true_in,
          ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS is_nan_y_true_in,
          y_true_in IS NOT NULL
          AND y_score_in IS NOT NULL
          AND weight_in IS NOT NULL
          AND TRY_CAST(weight_in AS DOUBLE) <> 0 AS present_y_true_in_y_score_in_weight_in
        FROM dm_values
      ), dm_totals AS (
        SELECT
          group_key,
          cell_key,
          dfmetrics_sum(CASE WHEN y_score_in IS NOT NULL AND is_positive_y_true_in THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_weight_in_3,
          dfmetrics_sum(
            CASE WHEN y_score_in IS NOT NULL AND NOT is_positive_y_true_in THEN TRY_CAST(weight_in AS DOUBLE) END
          ) AS sum_weight_in_4,
          $pos_label IS NOT NULL AND dfmetrics_is_nested(ANY_VALUE(y_true_in)) AND dfmetrics_any(TRUE) AS any_present,
          dfmetrics_is_text(ANY_VALUE(y_score_in)) AND dfmetrics_any(y_score_in IS NOT NULL) AS any_present_y_score_in,
          dfmetrics_is_text(ANY_VALUE(weight_in)) AND dfmetrics_any(weight_in IS NOT NULL) AS any_present_weight_in,
          $pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT is_nan_y_true_in
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_present_y_true_in_differs_floor_abs,
          $pos_label IS NULL
          AND dfmetrics_any(
            CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0 AND TRY_CAST(y_true_in AS DOUBLE) <> 1 AND NOT is_nan_y_true_in
              ELSE dfmetrics_is_text(y_true_in) AND y_true_in IS NOT NULL
            END
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_not_present_not_bit_y_true_in_differs,
          dfmetrics_any(TRY_CAST(weight_in AS DOUBLE) < 0 AND present_y_true_in_y_score_in_weight_in) AS any_weight_in_below,
          (
            dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
            OR dfmetrics_is_float(ANY_VALUE(weight_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(y_true_in)
              AND is_nan_y_true_in
              OR dfmetrics_is_float(y_score_in)
              AND ISNAN(TRY_CAST(y_score_in AS DOUBLE))
              OR dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
            )
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_is_nan_y_true_in_y_score_in_weight_in
        FROM dm_values_2
        GROUP BY
          group_key,
          cell_key
      ), dm_values_3 AS (
        SELECT
          group_key,
          cell_key,
          sum_weight_in_3 AS sum_weight_in,
          sum_weight_in_4 AS sum_weight_in_2,
          CASE
            WHEN CASE
              WHEN dfmetrics_is_text($max_points)
              THEN ERROR('dfmetrics: max_points must be a number')
              WHEN TRY_CAST($max_points AS DOUBLE) IS NOT NULL
              AND NOT (
                TRY_CAST($max_points AS DOUBLE) >= 1
                AND TRY_CAST($max_points AS DOUBLE) < 9007199254740992.0e0
                AND TRY_CAST($max_points AS DOUBLE) = FLOOR(TRY_CAST($max_points AS DOUBLE))
              )
              THEN ERROR('dfmetrics: max_points must be a whole number of 1 or more')
              WHEN TRY_CAST($max_points AS DOUBLE) < 2
              THEN ERROR('dfmetrics: max_points must be 2 or more')
              ELSE FALSE
            END
            THEN NULL
            WHEN CASE
              WHEN any_present
              THEN ERROR('dfmetrics: y_true must hold one label in each row, not a list or a struct; unnest it')
              WHEN any_present_y_score_in
              THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
              WHEN any_present_weight_in
              THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
              WHEN any_present_y_true_in_differs_floor_abs
              THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
              WHEN any_not_present_not_bit_y_true_in_differs
              THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
              WHEN any_weight_in_below
              THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
              ELSE any_is_nan_y_true_in_y_score_in_weight_in
            END
            THEN 1
            ELSE 0
          END AS cell_has_nan
        FROM dm_totals
      ), dm_totals_3 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_3
        GROUP BY
          group_key
      ), dm_joined AS (
        SELECT
          a.*,
          b.group_has_nan AS group_has_nan
        FROM dm_values_3 AS a
        LEFT JOIN dm_totals_3 AS b
          ON a.group_key IS NOT DISTINCT FROM b.group_key
      ), dm_kept_2 AS (
        SELECT
          *
        FROM dm_joined
        WHERE
          group_has_nan = 0
      ), dm_totals_4 AS (
        SELECT
          group_key,
          CAST(COUNT(*) AS DOUBLE) AS count_rows,
          dfmetrics_sum(sum_weight_in) AS sum_sum_weight_in,
          dfmetrics_sum(sum_weight_in_2) AS sum_sum_weight_in_2
        FROM dm_kept_2
        GROUP BY
          group_key
      ), dm_values_4 AS (
        SELECT
          group_key,
          GREATEST(count_rows, 0) AS of_group,
          GREATEST(sum_sum_weight_in, 0) AS of_group_2,
          GREATEST(sum_sum_weight_in_2, 0) AS of_group_3
        FROM dm_totals_4
      ), dm_joined_2 AS (
        SELECT
          a.*,
          b.of_group AS of_group,
          b.of_group_2 AS of_group_2,
          b.of_group_3 AS of_group_3
        FROM dm_kept_2 AS a
        LEFT JOIN dm_values_4 AS b
          ON a.group_key IS NOT DISTINCT FROM b.group_key
      ), dm_values_5 AS (
        SELECT
          group_key,
          cell_key,
          sum_weight_in,
          sum_weight_in_2,
          of_group,
          of_group_2,
          of_group_3
        FROM dm_joined_2
      ), dm_ordered AS (
        SELECT
          *,
          CAST(ROW_NUMBER() OVER (PARTITION BY group_key ORDER BY cell_key DESC NULLS LAST) AS DOUBLE) AS rank_by_cell_key,
          CAST(SUM(sum_weight_in) OVER (
            PARTITION BY group_key
            ORDER BY cell_key DESC NULLS LAST
            RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
          ) AS DOUBLE) AS sum_through_sum_weight_in,
          CAST(SUM(sum_weight_in_2) OVER (
            PARTITION BY group_key
            ORDER BY cell_key DESC NULLS LAST
            RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
          ) AS DOUBLE) AS sum_through_sum_weight_in_2
        FROM dm_values_5
      ), dm_values_6 AS (
        SELECT
          *,
          rank_by_cell_key - 1 AS rank_by_cell_key_minus,
          of_group - 1 AS of_group_minus
        FROM dm_ordered
      ), dm_kept_4 AS (
        SELECT
          *
        FROM dm_values_6
        WHERE
          TRY_CAST($max_points AS DOUBLE) IS NULL
          OR rank_by_cell_key_minus = 0
          OR FLOOR(dfmetrics_div(rank_by_cell_key_minus * (
            TRY_CAST($max_points AS DOUBLE) - 1
          ), of_group_minus)) <> FLOOR(
            dfmetrics_div((
              rank_by_cell_key_minus - 1
            ) * (
              TRY_CAST($max_points AS DOUBLE) - 1
            ), of_group_minus)
          )
      ), dm_values_8 AS (
        SELECT
          group_key,
          cell_key AS threshold_result,
          dfmetrics_div(sum_through_sum_weight_in, sum_through_sum_weight_in + sum_through_sum_weight_in_2) AS precision_result,
          dfmetrics_div(sum_through_sum_weight_in, of_group_2) AS recall_result,
          rank_by_cell_key AS row_place
        FROM dm_kept_4
      ), dm_totals_2 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_3
        GROUP BY
          group_key
      ), dm_kept_3 AS (
        SELECT
          *
        FROM dm_totals_2
        WHERE
          group_has_nan = 1
      ), dm_values_7 AS (
        SELECT
          group_key,
          CAST('NaN' AS DOUBLE) AS threshold_result,
          CAST('NaN' AS DOUBLE) AS precision_result,
          CAST('NaN' AS DOUBLE) AS recall_result
        FROM dm_kept_3
      ), dm_stacked AS (
        SELECT
          group_key,
          threshold_result,
          precision_result,
          recall_result,
          row_place
        FROM dm_values_8
        UNION ALL
        SELECT
          group_key,
          threshold_result,
          precision_result,
          recall_result,
          NULL AS row_place
        FROM dm_values_7
      ), dm_kept_5 AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          $pos_label IS NOT NULL
      ), dm_totals_5 AS (
        SELECT
          y_true_in,
          CAST(COUNT(*) AS DOUBLE) AS count_rows_2
        FROM dm_kept_5
        GROUP BY
          y_true_in
      ), dm_values_9 AS (
        SELECT
          *,
          NOT (
            dfmetrics_is_float(y_true_in) AND ISNAN(TRY_CAST(y_true_in AS DOUBLE))
          )
          AND NOT dfmetrics_is_nested(y_true_in) AS not_is_nan_y_true_in
        FROM dm_totals_5
      ), dm_totals_6 AS (
        SELECT
          dfmetrics_any(dfmetrics_same(y_true_in, $pos_label)) AS class_occurs,
          dfmetrics_min(CASE WHEN not_is_nan_y_true_in THEN dfmetrics_text(y_true_in) END) AS first_label,
          dfmetrics_max(CASE WHEN not_is_nan_y_true_in THEN dfmetrics_text(y_true_in) END) AS last_label
        FROM dm_values_9
      ), dm_values_10 AS (
        SELECT
          CASE
            WHEN NOT class_occurs AND first_label IS NOT NULL
            THEN ERROR(
              CONCAT(
                CONCAT(
                  CONCAT(
                    CONCAT(
                      'dfmetrics: ',
                      CONCAT(CONCAT('pos_label ''', COALESCE(dfmetrics_text($pos_label), '')), ''' occurs nowhere')
                    ),
                    ', and y_true holds '
                  ),
                  COALESCE(
                    CONCAT(
                      CONCAT(CONCAT('''', first_label), ''''),
                      CASE WHEN first_label <> last_label THEN CONCAT(CONCAT(' and ''', last_label), '''') ELSE '' END
                    ),
                    ''
                  )
                ),
                '; pass pos_label as the data spells it'
              )
            )
            ELSE FALSE
          END AS input_is_refused
        FROM dm_totals_6
      ), dm_joined_3 AS (
        SELECT
          a.*,
          b.input_is_refused AS input_is_refused
        FROM dm_stacked AS a
        CROSS JOIN dm_values_10 AS b
      ), dm_kept_6 AS (
        SELECT
          *
        FROM dm_joined_3
        WHERE
          NOT input_is_refused
      )
      SELECT
        UNNEST(group_key),
        dm_result.threshold_result AS "threshold",
        dm_result.precision_result AS "precision",
        dm_result.recall_result AS "recall"
      FROM dm_kept_6 AS dm_result
      ORDER BY
        dm_result.group_key ASC NULLS LAST,
        dm_result.row_place ASC NULLS LAST
    )
  $query$, '$pos_label', dfmetrics_literal(pos_label)), '$max_points', dfmetrics_literal(max_points)))
  END);
COMMENT ON MACRO TABLE pr_curve IS 'A row for each distinct score, descending: threshold, precision and recall. max_points is as in roc_curve. It lacks scikit-learn''s last point, which has no threshold. [dfmetrics format 2]';

CREATE OR REPLACE MACRO threshold_table(source, y_true, y_score, group_by := [], weight := 1, pos_label := NULL, max_points := NULL) AS TABLE
  WITH dfmetrics_values AS (
    SELECT
      y_true AS y_true_in,
      y_score AS y_score_in,
      weight AS weight_in,
      {'_0': *COLUMNS(
        LAMBDA c : c = 'dfmetrics_all'
        OR ARRAY_CONTAINS([LOWER(each_name) FOR each_name IN dfmetrics_names(group_by)], LOWER(c))
      )} AS group_key
    FROM (
      SELECT
        0 AS dfmetrics_all,
        *
      FROM QUERY_TABLE(source)
    )
    WHERE
      CASE
        WHEN ALIAS(y_true) LIKE '''%'''
        THEN ERROR('dfmetrics: y_true is text, not a column; leave out its quotes')
        ELSE TRUE
      END
  )
  FROM QUERY(CASE WHEN NOT "dfmetrics: put the schema of these macros on search_path"() THEN
    dfmetrics_with_groups(group_by, REPLACE(REPLACE($query$
    SELECT
      COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
    FROM (
      WITH dm_input AS MATERIALIZED (
        SELECT
          dfmetrics_input(y_true_in) AS y_true_in,
          dfmetrics_input(y_score_in) AS y_score_in,
          dfmetrics_input(weight_in) AS weight_in,
          dfmetrics_input(group_key) AS group_key
        FROM dm_given
      ), dm_kept AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          y_true_in IS NOT NULL
          AND y_score_in IS NOT NULL
          AND weight_in IS NOT NULL
          AND TRY_CAST(weight_in AS DOUBLE) <> 0
      ), dm_values AS NOT MATERIALIZED (
        SELECT
          *,
          TRY_CAST(y_score_in AS DOUBLE) AS cell_key
        FROM dm_kept
      ), dm_values_2 AS NOT MATERIALIZED (
        SELECT
          *,
          dfmetrics_is_positive(y_true_in, $pos_label) AS is_positive_y_true_in,
          ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS is_nan_y_true_in,
          y_true_in IS NOT NULL
          AND y_score_in IS NOT NULL
          AND weight_in IS NOT NULL
          AND TRY_CAST(weight_in AS DOUBLE) <> 0 AS present_y_true_in_y_score_in_weight_in
        FROM dm_values
      ), dm_totals AS (
        SELECT
          group_key,
          cell_key,
          dfmetrics_sum(CASE WHEN y_score_in IS NOT NULL AND is_positive_y_true_in THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_weight_in_3,
          dfmetrics_sum(
            CASE WHEN y_score_in IS NOT NULL AND NOT is_positive_y_true_in THEN TRY_CAST(weight_in AS DOUBLE) END
          ) AS sum_weight_in_4,
          $pos_label IS NOT NULL AND dfmetrics_is_nested(ANY_VALUE(y_true_in)) AND dfmetrics_any(TRUE) AS any_present,
          dfmetrics_is_text(ANY_VALUE(y_score_in)) AND dfmetrics_any(y_score_in IS NOT NULL) AS any_present_y_score_in,
          dfmetrics_is_text(ANY_VALUE(weight_in)) AND dfmetrics_any(weight_in IS NOT NULL) AS any_present_weight_in,
          $pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT is_nan_y_true_in
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_present_y_true_in_differs_floor_abs,
          $pos_label IS NULL
          AND dfmetrics_any(
            CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0 AND TRY_CAST(y_true_in AS DOUBLE) <> 1 AND NOT is_nan_y_true_in
              ELSE dfmetrics_is_text(y_true_in) AND y_true_in IS NOT NULL
            END
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_not_present_not_bit_y_true_in_differs,
          dfmetrics_any(TRY_CAST(weight_in AS DOUBLE) < 0 AND present_y_true_in_y_score_in_weight_in) AS any_weight_in_below,
          (
            dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
            OR dfmetrics_is_float(ANY_VALUE(weight_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(y_true_in)
              AND is_nan_y_true_in
              OR dfmetrics_is_float(y_score_in)
              AND ISNAN(TRY_CAST(y_score_in AS DOUBLE))
              OR dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
            )
            AND present_y_true_in_y_score_in_weight_in
          ) AS any_is_nan_y_true_in_y_score_in_weight_in
        FROM dm_values_2
        GROUP BY
          group_key,
          cell_key
      ), dm_values_3 AS (
        SELECT
          group_key,
          cell_key,
          sum_weight_in_3 AS sum_weight_in,
          sum_weight_in_4 AS sum_weight_in_2,
          CASE
            WHEN CASE
              WHEN dfmetrics_is_text($max_points)
              THEN ERROR('dfmetrics: max_points must be a number')
              WHEN TRY_CAST($max_points AS DOUBLE) IS NOT NULL
              AND NOT (
                TRY_CAST($max_points AS DOUBLE) >= 1
                AND TRY_CAST($max_points AS DOUBLE) < 9007199254740992.0e0
                AND TRY_CAST($max_points AS DOUBLE) = FLOOR(TRY_CAST($max_points AS DOUBLE))
              )
              THEN ERROR('dfmetrics: max_points must be a whole number of 1 or more')
              WHEN TRY_CAST($max_points AS DOUBLE) < 2
              THEN ERROR('dfmetrics: max_points must be 2 or more')
              ELSE FALSE
            END
            THEN NULL
            WHEN CASE
              WHEN any_present
              THEN ERROR('dfmetrics: y_true must hold one label in each row, not a list or a struct; unnest it')
              WHEN any_present_y_score_in
              THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
              WHEN any_present_weight_in
              THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
              WHEN any_present_y_true_in_differs_floor_abs
              THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
              WHEN any_not_present_not_bit_y_true_in_differs
              THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
              WHEN any_weight_in_below
              THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
              ELSE any_is_nan_y_true_in_y_score_in_weight_in
            END
            THEN 1
            ELSE 0
          END AS cell_has_nan
        FROM dm_totals
      ), dm_totals_3 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_3
        GROUP BY
          group_key
      ), dm_joined AS (
        SELECT
          a.*,
          b.group_has_nan AS group_has_nan
        FROM dm_values_3 AS a
        LEFT JOIN dm_totals_3 AS b
          ON a.group_key IS NOT DISTINCT FROM b.group_key
      ), dm_kept_2 AS (
        SELECT
          *
        FROM dm_joined
        WHERE
          group_has_nan = 0
      ), dm_totals_4 AS (
        SELECT
          group_key,
          CAST(COUNT(*) AS DOUBLE) AS count_rows,
          dfmetrics_sum(sum_weight_in) AS sum_sum_weight_in,
          dfmetrics_sum(sum_weight_in_2) AS sum_sum_weight_in_2
        FROM dm_kept_2
        GROUP BY
          group_key
      ), dm_values_4 AS (
        SELECT
          group_key,
          GREATEST(count_rows, 0) AS of_group,
          GREATEST(sum_sum_weight_in, 0) AS of_group_2,
          GREATEST(sum_sum_weight_in_2, 0) AS of_group_3
        FROM dm_totals_4
      ), dm_joined_2 AS (
        SELECT
          a.*,
          b.of_group AS of_group,
          b.of_group_2 AS of_group_2,
          b.of_group_3 AS of_group_3
        FROM dm_kept_2 AS a
        LEFT JOIN dm_values_4 AS b
          ON a.group_key IS NOT DISTINCT FROM b.group_key
      ), dm_values_5 AS (
        SELECT
          group_key,
          cell_key,
          sum_weight_in,
          sum_weight_in_2,
          of_group,
          of_group_2,
          of_group_3
        FROM dm_joined_2
      ), dm_ordered AS (
        SELECT
          *,
          CAST(ROW_NUMBER() OVER (PARTITION BY group_key ORDER BY cell_key DESC NULLS LAST) AS DOUBLE) AS rank_by_cell_key,
          CAST(SUM(sum_weight_in) OVER (
            PARTITION BY group_key
            ORDER BY cell_key DESC NULLS LAST
            RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
          ) AS DOUBLE) AS sum_through_sum_weight_in,
          CAST(SUM(sum_weight_in_2) OVER (
            PARTITION BY group_key
            ORDER BY cell_key DESC NULLS LAST
            RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
          ) AS DOUBLE) AS sum_through_sum_weight_in_2
        FROM dm_values_5
      ), dm_values_6 AS (
        SELECT
          *,
          rank_by_cell_key - 1 AS rank_by_cell_key_minus,
          of_group - 1 AS of_group_minus
        FROM dm_ordered
      ), dm_kept_4 AS (
        SELECT
          *
        FROM dm_values_6
        WHERE
          TRY_CAST($max_points AS DOUBLE) IS NULL
          OR rank_by_cell_key_minus = 0
          OR FLOOR(dfmetrics_div(rank_by_cell_key_minus * (
            TRY_CAST($max_points AS DOUBLE) - 1
          ), of_group_minus)) <> FLOOR(
            dfmetrics_div((
              rank_by_cell_key_minus - 1
            ) * (
              TRY_CAST($max_points AS DOUBLE) - 1
            ), of_group_minus)
          )
      ), dm_values_8 AS (
        SELECT
          *,
          2 * sum_through_sum_weight_in AS times_sum_through_sum_weight_in
        FROM dm_kept_4
      ), dm_values_9 AS (
        SELECT
          group_key,
          cell_key AS threshold_result,
          sum_through_sum_weight_in AS tp_result,
          sum_through_sum_weight_in_2 AS fp_result,
          GREATEST(of_group_2 - sum_through_sum_weight_in, 0) AS fn_result,
          GREATEST(of_group_3 - sum_through_sum_weight_in_2, 0) AS tn_result,
          dfmetrics_div(sum_through_sum_weight_in, sum_through_sum_weight_in + sum_through_sum_weight_in_2) AS precision_result,
          dfmetrics_div(sum_through_sum_weight_in, of_group_2) AS recall_result,
          dfmetrics_div(sum_through_sum_weight_in_2, of_group_3) AS fpr_result,
          dfmetrics_div(
            times_sum_through_sum_weight_in,
            times_sum_through_sum_weight_in + GREATEST(of_group_2 - sum_through_sum_weight_in, 0) + sum_through_sum_weight_in_2
          ) AS f1_result,
          rank_by_cell_key AS row_place
        FROM dm_values_8
      ), dm_totals_2 AS (
        SELECT
          group_key,
          dfmetrics_max(cell_has_nan) AS group_has_nan
        FROM dm_values_3
        GROUP BY
          group_key
      ), dm_kept_3 AS (
        SELECT
          *
        FROM dm_totals_2
        WHERE
          group_has_nan = 1
      ), dm_values_7 AS (
        SELECT
          group_key,
          CAST('NaN' AS DOUBLE) AS threshold_result,
          CAST('NaN' AS DOUBLE) AS tp_result,
          CAST('NaN' AS DOUBLE) AS fp_result,
          CAST('NaN' AS DOUBLE) AS fn_result,
          CAST('NaN' AS DOUBLE) AS tn_result,
          CAST('NaN' AS DOUBLE) AS precision_result,
          CAST('NaN' AS DOUBLE) AS recall_result,
          CAST('NaN' AS DOUBLE) AS fpr_result,
          CAST('NaN' AS DOUBLE) AS f1_result
        FROM dm_kept_3
      ), dm_stacked AS (
        SELECT
          group_key,
          threshold_result,
          tp_result,
          fp_result,
          fn_result,
          tn_result,
          precision_result,
          recall_result,
          fpr_result,
          f1_result,
          row_place
        FROM dm_values_9
        UNION ALL
        SELECT
          group_key,
          threshold_result,
          tp_result,
          fp_result,
          fn_result,
          tn_result,
          precision_result,
          recall_result,
          fpr_result,
          f1_result,
          NULL AS row_place
        FROM dm_values_7
      ), dm_kept_5 AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          $pos_label IS NOT NULL
      ), dm_totals_5 AS (
        SELECT
          y_true_in,
          CAST(COUNT(*) AS DOUBLE) AS count_rows_2
        FROM dm_kept_5
        GROUP BY
          y_true_in
      ), dm_values_10 AS (
        SELECT
          *,
          NOT (
            dfmetrics_is_float(y_true_in) AND ISNAN(TRY_CAST(y_true_in AS DOUBLE))
          )
          AND NOT dfmetrics_is_nested(y_true_in) AS not_is_nan_y_true_in
        FROM dm_totals_5
      ), dm_totals_6 AS (
        SELECT
          dfmetrics_any(dfmetrics_same(y_true_in, $pos_label)) AS class_occurs,
          dfmetrics_min(CASE WHEN not_is_nan_y_true_in THEN dfmetrics_text(y_true_in) END) AS first_label,
          dfmetrics_max(CASE WHEN not_is_nan_y_true_in THEN dfmetrics_text(y_true_in) END) AS last_label
        FROM dm_values_10
      ), dm_values_11 AS (
        SELECT
          CASE
            WHEN NOT class_occurs AND first_label IS NOT NULL
            THEN ERROR(
              CONCAT(
                CONCAT(
                  CONCAT(
                    CONCAT(
                      'dfmetrics: ',
                      CONCAT(CONCAT('pos_label ''', COALESCE(dfmetrics_text($pos_label), '')), ''' occurs nowhere')
                    ),
                    ', and y_true holds '
                  ),
                  COALESCE(
                    CONCAT(
                      CONCAT(CONCAT('''', first_label), ''''),
                      CASE WHEN first_label <> last_label THEN CONCAT(CONCAT(' and ''', last_label), '''') ELSE '' END
                    ),
                    ''
                  )
                ),
                '; pass pos_label as the data spells it'
              )
            )
            ELSE FALSE
          END AS input_is_refused
        FROM dm_totals_6
      ), dm_joined_3 AS (
        SELECT
          a.*,
          b.input_is_refused AS input_is_refused
        FROM dm_stacked AS a
        CROSS JOIN dm_values_11 AS b
      ), dm_kept_6 AS (
        SELECT
          *
        FROM dm_joined_3
        WHERE
          NOT input_is_refused
      )
      SELECT
        UNNEST(group_key),
        dm_result.threshold_result AS "threshold",
        dm_result.tp_result AS "tp",
        dm_result.fp_result AS "fp",
        dm_result.fn_result AS "fn",
        dm_result.tn_result AS "tn",
        dm_result.precision_result AS "precision",
        dm_result.recall_result AS "recall",
        dm_result.fpr_result AS "fpr",
        dm_result.f1_result AS "f1"
      FROM dm_kept_6 AS dm_result
      ORDER BY
        dm_result.group_key ASC NULLS LAST,
        dm_result.row_place ASC NULLS LAST
    )
  $query$, '$pos_label', dfmetrics_literal(pos_label)), '$max_points', dfmetrics_literal(max_points)))
  END);
COMMENT ON MACRO TABLE threshold_table IS 'A row for each distinct score, descending, for the rule y_score >= threshold. The columns are threshold, tp, fp, fn, tn, precision, recall, fpr and f1. max_points is as in roc_curve. [dfmetrics format 2]';
