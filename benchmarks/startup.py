"""What importing and registering cost, in fresh processes."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from benchmarks.markdown import Table, ms

ENGINES = "import polars, duckdb"
CONNECTED = f"{ENGINES}, dfmetrics as dm; con = duckdb.connect()"
BARE_MACROS = "con.execute(''.join(f'CREATE MACRO m{i}(y, p) AS avg(y - p);' for i in range(100)))"
COMMAND = "dfmetrics evaluate {} -m mae --y-true y --y-pred p"
RUN_COMMAND = f"check_output([sys.executable, '-m', *{COMMAND!r}.format(file).split()])"
TWO_ROWS = "import sys; from subprocess import *; open(file, 'w').write('y,p\\n1,2\\n3,6\\n')"
# By title: what comes before it, the statement to time, and the target in seconds.
STEPS = {
    f"`{ENGINES}`": ("", ENGINES, None),
    "then `import dfmetrics`": (ENGINES, "import dfmetrics", None),
    "then `register`": (CONNECTED, "dm.register(con)", 0.1),
    "or 100 macros of one line each": (CONNECTED, BARE_MACROS, None),
    "the whole command, on two rows": (TWO_ROWS, RUN_COMMAND, 0.7),
}


def fresh(setup, statement, cache):
    setup = f"file = {cache!r} + '/rows.csv'\n{setup}"
    script = f"{setup}\nfrom time import perf_counter as now\nstart = now()\n{statement}"
    # An installed package has bytecode, whatever this environment says. The first run writes it.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
    command = [sys.executable, "-c", script + "\nprint(now() - start)"]
    return float(subprocess.check_output(command, env=env))


def startup(settings):
    caption = "Each in a fresh process."
    with (
        Table("Start-up", caption, "step", "target", "time") as table,
        TemporaryDirectory() as cache,
    ):
        for title, (setup, statement, target) in STEPS.items():
            if settings.only.search(title):
                seconds = min(fresh(setup, statement, cache) for _ in range(4))
                time = table.judge(ms(seconds), *[seconds < target] if target else [])
                table.row(title, ms(target) if target else "", time)
