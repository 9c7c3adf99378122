-- dfmetrics: scores metrics as DuckDB macros. Load them with `.read scores.sql`.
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

CREATE OR REPLACE MACRO dfmetrics_square(x) AS
  x * x;
COMMENT ON MACRO dfmetrics_square IS 'A number times itself. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_any(test) AS
  (
    COALESCE(COUNT_IF(test), 0) > 0
  );
COMMENT ON MACRO dfmetrics_any IS 'Whether a test holds of any row. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_count(test) AS
  CAST(COALESCE(COUNT_IF(test), 0) AS DOUBLE);
COMMENT ON MACRO dfmetrics_count IS 'Of how many rows a test holds. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_packed(key, marked, used) AS
  LIST_CONCAT(
    ARRAY_AGG(
      CAST(CAST(ABS(key) AS BIT) AS UBIGINT) * 2 + CAST(marked AS UBIGINT) ORDER BY CAST(CAST(ABS(key) AS BIT) AS UBIGINT) * 2 + CAST(marked AS UBIGINT) DESC NULLS LAST
    ) FILTER(WHERE
      used AND key >= 0),
    ARRAY_AGG(
      XOR(
        CAST(CAST(ABS(key) AS BIT) AS UBIGINT) * 2 + CAST(marked AS UBIGINT),
        CAST(18446744073709551614 AS UBIGINT)
      ) ORDER BY XOR(CAST(CAST(ABS(key) AS BIT) AS UBIGINT) * 2 + CAST(marked AS UBIGINT), CAST(18446744073709551614 AS UBIGINT)) DESC NULLS LAST
    ) FILTER(WHERE
      used AND key < 0),
    CAST([2 * COUNT_IF(used AND key >= 0), 2 * COUNT_IF(used AND key >= 0 AND marked)] AS UBIGINT[])
  );
COMMENT ON MACRO dfmetrics_packed IS 'Aggregates keys and marks as integers, by descending key. Marked ones lead their tie. It ends with twice the count of keys from 0 up, and of the marked among them. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_blocks_packed(packed) AS
  LIST_TRANSFORM(
    [packed],
    LAMBDA v : LIST_TRANSFORM(
      [
        LIST_TRANSFORM(
          [LIST_FILTER(v, LAMBDA x : x & 1 = 1)],
          LAMBDA m : LIST_CONCAT(
            [0],
            LIST_FILTER(RANGE(1, CAST(v[-1] >> 1 AS BIGINT)), LAMBDA i : XOR(m[i], m[i + 1]) > 1),
            RANGE(GREATEST(CAST(v[-1] >> 1 AS BIGINT), 1), LEAST(CAST(v[-1] >> 1 AS BIGINT) + 1, LENGTH(m))),
            LIST_FILTER(RANGE(CAST(v[-1] >> 1 AS BIGINT) + 1, LENGTH(m)), LAMBDA i : XOR(m[i], m[i + 1]) > 1),
            [LENGTH(m)]
          )
        )[1]
      ],
      LAMBDA own : LIST_TRANSFORM(
        [
          LIST_CONCAT(
            [0],
            LIST_FILTER(RANGE(1, CAST(v[-2] >> 1 AS BIGINT)), LAMBDA i : XOR(v[i], v[i + 1]) > 1),
            RANGE(GREATEST(CAST(v[-2] >> 1 AS BIGINT), 1), LEAST(CAST(v[-2] >> 1 AS BIGINT) + 1, LENGTH(v) - 2)),
            LIST_FILTER(RANGE(CAST(v[-2] >> 1 AS BIGINT) + 1, LENGTH(v) - 2), LAMBDA i : XOR(v[i], v[i + 1]) > 1),
            [LENGTH(v) - 2]
          )
        ],
        LAMBDA ends : LIST_TRANSFORM(
          LIST_APPEND(LIST_FILTER(RANGE(1, LENGTH(ends) - 1), LAMBDA b : v[ends[b] + 1] & 1 = 1), LENGTH(ends) - 1),
          LAMBDA b, i : {'key': CAST(v[ends[b] + 1] >> 1 AS BIGINT) + CASE WHEN ends[b] < CAST(v[-2] >> 1 AS BIGINT) THEN 0 ELSE -9223372036854775808 END, 'above': CAST(ends[b] AS DOUBLE), 'through': CAST(ends[b + 1] AS DOUBLE), 'above_1': CAST(own[i] AS DOUBLE), 'through_1': CAST(COALESCE(own[i + 1], own[i]) AS DOUBLE)}
        )
      )[1]
    )[1]
  )[1];
COMMENT ON MACRO dfmetrics_blocks_packed IS 'The ties of packed entries that start with a marked one, and the last, with the count of such entries before and after each. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_unpacked(key) AS
  CASE WHEN key < 0 THEN -1 ELSE 1 END * CAST(CAST(CASE WHEN key < 0 THEN -1 - key ELSE key END AS BIT) AS DOUBLE);
COMMENT ON MACRO dfmetrics_unpacked IS 'The key of such a tie as a number. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_runs(sorted_entries) AS
  LIST_TRANSFORM(
    [sorted_entries],
    LAMBDA entries : LIST_TRANSFORM(
      [dfmetrics_ends(LIST_TRANSFORM(entries, LAMBDA r : r['key']))],
      LAMBDA ends : LIST_TRANSFORM(RANGE(1, LENGTH(ends)), LAMBDA b : LIST_SELECT(entries, RANGE(ends[b] + 1, ends[b + 1] + 1)))
    )[1]
  )[1];
COMMENT ON MACRO dfmetrics_runs IS 'A sorted list cut into its runs of equal keys. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_merge(sorted_entries) AS
  LIST_TRANSFORM(
    dfmetrics_runs(sorted_entries),
    LAMBDA run : {'key': run[1]['key'], 'value': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['value']))}
  );
COMMENT ON MACRO dfmetrics_merge IS 'A sorted list with the values of equal keys summed. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_class_key(x, y, z) AS
  CASE
    WHEN dfmetrics_is_text(x) AND dfmetrics_is_text(y) AND (
      z IS NULL OR dfmetrics_is_text(z)
    )
    THEN dfmetrics_text(x)
    ELSE dfmetrics_text(dfmetrics_spelling(x))
  END;
COMMENT ON MACRO dfmetrics_class_key IS 'A label as text that is equal wherever it is one class with labels of two other types. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_plain_classes(cells) AS
  LIST_TRANSFORM(
    [
      LIST_TRANSFORM(
        cells,
        LAMBDA c : {'y': dfmetrics_class_key(c['key']['y'], c['key']['p'], NULL), 'p': dfmetrics_class_key(c['key']['p'], c['key']['y'], NULL), 'w': CAST(c['value'] AS DOUBLE)}
      )
    ],
    LAMBDA keyed : LIST_TRANSFORM(
      dfmetrics_runs(
        main.LIST_SORT(
          FLATTEN(
            LIST_TRANSFORM(
              keyed,
              LAMBDA c : [
                {'key': c['y'], 'actual': c['w'], 'predicted': 0e0, 'gap': CAST(c['y'] <> c['p'] AS INT)},
                {'key': c['p'], 'actual': 0e0, 'predicted': c['w'], 'gap': 0}
              ]
            )
          ),
          'ASC',
          'NULLS LAST'
        )
      ),
      LAMBDA run : {'actual': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['actual'])), 'predicted': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['predicted'])), 'hits': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : CASE WHEN e['gap'] = 0 THEN e['actual'] ELSE 0 END))}
    )
  )[1];
COMMENT ON MACRO dfmetrics_plain_classes IS 'The same with no labels and no order, which is bound in half the time. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_must_hold_0_and(x, name, used) AS
  CASE
    WHEN dfmetrics_any(
      CASE
        WHEN dfmetrics_is_integer(x)
        THEN TRY_CAST(x AS INT128) < 0 OR TRY_CAST(x AS INT128) > 1
        WHEN dfmetrics_is_float(x)
        THEN TRY_CAST(x AS DOUBLE) <> 0 AND TRY_CAST(x AS DOUBLE) <> 1 AND NOT ISNAN(TRY_CAST(x AS DOUBLE))
        ELSE dfmetrics_is_text(x) AND x IS NOT NULL
      END
      AND used
    )
    THEN ERROR('dfmetrics: ' || name || ' must hold 0 and 1 or booleans; name the positive class with pos_label')
  END,
