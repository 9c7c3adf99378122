"""AUC in DuckDB, beside the bare sort that it stands on."""

from functools import partial

from benchmarks import data
from benchmarks.markdown import Table, ms
from benchmarks.ours import INTERFACES, Call, in_duckdb
from benchmarks.race import run_ours
from benchmarks.speed import in_groups
from benchmarks.timing import Job, measure

SHAPES = {
    "logits": {"logits": True},
    "101 distinct scores": {"decimals": 2},
    "weights": {"weights": True},
}


def table_macro(rows, calls):
    given = [f"{name} := {name}" for name in (*calls[0].columns, *rows.weight)]
    query = (
        f"FROM evaluate('t', {list(map(str, calls))}, {', '.join(given)}, group_by := {rows.by})"
    )
    return Job(lambda: rows.con.sql(query).pl())


def sorted_list(rows):
    return Job(partial(in_duckdb, rows.con, rows.by, ["len(list(y_score ORDER BY y_score))"]))


def sorted_rows(rows):
    keys = ", ".join([*rows.by, "y_score", "y_true"])
    query = f"SELECT row_number() OVER () * y_true AS x FROM (FROM t ORDER BY {keys})"
    return Job(lambda: rows.con.sql(f"SELECT max(x) FROM ({query})").pl())


# By column: how we run, the limit, and the allowed multiple of it.
WAYS = {
    "macro": (INTERFACES["DuckDB macros"], sorted_list, 2),
    "evaluate on a relation": (INTERFACES["evaluate on DuckDB"], sorted_rows, 1.5),
    "evaluate in SQL": (table_macro, sorted_rows, 1.5),
}


def sorts(settings):
    caption = (
        f"AUC on {settings.rows:,} rows. In brackets is the multiple of the limit. For the macro "
        "that is `list(s ORDER BY s)`, with a target of 2. For `evaluate` it is one "
        "`ORDER BY g, s, y`, with a target of 1.5."
    )
    cases = {in_groups(groups): (groups, {}) for groups in settings.groups}
    cases |= {f"100 groups, {title}": (100, shape) for title, shape in SHAPES.items()}
    ours = {name: prepare for name, (prepare, *_) in WAYS.items()}
    with Table("Sorts in DuckDB", caption, "case", "sorted list", "sorted rows", *WAYS) as table:
        for title, (groups, shape) in cases.items():
            if not settings.only.search(title):
                continue
            rows = data.load(data.binary, settings.rows, groups, **shape)
            limits = {limit: measure(limit(rows))[0] for limit in (sorted_list, sorted_rows)}
            cells = []
            for name, seconds in run_ours(ours, rows, [Call("roc_auc")])[0].items():
                if isinstance(seconds, str):
                    cells.append(table.fault(seconds))
                    continue
                _, limit, allowed = WAYS[name]
                slower = seconds / limits[limit]
                text = f"{ms(seconds)} ({table.ratio('multiple of the limit', name, slower)})"
                cells.append(table.judge(text, slower <= allowed))
            table.row(title, *map(ms, limits.values()), *cells)
