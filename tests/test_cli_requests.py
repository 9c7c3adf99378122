"""The command's units, times, thresholds and expressions."""

from datetime import date, timedelta

import duckdb
import numpy as np
import polars as pl
import pytest
from sklearn import metrics as sk

import dfmetrics as dm
from tests.cli import command, write  # noqa: F401

MAE = "evaluate d.csv -m mae --y-true y --y-pred p"
SALES = (
    "day,price,units,p,shop\n2024-01-05,2,3,5,a\n2024-01-20,1.5,2,6,a\n2024-02-01,4,1,4.5,a\n"
    "2024-02-02,1,1,9,b\n"
)
DEFINED = (
    "-m mae --y-true revenue --y-pred 'new model' --by month --where \"shop = 'a'\" "
    "--column 'revenue=price * units' --column 'new model=p' --column 'month=month(day)'"
)


def test_units_and_their_weights(cli):
    write("user,y,p,w\na,1,2,1\na,1,4,2\nb,1,9,1\n")
    assert cli.rows(f"{MAE} --per user")[0]["mae"] == (2 + 8) / 2
    assert cli.rows(f"{MAE} --per user --per-weight w")[0]["mae"] == (3 * 2 + 8) / 4


@pytest.mark.parametrize(
    "spell",
    [
        str,
        lambda step: str(step / 2),
        lambda step: str(date(2024, 1, 1) + timedelta(step)),
        lambda step: f"2024-01-01{'T '[step % 2]}{step // 60:02}:{step % 60:02}:00",
    ],
)
def test_a_serial_column_is_in_the_order_of_its_values(cli, spell):
    errors = np.random.default_rng(0).normal(size=120).cumsum()
    frame = pl.DataFrame({"t": range(120), "y": 0.0, "p": errors})
    expected = dm.evaluate(frame, "mae", y_true="y", y_pred="p", serial="t", ci=0.9)
    frame.with_columns(t=pl.Series(map(spell, range(120)))).reverse().write_csv("d.csv")
    assert cli.rows(f"{MAE} --serial t --ci 0.9") == [pytest.approx(expected.row(0, named=True))]


def test_times_without_an_order_are_refused_until_they_are_converted(cli):
    write("t,y,p\n31/01/2024,1,2\n01/02/2024,1,3\n02/02/2024,1,5\n")
    assert "'01/02/2024', but times must" in cli.error(f"{MAE} --serial t --ci 0.9")
    converted = f"{MAE} --serial t --ci 0.9 --column \"t=strptime(t, '%d/%m/%Y')\""
    assert cli.rows(converted)[0]["n"] == 3


def test_a_threshold_for_each_model(cli):
    write("y,old,new\n1,0.45,0.45\n0,0.2,0.2\n")
    line = "evaluate d.csv -m accuracy --y-true y --y-score old,new --threshold"
    for spelling in ("old=0.5,new=0.4", "new=0.4 --threshold old=0.5"):
        assert [row["accuracy"] for row in cli.rows(f"{line} {spelling}")] == [0.5, 1]
    assert "none for 'new'" in cli.error(f"{line} old=0.5")
    for wrong in ("0.5,0.4", "old=high,new=1", "old=1,old=2", "0.5,new=1"):
        assert "cannot read --threshold" in cli.error(f"{line} {wrong}")


def test_defined_columns_in_a_file_and_in_printed_sql(cli):
    write(SALES)
    expected = [(1, "new model", 2, 0, 2.0), (2, "new model", 1, 0, 0.5)]
    assert [tuple(row.values()) for row in cli.rows(f"evaluate d.csv {DEFINED}")] == expected
    con = duckdb.connect()
    con.read_csv("d.csv").create("sales")
    assert con.sql(cli(f"sql sales {DEFINED}")[1]).fetchall() == expected


def test_a_defined_column_may_replace_its_operand(cli):
    write("y,p\n1,2\n")
    assert cli.rows(f"{MAE} --column 'P=p * 10 -- in cents'")[0]["mae"] == 19


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--column p", "write it like"),
        ("--column p=1 --column P=2", "twice"),
        ("--column 'p=y +'", "cannot read --column"),
        ("--column 'p=yy + 1'", "did you mean 'y'"),
        ("--column 'p=nothing(y)'", "cannot apply --column"),
        ("--by 'y+1'", "unknown column 'y+1'"),
    ],
)
def test_bad_definitions(cli, options, message):
    write("y,p\n1,2\n")
    assert message in cli.error(f"{MAE} {options}")


def test_several_cutoffs(cli):
    write("q,y,s\n1,0,3\n1,2,2\n1,1,1\n")
    (row,) = cli.rows("evaluate d.csv -m ndcg@2,3,ap --query q --relevance y --score s")
    for k in (2, 3):
        assert row[f"ndcg@{k}"] == pytest.approx(sk.ndcg_score([[0, 2, 1]], [[3, 2, 1]], k=k))
    assert "ap" in row


def test_runs_are_adjusted(cli):
    write("".join(f"q{q} 0 a 1\n" for q in range(6)), "qrels")
    for name, wins in {"one": 1, "two": 5, "three": 6}.items():
        lines = (f"q{q} Q0 a 1 {2 * (q < wins)} x\nq{q} Q0 b 2 1 x\n" for q in range(6))
        write("".join(lines), name)
    line = "run one two three qrels -m ap"
    doubled = [2 * row["p_value"] for row in cli.rows(line)]
    assert [r["p_value"] for r in cli.rows(f"{line} --adjust bonferroni")] == pytest.approx(doubled)
    assert "--adjust is for a comparison" in cli.error("run one qrels --adjust holm")


