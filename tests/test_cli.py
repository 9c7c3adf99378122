"""The commands, their output and their exit codes."""

import csv
import io
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pytest
from markdown_it import MarkdownIt
from sklearn import metrics as sk

from dfmetrics.cli.requirements import Requirement
from tests.cli import command, write  # noqa: F401

MAE = "evaluate d.csv -m mae --y-true y --y-pred p"
DATA = "g,h,y,p,q,w\na,x,1,2,1,1\na,z,2,4,3,3\nb,x,3,8,3,1\n"


def test_models_and_groupings(cli):
    write(DATA)
    rows = cli.rows(f"{MAE},q --by g --by g,h --overall --min-size 2 --weight w")
    assert [(r["slice"], r["g"], r["model"], r["mae"]) for r in rows] == [
        ("g", "a", "p", 7 / 4),
        ("g", "a", "q", 3 / 4),
        ("overall", None, "p", pytest.approx(12 / 5)),
        ("overall", None, "q", pytest.approx(3 / 5)),
    ]


def test_scores_with_a_threshold(cli):
    y, s = [0, 1, 1, 0, 1], [0.1, 0.4, 0.8, 0.6, 0.9]
    pl.DataFrame({"y": y, "s": s}).write_parquet("d.parquet")
    options = "evaluate d.parquet --y-true y --y-score s --threshold 0.5"
    (row,) = cli.rows(f"{options} --task binary")
    assert row["roc_auc"] == pytest.approx(sk.roc_auc_score(y, s))
    assert row["f1_score"] == pytest.approx(sk.f1_score(y, [x >= 0.5 for x in s]))
    assert cli.rows(f"{options} -m confusion_counts")[0]["confusion_counts.tp"] == 2


def test_confusion_matrix(cli):
    write("y,p\n007,7\n007,7\n7,7\n")
    rows = cli.rows("evaluate d.csv -m confusion_matrix --y-true y --y-pred p")
    assert [tuple(row.values()) for row in rows] == [("007", "7", 2), ("7", "7", 1)]


def test_compare(cli):
    write(DATA)
    (row,) = cli.rows("compare d.csv -m mae --y-true y --y-pred p,q --adjust holm")
    assert (row["model"], row["difference"]) == ("q", pytest.approx(-7 / 3))


def test_runs(cli):
    write("1 Q0 a 1 2 t\n1 Q0 b 2 1 t\n", "old")
    write("1 Q0 b 1 2 t\n2 Q0 c 1 1 t\n", "new")
    write("1 0 b 1\n2 0 c 1\n", "qrels")
    assert cli.rows("run old qrels -m ap") == [{"n": 2, "ap": 0.25}]
    assert [row["ap"] for row in cli.rows("run old qrels -m ap --per-query")] == [0.5, 0]
    assert cli.rows("run old new qrels -m ap")[0]["difference"] == 0.75
    assert cli("run new qrels -m ndcg@10 --require ndcg@10>=1")[0] == 0
    assert "line 1 of qrels" in cli.error("run qrels qrels")
    write("", "empty")
    assert "is empty" in cli.error("run empty qrels")


def test_macros_and_sql(cli):
    write(DATA)
    assert cli("install m.duckdb --prefix dm_")[0] == 0
    with duckdb.connect("m.duckdb", read_only=True) as con:
        assert con.sql("SELECT dm_max_error(y, p) FROM 'd.csv'").fetchall() == [(5,)]
    assert "MACRO dm_mae(" in cli("sql --prefix dm_")[1]
    with duckdb.connect() as con:
        con.execute("CREATE TABLE t AS FROM 'd.csv'")
        query = cli("sql t -m max_error --y-true y --y-pred p")[1]
        assert con.sql(query).fetchall() == [("p", 3, 0, 5)]
    cli.error("install d.csv")
    assert Path("d.csv").read_text() == DATA


def test_list(cli):
    mae = next(row for row in cli.rows("list") if row["name"] == "mae")
    assert (mae["family"], mae["range"], mae["direction"]) == ("regression", "0 to inf", "lower")


def test_special_values_stay_apart(cli):
    write("g,y,p\na,1,nan\nb,1,inf\nc,1,\n")
    assert [row["mae"] for row in cli.rows(f"{MAE} --by g")] == ["NaN", "Infinity", None]
    assert cli(f"{MAE} --by g -o out.parquet")[0] == 0
    assert str(pl.read_parquet("out.parquet")["mae"].to_list()) == "[nan, inf, None]"
    code, _, err = cli(f"{MAE} --by g --require mae!=0")
    assert (code, re.findall(r"g=(\w).* is (\w+)", err)) == (1, [("a", "NaN"), ("c", "NULL")])


