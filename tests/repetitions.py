"""The tests that only `pytest --thorough` runs. Each repeats another on more inputs or engines."""

import re

_REPETITIONS = [
    # Spark takes seconds to plan a query. It keeps each family, the faults and the hard intervals.
    r"test_laws\[spark-(?!(numbers|binary|classes|indexed)-weight|documents-tiebreak|lists)",
    r"(test_cases|test_misuse|test_types|test_warehouse_settings|test_drift)\.py.*spark",
    r"test_intervals\.py::(?!test_adjusted|test_auc_gets).*spark",
    r"(test_users_text_stays_text|test_conditions_select|at_a_threshold_beside).*spark",
    r"test_hard_intervals\.py.*spark.*serial",
]


def is_repetition(test: str) -> bool:
    return any(re.search(pattern, test) for pattern in _REPETITIONS)
