-- The helpers that put a query together as text, for QUERY to run. Each comes after those that it
-- calls. The writer of sql/ fills in what stands in double angle brackets.
--
-- A plan is a query that reads the step dm_input and has places such as ${k=NULL}, which an
-- assignment such as k=10 fills. A call is the struct that dfmetrics_call makes. A request is one
-- metric of the call. A line is the step that has a request's values for each group, and a part is
-- one run of a plan, which lines may share.
--
-- DuckDB binds a lambda's body twice, so each level of nesting doubles the time that a call takes.

CREATE OR REPLACE MACRO dfmetrics_names(given) AS
  CASE
    WHEN TYPEOF(given) = 'VARCHAR' THEN [CAST(given AS VARCHAR)]
    ELSE COALESCE(CAST(given AS VARCHAR[]), [])
  END;
COMMENT ON MACRO dfmetrics_names IS 'A list of names, one name or NULL, as a list.';

CREATE OR REPLACE MACRO dfmetrics_group_column(group_type, name) AS
  CASE
    WHEN CONTAINS(LOWER(REPLACE(group_type, '"', '')), ', ' || LOWER(REPLACE(name, '"', '')) || ' ')
    THEN name
    ELSE 'dfmetrics: unknown group_by column ' || name || '; name a column of the table'
  END;
COMMENT ON MACRO dfmetrics_group_column IS 'A name that the struct of the groups has, or else a message for DuckDB to quote in its error.';

