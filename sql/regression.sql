-- dfmetrics: regression metrics as DuckDB macros. Load them with `.read regression.sql`.
-- Generated from the formulas in the Python package: do not edit.

CREATE OR REPLACE MACRO "dfmetrics: put the schema of these macros on search_path"(x := NULL, y := NULL) AS
  TYPEOF(x) IS NULL;
COMMENT ON MACRO "dfmetrics: put the schema of these macros on search_path" IS 'False. Its name is advice for when it is not found. Two aggregates in it rule out OVER. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_mean(x) AS
  AVG(x);
COMMENT ON MACRO dfmetrics_mean IS 'The mean of a group''s values. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_median(x) AS
  MEDIAN(x);
COMMENT ON MACRO dfmetrics_median IS 'The median of a group''s values. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_min(x) AS
  MIN(x);
COMMENT ON MACRO dfmetrics_min IS 'The least of a group''s values. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_max(x) AS
  MAX(x);
COMMENT ON MACRO dfmetrics_max IS 'The greatest of a group''s values. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_div(x, y) AS
  x / NULLIF(CAST(y AS DOUBLE), 0);
COMMENT ON MACRO dfmetrics_div IS 'A quotient that is NULL for a divisor of 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_square(x) AS
  x * x;
COMMENT ON MACRO dfmetrics_square IS 'A number times itself. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_ln(x) AS
  LN(CASE WHEN x > 0 THEN x END);
COMMENT ON MACRO dfmetrics_ln IS 'A logarithm that is NULL outside its domain. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_log1p(x) AS
  CASE WHEN x < 1e-4 THEN x * (
    1 - x * (
      5e-1 - x / 3
    )
  ) ELSE LN(1 + x) END;
COMMENT ON MACRO dfmetrics_log1p IS 'ln(1 + x), precise near 0. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_check_draws(x) AS
  CASE
    WHEN REGEXP_MATCHES(REPLACE(TYPEOF(main.STRUCT_PACK(ANY_VALUE(x))), 'any_value(', ''), '[a-z0-9_]\(|SUBQUERY')
    AND dfmetrics_any(x IS DISTINCT FROM x)
    THEN ERROR(
      'dfmetrics: an argument is random, and a macro would draw it anew at each use; compute it in a subquery'
    )
  END;
COMMENT ON MACRO dfmetrics_check_draws IS 'Fails if an argument of an aggregate differs from itself, as random() does. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_cumsum_64(numbers) AS
  LIST_TRANSFORM(
    [LIST_PREPEND(0e0, numbers)],
    LAMBDA v : LIST_REDUCE(
      LIST_TRANSFORM(RANGE(0, CAST(CEIL(LOG(2, LENGTH(v))) AS BIGINT)), LAMBDA n : [POWER(2, n)]),
      LAMBDA sums, step : LIST_TRANSFORM(sums, LAMBDA x, i : CASE WHEN i > step[1] THEN x + sums[i - CAST(step[1] AS BIGINT)] ELSE x END),
      v
    )
  )[1];
