-- dfmetrics: binary metrics as DuckDB macros. Load them with `.read binary.sql`.
-- Generated from the formulas in the Python package: do not edit.

CREATE OR REPLACE MACRO "dfmetrics: put the schema of these macros on search_path"(x := NULL, y := NULL) AS
  TYPEOF(x) IS NULL;
COMMENT ON MACRO "dfmetrics: put the schema of these macros on search_path" IS 'False. Its name is advice for when it is not found. Two aggregates in it rule out OVER. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_text(x) AS
  (
    CAST(x AS TEXT) COLLATE C
  );
COMMENT ON MACRO dfmetrics_text IS 'A value as text that compares by its bytes. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_screen_as_precision_score(y_true, y_pred) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL)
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
(y_true, y_pred, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL, pos_label)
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
(y_true, y_pred, weight, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_pred, 'y_pred', y_true IS NOT NULL AND y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, pos_label)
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
COMMENT ON MACRO dfmetrics_screen_as_precision_score IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_defined_as_specificity(y_true, y_pred, pos_label) AS
  pos_label IS NULL
  OR dfmetrics_any(
    (
      dfmetrics_is_positive(y_true, pos_label) OR dfmetrics_is_positive(y_pred, pos_label)
    )
    AND y_true IS NOT NULL
    AND y_pred IS NOT NULL
  )
  OR NOT (
    COALESCE(
      dfmetrics_min(
        CASE
          WHEN y_pred IS NOT NULL
          THEN CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END
        END
      ) <> dfmetrics_max(
        CASE
          WHEN y_pred IS NOT NULL
          THEN CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END
        END
      ),
      FALSE
    )
    OR COALESCE(
      dfmetrics_min(
        (
          CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END * CONSTANT_OR_NULL(1, y_pred)
        )
      ) <> dfmetrics_max(
        (
          CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END * CONSTANT_OR_NULL(1, y_pred)
        )
      ),
      FALSE
    )
    OR dfmetrics_any(NOT dfmetrics_same(y_true, y_pred))
  ),
(y_true, y_pred, weight, pos_label) AS
  pos_label IS NULL
  OR dfmetrics_any(
    (
      dfmetrics_is_positive(y_true, pos_label) OR dfmetrics_is_positive(y_pred, pos_label)
    )
    AND y_true IS NOT NULL
    AND y_pred IS NOT NULL
    AND TRY_CAST(weight AS DOUBLE) <> 0
  )
  OR NOT (
    COALESCE(
      dfmetrics_min(
        CASE
          WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END
        END
      ) <> dfmetrics_max(
        CASE
          WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END
        END
      ),
      FALSE
    )
    OR COALESCE(
      dfmetrics_min(
        CASE
          WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END
        END
      ) <> dfmetrics_max(
        CASE
          WHEN y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END
        END
      ),
      FALSE
    )
    OR dfmetrics_any(NOT dfmetrics_same(y_true, y_pred) AND TRY_CAST(weight AS DOUBLE) <> 0)
  );
COMMENT ON MACRO dfmetrics_defined_as_specificity IS 'Whether the metric is defined for a group. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_selection_rate(y_pred) AS
  CASE
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_pred, 'y_pred', y_pred IS NOT NULL)
    THEN NULL
    ELSE dfmetrics_is_float(ANY_VALUE(y_pred)) AND dfmetrics_any(ISNAN(TRY_CAST(y_pred AS DOUBLE)))
  END,
(y_pred, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_pred, 'y_pred', y_pred IS NOT NULL, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_pred, 'y_pred', y_pred IS NOT NULL, pos_label)
    THEN NULL
    ELSE dfmetrics_is_float(ANY_VALUE(y_pred)) AND dfmetrics_any(ISNAN(TRY_CAST(y_pred AS DOUBLE)))
  END,
(y_pred, weight, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_pred)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_pred, 'y_pred', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_pred, 'y_pred', y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_pred, 'y_pred', y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, pos_label)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_pred IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    ELSE dfmetrics_is_float(ANY_VALUE(y_pred))
    AND dfmetrics_any(ISNAN(TRY_CAST(y_pred AS DOUBLE)) AND TRY_CAST(weight AS DOUBLE) <> 0)
  END;
COMMENT ON MACRO dfmetrics_screen_as_selection_rate IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_defined_as_selection_rate(y_pred, pos_label) AS
  pos_label IS NULL
  OR dfmetrics_any(dfmetrics_is_positive(y_pred, pos_label))
  OR NOT (
    COALESCE(
      dfmetrics_min(CASE WHEN dfmetrics_is_text(y_pred) THEN dfmetrics_text(y_pred) END) <> dfmetrics_max(CASE WHEN dfmetrics_is_text(y_pred) THEN dfmetrics_text(y_pred) END),
      FALSE
    )
    OR COALESCE(
      dfmetrics_min(CASE WHEN NOT dfmetrics_is_text(y_pred) THEN TRY_CAST(y_pred AS DOUBLE) END) <> dfmetrics_max(CASE WHEN NOT dfmetrics_is_text(y_pred) THEN TRY_CAST(y_pred AS DOUBLE) END),
      FALSE
    )
  ),