CREATE OR REPLACE MACRO dfmetrics_literal(x) AS
  CASE
    WHEN x IS NULL THEN 'NULL'
    WHEN dfmetrics_is_text(x) THEN 'DECODE(UNHEX(''' || HEX(ENCODE(CAST(x AS VARCHAR))) || '''))'
    WHEN dfmetrics_is_float(x) THEN 'CAST(''' || CAST(x AS VARCHAR) || ''' AS DOUBLE)'
    ELSE CAST(x AS VARCHAR)
  END;
COMMENT ON MACRO dfmetrics_literal IS 'A constant as SQL. Text is spelt in hexadecimal, so it stays text.';

CREATE OR REPLACE MACRO dfmetrics_list_literal(items) AS
  CASE
    WHEN items IS NULL THEN 'NULL'
    WHEN dfmetrics_is_text(items[1])
    THEN 'CAST(' || dfmetrics_literal(CAST(CAST(items AS VARCHAR[]) AS VARCHAR)) || ' AS VARCHAR[])'
    ELSE FORMAT(
      'CAST({} AS {})',
      dfmetrics_literal(CAST(items AS VARCHAR)),
      CASE WHEN dfmetrics_is_float(items[1]) OR LIST_COUNT(items) = 0 THEN 'DOUBLE[]' ELSE TYPEOF(items) END
    )
  END;
COMMENT ON MACRO dfmetrics_list_literal IS 'A list as one constant. A query names it often, and would bind each element each time.';

CREATE OR REPLACE MACRO dfmetrics_normal_quantile(confidence) AS
  -- Newton's method from Pólya's estimate, on the power series of the normal integral.
  LIST_REDUCE(
    [0e0, 0e0, 0e0, 0e0, 0e0, 0e0, 0e0, 0e0],
    LAMBDA z, step: z + SQRT(PI() / 2) * (
      confidence * EXP(z * z / 2)
      - LIST_SUM(LIST_TRANSFORM(RANGE(120), LAMBDA n: EXP((n + 0.5) * LN(z * z / 2) - LGAMMA(n + 1.5))))
    ),
    SQRT(-PI() / 2 * LN(1 - confidence * confidence) + 1e-300)
  );
COMMENT ON MACRO dfmetrics_normal_quantile IS 'The half-width of the standard normal that holds a share.';

CREATE OR REPLACE MACRO dfmetrics_plan(call, name) AS
  SPLIT_PART(SPLIT_PART(call['plans'], '-- [' || name || ']', 2), CHR(10) || CHR(10), 1);
COMMENT ON MACRO dfmetrics_plan IS 'The text of the plan that has a name, which is empty if none has.';

CREATE OR REPLACE MACRO dfmetrics_excerpt(plan, wanted) AS
  REGEXP_REPLACE(
    REGEXP_REPLACE(plan, '(?m)^  -- for .*\b(' || LIST_AGGREGATE(wanted, 'string_agg', '|') || ')\b.*', '  --', 'g'),
    '(?m)^  -- for .*\n(    .*\n)*', '', 'g'
  );
COMMENT ON MACRO dfmetrics_excerpt IS 'A plan without the lines that only other results need.';

CREATE OR REPLACE MACRO dfmetrics_fill(plan, assignments) AS
  LIST_REDUCE(
    assignments,
    LAMBDA sql, assignment: REGEXP_REPLACE(
      sql, '\$\{' || SPLIT_PART(assignment, '=', 1) || '=[^}]*\}', REGEXP_EXTRACT(assignment, '=(.*)', 1), 'g'
    ),
    plan
  );
COMMENT ON MACRO dfmetrics_fill IS 'A plan with each assignment, such as k=10, in the places that it names.';

CREATE OR REPLACE MACRO dfmetrics_finish(plan, assignments) AS
  REGEXP_REPLACE(dfmetrics_fill(plan, assignments), '\$\{\w+=([^}]*)\}', '\1', 'g');
COMMENT ON MACRO dfmetrics_finish IS 'The same, with its default in each place that is left.';

CREATE OR REPLACE MACRO dfmetrics_then(first_query, next_query) AS
  'WITH dm_input AS (' || first_query || ') FROM (' || next_query || ')';
COMMENT ON MACRO dfmetrics_then IS 'A query that runs one plan on the result of another.';

CREATE OR REPLACE MACRO dfmetrics_glue(texts) AS
  LIST_AGGREGATE(LIST_PREPEND('', texts), 'string_agg', '');
COMMENT ON MACRO dfmetrics_glue IS 'The texts of a list, one after the other.';

CREATE OR REPLACE MACRO dfmetrics_read_keys(names) AS
  dfmetrics_glue([
    FORMAT(
      'dfmetrics_input(STRUCT_EXTRACT(group_key, dfmetrics_group_column(TYPEOF(group_key), {})))',
      dfmetrics_literal(name)
    ) || ' AS key_' || place || ', '
    FOR name, place IN names
  ]);
COMMENT ON MACRO dfmetrics_read_keys IS 'SQL that selects each column of group_by, and fails on an unknown one.';

CREATE OR REPLACE MACRO dfmetrics_with_groups(group_by, query) AS
  'WITH dm_given AS (SELECT ' || dfmetrics_read_keys(dfmetrics_names(group_by))
  || '* FROM dfmetrics_values) FROM (' || query || ')';
COMMENT ON MACRO dfmetrics_with_groups IS 'A query that reads dm_given, once the names in group_by are checked.';

CREATE OR REPLACE MACRO dfmetrics_grouped(sql, keys) AS
  dfmetrics_fill(sql, CASE WHEN LEN(keys) = 0 THEN [] ELSE [
    'keys=' || ARRAY_TO_STRING(keys, ', '),
    'groups=' || ARRAY_TO_STRING(keys, ', '),
    'partition=PARTITION BY ' || ARRAY_TO_STRING(keys, ', '),
    'same_keys=TRUE' || dfmetrics_glue([FORMAT(' AND a.{0} IS NOT DISTINCT FROM b.{0}', key) FOR key IN keys])
  ] END);
COMMENT ON MACRO dfmetrics_grouped IS 'A plan for groups that have these keys.';

CREATE OR REPLACE MACRO dfmetrics_titles(metrics) AS
  LIST_TRANSFORM([FLATTEN([
    [
      TRIM(REGEXP_REPLACE(text, '@[0-9,]+', '@' || k))
      FOR k IN STRING_SPLIT(REGEXP_EXTRACT(text, '@([0-9,]+)', 1), ',')
    ]
    FOR text IN [COALESCE(name, '') FOR name IN dfmetrics_names(metrics)]
  ])], LAMBDA titles: LIST_FILTER(titles, LAMBDA title, place: LIST_POSITION(titles, title) = place))[1];
COMMENT ON MACRO dfmetrics_titles IS 'Each metric that a call names, once. ndcg@5,10 names two.';

CREATE OR REPLACE MACRO dfmetrics_options(text, metric) AS [
  CASE
    WHEN NOT LIST_CONTAINS(STRING_SPLIT(metric['options'], ' '), REGEXP_EXTRACT(option, '\w+'))
    THEN ERROR(FORMAT(
      'dfmetrics: {} has no option {}; leave it out', metric['name'], REGEXP_EXTRACT(option, '\w+')
    ))
    WHEN REGEXP_MATCHES(option, '(?i)=(true|false|none|null)$')
    THEN REGEXP_REPLACE(option, '(?i)=none$', '=NULL')
    ELSE REGEXP_REPLACE(option, '=([A-Za-z_]\w*)$', '=''\1''')
  END
  FOR option IN REGEXP_EXTRACT_ALL(REGEXP_REPLACE(text, ' *= *', '=', 'g'), '<<option>>')
];
COMMENT ON MACRO dfmetrics_options IS 'The options in the spelling of a metric, as assignments. A bare word is text.';