COMMENT ON MACRO dfmetrics_cumsum_64 IS 'Running sums from 0, by doubling steps. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_cumsum_8(numbers) AS
  LIST_TRANSFORM(
    [
      LIST_TRANSFORM(
        [numbers],
        LAMBDA v : FLATTEN(
          LIST_TRANSFORM(
            LIST_TRANSFORM(
              RANGE(0, LENGTH(v), 8),
              LAMBDA base : {'x1': COALESCE(v[base + 1], 0e0), 'x2': COALESCE(v[base + 2], 0e0), 'x3': COALESCE(v[base + 3], 0e0), 'x4': COALESCE(v[base + 4], 0e0), 'x5': COALESCE(v[base + 5], 0e0), 'x6': COALESCE(v[base + 6], 0e0), 'x7': COALESCE(v[base + 7], 0e0), 'x8': COALESCE(v[base + 8], 0e0)}
            ),
            LAMBDA c : [
              c['x1'],
              c['x1'] + c['x2'],
              c['x1'] + c['x2'] + c['x3'],
              c['x1'] + c['x2'] + c['x3'] + c['x4'],
              c['x1'] + c['x2'] + c['x3'] + c['x4'] + c['x5'],
              c['x1'] + c['x2'] + c['x3'] + c['x4'] + c['x5'] + c['x6'],
              c['x1'] + c['x2'] + c['x3'] + c['x4'] + c['x5'] + c['x6'] + c['x7'],
              c['x1'] + c['x2'] + c['x3'] + c['x4'] + c['x5'] + c['x6'] + c['x7'] + c['x8']
            ]
          )
        )
      )[1]
    ],
    LAMBDA within : LIST_PREPEND(
      0e0,
      LIST_TRANSFORM(
        [dfmetrics_cumsum_64(LIST_SELECT(within, RANGE(8, LENGTH(within) + 1, 8)))],
        LAMBDA starts : LIST_TRANSFORM(within, LAMBDA x, i : x + starts[(
          i + 7
        ) // 8])
      )[1]
    )
  )[1];
COMMENT ON MACRO dfmetrics_cumsum_8 IS 'Running sums from 0, of chunks. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_cumsum(numbers) AS
  LIST_TRANSFORM(
    [
      LIST_TRANSFORM(
        [numbers],
        LAMBDA v : FLATTEN(
          LIST_TRANSFORM(
            LIST_TRANSFORM(
              RANGE(0, LENGTH(v), 8),
              LAMBDA base : {'x1': COALESCE(v[base + 1], 0e0), 'x2': COALESCE(v[base + 2], 0e0), 'x3': COALESCE(v[base + 3], 0e0), 'x4': COALESCE(v[base + 4], 0e0), 'x5': COALESCE(v[base + 5], 0e0), 'x6': COALESCE(v[base + 6], 0e0), 'x7': COALESCE(v[base + 7], 0e0), 'x8': COALESCE(v[base + 8], 0e0)}
            ),
            LAMBDA c : [
              c['x1'],
              c['x1'] + c['x2'],
              c['x1'] + c['x2'] + c['x3'],
              c['x1'] + c['x2'] + c['x3'] + c['x4'],
              c['x1'] + c['x2'] + c['x3'] + c['x4'] + c['x5'],
              c['x1'] + c['x2'] + c['x3'] + c['x4'] + c['x5'] + c['x6'],
              c['x1'] + c['x2'] + c['x3'] + c['x4'] + c['x5'] + c['x6'] + c['x7'],
              c['x1'] + c['x2'] + c['x3'] + c['x4'] + c['x5'] + c['x6'] + c['x7'] + c['x8']
            ]
          )
        )
      )[1]
    ],
    LAMBDA within : LIST_PREPEND(
      0e0,
      LIST_TRANSFORM(
        [dfmetrics_cumsum_8(LIST_SELECT(within, RANGE(8, LENGTH(within) + 1, 8)))],
        LAMBDA starts : LIST_TRANSFORM(within, LAMBDA x, i : x + starts[(
          i + 7
        ) // 8])
      )[1]
    )
  )[1];
COMMENT ON MACRO dfmetrics_cumsum IS 'Running sums from 0. The last may repeat. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_ends(sorted_values) AS
  LIST_TRANSFORM(
    [sorted_values],
    LAMBDA v : LIST_FILTER(RANGE(0, LENGTH(v) + 1), LAMBDA i : i = 0 OR i = LENGTH(v) OR v[i] IS DISTINCT FROM v[i + 1])
  )[1];
COMMENT ON MACRO dfmetrics_ends IS '0, and the place at which each run of equal values ends. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_blocks_0(sorted_entries, sparse) AS
  LIST_TRANSFORM(
    [sorted_entries],
    LAMBDA entries : LIST_TRANSFORM(
      [dfmetrics_ends(LIST_TRANSFORM(entries, LAMBDA r : r['key']))],
      LAMBDA ends : LIST_TRANSFORM(
        RANGE(1, LENGTH(ends)),
        LAMBDA b : {'key': entries[ends[b + 1]]['key'], 'above': CAST(ends[b] AS DOUBLE), 'through': CAST(ends[b + 1] AS DOUBLE)}
      )
    )[1]
  )[1];
COMMENT ON MACRO dfmetrics_blocks_0 IS 'The ties of a sorted list, with 0 running sums before and after each. If sparse, only those that add to the first sum, and the last. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_blocks_1(sorted_entries, sparse) AS
  LIST_TRANSFORM(
    [sorted_entries],
    LAMBDA entries : LIST_TRANSFORM(
      [dfmetrics_ends(LIST_TRANSFORM(entries, LAMBDA r : r['key']))],
      LAMBDA ends : LIST_TRANSFORM(
        [dfmetrics_cumsum(LIST_TRANSFORM(entries, LAMBDA r : CAST(r['sum_1'] AS DOUBLE)))],
        LAMBDA sum_1 : LIST_TRANSFORM(
          LIST_FILTER(
            RANGE(1, LENGTH(ends)),
            LAMBDA b : NOT sparse OR sum_1[ends[b + 1] + 1] > sum_1[ends[b] + 1] OR b = LENGTH(ends) - 1
          ),
          LAMBDA b : {'key': entries[ends[b + 1]]['key'], 'above': CAST(ends[b] AS DOUBLE), 'through': CAST(ends[b + 1] AS DOUBLE), 'above_1': sum_1[ends[b] + 1], 'through_1': sum_1[ends[b + 1] + 1]}
        )
      )[1]
    )[1]
  )[1];
COMMENT ON MACRO dfmetrics_blocks_1 IS 'The ties of a sorted list, with 1 running sums before and after each. If sparse, only those that add to the first sum, and the last. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_be_numeric_or(x, name, used) AS
  CASE
    WHEN dfmetrics_is_text(ANY_VALUE(x)) AND dfmetrics_any(x IS NOT NULL AND used)
    THEN ERROR('dfmetrics: ' || name || ' must be numeric or boolean; cast it to a number')
  END;
COMMENT ON MACRO dfmetrics_must_be_numeric_or IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_mae(y_true, y_pred) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    ELSE FALSE
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_screen_as_mae IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_defined_as_r2(y_true, y_pred) AS
  NOT (
    SQRT(
      ABS(
        COVAR_POP(
          (
            TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
          ),
          (
            TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
          )
        )
      )
    ) < 1e-14 * ABS(ANY_VALUE((
      TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
    )))
  ),
(y_true, y_pred, weight) AS
  dfmetrics_min(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END) <> dfmetrics_max(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END)
  AND NOT (
    SQRT(
      ABS(
        dfmetrics_div(
          GREATEST(
            COVAR_POP(
              CASE
                WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                THEN TRY_CAST(weight AS DOUBLE) * TRY_CAST(y_true AS DOUBLE)
              END,
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
            ) - dfmetrics_mean(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END) * COVAR_POP(
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
            ) - dfmetrics_div(
              COVAR_POP(
                CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
              ) * COVAR_POP(
                CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
              ),
              dfmetrics_mean(
                CASE
                  WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                  THEN TRY_CAST(weight AS DOUBLE)
                END
              )
            ),
            0
          ),
          dfmetrics_mean(
            CASE
              WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
              THEN TRY_CAST(weight AS DOUBLE)
            END
          )
        )
      )
    ) < 1e-14 * ABS(
      dfmetrics_max(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END)
    )
  );
COMMENT ON MACRO dfmetrics_defined_as_r2 IS 'Whether the metric is defined for a group. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_explained_variance(y_true, y_pred) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true)) OR dfmetrics_is_float(ANY_VALUE(y_pred))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_explained_variance IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_max_error(y_true, y_pred, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_pred))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_max_error IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_order_as_median_ae(y_true, y_pred, weight) AS
  ARRAY_AGG(
    {'key': ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)), 'sum_1': TRY_CAST(weight AS DOUBLE)} ORDER BY ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) DESC NULLS LAST
  ) FILTER(WHERE
    y_true IS NOT NULL AND y_pred IS NOT NULL AND weight IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0);
COMMENT ON MACRO dfmetrics_order_as_median_ae IS 'The rows of a group as a sorted list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_skip_zeros(skip_zeros) AS
  CASE
    WHEN dfmetrics_is_text(skip_zeros)
    OR NOT COALESCE(TRY_CAST(skip_zeros AS DOUBLE) = 0 OR TRY_CAST(skip_zeros AS DOUBLE) = 1, FALSE)
    THEN ERROR('dfmetrics: skip_zeros must be true or false')
    WHEN NOT COALESCE(
      CAST(TRY_CAST(skip_zeros AS BOOLEAN) AS DOUBLE) = 0
      OR CAST(TRY_CAST(skip_zeros AS BOOLEAN) AS DOUBLE) = 1,
      FALSE
    )
    THEN ERROR('dfmetrics: skip_zeros must be true or false')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_skip_zeros IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_mape(y_true, y_pred, skip_zeros) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true)) OR dfmetrics_is_float(ANY_VALUE(y_pred))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
      )
    )
  END,
(y_true, y_pred, weight, skip_zeros) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
      )
    )
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_pred))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
      )
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_mape IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_order_as_median_ape(y_true, y_pred, weight, skip_zeros) AS
  ARRAY_AGG(
    {'key': ABS(dfmetrics_div(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE), TRY_CAST(y_true AS DOUBLE))), 'sum_1': TRY_CAST(weight AS DOUBLE)} ORDER BY ABS(DFMETRICS_DIV(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE), TRY_CAST(y_true AS DOUBLE))) DESC NULLS LAST
  ) FILTER(WHERE
    y_true IS NOT NULL
    AND y_pred IS NOT NULL
    AND weight IS NOT NULL
    AND TRY_CAST(weight AS DOUBLE) <> 0
    AND (
      NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
        TRY_CAST(y_true AS DOUBLE) = 0
      )
    ));
COMMENT ON MACRO dfmetrics_order_as_median_ape IS 'The rows of a group as a sorted list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_defined_as_smape(y_true, y_pred, skip_zeros) AS
  NOT dfmetrics_any(
    (
      ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
    ) / CAST(2 AS DOUBLE) = 0
    AND (
      NOT TRY_CAST(skip_zeros AS BOOLEAN)
      OR NOT (
        (
          ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
        ) / CAST(2 AS DOUBLE) = 0
      )
    )
  ),
(y_true, y_pred, weight, skip_zeros) AS
  NOT dfmetrics_any(
    (
      ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
    ) / CAST(2 AS DOUBLE) = 0
    AND TRY_CAST(weight AS DOUBLE) <> 0
    AND (
      NOT TRY_CAST(skip_zeros AS BOOLEAN)
      OR NOT (
        (
          ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
        ) / CAST(2 AS DOUBLE) = 0
      )
    )
  );
COMMENT ON MACRO dfmetrics_defined_as_smape IS 'Whether the metric is defined for a group. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_smape(y_true, y_pred, skip_zeros) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true)) OR dfmetrics_is_float(ANY_VALUE(y_pred))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN)
        OR NOT (
          (
            ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
          ) / CAST(2 AS DOUBLE) = 0
        )
      )
    )
  END,
