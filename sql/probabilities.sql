-- dfmetrics: probabilities metrics as DuckDB macros. Load them with `.read probabilities.sql`.
-- Generated from the formulas in the Python package: do not edit.

CREATE OR REPLACE MACRO "dfmetrics: put the schema of these macros on search_path"(x := NULL, y := NULL) AS
  TYPEOF(x) IS NULL;
COMMENT ON MACRO "dfmetrics: put the schema of these macros on search_path" IS 'False. Its name is advice for when it is not found. Two aggregates in it rule out OVER. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_mean(x) AS
  AVG(x);
COMMENT ON MACRO dfmetrics_mean IS 'The mean of a group''s values. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_is_nested(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), '.*]|(STRUCT|MAP).*')
  );
COMMENT ON MACRO dfmetrics_is_nested IS 'Whether a type is a list or a struct. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_is_vector(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), '([A-Z]*INT(EGER)?|DOUBLE|FLOAT|DECIMAL[(0-9,)]*|BOOLEAN|"NULL")[[][0-9]*]')
  );
COMMENT ON MACRO dfmetrics_is_vector IS 'Whether a type is a list or an array of numbers. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_list_ahead(items, place) AS
  LIST_TRANSFORM(
    [{'items': items, 'place': CAST(place AS BIGINT)}],
    LAMBDA r : CASE
      WHEN r['place'] IS NOT NULL
      THEN LENGTH(
        LIST_FILTER(r['items'], LAMBDA x, i : x > r['items'][r['place']] OR x = r['items'][r['place']] AND i > r['place'])
      )
    END
  )[1];
COMMENT ON MACRO dfmetrics_list_ahead IS 'How many elements rank above the one at a place. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_position(x, labels) AS
  CASE
    WHEN (
      NOT CAN_CAST_IMPLICITLY(x, 0e0) AND TYPEOF(x) <> 'BOOLEAN'
    )
    AND (
      NOT CAN_CAST_IMPLICITLY(labels[1], 0e0) AND TYPEOF(labels[1]) <> 'BOOLEAN'
    )
    THEN CAST(LIST_POSITION(
      LIST_TRANSFORM(labels, LAMBDA dm_item, dm_index : (
        CAST(dm_item AS TEXT) COLLATE C
      )),
      (
        CAST(x AS TEXT) COLLATE C
      )
    ) AS DOUBLE)
    WHEN (
      NOT CAN_CAST_IMPLICITLY(x, 0e0) AND TYPEOF(x) <> 'BOOLEAN'
    )
    OR (
      NOT CAN_CAST_IMPLICITLY(labels[1], 0e0) AND TYPEOF(labels[1]) <> 'BOOLEAN'
    )
    THEN CAST(LIST_POSITION(
      CASE
        WHEN (
          REGEXP_FULL_MATCH(TYPEOF(labels[1]), 'DOUBLE|FLOAT|DECIMAL.*')
        )
        THEN LIST_TRANSFORM(
          labels,
          LAMBDA dm_item, dm_index : CASE
            WHEN TRY_CAST(dm_item AS DOUBLE) = FLOOR(TRY_CAST(dm_item AS DOUBLE))
            AND ABS(TRY_CAST(dm_item AS DOUBLE)) < 9e+18
            THEN (
              CAST(TRY_CAST(dm_item AS INT128) AS TEXT) COLLATE C
            )
            ELSE (
              CAST(dm_item AS TEXT) COLLATE C
            )
          END
        )
        ELSE LIST_TRANSFORM(
          labels,
          LAMBDA dm_item, dm_index : CASE LOWER((
              CAST(dm_item AS TEXT) COLLATE C
            ))
            WHEN 'true'
            THEN '1'
            WHEN 'false'
            THEN '0'
            ELSE REGEXP_REPLACE((
              CAST(dm_item AS TEXT) COLLATE C
            ), '[.]0+$', '')
          END
        )
      END,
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
      END
    ) AS DOUBLE)
    ELSE CAST(LIST_POSITION(LIST_TRANSFORM(labels, LAMBDA dm_item, dm_index : TRY_CAST(dm_item AS INT128)), TRY_CAST(x AS INT128)) AS DOUBLE)
  END;
