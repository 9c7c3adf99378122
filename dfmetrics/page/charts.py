"""Charts as SVG that can stand in the page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import altair as alt
import vl_convert
from markupsafe import Markup

from dfmetrics.page.wording import is_number
from dfmetrics.plot.labels import inert
from dfmetrics.plot.parts import SIDE, chart_of, colour_by

_LEGEND_LETTERS = 40


@dataclass(frozen=True)
class Figure:
    title: str
    # How to read it.
    caption: str
    chart: Any

    def svg(self, models: Sequence[str]) -> Markup:
        """Vega escapes every text that it writes."""
        text = {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal"}
        # A legend that is wider than its chart would shrink it.
        columns = max(_LEGEND_LETTERS // (max(map(len, models)) + 4), 1)
        legend = {"orient": "bottom", "titleOrient": "left", "labelLimit": 0.85 * SIDE}
        styled = (
            self.chart.configure_axis(gridColor="#eceff2", **text)
            .configure_legend(columns=columns, **legend, **text)
            .configure_header(labelExpr="''")
        )
        return Markup(vl_convert.vegalite_to_svg(styled.to_dict(), allowed_base_urls=[]))


class Point(NamedTuple):
    model: str
    x: float | None
    y: float | None


def lines(points: Sequence[Point], models: Sequence[str], x: alt.X, y: alt.Y) -> alt.Chart:
    """A line for each model. The axes read the fields `x` and `y`."""
    known = (point for point in points if is_number(point.x) and is_number(point.y))
    drawn = [point._asdict() | {"model": inert(point.model)} for point in known]
    chart: alt.Chart = chart_of(drawn).mark_line(point=True).encode(x=x, y=y)
    chart = chart.properties(width=SIDE, height=SIDE)
    colour = colour_by("model", [inert(model) for model in models], "model")
    return chart.encode(color=colour) if len(models) > 1 else chart