def test_a_gate_on_the_verdict(cli):
    write("y,good,bad\n" + "".join(f"0,1,{5 + i % 3}\n" for i in range(30)))
    line = "compare d.csv -m mae --y-true y --require verdict!=worse --y-pred"
    assert cli(f"{line} bad,good")[0] == 0
    code, _, err = cli(f"{line} good,bad")
    assert code == 1 and "model=bad, metric=mae: verdict is worse" in err


def test_a_dbt_model_keeps_its_ref(cli):
    line = "sql -m mae --y-true y --y-pred p --dialect postgres --dbt-ref"
    assert "{{ ref('predictions') }}" in cli(f"{line} predictions")[1]
    assert "no model's name" in cli.error(f"{line} \"ref('predictions')\"")
    assert "one input" in cli.error(f"{line} predictions sales")


def test_a_column_for_each_class(cli):
    truth, p = [0, 1, 2, 1], [[0.6, 0.3, 0.1], [0.5, 0.4, 0.1], [0.1, 0.2, 0.7], [0.2, 0.7, 0.1]]
    pl.DataFrame(p, list("abc"), orient="row").with_columns(y=pl.Series(truth)).write_csv("d.csv")
    line = "evaluate d.csv --y-true y --y-proba 2=c,0=a,1=b -m"
    (row,) = cli.rows(f"{line} multiclass_log_loss,accuracy")
    assert (row["multiclass_log_loss"], row["accuracy"]) == pytest.approx(
        (sk.log_loss(truth, p), 0.75)
    )
    report = cli.rows(f"{line} classification_report")
    assert [(r["label"], r["recall"], r["roc_auc"]) for r in report] == [
        (0, 1, 1),
        (1, 0.5, 1),
        (2, 1, 1),
    ]
    assert "each class or level once" in cli.error(f"{line} accuracy --y-proba d")
    assert "takes no --y-proba" in cli.error(f"{line} confusion_matrix")


def test_quantiles_and_samples(cli):
    write('y,low,high,both\n10,8,13,"[8, 13]"\n')
    line = "evaluate d.csv --y-true y -m quantile_loss --y-quantiles"
    for spelling in ("0.1=low,0.9=high", "both --levels 0.1,0.9"):
        assert cli.rows(f"{line} {spelling}")[0]["quantile_loss"] == pytest.approx((0.2 + 0.3) / 2)
    assert "not a quantile's level" in cli.error(f"{line} low=0.1")
    (row,) = cli.rows("evaluate d.csv --y-true y -m crps --y-samples both")
    assert row["crps"] == pytest.approx(2.5 - 5 / 4)


def test_graded_lists_and_lists_of_labels(cli):
    write('y,p,g\n"[a, b]","[b, a]","[3, 1]"\n[a],[c],[1]\n')
    (row,) = cli.rows("evaluate d.csv -m list_ndcg --relevant y --ranked p --grades g")
    assert row["list_ndcg"] == pytest.approx(sk.ndcg_score([[3, 1]], [[0, 1]]) / 2)
    (row,) = cli.rows("evaluate d.csv -m accuracy,micro_f1 --y-true y --y-pred p")
    assert (row["accuracy"], row["micro_f1"]) == pytest.approx((1 / 2, 2 / 3))
    report = cli.rows("evaluate d.csv -m classification_report --y-true y --y-pred p")
    assert [row["label"] for row in report] == ["a", "b", "c"]


def test_a_scale_from_history(cli):
    write("unique_id,ds,y\na,8,1\na,10,4\na,9,2\na,11,8\n", "past.csv")
    write("unique_id,ds,cutoff,y,p\na,12,10,10,17\n")
    line = "evaluate d.csv -m mase --y-true y --y-pred p --history past.csv"
    for options, scale in {"": 7 / 3, "--season 2": 9 / 2, "--cutoff cutoff": 3 / 2}.items():
        assert cli.rows(f"{line} {options}")[0]["mase"] == pytest.approx(7 / scale)
    assert "in --history: unknown column 'p'" in cli.error(f"{line} --series p")
    assert "is an input" in cli.error(f"{line} -o past.csv")


def test_slices_and_intervals_of_one_run(cli):
    write("1 0 a 1\n2 0 a 1\n3 0 a 1\n", "qrels")
    write("1 Q0 a 1 2 x\n2 Q0 b 1 2 x\n2 Q0 a 2 1 x\n3 Q0 b 1 2 x\n", "one")
    write("query,topic\n1,news\n2,news\n3,shop\n")
    rows = cli.rows("run one qrels -m ap --by topic --queries d.csv --overall")
    assert [(r["topic"], r["ap"]) for r in rows] == [("news", 0.75), ("shop", 0), (None, 0.5)]
    write("".join(f"{q} 0 a 1\n" for q in range(30)), "qrels")
    write("".join(f"{q} Q0 {'ab'[q % 2]} 1 2 x\n" for q in range(30)), "one")
    (row,) = cli.rows("run one qrels -m ap --ci 0.9")
    assert row["ap_low"] < row["ap"] == 0.5 < row["ap_high"]
    assert "--queries" in cli.error("run one qrels --by topic")
