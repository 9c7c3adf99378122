-- dfmetrics: forecasts metrics as DuckDB macros. Load them with `.read forecasts.sql`.
-- Generated from the formulas in the Python package: do not edit.

CREATE OR REPLACE MACRO "dfmetrics: put the schema of these macros on search_path"(x := NULL, y := NULL) AS
  TYPEOF(x) IS NULL;
COMMENT ON MACRO "dfmetrics: put the schema of these macros on search_path" IS 'False. Its name is advice for when it is not found. Two aggregates in it rule out OVER. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_mean(x) AS
  AVG(x);
COMMENT ON MACRO dfmetrics_mean IS 'The mean of a group''s values. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_div(x, y) AS
  x / NULLIF(CAST(y AS DOUBLE), 0);
COMMENT ON MACRO dfmetrics_div IS 'A quotient that is NULL for a divisor of 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_square(x) AS
  x * x;
COMMENT ON MACRO dfmetrics_square IS 'A number times itself. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_is_vector(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), '([A-Z]*INT(EGER)?|DOUBLE|FLOAT|DECIMAL[(0-9,)]*|BOOLEAN|"NULL")[[][0-9]*]')
  );
COMMENT ON MACRO dfmetrics_is_vector IS 'Whether a type is a list or an array of numbers. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_draws(x) AS
  CASE
    WHEN REGEXP_MATCHES(REPLACE(TYPEOF(main.STRUCT_PACK(ANY_VALUE(x))), 'any_value(', ''), '[a-z0-9_]\(|SUBQUERY')
    AND dfmetrics_any(x IS DISTINCT FROM x)
    THEN ERROR(
      'dfmetrics: an argument is random, and a macro would draw it anew at each use; compute it in a subquery'
    )
  END;
COMMENT ON MACRO dfmetrics_check_draws IS 'Fails if an argument of an aggregate differs from itself, as random() does. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_be_numeric_or(x, name, used) AS
  CASE
    WHEN dfmetrics_is_text(ANY_VALUE(x)) AND dfmetrics_any(x IS NOT NULL AND used)
    THEN ERROR('dfmetrics: ' || name || ' must be numeric or boolean; cast it to a number')
  END;
