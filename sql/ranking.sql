-- dfmetrics: ranking metrics as DuckDB macros. Load them with `.read ranking.sql`.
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

CREATE OR REPLACE MACRO dfmetrics_ln(x) AS
  LN(CASE WHEN x > 0 THEN x END);
COMMENT ON MACRO dfmetrics_ln IS 'A logarithm that is NULL outside its domain. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_is_string(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), 'VARCHAR|ENUM.*[)]')
  );
COMMENT ON MACRO dfmetrics_is_string IS 'Whether a type is VARCHAR or an ENUM. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_is_vector(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), '([A-Z]*INT(EGER)?|DOUBLE|FLOAT|DECIMAL[(0-9,)]*|BOOLEAN|"NULL")[[][0-9]*]')
  );
COMMENT ON MACRO dfmetrics_is_vector IS 'Whether a type is a list or an array of numbers. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_hit_ranks(ranked, relevant, k) AS
  LIST_TRANSFORM(
    [
      {'relevant': LIST_DISTINCT(
        CASE
          WHEN TYPEOF(ranked) = TYPEOF(relevant)
          THEN CAST_TO_TYPE(relevant, LIST_RESIZE(ranked, 0))
          ELSE COALESCE(
            TRY(CAST_TO_TYPE(relevant, LIST_RESIZE(ranked, 0))),
            CAST_TO_TYPE(
              LIST_TRANSFORM(
                relevant,
                LAMBDA dm_id : CASE
                  WHEN TRY_CAST(dm_id AS INT128) BETWEEN TRY_CAST(LIST_MIN(ranked) AS INT128) AND TRY_CAST(LIST_MAX(ranked) AS INT128)
                  THEN dm_id
                END
              ),
              LIST_RESIZE(ranked, 0)
            )
          )
        END
      ), 'ranked': LIST_RESIZE(ranked, CAST(LEAST(k, LENGTH(ranked)) AS BIGINT))}
    ],
    LAMBDA q : main.LIST_SORT(
      LIST_FILTER(
        CASE
          WHEN LEAST(LENGTH(q['ranked']), LENGTH(q['relevant'])) <= 200
          THEN LIST_TRANSFORM(q['relevant'], LAMBDA x : LIST_POSITION(q['ranked'], x))
          ELSE LIST_TRANSFORM(
            [
              main.LIST_SORT(
                LIST_TRANSFORM(LIST_CONCAT(q['relevant'], q['ranked']), LAMBDA x, i : {'item': x, 'rank': i - LENGTH(q['relevant'])}),
                'ASC',
                'NULLS LAST'
              )
            ],
            LAMBDA s : LIST_TRANSFORM(s, LAMBDA x, i : CASE WHEN x['rank'] <= 0 AND s[i + 1]['item'] = x['item'] THEN s[i + 1]['rank'] END)
          )[1]
        END,
        LAMBDA r : r IS NOT NULL
      ),
      'ASC',
      'NULLS LAST'
    )
  )[1];
COMMENT ON MACRO dfmetrics_hit_ranks IS 'The ranks within k of a relevant item''s first place. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_spellings(items) AS
  CASE
    WHEN (
      REGEXP_FULL_MATCH(TYPEOF(items[1]), 'DOUBLE|FLOAT|DECIMAL.*')
    )
    THEN LIST_TRANSFORM(
      items,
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
      items,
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
  END;
COMMENT ON MACRO dfmetrics_spellings IS 'The spelling of each element of a list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_draws(x) AS
  CASE
    WHEN REGEXP_MATCHES(REPLACE(TYPEOF(main.STRUCT_PACK(ANY_VALUE(x))), 'any_value(', ''), '[a-z0-9_]\(|SUBQUERY')
    AND dfmetrics_any(x IS DISTINCT FROM x)
    THEN ERROR(
      'dfmetrics: an argument is random, and a macro would draw it anew at each use; compute it in a subquery'
    )
  END;
COMMENT ON MACRO dfmetrics_check_draws IS 'Fails if an argument of an aggregate differs from itself, as random() does. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_draw(x) AS
  CASE
    WHEN REGEXP_MATCHES(ALIAS(x), '[a-z0-9_]\(|SUBQUERY')
    THEN CASE
      WHEN x IS DISTINCT FROM x
      THEN ERROR(
        'dfmetrics: an argument is random, and a macro would draw it anew at each use; compute it in a subquery'
      )
    END
  END;
COMMENT ON MACRO dfmetrics_check_draw IS 'Fails if an argument differs from itself in this row, as random() does. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_blocks_1_by_tiebreak(sorted_entries, sparse) AS
  LIST_TRANSFORM(
    [sorted_entries],
    LAMBDA entries : LIST_TRANSFORM(
      [dfmetrics_ends(LIST_TRANSFORM(entries, LAMBDA r : ROW(r['key'], r['tiebreak'])))],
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
COMMENT ON MACRO dfmetrics_blocks_1_by_tiebreak IS 'The ties of a sorted list, with 1 running sums before and after each. If sparse, only those that add to the first sum, and the last. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_blocks_2_by_tiebreak(sorted_entries, sparse) AS
  LIST_TRANSFORM(
    [sorted_entries],
    LAMBDA entries : LIST_TRANSFORM(
      [dfmetrics_ends(LIST_TRANSFORM(entries, LAMBDA r : ROW(r['key'], r['tiebreak'])))],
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
COMMENT ON MACRO dfmetrics_blocks_2_by_tiebreak IS 'The ties of a sorted list, with 2 running sums before and after each. If sparse, only those that add to the first sum, and the last. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_blocks_counted_by_tiebreak(sorted_entries) AS
  LIST_TRANSFORM(
    [sorted_entries],
    LAMBDA entries : LIST_TRANSFORM(
      [LIST_TRANSFORM(entries, LAMBDA r : ROW(r['key'], r['tiebreak']))],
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
COMMENT ON MACRO dfmetrics_blocks_counted_by_tiebreak IS 'The ties of a sorted list that start with a marked entry, and the last, with the count of such entries before and after each. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_leaders(entry, key, used, k) AS
  LIST_TRANSFORM(
    [
      {'entries': ARRAY_AGG(entry) FILTER(WHERE
        used), 'lowest': (
        MAX(key, CAST(LEAST(GREATEST(k, 1), 1000) AS BIGINT)) FILTER(WHERE
          used)
      )[-1]}
    ],
    LAMBDA g : main.LIST_SORT(LIST_FILTER(g['entries'], LAMBDA r : r['key'] >= g['lowest']), 'DESC', 'NULLS LAST')
  )[1];
COMMENT ON MACRO dfmetrics_leaders IS 'Aggregates the entries whose key is among the k highest, or ties with one, in order. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_must_be_numeric_or(x, name, used) AS
  CASE
    WHEN dfmetrics_is_text(ANY_VALUE(x)) AND dfmetrics_any(x IS NOT NULL AND used)
    THEN ERROR('dfmetrics: ' || name || ' must be numeric or boolean; cast it to a number')
  END;
COMMENT ON MACRO dfmetrics_must_be_numeric_or IS 'Fails on a misused column. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_denominator(denominator) AS
  CASE
    WHEN denominator IS NULL OR NOT (
      denominator = 'relevant' OR denominator = 'min_k'
    )
    THEN ERROR('dfmetrics: denominator must be relevant or min_k')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_denominator IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_k_2(k) AS
  CASE
    WHEN dfmetrics_is_text(k)
    THEN ERROR('dfmetrics: k must be a number')
    WHEN TRY_CAST(k AS DOUBLE) IS NOT NULL
    AND NOT (
      TRY_CAST(k AS DOUBLE) >= 1
      AND TRY_CAST(k AS DOUBLE) < 9007199254740992.0e0
      AND TRY_CAST(k AS DOUBLE) = FLOOR(TRY_CAST(k AS DOUBLE))
    )
    THEN ERROR('dfmetrics: k must be a whole number of 1 or more')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_k_2 IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_min_relevance(min_relevance) AS
  CASE
    WHEN min_relevance IS NULL
    THEN ERROR('dfmetrics: min_relevance must be a number')
    WHEN dfmetrics_is_text(min_relevance)
    THEN ERROR('dfmetrics: min_relevance must be a number')
    WHEN TRY_CAST(min_relevance AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(min_relevance AS DOUBLE) > 0
      AND TRY_CAST(min_relevance AS DOUBLE) < CAST('Infinity' AS DOUBLE)
    )
    THEN ERROR('dfmetrics: min_relevance must be in (0, inf)')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_min_relevance IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_ap(relevance, score) AS
  CASE
    WHEN dfmetrics_check_draws(relevance)
    THEN NULL
    WHEN dfmetrics_check_draws(score)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(relevance, 'relevance', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(score, 'score', TRUE)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(relevance)) OR dfmetrics_is_float(ANY_VALUE(score))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(relevance)
        AND ISNAN(TRY_CAST(relevance AS DOUBLE))
        OR dfmetrics_is_float(score)
        AND ISNAN(TRY_CAST(score AS DOUBLE))
      )
      AND (
        relevance IS NOT NULL OR score IS NOT NULL
      )
    )
  END,
(relevance, score, tiebreak) AS
  CASE
    WHEN dfmetrics_check_draws(relevance)
    THEN NULL
    WHEN dfmetrics_check_draws(score)
    THEN NULL
    WHEN dfmetrics_check_draws(tiebreak)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(relevance, 'relevance', TRUE)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(score, 'score', TRUE)
    THEN NULL
    ELSE (
      dfmetrics_is_float(ANY_VALUE(relevance))
      OR dfmetrics_is_float(ANY_VALUE(score))
      OR dfmetrics_is_float(ANY_VALUE(tiebreak))
    )
    AND dfmetrics_any(
      (
        dfmetrics_is_float(relevance)
        AND ISNAN(TRY_CAST(relevance AS DOUBLE))
        OR dfmetrics_is_float(score)
        AND ISNAN(TRY_CAST(score AS DOUBLE))
        OR dfmetrics_is_float(tiebreak)
        AND ISNAN(TRY_CAST(tiebreak AS DOUBLE))
      )
      AND (
        relevance IS NOT NULL OR score IS NOT NULL
      )
    )
  END;
COMMENT ON MACRO dfmetrics_screen_as_ap IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_order_as_ap(relevance, score, k, min_relevance) AS
  CASE
    WHEN TRY_CAST(k AS DOUBLE) <= 1000
    THEN dfmetrics_leaders(
      {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE) THEN 1 ELSE 0 END},
      TRY_CAST(score AS DOUBLE),
      relevance IS NOT NULL OR score IS NOT NULL,
      TRY_CAST(k AS DOUBLE)
    )
    ELSE main.LIST_SORT(
      ARRAY_AGG(
        {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE) THEN 1 ELSE 0 END}
      ) FILTER(WHERE
        relevance IS NOT NULL OR score IS NOT NULL),
      'DESC',
      'NULLS LAST'
    )
  END,
(relevance, score, tiebreak, k, min_relevance) AS
  CASE
    WHEN TRY_CAST(k AS DOUBLE) <= 1000
    THEN dfmetrics_leaders(
      {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'tiebreak': {'part_0': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END IS NOT NULL, 'part_1': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END, 'part_2': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END IS NOT NULL, 'part_3': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END}, 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE) THEN 1 ELSE 0 END},
      TRY_CAST(score AS DOUBLE),
      relevance IS NOT NULL OR score IS NOT NULL,
      TRY_CAST(k AS DOUBLE)
    )
    ELSE main.LIST_SORT(
      ARRAY_AGG(
        {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'tiebreak': {'part_0': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END IS NOT NULL, 'part_1': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END, 'part_2': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END IS NOT NULL, 'part_3': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END}, 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE) THEN 1 ELSE 0 END}
      ) FILTER(WHERE
        relevance IS NOT NULL OR score IS NOT NULL),
      'DESC',
      'NULLS LAST'
    )
  END;
COMMENT ON MACRO dfmetrics_order_as_ap IS 'The rows of a group as a sorted list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_gain(gain) AS
  CASE
    WHEN gain IS NULL OR NOT (
      gain = 'linear' OR gain = 'exponential'
    )
    THEN ERROR('dfmetrics: gain must be linear or exponential')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_gain IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_order_as_dcg(relevance, score, k, gain) AS
  CASE
    WHEN TRY_CAST(k AS DOUBLE) <= 1000
    THEN dfmetrics_leaders(
      {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'sum_1': CASE
        WHEN TRY_CAST(relevance AS DOUBLE) > 0 AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE))
        THEN CASE
          WHEN gain = 'linear'
          THEN TRY_CAST(relevance AS DOUBLE)
          ELSE POWER(2, TRY_CAST(relevance AS DOUBLE)) - 1
        END
        ELSE 0
      END},
      TRY_CAST(score AS DOUBLE),
      relevance IS NOT NULL OR score IS NOT NULL,
      TRY_CAST(k AS DOUBLE)
    )
    ELSE main.LIST_SORT(
      ARRAY_AGG(
        {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'sum_1': CASE
          WHEN TRY_CAST(relevance AS DOUBLE) > 0 AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE))
          THEN CASE
            WHEN gain = 'linear'
            THEN TRY_CAST(relevance AS DOUBLE)
            ELSE POWER(2, TRY_CAST(relevance AS DOUBLE)) - 1
          END
          ELSE 0
        END}
      ) FILTER(WHERE
        relevance IS NOT NULL OR score IS NOT NULL),
      'DESC',
      'NULLS LAST'
    )
  END,
