"""The nightly example's gate, against scikit-learn on the rows of its log."""

import re
import subprocess
import sys
from datetime import date

import polars as pl
import pytest
from sklearn.metrics import mean_absolute_error

from tests.conftest import ROOT


def test_the_gate_fails_once_the_model_is_worse_and_a_night_can_be_run_again(tmp_path):
    def nightly(argument):
        command = [sys.executable, ROOT / "examples" / "nightly.py", argument]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, re.findall(r"MAE (\S+) on (\d+) rows (\w+)", done.stdout)

    code, nights = nightly("demo")
    verdicts = [verdict for _, _, verdict in nights]
    assert code == 0 and verdicts[:14] == ["passes"] * 14 and verdicts[18:] == ["FAILS"] * 3
    assert "2024-05-21" in (tmp_path / "trailing.html").read_text()

    # Late labels for the last day, while the rows of an earlier one are no longer needed.
    last = tmp_path / "log/day=2024-05-21/part.parquet"
    pl.read_parquet(last).with_columns(pl.col("demand") + 1).write_parquet(last)
    week = pl.read_parquet(tmp_path / "log").filter(pl.col("day") >= date(2024, 5, 15))
    (tmp_path / "log/day=2024-05-20/part.parquet").unlink()
    code, ((mae, rows, _),) = nightly("2024-05-21")
    assert (code, int(rows)) == (1, week.height)
    assert float(mae) == pytest.approx(mean_absolute_error(week["demand"], week["forecast"]))