COMMENT ON MACRO dfmetrics_position IS 'Where a label stands in a list of them, from 1. NULL if it is not there. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_blocks_2(sorted_entries, sparse) AS
  LIST_TRANSFORM(
    [sorted_entries],
    LAMBDA entries : LIST_TRANSFORM(
      [dfmetrics_ends(LIST_TRANSFORM(entries, LAMBDA r : r['key']))],
      LAMBDA ends : LIST_TRANSFORM(
        [dfmetrics_cumsum(LIST_TRANSFORM(entries, LAMBDA r : CAST(r['sum_2'] AS DOUBLE)))],
        LAMBDA sum_2 : LIST_TRANSFORM(
          [dfmetrics_cumsum(LIST_TRANSFORM(entries, LAMBDA r : CAST(r['sum_1'] AS DOUBLE)))],
          LAMBDA sum_1 : LIST_TRANSFORM(
            LIST_FILTER(
              RANGE(1, LENGTH(ends)),
              LAMBDA b : NOT sparse OR sum_1[ends[b + 1] + 1] > sum_1[ends[b] + 1] OR b = LENGTH(ends) - 1
            ),
            LAMBDA b : {'key': entries[ends[b + 1]]['key'], 'above': CAST(ends[b] AS DOUBLE), 'through': CAST(ends[b + 1] AS DOUBLE), 'above_1': sum_1[ends[b] + 1], 'through_1': sum_1[ends[b + 1] + 1], 'above_2': sum_2[ends[b] + 1], 'through_2': sum_2[ends[b + 1] + 1]}
          )
        )[1]
      )[1]
    )[1]
  )[1];
COMMENT ON MACRO dfmetrics_blocks_2 IS 'The ties of a sorted list, with 2 running sums before and after each. If sparse, only those that add to the first sum, and the last. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_blocks_counted(sorted_entries) AS
  LIST_TRANSFORM(
    [sorted_entries],
    LAMBDA entries : LIST_TRANSFORM(
      [LIST_TRANSFORM(entries, LAMBDA r : r['key'])],
      LAMBDA ties : LIST_TRANSFORM(
        [LIST_TRANSFORM(entries, LAMBDA r : CAST(r['sum_1'] AS BOOLEAN))],
        LAMBDA marked : LIST_TRANSFORM(
          [dfmetrics_ends(ties)],
          LAMBDA ends : LIST_TRANSFORM(
            [dfmetrics_ends(LIST_WHERE(ties, marked))],
            LAMBDA own : LIST_TRANSFORM(
              LIST_FILTER(RANGE(1, LENGTH(ends)), LAMBDA b : marked[ends[b] + 1] OR b = LENGTH(ends) - 1),
              LAMBDA b, i : {'key': entries[ends[b + 1]]['key'], 'above': CAST(ends[b] AS DOUBLE), 'through': CAST(ends[b + 1] AS DOUBLE), 'above_1': CAST(own[i] AS DOUBLE), 'through_1': CAST(COALESCE(own[i + 1], own[i]) AS DOUBLE)}
            )
          )[1]
        )[1]
      )[1]
    )[1]
  )[1];
COMMENT ON MACRO dfmetrics_blocks_counted IS 'The ties of a sorted list that start with a marked entry, and the last, with the count of such entries before and after each. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_must_hold_lists_or(x, name, used) AS
  CASE
    WHEN NOT dfmetrics_is_vector(ANY_VALUE(x)) AND dfmetrics_any(used)
    THEN ERROR('dfmetrics: ' || name || ' must hold lists or arrays of numbers; gather or cast them first')
  END;
COMMENT ON MACRO dfmetrics_must_hold_lists_or IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_hold_one_label(x, name, used, pos_label) AS
  CASE
    WHEN pos_label IS NOT NULL AND dfmetrics_is_nested(ANY_VALUE(x)) AND dfmetrics_any(used)
    THEN ERROR('dfmetrics: ' || name || ' must hold one label in each row, not a list or a struct; unnest it')
  END,
(x, name, used) AS
  CASE
    WHEN dfmetrics_is_nested(ANY_VALUE(x)) AND dfmetrics_any(used)
    THEN ERROR('dfmetrics: ' || name || ' must hold one label in each row, not a list or a struct; unnest it')
  END;
COMMENT ON MACRO dfmetrics_must_hold_one_label IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_hold_class_labels(x, name, used, pos_label) AS
  CASE
    WHEN pos_label IS NOT NULL
    AND dfmetrics_is_float(ANY_VALUE(x))
    AND dfmetrics_any(
      (
        TRY_CAST(x AS DOUBLE) <> FLOOR(TRY_CAST(x AS DOUBLE))
        OR ABS(TRY_CAST(x AS DOUBLE)) > 4.611686018427388e+18
      )
      AND NOT ISNAN(TRY_CAST(x AS DOUBLE))
      AND used
    )
    THEN ERROR('dfmetrics: ' || name || ' must hold class labels, not fractions; threshold or round it first')
  END,
(x, name, used) AS
  CASE
    WHEN dfmetrics_is_float(ANY_VALUE(x))
    AND dfmetrics_any(
      (
        TRY_CAST(x AS DOUBLE) <> FLOOR(TRY_CAST(x AS DOUBLE))
        OR ABS(TRY_CAST(x AS DOUBLE)) > 4.611686018427388e+18
      )
      AND NOT ISNAN(TRY_CAST(x AS DOUBLE))
      AND used
    )
    THEN ERROR('dfmetrics: ' || name || ' must hold class labels, not fractions; threshold or round it first')
  END;
