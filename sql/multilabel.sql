-- dfmetrics: multilabel metrics as DuckDB macros. Load them with `.read multilabel.sql`.
-- Generated from the formulas in the Python package: do not edit.

CREATE OR REPLACE MACRO "dfmetrics: put the schema of these macros on search_path"(x := NULL, y := NULL) AS
  TYPEOF(x) IS NULL;
COMMENT ON MACRO "dfmetrics: put the schema of these macros on search_path" IS 'False. Its name is advice for when it is not found. Two aggregates in it rule out OVER. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_check_labels(labels) AS
  CASE
    WHEN CAST(LENGTH(labels) AS DOUBLE) = 0
    OR CAST(LIST_UNIQUE(labels) AS DOUBLE) <> CAST(LENGTH(labels) AS DOUBLE)
    THEN ERROR('dfmetrics: labels must be a list that names each class once')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_check_labels IS 'Fails on a bad option. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_screen_as_hamming_loss(y_true, y_pred) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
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
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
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
COMMENT ON MACRO dfmetrics_screen_as_hamming_loss IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO hamming_loss(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_mean(
        CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) + CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE) - 2 * LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred)))
      ),
      LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred)],
        LAMBDA classes : COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0)
      )[1]
    )
  END,
(y_true, y_pred, labels) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_mean(
        CAST(LIST_UNIQUE(
          CASE
            WHEN labels IS NOT NULL
            THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
            ELSE dfmetrics_texts(y_true)
          END
        ) AS DOUBLE) + CAST(LIST_UNIQUE(
          CASE
            WHEN labels IS NOT NULL
            THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
            ELSE dfmetrics_texts(y_pred)
          END
        ) AS DOUBLE) - 2 * LIST_COUNT(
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
      LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, labels)],
        LAMBDA classes : COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
      )[1]
    )
  END,
(y_true, y_pred, weight, labels := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_labels(labels)
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN (
            CAST(LIST_UNIQUE(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_true)
              END
            ) AS DOUBLE) + CAST(LIST_UNIQUE(
              CASE
                WHEN labels IS NOT NULL
                THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                ELSE dfmetrics_texts(y_pred)
              END
            ) AS DOUBLE) - 2 * LIST_COUNT(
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
          ) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_div(
        dfmetrics_sum(
          CASE
            WHEN TRY_CAST(weight AS DOUBLE) <> 0
            THEN (
              CAST(LIST_UNIQUE(
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_true)
                END
              ) AS DOUBLE) + CAST(LIST_UNIQUE(
                CASE
                  WHEN labels IS NOT NULL
                  THEN ARRAY_INTERSECT(dfmetrics_texts(y_pred), dfmetrics_texts(labels))
                  ELSE dfmetrics_texts(y_pred)
                END
              ) AS DOUBLE) - 2 * LIST_COUNT(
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
            ) * TRY_CAST(weight AS DOUBLE)
          END
        ),
        dfmetrics_sum((
          TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
        ))
      ),
      LIST_TRANSFORM(
        [dfmetrics_label_sets_as_macro_precision(y_true, y_pred, weight, labels)],
        LAMBDA classes : COALESCE(CAST(LENGTH(labels) AS DOUBLE), COALESCE(LIST_SUM(LIST_TRANSFORM(classes, LAMBDA c : 1)), 0e0))
      )[1]
    )
  END;
COMMENT ON MACRO hamming_loss IS 'Share of the decisions, one for each row and class, that are wrong. The classes are labels, or else those in the group''s lists. An interval needs labels. [dfmetrics format 2]';

CREATE OR REPLACE MACRO samples_precision(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      (
        COALESCE(
          dfmetrics_div(
            LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))),
            CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE)
          ),
          0
        ) * CONSTANT_OR_NULL(1, y_true, y_pred)
      )
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN COALESCE(
            dfmetrics_div(
              LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))),
              CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE)
            ),
            0
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO samples_precision IS 'Mean over the rows of the share of a row''s predicted labels that are right. A row where it is undefined counts as 0, as in scikit-learn. [dfmetrics format 2]';

CREATE OR REPLACE MACRO samples_recall(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      (
        COALESCE(
          dfmetrics_div(
            LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))),
            CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE)
          ),
          0
        ) * CONSTANT_OR_NULL(1, y_true, y_pred)
      )
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN COALESCE(
            dfmetrics_div(
              LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))),
              CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE)
            ),
            0
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO samples_recall IS 'Mean over the rows of the share of a row''s labels that are predicted. A row where it is undefined counts as 0, as in scikit-learn. [dfmetrics format 2]';

CREATE OR REPLACE MACRO samples_f1(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      (
        COALESCE(
          dfmetrics_div(
            2 * LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))),
            CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) + CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE)
          ),
          0
        ) * CONSTANT_OR_NULL(1, y_true, y_pred)
      )
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN COALESCE(
            dfmetrics_div(
              2 * LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))),
              CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) + CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE)
            ),
            0
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO samples_f1 IS 'Mean over the rows of a row''s F1, 2 |both| / (|y_true| + |y_pred|). A row where it is undefined counts as 0, as in scikit-learn. [dfmetrics format 2]';

CREATE OR REPLACE MACRO samples_jaccard(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(
      (
        COALESCE(
          dfmetrics_div(
            LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))),
            CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) + CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE) - LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred)))
          ),
          0
        ) * CONSTANT_OR_NULL(1, y_true, y_pred)
      )
    )
  END,
(y_true, y_pred, weight) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_hamming_loss(y_true, y_pred, weight)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN COALESCE(
            dfmetrics_div(
              LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred))),
              CAST(LIST_UNIQUE(dfmetrics_texts(y_true)) AS DOUBLE) + CAST(LIST_UNIQUE(dfmetrics_texts(y_pred)) AS DOUBLE) - LIST_COUNT(ARRAY_INTERSECT(dfmetrics_texts(y_true), dfmetrics_texts(y_pred)))
            ),
            0
          ) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true, y_pred)
      ))
    )
  END;
COMMENT ON MACRO samples_jaccard IS 'Mean over the rows of the overlap of a row''s two sets, |both| / |either|. A row where it is undefined counts as 0, as in scikit-learn. [dfmetrics format 2]';