CREATE OR REPLACE MACRO dfmetrics_entries(titles, catalogue) AS [
  CASE
    WHEN found['name'] = ''
    THEN ERROR(FORMAT(
      'dfmetrics: cannot read the metric {}; write it like mae, ndcg@10 or pinball_loss(alpha=0.9)',
      found['title']
    ))
    WHEN found['metric'] IS NULL
    THEN ERROR(FORMAT('dfmetrics: unknown metric {}; did you mean {}?', found['name'], LIST_MAX([
      (JARO_WINKLER_SIMILARITY(known['name'], LOWER(found['name'])), known['name']) FOR known IN catalogue
    ])[2]))
    ELSE STRUCT_INSERT(found['metric'], title := found['title'], spelt := dfmetrics_options(
      CONCAT('k=' || NULLIF(found['k'], ''), ' ', found['options']), found['metric']
    ))
  END
  FOR found IN [
    STRUCT_INSERT(spelt, metric := LIST_FILTER(catalogue, LAMBDA known: LIST_CONTAINS(
      STRING_SPLIT(known['spellings'], ' '), LOWER(spelt['name']) || IF(spelt['k'] = '', '', '@')
    ))[1])
    FOR spelt IN [
      STRUCT_INSERT(REGEXP_EXTRACT(title, '<<spelling>>', ['name', 'k', 'options']), title := title)
      FOR title IN titles
    ]
  ]
];
COMMENT ON MACRO dfmetrics_entries IS 'The catalogue entry of each metric, with its title and options. Only a valid spelling gets through.';

CREATE OR REPLACE MACRO dfmetrics_requests(entries, call) AS [
  STRUCT_INSERT(
    entry,
    thresholded := entry['prelude'] = 'threshold' AND call['has_threshold'],
    names_classes := LIST_HAS_ANY(
      LIST_INTERSECT(STRING_SPLIT(entry['options'], ' '), ['pos_label', 'labels']),
      [SPLIT_PART(assignment, '=', 1) FOR assignment IN entry['assignments']]
    ),
    given := [SPLIT_PART(assignment, '=', 1) FOR assignment IN entry['assignments']]
  )
  FOR entry IN [
    STRUCT_INSERT(listed, assignments := LIST_FILTER(
      listed['spelt'] || call['assignments'], LAMBDA assignment: assignment NOT ILIKE '%=NULL'
    ))
    FOR listed IN entries
  ]
];
COMMENT ON MACRO dfmetrics_requests IS 'Entries with all the options that they are given. Their own come first, and so prevail.';

CREATE OR REPLACE MACRO dfmetrics_refusal(requests, call) AS
  CASE
    WHEN LEN(requests) = 0 THEN 'metrics is empty; name a metric'
    WHEN call['stage'] <> 'estimates' AND (call['ci'] > 0 AND call['ci'] < 1) IS NOT TRUE
    THEN 'ci must be in (0, 1)'
    WHEN dfmetrics_plan(call, 'adjust: ' || call['adjust']) = ''
    THEN 'adjust must be <<adjustments>>'
    WHEN LIST_UNIQUE([NULLIF(request['meaning'], '') FOR request IN requests]) > 1
    THEN 'these metrics each need a scale of their own; evaluate them apart'
    ELSE LIST_ANY_VALUE([
      request['title'] || CASE
        WHEN call['stage'] = 'tests' AND request['prediction'] = ''
        THEN ' reads no model; use evaluate'
        WHEN call['stage'] = 'tests' AND request['prediction'] LIKE '% %'
        THEN ' reads two columns of each model, which compare cannot name; use dfmetrics.compare in Python'
        WHEN request['thresholded'] AND LIST_HAS_ANY(request['given'], ['pos_label', 'labels'])
        THEN ' takes no pos_label or labels with a threshold in SQL;'
          || ' write y_true as a test, such as y = ''spam'''
        WHEN call['per_unit'] AND request['unsound'] = 'struct' THEN ' is not one number; leave out per'
        WHEN call['stage'] = 'estimates' OR call['per_unit'] THEN NULL
        WHEN request['unsound'] = 'query' THEN ' has an interval over queries; pass query'
        WHEN request['unsound'] IN ('always', 'struct')
          OR LIST_HAS_ANY(request['given'], STRING_SPLIT(request['unsound'], ' '))
        THEN ' has no sound interval; evaluate it without ci, or pass per'
      END
      FOR request IN requests
    ])
  END;
