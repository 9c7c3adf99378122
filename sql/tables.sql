-- dfmetrics: tables metrics as DuckDB macros. Load them with `.read tables.sql`.
-- Generated from the formulas in the Python package: do not edit.

CREATE OR REPLACE MACRO dfmetrics_div(x, y) AS
  x / NULLIF(y, 0);
COMMENT ON MACRO dfmetrics_div IS 'A quotient that is NULL for a divisor of 0. [dfmetrics format 1]';

CREATE OR REPLACE MACRO dfmetrics_any(test) AS
  (
    COALESCE(COUNT_IF(test), 0) > 0
  );
COMMENT ON MACRO dfmetrics_any IS 'Whether a test holds of any row. [dfmetrics format 1]';

CREATE OR REPLACE MACRO dfmetrics_sum(x) AS
  COALESCE(SUM(x), 0);
COMMENT ON MACRO dfmetrics_sum IS 'A sum that is 0 for no rows. [dfmetrics format 1]';

CREATE OR REPLACE MACRO dfmetrics_is_text(x) AS
  (
    NOT CAN_CAST_IMPLICITLY(x, 0e0) AND TYPEOF(x) <> 'BOOLEAN'
  );
COMMENT ON MACRO dfmetrics_is_text IS 'Whether a type is neither numeric nor boolean. [dfmetrics format 1]';

CREATE OR REPLACE MACRO dfmetrics_is_float(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), 'DOUBLE|FLOAT|DECIMAL.*')
  );
COMMENT ON MACRO dfmetrics_is_float IS 'Whether a type can hold fractions. [dfmetrics format 1]';

CREATE OR REPLACE MACRO dfmetrics_is_integer(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), '[A-Z]*INT(EGER)?')
  );
COMMENT ON MACRO dfmetrics_is_integer IS 'Whether a type is an integer. [dfmetrics format 1]';

CREATE OR REPLACE MACRO dfmetrics_is_positive(x, pos_label) AS
  CASE
    WHEN pos_label IS NOT NULL
    THEN CASE
      WHEN (
        NOT CAN_CAST_IMPLICITLY(x, 0e0) AND TYPEOF(x) <> 'BOOLEAN'
      )
      OR (
        NOT CAN_CAST_IMPLICITLY(pos_label, 0e0) AND TYPEOF(pos_label) <> 'BOOLEAN'
      )
      THEN CAST(x AS TEXT) = CAST(pos_label AS TEXT)
      ELSE x = pos_label
    END
    ELSE TRY_CAST(x AS BOOLEAN)
  END;
COMMENT ON MACRO dfmetrics_is_positive IS 'Whether a label is the positive class. [dfmetrics format 1]';

CREATE OR REPLACE MACRO confusion_matrix(source, y_true, y_pred, group_by := [], weight := 1) AS TABLE
  SELECT
    COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
  FROM (
    WITH dm_input AS NOT MATERIALIZED (
      SELECT
        y_true AS y_true_in,
        y_pred AS y_pred_in,
        weight AS weight_in,
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE group_by END)} AS group_key
      FROM (
        SELECT
          0 AS dfmetrics_all,
          *
        FROM QUERY_TABLE(source)
      )
    ), dm_kept_6 AS NOT MATERIALIZED (
      SELECT
        *
      FROM dm_input
      WHERE
        y_true_in IS NOT NULL AND y_pred_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0
    ), dm_values_7 AS NOT MATERIALIZED (
      SELECT
        *,
        y_true_in AS cell_1,
        y_pred_in AS cell_2
      FROM dm_kept_6
    ), dm_totals_10 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        dfmetrics_sum((
          TRY_CAST(weight_in AS DOUBLE) * CONSTANT_OR_NULL(1, y_true_in, y_pred_in)
        )) AS sum_8,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_pred_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_pred_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND TRY_CAST(weight_in AS DOUBLE) < 0
          )
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            y_pred_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT ISNAN(TRY_CAST(y_true_in AS DOUBLE))
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN dfmetrics_is_float(ANY_VALUE(y_pred_in))
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              TRY_CAST(y_pred_in AS DOUBLE) <> FLOOR(TRY_CAST(y_pred_in AS DOUBLE))
              OR ABS(TRY_CAST(y_pred_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT ISNAN(TRY_CAST(y_pred_in AS DOUBLE))
          )
          THEN ERROR('dfmetrics: y_pred must hold class labels, not fractions; threshold or round it first')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_pred_in))
          )
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_pred_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND ISNAN(TRY_CAST(y_true_in AS DOUBLE))
              OR dfmetrics_is_float(y_pred_in)
              AND ISNAN(TRY_CAST(y_pred_in AS DOUBLE))
            )
          )
        END AS screen_9
      FROM dm_values_7
      GROUP BY
        group_key,
        cell_1,
        cell_2
    ), dm_values_11 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        sum_8 AS cell_3,
        CASE WHEN screen_9 THEN 1 ELSE 0 END AS nan_4
      FROM dm_totals_10
    ), dm_totals_12 AS (
      SELECT
        group_key,
        MAX(nan_4) AS nan_5
      FROM dm_values_11
      GROUP BY
        group_key
    ), dm_joined_13 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        b.nan_5 AS nan_5
      FROM dm_values_11 AS a
      LEFT JOIN dm_totals_12 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_14 AS (
      SELECT
        *
      FROM dm_joined_13
      WHERE
        nan_5 = 0
    ), dm_values_20 AS (
      SELECT
        group_key,
        cell_1 AS y_true_16,
        cell_2 AS y_pred_17,
        cell_3 AS count_18
      FROM dm_kept_14
    ), dm_kept_15 AS (
      SELECT
        *
      FROM dm_totals_12
      WHERE
        nan_5 = 1
    ), dm_values_19 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS count_18
      FROM dm_kept_15
    ), dm_stacked_21 AS (
      SELECT
        group_key,
        y_true_16,
        y_pred_17,
        count_18
      FROM dm_values_20
      UNION ALL
      SELECT
        group_key,
        NULL AS y_true_16,
        NULL AS y_pred_17,
        count_18
      FROM dm_values_19
    )
    SELECT
      UNNEST(group_key),
      dm_result.y_true_16 AS "y_true",
      dm_result.y_pred_17 AS "y_pred",
      dm_result.count_18 AS "count"
    FROM dm_stacked_21 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.y_true_16 ASC,
      dm_result.y_pred_17 ASC
  );