COMMENT ON MACRO dfmetrics_must_be_numeric_or IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_not_be_negative(x, name, used) AS
  CASE
    WHEN dfmetrics_any(TRY_CAST(x AS DOUBLE) < 0 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must not be negative; drop or fix those rows')
  END,
(x, name, used, power) AS
  CASE
    WHEN TRY_CAST(power AS DOUBLE) >= 1 AND dfmetrics_any(TRY_CAST(x AS DOUBLE) < 0 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must not be negative in this deviance; drop those')
  END;
COMMENT ON MACRO dfmetrics_must_not_be_negative IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_not_be_negative_3(x, name, used) AS
  CASE
    WHEN dfmetrics_any(TRY_CAST(x AS DOUBLE) < 0 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must not be negative; pass the mean absolute error of a naive forecast')
  END;
COMMENT ON MACRO dfmetrics_must_not_be_negative_3 IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_mase(y_true, y_pred, scale) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(scale)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(scale, 'scale', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative_3(scale, 'scale', y_true IS NOT NULL AND y_pred IS NOT NULL)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_pred))
      OR dfmetrics_is_float(ANY_VALUE(scale))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        OR dfmetrics_is_float(scale)
        AND ISNAN(TRY_CAST(scale AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND scale IS NOT NULL
    )
  END,
(y_true, y_pred, scale, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(scale)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(scale, 'scale', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative_3(scale, 'scale', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL AND y_pred IS NOT NULL AND scale IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_pred))
      OR dfmetrics_is_float(ANY_VALUE(scale))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        OR dfmetrics_is_float(scale)
        AND ISNAN(TRY_CAST(scale AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND scale IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_mase IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_not_be_negative_4(x, name, used) AS
  CASE
    WHEN dfmetrics_any(TRY_CAST(x AS DOUBLE) < 0 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must not be negative; pass the mean squared error of a naive forecast')
  END;
COMMENT ON MACRO dfmetrics_must_not_be_negative_4 IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_rmsse(y_true, y_pred, scale) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(scale)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(scale, 'scale', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative_4(scale, 'scale', y_true IS NOT NULL AND y_pred IS NOT NULL)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_pred))
      OR dfmetrics_is_float(ANY_VALUE(scale))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        OR dfmetrics_is_float(scale)
        AND ISNAN(TRY_CAST(scale AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND scale IS NOT NULL
    )
  END,
(y_true, y_pred, scale, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(scale)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(scale, 'scale', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative_4(scale, 'scale', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL AND y_pred IS NOT NULL AND scale IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_pred))
      OR dfmetrics_is_float(ANY_VALUE(scale))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        OR dfmetrics_is_float(scale)
        AND ISNAN(TRY_CAST(scale AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND scale IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_rmsse IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_relative_mae(y_true, y_pred, y_baseline) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(y_baseline)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_baseline, 'y_baseline', TRUE)
    THEN NULL
    ELSE FALSE
  END,
(y_true, y_pred, y_baseline, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(y_baseline)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_baseline, 'y_baseline', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND y_baseline IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_screen_as_relative_mae IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_interval_coverage(y_true, lower, upper) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(lower)
    THEN NULL
    WHEN dfmetrics_check_draws(upper)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(lower, 'lower', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(upper, 'upper', TRUE)
    THEN NULL
    WHEN dfmetrics_any(
      TRY_CAST(upper AS DOUBLE) < TRY_CAST(lower AS DOUBLE)
      AND NOT ISNAN(TRY_CAST(lower AS DOUBLE))
      AND y_true IS NOT NULL
    )
    THEN ERROR('dfmetrics: lower must not be above upper; swap or sort them')
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(lower))
      OR dfmetrics_is_float(ANY_VALUE(upper))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(lower)
        AND ISNAN(TRY_CAST(lower AS DOUBLE))
        OR dfmetrics_is_float(upper)
        AND ISNAN(TRY_CAST(upper AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND lower IS NOT NULL
      AND upper IS NOT NULL
    )
  END,
(y_true, lower, upper, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(lower)
    THEN NULL
    WHEN dfmetrics_check_draws(upper)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(lower, 'lower', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(upper, 'upper', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL AND lower IS NOT NULL AND upper IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_any(
      TRY_CAST(upper AS DOUBLE) < TRY_CAST(lower AS DOUBLE)
      AND NOT ISNAN(TRY_CAST(lower AS DOUBLE))
      AND y_true IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN ERROR('dfmetrics: lower must not be above upper; swap or sort them')
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(lower))
      OR dfmetrics_is_float(ANY_VALUE(upper))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(lower)
        AND ISNAN(TRY_CAST(lower AS DOUBLE))
        OR dfmetrics_is_float(upper)
        AND ISNAN(TRY_CAST(upper AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND lower IS NOT NULL
      AND upper IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_interval_coverage IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_alpha_2(alpha) AS
  CASE
    WHEN alpha IS NULL
    THEN ERROR('dfmetrics: alpha must be a number')
    WHEN dfmetrics_is_text(alpha)
    THEN ERROR('dfmetrics: alpha must be a number')
    WHEN TRY_CAST(alpha AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(alpha AS DOUBLE) > 0 AND TRY_CAST(alpha AS DOUBLE) < 1
    )
    THEN ERROR('dfmetrics: alpha must be in (0, 1)')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_alpha_2 IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_interval_score(y_true, lower, upper, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(lower)
    THEN NULL
    WHEN dfmetrics_check_draws(upper)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(lower, 'lower', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(upper, 'upper', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL AND lower IS NOT NULL AND upper IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_any(
      TRY_CAST(upper AS DOUBLE) < TRY_CAST(lower AS DOUBLE)
      AND NOT ISNAN(TRY_CAST(lower AS DOUBLE))
      AND y_true IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN ERROR('dfmetrics: lower must not be above upper; swap or sort them')
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(lower))
      OR dfmetrics_is_float(ANY_VALUE(upper))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(lower)
        AND ISNAN(TRY_CAST(lower AS DOUBLE))
        OR dfmetrics_is_float(upper)
        AND ISNAN(TRY_CAST(upper AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND lower IS NOT NULL
      AND upper IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_interval_score IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_levels(levels) AS
  CASE
    WHEN NOT dfmetrics_is_vector(levels)
    THEN ERROR('dfmetrics: levels must be a list of numbers in (0, 1), such as [0.1, 0.9]')
    WHEN CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE) = 0
    OR COALESCE(
      CAST(LIST_SUM(
        LIST_TRANSFORM(
          LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE)),
          LAMBDA dm_item, dm_index : CASE WHEN dm_item > 0 AND dm_item < 1 THEN 1 ELSE 0 END
        )
      ) AS DOUBLE),
      0
    ) <> CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE)
    THEN ERROR('dfmetrics: levels must be a list of numbers in (0, 1), such as [0.1, 0.9]')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_levels IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_hold_lists_or(x, name, used) AS
  CASE
    WHEN NOT dfmetrics_is_vector(ANY_VALUE(x)) AND dfmetrics_any(used)
    THEN ERROR('dfmetrics: ' || name || ' must hold lists or arrays of numbers; gather or cast them first')
  END;
COMMENT ON MACRO dfmetrics_must_hold_lists_or IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_have_the_length(x, name, used, levels) AS
  CASE
    WHEN dfmetrics_any(
      CAST(LENGTH(x) AS DOUBLE) <> CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE)
      AND used
    )
    THEN ERROR('dfmetrics: ' || name || ' must have the length of levels')
  END;
COMMENT ON MACRO dfmetrics_must_have_the_length IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_quantile_loss(y_true, y_quantiles, levels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_quantiles)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_quantiles, 'y_quantiles', TRUE)
    THEN NULL
    WHEN NOT dfmetrics_is_vector(levels)
    AND dfmetrics_any(
      CASE
        WHEN y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: levels must be a list of numbers in (0, 1), such as [0.1, 0.9]')
    WHEN dfmetrics_any(
      CASE
        WHEN (
          CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE) = 0
          OR COALESCE(
            CAST(LIST_SUM(
              LIST_TRANSFORM(
                LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE)),
                LAMBDA dm_item, dm_index : CASE WHEN dm_item > 0 AND dm_item < 1 THEN 1 ELSE 0 END
              )
            ) AS DOUBLE),
            0
          ) <> CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE)
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: levels must be a list of numbers in (0, 1), such as [0.1, 0.9]')
    WHEN dfmetrics_must_have_the_length(
      y_quantiles,
      'y_quantiles',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE),
      levels
    )
    THEN NULL
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_quantiles AS DOUBLE[])) AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        THEN TRUE
      END
    )
  END,
(y_true, y_quantiles, weight, levels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_quantiles)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_quantiles, 'y_quantiles', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN NOT dfmetrics_is_vector(levels)
    AND dfmetrics_any(
      CASE
        WHEN y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: levels must be a list of numbers in (0, 1), such as [0.1, 0.9]')
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN (
          CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE) = 0
          OR COALESCE(
            CAST(LIST_SUM(
              LIST_TRANSFORM(
                LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE)),
                LAMBDA dm_item, dm_index : CASE WHEN dm_item > 0 AND dm_item < 1 THEN 1 ELSE 0 END
              )
            ) AS DOUBLE),
            0
          ) <> CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE)
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: levels must be a list of numbers in (0, 1), such as [0.1, 0.9]')
    WHEN dfmetrics_must_have_the_length(
      y_quantiles,
      'y_quantiles',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0,
      levels
    )
    THEN NULL
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_quantiles AS DOUBLE[])) AS DOUBLE))
          OR dfmetrics_is_float(weight)
          AND ISNAN(TRY_CAST(weight AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_quantile_loss IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_wql(y_true, y_quantiles, levels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_quantiles)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_quantiles, 'y_quantiles', TRUE)
    THEN NULL
    WHEN NOT dfmetrics_is_vector(levels)
    AND dfmetrics_any(
      CASE
        WHEN y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: levels must be a list of numbers in (0, 1), such as [0.1, 0.9]')
    WHEN dfmetrics_any(
      CASE
        WHEN (
          CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE) = 0
          OR COALESCE(
            CAST(LIST_SUM(
              LIST_TRANSFORM(
                LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE)),
                LAMBDA dm_item, dm_index : CASE WHEN dm_item > 0 AND dm_item < 1 THEN 1 ELSE 0 END
              )
            ) AS DOUBLE),
            0
          ) <> CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE)
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: levels must be a list of numbers in (0, 1), such as [0.1, 0.9]')
    WHEN dfmetrics_must_have_the_length(
      y_quantiles,
      'y_quantiles',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE),
      levels
    )
    THEN NULL
    ELSE dfmetrics_any(
      CASE
        WHEN ISNAN(CAST(LIST_SUM(CAST(y_quantiles AS DOUBLE[])) AS DOUBLE))
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        THEN TRUE
      END
    )
  END,
(y_true, y_quantiles, weight, levels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_quantiles)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_quantiles, 'y_quantiles', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN NOT dfmetrics_is_vector(levels)
    AND dfmetrics_any(
      CASE
        WHEN y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: levels must be a list of numbers in (0, 1), such as [0.1, 0.9]')
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN (
          CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE) = 0
          OR COALESCE(
            CAST(LIST_SUM(
              LIST_TRANSFORM(
                LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE)),
                LAMBDA dm_item, dm_index : CASE WHEN dm_item > 0 AND dm_item < 1 THEN 1 ELSE 0 END
              )
            ) AS DOUBLE),
            0
          ) <> CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE)
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: levels must be a list of numbers in (0, 1), such as [0.1, 0.9]')
    WHEN dfmetrics_must_have_the_length(
      y_quantiles,
      'y_quantiles',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0,
      levels
    )
    THEN NULL
    ELSE dfmetrics_any(
      CASE
        WHEN ISNAN(CAST(LIST_SUM(CAST(y_quantiles AS DOUBLE[])) AS DOUBLE))
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_wql IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_hold_a_sample(x, name, used) AS
  CASE
    WHEN dfmetrics_any(CAST(LENGTH(x) AS DOUBLE) = 0 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must hold a sample in each row; drop the empty lists')
  END;
COMMENT ON MACRO dfmetrics_must_hold_a_sample IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_crps(y_true, y_samples) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_samples)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_samples, 'y_samples', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_a_sample(
      y_samples,
      'y_samples',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_samples AS DOUBLE[])) = CAST(LENGTH(y_samples) AS DOUBLE)
    )
    THEN NULL
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_samples AS DOUBLE[])) AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_samples AS DOUBLE[])) = CAST(LENGTH(y_samples) AS DOUBLE)
        THEN TRUE
      END
    )
  END,