COMMENT ON MACRO dfmetrics_refusal IS 'Why a call cannot be answered, or NULL.';

CREATE OR REPLACE MACRO dfmetrics_part(request, call, stage, input) AS {
  'reads': CASE
    WHEN request['thresholded'] OR request['prelude'] = 'row scores'
    THEN dfmetrics_then(input, dfmetrics_excerpt(
      dfmetrics_plan(call, request['prelude'] || ': ' || stage), [request['name']]
    ))
    ELSE input
  END,
  'plan': FORMAT('{}: {}, {}', request['plan'], stage, call['rows']),
  'assignments': request['assignments']
};
COMMENT ON MACRO dfmetrics_part IS 'The plan that computes a metric, what it reads, and its options.';

CREATE OR REPLACE MACRO dfmetrics_unit_lines(requests, call) AS
  FLATTEN([
    [
      {
        'part': dfmetrics_part(request, call, 'estimates', CASE
          WHEN model = '' THEN 'FROM dm_rows'
          ELSE FORMAT(
            'SELECT * REPLACE (CASE WHEN baseline IS NOT NULL AND challenger IS NOT NULL'
            || ' THEN weight END AS weight), {} AS {} FROM dm_rows',
            model, IF(request['thresholded'], 'y_score', request['prediction'])
          )
        END),
        'result': request['result'],
        'then': CAST([] AS VARCHAR[])
      }
      FOR model IN IF(call['stage'] = 'tests', ['baseline', 'challenger'], [''])
    ]
    FOR request IN requests
  ]);
COMMENT ON MACRO dfmetrics_unit_lines IS 'A line for each metric and model, which scores each unit on the rows that all models predicted.';

CREATE OR REPLACE MACRO dfmetrics_lines(requests, call) AS [
  {
    'part': CASE WHEN NOT call['per_unit'] THEN dfmetrics_part(request, call, call['stage'], 'FROM dm_rows') ELSE {
      'reads': CASE
        WHEN call['stage'] <> 'tests' THEN FORMAT('SELECT *, value AS score FROM unit_{}', place)
        ELSE FORMAT(
          'SELECT a.*, a.value AS baseline, b.value AS challenger'
          || ' FROM unit_{} AS a JOIN unit_{} AS b ON a.place IS NOT DISTINCT FROM b.place',
          2 * place - 1, 2 * place
        )
      END,
      'plan': FORMAT('mean: {}, unweighted', call['stage']),
      'assignments': []
    } END,
    'result': IF(call['per_unit'], request['scale'], request['result']),
    'then': CASE call['stage']
      WHEN 'estimates' THEN []
      WHEN 'intervals' THEN ['interval: ' || request['scale']]
      ELSE ['test: ' || request['scale'], CONCAT('adjust: ', call['adjust']), 'verdict: ' || request['scale']]
    END
  }
  FOR request, place IN requests
];
COMMENT ON MACRO dfmetrics_lines IS 'A line for each metric: its part, its column in that part, and the plans that follow.';