COMMENT ON MACRO dfmetrics_must_hold_class_labels IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_labels(labels) AS
  CASE
    WHEN CAST(LENGTH(labels) AS DOUBLE) = 0
    OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_labels IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_hold_probabilities_in(x, name, used) AS
  CASE
    WHEN dfmetrics_any(
      CASE
        WHEN (
          LIST_MIN(CAST(x AS DOUBLE[])) < 0
          OR LIST_MAX(CAST(x AS DOUBLE[])) > 1
          AND NOT ISNAN(CAST(LIST_SUM(CAST(x AS DOUBLE[])) AS DOUBLE))
        )
        AND used
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: ' || name || ' must hold probabilities in [0, 1]; apply a softmax to logits')
  END;
COMMENT ON MACRO dfmetrics_must_hold_probabilities_in IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_sum_to_1(x, name, used) AS
  CASE
    WHEN dfmetrics_any(
      CASE
        WHEN ABS(CAST(LIST_SUM(CAST(x AS DOUBLE[])) AS DOUBLE) - 1) > 0.050000001e0
        AND NOT ISNAN(CAST(LIST_SUM(CAST(x AS DOUBLE[])) AS DOUBLE))
        AND used
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: ' || name || ' must sum to 1 in each row; apply a softmax, or divide by the sum')
  END;
COMMENT ON MACRO dfmetrics_must_sum_to_1 IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_multiclass_log_loss(y_true, y_proba) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_proba)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_proba, 'y_proba', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN dfmetrics_must_hold_probabilities_in(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN CASE
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END IS NULL
        AND NOT (
          dfmetrics_is_float(y_true) AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: y_true must be in labels, or else an index into y_proba; list the classes in labels')
    WHEN dfmetrics_must_sum_to_1(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_proba AS DOUBLE[])) AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
  END,
(y_true, y_proba, labels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_proba)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_proba, 'y_proba', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN dfmetrics_must_hold_probabilities_in(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN (
      CAST(LENGTH(labels) AS DOUBLE) = 0
      OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    )
    AND dfmetrics_any(
      CASE
        WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    WHEN dfmetrics_must_have_the_length_2(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE),
      labels
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END IS NULL
        AND NOT (
          dfmetrics_is_float(y_true) AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: y_true must be in labels, or else an index into y_proba; list the classes in labels')
    WHEN dfmetrics_must_sum_to_1(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_proba AS DOUBLE[])) AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
  END,
(y_true, y_proba, weight, labels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_proba)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_proba, 'y_proba', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_must_hold_probabilities_in(
      y_proba,
      'y_proba',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN (
      CAST(LENGTH(labels) AS DOUBLE) = 0
      OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    )
    AND dfmetrics_any(
      CASE
        WHEN y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    WHEN dfmetrics_must_have_the_length_2(
      y_proba,
      'y_proba',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0,
      labels
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END IS NULL
        AND NOT (
          dfmetrics_is_float(y_true) AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: y_true must be in labels, or else an index into y_proba; list the classes in labels')
    WHEN dfmetrics_must_sum_to_1(
      y_proba,
      'y_proba',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_proba AS DOUBLE[])) AS DOUBLE))
          OR dfmetrics_is_float(weight)
          AND ISNAN(TRY_CAST(weight AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_multiclass_log_loss IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_have_the_length_2(x, name, used, labels) AS
  CASE
    WHEN dfmetrics_any(CAST(LENGTH(x) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE) AND used)
    THEN ERROR('dfmetrics: ' || name || ' must have the length of labels')
  END;
COMMENT ON MACRO dfmetrics_must_have_the_length_2 IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_k(k) AS
  CASE
    WHEN k IS NULL
    THEN ERROR('dfmetrics: k must be a number')
    WHEN dfmetrics_is_text(k)
    THEN ERROR('dfmetrics: k must be a number')
    WHEN TRY_CAST(k AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(k AS DOUBLE) >= 1
      AND TRY_CAST(k AS DOUBLE) < 9007199254740992.0e0
      AND TRY_CAST(k AS DOUBLE) = FLOOR(TRY_CAST(k AS DOUBLE))
    )
    THEN ERROR('dfmetrics: k must be a whole number of 1 or more')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_k IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_top_k_accuracy(y_true, y_proba) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_proba)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_proba, 'y_proba', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN dfmetrics_must_hold_probabilities_in(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN CASE
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END IS NULL
        AND NOT (
          dfmetrics_is_float(y_true) AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: y_true must be in labels, or else an index into y_proba; list the classes in labels')
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_proba AS DOUBLE[])) AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
  END,
(y_true, y_proba, labels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_proba)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_proba, 'y_proba', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN dfmetrics_must_hold_probabilities_in(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN (
      CAST(LENGTH(labels) AS DOUBLE) = 0
      OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    )
    AND dfmetrics_any(
      CASE
        WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    WHEN dfmetrics_must_have_the_length_2(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE),
      labels
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END IS NULL
        AND NOT (
          dfmetrics_is_float(y_true) AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: y_true must be in labels, or else an index into y_proba; list the classes in labels')
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_proba AS DOUBLE[])) AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
  END,
(y_true, y_proba, weight, labels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_proba)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_proba, 'y_proba', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_must_hold_probabilities_in(
      y_proba,
      'y_proba',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN (
      CAST(LENGTH(labels) AS DOUBLE) = 0
      OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    )
    AND dfmetrics_any(
      CASE
        WHEN y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    WHEN dfmetrics_must_have_the_length_2(
      y_proba,
      'y_proba',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0,
      labels
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END IS NULL
        AND NOT (
          dfmetrics_is_float(y_true) AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: y_true must be in labels, or else an index into y_proba; list the classes in labels')
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_proba AS DOUBLE[])) AS DOUBLE))
          OR dfmetrics_is_float(weight)
          AND ISNAN(TRY_CAST(weight AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_top_k_accuracy IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_defined_as_roc_auc_ovr(y_true, y_proba) AS
  dfmetrics_min(
    CASE
      WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      THEN CASE
        WHEN CASE
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END <= CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CASE
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END
      END
    END
  ) <> dfmetrics_max(
    CASE
      WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      THEN CASE
        WHEN CASE
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END <= CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CASE
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END
      END
    END
  ),
(y_true, y_proba, labels) AS
  dfmetrics_min(
    CASE
      WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      THEN CASE
        WHEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END <= CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END
      END
    END
  ) <> dfmetrics_max(
    CASE
      WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      THEN CASE
        WHEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END <= CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END
      END
    END
  ),
(y_true, y_proba, weight, labels) AS
  dfmetrics_min(
    CASE
      WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
      THEN CASE
        WHEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END <= CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END
      END
    END
  ) <> dfmetrics_max(
    CASE
      WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
      THEN CASE
        WHEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END <= CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END
      END
    END
  );
COMMENT ON MACRO dfmetrics_defined_as_roc_auc_ovr IS 'Whether the metric is defined for a group. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_roc_auc_ovr(y_true, y_proba) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_proba)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_proba, 'y_proba', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN dfmetrics_must_hold_probabilities_in(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN CASE
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END IS NULL
        AND NOT (
          dfmetrics_is_float(y_true) AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: y_true must be in labels, or else an index into y_proba; list the classes in labels')
    WHEN dfmetrics_min(
      CASE
        WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CAST(LENGTH(y_proba) AS DOUBLE)
      END
    ) <> dfmetrics_max(
      CASE
        WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CAST(LENGTH(y_proba) AS DOUBLE)
      END
    )
    THEN ERROR('dfmetrics: y_proba must have one length in every row; pad it')
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_proba AS DOUBLE[])) AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
  END,
(y_true, y_proba, labels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_proba)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_proba, 'y_proba', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN dfmetrics_must_hold_probabilities_in(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
    )
    THEN NULL
    WHEN (
      CAST(LENGTH(labels) AS DOUBLE) = 0
      OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    )
    AND dfmetrics_any(
      CASE
        WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    WHEN dfmetrics_must_have_the_length_2(
      y_proba,
      'y_proba',
      y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE),
      labels
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END IS NULL
        AND NOT (
          dfmetrics_is_float(y_true) AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: y_true must be in labels, or else an index into y_proba; list the classes in labels')
    WHEN dfmetrics_min(
      CASE
        WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CAST(LENGTH(y_proba) AS DOUBLE)
      END
    ) <> dfmetrics_max(
      CASE
        WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CAST(LENGTH(y_proba) AS DOUBLE)
      END
    )
    THEN ERROR('dfmetrics: y_proba must have one length in every row; pad it')
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_proba AS DOUBLE[])) AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN TRUE
      END
    )
  END,
(y_true, y_proba, weight, labels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_proba)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_lists_or(y_proba, 'y_proba', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_must_hold_probabilities_in(
      y_proba,
      'y_proba',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
    THEN NULL
    WHEN (
      CAST(LENGTH(labels) AS DOUBLE) = 0
      OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    )
    AND dfmetrics_any(
      CASE
        WHEN y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    WHEN dfmetrics_must_have_the_length_2(
      y_proba,
      'y_proba',
      y_true IS NOT NULL
      AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
      AND TRY_CAST(weight AS DOUBLE) <> 0,
      labels
    )
    THEN NULL
    WHEN dfmetrics_any(
      CASE
        WHEN CASE
          WHEN labels IS NOT NULL
          THEN dfmetrics_position(y_true, labels)
          WHEN NOT dfmetrics_is_text(y_true)
          AND TRY_CAST(y_true AS DOUBLE) >= 0
          AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
          THEN TRY_CAST(y_true AS DOUBLE) + 1
        END IS NULL
        AND NOT (
          dfmetrics_is_float(y_true) AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
    THEN ERROR('dfmetrics: y_true must be in labels, or else an index into y_proba; list the classes in labels')
    WHEN dfmetrics_min(
      CASE
        WHEN y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN CAST(LENGTH(y_proba) AS DOUBLE)
      END
    ) <> dfmetrics_max(
      CASE
        WHEN y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN CAST(LENGTH(y_proba) AS DOUBLE)
      END
    )
    THEN ERROR('dfmetrics: y_proba must have one length in every row; pad it')
    ELSE dfmetrics_any(
      CASE
        WHEN (
          dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          OR ISNAN(CAST(LIST_SUM(CAST(y_proba AS DOUBLE[])) AS DOUBLE))
          OR dfmetrics_is_float(weight)
          AND ISNAN(TRY_CAST(weight AS DOUBLE))
        )
        AND y_true IS NOT NULL
        AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN TRUE
      END
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_roc_auc_ovr IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO multiclass_log_loss(y_true, y_proba) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_proba))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_proba must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_screen_as_multiclass_log_loss(y_true, y_proba)
    THEN CAST('NaN' AS DOUBLE)
    ELSE -dfmetrics_mean(
      CASE
        WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN LN(
          LIST_TRANSFORM(
            [
              CAST(y_proba AS DOUBLE[])[CAST(CASE
                WHEN CASE
                  WHEN NOT dfmetrics_is_text(y_true)
                  AND TRY_CAST(y_true AS DOUBLE) >= 0
                  AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                  AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                  THEN TRY_CAST(y_true AS DOUBLE) + 1
                END <= CAST(LENGTH(y_proba) AS DOUBLE)
                THEN CASE
                  WHEN NOT dfmetrics_is_text(y_true)
                  AND TRY_CAST(y_true AS DOUBLE) >= 0
                  AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                  AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                  THEN TRY_CAST(y_true AS DOUBLE) + 1
                END
              END AS BIGINT)]
            ],
            LAMBDA dm_value : CASE
              WHEN dm_value BETWEEN 2.220446049250313e-16 AND 0.9999999999999998e0 OR ISNAN(dm_value) OR dm_value IS NULL
              THEN dm_value
              ELSE LEAST(GREATEST(dm_value, 2.220446049250313e-16), 0.9999999999999998e0)
            END
          )[1]
        )
      END
    )
  END,
(y_true, y_proba, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_proba))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_proba must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_multiclass_log_loss(y_true, y_proba, labels)
    THEN CAST('NaN' AS DOUBLE)
    ELSE -dfmetrics_mean(
      CASE
        WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN LN(
          LIST_TRANSFORM(
            [
              CAST(y_proba AS DOUBLE[])[CAST(CASE
                WHEN CASE
                  WHEN labels IS NOT NULL
                  THEN dfmetrics_position(y_true, labels)
                  WHEN NOT dfmetrics_is_text(y_true)
                  AND TRY_CAST(y_true AS DOUBLE) >= 0
                  AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                  AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                  THEN TRY_CAST(y_true AS DOUBLE) + 1
                END <= CAST(LENGTH(y_proba) AS DOUBLE)
                THEN CASE
                  WHEN labels IS NOT NULL
                  THEN dfmetrics_position(y_true, labels)
                  WHEN NOT dfmetrics_is_text(y_true)
                  AND TRY_CAST(y_true AS DOUBLE) >= 0
                  AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                  AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                  THEN TRY_CAST(y_true AS DOUBLE) + 1
                END
              END AS BIGINT)]
            ],
            LAMBDA dm_value : CASE
              WHEN dm_value BETWEEN 2.220446049250313e-16 AND 0.9999999999999998e0 OR ISNAN(dm_value) OR dm_value IS NULL
              THEN dm_value
              ELSE LEAST(GREATEST(dm_value, 2.220446049250313e-16), 0.9999999999999998e0)
            END
          )[1]
        )
      END
    )
  END,
(y_true, y_proba, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_proba))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_proba must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_multiclass_log_loss(y_true, y_proba, weight, labels)
    THEN CAST('NaN' AS DOUBLE)
    ELSE -(
      dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
            AND TRY_CAST(weight AS DOUBLE) <> 0
            THEN LN(
              LIST_TRANSFORM(
                [
                  CAST(y_proba AS DOUBLE[])[CAST(CASE
                    WHEN CASE
                      WHEN labels IS NOT NULL
                      THEN dfmetrics_position(y_true, labels)
                      WHEN NOT dfmetrics_is_text(y_true)
                      AND TRY_CAST(y_true AS DOUBLE) >= 0
                      AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                      AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                      THEN TRY_CAST(y_true AS DOUBLE) + 1
                    END <= CAST(LENGTH(y_proba) AS DOUBLE)
                    THEN CASE
                      WHEN labels IS NOT NULL
                      THEN dfmetrics_position(y_true, labels)
                      WHEN NOT dfmetrics_is_text(y_true)
                      AND TRY_CAST(y_true AS DOUBLE) >= 0
                      AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                      AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                      THEN TRY_CAST(y_true AS DOUBLE) + 1
                    END
                  END AS BIGINT)]
                ],
                LAMBDA dm_value : CASE
                  WHEN dm_value BETWEEN 2.220446049250313e-16 AND 0.9999999999999998e0 OR ISNAN(dm_value) OR dm_value IS NULL
                  THEN dm_value
                  ELSE LEAST(GREATEST(dm_value, 2.220446049250313e-16), 0.9999999999999998e0)
                END
              )[1]
            ) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum(
          CASE
            WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
            THEN TRY_CAST(weight AS DOUBLE)
          END
        )
      )
    )
  END;
COMMENT ON MACRO multiclass_log_loss IS 'Cross-entropy: -mean(ln(probability given to the true class)), clipped as in log_loss. labels names the classes in the order of the list, which scikit-learn would sort. Without it, y_true is an index into the list, from 0. Each list must sum to 1, within 0.05. [dfmetrics format 2]';

CREATE OR REPLACE MACRO top_k_accuracy(y_true, y_proba, k := 2) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_proba))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_proba must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_k(k)
    THEN NULL
    WHEN dfmetrics_screen_as_top_k_accuracy(y_true, y_proba)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      CASE
        WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CAST(dfmetrics_list_ahead(
          CAST(y_proba AS DOUBLE[]),
          CASE
            WHEN CASE
              WHEN NOT dfmetrics_is_text(y_true)
              AND TRY_CAST(y_true AS DOUBLE) >= 0
              AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
              AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
              THEN TRY_CAST(y_true AS DOUBLE) + 1
            END <= CAST(LENGTH(y_proba) AS DOUBLE)
            THEN CASE
              WHEN NOT dfmetrics_is_text(y_true)
              AND TRY_CAST(y_true AS DOUBLE) >= 0
              AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
              AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
              THEN TRY_CAST(y_true AS DOUBLE) + 1
            END
          END
        ) < TRY_CAST(k AS DOUBLE) AS DOUBLE)
      END
    )
  END,
(y_true, y_proba, labels, k := 2) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_proba))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_proba must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_k(k)
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_top_k_accuracy(y_true, y_proba, labels)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      CASE
        WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
        THEN CAST(dfmetrics_list_ahead(
          CAST(y_proba AS DOUBLE[]),
          CASE
            WHEN CASE
              WHEN labels IS NOT NULL
              THEN dfmetrics_position(y_true, labels)
              WHEN NOT dfmetrics_is_text(y_true)
              AND TRY_CAST(y_true AS DOUBLE) >= 0
              AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
              AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
              THEN TRY_CAST(y_true AS DOUBLE) + 1
            END <= CAST(LENGTH(y_proba) AS DOUBLE)
            THEN CASE
              WHEN labels IS NOT NULL
              THEN dfmetrics_position(y_true, labels)
              WHEN NOT dfmetrics_is_text(y_true)
              AND TRY_CAST(y_true AS DOUBLE) >= 0
              AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
              AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
              THEN TRY_CAST(y_true AS DOUBLE) + 1
            END
          END
        ) < TRY_CAST(k AS DOUBLE) AS DOUBLE)
      END
    )
  END,
(y_true, y_proba, weight, labels := NULL, k := 2) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_proba))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_proba must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_k(k)
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_top_k_accuracy(y_true, y_proba, weight, labels)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
          AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN CAST(dfmetrics_list_ahead(
            CAST(y_proba AS DOUBLE[]),
            CASE
              WHEN CASE
                WHEN labels IS NOT NULL
                THEN dfmetrics_position(y_true, labels)
                WHEN NOT dfmetrics_is_text(y_true)
                AND TRY_CAST(y_true AS DOUBLE) >= 0
                AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                THEN TRY_CAST(y_true AS DOUBLE) + 1
              END <= CAST(LENGTH(y_proba) AS DOUBLE)
              THEN CASE
                WHEN labels IS NOT NULL
                THEN dfmetrics_position(y_true, labels)
                WHEN NOT dfmetrics_is_text(y_true)
                AND TRY_CAST(y_true AS DOUBLE) >= 0
                AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                THEN TRY_CAST(y_true AS DOUBLE) + 1
              END
            END
          ) < TRY_CAST(k AS DOUBLE) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO top_k_accuracy IS 'Share of rows whose true class is among the k most probable. Of tied classes the later in the list ranks first, as in scikit-learn. labels is as in multiclass_log_loss. [dfmetrics format 2]';

CREATE OR REPLACE MACRO roc_auc_ovr(y_true, y_proba) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_proba))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_proba must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc_ovr(y_true, y_proba)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_roc_auc_ovr(y_true, y_proba)
    THEN LIST_TRANSFORM(
      [
        LIST_TRANSFORM(
          [
            ARRAY_AGG(
              {'items': CAST(y_proba AS DOUBLE[]), 'input_1': CASE
                WHEN CASE
                  WHEN NOT dfmetrics_is_text(y_true)
                  AND TRY_CAST(y_true AS DOUBLE) >= 0
                  AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                  AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                  THEN TRY_CAST(y_true AS DOUBLE) + 1
                END <= CAST(LENGTH(y_proba) AS DOUBLE)
                THEN CASE
                  WHEN NOT dfmetrics_is_text(y_true)
                  AND TRY_CAST(y_true AS DOUBLE) >= 0
                  AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                  AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                  THEN TRY_CAST(y_true AS DOUBLE) + 1
                END
              END}
            ) FILTER(WHERE
              y_true IS NOT NULL
              AND y_proba IS NOT NULL
              AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE))
          ],
          LAMBDA used : LIST_TRANSFORM(
            RANGE(1, LENGTH(used[1]['items']) + 1),
            LAMBDA part : LIST_TRANSFORM(
              [
                dfmetrics_blocks_counted(
                  main.LIST_SORT(
                    LIST_TRANSFORM(used, LAMBDA r : {'key': r['items'][part], 'sum_1': r['input_1'] = part}),
                    'DESC',
                    'NULLS LAST'
                  )
                )
              ],
              LAMBDA blocks : {'total_1': COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    blocks,
                    LAMBDA b : CASE
                      WHEN b['through_1'] - b['above_1'] > 0
                      THEN dfmetrics_div(b['through_1'] - b['above_1'], blocks[-1]['through_1']) * (
                        1 - dfmetrics_div(
                          (
                            b['through'] - b['through_1'] + (
                              b['above'] - b['above_1']
                            )
                          ) * 0.5e0,
                          blocks[-1]['through'] - blocks[-1]['through_1']
                        )
                      )
                    END
                  )
                ),
                0e0
              ), 'total_2': COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    blocks,
                    LAMBDA b : CASE
                      WHEN b['through_1'] - b['above_1'] > 0
                      THEN dfmetrics_div(b['through_1'] - b['above_1'], blocks[-1]['through_1'])
                    END
                  )
                ),
                0e0
              )}
            )[1]
          )
        )[1]
      ],
      LAMBDA parts : dfmetrics_div(
        COALESCE(LIST_SUM(LIST_TRANSFORM(parts, LAMBDA p : p['total_1'])), 0e0),
        COALESCE(LIST_SUM(LIST_TRANSFORM(parts, LAMBDA p : p['total_2'])), 0e0)
      )
    )[1]
  END,