(y_true, y_samples, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_samples)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_samples, 'y_samples', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_samples AS DOUBLE[])) = CAST(LENGTH(y_samples) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_must_hold_a_sample(
      y_samples,
      'y_samples',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_samples AS DOUBLE[])) = CAST(LENGTH(y_samples) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_samples AS DOUBLE[])) AS DOUBLE))
          OR dfmetrics_is_float(weight)
          AND ISNAN(TRY_CAST(weight AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_samples AS DOUBLE[])) = CAST(LENGTH(y_samples) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_crps IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO mase(y_true, y_pred, scale) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mase(y_true, y_pred, scale)
    THEN CAST('NaN' AS DOUBLE)
    WHEN NOT dfmetrics_any(TRY_CAST(scale AS DOUBLE) = 0 AND y_true IS NOT NULL AND y_pred IS NOT NULL)
    THEN dfmetrics_mean(
      dfmetrics_div(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)), TRY_CAST(scale AS DOUBLE))
    )
  END,
(y_true, y_pred, scale, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mase(y_true, y_pred, scale, weight)
    THEN CAST('NaN' AS DOUBLE)
    WHEN NOT dfmetrics_any(
      TRY_CAST(scale AS DOUBLE) = 0
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN dfmetrics_div(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)), TRY_CAST(scale AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred, scale)
      ))
    )
  END;
