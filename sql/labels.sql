-- dfmetrics: labels metrics as DuckDB macros. Load them with `.read labels.sql`.
-- Generated from the formulas in the Python package: do not edit.

CREATE OR REPLACE MACRO "dfmetrics: put the schema of these macros on search_path"(x := NULL, y := NULL) AS
  TYPEOF(x) IS NULL;
COMMENT ON MACRO "dfmetrics: put the schema of these macros on search_path" IS 'False. Its name is advice for when it is not found. Two aggregates in it rule out OVER. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_text(x) AS
  (
    CAST(x AS TEXT) COLLATE C
  );
COMMENT ON MACRO dfmetrics_text IS 'A value as text that compares by its bytes. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_texts(x) AS
  CASE WHEN FALSE THEN ['' COLLATE C] ELSE TRY_CAST(x AS TEXT[]) END;
COMMENT ON MACRO dfmetrics_texts IS 'A list as texts that compare by their bytes. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_enum_place(x, actual, predicted) AS
  CASE
    WHEN (
      REGEXP_FULL_MATCH(TYPEOF(actual), 'ENUM.*[)]')
    )
    THEN LIST_POSITION(
      REGEXP_EXTRACT_ALL(TYPEOF(actual), '''((?:[^'']|'''')*)''', 1),
      REPLACE((
        CAST(x AS TEXT) COLLATE C
      ), '''', '''''')
    )
    WHEN (
      REGEXP_FULL_MATCH(TYPEOF(predicted), 'ENUM.*[)]')
    )
    THEN LIST_POSITION(
      REGEXP_EXTRACT_ALL(TYPEOF(predicted), '''((?:[^'']|'''')*)''', 1),
      REPLACE((
        CAST(x AS TEXT) COLLATE C
      ), '''', '''''')
    )
  END;
COMMENT ON MACRO dfmetrics_enum_place IS 'Where a label stands in the first of two columns that is an Enum. Other text has no order. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_class_order(x, actual, predicted) AS
  CASE
    WHEN (
      NOT CAN_CAST_IMPLICITLY(actual, 0e0) AND TYPEOF(actual) <> 'BOOLEAN'
    )
    OR (
      NOT CAN_CAST_IMPLICITLY(predicted, 0e0) AND TYPEOF(predicted) <> 'BOOLEAN'
    )
    THEN CASE
      WHEN (
        REGEXP_FULL_MATCH(TYPEOF(actual), 'ENUM.*[)]')
      )
      THEN LIST_POSITION(
        REGEXP_EXTRACT_ALL(TYPEOF(actual), '''((?:[^'']|'''')*)''', 1),
        REPLACE((
          CAST(x AS TEXT) COLLATE C
        ), '''', '''''')
      )
      WHEN (
        REGEXP_FULL_MATCH(TYPEOF(predicted), 'ENUM.*[)]')
      )
      THEN LIST_POSITION(
        REGEXP_EXTRACT_ALL(TYPEOF(predicted), '''((?:[^'']|'''')*)''', 1),
        REPLACE((
          CAST(x AS TEXT) COLLATE C
        ), '''', '''''')
      )
    END
    ELSE TRY_CAST(x AS DOUBLE)
  END;
COMMENT ON MACRO dfmetrics_class_order IS 'A number that puts the classes of two columns in order. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_classes(cells, labels, ordered) AS
  LIST_TRANSFORM(
    [cells],
    LAMBDA given : LIST_TRANSFORM(
      [
        LIST_TRANSFORM(
          given,
          LAMBDA c : {'y': dfmetrics_class_key(c['key']['y'], c['key']['p'], labels[1]), 'p': dfmetrics_class_key(c['key']['p'], c['key']['y'], labels[1]), 'w': CAST(c['value'] AS DOUBLE)}
        )
      ],
      LAMBDA keyed : LIST_TRANSFORM(
        [
          CASE
            WHEN labels IS NOT NULL
            THEN LIST_TRANSFORM(labels, LAMBDA x : dfmetrics_class_key(x, given[1]['key']['y'], given[1]['key']['p']))
            WHEN ordered
            THEN LIST_TRANSFORM(
              main.LIST_SORT(
                LIST_DISTINCT(
                  FLATTEN(
                    LIST_TRANSFORM(
                      given,
                      LAMBDA c, i : [
                        {'order': dfmetrics_class_order(c['key']['y'], c['key']['y'], c['key']['p']), 'key': keyed[i]['y']},
                        {'order': dfmetrics_class_order(c['key']['p'], c['key']['y'], c['key']['p']), 'key': keyed[i]['p']}
                      ]
                    )
                  )
                ),
                'ASC',
                'NULLS LAST'
              ),
              LAMBDA x : x['key']
            )
          END
        ],
        LAMBDA places : LIST_TRANSFORM(
          dfmetrics_runs(
            main.LIST_SORT(
              FLATTEN(
                LIST_TRANSFORM(
                  keyed,
                  LAMBDA c : [
                    {'key': c['y'], 'actual': c['w'], 'predicted': 0e0, 'gap': CASE
                      WHEN ordered
                      THEN ABS(LIST_POSITION(places, c['y']) - LIST_POSITION(places, c['p']))
                      ELSE CAST(c['y'] <> c['p'] AS INT)
                    END},
                    {'key': c['p'], 'actual': 0e0, 'predicted': c['w'], 'gap': 0}
                  ]
                )
              ),
              'ASC',
              'NULLS LAST'
            )
          ),
          LAMBDA run : {'place': CAST(LIST_POSITION(places, run[1]['key']) AS DOUBLE), 'listed': labels IS NULL OR ARRAY_CONTAINS(places, run[1]['key']), 'gaps': CASE WHEN ordered THEN LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['actual'] * e['gap'])) END, 'squared_gaps': CASE WHEN ordered THEN LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['actual'] * e['gap'] * e['gap'])) END, 'actual': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['actual'])), 'predicted': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['predicted'])), 'hits': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : CASE WHEN e['gap'] = 0 THEN e['actual'] ELSE 0 END))}
        )
      )[1]
    )[1]
  )[1];
COMMENT ON MACRO dfmetrics_classes IS 'The weight of each class, from the cells of a confusion matrix. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_in_order(tallied) AS
  LIST_TRANSFORM(
    [main.LIST_SORT(tallied, 'ASC', 'NULLS LAST')],
    LAMBDA sorted : LIST_TRANSFORM(
      [
        [
          dfmetrics_cumsum(LIST_TRANSFORM(sorted, LAMBDA c : c['actual'])),
          dfmetrics_cumsum(LIST_TRANSFORM(sorted, LAMBDA c : c['predicted']))
        ]
      ],
      LAMBDA sums : LIST_TRANSFORM(
        sorted,
        LAMBDA c, i : {'place': c['place'], 'actual': c['actual'], 'predicted': c['predicted'], 'hits': c['hits'], 'gaps': c['gaps'], 'squared_gaps': c['squared_gaps'], 'actual_before': sums[1][i], 'predicted_before': sums[2][i]}
      )
    )[1]
  )[1];
COMMENT ON MACRO dfmetrics_in_order IS 'Classes by place, each with the weight in earlier places. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_screen_as_accuracy(y_true, y_pred) AS
  CASE
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL)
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
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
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
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_accuracy IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_hold_a_list(x, name, used) AS
  CASE
    WHEN (
      NOT (
        TYPEOF(ANY_VALUE(x)) LIKE '%]'
      )
      OR (
        REGEXP_FULL_MATCH(TYPEOF(ANY_VALUE(x)), '(.*]|(STRUCT|MAP).*)[[][0-9]*]')
      )
    )
    AND dfmetrics_any(used)
    THEN ERROR('dfmetrics: ' || name || ' must hold a list of labels in each row, as the other column does')
  END;
COMMENT ON MACRO dfmetrics_must_hold_a_list IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_list_labels_as(x, name, used) AS
  CASE
    WHEN (
      REGEXP_FULL_MATCH(TYPEOF(ANY_VALUE(x)), '(FLOAT|DOUBLE|DECIMAL.*|BOOLEAN)[[][0-9]*]')
    )
    AND dfmetrics_any(used)
    THEN ERROR(
      'dfmetrics: ' || name || ' must list labels as text or integers; keep the classes that pass a threshold'
    )
  END;
COMMENT ON MACRO dfmetrics_must_list_labels_as IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_accuracy_2(y_true, y_pred) AS
  CASE
    WHEN dfmetrics_must_hold_a_list(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_list_labels_as(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_a_list(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_list_labels_as(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_min(
      (
        CASE
          WHEN dfmetrics_is_vector(y_true)
          AND LIST_COUNT(CAST(y_true AS DOUBLE[])) > 2
          AND LIST_MAX(CAST(y_true AS DOUBLE[])) <= 1
          THEN 1
          ELSE 0
        END * CONSTANT_OR_NULL(1, y_true, y_pred)
      )
    ) = 1
    THEN ERROR('dfmetrics: y_true holds a 0 or a 1 for each class; list the labels that are present instead')
    WHEN dfmetrics_min(
      (
        CASE
          WHEN dfmetrics_is_vector(y_pred)
          AND LIST_COUNT(CAST(y_pred AS DOUBLE[])) > 2
          AND LIST_MAX(CAST(y_pred AS DOUBLE[])) <= 1
          THEN 1
          ELSE 0
        END * CONSTANT_OR_NULL(1, y_true, y_pred)
      )
    ) = 1
    THEN ERROR('dfmetrics: y_pred holds a 0 or a 1 for each class; list the labels that are present instead')
    ELSE FALSE
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN dfmetrics_must_hold_a_list(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_list_labels_as(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_a_list(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_list_labels_as(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_min(
      CASE
        WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN CASE
          WHEN dfmetrics_is_vector(y_true)
          AND LIST_COUNT(CAST(y_true AS DOUBLE[])) > 2
          AND LIST_MAX(CAST(y_true AS DOUBLE[])) <= 1
          THEN 1
          ELSE 0
        END
      END
    ) = 1
    THEN ERROR('dfmetrics: y_true holds a 0 or a 1 for each class; list the labels that are present instead')
    WHEN dfmetrics_min(
      CASE
        WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN CASE
          WHEN dfmetrics_is_vector(y_pred)
          AND LIST_COUNT(CAST(y_pred AS DOUBLE[])) > 2
          AND LIST_MAX(CAST(y_pred AS DOUBLE[])) <= 1
          THEN 1
          ELSE 0
        END
      END
    ) = 1
    THEN ERROR('dfmetrics: y_pred holds a 0 or a 1 for each class; list the labels that are present instead')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_screen_as_accuracy_2 IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_labels(labels) AS
  CASE
    WHEN CAST(LENGTH(labels) AS DOUBLE) = 0
    OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_labels IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_micro_precision(y_true, y_pred, weight) AS
  CASE
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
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
COMMENT ON MACRO dfmetrics_screen_as_micro_precision IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_label_sets_as_macro_precision(y_true, y_pred) AS
  LIST_TRANSFORM(
    dfmetrics_runs(
      main.LIST_SORT(
        LIST_CONCAT(
          LIST_TRANSFORM(
            MAP_ENTRIES(
              LIST_AGGREGATE(
                FLATTEN(
                  ARRAY_AGG(LIST_DISTINCT(dfmetrics_texts(y_true))) FILTER(WHERE
                    y_true IS NOT NULL AND y_pred IS NOT NULL)
                ),
                'histogram'
              )
            ),
            LAMBDA dm_label : {'key': dfmetrics_input(dm_label['key']), 'actual': CAST(dm_label['value'] AS DOUBLE), 'predicted': CAST(0 AS DOUBLE), 'hits': CAST(0 AS DOUBLE)}
          ),
          LIST_TRANSFORM(
            MAP_ENTRIES(
              LIST_AGGREGATE(
                FLATTEN(
                  ARRAY_AGG(LIST_DISTINCT(dfmetrics_texts(y_pred))) FILTER(WHERE
                    y_true IS NOT NULL AND y_pred IS NOT NULL)
                ),
                'histogram'
              )
            ),
            LAMBDA dm_label : {'key': dfmetrics_input(dm_label['key']), 'actual': CAST(0 AS DOUBLE), 'predicted': CAST(dm_label['value'] AS DOUBLE), 'hits': CAST(0 AS DOUBLE)}
          ),
          LIST_TRANSFORM(
            MAP_ENTRIES(
              LIST_AGGREGATE(
                FLATTEN(
                  ARRAY_AGG(LIST_DISTINCT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred)))) FILTER(WHERE
                    y_true IS NOT NULL AND y_pred IS NOT NULL)
                ),
                'histogram'
              )
            ),
            LAMBDA dm_label : {'key': dfmetrics_input(dm_label['key']), 'actual': CAST(0 AS DOUBLE), 'predicted': CAST(0 AS DOUBLE), 'hits': CAST(dm_label['value'] AS DOUBLE)}
          )
        ),
        'ASC',
        'NULLS LAST'
      )
    ),
    LAMBDA run : {'actual': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['actual'])), 'predicted': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['predicted'])), 'hits': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['hits']))}
  ),
(y_true, y_pred, labels) AS
  LIST_TRANSFORM(
    dfmetrics_runs(
      main.LIST_SORT(
        LIST_CONCAT(
          LIST_TRANSFORM(
            MAP_ENTRIES(
              LIST_AGGREGATE(
                FLATTEN(
                  ARRAY_AGG(
                    LIST_DISTINCT(
                      CASE
                        WHEN labels IS NOT NULL
                        THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                        ELSE dfmetrics_texts(y_true)
                      END
                    )
                  ) FILTER(WHERE
                    y_true IS NOT NULL AND y_pred IS NOT NULL)
                ),
                'histogram'
              )
            ),
            LAMBDA dm_label : {'key': dfmetrics_input(dm_label['key']), 'actual': CAST(dm_label['value'] AS DOUBLE), 'predicted': CAST(0 AS DOUBLE), 'hits': CAST(0 AS DOUBLE)}
          ),
          LIST_TRANSFORM(
            MAP_ENTRIES(
              LIST_AGGREGATE(
                FLATTEN(
                  ARRAY_AGG(
                    LIST_DISTINCT(
                      CASE
                        WHEN labels IS NOT NULL
                        THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                        ELSE dfmetrics_texts(y_pred)
                      END
                    )
                  ) FILTER(WHERE
                    y_true IS NOT NULL AND y_pred IS NOT NULL)
                ),
                'histogram'
              )
            ),
            LAMBDA dm_label : {'key': dfmetrics_input(dm_label['key']), 'actual': CAST(0 AS DOUBLE), 'predicted': CAST(dm_label['value'] AS DOUBLE), 'hits': CAST(0 AS DOUBLE)}
          ),
          LIST_TRANSFORM(
            MAP_ENTRIES(
              LIST_AGGREGATE(
                FLATTEN(
                  ARRAY_AGG(
                    LIST_DISTINCT(
                      ARRAY_INTERSECT(
                        CASE
                          WHEN labels IS NOT NULL
                          THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                          ELSE dfmetrics_texts(y_true)
                        END,
                        CASE
                          WHEN labels IS NOT NULL
                          THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                          ELSE dfmetrics_texts(y_pred)
                        END
                      )
                    )
                  ) FILTER(WHERE
                    y_true IS NOT NULL AND y_pred IS NOT NULL)
                ),
                'histogram'
              )
            ),
            LAMBDA dm_label : {'key': dfmetrics_input(dm_label['key']), 'actual': CAST(0 AS DOUBLE), 'predicted': CAST(0 AS DOUBLE), 'hits': CAST(dm_label['value'] AS DOUBLE)}
          )
        ),
        'ASC',
        'NULLS LAST'
      )
    ),
    LAMBDA run : {'actual': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['actual'])), 'predicted': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['predicted'])), 'hits': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['hits']))}
  ),
(y_true, y_pred, weight, labels) AS
  LIST_TRANSFORM(
    dfmetrics_runs(
      main.LIST_SORT(
        LIST_CONCAT(
          FLATTEN(
            ARRAY_AGG(
              LIST_TRANSFORM(
                LIST_DISTINCT(
                  CASE
                    WHEN labels IS NOT NULL
                    THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                    ELSE dfmetrics_texts(y_true)
                  END
                ),
                LAMBDA dm_label : {'key': dm_label, 'actual': CAST(TRY_CAST(weight AS DOUBLE) AS DOUBLE), 'predicted': CAST(0 AS DOUBLE), 'hits': CAST(0 AS DOUBLE)}
              )
            ) FILTER(WHERE
              y_true IS NOT NULL AND y_pred IS NOT NULL AND weight IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
          ),
          FLATTEN(
            ARRAY_AGG(
              LIST_TRANSFORM(
                LIST_DISTINCT(
                  CASE
                    WHEN labels IS NOT NULL
                    THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                    ELSE dfmetrics_texts(y_pred)
                  END
                ),
                LAMBDA dm_label : {'key': dm_label, 'actual': CAST(0 AS DOUBLE), 'predicted': CAST(TRY_CAST(weight AS DOUBLE) AS DOUBLE), 'hits': CAST(0 AS DOUBLE)}
              )
            ) FILTER(WHERE
              y_true IS NOT NULL AND y_pred IS NOT NULL AND weight IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
          ),
          FLATTEN(
            ARRAY_AGG(
              LIST_TRANSFORM(
                LIST_DISTINCT(
                  ARRAY_INTERSECT(
                    CASE
                      WHEN labels IS NOT NULL
                      THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                      ELSE dfmetrics_texts(y_true)
                    END,
                    CASE
                      WHEN labels IS NOT NULL
                      THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                      ELSE dfmetrics_texts(y_pred)
                    END
                  )
                ),
                LAMBDA dm_label : {'key': dm_label, 'actual': CAST(0 AS DOUBLE), 'predicted': CAST(0 AS DOUBLE), 'hits': CAST(TRY_CAST(weight AS DOUBLE) AS DOUBLE)}
              )
            ) FILTER(WHERE
              y_true IS NOT NULL AND y_pred IS NOT NULL AND weight IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
          )
        ),
        'ASC',
        'NULLS LAST'
      )
    ),
    LAMBDA run : {'actual': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['actual'])), 'predicted': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['predicted'])), 'hits': LIST_SUM(LIST_TRANSFORM(run, LAMBDA e : e['hits']))}
  );
COMMENT ON MACRO dfmetrics_label_sets_as_macro_precision IS 'The classes in a group''s lists of labels, with the weight of each. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_classes_as_macro_precision(y_true, y_pred) AS
  dfmetrics_plain_classes(
    MAP_ENTRIES(
      HISTOGRAM({'y': dfmetrics_input(y_true), 'p': dfmetrics_input(y_pred)}) FILTER(WHERE
        y_true IS NOT NULL AND y_pred IS NOT NULL)
    )
  ),
(y_true, y_pred, labels) AS
  dfmetrics_classes(
    MAP_ENTRIES(
      HISTOGRAM({'y': dfmetrics_input(y_true), 'p': dfmetrics_input(y_pred)}) FILTER(WHERE
        y_true IS NOT NULL AND y_pred IS NOT NULL)
    ),
    labels,
    FALSE
  ),
(y_true, y_pred, weight, labels) AS
  dfmetrics_classes(
    dfmetrics_merge(
      ARRAY_AGG(
        {'key': {'y': dfmetrics_input(y_true), 'p': dfmetrics_input(y_pred)}, 'value': TRY_CAST(weight AS DOUBLE)} ORDER BY DFMETRICS_INPUT(y_true) ASC NULLS LAST, DFMETRICS_INPUT(y_pred) ASC NULLS LAST
      ) FILTER(WHERE
        y_true IS NOT NULL AND y_pred IS NOT NULL AND weight IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    ),
    labels,
    FALSE
  );
COMMENT ON MACRO dfmetrics_classes_as_macro_precision IS 'The classes of a group, with the weight of each. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_macro_precision(y_true, y_pred, weight) AS
  CASE
    WHEN dfmetrics_must_hold_a_list(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_list_labels_as(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_a_list(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_list_labels_as(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_min(
      CASE
        WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN CASE
          WHEN dfmetrics_is_vector(y_true)
          AND LIST_COUNT(CAST(y_true AS DOUBLE[])) > 2
          AND LIST_MAX(CAST(y_true AS DOUBLE[])) <= 1
          THEN 1
          ELSE 0
        END
      END
    ) = 1
    THEN ERROR('dfmetrics: y_true holds a 0 or a 1 for each class; list the labels that are present instead')
    WHEN dfmetrics_min(
      CASE
        WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
        THEN CASE
          WHEN dfmetrics_is_vector(y_pred)
          AND LIST_COUNT(CAST(y_pred AS DOUBLE[])) > 2
          AND LIST_MAX(CAST(y_pred AS DOUBLE[])) <= 1
          THEN 1
          ELSE 0
        END
      END
    ) = 1
    THEN ERROR('dfmetrics: y_pred holds a 0 or a 1 for each class; list the labels that are present instead')
    ELSE dfmetrics_is_float(ANY_VALUE(weight))
    AND dfmetrics_any(
      ISNAN(TRY_CAST(weight AS DOUBLE))
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_macro_precision IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_balanced_accuracy(y_true, y_pred) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL)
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
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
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
COMMENT ON MACRO dfmetrics_screen_as_balanced_accuracy IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_classes_as_balanced_accuracy(y_true, y_pred, weight) AS
  dfmetrics_plain_classes(
    dfmetrics_merge(
      ARRAY_AGG(
        {'key': {'y': dfmetrics_input(y_true), 'p': dfmetrics_input(y_pred)}, 'value': TRY_CAST(weight AS DOUBLE)} ORDER BY DFMETRICS_INPUT(y_true) ASC NULLS LAST, DFMETRICS_INPUT(y_pred) ASC NULLS LAST
      ) FILTER(WHERE
        y_true IS NOT NULL AND y_pred IS NOT NULL AND weight IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    )
  );
COMMENT ON MACRO dfmetrics_classes_as_balanced_accuracy IS 'The classes of a group, with the weight of each. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_weighting(weighting) AS
  CASE
    WHEN weighting IS NOT NULL AND NOT (
      weighting = 'linear' OR weighting = 'quadratic'
    )
    THEN ERROR('dfmetrics: weighting must be linear or quadratic')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_weighting IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_cohen_kappa(y_true, y_pred, weighting, labels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_pred,
      'y_pred',
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN NULL
    WHEN NOT (
      weighting = 'linear' OR weighting = 'quadratic'
    )
    AND dfmetrics_any(
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN ERROR('dfmetrics: weighting must be linear or quadratic')
    WHEN (
      CAST(LENGTH(labels) AS DOUBLE) = 0
      OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    )
    AND dfmetrics_any(
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    WHEN weighting IS NOT NULL
    AND labels IS NULL
    AND (
      dfmetrics_is_text(ANY_VALUE(y_true)) OR dfmetrics_is_text(ANY_VALUE(y_pred))
    )
    AND dfmetrics_any(
      dfmetrics_enum_place(y_true, y_true, y_pred) IS NULL
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN ERROR('dfmetrics: y_true holds classes with no order to weigh by; list them in order in labels')
    WHEN weighting IS NOT NULL
    AND labels IS NULL
    AND (
      dfmetrics_is_text(ANY_VALUE(y_true)) OR dfmetrics_is_text(ANY_VALUE(y_pred))
    )
    AND dfmetrics_any(
      dfmetrics_enum_place(y_pred, y_true, y_pred) IS NULL
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN ERROR('dfmetrics: y_pred holds classes with no order to weigh by; list them in order in labels')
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
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_pred,
      'y_pred',
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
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
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
  END,
(y_true, y_pred, weight, weighting, labels) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_true,
      'y_true',
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(
      y_pred,
      'y_pred',
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(
      weight,
      'weight',
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN NULL
    WHEN NOT (
      weighting = 'linear' OR weighting = 'quadratic'
    )
    AND dfmetrics_any(
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN ERROR('dfmetrics: weighting must be linear or quadratic')
    WHEN (
      CAST(LENGTH(labels) AS DOUBLE) = 0
      OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    )
    AND dfmetrics_any(
      y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    WHEN weighting IS NOT NULL
    AND labels IS NULL
    AND (
      dfmetrics_is_text(ANY_VALUE(y_true)) OR dfmetrics_is_text(ANY_VALUE(y_pred))
    )
    AND dfmetrics_any(
      dfmetrics_enum_place(y_true, y_true, y_pred) IS NULL
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN ERROR('dfmetrics: y_true holds classes with no order to weigh by; list them in order in labels')
    WHEN weighting IS NOT NULL
    AND labels IS NULL
    AND (
      dfmetrics_is_text(ANY_VALUE(y_true)) OR dfmetrics_is_text(ANY_VALUE(y_pred))
    )
    AND dfmetrics_any(
      dfmetrics_enum_place(y_pred, y_true, y_pred) IS NULL
      AND y_true IS NOT NULL
      AND y_pred IS NOT NULL
      AND TRY_CAST(weight AS DOUBLE) <> 0
      AND (
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
    THEN ERROR('dfmetrics: y_pred holds classes with no order to weigh by; list them in order in labels')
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
        labels IS NULL
        OR dfmetrics_position(y_true, labels) IS NOT NULL
        OR dfmetrics_is_float(y_true)
        AND ISNAN(TRY_CAST(y_true AS DOUBLE))
      )
      AND (
        labels IS NULL
        OR dfmetrics_position(y_pred, labels) IS NOT NULL
        OR dfmetrics_is_float(y_pred)
        AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
      )
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_cohen_kappa IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_classes_as_cohen_kappa(y_true, y_pred, weighting, labels) AS
  dfmetrics_in_order(
    dfmetrics_classes(
      MAP_ENTRIES(
        HISTOGRAM({'y': dfmetrics_input(y_true), 'p': dfmetrics_input(y_pred)}) FILTER(WHERE
          y_true IS NOT NULL
          AND y_pred IS NOT NULL
          AND (
            labels IS NULL
            OR dfmetrics_position(y_true, labels) IS NOT NULL
            OR dfmetrics_is_float(y_true)
            AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          )
          AND (
            labels IS NULL
            OR dfmetrics_position(y_pred, labels) IS NOT NULL
            OR dfmetrics_is_float(y_pred)
            AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
          ))
      ),
      labels,
      weighting IS NOT NULL
    )
  ),
(y_true, y_pred, labels) AS
  dfmetrics_classes(
    MAP_ENTRIES(
      HISTOGRAM({'y': dfmetrics_input(y_true), 'p': dfmetrics_input(y_pred)}) FILTER(WHERE
        y_true IS NOT NULL
        AND y_pred IS NOT NULL
        AND (
          labels IS NULL
          OR dfmetrics_position(y_true, labels) IS NOT NULL
          OR dfmetrics_is_float(y_true)
          AND ISNAN(TRY_CAST(y_true AS DOUBLE))
        )
        AND (
          labels IS NULL
          OR dfmetrics_position(y_pred, labels) IS NOT NULL
          OR dfmetrics_is_float(y_pred)
          AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
        ))
    ),
    labels,
    FALSE
  ),
(y_true, y_pred, weight, weighting, labels) AS
  dfmetrics_in_order(
    dfmetrics_classes(
      dfmetrics_merge(
        ARRAY_AGG(
          {'key': {'y': dfmetrics_input(y_true), 'p': dfmetrics_input(y_pred)}, 'value': TRY_CAST(weight AS DOUBLE)} ORDER BY DFMETRICS_INPUT(y_true) ASC NULLS LAST, DFMETRICS_INPUT(y_pred) ASC NULLS LAST
        ) FILTER(WHERE
          y_true IS NOT NULL
          AND y_pred IS NOT NULL
          AND weight IS NOT NULL
          AND TRY_CAST(weight AS DOUBLE) <> 0
          AND (
            labels IS NULL
            OR dfmetrics_position(y_true, labels) IS NOT NULL
            OR dfmetrics_is_float(y_true)
            AND ISNAN(TRY_CAST(y_true AS DOUBLE))
          )
          AND (
            labels IS NULL
            OR dfmetrics_position(y_pred, labels) IS NOT NULL
            OR dfmetrics_is_float(y_pred)
            AND ISNAN(TRY_CAST(y_pred AS DOUBLE))
          ))
      ),
      labels,
      weighting IS NOT NULL
    )
  );
COMMENT ON MACRO dfmetrics_classes_as_cohen_kappa IS 'The classes of a group, with the weight of each. [dfmetrics format 2]';

CREATE OR REPLACE MACRO accuracy(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_mean(
        CAST(CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) + CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE) - 2 * LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))) = 0 AS DOUBLE)
      )
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(CAST(dfmetrics_same(y_true, y_pred) AS DOUBLE))
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN CAST(CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) + CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE) - 2 * LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))) = 0 AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum((
          TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
        ))
      )
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CAST(dfmetrics_same(y_true, y_pred) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO accuracy IS 'Share of predictions that are right: mean(y_true = y_pred). Given lists of labels it is subset accuracy: a row is right if its two sets are equal. [dfmetrics format 2]';

CREATE OR REPLACE MACRO error_rate(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_mean(
        CAST(NOT (
          CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) + CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE) - 2 * LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))) = 0
        ) AS DOUBLE)
      )
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(CAST(NOT dfmetrics_same(y_true, y_pred) AS DOUBLE))
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN CAST(NOT (
              CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) + CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE) - 2 * LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))) = 0
            ) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum((
          TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
        ))
      )
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CAST(NOT dfmetrics_same(y_true, y_pred) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO error_rate IS 'Share of predictions that are wrong: mean(y_true <> y_pred). [dfmetrics format 2]';

CREATE OR REPLACE MACRO micro_precision(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        dfmetrics_sum(LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred)))),
        dfmetrics_sum((
          CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
        ))
      )
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(dfmetrics_same(y_true, y_pred)),
      dfmetrics_count(y_true IS NOT NULL AND y_pred IS NOT NULL)
    )
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        dfmetrics_sum(
          LIST_COUNT(
            ARRAY_INTERSECT(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_true)
              END,
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_pred)
              END
            )
          )
        ),
        dfmetrics_sum(
          (
            CAST(LIST_UNIQUE(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_pred)
              END
            ) AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
          )
        )
      )
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(
        dfmetrics_same(y_true, y_pred)
        AND (
          labels IS NULL OR dfmetrics_position(y_true, labels) IS NOT NULL
        )
      ),
      dfmetrics_count(
        y_true IS NOT NULL
        AND y_pred IS NOT NULL
        AND (
          labels IS NULL OR dfmetrics_position(y_pred, labels) IS NOT NULL
        )
      )
    )
  END,
(y_true, y_pred, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      WHEN ISNAN(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN LIST_COUNT(
              ARRAY_INTERSECT(
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_true)
                END,
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_pred)
                END
              )
            ) * TRY_CAST(weight AS DOUBLE)
          END
        )
      )
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN LIST_COUNT(
              ARRAY_INTERSECT(
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_true)
                END,
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_pred)
                END
              )
            ) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum(
          CASE
            WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
            THEN CAST(LIST_UNIQUE(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_pred)
              END
            ) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
          END
        )
      )
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_micro_precision(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN dfmetrics_same(y_true, y_pred)
          AND (
            labels IS NULL OR dfmetrics_position(y_true, labels) IS NOT NULL
          )
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND y_pred IS NOT NULL
          AND (
            labels IS NULL OR dfmetrics_position(y_pred, labels) IS NOT NULL
          )
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO micro_precision IS 'Precision of all classes pooled: hits / predicted. It equals accuracy unless labels leaves classes out. NULL if no listed class is predicted. [dfmetrics format 2]';

CREATE OR REPLACE MACRO micro_recall(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        dfmetrics_sum(LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred)))),
        dfmetrics_sum((
          CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
        ))
      )
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(dfmetrics_same(y_true, y_pred)),
      dfmetrics_count(y_true IS NOT NULL AND y_pred IS NOT NULL)
    )
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        dfmetrics_sum(
          LIST_COUNT(
            ARRAY_INTERSECT(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_true)
              END,
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_pred)
              END
            )
          )
        ),
        dfmetrics_sum(
          (
            CAST(LIST_UNIQUE(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_true)
              END
            ) AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
          )
        )
      )
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(
        dfmetrics_same(y_true, y_pred)
        AND (
          labels IS NULL OR dfmetrics_position(y_true, labels) IS NOT NULL
        )
      ),
      dfmetrics_count(
        y_true IS NOT NULL
        AND y_pred IS NOT NULL
        AND (
          labels IS NULL OR dfmetrics_position(y_true, labels) IS NOT NULL
        )
      )
    )
  END,
(y_true, y_pred, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      WHEN ISNAN(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN LIST_COUNT(
              ARRAY_INTERSECT(
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_true)
                END,
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_pred)
                END
              )
            ) * TRY_CAST(weight AS DOUBLE)
          END
        )
      )
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN LIST_COUNT(
              ARRAY_INTERSECT(
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_true)
                END,
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_pred)
                END
              )
            ) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum(
          CASE
            WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
            THEN CAST(LIST_UNIQUE(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_true)
              END
            ) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
          END
        )
      )
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_micro_precision(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN dfmetrics_same(y_true, y_pred)
          AND (
            labels IS NULL OR dfmetrics_position(y_true, labels) IS NOT NULL
          )
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND y_pred IS NOT NULL
          AND (
            labels IS NULL OR dfmetrics_position(y_true, labels) IS NOT NULL
          )
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO micro_recall IS 'Recall of all classes pooled: hits / actual. It equals accuracy unless labels leaves classes out. NULL if no listed class is in y_true. [dfmetrics format 2]';

CREATE OR REPLACE MACRO micro_f1(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        2 * dfmetrics_sum(LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred)))),
        dfmetrics_sum((
          CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
        )) + dfmetrics_sum((
          CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
        ))
      )
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      2 * dfmetrics_count(dfmetrics_same(y_true, y_pred)),
      dfmetrics_count(y_true IS NOT NULL AND y_pred IS NOT NULL) + dfmetrics_count(y_true IS NOT NULL AND y_pred IS NOT NULL)
    )
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        2 * dfmetrics_sum(
          LIST_COUNT(
            ARRAY_INTERSECT(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_true)
              END,
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_pred)
              END
            )
          )
        ),
        dfmetrics_sum(
          (
            CAST(LIST_UNIQUE(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_true)
              END
            ) AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
          )
        ) + dfmetrics_sum(
          (
            CAST(LIST_UNIQUE(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_pred)
              END
            ) AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
          )
        )
      )
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      2 * dfmetrics_count(
        dfmetrics_same(y_true, y_pred)
        AND (
          labels IS NULL OR dfmetrics_position(y_true, labels) IS NOT NULL
        )
      ),
      dfmetrics_count(
        y_true IS NOT NULL
        AND y_pred IS NOT NULL
        AND (
          labels IS NULL OR dfmetrics_position(y_true, labels) IS NOT NULL
        )
      ) + dfmetrics_count(
        y_true IS NOT NULL
        AND y_pred IS NOT NULL
        AND (
          labels IS NULL OR dfmetrics_position(y_pred, labels) IS NOT NULL
        )
      )
    )
  END,
(y_true, y_pred, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      WHEN ISNAN(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN LIST_COUNT(
              ARRAY_INTERSECT(
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_true)
                END,
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_pred)
                END
              )
            ) * TRY_CAST(weight AS DOUBLE)
          END
        )
      )
      THEN CAST('NaN' AS DOUBLE)
      ELSE dfmetrics_div(
        2 * dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN LIST_COUNT(
              ARRAY_INTERSECT(
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_true)
                END,
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_pred)
                END
              )
            ) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum(
          CASE
            WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
            THEN CAST(LIST_UNIQUE(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_true)
              END
            ) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
          END
        ) + dfmetrics_sum(
          CASE
            WHEN y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
            THEN CAST(LIST_UNIQUE(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_pred)
              END
            ) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
          END
        )
      )
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_micro_precision(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      2 * dfmetrics_sum(
        CASE
          WHEN dfmetrics_same(y_true, y_pred)
          AND (
            labels IS NULL OR dfmetrics_position(y_true, labels) IS NOT NULL
          )
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND y_pred IS NOT NULL
          AND (
            labels IS NULL OR dfmetrics_position(y_true, labels) IS NOT NULL
          )
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL
          AND y_pred IS NOT NULL
          AND (
            labels IS NULL OR dfmetrics_position(y_pred, labels) IS NOT NULL
          )
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO micro_f1 IS 'F1 of all classes pooled: 2 hits / (actual + predicted). It equals accuracy unless labels leaves classes out. NULL if no listed class occurs. [dfmetrics format 2]';

CREATE OR REPLACE MACRO macro_precision(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0))),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 0
        THEN dfmetrics_div(
          COALESCE(
            LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0))),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0)
        )
      END
    )[1]
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      WHEN dfmetrics_count(y_true IS NOT NULL AND y_pred IS NOT NULL) > 0
      THEN LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0))),
            0e0
          ),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, labels)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 0
        THEN dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                classes,
                LAMBDA c : CASE WHEN c['listed'] THEN COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0) END
              )
            ),
            0e0
          ),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      END
    )[1]
  END,
(y_true, y_pred, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_macro_precision(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      WHEN dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      )) > 0
      THEN LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, weight, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0))),
            0e0
          ),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_micro_precision(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, weight, labels)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 0
        THEN dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                classes,
                LAMBDA c : CASE WHEN c['listed'] THEN COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0) END
              )
            ),
            0e0
          ),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      END
    )[1]
  END;
COMMENT ON MACRO macro_precision IS 'Mean of each class''s precision, hits / predicted. The classes are labels, or else those in either column. An undefined class counts as 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO macro_recall(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(c['hits'], c['actual']), 0))), 0e0),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 0
        THEN dfmetrics_div(
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(c['hits'], c['actual']), 0))), 0e0),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0)
        )
      END
    )[1]
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      WHEN dfmetrics_count(y_true IS NOT NULL AND y_pred IS NOT NULL) > 0
      THEN LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(c['hits'], c['actual']), 0))), 0e0),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, labels)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 0
        THEN dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['listed'] THEN COALESCE(dfmetrics_div(c['hits'], c['actual']), 0) END)
            ),
            0e0
          ),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      END
    )[1]
  END,
(y_true, y_pred, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_macro_precision(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      WHEN dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      )) > 0
      THEN LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, weight, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(c['hits'], c['actual']), 0))), 0e0),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_micro_precision(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, weight, labels)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 0
        THEN dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['listed'] THEN COALESCE(dfmetrics_div(c['hits'], c['actual']), 0) END)
            ),
            0e0
          ),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      END
    )[1]
  END;
COMMENT ON MACRO macro_recall IS 'Mean of each class''s recall, hits / actual. The classes are labels, or else those in either column. An undefined class counts as 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO macro_f1(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0))
            ),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 0
        THEN dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0))
            ),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0)
        )
      END
    )[1]
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      WHEN dfmetrics_count(y_true IS NOT NULL AND y_pred IS NOT NULL) > 0
      THEN LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0))
            ),
            0e0
          ),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, labels)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 0
        THEN dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                classes,
                LAMBDA c : CASE WHEN c['listed'] THEN COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0) END
              )
            ),
            0e0
          ),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      END
    )[1]
  END,
(y_true, y_pred, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_macro_precision(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      WHEN dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      )) > 0
      THEN LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, weight, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(classes, LAMBDA c : COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0))
            ),
            0e0
          ),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_micro_precision(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, weight, labels)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 0
        THEN dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                classes,
                LAMBDA c : CASE WHEN c['listed'] THEN COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0) END
              )
            ),
            0e0
          ),
          COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
        )
      END
    )[1]
  END;
COMMENT ON MACRO macro_f1 IS 'Mean of each class''s F1, 2 hits / (actual + predicted). The classes are labels, or else those in either column. An undefined class counts as 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO weighted_precision(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0))
            ),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0))
          ),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
      )
    )[1]
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0))
            ),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, labels)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              classes,
              LAMBDA c : CASE WHEN c['listed'] THEN c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0) END
            )
          ),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['listed'] THEN c['actual'] END)), 0e0)
      )
    )[1]
  END,
(y_true, y_pred, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_macro_precision(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, weight, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0))
            ),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_micro_precision(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, weight, labels)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              classes,
              LAMBDA c : CASE WHEN c['listed'] THEN c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['predicted']), 0) END
            )
          ),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['listed'] THEN c['actual'] END)), 0e0)
      )
    )[1]
  END;
COMMENT ON MACRO weighted_precision IS 'Mean of each class''s precision, hits / predicted, weighted by actual. An undefined class counts as 0. NULL if no class of labels is in y_true. [dfmetrics format 2]';

CREATE OR REPLACE MACRO weighted_recall(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['actual']), 0))),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['actual']), 0))),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
      )
    )[1]
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['actual']), 0))),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, labels)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              classes,
              LAMBDA c : CASE WHEN c['listed'] THEN c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['actual']), 0) END
            )
          ),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['listed'] THEN c['actual'] END)), 0e0)
      )
    )[1]
  END,
(y_true, y_pred, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_macro_precision(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, weight, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['actual']), 0))),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_micro_precision(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, weight, labels)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              classes,
              LAMBDA c : CASE WHEN c['listed'] THEN c['actual'] * COALESCE(dfmetrics_div(c['hits'], c['actual']), 0) END
            )
          ),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['listed'] THEN c['actual'] END)), 0e0)
      )
    )[1]
  END;
COMMENT ON MACRO weighted_recall IS 'Mean of each class''s recall, hits / actual, weighted by actual. An undefined class counts as 0. NULL if no class of labels is in y_true. [dfmetrics format 2]';

CREATE OR REPLACE MACRO weighted_f1(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                classes,
                LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0)
              )
            ),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              classes,
              LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0)
            )
          ),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
      )
    )[1]
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_accuracy_2(y_true, y_pred)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                classes,
                LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0)
              )
            ),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, labels)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              classes,
              LAMBDA c : CASE
                WHEN c['listed']
                THEN c['actual'] * COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0)
              END
            )
          ),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['listed'] THEN c['actual'] END)), 0e0)
      )
    )[1]
  END,
(y_true, y_pred, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN (
      TYPEOF(ANY_VALUE(y_true)) LIKE '%]'
    ) OR (
      TYPEOF(ANY_VALUE(y_pred)) LIKE '%]'
    )
    THEN CASE
      WHEN dfmetrics_check_labels(labels)
      THEN NULL
      WHEN dfmetrics_screen_as_macro_precision(y_true, y_pred, weight)
      THEN CAST('NaN' AS DOUBLE)
      ELSE LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, weight, labels)],
        LAMBDA classes : dfmetrics_div(
          COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                classes,
                LAMBDA c : c['actual'] * COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0)
              )
            ),
            0e0
          ),
          COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)
        )
      )[1]
    END
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_micro_precision(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred, weight, labels)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              classes,
              LAMBDA c : CASE
                WHEN c['listed']
                THEN c['actual'] * COALESCE(dfmetrics_div(2 * c['hits'], c['actual'] + c['predicted']), 0)
              END
            )
          ),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['listed'] THEN c['actual'] END)), 0e0)
      )
    )[1]
  END;
COMMENT ON MACRO weighted_f1 IS 'Mean of each class''s F1, 2 hits / (actual + predicted), weighted by actual. An undefined class counts as 0. NULL if no class of labels is in y_true. [dfmetrics format 2]';

CREATE OR REPLACE MACRO balanced_accuracy(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_balanced_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['actual'] > 0 THEN dfmetrics_div(c['hits'], c['actual']) END)
          ),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['actual'] > 0 THEN 1 END)), 0e0)
      )
    )[1]
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_balanced_accuracy(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_balanced_accuracy(y_true, y_pred, weight)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['actual'] > 0 THEN dfmetrics_div(c['hits'], c['actual']) END)
          ),
          0e0
        ),
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : CASE WHEN c['actual'] > 0 THEN 1 END)), 0e0)
      )
    )[1]
  END;
COMMENT ON MACRO balanced_accuracy IS 'Mean recall, hits / actual, of the classes in y_true. [dfmetrics format 2]';

CREATE OR REPLACE MACRO mcc(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_balanced_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0) * COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['hits'])), 0e0) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * c['predicted'])), 0e0),
        SQRT(
          ABS(
            ABS(
              (
                dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : dfmetrics_square(c['actual']))), 0e0)
              ) * (
                dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['predicted'])), 0e0)) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : dfmetrics_square(c['predicted']))), 0e0)
              )
            )
          )
        )
      )
    )[1]
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_balanced_accuracy(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_balanced_accuracy(y_true, y_pred, weight)],
      LAMBDA classes : dfmetrics_div(
        COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0) * COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['hits'])), 0e0) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * c['predicted'])), 0e0),
        SQRT(
          ABS(
            ABS(
              (
                dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : dfmetrics_square(c['actual']))), 0e0)
              ) * (
                dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['predicted'])), 0e0)) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : dfmetrics_square(c['predicted']))), 0e0)
              )
            )
          )
        )
      )
    )[1]
  END;
COMMENT ON MACRO mcc IS 'Matthews correlation of the actual and the predicted class. It is (n sum(hits) - sum(actual predicted)) / sqrt((n^2 - sum(actual^2)) (n^2 - sum(predicted^2))). NULL if either column holds one class, where scikit-learn gives 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO cohen_kappa(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_balanced_accuracy(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_macro_precision(y_true, y_pred)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 1
        THEN 1 - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0) * (
          dfmetrics_div(
            COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] - c['hits'])), 0e0),
            dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * c['predicted'])), 0e0)
          )
        )
      END
    )[1]
  END,
(y_true, y_pred, weighting, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_weighting(weighting)
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_cohen_kappa(y_true, y_pred, weighting, labels)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_cohen_kappa(y_true, y_pred, weighting, labels)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 1
        THEN 1 - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0) * CASE
          WHEN weighting IS NOT NULL
          THEN CASE
            WHEN weighting = 'linear'
            THEN dfmetrics_div(
              COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['gaps'])), 0e0),
              COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    classes,
                    LAMBDA c : c['place'] * (
                      c['actual'] * (
                        2 * c['predicted_before'] + c['predicted']
                      ) + c['predicted'] * (
                        2 * c['actual_before'] + c['actual']
                      )
                    )
                  )
                ),
                0e0
              ) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0) * COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['place'] * (
                c['actual'] + c['predicted']
              ))), 0e0)
            )
            ELSE dfmetrics_div(
              COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['squared_gaps'])), 0e0),
              COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0) * COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(classes, LAMBDA c : dfmetrics_square(c['place']) * (
                    c['actual'] + c['predicted']
                  ))
                ),
                0e0
              ) - 2 * COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['place'] * c['actual'])), 0e0) * COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['place'] * c['predicted'])), 0e0)
            )
          END
          ELSE dfmetrics_div(
            COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] - c['hits'])), 0e0),
            dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * c['predicted'])), 0e0)
          )
        END
      END
    )[1]
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_cohen_kappa(y_true, y_pred, labels)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_cohen_kappa(y_true, y_pred, labels)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 1
        THEN 1 - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0) * (
          dfmetrics_div(
            COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] - c['hits'])), 0e0),
            dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * c['predicted'])), 0e0)
          )
        )
      END
    )[1]
  END,
(y_true, y_pred, weight, weighting := NULL, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_weighting(weighting)
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_cohen_kappa(y_true, y_pred, weight, weighting, labels)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [dfmetrics_classes_as_cohen_kappa(y_true, y_pred, weight, weighting, labels)],
      LAMBDA classes : CASE
        WHEN COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0) > 1
        THEN 1 - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0) * CASE
          WHEN weighting IS NOT NULL
          THEN CASE
            WHEN weighting = 'linear'
            THEN dfmetrics_div(
              COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['gaps'])), 0e0),
              COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(
                    classes,
                    LAMBDA c : c['place'] * (
                      c['actual'] * (
                        2 * c['predicted_before'] + c['predicted']
                      ) + c['predicted'] * (
                        2 * c['actual_before'] + c['actual']
                      )
                    )
                  )
                ),
                0e0
              ) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0) * COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['place'] * (
                c['actual'] + c['predicted']
              ))), 0e0)
            )
            ELSE dfmetrics_div(
              COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['squared_gaps'])), 0e0),
              COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0) * COALESCE(
                LIST_SUM(
                  LIST_TRANSFORM(classes, LAMBDA c : dfmetrics_square(c['place']) * (
                    c['actual'] + c['predicted']
                  ))
                ),
                0e0
              ) - 2 * COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['place'] * c['actual'])), 0e0) * COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['place'] * c['predicted'])), 0e0)
            )
          END
          ELSE dfmetrics_div(
            COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] - c['hits'])), 0e0),
            dfmetrics_square(COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'])), 0e0)) - COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : c['actual'] * c['predicted'])), 0e0)
          )
        END
      END
    )[1]
  END;
COMMENT ON MACRO cohen_kappa IS 'Agreement beyond chance: 1 - observed disagreement / disagreement expected by chance. With weighting, a miss costs its distance in places, or the square of it. Places follow labels, or else the group''s classes in the order of their numbers or their Enum: other text needs labels. Rows with a class outside labels are left out. NULL if only one class occurs. [dfmetrics format 2]';