(y_true, y_proba, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_proba))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_proba must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc_ovr(y_true, y_proba, labels)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_roc_auc_ovr(y_true, y_proba, labels)
    THEN LIST_TRANSFORM(
      [
        LIST_TRANSFORM(
          [
            ARRAY_AGG(
              {'items': CAST(y_proba AS DOUBLE[]), 'input_1': CASE
                WHEN CASE
                  WHEN labels IS NOT NULL
                  THEN dfmetrics_position(y_true, labels)
                  WHEN NOT dfmetrics_is_text(y_true)
                  AND TRY_CAST(y_true AS DOUBLE) >= 0
                  AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                  AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                  THEN TRY_CAST(y_true AS DOUBLE) + 1
                END <= CAST(LENGTH(y_proba) AS DOUBLE)
                THEN CASE
                  WHEN labels IS NOT NULL
                  THEN dfmetrics_position(y_true, labels)
                  WHEN NOT dfmetrics_is_text(y_true)
                  AND TRY_CAST(y_true AS DOUBLE) >= 0
                  AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                  AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                  THEN TRY_CAST(y_true AS DOUBLE) + 1
                END
              END}
            ) FILTER(WHERE
              y_true IS NOT NULL
              AND y_proba IS NOT NULL
              AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE))
          ],
          LAMBDA used : LIST_TRANSFORM(
            RANGE(1, LENGTH(used[1]['items']) + 1),
            LAMBDA part : LIST_TRANSFORM(
              [
                dfmetrics_blocks_counted(
                  main.LIST_SORT(
                    LIST_TRANSFORM(used, LAMBDA r : {'key': r['items'][part], 'sum_1': r['input_1'] = part}),
                    'DESC',
                    'NULLS LAST'
                  )
                )
              ],
              LAMBDA blocks : {'total_1': COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    blocks,
                    LAMBDA b : CASE
                      WHEN b['through_1'] - b['above_1'] > 0
                      THEN dfmetrics_div(b['through_1'] - b['above_1'], blocks[-1]['through_1']) * (
                        1 - dfmetrics_div(
                          (
                            b['through'] - b['through_1'] + (
                              b['above'] - b['above_1']
                            )
                          ) * 0.5e0,
                          blocks[-1]['through'] - blocks[-1]['through_1']
                        )
                      )
                    END
                  )
                ),
                0e0
              ), 'total_2': COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    blocks,
                    LAMBDA b : CASE
                      WHEN b['through_1'] - b['above_1'] > 0
                      THEN dfmetrics_div(b['through_1'] - b['above_1'], blocks[-1]['through_1'])
                    END
                  )
                ),
                0e0
              )}
            )[1]
          )
        )[1]
      ],
      LAMBDA parts : dfmetrics_div(
        COALESCE(LIST_SUM(LIST_TRANSFORM(parts, LAMBDA p : p['total_1'])), 0e0),
        COALESCE(LIST_SUM(LIST_TRANSFORM(parts, LAMBDA p : p['total_2'])), 0e0)
      )
    )[1]
  END,