(x, name, used, pos_label) AS
  CASE
    WHEN pos_label IS NULL
    AND dfmetrics_any(
      CASE
        WHEN dfmetrics_is_integer(x)
        THEN TRY_CAST(x AS INT128) < 0 OR TRY_CAST(x AS INT128) > 1
        WHEN dfmetrics_is_float(x)
        THEN TRY_CAST(x AS DOUBLE) <> 0 AND TRY_CAST(x AS DOUBLE) <> 1 AND NOT ISNAN(TRY_CAST(x AS DOUBLE))
        ELSE dfmetrics_is_text(x) AND x IS NOT NULL
      END
      AND used
    )
    THEN ERROR('dfmetrics: ' || name || ' must hold 0 and 1 or booleans; name the positive class with pos_label')
  END;
COMMENT ON MACRO dfmetrics_must_hold_0_and IS 'Fails on a misused column. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_check_beta(beta) AS
  CASE
    WHEN beta IS NULL
    THEN ERROR('dfmetrics: beta must be a number')
    WHEN dfmetrics_is_text(beta)
    THEN ERROR('dfmetrics: beta must be a number')
    WHEN TRY_CAST(beta AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(beta AS DOUBLE) >= 0 AND TRY_CAST(beta AS DOUBLE) < CAST('Infinity' AS DOUBLE)
    )
    THEN ERROR('dfmetrics: beta must be in [0, inf)')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_beta IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_roc_auc(y_true, y_score) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_score)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_score, 'y_score', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL AND y_score IS NOT NULL)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true)) OR dfmetrics_is_float(ANY_VALUE(y_score))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_score)
        AND ISNAN(TRY_CAST(y_score AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_score IS NOT NULL
    )
  END,
(y_true, y_score, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_score)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_score, 'y_score', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND y_score IS NOT NULL, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL AND y_score IS NOT NULL, pos_label)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true)) OR dfmetrics_is_float(ANY_VALUE(y_score))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_score)
        AND ISNAN(TRY_CAST(y_score AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_score IS NOT NULL
    )
  END,
(y_true, y_score, weight, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_score)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_score, 'y_score', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0,
      pos_label
    )
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(
      y_true,
      'y_true',
      y_true IS NOT NULL AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0,
      pos_label
    )
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_score))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_score)
        AND ISNAN(TRY_CAST(y_score AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_score IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_roc_auc IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_order_as_roc_auc(y_true, y_score) AS
  dfmetrics_packed(TRY_CAST(y_score AS DOUBLE), TRY_CAST(y_true AS BOOLEAN), y_true IS NOT NULL AND y_score IS NOT NULL),
(y_true, y_score, pos_label) AS
  dfmetrics_packed(
    TRY_CAST(y_score AS DOUBLE),
    dfmetrics_is_positive(y_true, pos_label),
    y_true IS NOT NULL AND y_score IS NOT NULL
  ),
(y_true, y_score, weight, pos_label) AS
  ARRAY_AGG(
    {'key': TRY_CAST(y_score AS DOUBLE), 'sum_1': TRY_CAST(weight AS DOUBLE) * CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE), 'sum_2': TRY_CAST(weight AS DOUBLE) * CAST(NOT dfmetrics_is_positive(y_true, pos_label) AS DOUBLE)} ORDER BY TRY_CAST(y_score AS DOUBLE) DESC NULLS LAST
  ) FILTER(WHERE
    y_true IS NOT NULL AND y_score IS NOT NULL AND weight IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0);
COMMENT ON MACRO dfmetrics_order_as_roc_auc IS 'The rows of a group as a sorted list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_max_fpr(max_fpr) AS
  CASE
    WHEN dfmetrics_is_text(max_fpr)
    THEN ERROR('dfmetrics: max_fpr must be a number')
    WHEN TRY_CAST(max_fpr AS DOUBLE) IS NOT NULL
    AND NOT (
      TRY_CAST(max_fpr AS DOUBLE) > 0 AND TRY_CAST(max_fpr AS DOUBLE) <= 1
    )
    THEN ERROR('dfmetrics: max_fpr must be in (0, 1]')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_max_fpr IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_order_as_average_precision(y_true, y_score, weight, pos_label) AS
  ARRAY_AGG(
    {'key': TRY_CAST(y_score AS DOUBLE), 'sum_1': TRY_CAST(weight AS DOUBLE) * CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE), 'sum_2': TRY_CAST(weight AS DOUBLE)} ORDER BY TRY_CAST(y_score AS DOUBLE) DESC NULLS LAST
  ) FILTER(WHERE
    y_true IS NOT NULL AND y_score IS NOT NULL AND weight IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0);
COMMENT ON MACRO dfmetrics_order_as_average_precision IS 'The rows of a group as a sorted list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_fraction(fraction) AS
  CASE
    WHEN fraction IS NULL
    THEN ERROR('dfmetrics: fraction must be a number')
    WHEN dfmetrics_is_text(fraction)
    THEN ERROR('dfmetrics: fraction must be a number')
    WHEN TRY_CAST(fraction AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(fraction AS DOUBLE) > 0 AND TRY_CAST(fraction AS DOUBLE) <= 1
    )
    THEN ERROR('dfmetrics: fraction must be in (0, 1]')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_fraction IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_min_precision(min_precision) AS
  CASE
    WHEN min_precision IS NULL
    THEN ERROR('dfmetrics: min_precision must be a number')
    WHEN dfmetrics_is_text(min_precision)
    THEN ERROR('dfmetrics: min_precision must be a number')
    WHEN TRY_CAST(min_precision AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(min_precision AS DOUBLE) >= 0 AND TRY_CAST(min_precision AS DOUBLE) <= 1
    )
    THEN ERROR('dfmetrics: min_precision must be in [0, 1]')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_min_precision IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_min_recall(min_recall) AS
  CASE
    WHEN min_recall IS NULL
    THEN ERROR('dfmetrics: min_recall must be a number')
    WHEN dfmetrics_is_text(min_recall)
    THEN ERROR('dfmetrics: min_recall must be a number')
    WHEN TRY_CAST(min_recall AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(min_recall AS DOUBLE) >= 0 AND TRY_CAST(min_recall AS DOUBLE) <= 1
    )
    THEN ERROR('dfmetrics: min_recall must be in [0, 1]')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_min_recall IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_max_fpr_2(max_fpr) AS
  CASE
    WHEN max_fpr IS NULL
    THEN ERROR('dfmetrics: max_fpr must be a number')
    WHEN dfmetrics_is_text(max_fpr)
    THEN ERROR('dfmetrics: max_fpr must be a number')
    WHEN TRY_CAST(max_fpr AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(max_fpr AS DOUBLE) >= 0 AND TRY_CAST(max_fpr AS DOUBLE) <= 1
    )
    THEN ERROR('dfmetrics: max_fpr must be in [0, 1]')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_max_fpr_2 IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_fn_cost(fn_cost) AS
  CASE
    WHEN dfmetrics_is_text(fn_cost)
    THEN ERROR('dfmetrics: fn_cost must be a number')
    WHEN TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
    AND NOT (
      TRY_CAST(fn_cost AS DOUBLE) >= 0 AND TRY_CAST(fn_cost AS DOUBLE) < CAST('Infinity' AS DOUBLE)
    )
    THEN ERROR('dfmetrics: fn_cost must be in [0, inf)')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_fn_cost IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_fp_cost(fp_cost) AS
  CASE
    WHEN dfmetrics_is_text(fp_cost)
    THEN ERROR('dfmetrics: fp_cost must be a number')
    WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL
    AND NOT (
      TRY_CAST(fp_cost AS DOUBLE) >= 0 AND TRY_CAST(fp_cost AS DOUBLE) < CAST('Infinity' AS DOUBLE)
    )
    THEN ERROR('dfmetrics: fp_cost must be in [0, inf)')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_fp_cost IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_be_a_probability(x, name, used) AS
  CASE
    WHEN dfmetrics_any(NOT (
      TRY_CAST(x AS DOUBLE) BETWEEN 0 AND 1
    ) AND NOT ISNAN(TRY_CAST(x AS DOUBLE)) AND used)
    THEN ERROR('dfmetrics: ' || name || ' must be a probability in [0, 1]; apply a sigmoid to logits')
  END;
