"""Prints Evidently's best time of two for the PSI of two Parquet files' columns, and the values."""

import json
import sys
from time import perf_counter

import pandas as pd
from evidently import DataDefinition, Dataset, Report
from evidently.metrics import ValueDrift

frames = [pd.read_parquet(path) for path in sys.argv[1:]]
definition = DataDefinition(
    numerical_columns=list(frames[0].select_dtypes("number")),
    categorical_columns=list(frames[0].select_dtypes(exclude="number")),
)
times = []
for _ in range(2):
    start = perf_counter()
    report = Report([ValueDrift(column=name, method="psi") for name in frames[0]])
    result = report.run(*(Dataset.from_pandas(frame, definition) for frame in frames))
    times.append(perf_counter() - start)
print(json.dumps([min(times), [metric["value"] for metric in result.dict()["metrics"]]]))