(y_pred, weight, pos_label) AS
  pos_label IS NULL
  OR dfmetrics_any(dfmetrics_is_positive(y_pred, pos_label) AND TRY_CAST(weight AS DOUBLE) <> 0)
  OR NOT (
    COALESCE(
      dfmetrics_min(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN dfmetrics_is_text(y_pred) THEN dfmetrics_text(y_pred) END
        END
      ) <> dfmetrics_max(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN dfmetrics_is_text(y_pred) THEN dfmetrics_text(y_pred) END
        END
      ),
      FALSE
    )
    OR COALESCE(
      dfmetrics_min(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN NOT dfmetrics_is_text(y_pred) THEN TRY_CAST(y_pred AS DOUBLE) END
        END
      ) <> dfmetrics_max(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN NOT dfmetrics_is_text(y_pred) THEN TRY_CAST(y_pred AS DOUBLE) END
        END
      ),
      FALSE
    )
  );
COMMENT ON MACRO dfmetrics_defined_as_selection_rate IS 'Whether the metric is defined for a group. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_screen_as_prevalence(y_true) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL)
    THEN NULL
    ELSE dfmetrics_is_float(ANY_VALUE(y_true)) AND dfmetrics_any(ISNAN(TRY_CAST(y_true AS DOUBLE)))
  END,
(y_true, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL, pos_label)
    THEN NULL
    ELSE dfmetrics_is_float(ANY_VALUE(y_true)) AND dfmetrics_any(ISNAN(TRY_CAST(y_true AS DOUBLE)))
  END,
(y_true, weight, pos_label) AS
  CASE
    WHEN dfmetrics_check_draws(y_true)
    THEN NULL
    WHEN dfmetrics_check_draws(weight)
    THEN NULL
    WHEN dfmetrics_must_hold_one_label(y_true, 'y_true', TRUE, pos_label)
    THEN NULL
    WHEN dfmetrics_must_be_numeric_or(weight, 'weight', TRUE)
    THEN NULL
    WHEN dfmetrics_must_hold_class_labels(y_true, 'y_true', y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, pos_label)
    THEN NULL
    WHEN dfmetrics_must_hold_0_and(y_true, 'y_true', y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0, pos_label)
    THEN NULL
    WHEN dfmetrics_must_not_be_negative(weight, 'weight', y_true IS NOT NULL AND TRY_CAST(weight AS DOUBLE) <> 0)
    THEN NULL
    ELSE dfmetrics_is_float(ANY_VALUE(y_true))
    AND dfmetrics_any(ISNAN(TRY_CAST(y_true AS DOUBLE)) AND TRY_CAST(weight AS DOUBLE) <> 0)
  END;
COMMENT ON MACRO dfmetrics_screen_as_prevalence IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_defined_as_prevalence(y_true, pos_label) AS
  pos_label IS NULL
  OR dfmetrics_any(dfmetrics_is_positive(y_true, pos_label))
  OR NOT (
    COALESCE(
      dfmetrics_min(CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END) <> dfmetrics_max(CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END),
      FALSE
    )
    OR COALESCE(
      dfmetrics_min(CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END) <> dfmetrics_max(CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END),
      FALSE
    )
  ),
(y_true, weight, pos_label) AS
  pos_label IS NULL
  OR dfmetrics_any(dfmetrics_is_positive(y_true, pos_label) AND TRY_CAST(weight AS DOUBLE) <> 0)
  OR NOT (
    COALESCE(
      dfmetrics_min(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END
        END
      ) <> dfmetrics_max(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN dfmetrics_is_text(y_true) THEN dfmetrics_text(y_true) END
        END
      ),
      FALSE
    )
    OR COALESCE(
      dfmetrics_min(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END
        END
      ) <> dfmetrics_max(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CASE WHEN NOT dfmetrics_is_text(y_true) THEN TRY_CAST(y_true AS DOUBLE) END
        END
      ),
      FALSE
    )
  );
COMMENT ON MACRO dfmetrics_defined_as_prevalence IS 'Whether the metric is defined for a group. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_defined_as_confusion_counts(y_true, y_pred) AS
  dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN)) > 0,
(y_true, y_pred, pos_label) AS
  dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)) > 0,
