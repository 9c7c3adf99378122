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
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE CAST(group_by AS TEXT[]) END)} AS group_key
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
    ), dm_values_13 AS NOT MATERIALIZED (
      SELECT
        *,
        y_true_in IS NOT NULL AND y_pred_in IS NOT NULL AS value_10,
        ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS value_11,
        ISNAN(TRY_CAST(y_pred_in AS DOUBLE)) AS value_12
      FROM dm_values_7
    ), dm_totals_14 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        dfmetrics_sum(CASE WHEN value_10 THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_8,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(value_10 AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(TRY_CAST(weight_in AS DOUBLE) < 0 AND value_10 AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT value_11
            AND value_10
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN dfmetrics_is_float(ANY_VALUE(y_pred_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_pred_in AS DOUBLE) <> FLOOR(TRY_CAST(y_pred_in AS DOUBLE))
              OR ABS(TRY_CAST(y_pred_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT value_12
            AND value_10
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: y_pred must hold class labels, not fractions; threshold or round it first')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_pred_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND value_11
              OR dfmetrics_is_float(y_pred_in)
              AND value_12
            )
            AND value_10
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
        END AS screen_9
      FROM dm_values_13
      GROUP BY
        group_key,
        cell_1,
        cell_2
    ), dm_values_15 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        sum_8 AS cell_3,
        CASE WHEN screen_9 THEN 1 ELSE 0 END AS nan_4
      FROM dm_totals_14
    ), dm_totals_16 AS (
      SELECT
        group_key,
        MAX(nan_4) AS nan_5
      FROM dm_values_15
      GROUP BY
        group_key
    ), dm_joined_17 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        b.nan_5 AS nan_5
      FROM dm_values_15 AS a
      LEFT JOIN dm_totals_16 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_18 AS (
      SELECT
        *
      FROM dm_joined_17
      WHERE
        nan_5 = 0
    ), dm_values_24 AS (
      SELECT
        group_key,
        cell_1 AS y_true_20,
        cell_2 AS y_pred_21,
        cell_3 AS count_22
      FROM dm_kept_18
    ), dm_kept_19 AS (
      SELECT
        *
      FROM dm_totals_16
      WHERE
        nan_5 = 1
    ), dm_values_23 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS count_22
      FROM dm_kept_19
    ), dm_stacked_25 AS (
      SELECT
        group_key,
        y_true_20,
        y_pred_21,
        count_22
      FROM dm_values_24
      UNION ALL
      SELECT
        group_key,
        NULL AS y_true_20,
        NULL AS y_pred_21,
        count_22
      FROM dm_values_23
    )
    SELECT
      UNNEST(group_key),
      dm_result.y_true_20 AS "y_true",
      dm_result.y_pred_21 AS "y_pred",
      dm_result.count_22 AS "count"
    FROM dm_stacked_25 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.y_true_20 ASC,
      dm_result.y_pred_21 ASC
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
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE CAST(group_by AS TEXT[]) END)} AS group_key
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
    ), dm_values_13 AS NOT MATERIALIZED (
      SELECT
        *,
        y_true_in IS NOT NULL AND y_pred_in IS NOT NULL AS value_10,
        ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS value_11,
        ISNAN(TRY_CAST(y_pred_in AS DOUBLE)) AS value_12
      FROM dm_values_7
    ), dm_totals_14 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        dfmetrics_sum(CASE WHEN value_10 THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_8,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(value_10 AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(TRY_CAST(weight_in AS DOUBLE) < 0 AND value_10 AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT value_11
            AND value_10
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN dfmetrics_is_float(ANY_VALUE(y_pred_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_pred_in AS DOUBLE) <> FLOOR(TRY_CAST(y_pred_in AS DOUBLE))
              OR ABS(TRY_CAST(y_pred_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT value_12
            AND value_10
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: y_pred must hold class labels, not fractions; threshold or round it first')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_pred_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND value_11
              OR dfmetrics_is_float(y_pred_in)
              AND value_12
            )
            AND value_10
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
        END AS screen_9
      FROM dm_values_13
      GROUP BY
        group_key,
        cell_1,
        cell_2
    ), dm_values_15 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        sum_8 AS cell_3,
        CASE WHEN screen_9 THEN 1 ELSE 0 END AS nan_4
      FROM dm_totals_14
    ), dm_totals_16 AS (
      SELECT
        group_key,
        MAX(nan_4) AS nan_5
      FROM dm_values_15
      GROUP BY
        group_key
    ), dm_joined_17 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        b.nan_5 AS nan_5
      FROM dm_values_15 AS a
      LEFT JOIN dm_totals_16 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_18 AS (
      SELECT
        *
      FROM dm_joined_17
      WHERE
        nan_5 = 0
    ), dm_values_25 AS (
      SELECT
        group_key,
        CASE
          WHEN dfmetrics_is_text(cell_1) OR dfmetrics_is_text(cell_2)
          THEN CAST(cell_1 AS TEXT)
          WHEN dfmetrics_is_integer(cell_1)
          THEN CAST(cell_1 AS TEXT)
          ELSE CAST(TRY_CAST(TRY_CAST(cell_1 AS DOUBLE) AS INT128) AS TEXT)
        END AS label_20,
        cell_1 AS shown_21,
        cell_3 AS actual_22,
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
        END AS hits_23
      FROM dm_kept_18
    ), dm_values_26 AS (
      SELECT
        group_key,
        CASE
          WHEN dfmetrics_is_text(cell_2) OR dfmetrics_is_text(cell_1)
          THEN CAST(cell_2 AS TEXT)
          WHEN dfmetrics_is_integer(cell_2)
          THEN CAST(cell_2 AS TEXT)
          ELSE CAST(TRY_CAST(TRY_CAST(cell_2 AS DOUBLE) AS INT128) AS TEXT)
        END AS label_20,
        cell_2 AS shown_21,
        cell_3 AS predicted_24
      FROM dm_kept_18
    ), dm_stacked_30 AS (
      SELECT
        group_key,
        label_20,
        shown_21,
        actual_22,
        hits_23,
        NULL AS predicted_24
      FROM dm_values_25
      UNION ALL
      SELECT
        group_key,
        label_20,
        shown_21,
        NULL AS actual_22,
        NULL AS hits_23,
        predicted_24
      FROM dm_values_26
    ), dm_totals_31 AS (
      SELECT
        group_key,
        label_20,
        shown_21,
        dfmetrics_sum(actual_22) AS actual_27,
        dfmetrics_sum(hits_23) AS hits_28,
        dfmetrics_sum(predicted_24) AS predicted_29
      FROM dm_stacked_30
      GROUP BY
        group_key,
        label_20,
        shown_21
    ), dm_values_38 AS (
      SELECT
        group_key,
        shown_21 AS label_32,
        dfmetrics_div(hits_28, predicted_29) AS precision_33,
        dfmetrics_div(hits_28, actual_27) AS recall_34,
        dfmetrics_div(2 * hits_28, actual_27 + predicted_29) AS f1_35,
        actual_27 AS support_36
      FROM dm_totals_31
    ), dm_kept_19 AS (
      SELECT
        *
      FROM dm_totals_16
      WHERE
        nan_5 = 1
    ), dm_values_37 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS precision_33,
        CAST('NaN' AS DOUBLE) AS recall_34,
        CAST('NaN' AS DOUBLE) AS f1_35,
        CAST('NaN' AS DOUBLE) AS support_36
      FROM dm_kept_19
    ), dm_stacked_39 AS (
      SELECT
        group_key,
        label_32,
        precision_33,
        recall_34,
        f1_35,
        support_36
      FROM dm_values_38
      UNION ALL
      SELECT
        group_key,
        NULL AS label_32,
        precision_33,
        recall_34,
        f1_35,
        support_36
      FROM dm_values_37
    )
    SELECT
      UNNEST(group_key),
      dm_result.label_32 AS "label",
      dm_result.precision_33 AS "precision",
      dm_result.recall_34 AS "recall",
      dm_result.f1_35 AS "f1",
      dm_result.support_36 AS "support"
    FROM dm_stacked_39 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.label_32 ASC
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
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE CAST(group_by AS TEXT[]) END)} AS group_key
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
    ), dm_values_17 AS NOT MATERIALIZED (
      SELECT
        *,
        TRY_CAST(weight_in AS DOUBLE) <> 0 AS value_13,
        y_true_in IS NOT NULL AND y_score_in IS NOT NULL AS value_14,
        ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS value_15,
        ISNAN(TRY_CAST(y_score_in AS DOUBLE)) AS value_16
      FROM dm_values_8
    ), dm_totals_18 AS (
      SELECT
        group_key,
        cell_1,
        dfmetrics_sum(
          CASE
            WHEN y_true_in IS NOT NULL AND value_13
            THEN TRY_CAST(weight_in AS DOUBLE) * TRY_CAST(y_score_in AS DOUBLE)
          END
        ) AS sum_9,
        dfmetrics_sum(
          CASE
            WHEN y_score_in IS NOT NULL AND value_13
            THEN TRY_CAST(weight_in AS DOUBLE) * CAST(dfmetrics_is_positive(y_true_in, pos_label) AS DOUBLE)
          END
        ) AS sum_10,
        dfmetrics_sum(CASE WHEN value_14 THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_11,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in)) AND dfmetrics_any(value_14 AND value_13)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_is_text(ANY_VALUE(y_score_in)) AND dfmetrics_any(value_14 AND value_13)
          THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(TRY_CAST(weight_in AS DOUBLE) < 0 AND value_14 AND value_13)
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT value_15
            AND value_14
            AND value_13
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN pos_label IS NULL
          AND dfmetrics_any(
            CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0 AND TRY_CAST(y_true_in AS DOUBLE) <> 1 AND NOT value_15
              ELSE dfmetrics_is_text(y_true_in)
            END
            AND value_14
            AND value_13
          )
          THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
          WHEN dfmetrics_any(NOT (
            TRY_CAST(y_score_in AS DOUBLE) BETWEEN 0 AND 1
          ) AND NOT value_16 AND value_14 AND value_13)
          THEN ERROR('dfmetrics: y_score must be a probability in [0, 1]; apply a sigmoid to logits')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND value_15
              OR dfmetrics_is_float(y_score_in)
              AND value_16
            )
            AND value_14
            AND value_13
          )
        END AS screen_12
      FROM dm_values_17
      GROUP BY
        group_key,
        cell_1
    ), dm_values_19 AS (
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
      FROM dm_totals_18
    ), dm_totals_20 AS (
      SELECT
        group_key,
        MAX(nan_5) AS nan_6
      FROM dm_values_19
      GROUP BY
        group_key
    ), dm_joined_21 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.cell_4 AS cell_4,
        a.nan_5 AS nan_5,
        b.nan_6 AS nan_6
      FROM dm_values_19 AS a
      LEFT JOIN dm_totals_20 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_22 AS (
      SELECT
        *
      FROM dm_joined_21
      WHERE
        nan_6 = 0
    ), dm_values_29 AS (
      SELECT
        group_key,
        cell_1 AS bin_24,
        dfmetrics_div(cell_2, cell_4) AS mean_score_25,
        dfmetrics_div(cell_3, cell_4) AS positive_rate_26,
        cell_4 AS count_27
      FROM dm_kept_22
    ), dm_kept_23 AS (
      SELECT
        *
      FROM dm_totals_20
      WHERE
        nan_6 = 1
    ), dm_values_28 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS mean_score_25,
        CAST('NaN' AS DOUBLE) AS positive_rate_26,
        CAST('NaN' AS DOUBLE) AS count_27
      FROM dm_kept_23
    ), dm_stacked_30 AS (
      SELECT
        group_key,
        bin_24,
        mean_score_25,
        positive_rate_26,
        count_27
      FROM dm_values_29
      UNION ALL
      SELECT
        group_key,
        NULL AS bin_24,
        mean_score_25,
        positive_rate_26,
        count_27
      FROM dm_values_28
    )
    SELECT
      UNNEST(group_key),
      dm_result.bin_24 AS "bin",
      dm_result.mean_score_25 AS "mean_score",
      dm_result.positive_rate_26 AS "positive_rate",
      dm_result.count_27 AS "count"
    FROM dm_stacked_30 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.bin_24 ASC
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
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE CAST(group_by AS TEXT[]) END)} AS group_key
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
    ), dm_values_13 AS NOT MATERIALIZED (
      SELECT
        *,
        dfmetrics_is_positive(y_true_in, pos_label) AS value_11,
        ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS value_12
      FROM dm_values_7
    ), dm_totals_14 AS (
      SELECT
        group_key,
        cell_1,
        dfmetrics_sum(CASE WHEN y_score_in IS NOT NULL AND value_11 THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_8,
        dfmetrics_sum(CASE WHEN y_score_in IS NOT NULL AND NOT value_11 THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_9,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_is_text(ANY_VALUE(y_score_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(
            TRY_CAST(weight_in AS DOUBLE) < 0
            AND y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT value_12
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN pos_label IS NULL
          AND dfmetrics_any(
            CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0 AND TRY_CAST(y_true_in AS DOUBLE) <> 1 AND NOT value_12
              ELSE dfmetrics_is_text(y_true_in)
            END
            AND y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND value_12
              OR dfmetrics_is_float(y_score_in)
              AND ISNAN(TRY_CAST(y_score_in AS DOUBLE))
            )
            AND y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
        END AS screen_10
      FROM dm_values_13
      GROUP BY
        group_key,
        cell_1
    ), dm_values_15 AS (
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
      FROM dm_totals_14
    ), dm_totals_16 AS (
      SELECT
        group_key,
        MAX(nan_4) AS nan_5
      FROM dm_values_15
      GROUP BY
        group_key
    ), dm_joined_17 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        b.nan_5 AS nan_5
      FROM dm_values_15 AS a
      LEFT JOIN dm_totals_16 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_18 AS (
      SELECT
        *
      FROM dm_joined_17
      WHERE
        nan_5 = 0
    ), dm_totals_26 AS (
      SELECT
        group_key,
        CAST(COUNT(*) AS DOUBLE) AS sum_20,
        dfmetrics_sum(cell_2) AS sum_21,
        dfmetrics_sum(cell_3) AS sum_22
      FROM dm_kept_18
      GROUP BY
        group_key
    ), dm_values_27 AS (
      SELECT
        group_key,
        sum_20 AS of_group_23,
        sum_21 AS of_group_24,
        sum_22 AS of_group_25
      FROM dm_totals_26
    ), dm_joined_28 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        a.nan_5 AS nan_5,
        b.of_group_23 AS of_group_23,
        b.of_group_24 AS of_group_24,
        b.of_group_25 AS of_group_25
      FROM dm_kept_18 AS a
      LEFT JOIN dm_values_27 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_values_32 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        cell_3,
        of_group_23,
        of_group_24,
        of_group_25
      FROM dm_joined_28
    ), dm_ordered_33 AS (
      SELECT
        *,
        CAST(ROW_NUMBER() OVER (PARTITION BY group_key ORDER BY cell_1 DESC) AS DOUBLE) AS rank_29,
        CAST(SUM(cell_2) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_30,
        CAST(SUM(cell_3) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_31
      FROM dm_values_32
    ), dm_values_41 AS (
      SELECT
        group_key,
        of_group_23,
        of_group_24,
        of_group_25,
        cell_1,
        rank_29,
        through_30,
        through_31
      FROM dm_ordered_33
    ), dm_kept_38 AS (
      SELECT
        *
      FROM dm_ordered_33
      WHERE
        rank_29 = 1
    ), dm_values_39 AS (
      SELECT
        group_key,
        of_group_23,
        of_group_24,
        of_group_25,
        CAST('Infinity' AS DOUBLE) AS start_34,
        0 AS start_35,
        0 AS start_36,
        0 AS start_37
      FROM dm_kept_38
    ), dm_values_40 AS (
      SELECT
        group_key,
        of_group_23,
        of_group_24,
        of_group_25,
        start_34 AS cell_1,
        start_35 AS rank_29,
        start_36 AS through_30,
        start_37 AS through_31
      FROM dm_values_39
    ), dm_stacked_42 AS (
      SELECT
        group_key,
        of_group_23,
        of_group_24,
        of_group_25,
        cell_1,
        rank_29,
        through_30,
        through_31
      FROM dm_values_41
      UNION ALL
      SELECT
        group_key,
        of_group_23,
        of_group_24,
        of_group_25,
        cell_1,
        rank_29,
        through_30,
        through_31
      FROM dm_values_40
    ), dm_kept_43 AS (
      SELECT
        *
      FROM dm_stacked_42
      WHERE
        TRY_CAST(max_points AS DOUBLE) IS NULL
        OR rank_29 = 0
        OR FLOOR(dfmetrics_div(rank_29 * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), of_group_23)) <> FLOOR(dfmetrics_div((
          rank_29 - 1
        ) * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), of_group_23))
    ), dm_values_49 AS (
      SELECT
        group_key,
        cell_1 AS threshold_44,
        dfmetrics_div(through_31, of_group_25) AS fpr_45,
        dfmetrics_div(through_30, of_group_24) AS tpr_46,
        rank_29 AS place_47
      FROM dm_kept_43
    ), dm_kept_19 AS (
      SELECT
        *
      FROM dm_totals_16
      WHERE
        nan_5 = 1
    ), dm_values_48 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS threshold_44,
        CAST('NaN' AS DOUBLE) AS fpr_45,
        CAST('NaN' AS DOUBLE) AS tpr_46
      FROM dm_kept_19
    ), dm_stacked_50 AS (
      SELECT
        group_key,
        threshold_44,
        fpr_45,
        tpr_46,
        place_47
      FROM dm_values_49
      UNION ALL
      SELECT
        group_key,
        threshold_44,
        fpr_45,
        tpr_46,
        NULL AS place_47
      FROM dm_values_48
    )
    SELECT
      UNNEST(group_key),
      dm_result.threshold_44 AS "threshold",
      dm_result.fpr_45 AS "fpr",
      dm_result.tpr_46 AS "tpr"
    FROM dm_stacked_50 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.place_47 ASC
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
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE CAST(group_by AS TEXT[]) END)} AS group_key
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
    ), dm_values_13 AS NOT MATERIALIZED (
      SELECT
        *,
        dfmetrics_is_positive(y_true_in, pos_label) AS value_11,
        ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS value_12
      FROM dm_values_7
    ), dm_totals_14 AS (
      SELECT
        group_key,
        cell_1,
        dfmetrics_sum(CASE WHEN y_score_in IS NOT NULL AND value_11 THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_8,
        dfmetrics_sum(CASE WHEN y_score_in IS NOT NULL AND NOT value_11 THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_9,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_is_text(ANY_VALUE(y_score_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(
            TRY_CAST(weight_in AS DOUBLE) < 0
            AND y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT value_12
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN pos_label IS NULL
          AND dfmetrics_any(
            CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0 AND TRY_CAST(y_true_in AS DOUBLE) <> 1 AND NOT value_12
              ELSE dfmetrics_is_text(y_true_in)
            END
            AND y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND value_12
              OR dfmetrics_is_float(y_score_in)
              AND ISNAN(TRY_CAST(y_score_in AS DOUBLE))
            )
            AND y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
        END AS screen_10
      FROM dm_values_13
      GROUP BY
        group_key,
        cell_1
    ), dm_values_15 AS (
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
      FROM dm_totals_14
    ), dm_totals_16 AS (
      SELECT
        group_key,
        MAX(nan_4) AS nan_5
      FROM dm_values_15
      GROUP BY
        group_key
    ), dm_joined_17 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        b.nan_5 AS nan_5
      FROM dm_values_15 AS a
      LEFT JOIN dm_totals_16 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_18 AS (
      SELECT
        *
      FROM dm_joined_17
      WHERE
        nan_5 = 0
    ), dm_totals_26 AS (
      SELECT
        group_key,
        CAST(COUNT(*) AS DOUBLE) AS sum_20,
        dfmetrics_sum(cell_2) AS sum_21,
        dfmetrics_sum(cell_3) AS sum_22
      FROM dm_kept_18
      GROUP BY
        group_key
    ), dm_values_27 AS (
      SELECT
        group_key,
        sum_20 AS of_group_23,
        sum_21 AS of_group_24,
        sum_22 AS of_group_25
      FROM dm_totals_26
    ), dm_joined_28 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        a.nan_5 AS nan_5,
        b.of_group_23 AS of_group_23,
        b.of_group_24 AS of_group_24,
        b.of_group_25 AS of_group_25
      FROM dm_kept_18 AS a
      LEFT JOIN dm_values_27 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_values_32 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        cell_3,
        of_group_23,
        of_group_24,
        of_group_25
      FROM dm_joined_28
    ), dm_ordered_33 AS (
      SELECT
        *,
        CAST(ROW_NUMBER() OVER (PARTITION BY group_key ORDER BY cell_1 DESC) AS DOUBLE) AS rank_29,
        CAST(SUM(cell_2) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_30,
        CAST(SUM(cell_3) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_31
      FROM dm_values_32
    ), dm_values_36 AS (
      SELECT
        *,
        rank_29 - 1 AS value_34,
        of_group_23 - 1 AS value_35
      FROM dm_ordered_33
    ), dm_kept_37 AS (
      SELECT
        *
      FROM dm_values_36
      WHERE
        TRY_CAST(max_points AS DOUBLE) IS NULL
        OR value_34 = 0
        OR FLOOR(dfmetrics_div(value_34 * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), value_35)) <> FLOOR(dfmetrics_div((
          value_34 - 1
        ) * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), value_35))
    ), dm_values_43 AS (
      SELECT
        group_key,
        cell_1 AS threshold_38,
        dfmetrics_div(through_30, through_30 + through_31) AS precision_39,
        dfmetrics_div(through_30, of_group_24) AS recall_40,
        rank_29 AS place_41
      FROM dm_kept_37
    ), dm_kept_19 AS (
      SELECT
        *
      FROM dm_totals_16
      WHERE
        nan_5 = 1
    ), dm_values_42 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS threshold_38,
        CAST('NaN' AS DOUBLE) AS precision_39,
        CAST('NaN' AS DOUBLE) AS recall_40
      FROM dm_kept_19
    ), dm_stacked_44 AS (
      SELECT
        group_key,
        threshold_38,
        precision_39,
        recall_40,
        place_41
      FROM dm_values_43
      UNION ALL
      SELECT
        group_key,
        threshold_38,
        precision_39,
        recall_40,
        NULL AS place_41
      FROM dm_values_42
    )
    SELECT
      UNNEST(group_key),
      dm_result.threshold_38 AS "threshold",
      dm_result.precision_39 AS "precision",
      dm_result.recall_40 AS "recall"
    FROM dm_stacked_44 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.place_41 ASC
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
        {'_0': *COLUMNS(CASE WHEN LENGTH(group_by) = 0 THEN ['dfmetrics_all'] ELSE CAST(group_by AS TEXT[]) END)} AS group_key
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
    ), dm_values_13 AS NOT MATERIALIZED (
      SELECT
        *,
        dfmetrics_is_positive(y_true_in, pos_label) AS value_11,
        ISNAN(TRY_CAST(y_true_in AS DOUBLE)) AS value_12
      FROM dm_values_7
    ), dm_totals_14 AS (
      SELECT
        group_key,
        cell_1,
        dfmetrics_sum(CASE WHEN y_score_in IS NOT NULL AND value_11 THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_8,
        dfmetrics_sum(CASE WHEN y_score_in IS NOT NULL AND NOT value_11 THEN TRY_CAST(weight_in AS DOUBLE) END) AS sum_9,
        CASE
          WHEN dfmetrics_is_text(ANY_VALUE(weight_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: weight must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_is_text(ANY_VALUE(y_score_in))
          AND dfmetrics_any(y_true_in IS NOT NULL AND y_score_in IS NOT NULL AND TRY_CAST(weight_in AS DOUBLE) <> 0)
          THEN ERROR('dfmetrics: y_score must be numeric or boolean; cast it to a number')
          WHEN dfmetrics_any(
            TRY_CAST(weight_in AS DOUBLE) < 0
            AND y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: weight must not be negative; drop or fix those rows')
          WHEN pos_label IS NOT NULL
          AND dfmetrics_is_float(ANY_VALUE(y_true_in))
          AND dfmetrics_any(
            (
              TRY_CAST(y_true_in AS DOUBLE) <> FLOOR(TRY_CAST(y_true_in AS DOUBLE))
              OR ABS(TRY_CAST(y_true_in AS DOUBLE)) > 4.611686018427388e+18
            )
            AND NOT value_12
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: y_true must hold class labels, not fractions; threshold or round it first')
          WHEN pos_label IS NULL
          AND dfmetrics_any(
            CASE
              WHEN dfmetrics_is_integer(y_true_in)
              THEN TRY_CAST(y_true_in AS INT128) < 0 OR TRY_CAST(y_true_in AS INT128) > 1
              WHEN dfmetrics_is_float(y_true_in)
              THEN TRY_CAST(y_true_in AS DOUBLE) <> 0 AND TRY_CAST(y_true_in AS DOUBLE) <> 1 AND NOT value_12
              ELSE dfmetrics_is_text(y_true_in)
            END
            AND y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
          THEN ERROR('dfmetrics: y_true must hold 0 and 1 or booleans; name the positive class with pos_label')
          ELSE (
            dfmetrics_is_float(ANY_VALUE(weight_in))
            OR dfmetrics_is_float(ANY_VALUE(y_true_in))
            OR dfmetrics_is_float(ANY_VALUE(y_score_in))
          )
          AND dfmetrics_any(
            (
              dfmetrics_is_float(weight_in)
              AND ISNAN(TRY_CAST(weight_in AS DOUBLE))
              OR dfmetrics_is_float(y_true_in)
              AND value_12
              OR dfmetrics_is_float(y_score_in)
              AND ISNAN(TRY_CAST(y_score_in AS DOUBLE))
            )
            AND y_true_in IS NOT NULL
            AND y_score_in IS NOT NULL
            AND TRY_CAST(weight_in AS DOUBLE) <> 0
          )
        END AS screen_10
      FROM dm_values_13
      GROUP BY
        group_key,
        cell_1
    ), dm_values_15 AS (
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
      FROM dm_totals_14
    ), dm_totals_16 AS (
      SELECT
        group_key,
        MAX(nan_4) AS nan_5
      FROM dm_values_15
      GROUP BY
        group_key
    ), dm_joined_17 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        b.nan_5 AS nan_5
      FROM dm_values_15 AS a
      LEFT JOIN dm_totals_16 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_kept_18 AS (
      SELECT
        *
      FROM dm_joined_17
      WHERE
        nan_5 = 0
    ), dm_totals_26 AS (
      SELECT
        group_key,
        CAST(COUNT(*) AS DOUBLE) AS sum_20,
        dfmetrics_sum(cell_2) AS sum_21,
        dfmetrics_sum(cell_3) AS sum_22
      FROM dm_kept_18
      GROUP BY
        group_key
    ), dm_values_27 AS (
      SELECT
        group_key,
        sum_20 AS of_group_23,
        sum_21 AS of_group_24,
        sum_22 AS of_group_25
      FROM dm_totals_26
    ), dm_joined_28 AS (
      SELECT
        a.group_key AS group_key,
        a.cell_1 AS cell_1,
        a.cell_2 AS cell_2,
        a.cell_3 AS cell_3,
        a.nan_4 AS nan_4,
        a.nan_5 AS nan_5,
        b.of_group_23 AS of_group_23,
        b.of_group_24 AS of_group_24,
        b.of_group_25 AS of_group_25
      FROM dm_kept_18 AS a
      LEFT JOIN dm_values_27 AS b
        ON a.group_key IS NOT DISTINCT FROM b.group_key
    ), dm_values_32 AS (
      SELECT
        group_key,
        cell_1,
        cell_2,
        cell_3,
        of_group_23,
        of_group_24,
        of_group_25
      FROM dm_joined_28
    ), dm_ordered_33 AS (
      SELECT
        *,
        CAST(ROW_NUMBER() OVER (PARTITION BY group_key ORDER BY cell_1 DESC) AS DOUBLE) AS rank_29,
        CAST(SUM(cell_2) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_30,
        CAST(SUM(cell_3) OVER (PARTITION BY group_key ORDER BY cell_1 DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS through_31
      FROM dm_values_32
    ), dm_values_36 AS (
      SELECT
        *,
        rank_29 - 1 AS value_34,
        of_group_23 - 1 AS value_35
      FROM dm_ordered_33
    ), dm_kept_37 AS (
      SELECT
        *
      FROM dm_values_36
      WHERE
        TRY_CAST(max_points AS DOUBLE) IS NULL
        OR value_34 = 0
        OR FLOOR(dfmetrics_div(value_34 * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), value_35)) <> FLOOR(dfmetrics_div((
          value_34 - 1
        ) * (
          TRY_CAST(max_points AS DOUBLE) - 1
        ), value_35))
    ), dm_values_50 AS (
      SELECT
        *,
        2 * through_30 AS value_49
      FROM dm_kept_37
    ), dm_values_51 AS (
      SELECT
        group_key,
        cell_1 AS threshold_38,
        through_30 AS tp_39,
        through_31 AS fp_40,
        GREATEST(of_group_24 - through_30, 0) AS fn_41,
        GREATEST(of_group_25 - through_31, 0) AS tn_42,
        dfmetrics_div(through_30, through_30 + through_31) AS precision_43,
        dfmetrics_div(through_30, of_group_24) AS recall_44,
        dfmetrics_div(through_31, of_group_25) AS fpr_45,
        dfmetrics_div(value_49, value_49 + GREATEST(of_group_24 - through_30, 0) + through_31) AS f1_46,
        rank_29 AS place_47
      FROM dm_values_50
    ), dm_kept_19 AS (
      SELECT
        *
      FROM dm_totals_16
      WHERE
        nan_5 = 1
    ), dm_values_48 AS (
      SELECT
        group_key,
        CAST('NaN' AS DOUBLE) AS threshold_38,
        CAST('NaN' AS DOUBLE) AS tp_39,
        CAST('NaN' AS DOUBLE) AS fp_40,
        CAST('NaN' AS DOUBLE) AS fn_41,
        CAST('NaN' AS DOUBLE) AS tn_42,
        CAST('NaN' AS DOUBLE) AS precision_43,
        CAST('NaN' AS DOUBLE) AS recall_44,
        CAST('NaN' AS DOUBLE) AS fpr_45,
        CAST('NaN' AS DOUBLE) AS f1_46
      FROM dm_kept_19
    ), dm_stacked_52 AS (
      SELECT
        group_key,
        threshold_38,
        tp_39,
        fp_40,
        fn_41,
        tn_42,
        precision_43,
        recall_44,
        fpr_45,
        f1_46,
        place_47
      FROM dm_values_51
      UNION ALL
      SELECT
        group_key,
        threshold_38,
        tp_39,
        fp_40,
        fn_41,
        tn_42,
        precision_43,
        recall_44,
        fpr_45,
        f1_46,
        NULL AS place_47
      FROM dm_values_48
    )
    SELECT
      UNNEST(group_key),
      dm_result.threshold_38 AS "threshold",
      dm_result.tp_39 AS "tp",
      dm_result.fp_40 AS "fp",
      dm_result.fn_41 AS "fn",
      dm_result.tn_42 AS "tn",
      dm_result.precision_43 AS "precision",
      dm_result.recall_44 AS "recall",
      dm_result.fpr_45 AS "fpr",
      dm_result.f1_46 AS "f1"
    FROM dm_stacked_52 AS dm_result
    ORDER BY
      dm_result.group_key ASC,
      dm_result.place_47 ASC
  );
COMMENT ON MACRO TABLE threshold_table IS 'A row for each distinct score, descending, for the rule y_score >= threshold. The columns are threshold, tp, fp, fn, tn, precision, recall, fpr and f1. max_points is as in roc_curve. [dfmetrics format 1]';