(relevance, score, tiebreak, k, gain) AS
  CASE
    WHEN TRY_CAST(k AS DOUBLE) <= 1000
    THEN dfmetrics_leaders(
      {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'tiebreak': {'part_0': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END IS NOT NULL, 'part_1': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END, 'part_2': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END IS NOT NULL, 'part_3': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END}, 'sum_1': CASE
        WHEN TRY_CAST(relevance AS DOUBLE) > 0 AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE))
        THEN CASE
          WHEN gain = 'linear'
          THEN TRY_CAST(relevance AS DOUBLE)
          ELSE POWER(2, TRY_CAST(relevance AS DOUBLE)) - 1
        END
        ELSE 0
      END},
      TRY_CAST(score AS DOUBLE),
      relevance IS NOT NULL OR score IS NOT NULL,
      TRY_CAST(k AS DOUBLE)
    )
    ELSE main.LIST_SORT(
      ARRAY_AGG(
        {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'tiebreak': {'part_0': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END IS NOT NULL, 'part_1': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END, 'part_2': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END IS NOT NULL, 'part_3': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END}, 'sum_1': CASE
          WHEN TRY_CAST(relevance AS DOUBLE) > 0 AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE))
          THEN CASE
            WHEN gain = 'linear'
            THEN TRY_CAST(relevance AS DOUBLE)
            ELSE POWER(2, TRY_CAST(relevance AS DOUBLE)) - 1
          END
          ELSE 0
        END}
      ) FILTER(WHERE
        relevance IS NOT NULL OR score IS NOT NULL),
      'DESC',
      'NULLS LAST'
    )
  END;
COMMENT ON MACRO dfmetrics_order_as_dcg IS 'The rows of a group as a sorted list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_order_as_ndcg(relevance, score, k, gain) AS
  CASE
    WHEN TRY_CAST(k AS DOUBLE) <= 1000
    THEN dfmetrics_leaders(
      {'keyed': CASE
        WHEN TRY_CAST(relevance AS DOUBLE) > 0 AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE))
        THEN CASE
          WHEN gain = 'linear'
          THEN TRY_CAST(relevance AS DOUBLE)
          ELSE POWER(2, TRY_CAST(relevance AS DOUBLE)) - 1
        END
        ELSE 0
      END IS NOT NULL, 'key': CASE
        WHEN TRY_CAST(relevance AS DOUBLE) > 0 AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE))
        THEN CASE
          WHEN gain = 'linear'
          THEN TRY_CAST(relevance AS DOUBLE)
          ELSE POWER(2, TRY_CAST(relevance AS DOUBLE)) - 1
        END
        ELSE 0
      END},
      CASE
        WHEN TRY_CAST(relevance AS DOUBLE) > 0 AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE))
        THEN CASE
          WHEN gain = 'linear'
          THEN TRY_CAST(relevance AS DOUBLE)
          ELSE POWER(2, TRY_CAST(relevance AS DOUBLE)) - 1
        END
        ELSE 0
      END,
      (
        relevance IS NOT NULL OR score IS NOT NULL
      )
      AND TRY_CAST(relevance AS DOUBLE) > 0
      AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE)),
      TRY_CAST(k AS DOUBLE)
    )
    ELSE main.LIST_SORT(
      ARRAY_AGG(
        {'keyed': CASE
          WHEN TRY_CAST(relevance AS DOUBLE) > 0 AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE))
          THEN CASE
            WHEN gain = 'linear'
            THEN TRY_CAST(relevance AS DOUBLE)
            ELSE POWER(2, TRY_CAST(relevance AS DOUBLE)) - 1
          END
          ELSE 0
        END IS NOT NULL, 'key': CASE
          WHEN TRY_CAST(relevance AS DOUBLE) > 0 AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE))
          THEN CASE
            WHEN gain = 'linear'
            THEN TRY_CAST(relevance AS DOUBLE)
            ELSE POWER(2, TRY_CAST(relevance AS DOUBLE)) - 1
          END
          ELSE 0
        END}
      ) FILTER(WHERE
        (
          relevance IS NOT NULL OR score IS NOT NULL
        )
        AND TRY_CAST(relevance AS DOUBLE) > 0
        AND NOT ISNAN(TRY_CAST(relevance AS DOUBLE))),
      'DESC',
      'NULLS LAST'
    )
  END;
COMMENT ON MACRO dfmetrics_order_as_ndcg IS 'The rows of a group as a sorted list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_order_as_r_precision(relevance, score, min_relevance) AS
  main.LIST_SORT(
    ARRAY_AGG(
      {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE) THEN 1 ELSE 0 END}
    ) FILTER(WHERE
      relevance IS NOT NULL OR score IS NOT NULL),
    'DESC',
    'NULLS LAST'
  ),
(relevance, score, tiebreak, min_relevance) AS
  main.LIST_SORT(
    ARRAY_AGG(
      {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'tiebreak': {'part_0': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END IS NOT NULL, 'part_1': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END, 'part_2': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END IS NOT NULL, 'part_3': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END}, 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE) THEN 1 ELSE 0 END}
    ) FILTER(WHERE
      relevance IS NOT NULL OR score IS NOT NULL),
    'DESC',
    'NULLS LAST'
  );
COMMENT ON MACRO dfmetrics_order_as_r_precision IS 'The rows of a group as a sorted list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_order_as_bpref(relevance, score, min_relevance) AS
  main.LIST_SORT(
    ARRAY_AGG(
      {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE) THEN 1 ELSE 0 END, 'sum_2': CASE
        WHEN TRY_CAST(relevance AS DOUBLE) >= 0
        AND NOT (
          TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
        )
        THEN 1
        ELSE 0
      END}
    ) FILTER(WHERE
      relevance IS NOT NULL OR score IS NOT NULL),
    'DESC',
    'NULLS LAST'
  ),
(relevance, score, tiebreak, min_relevance) AS
  main.LIST_SORT(
    ARRAY_AGG(
      {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'tiebreak': {'part_0': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END IS NOT NULL, 'part_1': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END, 'part_2': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END IS NOT NULL, 'part_3': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END}, 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE) THEN 1 ELSE 0 END, 'sum_2': CASE
        WHEN TRY_CAST(relevance AS DOUBLE) >= 0
        AND NOT (
          TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
        )
        THEN 1
        ELSE 0
      END}
    ) FILTER(WHERE
      relevance IS NOT NULL OR score IS NOT NULL),
    'DESC',
    'NULLS LAST'
  );
COMMENT ON MACRO dfmetrics_order_as_bpref IS 'The rows of a group as a sorted list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_order_as_judged_at_k(relevance, score, k) AS
  CASE
    WHEN TRY_CAST(k AS DOUBLE) <= 1000
    THEN dfmetrics_leaders(
      {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= 0 THEN 1 ELSE 0 END},
      TRY_CAST(score AS DOUBLE),
      relevance IS NOT NULL OR score IS NOT NULL,
      TRY_CAST(k AS DOUBLE)
    )
    ELSE main.LIST_SORT(
      ARRAY_AGG(
        {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= 0 THEN 1 ELSE 0 END}
      ) FILTER(WHERE
        relevance IS NOT NULL OR score IS NOT NULL),
      'DESC',
      'NULLS LAST'
    )
  END,
(relevance, score, tiebreak, k) AS
  CASE
    WHEN TRY_CAST(k AS DOUBLE) <= 1000
    THEN dfmetrics_leaders(
      {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'tiebreak': {'part_0': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END IS NOT NULL, 'part_1': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END, 'part_2': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END IS NOT NULL, 'part_3': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END}, 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= 0 THEN 1 ELSE 0 END},
      TRY_CAST(score AS DOUBLE),
      relevance IS NOT NULL OR score IS NOT NULL,
      TRY_CAST(k AS DOUBLE)
    )
    ELSE main.LIST_SORT(
      ARRAY_AGG(
        {'keyed': TRY_CAST(score AS DOUBLE) IS NOT NULL, 'key': TRY_CAST(score AS DOUBLE), 'tiebreak': {'part_0': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END IS NOT NULL, 'part_1': CASE WHEN dfmetrics_is_string(tiebreak) THEN dfmetrics_text(tiebreak) END, 'part_2': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END IS NOT NULL, 'part_3': CASE WHEN NOT dfmetrics_is_string(tiebreak) THEN tiebreak END}, 'sum_1': CASE WHEN TRY_CAST(relevance AS DOUBLE) >= 0 THEN 1 ELSE 0 END}
      ) FILTER(WHERE
        relevance IS NOT NULL OR score IS NOT NULL),
      'DESC',
      'NULLS LAST'
    )
  END;
