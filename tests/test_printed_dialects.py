"""BigQuery and Snowflake, whose SQL is never run on the warehouse itself."""

import re
from functools import partial

import pytest
import sqlglot
from sqlglot import TokenType, exp

import dfmetrics as dm
from dfmetrics.backends.sql.dialects import DIALECTS
from dfmetrics.formulas.roles import Holds
from dfmetrics.metrics.catalogue import METRICS
from tests.samples import SAMPLES

# Every word that may come before a parenthesis. None names an approximate function, and a new one
# must first be checked against the vendor's page and added to docs/printed-dialects.md.
SYNTAX = "AND AS CASE ELSE FROM IN JOIN NOT ON OR OVER SELECT THEN WHEN WHERE"
SHARED = (
    "ABS CAST COALESCE COUNT EXP FLOOR GREATEST LEAST LN MAX MIN NULLIF POWER RANK ROW_NUMBER"
    " SQRT SUM CONCAT LOWER REGEXP_REPLACE"
)
CHECKED = {
    "bigquery": "ARRAY ARRAY_LENGTH COUNTIF ERROR IS_NAN LOGICAL_OR SAFE_CAST SAFE_ORDINAL STRUCT"
    " TYPEOF UNNEST CONCAT LOWER REGEXP_REPLACE",
    "snowflake": "BOOLOR_AGG COLLATE CONCAT LOWER REGEXP_REPLACE"
    " OBJECT_CONSTRUCT_KEEP_NULL REGEXP_LIKE SYSTEM$TYPEOF TO_DOUBLE"
    " TO_VARIANT",
}
AWKWARD = ['it\'s "a" `b`', "end\\", "\\' \\` \\n", "two\nlines {0} -- $$"]


@pytest.fixture(params=CHECKED)
def dialect(request):
    return request.param


def parsed(dialect, metrics, **request):
    sql = dm.to_sql("shop.t", metrics, dialect=dialect, **request)
    sql = re.sub(r"\A(-- .*\n)+", "", sql)
    called = set(re.findall(r"([A-Za-z][\w$]*)\s*\(", re.sub(r"'[^']*'|`[^`]*`", "''", sql)))
    assert called <= set(f"{SYNTAX} {SHARED} {CHECKED[dialect]}".split())
    (tree,) = sqlglot.parse(sql, read=dialect)
    assert isinstance(tree, exp.Select)
    return tree


def refused(dialect, metric):
    lists = {role.holds for role in metric.roles.values() if role.holds.lists}
    return bool(lists - ({Holds.NUMBER_LISTS} if dialect == "bigquery" else set()))


def test_these_are_the_dialects_that_are_not_executed():
    assert {name for name, each in DIALECTS.items() if not each.executed} == set(CHECKED)


@pytest.mark.parametrize("name", METRICS)
def test_metric_prints_or_is_refused_by_name(dialect, name):
    metric = METRICS[name]
    roles = {role: role for role in metric.columns}
    options = next(call for sample in SAMPLES for call in sample.calls if call.name == name).options
    metrics = {name: partial(getattr(dm, name), **options)}
    if refused(dialect, metric):
        with pytest.raises(ValueError, match=f"dfmetrics: {name} has no exact form in {dialect}"):
            parsed(dialect, metrics, **roles)
    else:
        assert parsed(dialect, metrics, **roles).named_selects[-1] == name


@pytest.mark.parametrize(
    ("metrics", "options", "last"),
    [
        ("classification_report", {"y_pred": "p", "by": "g", "weight": "w"}, "support"),
        ("ndcg@3", {"y_score": "p", "query": "q", "tiebreak": "doc"}, "ndcg[@_]3"),
        ("confusion_matrix", {"y_pred": "p"}, "count"),
        (
            ["mae", "roc_auc"],
            {"y_pred": "p", "ci": 0.9, "by": "g", "overall": True},
            "roc_auc_high",
        ),
        ("mae", {"y_pred": ["p", "q"], "compare": True, "adjust": "holm", "by": "g"}, "verdict"),
        ("f1_score", {"y_pred": ["p", "q"], "compare": True, "cluster": "user"}, "verdict"),
    ],
)
def test_report_prints(dialect, metrics, options, last):
    assert re.fullmatch(last, parsed(dialect, metrics, y_true="y", **options).named_selects[-1])


@pytest.mark.parametrize("text", AWKWARD)
def test_names_and_labels_stay_text(dialect, text):
    def tokens(word):
        request = {"y_true": "y", "y_pred": word, "by": f"g{word}", "pos_label": f"+{word}"}
        sql = dm.to_sql("t", {f"m{word}": "recall_score"}, dialect=dialect, **request)
        return [(token.token_type, token.text) for token in sqlglot.tokenize(sql, dialect)]

    found = tokens(text)
    # BigQuery's result columns lose some characters.
    title = re.sub(DIALECTS[dialect].unnameable, "_", text)
    for (kind, word), (plain_kind, plain) in zip(found, tokens("PLAIN"), strict=True):
        assert kind == plain_kind
        # Our own names hold a few plain letters of the user's.
        assert re.fullmatch("[a-z0-9]+_[a-z0-9_]+", word) or word in (
            plain.replace("PLAIN", text),
            plain.replace("PLAIN", title),
        )
    assert {(TokenType.IDENTIFIER, text), (TokenType.STRING, f"+{text}")} <= set(found)


def test_bigquery_gets_its_own_type_names():
    sql = dm.to_sql("t", ["macro_f1", "roc_auc"], y_true="y", y_pred="p", dialect="bigquery")
    assert not re.search(r"\b(DOUBLE|BIGINT|INT|VARCHAR)\b", sql)


def test_snowflake_divides_only_doubles():
    tree = parsed("snowflake", ["mae", "ece"], y_true="y", y_pred="p")
    assert {each.this.to.sql("snowflake") for each in tree.find_all(exp.Div)} == {"DOUBLE"}