COMMENT ON MACRO dfmetrics_must_be_a_probability IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_log_loss(y_true, y_score) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_score)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_score, 'y_score', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL AND y_score IS NOT NULL)
    THEN NULL
    WHEN dfmetrics_must_be_a_probability(y_score, 'y_score', y_true IS NOT NULL)
    THEN NULL
    ELSE dfmetrics_is_float(ANY_VALUE(y_true))
    AND dfmetrics_any(ISNAN(TRY_CAST(y_true AS DOUBLE)) AND y_score IS NOT NULL)
  END,
(y_true, y_score, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_score)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_score, 'y_score', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND y_score IS NOT NULL, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL AND y_score IS NOT NULL, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_a_probability(y_score, 'y_score', y_true IS NOT NULL)
    THEN NULL
    ELSE dfmetrics_is_float(ANY_VALUE(y_true))
    AND dfmetrics_any(ISNAN(TRY_CAST(y_true AS DOUBLE)) AND y_score IS NOT NULL)
  END,
(y_true, y_score, weight, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_score)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_score, 'y_score', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0,
      pos_label
    )
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(
      y_true,
      'y_true',
      y_true IS NOT NULL AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0,
      pos_label
    )
    THEN NULL
    WHEN dfmetrics_must_be_a_probability(y_score, 'y_score', y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    ELSE dfmetrics_is_float(ANY_VALUE(y_true))
    AND dfmetrics_any(ISNAN(TRY_CAST(y_true AS DOUBLE)) AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
  END;
COMMENT ON MACRO dfmetrics_screen_as_log_loss IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_defined_as_log_loss(y_true, y_score, pos_label) AS
  pos_label IS NULL
  OR dfmetrics_any(dfmetrics_is_positive(y_true, pos_label) AND y_score IS NOT NULL)
  OR NOT (
    COALESCE(
      dfmetrics_min(
        CASE
          WHEN y_score IS NOT NULL
          THEN CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END
        END
      ) <> dfmetrics_max(
        CASE
          WHEN y_score IS NOT NULL
          THEN CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END
        END
      ),
      FALSE
    )
    OR COALESCE(
      dfmetrics_min(
        (
          CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END * CONSTANT_OR_NULL(1, y_score)
        )
      ) <> dfmetrics_max(
        (
          CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END * CONSTANT_OR_NULL(1, y_score)
        )
      ),
      FALSE
    )
  ),
(y_true, y_score, weight, pos_label) AS
  pos_label IS NULL
  OR dfmetrics_any(dfmetrics_is_positive(y_true, pos_label) AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
  OR NOT (
    COALESCE(
      dfmetrics_min(
        CASE
          WHEN y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END
        END
      ) <> dfmetrics_max(
        CASE
          WHEN y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END
        END
      ),
      FALSE
    )
    OR COALESCE(
      dfmetrics_min(
        CASE
          WHEN y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END
        END
      ) <> dfmetrics_max(
        CASE
          WHEN y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END
        END
      ),
      FALSE
    )
  );
COMMENT ON MACRO dfmetrics_defined_as_log_loss IS 'Whether the metric is defined for a group. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_bins(bins) AS
  CASE
    WHEN bins IS NULL
    THEN ERROR('dfmetrics: bins must be a number')
    WHEN dfmetrics_is_text(bins)
    THEN ERROR('dfmetrics: bins must be a number')
    WHEN TRY_CAST(bins AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(bins AS DOUBLE) >= 1
      AND TRY_CAST(bins AS DOUBLE) < 9007199254740992.0e0
      AND TRY_CAST(bins AS DOUBLE) = FLOOR(TRY_CAST(bins AS DOUBLE))
    )
    THEN ERROR('dfmetrics: bins must be a whole number of 1 or more')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_bins IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_ece(y_true, y_score) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_score)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_score, 'y_score', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL AND y_score IS NOT NULL)
    THEN NULL
    WHEN dfmetrics_must_be_a_probability(y_score, 'y_score', y_true IS NOT NULL)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true)) OR dfmetrics_is_float(ANY_VALUE(y_score))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_score)
        AND ISNAN(TRY_CAST(y_score AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_score IS NOT NULL
    )
  END,
(y_true, y_score, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_score)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_score, 'y_score', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND y_score IS NOT NULL, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL AND y_score IS NOT NULL, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_a_probability(y_score, 'y_score', y_true IS NOT NULL)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true)) OR dfmetrics_is_float(ANY_VALUE(y_score))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_score)
        AND ISNAN(TRY_CAST(y_score AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_score IS NOT NULL
    )
  END,
(y_true, y_score, weight, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_score)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(y_score, 'y_score', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0,
      pos_label
    )
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(
      y_true,
      'y_true',
      y_true IS NOT NULL AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0,
      pos_label
    )
    THEN NULL
    WHEN dfmetrics_must_be_a_probability(y_score, 'y_score', y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_score IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(y_true))
      OR dfmetrics_is_float(ANY_VALUE(y_score))
      OR dfmetrics_is_float(ANY_VALUE(weight))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        OR dfmetrics_is_float(y_score)
        AND ISNAN(TRY_CAST(y_score AS DOUBLE))
        OR dfmetrics_is_float(weight)
        AND ISNAN(TRY_CAST(weight AS DOUBLE))
      )
      AND y_true IS NOT NULL
      AND y_score IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_ece IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_classes_as_ece(y_true, y_score, bins) AS
  dfmetrics_plain_classes(
    dfmetrics_merge(
      ARRAY_AGG(
        {'key': {'y': dfmetrics_input(GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score AS DOUBLE) * TRY_CAST(bins AS DOUBLE)), 1)), 'p': dfmetrics_input(GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score AS DOUBLE) * TRY_CAST(bins AS DOUBLE)), 1))}, 'value': CAST(TRY_CAST(y_true AS BOOLEAN) AS DOUBLE) - TRY_CAST(y_score AS DOUBLE)} ORDER BY DFMETRICS_INPUT(GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score AS DOUBLE) * TRY_CAST(bins AS DOUBLE)), 1)) ASC NULLS LAST
      ) FILTER(WHERE
        y_true IS NOT NULL AND y_score IS NOT NULL)
    )
  ),
(y_true, y_score, pos_label, bins) AS
  dfmetrics_plain_classes(
    dfmetrics_merge(
      ARRAY_AGG(
        {'key': {'y': dfmetrics_input(GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score AS DOUBLE) * TRY_CAST(bins AS DOUBLE)), 1)), 'p': dfmetrics_input(GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score AS DOUBLE) * TRY_CAST(bins AS DOUBLE)), 1))}, 'value': CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) - TRY_CAST(y_score AS DOUBLE)} ORDER BY DFMETRICS_INPUT(GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score AS DOUBLE) * TRY_CAST(bins AS DOUBLE)), 1)) ASC NULLS LAST
      ) FILTER(WHERE
        y_true IS NOT NULL AND y_score IS NOT NULL)
    )
  ),
(y_true, y_score, weight, pos_label, bins) AS
  dfmetrics_plain_classes(
    dfmetrics_merge(
      ARRAY_AGG(
        {'key': {'y': dfmetrics_input(GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score AS DOUBLE) * TRY_CAST(bins AS DOUBLE)), 1)), 'p': dfmetrics_input(GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score AS DOUBLE) * TRY_CAST(bins AS DOUBLE)), 1))}, 'value': TRY_CAST(weight AS DOUBLE) * (
          CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) - TRY_CAST(y_score AS DOUBLE)
        )} ORDER BY DFMETRICS_INPUT(GREATEST(-FLOOR(1e-09 - TRY_CAST(y_score AS DOUBLE) * TRY_CAST(bins AS DOUBLE)), 1)) ASC NULLS LAST
      ) FILTER(WHERE
        y_true IS NOT NULL AND y_score IS NOT NULL AND weight IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    )
  );