COMMENT ON MACRO dfmetrics_order_as_judged_at_k IS 'The rows of a group as a sorted list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_check_persistence(persistence) AS
  CASE
    WHEN persistence IS NULL
    THEN ERROR('dfmetrics: persistence must be a number')
    WHEN dfmetrics_is_text(persistence)
    THEN ERROR('dfmetrics: persistence must be a number')
    WHEN TRY_CAST(persistence AS DOUBLE) IS NULL
    OR NOT (
      TRY_CAST(persistence AS DOUBLE) > 0 AND TRY_CAST(persistence AS DOUBLE) < 1
    )
    THEN ERROR('dfmetrics: persistence must be in (0, 1)')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_persistence IS 'Fails on a bad option. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_list_ap(ranked, relevant) AS
  CASE
    WHEN dfmetrics_check_draw(ranked)
    THEN NULL
    WHEN dfmetrics_check_draw(relevant)
    THEN NULL
    WHEN NOT (
      TYPEOF(ranked) LIKE '%]'
    )
    OR (
      REGEXP_FULL_MATCH(TYPEOF(ranked), '(.*]|(STRUCT|MAP).*)[[][0-9]*]')
    )
    THEN ERROR('dfmetrics: ranked must hold lists of ids, such as text or integers; take the ids out first')
    WHEN NOT (
      TYPEOF(relevant) LIKE '%]'
    )
    OR (
      REGEXP_FULL_MATCH(TYPEOF(relevant), '(.*]|(STRUCT|MAP).*)[[][0-9]*]')
    )
    THEN ERROR('dfmetrics: relevant must hold lists of ids, such as text or integers; take the ids out first')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_screen_as_list_ap IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_list_ndcg(ranked, relevant, grades) AS
  CASE
    WHEN dfmetrics_check_draw(ranked)
    THEN NULL
    WHEN dfmetrics_check_draw(relevant)
    THEN NULL
    WHEN dfmetrics_check_draw(grades)
    THEN NULL
    WHEN NOT (
      TYPEOF(ranked) LIKE '%]'
    )
    OR (
      REGEXP_FULL_MATCH(TYPEOF(ranked), '(.*]|(STRUCT|MAP).*)[[][0-9]*]')
    )
    THEN ERROR('dfmetrics: ranked must hold lists of ids, such as text or integers; take the ids out first')
    WHEN NOT (
      TYPEOF(relevant) LIKE '%]'
    )
    OR (
      REGEXP_FULL_MATCH(TYPEOF(relevant), '(.*]|(STRUCT|MAP).*)[[][0-9]*]')
    )
    THEN ERROR('dfmetrics: relevant must hold lists of ids, such as text or integers; take the ids out first')
    WHEN NOT dfmetrics_is_vector(grades)
    THEN ERROR('dfmetrics: grades must hold lists or arrays of numbers; gather or cast them first')
    WHEN NOT (
      CAST(LENGTH(grades) AS DOUBLE) = CAST(LENGTH(relevant) AS DOUBLE)
    )
    THEN ERROR('dfmetrics: grades must have the length of relevant')
    WHEN CAST(LIST_UNIQUE(relevant) AS DOUBLE) <> CAST(LENGTH(relevant) AS DOUBLE)
    THEN ERROR('dfmetrics: relevant must name each item once, and hold no NULL, where there are grades')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_screen_as_list_ndcg IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO ap(relevance, score, k := NULL, min_relevance := 1, denominator := 'relevant') AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_check_denominator(denominator)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_counted(dfmetrics_order_as_ap(relevance, score, k, min_relevance))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above']) * (
                      dfmetrics_div(
                        b['above_1'] + (
                          rank - b['above'] - 1
                        ) * COALESCE(dfmetrics_div(b['through_1'] - b['above_1'] - 1, b['through'] - b['above'] - 1), 0) + 1,
                        rank
                      )
                    )
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        CASE
          WHEN denominator = 'min_k'
          THEN LEAST(
            dfmetrics_count(
              (
                relevance IS NOT NULL OR score IS NOT NULL
              )
              AND TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
            ),
            COALESCE(TRY_CAST(k AS DOUBLE), CAST('Infinity' AS DOUBLE))
          )
          ELSE dfmetrics_count(
            (
              relevance IS NOT NULL OR score IS NOT NULL
            )
            AND TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
          )
        END
      ),
      0
    )
  END,
(relevance, score, tiebreak, k := NULL, min_relevance := 1, denominator := 'relevant') AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_check_denominator(denominator)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [
            dfmetrics_blocks_counted_by_tiebreak(dfmetrics_order_as_ap(relevance, score, tiebreak, k, min_relevance))
          ],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above']) * (
                      dfmetrics_div(
                        b['above_1'] + (
                          rank - b['above'] - 1
                        ) * COALESCE(dfmetrics_div(b['through_1'] - b['above_1'] - 1, b['through'] - b['above'] - 1), 0) + 1,
                        rank
                      )
                    )
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        CASE
          WHEN denominator = 'min_k'
          THEN LEAST(
            dfmetrics_count(
              (
                relevance IS NOT NULL OR score IS NOT NULL
              )
              AND TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
            ),
            COALESCE(TRY_CAST(k AS DOUBLE), CAST('Infinity' AS DOUBLE))
          )
          ELSE dfmetrics_count(
            (
              relevance IS NOT NULL OR score IS NOT NULL
            )
            AND TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
          )
        END
      ),
      0
    )
  END;
COMMENT ON MACRO ap IS 'Average precision: the precision at each relevant document within k, summed, over relevant. relevant counts every relevant document, or with denominator="min_k" at most k of them. It is trec_eval''s map and map_cut. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dcg(relevance, score, k := NULL, gain := 'linear') AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_check_gain(gain)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN LIST_TRANSFORM(
      [dfmetrics_blocks_1(dfmetrics_order_as_dcg(relevance, score, k, gain), TRUE)],
      LAMBDA blocks : COALESCE(
        COALESCE(
          LIST_SUM(
            FLATTEN(
              LIST_TRANSFORM(
                LIST_FILTER(
                  blocks,
                  LAMBDA b : b['key'] IS NOT NULL
                  AND b['through_1'] - b['above_1'] > 0
                  AND (
                    TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                  )
                ),
                LAMBDA b : LIST_TRANSFORM(
                  RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                  LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above']) * (
                    dfmetrics_div(0.6931471805599453e0, dfmetrics_ln(rank + 1))
                  )
                )
              )
            )
          ),
          0e0
        ),
        0
      )
    )[1]
  END,
(relevance, score, tiebreak, k := NULL, gain := 'linear') AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_check_gain(gain)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN LIST_TRANSFORM(
      [dfmetrics_blocks_1_by_tiebreak(dfmetrics_order_as_dcg(relevance, score, tiebreak, k, gain), TRUE)],
      LAMBDA blocks : COALESCE(
        COALESCE(
          LIST_SUM(
            FLATTEN(
              LIST_TRANSFORM(
                LIST_FILTER(
                  blocks,
                  LAMBDA b : b['key'] IS NOT NULL
                  AND b['through_1'] - b['above_1'] > 0
                  AND (
                    TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                  )
                ),
                LAMBDA b : LIST_TRANSFORM(
                  RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                  LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above']) * (
                    dfmetrics_div(0.6931471805599453e0, dfmetrics_ln(rank + 1))
                  )
                )
              )
            )
          ),
          0e0
        ),
        0
      )
    )[1]
  END;
COMMENT ON MACRO dcg IS 'Discounted cumulative gain: sum(gain / log2(rank + 1)) within k. The gain is the grade, or with gain="exponential", 2^grade - 1. [dfmetrics format 2]';

CREATE OR REPLACE MACRO ndcg(relevance, score, k := NULL, gain := 'linear') AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_check_gain(gain)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_1(dfmetrics_order_as_dcg(relevance, score, k, gain), TRUE)],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above']) * (
                      dfmetrics_div(0.6931471805599453e0, dfmetrics_ln(rank + 1))
                    )
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        LIST_TRANSFORM(
          [dfmetrics_blocks_0(dfmetrics_order_as_ndcg(relevance, score, k, gain), FALSE)],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(blocks, LAMBDA b : TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : b['key'] * (
                      dfmetrics_div(0.6931471805599453e0, dfmetrics_ln(rank + 1))
                    )
                  )
                )
              )
            ),
            0e0
          )
        )[1]
      ),
      0
    )
  END,
(relevance, score, tiebreak, k := NULL, gain := 'linear') AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_check_gain(gain)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_1_by_tiebreak(dfmetrics_order_as_dcg(relevance, score, tiebreak, k, gain), TRUE)],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above']) * (
                      dfmetrics_div(0.6931471805599453e0, dfmetrics_ln(rank + 1))
                    )
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        LIST_TRANSFORM(
          [dfmetrics_blocks_0(dfmetrics_order_as_ndcg(relevance, score, k, gain), FALSE)],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(blocks, LAMBDA b : TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : b['key'] * (
                      dfmetrics_div(0.6931471805599453e0, dfmetrics_ln(rank + 1))
                    )
                  )
                )
              )
            ),
            0e0
          )
        )[1]
      ),
      0
    )
  END;
COMMENT ON MACRO ndcg IS 'Normalised DCG: dcg / dcg of the best ranking, which includes unretrieved documents. It is trec_eval''s ndcg and ndcg_cut. [dfmetrics format 2]';

CREATE OR REPLACE MACRO reciprocal_rank(relevance, score, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN LIST_TRANSFORM(
      [dfmetrics_blocks_counted(dfmetrics_order_as_ap(relevance, score, k, min_relevance))],
      LAMBDA blocks : COALESCE(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              [
                FLATTEN(
                  LIST_TRANSFORM(
                    LIST_FILTER(
                      blocks,
                      LAMBDA b : b['key'] IS NOT NULL
                      AND b['through_1'] - b['above_1'] > 0
                      AND b['above_1'] = 0
                      AND (
                        TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                      )
                    ),
                    LAMBDA b : LIST_TRANSFORM(
                      RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                      LAMBDA rank : {'part_1': CASE
                        WHEN b['above_1'] = 0
                        AND b['through'] - b['above'] - (
                          rank - b['above']
                        ) + 1 >= b['through_1'] - b['above_1']
                        AND b['through_1'] - b['above_1'] > 0
                        AND b['through'] - b['above'] - (
                          rank - b['above']
                        ) + 1 > b['through_1'] - b['above_1']
                        THEN dfmetrics_ln(
                          1 - dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'] - (
                            rank - b['above']
                          ) + 1)
                        )
                        ELSE 0
                      END, 'part_2': rank, 'part_3': b['through'], 'part_4': b['above'], 'part_5': b['through_1'], 'part_6': b['above_1']}
                    )
                  )
                )
              ],
              LAMBDA slots : LIST_TRANSFORM(
                [[dfmetrics_cumsum(LIST_TRANSFORM(slots, LAMBDA slot : slot['part_1']))]],
                LAMBDA runs : LIST_TRANSFORM(
                  slots,
                  LAMBDA slot, i : CASE
                    WHEN slot['part_3'] - slot['part_4'] - (
                      slot['part_2'] - slot['part_4']
                    ) + 1 >= slot['part_5'] - slot['part_6']
                    THEN dfmetrics_div(slot['part_5'] - slot['part_6'], slot['part_3'] - slot['part_4']) * (
                      dfmetrics_div(
                        EXP(runs[1][i + 1] - slot['part_1']) * (
                          slot['part_3'] - slot['part_4']
                        ),
                        slot['part_3'] - slot['part_4'] - (
                          slot['part_2'] - slot['part_4']
                        ) + 1
                      ) * (
                        dfmetrics_div(1, slot['part_2'])
                      )
                    )
                  END
                )
              )[1]
            )[1]
          ),
          0e0
        ),
        0
      )
    )[1]
  END,
