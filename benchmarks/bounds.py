"""Where a target is missed: the least that the engine must do, written bare in several forms.

No form checks its input or gives the whole result, so none is compared with ours.
"""

import itertools
from functools import partial, reduce

import numpy as np
import polars as pl

import dfmetrics as dm
from benchmarks import data, drift, failures, ours, over_time, speed
from benchmarks.markdown import Table, ms
from benchmarks.timing import once
from dfmetrics.metrics.catalogue import METRICS
from dfmetrics.plan.many_groupings import covering_scans

y, p, s = map(pl.col, ("y_true", "y_pred", "y_score"))


def sql(con, *queries):
    """Each query is read to its end, and one row of it comes back."""
    return lambda: [con.execute(f"SELECT max(COLUMNS(*)) FROM ({q})").fetchall() for q in queries]


def drift_forms(settings):
    rows, numbers, labels = settings.scaled(1_000_000), drift.NUMBERS, drift.CATEGORIES
    now, past, con = drift.sample(rows, 1), drift.sample(rows, 0), data.connect()
    for name, frame in {"now": now, "past": past}.items():
        con.from_arrow(frame.to_arrow()).create(name)
    jobs, shares = drift.jobs(now, past), np.arange(1, 1000) / 1000
    edges, x = past["x0"].quantile(shares.tolist()), pl.col(numbers)
    counts = [
        now.lazy().group_by(pl.col(c).bin_intervals(edges, labels=False)).len() for c in numbers
    ]
    categories = [side.lazy().group_by(c).len() for side in (now, past) for c in labels]
    searches = [pl.col(c).sort().search_sorted(pl.Series(edges)) for c in numbers]
    forms = {
        "sorting the reference": partial(past.select, x.sort()),
        "or selecting its quantiles, with no counts": partial(
            past.select, x.quantile(list(shares))
        ),
        "counting the current numbers between edges": partial(pl.collect_all, counts),
        "or sorting and searching them": partial(now.select, searches),
        "counting the categories": partial(pl.collect_all, categories),
    }
    yield "Polars", jobs["Polars"].run, forms
    ranks = (f"SELECT rank() OVER (ORDER BY {c}) FROM past" for c in numbers)
    deciles = f"SELECT quantile_disc(COLUMNS('x.'), {shares[99::100].tolist()}) FROM past"
    histograms = (
        f"SELECT cardinality(histogram({c}, {edges}::DOUBLE[])) FROM now" for c in numbers
    )
    tallies = (f"SELECT count(*) FROM {t} GROUP BY {c}" for t in ("now", "past") for c in labels)
    forms = {
        "ranking the reference": sql(con, *ranks),
        "or its deciles alone": sql(con, deciles),
        "`histogram` of the current numbers": sql(con, *histograms),
        "counting the categories": sql(con, *tallies),
    }
    yield "DuckDB", jobs["DuckDB"].run, forms


def search_forms(settings):
    table, names = failures.with_features(settings.scaled(1_000_000)), failures.FEATURES
    search = partial(dm.find_slices, metric="mae", features=names, **failures.ERROR)
    jobs, sizes = failures.jobs(table, search), {c: table.frame[c].n_unique() for c in names}
    scans, _ = covering_scans(list(itertools.combinations(names, 2)), sizes)
    rows, error = table.frame.lazy(), pl.col("error")
    sums = {"n": pl.len(), "sum": error.sum(), "squares": (error**2).sum()}

    def by_one_key():
        letters = pl.col(pl.String).cast(pl.Enum(list("abcdefg"))).to_physical()
        codes = rows.with_columns(letters).cast(dict.fromkeys(names, pl.UInt16)).collect().lazy()
        packed = (reduce(lambda key, c: key * sizes[c] + pl.col(c), keys, 0) for keys in scans)
        return pl.collect_all(codes.group_by(key).agg(**sums) for key in packed)

    forms = {
        "counting each feature": partial(pl.collect_all, [rows.group_by(c).len() for c in names]),
        "one round of scans": partial(
            pl.collect_all, [rows.group_by(k).agg(**sums) for k in scans]
        ),
        "or with the keys packed in one integer": by_one_key,
    }
    yield "Polars", jobs["Polars"].run, forms
    grouped = "SELECT count(*), sum(error), sum(error * error) FROM t GROUP BY "
    sets = [f"({', '.join(keys)})" for keys in scans]
    cases = (
        " ".join(f"WHEN '{x}' THEN {i}" for i, x in enumerate("abcdefg"[: sizes[c] - 1]))
        for c in names[::2]
    )
    codes = [
        f"CASE {c} {case} ELSE {sizes[c] - 1} END AS {c}"
        for c, case in zip(names[::2], cases, strict=True)
    ]
    numbers = [reduce(lambda key, c: f"({key} * {sizes[c]} + {c})", keys) for keys in scans]
    coded = grouped.replace("FROM t", f"FROM (SELECT * REPLACE ({', '.join(codes)}) FROM t)")
    forms = {
        "counting each feature": sql(
            table.con, *(f"SELECT count(*) FROM t GROUP BY {c}" for c in names)
        ),
        "one round of scans": sql(table.con, *(grouped + keys for keys in sets)),
        "or as `GROUPING SETS`": sql(table.con, f"{grouped} GROUPING SETS ({', '.join(sets)})"),
        "or with the keys packed too": sql(
            table.con, f"{coded} GROUPING SETS ({', '.join(numbers)})"
        ),
    }
    yield "DuckDB", jobs["DuckDB"].run, forms