COMMENT ON MACRO mase IS 'Mean absolute scaled error: mean(|y_true - y_pred| / scale). scale is the MAE of a naive forecast on the training part of the row''s series. A report works it out from history. NULL if a scale is 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO rmsse(y_true, y_pred, scale) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_rmsse(y_true, y_pred, scale)
    THEN CAST('NaN' AS DOUBLE)
    ELSE SQRT(
      ABS(
        CASE
          WHEN NOT dfmetrics_any(TRY_CAST(scale AS DOUBLE) = 0 AND y_true IS NOT NULL AND y_pred IS NOT NULL)
          THEN dfmetrics_mean(
            dfmetrics_div(dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)), TRY_CAST(scale AS DOUBLE))
          )
        END
      )
    )
  END,
(y_true, y_pred, scale, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_rmsse(y_true, y_pred, scale, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE SQRT(
      ABS(
        CASE
          WHEN NOT dfmetrics_any(
            TRY_CAST(scale AS DOUBLE) = 0
            AND y_true IS NOT NULL
            AND y_pred IS NOT NULL
            AND TRY_CAST(weight AS DOUBLE) <> 0
          )
          THEN dfmetrics_div(
            dfmetrics_sum(
              CASE
                WHEN TRY_CAST(weight AS DOUBLE) <> 0
                THEN dfmetrics_div(dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)), TRY_CAST(scale AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
              END
            ),
            dfmetrics_sum((
              TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred, scale)
            ))
          )
        END
      )
    )
  END;
COMMENT ON MACRO rmsse IS 'Root mean squared scaled error: sqrt(mean((y_true - y_pred)^2 / scale)). scale is the MSE, not the RMSE, of a naive forecast on the training part of the row''s series. A report works it out from history. NULL if a scale is 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO relative_mae(y_true, y_pred, y_baseline) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_relative_mae(y_true, y_pred, y_baseline)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum((
        ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * CONSTANT_OR_NULL(1, y_baseline)
      ))
    )
    OR ISNAN(
      dfmetrics_sum((
        ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_baseline AS DOUBLE)) * CONSTANT_OR_NULL(1, y_pred)
      ))
    )
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum((
        ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * CONSTANT_OR_NULL(1, y_baseline)
      )),
      dfmetrics_sum((
        ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_baseline AS DOUBLE)) * CONSTANT_OR_NULL(1, y_pred)
      ))
    )
  END,
