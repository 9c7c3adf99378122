"""The table macros `evaluate` and `compare`."""

import duckdb
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

import dfmetrics as dm
from dfmetrics.api.sql_plans import has_interval
from tests.engines.base import Engine, fetched
from tests.samples import SAMPLES
from tests.test_laws import broken_laws

# The plans are printed before the columns' types are known, and have no optional column but weights
# and tiebreaks.
PLANNED = [each for each in SAMPLES if each.name not in ("sets", "listed sets", "graded")]


def spelt(call):
    options = ", ".join(f"{name}={value!r}" for name, value in call.options.items())
    return f"{call.name}({options})" if options else call.name


def sql_list(texts):
    return "[" + ", ".join("'" + text.replace("'", "''") + "'" for text in texts) + "]"


def apart_by_scale(calls):
    """One report cannot give one `scale` to both MASE and RMSSE."""
    parts = [c for c in calls if c.name != "rmsse"], [c for c in calls if c.name == "rmsse"]
    return [part for part in parts if part]


class ReportMacro(Engine):
    def __init__(self, con):
        super().__init__()
        self.con = con

    def compute(self, frame, calls, by):
        self.con.register("t", frame.to_arrow())
        results = []
        for part in apart_by_scale(calls.values()):
            roles = {name for c in part for name in (*c.metric.columns, *c.optional(frame))}
            arguments = ", ".join(f"{role} := {role}" for role in roles)
            metrics = sql_list(map(spelt, part))
            query = f"FROM evaluate('t', {metrics}, {arguments}, group_by := '{by}')"
            results.append(fetched(self.con, query))
        columns = {column.name: column for result in results for column in result}
        return pl.DataFrame({by: columns[by]} | {t: columns[spelt(c)] for t, c in calls.items()})


@pytest.mark.filterwarnings("ignore::UserWarning:sklearn")
@pytest.mark.parametrize("sample", [s for s in PLANNED if not s.optional], ids=str)
def test_laws(macros, sample):
    """Those with weights and tiebreaks are tried under unfriendly settings."""
    assert not broken_laws(ReportMacro(macros), sample)


def assert_same(found, wanted):
    assert_frame_equal(found, wanted, check_dtypes=False, rel_tol=1e-6, abs_tol=1e-7)


@pytest.mark.parametrize("sample", PLANNED, ids=str)
def test_every_interval_and_test_is_pythons(macros, sample):
    frame = sample.frame.filter(~pl.col("g").str.contains("random [1-9]$"))
    calls = {
        c.name: c for c in sample.calls if not {"weighting", "max_fpr"} & set(c.options)
    }.values()
    shared = {sample.optional: sample.optional} if sample.optional else {}
    shared |= {"query": "unit"} if sample.name == "documents" else {}
    frame = frame.with_columns(unit=pl.int_range(pl.len()) % 7)
    for part in apart_by_scale([c for c in calls if has_interval(c.metric) or c.metric.per_query]):
        roles = {name: c.metric.roles[name] for c in part for name in c.metric.columns}
        request = {name: name for name in roles} | shared
        macros.register("t", frame.to_arrow())
        arguments = ", ".join(f"{name} := {column}" for name, column in request.items())
        metrics = list(map(spelt, part))
        query = f"FROM evaluate('t', {sql_list(metrics)}, {arguments}, group_by := 'g', ci := 0.9)"
        assert_same(fetched(macros, query), dm.evaluate(frame, metrics, by="g", ci=0.9, **request))

        model = next(name for name, role in roles.items() if role.predicts)
        part = [c for c in part if model in c.metric.columns]
        metrics = list(map(spelt, part))
        request = {n: n for c in part for n in c.metric.columns if n != model} | shared
        paired = frame.with_columns(new=pl.col(model).shuffle(0).over("g"))
        macros.register("t", paired.to_arrow())
        arguments = ", ".join(f"{name} := {column}" for name, column in request.items())
        query = f"""FROM compare('t', {sql_list(metrics)}, {arguments}, baseline := {model},
            challenger := new, group_by := ['g'], ci := 0.9)"""
        request[model] = [model, "new"]
        assert_same(fetched(macros, query), dm.compare(paired, metrics, by="g", ci=0.9, **request))


@pytest.fixture(scope="module")
def frame():
    rng, size = np.random.default_rng(0), 600
    y = rng.integers(2, size=size)
    columns = {
        name: np.clip(rng.normal(0.4 + gap * y, 0.2), 0, 1)
        for name, gap in (("old", 0.1), ("new", 0.2))
    }
    return pl.DataFrame(
        {"y": y, **columns, "w": rng.integers(4, size=size), "person": rng.integers(40, size=size)}
    ).with_columns(
        pl.col("new").replace(columns["new"][:9], None),
        region=pl.Series(rng.choice(["n", "s", "e"], size)).replace("e", None),
        kind=pl.Series(rng.integers(3, size=size)),
        word=pl.when(pl.col("y") == 1).then(pl.lit("it's")).otherwise(pl.lit("ham")),
    )