COMMENT ON MACRO dfmetrics_classes_as_ece IS 'The classes of a group, with the weight of each. [dfmetrics format 2]';

CREATE OR REPLACE MACRO roc_auc(y_true, y_score) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    ELSE 1 - dfmetrics_div(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                blocks,
                LAMBDA b : CASE
                  WHEN b['through_1'] - b['above_1'] > 0
                  THEN (
                    b['through_1'] - b['above_1']
                  ) * (
                    (
                      b['through'] - b['through_1'] + (
                        b['above'] - b['above_1']
                      )
                    ) * 0.5e0
                  )
                END
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_count(y_score IS NOT NULL AND TRY_CAST(y_true AS BOOLEAN))
      ),
      dfmetrics_count(y_score IS NOT NULL AND NOT TRY_CAST(y_true AS BOOLEAN))
    )
  END,
(y_true, y_score, pos_label, max_fpr := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_max_fpr(max_fpr)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN TRY_CAST(max_fpr AS DOUBLE) IS NOT NULL
    THEN (
      1 + dfmetrics_div(
        CASE
          WHEN dfmetrics_count(y_score IS NOT NULL AND NOT dfmetrics_is_positive(y_true, pos_label)) > 0
          THEN dfmetrics_div(
            LIST_TRANSFORM(
              [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score, pos_label))],
              LAMBDA blocks : COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    blocks,
                    LAMBDA b : CASE
                      WHEN b['through_1'] - b['above_1'] > 0
                      THEN (
                        b['through_1'] - b['above_1']
                      ) * CASE
                        WHEN dfmetrics_div(b['through'] - b['through_1'], blocks[-1]['through'] - blocks[-1]['through_1']) <= TRY_CAST(max_fpr AS DOUBLE)
                        THEN TRY_CAST(max_fpr AS DOUBLE) - (
                          dfmetrics_div(b['above'] - b['above_1'], blocks[-1]['through'] - blocks[-1]['through_1']) + dfmetrics_div(b['through'] - b['through_1'], blocks[-1]['through'] - blocks[-1]['through_1'])
                        ) / CAST(2 AS DOUBLE)
                        WHEN dfmetrics_div(b['above'] - b['above_1'], blocks[-1]['through'] - blocks[-1]['through_1']) < TRY_CAST(max_fpr AS DOUBLE)
                        THEN dfmetrics_div(
                          dfmetrics_square(
                            TRY_CAST(max_fpr AS DOUBLE) - dfmetrics_div(b['above'] - b['above_1'], blocks[-1]['through'] - blocks[-1]['through_1'])
                          ),
                          2 * (
                            dfmetrics_div(b['through'] - b['through_1'], blocks[-1]['through'] - blocks[-1]['through_1']) - dfmetrics_div(b['above'] - b['above_1'], blocks[-1]['through'] - blocks[-1]['through_1'])
                          )
                        )
                        ELSE 0
                      END
                    END
                  )
                ),
                0e0
              )
            )[1],
            dfmetrics_count(y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label))
          )
        END - dfmetrics_square(TRY_CAST(max_fpr AS DOUBLE)) / CAST(2 AS DOUBLE),
        TRY_CAST(max_fpr AS DOUBLE) - dfmetrics_square(TRY_CAST(max_fpr AS DOUBLE)) / CAST(2 AS DOUBLE)
      )
    ) / CAST(2 AS DOUBLE)
    ELSE 1 - dfmetrics_div(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score, pos_label))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                blocks,
                LAMBDA b : CASE
                  WHEN b['through_1'] - b['above_1'] > 0
                  THEN (
                    b['through_1'] - b['above_1']
                  ) * (
                    (
                      b['through'] - b['through_1'] + (
                        b['above'] - b['above_1']
                      )
                    ) * 0.5e0
                  )
                END
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_count(y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label))
      ),
      dfmetrics_count(y_score IS NOT NULL AND NOT dfmetrics_is_positive(y_true, pos_label))
    )
  END,
(y_true, y_score, max_fpr) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_max_fpr(max_fpr)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN TRY_CAST(max_fpr AS DOUBLE) IS NOT NULL
    THEN (
      1 + dfmetrics_div(
        CASE
          WHEN dfmetrics_count(y_score IS NOT NULL AND NOT TRY_CAST(y_true AS BOOLEAN)) > 0
          THEN dfmetrics_div(
            LIST_TRANSFORM(
              [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
              LAMBDA blocks : COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    blocks,
                    LAMBDA b : CASE
                      WHEN b['through_1'] - b['above_1'] > 0
                      THEN (
                        b['through_1'] - b['above_1']
                      ) * CASE
                        WHEN dfmetrics_div(b['through'] - b['through_1'], blocks[-1]['through'] - blocks[-1]['through_1']) <= TRY_CAST(max_fpr AS DOUBLE)
                        THEN TRY_CAST(max_fpr AS DOUBLE) - (
                          dfmetrics_div(b['above'] - b['above_1'], blocks[-1]['through'] - blocks[-1]['through_1']) + dfmetrics_div(b['through'] - b['through_1'], blocks[-1]['through'] - blocks[-1]['through_1'])
                        ) / CAST(2 AS DOUBLE)
                        WHEN dfmetrics_div(b['above'] - b['above_1'], blocks[-1]['through'] - blocks[-1]['through_1']) < TRY_CAST(max_fpr AS DOUBLE)
                        THEN dfmetrics_div(
                          dfmetrics_square(
                            TRY_CAST(max_fpr AS DOUBLE) - dfmetrics_div(b['above'] - b['above_1'], blocks[-1]['through'] - blocks[-1]['through_1'])
                          ),
                          2 * (
                            dfmetrics_div(b['through'] - b['through_1'], blocks[-1]['through'] - blocks[-1]['through_1']) - dfmetrics_div(b['above'] - b['above_1'], blocks[-1]['through'] - blocks[-1]['through_1'])
                          )
                        )
                        ELSE 0
                      END
                    END
                  )
                ),
                0e0
              )
            )[1],
            dfmetrics_count(y_score IS NOT NULL AND TRY_CAST(y_true AS BOOLEAN))
          )
        END - dfmetrics_square(TRY_CAST(max_fpr AS DOUBLE)) / CAST(2 AS DOUBLE),
        TRY_CAST(max_fpr AS DOUBLE) - dfmetrics_square(TRY_CAST(max_fpr AS DOUBLE)) / CAST(2 AS DOUBLE)
      )
    ) / CAST(2 AS DOUBLE)
    ELSE 1 - dfmetrics_div(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                blocks,
                LAMBDA b : CASE
                  WHEN b['through_1'] - b['above_1'] > 0
                  THEN (
                    b['through_1'] - b['above_1']
                  ) * (
                    (
                      b['through'] - b['through_1'] + (
                        b['above'] - b['above_1']
                      )
                    ) * 0.5e0
                  )
                END
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_count(y_score IS NOT NULL AND TRY_CAST(y_true AS BOOLEAN))
      ),
      dfmetrics_count(y_score IS NOT NULL AND NOT TRY_CAST(y_true AS BOOLEAN))
    )
  END,
