"""Dots with error bars: metrics, and differences between models, by slice."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

import altair as alt

from dfmetrics.plot.labels import OVERALL, distinct, group_name, inert, text_of
from dfmetrics.plot.parts import SIDE, colour_by, faceted, line_at
from dfmetrics.plot.results import Result, Row, chosen, point_of

_TEXT_FIELDS = ("group", "metric", "model", "verdict")
_SHAPES = {"better": "diamond", "worse": "triangle-down", "unclear": "circle", "none": "square"}


def by_slice(table: object, metrics: str | Sequence[str] | None = None) -> alt.FacetChart:
    """A `dm.evaluate` table: a row for each slice, a colour for each model, a panel per metric.

    A metric that has `_low` and `_high` columns gets error bars.

    Args:
        table: The result of `dm.evaluate`.
        metrics: The metric columns to draw. The default is all of them.
    """
    report = Slices(table, "evaluate", "model", "n", "n_dropped")
    points = [
        report.point(row, name, value=name, n=report.own["n"], **report.interval(name))
        for name in chosen(metrics, report.metrics)
        for row in report.rows
    ]
    return report.panels(points, title=None)


def differences(table: object, metrics: str | Sequence[str] | None = None) -> alt.FacetChart:
    """A `dm.compare` table: each challenger's difference from the baseline, with error bars.

    A dot's shape is its verdict, and a panel's title names the worse side where verdicts show it.

    Args:
        table: The result of `dm.compare` or `dm.compare_runs`.
        metrics: The metrics to draw, a panel for each. The default is all of them.
    """
    report = Slices(table, "compare", "model", "metric", "difference", "low", "high", "p_value")
    columns = {name: report.own[name] for name in ("low", "high", "p_value")}
    verdict = report.take_verdict()
    points = []
    for name, rows in report.by_metric(metrics).items():
        panel = [report.point(row, name, value=report.own["difference"], **columns) for row in rows]
        if verdict:
            for point, row in zip(panel, rows, strict=True):
                point["verdict"] = row[verdict] if row[verdict] in _SHAPES else "none"
            heading = inert(name) + _worse_side(panel)
            panel = [point | {"heading": heading} for point in panel]
        points += panel
    return report.panels(points, line_at(x=0), title="Difference from the baseline")


def _worse_side(points: list[Row]) -> str:
    """Read from the verdicts, as a table does not hold its metrics' directions."""
    higher_is_worse = {
        (point["value"] > 0) == (point["verdict"] == "worse")
        for point in points
        if point["value"] and point["verdict"] in ("better", "worse")
    }
    if len(higher_is_worse) != 1:
        return ""
    return " (right is worse)" if higher_is_worse.pop() else " (left is worse)"