(relevance, score, tiebreak, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN LIST_TRANSFORM(
      [
        dfmetrics_blocks_counted_by_tiebreak(dfmetrics_order_as_ap(relevance, score, tiebreak, k, min_relevance))
      ],
      LAMBDA blocks : COALESCE(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              [
                FLATTEN(
                  LIST_TRANSFORM(
                    LIST_FILTER(
                      blocks,
                      LAMBDA b : b['key'] IS NOT NULL
                      AND b['through_1'] - b['above_1'] > 0
                      AND b['above_1'] = 0
                      AND (
                        TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                      )
                    ),
                    LAMBDA b : LIST_TRANSFORM(
                      RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                      LAMBDA rank : {'part_1': CASE
                        WHEN b['above_1'] = 0
                        AND b['through'] - b['above'] - (
                          rank - b['above']
                        ) + 1 >= b['through_1'] - b['above_1']
                        AND b['through_1'] - b['above_1'] > 0
                        AND b['through'] - b['above'] - (
                          rank - b['above']
                        ) + 1 > b['through_1'] - b['above_1']
                        THEN dfmetrics_ln(
                          1 - dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'] - (
                            rank - b['above']
                          ) + 1)
                        )
                        ELSE 0
                      END, 'part_2': rank, 'part_3': b['through'], 'part_4': b['above'], 'part_5': b['through_1'], 'part_6': b['above_1']}
                    )
                  )
                )
              ],
              LAMBDA slots : LIST_TRANSFORM(
                [[dfmetrics_cumsum(LIST_TRANSFORM(slots, LAMBDA slot : slot['part_1']))]],
                LAMBDA runs : LIST_TRANSFORM(
                  slots,
                  LAMBDA slot, i : CASE
                    WHEN slot['part_3'] - slot['part_4'] - (
                      slot['part_2'] - slot['part_4']
                    ) + 1 >= slot['part_5'] - slot['part_6']
                    THEN dfmetrics_div(slot['part_5'] - slot['part_6'], slot['part_3'] - slot['part_4']) * (
                      dfmetrics_div(
                        EXP(runs[1][i + 1] - slot['part_1']) * (
                          slot['part_3'] - slot['part_4']
                        ),
                        slot['part_3'] - slot['part_4'] - (
                          slot['part_2'] - slot['part_4']
                        ) + 1
                      ) * (
                        dfmetrics_div(1, slot['part_2'])
                      )
                    )
                  END
                )
              )[1]
            )[1]
          ),
          0e0
        ),
        0
      )
    )[1]
  END;
COMMENT ON MACRO reciprocal_rank IS '1 / rank of the first relevant document, or 0 if none is within k. [dfmetrics format 2]';

CREATE OR REPLACE MACRO precision_at_k(relevance, score, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_counted(dfmetrics_order_as_ap(relevance, score, k, min_relevance))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'])
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        COALESCE(
          TRY_CAST(k AS DOUBLE),
          dfmetrics_count((
            relevance IS NOT NULL OR score IS NOT NULL
          ) AND TRY_CAST(score AS DOUBLE) IS NOT NULL)
        )
      ),
      0
    )
  END,
(relevance, score, tiebreak, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [
            dfmetrics_blocks_counted_by_tiebreak(dfmetrics_order_as_ap(relevance, score, tiebreak, k, min_relevance))
          ],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'])
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        COALESCE(
          TRY_CAST(k AS DOUBLE),
          dfmetrics_count((
            relevance IS NOT NULL OR score IS NOT NULL
          ) AND TRY_CAST(score AS DOUBLE) IS NOT NULL)
        )
      ),
      0
    )
  END;
COMMENT ON MACRO precision_at_k IS 'Relevant documents within k, over k, even if fewer were retrieved. Without k it is over the number retrieved, as in trec_eval''s set_P. [dfmetrics format 2]';

CREATE OR REPLACE MACRO recall_at_k(relevance, score, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_counted(dfmetrics_order_as_ap(relevance, score, k, min_relevance))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'])
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_count(
          (
            relevance IS NOT NULL OR score IS NOT NULL
          )
          AND TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
        )
      ),
      0
    )
  END,
(relevance, score, tiebreak, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [
            dfmetrics_blocks_counted_by_tiebreak(dfmetrics_order_as_ap(relevance, score, tiebreak, k, min_relevance))
          ],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'])
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_count(
          (
            relevance IS NOT NULL OR score IS NOT NULL
          )
          AND TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
        )
      ),
      0
    )
  END;
COMMENT ON MACRO recall_at_k IS 'Relevant documents within k, over all relevant documents. [dfmetrics format 2]';

CREATE OR REPLACE MACRO hit_rate_at_k(relevance, score, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN LIST_TRANSFORM(
      [dfmetrics_blocks_counted(dfmetrics_order_as_ap(relevance, score, k, min_relevance))],
      LAMBDA blocks : COALESCE(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              [
                FLATTEN(
                  LIST_TRANSFORM(
                    LIST_FILTER(
                      blocks,
                      LAMBDA b : b['key'] IS NOT NULL
                      AND b['through_1'] - b['above_1'] > 0
                      AND b['above_1'] = 0
                      AND (
                        TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                      )
                    ),
                    LAMBDA b : LIST_TRANSFORM(
                      RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                      LAMBDA rank : {'part_1': CASE
                        WHEN b['above_1'] = 0
                        AND b['through'] - b['above'] - (
                          rank - b['above']
                        ) + 1 >= b['through_1'] - b['above_1']
                        AND b['through_1'] - b['above_1'] > 0
                        AND b['through'] - b['above'] - (
                          rank - b['above']
                        ) + 1 > b['through_1'] - b['above_1']
                        THEN dfmetrics_ln(
                          1 - dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'] - (
                            rank - b['above']
                          ) + 1)
                        )
                        ELSE 0
                      END, 'part_2': rank, 'part_3': b['through'], 'part_4': b['above'], 'part_5': b['through_1'], 'part_6': b['above_1']}
                    )
                  )
                )
              ],
              LAMBDA slots : LIST_TRANSFORM(
                [[dfmetrics_cumsum(LIST_TRANSFORM(slots, LAMBDA slot : slot['part_1']))]],
                LAMBDA runs : LIST_TRANSFORM(
                  slots,
                  LAMBDA slot, i : CASE
                    WHEN slot['part_3'] - slot['part_4'] - (
                      slot['part_2'] - slot['part_4']
                    ) + 1 >= slot['part_5'] - slot['part_6']
                    THEN dfmetrics_div(slot['part_5'] - slot['part_6'], slot['part_3'] - slot['part_4']) * (
                      dfmetrics_div(
                        EXP(runs[1][i + 1] - slot['part_1']) * (
                          slot['part_3'] - slot['part_4']
                        ),
                        slot['part_3'] - slot['part_4'] - (
                          slot['part_2'] - slot['part_4']
                        ) + 1
                      )
                    )
                  END
                )
              )[1]
            )[1]
          ),
          0e0
        ),
        0
      )
    )[1]
  END,
(relevance, score, tiebreak, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN LIST_TRANSFORM(
      [
        dfmetrics_blocks_counted_by_tiebreak(dfmetrics_order_as_ap(relevance, score, tiebreak, k, min_relevance))
      ],
      LAMBDA blocks : COALESCE(
        COALESCE(
          LIST_SUM(
            LIST_TRANSFORM(
              [
                FLATTEN(
                  LIST_TRANSFORM(
                    LIST_FILTER(
                      blocks,
                      LAMBDA b : b['key'] IS NOT NULL
                      AND b['through_1'] - b['above_1'] > 0
                      AND b['above_1'] = 0
                      AND (
                        TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                      )
                    ),
                    LAMBDA b : LIST_TRANSFORM(
                      RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                      LAMBDA rank : {'part_1': CASE
                        WHEN b['above_1'] = 0
                        AND b['through'] - b['above'] - (
                          rank - b['above']
                        ) + 1 >= b['through_1'] - b['above_1']
                        AND b['through_1'] - b['above_1'] > 0
                        AND b['through'] - b['above'] - (
                          rank - b['above']
                        ) + 1 > b['through_1'] - b['above_1']
                        THEN dfmetrics_ln(
                          1 - dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'] - (
                            rank - b['above']
                          ) + 1)
                        )
                        ELSE 0
                      END, 'part_2': rank, 'part_3': b['through'], 'part_4': b['above'], 'part_5': b['through_1'], 'part_6': b['above_1']}
                    )
                  )
                )
              ],
              LAMBDA slots : LIST_TRANSFORM(
                [[dfmetrics_cumsum(LIST_TRANSFORM(slots, LAMBDA slot : slot['part_1']))]],
                LAMBDA runs : LIST_TRANSFORM(
                  slots,
                  LAMBDA slot, i : CASE
                    WHEN slot['part_3'] - slot['part_4'] - (
                      slot['part_2'] - slot['part_4']
                    ) + 1 >= slot['part_5'] - slot['part_6']
                    THEN dfmetrics_div(slot['part_5'] - slot['part_6'], slot['part_3'] - slot['part_4']) * (
                      dfmetrics_div(
                        EXP(runs[1][i + 1] - slot['part_1']) * (
                          slot['part_3'] - slot['part_4']
                        ),
                        slot['part_3'] - slot['part_4'] - (
                          slot['part_2'] - slot['part_4']
                        ) + 1
                      )
                    )
                  END
                )
              )[1]
            )[1]
          ),
          0e0
        ),
        0
      )
    )[1]
  END;
COMMENT ON MACRO hit_rate_at_k IS '1 if a relevant document is within k, and otherwise 0. It is trec_eval''s success. [dfmetrics format 2]';

CREATE OR REPLACE MACRO r_precision(relevance, score, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_counted(dfmetrics_order_as_r_precision(relevance, score, min_relevance))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : CASE
                      WHEN rank <= blocks[-1]['through_1']
                      THEN dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'])
                    END
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_count(
          (
            relevance IS NOT NULL OR score IS NOT NULL
          )
          AND TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
        )
      ),
      0
    )
  END,
(relevance, score, tiebreak, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [
            dfmetrics_blocks_counted_by_tiebreak(dfmetrics_order_as_r_precision(relevance, score, tiebreak, min_relevance))
          ],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : CASE
                      WHEN rank <= blocks[-1]['through_1']
                      THEN dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'])
                    END
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        dfmetrics_count(
          (
            relevance IS NOT NULL OR score IS NOT NULL
          )
          AND TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
        )
      ),
      0
    )
  END;
COMMENT ON MACRO r_precision IS 'Precision at rank R, where R is the number of relevant documents. [dfmetrics format 2]';

