"""What the command takes as input: kinds of file, folders, patterns, pipes and `--where`."""

import gzip
import io
import os
import shlex
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest

from tests.cli import command, write  # noqa: F401

MAE = "-m mae --y-true y --y-pred p"
FRAME = pl.DataFrame({"g": ["a", "b", "b", "b"], "y": [1, 2, 3, 4], "p": [1.5, 4, 2, None]})
RESULT = [{"model": "p", "n": 3, "n_dropped": 1, "mae": pytest.approx(3.5 / 3)}]
WRITERS = {
    "csv": pl.DataFrame.write_csv,
    "parquet": pl.DataFrame.write_parquet,
    "jsonl": pl.DataFrame.write_ndjson,
    "json": pl.DataFrame.write_json,
    "arrow": lambda frame, path: frame.write_ipc(path, compression="zstd"),
    "arrows": pl.DataFrame.write_ipc_stream,
}
every_kind = pytest.mark.parametrize("kind", WRITERS)


def save(frame, name):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    WRITERS[path.suffix[1:]](frame, path)
    return path.read_bytes()


@every_kind
def test_a_file_an_archive_and_standard_input(cli, monkeypatch, kind):
    content = save(FRAME, f"d.{kind}")
    write(gzip.compress(content), f"d.{kind}.gz")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    for name in (f"d.{kind}", f"d.{kind}.gz", "-"):
        assert cli.rows(f"evaluate {name} {MAE}") == RESULT


@pytest.mark.skipif(sys.platform == "win32", reason="it has no /dev/fd")
def test_a_pipe(cli):
    reader, writer = os.pipe()
    os.write(writer, FRAME.write_csv().encode())
    os.close(writer)
    assert cli.rows(f"evaluate /dev/fd/{reader} {MAE}") == RESULT
    os.close(reader)


@pytest.mark.parametrize("kind", list(WRITERS)[1:])
def test_a_cut_off_file_is_refused(cli, kind):
    write(save(FRAME, f"d.{kind}")[:-12], f"d.{kind}")
    assert f"'d.{kind}'" in cli.error(f"evaluate d.{kind} {MAE}")


@every_kind
def test_files_with_columns_in_another_order_and_type(cli, kind):
    save(FRAME[1:].select(pl.col("p").cast(int), "y"), f"data/a.{kind}")
    save(FRAME[:1], f"data/deep/b.{kind}")
    save(FRAME, f"data/_temporary/c.{kind}")
    for name in ("_SUCCESS", ".a.crc", "README.md"):
        write("notes", f"data/{name}")
    write("", "data/part-0")
    Path("data/latest").symlink_to("deep")
    for names in ("data", f"data/**/*.{kind}", "data/*", f"data/a.{kind} data/deep data"):
        assert cli.rows(f"evaluate {names} {MAE}") == RESULT


@every_kind
def test_a_filter_on_a_partition_reads_only_its_files(cli, kind):
    save(FRAME[:1], f"data/day=9/city=New%20York/0.{kind}")
    save(FRAME[1:], f"data/day=10/city=__HIVE_DEFAULT_PARTITION__/0.{kind}")
    rows = cli.rows(f"evaluate data {MAE} --by day,city")
    assert [(r["day"], r["city"], r["mae"]) for r in rows] == [
        (9, "New York", 0.5),
        (10, None, 1.5),
    ]
    assert cli.rows(f"evaluate data {MAE} --where 'day = 9 OR y = 2'")[0]["mae"] == 1.25

    Path("data/day=1/city=x").mkdir(parents=True)
    write(b"\x1f\x8b fails whoever reads it", f"data/day=1/city=x/0.{kind}")
    assert "day=1/" in cli.error(f"evaluate data {MAE}")
    assert cli.rows(f"evaluate data {MAE} --where 'y > 0 AND (day >= 9)'") == RESULT
    assert cli.rows(f"evaluate data/*/*/* {MAE} --where 'city IS NULL'")[0]["mae"] == 1.5
    assert "no row meets" in cli.error(f"evaluate data {MAE} --where day=2")


def test_partitions_that_the_files_hold_too(cli):
    FRAME.write_parquet("data", partition_by="g")
    assert cli.rows(f"""evaluate data {MAE} --by g --where "g = 'b'" """)[0]["mae"] == 1.5