def test_text_stays_text(cli):
    names = ["=1+1", "[red]x[/] :smile:", "\x1b[2J", "长" * 200]
    write('"a ""b"" from",y,p\n' + "".join(f"{name},0,-123456789\n" for name in names))
    line = f"""{MAE} -m bias --by 'a "b" from'"""
    assert {row['a "b" from'] for row in cli.rows(line)} == set(names)
    table = cli(line)[1]
    assert all(text in table for text in (names[1], names[3], r"\x1b[2J", "-123456789"))
    rows = list(csv.reader(io.StringIO(cli(f"{line} -f csv")[1])))
    assert [row[0] for row in rows[1:3]] == [r"\x1b[2J", "'=1+1"]
    assert rows[1][-1] == "-123456789.0"


def test_markdown_holds_only_text(cli):
    names = [
        "a|b",
        r"a\|b",
        "<b>x</b>",
        "*a* _b_",
        "`a``",
        "[a](b)",
        "&amp;",
        "$a$",
        "a\\",
        "~~a~~",
    ]
    links = ["@name", "#1", ":smile:", "www.example.com", "a@example.com"]
    pl.DataFrame({"g|": [*names, *links], "y": 0, "p": 0.5}).write_csv("d.csv")
    assert cli(f"{MAE} --by g| -o out.md")[0] == 0
    page = Path("out.md").read_text()
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(page)
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for cell in cells for part in cell} == {"text", "code_inline"}
    assert [cell[0].content for cell in cells[::5]] == ["g|", *sorted(names + links)]
    assert all(f"| `{link}` | p | 1 | 0 | 0.5 |" in page for link in links)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
@pytest.mark.parametrize("name", ["out.csv", "link.csv"])
def test_an_output_file_keeps_its_permissions(cli, name, mode):
    write(DATA)
    write("old", "out.csv")
    Path("out.csv").chmod(mode)
    Path("link.csv").symlink_to("out.csv")
    assert cli(f"{MAE} -o {name}")[0] == 0
    assert Path("out.csv").read_text().startswith("model,") and Path("link.csv").is_symlink()
    assert Path("out.csv").stat().st_mode & 0o777 == mode


def test_a_requirement_on_the_verdict():
    result = pa.table({"model": list("abcd"), "verdict": ["better", "unclear", "worse", None]})

    def failing(text):
        return re.findall(r"model=(\w)", " ".join(Requirement(text).failures(result, ["model"])))

    assert failing("verdict!=worse") == ["c", "d"]
    assert failing("verdict == 'better'") == ["b", "c", "d"]
    for typo in ("wrose", "Worse", "1"):
        with pytest.raises(ValueError, match=r"unknown --require verdict.*worse"):
            failing(f"verdict!={typo}")


def test_requirements(cli):
    write(DATA)
    assert cli(f"{MAE} --require 'mae < 3' --require n==3 --require model==p")[0] == 0
    assert cli(f"{MAE} -m pinball_loss(alpha=0.5) --require pinball_loss(alpha=0.5)>9")[0] == 1
    code, _, err = cli(f"{MAE} --min-size 9 --require mae<3")
    assert code == 1 and "no rows" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluat", "evaluat"),
        (f"{MAE} --ci high", "--ci"),
        (f"{MAE} -m rmsee", "did you mean 'rmse'"),
        (f"{MAE} --require mea<3", "did you mean 'mae'"),
        (f"{MAE} --require mae", "write it like"),
        (f"{MAE} -o ./d.csv", "is an input"),
        (f"{MAE} -o no/out.csv", "folder"),
        (f"{MAE} -m log_loss -o out.csv", "--y-true"),
        (f"{MAE} -m confusion_matrix", "no other metric"),
        ("evaluate d.csv -m mae --y-pred p", "pass --y-true"),
        ("evaluate no.csv -m mae --y-true y --y-pred p", "no.csv"),
        ("evaluate d.csv", "pass a task"),
        (f"{MAE} --require mae==low", "compare numbers with a number"),
        (f"{MAE} --require model<3", "text by == or !="),
        (f"{MAE} --require mae<3,5", "write it like"),
        ("sql -m mae", "name the table"),
        ("install m.duckdb --prefix 'a b'", "prefix"),
    ],
)
def test_an_error_is_one_line_and_leaves_nothing(cli, line, message):
    write(DATA)
    assert message in cli.error(line)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"d.csv": DATA}


def test_help_imports_no_engine():
    line = [sys.executable, "-X", "importtime", "-m", "dfmetrics", "--help"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert not re.search(r"\| +(duckdb|polars|pyarrow|sqlglot)\n", done.stderr)


MANUAL = {
    page.name: text
    for page in sorted((Path(__file__).parents[1] / "docs").glob("*.md"))
    if "```console" in (text := page.read_text(encoding="utf-8"))
}


@pytest.mark.parametrize("name", MANUAL)
def test_the_manual(cli, name):
    page = MANUAL[name]
    blocks = "".join(re.findall(r"```console\n(.*?)```", page, re.DOTALL))
    for line, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", blocks):
        program, _, arguments = line.partition(" ")
        if program == "cat":
            write(shown, arguments)
            continue
        arguments, redirected, _ = arguments.partition(" > ")
        code, out, err = cli(arguments)
        assert ("" if redirected else out) + err == shown
        assert code == int("failed" in shown)