(y_true, y_pred, y_baseline, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_relative_mae(y_true, y_pred, y_baseline, weight)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum(
        CASE
          WHEN y_baseline IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    OR ISNAN(
      dfmetrics_sum(
        CASE
          WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_baseline AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN y_baseline IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_baseline AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO relative_mae IS 'MAE as a multiple of a baseline''s: mae(y_true, y_pred) / mae(y_true, y_baseline). NULL if the baseline makes no error. [dfmetrics format 2]';

CREATE OR REPLACE MACRO interval_coverage(y_true, lower, upper) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_interval_coverage(y_true, lower, upper)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      (
        CAST(TRY_CAST(lower AS DOUBLE) <= TRY_CAST(y_true AS DOUBLE)
        AND TRY_CAST(y_true AS DOUBLE) <= TRY_CAST(upper AS DOUBLE) AS DOUBLE) * CONSTANT_OR_NULL(1, lower, upper)
      )
    )
  END,
(y_true, lower, upper, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_interval_coverage(y_true, lower, upper, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN lower IS NOT NULL AND upper IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN CAST(TRY_CAST(lower AS DOUBLE) <= TRY_CAST(y_true AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) <= TRY_CAST(upper AS DOUBLE) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, lower, upper)
      ))
    )
  END;
COMMENT ON MACRO interval_coverage IS 'Share of targets inside their interval: mean(lower <= y_true <= upper). [dfmetrics format 2]';

CREATE OR REPLACE MACRO interval_score(y_true, lower, upper, alpha := 0.05e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_alpha_2(alpha)
    THEN NULL
    WHEN dfmetrics_screen_as_interval_coverage(y_true, lower, upper)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      (
        (
          TRY_CAST(upper AS DOUBLE) - TRY_CAST(lower AS DOUBLE) + (
            GREATEST(TRY_CAST(lower AS DOUBLE) - TRY_CAST(y_true AS DOUBLE), 0) + GREATEST(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(upper AS DOUBLE), 0)
          ) * (
            dfmetrics_div(2, TRY_CAST(alpha AS DOUBLE))
          )
        ) * CONSTANT_OR_NULL(1, y_true)
      )
    )
  END,
(y_true, lower, upper, weight, alpha := 0.05e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_alpha_2(alpha)
    THEN NULL
    WHEN dfmetrics_screen_as_interval_score(y_true, lower, upper, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN (
            TRY_CAST(upper AS DOUBLE) - TRY_CAST(lower AS DOUBLE) + (
              GREATEST(TRY_CAST(lower AS DOUBLE) - TRY_CAST(y_true AS DOUBLE), 0) + GREATEST(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(upper AS DOUBLE), 0)
            ) * (
              dfmetrics_div(2, TRY_CAST(alpha AS DOUBLE))
            )
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, lower, upper)
      ))
    )
  END;
COMMENT ON MACRO interval_score IS 'Winkler score of a 1 - alpha interval: mean(upper - lower + 2 miss / alpha). miss is how far the target lies below lower or above upper. [dfmetrics format 2]';

CREATE OR REPLACE MACRO quantile_loss(y_true, y_quantiles, levels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_quantiles))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_quantiles must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_levels(levels)
    THEN NULL
    WHEN dfmetrics_screen_as_quantile_loss(y_true, y_quantiles, levels)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      CASE
        WHEN y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
        THEN dfmetrics_div(
          TRY(
            LIST_DOT_PRODUCT(
              LIST_TRANSFORM(
                LIST_TRANSFORM(CAST(y_quantiles AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                LAMBDA dm_item, dm_index : GREATEST(dm_item, 0)
              ),
              LIST_TRANSFORM(
                LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE)),
                LAMBDA dm_item, dm_index : 1 - dm_item
              )
            )
          ) - TRY(
            LIST_DOT_PRODUCT(
              LIST_TRANSFORM(
                LIST_TRANSFORM(CAST(y_quantiles AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                LAMBDA dm_item, dm_index : LEAST(dm_item, 0)
              ),
              LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))
            )
          ),
          CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE)
        )
      END
    )
  END,