COMMENT ON MACRO TABLE confusion_matrix IS 'A row for each pair of classes that occurs: y_true, y_pred and its count or weight. [dfmetrics format 1]';

CREATE OR REPLACE MACRO classification_report(source, y_true, y_pred, group_by := [], weight := 1) AS TABLE
  SELECT
    COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
  FROM (
    WITH dm_input AS NOT MATERIALIZED (
      SELECT
        y_true AS y_true_in,
        y_pred AS y_pred_in,
        weight AS weight_in,
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE group_by END)} AS group_key
      FROM (
        SELECT
          0 AS dfmetrics_all,
          *
        FROM QUERY_TABLE(source)
      )
    ), dm_kept_6 AS NOT MATERIALIZED (
      SELECT
        *
      FROM dm_input
      WHERE
        y_true_in IS NOT NULL AND y_pred_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0
    ), dm_values_7 AS NOT MATERIALIZED (
      SELECT
        *,
        y_true_in AS cell_1,
        y_pred_in AS cell_2
      FROM dm_kept_6
    ), dm_totals_10 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        dfmetrics_sum((
          TRY_CAST(weight_in AS DOUBLE) * CONSTANT_OR_NULL(1, y_true_in, y_pred_in)
        )) AS sum_8,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_pred_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_pred_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND TRY_CAST(weight_in AS DOUBLE) < 0
          )
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            y_pred_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT ISNAN(TRY_CAST(y_true_in AS DOUBLE))
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN dfmetrics_is_float(ANY_VALUE(y_pred_in))
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              TRY_CAST(y_pred_in AS DOUBLE) <> FLOOR(TRY_CAST(y_pred_in AS DOUBLE))
              OR ABS(TRY_CAST(y_pred_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT ISNAN(TRY_CAST(y_pred_in AS DOUBLE))
          )
          THEN ERROR('dfmetrics: y_pred must hold class labels, not fractions; threshold or round it first')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_pred_in))
          )
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_pred_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND ISNAN(TRY_CAST(y_true_in AS DOUBLE))
              OR dfmetrics_is_float(y_pred_in)
              AND ISNAN(TRY_CAST(y_pred_in AS DOUBLE))
            )
          )
        END AS screen_9
      FROM dm_values_7
      GROUP BY
        group_key,
        cell_1,
        cell_2
    ), dm_values_11 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        sum_8 AS cell_3,
        CASE WHEN screen_9 THEN 1 ELSE 0 END AS nan_4
      FROM dm_totals_10
    ), dm_totals_12 AS (
      SELECT
        group_key,
        MAX(nan_4) AS nan_5
      FROM dm_values_11
      GROUP BY
        group_key
    ), dm_joined_13 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        b.nan_5 AS nan_5
      FROM dm_values_11 AS a
      LEFT JOIN dm_totals_12 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_14 AS (
      SELECT
        *
      FROM dm_joined_13
      WHERE
        nan_5 = 0
    ), dm_values_21 AS (
      SELECT
        group_key,
        CASE
          WHEN dfmetrics_is_text(cell_1) OR dfmetrics_is_text(cell_2)
          THEN CAST(cell_1 AS TEXT)
          WHEN dfmetrics_is_integer(cell_1)
          THEN CAST(cell_1 AS TEXT)
          ELSE CAST(TRY_CAST(TRY_CAST(cell_1 AS DOUBLE) AS INT128) AS TEXT)
        END AS label_16,
        cell_1 AS shown_17,
        cell_3 AS actual_18,
        CASE
          WHEN CASE
            WHEN dfmetrics_is_text(cell_1) OR dfmetrics_is_text(cell_2)
            THEN CAST(cell_1 AS TEXT)
            WHEN dfmetrics_is_integer(cell_1)
            THEN CAST(cell_1 AS TEXT)
            ELSE CAST(TRY_CAST(TRY_CAST(cell_1 AS DOUBLE) AS INT128) AS TEXT)
          END = CASE
            WHEN dfmetrics_is_text(cell_2) OR dfmetrics_is_text(cell_1)
            THEN CAST(cell_2 AS TEXT)
            WHEN dfmetrics_is_integer(cell_2)
            THEN CAST(cell_2 AS TEXT)
            ELSE CAST(TRY_CAST(TRY_CAST(cell_2 AS DOUBLE) AS INT128) AS TEXT)
          END
          THEN cell_3
          ELSE 0
        END AS hits_19
      FROM dm_kept_14
    ), dm_values_22 AS (
      SELECT
        group_key,
        CASE
          WHEN dfmetrics_is_text(cell_2) OR dfmetrics_is_text(cell_1)
          THEN CAST(cell_2 AS TEXT)
          WHEN dfmetrics_is_integer(cell_2)
          THEN CAST(cell_2 AS TEXT)
          ELSE CAST(TRY_CAST(TRY_CAST(cell_2 AS DOUBLE) AS INT128) AS TEXT)
        END AS label_16,
        cell_2 AS shown_17,
        cell_3 AS predicted_20
      FROM dm_kept_14
    ), dm_stacked_26 AS (
      SELECT
        group_key,
        label_16,
        shown_17,
        actual_18,
        hits_19,
        NULL AS predicted_20
      FROM dm_values_21
      UNION ALL
      SELECT
        group_key,
        label_16,
        shown_17,
        NULL AS actual_18,
        NULL AS hits_19,
        predicted_20
      FROM dm_values_22
    ), dm_totals_27 AS (
      SELECT
        group_key,
        label_16,
        shown_17,
        dfmetrics_sum(actual_18) AS actual_23,
        dfmetrics_sum(hits_19) AS hits_24,
        dfmetrics_sum(predicted_20) AS predicted_25
      FROM dm_stacked_26
      GROUP BY
        group_key,
        label_16,
        shown_17
    ), dm_values_34 AS (
      SELECT
        group_key,
        shown_17 AS label_28,
        dfmetrics_div(hits_24, predicted_25) AS precision_29,
        dfmetrics_div(hits_24, actual_23) AS recall_30,
        dfmetrics_div(2 * hits_24, actual_23 + predicted_25) AS f1_31,
        actual_23 AS support_32
      FROM dm_totals_27
    ), dm_kept_15 AS (
      SELECT
        *
      FROM dm_totals_12
      WHERE
        nan_5 = 1
    ), dm_values_33 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS precision_29,
        CAST('NaN' AS DOUBLE) AS recall_30,
        CAST('NaN' AS DOUBLE) AS f1_31,
        CAST('NaN' AS DOUBLE) AS support_32
      FROM dm_kept_15
    ), dm_stacked_35 AS (
      SELECT
        group_key,
        label_28,
        precision_29,
        recall_30,
        f1_31,
        support_32
      FROM dm_values_34
      UNION ALL
      SELECT
        group_key,
        NULL AS label_28,
        precision_29,
        recall_30,
        f1_31,
        support_32
      FROM dm_values_33
    )
    SELECT
      UNNEST(group_key),
      dm_result.label_28 AS "label",
      dm_result.precision_29 AS "precision",
      dm_result.recall_30 AS "recall",
      dm_result.f1_31 AS "f1",
      dm_result.support_32 AS "support"
    FROM dm_stacked_35 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.label_28 ASC
  );