@pytest.fixture(scope="module")
def con(frame):
    con = dm.register(duckdb.connect())
    return con.register("given", frame.to_arrow()).execute("CREATE TABLE t AS FROM given")


def test_a_comparison_of_means_is_the_paired_t_test(con, frame):
    query = "FROM compare('t', 'mae', y_true := y, baseline := old, challenger := new, ci := 0.99)"
    found, used = con.sql(query).pl().row(0, named=True), frame.drop_nulls("new")
    test = stats.ttest_rel(abs(used["y"] - used["new"]), abs(used["y"] - used["old"]))
    assert (found["low"], found["high"]) == pytest.approx(test.confidence_interval(0.99), rel=1e-6)
    assert found["p_value"] == pytest.approx(test.pvalue, rel=1e-3)
    assert (found["model"], found["n_dropped"], found["verdict"]) == (
        "new",
        600 - used.height,
        "better",
    )


def named(request):
    """Python's arguments as the macros spell them."""
    columns = {"y_pred", "y_score", "score", "weight", "per", "query", "tiebreak"}
    values = {name: value if name in columns else repr(value) for name, value in request.items()}
    return ", ".join(f"{'group_by' if n == 'by' else n} := {value}" for n, value in values.items())


@pytest.mark.parametrize(
    "metrics, given",
    [
        (["MAE", "auc", "pinball_loss(alpha = 0.9)", "MAE"], {"y_pred": "new"}),
        (["f1", "roc_auc", "mcc"], {"y_score": "new", "threshold": 0.5, "ci": 0.95}),
        (["mae", "mape(skip_zeros=True)"], {"y_pred": "new", "weight": "w"}),
        (["mae"], {"y_pred": "new", "by": ["kind", "region"]}),
        (["roc_auc", "median_ae"], {"y_score": "new", "per": "person", "ci": 0.8, "by": "kind"}),
        (["ndcg@3,5", "P@2"], {"score": "new", "query": "person", "tiebreak": "w"}),
        (["map@3(denominator=min_k)"], {"y_score": "new", "by": "person"}),
        (["rmse"], {"y_pred": "new", "by": "person", "min_size": 16}),
        (["macro_f1", "accuracy"], {"y_pred": "kind", "labels": [0, 2], "ci": 0.95}),
    ],
)
def test_evaluate_has_pythons_columns(con, frame, metrics, given):
    found = con.sql(f"FROM evaluate('t', {metrics}, y_true := y, {named(given)})").pl()
    assert_same(found, dm.evaluate(frame, metrics, y_true="y", **given))


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"per": "person", "weight": "w"},
        *({"by": "person", "min_size": 14, "adjust": x} for x in ("holm", "bh", "bonferroni")),
    ],
)
def test_compare_has_pythons_columns(con, frame, given):
    metrics, given = ["roc_auc", "f1", "bias"], given | {"threshold": 0.5}
    models = "baseline := old, challenger := new"
    found = con.sql(f"FROM compare('t', {metrics}, y_true := y, {models}, {named(given)})").pl()
    assert_same(found, dm.compare(frame, metrics, y_true="y", y_score=["old", "new"], **given))


def test_lists_of_labels(con):
    query = """WITH u(y, p) AS (VALUES (['a', 'b'], ['a']), (['c'], ['c']))
        FROM evaluate('u', '{}', y_true := y, y_pred := p)"""
    assert con.sql(query.format("samples_recall")).fetchall() == [("p", 2, 0, 0.75)]
    with pytest.raises(duckdb.Error, match="dfmetrics: y_true must hold one label in each row"):
        con.sql(query.format("macro_f1")).fetchall()


def test_no_rows(con):
    query = """WITH u AS (FROM t WHERE FALSE)
        FROM evaluate('u', ['roc_auc'], y_true := y, y_score := new{})"""
    assert con.sql(query.format(", ci := 0.95")).fetchall() == [("new", 0, 0, None, None, None)]
    assert con.sql(query.format(", group_by := ['kind']")).fetchall() == []


def test_names_and_labels_stay_text(con, frame):
    key, model = "${keys=0}') --", 'a "b" \\1'
    con.register("odd", frame.rename({"kind": key, "new": model, "region": "n"}).to_arrow())
    quoted = model.replace('"', '""')
    query = f"""FROM evaluate('odd', ['brier'], y_true := word, y_score := "{quoted}",
        pos_label := 'it''s', group_by := {sql_list([key, "n"])})"""
    wanted = dm.evaluate(
        con.table("odd"), ["brier"], y_true="word", y_score=model, pos_label="it's", by=[key, "n"]
    )
    assert_same(con.sql(query).pl(), wanted.pl())


def test_listed_labels_stay_text(con):
    names = ["it's", "a, b", "[x]", "NULL", " ", "", "\\", '"', "unlisted"]
    # Each class has one hit, and one miss that goes to the last.
    frame = pl.DataFrame({"y": names * 2, "p": names + names[-1:] * len(names)})
    con.register("spelt", frame.to_arrow())
    query = "FROM evaluate('spelt', ['macro_f1'], y_true := y, y_pred := p, labels := {})"
    assert con.sql(query.format(sql_list(names[:-1]))).pl()["macro_f1"][0] == pytest.approx(2 / 3)


