"""What a query's columns were computed from, which tells things about them that a name does not."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from dfmetrics.ir.datatypes import FLOAT, INTEGERS, DataType
from dfmetrics.ir.operations import Op
from dfmetrics.ir.stages import Aggregate, Reducer
from dfmetrics.ir.terms import NULL, Call, Column, Literal, Term, type_of

_KEEP_WHOLE = (Op.ADD, Op.SUB, Op.MUL, Op.NEG, Op.ABS, Op.SQUARE, Op.LEAST, Op.GREATEST)


class Lineage:
    def __init__(self) -> None:
        # The type of each column that is read from the user's table. None if it is not known.
        self.inputs: dict[str, DataType | None] = {}
        # A column of stacked steps has a term in each.
        self._terms: defaultdict[str, list[Term]] = defaultdict(list)

    def define(self, terms: Mapping[str, Term]) -> None:
        for name, term in terms.items():
            self._terms[name].append(term)

    def origins(self, term: Term) -> list[Term]:
        """The inputs, constants and computations whose value a term passes on as it is."""
        seen, found, pending = {NULL}, [], [term]
        while pending:
            if (part := pending.pop()) in seen:
                continue
            seen.add(part)
            match part:
                case Column(name) if name in self._terms and name not in self.inputs:
                    pending += self._terms[name]
                case Call(Op.WHEN | Op.COALESCE, (*_, first, second)):
                    pending += [second, first]
                case Aggregate(Reducer.MIN | Reducer.MAX):
                    pending.append(part.value)
                case _:
                    found.append(part)
        return found

    def is_untyped_input(self, name: str) -> bool:
        """Whether a column holds the user's own values, of a type that only the engine knows."""
        columns = [each for each in self.origins(Column(name)) if isinstance(each, Column)]
        return any(self.inputs.get(column.name, FLOAT) is None for column in columns)

    def type_of(self, name: str) -> DataType | None:
        for origin in self.origins(Column(name)):
            if isinstance(origin, Column) and origin.name in self.inputs:
                return self.inputs[origin.name]
            if dtype := type_of(origin):
                return dtype
        return FLOAT

    def is_whole(self, term: Term) -> bool:
        """Whether a number is sure to have no fraction, as a count or a rank is."""
        seen, pending = set[Term](), self.origins(term)
        while pending:
            if (part := pending.pop()) in seen:
                continue
            seen.add(part)
            match part:
                case Literal(value) if value % 1 == 0:
                    pass
                case Call(Op.INDICATOR | Op.FLOOR | Op.POSITION):
                    pass
                case Call(Op.NUMBER, (Column(dtype=DataType(kind)),)) if kind in INTEGERS:
                    pass
                case Call(op, operands) if op in _KEEP_WHOLE:
                    pending += [origin for each in operands for origin in self.origins(each)]
                case Aggregate(Reducer.SUM):
                    pending += self.origins(part.value)
                case _:
                    return False
        return True
