"""The entry point, which turns every error into one line and exit code 2."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

from dfmetrics.api.request import Request
from dfmetrics.cli import failure_commands, page_command, run_command, time_commands  # noqa: F401
from dfmetrics.cli.commands import app
from dfmetrics.errors import misuse_in, printable


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        code = app(arguments, prog_name="dfmetrics", standalone_mode=False)
    except Exception as error:
        print(printable(_one_line(error)), file=sys.stderr)
        return 2
    return int(code or 0)


def _one_line(error: Exception) -> str:
    if message := misuse_in(error):
        return _with_option_names(message)
    # Only this form of a usage error names the option at fault.
    text = error.format_message() if hasattr(error, "format_message") else str(error)
    # DuckDB goes on to quote our query, and to suggest options of its own.
    text = re.split(r"\n\s*(?:LINE \d|Possible (?:fix|Solution)|Candidate |file = )", text)[0]
    return f"dfmetrics: {' '.join(text.split()) or type(error).__name__}"


def _with_option_names(message: str) -> str:
    """The library's message, with `--y-true` for `y_true`. Quoted text is the user's, and stays."""
    names = [
        *Request.__annotations__,
        "ci",
        "compare",
        "prefix",
        "reference_weight",
        "whole_reference",
    ]
    compound = "|".join(name for name in names if "_" in name)
    argument = rf"(?<=pass )(?!a \w)(?:{'|'.join(names)})|(?<= )(?:{compound})"
    return re.sub(
        rf"""(?<!\w)(?:'.*?'|".*?")|({argument})(?:=True)?(?![\w./])""",
        lambda found: "--" + found[1].replace("_", "-") if found[1] else found[0],
        message,
    )