(y_true, y_pred, weight, skip_zeros) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN)
        OR NOT (
          (
            ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
          ) / CAST(2 AS DOUBLE) = 0
        )
      )
    )
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_pred))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN)
        OR NOT (
          (
            ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
          ) / CAST(2 AS DOUBLE) = 0
        )
      )
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_smape IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_be_above(x, name, used) AS
  CASE
    WHEN dfmetrics_any(TRY_CAST(x AS DOUBLE) <= -1 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must be above -1 for a logarithmic error; clip it')
  END;
COMMENT ON MACRO dfmetrics_must_be_above IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_msle(y_true, y_pred) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_above(y_true, 'y_true', y_pred IS NOT NULL)
    THEN NULL
    WHEN dfmetrics_must_be_above(y_pred, 'y_pred', y_true IS NOT NULL)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true)) OR dfmetrics_is_float(ANY_VALUE(y_pred))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_be_above(y_true, 'y_true', y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_be_above(y_pred, 'y_pred', y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_pred))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_msle IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_alpha(alpha) AS
  CASE
    WHEN alpha IS NULL
    THEN ERROR('dfmetrics: alpha must be a number')
    WHEN dfmetrics_is_text(alpha)
    THEN ERROR('dfmetrics: alpha must be a number')
    WHEN TRY_CAST(alpha AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(alpha AS DOUBLE) >= 0 AND TRY_CAST(alpha AS DOUBLE) <= 1
    )
    THEN ERROR('dfmetrics: alpha must be in [0, 1]')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_alpha IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_delta(delta) AS
  CASE
    WHEN delta IS NULL
    THEN ERROR('dfmetrics: delta must be a number')
    WHEN dfmetrics_is_text(delta)
    THEN ERROR('dfmetrics: delta must be a number')
    WHEN TRY_CAST(delta AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(delta AS DOUBLE) > 0 AND TRY_CAST(delta AS DOUBLE) < CAST('Infinity' AS DOUBLE)
    )
    THEN ERROR('dfmetrics: delta must be in (0, inf)')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_delta IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_not_be_negative_2(x, name, used) AS
  CASE
    WHEN dfmetrics_any(TRY_CAST(x AS DOUBLE) < 0 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must not be negative in this deviance; drop those')
  END;
COMMENT ON MACRO dfmetrics_must_not_be_negative_2 IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_be_positive_in(x, name, used) AS
  CASE
    WHEN dfmetrics_any(TRY_CAST(x AS DOUBLE) <= 0 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must be positive in a deviance; clip it')
  END,
(x, name, used, power) AS
  CASE
    WHEN TRY_CAST(power AS DOUBLE) >= 2 AND dfmetrics_any(TRY_CAST(x AS DOUBLE) = 0 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must be positive in this deviance; drop the zeros')
  END;
COMMENT ON MACRO dfmetrics_must_be_positive_in IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_poisson_deviance(y_true, y_pred) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative_2(y_true, 'y_true', y_pred IS NOT NULL)
    THEN NULL
    WHEN dfmetrics_must_be_positive_in(y_pred, 'y_pred', y_true IS NOT NULL)
    THEN NULL
    ELSE FALSE
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative_2(y_true, 'y_true', y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_be_positive_in(y_pred, 'y_pred', y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_screen_as_poisson_deviance IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_be_positive_in_2(x, name, used) AS
  CASE
    WHEN dfmetrics_any(TRY_CAST(x AS DOUBLE) = 0 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must be positive in this deviance; drop the zeros')
  END,
(x, name, used, power) AS
  CASE
    WHEN TRY_CAST(power AS DOUBLE) <> 0 AND dfmetrics_any(TRY_CAST(x AS DOUBLE) <= 0 AND used)
    THEN ERROR('dfmetrics: ' || name || ' must be positive in a deviance; clip it')
  END;
COMMENT ON MACRO dfmetrics_must_be_positive_in_2 IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_gamma_deviance(y_true, y_pred) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative_2(y_true, 'y_true', y_pred IS NOT NULL)
    THEN NULL
    WHEN dfmetrics_must_be_positive_in_2(y_true, 'y_true', y_pred IS NOT NULL)
    THEN NULL
    WHEN dfmetrics_must_be_positive_in(y_pred, 'y_pred', y_true IS NOT NULL)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true)) OR dfmetrics_is_float(ANY_VALUE(y_pred))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative_2(y_true, 'y_true', y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_be_positive_in_2(y_true, 'y_true', y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_be_positive_in(y_pred, 'y_pred', y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_pred))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_gamma_deviance IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_power(power) AS
  CASE
    WHEN power IS NULL
    THEN ERROR('dfmetrics: power must be a number')
    WHEN dfmetrics_is_text(power)
    THEN ERROR('dfmetrics: power must be a number')
    WHEN TRY_CAST(power AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(power AS DOUBLE) > CAST('-Infinity' AS DOUBLE)
      AND TRY_CAST(power AS DOUBLE) < CAST('Infinity' AS DOUBLE)
    )
    THEN ERROR('dfmetrics: power must be in (-inf, inf)')
    WHEN TRY_CAST(power AS DOUBLE) > 0 AND TRY_CAST(power AS DOUBLE) < 1
    THEN ERROR('dfmetrics: power must be at most 0, or at least 1')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_power IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_tweedie_deviance(y_true, y_pred, power) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN power IS NULL AND dfmetrics_any(y_true IS NOT NULL AND y_pred IS NOT NULL)
    THEN ERROR('dfmetrics: power must be a number')
    WHEN dfmetrics_is_text(power) AND dfmetrics_any(y_true IS NOT NULL AND y_pred IS NOT NULL)
    THEN ERROR('dfmetrics: power must be a number')
    WHEN (
      TRY_CAST(power AS DOUBLE) IS NULL
      OR NOT (
        TRY_CAST(power AS DOUBLE) > CAST('-Infinity' AS DOUBLE)
        AND TRY_CAST(power AS DOUBLE) < CAST('Infinity' AS DOUBLE)
      )
    )
    AND dfmetrics_any(y_true IS NOT NULL AND y_pred IS NOT NULL)
    THEN ERROR('dfmetrics: power must be in (-inf, inf)')
    WHEN TRY_CAST(power AS DOUBLE) > 0
    AND TRY_CAST(power AS DOUBLE) < 1
    AND dfmetrics_any(y_true IS NOT NULL AND y_pred IS NOT NULL)
    THEN ERROR('dfmetrics: power must be at most 0, or at least 1')
    WHEN dfmetrics_must_not_be_negative(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL, power)
    THEN NULL
    WHEN dfmetrics_must_be_positive_in(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL, power)
    THEN NULL
    WHEN dfmetrics_must_be_positive_in_2(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL, power)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true)) OR dfmetrics_is_float(ANY_VALUE(y_pred))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
    )
  END,
(y_true, y_pred, weight, power) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN power IS NULL
    AND dfmetrics_any(y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN ERROR('dfmetrics: power must be a number')
    WHEN dfmetrics_is_text(power)
    AND dfmetrics_any(y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN ERROR('dfmetrics: power must be a number')
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN (
      TRY_CAST(power AS DOUBLE) IS NULL
      OR NOT (
        TRY_CAST(power AS DOUBLE) > CAST('-Infinity' AS DOUBLE)
        AND TRY_CAST(power AS DOUBLE) < CAST('Infinity' AS DOUBLE)
      )
    )
    AND dfmetrics_any(y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN ERROR('dfmetrics: power must be in (-inf, inf)')
    WHEN TRY_CAST(power AS DOUBLE) > 0
    AND TRY_CAST(power AS DOUBLE) < 1
    AND dfmetrics_any(y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN ERROR('dfmetrics: power must be at most 0, or at least 1')
    WHEN dfmetrics_must_not_be_negative(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, power)
    THEN NULL
    WHEN dfmetrics_must_be_positive_in(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, power)
    THEN NULL
    WHEN dfmetrics_must_be_positive_in_2(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, power)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_pred))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_tweedie_deviance IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_defined_as_pearson(y_true, y_pred) AS
  NOT (
    SQRT(
      ABS(
        COVAR_POP(
          (
            TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
          ),
          (
            TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
          )
        )
      )
    ) < 1e-14 * ABS(ANY_VALUE((
      TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
    )))
  )
  AND NOT (
    SQRT(
      ABS(
        COVAR_POP(
          (
            TRY_CAST(y_pred AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
          ),
          (
            TRY_CAST(y_pred AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
          )
        )
      )
    ) < 1e-14 * ABS(ANY_VALUE((
      TRY_CAST(y_pred AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
    )))
  ),
(y_true, y_pred, weight) AS
  dfmetrics_min(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END) <> dfmetrics_max(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END)
  AND NOT (
    SQRT(
      ABS(
        dfmetrics_div(
          GREATEST(
            COVAR_POP(
              CASE
                WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                THEN TRY_CAST(weight AS DOUBLE) * TRY_CAST(y_true AS DOUBLE)
              END,
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
            ) - dfmetrics_mean(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END) * COVAR_POP(
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
            ) - dfmetrics_div(
              COVAR_POP(
                CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
              ) * COVAR_POP(
                CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
              ),
              dfmetrics_mean(
                CASE
                  WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                  THEN TRY_CAST(weight AS DOUBLE)
                END
              )
            ),
            0
          ),
          dfmetrics_mean(
            CASE
              WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
              THEN TRY_CAST(weight AS DOUBLE)
            END
          )
        )
      )
    ) < 1e-14 * ABS(
      dfmetrics_max(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END)
    )
  )
  AND dfmetrics_min(CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END) <> dfmetrics_max(CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END)
  AND NOT (
    SQRT(
      ABS(
        dfmetrics_div(
          GREATEST(
            COVAR_POP(
              CASE
                WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                THEN TRY_CAST(weight AS DOUBLE) * TRY_CAST(y_pred AS DOUBLE)
              END,
              CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
            ) - dfmetrics_mean(CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END) * COVAR_POP(
              CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
              CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
            ) - dfmetrics_div(
              COVAR_POP(
                CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
              ) * COVAR_POP(
                CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
              ),
              dfmetrics_mean(
                CASE
                  WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                  THEN TRY_CAST(weight AS DOUBLE)
                END
              )
            ),
            0
          ),
          dfmetrics_mean(
            CASE
              WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
              THEN TRY_CAST(weight AS DOUBLE)
            END
          )
        )
      )
    ) < 1e-14 * ABS(
      dfmetrics_max(CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END)
    )
  );
COMMENT ON MACRO dfmetrics_defined_as_pearson IS 'Whether the metric is defined for a group. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_defined_as_spearman(y_true, y_pred) AS
  dfmetrics_min((
    TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
  )) <> dfmetrics_max((
    TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
  ))
  AND dfmetrics_min((
    TRY_CAST(y_pred AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
  )) <> dfmetrics_max((
    TRY_CAST(y_pred AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
  )),
(y_true, y_pred, weight) AS
  dfmetrics_min(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END) <> dfmetrics_max(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END)
  AND dfmetrics_min(CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END) <> dfmetrics_max(CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END);
COMMENT ON MACRO dfmetrics_defined_as_spearman IS 'Whether the metric is defined for a group. [dfmetrics format 2]';

CREATE OR REPLACE MACRO mae(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)))
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO mae IS 'Mean absolute error: mean(|y_true - y_pred|). [dfmetrics format 2]';

CREATE OR REPLACE MACRO mse(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)))
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO mse IS 'Mean squared error: mean((y_true - y_pred)^2). [dfmetrics format 2]';

CREATE OR REPLACE MACRO rmse(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE SQRT(ABS(dfmetrics_mean(dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)))))
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE SQRT(
      ABS(
        dfmetrics_div(
          dfmetrics_sum(
            CASE
              WHEN TRY_CAST(weight AS DOUBLE) <> 0
              THEN dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
            END
          ),
          dfmetrics_sum((
            TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
          ))
        )
      )
    )
  END;
COMMENT ON MACRO rmse IS 'Root mean squared error: sqrt(mean((y_true - y_pred)^2)). [dfmetrics format 2]';

CREATE OR REPLACE MACRO r2(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(dfmetrics_mean(dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE))))
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_r2(y_true, y_pred)
    THEN 1 - dfmetrics_div(
      dfmetrics_mean(dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE))),
      COVAR_POP(
        (
          TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
        ),
        (
          TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
        )
      )
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_mean(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END)
    )
    OR ISNAN(
      dfmetrics_mean(
        CASE
          WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    OR ISNAN(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_r2(y_true, y_pred, weight)
    THEN 1 - dfmetrics_div(
      dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum((
          TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
        ))
      ),
      dfmetrics_div(
        GREATEST(
          COVAR_POP(
            CASE
              WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
              THEN TRY_CAST(weight AS DOUBLE) * TRY_CAST(y_true AS DOUBLE)
            END,
            CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
          ) - dfmetrics_mean(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END) * COVAR_POP(
            CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
            CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
          ) - dfmetrics_div(
            COVAR_POP(
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
            ) * COVAR_POP(
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
            ),
            dfmetrics_mean(
              CASE
                WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                THEN TRY_CAST(weight AS DOUBLE)
              END
            )
          ),
          0
        ),
        dfmetrics_mean(
          CASE
            WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
            THEN TRY_CAST(weight AS DOUBLE)
          END
        )
      )
    )
  END;
COMMENT ON MACRO r2 IS 'Coefficient of determination: 1 - mse / variance(y_true). NULL for a constant target, where scikit-learn gives 0 or 1. [dfmetrics format 2]';

CREATE OR REPLACE MACRO explained_variance(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_explained_variance(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_r2(y_true, y_pred)
    THEN 1 - dfmetrics_div(
      COVAR_POP(
        TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE),
        TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)
      ),
      COVAR_POP(
        (
          TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
        ),
        (
          TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
        )
      )
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_mean(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END)
    )
    OR ISNAN(
      dfmetrics_mean(
        CASE
          WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    OR ISNAN(
      dfmetrics_mean(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_r2(y_true, y_pred, weight)
    THEN 1 - dfmetrics_div(
      dfmetrics_div(
        GREATEST(
          COVAR_POP(
            CASE
              WHEN TRY_CAST(weight AS DOUBLE) <> 0
              THEN TRY_CAST(weight AS DOUBLE) * (
                TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)
              )
            END,
            CASE
              WHEN TRY_CAST(weight AS DOUBLE) <> 0
              THEN TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)
            END
          ) - dfmetrics_mean(
            CASE
              WHEN TRY_CAST(weight AS DOUBLE) <> 0
              THEN TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)
            END
          ) * COVAR_POP(
            CASE WHEN TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
            CASE
              WHEN TRY_CAST(weight AS DOUBLE) <> 0
              THEN TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)
            END
          ) - dfmetrics_div(
            COVAR_POP(
              CASE WHEN TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
              CASE
                WHEN TRY_CAST(weight AS DOUBLE) <> 0
                THEN TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)
              END
            ) * COVAR_POP(
              CASE WHEN TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
              CASE
                WHEN TRY_CAST(weight AS DOUBLE) <> 0
                THEN TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)
              END
            ),
            dfmetrics_mean(
              CASE
                WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                THEN TRY_CAST(weight AS DOUBLE)
              END
            )
          ),
          0
        ),
        dfmetrics_mean(
          CASE
            WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
            THEN TRY_CAST(weight AS DOUBLE)
          END
        )
      ),
      dfmetrics_div(
        GREATEST(
          COVAR_POP(
            CASE
              WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
              THEN TRY_CAST(weight AS DOUBLE) * TRY_CAST(y_true AS DOUBLE)
            END,
            CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
          ) - dfmetrics_mean(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END) * COVAR_POP(
            CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
            CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
          ) - dfmetrics_div(
            COVAR_POP(
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
            ) * COVAR_POP(
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
              CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
            ),
            dfmetrics_mean(
              CASE
                WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                THEN TRY_CAST(weight AS DOUBLE)
              END
            )
          ),
          0
        ),
        dfmetrics_mean(
          CASE
            WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
            THEN TRY_CAST(weight AS DOUBLE)
          END
        )
      )
    )
  END;
COMMENT ON MACRO explained_variance IS 'R² that forgives a constant offset: 1 - variance(y_true - y_pred) / variance(y_true). NULL for a constant target, where scikit-learn gives 0 or 1. [dfmetrics format 2]';

CREATE OR REPLACE MACRO bias(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(TRY_CAST(y_pred AS DOUBLE) - TRY_CAST(y_true AS DOUBLE))
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN (
            TRY_CAST(y_pred AS DOUBLE) - TRY_CAST(y_true AS DOUBLE)
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO bias IS 'Mean error, positive when predictions are too high: mean(y_pred - y_true). [dfmetrics format 2]';

CREATE OR REPLACE MACRO max_error(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_explained_variance(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_max(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)))
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_max_error(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_max(
      CASE
        WHEN TRY_CAST(weight AS DOUBLE) <> 0
        THEN ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE))
      END
    )
  END;
COMMENT ON MACRO max_error IS 'Largest absolute error: max(|y_true - y_pred|). A weight matters only where it is zero, which drops the row. [dfmetrics format 2]';

CREATE OR REPLACE MACRO median_ae(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_explained_variance(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_median(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)))
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_max_error(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_blocks_1(dfmetrics_order_as_median_ae(y_true, y_pred, weight), FALSE)],
      LAMBDA blocks : (
        LIST_MAX(
          LIST_TRANSFORM(
            blocks,
            LAMBDA b : CASE
              WHEN b['through_1'] >= blocks[-1]['through_1'] / CAST(2 AS DOUBLE) * 0.999999999999e0
              THEN b['key']
            END
          )
        ) + LIST_MAX(
          LIST_TRANSFORM(
            blocks,
            LAMBDA b : CASE
              WHEN b['through_1'] > blocks[-1]['through_1'] / CAST(2 AS DOUBLE) * 1.000000000001e0
              THEN b['key']
            END
          )
        )
      ) / CAST(2 AS DOUBLE)
    )[1]
  END;
COMMENT ON MACRO median_ae IS 'Median absolute error: median(|y_true - y_pred|). Where the weight splits evenly between two errors, it is their mean. [dfmetrics format 2]';

CREATE OR REPLACE MACRO nmae(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(dfmetrics_sum(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE))))
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE))),
      ABS(dfmetrics_sum((
        TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
      )))
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      ABS(
        dfmetrics_sum(
          CASE
            WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
            THEN TRY_CAST(y_true AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
          END
        )
      )
    )
  END;
