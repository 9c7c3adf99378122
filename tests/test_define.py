"""Users' own metrics obey the rules in every engine. The expected values are NumPy's."""

import math
from dataclasses import dataclass
from functools import partial

import duckdb
import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.metrics import confusion_matrix

import dfmetrics as dm
from dfmetrics import define
from dfmetrics.define import Binary, Label, Number, Probability
from dfmetrics.define.decorator import metric_of
from tests.engines import Call, Macros, Reports
from tests.samples import Sample
from tests.test_examples import output_of, table
from tests.test_laws import close


@define.metric(low=None, high=None, better="higher")
def profit(y_true: Binary, y_pred: Binary, amount: Number, *, fee: float = 2.0):
    """Mean fraud stopped, less the cost of each alert."""
    return define.mean(define.when(y_pred, define.when(y_true, amount, 0) - fee, 0))


@define.metric(low=0, better="lower")
def power_mean(amount: Number, guess: Number, *, p: float):
    return define.mean(abs(amount - guess) ** p) ** (1 / p)


@define.metric
def log_ratio(amount: Number, guess: Number):
    return define.log(define.mean(guess) / define.mean(amount))


@define.metric(low=1, better="lower")
def perplexity(y_true: Binary, y_score: Probability):
    return define.exp(-define.mean(define.log(define.when(y_true, y_score, 1 - y_score))))


@define.metric
def missed(y_true: Binary, y_pred: Binary, amount: Number, *, share: bool = False):
    lost = define.sum(amount, where=y_true & ~y_pred)
    return define.when(share, lost / define.sum(amount, where=y_true), lost)


@define.metric(low=0, high=1)
def agreement(kind: Label, guessed_kind: Label, *, among: str = "2"):
    return define.mean(kind == guessed_kind, where=(kind == among) | (guessed_kind != 1))


@define.metric
def markup(amount: Number, guess: Number, *, skip: bool = False):
    return define.mean(define.greatest(guess / amount, 1), where=~skip | (amount != 0))


@define.metric
def worse_root(amount: Number, guess: Number):
    above = define.mean(amount, where=amount > 4)
    return define.least(define.sqrt(define.mean(amount - guess)), above) + define.mean(guess)


def mean(x, c, where=True):
    where = where & (c.weight > 0)
    return np.sum((x * c.weight)[where]) / np.sum(c.weight[where])


def lost(c):
    return np.sum((c.amount * c.weight)[c.y_true & ~c.y_pred])


@dataclass
class Own(Call):
    """A call of a user's metric. Its oracle gives NaN or infinity where it is undefined."""

    defined: object = None
    oracle: object = None

    @property
    def function(self):
        return self.defined

    @property
    def metric(self):
        return metric_of(self.defined)

    def expected(self, rows):
        rows = rows.with_columns(weight=rows.get_column("weight", default=1.0))
        rows = (
            rows.select(*self.metric.columns, "weight").drop_nulls().filter(pl.col("weight") != 0)
        )
        if rows.is_empty():
            return None
        if rows.select(pl.any_horizontal(pl.col(pl.Float64).is_nan()).any()).item():
            return math.nan
        rows = rows.with_columns(pl.selectors.matches("^y_(true|pred)$") == 1)
        with np.errstate(all="ignore"):
            value = float(self.oracle(rows.to_pandas().to_records()))
        return value if math.isfinite(value) else None


def own(function, oracle=None, **options):
    return Own(function.__name__, options, function, oracle)


SMOOTH = [
    own(profit, lambda c: mean(c.y_pred * (c.y_true * c.amount - 2), c)),
    own(power_mean, lambda c: mean(abs(c.amount - c.guess) ** 1.5, c) ** (2 / 3), p=1.5),
    own(log_ratio, lambda c: np.log(mean(c.guess, c) / mean(c.amount, c))),
    own(perplexity, lambda c: np.exp(-mean(np.log(abs(~c.y_true - c.y_score)), c))),
    own(missed, lost),
    own(missed, lambda c: lost(c) / np.sum(c.amount * c.weight * c.y_true), share=True),
]
CALLS = [
    *SMOOTH,
    own(profit, lambda c: mean(c.y_pred * c.y_true * c.amount, c), fee=0),
    own(
        agreement,
        lambda c: mean(
            c.kind.astype(str) == c.guessed_kind, c, (c.kind == 2) | (c.guessed_kind != "1")
        ),
    ),
    own(markup, lambda c: mean(np.maximum(c.guess / c.amount, 1), c)),
    own(markup, lambda c: mean(np.maximum(c.guess / c.amount, 1), c, c.amount != 0), skip=True),
    own(
        worse_root,
        lambda c: (
            np.minimum(np.sqrt(mean(c.amount - c.guess, c)), mean(c.amount, c, c.amount > 4))
            + mean(c.guess, c)
        ),
    ),
]


