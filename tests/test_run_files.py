"""Every format of runs and judgments gives the scores that trec_eval's code gives."""

import bz2
import gzip
import json
import random
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
import pytrec_eval

import dfmetrics as dm
from tests.cli import command, write, zipped  # noqa: F401

pytestmark = pytest.mark.usefixtures("cli")

_random = random.Random(0)
DOCS = [f"{i:03}" for i in range(30)]
RUN = {q: {doc: _random.random() for doc in _random.sample(DOCS, 12)} for q in ("07", "7", "q")}
QRELS = {q: {doc: _random.randrange(3) for doc in _random.sample(DOCS, 15)} for q in RUN}


def rows(nested):
    """Query, doc, amount and rank, in no useful order."""
    return [
        (query, doc, amount, sorted(docs.values(), reverse=True).index(amount) + 1)
        for query, docs in nested.items()
        for doc, amount in docs.items()
    ]


def lines(template, header=""):
    return lambda nested: header + "".join(template.format(*row) + "\n" for row in rows(nested))


def parquet(*names):
    def content(nested):
        pl.DataFrame(rows(nested), names, orient="row").write_parquet("table")
        return Path("table").read_bytes()

    return content


RUNS = {
    "trec": lines("{0} Q0 {1} 0 {2} tag"),
    "ms marco": lines("{0}\t{1}\t{3}"),
    "json": json.dumps,
    "ranx json": lambda nested: json.dumps(nested, indent=2),
    "parquet": parquet("query", "doc", "score", "rank"),
    "ranx parquet": parquet("q_id", "doc_id", "score", "_"),
    "ranks in parquet": parquet("qid", "docno", "_", "rank"),
}
JUDGMENTS = {
    "trec": lines("{0} 0 {1} {2}"),
    "ms marco": lines("{0}\t0\t{1}\t{2}"),
    "beir": lines("{0}\t{1}\t{2}\r", "\ufeffquery-id\tcorpus-id\tscore\r\n"),
    "json": json.dumps,
    "parquet": parquet("query", "doc", "relevance", "_"),
    "ranx parquet": parquet("q_id", "doc_id", "score", "_"),
}


def assert_scored_right(run, qrels):
    expected = pytrec_eval.RelevanceEvaluator(QRELS, {"map", "ndcg"}).evaluate(RUN)
    assert dm.evaluate_run(run, qrels, ["ap", "ndcg"]).rows() == [
        (query, pytest.approx(scores["map"]), pytest.approx(scores["ndcg"]))
        for query, scores in sorted(expected.items())
    ]


@pytest.mark.parametrize("form", RUNS)
def test_runs(form):
    write(RUNS[form](RUN), "run")
    assert dm.read_run("run").schema == {"query": pl.String, "doc": pl.String, "score": pl.Float64}
    assert_scored_right("run", dm.read_qrels(QRELS))


@pytest.mark.parametrize("form", JUDGMENTS)
def test_judgments(form):
    write(JUDGMENTS[form](QRELS), "qrels")
    assert_scored_right(dm.read_run(RUN), Path("qrels"))


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lambda data: pa.compress(data, "zstd", asbytes=True)]
)
def test_files_may_be_compressed_but_not_cut_off(pack):
    run = pack(RUNS["trec"](RUN).encode())
    write(run, "run.gz")
    write(pack(json.dumps(QRELS).encode()), "qrels")
    assert_scored_right("run.gz", "qrels")
    write(run[:-3], "run.gz")
    with pytest.raises(ValueError, match=r"dfmetrics: 'run\.gz' is cut off"):
        dm.read_run("run.gz")


def test_ids_become_their_plain_spelling():
    expected = [("1", "20", 0.5)]
    assert dm.read_run({np.int64(1): {20.0: np.float32(0.5)}, 2: {}}).rows() == expected
    pl.DataFrame({"qid": [1], "query": "words", "doc": 20.0, "score": 0.5}).write_parquet("run")
    assert dm.read_run("run").rows() == expected


def test_beir_ids_may_hold_spaces_and_quotes():
    write('query-id\tcorpus-id\tscore\nq 1\t"The ""Boss"""\t2\n', "qrels")
    assert dm.read_qrels("qrels").rows() == [("q 1", 'The "Boss"', 2)]


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (dm.read_run, "q a 0.9\nq b 0.1\n", "0.9 for document a .* rank"),
        (dm.read_run, "q a 87\nq b 12\n", "rank"),
        (dm.read_run, "q a 1\nq b 1\n", "document b .* rank"),
        (dm.read_run, "q a 1\nq Q0 b 2 1 tag\n", "line 2"),
        (dm.read_run, "query-id\tcorpus-id\tscore\nq\ta\t1\n", "line 1"),
        (dm.read_qrels, "q\ta\t1\nq\tb\t2\n", "line 1"),
        (dm.read_qrels, "query-id\tcorpus-id\tscore\n", "is empty"),
        (dm.read_run, "{}", "is empty"),
        (dm.read_run, '{"q": {"a": 1, "a": 2}}', "'a' is twice"),
        (dm.read_run, '{"q": {"a": "1"}}', "query 'q' .* a number"),
        (dm.read_run, '{"q": {"a": null}}', "query 'q' .* a number"),
        (dm.read_run, '{"q": ["a", "b"]}', "query 'q' .*doc: score"),
        (dm.read_run, '[{"q": {"a": 1}}]', "one JSON object"),
        (dm.read_run, '{"q": {"a": 1', "one JSON object"),
        (dm.read_run, b"PAR1\x15 and no more", "cut off"),
        (dm.read_run, "q Q0 a 1 1 t".encode("utf-16"), "UTF-8"),
        (dm.read_run, zipped("run.txt"), "zip archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_say_why(read, content, message):
    write(content, "file")
    with pytest.raises(ValueError, match=f"^dfmetrics: .*{message}"):
        read("file")


def test_other_tables_and_arguments_are_refused():
    pl.DataFrame({"query": ["q"], "item": "a", "score": 1}).write_parquet("run")
    with pytest.raises(ValueError, match="no column for the doc"):
        dm.read_run("run")
    with pytest.raises(TypeError, match="not a list"):
        dm.read_run([("q", "a", 1)])


def test_the_command_reads_them(cli):
    write(gzip.compress(b"q\tb\t2\nq\ta\t1\n"), "run.tsv.gz")
    write('{"q": {"b": 1}}', "qrels.json")
    assert cli.rows("run run.tsv.gz qrels.json -m ap") == [{"n": 1, "ap": 0.5}]
