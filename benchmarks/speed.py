"""The suites that race dfmetrics against its peers."""

import dfmetrics as dm
from benchmarks import data
from benchmarks.data import kind_of, load
from benchmarks.functions import DUCKDB
from benchmarks.ours import INLINE, INTERFACES, REPORTS, Call
from benchmarks.peers import peers_for
from benchmarks.race import Case, race
from dfmetrics.metrics.catalogue import FAMILY_OF, METRICS

GRID = [
    ("mae", {}),
    ("r2", {}),
    ("mae", {"weights": True}),
    *((name, {}) for name in ("f1_score", "log_loss", "roc_auc", "average_precision", "macro_f1")),
]
SHAPES = {
    "1% positives": {"positives": 0.01},
    "101 distinct scores": {"decimals": 2},
    "skewed group sizes": {"skew": 8},
    "string keys": {"strings": True},
    "10% nulls": {"nulls": 0.1},
    "weights": {"weights": True},
}
TARGETS = {"roc_auc": {"Polars": 2}, "average_precision": {"Polars": 2}}
# Where a default would make a metric trivial, or the same as another.
OPTIONS = {"fbeta_score": {"beta": 2.0}, "tweedie_deviance": {"power": 1.5}} | {
    name: {"k": 10} for name in METRICS if name.endswith(("_at_k", "dcg", "rbp"))
}
OPTIONS |= {name: {"levels": data.LEVELS} for name in ("quantile_loss", "wql")}
RANKING = ("ap", "ndcg", "reciprocal_rank", "precision_at_k", "recall_at_k")
SCORES = ("roc_auc", "average_precision", "ks_statistic")
BINARY = ("precision_score", "recall_score", "f1_score", "specificity", "accuracy", "mcc")


def calls(*names):
    return [Call(name, OPTIONS.get(name, {})) for name in names]


def in_groups(groups):
    return f"{groups:,} group{'s' * (groups > 1)}"


def grid(settings):
    sizes = {in_groups(groups): (settings.rows, groups) for groups in settings.groups}
    sizes["10,000 rows"] = (10_000, 1)
    cases = (
        Case(
            title,
            load(kind_of(METRICS[name]), *size, **shape),
            calls(name),
            TARGETS.get(name),
            limits=True,
        )
        for label, size in sizes.items()
        for name, shape in GRID
        if settings.only.search(title := f"{'weighted ' * bool(shape)}{name}, {label}")
    )
    caption = (
        f"{settings.rows:,} rows. L is the time as a multiple of the limit, the bare formula in "
        "the same engine: the target is 1.25, or 1.5 where labels, ranges or weights are checked. "
        "In Polars the speed-up's target is 2 for AUC and average precision, and otherwise 0.9."
    )
    race("Grid", caption, INTERFACES, cases)


def shapes(settings):
    cases = (
        Case(title, load(data.binary, settings.rows, 100, **shape), calls(name), TARGETS.get(name))
        for label, shape in SHAPES.items()
        for name in ("f1_score", "roc_auc")
        if settings.only.search(title := f"{name}, {label}")
    )
    caption = f"{settings.rows:,} rows in 100 groups, with the grid's targets for the speed-up."
    race("Shapes", caption, INTERFACES, cases)


def catalogue_cases(settings):
    rows = settings.scaled(2_000_000)
    for name in sorted(METRICS, key=lambda name: kind_of(METRICS[name]).__name__):
        if settings.only.search(name):
            kind, (call,) = kind_of(METRICS[name]), calls(name)
            size = (rows // 20, 1) if kind is data.vectors else (rows, 100)
            case = Case(str(call), load(kind, *size), [call])
            if not peers_for(case.data, case.calls):
                raise LookupError(f"{name} has no peer; add one to benchmarks/functions.py")
            yield case


def catalogue(settings):
    rows = settings.scaled(2_000_000)
    caption = (
        f"{rows:,} rows in 100 groups; {rows // 100:,} queries of 100 documents; {rows // 20:,} "
        "vectors of 384. The target is 0.9 in Polars, and a geometric mean of 4 in Polars and 3 in "
        "DuckDB."
    )
    race("Catalogue", caption, INLINE, catalogue_cases(settings))


def vectors(settings):
    rows = settings.scaled(1_000_000)
    cases = (
        Case(
            name,
            load(data.vectors, rows),
            calls(name),
            peers=("NumPy", "DuckDB built-in") if name in DUCKDB else ("NumPy",),
        )
        for name, metric in METRICS.items()
        if FAMILY_OF[metric] == "vectors" and settings.only.search(name)
    )
    caption = f"{rows:,} pairs of arrays of 384 Float32. Peers compute in Float64, as we do."
    race("Vectors", caption, INLINE, cases)


class ClassReport(Call):
    columns = ("y_true", "y_pred")

    def __str__(self):
        return self.name

    @staticmethod
    def run(source, _, by):
        return dm.classification_report(source, "y_true", "y_pred", by=by)


def reports(settings):
    rows, documents = settings.rows, settings.scaled(2_000_000)
    per_class = {
        "macro_f1": (calls("macro_f1"), {}),
        "classification_report": (
            [ClassReport("classification_report")],
            {"report": ClassReport.run},
        ),
    }
    plans = {
        f"five ranking metrics, {documents // 100:,} queries of 100{note}": (
            (kind, documents),
            (calls(*RANKING), 3, ("ranx", "pytrec_eval")),
            {},
        )
        for note, kind in (("", data.ranking), (", rows shuffled", data.shuffled_ranking))
    }
    plans |= {
        "AUC, average precision and KS, 100 groups": (
            (data.binary, rows, 100),
            (calls(*SCORES), {"Polars": 2, "DuckDB": 1}, ("ClickHouse",)),
            {},
        ),
        "six binary metrics, 100 groups": (
            (data.binary, rows, 100),
            (calls(*BINARY), 10, ("polarbearings",)),
            {},
        ),
    } | {
        f"{name}, {in_groups(groups)}": ((data.labels, rows, groups), (asked, 10), request)
        for groups in (1, 100)
        for name, (asked, request) in per_class.items()
    }
    cases = (
        Case(title, load(*inputs), *arguments, request=request)
        for title, (inputs, arguments, request) in plans.items()
        if settings.only.search(title)
    )
    caption = (
        f"{rows:,} rows. The ranking metrics are {', '.join(map(str, calls(*RANKING)))}, with a "
        f"target of 3. The binary ones are {', '.join(BINARY)}. Beside ClickHouse the target is 2 "
        "in Polars and 1 in DuckDB. The other targets are 10."
    )
    race("Reports", caption, REPORTS, cases)