COMMENT ON MACRO TABLE classification_report IS 'A row for each class in either column: label, precision, recall, f1 and support. Precision is NULL for a class that is never predicted, and recall for one that never occurs. [dfmetrics format 1]';

CREATE OR REPLACE MACRO calibration_curve(source, y_true, y_score, group_by := [], weight := 1, pos_label := NULL, bins := 10) AS TABLE
  SELECT
    COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
  FROM (
    WITH dm_input AS NOT MATERIALIZED (
      SELECT
        y_true AS y_true_in,
        y_score AS y_score_in,
        weight AS weight_in,
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE group_by END)} AS group_key
      FROM (
        SELECT
          0 AS dfmetrics_all,
          *
        FROM QUERY_TABLE(source)
      )
    ), dm_kept_7 AS NOT MATERIALIZED (
      SELECT
        *
      FROM dm_input
      WHERE
        y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0
    ), dm_values_8 AS NOT MATERIALIZED (
      SELECT
        *,
        GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score_in AS DOUBLE) * TRY_CAST(bins AS DOUBLE)), 1) AS cell_1
      FROM dm_kept_7
    ), dm_totals_13 AS (
      SELECT
        group_key,
        cell_1,
        dfmetrics_sum(
          CASE
            WHEN y_true_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0
            THEN TRY_CAST(weight_in AS DOUBLE) * TRY_CAST(y_score_in AS DOUBLE)
          END
        ) AS sum_9,
        dfmetrics_sum(
          CASE
            WHEN y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0
            THEN TRY_CAST(weight_in AS DOUBLE) * CAST(dfmetrics_is_positive(y_true_in, pos_label) AS DOUBLE)
          END
        ) AS sum_10,
        dfmetrics_sum((
          TRY_CAST(weight_in AS DOUBLE) * CONSTANT_OR_NULL(1, y_true_in, y_score_in)
        )) AS sum_11,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_is_text(ANY_VALUE(y_score_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND TRY_CAST(weight_in AS DOUBLE) < 0
          )
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT ISNAN(TRY_CAST(y_true_in AS DOUBLE))
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN pos_label IS NULL
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0
              AND TRY_CAST(y_true_in AS DOUBLE) <> 1
              AND NOT ISNAN(TRY_CAST(y_true_in AS DOUBLE))
              ELSE dfmetrics_is_text(y_true_in)
            END
          )
          THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
          WHEN dfmetrics_any(
            y_true_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND NOT (
              TRY_CAST(y_score_in AS DOUBLE) BETWEEN 0 AND 1
            )
            AND NOT ISNAN(TRY_CAST(y_score_in AS DOUBLE))
          )
          THEN ERROR('dfmetrics: y_score must be a probability in [0, 1]; apply a sigmoid to logits')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
          )
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND ISNAN(TRY_CAST(y_true_in AS DOUBLE))
              OR dfmetrics_is_float(y_score_in)
              AND ISNAN(TRY_CAST(y_score_in AS DOUBLE))
            )
          )
        END AS screen_12
      FROM dm_values_8
      GROUP BY
        group_key,
        cell_1
    ), dm_values_14 AS (
      SELECT
        group_key,
        cell_1,
        sum_9 AS cell_2,
        sum_10 AS cell_3,
        sum_11 AS cell_4,
        CASE
          WHEN CASE
            WHEN TRY_CAST(bins AS DOUBLE) IS NULL
            OR NOT (
              TRY_CAST(bins AS DOUBLE) >= 1
              AND TRY_CAST(bins AS DOUBLE) < 9007199254740992.0e0
              AND TRY_CAST(bins AS DOUBLE) = FLOOR(TRY_CAST(bins AS DOUBLE))
            )
            THEN ERROR('dfmetrics: bins must be a whole number of 1 or more')
            WHEN dfmetrics_is_text(bins)
            THEN ERROR('dfmetrics: bins must be numeric or boolean; cast it to a number')
            ELSE FALSE
          END
          THEN NULL
          WHEN screen_12
          THEN 1
          ELSE 0
        END AS nan_5
      FROM dm_totals_13
    ), dm_totals_15 AS (
      SELECT
        group_key,
        MAX(nan_5) AS nan_6
      FROM dm_values_14
      GROUP BY
        group_key
    ), dm_joined_16 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.cell_4 AS cell_4,
        a.nan_5 AS nan_5,
        b.nan_6 AS nan_6
      FROM dm_values_14 AS a
      LEFT JOIN dm_totals_15 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_17 AS (
      SELECT
        *
      FROM dm_joined_16
      WHERE
        nan_6 = 0
    ), dm_values_24 AS (
      SELECT
        group_key,
        cell_1 AS bin_19,
        dfmetrics_div(cell_2, cell_4) AS mean_score_20,
        dfmetrics_div(cell_3, cell_4) AS positive_rate_21,
        cell_4 AS count_22
      FROM dm_kept_17
    ), dm_kept_18 AS (
      SELECT
        *
      FROM dm_totals_15
      WHERE
        nan_6 = 1
    ), dm_values_23 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS mean_score_20,
        CAST('NaN' AS DOUBLE) AS positive_rate_21,
        CAST('NaN' AS DOUBLE) AS count_22
      FROM dm_kept_18
    ), dm_stacked_25 AS (
      SELECT
        group_key,
        bin_19,
        mean_score_20,
        positive_rate_21,
        count_22
      FROM dm_values_24
      UNION ALL
      SELECT
        group_key,
        NULL AS bin_19,
        mean_score_20,
        positive_rate_21,
        count_22
      FROM dm_values_23
    )
    SELECT
      UNNEST(group_key),
      dm_result.bin_19 AS "bin",
      dm_result.mean_score_20 AS "mean_score",
      dm_result.positive_rate_21 AS "positive_rate",
      dm_result.count_22 AS "count"
    FROM dm_stacked_25 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.bin_19 ASC
  );
