"""The gap between two separate groups, from each one's own interval.

How far a difference may be off on one side is the root of the summed squares of how far each group
may be off in that direction. This is Zou and Donner's MOVER, and Newcombe's interval for two
proportions. It keeps what each interval knows of skew, bounds and rare classes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dfmetrics.ir.functions import coalesce, greatest, is_nan, least, power, present, sqrt, when
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import INF, NAN, Column, Term, Value, lift
from dfmetrics.plan.table import Table
from dfmetrics.stats.intervals import Level
from dfmetrics.stats.student import student_tails

# A p-value is the level at which the interval touches 0. That is found among intervals whose z
# grows by this factor in each step, with the level that was asked for at one of them.
_GROWTH, _STEPS, _ASKED = 1.12, 40, 12
# Student's t with this many degrees of freedom is normal, and its tails end near this z.
_NORMAL, _FARTHEST = lift(1e9), 37


class Estimate(NamedTuple):
    value: Term
    low: Term
    high: Term


class Gap(NamedTuple):
    value: Term
    reference: Term
    difference: Term
    low: Term
    high: Term
    ratio: Term
    ratio_low: Term
    ratio_high: Term
    p_value: Term


def gaps(
    table: Table,
    *,
    keep: Sequence[str],
    family: Sequence[str],
    is_reference: Term,
    estimate: Callable[[Level], Estimate],
    level: float,
) -> tuple[Table, Gap]:
    """Each row against the one reference among the rows that share the `family` columns.

    The result has the `keep` columns, which must tell the rows apart and include `family`.
    """
    step, z, flag = (Column(table.fresh(hint)) for hint in ("level_step", "level_z", "is_base"))
    own, other = (
        Estimate(*(Column(table.fresh(f"{whose}_{field}")) for field in Estimate._fields))
        for whose in ("own", "reference")
    )
    table = table.repeat(step.name, _STEPS)
    table = table.add({z.name: Level.of(level).z * power(_GROWTH, step - _ASKED)})
    at_step = estimate(Level(1 - _tails(z), z))
    table = table.select(
        [*keep, step.name, z.name], _named(own, at_step) | {flag.name: is_reference}
    )
    of_reference = [ALL_ROWS.max(column, flag) for column in own]
    table = table.with_totals([*family, step.name], _named(other, of_reference))

    difference = own.value - other.value
    below, above = _reach(own, other), _reach(other, own)
    towards_0 = when(difference > 0, below, above)
    asked, clear = step.eq(_ASKED), towards_0 < abs(difference)
    aggregates = {
        "is_reference": ALL_ROWS.any(flag),
        "value": ALL_ROWS.max(own.value),
        "reference": ALL_ROWS.max(other.value),
        "low": ALL_ROWS.max(difference - below, asked),
        "high": ALL_ROWS.max(difference + above, asked),
        "ratio_low": ALL_ROWS.max(_least_ratio(own, other), asked),
        "inverse_low": ALL_ROWS.max(_least_ratio(other, own), asked),
        # The last interval that is clear of 0, and the first that is not.
        "last_z": ALL_ROWS.max(z, clear),
        "last_reach": ALL_ROWS.max(towards_0, clear),
        "next_z": ALL_ROWS.min(z, ~clear),
        "next_reach": ALL_ROWS.min(towards_0, ~clear),
    }
    found = {name: Column(table.fresh(f"gap_{name}")) for name in aggregates}
    table = table.group(keep, {found[name].name: term for name, term in aggregates.items()})
    # As a column, since SQL would spell it out anew for each use in a p-value.
    touching_z = Column(table.fresh("touching_z"))
    return table.add({touching_z.name: _touching_z(found)}), _gap(found, touching_z)


def _named(columns: Sequence[Term], terms: Sequence[Term]) -> dict[str, Term]:
    pairs = zip(columns, terms, strict=True)
    return {column.name: term for column, term in pairs if isinstance(column, Column)}


def _tails(z: Term) -> Term:
    return student_tails(least(z, _FARTHEST), _NORMAL)


def _reach(a: Estimate, b: Estimate) -> Term:
    """How far below its estimate `a - b` may lie."""
    return sqrt((a.value - a.low) ** 2 + (b.high - b.value) ** 2)


def _least_ratio(a: Estimate, b: Estimate) -> Term:
    """The r at which the interval of `a - r b` starts at 0. NULL where either may be negative."""
    product, of_a = a.value * b.value, a.low * (2 * a.value - a.low)
    root = sqrt(greatest(product**2 - of_a * b.high * (2 * b.value - b.high), 0))
    return when((a.low >= 0) & (b.low >= 0), coalesce(of_a / (product + root), 0))


def _touching_z(found: dict[str, Column]) -> Term:
    """The z at which the interval touches 0."""
    distance = abs(found["value"] - found["reference"])
    last_z, last_reach = coalesce(found["last_z"], 0), coalesce(found["last_reach"], 0)
    part = coalesce((distance - last_reach) / (found["next_reach"] - last_reach), 0)
    return last_z + part * coalesce(found["next_z"] - last_z, 0)


def _gap(found: dict[str, Column], touching_z: Term) -> Gap:
    value, reference, low = found["value"], found["reference"], found["low"]
    difference, ratio = value - reference, value / reference

    def like(estimate: Term, statistic: Term, of_reference: Value) -> Term:
        """The reference is known to equal itself."""
        known = when(found["is_reference"], of_reference, when(present(low), statistic))
        return when(is_nan(estimate), NAN, when(present(estimate), known))

    inverse = found["inverse_low"]
    return Gap(
        value=value,
        reference=reference,
        difference=difference,
        low=like(difference, low, 0),
        high=like(difference, found["high"], 0),
        ratio=ratio,
        ratio_low=like(ratio, found["ratio_low"], 1),
        ratio_high=like(ratio, when(inverse.eq(0), INF, 1 / inverse), 1),
        p_value=like(difference, _tails(touching_z), None),
    )