COMMENT ON MACRO nmae IS 'MAE as a fraction of the mean target: mae / |mean(y_true)|. NULL if the mean target is 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO wape(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(dfmetrics_sum(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE))))
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE))),
      dfmetrics_sum((
        ABS(TRY_CAST(y_true AS DOUBLE)) * CONSTANT_OR_NULL(1, y_pred)
      ))
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN ABS(TRY_CAST(y_true AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO wape IS 'Weighted absolute percentage error, as a fraction: sum(|y_true - y_pred|) / sum(|y_true|). NULL if every target is 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO mape(y_true, y_pred, skip_zeros := FALSE) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_skip_zeros(skip_zeros)
    THEN NULL
    WHEN dfmetrics_screen_as_mape(y_true, y_pred, skip_zeros)
    THEN CAST('NaN' AS DOUBLE)
    WHEN NOT dfmetrics_any(
      TRY_CAST(y_true AS DOUBLE) = 0
      AND y_pred IS NOT NULL
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
      )
    )
    THEN dfmetrics_mean(
      CASE
        WHEN NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
        THEN ABS(dfmetrics_div(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE), TRY_CAST(y_true AS DOUBLE)))
      END
    )
  END,
(y_true, y_pred, weight, skip_zeros := FALSE) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_skip_zeros(skip_zeros)
    THEN NULL
    WHEN dfmetrics_screen_as_mape(y_true, y_pred, weight, skip_zeros)
    THEN CAST('NaN' AS DOUBLE)
    WHEN NOT dfmetrics_any(
      TRY_CAST(y_true AS DOUBLE) = 0
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
      )
    )
    THEN dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          AND (
            NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
              TRY_CAST(y_true AS DOUBLE) = 0
            )
          )
          THEN ABS(dfmetrics_div(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE), TRY_CAST(y_true AS DOUBLE))) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND y_pred IS NOT NULL
          AND (
            NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
              TRY_CAST(y_true AS DOUBLE) = 0
            )
          )
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO mape IS 'Mean absolute percentage error, as a fraction: mean(|y_true - y_pred| / |y_true|). NULL if a target is 0, where scikit-learn divides by 2e-16. skip_zeros leaves those rows out. [dfmetrics format 2]';