USUAL = "y_true := y, y_pred := new"
PAIR = "y_true := y, baseline := old, challenger := new"


@pytest.mark.parametrize(
    "arguments, message",
    [
        (f"['maee'], {USUAL}", "did you mean mae"),
        (f"[], {USUAL}", "metrics is empty"),
        (f"['mae', NULL], {USUAL}", "cannot read"),
        (f"['mae\" FROM t --'], {USUAL}", "cannot read"),
        (f"['huber(delta=(SELECT 1))'], {USUAL}", "cannot read"),
        (f"['mae@3'], {USUAL}", "no option k"),
        (f"['pinball(alpha=2)'], {USUAL}", "alpha must be in"),
        ("['mae'], y_true := y", "pass y_pred"),
        ("['accuracy'], y_true := 'y', y_pred := 'kind'", "leave out its quotes"),
        (f"['mae'], {USUAL}, per := 'person'", "per is text"),
        (f"['mae'], {USUAL}, group_by := ['nope']", "unknown group_by column nope"),
        (f"['mae'], {USUAL}, ci := 95", r"ci must be in \(0, 1\)"),
        (f"['mae'], {USUAL}, ci := TRUE", "ci must be in"),
        (f"['mae'], {USUAL}, ci := 0.9, cluster := person", "no cluster"),
        (f"['mae'], {USUAL}, weight := -w", "weight must not be negative"),
        (f"['max_error'], {USUAL}, ci := 0.9", "no sound interval"),
        ("['kappa(weighting=linear)'], y_true := y, y_pred := y, ci := 0.9", "no sound interval"),
        (f"['ap'], {USUAL}, ci := 0.9", "pass query"),
        (f"['ap'], {USUAL}, weight := w", "takes no weight"),
        (f"['mase', 'rmsse'], {USUAL}, scale := w", "evaluate them apart"),
        ("['fpr'], y_true := word, y_pred := word, pos_label := 'Ham'", "occurs nowhere"),
        ("['accuracy'], y_true := word, y_pred := kind", "share no class"),
        (f"['roc_auc'], {USUAL} > 0.5", "needs scores"),
        ("['f1'], y_true := kind, y_score := new, threshold := 0.5", "y_true must hold 0 and 1"),
        (f"['f1'], {USUAL}, threshold := 0.5, pos_label := 0", "write y_true as a test"),
        ("['mae'], y_true := y, baseline := old", "pass challenger"),
        (f"['mae'], {PAIR}, adjust := 'x'", "adjust must be"),
        (f"['interval_score'], {PAIR}", "two columns"),
    ],
)
def test_misuse(con, arguments, message):
    macro = "compare" if "baseline" in arguments else "evaluate"
    with pytest.raises(duckdb.Error, match=f"dfmetrics: .*{message}"):
        con.sql(f"FROM {macro}('t', {arguments})").fetchall()


def test_sums_take_one_pass_and_scores_one_sort(con):
    def plan(metrics):
        query = f"EXPLAIN (FORMAT JSON) FROM evaluate('t', {metrics}, y_true := y, y_score := new)"
        return con.sql(query).fetchall()[0][1].upper()

    assert plan(["mae", "rmse", "r2", "bias"]).count("MEMORY.MAIN.T") == 1
    assert plan(["roc_auc", "average_precision", "ks"]).count("ROW_NUMBER()") == 1
    assert "COVAR_POP" not in plan(["mae"])


def test_a_sort_spills(tmp_path):
    con = dm.register(duckdb.connect(config={"temp_directory": str(tmp_path), "threads": 1}))
    con.execute("CREATE VIEW big AS SELECT i % 2 AS y, i / 3e6 AS p FROM range(3000000) AS r(i)")
    con.execute("SET memory_limit = '100MB'")
    query = "SELECT roc_auc FROM evaluate('big', ['roc_auc'], y_true := y, y_score := p)"
    assert con.sql(query).fetchall()[0][0] == pytest.approx(0.5 + 1 / 3e6, rel=1e-12)
    with pytest.raises(duckdb.OutOfMemoryException):
        con.sql("SELECT roc_auc(y, p) FROM big").fetchall()


def test_with_a_prefix_and_in_a_stored_view(tmp_path):
    with duckdb.connect(tmp_path / "user.duckdb") as con:
        dm.register(con, prefix="dm_", persist=True).execute("""
            CREATE TABLE t AS FROM (VALUES (1, 3), (2, 2)) AS rows(y, p);
            CREATE VIEW scores AS FROM dm_evaluate('t', ['mae'], y_true := y, y_pred := p)""")
    con = duckdb.connect().execute(f"ATTACH '{tmp_path / 'user.duckdb'}' AS stored (READ_ONLY)")
    assert con.sql("FROM stored.scores").fetchall() == [("p", 2, 0, 1.0)]
