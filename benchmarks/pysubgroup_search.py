"""Prints the seconds of pysubgroup's search of a CSV file, and the rows of its first slice."""

import json
import sys
from time import perf_counter

import pandas as pd
import pysubgroup as ps

if __name__ == "__main__":
    frame = pd.read_csv(sys.argv[1])
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), object))
    start = perf_counter()
    selectors = ps.create_selectors(frame, nbins=5, ignore=["error"])
    task = ps.SubgroupDiscoveryTask(
        frame, ps.NumericTarget("error"), selectors, ps.StandardQFNumeric(0.5), 10, depth=2
    )
    # DFS keeps each selector's rows as a bitset.
    result = ps.DFS().execute(task)
    seconds = perf_counter() - start
    print(json.dumps([seconds, int(result.results[0][1].covers(frame).sum())]))