CREATE OR REPLACE MACRO mpe(y_true, y_pred, skip_zeros := FALSE) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_skip_zeros(skip_zeros)
    THEN NULL
    WHEN dfmetrics_screen_as_mape(y_true, y_pred, skip_zeros)
    THEN CAST('NaN' AS DOUBLE)
    WHEN NOT dfmetrics_any(
      TRY_CAST(y_true AS DOUBLE) = 0
      AND y_pred IS NOT NULL
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
      )
    )
    THEN dfmetrics_mean(
      CASE
        WHEN NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
        THEN dfmetrics_div(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE), TRY_CAST(y_true AS DOUBLE))
      END
    )
  END,
(y_true, y_pred, weight, skip_zeros := FALSE) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_skip_zeros(skip_zeros)
    THEN NULL
    WHEN dfmetrics_screen_as_mape(y_true, y_pred, weight, skip_zeros)
    THEN CAST('NaN' AS DOUBLE)
    WHEN NOT dfmetrics_any(
      TRY_CAST(y_true AS DOUBLE) = 0
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
      )
    )
    THEN dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          AND (
            NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
              TRY_CAST(y_true AS DOUBLE) = 0
            )
          )
          THEN dfmetrics_div(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE), TRY_CAST(y_true AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND y_pred IS NOT NULL
          AND (
            NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
              TRY_CAST(y_true AS DOUBLE) = 0
            )
          )
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO mpe IS 'Mean percentage error, as a fraction: mean((y_true - y_pred) / y_true). NULL if a target is 0. skip_zeros leaves those rows out. [dfmetrics format 2]';

CREATE OR REPLACE MACRO median_ape(y_true, y_pred, skip_zeros := FALSE) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_skip_zeros(skip_zeros)
    THEN NULL
    WHEN dfmetrics_screen_as_mape(y_true, y_pred, skip_zeros)
    THEN CAST('NaN' AS DOUBLE)
    WHEN NOT dfmetrics_any(
      TRY_CAST(y_true AS DOUBLE) = 0
      AND y_pred IS NOT NULL
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
      )
    )
    THEN dfmetrics_median(
      CASE
        WHEN NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
        THEN ABS(dfmetrics_div(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE), TRY_CAST(y_true AS DOUBLE)))
      END
    )
  END,