CREATE OR REPLACE MACRO dfmetrics_steps(prefix, all_lines, call) AS
  LIST_TRANSFORM([all_lines], LAMBDA lines: dfmetrics_glue([
    -- The first line that has a part runs it for all that do.
    CASE WHEN line['first'] < place THEN '' ELSE FORMAT(', {}_part_{} AS ({})', prefix, place, dfmetrics_fill(
      dfmetrics_then(line['part']['reads'], dfmetrics_excerpt(
        dfmetrics_plan(call, line['part']['plan']),
        [other['result'] FOR other IN lines IF other['part'] = line['part']]
      )),
      line['part']['assignments']
    )) END
    || FORMAT(', {}_{} AS (SELECT *, ROW({}) AS place FROM ({}))', prefix, place, '${keys=0}', LIST_REDUCE(
      line['then'],
      LAMBDA sql, plan: dfmetrics_then(sql, dfmetrics_plan(call, plan)),
      FORMAT('SELECT {}, UNNEST({}) FROM {}_part_{}', '${keys=0}', line['result'], prefix, line['first'])
    ))
    FOR line, place IN [
      STRUCT_INSERT(own, first := LIST_POSITION([other['part'] FOR other IN lines], own['part'])) FOR own IN lines
    ]
  ]))[1];
COMMENT ON MACRO dfmetrics_steps IS 'A step for each line, named by a prefix and its place.';

CREATE OR REPLACE MACRO dfmetrics_side_by_side(prefix, first, last) AS
  FORMAT('{}_{}', prefix, first) || dfmetrics_glue([
    FORMAT(' LEFT JOIN {0}_{1} ON {0}_{1}.place IS NOT DISTINCT FROM {0}_{2}.place', prefix, place, first)
    FOR place IN RANGE(first + 1, last + 1)
  ]);
COMMENT ON MACRO dfmetrics_side_by_side IS 'Numbered steps, joined by group.';

CREATE OR REPLACE MACRO dfmetrics_counts(tests, call) AS
  CASE WHEN LIST_UNIQUE(tests) = 1 THEN 'FROM line_1' ELSE dfmetrics_then(
    FORMAT(
      'SELECT *, ({}) AS used FROM {}',
      LIST_AGGREGATE(tests, 'string_agg', ') AND ('),
      IF(call['per_unit'], dfmetrics_side_by_side('unit', 1, LEN(tests)), 'dm_rows')
    ),
    dfmetrics_plan(call, 'counts')
  ) END;
COMMENT ON MACRO dfmetrics_counts IS 'A query for how many rows all the metrics use. It reads them again only if the metrics differ in that.';

CREATE OR REPLACE MACRO dfmetrics_evaluation(requests, call) AS
  ', line_0 AS (SELECT *, 0 AS line, ROW(${keys=0}) AS place FROM (' || dfmetrics_counts([
    CASE
      WHEN call['per_unit'] THEN FORMAT('unit_{}.value IS NOT NULL', place)
      WHEN request['thresholded'] THEN REPLACE(request['used'], 'y_pred', 'y_score')
      ELSE dfmetrics_fill(request['used'], request['assignments'])
    END
    FOR request, place IN requests
  ], call) || '))'
  || ' SELECT ${named_keys=} model, line_0.n, line_0.n_dropped'
  || dfmetrics_glue([
    FORMAT(', line_{0}.value AS "{1}"', place, request['title'])
    || IF(call['stage'] = 'estimates', '', FORMAT(
      ', line_{0}.low AS "{1}_low", line_{0}.high AS "{1}_high"', place, request['title']
    ))
    FOR request, place IN requests
  ])
  || ' FROM ' || dfmetrics_side_by_side('line', 0, LEN(requests));
COMMENT ON MACRO dfmetrics_evaluation IS 'The end of the query for evaluate: a row for each group.';

CREATE OR REPLACE MACRO dfmetrics_comparison(requests) AS
  ' SELECT ${named_keys=} model, metric, <<comparison>> FROM ('
  || LIST_AGGREGATE([
    FORMAT('SELECT *, {0} AS line, {1} AS metric FROM line_{0}', place, dfmetrics_literal(request['title']))
    FOR request, place IN requests
  ], 'string_agg', ' UNION ALL BY NAME ')
  || ') AS line_0';
COMMENT ON MACRO dfmetrics_comparison IS 'The end of the query for compare: a row for each group and metric.';

CREATE OR REPLACE MACRO dfmetrics_checks(requests, call) AS
  dfmetrics_glue([
    ' AND NOT (' || dfmetrics_then('FROM dm_rows', test) || ')'
    FOR test IN LIST_FILTER(LIST_DISTINCT([
      dfmetrics_fill(dfmetrics_plan(call, FORMAT(
        'checks as {}: {}, {} classes named',
        request['checks'], call['stage'], IF(request['names_classes'], 'with', 'without')
      )), request['assignments'])
      FOR request IN LIST_FILTER(requests, LAMBDA request: NOT request['thresholded'])
    ]), LAMBDA test: test <> '')
  ]);