COMMENT ON MACRO TABLE calibration_curve IS 'A row for each bin that holds rows: bin, mean_score, positive_rate and count. Bins are equal ranges of probability, numbered from 1, that hold their upper edge. [dfmetrics format 1]';

CREATE OR REPLACE MACRO roc_curve(source, y_true, y_score, group_by := [], weight := 1, pos_label := NULL, max_points := NULL) AS TABLE
  SELECT
    COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
  FROM (
    WITH dm_input AS NOT MATERIALIZED (
      SELECT
        y_true AS y_true_in,
        y_score AS y_score_in,
        weight AS weight_in,
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE group_by END)} AS group_key
      FROM (
        SELECT
          0 AS dfmetrics_all,
          *
        FROM QUERY_TABLE(source)
      )
    ), dm_kept_6 AS NOT MATERIALIZED (
      SELECT
        *
      FROM dm_input
      WHERE
        y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0
    ), dm_values_7 AS NOT MATERIALIZED (
      SELECT
        *,
        TRY_CAST(y_score_in AS DOUBLE) AS cell_1
      FROM dm_kept_6
    ), dm_totals_11 AS (
      SELECT
        group_key,
        cell_1,
        dfmetrics_sum(
          CASE
            WHEN y_score_in IS NOT NULL AND dfmetrics_is_positive(y_true_in, pos_label)
            THEN TRY_CAST(weight_in AS DOUBLE)
          END
        ) AS sum_8,
        dfmetrics_sum(
          CASE
            WHEN y_score_in IS NOT NULL AND NOT dfmetrics_is_positive(y_true_in, pos_label)
            THEN TRY_CAST(weight_in AS DOUBLE)
          END
        ) AS sum_9,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_is_text(ANY_VALUE(y_score_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND TRY_CAST(weight_in AS DOUBLE) < 0
          )
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT ISNAN(TRY_CAST(y_true_in AS DOUBLE))
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN pos_label IS NULL
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0
              AND TRY_CAST(y_true_in AS DOUBLE) <> 1
              AND NOT ISNAN(TRY_CAST(y_true_in AS DOUBLE))
              ELSE dfmetrics_is_text(y_true_in)
            END
          )
          THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
          )
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND ISNAN(TRY_CAST(y_true_in AS DOUBLE))
              OR dfmetrics_is_float(y_score_in)
              AND ISNAN(TRY_CAST(y_score_in AS DOUBLE))
            )
          )
        END AS screen_10
      FROM dm_values_7
      GROUP BY
        group_key,
        cell_1
    ), dm_values_12 AS (
      SELECT
        group_key,
        cell_1,
        sum_8 AS cell_2,
        sum_9 AS cell_3,
        CASE
          WHEN CASE
            WHEN TRY_CAST(max_points AS DOUBLE) < 2
            THEN ERROR('dfmetrics: max_points must be 2 or more')
            WHEN TRY_CAST(max_points AS DOUBLE) IS NOT NULL
            AND NOT (
              TRY_CAST(max_points AS DOUBLE) >= 1
              AND TRY_CAST(max_points AS DOUBLE) < 9007199254740992.0e0
              AND TRY_CAST(max_points AS DOUBLE) = FLOOR(TRY_CAST(max_points AS DOUBLE))
            )
            THEN ERROR('dfmetrics: max_points must be a whole number of 1 or more')
            WHEN dfmetrics_is_text(max_points)
            THEN ERROR('dfmetrics: max_points must be numeric or boolean; cast it to a number')
            ELSE FALSE
          END
          THEN NULL
          WHEN screen_10
          THEN 1
          ELSE 0
        END AS nan_4
      FROM dm_totals_11
    ), dm_totals_13 AS (
      SELECT
        group_key,
        MAX(nan_4) AS nan_5
      FROM dm_values_12
      GROUP BY
        group_key
    ), dm_joined_14 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        b.nan_5 AS nan_5
      FROM dm_values_12 AS a
      LEFT JOIN dm_totals_13 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_15 AS (
      SELECT
        *
      FROM dm_joined_14
      WHERE
        nan_5 = 0
    ), dm_totals_23 AS (
      SELECT
        group_key,
        CAST(COUNT(*) AS DOUBLE) AS sum_17,
        dfmetrics_sum(cell_2) AS sum_18,
        dfmetrics_sum(cell_3) AS sum_19
      FROM dm_kept_15
      GROUP BY
        group_key
    ), dm_values_24 AS (
      SELECT
        group_key,
        sum_17 AS of_group_20,
        sum_18 AS of_group_21,
        sum_19 AS of_group_22
      FROM dm_totals_23
    ), dm_joined_25 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        a.nan_5 AS nan_5,
        b.of_group_20 AS of_group_20,
        b.of_group_21 AS of_group_21,
        b.of_group_22 AS of_group_22
      FROM dm_kept_15 AS a
      LEFT JOIN dm_values_24 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_values_29 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        cell_3,
        of_group_20,
        of_group_21,
        of_group_22
      FROM dm_joined_25
    ), dm_ordered_30 AS (
      SELECT
        *,
        CAST(ROW_NUMBER() OVER (PARTITION BY group_key ORDER BY cell_1 DESC) AS DOUBLE) AS rank_26,
        CAST(SUM(cell_2) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_27,
        CAST(SUM(cell_3) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_28
      FROM dm_values_29
    ), dm_values_38 AS (
      SELECT
        group_key,
        of_group_20,
        of_group_21,
        of_group_22,
        cell_1,
        rank_26,
        through_27,
        through_28
      FROM dm_ordered_30
    ), dm_kept_35 AS (
      SELECT
        *
      FROM dm_ordered_30
      WHERE
        rank_26 = 1
    ), dm_values_36 AS (
      SELECT
        group_key,
        of_group_20,
        of_group_21,
        of_group_22,
        CAST('Infinity' AS DOUBLE) AS start_31,
        0 AS start_32,
        0 AS start_33,
        0 AS start_34
      FROM dm_kept_35
    ), dm_values_37 AS (
      SELECT
        group_key,
        of_group_20,
        of_group_21,
        of_group_22,
        start_31 AS cell_1,
        start_32 AS rank_26,
        start_33 AS through_27,
        start_34 AS through_28
      FROM dm_values_36
    ), dm_stacked_39 AS (
      SELECT
        group_key,
        of_group_20,
        of_group_21,
        of_group_22,
        cell_1,
        rank_26,
        through_27,
        through_28
      FROM dm_values_38
      UNION ALL
      SELECT
        group_key,
        of_group_20,
        of_group_21,
        of_group_22,
        cell_1,
        rank_26,
        through_27,
        through_28
      FROM dm_values_37
    ), dm_kept_40 AS (
      SELECT
        *
      FROM dm_stacked_39
      WHERE
        TRY_CAST(max_points AS DOUBLE) IS NULL
        OR rank_26 = 0
        OR FLOOR(dfmetrics_div(rank_26 * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), of_group_20)) <> FLOOR(dfmetrics_div((
          rank_26 - 1
        ) * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), of_group_20))
    ), dm_values_46 AS (
      SELECT
        group_key,
        cell_1 AS threshold_41,
        dfmetrics_div(through_28, of_group_22) AS fpr_42,
        dfmetrics_div(through_27, of_group_21) AS tpr_43,
        rank_26 AS place_44
      FROM dm_kept_40
    ), dm_kept_16 AS (
      SELECT
        *
      FROM dm_totals_13
      WHERE
        nan_5 = 1
    ), dm_values_45 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS threshold_41,
        CAST('NaN' AS DOUBLE) AS fpr_42,
        CAST('NaN' AS DOUBLE) AS tpr_43
      FROM dm_kept_16
    ), dm_stacked_47 AS (
      SELECT
        group_key,
        threshold_41,
        fpr_42,
        tpr_43,
        place_44
      FROM dm_values_46
      UNION ALL
      SELECT
        group_key,
        threshold_41,
        fpr_42,
        tpr_43,
        NULL AS place_44
      FROM dm_values_45
    )
    SELECT
      UNNEST(group_key),
      dm_result.threshold_41 AS "threshold",
      dm_result.fpr_42 AS "fpr",
      dm_result.tpr_43 AS "tpr"
    FROM dm_stacked_47 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.place_44 ASC
  );