(y_true, y_pred, weight, pos_label) AS
  dfmetrics_sum(
    CASE
      WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
      THEN TRY_CAST(weight AS DOUBLE)
    END
  ) + dfmetrics_sum(
    CASE
      WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
      THEN TRY_CAST(weight AS DOUBLE)
    END
  ) + dfmetrics_sum(
    CASE
      WHEN dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
      THEN TRY_CAST(weight AS DOUBLE)
    END
  ) + dfmetrics_sum(
    CASE
      WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
      THEN TRY_CAST(weight AS DOUBLE)
    END
  ) > 0;
COMMENT ON MACRO dfmetrics_defined_as_confusion_counts IS 'Whether the metric is defined for a group. [dfmetrics format 2]';

CREATE OR REPLACE MACRO precision_score(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)),
      dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN))
    )
  END,
(y_true, y_pred, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)),
      dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label))
    )
  END,
(y_true, y_pred, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO precision_score IS 'Share of predicted positives that are right: tp / (tp + fp). NULL if nothing is predicted positive, where scikit-learn gives 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO recall_score(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)),
      dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN))
    )
  END,
(y_true, y_pred, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)),
      dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label))
    )
  END,
(y_true, y_pred, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO recall_score IS 'Share of positives that are found: tp / (tp + fn). NULL if there are no positives, where scikit-learn gives 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO f1_score(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      2 * dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)),
      2 * dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) <> TRY_CAST(y_pred AS BOOLEAN))
    )
  END,
(y_true, y_pred, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      2 * dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)),
      2 * dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) <> dfmetrics_is_positive(y_pred, pos_label))
    )
  END,
(y_true, y_pred, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      2 * dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      2 * dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) <> dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO f1_score IS 'Harmonic mean of precision and recall: 2 tp / (2 tp + fp + fn). NULL if neither column holds a positive, where scikit-learn gives 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO fbeta_score(y_true, y_pred, beta := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_beta(beta)
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      (
        1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
      ) * dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)),
      (
        1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
      ) * dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN))
    )
  END,
(y_true, y_pred, pos_label, beta := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_beta(beta)
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      (
        1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
      ) * dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)),
      (
        1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
      ) * dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label))
    )
  END,
(y_true, y_pred, weight, pos_label := NULL, beta := 1) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_check_beta(beta)
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      (
        1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
      ) * dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      (
        1 + dfmetrics_square(TRY_CAST(beta AS DOUBLE))
      ) * dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_square(TRY_CAST(beta AS DOUBLE)) * dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO fbeta_score IS 'F-beta score: (1 + beta^2) tp / ((1 + beta^2) tp + beta^2 fn + fp). Recall counts beta times as much as precision. NULL if neither column holds a positive, where scikit-learn gives 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO jaccard_score(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)),
      dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) <> TRY_CAST(y_pred AS BOOLEAN))
    )
  END,
(y_true, y_pred, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)),
      dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) <> dfmetrics_is_positive(y_pred, pos_label))
    )
  END,
(y_true, y_pred, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) <> dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO jaccard_score IS 'Overlap of actual and predicted positives: tp / (tp + fp + fn). NULL if neither column holds a positive, where scikit-learn gives 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO specificity(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN)),
      dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN))
    )
  END,
(y_true, y_pred, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_specificity(y_true, y_pred, pos_label)
    THEN dfmetrics_div(
      dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)),
      dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label))
    )
  END,
(y_true, y_pred, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_specificity(y_true, y_pred, weight, pos_label)
    THEN dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO specificity IS 'Share of negatives that are predicted negative: tn / (tn + fp). NULL if there are no negatives. [dfmetrics format 2]';

CREATE OR REPLACE MACRO npv(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN)),
      dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN))
    )
  END,
(y_true, y_pred, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_specificity(y_true, y_pred, pos_label)
    THEN dfmetrics_div(
      dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)),
      dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label))
    )
  END,
(y_true, y_pred, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_specificity(y_true, y_pred, weight, pos_label)
    THEN dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO npv IS 'Negative predictive value: tn / (tn + fn). NULL if nothing is predicted negative. [dfmetrics format 2]';

CREATE OR REPLACE MACRO fpr(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)),
      dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN))
    )
  END,
(y_true, y_pred, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_specificity(y_true, y_pred, pos_label)
    THEN dfmetrics_div(
      dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)),
      dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label))
    )
  END,
(y_true, y_pred, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_specificity(y_true, y_pred, weight, pos_label)
    THEN dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO fpr IS 'False positive rate: fp / (fp + tn). NULL if there are no negatives. [dfmetrics format 2]';

CREATE OR REPLACE MACRO fnr(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN)),
      dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN)) + dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN))
    )
  END,
(y_true, y_pred, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)),
      dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)) + dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label))
    )
  END,
(y_true, y_pred, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ) + dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )
    )
  END;
COMMENT ON MACRO fnr IS 'False negative rate: fn / (fn + tp). NULL if there are no positives. [dfmetrics format 2]';

CREATE OR REPLACE MACRO selection_rate(y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_pred), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_selection_rate(y_pred)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(CAST(TRY_CAST(y_pred AS BOOLEAN) AS DOUBLE))
  END,