def draw(rng, n):
    return {
        "y_true": rng.integers(0, 2, n).astype(float),
        "y_pred": rng.integers(0, 2, n),
        "y_score": rng.uniform(0.05, 0.95, n),
        "amount": rng.integers(0, 9, n).astype(float),
        "guess": rng.gamma(4, 1, n),
        "kind": rng.integers(1, 4, n),
        "guessed_kind": rng.choice(["1", "2", "03"], n),
    }


def run(engine, frame, calls, by=None):
    if isinstance(engine, Macros):
        dm.register(engine.con, metrics=list(dict.fromkeys(call.function for call in calls)))
    return engine.run(frame, calls, by)


@pytest.fixture(scope="module", params=[None, "weight"])
def sample(request):
    """The laws' groups: NULL and NaN in each column, shuffled, repeated and weightless rows."""
    sample = Sample("own", draw, None, request.param)
    sample.calls = CALLS
    groups = sample.frame.partition_by("g", as_dict=True)
    sample.expected = [{g: call.expected(rows) for (g,), rows in groups.items()} for call in CALLS]
    return sample


def test_laws(engine, sample):
    results = run(engine, sample.frame, CALLS, by="g")
    broken = [
        (str(call), group, found[group], value)
        for call, found, wanted in zip(CALLS, results, sample.expected, strict=True)
        for group, value in wanted.items()
        if not close(found[group], value)
    ]
    assert not broken


def test_the_sample_divides_by_zero_and_does_not(sample):
    plain, skipping = sample.expected[-3:-1]
    assert plain["base"] is None
    assert skipping["base"] > 1


@pytest.fixture(params=["polars", "macros", "polars-report", "duckdb"])
def near(request, start):
    return start(request.param)


def one(engine, call, **columns):
    return run(engine, pl.DataFrame(columns), [call])[0][None]


def test_no_rows_give_null_even_for_a_sum(near):
    empty = pl.DataFrame(draw(np.random.default_rng(0), 1)).clear()
    assert run(near, empty, CALLS) == [{None: None}] * len(CALLS)


