"""Retrieval runs, against trec_eval's published output and pytrec_eval."""

import re

import numpy as np
import polars as pl
import pytest
import pytrec_eval
from scipy import stats

import dfmetrics as dm
from tests.engines.base import fetched

# trec_eval's names, and ours.
MEASURES = {
    "map": "ap",
    "map_cut": "ap",
    "ndcg": "ndcg",
    "ndcg_cut": "ndcg",
    "P": "precision_at_k",
    "set_P": "precision_at_k",
    "recall": "recall_at_k",
    "set_recall": "recall_at_k",
    "success": "hit_rate_at_k",
    "recip_rank": "reciprocal_rank",
    "Rprec": "r_precision",
    "bpref": "bpref",
    "rbp": "rbp",
    "unj": "judged_at_k",
}


def ours(measure, level=1, depth=None):
    name, k = re.fullmatch(r"(.*?)(?:_(\d+))?", measure).groups()
    # trec_eval's rbp is graded, and its unj divides by k however short the run.
    if name not in MEASURES or (name == "rbp" and level != 1):
        return None
    k = k or (depth if name != "set_P" else None)
    option = f"(min_relevance={level})" if name not in ("ndcg", "ndcg_cut", "unj") else ""
    return MEASURES[name] + (f"@{k}" if k else "") + option


@pytest.fixture(params=["polars", "relation", "macro"])
def evaluate_run(request, macros):
    def evaluate(run, qrels, metrics, **names):
        if request.param == "polars":
            return dm.evaluate_run(run.lazy(), qrels, metrics, **names).collect()
        macros.register("run", run.to_arrow()).register("qrels", qrels.to_arrow())
        if request.param == "relation":
            return dm.evaluate_run(
                macros.table("run"), macros.table("qrels"), metrics, **names
            ).pl()
        named = "".join(f", {key} := '{value}'" for key, value in names.items())
        listed = ", ".join("'" + metric.replace("'", "''") + "'" for metric in metrics)
        return fetched(macros, f"FROM evaluate_run('run', 'qrels', [{listed}]{named})")

    return evaluate


@pytest.mark.parametrize(
    ("folder", "output", "run", "qrels", "level", "depth"),
    [
        ("trec_eval_test", "out.test", "results.test", "qrels.test", 1, None),
        ("trec_eval_test", "out.test.a", "results.test", "qrels.test", 1, None),
        ("trec_eval_test", "out.test.aq", "results.test", "qrels.test", 1, None),
        ("trec_eval_test", "out.test.aqc", "results.trunc", "qrels.test", 1, None),
        ("trec_eval_test", "out.test.aqcM", "results.trunc", "qrels.test", 1, 100),
        ("trec_eval_test", "out.test.aql", "results.test", "qrels.rel_level", 2, None),
        ("trec_rag24", "out.comment.test", "results.comment.test", "qrels.comment.test", 1, None),
    ],
)
def test_published_figures(evaluate_run, public_data, folder, output, run, qrels, level, depth):
    folder = public_data / folder
    run, qrels = dm.read_run(folder / run), dm.read_qrels(folder / qrels)
    if depth:
        run = run.sort("score", "doc", descending=True).group_by("query").head(depth)
    lines = [line.split() for line in (folder / output).read_text().splitlines()]
    figures = [(*line, ours(line[0], level)) for line in lines if ours(line[0], level)]
    result = evaluate_run(run, qrels, sorted({figure[3] for figure in figures}))
    assert len(figures) >= 13
    retrieved = pl.col("query").is_in(run["query"].unique().implode())
    for measure, query, value, title in figures:
        found = (
            pl.when(retrieved).then(1 - pl.col(title)).otherwise(0) if "unj" in measure else title
        )
        scores = result.with_columns(found=found).filter(query == "all" or pl.col("query") == query)
        assert scores["found"].mean() == pytest.approx(float(value), abs=5.1e-5), (measure, query)


def random_run(seed, queries=40):
    rng = np.random.default_rng(seed)
    pairs = [(f"q{q}", f"d{d}") for q in range(queries) for d in rng.choice(60, 30, replace=False)]
    frame = pl.DataFrame(pairs, schema=["query", "doc"], orient="row")
    return frame.with_columns(
        score=rng.integers(0, 9, len(pairs)), relevance=rng.integers(-1, 4, len(pairs))
    )


def nested(frame, value):
    return {q: dict(rows.select("doc", value).rows()) for (q,), rows in frame.group_by("query")}


@pytest.mark.parametrize("level", [1, 2])
def test_agrees_with_pytrec_eval(evaluate_run, level):
    run, qrels = random_run(1).drop("relevance"), random_run(2).drop("score")
    measures = {*MEASURES} - {"rbp", "unj"}
    evaluator = pytrec_eval.RelevanceEvaluator(nested(qrels, "relevance"), measures, level)
    wanted = evaluator.evaluate(nested(run.cast({"score": float}), "score"))
    titles = {measure: ours(measure, level) for measure in wanted["q0"]}
    for row in evaluate_run(run, qrels, sorted({*titles.values()})).iter_rows(named=True):
        assert {m: row[title] for m, title in titles.items()} == pytest.approx(wanted[row["query"]])