CREATE OR REPLACE MACRO bpref(relevance, score, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_2(dfmetrics_order_as_bpref(relevance, score, min_relevance), TRUE)],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                [
                  FLATTEN(
                    LIST_TRANSFORM(
                      LIST_FILTER(
                        blocks,
                        LAMBDA b : b['key'] IS NOT NULL
                        AND b['through_1'] - b['above_1'] > 0
                        AND (
                          TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                        )
                      ),
                      LAMBDA b : LIST_TRANSFORM(
                        RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                        LAMBDA rank : {'part_1': CASE
                          WHEN TRY_CAST(k AS DOUBLE) IS NOT NULL
                          AND TRY_CAST(k AS DOUBLE) - b['above'] < b['through'] - b['above']
                          AND rank - b['above'] <= TRY_CAST(k AS DOUBLE) - b['above']
                          AND b['through_1'] - b['above_1'] > 0
                          AND b['key'] IS NOT NULL
                          THEN dfmetrics_ln(
                            dfmetrics_div(
                              dfmetrics_div(TRY_CAST(k AS DOUBLE) - b['above'] - (
                                rank - b['above']
                              ) + 1, rank - b['above']) * GREATEST(b['through_2'] - b['above_2'] + 1 - (
                                rank - b['above']
                              ) + 1, 1),
                              b['through'] - b['above'] - (
                                rank - b['above']
                              ) + 1
                            )
                          )
                          ELSE 0
                        END, 'part_2': CASE
                          WHEN TRY_CAST(k AS DOUBLE) IS NOT NULL
                          AND TRY_CAST(k AS DOUBLE) - b['above'] < b['through'] - b['above']
                          AND rank - b['above'] <= TRY_CAST(k AS DOUBLE) - b['above']
                          AND b['through_1'] - b['above_1'] > 0
                          AND b['key'] IS NOT NULL
                          THEN dfmetrics_ln(
                            dfmetrics_div(
                              GREATEST(
                                b['through'] - b['above'] - (
                                  b['through_2'] - b['above_2'] + 1
                                ) - (
                                  TRY_CAST(k AS DOUBLE) - b['above'] - (
                                    rank - b['above']
                                  )
                                ),
                                1
                              ),
                              b['through'] - b['above'] - (
                                rank - b['above']
                              ) + 1
                            )
                          )
                          ELSE 0
                        END, 'part_3': rank, 'part_4': b['through_1'], 'part_5': b['above_1'], 'part_6': b['through'], 'part_7': b['above'], 'part_8': b['key'], 'part_9': b['through_2'], 'part_10': b['above_2'], 'part_11': blocks[-1]['through_1'], 'part_12': blocks[-1]['through_2']}
                      )
                    )
                  )
                ],
                LAMBDA slots : LIST_TRANSFORM(
                  [
                    [
                      dfmetrics_cumsum(LIST_TRANSFORM(slots, LAMBDA slot : slot['part_1'])),
                      dfmetrics_cumsum(LIST_TRANSFORM(slots, LAMBDA slot : slot['part_2']))
                    ]
                  ],
                  LAMBDA runs : LIST_TRANSFORM(
                    slots,
                    LAMBDA slot, i : dfmetrics_div(slot['part_4'] - slot['part_5'], slot['part_6'] - slot['part_7']) * (
                      dfmetrics_div(
                        CASE
                          WHEN TRY_CAST(k AS DOUBLE) IS NOT NULL
                          AND TRY_CAST(k AS DOUBLE) - slot['part_7'] < slot['part_6'] - slot['part_7']
                          AND slot['part_3'] - slot['part_7'] <= TRY_CAST(k AS DOUBLE) - slot['part_7']
                          AND slot['part_4'] - slot['part_5'] > 0
                          AND slot['part_8'] IS NOT NULL
                          THEN CASE
                            WHEN slot['part_3'] - slot['part_7'] <= slot['part_9'] - slot['part_10'] + 1
                            AND slot['part_6'] - slot['part_7'] - (
                              slot['part_9'] - slot['part_10'] + 1
                            ) - (
                              TRY_CAST(k AS DOUBLE) - slot['part_7'] - (
                                slot['part_3'] - slot['part_7']
                              )
                            ) >= 0
                            THEN EXP(runs[1][i + 1] + runs[2][-1] - runs[2][i + 1])
                            ELSE 0
                          END
                          WHEN slot['part_3'] - slot['part_7'] = slot['part_9'] - slot['part_10'] + 1
                          THEN 1
                          ELSE 0
                        END * (
                          slot['part_3'] - slot['part_7'] - COALESCE(
                            dfmetrics_div(
                              (
                                slot['part_3'] - slot['part_7']
                              ) * LEAST(slot['part_10'], slot['part_11']) + LEAST(GREATEST(slot['part_11'] - slot['part_10'], 0), slot['part_3'] - slot['part_7'] - 1) * (
                                slot['part_3'] - slot['part_7'] - (
                                  LEAST(GREATEST(slot['part_11'] - slot['part_10'], 0), slot['part_3'] - slot['part_7'] - 1) + 1
                                ) * 0.5e0
                              ),
                              LEAST(slot['part_12'], slot['part_11'])
                            ),
                            0
                          )
                        ) * (
                          slot['part_6'] - slot['part_7']
                        ),
                        slot['part_9'] - slot['part_10'] + 1
                      )
                    )
                  )
                )[1]
              )[1]
            ),
            0e0
          )
        )[1],
        dfmetrics_count(
          (
            relevance IS NOT NULL OR score IS NOT NULL
          )
          AND TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
        )
      ),
      0
    )
  END,
(relevance, score, tiebreak, k := NULL, min_relevance := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [
            dfmetrics_blocks_2_by_tiebreak(dfmetrics_order_as_bpref(relevance, score, tiebreak, min_relevance), TRUE)
          ],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              LIST_TRANSFORM(
                [
                  FLATTEN(
                    LIST_TRANSFORM(
                      LIST_FILTER(
                        blocks,
                        LAMBDA b : b['key'] IS NOT NULL
                        AND b['through_1'] - b['above_1'] > 0
                        AND (
                          TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                        )
                      ),
                      LAMBDA b : LIST_TRANSFORM(
                        RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                        LAMBDA rank : {'part_1': CASE
                          WHEN TRY_CAST(k AS DOUBLE) IS NOT NULL
                          AND TRY_CAST(k AS DOUBLE) - b['above'] < b['through'] - b['above']
                          AND rank - b['above'] <= TRY_CAST(k AS DOUBLE) - b['above']
                          AND b['through_1'] - b['above_1'] > 0
                          AND b['key'] IS NOT NULL
                          THEN dfmetrics_ln(
                            dfmetrics_div(
                              dfmetrics_div(TRY_CAST(k AS DOUBLE) - b['above'] - (
                                rank - b['above']
                              ) + 1, rank - b['above']) * GREATEST(b['through_2'] - b['above_2'] + 1 - (
                                rank - b['above']
                              ) + 1, 1),
                              b['through'] - b['above'] - (
                                rank - b['above']
                              ) + 1
                            )
                          )
                          ELSE 0
                        END, 'part_2': CASE
                          WHEN TRY_CAST(k AS DOUBLE) IS NOT NULL
                          AND TRY_CAST(k AS DOUBLE) - b['above'] < b['through'] - b['above']
                          AND rank - b['above'] <= TRY_CAST(k AS DOUBLE) - b['above']
                          AND b['through_1'] - b['above_1'] > 0
                          AND b['key'] IS NOT NULL
                          THEN dfmetrics_ln(
                            dfmetrics_div(
                              GREATEST(
                                b['through'] - b['above'] - (
                                  b['through_2'] - b['above_2'] + 1
                                ) - (
                                  TRY_CAST(k AS DOUBLE) - b['above'] - (
                                    rank - b['above']
                                  )
                                ),
                                1
                              ),
                              b['through'] - b['above'] - (
                                rank - b['above']
                              ) + 1
                            )
                          )
                          ELSE 0
                        END, 'part_3': rank, 'part_4': b['through_1'], 'part_5': b['above_1'], 'part_6': b['through'], 'part_7': b['above'], 'part_8': b['key'], 'part_9': b['through_2'], 'part_10': b['above_2'], 'part_11': blocks[-1]['through_1'], 'part_12': blocks[-1]['through_2']}
                      )
                    )
                  )
                ],
                LAMBDA slots : LIST_TRANSFORM(
                  [
                    [
                      dfmetrics_cumsum(LIST_TRANSFORM(slots, LAMBDA slot : slot['part_1'])),
                      dfmetrics_cumsum(LIST_TRANSFORM(slots, LAMBDA slot : slot['part_2']))
                    ]
                  ],
                  LAMBDA runs : LIST_TRANSFORM(
                    slots,
                    LAMBDA slot, i : dfmetrics_div(slot['part_4'] - slot['part_5'], slot['part_6'] - slot['part_7']) * (
                      dfmetrics_div(
                        CASE
                          WHEN TRY_CAST(k AS DOUBLE) IS NOT NULL
                          AND TRY_CAST(k AS DOUBLE) - slot['part_7'] < slot['part_6'] - slot['part_7']
                          AND slot['part_3'] - slot['part_7'] <= TRY_CAST(k AS DOUBLE) - slot['part_7']
                          AND slot['part_4'] - slot['part_5'] > 0
                          AND slot['part_8'] IS NOT NULL
                          THEN CASE
                            WHEN slot['part_3'] - slot['part_7'] <= slot['part_9'] - slot['part_10'] + 1
                            AND slot['part_6'] - slot['part_7'] - (
                              slot['part_9'] - slot['part_10'] + 1
                            ) - (
                              TRY_CAST(k AS DOUBLE) - slot['part_7'] - (
                                slot['part_3'] - slot['part_7']
                              )
                            ) >= 0
                            THEN EXP(runs[1][i + 1] + runs[2][-1] - runs[2][i + 1])
                            ELSE 0
                          END
                          WHEN slot['part_3'] - slot['part_7'] = slot['part_9'] - slot['part_10'] + 1
                          THEN 1
                          ELSE 0
                        END * (
                          slot['part_3'] - slot['part_7'] - COALESCE(
                            dfmetrics_div(
                              (
                                slot['part_3'] - slot['part_7']
                              ) * LEAST(slot['part_10'], slot['part_11']) + LEAST(GREATEST(slot['part_11'] - slot['part_10'], 0), slot['part_3'] - slot['part_7'] - 1) * (
                                slot['part_3'] - slot['part_7'] - (
                                  LEAST(GREATEST(slot['part_11'] - slot['part_10'], 0), slot['part_3'] - slot['part_7'] - 1) + 1
                                ) * 0.5e0
                              ),
                              LEAST(slot['part_12'], slot['part_11'])
                            ),
                            0
                          )
                        ) * (
                          slot['part_6'] - slot['part_7']
                        ),
                        slot['part_9'] - slot['part_10'] + 1
                      )
                    )
                  )
                )[1]
              )[1]
            ),
            0e0
          )
        )[1],
        dfmetrics_count(
          (
            relevance IS NOT NULL OR score IS NOT NULL
          )
          AND TRY_CAST(relevance AS DOUBLE) >= TRY_CAST(min_relevance AS DOUBLE)
        )
      ),
      0
    )
  END;
COMMENT ON MACRO bpref IS 'Binary preference: 1 - min(misses above it, R) / min(N, R) per relevant document, over R. R documents are relevant, and N are misses: judged and not relevant. Unjudged ones do not count. [dfmetrics format 2]';

CREATE OR REPLACE MACRO judged_at_k(relevance, score, k := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_counted(dfmetrics_order_as_judged_at_k(relevance, score, k))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'])
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        LEAST(
          dfmetrics_count((
            relevance IS NOT NULL OR score IS NOT NULL
          ) AND TRY_CAST(score AS DOUBLE) IS NOT NULL),
          COALESCE(TRY_CAST(k AS DOUBLE), CAST('Infinity' AS DOUBLE))
        )
      ),
      0
    )
  END,
