"""Table operations as the steps of one SQL query."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self, assert_never

from dfmetrics.backends.sql.lineage import Lineage
from dfmetrics.backends.sql.printer import Printer, first_message, identifier
from dfmetrics.backends.sql.templates import Dialect, Form
from dfmetrics.ir.datatypes import DataType
from dfmetrics.ir.nodes import Rewrite, everywhere, rewriter
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import ALL_ROWS
from dfmetrics.ir.terms import ONE, TRUE, Check, Column, Term
from dfmetrics.plan.names import Names, distinct_names
from dfmetrics.plan.table import UNMARKED, Frame, Marks, Table, WindowColumn


@dataclass(eq=False)
class SqlTable(Table):
    """One step of a WITH clause."""

    printer: Callable[[], Printer]
    query: str
    columns: list[str]
    names: Names = field(default_factory=Names)
    name: str = "dm_input"
    parents: tuple[Self, ...] = ()
    # Whether reading the step again costs less than storing it.
    cheap: bool = True
    # Shared by all the steps of the query.
    lineage: Lineage = field(default_factory=Lineage)
    # If this is a dict, misuse does not fail the query. Each step that looks for some is listed
    # here, under the name of its column that holds the message or NULL.
    misuses: dict[str, Self] | None = None

    printer_type: ClassVar[type[Printer]] = Printer
    has_builtins = False

    def __post_init__(self) -> None:
        self.sql = self.printer()

    @property
    def dialect(self) -> Dialect:
        return self.sql.dialect

    @classmethod
    def of_query(cls, dialect: Dialect, query: str, columns: Sequence[str], names: Names) -> Self:
        name = names.fresh("dm_input")
        return cls(lambda: cls.printer_type(dialect), query, list(columns), names, name)

    @classmethod
    def reading(cls, dialect: Dialect, column: str, dtype: DataType | None) -> str:
        """One of the user's columns, as the input step selects it."""
        return dialect.template(Form.INPUT).format(column)

    def opened(self, types: Mapping[str, DataType | None]) -> Self:
        """The input as later steps read it, given its columns' types where they are known."""
        self.lineage.inputs.update(types)
        return self

    def finish(self, titles: Mapping[str, str], order: Sequence[str], first: str = "") -> str:
        """The whole query."""
        allowed = (re.sub(self.dialect.unnameable, "_", title) for title in titles)
        items = [
            f"dm_result.{ours} AS {identifier(title, self.dialect)}"
            for title, ours in zip(distinct_names([], allowed), titles.values(), strict=True)
        ]
        query = f"SELECT {first}{', '.join(items)} FROM {self.name} AS dm_result"
        if order:
            keys = self._exact(order, "dm_result.")
            query += " ORDER BY " + ", ".join(f"{key} ASC NULLS LAST" for key in keys)
        return f"{self.steps()} {query}{self.sql.fill(Form.ENDING)}"

    def steps(self) -> str:
        """The WITH clause that ends in this step."""
        return "WITH " + ", ".join(f"{step.name} AS ({step.query})" for step in self.upstream())

    def upstream(self, stop: Collection[Self] = ()) -> list[Self]:
        """This step after all that it reads, but not what the steps in `stop` read."""
        done: dict[Self, None] = {}

        def visit(step: Self) -> None:
            if step not in done:
                for parent in () if step in stop else step.parents:
                    visit(parent)
                done[step] = None

        visit(self)
        return list(done)

    def _next(
        self, hint: str, query: str, columns: Sequence[str], *others: Self, cheap: bool = False
    ) -> Self:
        return replace(
            self,
            query=query,
            columns=list(dict.fromkeys(columns)),
            name=self.fresh(f"dm_{hint}"),
            parents=(self, *others),
            cheap=cheap and self.cheap,
        )

    def _exact(self, keys: Sequence[str], prefix: str = "") -> list[str]:
        """What to group, join or sort by, so that keys which differ are told apart."""
        return [prefix + key for key in keys]

    def _name_repeats(self, terms: Mapping[str, Term]) -> tuple[Self, dict[str, Term]]:
        checks = [] if self.misuses is None else everywhere(Check, *terms.values())
        if self.misuses is None or not checks:
            return super()._name_repeats(terms)
        unchecked: Rewrite = rewriter(
            lambda node: unchecked(node.otherwise) if isinstance(node, Check) else None
        )
        name, message = self.fresh("misuse_found"), first_message([c.misuse for c in checks])
        table = self.misuses[name] = self.add({name: unchecked(message)})
        return table._name_repeats({name: unchecked(term) for name, term in terms.items()})

    def _items(self, keep: Sequence[str], terms: Mapping[str, Term]) -> str:
        self.lineage.define(terms)
        return ", ".join([*keep, *(f"{self.sql(term)} AS {name}" for name, term in terms.items())])

    def _select(self, keep: Sequence[str], terms: Mapping[str, Term]) -> Self:
        items = self._items(["*"] if list(keep) == self.columns else keep, terms)
        query = f"SELECT {items} FROM {self.name}{self.sql.fill(Form.FENCE)}"
        return self._next("values", query, [*keep, *terms], cheap=True)

    def _group(self, keys: Sequence[str], aggregates: Mapping[str, Term]) -> Self:
        query = f"SELECT {self._items(keys, aggregates)} FROM {self.name}"
        query += f" GROUP BY {', '.join(self._exact(keys))}" if keys else ""
        return self._next("totals", query, [*keys, *aggregates])

    def where(self, test: Term) -> Self:
        if test is TRUE:
            return self
        table, named = self._name_repeats({"test": test})
        query = f"SELECT * FROM {table.name} WHERE {self.sql(named['test'])}"
        return table._next("kept", query, table.columns, cheap=True)

    def join(self, other: Self, keys: Sequence[str]) -> Self:
        added = [name for name in other.columns if name not in self.columns]
        items = ", ".join(["a.*", *(f"b.{name} AS {name}" for name in added)])
        pairs = zip(self._exact(keys, "a."), self._exact(keys, "b."), strict=True)
        on = " AND ".join(self.sql.fill(Op.SAME_KEY, *pair) for pair in pairs)
        how = self.sql.fill(Form.LEFT_JOIN) if keys else "CROSS JOIN"
        query = f"SELECT {items} FROM {self.name} AS a {how} {other.name} AS b"
        query += f" ON {on}" if keys else ""
        return self._next("joined", query, self.columns + added, other)

    def stack(self, *others: Self) -> Self:
        tables = (self, *others)
        columns = list(dict.fromkeys(name for table in tables for name in table.columns))
        selects = (
            "SELECT "
            + ", ".join(name if name in table.columns else f"NULL AS {name}" for name in columns)
            + f" FROM {table.name}"
            for table in tables
        )
        return self._next("stacked", " UNION ALL ".join(selects), columns, *others)

    def constants(self, columns: Mapping[str, Sequence[float | str]]) -> Self:
        table = self._next("constants", self._listed(columns), list(columns))
        return replace(table, parents=())

    def _listed(self, columns: Mapping[str, Sequence[float | str]]) -> str:
        """A query that gives these values."""
        items = ([f"{self.sql.constant(x)} AS {name}" for x in columns[name]] for name in columns)
        return " UNION ALL ".join(f"SELECT {', '.join(row)}" for row in zip(*items, strict=True))

    def repeat(self, name: str, times: int) -> Self:
        copies = self._listed({name: range(times)})
        query = f"SELECT * FROM {self.name} CROSS JOIN ({copies}) AS copies"
        return self._next("repeated", query, [*self.columns, name])

    def spread(self, items: str, item: str, index: str) -> Self:
        query = self.sql.fill(Form.SPREAD, items, item, index, self.name)
        return self._next("spread", query, [*self.columns, item, index])

    def ordered(
        self,
        keys: Sequence[str],
        by: Sequence[str],
        windows: Mapping[str, WindowColumn],
        marks: Marks = UNMARKED,
    ) -> Self:
        over = Over(self.sql, self._partition(keys), by)
        summed = {name: Column(spec.of) if spec.of else ONE for name, spec in windows.items()}
        self.lineage.define({name: ALL_ROWS.sum(term) for name, term in summed.items()})
        return self.with_windows({name: over.window(spec) for name, spec in windows.items()})

    def _partition(self, keys: Sequence[str]) -> list[str]:
        return [self.sql.fill(Form.PARTITION_KEY, key) for key in self._exact(keys)]

    def with_windows(self, windows: Mapping[str, str]) -> Self:
        items = ", ".join(f"{text} AS {name}" for name, text in windows.items())
        query = f"SELECT *, {items} FROM {self.name}"
        return self._next("ordered", query, [*self.columns, *windows])


