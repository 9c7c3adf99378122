"""How the command reads files."""

import gzip
import pickle
import random
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics as sk

from tests.cli import command, write, zipped  # noqa: F401

CLEAN = "g,y,p\n#a,1,1.5\nb,2,4\nb,3,2\n"
MAE = "-m mae --y-true y --y-pred p"
RESULT = [{"model": "p", "n": 3, "n_dropped": 0, "mae": pytest.approx(3.5 / 3)}]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.upper(),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Report, May\n\n" + CLEAN,
        "\n\n" + CLEAN,
        "Report;;\r\n;;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "Report\r\n\r\n" + CLEAN.replace("\n", "\r\n"),
        '"Report\nof May",,\n' + CLEAN,
        CLEAN.replace("\nb", "\n\n,,\nb") + "\n\n",
        CLEAN.replace("\nb", "\n   \n \t\nb") + "  ",
        "  \r\n" + CLEAN.replace("\n", "\r\n \r\n"),
        CLEAN + "g,y,p\n\ufeffg,y,p\n",
    ],
)
def test_layouts_give_the_clean_result(cli, text):
    write(text)
    assert cli.rows(f"evaluate d.csv {MAE}") == RESULT


@pytest.mark.parametrize("title", ["", "Report{}"])
def test_mixed_line_endings(cli, title):
    template = title + CLEAN.replace("\n", "{}")
    choices = random.Random(0).choices
    for _ in range(12):
        write(template.format(*choices(["\n", "\r\n", "\r"], k=5)))
        assert cli.rows(f"evaluate d.csv {MAE}") == RESULT


@pytest.mark.parametrize(("codec", "name"), [("gzip", "d.csv.gz"), ("zstd", "d.csv.zst")])
def test_a_cut_off_archive_is_refused(cli, codec, name):
    rows = "".join(f"1,{i**0.5}\n" for i in range(30_000))
    whole = pa.compress(f"y,p\n{rows}".encode(), codec, asbytes=True)
    for size in (9, len(whole) // 2, len(whole) - 1):
        write(whole[:size], name)
        assert f"'{name}' is cut off" in cli.error(f"evaluate {name} {MAE}")
    write(whole + pa.compress(b"1,2\n", codec, asbytes=True), name)
    assert cli.rows(f"evaluate {name} {MAE}")[0]["n"] == 30_001


@pytest.mark.parametrize("row", ["Total,6,7.5", "Grand total:,6,8", "Average,2,2.5", ",6,7.5"])
def test_a_row_of_totals_is_refused_with_a_remedy_that_works(cli, row):
    write(f"{CLEAN}{row}\n,,\n")
    remedy = cli.error(f"evaluate d.csv {MAE}").partition("delete it, or pass ")[2]
    assert cli.rows(f"evaluate d.csv {MAE} {remedy}") == RESULT


def test_a_total_may_be_a_slice_or_a_name(cli):
    write(f"{CLEAN}Total,6,7.5\n")
    assert len(cli.rows(f"evaluate d.csv {MAE} --by g")) == 3
    assert "sums up" in cli.error(f"evaluate d.csv {MAE} --by g --overall")
    for row in ("Total,5,5", ",6,5", "c,6,7.5"):
        write(f"{CLEAN}{row}\n")
        assert cli.rows(f"evaluate d.csv {MAE}")[0]["n"] == 4


def test_compression_and_encoding(cli):
    write(gzip.compress(CLEAN.encode()), "d.csv.gz")
    write(CLEAN.encode("utf-16"))
    assert cli.rows(f"evaluate d.csv.gz {MAE}") == RESULT
    assert cli.rows(f"evaluate d.csv {MAE} --encoding utf-16") == RESULT
    assert "--encoding" in cli.error(f"evaluate d.csv {MAE}")
    assert "unknown --encoding" in cli.error(f"evaluate d.csv {MAE} --encoding ansi-ish")
    write("g,y,p\n€,1,2\n".encode("cp1252"))
    assert cli.rows(f"evaluate d.csv {MAE} --by g --encoding cp1252")[0]["g"] == "€"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y;p\n1;2,5\n", "column 'p' holds '2,5'"),
        ("y,p\n" + "1,2\n" * 50_000 + "1,?\n", "column 'p' holds '?'"),
        ("y,p\n1,2\n3,4,5\n6,7,8\n", "3,4,5"),
        ("y,p,q\n1,2,3\n4,5\n", "4,5"),
        ("y,p,p\n1,2,3\n", "more than one column is named 'p'"),
        ("Title\ny,pp\n1,2\n", "did you mean 'pp'"),
        ("", "is empty"),
        ('y,p,g\n1,2,"a\n3,4,"b\n5,6,c\n', "quote"),
        ("y,p\n1,2\r\n \n3,4,5\n", "'d.csv': CSV Error on Line: 4"),
        (zipped("[Content_Types].xml"), "spreadsheet or another office document"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "export it as CSV"),
        (zipped("d.csv"), "zip archive"),
        (gzip.compress(b"d.csv".ljust(257, b"\0") + b"ustar\0"), "tar archive"),
        (pickle.dumps([1]), "pickle"),
        (b"SQLite format 3\0", "SQLite"),
        ("<!DOCTYPE html>\n<p>Sign in", "web page"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("y,p,g\n1,2,a\n".replace("2", "2é").encode("cp1252"), "--encoding"),
        ('y,p,g\n1,2,"a\n3,4,b\n', "quote"),
    ],
    ids=lambda text: text[:20] if isinstance(text, str) else "bytes",
)
def test_bad_files_say_why(cli, text, message):
    write(text)
    assert message in cli.error(f"evaluate d.csv {MAE}")


