"""Terms in the two conversions that take a column of any type: to a number and to text.

This is done before a step is printed, so that each conversion is named and spelt once.
"""

from __future__ import annotations

from dfmetrics.backends.sql.printer import Printer
from dfmetrics.backends.sql.templates import Form
from dfmetrics.ir import labels
from dfmetrics.ir.analysis import is_type_test
from dfmetrics.ir.functions import between, text, when
from dfmetrics.ir.nodes import Node, Rewrite, rewriter
from dfmetrics.ir.operations import Op
from dfmetrics.ir.terms import Call, Column, Literal, Option, Term, Use, type_of


def portable(sql: Printer) -> Rewrite:
    def rule(node: Node) -> Node | None:
        match node:
            case Use():
                return rewrite(_as_text(node))
            case Call(op) if is_type_test(node) and not sql.dialect.has(op):
                return Literal(sql.dialect.template(op) == "TRUE")
            case Call(Op.IS_ONE, (x,)):
                return rewrite(x.apply(Op.NUMBER).eq(1))
            case Call(Op.NOT_BIT, (x,)):
                return rewrite(~between(x.apply(Op.NUMBER), 0, 1))
            case Call(Op.TEXT, (Call(Op.WHOLE, (Column(dtype=None) as x,)),)):
                # A decimal may have more digits than a double.
                is_decimal = Option(sql.fill(Form.IS_DECIMAL, x.name))
                rounded = text(x.apply(Op.NUMBER).apply(Op.WHOLE))
                return when(is_decimal, text(x).apply(Op.PLAIN_TEXT), rounded)
            case Call(Op.WHOLE, (x,)) if type_of(x) is None:
                return rewrite(x.apply(Op.NUMBER).apply(Op.WHOLE))
        return None

    rewrite: Rewrite = rewriter(rule)
    return rewrite


def _as_text(term: Use) -> Term:
    """Labels of unknown types are compared as text, which holds any integer exactly."""
    match term:
        case Use(labels.same, (a, b)):
            return labels.text_key(a, b).eq(labels.text_key(b, a))
        case Use(labels.position, (x, Literal(items))):
            own = labels.text_key(x, Literal(items[0]))
            as_written = Literal(tuple(_value(text(Literal(each))) for each in items))
            plain = Literal(tuple(_value(labels.spelling(Literal(each))) for each in items))
            both_text = labels.is_text(x) & labels.is_text(Literal(items[0]))
            return when(
                both_text, own.apply(Op.POSITION, as_written), own.apply(Op.POSITION, plain)
            )
    return term.expanded()


def _value(term: Term) -> object:
    assert isinstance(term, Literal)
    return term.value