def test_missing_and_unjudged_queries_and_other_names(evaluate_run):
    run = pl.DataFrame({"topic id": [1, 1, 3], "item": [9, 10, 9], "s": [0.5, 0.5, 0.1]})
    qrels = pl.DataFrame({"topic id": [1, 2], "item": ["10", "9"], "select": [1, 1]})
    names = {"query": "topic id", "doc": "item", "score": "s", "relevance": "select"}
    result = evaluate_run(run, qrels, ["ap", "ndcg@1(gain='exponential')"], **names)
    assert result.columns == ["topic id", "ap", "ndcg@1(gain='exponential')"]
    assert result.rows() == [(1, 0.5, 0), (2, 0, 0)]


def test_bad_runs(evaluate_run):
    good = pl.DataFrame({"query": ["q1"], "doc": ["d7"], "score": [1.0], "relevance": [1]})
    for run, qrels, metric, message in [
        (pl.concat([good, good]), good, "ap", "document d7 is twice in query q1 of the run"),
        (good, pl.concat([good, good]), "ap", "document d7 is twice in query q1 of the judgments"),
        (
            good.with_columns(doc=pl.lit(None, str)),
            good,
            "ap",
            "a row of the run has no query or no doc",
        ),
        (good.with_columns(score=pl.lit("1,5")), good, "ap", "score must be numeric"),
        (good, good, "ap); DROP TABLE run; --", ".*metric"),
        (good, good, "mae", ".*ranking metric"),
    ]:
        with pytest.raises(Exception, match=f"^[^\n]*dfmetrics: {message}"):
            evaluate_run(run, qrels, [metric])
    assert evaluate_run(good.with_columns(score=np.nan), good, ["ap"])["ap"].is_nan().all()


def test_files_as_people_save_them(tmp_path):
    run, qrels = tmp_path / "run [1].txt", tmp_path / "qrels"
    run.write_bytes(b"\xef\xbb\xbf007 Q0 a#1 1 2e0 tag\r\n\r\n# note\r  007\tQ0  b 2 1.5 tag more")
    qrels.write_text("007 0 b 1\n")
    assert dm.evaluate_run(run, str(qrels), "ap").rows() == [("007", 0.5)]
    run.write_text("007 Q0 a 1 2 tag\n007 Q0 b 2 1,5 tag\n")
    for arguments, line in (((run, qrels), "line 2 .*1,5"), ((qrels, run), "line 1 ")):
        with pytest.raises(ValueError, match=f"dfmetrics: {line}"):
            dm.evaluate_run(*arguments)
    run.write_text("")
    with pytest.raises(ValueError, match="is empty"):
        dm.read_run(run)


@pytest.mark.parametrize("engine", ["polars", "duckdb"])
def test_runs_compare_query_by_query(macros, engine):
    old, new, qrels = random_run(1), random_run(3, queries=35), random_run(2)
    before, after = (dm.evaluate_run(run, qrels, "ap")["ap"] for run in (old, new))
    if engine == "duckdb":
        old, new, qrels = (macros.from_arrow(frame.to_arrow()) for frame in (old, new, qrels))
    result = dm.compare_runs({"old": old, "query": new}, qrels, ["ap"])
    (row,) = pl.DataFrame(result).rows()
    test = stats.ttest_rel(after, before)
    wanted = (
        before.mean(),
        after.mean(),
        (after - before).mean(),
        *test.confidence_interval(),
        test.pvalue,
    )
    assert row[:2] == ("query", "ap")
    assert row[2:8] == pytest.approx(wanted, rel=1e-5)


@pytest.mark.parametrize("engine", ["polars", "duckdb"])
def test_means_by_a_querys_attribute(macros, engine):
    run, qrels = random_run(1), random_run(2)
    scores = dm.evaluate_run(run, qrels, "ap").with_columns(
        long=pl.col("query").str.len_chars() > 2
    )
    queries = scores.select("query", "long")
    inputs = run, qrels.join(queries, "query"), queries
    if engine == "duckdb":
        inputs = [macros.from_arrow(frame.to_arrow()) for frame in inputs]
    run, qrels, queries = inputs
    wanted = [scores.filter(long=False)["ap"], scores.filter(long=True)["ap"], scores["ap"]]
    for source in (None, queries):
        result = dm.evaluate_run(run, qrels, "ap", by="long", queries=source, overall=True, ci=0.95)
        for row, own in zip(pl.DataFrame(result).iter_rows(named=True), wanted, strict=True):
            assert (row["n"], row["ap"]) == pytest.approx((len(own), own.mean()))
            assert row["ap_low"] < own.mean() - own.std() / len(own) ** 0.5 < row["ap_high"]
    with pytest.raises(Exception, match=r"dfmetrics: query q\d+ has two values of by"):
        pl.DataFrame(dm.evaluate_run(run, qrels, "ap", by="relevance"))


def test_several_runs_as_dicts_are_adjusted():
    runs = {f"r{seed}": nested(random_run(seed), "score") for seed in (1, 3, 4)}
    qrels = nested(random_run(2), "relevance")
    first, *others = (dm.evaluate_run(run, qrels, "map")["map"] for run in runs.values())
    raw = [stats.ttest_rel(other, first).pvalue for other in others]
    result = dm.compare_runs(runs, qrels, "map", adjust="bonferroni")
    assert result["p_value"].to_list() == pytest.approx(np.minimum(2 * np.array(raw), 1), rel=1e-5)
