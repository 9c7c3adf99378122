"""How the command reads cells: missing values, numbers, labels and lists."""

import pytest
from sklearn import metrics as sk

from tests.cli import command, write  # noqa: F401

EVALUATE = "evaluate d.csv --y-true y --y-pred p -m"


@pytest.mark.parametrize("marker", ["NA", "N/A", "#N/A", "NULL", r"\N", "n/a", " null ", "<NA>"])
def test_a_marker_among_numbers_or_booleans_is_missing(cli, marker):
    for rows, metrics in [
        ("1,1.0\n0,0.0", "accuracy"),
        ("1,1.0\n0,0.0", "f1_score"),
        ("1.5,1.5\n2,2", "r2"),
        ("True,true\nFalse,false", "accuracy"),
        ("007,007\n7,7", "accuracy"),
    ]:
        write(f"y,p\n{rows}\n{rows.split(',')[0]},{marker}\n{marker},{marker}\n")
        (row,) = cli.rows(f"{EVALUATE} {metrics}")
        assert (row["n"], row["n_dropped"], row[metrics]) == (2, 2, 1)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("EU,EU\nNA,NA\nNA,EU\nEU,EU", (0, 0.75)),
        ("EU,NA\nNA,NA", (0, 0.5)),
        ("1,NA\n2,NA", (2, None)),
    ],
)
def test_a_marker_among_words_is_a_label(cli, rows, expected):
    write(f"y,p\n{rows}\n")
    (row,) = cli.rows(f"{EVALUATE} accuracy")
    assert (row["n_dropped"], row["accuracy"]) == expected


@pytest.mark.parametrize(
    ("other", "groups"), [("1", {1, None}), ("EU", {"EU", "NA"}), ("NA", {"NA"})]
)
def test_a_marker_as_a_group(cli, other, groups):
    write(f"g,y,p\nNA,1,1\n{other},1,1\n")
    assert {row["g"] for row in cli.rows(f"{EVALUATE} mae --by g")} == groups


@pytest.mark.parametrize("cell", ["-", "?", "#DIV/0!"])
def test_a_placeholder_among_numbers_is_not_a_class(cli, cell):
    write(f"y,p\n{cell},{cell}\n1,2\n")
    assert f"{cell!r} among numbers" in cli.error(f"{EVALUATE} accuracy")
    write(f"y,p\n{cell},{cell}\n+,0\n")
    assert cli.rows(f"{EVALUATE} accuracy")[0]["accuracy"] == 0.5


def test_a_stray_word_does_not_make_equal_labels_differ(cli):
    write("y,p\n1,1.0\n2,2.0\n2,error\n")
    assert "'error' among numbers" in cli.error(f"{EVALUATE} accuracy")
    assert cli.rows(f"{EVALUATE} accuracy --null error")[0]["accuracy"] == 1
    write("y,p\n1,1\n2,unsure\n")
    assert cli.rows(f"{EVALUATE} accuracy")[0]["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("cell", "options", "value"),
    [
        ("1,5", "--decimal ,", 1.5),
        ("1,234", "--decimal ,", 1.234),
        ("-1,5E-3", "--decimal ,", -0.0015),
        ("1.234,5", "--decimal ,", 1234.5),
        ("-1.234.567", "--decimal ,", -1234567),
        ("1\u202f234,5", "--decimal ,", 1234.5),
        ("1.234", "--decimal , --thousands .", 1234),
        ("1.234", "", 1.234),
        ("1,234.5", "", 1234.5),
        ("1'234.5", "", 1234.5),
        ("1,234", "--thousands ,", 1234),
    ],
)
def test_notations(cli, cell, options, value):
    write(f"y;p\n0;{cell}\n")
    assert cli.rows(f"{EVALUATE} bias {options}")[0]["bias"] == value


@pytest.mark.parametrize(
    ("cell", "options", "message"),
    [
        ("1,5", "", "--decimal ','"),
        ("1.234,5", "", "--decimal ','"),
        ("1,234", "", "--decimal ',' if it is a fraction, or --thousands ',' if it is 1234"),
        ("1.234", "--decimal ,", "--thousands '.' if it is 1234"),
        ("1.5", "--decimal ,", "--decimal '.'"),
        ("0.123", "--decimal , --thousands .", "--decimal '.'"),
        ("1,5", "--thousands ,", "--decimal ','"),
        ("1", "--thousands .", "change one"),
        ("12%", "", "write it like 1234.5"),
    ],
)
def test_a_number_is_never_guessed(cli, cell, options, message):
    write(f"y;p\n0;{cell}\n")
    assert message in cli.error(f"{EVALUATE} mae {options}")


def test_labels_with_a_decimal_comma(cli):
    write("y;p\n1;1,0\n2;1,0\n")
    assert cli.rows(f"{EVALUATE} accuracy --decimal ,")[0]["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("rows", "metric", "expected"),
    [
        (
            "0;[0.8, 0.2]\n1;[0.4, 0.6]\n1;NA",
            "multiclass_log_loss",
            sk.log_loss([0, 1], [0.2, 0.6]),
        ),
        ("[b];[a, b]", "list_ap", 0.5),
        ("[1, 0];[3, 4]", "cosine_similarity", 0.6),
    ],
)
def test_lists_are_read_under_a_stand_in_name(cli, rows, metric, expected):
    write(f"y;p\n{rows}\n")
    assert cli.rows(f"{EVALUATE} {metric}")[0][metric] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("row", "options"),
    [
        ("[2];[1 2]", "list_ap"),
        ("['b'];['a' 'b']", "list_ap"),
        ("[0,5, 1];[1, 0,5]", "cosine_similarity --decimal ,"),
    ],
)
def test_a_list_that_would_be_misread_is_refused(cli, row, options):
    write(f"y;p\n{row}\n")
    assert "write it like [" in cli.error(f"{EVALUATE} {options}")


@pytest.mark.parametrize(("a", "b"), [("[CLS]", "[SEP]"), ("[0, 10]", "[10, 20]")])
def test_a_label_may_have_brackets(cli, a, b):
    write(f"y;p\n{a};{a}\n{b};{a}\n")
    assert [row["label"] for row in cli.rows(f"{EVALUATE} classification_report")] == [a, b]
