"""Opens the inputs of a question: its rows, and any history."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dfmetrics.cli.columns import Kind, is_text, with_labels
from dfmetrics.cli.files import Files, find_files
from dfmetrics.cli.options import Input, Question

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation


@dataclass(frozen=True)
class Inputs:
    """They have been found, and not yet read."""

    question: Question
    rows: Files
    history: Files | None = None

    @property
    def paths(self) -> list[Path]:
        return self.rows.paths + (self.history.paths if self.history else [])

    @contextmanager
    def open(
        self, kinds: Mapping[str, Kind], groups: Sequence[str]
    ) -> Iterator[tuple[DuckDBPyRelation, dict[str, Any]]]:
        """The rows, and the arguments of a report on them."""
        request = self.question.request()
        with self.rows.connected(kinds, groups) as (con, data):
            if self.history:
                own = {request[role]: kinds[request[role]] for role in ("series", "time", "y_true")}
                request["history"] = con.from_arrow(self.history.loaded("--history", own))
            as_text = is_text(data, request.get("y_true"), ("varchar", "enum"))
            yield data, with_labels(request, as_text)


@contextmanager
def find_inputs(source: Input, question: Question) -> Iterator[Inputs]:
    wanted = [source]
    if question.history:
        # It is written as the input is, but is not filtered with it.
        table = question.history_table
        wanted.append(replace(source, files=question.history, where=None, table=table))
    with ExitStack() as stack:
        yield Inputs(question, *(stack.enter_context(find_files(each)) for each in wanted))
