"""`report`, and the page that it gives. Its libraries load only when it is called."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any, Unpack, overload

from dfmetrics.api.request import Request
from dfmetrics.api.specs import Metrics
from dfmetrics.hints import Columns, Data, Frame


@dataclass(frozen=True)
class Report:
    """A finished page. A notebook shows it."""

    # The opening words, as plain text.
    verdict: str
    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to a file, replacing any that is there."""
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # A frame keeps the notebook's styles out, and its MathJax away from a label's dollar signs.
        style = "width: 100%; height: 50rem; border: 1px solid #ccc; resize: vertical"
        page = escape(self.html)
        return f'<iframe sandbox title="Model report" style="{style}" srcdoc="{page}"></iframe>'


@overload
def report(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    features: Columns | None = None,
    title: str = "Model report",
    ci: float = 0.95,
    **request: Unpack[Request],
) -> Report: ...
@overload
def report(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    features: Columns | None = None,
    title: str = "Model report",
    ci: float = 0.95,
    **request: Any,
) -> Report: ...
def report(
    data: Data[Frame],
    metrics: Metrics | None = None,
    *,
    features: Columns | None = None,
    title: str = "Model report",
    ci: float = 0.95,
    **request: Any,
) -> Report:
    """One HTML page, with no script and no network, that says how one or several models do.

    It opens with a verdict in plain words. Then come the metrics with their intervals, the charts
    that suit them, the worst slices and the trend. It needs the extra `dfmetrics[plot]`.

    Args:
        data: As in `evaluate`.
        metrics: As in `evaluate`. The first that has a test and a direction leads: groups, slices
            and the trend show that one.
        features: The columns in which `find_slices` looks for the worst slices.
        title: The page's heading.
        ci: The confidence level of the intervals and of the verdict.
        **request: As in `evaluate`. Of several models, the first is the baseline. `by` adds a table
            of groups, and `time` the trend, in periods of `every` or of a length that suits.
    """
    try:
        from dfmetrics.page.assembly import Page
    except ModuleNotFoundError as error:
        raise ImportError(
            f'dfmetrics: report needs {error.name}; pip install "dfmetrics[plot]"'
        ) from error
    from dfmetrics.page.subject import Subject

    page = Page(Subject(data, metrics, ci, request), features)
    return Report(page.opening(), page.html(title))