def rollup_forms(settings):
    rows = over_time.year_of("mae", settings.scaled(1_000_000))
    summary = dm.summarize(rows, "mae", **failures.ERROR, **over_time.DAILY)
    parts = {"total": "sum(q1)", "n": "sum(1)"}
    value, statistic = pl.col("dm_value"), pl.col("dm_statistic")
    sums = {name: value.filter(statistic == each).sum() for name, each in parts.items()}
    days = summary.lazy().group_by("day").agg(**sums).sort("day")
    forms = {
        "`rolling_sum_by`": days.select(pl.col(*parts).rolling_sum_by("day", "28d")).collect,
        "or `rolling`": days.rolling("day", period="28d").agg(pl.col(*parts).sum()).collect,
    }
    yield "Polars", partial(dm.rollup, summary, **over_time.WINDOWS), forms
    table, _ = over_time.held_by("DuckDB", summary)
    totals = [f"sum(dm_value) FILTER (dm_statistic = '{each}')" for each in parts.values()]
    last = "OVER (ORDER BY day RANGE INTERVAL 27 DAY PRECEDING)"
    window = f"SELECT sum({totals[0]}) {last} / sum({totals[1]}) {last} FROM s GROUP BY day"
    join = f"""SELECT {totals[0]} / {totals[1]} FROM s JOIN (SELECT DISTINCT day AS last FROM s)
        ON day BETWEEN last - 27 AND last GROUP BY last"""
    forms = {
        "a window": lambda: table.query("s", window).pl(),
        "or a join": lambda: table.query("s", join).pl(),
    }
    yield "DuckDB", lambda: dm.rollup(table, **over_time.WINDOWS).pl(), forms


def ranking_forms(settings):
    table = data.load(data.shuffled_ranking, settings.scaled(2_000_000))
    calls, rows = speed.calls(*speed.RANKING), table.frame.lazy()
    in_order = pl.col("relevance").sort_by("score")
    forms = {
        "sorting each query's rows": rows.group_by("g").agg(in_order).collect,
        "or `rank` over the queries": rows.select(
            pl.col("score").rank("ordinal").over("g")
        ).collect,
        "or one sort by query and score": rows.sort("g", "score").collect,
        "ours, after a sort by query": lambda: ours.evaluate(table.frame.sort("g"), calls, ["g"]),
    }
    yield "Polars", ours.on_polars(table, calls).run, forms
    ranked = "SELECT relevance * row_number() OVER ({}) FROM {}"
    forms = {
        "one window": sql(table.con, ranked.format("PARTITION BY g ORDER BY score", "t")),
        "or one `ORDER BY`": sql(table.con, ranked.format("", "(FROM t ORDER BY g, score)")),
        "or a sorted list": sql(
            table.con, "SELECT list(relevance ORDER BY score)[1] FROM t GROUP BY g"
        ),
    }
    yield "DuckDB", ours.on_duckdb(table, calls).run, forms


