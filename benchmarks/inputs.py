"""Whole jobs on inputs as models give them, each beside the library that people use for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
import pytrec_eval
from sklearn import calibration
from sklearn import metrics as sk
from utilsforecast import losses
from utilsforecast.evaluation import evaluate

import dfmetrics as dm
from benchmarks import data
from benchmarks.markdown import Table, ms
from benchmarks.timing import Job, agrees, measure


@dataclass
class Task:
    tables: list[pl.DataFrame]
    # From the tables, in one engine, to a result; and that result's columns to compare.
    ours: Callable
    columns: list[str]
    peer: str
    theirs: Job
    target: float | None = None


def forecasts(rows):
    """Series of 100 steps, and three models' forecasts of the next 12."""
    rng, series, models = np.random.default_rng(0), rows * 3 // 200, ["a", "b", "c"]
    ids, steps = np.indices((series, 112)).reshape(2, -1)
    frame = pl.DataFrame({"unique_id": ids, "ds": steps, "y": rng.gamma(2, 10, ids.size)})
    frame = frame.with_columns(unique_id="series " + pl.col("unique_id").cast(str))
    history, test = frame.filter(pl.col("ds") < 100), frame.filter(pl.col("ds") >= 100)
    test = test.with_columns(**{m: pl.col("y") + rng.normal(size=test.height) for m in models})
    names, request = ["mae", "rmse", "mase", "rmsse"], {"y_true": "y", "y_pred": models}
    scaled = [partial(loss, seasonality=12) for loss in (losses.mase, losses.rmsse)]
    theirs = partial(
        evaluate, test, [losses.mae, losses.rmse, *scaled], train_df=history, agg_fn="mean"
    )
    return Task(
        [test, history],
        lambda test, history: dm.evaluate(test, names, history=history, season=12, **request),
        names,
        "utilsforecast",
        Job(
            theirs,
            lambda result: (
                np.array([result.filter(metric=n).select(models).row(0) for n in names]).T
            ),
        ),
        target=2,
    )


def probability_columns(rows):
    frame = data.generate(data.probabilities, rows)
    y, p = frame["y_true"].to_numpy(), frame["y_proba"].list.to_array(5).to_numpy()
    columns = {i: f"p{i}" for i in range(5)}

    def theirs():
        ranked = [
            (sk.roc_auc_score(y == i, p[:, i]), sk.average_precision_score(y == i, p[:, i]))
            for i in columns
        ]
        return np.column_stack([sk.f1_score(y, p.argmax(1), average=None), ranked])

    return Task(
        [pl.DataFrame({"y": y} | {name: p[:, i] for i, name in columns.items()})],
        lambda table: dm.classification_report(table, "y", y_proba=columns),
        ["f1", "roc_auc", "average_precision"],
        "scikit-learn",
        Job(theirs),
    )


def label_lists(rows):
    frame, averages = data.generate(data.multilabel, rows), ["micro", "macro", "weighted"]
    y, p = (data.indicators(frame[name]) for name in ("y_true", "y_pred"))
    names = [f"{average}_f1" for average in averages]
    return Task(
        [frame],
        lambda table: dm.evaluate(table, names, y_true="y_true", y_pred="y_pred"),
        names,
        "scikit-learn",
        Job(lambda: [[sk.f1_score(y, p, average=average) for average in averages]]),
    )


def partial_auc(rows):
    frame = data.generate(data.binary, rows)
    y, s = frame["y_true"].to_numpy(), frame["y_score"].to_numpy()
    metric = {"auc": "roc_auc(max_fpr=0.1)"}
    return Task(
        [frame],
        lambda table: dm.evaluate(table, metric, y_true="y_true", y_score="y_score"),
        ["auc"],
        "scikit-learn",
        Job(lambda: [sk.roc_auc_score(y, s, max_fpr=0.1)]),
    )


def equal_bins(rows):
    frame = data.generate(data.binary, rows)
    y, s = frame["y_true"].to_numpy(), frame["y_score"].to_numpy()
    return Task(
        [frame],
        lambda table: dm.calibration_curve(table, "y_true", "y_score", strategy="quantile"),
        ["positive_rate", "mean_score"],
        "scikit-learn",
        Job(
            partial(calibration.calibration_curve, y, s, n_bins=10, strategy="quantile"),
            np.column_stack,
        ),
    )