class Slices(Result):
    """A report, whose rows may be of several groupings."""

    limit, remedy = 1_000, "filter it first, or leave out small slices with min_size"

    def __init__(self, table: object, maker: str, *names: str) -> None:
        super().__init__(table, maker, *names)
        # The column that names each row's grouping. A user's own `slice` column holds other things.
        self.grouping = None
        for name in self.keys:
            others = "|".join(re.escape(key) for key in self.keys if key != name)
            listed = re.compile(f"overall|({others})(, ({others}))*")
            if re.fullmatch("slice(_1)*", name) and all(
                listed.fullmatch(str(row[name])) for row in self.rows
            ):
                self.grouping = name
        self.keys = [key for key in self.keys if key != self.grouping]

    @cached_property
    def mixed(self) -> bool:
        return len({tuple(self._keys_of(row)) for row in self.rows} - {()}) > 1

    def take_verdict(self) -> str | None:
        """Our column of verdicts, if it is there. It is text, but names no group."""
        later = self.columns[self.columns.index(self.own["p_value"]) :]
        verdict = next((name for name in later if re.fullmatch("verdict(_1)*", name)), None)
        self.keys = [key for key in self.keys if key != verdict]
        return verdict

    def by_metric(self, metrics: str | Sequence[str] | None) -> dict[str, list[Row]]:
        """The rows of each chosen metric, in a table that has a row per metric."""
        column = self.own["metric"]
        names = chosen(metrics, distinct(row[column] for row in self.rows))
        return {name: [row for row in self.rows if row[column] == name] for name in names}

    def _keys_of(self, row: Row) -> list[str]:
        if self.grouping is None:
            return self.keys
        return [key for key in self.keys if f", {key}, " in f", {row[self.grouping]}, "]

    def label(self, row: Row) -> str:
        parts = (
            f"{inert(key)} = " * self.mixed + group_name(row[key]) for key in self._keys_of(row)
        )
        return ", ".join(parts) or OVERALL

    @property
    def metrics(self) -> list[str]:
        """The columns of an evaluation that are neither an interval's end nor an error bound."""
        ends = {column for name in self.numbers for column in self.interval(name).values()}
        bounds = {f"{name}_bound" for name in self.numbers}
        return [name for name in self.numbers if name not in ends | bounds]

    def interval(self, metric: str) -> dict[str, str]:
        """The columns that hold a metric's `low` and `high`, if there are any."""
        # Where a `by` column took the metric's name, only the metric itself has a suffix.
        title = metric.removesuffix("_1") if metric.removesuffix("_1") in self.keys else metric
        ends = {end: f"{title}_{end}" for end in ("low", "high")}
        return ends if set(ends.values()) <= set(self.numbers) else {}

    def point(self, row: Row, metric: str, **columns: str) -> Row:
        model = text_of(row[self.own["model"]])
        return point_of(row, self.label(row), **columns) | {"metric": inert(metric), "model": model}

    def panels(self, points: list[Row], *behind: alt.Chart, title: str | None) -> alt.FacetChart:
        """A panel for each metric, of dots and their error bars."""
        slices, models = (distinct(point[key] for point in points) for key in ("group", "model"))
        fields = distinct(field for point in points for field in point)
        weight = alt.ExprRef(f"datum.value === '{OVERALL}' ? 'bold' : 'normal'")
        base = alt.Chart().encode(
            y=alt.Y(
                "group:N",
                title=None if self.mixed else self.title or None,
                # A stated domain keeps the row of a slice whose metric is undefined.
                scale=alt.Scale(domain=slices, paddingInner=0, paddingOuter=0),
                axis=alt.Axis(
                    labelFontWeight=weight, labelLimit=SIDE, grid=True, tickBand="extent"
                ),
            ),
            yOffset=alt.YOffset("model:N", scale=alt.Scale(domain=models, paddingOuter=0.5)),
            color=colour_by("model", models, "model"),
            tooltip=[f + (":N" if f in _TEXT_FIELDS else ":Q") for f in fields if f != "heading"],
        )
        scale = alt.Scale(zero=bool(behind), padding=10)
        dots = base.mark_point(size=50, opacity=1, filled=True).encode(
            x=alt.X("value:Q", title=title, scale=scale)
        )
        if "verdict" in fields:
            shapes = {v: s for v, s in _SHAPES.items() if any(p["verdict"] == v for p in points)}
            by_verdict = alt.Scale(domain=list(shapes), range=list(shapes.values()))
            dots = dots.encode(shape=alt.Shape("verdict:N", scale=by_verdict), size=alt.value(90))
        bars = base.mark_rule(strokeWidth=1.5).encode(x=alt.X("low:Q", title=title), x2="high:Q")
        chart = alt.LayerChart(
            data={"values": [point | {"place": place} for place, point in enumerate(points)]},
            layer=[*behind, *[bars] * ("low" in fields), dots],
            width=SIDE,
            height=max(len(slices), 1) * (14 + 8 * len(models)),
        )
        heading = "heading" if "heading" in fields else "metric"
        panels: alt.FacetChart = faceted(chart, heading, None).resolve_scale(x="independent")
        return panels