(y_true, y_score, weight, pos_label := NULL, max_fpr := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_max_fpr(max_fpr)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN TRY_CAST(max_fpr AS DOUBLE) IS NOT NULL
    THEN (
      1 + dfmetrics_div(
        CASE
          WHEN dfmetrics_sum(
            CASE
              WHEN y_score IS NOT NULL AND NOT dfmetrics_is_positive(y_true, pos_label)
              THEN TRY_CAST(weight AS DOUBLE)
            END
          ) > 0
          THEN dfmetrics_div(
            LIST_TRANSFORM(
              [dfmetrics_blocks_2(dfmetrics_order_as_roc_auc(y_true, y_score, weight, pos_label), TRUE)],
              LAMBDA blocks : COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    blocks,
                    LAMBDA b : CASE
                      WHEN b['through_1'] - b['above_1'] > 0
                      THEN (
                        b['through_1'] - b['above_1']
                      ) * CASE
                        WHEN dfmetrics_div(b['through_2'], blocks[-1]['through_2']) <= TRY_CAST(max_fpr AS DOUBLE)
                        THEN TRY_CAST(max_fpr AS DOUBLE) - (
                          dfmetrics_div(b['above_2'], blocks[-1]['through_2']) + dfmetrics_div(b['through_2'], blocks[-1]['through_2'])
                        ) / CAST(2 AS DOUBLE)
                        WHEN dfmetrics_div(b['above_2'], blocks[-1]['through_2']) < TRY_CAST(max_fpr AS DOUBLE)
                        THEN dfmetrics_div(
                          dfmetrics_square(TRY_CAST(max_fpr AS DOUBLE) - dfmetrics_div(b['above_2'], blocks[-1]['through_2'])),
                          2 * (
                            dfmetrics_div(b['through_2'], blocks[-1]['through_2']) - dfmetrics_div(b['above_2'], blocks[-1]['through_2'])
                          )
                        )
                        ELSE 0
                      END
                    END
                  )
                ),
                0e0
              )
            )[1],
            dfmetrics_sum(
              CASE
                WHEN y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label)
                THEN TRY_CAST(weight AS DOUBLE)
              END
            )
          )
        END - dfmetrics_square(TRY_CAST(max_fpr AS DOUBLE)) / CAST(2 AS DOUBLE),
        TRY_CAST(max_fpr AS DOUBLE) - dfmetrics_square(TRY_CAST(max_fpr AS DOUBLE)) / CAST(2 AS DOUBLE)
      )
    ) / CAST(2 AS DOUBLE)
    ELSE 1 - dfmetrics_div(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_2(dfmetrics_order_as_roc_auc(y_true, y_score, weight, pos_label), TRUE)],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                blocks,
                LAMBDA b : CASE
                  WHEN b['through_1'] - b['above_1'] > 0
                  THEN (
                    b['through_1'] - b['above_1']
                  ) * (
                    (
                      b['through_2'] + b['above_2']
                    ) * 0.5e0
                  )
                END
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_sum(
          CASE
            WHEN y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label)
            THEN TRY_CAST(weight AS DOUBLE)
          END
        )
      ),
      dfmetrics_sum(
        CASE
          WHEN y_score IS NOT NULL AND NOT dfmetrics_is_positive(y_true, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO roc_auc IS 'Area under the ROC curve: the chance that a positive outscores a negative. A tie counts half. NULL if only one class occurs. With max_fpr it is the area up to that false positive rate, scaled as by McClish so that chance is 0.5. That has no interval. [dfmetrics format 2]';

CREATE OR REPLACE MACRO gini(y_true, y_score) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    ELSE 2 * (
      1 - dfmetrics_div(
        dfmetrics_div(
          LIST_TRANSFORM(
            [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
            LAMBDA blocks : COALESCE(
              LIST_SUM(
                LIST_TRANSFORM(
                  blocks,
                  LAMBDA b : CASE
                    WHEN b['through_1'] - b['above_1'] > 0
                    THEN (
                      b['through_1'] - b['above_1']
                    ) * (
                      (
                        b['through'] - b['through_1'] + (
                          b['above'] - b['above_1']
                        )
                      ) * 0.5e0
                    )
                  END
                )
              ),
              0e0
            )
          )[1],
          dfmetrics_count(y_score IS NOT NULL AND TRY_CAST(y_true AS BOOLEAN))
        ),
        dfmetrics_count(y_score IS NOT NULL AND NOT TRY_CAST(y_true AS BOOLEAN))
      )
    ) - 1
  END,
(y_true, y_score, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE 2 * (
      1 - dfmetrics_div(
        dfmetrics_div(
          LIST_TRANSFORM(
            [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score, pos_label))],
            LAMBDA blocks : COALESCE(
              LIST_SUM(
                LIST_TRANSFORM(
                  blocks,
                  LAMBDA b : CASE
                    WHEN b['through_1'] - b['above_1'] > 0
                    THEN (
                      b['through_1'] - b['above_1']
                    ) * (
                      (
                        b['through'] - b['through_1'] + (
                          b['above'] - b['above_1']
                        )
                      ) * 0.5e0
                    )
                  END
                )
              ),
              0e0
            )
          )[1],
          dfmetrics_count(y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label))
        ),
        dfmetrics_count(y_score IS NOT NULL AND NOT dfmetrics_is_positive(y_true, pos_label))
      )
    ) - 1
  END,
(y_true, y_score, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE 2 * (
      1 - dfmetrics_div(
        dfmetrics_div(
          LIST_TRANSFORM(
            [dfmetrics_blocks_2(dfmetrics_order_as_roc_auc(y_true, y_score, weight, pos_label), TRUE)],
            LAMBDA blocks : COALESCE(
              LIST_SUM(
                LIST_TRANSFORM(
                  blocks,
                  LAMBDA b : CASE
                    WHEN b['through_1'] - b['above_1'] > 0
                    THEN (
                      b['through_1'] - b['above_1']
                    ) * (
                      (
                        b['through_2'] + b['above_2']
                      ) * 0.5e0
                    )
                  END
                )
              ),
              0e0
            )
          )[1],
          dfmetrics_sum(
            CASE
              WHEN y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label)
              THEN TRY_CAST(weight AS DOUBLE)
            END
          )
        ),
        dfmetrics_sum(
          CASE
            WHEN y_score IS NOT NULL AND NOT dfmetrics_is_positive(y_true, pos_label)
            THEN TRY_CAST(weight AS DOUBLE)
          END
        )
      )
    ) - 1
  END;
COMMENT ON MACRO gini IS 'Gini coefficient of a score: 2 roc_auc - 1. NULL if only one class occurs. [dfmetrics format 2]';

CREATE OR REPLACE MACRO average_precision(y_true, y_score) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
        LAMBDA blocks : COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                THEN (
                  b['through_1'] - b['above_1']
                ) * (
                  dfmetrics_div(b['through_1'], b['through'])
                )
              END
            )
          ),
          0e0
        )
      )[1],
      dfmetrics_count(y_score IS NOT NULL AND TRY_CAST(y_true AS BOOLEAN))
    )
  END,
(y_true, y_score, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score, pos_label))],
        LAMBDA blocks : COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                THEN (
                  b['through_1'] - b['above_1']
                ) * (
                  dfmetrics_div(b['through_1'], b['through'])
                )
              END
            )
          ),
          0e0
        )
      )[1],
      dfmetrics_count(y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label))
    )
  END,
(y_true, y_score, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_blocks_2(dfmetrics_order_as_average_precision(y_true, y_score, weight, pos_label), TRUE)],
        LAMBDA blocks : COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                THEN (
                  b['through_1'] - b['above_1']
                ) * (
                  dfmetrics_div(b['through_1'], b['through_2'])
                )
              END
            )
          ),
          0e0
        )
      )[1],
      dfmetrics_sum(
        CASE
          WHEN y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO average_precision IS 'Area under the precision-recall steps: the mean precision at each positive''s score. NULL if there are no positives, where scikit-learn gives 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO ks_statistic(y_true, y_score) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
      LAMBDA blocks : LIST_MAX(
        LIST_TRANSFORM(
          blocks,
          LAMBDA b : CASE
            WHEN b['through_1'] - b['above_1'] > 0
            THEN GREATEST(
              dfmetrics_div(b['through_1'], blocks[-1]['through_1']) - dfmetrics_div(b['through'] - b['through_1'], blocks[-1]['through'] - blocks[-1]['through_1']),
              dfmetrics_div(b['above'] - b['above_1'], blocks[-1]['through'] - blocks[-1]['through_1']) - dfmetrics_div(b['above_1'], blocks[-1]['through_1'])
            )
          END
        )
      )
    )[1]
  END,