(y_true, y_quantiles, weight, levels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_quantiles))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_quantiles must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_levels(levels)
    THEN NULL
    WHEN dfmetrics_screen_as_quantile_loss(y_true, y_quantiles, weight, levels)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
          AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN dfmetrics_div(
            TRY(
              LIST_DOT_PRODUCT(
                LIST_TRANSFORM(
                  LIST_TRANSFORM(CAST(y_quantiles AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                  LAMBDA dm_item, dm_index : GREATEST(dm_item, 0)
                ),
                LIST_TRANSFORM(
                  LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE)),
                  LAMBDA dm_item, dm_index : 1 - dm_item
                )
              )
            ) - TRY(
              LIST_DOT_PRODUCT(
                LIST_TRANSFORM(
                  LIST_TRANSFORM(CAST(y_quantiles AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                  LAMBDA dm_item, dm_index : LEAST(dm_item, 0)
                ),
                LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))
              )
            ),
            CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE)
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO quantile_loss IS 'Pinball loss of several predicted quantiles, averaged over their levels and the rows. y_quantiles lists a row''s quantiles in the order of levels. [dfmetrics format 2]';

CREATE OR REPLACE MACRO wql(y_true, y_quantiles, levels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_quantiles))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_quantiles must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_levels(levels)
    THEN NULL
    WHEN dfmetrics_screen_as_wql(y_true, y_quantiles, levels)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum(
        CASE
          WHEN LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
          THEN ABS(TRY_CAST(y_true AS DOUBLE))
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      2 * dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
          THEN dfmetrics_div(
            TRY(
              LIST_DOT_PRODUCT(
                LIST_TRANSFORM(
                  LIST_TRANSFORM(CAST(y_quantiles AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                  LAMBDA dm_item, dm_index : GREATEST(dm_item, 0)
                ),
                LIST_TRANSFORM(
                  LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE)),
                  LAMBDA dm_item, dm_index : 1 - dm_item
                )
              )
            ) - TRY(
              LIST_DOT_PRODUCT(
                LIST_TRANSFORM(
                  LIST_TRANSFORM(CAST(y_quantiles AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                  LAMBDA dm_item, dm_index : LEAST(dm_item, 0)
                ),
                LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))
              )
            ),
            CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE)
          )
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
          THEN ABS(TRY_CAST(y_true AS DOUBLE))
        END
      )
    )
  END,