def test_a_late_fraction_is_not_rounded(cli):
    write("y,p\n" + "1,1\n" * 50_000 + "1,1.25\n")
    assert cli.rows("evaluate d.csv -m max_error --y-true y --y-pred p")[0]["max_error"] == 0.25


def test_missing_values_are_counted(cli):
    write(CLEAN + "c,?,1\nc,,\n")
    assert cli.rows(f"evaluate d.csv {MAE} --null ?") == [RESULT[0] | {"n_dropped": 2}]


@pytest.mark.parametrize(
    ("yes", "no"),
    [("007", "7"), ("yes", "no"), ("True", "False"), ("2", "1"), ("2.0", "1.0"), ("1e3", "1000")],
)
def test_labels_keep_their_identity(cli, yes, no):
    y, p = [yes, yes, yes, no], [yes, no, no, no]
    write("y,p\n" + "".join(f"{a},{b}\n" for a, b in zip(y, p, strict=True)))
    options = f"--y-true y --y-pred p --pos-label {yes} --labels {no}"
    (row,) = cli.rows(f"evaluate d.csv -m accuracy,f1_score,macro_f1 {options}")
    assert row["accuracy"] == sk.accuracy_score(y, p)
    assert row["f1_score"] == pytest.approx(sk.f1_score(y, p, pos_label=yes))
    assert row["macro_f1"] == pytest.approx(sk.f1_score(y, p, labels=[no], average="macro"))


@pytest.mark.parametrize(
    "rows", ["1,1.0\n0,1.0", "True,1\nFalse,1", "007,7\n7,7", f"{2**53 + 1},{2**53}\n1,1"]
)
def test_labels_match_between_columns(cli, rows):
    write(f"y,p\n{rows}\n")
    assert cli.rows("evaluate d.csv -m accuracy --y-true y --y-pred p")[0]["accuracy"] == 0.5


def test_text_labels_need_a_positive_class(cli):
    write("y,p\nyes,no\n")
    assert "--pos-label" in cli.error("evaluate d.csv -m f1_score --y-true y --y-pred p")


def test_groups_keep_their_identity(cli):
    write("g,y,p\n1.1,1,1\n1.10,1,2\n")
    assert [row["g"] for row in cli.rows(f"evaluate d.csv {MAE} --by g")] == ["1.1", "1.10"]


def test_lists(cli):
    write('y,p\n0,"[0.8, 0.2]"\n1,"[0.4, 0.6]"\n')
    (row,) = cli.rows("evaluate d.csv -m multiclass_log_loss --y-true y --y-proba p --labels 0,1")
    assert row["multiclass_log_loss"] == pytest.approx(sk.log_loss([0, 1], [0.2, 0.6]))


@pytest.mark.parametrize("name", ["d[1]", "d*", "d?", "it's", "y=9/d"])
def test_a_path_is_only_a_path(cli, name):
    Path("y=9").mkdir()
    for stem, text in ((name, CLEAN), ("d1", "g,y,p\na,0,9\n")):
        write(text, f"{stem}.csv")
        with open(f"{stem}.parquet", "wb") as file:
            pl.read_csv(text.encode()).write_parquet(file)
    assert cli.rows(f'evaluate "{name}.csv" {MAE}') == RESULT
    assert cli.rows(f'evaluate "{name}.parquet" {MAE}') == RESULT


def test_a_database_is_left_as_it_was(cli):
    write(CLEAN)
    with duckdb.connect("d.duckdb") as con:
        con.execute("""CREATE SCHEMA s; CREATE TABLE s."a ""b" AS FROM 'd.csv'""")
    before = Path("d.duckdb").read_bytes()
    assert cli.rows(f"""evaluate d.duckdb --table 's.a "b' {MAE}""") == RESULT
    assert "--table" in cli.error(f"evaluate d.duckdb {MAE}")
    assert "unknown table" in cli.error(f"evaluate d.duckdb --table '(SELECT 1 y, 1 p)' {MAE}")
    assert Path("d.duckdb").read_bytes() == before