(relevance, score, tiebreak, k := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN COALESCE(
      dfmetrics_div(
        LIST_TRANSFORM(
          [dfmetrics_blocks_counted_by_tiebreak(dfmetrics_order_as_judged_at_k(relevance, score, tiebreak, k))],
          LAMBDA blocks : COALESCE(
            LIST_SUM(
              FLATTEN(
                LIST_TRANSFORM(
                  LIST_FILTER(
                    blocks,
                    LAMBDA b : b['key'] IS NOT NULL
                    AND b['through_1'] - b['above_1'] > 0
                    AND (
                      TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                    )
                  ),
                  LAMBDA b : LIST_TRANSFORM(
                    RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                    LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above'])
                  )
                )
              )
            ),
            0e0
          )
        )[1],
        LEAST(
          dfmetrics_count((
            relevance IS NOT NULL OR score IS NOT NULL
          ) AND TRY_CAST(score AS DOUBLE) IS NOT NULL),
          COALESCE(TRY_CAST(k AS DOUBLE), CAST('Infinity' AS DOUBLE))
        )
      ),
      0
    )
  END;
COMMENT ON MACRO judged_at_k IS 'Share of the retrieved documents within k that have a judgment. [dfmetrics format 2]';

CREATE OR REPLACE MACRO rbp(relevance, score, k := NULL, min_relevance := 1, persistence := 0.9e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_persistence(persistence)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN LIST_TRANSFORM(
      [dfmetrics_blocks_counted(dfmetrics_order_as_ap(relevance, score, k, min_relevance))],
      LAMBDA blocks : COALESCE(
        (
          1 - TRY_CAST(persistence AS DOUBLE)
        ) * COALESCE(
          LIST_SUM(
            FLATTEN(
              LIST_TRANSFORM(
                LIST_FILTER(
                  blocks,
                  LAMBDA b : b['key'] IS NOT NULL
                  AND b['through_1'] - b['above_1'] > 0
                  AND (
                    TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                  )
                ),
                LAMBDA b : LIST_TRANSFORM(
                  RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                  LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above']) * EXP((
                    rank - 1
                  ) * dfmetrics_ln(TRY_CAST(persistence AS DOUBLE)))
                )
              )
            )
          ),
          0e0
        ),
        0
      )
    )[1]
  END,
(relevance, score, tiebreak, k := NULL, min_relevance := 1, persistence := 0.9e0) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(relevance), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_min_relevance(min_relevance)
    THEN NULL
    WHEN dfmetrics_check_persistence(persistence)
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_ap(relevance, score, tiebreak)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_any(relevance IS NOT NULL OR score IS NOT NULL)
    THEN LIST_TRANSFORM(
      [
        dfmetrics_blocks_counted_by_tiebreak(dfmetrics_order_as_ap(relevance, score, tiebreak, k, min_relevance))
      ],
      LAMBDA blocks : COALESCE(
        (
          1 - TRY_CAST(persistence AS DOUBLE)
        ) * COALESCE(
          LIST_SUM(
            FLATTEN(
              LIST_TRANSFORM(
                LIST_FILTER(
                  blocks,
                  LAMBDA b : b['key'] IS NOT NULL
                  AND b['through_1'] - b['above_1'] > 0
                  AND (
                    TRY_CAST(k AS DOUBLE) IS NULL OR b['above'] < TRY_CAST(k AS DOUBLE)
                  )
                ),
                LAMBDA b : LIST_TRANSFORM(
                  RANGE(CAST(b['above'] AS BIGINT) + 1, CAST(LEAST(b['through'], TRY_CAST(k AS DOUBLE)) AS BIGINT) + 1),
                  LAMBDA rank : dfmetrics_div(b['through_1'] - b['above_1'], b['through'] - b['above']) * EXP((
                    rank - 1
                  ) * dfmetrics_ln(TRY_CAST(persistence AS DOUBLE)))
                )
              )
            )
          ),
          0e0
        ),
        0
      )
    )[1]
  END;
COMMENT ON MACRO rbp IS 'Rank-biased precision: (1 - persistence) sum(persistence^(rank - 1)). The sum is over relevant documents, where trec_eval scales graded judgments. [dfmetrics format 2]';

CREATE OR REPLACE MACRO list_ap(ranked, relevant, k := NULL, denominator := 'relevant') AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ranked)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: ranked must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(relevant)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: relevant must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_check_denominator(denominator)
    THEN NULL
    WHEN dfmetrics_screen_as_list_ap(ranked, relevant)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ranked IS NOT NULL AND relevant IS NOT NULL
    THEN COALESCE(
      dfmetrics_div(
        COALESCE(
          CAST(LIST_SUM(
            LIST_TRANSFORM(
              CASE
                WHEN dfmetrics_is_text(ranked[1]) = dfmetrics_is_text(relevant[1])
                AND dfmetrics_is_integer(ranked[1]) = dfmetrics_is_integer(relevant[1])
                THEN dfmetrics_hit_ranks(dfmetrics_input(ranked), relevant, TRY_CAST(k AS DOUBLE))
                ELSE dfmetrics_hit_ranks(dfmetrics_input(dfmetrics_spellings(ranked)), dfmetrics_spellings(relevant), TRY_CAST(k AS DOUBLE))
              END,
              LAMBDA dm_item, dm_index : dfmetrics_div(dm_index - 1 + 1, dm_item)
            )
          ) AS DOUBLE),
          0
        ),
        CASE
          WHEN denominator = 'min_k'
          THEN LEAST(CAST(LIST_UNIQUE(relevant) AS DOUBLE), COALESCE(TRY_CAST(k AS DOUBLE), CAST('Infinity' AS DOUBLE)))
          ELSE CAST(LIST_UNIQUE(relevant) AS DOUBLE)
        END
      ),
      0
    )
  END;
COMMENT ON MACRO list_ap IS 'ap of each row''s ranked list. A repeated item keeps its place and earns nothing. [dfmetrics format 2]';

CREATE OR REPLACE MACRO list_ndcg(ranked, relevant, k := NULL, gain := 'linear') AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ranked)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: ranked must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(relevant)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: relevant must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_check_gain(gain)
    THEN NULL
    WHEN dfmetrics_screen_as_list_ap(ranked, relevant)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ranked IS NOT NULL AND relevant IS NOT NULL
    THEN COALESCE(
      dfmetrics_div(
        COALESCE(
          CAST(LIST_SUM(
            LIST_TRANSFORM(
              CASE
                WHEN dfmetrics_is_text(ranked[1]) = dfmetrics_is_text(relevant[1])
                AND dfmetrics_is_integer(ranked[1]) = dfmetrics_is_integer(relevant[1])
                THEN dfmetrics_hit_ranks(dfmetrics_input(ranked), relevant, TRY_CAST(k AS DOUBLE))
                ELSE dfmetrics_hit_ranks(dfmetrics_input(dfmetrics_spellings(ranked)), dfmetrics_spellings(relevant), TRY_CAST(k AS DOUBLE))
              END,
              LAMBDA dm_item, dm_index : dfmetrics_div(0.6931471805599453e0, dfmetrics_ln(dm_item + 1))
            )
          ) AS DOUBLE),
          0
        ),
        COALESCE(
          CAST(LIST_SUM(
            LIST_TRANSFORM(
              RANGE(
                1,
                CAST(LEAST(CAST(LIST_UNIQUE(relevant) AS DOUBLE), COALESCE(TRY_CAST(k AS DOUBLE), CAST('Infinity' AS DOUBLE))) AS BIGINT) + 1
              ),
              LAMBDA dm_item, dm_index : dfmetrics_div(0.6931471805599453e0, dfmetrics_ln(dm_item + 1))
            )
          ) AS DOUBLE),
          0
        )
      ),
      0
    )
  END,
(ranked, relevant, grades, k := NULL, gain := 'linear') AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ranked)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: ranked must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(relevant)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: relevant must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(grades)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: grades must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_check_gain(gain)
    THEN NULL
    WHEN dfmetrics_screen_as_list_ndcg(ranked, relevant, grades)
    THEN CAST('NaN' AS DOUBLE)
    WHEN CAST(grades AS DOUBLE[]) IS NOT NULL
    THEN CASE
      WHEN ranked IS NOT NULL AND relevant IS NOT NULL
      THEN COALESCE(
        dfmetrics_div(
          TRY(
            LIST_DOT_PRODUCT(
              LIST_TRANSFORM(
                CAST(grades AS DOUBLE[]),
                LAMBDA dm_item, dm_index : CASE
                  WHEN dm_item > 0 OR ISNAN(dm_item)
                  THEN CASE WHEN gain = 'linear' THEN dm_item ELSE POWER(2, dm_item) - 1 END
                  ELSE 0
                END
              ),
              LIST_TRANSFORM(
                CASE
                  WHEN dfmetrics_is_text(ranked[1]) = dfmetrics_is_text(relevant[1])
                  AND dfmetrics_is_integer(ranked[1]) = dfmetrics_is_integer(relevant[1])
                  THEN LIST_TRANSFORM(
                    CASE
                      WHEN TYPEOF(dfmetrics_input(ranked)) = TYPEOF(relevant)
                      THEN CAST_TO_TYPE(relevant, LIST_RESIZE(dfmetrics_input(ranked), 0))
                      ELSE COALESCE(
                        TRY(CAST_TO_TYPE(relevant, LIST_RESIZE(dfmetrics_input(ranked), 0))),
                        CAST_TO_TYPE(
                          LIST_TRANSFORM(
                            relevant,
                            LAMBDA dm_id : CASE
                              WHEN TRY_CAST(dm_id AS INT128) BETWEEN TRY_CAST(LIST_MIN(dfmetrics_input(ranked)) AS INT128) AND TRY_CAST(LIST_MAX(dfmetrics_input(ranked)) AS INT128)
                              THEN dm_id
                            END
                          ),
                          LIST_RESIZE(dfmetrics_input(ranked), 0)
                        )
                      )
                    END,
                    LAMBDA dm_id : CAST(LIST_POSITION(dfmetrics_input(ranked), dm_id) AS DOUBLE)
                  )
                  ELSE LIST_TRANSFORM(
                    CASE
                      WHEN TYPEOF(dfmetrics_input(dfmetrics_spellings(ranked))) = TYPEOF(dfmetrics_spellings(relevant))
                      THEN CAST_TO_TYPE(dfmetrics_spellings(relevant), LIST_RESIZE(dfmetrics_input(dfmetrics_spellings(ranked)), 0))
                      ELSE COALESCE(
                        TRY(
                          CAST_TO_TYPE(dfmetrics_spellings(relevant), LIST_RESIZE(dfmetrics_input(dfmetrics_spellings(ranked)), 0))
                        ),
                        CAST_TO_TYPE(
                          LIST_TRANSFORM(
                            dfmetrics_spellings(relevant),
                            LAMBDA dm_id : CASE
                              WHEN TRY_CAST(dm_id AS INT128) BETWEEN TRY_CAST(LIST_MIN(dfmetrics_input(dfmetrics_spellings(ranked))) AS INT128) AND TRY_CAST(LIST_MAX(dfmetrics_input(dfmetrics_spellings(ranked))) AS INT128)
                              THEN dm_id
                            END
                          ),
                          LIST_RESIZE(dfmetrics_input(dfmetrics_spellings(ranked)), 0)
                        )
                      )
                    END,
                    LAMBDA dm_id : CAST(LIST_POSITION(dfmetrics_input(dfmetrics_spellings(ranked)), dm_id) AS DOUBLE)
                  )
                END,
                LAMBDA dm_item, dm_index : CASE
                  WHEN COALESCE(TRY_CAST(k AS DOUBLE), 9007199254740992.0e0) >= dm_item
                  THEN dfmetrics_div(0.6931471805599453e0, dfmetrics_ln(dm_item + 1))
                  ELSE 0
                END
              )
            )
          ),
          COALESCE(
            CAST(LIST_SUM(
              LIST_TRANSFORM(
                main.LIST_SORT(
                  LIST_TRANSFORM(
                    LIST_TRANSFORM(
                      CAST(grades AS DOUBLE[]),
                      LAMBDA dm_item, dm_index : CASE
                        WHEN dm_item > 0 OR ISNAN(dm_item)
                        THEN CASE WHEN gain = 'linear' THEN dm_item ELSE POWER(2, dm_item) - 1 END
                        ELSE 0
                      END
                    ),
                    LAMBDA dm_item, dm_index : -dm_item
                  ),
                  'ASC',
                  'NULLS LAST'
                ),
                LAMBDA dm_item, dm_index : CASE
                  WHEN COALESCE(TRY_CAST(k AS DOUBLE), 9007199254740992.0e0) >= dm_index
                  THEN -dm_item * (
                    dfmetrics_div(0.6931471805599453e0, dfmetrics_ln(dm_index + 1))
                  )
                  ELSE 0
                END
              )
            ) AS DOUBLE),
            0
          )
        ),
        0
      )
    END
  END;