def nearest(rows):
    frame = data.generate(data.vectors, rows // 20).select("a")
    vectors, query = frame["a"].to_numpy(), frame["a"][0].to_list()

    def ours(table):
        if isinstance(table, pl.DataFrame):
            return table.lazy().select(cosine=dm.cosine_similarity("a", query)).collect()
        return table.project(f"cosine_similarity(a, {query}::DOUBLE[]) AS cosine")

    def in_numpy():
        wide = np.array(query)
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=float) * (wide @ wide))
        return np.einsum("ij,j->i", vectors, wide, dtype=float) / lengths

    return Task([frame], ours, ["cosine"], "NumPy", Job(in_numpy))


def listed_classes(rows):
    names = pl.Series([f"class {i}" for i in range(2000)])
    frame = data.generate(data.labels, rows // 20, classes=len(names))
    frame = pl.DataFrame({column.name: names.gather(column) for column in frame})
    request, labels = {name: name for name in frame.columns}, names.to_list()
    y, p = (column.to_numpy().astype(str) for column in frame)
    return Task(
        [frame],
        lambda table: dm.evaluate(table, "macro_f1", labels=labels, **request),
        ["macro_f1"],
        "scikit-learn",
        Job(lambda: [sk.f1_score(y, p, labels=labels, average="macro")]),
    )


def graded_lists(rows):
    doc, judged = pl.col("doc"), pl.col("relevance") > 0
    queries = data.generate(data.ranking, rows).group_by(data.KEY)
    frame = queries.agg(
        ranked=doc.sort_by("score", descending=True),
        relevant=doc.filter(judged),
        grades=pl.col("relevance").filter(judged),
    )
    run = {
        str(q): {str(d): -float(i) for i, d in enumerate(docs)} for q, docs, _, _ in frame.rows()
    }
    qrels = {
        str(q): dict(zip(map(str, docs), grades, strict=True))
        for q, _, docs, grades in frame.rows()
    }
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, ["ndcg_cut_10"])
    request = {name: name for name in ("ranked", "relevant", "grades")}
    return Task(
        [frame],
        lambda table: dm.evaluate(table, "list_ndcg@10", **request),
        ["list_ndcg@10"],
        "pytrec_eval",
        Job(
            partial(evaluator.evaluate, run),
            lambda result: [np.mean([each["ndcg_cut_10"] for each in result.values()])],
        ),
    )


TASKS = {
    "MAE, RMSE, MASE and RMSSE from history, 3 models": forecasts,
    "class report from 5 columns of probabilities": probability_columns,
    "three averages of F1 on lists of labels": label_lists,
    "roc_auc up to a false positive rate": partial_auc,
    "calibration bins of equal count": equal_bins,
    "list_ndcg@10 with grades": graded_lists,
    "cosine with one query vector, on a twentieth of the rows": nearest,
    "macro F1 with 2,000 `labels`, on a twentieth of the rows": listed_classes,
}


def _jobs(task):
    con = data.connect()
    for number, frame in enumerate(task.tables):
        con.from_arrow(frame.to_arrow()).create(f"t{number}")
    relations = [con.table(f"t{number}") for number in range(len(task.tables))]
    yield (
        "Polars",
        Job(partial(task.ours, *task.tables), lambda result: result.select(task.columns)),
    )
    yield (
        "DuckDB",
        Job(lambda: task.ours(*relations).pl(), lambda result: result.select(task.columns)),
    )


def inputs(settings):
    rows = settings.scaled(2_000_000)
    caption = (
        f"{rows:,} rows; {rows * 3 // 200:,} series of 100 steps and 12 forecasts. In brackets is "
        "the speed-up over the peer, whose target is 2 for forecasts in Polars."
    )
    with Table("Inputs", caption, "case", "peer", "Polars", "DuckDB") as table:
        for title, make in TASKS.items():
            if not settings.only.search(title):
                continue
            task, cells = make(rows), []
            peer, wanted = measure(task.theirs)
            for engine, job in _jobs(task):
                seconds, found = measure(job)
                text = f"{ms(seconds)} ({table.ratio('speed-up', engine, peer / seconds)})"
                met = [peer / seconds >= task.target] if task.target and engine == "Polars" else []
                cells.append(
                    table.judge(text, *met) if agrees(found, wanted) else table.fault("differs")
                )
            table.row(title, f"{task.peer} {ms(peer)}", *cells)