(y_true, y_score, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score, pos_label))],
      LAMBDA blocks : LIST_MAX(
        LIST_TRANSFORM(
          blocks,
          LAMBDA b : CASE
            WHEN b['through_1'] - b['above_1'] > 0
            THEN GREATEST(
              dfmetrics_div(b['through_1'], blocks[-1]['through_1']) - dfmetrics_div(b['through'] - b['through_1'], blocks[-1]['through'] - blocks[-1]['through_1']),
              dfmetrics_div(b['above'] - b['above_1'], blocks[-1]['through'] - blocks[-1]['through_1']) - dfmetrics_div(b['above_1'], blocks[-1]['through_1'])
            )
          END
        )
      )
    )[1]
  END,
(y_true, y_score, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_blocks_2(dfmetrics_order_as_roc_auc(y_true, y_score, weight, pos_label), TRUE)],
      LAMBDA blocks : LIST_MAX(
        LIST_TRANSFORM(
          blocks,
          LAMBDA b : CASE
            WHEN b['through_1'] - b['above_1'] > 0
            THEN GREATEST(
              dfmetrics_div(b['through_1'], blocks[-1]['through_1']) - dfmetrics_div(b['through_2'], blocks[-1]['through_2']),
              dfmetrics_div(b['above_2'], blocks[-1]['through_2']) - dfmetrics_div(b['above_1'], blocks[-1]['through_1'])
            )
          END
        )
      )
    )[1]
  END;
COMMENT ON MACRO ks_statistic IS 'Kolmogorov-Smirnov distance between the classes'' scores: max(|tpr - fpr|). NULL if only one class occurs. [dfmetrics format 2]';

CREATE OR REPLACE MACRO lift(y_true, y_score, fraction := 0.1e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_fraction(fraction)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                blocks,
                LAMBDA b : CASE
                  WHEN b['through_1'] - b['above_1'] > 0
                  THEN (
                    b['through_1'] - b['above_1']
                  ) * LEAST(
                    GREATEST(
                      dfmetrics_div(TRY_CAST(fraction AS DOUBLE) * blocks[-1]['through'] - b['above'], b['through'] - b['above']),
                      0
                    ),
                    1
                  )
                END
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_count(y_score IS NOT NULL AND TRY_CAST(y_true AS BOOLEAN))
      ),
      TRY_CAST(fraction AS DOUBLE)
    )
  END,
(y_true, y_score, pos_label, fraction := 0.1e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_fraction(fraction)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score, pos_label))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                blocks,
                LAMBDA b : CASE
                  WHEN b['through_1'] - b['above_1'] > 0
                  THEN (
                    b['through_1'] - b['above_1']
                  ) * LEAST(
                    GREATEST(
                      dfmetrics_div(TRY_CAST(fraction AS DOUBLE) * blocks[-1]['through'] - b['above'], b['through'] - b['above']),
                      0
                    ),
                    1
                  )
                END
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_count(y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label))
      ),
      TRY_CAST(fraction AS DOUBLE)
    )
  END,
(y_true, y_score, weight, pos_label := NULL, fraction := 0.1e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_fraction(fraction)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_2(dfmetrics_order_as_average_precision(y_true, y_score, weight, pos_label), TRUE)],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                blocks,
                LAMBDA b : CASE
                  WHEN b['through_1'] - b['above_1'] > 0
                  THEN (
                    b['through_1'] - b['above_1']
                  ) * LEAST(
                    GREATEST(
                      dfmetrics_div(TRY_CAST(fraction AS DOUBLE) * blocks[-1]['through_2'] - b['above_2'], b['through_2'] - b['above_2']),
                      0
                    ),
                    1
                  )
                END
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_sum(
          CASE
            WHEN y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label)
            THEN TRY_CAST(weight AS DOUBLE)
          END
        )
      ),
      TRY_CAST(fraction AS DOUBLE)
    )
  END;
COMMENT ON MACRO lift IS 'Share of positives in the top fraction of rows, over their share in all rows. A row or a tie that straddles the cut counts in proportion. NULL if there are no positives. [dfmetrics format 2]';

CREATE OR REPLACE MACRO recall_at_precision(y_true, y_score, min_precision := 0.9e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_precision(min_precision)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
        LAMBDA blocks : COALESCE(
          LIST_MAX(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                AND dfmetrics_div(b['through_1'], b['through']) >= TRY_CAST(min_precision AS DOUBLE) - 1e-12
                THEN b['through_1']
              END
            )
          ),
          0
        )
      )[1],
      dfmetrics_count(y_score IS NOT NULL AND TRY_CAST(y_true AS BOOLEAN))
    )
  END,
(y_true, y_score, pos_label, min_precision := 0.9e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_precision(min_precision)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score, pos_label))],
        LAMBDA blocks : COALESCE(
          LIST_MAX(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                AND dfmetrics_div(b['through_1'], b['through']) >= TRY_CAST(min_precision AS DOUBLE) - 1e-12
                THEN b['through_1']
              END
            )
          ),
          0
        )
      )[1],
      dfmetrics_count(y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label))
    )
  END,
(y_true, y_score, weight, pos_label := NULL, min_precision := 0.9e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_precision(min_precision)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_blocks_2(dfmetrics_order_as_average_precision(y_true, y_score, weight, pos_label), TRUE)],
        LAMBDA blocks : COALESCE(
          LIST_MAX(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                AND dfmetrics_div(b['through_1'], b['through_2']) >= TRY_CAST(min_precision AS DOUBLE) - 1e-12
                THEN b['through_1']
              END
            )
          ),
          0
        )
      )[1],
      dfmetrics_sum(
        CASE
          WHEN y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO recall_at_precision IS 'Highest recall of a threshold whose precision is at least min_precision. It is 0 if no threshold is that precise, and NULL if there are no positives. [dfmetrics format 2]';

CREATE OR REPLACE MACRO precision_at_recall(y_true, y_score, min_recall := 0.9e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_recall(min_recall)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
      LAMBDA blocks : LIST_MAX(
        LIST_TRANSFORM(
          blocks,
          LAMBDA b : CASE
            WHEN b['through_1'] - b['above_1'] > 0
            AND dfmetrics_div(b['through_1'], blocks[-1]['through_1']) >= TRY_CAST(min_recall AS DOUBLE) - 1e-12
            THEN dfmetrics_div(b['through_1'], b['through'])
          END
        )
      )
    )[1]
  END,
(y_true, y_score, pos_label, min_recall := 0.9e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_recall(min_recall)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score, pos_label))],
      LAMBDA blocks : LIST_MAX(
        LIST_TRANSFORM(
          blocks,
          LAMBDA b : CASE
            WHEN b['through_1'] - b['above_1'] > 0
            AND dfmetrics_div(b['through_1'], blocks[-1]['through_1']) >= TRY_CAST(min_recall AS DOUBLE) - 1e-12
            THEN dfmetrics_div(b['through_1'], b['through'])
          END
        )
      )
    )[1]
  END,
(y_true, y_score, weight, pos_label := NULL, min_recall := 0.9e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_recall(min_recall)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_blocks_2(dfmetrics_order_as_average_precision(y_true, y_score, weight, pos_label), TRUE)],
      LAMBDA blocks : LIST_MAX(
        LIST_TRANSFORM(
          blocks,
          LAMBDA b : CASE
            WHEN b['through_1'] - b['above_1'] > 0
            AND dfmetrics_div(b['through_1'], blocks[-1]['through_1']) >= TRY_CAST(min_recall AS DOUBLE) - 1e-12
            THEN dfmetrics_div(b['through_1'], b['through_2'])
          END
        )
      )
    )[1]
  END;
COMMENT ON MACRO precision_at_recall IS 'Highest precision of a threshold whose recall is at least min_recall. NULL if there are no positives. [dfmetrics format 2]';