_lists, _a, _b = pl.col("y_proba").list, *(pl.col(c).cast(pl.Array(pl.Float64, 384)) for c in "ab")
# The catalogue's slowest cells beside their peers.
IN_POLARS = {
    "ks_statistic": {
        "sorting each group's scores": s.sort().implode(),
        "or each class's": pl.struct(
            a=s.filter(y == 1).sort().implode(), b=s.filter(y == 0).sort().implode()
        ),
    },
    "ece": {
        "a sum for each bin": sum((y - s).filter(s // 0.1 == i).sum().abs() for i in range(10))
    },
    "crps": {"sorting each row's samples": pl.col("y_samples").list.sort().list.first().mean()},
    "multiclass_log_loss": {
        "the formula": _lists.get(y).log().mean(),
        "with each list's sum and range": _lists.get(y).log().mean()
        + (_lists.sum() + _lists.min() + _lists.max()).max(),
    },
    "dcg": {"each top ten, with ties cut": pl.col("relevance").top_k_by("score", 10).sum()},
    "max_error": {"the formula": (y - p).abs().max()},
    "median_ae": {"the formula": (y - p).abs().median()},
    "mape": {"the formula, and a test for 0": ((y - p) / y).abs().mean() + (y == 0).any()},
    "pearson": {"a covariance and two variances": pl.cov(y, p) / (y.var() * p.var()).sqrt()},
    "dot_product": {
        "`arr.dot` in Float64": _a.arr.dot(_b),
        "or a product of lists": (_a.arr.to_list() * _b.arr.to_list()).list.sum(),
    },
    "cosine_similarity": {
        "three `arr.dot` in Float64": _a.arr.dot(_b) / (_a.arr.dot(_a) * _b.arr.dot(_b)).sqrt()
    },
}
IN_DUCKDB = {
    "roc_auc": {
        "a sorted list": "len(list(y_score ORDER BY y_score))",
        "or with the labels": "len(list((y_score, y_true) ORDER BY y_score))",
    },
    "ece": {"a list sorted by bin": "len(list(y_true - y_score ORDER BY ceil(y_score * 10)))"},
    "ap": {"a sorted list": "len(list(relevance ORDER BY score))"},
    "multiclass_log_loss": {
        "the formula": "avg(ln(y_proba[y_true + 1]))",
        "each list's sum and range": "max(y_proba.list_sum() + y_proba.list_min()"
        " + y_proba.list_max())",
    },
    "hamming_loss": {"intersecting the lists": "avg(len(list_intersect(y_true, y_pred)))"},
    "mae": {"the formula": "avg(abs(y_true - y_pred))"},
    "spearman": {
        "two sorted lists": "len(list((y_true, y_pred) ORDER BY y_true))"
        " + len(list((y_true, y_pred) ORDER BY y_pred))"
    },
    "manhattan_distance": {
        "a lambda over pairs": "list_sum([abs(x[1]::DOUBLE - x[2]) FOR x IN list_zip(a, b)])",
        "a lambda over one list": "list_sum([abs(x) FOR x IN a::DOUBLE[]])",
    },
}


def metric_forms(name, settings):
    kind, rows = data.kind_of(METRICS[name]), settings.scaled(2_000_000)
    table = data.load(kind, *((rows // 20, 1) if kind is data.vectors else (rows, 100)))
    engines = {
        "Polars lazy": (IN_POLARS, partial(ours.in_polars, table.frame.lazy(), table.by)),
        "DuckDB macros": (IN_DUCKDB, partial(ours.in_duckdb, table.con, table.by)),
    }
    for engine, (forms, run) in engines.items():
        if name in forms:
            bare = {words: partial(run, [form]) for words, form in forms[name].items()}
            yield engine, ours.INLINE[engine](table, speed.calls(name)).run, bare


WORKS = {
    "drift": drift_forms,
    "slice search": search_forms,
    "windows of MAE from a summary": rollup_forms,
    "five ranking metrics, rows shuffled": ranking_forms,
} | {name: partial(metric_forms, name) for name in IN_POLARS | IN_DUCKDB}


def _best(run):
    return ms(min(once(run)[0] for _ in range(4)))


def bounds(settings):
    caption = (
        "The inputs are those of each work's own table. A form that starts with *or* does the job "
        "of the one before it. Each time is the best of four."
    )
    with Table("Bare forms", caption, "work", "engine", "ours", "bare") as table:
        for title, forms_of in WORKS.items():
            for engine, run, forms in forms_of(settings) if settings.only.search(title) else ():
                bare = "; ".join(f"{words} {_best(form)}" for words, form in forms.items())
                table.row(title, engine, _best(run), bare)
