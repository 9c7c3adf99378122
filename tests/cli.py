"""Runs the command in this process, in a scratch folder."""

import io
import json
import shlex
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from dfmetrics.cli.main import main


@dataclass
class Command:
    capture: pytest.CaptureFixture

    def __call__(self, line):
        code = main(shlex.split(line))
        return code, *self.capture.readouterr()

    def rows(self, line):
        code, out, err = self(line + " -f json")
        assert (code, err) == (0, "")
        return json.loads(out, parse_constant=pytest.fail)

    def error(self, line):
        code, out, err = self(line)
        assert (code, out) == (2, "")
        assert err.startswith("dfmetrics: ") and err.count("\n") == 1
        return err


@pytest.fixture(name="cli")
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command(capsys)


def write(text, name="d.csv"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def zipped(member):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(member, "y,p\n1,2\n")
    return content.getvalue()