(y_true, y_pred, weight, skip_zeros := FALSE) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_skip_zeros(skip_zeros)
    THEN NULL
    WHEN dfmetrics_screen_as_mape(y_true, y_pred, weight, skip_zeros)
    THEN CAST('NaN' AS DOUBLE)
    WHEN NOT dfmetrics_any(
      TRY_CAST(y_true AS DOUBLE) = 0
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        NOT TRY_CAST(skip_zeros AS BOOLEAN) OR NOT (
          TRY_CAST(y_true AS DOUBLE) = 0
        )
      )
    )
    THEN LIST_TRANSFORM(
      [dfmetrics_blocks_1(dfmetrics_order_as_median_ape(y_true, y_pred, weight, skip_zeros), FALSE)],
      LAMBDA blocks : (
        LIST_MAX(
          LIST_TRANSFORM(
            blocks,
            LAMBDA b : CASE
              WHEN b['through_1'] >= blocks[-1]['through_1'] / CAST(2 AS DOUBLE) * 0.999999999999e0
              THEN b['key']
            END
          )
        ) + LIST_MAX(
          LIST_TRANSFORM(
            blocks,
            LAMBDA b : CASE
              WHEN b['through_1'] > blocks[-1]['through_1'] / CAST(2 AS DOUBLE) * 1.000000000001e0
              THEN b['key']
            END
          )
        )
      ) / CAST(2 AS DOUBLE)
    )[1]
  END;
COMMENT ON MACRO median_ape IS 'Median absolute percentage error, as a fraction: median(|y_true - y_pred| / |y_true|). NULL if a target is 0. skip_zeros leaves those rows out. [dfmetrics format 2]';

CREATE OR REPLACE MACRO smape(y_true, y_pred, skip_zeros := FALSE) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_skip_zeros(skip_zeros)
    THEN NULL
    WHEN dfmetrics_screen_as_smape(y_true, y_pred, skip_zeros)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_smape(y_true, y_pred, skip_zeros)
    THEN dfmetrics_mean(
      CASE
        WHEN NOT TRY_CAST(skip_zeros AS BOOLEAN)
        OR NOT (
          (
            ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
          ) / CAST(2 AS DOUBLE) = 0
        )
        THEN ABS(
          dfmetrics_div(
            TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE),
            (
              ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
            ) / CAST(2 AS DOUBLE)
          )
        )
      END
    )
  END,
(y_true, y_pred, weight, skip_zeros := FALSE) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_skip_zeros(skip_zeros)
    THEN NULL
    WHEN dfmetrics_screen_as_smape(y_true, y_pred, weight, skip_zeros)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_smape(y_true, y_pred, weight, skip_zeros)
    THEN dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          AND (
            NOT TRY_CAST(skip_zeros AS BOOLEAN)
            OR NOT (
              (
                ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
              ) / CAST(2 AS DOUBLE) = 0
            )
          )
          THEN ABS(
            dfmetrics_div(
              TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE),
              (
                ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
              ) / CAST(2 AS DOUBLE)
            )
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND y_pred IS NOT NULL
          AND (
            NOT TRY_CAST(skip_zeros AS BOOLEAN)
            OR NOT (
              (
                ABS(TRY_CAST(y_true AS DOUBLE)) + ABS(TRY_CAST(y_pred AS DOUBLE))
              ) / CAST(2 AS DOUBLE) = 0
            )
          )
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO smape IS 'Symmetric MAPE, as a fraction: mean(2 |y_true - y_pred| / (|y_true| + |y_pred|)). NULL if a target and its prediction are both 0. skip_zeros leaves those rows out. [dfmetrics format 2]';

CREATE OR REPLACE MACRO msle(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_msle(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      dfmetrics_square(
        dfmetrics_log1p(
          ABS(
            dfmetrics_div(
              TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE),
              1 + LEAST(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))
            )
          )
        )
      )
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_msle(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN dfmetrics_square(
            dfmetrics_log1p(
              ABS(
                dfmetrics_div(
                  TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE),
                  1 + LEAST(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))
                )
              )
            )
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO msle IS 'Mean squared logarithmic error: mean((ln(1 + y_true) - ln(1 + y_pred))^2). Values must be above -1. [dfmetrics format 2]';

CREATE OR REPLACE MACRO rmsle(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_msle(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE SQRT(
      ABS(
        dfmetrics_mean(
          dfmetrics_square(
            dfmetrics_log1p(
              ABS(
                dfmetrics_div(
                  TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE),
                  1 + LEAST(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))
                )
              )
            )
          )
        )
      )
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_msle(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE SQRT(
      ABS(
        dfmetrics_div(
          dfmetrics_sum(
            CASE
              WHEN TRY_CAST(weight AS DOUBLE) <> 0
              THEN dfmetrics_square(
                dfmetrics_log1p(
                  ABS(
                    dfmetrics_div(
                      TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE),
                      1 + LEAST(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))
                    )
                  )
                )
              ) * TRY_CAST(weight AS DOUBLE)
            END
          ),
          dfmetrics_sum((
            TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
          ))
        )
      )
    )
  END;
COMMENT ON MACRO rmsle IS 'Root mean squared logarithmic error: sqrt(msle). Values must be above -1. [dfmetrics format 2]';

CREATE OR REPLACE MACRO pinball_loss(y_true, y_pred, alpha := 0.5e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_alpha(alpha)
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      (
        TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)
      ) * (
        TRY_CAST(alpha AS DOUBLE) - CASE WHEN TRY_CAST(y_true AS DOUBLE) < TRY_CAST(y_pred AS DOUBLE) THEN 1 ELSE 0 END
      )
    )
  END,
(y_true, y_pred, weight, alpha := 0.5e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_alpha(alpha)
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN (
            TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)
          ) * (
            TRY_CAST(alpha AS DOUBLE) - CASE WHEN TRY_CAST(y_true AS DOUBLE) < TRY_CAST(y_pred AS DOUBLE) THEN 1 ELSE 0 END
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO pinball_loss IS 'Loss of a predicted alpha quantile: mean(max(alpha e, (alpha - 1) e)). Here e = y_true - y_pred. [dfmetrics format 2]';

CREATE OR REPLACE MACRO huber_loss(y_true, y_pred, delta := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_delta(delta)
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      LEAST(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)), TRY_CAST(delta AS DOUBLE)) * (
        ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) - LEAST(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)), TRY_CAST(delta AS DOUBLE)) * 0.5e0
      )
    )
  END,
(y_true, y_pred, weight, delta := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_delta(delta)
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN LEAST(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)), TRY_CAST(delta AS DOUBLE)) * (
            ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) - LEAST(ABS(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)), TRY_CAST(delta AS DOUBLE)) * 0.5e0
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO huber_loss IS 'Huber loss: the mean of e^2 / 2 up to |e| = delta, and delta (|e| - delta / 2) beyond. Here e = y_true - y_pred. [dfmetrics format 2]';

CREATE OR REPLACE MACRO poisson_deviance(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_poisson_deviance(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE 2 * dfmetrics_mean(
      TRY_CAST(y_true AS DOUBLE) * COALESCE(dfmetrics_ln(dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))), 0) - TRY_CAST(y_true AS DOUBLE) + TRY_CAST(y_pred AS DOUBLE)
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_poisson_deviance(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE 2 * (
      dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN (
              TRY_CAST(y_true AS DOUBLE) * COALESCE(dfmetrics_ln(dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))), 0) - TRY_CAST(y_true AS DOUBLE) + TRY_CAST(y_pred AS DOUBLE)
            ) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum((
          TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
        ))
      )
    )
  END;
COMMENT ON MACRO poisson_deviance IS 'Mean Poisson deviance: 2 mean(y_true ln(y_true / y_pred) - y_true + y_pred). Targets must not be negative, and predictions must be positive. [dfmetrics format 2]';