@pytest.mark.parametrize(
    ("call", "change", "message"),
    [
        (own(profit), {"y_true": [2]}, "y_true must hold 0 and 1"),
        (own(profit), {"amount": ["5"]}, "amount must be numeric"),
        (own(profit), {"weight": [-1]}, "weight must not be negative"),
        (own(profit, fee="high"), {}, "fee must be a number"),
        (own(missed, share=2), {}, "share must be true or false"),
        (own(perplexity), {"y_score": [1.5]}, "y_score must be a probability"),
        (own(agreement), {"kind": [0.5]}, "kind must hold class labels"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_misuse(near, call, change, message):
    with pytest.raises(Exception, match=f"dfmetrics: {message}"):
        one(near, call, **draw(np.random.default_rng(0), 1) | change)


def test_a_required_option_is_asked_for():
    with pytest.raises(TypeError, match=r"dfmetrics: power_mean.*'p'"):
        power_mean("a", "b")
    with pytest.raises(TypeError, match="dfmetrics: power_mean needs the option p"):
        dm.to_sql("t", power_mean, amount="a", guess="b")


FRAUD = {"y_true": ["fraud", "fine", "fraud"], "y_pred": ["fraud", "fraud", "fine"], "amount": 8}


def test_pos_label(near):
    assert one(near, own(profit, pos_label="fraud", fee=1), **FRAUD) == 2
    if isinstance(near, Reports):
        with pytest.raises(Exception, match="dfmetrics: pos_label 'Fraud' occurs nowhere"):
            one(near, own(profit, pos_label="Fraud"), **FRAUD)
    else:
        assert one(near, own(profit, pos_label="Fraud"), **FRAUD) is None


def test_pos_label_and_threshold_leave_other_columns_alone(local):
    @define.metric
    def alerts(y_true: Binary, y_pred: Binary, region: Label, member: Binary):
        return define.sum(y_true & y_pred, where=(region == "north") & member)

    @define.metric
    def northern(y_pred: Label, region: Label):
        return define.mean(y_pred == "fraud", where=region == "north")

    df = pl.DataFrame(
        FRAUD | {"p": 0.9, "region": ["north", "north", "south"], "member": [True, False, True]}
    )
    request = {"y_true": "y_true", "y_score": "p", "region": "region", "member": "member"}
    assert local.evaluate(df, alerts, threshold=0.5, pos_label="fraud", **request)[0, -1] == 1
    assert local.evaluate(df, northern, y_pred="y_pred", region="region")[0, -1] == 1


def test_a_comparison_at_a_threshold_beside_our_metrics(reports):
    rng = np.random.default_rng(0)
    y, amount = rng.integers(0, 2, 500), rng.uniform(5, 15, 500)
    old, new = (rng.normal(0.5 + skill * (y - 0.5), 0.3) for skill in (0.1, 0.3))
    df = pl.DataFrame({"y": y, "old": old, "new": new, "amount": amount})
    request = {"y_true": "y", "y_score": ["old", "new"], "threshold": 0.5, "amount": "amount"}
    found = reports.compare(df, ["roc_auc", profit], **request).row(1, named=True)
    before, after = ((score >= 0.5) * (y * amount - 2) for score in (old, new))
    assert (found["baseline"], found["value"]) == pytest.approx((before.mean(), after.mean()))
    wanted = tuple(stats.ttest_rel(after, before).confidence_interval())
    assert (found["low"], found["high"]) == pytest.approx(wanted, rel=0.03)
    assert (found["metric"], found["verdict"]) == ("profit", "better")


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("call", SMOOTH, ids=str)
def test_intervals_agree_with_a_bootstrap(local, call, weighted):
    rng = np.random.default_rng(1)
    df = pl.DataFrame(draw(rng, 1000) | {"weight": rng.uniform(0.5, 2, 1000) ** weighted})
    df = df.select(*call.metric.columns, "weight").cast({pl.selectors.matches("y_[tp]"): bool})
    rows = df.to_pandas().to_records()
    resampled = [call.oracle(rows[rng.integers(0, 1000, 1000)]) for _ in range(1000)]
    low, high = np.quantile(resampled, [0.05, 0.95])
    columns = {name: name for name in call.metric.columns + ["weight"] * weighted}
    found = local.evaluate(df, {"m": partial(call.function, **call.options)}, ci=0.9, **columns)
    assert found.select("m_low", "m_high").row(0) == pytest.approx(
        (low, high), abs=(high - low) / 12
    )


def test_a_metric_that_is_not_smooth_has_no_interval():
    @define.metric(smooth=False)
    def passes(y_pred: Number):
        return define.mean(y_pred) > 1

    with pytest.raises(ValueError, match="dfmetrics: passes has no sound interval"):
        dm.to_sql("t", passes, y_pred="p", ci=0.95)


@pytest.mark.parametrize(
    ("formula", "wanted"),
    [
        (lambda y, p: define.mean(y / 2) == 0, 0),
        (lambda y, p: define.mean(y) == 1, 0),
        (lambda y, p: define.when(define.mean(y, where=p > 9) > 1, 1, 0), None),
        (lambda y, p: define.sum(y, where=p > 9), 0),
        (lambda y, p: define.mean(y, where=(p != 0) & (y / p > 0.7)), 3),
        (lambda y, p: define.mean((p == 0) | (y / p > 0.7)), 2 / 3),
        (lambda y, p: define.mean(define.when(p != 0, y / p, 0)), 0.5),
        (lambda y, p: define.mean(y / p > 0.7), None),
        (lambda y, p: define.mean(y**0.5), None),
        (lambda y, p: define.mean(y**3), 20 / 3),
        (lambda y, p: define.mean(2**y), 10.25 / 3),
        (lambda y, p: define.mean(define.log(p)), None),
        (lambda y, p: 0 * define.mean(y), 0),
        (lambda y, p: define.sum(1), 3),
    ],
)
def test_edges_of_the_vocabulary(near, formula, wanted):
    @define.metric
    def edge(y_true: Number, y_pred: Number):
        return formula(y_true, y_pred)

    assert close(one(near, own(edge), y_true=[1, -2, 3], y_pred=[2, 0, 3]), wanted)


def test_a_label_equals_an_option_whatever_its_type(near):
    @define.metric
    def share_of(y_pred: Label, *, label: int = 2):
        return define.mean(y_pred == label)

    assert one(near, own(share_of), y_pred=["2", "b"]) == 0.5
    assert one(near, own(share_of, label=2**60 + 1), y_pred=[2**60, 2**60 + 1]) == 0.5


def test_sharing_a_name_with_one_of_ours_changes_nothing():
    df, request = pl.DataFrame({"y": [1.0], "p": [4.0]}), {"y_true": "y", "y_pred": "p"}
    before = dm.macro_sql()

    @define.metric
    def mae(y_true: Number, y_pred: Number):
        return define.mean(y_true + y_pred)

    assert df.select(own=mae("y", "p"), ours=dm.mae("y", "p")).row(0) == (5, 3)
    assert dm.evaluate(df, {"own": mae, "ours": "mae"}, **request).row(0)[3:] == (5, 3)
    with pytest.raises(ValueError, match="dfmetrics: two metrics are called mae"):
        dm.evaluate(df, [mae, "mae"], **request)
    assert dm.register(duckdb.connect(), metrics=[mae]).sql("SELECT mae(1, 4)").fetchall() == [(5,)]
    assert dm.macro_sql() == before


def test_the_example_prints_the_cost_of_the_confusion_matrix(tmp_path):
    patients = table("breast_cancer")
    usual, wary = (
        np.sum(
            confusion_matrix(patients["malignant"], flagged, normalize="all") * [[0, 1], [20, 0]]
        )
        for flagged in (patients["forest"] >= 0.5, patients["forest"] >= 0.1)
    )
    printed = output_of("own_metric.py", tmp_path)
    assert f"{usual:.4f} in Polars and {usual:.4f} in SQL" in printed
    assert f"cost: {usual:.4f} -> {wary:.4f}" in printed