CREATE OR REPLACE MACRO recall_at_fpr(y_true, y_score, max_fpr := 0.01e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_max_fpr_2(max_fpr)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_count(y_score IS NOT NULL AND NOT TRY_CAST(y_true AS BOOLEAN)) > 0
    THEN dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
        LAMBDA blocks : COALESCE(
          LIST_MAX(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                AND dfmetrics_div(b['through'] - b['through_1'], blocks[-1]['through'] - blocks[-1]['through_1']) <= TRY_CAST(max_fpr AS DOUBLE) + 1e-12
                THEN b['through_1']
              END
            )
          ),
          0
        )
      )[1],
      dfmetrics_count(y_score IS NOT NULL AND TRY_CAST(y_true AS BOOLEAN))
    )
  END,
(y_true, y_score, pos_label, max_fpr := 0.01e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_max_fpr_2(max_fpr)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_count(y_score IS NOT NULL AND NOT dfmetrics_is_positive(y_true, pos_label)) > 0
    THEN dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score, pos_label))],
        LAMBDA blocks : COALESCE(
          LIST_MAX(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                AND dfmetrics_div(b['through'] - b['through_1'], blocks[-1]['through'] - blocks[-1]['through_1']) <= TRY_CAST(max_fpr AS DOUBLE) + 1e-12
                THEN b['through_1']
              END
            )
          ),
          0
        )
      )[1],
      dfmetrics_count(y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label))
    )
  END,
(y_true, y_score, weight, pos_label := NULL, max_fpr := 0.01e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_max_fpr_2(max_fpr)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_sum(
      CASE
        WHEN y_score IS NOT NULL AND NOT dfmetrics_is_positive(y_true, pos_label)
        THEN TRY_CAST(weight AS DOUBLE)
      END
    ) > 0
    THEN dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_blocks_2(dfmetrics_order_as_roc_auc(y_true, y_score, weight, pos_label), TRUE)],
        LAMBDA blocks : COALESCE(
          LIST_MAX(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                AND dfmetrics_div(b['through_2'], blocks[-1]['through_2']) <= TRY_CAST(max_fpr AS DOUBLE) + 1e-12
                THEN b['through_1']
              END
            )
          ),
          0
        )
      )[1],
      dfmetrics_sum(
        CASE
          WHEN y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO recall_at_fpr IS 'Highest recall of a threshold whose false positive rate is at most max_fpr. It is 0 if no threshold is that strict, and NULL if only one class occurs. [dfmetrics format 2]';

CREATE OR REPLACE MACRO best_threshold(y_true, y_score, beta := 1, fp_cost := NULL, fn_cost := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_beta(beta)
    THEN NULL
    WHEN dfmetrics_check_fp_cost(fp_cost)
    THEN NULL
    WHEN dfmetrics_check_fn_cost(fn_cost)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_count(y_score IS NOT NULL AND TRY_CAST(y_true AS BOOLEAN)) > 0
    THEN LIST_TRANSFORM(
      [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score))],
      LAMBDA blocks : COALESCE(
        LIST_TRANSFORM(
          [
            [
              LIST_MAX(
                LIST_TRANSFORM(
                  blocks,
                  LAMBDA b : CASE
                    WHEN b['through_1'] - b['above_1'] > 0
                    THEN CASE
                      WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                      THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] - COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * (
                        b['through'] - b['through_1']
                      )
                      ELSE dfmetrics_div(
                        (
                          1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                        ) * b['through_1'],
                        (
                          1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                        ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                          blocks[-1]['through_1'] - b['through_1']
                        ) + (
                          b['through'] - b['through_1']
                        )
                      )
                    END
                  END
                )
              )
            ]
          ],
          LAMBDA peak : LIST_MAX(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                AND CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] - COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * (
                    b['through'] - b['through_1']
                  )
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + (
                      b['through'] - b['through_1']
                    )
                  )
                END >= peak[1] - 1e-12 * CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] + COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * (
                    b['through'] - b['through_1']
                  )
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + (
                      b['through'] - b['through_1']
                    )
                  )
                END
                AND CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] - COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * (
                    b['through'] - b['through_1']
                  )
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + (
                      b['through'] - b['through_1']
                    )
                  )
                END > 1e-12 * CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] + COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * (
                    b['through'] - b['through_1']
                  )
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + (
                      b['through'] - b['through_1']
                    )
                  )
                END
                THEN dfmetrics_unpacked(b['key'])
              END
            )
          )
        )[1],
        CAST('Infinity' AS DOUBLE)
      )
    )[1]
  END,
(y_true, y_score, pos_label, beta := 1, fp_cost := NULL, fn_cost := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_beta(beta)
    THEN NULL
    WHEN dfmetrics_check_fp_cost(fp_cost)
    THEN NULL
    WHEN dfmetrics_check_fn_cost(fn_cost)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_count(y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label)) > 0
    THEN LIST_TRANSFORM(
      [dfmetrics_blocks_packed(dfmetrics_order_as_roc_auc(y_true, y_score, pos_label))],
      LAMBDA blocks : COALESCE(
        LIST_TRANSFORM(
          [
            [
              LIST_MAX(
                LIST_TRANSFORM(
                  blocks,
                  LAMBDA b : CASE
                    WHEN b['through_1'] - b['above_1'] > 0
                    THEN CASE
                      WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                      THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] - COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * (
                        b['through'] - b['through_1']
                      )
                      ELSE dfmetrics_div(
                        (
                          1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                        ) * b['through_1'],
                        (
                          1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                        ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                          blocks[-1]['through_1'] - b['through_1']
                        ) + (
                          b['through'] - b['through_1']
                        )
                      )
                    END
                  END
                )
              )
            ]
          ],
          LAMBDA peak : LIST_MAX(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                AND CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] - COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * (
                    b['through'] - b['through_1']
                  )
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + (
                      b['through'] - b['through_1']
                    )
                  )
                END >= peak[1] - 1e-12 * CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] + COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * (
                    b['through'] - b['through_1']
                  )
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + (
                      b['through'] - b['through_1']
                    )
                  )
                END
                AND CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] - COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * (
                    b['through'] - b['through_1']
                  )
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + (
                      b['through'] - b['through_1']
                    )
                  )
                END > 1e-12 * CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] + COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * (
                    b['through'] - b['through_1']
                  )
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + (
                      b['through'] - b['through_1']
                    )
                  )
                END
                THEN dfmetrics_unpacked(b['key'])
              END
            )
          )
        )[1],
        CAST('Infinity' AS DOUBLE)
      )
    )[1]
  END,
(y_true, y_score, weight, pos_label := NULL, beta := 1, fp_cost := NULL, fn_cost := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_beta(beta)
    THEN NULL
    WHEN dfmetrics_check_fp_cost(fp_cost)
    THEN NULL
    WHEN dfmetrics_check_fn_cost(fn_cost)
    THEN NULL
    WHEN dfmetrics_screen_as_roc_auc(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_sum(
      CASE
        WHEN y_score IS NOT NULL AND dfmetrics_is_positive(y_true, pos_label)
        THEN TRY_CAST(weight AS DOUBLE)
      END
    ) > 0
    THEN LIST_TRANSFORM(
      [dfmetrics_blocks_2(dfmetrics_order_as_roc_auc(y_true, y_score, weight, pos_label), TRUE)],
      LAMBDA blocks : COALESCE(
        LIST_TRANSFORM(
          [
            [
              LIST_MAX(
                LIST_TRANSFORM(
                  blocks,
                  LAMBDA b : CASE
                    WHEN b['through_1'] - b['above_1'] > 0
                    THEN CASE
                      WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                      THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] - COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * b['through_2']
                      ELSE dfmetrics_div(
                        (
                          1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                        ) * b['through_1'],
                        (
                          1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                        ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                          blocks[-1]['through_1'] - b['through_1']
                        ) + b['through_2']
                      )
                    END
                  END
                )
              )
            ]
          ],
          LAMBDA peak : LIST_MAX(
            LIST_TRANSFORM(
              blocks,
              LAMBDA b : CASE
                WHEN b['through_1'] - b['above_1'] > 0
                AND CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] - COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * b['through_2']
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + b['through_2']
                  )
                END >= peak[1] - 1e-12 * CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] + COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * b['through_2']
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + b['through_2']
                  )
                END
                AND CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] - COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * b['through_2']
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + b['through_2']
                  )
                END > 1e-12 * CASE
                  WHEN TRY_CAST(fp_cost AS DOUBLE) IS NOT NULL OR TRY_CAST(fn_cost AS DOUBLE) IS NOT NULL
                  THEN COALESCE(TRY_CAST(fn_cost AS DOUBLE), 1) * b['through_1'] + COALESCE(TRY_CAST(fp_cost AS DOUBLE), 1) * b['through_2']
                  ELSE dfmetrics_div(
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'],
                    (
                      1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
                    ) * b['through_1'] + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * (
                      blocks[-1]['through_1'] - b['through_1']
                    ) + b['through_2']
                  )
                END
                THEN b['key']
              END
            )
          )
        )[1],
        CAST('Infinity' AS DOUBLE)
      )
    )[1]
  END;
