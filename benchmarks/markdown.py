"""Tables that print row by row, and keep the score."""

import sys
from collections import defaultdict
from statistics import geometric_mean

TIMES = "\N{MULTIPLICATION SIGN}"
# Cells in which dfmetrics itself failed. They set the exit status.
FAULTS = []


def figure(value):
    decimals = sum(value < edge for edge in (10, 2, 0.02))
    return f"{value:,.{decimals}f}"


def ms(seconds):
    return figure(seconds * 1000)


def times(ratio):
    return figure(ratio) + TIMES


def explain(what, error):
    print(f"{what}: {type(error).__name__}: {str(error).strip()[:300]}", file=sys.stderr)


class Table:
    """Prints its heading with the first row, and its means and score on leaving `with`."""

    def __init__(self, title, caption, *columns):
        self.heading = f"\n### {title}\n\n{caption}\n\n| {' | '.join(columns)} |"
        self.heading += "\n|" + "---|" * len(columns)
        self.ratios = defaultdict(lambda: defaultdict(list))
        self.verdicts = []

    def row(self, *cells):
        if self.heading:
            print(self.heading)
            self.heading = None
        print(f"| {' | '.join(cells)} |")

    def ratio(self, kind, column, value):
        self.ratios[kind][column].append(value)
        return times(value)

    def judge(self, text, *met):
        """A cell, which meets its target if it meets each part. It may have none."""
        if met:
            self.verdicts.append(all(met))
        return text if all(met) else f"**{text}**"

    def fault(self, text):
        FAULTS.append(text)
        return self.judge(text, False)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        means = [
            f"Geometric mean {kind}: "
            + ", ".join(f"{name} {times(geometric_mean(v))}" for name, v in columns.items())
            + ". "
            for kind, columns in self.ratios.items()
        ]
        if not self.heading:
            score = f"{sum(self.verdicts)} of {len(self.verdicts)} cells with a target meet it."
            print("\n" + ("".join(means) + score * bool(self.verdicts)).strip())
