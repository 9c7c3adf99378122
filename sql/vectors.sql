-- dfmetrics: vectors metrics as DuckDB macros. Load them with `.read vectors.sql`.
-- Generated from the formulas in the Python package: do not edit.

CREATE OR REPLACE MACRO "dfmetrics: put the schema of these macros on search_path"(x := NULL, y := NULL) AS
  TYPEOF(x) IS NULL;
COMMENT ON MACRO "dfmetrics: put the schema of these macros on search_path" IS 'False. Its name is advice for when it is not found. Two aggregates in it rule out OVER. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_div(x, y) AS
  x / NULLIF(CAST(y AS DOUBLE), 0);
COMMENT ON MACRO dfmetrics_div IS 'A quotient that is NULL for a divisor of 0. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dfmetrics_is_vector(x) AS
  (
    REGEXP_FULL_MATCH(TYPEOF(x), '([A-Z]*INT(EGER)?|DOUBLE|FLOAT|DECIMAL[(0-9,)]*|BOOLEAN|"NULL")[[][0-9]*]')
  );
COMMENT ON MACRO dfmetrics_is_vector IS 'Whether a type is a list or an array of numbers. [dfmetrics format 2]';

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

CREATE OR REPLACE MACRO dfmetrics_screen_as_euclidean_distance(a, b) AS
  CASE
    WHEN dfmetrics_check_draw(a)
    THEN NULL
    WHEN dfmetrics_check_draw(b)
    THEN NULL
    WHEN NOT dfmetrics_is_vector(a)
    THEN ERROR('dfmetrics: a must hold lists or arrays of numbers; gather or cast them first')
    WHEN NOT dfmetrics_is_vector(b)
    THEN ERROR('dfmetrics: b must hold lists or arrays of numbers; gather or cast them first')
    WHEN CAST(LENGTH(a) AS DOUBLE) <> CAST(LENGTH(b) AS DOUBLE)
    THEN ERROR('dfmetrics: a and b must have the same length; pad or cut one of them')
    ELSE FALSE
  END;
COMMENT ON MACRO dfmetrics_screen_as_euclidean_distance IS 'Fails on misused columns, and tells whether a row that is used holds NaN. [dfmetrics format 2]';

CREATE OR REPLACE MACRO euclidean_distance(a, b) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(a)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: a must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(b)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: b must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_screen_as_euclidean_distance(a, b)
    THEN CAST('NaN' AS DOUBLE)
    ELSE TRY(LIST_DISTANCE(CAST(a AS DOUBLE[]), CAST(b AS DOUBLE[])))
  END;
COMMENT ON MACRO euclidean_distance IS 'Straight-line distance: sqrt(sum((a - b)^2)). NULL if an element is. [dfmetrics format 2]';

CREATE OR REPLACE MACRO manhattan_distance(a, b) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(a)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: a must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(b)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: b must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_screen_as_euclidean_distance(a, b)
    THEN CAST('NaN' AS DOUBLE)
    ELSE LIST_TRANSFORM(
      [LIST_TRANSFORM(LIST_ZIP(CAST(a AS DOUBLE[]), CAST(b AS DOUBLE[])), LAMBDA x : ABS(x[1] - x[2]))],
      LAMBDA d : CASE WHEN LIST_COUNT(d) = LENGTH(d) THEN COALESCE(LIST_SUM(d), 0) END
    )[1]
  END;
COMMENT ON MACRO manhattan_distance IS 'Distance along the axes: sum(|a - b|). NULL if an element is. [dfmetrics format 2]';

CREATE OR REPLACE MACRO dot_product(a, b) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(a)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: a must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(b)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: b must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_screen_as_euclidean_distance(a, b)
    THEN CAST('NaN' AS DOUBLE)
    ELSE TRY(LIST_DOT_PRODUCT(CAST(a AS DOUBLE[]), CAST(b AS DOUBLE[])))
  END;
COMMENT ON MACRO dot_product IS 'Inner product: sum(a b). NULL if an element is. [dfmetrics format 2]';

CREATE OR REPLACE MACRO cosine_similarity(a, b) AS
  CASE
    WHEN "dfmetrics: put the schema of these macros on search_path"()
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(a)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: a must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN STRUCT_EXTRACT(
      {'list': FALSE},
      CASE
        WHEN REGEXP_FULL_MATCH(TYPEOF(LEAST(b)), '.*]|"NULL"')
        THEN 'list'
        ELSE 'dfmetrics: b must hold lists; gather or cast the values first'
      END
    )
    THEN NULL
    WHEN dfmetrics_screen_as_euclidean_distance(a, b)
    THEN CAST('NaN' AS DOUBLE)
    ELSE COALESCE(
      LIST_TRANSFORM(
        [
          CASE
            WHEN CASE
              WHEN ABS(TRY_CAST(a[CAST(1 AS BIGINT)] AS DOUBLE) * TRY_CAST(b[CAST(1 AS BIGINT)] AS DOUBLE)) > 1e-140
              THEN TRUE
              ELSE ABS(TRY(LIST_DOT_PRODUCT(CAST(a AS DOUBLE[]), CAST(b AS DOUBLE[])))) > 1e-140
            END
            THEN TRY(LIST_COSINE_SIMILARITY(CAST(a AS DOUBLE[]), CAST(b AS DOUBLE[])))
          END
        ],
        LAMBDA c : CASE WHEN ABS(c) < 1 AND c <> 0 THEN c END
      )[1],
      LIST_TRANSFORM(
        [
          dfmetrics_div(
            TRY(LIST_DOT_PRODUCT(CAST(a AS DOUBLE[]), CAST(b AS DOUBLE[]))),
            SQRT(ABS(TRY(LIST_DOT_PRODUCT(CAST(a AS DOUBLE[]), CAST(a AS DOUBLE[]))))) * SQRT(ABS(TRY(LIST_DOT_PRODUCT(CAST(b AS DOUBLE[]), CAST(b AS DOUBLE[])))))
          )
        ],
        LAMBDA dm_value : CASE
          WHEN dm_value BETWEEN -1 AND 1 OR ISNAN(dm_value) OR dm_value IS NULL
          THEN dm_value
          ELSE LEAST(GREATEST(dm_value, -1), 1)
        END
      )[1]
    )
  END;
COMMENT ON MACRO cosine_similarity IS 'Cosine of the angle between two vectors: sum(a b) / (|a| |b|). NULL for a zero vector, where scikit-learn gives 0, and if an element is NULL. [dfmetrics format 2]';