COMMENT ON MACRO TABLE roc_curve IS 'The origin, then a row for each distinct score, descending: threshold, fpr and tpr. max_points keeps that many evenly spaced rows of each group, the ends among them. [dfmetrics format 1]';

CREATE OR REPLACE MACRO pr_curve(source, y_true, y_score, group_by := [], weight := 1, pos_label := NULL, max_points := NULL) AS TABLE
  SELECT
    COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
  FROM (
    WITH dm_input AS NOT MATERIALIZED (
      SELECT
        y_true AS y_true_in,
        y_score AS y_score_in,
        weight AS weight_in,
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE group_by END)} AS group_key
      FROM (
        SELECT
          0 AS dfmetrics_all,
          *
        FROM QUERY_TABLE(source)
      )
    ), dm_kept_6 AS NOT MATERIALIZED (
      SELECT
        *
      FROM dm_input
      WHERE
        y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0
    ), dm_values_7 AS NOT MATERIALIZED (
      SELECT
        *,
        TRY_CAST(y_score_in AS DOUBLE) AS cell_1
      FROM dm_kept_6
    ), dm_totals_11 AS (
      SELECT
        group_key,
        cell_1,
        dfmetrics_sum(
          CASE
            WHEN y_score_in IS NOT NULL AND dfmetrics_is_positive(y_true_in, pos_label)
            THEN TRY_CAST(weight_in AS DOUBLE)
          END
        ) AS sum_8,
        dfmetrics_sum(
          CASE
            WHEN y_score_in IS NOT NULL AND NOT dfmetrics_is_positive(y_true_in, pos_label)
            THEN TRY_CAST(weight_in AS DOUBLE)
          END
        ) AS sum_9,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_is_text(ANY_VALUE(y_score_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND TRY_CAST(weight_in AS DOUBLE) < 0
          )
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT ISNAN(TRY_CAST(y_true_in AS DOUBLE))
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN pos_label IS NULL
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0
              AND TRY_CAST(y_true_in AS DOUBLE) <> 1
              AND NOT ISNAN(TRY_CAST(y_true_in AS DOUBLE))
              ELSE dfmetrics_is_text(y_true_in)
            END
          )
          THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
          )
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND ISNAN(TRY_CAST(y_true_in AS DOUBLE))
              OR dfmetrics_is_float(y_score_in)
              AND ISNAN(TRY_CAST(y_score_in AS DOUBLE))
            )
          )
        END AS screen_10
      FROM dm_values_7
      GROUP BY
        group_key,
        cell_1
    ), dm_values_12 AS (
      SELECT
        group_key,
        cell_1,
        sum_8 AS cell_2,
        sum_9 AS cell_3,
        CASE
          WHEN CASE
            WHEN TRY_CAST(max_points AS DOUBLE) < 2
            THEN ERROR('dfmetrics: max_points must be 2 or more')
            WHEN TRY_CAST(max_points AS DOUBLE) IS NOT NULL
            AND NOT (
              TRY_CAST(max_points AS DOUBLE) >= 1
              AND TRY_CAST(max_points AS DOUBLE) < 9007199254740992.0e0
              AND TRY_CAST(max_points AS DOUBLE) = FLOOR(TRY_CAST(max_points AS DOUBLE))
            )
            THEN ERROR('dfmetrics: max_points must be a whole number of 1 or more')
            WHEN dfmetrics_is_text(max_points)
            THEN ERROR('dfmetrics: max_points must be numeric or boolean; cast it to a number')
            ELSE FALSE
          END
          THEN NULL
          WHEN screen_10
          THEN 1
          ELSE 0
        END AS nan_4
      FROM dm_totals_11
    ), dm_totals_13 AS (
      SELECT
        group_key,
        MAX(nan_4) AS nan_5
      FROM dm_values_12
      GROUP BY
        group_key
    ), dm_joined_14 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        b.nan_5 AS nan_5
      FROM dm_values_12 AS a
      LEFT JOIN dm_totals_13 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_15 AS (
      SELECT
        *
      FROM dm_joined_14
      WHERE
        nan_5 = 0
    ), dm_totals_23 AS (
      SELECT
        group_key,
        CAST(COUNT(*) AS DOUBLE) AS sum_17,
        dfmetrics_sum(cell_2) AS sum_18,
        dfmetrics_sum(cell_3) AS sum_19
      FROM dm_kept_15
      GROUP BY
        group_key
    ), dm_values_24 AS (
      SELECT
        group_key,
        sum_17 AS of_group_20,
        sum_18 AS of_group_21,
        sum_19 AS of_group_22
      FROM dm_totals_23
    ), dm_joined_25 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        a.nan_5 AS nan_5,
        b.of_group_20 AS of_group_20,
        b.of_group_21 AS of_group_21,
        b.of_group_22 AS of_group_22
      FROM dm_kept_15 AS a
      LEFT JOIN dm_values_24 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_values_29 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        cell_3,
        of_group_20,
        of_group_21,
        of_group_22
      FROM dm_joined_25
    ), dm_ordered_30 AS (
      SELECT
        *,
        CAST(ROW_NUMBER() OVER (PARTITION BY group_key ORDER BY cell_1 DESC) AS DOUBLE) AS rank_26,
        CAST(SUM(cell_2) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_27,
        CAST(SUM(cell_3) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_28
      FROM dm_values_29
    ), dm_kept_31 AS (
      SELECT
        *
      FROM dm_ordered_30
      WHERE
        TRY_CAST(max_points AS DOUBLE) IS NULL
        OR rank_26 - 1 = 0
        OR FLOOR(dfmetrics_div((
          rank_26 - 1
        ) * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), of_group_20 - 1)) <> FLOOR(dfmetrics_div((
          rank_26 - 1 - 1
        ) * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), of_group_20 - 1))
    ), dm_values_37 AS (
      SELECT
        group_key,
        cell_1 AS threshold_32,
        dfmetrics_div(through_27, through_27 + through_28) AS precision_33,
        dfmetrics_div(through_27, of_group_21) AS recall_34,
        rank_26 AS place_35
      FROM dm_kept_31
    ), dm_kept_16 AS (
      SELECT
        *
      FROM dm_totals_13
      WHERE
        nan_5 = 1
    ), dm_values_36 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS threshold_32,
        CAST('NaN' AS DOUBLE) AS precision_33,
        CAST('NaN' AS DOUBLE) AS recall_34
      FROM dm_kept_16
    ), dm_stacked_38 AS (
      SELECT
        group_key,
        threshold_32,
        precision_33,
        recall_34,
        place_35
      FROM dm_values_37
      UNION ALL
      SELECT
        group_key,
        threshold_32,
        precision_33,
        recall_34,
        NULL AS place_35
      FROM dm_values_36
    )
    SELECT
      UNNEST(group_key),
      dm_result.threshold_32 AS "threshold",
      dm_result.precision_33 AS "precision",
      dm_result.recall_34 AS "recall"
    FROM dm_stacked_38 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.place_35 ASC
  );
