"""One page that shows how a model does. It lays out what the public functions give."""

from dfmetrics.page.document import Report, report

__all__ = ["Report", "report"]