COMMENT ON MACRO dfmetrics_checks IS 'Conditions that fail on a mistake which shows only in the input as a whole.';

CREATE OR REPLACE MACRO dfmetrics_query(requests, call, keys) AS
  'WITH ' || dfmetrics_excerpt(
    dfmetrics_plan(call, 'input: ' || call['stage']),
    FLATTEN([STRING_SPLIT(request['needs'], ' ') FOR request IN requests])
    || IF(call['has_threshold'], ['y_score'], [])
    || IF(
      call['has_threshold'] AND TRUE NOT IN [
        request['prediction'] = 'y_pred' AND NOT request['thresholded'] FOR request IN requests
      ],
      ['overruled'], []
    )
  )
  || CASE
    WHEN NOT call['per_unit'] THEN ''
    ELSE dfmetrics_grouped(dfmetrics_steps('unit', dfmetrics_unit_lines(requests, call), call), keys || ['unit'])
  END
  || dfmetrics_steps('line', dfmetrics_lines(requests, call), call)
  || IF(call['stage'] = 'tests', dfmetrics_comparison(requests), dfmetrics_evaluation(requests, call))
  || ', dm_model WHERE line_0.n >= ${min_size=0}' || dfmetrics_checks(requests, call)
  || ' ORDER BY ' || dfmetrics_glue(['line_0.' || key || ' ASC NULLS LAST, ' FOR key IN keys]) || 'line ASC';
COMMENT ON MACRO dfmetrics_query IS 'The query for a call, with places still to be filled.';

CREATE OR REPLACE MACRO dfmetrics_key_assignments(names) AS [
  'read_keys=' || dfmetrics_read_keys(names),
  -- The cast gives a key its name back.
  'named_keys=' || dfmetrics_glue([
    FORMAT(
      'UNNEST(CAST_TO_TYPE(ROW(line_0.key_{}),'
      || ' (SELECT STRUCT_PACK(*COLUMNS([{}])) FROM dfmetrics_empty))), ',
      place, dfmetrics_literal(name)
    )
    FOR name, place IN names
  ])
];
COMMENT ON MACRO dfmetrics_key_assignments IS 'How the columns of group_by enter the query, and leave it.';

CREATE OR REPLACE MACRO dfmetrics_report(metrics, catalogue, group_by, min_size, settings) AS
  LIST_TRANSFORM(
    [{
      'requests': dfmetrics_requests(dfmetrics_entries(dfmetrics_titles(metrics), catalogue), settings),
      'keys': ['key_' || place FOR name, place IN dfmetrics_names(group_by)],
      'call': settings
    }],
    LAMBDA given: COALESCE(
      ERROR('dfmetrics: ' || dfmetrics_refusal(given['requests'], given['call'])),
      dfmetrics_finish(
        dfmetrics_grouped(dfmetrics_query(given['requests'], given['call'], given['keys']), given['keys']),
        dfmetrics_key_assignments(dfmetrics_names(group_by)) || [
          'min_size=' || dfmetrics_literal(CAST(min_size AS DOUBLE)),
          'confidence=' || dfmetrics_literal(given['call']['ci']),
          'z=' || dfmetrics_literal(dfmetrics_normal_quantile(given['call']['ci']))
        ]
      )
    )
  )[1];
COMMENT ON MACRO dfmetrics_report IS 'The query for a call of evaluate or compare.';

CREATE OR REPLACE MACRO dfmetrics_call(plans, stage, rows, per_unit, ci, adjust, threshold, pos_label, labels) AS {
  'plans': plans,
  'stage': stage,
  'rows': rows,
  'per_unit': per_unit,
  'ci': TRY_CAST(ci AS DOUBLE),
  'adjust': CAST(adjust AS VARCHAR),
  'has_threshold': threshold IS NOT NULL,
  'assignments': [
    'threshold=' || dfmetrics_literal(threshold),
    'pos_label=' || dfmetrics_literal(pos_label),
    'labels=' || dfmetrics_list_literal(labels)
  ]
};
COMMENT ON MACRO dfmetrics_call IS 'The constant arguments of evaluate or compare.';