COMMENT ON MACRO list_ndcg IS 'ndcg of each row''s ranked list. grades lists the grade of each item of relevant, in order. Without it, each has a gain of 1. [dfmetrics format 2]';

CREATE OR REPLACE MACRO list_reciprocal_rank(ranked, relevant, k := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ranked)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: ranked must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(relevant)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: relevant must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_list_ap(ranked, relevant)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ranked IS NOT NULL AND relevant IS NOT NULL
    THEN COALESCE(
      COALESCE(
        CAST(LIST_SUM(
          LIST_TRANSFORM(
            CASE
              WHEN dfmetrics_is_text(ranked[1]) = dfmetrics_is_text(relevant[1])
              AND dfmetrics_is_integer(ranked[1]) = dfmetrics_is_integer(relevant[1])
              THEN dfmetrics_hit_ranks(dfmetrics_input(ranked), relevant, TRY_CAST(k AS DOUBLE))
              ELSE dfmetrics_hit_ranks(dfmetrics_input(dfmetrics_spellings(ranked)), dfmetrics_spellings(relevant), TRY_CAST(k AS DOUBLE))
            END,
            LAMBDA dm_item, dm_index : CASE WHEN dm_index = 1 THEN dfmetrics_div(1, dm_item) ELSE 0 END
          )
        ) AS DOUBLE),
        0
      ),
      0
    )
  END;
COMMENT ON MACRO list_reciprocal_rank IS 'reciprocal_rank of each row''s ranked list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO list_precision_at_k(ranked, relevant, k := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ranked)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: ranked must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(relevant)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: relevant must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_list_ap(ranked, relevant)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ranked IS NOT NULL AND relevant IS NOT NULL
    THEN COALESCE(
      dfmetrics_div(
        COALESCE(
          CAST(LIST_SUM(
            LIST_TRANSFORM(
              CASE
                WHEN dfmetrics_is_text(ranked[1]) = dfmetrics_is_text(relevant[1])
                AND dfmetrics_is_integer(ranked[1]) = dfmetrics_is_integer(relevant[1])
                THEN dfmetrics_hit_ranks(dfmetrics_input(ranked), relevant, TRY_CAST(k AS DOUBLE))
                ELSE dfmetrics_hit_ranks(dfmetrics_input(dfmetrics_spellings(ranked)), dfmetrics_spellings(relevant), TRY_CAST(k AS DOUBLE))
              END,
              LAMBDA dm_item, dm_index : 1
            )
          ) AS DOUBLE),
          0
        ),
        COALESCE(TRY_CAST(k AS DOUBLE), CAST(LENGTH(ranked) AS DOUBLE))
      ),
      0
    )
  END;
COMMENT ON MACRO list_precision_at_k IS 'precision_at_k of each row''s ranked list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO list_recall_at_k(ranked, relevant, k := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ranked)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: ranked must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(relevant)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: relevant must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_list_ap(ranked, relevant)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ranked IS NOT NULL AND relevant IS NOT NULL
    THEN COALESCE(
      dfmetrics_div(
        COALESCE(
          CAST(LIST_SUM(
            LIST_TRANSFORM(
              CASE
                WHEN dfmetrics_is_text(ranked[1]) = dfmetrics_is_text(relevant[1])
                AND dfmetrics_is_integer(ranked[1]) = dfmetrics_is_integer(relevant[1])
                THEN dfmetrics_hit_ranks(dfmetrics_input(ranked), relevant, TRY_CAST(k AS DOUBLE))
                ELSE dfmetrics_hit_ranks(dfmetrics_input(dfmetrics_spellings(ranked)), dfmetrics_spellings(relevant), TRY_CAST(k AS DOUBLE))
              END,
              LAMBDA dm_item, dm_index : 1
            )
          ) AS DOUBLE),
          0
        ),
        CAST(LIST_UNIQUE(relevant) AS DOUBLE)
      ),
      0
    )
  END;
COMMENT ON MACRO list_recall_at_k IS 'recall_at_k of each row''s ranked list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO list_hit_rate_at_k(ranked, relevant, k := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(ranked)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: ranked must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(relevant)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: relevant must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_check_k_2(k)
    THEN NULL
    WHEN dfmetrics_screen_as_list_ap(ranked, relevant)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ranked IS NOT NULL AND relevant IS NOT NULL
    THEN COALESCE(
      COALESCE(
        CAST(LIST_SUM(
          LIST_TRANSFORM(
            CASE
              WHEN dfmetrics_is_text(ranked[1]) = dfmetrics_is_text(relevant[1])
              AND dfmetrics_is_integer(ranked[1]) = dfmetrics_is_integer(relevant[1])
              THEN dfmetrics_hit_ranks(dfmetrics_input(ranked), relevant, TRY_CAST(k AS DOUBLE))
              ELSE dfmetrics_hit_ranks(dfmetrics_input(dfmetrics_spellings(ranked)), dfmetrics_spellings(relevant), TRY_CAST(k AS DOUBLE))
            END,
            LAMBDA dm_item, dm_index : CASE WHEN dm_index = 1 THEN 1 ELSE 0 END
          )
        ) AS DOUBLE),
        0
      ),
      0
    )
  END;
COMMENT ON MACRO list_hit_rate_at_k IS 'hit_rate_at_k of each row''s ranked list. [dfmetrics format 2]';