COMMENT ON MACRO best_threshold IS 'The threshold with the highest F-beta, for the rule y_score >= threshold. Given a cost, it has the lowest fp_cost fp + fn_cost fn instead; a cost left out is 1, and infinity means that predicting no positives is cheapest. Of equally good thresholds it is the highest. NULL if there are no positives. [dfmetrics format 2]';

CREATE OR REPLACE MACRO log_loss(y_true, y_score) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_log_loss(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    ELSE -dfmetrics_mean(
      LN(
        ABS(
          1 - CAST(TRY_CAST(y_true AS BOOLEAN) AS DOUBLE) - CASE
            WHEN TRY_CAST(y_score AS DOUBLE) BETWEEN 2.220446049250313e-16 AND 0.9999999999999998e0
            OR ISNAN(TRY_CAST(y_score AS DOUBLE))
            OR TRY_CAST(y_score AS DOUBLE) IS NULL
            THEN TRY_CAST(y_score AS DOUBLE)
            ELSE LEAST(GREATEST(TRY_CAST(y_score AS DOUBLE), 2.220446049250313e-16), 0.9999999999999998e0)
          END
        )
      )
    )
  END,
(y_true, y_score, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_log_loss(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_mean(
        LN(
          ABS(
            1 - CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) - CASE
              WHEN TRY_CAST(y_score AS DOUBLE) BETWEEN 2.220446049250313e-16 AND 0.9999999999999998e0
              OR ISNAN(TRY_CAST(y_score AS DOUBLE))
              OR TRY_CAST(y_score AS DOUBLE) IS NULL
              THEN TRY_CAST(y_score AS DOUBLE)
              ELSE LEAST(GREATEST(TRY_CAST(y_score AS DOUBLE), 2.220446049250313e-16), 0.9999999999999998e0)
            END
          )
        )
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_log_loss(y_true, y_score, pos_label)
    THEN -dfmetrics_mean(
      LN(
        ABS(
          1 - CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) - CASE
            WHEN TRY_CAST(y_score AS DOUBLE) BETWEEN 2.220446049250313e-16 AND 0.9999999999999998e0
            OR ISNAN(TRY_CAST(y_score AS DOUBLE))
            OR TRY_CAST(y_score AS DOUBLE) IS NULL
            THEN TRY_CAST(y_score AS DOUBLE)
            ELSE LEAST(GREATEST(TRY_CAST(y_score AS DOUBLE), 2.220446049250313e-16), 0.9999999999999998e0)
          END
        )
      )
    )
  END,
(y_true, y_score, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_log_loss(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN LN(
            ABS(
              1 - CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) - CASE
                WHEN TRY_CAST(y_score AS DOUBLE) BETWEEN 2.220446049250313e-16 AND 0.9999999999999998e0
                OR ISNAN(TRY_CAST(y_score AS DOUBLE))
                OR TRY_CAST(y_score AS DOUBLE) IS NULL
                THEN TRY_CAST(y_score AS DOUBLE)
                ELSE LEAST(GREATEST(TRY_CAST(y_score AS DOUBLE), 2.220446049250313e-16), 0.9999999999999998e0)
              END
            )
          ) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_log_loss(y_true, y_score, weight, pos_label)
    THEN -(
      dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN LN(
              ABS(
                1 - CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) - CASE
                  WHEN TRY_CAST(y_score AS DOUBLE) BETWEEN 2.220446049250313e-16 AND 0.9999999999999998e0
                  OR ISNAN(TRY_CAST(y_score AS DOUBLE))
                  OR TRY_CAST(y_score AS DOUBLE) IS NULL
                  THEN TRY_CAST(y_score AS DOUBLE)
                  ELSE LEAST(GREATEST(TRY_CAST(y_score AS DOUBLE), 2.220446049250313e-16), 0.9999999999999998e0)
                END
              )
            ) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum((
          TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_score)
        ))
      )
    )
  END;
COMMENT ON MACRO log_loss IS 'Cross-entropy: -mean(ln(probability given to the true class)). Probabilities are clipped to [2^-52, 1 - 2^-52] whatever their type, where scikit-learn clips Float32 at 2^-23. [dfmetrics format 2]';

CREATE OR REPLACE MACRO brier_score(y_true, y_score) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_log_loss(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(dfmetrics_square(CAST(TRY_CAST(y_true AS BOOLEAN) AS DOUBLE) - TRY_CAST(y_score AS DOUBLE)))
  END,
(y_true, y_score, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_log_loss(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_mean(
        dfmetrics_square(CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) - TRY_CAST(y_score AS DOUBLE))
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_log_loss(y_true, y_score, pos_label)
    THEN dfmetrics_mean(
      dfmetrics_square(CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) - TRY_CAST(y_score AS DOUBLE))
    )
  END,
(y_true, y_score, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_log_loss(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN dfmetrics_square(CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) - TRY_CAST(y_score AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_log_loss(y_true, y_score, weight, pos_label)
    THEN dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN dfmetrics_square(CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) - TRY_CAST(y_score AS DOUBLE)) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_score)
      ))
    )
  END;
COMMENT ON MACRO brier_score IS 'Mean squared error of a probability: mean((y_true - y_score)^2). [dfmetrics format 2]';

CREATE OR REPLACE MACRO ece(y_true, y_score, bins := 10) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_bins(bins)
    THEN NULL
    WHEN dfmetrics_screen_as_ece(y_true, y_score)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_classes_as_ece(y_true, y_score, bins)],
        LAMBDA classes : COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : ABS(c['actual']))), 0e0)
      )[1],
      dfmetrics_count(y_true IS NOT NULL AND y_score IS NOT NULL)
    )
  END,
(y_true, y_score, pos_label, bins := 10) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_bins(bins)
    THEN NULL
    WHEN dfmetrics_screen_as_ece(y_true, y_score, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_log_loss(y_true, y_score, pos_label)
    THEN dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_classes_as_ece(y_true, y_score, pos_label, bins)],
        LAMBDA classes : COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : ABS(c['actual']))), 0e0)
      )[1],
      dfmetrics_count(y_true IS NOT NULL AND y_score IS NOT NULL)
    )
  END,
(y_true, y_score, weight, pos_label := NULL, bins := 10) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_bins(bins)
    THEN NULL
    WHEN dfmetrics_screen_as_ece(y_true, y_score, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_log_loss(y_true, y_score, weight, pos_label)
    THEN dfmetrics_div(
      LIST_TRANSFORM(
        [dfmetrics_classes_as_ece(y_true, y_score, weight, pos_label, bins)],
        LAMBDA classes : COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : ABS(c['actual']))), 0e0)
      )[1],
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_score)
      ))
    )
  END;
COMMENT ON MACRO ece IS 'Expected calibration error: |mean(y_true) - mean(y_score)| per bin, averaged by weight. Bins are equal ranges of probability that hold their upper edge, as in calibration_curve. [dfmetrics format 2]';
