"""Table operations as the steps of one SQL query."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from dfmetrics._core.algebra import (
    INF,
    ONE,
    TRUE,
    Term,
    all_of,
    any_of,
    apply,
    clip,
    column,
    floor,
    ln,
    present,
    when,
)
from dfmetrics._reports.sources import distinct_names
from dfmetrics._reports.table import Table, Window, aggregate
from dfmetrics._sql.dialects import Dialect
from dfmetrics._sql.printer import Printer, identifier

# Long to spell in a warehouse, so each is computed once, in the first step that needs it.
_READS = ("number", "numbers", "same", "truth", "position", "label", "list_sum")


@dataclass(eq=False)
class SqlTable(Table):
    printer: Callable[[], Printer]
    query: str
    columns: list[str]
    numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    name: str = "dm_input"
    parents: tuple[SqlTable, ...] = ()
    # Whether reading the step again costs less than storing it.
    cheap: bool = True
    with_known_types: Callable[[Term], Term] = lambda term: term

    def __post_init__(self) -> None:
        self.sql = self.printer()
        self.native = self.dialect.native

    @property
    def dialect(self) -> Dialect:
        return self.sql.dialect

    @classmethod
    def read(cls, dialect: Dialect, source: str, columns: Mapping[str, str]) -> SqlTable:
        # Qualified, since in ClickHouse an alias hides a column of the same name.
        items = (
            f"source.{identifier(theirs, dialect)} AS {ours}" for ours, theirs in columns.items()
        )
        query = f"SELECT {', '.join(items)} FROM {source} AS source"
        return cls(lambda: Printer(dialect), query, list(columns))

    def settle(self, term: Term) -> Term:
        return self.with_known_types(term)

    def finish(self, names: Mapping[str, str], order: Sequence[str], first: str = "") -> str:
        """The whole query."""
        titles = distinct_names([], (re.sub(self.dialect.unnameable, "_", name) for name in names))
        items = [
            f"dm_result.{ours} AS {identifier(title, self.dialect)}"
            for title, ours in zip(titles, names.values(), strict=True)
        ]
        query = f"SELECT {first}{', '.join(items)} FROM {self.name} AS dm_result"
        if order:
            query += " ORDER BY " + ", ".join(f"dm_result.{name} ASC NULLS LAST" for name in order)
        return f"{self.steps()} {query}"

    def steps(self) -> str:
        done: dict[SqlTable, str] = {}

        def visit(table: SqlTable) -> None:
            if table not in done:
                for parent in table.parents:
                    visit(parent)
                hint = "NOT MATERIALIZED " if table.cheap and table.native else ""
                done[table] = f"{table.name} AS {hint}({table.query})"

        visit(self)
        return "WITH " + ", ".join(done.values())

    def _next(
        self, hint: str, query: str, columns: Sequence[str], *others: SqlTable, cheap: bool = False
    ) -> SqlTable:
        return replace(
            self,
            query=query,
            columns=list(dict.fromkeys(columns)),
            name=self.fresh(f"dm_{hint}"),
            parents=(self, *others),
            cheap=cheap and self.cheap,
        )

    def _worth_a_name(self, term: Term, uses: int, size: int) -> bool:
        if uses > 0 and term.op in _READS and not self.native:
            return True
        if self.dialect.limits_passes:
            return uses > 1 and size > 12
        return super()._worth_a_name(term, uses, size)

    def _items(self, keep: Sequence[str], terms: Mapping[str, Term]) -> str:
        items = (f"{self.sql(self.settle(term))} AS {name}" for name, term in terms.items())
        return ", ".join([*keep, *items])

    def _select(self, keep: Sequence[str], terms: Mapping[str, Term]) -> SqlTable:
        items = self._items(["*"] if list(keep) == self.columns else keep, terms)
        query = f"SELECT {items} FROM {self.name}{self.sql.fill('fence')}"
        return self._next("values", query, [*keep, *terms], cheap=True)

    def _group(self, keys: Sequence[str], aggregates: Mapping[str, Term]) -> SqlTable:
        query = f"SELECT {self._items(keys, aggregates)} FROM {self.name}"
        query += f" GROUP BY {', '.join(keys)}" if keys else ""
        return self._next("totals", query, [*keys, *aggregates])

    def where(self, test: Term) -> SqlTable:
        if test is TRUE:
            return self
        table, named = self._name_repeats({"test": self.settle(test)})
        query = f"SELECT * FROM {table.name} WHERE {self.sql(named['test'])}"
        return table._next("kept", query, table.columns, cheap=True)

    def join(self, other: SqlTable, keys: Sequence[str]) -> SqlTable:
        added = [name for name in other.columns if name not in self.columns]
        items = [
            f"{side}.{n} AS {n}"
            for side, names in (("a", self.columns), ("b", added))
            for n in names
        ]
        on = " AND ".join(self.sql.fill("same_key", f"a.{key}", f"b.{key}") for key in keys)
        how = f"LEFT JOIN {other.name} AS b ON {on}" if keys else f"CROSS JOIN {other.name} AS b"
        query = f"SELECT {', '.join(items)} FROM {self.name} AS a {how}"
        return self._next("joined", query, self.columns + added, other)

    def stack(self, *others: SqlTable) -> SqlTable:
        tables = (self, *others)
        columns = list(dict.fromkeys(name for table in tables for name in table.columns))
        selects = (
            "SELECT "
            + ", ".join(name if name in table.columns else f"NULL AS {name}" for name in columns)
            + f" FROM {table.name}"
            for table in tables
        )
        return self._next("stacked", " UNION ALL ".join(selects), columns, *others)

    def repeat(self, name: str, times: int) -> SqlTable:
        copies = " UNION ALL ".join(f"SELECT {number} AS {name}" for number in range(times))
        query = f"SELECT * FROM {self.name} CROSS JOIN ({copies}) AS copies"
        return self._next("repeated", query, [*self.columns, name])

    def spread(self, items: str, item: str, index: str) -> SqlTable:
        query = self.sql.fill("spread", items, item, index, self.name)
        return self._next("spread", query, [*self.columns, item, index])

    def ordered(
        self,
        keys: Sequence[str],
        by: Sequence[str],
        windows: Mapping[str, Window],
        marks: Sequence[str] = (),
        whole_ties: bool = True,
    ) -> SqlTable:
        # A peak is only taken over a report's own rows, which are few.
        if self.dialect.distributed and all(kind != "peak" for kind, _ in windows.values()):
            return self._ordered_by_range(keys, by, windows)
        sums = {name: window for name, window in windows.items() if window[1]}
        if not (self.native and sums and all(summed in marks for _, summed in sums.values())):
            return self._windows(keys, by, windows)
        # A running sum costs more than a second sort of the few rows that add to it.
        counts = {name: window for name, window in windows.items() if name not in sums}
        # So does a running count, which is the last rank in a tie.
        ends = [name for name, (kind, _) in counts.items() if kind == "through"]
        counts = {name: window for name, window in counts.items() if name not in ends}
        wanted = any_of(column(name).ne(0) for name in marks)
        if not (ends or whole_ties):
            table = self._windows(keys, by, counts) if counts else self
            return table.where(wanted)._windows(keys, by, sums)

        names = {kind: name for name, (kind, _) in counts.items()}
        rank, above = (names.get(kind) or self.fresh(kind) for kind in ("rank", "above"))
        following = {key: self.fresh("next") for key in by}
        counts |= {rank: ("rank", None), above: ("above", None)}
        table = self._windows(keys, by, counts | {n: ("next", k) for k, n in following.items()})
        ties_previous = column(rank) > column(above) + 1
        ties_next = all_of(apply("same_key", column(k), column(n)) for k, n in following.items())
        # The row after a group's last is NULL, and so would seem to tie with a NULL key.
        ends_tie = ties_previous & (~ties_next | ~present(column(by[0])))
        wanted |= ties_previous | ties_next if whole_ties or by[1:] else ends_tie
        table = table.where(wanted).select([*self.columns, *counts])
        return table._windows(keys, by, sums | dict.fromkeys(ends, ("last", rank)))

    def _windows(
        self, keys: Sequence[str], by: Sequence[str], windows: Mapping[str, Window]
    ) -> SqlTable:
        partition = f"PARTITION BY {', '.join(keys)}" if keys else ""
        order = ", ".join([self.sql.fill("descending", by[0]), *map(self._tiebreak, by[1:])])
        ties = self.sql.fill("ties", partition, order, ", ".join([*keys, *by]))
        over = f"{partition} ORDER BY {order}"

        def window(kind: str, name: str | None) -> str:
            if kind == "rank":
                return self.sql.fill("double", f"ROW_NUMBER() OVER ({over})")
            if kind == "above" and name is None:
                return self.sql.fill("double", f"RANK() OVER ({over})") + " - 1"
            if kind == "next":
                return f"LEAD({name}) OVER ({over})"
            if kind == "last":
                return f"MAX({name}) OVER ({ties})"
            if kind == "tied":
                return self.sql.fill("double", f"SUM({name}) OVER ({ties})")
            frame = f"OVER ({over} RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)"
            if name is None:
                return self.sql.fill("double", f"COUNT(*) {frame}")
            if kind == "peak":
                return f"MAX({name}) {frame}"
            through = self.sql.fill("double", f"SUM({name}) {frame}")
            return f"{through} - SUM({name}) OVER ({ties})" if kind == "above" else through

        items = ", ".join(f"{window(*spec)} AS {name}" for name, spec in windows.items())
        return self._next(
            "ordered", f"SELECT *, {items} FROM {self.name}", [*self.columns, *windows]
        )

    def _tiebreak(self, name: str) -> str:
        """Text is ordered by its bytes, whatever the column's collation."""
        own = self.sql.fill("descending", name)
        if not self.dialect.collated:
            return own
        as_bytes = when(apply("is_text", column(name)), apply("text", column(name)))
        return f"{self.sql.fill('descending', self.sql(as_bytes))}, {own}"

    def _ordered_by_range(
        self, keys: Sequence[str], by: Sequence[str], windows: Mapping[str, Window]
    ) -> SqlTable:
        """Windows within ranges of the key, each offset by the total of the ranges before it."""
        x, low, high, band = (
            column(by[0]),
            self.fresh("min"),
            self.fresh("max"),
            self.fresh("range"),
        )
        finite = abs(x) < INF
        # Spark copies a step's plan wherever it is read, so this reads the earliest that will do.
        source = self
        while source.parents and {*keys, by[0]} <= {*source.parents[0].columns}:
            source = source.parents[0]
        ends = source.group(
            keys, {low: aggregate("min", x, finite), high: aggregate("max", x, finite)}
        )
        # Linear steps split a narrow band of keys, and logarithmic ones a long tail.
        linear = floor(
            1024 * ((x * 0.5 - column(low) * 0.5) / (column(high) * 0.5 - column(low) * 0.5))
        )
        steps = floor(16 * clip(ln(abs(x)) + 64, 0, 128))
        ranged = when(x.eq(0), 0, when(x < 0, -steps, steps)) + apply("coalesce", linear, 0)
        rows = self.join(ends, keys).select(self.columns, {band: when(finite, ranged, x)})

        summed = {name: rows.fresh("sum") for _, name in windows.values()}
        sums = {total: aggregate("sum", column(n) if n else ONE) for n, total in summed.items()}
        offsets = {name: rows.fresh("offset") for name in summed}
        ranges = rows.group([*keys, band], sums)
        ranges = ranges._windows(
            keys, [band], {offsets[n]: ("above", t) for n, t in summed.items()}
        )
        local = {name: rows.fresh("local") for name in windows}
        rows = rows._windows([*keys, band], by, {local[n]: spec for n, spec in windows.items()})
        values = {
            name: column(local[name]) + (0 if kind == "tied" else column(offsets[summed]))
            for name, (kind, summed) in windows.items()
        }
        return rows.join(ranges, [*keys, band]).select(self.columns, values)