CREATE OR REPLACE MACRO gamma_deviance(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_gamma_deviance(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE 2 * dfmetrics_mean(
      dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE)) - dfmetrics_ln(dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))) - 1
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_gamma_deviance(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE 2 * (
      dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN (
              dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE)) - dfmetrics_ln(dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))) - 1
            ) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum((
          TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
        ))
      )
    )
  END;
COMMENT ON MACRO gamma_deviance IS 'Mean gamma deviance: 2 mean(ln(y_pred / y_true) + y_true / y_pred - 1). Targets and predictions must be positive. [dfmetrics format 2]';

CREATE OR REPLACE MACRO tweedie_deviance(y_true, y_pred, power := 0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_power(power)
    THEN NULL
    WHEN dfmetrics_screen_as_tweedie_deviance(y_true, y_pred, power)
    THEN CAST('NaN' AS DOUBLE)
    ELSE 2 * dfmetrics_mean(
      CASE
        WHEN TRY_CAST(power AS DOUBLE) = 0
        THEN dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) / CAST(2 AS DOUBLE)
        WHEN TRY_CAST(power AS DOUBLE) = 1
        THEN TRY_CAST(y_true AS DOUBLE) * COALESCE(dfmetrics_ln(dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))), 0) - TRY_CAST(y_true AS DOUBLE) + TRY_CAST(y_pred AS DOUBLE)
        WHEN TRY_CAST(power AS DOUBLE) = 2
        THEN dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE)) - dfmetrics_ln(dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))) - 1
        ELSE dfmetrics_div(
          COALESCE(
            POWER(
              CASE WHEN TRY_CAST(y_true AS DOUBLE) > 0 THEN TRY_CAST(y_true AS DOUBLE) END,
              2 - TRY_CAST(power AS DOUBLE)
            ),
            0
          ),
          (
            1 - TRY_CAST(power AS DOUBLE)
          ) * (
            2 - TRY_CAST(power AS DOUBLE)
          )
        ) + (
          dfmetrics_div(
            POWER(
              CASE WHEN TRY_CAST(y_pred AS DOUBLE) > 0 THEN TRY_CAST(y_pred AS DOUBLE) END,
              2 - TRY_CAST(power AS DOUBLE)
            ),
            2 - TRY_CAST(power AS DOUBLE)
          ) - dfmetrics_div(
            TRY_CAST(y_true AS DOUBLE) * POWER(
              CASE WHEN TRY_CAST(y_pred AS DOUBLE) > 0 THEN TRY_CAST(y_pred AS DOUBLE) END,
              1 - TRY_CAST(power AS DOUBLE)
            ),
            1 - TRY_CAST(power AS DOUBLE)
          )
        )
      END
    )
  END,
(y_true, y_pred, weight, power := 0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_power(power)
    THEN NULL
    WHEN dfmetrics_screen_as_tweedie_deviance(y_true, y_pred, weight, power)
    THEN CAST('NaN' AS DOUBLE)
    ELSE 2 * (
      dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN CASE
              WHEN TRY_CAST(power AS DOUBLE) = 0
              THEN dfmetrics_square(TRY_CAST(y_true AS DOUBLE) - TRY_CAST(y_pred AS DOUBLE)) / CAST(2 AS DOUBLE)
              WHEN TRY_CAST(power AS DOUBLE) = 1
              THEN TRY_CAST(y_true AS DOUBLE) * COALESCE(dfmetrics_ln(dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))), 0) - TRY_CAST(y_true AS DOUBLE) + TRY_CAST(y_pred AS DOUBLE)
              WHEN TRY_CAST(power AS DOUBLE) = 2
              THEN dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE)) - dfmetrics_ln(dfmetrics_div(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE))) - 1
              ELSE dfmetrics_div(
                COALESCE(
                  POWER(
                    CASE WHEN TRY_CAST(y_true AS DOUBLE) > 0 THEN TRY_CAST(y_true AS DOUBLE) END,
                    2 - TRY_CAST(power AS DOUBLE)
                  ),
                  0
                ),
                (
                  1 - TRY_CAST(power AS DOUBLE)
                ) * (
                  2 - TRY_CAST(power AS DOUBLE)
                )
              ) + (
                dfmetrics_div(
                  POWER(
                    CASE WHEN TRY_CAST(y_pred AS DOUBLE) > 0 THEN TRY_CAST(y_pred AS DOUBLE) END,
                    2 - TRY_CAST(power AS DOUBLE)
                  ),
                  2 - TRY_CAST(power AS DOUBLE)
                ) - dfmetrics_div(
                  TRY_CAST(y_true AS DOUBLE) * POWER(
                    CASE WHEN TRY_CAST(y_pred AS DOUBLE) > 0 THEN TRY_CAST(y_pred AS DOUBLE) END,
                    1 - TRY_CAST(power AS DOUBLE)
                  ),
                  1 - TRY_CAST(power AS DOUBLE)
                )
              )
            END * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum((
          TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
        ))
      )
    )
  END;
COMMENT ON MACRO tweedie_deviance IS 'Mean Tweedie deviance: MSE at power 0, Poisson deviance at 1 and gamma deviance at 2. At another power q it is 2 mean(max(y, 0)^(2-q) / ((1-q)(2-q)) - y p^(1-q) / (1-q) + p^(2-q) / (2-q)). Predictions p must be positive unless q is 0. Targets y must not be negative from q = 1, and must be positive from q = 2. There is no deviance between 0 and 1. [dfmetrics format 2]';