(y_pred, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_pred), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_selection_rate(y_pred, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_selection_rate(y_pred, pos_label)
    THEN dfmetrics_mean(CAST(dfmetrics_is_positive(y_pred, pos_label) AS DOUBLE))
  END,
(y_pred, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_pred), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_selection_rate(y_pred, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CAST(dfmetrics_is_positive(y_pred, pos_label) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_selection_rate(y_pred, weight, pos_label)
    THEN dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CAST(dfmetrics_is_positive(y_pred, pos_label) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_pred)
      ))
    )
  END;
COMMENT ON MACRO selection_rate IS 'Share of rows that are predicted positive. It needs no truth. [dfmetrics format 2]';

CREATE OR REPLACE MACRO prevalence(y_true) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_prevalence(y_true)
    THEN CAST('NaN' AS DOUBLE)
    ELSE dfmetrics_mean(CAST(TRY_CAST(y_true AS BOOLEAN) AS DOUBLE))
  END,
(y_true, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_prevalence(y_true, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_prevalence(y_true, pos_label)
    THEN dfmetrics_mean(CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE))
  END,
(y_true, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_prevalence(y_true, weight, pos_label)
    THEN CAST('NaN' AS DOUBLE)
    WHEN ISNAN(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
        END
      )
    )
    THEN CAST('NaN' AS DOUBLE)
    WHEN dfmetrics_defined_as_prevalence(y_true, weight, pos_label)
    THEN dfmetrics_div(
      dfmetrics_sum(
        CASE
          WHEN TRY_CAST(weight AS DOUBLE) <> 0
          THEN CAST(dfmetrics_is_positive(y_true, pos_label) AS DOUBLE) * TRY_CAST(weight AS DOUBLE)
        END
      ),
      dfmetrics_sum((
        TRY_CAST(weight AS DOUBLE) * CONSTANT_OR_NULL(1, y_true)
      ))
    )
  END;
COMMENT ON MACRO prevalence IS 'Share of rows that are positive. [dfmetrics format 2]';

CREATE OR REPLACE MACRO confusion_counts(y_true, y_pred) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred)
    THEN {'tp': CAST('NaN' AS DOUBLE), 'fp': CAST('NaN' AS DOUBLE), 'fn': CAST('NaN' AS DOUBLE), 'tn': CAST('NaN' AS DOUBLE)}
    WHEN dfmetrics_defined_as_confusion_counts(y_true, y_pred)
    THEN {'tp': dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)), 'fp': dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND TRY_CAST(y_pred AS BOOLEAN)), 'fn': dfmetrics_count(TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN)), 'tn': dfmetrics_count(NOT TRY_CAST(y_true AS BOOLEAN) AND NOT TRY_CAST(y_pred AS BOOLEAN))}
  END,
(y_true, y_pred, pos_label) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, pos_label)
    THEN {'tp': CAST('NaN' AS DOUBLE), 'fp': CAST('NaN' AS DOUBLE), 'fn': CAST('NaN' AS DOUBLE), 'tn': CAST('NaN' AS DOUBLE)}
    WHEN dfmetrics_defined_as_specificity(y_true, y_pred, pos_label)
    THEN CASE
      WHEN dfmetrics_defined_as_confusion_counts(y_true, y_pred, pos_label)
      THEN {'tp': dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)), 'fp': dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)), 'fn': dfmetrics_count(dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)), 'tn': dfmetrics_count(NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label))}
    END
  END,
(y_true, y_pred, weight, pos_label := NULL) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"(ANY_VALUE(y_true), COUNT(*))
    THEN NULL
    WHEN dfmetrics_screen_as_precision_score(y_true, y_pred, weight, pos_label)
    THEN {'tp': CAST('NaN' AS DOUBLE), 'fp': CAST('NaN' AS DOUBLE), 'fn': CAST('NaN' AS DOUBLE), 'tn': CAST('NaN' AS DOUBLE)}
    WHEN dfmetrics_defined_as_specificity(y_true, y_pred, weight, pos_label)
    THEN CASE
      WHEN dfmetrics_defined_as_confusion_counts(y_true, y_pred, weight, pos_label)
      THEN {'tp': dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ), 'fp': dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ), 'fn': dfmetrics_sum(
        CASE
          WHEN dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      ), 'tn': dfmetrics_sum(
        CASE
          WHEN NOT dfmetrics_is_positive(y_true, pos_label) AND NOT dfmetrics_is_positive(y_pred, pos_label)
          THEN TRY_CAST(weight AS DOUBLE)
        END
      )}
    END
  END;
COMMENT ON MACRO confusion_counts IS 'The confusion matrix, as a struct of tp, fp, fn and tn. Each is a Float64: a number of rows, or their weight. [dfmetrics format 2]';