(y_true, y_quantiles, weight, levels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_quantiles))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_quantiles must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_levels(levels)
    THEN NULL
    WHEN dfmetrics_screen_as_wql(y_true, y_quantiles, weight, levels)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum(
        CASE
          WHEN LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
          AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      2 * dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
          AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN TRY_CAST(weight AS DOUBLE) * (
            dfmetrics_div(
              TRY(
                LIST_DOT_PRODUCT(
                  LIST_TRANSFORM(
                    LIST_TRANSFORM(CAST(y_quantiles AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                    LAMBDA dm_item, dm_index : GREATEST(dm_item, 0)
                  ),
                  LIST_TRANSFORM(
                    LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE)),
                    LAMBDA dm_item, dm_index : 1 - dm_item
                  )
                )
              ) - TRY(
                LIST_DOT_PRODUCT(
                  LIST_TRANSFORM(
                    LIST_TRANSFORM(CAST(y_quantiles AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                    LAMBDA dm_item, dm_index : LEAST(dm_item, 0)
                  ),
                  LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))
                )
              ),
              CAST(LENGTH(LIST_TRANSFORM(levels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS DOUBLE))) AS DOUBLE)
            )
          )
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN LIST_COUNT(CAST(y_quantiles AS DOUBLE[])) = CAST(LENGTH(y_quantiles) AS DOUBLE)
          AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO wql IS 'Weighted quantile loss: 2 quantile_loss / mean(|y_true|). At the median alone it is WAPE. NULL if every target is 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO crps(y_true, y_samples) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_samples))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_samples must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_screen_as_crps(y_true, y_samples)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      CASE
        WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_samples AS DOUBLE[])) = CAST(LENGTH(y_samples) AS DOUBLE)
        THEN dfmetrics_div(
          2 * (
            COALESCE(
              CAST(LIST_SUM(
                LIST_TRANSFORM(
                  LIST_TRANSFORM(CAST(y_samples AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                  LAMBDA dm_item, dm_index : GREATEST(dm_item, 0)
                )
              ) AS DOUBLE),
              0
            ) - dfmetrics_div(
              TRY(
                LIST_DOT_PRODUCT(
                  main.LIST_SORT(
                    LIST_TRANSFORM(CAST(y_samples AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                    'ASC',
                    'NULLS LAST'
                  ),
                  LIST_TRANSFORM(
                    RANGE(1, CAST(CAST(LENGTH(y_samples) AS DOUBLE) AS BIGINT) + 1),
                    LAMBDA dm_item, dm_index : dm_item - 0.5e0
                  )
                )
              ),
              CAST(LENGTH(y_samples) AS DOUBLE)
            )
          ),
          CAST(LENGTH(y_samples) AS DOUBLE)
        )
      END
    )
  END,
(y_true, y_samples, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_samples))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_samples must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_screen_as_crps(y_true, y_samples, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND LIST_COUNT(CAST(y_samples AS DOUBLE[])) = CAST(LENGTH(y_samples) AS DOUBLE)
          AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN dfmetrics_div(
            2 * (
              COALESCE(
                CAST(LIST_SUM(
                  LIST_TRANSFORM(
                    LIST_TRANSFORM(CAST(y_samples AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                    LAMBDA dm_item, dm_index : GREATEST(dm_item, 0)
                  )
                ) AS DOUBLE),
                0
              ) - dfmetrics_div(
                TRY(
                  LIST_DOT_PRODUCT(
                    main.LIST_SORT(
                      LIST_TRANSFORM(CAST(y_samples AS DOUBLE[]), LAMBDA dm_item, dm_index : dm_item - TRY_CAST(y_true AS DOUBLE)),
                      'ASC',
                      'NULLS LAST'
                    ),
                    LIST_TRANSFORM(
                      RANGE(1, CAST(CAST(LENGTH(y_samples) AS DOUBLE) AS BIGINT) + 1),
                      LAMBDA dm_item, dm_index : dm_item - 0.5e0
                    )
                  )
                ),
                CAST(LENGTH(y_samples) AS DOUBLE)
              )
            ),
            CAST(LENGTH(y_samples) AS DOUBLE)
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_samples AS DOUBLE[])) = CAST(LENGTH(y_samples) AS DOUBLE)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO crps IS 'Continuous ranked probability score: mean(|x - y_true|) - mean(|x - x''|) / 2, averaged. x and x'' each run over all of a row''s samples, whose number may differ between rows. [dfmetrics format 2]';