def test_inputs_that_are_refused(cli):
    save(FRAME, "data/a.csv")
    assert "part of the input" in cli.error(f"evaluate data {MAE} -o data/out.csv")
    assert "is an input" in cli.error(f"evaluate data/*.csv {MAE} -o data/a.csv")
    assert "no data file" in cli.error(f"evaluate data/*.tsv {MAE}")
    assert "--table" in cli.error(f"evaluate data {MAE} --table t")
    save(FRAME.drop("p"), "data/b.csv")
    assert "b.csv" in cli.error(f"evaluate data {MAE}")
    save(FRAME, "data/c.parquet")
    assert "one kind" in cli.error(f"evaluate data {MAE}")
    Path("data/_delta_log").mkdir()
    assert "Delta" in cli.error(f"evaluate data/*.parquet {MAE}")


def test_json_values_are_all_checked(cli):
    late = '{"y": 1, "p": 1.25, "meta": {"split": "test"}}\n{"y": "NA", "p": 1}\n{"y": 1}\n'
    write('{"y": 1, "p": 1}\n' * 30_000 + late, "d.jsonl")
    (row,) = cli.rows("evaluate d.jsonl -m max_error --y-true y --y-pred p")
    assert (row["n_dropped"], row["max_error"]) == (2, 0.25)
    assert cli.rows(f"""evaluate d.jsonl {MAE} --where "meta.split = 'test'" """)[0]["n"] == 1
    write('{"y": ["b, c"], "p": ["a", "b, c"]}', "d.jsonl")
    assert cli.rows("evaluate d.jsonl -m list_ap --relevant y --ranked p")[0]["list_ap"] == 0.5


PEOPLE = """\
id,Age,the city,zip,version,day,us_day,ok,note,y,p
1,9,NA,007,1.1,2024-01-31,01/31/2024,True,5,0,1
2,10,Rome,7,1.10,2024-02-01,02/01/2024,False,x,0,1
3,NA,Rome,12,2.5,2025-02-01,02/01/2025,NA,10,0,1
"""


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        ("age > 9", [2]),
        ("AGE > id AND age < 9.5", [1]),
        ("age IS NULL", [3]),
        ("\"the city\" = 'NA'", [1]),
        ("zip = '007'", [1]),
        ("zip = 7", [1, 2]),
        ("zip LIKE '0%'", [1]),
        ("version IN ('1.10', '2.5')", [2, 3]),
        ("version * 2 > 3", [3]),
        ("day >= '2024-02-01' AND year(day) = 2024", [2]),
        ("day LIKE '2024-02%'", [2]),
        ("strptime(us_day, '%m/%d/%Y') > '2024-12-31'", [3]),
        ("ok", [1]),
        ("try_cast(note AS INT) > 9", [3]),
        ("id IN (SELECT i FROM range(2) t(i)) -- a note", [1]),
    ],
)
def test_where(cli, condition, ids):
    write(PEOPLE)
    rows = cli.rows(f"evaluate d.csv {MAE} --by id --where {shlex.quote(condition)}")
    assert [row["id"] for row in rows] == ids


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("aeg > 9", "did you mean 'Age'"),
        ("age >", "cannot read --where"),
        ("", "cannot read --where"),
        ("age > 9; SELECT 1", "--where"),
        ("note > 9", "'x' is neither a number nor a date"),
        ("us_day > '2024-06-01'", "'01/31/2024' is neither"),
        ("\"the city\" = 'rome'", "no row meets"),
        ('"the city" = 1', "--where"),
        ("avg(age) > 1", "cannot apply --where"),
    ],
)
def test_a_bad_condition_says_why(cli, condition, message):
    write(PEOPLE)
    assert message in cli.error(f"evaluate d.csv {MAE} --where {shlex.quote(condition)}")


def test_text_is_ordered_by_date_only_if_the_year_comes_first(cli):
    write("day,month,y,p\nJan 5 2024,2024-01,0,1\nFeb 5 2024,2024-02,0,2\n")
    assert cli.rows(f"""evaluate d.csv {MAE} --where "month > '2024-01'" """)[0]["mae"] == 2
    assert "nor a date" in cli.error(f"""evaluate d.csv {MAE} --where "day > '2024-01-31'" """)


def test_rows_that_fail_the_condition_are_not_checked(cli):
    write("ok;y;p\n1;1,5;2\n0;1;crashed\n1;0,5;9\n")
    assert cli.rows(f"evaluate d.csv {MAE} --decimal , --where 'ok = 1 AND y > 1'")[0]["mae"] == 0.5


def test_where_in_a_database_and_a_comparison(cli):
    with duckdb.connect("d.duckdb") as con:
        con.execute("CREATE TABLE t AS SELECT i, 0 y, i p, 2 * i q FROM range(9) r(i)")
    assert cli.rows(f"compare d.duckdb --table t {MAE},q --where 'i < 3'")[0]["difference"] == 1
