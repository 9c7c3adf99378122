"""What `to_sql` prints: a query that people can audit, and that dbt can build."""

from functools import cache, partial

import duckdb
import jinja2
import polars as pl
import pytest
import sqlglot
from polars.testing import assert_frame_equal
from sqlglot import exp

import dfmetrics as dm
from dfmetrics.backends.sql.dialects import DIALECTS
from dfmetrics.backends.sql.wrap import wrap

REQUEST = {"y_true": "y", "y_score": "p"}
DATA = pl.DataFrame({"g": [0.0, -0.0, 1.5] * 4, "y": [0, 1] * 6}).with_columns(
    p=(pl.int_range(12) * 5 % 7 + 1) / 10, q=(pl.int_range(12) + 1) / 20
)


def reads(sql, dialect):
    """How often `t` is read by an engine that runs a step once for each mention of it."""
    tree = sqlglot.parse_one(sql, dialect)
    steps = {step.alias: step.this for step in tree.args.pop("with_").expressions}

    @cache
    def of_step(name):
        return within(steps[name]) if name in steps else 1

    def within(query):
        if query.args.get("where") and query.args["where"].this == exp.false():
            return 0
        return sum(of_step(table.name) for table in query.find_all(exp.Table))

    return within(tree)


LABELS = {"y_score": None, "y_pred": "p"}
WIDE = {"y_score": ["a", "b", "c"], "by": [["g"], ["h"], ["k"]], "compare": True}


# docs/warehouse-behaviour.md states these.
@pytest.mark.parametrize(
    ("metrics", "options", "times"),
    [
        (["mae", "log_loss", "f1_score"], {"by": "g", "threshold": 0.5}, 1),
        ("r2", {"by": "g"}, 2),
        ("accuracy", LABELS, 2),
        (["roc_auc", "average_precision"], {"by": "g"}, 2),
        ("roc_auc", {"by": "g", "ci": 0.95}, 2),
        ("macro_f1", LABELS, 3),
        ("macro_f1", LABELS | {"ci": 0.95}, 6),
        ("roc_curve", {}, 5),
        ("classification_report", LABELS, 5),
        (["roc_auc", "log_loss", "brier_score"], WIDE, 3 * 2),
    ],
)
def test_how_often_the_table_is_read(metrics, options, times):
    sql = dm.to_sql("t", metrics, dialect="bigquery", **REQUEST | options)
    assert reads(sql, "bigquery") <= times


def test_a_comment_says_what_was_asked():
    metrics = {"q90": partial(dm.pinball_loss, alpha=0.9)}
    sql = dm.to_sql("t", metrics, y_true="y", y_pred="two\nlines", by=[dm.sql("a + 1")])
    comment = " ".join(line[3:] for line in sql.partition("\nWITH")[0].splitlines())
    assert comment == (
        "Printed by dfmetrics for duckdb: metrics={'q90': pinball_loss(alpha=0.9)}, y_true='y', "
        "y_pred='two\\nlines', by=[sql('a + 1')]"
    )


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_users_sql_is_kept_as_it_is(dialect):
    query = "select *\n  from {{ ref('predictions') }} {# all #} -- of them"
    sql = dm.to_sql(
        dm.sql(query), "mae", where=dm.sql("x>{{ var('x') }}"), dialect=dialect, **REQUEST
    )
    assert sql.count(f"({query}\n)") == sql.count("(x>{{ var('x') }})") == 1


def test_in_a_dbt_model_a_name_is_no_jinja():
    name = "{{ 1 }} {% if %} {#"
    sql = dm.to_sql(dm.sql("{{ ref('t') }}"), "mae", y_true="y", y_pred=name)
    con = duckdb.connect().register("t", pl.DataFrame({"y": [1], name: [3]}))
    assert con.sql(jinja2.Template(sql).render(ref=str)).fetchall() == [(name, 1, 0, 2)]


def test_laying_out_changes_only_white_space():
    terms = " + ".join(
        f"CASE WHEN x = 'a, b\n END ({i}' THEN -1 ELSE f(x, {i}) END" for i in range(9)
    )
    sql = f"WITH a AS (SELECT {terms} AS y FROM t) SELECT * FROM a ORDER BY y DESC NULLS LAST"
    laid_out = wrap(sql, "duckdb")
    assert max(map(len, laid_out.splitlines())) <= 100
    first, second = ([token.text for token in sqlglot.tokenize(each)] for each in (sql, laid_out))
    assert first == second


@pytest.mark.warehouse
@pytest.mark.parametrize("name", ["postgres", "clickhouse", "bigquery"])
@pytest.mark.parametrize(
    ("report", "options"),
    [
        ("roc_curve", {"max_points": 3}),
        ("threshold_table", {"weight": "q"}),
        ("calibration_curve", {"bins": 3}),
        ("classification_report", {"y_score": None, "y_pred": "y"}),
        ("evaluate", {"metrics": ["roc_auc", "r2"], "ci": 0.9, "overall": True}),
        ("compare", {"metrics": ["roc_auc", "mae"], "y_score": ["p", "q"], "adjust": "holm"}),
    ],
)
def test_a_printed_report_by_a_float_equals_polars(start, name, report, options):
    request = {k: v for k, v in (REQUEST | {"by": "g"} | options).items() if v is not None}
    wanted = getattr(dm, report)(DATA, **request)
    request = {"metrics": report, "compare": report == "compare"} | request
    found = start(name).evaluate(DATA, **request).cast(wanted.schema)
    assert_frame_equal(found, wanted, rel_tol=1e-9)


@pytest.mark.warehouse
@pytest.mark.parametrize("name", ["clickhouse", "clickhouse-live", "bigquery"])
@pytest.mark.parametrize("call", ["evaluate", "compare"])
def test_groupings_that_share_a_plan_equal_polars(start, name, call):
    data = DATA.with_columns(g=pl.col("g").abs(), h=pl.Series(["a", "a", None, "b"] * 3))
    request = {"y_true": "y", "y_score": ["p", "q"], "by": [["g"], ["h", "g"], ["y"]], "ci": 0.9}
    request |= {"overall": True} | ({"adjust": "holm"} if call == "compare" else {})
    wanted = getattr(dm, call)(data, ["mae", "roc_auc"], **request)
    found = getattr(start(name), call)(data, ["mae", "roc_auc"], **request)
    assert_frame_equal(found.cast(wanted.schema), wanted, rel_tol=1e-9)


def test_a_table_refuses_what_it_does_not_take():
    with pytest.raises(ValueError, match="dfmetrics: roc_curve takes no ci"):
        dm.to_sql("t", "roc_curve", ci=0.9, **REQUEST)