class Over:
    """The windows over one ordering."""

    def __init__(self, sql: Printer, keys: Sequence[str], by: Sequence[str]) -> None:
        partition = f"PARTITION BY {', '.join(keys)}" if keys else ""
        order = ", ".join(sql.fill(Form.DESCENDING, name) for name in by)
        self.sql, self.order = sql, f"{partition} ORDER BY {order}"
        self.ties = sql.fill(Form.TIES, partition, order, ", ".join([*keys, *by]))

    def window(self, spec: WindowColumn) -> str:
        so_far = f"OVER ({self.order} RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)"
        total = f"SUM({spec.of})" if spec.of else "COUNT(*)"
        through = self.sql.fill(Form.DOUBLE, f"{total} {so_far}")
        match spec.frame:
            case Frame.RANK:
                return self.sql.fill(Form.DOUBLE, f"ROW_NUMBER() OVER ({self.order})")
            case Frame.ABOVE if spec.of is None:
                return self.sql.fill(Form.DOUBLE, f"RANK() OVER ({self.order})") + " - 1"
            case Frame.ABOVE:
                return f"{through} - {total} OVER ({self.ties})"
            case Frame.THROUGH | Frame.SO_FAR:
                return through
            case Frame.PEAK:
                return f"MAX({spec.of}) {so_far}"
            case _:
                assert_never(spec.frame)