CREATE OR REPLACE MACRO evaluate_run(run, qrels, metrics := ['ap', 'ndcg@10', 'reciprocal_rank', 'precision_at_k@10', 'recall_at_k@100'], query := 'query', doc := 'doc', score := 'score', relevance := 'relevance') AS TABLE
  WITH dfmetrics_qrels AS (
    SELECT
      COLUMNS([query]) AS query_in,
      COLUMNS([doc]) AS doc_in,
      COLUMNS([relevance]) AS relevance_in,
      (
        SELECT
          COLUMNS([query])
        FROM QUERY_TABLE(run)
        LIMIT 0
      ) AS other_query,
      (
        SELECT
          COLUMNS([doc])
        FROM QUERY_TABLE(run)
        LIMIT 0
      ) AS other_doc
    FROM QUERY_TABLE(qrels)
  ),
  dfmetrics_run AS (
    SELECT
      COLUMNS([query]) AS query_in_2,
      COLUMNS([doc]) AS doc_in_2,
      COLUMNS([score]) AS score_in,
      (
        SELECT
          COLUMNS([query])
        FROM QUERY_TABLE(qrels)
        LIMIT 0
      ) AS other_query_2,
      (
        SELECT
          COLUMNS([doc])
        FROM QUERY_TABLE(qrels)
        LIMIT 0
      ) AS other_doc_2
    FROM QUERY_TABLE(run)
  )
  FROM QUERY(CASE WHEN NOT "dfmetrics: put the schema of these macros on search_path"() THEN
    'SELECT query_id AS "' || REPLACE(query, '"', '""') || '", '
        || LIST_AGGREGATE(LIST_TRANSFORM(metrics, LAMBDA m: CASE WHEN REGEXP_FULL_MATCH(m, '(ap|dcg|ndcg|reciprocal_rank|precision_at_k|recall_at_k|hit_rate_at_k|r_precision|bpref|judged_at_k|rbp)(?:@([0-9]+))?(?:[(]([a-z_]+ *= *(?:[0-9.]+|''[a-z_]+'')(?:, *[a-z_]+ *= *(?:[0-9.]+|''[a-z_]+''))*)[)])?') THEN LEFT('dfmetrics_', -10) || NULLIF(REGEXP_EXTRACT(m, '(ap|dcg|ndcg|reciprocal_rank|precision_at_k|recall_at_k|hit_rate_at_k|r_precision|bpref|judged_at_k|rbp)(?:@([0-9]+))?(?:[(]([a-z_]+ *= *(?:[0-9.]+|''[a-z_]+'')(?:, *[a-z_]+ *= *(?:[0-9.]+|''[a-z_]+''))*)[)])?$', 1), '') || '(' || CONCAT_WS(', ',
        'relevance_1, score_1, tiebreak := doc_id', 'k := ' || NULLIF(REGEXP_EXTRACT(m, '(ap|dcg|ndcg|reciprocal_rank|precision_at_k|recall_at_k|hit_rate_at_k|r_precision|bpref|judged_at_k|rbp)(?:@([0-9]+))?(?:[(]([a-z_]+ *= *(?:[0-9.]+|''[a-z_]+'')(?:, *[a-z_]+ *= *(?:[0-9.]+|''[a-z_]+''))*)[)])?$', 2), ''),
        REPLACE(NULLIF(REGEXP_EXTRACT(m, '(ap|dcg|ndcg|reciprocal_rank|precision_at_k|recall_at_k|hit_rate_at_k|r_precision|bpref|judged_at_k|rbp)(?:@([0-9]+))?(?:[(]([a-z_]+ *= *(?:[0-9.]+|''[a-z_]+'')(?:, *[a-z_]+ *= *(?:[0-9.]+|''[a-z_]+''))*)[)])?$', 3), ''), '=', ':=')) || ') AS "' || m || '"' ELSE ERROR('dfmetrics: unknown metric ' || m || ' in metrics; name a ranking metric, as in ndcg@10') END), 'string_agg', ', ')
        || ' FROM (' || $query$
    WITH dm_values AS NOT MATERIALIZED (
      WITH dm_input AS NOT MATERIALIZED (
        SELECT
          dfmetrics_input(doc_in) AS doc_in,
          dfmetrics_input(relevance_in) AS relevance_in,
          dfmetrics_input(other_doc) AS other_doc,
          dfmetrics_input(
            STRUCT_EXTRACT(
              ROW(query_in, dfmetrics_spelling(query_in)),
              CASE WHEN dfmetrics_is_text(query_in) = dfmetrics_is_text(other_query) THEN 1 ELSE 2 END
            )
          ) AS query_in
        FROM dfmetrics_qrels
      ), dm_kept AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input
        WHERE
          NOT CASE
            WHEN dfmetrics_is_text(relevance_in) AND relevance_in IS NOT NULL
            THEN ERROR('dfmetrics: relevance must be numeric or boolean; cast it to a number')
            ELSE FALSE
          END
      )
      SELECT
        query_in AS query_id,
        CASE
          WHEN dfmetrics_is_text(doc_in) AND dfmetrics_is_text(other_doc)
          THEN dfmetrics_text(doc_in)
          ELSE dfmetrics_spelling(doc_in)
        END AS doc_id,
        0 AS part_number,
        TRY_CAST(relevance_in AS DOUBLE) AS part_amount
      FROM dm_kept
    ), dm_values_2 AS NOT MATERIALIZED (
      WITH dm_input_2 AS NOT MATERIALIZED (
        SELECT
          dfmetrics_input(doc_in_2) AS doc_in_2,
          dfmetrics_input(score_in) AS score_in,
          dfmetrics_input(other_doc_2) AS other_doc_2,
          dfmetrics_input(
            STRUCT_EXTRACT(
              ROW(query_in_2, dfmetrics_spelling(query_in_2)),
              CASE WHEN dfmetrics_is_text(query_in_2) = dfmetrics_is_text(other_query_2) THEN 1 ELSE 2 END
            )
          ) AS query_in_2
        FROM dfmetrics_run
      ), dm_kept_2 AS NOT MATERIALIZED (
        SELECT
          *
        FROM dm_input_2
        WHERE
          NOT CASE
            WHEN dfmetrics_is_text(score_in) AND score_in IS NOT NULL
            THEN ERROR('dfmetrics: score must be numeric or boolean; cast it to a number')
            ELSE FALSE
          END
      )
      SELECT
        query_in_2 AS query_id,
        CASE
          WHEN dfmetrics_is_text(doc_in_2) AND dfmetrics_is_text(other_doc_2)
          THEN dfmetrics_text(doc_in_2)
          ELSE dfmetrics_spelling(doc_in_2)
        END AS doc_id,
        1 AS part_number,
        TRY_CAST(score_in AS DOUBLE) AS part_amount
      FROM dm_kept_2
    ), dm_stacked AS (
      SELECT
        query_id,
        doc_id,
        part_number,
        part_amount
      FROM dm_values
      UNION ALL
      SELECT
        query_id,
        doc_id,
        part_number,
        part_amount
      FROM dm_values_2
    ), dm_values_3 AS (
      SELECT
        *,
        part_number = 0 AS part_is,
        part_number = 1 AS part_is_2
      FROM dm_stacked
    ), dm_totals AS (
      SELECT
        query_id,
        doc_id,
        dfmetrics_max(CASE WHEN part_is THEN part_amount END) AS relevance_1,
        dfmetrics_max(CASE WHEN part_is_2 THEN part_amount END) AS score_1,
        dfmetrics_count(part_is) AS rows_in_part,
        dfmetrics_count(part_is_2) AS rows_in_part_2
      FROM dm_values_3
      GROUP BY
        query_id,
        doc_id
    ), dm_values_4 AS (
      SELECT
        *,
        NOT (
          query_id IS NOT NULL AND doc_id IS NOT NULL
        ) AS not_present_query_id_doc_id,
        CONCAT(CONCAT(CONCAT('dfmetrics: document ', doc_id), ' is twice in query '), dfmetrics_text(query_id)) AS concat_doc_id_text_query_id
      FROM dm_totals
    ), dm_kept_3 AS (
      SELECT
        *
      FROM dm_values_4
      WHERE
        NOT CASE
          WHEN rows_in_part > 0 AND not_present_query_id_doc_id
          THEN ERROR('dfmetrics: a row of the judgments has no query or no doc; drop or fix it')
          WHEN rows_in_part > 1
          THEN ERROR(CONCAT(CONCAT(concat_doc_id_text_query_id, ' of the judgments'), '; keep one of its rows'))
          WHEN rows_in_part_2 > 0 AND not_present_query_id_doc_id
          THEN ERROR('dfmetrics: a row of the run has no query or no doc; drop or fix it')
          WHEN rows_in_part_2 > 1
          THEN ERROR(CONCAT(CONCAT(concat_doc_id_text_query_id, ' of the run'), '; keep one of its rows'))
          ELSE FALSE
        END
    ), dm_totals_2 AS (
      SELECT
        query_id,
        dfmetrics_sum(rows_in_part) AS rows_in_query,
        dfmetrics_sum(rows_in_part_2) AS rows_in_query_2,
        dfmetrics_any(rows_in_part > 0 AND rows_in_part_2 > 0) AS finds_a_judged_doc
      FROM dm_kept_3
      GROUP BY
        query_id
    ), dm_values_6 AS (
      SELECT
        query_id,
        rows_in_query
      FROM dm_totals_2
    ), dm_joined_2 AS (
      SELECT
        a.*,
        b.rows_in_query AS rows_in_query
      FROM dm_kept_3 AS a
      LEFT JOIN dm_values_6 AS b
        ON a.query_id IS NOT DISTINCT FROM b.query_id
    ), dm_kept_5 AS (
      SELECT
        *
      FROM dm_joined_2
      WHERE
        rows_in_query > 0
    ), dm_values_7 AS (
      SELECT
        query_id,
        doc_id,
        relevance_1,
        score_1
      FROM dm_kept_5
    ), dm_values_5 AS (
      SELECT
        *,
        rows_in_query > 0 AS rows_in_query_above,
        rows_in_query_2 > 0 AS rows_in_query_2_above
      FROM dm_totals_2
    ), dm_totals_3 AS (
      SELECT
        dfmetrics_any(rows_in_query_above AND rows_in_query_2_above) AS an_id_is_shared,
        dfmetrics_min(CASE WHEN rows_in_query_2_above THEN dfmetrics_text(query_id) END) AS first_retrieved,
        dfmetrics_max(CASE WHEN rows_in_query_2_above THEN dfmetrics_text(query_id) END) AS last_retrieved,
        dfmetrics_min(CASE WHEN rows_in_query_above THEN dfmetrics_text(query_id) END) AS first_judged,
        dfmetrics_max(CASE WHEN rows_in_query_above THEN dfmetrics_text(query_id) END) AS last_judged
      FROM dm_values_5
    ), dm_values_8 AS (
      SELECT
        CASE
          WHEN NOT an_id_is_shared AND first_retrieved IS NOT NULL AND first_judged IS NOT NULL
          THEN ERROR(
            CONCAT(
              CONCAT(
                CONCAT(
                  CONCAT(
                    'dfmetrics: a run shares no query with its judgments: it has ',
                    COALESCE(
                      CONCAT(
                        CONCAT(CONCAT('''', first_retrieved), ''''),
                        CASE
                          WHEN first_retrieved <> last_retrieved
                          THEN CONCAT(CONCAT(' and ''', last_retrieved), '''')
                          ELSE ''
                        END
                      ),
                      ''
                    )
                  ),
                  ', and they have '
                ),
                COALESCE(
                  CONCAT(
                    CONCAT(CONCAT('''', first_judged), ''''),
                    CASE WHEN first_judged <> last_judged THEN CONCAT(CONCAT(' and ''', last_judged), '''') ELSE '' END
                  ),
                  ''
                )
              ),
              '; spell the ids alike'
            )
          )
          ELSE FALSE
        END AS input_is_refused
      FROM dm_totals_3
    ), dm_joined_3 AS (
      SELECT
        a.*,
        b.input_is_refused AS input_is_refused
      FROM dm_values_7 AS a
      CROSS JOIN dm_values_8 AS b
    ), dm_kept_6 AS (
      SELECT
        *
      FROM dm_joined_3
      WHERE
        NOT input_is_refused
    ), dm_totals_4 AS (
      SELECT
        dfmetrics_count(rows_in_query > 0 AND rows_in_query_2 > 0) AS shared_queries,
        dfmetrics_any(finds_a_judged_doc) AS run_has_a_hit
      FROM dm_totals_2
    ), dm_joined AS (
      SELECT
        a.*,
        b.shared_queries AS shared_queries,
        b.run_has_a_hit AS run_has_a_hit
      FROM dm_kept_3 AS a
      CROSS JOIN dm_totals_4 AS b
    ), dm_kept_4 AS (
      SELECT
        *
      FROM dm_joined
      WHERE
        NOT run_has_a_hit AND shared_queries >= 10
    ), dm_totals_5 AS (
      SELECT
        doc_id,
        dfmetrics_any(rows_in_part > 0) AS doc_is_judged,
        dfmetrics_any(rows_in_part_2 > 0) AS doc_is_retrieved
      FROM dm_kept_4
      GROUP BY
        doc_id
    ), dm_totals_6 AS (
      SELECT
        dfmetrics_any(doc_is_judged AND doc_is_retrieved) AS an_id_is_shared_2,
        dfmetrics_min(CASE WHEN doc_is_retrieved THEN dfmetrics_text(doc_id) END) AS first_retrieved_2,
        dfmetrics_max(CASE WHEN doc_is_retrieved THEN dfmetrics_text(doc_id) END) AS last_retrieved_2,
        dfmetrics_min(CASE WHEN doc_is_judged THEN dfmetrics_text(doc_id) END) AS first_judged_2,
        dfmetrics_max(CASE WHEN doc_is_judged THEN dfmetrics_text(doc_id) END) AS last_judged_2
      FROM dm_totals_5
    ), dm_values_9 AS (
      SELECT
        CASE
          WHEN NOT an_id_is_shared_2 AND first_retrieved_2 IS NOT NULL AND first_judged_2 IS NOT NULL
          THEN ERROR(
            CONCAT(
              CONCAT(
                CONCAT(
                  CONCAT(
                    'dfmetrics: a run shares no document with its judgments: it has ',
                    COALESCE(
                      CONCAT(
                        CONCAT(CONCAT('''', first_retrieved_2), ''''),
                        CASE
                          WHEN first_retrieved_2 <> last_retrieved_2
                          THEN CONCAT(CONCAT(' and ''', last_retrieved_2), '''')
                          ELSE ''
                        END
                      ),
                      ''
                    )
                  ),
                  ', and they have '
                ),
                COALESCE(
                  CONCAT(
                    CONCAT(CONCAT('''', first_judged_2), ''''),
                    CASE
                      WHEN first_judged_2 <> last_judged_2
                      THEN CONCAT(CONCAT(' and ''', last_judged_2), '''')
                      ELSE ''
                    END
                  ),
                  ''
                )
              ),
              '; spell the ids alike'
            )
          )
          ELSE FALSE
        END AS input_is_refused_2
      FROM dm_totals_6
    ), dm_joined_4 AS (
      SELECT
        a.*,
        b.input_is_refused_2 AS input_is_refused_2
      FROM dm_kept_6 AS a
      CROSS JOIN dm_values_9 AS b
    ), dm_kept_7 AS (
      SELECT
        *
      FROM dm_joined_4
      WHERE
        NOT input_is_refused_2
    )
    SELECT
      *
    FROM dm_kept_7
  $query$ || ') GROUP BY 1 ORDER BY 1 ASC NULLS LAST'
  END);
COMMENT ON MACRO TABLE evaluate_run IS 'A row per judged query, with a column per ranking metric. MAP is the mean of ap. A judged query that the run lacks scores 0, and a query that nobody judged is left out. Ties are broken as in trec_eval, by descending document id. A document twice in a query is an error. [dfmetrics format 2]';
