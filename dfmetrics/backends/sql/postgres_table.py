"""PostgreSQL raises an error where a result is too small for a float. Other engines give 0."""

from __future__ import annotations

from dfmetrics.backends.sql.warehouse_table import WarehouseTable
from dfmetrics.ir.functions import ln, sqrt, when
from dfmetrics.ir.nodes import Node, Rewrite, rewriter
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import Call, Literal, Term

# A result under 1e-280 is taken for 0. That leaves room to scale it by a count.
_ROOT_OF_LEAST, _LOG_OF_LEAST = 1e-140, -645
_MAY_VANISH = (Op.MUL, Op.SQUARE, Op.EXP, Op.LOG1P, Op.POWER)


class PostgresTable(WarehouseTable):
    rereads = False

    def _lowered(self, terms: list[Term]) -> list[Term]:
        def rule(node: Node) -> Node | None:
            if not isinstance(node, Call) or node.op not in _MAY_VANISH:
                return None
            call = node.with_parts(guarded)
            vanishes = self._vanishes(call)
            return call if vanishes is None else when(vanishes, 0, call)

        guarded: Rewrite = rewriter(rule)
        return list(map(guarded, super()._lowered(terms)))

    def _vanishes(self, call: Call) -> Term | None:
        """A test for underflow that cannot itself underflow. None where there can be none."""
        match call:
            case Call(Op.MUL, (a, b)) if self._may_be_tiny(a) and self._may_be_tiny(b):
                return sqrt(a) * sqrt(b) < _ROOT_OF_LEAST
            case Call(Op.MUL, (Literal(scale), x) | (x, Literal(scale))) if abs(scale) < 1:
                return abs(x) < _ROOT_OF_LEAST**2 if self._may_be_tiny(x) else None
            case Call(Op.SQUARE, (x,)) if self._may_be_tiny(x):
                return abs(x) < _ROOT_OF_LEAST
            case Call(Op.EXP, (x,)):
                return x < _LOG_OF_LEAST
            case Call(Op.LOG1P, (x,)):
                return x < _ROOT_OF_LEAST**2
            case Call(Op.POWER, (base, exponent)):
                return exponent * ln(abs(base)) < _LOG_OF_LEAST
        return None

    def _may_be_tiny(self, factor: Term) -> bool:
        return not (isinstance(factor, Literal) or self.lineage.is_whole(factor))