CREATE OR REPLACE MACRO pearson(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_explained_variance(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_pearson(y_true, y_pred)
    THEN LIST_TRANSFORM(
      [
        dfmetrics_div(
          COVAR_POP(TRY_CAST(y_true AS DOUBLE), TRY_CAST(y_pred AS DOUBLE)),
          SQRT(
            ABS(
              COVAR_POP(
                (
                  TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
                ),
                (
                  TRY_CAST(y_true AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
                )
              )
            )
          ) * SQRT(
            ABS(
              COVAR_POP(
                (
                  TRY_CAST(y_pred AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
                ),
                (
                  TRY_CAST(y_pred AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
                )
              )
            )
          )
        )
      ],
      LAMBDA dm_value : CASE
        WHEN dm_value BETWEEN -1 AND 1 OR ISNAN(dm_value) OR dm_value IS NULL
        THEN dm_value
        ELSE LEAST(GREATEST(dm_value, -1), 1)
      END
    )[1]
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_mae(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_mean(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END)
    )
    OR ISNAN(
      dfmetrics_mean(
        CASE
          WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    OR ISNAN(
      dfmetrics_mean(CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END)
    )
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_pearson(y_true, y_pred, weight)
    THEN LIST_TRANSFORM(
      [
        dfmetrics_div(
          dfmetrics_div(
            COVAR_POP(
              CASE
                WHEN TRY_CAST(weight AS DOUBLE) <> 0
                THEN TRY_CAST(weight AS DOUBLE) * TRY_CAST(y_true AS DOUBLE)
              END,
              CASE WHEN TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
            ) - dfmetrics_mean(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END) * COVAR_POP(
              CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
              CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
            ) - dfmetrics_div(
              COVAR_POP(
                CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
              ) * COVAR_POP(
                CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
              ),
              dfmetrics_mean(
                CASE
                  WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                  THEN TRY_CAST(weight AS DOUBLE)
                END
              )
            ),
            dfmetrics_mean(
              CASE
                WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                THEN TRY_CAST(weight AS DOUBLE)
              END
            )
          ),
          SQRT(
            ABS(
              dfmetrics_div(
                GREATEST(
                  COVAR_POP(
                    CASE
                      WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                      THEN TRY_CAST(weight AS DOUBLE) * TRY_CAST(y_true AS DOUBLE)
                    END,
                    CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
                  ) - dfmetrics_mean(CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END) * COVAR_POP(
                    CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                    CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
                  ) - dfmetrics_div(
                    COVAR_POP(
                      CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                      CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
                    ) * COVAR_POP(
                      CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                      CASE WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_true AS DOUBLE) END
                    ),
                    dfmetrics_mean(
                      CASE
                        WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                        THEN TRY_CAST(weight AS DOUBLE)
                      END
                    )
                  ),
                  0
                ),
                dfmetrics_mean(
                  CASE
                    WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                    THEN TRY_CAST(weight AS DOUBLE)
                  END
                )
              )
            )
          ) * SQRT(
            ABS(
              dfmetrics_div(
                GREATEST(
                  COVAR_POP(
                    CASE
                      WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                      THEN TRY_CAST(weight AS DOUBLE) * TRY_CAST(y_pred AS DOUBLE)
                    END,
                    CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
                  ) - dfmetrics_mean(CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END) * COVAR_POP(
                    CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                    CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
                  ) - dfmetrics_div(
                    COVAR_POP(
                      CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                      CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
                    ) * COVAR_POP(
                      CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(weight AS DOUBLE) END,
                      CASE WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0 THEN TRY_CAST(y_pred AS DOUBLE) END
                    ),
                    dfmetrics_mean(
                      CASE
                        WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                        THEN TRY_CAST(weight AS DOUBLE)
                      END
                    )
                  ),
                  0
                ),
                dfmetrics_mean(
                  CASE
                    WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
                    THEN TRY_CAST(weight AS DOUBLE)
                  END
                )
              )
            )
          )
        )
      ],
      LAMBDA dm_value : CASE
        WHEN dm_value BETWEEN -1 AND 1 OR ISNAN(dm_value) OR dm_value IS NULL
        THEN dm_value
        ELSE LEAST(GREATEST(dm_value, -1), 1)
      END
    )[1]
  END;
COMMENT ON MACRO pearson IS 'Pearson''s correlation: covariance(y_true, y_pred) / (sd(y_true) sd(y_pred)). NULL if either column is constant. [dfmetrics format 2]';

CREATE OR REPLACE MACRO spearman(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_explained_variance(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_spearman(y_true, y_pred)
    THEN LIST_TRANSFORM(
      [
        LIST_TRANSFORM(
          [
            main.LIST_SORT(
              LIST_TRANSFORM(
                [
                  main.LIST_SORT(
                    ARRAY_AGG({'key': TRY_CAST(y_true AS DOUBLE), 'other': TRY_CAST(y_pred AS DOUBLE)}) FILTER(WHERE
                      y_true IS NOT NULL AND y_pred IS NOT NULL),
                    'DESC',
                    'NULLS LAST'
                  )
                ],
                LAMBDA placed : FLATTEN(
                  LIST_TRANSFORM(
                    dfmetrics_blocks_0(placed, FALSE),
                    LAMBDA b : LIST_TRANSFORM(
                      RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(b['through'] AS BIGINT) + 1),
                      LAMBDA i : {'key': placed[i]['other'], 'other': (
                        b['above'] + b['through']
                      ) / 2e0}
                    )
                  )
                )
              )[1],
              'DESC',
              'NULLS LAST'
            )
          ],
          LAMBDA placed : FLATTEN(
            LIST_TRANSFORM(
              dfmetrics_blocks_0(placed, FALSE),
              LAMBDA b : LIST_TRANSFORM(
                RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(b['through'] AS BIGINT) + 1),
                LAMBDA i : {'key': placed[i]['other'], 'other': (
                  b['above'] + b['through']
                ) / 2e0}
              )
            )
          )
        )[1]
      ],
      LAMBDA classes : LIST_TRANSFORM(
        [
          dfmetrics_div(
            COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['key'] * c['other'])), 0e0) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) * (
              dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
            ) / CAST(4 AS DOUBLE),
            SQRT(
              ABS(
                ABS(
                  (
                    COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['key'] * c['key'])), 0e0) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) * (
                      dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
                    ) / CAST(4 AS DOUBLE)
                  ) * (
                    COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['other'] * c['other'])), 0e0) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) * (
                      dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
                    ) / CAST(4 AS DOUBLE)
                  )
                )
              )
            )
          )
        ],
        LAMBDA dm_value : CASE
          WHEN dm_value BETWEEN -1 AND 1 OR ISNAN(dm_value) OR dm_value IS NULL
          THEN dm_value
          ELSE LEAST(GREATEST(dm_value, -1), 1)
        END
      )[1]
    )[1]
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_max_error(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_spearman(y_true, y_pred, weight)
    THEN LIST_TRANSFORM(
      [
        LIST_TRANSFORM(
          [
            main.LIST_SORT(
              LIST_TRANSFORM(
                [
                  main.LIST_SORT(
                    ARRAY_AGG(
                      {'key': TRY_CAST(y_true AS DOUBLE), 'other': TRY_CAST(y_pred AS DOUBLE), 'sum_1': CAST(TRY_CAST(weight AS DOUBLE) AS DOUBLE)}
                    ) FILTER(WHERE
                      y_true IS NOT NULL AND y_pred IS NOT NULL AND weight IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0),
                    'DESC',
                    'NULLS LAST'
                  )
                ],
                LAMBDA placed : FLATTEN(
                  LIST_TRANSFORM(
                    dfmetrics_blocks_1(placed, FALSE),
                    LAMBDA b : LIST_TRANSFORM(
                      RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(b['through'] AS BIGINT) + 1),
                      LAMBDA i : {'key': placed[i]['other'], 'other': (
                        b['above_1'] + b['through_1']
                      ) / 2e0, 'sum_1': placed[i]['sum_1']}
                    )
                  )
                )
              )[1],
              'DESC',
              'NULLS LAST'
            )
          ],
          LAMBDA placed : FLATTEN(
            LIST_TRANSFORM(
              dfmetrics_blocks_1(placed, FALSE),
              LAMBDA b : LIST_TRANSFORM(
                RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(b['through'] AS BIGINT) + 1),
                LAMBDA i : {'key': placed[i]['other'], 'other': (
                  b['above_1'] + b['through_1']
                ) / 2e0, 'sum_1': placed[i]['sum_1']}
              )
            )
          )
        )[1]
      ],
      LAMBDA classes : LIST_TRANSFORM(
        [
          dfmetrics_div(
            COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['sum_1'] * c['key'] * c['other'])), 0e0) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['sum_1'])), 0e0) * (
              dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['sum_1'])), 0e0))
            ) / CAST(4 AS DOUBLE),
            SQRT(
              ABS(
                ABS(
                  (
                    COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['sum_1'] * c['key'] * c['key'])), 0e0) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['sum_1'])), 0e0) * (
                      dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['sum_1'])), 0e0))
                    ) / CAST(4 AS DOUBLE)
                  ) * (
                    COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['sum_1'] * c['other'] * c['other'])), 0e0) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['sum_1'])), 0e0) * (
                      dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['sum_1'])), 0e0))
                    ) / CAST(4 AS DOUBLE)
                  )
                )
              )
            )
          )
        ],
        LAMBDA dm_value : CASE
          WHEN dm_value BETWEEN -1 AND 1 OR ISNAN(dm_value) OR dm_value IS NULL
          THEN dm_value
          ELSE LEAST(GREATEST(dm_value, -1), 1)
        END
      )[1]
    )[1]
  END;
COMMENT ON MACRO spearman IS 'Spearman''s correlation: Pearson''s, of the ranks. Tied values share their mean rank. NULL if either column is constant. [dfmetrics format 2]';
