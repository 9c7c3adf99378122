"""The commands that watch a model over time."""

import math
from pathlib import Path

import duckdb
import pytest

from tests.cli import command, write  # noqa: F401

LOG = "ts,y,p,q\n2024-03-01 09:00,0,9,1\n2024-03-02 23:30,0,1,1\n2024-03-02T23:30:00-02:00,0,2,1\n"
DAILY = "d.csv -m mae --y-true y --y-pred p --time ts --every 1d"


def test_periods_and_windows(cli):
    write(LOG)
    rows = cli.rows(f"evaluate {DAILY} --window 2d")
    assert [(row["ts"][:10], row["mae"]) for row in rows] == [
        ("2024-03-01", 9),
        ("2024-03-02", 5),
        ("2024-03-03", 1.5),
    ]
    assert [row["difference"] for row in cli.rows(f"compare {DAILY} --y-pred q")] == [-8, 0, -1]
    assert "every needs time" in cli.error("evaluate d.csv -m mae --y-true y --y-pred p --every 1d")
    assert "time must hold dates" in cli.error(f"evaluate {DAILY} --time y")


def test_a_gate_on_every_period_or_the_latest(cli):
    write(LOG)
    code, _, err = cli(f"evaluate {DAILY} --require mae<3")
    assert code == 1 and "ts=2024-03-01" in err
    assert [row["mae"] for row in cli.rows(f"evaluate {DAILY} --require mae<3 --latest")] == [2]
    assert "--every" in cli.error("evaluate d.csv -m mae --y-true y --y-pred p --latest")


def test_daily_summaries_roll_up_to_what_evaluate_gives(cli):
    Path("kept").mkdir()
    question = "-m accuracy,macro_f1 --y-true y --y-pred p --by g --time day --every 1d"
    for day, labels in {
        1: ["007,7", "7,7"],
        2: ["7,7", "007,007", "7,007"],
        4: ["7,007", "007,007"],
    }.items():
        write("day,g,y,p\n" + "".join(f"2024-03-0{day},a,{x}\n" for x in labels * 9), f"{day}.csv")
        assert cli(f"summarize {day}.csv {question} -o kept/{day}.parquet") == (0, "", "")
    windows = "--by g --overall --time day --every 1d --window 3d --ci 0.9"
    rolled = cli.rows(f"rollup kept {windows}")
    assert [row["accuracy"] for row in rolled] == pytest.approx([1 / 2, 3 / 5, 3 / 5] * 2)
    direct = cli.rows(f"evaluate ?.csv {question} --overall --window 3d --ci 0.9")
    assert rolled == [pytest.approx(row) for row in direct]
    assert cli(f"rollup kept {windows} --require accuracy>0.55")[0] == 1
    assert cli(f"rollup kept {windows} --require accuracy>0.55 --latest")[0] == 0
    (row,) = cli.rows("rollup kept -m accuracy --where \"day > '2024-03-02'\"")
    assert row == {"model": "p", "n": 18, "n_dropped": 0, "accuracy": 0.5}


def test_a_summary_is_judged_by_its_metrics_and_kept_with_its_types(cli):
    write(LOG)
    code, _, err = cli(f"summarize {DAILY} -o s.parquet --require mae<3")
    assert code == 1 and "ts=2024-03-01" in err and "mae is 9" in err
    assert cli.rows("rollup s.parquet")[0]["mae"] == 4
    for output in ("", "-o s.csv", "-o s.parquet -f json"):
        assert "as Parquet" in cli.error(f"summarize {DAILY} {output}")
    duckdb.read_parquet("s.parquet").to_csv("s.csv")
    assert "keep its types" in cli.error("rollup s.csv")
    assert "dm_format" in cli.error("rollup d.csv")


DRIFT = "drift d.csv --reference r.csv --columns"
HALVES_TO_QUARTERS = 0.25 * math.log(3)


def test_drift_of_numbers_and_categories(cli):
    write("x,zip,flag\n9,007,true\n10,7,NA\n", "r.csv")
    write("x,zip,flag\n8.5,007,\n9,007,\n9,007,\n100,7,\n")
    x, zip_code, flag = cli.rows(f"{DRIFT} x,zip,flag --bins 2")
    assert (x["psi"], x["ks"]) == (pytest.approx(HALVES_TO_QUARTERS), 0.25)
    assert (zip_code["psi"], zip_code["ks"]) == (pytest.approx(HALVES_TO_QUARTERS), None)
    assert (flag["null_rate"], flag["reference_null_rate"]) == (1, 0.5)
    code, _, err = cli(f"{DRIFT} x --bins 2 --require psi<0.2")
    assert code == 1 and "failed for column=x" in err
    assert cli.rows(f"{DRIFT} x --column x=x::VARCHAR")[0]["ks"] is None


def test_drift_of_a_partitioned_log_from_its_own_past(cli):
    for day, values in {"01": "ab", "02": "ab", "03": "aaab"}.items():
        Path(f"log/day=2024-03-{day}").mkdir(parents=True)
        write("g,x\n" + "".join(f"1,{x}\n" for x in values), f"log/day=2024-03-{day}/part.csv")
    rows = cli.rows(
        "drift log --reference log --columns x --by g --time day --every 1d "
        "--where \"day > '2024-03-01'\" --reference-where \"day = '2024-03-01'\""
    )
    assert [(row["g"], row["day"], row["psi"]) for row in rows] == [
        (1, "2024-03-02", 0),
        (1, "2024-03-03", pytest.approx(HALVES_TO_QUARTERS)),
    ]


def test_drift_between_two_tables_of_a_database_with_weights(cli):
    with duckdb.connect("d.duckdb") as con:
        con.execute("CREATE TABLE now AS FROM (VALUES ('n', 'a', 3), ('n', 'b', 1)) t(g, x, w)")
        con.execute("CREATE TABLE past AS SELECT x, 5 AS w FROM now")
    line = "drift d.duckdb --table now --reference d.duckdb --reference-table past --columns x"
    (row,) = cli.rows(f"{line} --weight w --by g --whole-reference")
    assert row["psi"] == pytest.approx(HALVES_TO_QUARTERS)
    assert "in --reference: unknown column 'g'" in cli.error(f"{line} --by g")


@pytest.mark.parametrize(
    ("cell", "options", "message"),
    [
        ("?", "", "'?' among numbers"),
        ("high", "", "holds numbers in reference"),
        ("1", "-o r.csv", "is an input"),
        ("1", "--reference-where x>5", "no row meets --reference-where"),
        ("1", "--by x --by y", "one grouping"),
    ],
)
def test_misuse_of_drift(cli, cell, options, message):
    write("x,y\n1,1\n2,1\n", "r.csv")
    write(f"x,y\n1,1\n{cell},1\n")
    assert message in cli.error(f"{DRIFT} x {options}")