COMMENT ON MACRO TABLE pr_curve IS 'A row for each distinct score, descending: threshold, precision and recall. max_points is as in roc_curve. It lacks scikit-learn''s last point, which has no threshold. [dfmetrics format 1]';

CREATE OR REPLACE MACRO threshold_table(source, y_true, y_score, group_by := [], weight := 1, pos_label := NULL, max_points := NULL) AS TABLE
  SELECT
    COLUMNS(LAMBDA c : c <> 'dfmetrics_all')
  FROM (
    WITH dm_input AS NOT MATERIALIZED (
      SELECT
        y_true AS y_true_in,
        y_score AS y_score_in,
        weight AS weight_in,
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE group_by END)} AS group_key
      FROM (
        SELECT
          0 AS dfmetrics_all,
          *
        FROM QUERY_TABLE(source)
      )
    ), dm_kept_6 AS NOT MATERIALIZED (
      SELECT
        *
      FROM dm_input
      WHERE
        y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0
    ), dm_values_7 AS NOT MATERIALIZED (
      SELECT
        *,
        TRY_CAST(y_score_in AS DOUBLE) AS cell_1
      FROM dm_kept_6
    ), dm_totals_11 AS (
      SELECT
        group_key,
        cell_1,
        dfmetrics_sum(
          CASE
            WHEN y_score_in IS NOT NULL AND dfmetrics_is_positive(y_true_in, pos_label)
            THEN TRY_CAST(weight_in AS DOUBLE)
          END
        ) AS sum_8,
        dfmetrics_sum(
          CASE
            WHEN y_score_in IS NOT NULL AND NOT dfmetrics_is_positive(y_true_in, pos_label)
            THEN TRY_CAST(weight_in AS DOUBLE)
          END
        ) AS sum_9,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_is_text(ANY_VALUE(y_score_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND TRY_CAST(weight_in AS DOUBLE) < 0
          )
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT ISNAN(TRY_CAST(y_true_in AS DOUBLE))
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN pos_label IS NULL
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0
              AND TRY_CAST(y_true_in AS DOUBLE) <> 1
              AND NOT ISNAN(TRY_CAST(y_true_in AS DOUBLE))
              ELSE dfmetrics_is_text(y_true_in)
            END
          )
          THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
          )
          AND dfmetrics_any(
            y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
            AND (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND ISNAN(TRY_CAST(y_true_in AS DOUBLE))
              OR dfmetrics_is_float(y_score_in)
              AND ISNAN(TRY_CAST(y_score_in AS DOUBLE))
            )
          )
        END AS screen_10
      FROM dm_values_7
      GROUP BY
        group_key,
        cell_1
    ), dm_values_12 AS (
      SELECT
        group_key,
        cell_1,
        sum_8 AS cell_2,
        sum_9 AS cell_3,
        CASE
          WHEN CASE
            WHEN TRY_CAST(max_points AS DOUBLE) < 2
            THEN ERROR('dfmetrics: max_points must be 2 or more')
            WHEN TRY_CAST(max_points AS DOUBLE) IS NOT NULL
            AND NOT (
              TRY_CAST(max_points AS DOUBLE) >= 1
              AND TRY_CAST(max_points AS DOUBLE) < 9007199254740992.0e0
              AND TRY_CAST(max_points AS DOUBLE) = FLOOR(TRY_CAST(max_points AS DOUBLE))
            )
            THEN ERROR('dfmetrics: max_points must be a whole number of 1 or more')
            WHEN dfmetrics_is_text(max_points)
            THEN ERROR('dfmetrics: max_points must be numeric or boolean; cast it to a number')
            ELSE FALSE
          END
          THEN NULL
          WHEN screen_10
          THEN 1
          ELSE 0
        END AS nan_4
      FROM dm_totals_11
    ), dm_totals_13 AS (
      SELECT
        group_key,
        MAX(nan_4) AS nan_5
      FROM dm_values_12
      GROUP BY
        group_key
    ), dm_joined_14 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        b.nan_5 AS nan_5
      FROM dm_values_12 AS a
      LEFT JOIN dm_totals_13 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_15 AS (
      SELECT
        *
      FROM dm_joined_14
      WHERE
        nan_5 = 0
    ), dm_totals_23 AS (
      SELECT
        group_key,
        CAST(COUNT(*) AS DOUBLE) AS sum_17,
        dfmetrics_sum(cell_2) AS sum_18,
        dfmetrics_sum(cell_3) AS sum_19
      FROM dm_kept_15
      GROUP BY
        group_key
    ), dm_values_24 AS (
      SELECT
        group_key,
        sum_17 AS of_group_20,
        sum_18 AS of_group_21,
        sum_19 AS of_group_22
      FROM dm_totals_23
    ), dm_joined_25 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        a.nan_5 AS nan_5,
        b.of_group_20 AS of_group_20,
        b.of_group_21 AS of_group_21,
        b.of_group_22 AS of_group_22
      FROM dm_kept_15 AS a
      LEFT JOIN dm_values_24 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_values_29 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        cell_3,
        of_group_20,
        of_group_21,
        of_group_22
      FROM dm_joined_25
    ), dm_ordered_30 AS (
      SELECT
        *,
        CAST(ROW_NUMBER() OVER (PARTITION BY group_key ORDER BY cell_1 DESC) AS DOUBLE) AS rank_26,
        CAST(SUM(cell_2) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_27,
        CAST(SUM(cell_3) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_28
      FROM dm_values_29
    ), dm_kept_31 AS (
      SELECT
        *
      FROM dm_ordered_30
      WHERE
        TRY_CAST(max_points AS DOUBLE) IS NULL
        OR rank_26 - 1 = 0
        OR FLOOR(dfmetrics_div((
          rank_26 - 1
        ) * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), of_group_20 - 1)) <> FLOOR(dfmetrics_div((
          rank_26 - 1 - 1
        ) * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), of_group_20 - 1))
    ), dm_values_43 AS (
      SELECT
        group_key,
        cell_1 AS threshold_32,
        through_27 AS tp_33,
        through_28 AS fp_34,
        GREATEST(of_group_21 - through_27, 0) AS fn_35,
        GREATEST(of_group_22 - through_28, 0) AS tn_36,
        dfmetrics_div(through_27, through_27 + through_28) AS precision_37,
        dfmetrics_div(through_27, of_group_21) AS recall_38,
        dfmetrics_div(through_28, of_group_22) AS fpr_39,
        dfmetrics_div(2 * through_27, 2 * through_27 + GREATEST(of_group_21 - through_27, 0) + through_28) AS f1_40,
        rank_26 AS place_41
      FROM dm_kept_31
    ), dm_kept_16 AS (
      SELECT
        *
      FROM dm_totals_13
      WHERE
        nan_5 = 1
    ), dm_values_42 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS threshold_32,
        CAST('NaN' AS DOUBLE) AS tp_33,
        CAST('NaN' AS DOUBLE) AS fp_34,
        CAST('NaN' AS DOUBLE) AS fn_35,
        CAST('NaN' AS DOUBLE) AS tn_36,
        CAST('NaN' AS DOUBLE) AS precision_37,
        CAST('NaN' AS DOUBLE) AS recall_38,
        CAST('NaN' AS DOUBLE) AS fpr_39,
        CAST('NaN' AS DOUBLE) AS f1_40
      FROM dm_kept_16
    ), dm_stacked_44 AS (
      SELECT
        group_key,
        threshold_32,
        tp_33,
        fp_34,
        fn_35,
        tn_36,
        precision_37,
        recall_38,
        fpr_39,
        f1_40,
        place_41
      FROM dm_values_43
      UNION ALL
      SELECT
        group_key,
        threshold_32,
        tp_33,
        fp_34,
        fn_35,
        tn_36,
        precision_37,
        recall_38,
        fpr_39,
        f1_40,
        NULL AS place_41
      FROM dm_values_42
    )
    SELECT
      UNNEST(group_key),
      dm_result.threshold_32 AS "threshold",
      dm_result.tp_33 AS "tp",
      dm_result.fp_34 AS "fp",
      dm_result.fn_35 AS "fn",
      dm_result.tn_36 AS "tn",
      dm_result.precision_37 AS "precision",
      dm_result.recall_38 AS "recall",
      dm_result.fpr_39 AS "fpr",
      dm_result.f1_40 AS "f1"
    FROM dm_stacked_44 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.place_41 ASC
  );
COMMENT ON MACRO TABLE threshold_table IS 'A row for each distinct score, descending, for the rule y_score >= threshold. The columns are threshold, tp, fp, fn, tn, precision, recall, fpr and f1. max_points is as in roc_curve. [dfmetrics format 1]';
