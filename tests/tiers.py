"""Which tests a run leaves out, by patterns of their ids. All others always run."""

import re

# `pytest --slow` adds these, as CI does.
SLOW = [
    # Simulations and published figures.
    "test_coverage_and_false_alarms|test_every_kind_of_metric|_with_a_bootstrap",
    "test_published_figures",
    # Every metric once more, by another road.
    "test_duckdb_settings.py|test_without_groups|test_no_result_depends_on_a_pass",
    r"test_every_interval_and_test_is_pythons|test_any_split_rolls_up_to_evaluate\[(?!signed])",
    # What earlier releases stored.
    "test_stored_summaries.py|test_a_file_of_an_earlier_format",
    # Large or many inputs, and other programs.
    "test_many_rows_in_many_chunks|test_a_condition_selects_its_rows|test_nightly.py",
    "test_dbt|test_a_users_program_is_checked|test_code_runs|test_compare_models",
    # Pages, charts, searches and saved files, which each take long to make.
    r"test_(page|plot|find_slices|cli_inputs|cli_values|states|expressions)\.py",
    r"test_laws\[polars-streaming|test_sql_reports.py::test_(laws|misuse)|test_bad_option",
    "test_edges_of_the_vocabulary|test_every_metric_on_every_kind_of_input",
]
# `pytest --thorough` adds these too. Each repeats a test on one more engine or input.
REPETITIONS = [
    # Spark takes seconds to plan a query. It keeps some laws, and the known faults.
    r"test_laws\[spark-(?!(signed|binary|indexed)-weight|documents]|lists)",
    r"test_(cases|misuse|types|warehouse_settings|drift|intervals|summary_engines)\.py.*spark",
    r"(users_text_stays|conditions_select|threshold_beside|column_for_each_class).*spark",
    r"(test_groupings_overall|a_metric_that_sorts).*spark|agrees_on_hard_data\[spark-{'serial",
    # BigQuery's evaluator is slow too.
    r"test_laws\[bigquery-(numbers|signed|binary|named|classes|words|listed|indexed|labelled)]",
    r"test_laws\[bigquery-(signed-weight|named-weight|words-weight|labelled-weight|documents])",
    r"test_groupings_that_share_a_plan.*bigquery",
    # These samples have the plans of others, with other values.
    r"(test_duckdb_settings.py::test_laws|rolls_up_to_evaluate).*(named|words|labelled|signed-w)",
    r"_is_pythons\[(signed|named|words|listed|labelled|numbers]|classes])",
    r"test_laws\[(polars-streaming|postgres-live|clickhouse-live)-\w+]",
    r"test_(cases|misuse|types|intervals|define|warehouse_settings)\.py.*(postgres|clickhouse)-live",
    r"test_runs.py::test_published_figures\[relation|_with_a_bootstrap\[duckdb",
    r"test_every_kind_of_metric\[(30 rows in|2% positives, 6|negatives|.serial.: 200 steps of 3)",
    r"_is_pythons\[(binary|indexed|documents|quantiles|samples)]|test_stored_macros_compute",
    r"test_text_is_compared_by_its_bytes\[(collated|enums)|test_without_groups\[polars-streaming",
    r"test_(define|types|printed_dialects)\.py.*bigquery|test_(define|inputs)\.py.*spark",
    r"test_evaluate\.py::test_(?!a_spark_frame).*spark|test_cases\.py.*bigquery",
    r"test_laws\[(postgres|clickhouse)-live|test_laws\[bigquery-(numbers|listed)",
    r"test_without_groups\[(macros|duckdb)-\w+]|test_runs.py::test_published_figures\[macro",
    r"_is_pythons\[classes-weight]|test_every_kind_of_metric\[(30 rows|4%)",
    r"test_hundreds_of_models|test_coverage_and_false_alarms.*clusters",
]


def is_left_out(test: str, *, slow: bool, thorough: bool) -> bool:
    patterns = [] if thorough else REPETITIONS if slow else REPETITIONS + SLOW
    return any(re.search(pattern, test) for pattern in patterns)
