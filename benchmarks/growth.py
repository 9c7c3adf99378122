"""How time grows when one size grows tenfold."""

from benchmarks.data import kind_of, load
from benchmarks.markdown import Table, ms
from benchmarks.ours import INLINE, Call
from benchmarks.race import run_ours
from dfmetrics.metrics.catalogue import METRICS

# What n log n allows from n = 1,000.
TARGET = 13.3


def axes(rows):
    """The axis, its base, its metrics, and from a size to the inputs and each call's options."""
    usual = ("mae", "f1_score", "macro_f1", "roc_auc")
    yield "rows", rows // 2, usual, lambda n: ({"rows": n, "groups": 100}, [{}])
    yield "groups", 1000, usual, lambda n: ({"rows": rows, "groups": n}, [{}])
    yield "classes", 1000, ("macro_f1", "mcc"), lambda n: ({"rows": rows, "classes": n}, [{}])
    listed = ("list_ap", "list_ndcg")
    yield "list length", 100, listed, lambda n: ({"rows": rows // 500 * n, "length": n}, [{}])
    cut = ("ndcg", "list_ndcg")
    yield "k", 50, cut, lambda n: ({"rows": rows, "length": 1000}, [{"k": n}])
    for name, option in (("pinball_loss", "alpha"), ("lift", "fraction")):

        def several(n, option=option):
            return {"rows": rows // 5, "groups": 100}, [{option: (i + 1) / 25} for i in range(n)]

        yield "metrics in one call", 2, (name,), several


def growth(settings):
    rows = settings.scaled(500_000)
    caption = (
        f"The time at a size and at ten times that, from bases of up to {rows:,} rows. The target "
        f"for their ratio is {TARGET}, which is n log n."
    )
    with Table("Growth", caption, "case", "size", *INLINE) as table:
        for axis, base, names, sized in axes(rows):
            for name in names:
                if not settings.only.search(title := f"{name}, {axis}"):
                    continue
                runs = []
                for inputs, options in map(sized, (base, 10 * base)):
                    data = load(kind_of(METRICS[name]), **inputs)
                    runs.append(run_ours(INLINE, data, [Call(name, each) for each in options])[0])
                cells = (_cell(table, column, *(run[column] for run in runs)) for column in INLINE)
                table.row(title, f"{base:,} → {10 * base:,}", *cells)


def _cell(table, column, small, large):
    if faults := [each for each in (small, large) if isinstance(each, str)]:
        return table.fault(faults[0])
    ratio = table.ratio("growth", column, large / small)
    return table.judge(f"{ms(small)} → {ms(large)} ({ratio})", large / small <= TARGET)