(y_true, y_proba, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ANY_VALUE(y_proba))), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: y_proba must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc_ovr(y_true, y_proba, weight, labels)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_roc_auc_ovr(y_true, y_proba, weight, labels)
    THEN LIST_TRANSFORM(
      [
        LIST_TRANSFORM(
          [
            ARRAY_AGG(
              {'items': CAST(y_proba AS DOUBLE[]), 'input_1': TRY_CAST(weight AS DOUBLE), 'input_2': CASE
                WHEN CASE
                  WHEN labels IS NOT NULL
                  THEN dfmetrics_position(y_true, labels)
                  WHEN NOT dfmetrics_is_text(y_true)
                  AND TRY_CAST(y_true AS DOUBLE) >= 0
                  AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                  AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                  THEN TRY_CAST(y_true AS DOUBLE) + 1
                END <= CAST(LENGTH(y_proba) AS DOUBLE)
                THEN CASE
                  WHEN labels IS NOT NULL
                  THEN dfmetrics_position(y_true, labels)
                  WHEN NOT dfmetrics_is_text(y_true)
                  AND TRY_CAST(y_true AS DOUBLE) >= 0
                  AND TRY_CAST(y_true AS DOUBLE) < CAST(LENGTH(y_proba) AS DOUBLE)
                  AND TRY_CAST(y_true AS DOUBLE) = FLOOR(TRY_CAST(y_true AS DOUBLE))
                  THEN TRY_CAST(y_true AS DOUBLE) + 1
                END
              END}
            ) FILTER(WHERE
              y_true IS NOT NULL
              AND y_proba IS NOT NULL
              AND LIST_COUNT(CAST(y_proba AS DOUBLE[])) = CAST(LENGTH(y_proba) AS DOUBLE)
              AND weight IS NOT NULL
              AND TRY_CAST(weight AS DOUBLE) <> 0)
          ],
          LAMBDA used : LIST_TRANSFORM(
            RANGE(1, LENGTH(used[1]['items']) + 1),
            LAMBDA part : LIST_TRANSFORM(
              [
                dfmetrics_blocks_2(
                  main.LIST_SORT(
                    LIST_TRANSFORM(
                      used,
                      LAMBDA r : {'key': r['items'][part], 'sum_1': r['input_1'] * CAST(r['input_2'] = part AS DOUBLE), 'sum_2': r['input_1'] * CAST(NOT (
                        r['input_2'] = part
                      ) AS DOUBLE)}
                    ),
                    'DESC',
                    'NULLS LAST'
                  ),
                  TRUE
                )
              ],
              LAMBDA blocks : {'total_1': COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    blocks,
                    LAMBDA b : CASE
                      WHEN b['through_1'] - b['above_1'] > 0
                      THEN dfmetrics_div(b['through_1'] - b['above_1'], blocks[-1]['through_1']) * (
                        1 - dfmetrics_div((
                          b['through_2'] + b['above_2']
                        ) * 0.5e0, blocks[-1]['through_2'])
                      )
                    END
                  )
                ),
                0e0
              ), 'total_2': COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    blocks,
                    LAMBDA b : CASE
                      WHEN b['through_1'] - b['above_1'] > 0
                      THEN dfmetrics_div(b['through_1'] - b['above_1'], blocks[-1]['through_1'])
                    END
                  )
                ),
                0e0
              )}
            )[1]
          )
        )[1]
      ],
      LAMBDA parts : dfmetrics_div(
        COALESCE(LIST_SUM(LIST_TRANSFORM(parts, LAMBDA p : p['total_1'])), 0e0),
        COALESCE(LIST_SUM(LIST_TRANSFORM(parts, LAMBDA p : p['total_2'])), 0e0)
      )
    )[1]
  END;
COMMENT ON MACRO roc_auc_ovr IS 'Mean of each class''s ROC AUC against the rest. A class that is not in the group''s y_true has no AUC, and is left out. NULL if only one class occurs. labels orders the list as in multiclass_log_loss. [dfmetrics format 2]';
