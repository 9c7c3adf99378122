"""The bins in which a summary counts scores, and the bound on what binning changes."""

from __future__ import annotations

from dfmetrics.ir.functions import floor, greatest, ln, present, when
from dfmetrics.ir.nodes import Node, Rewrite, everywhere, rewriter, substitute
from dfmetrics.ir.stages import ROUNDING, Aggregate, Order, Reducer, Span, Window
from dfmetrics.ir.terms import Term

# Summaries store bins, so none of this may change within a format.
BINS_PER_LOGIT = 512
_LARGEST_LOGIT = 32


def score_bin(score: Term) -> Term:
    """It rises with the score. Probabilities are binned by their logits, and the rest as logits."""
    is_probability = (score > 0) & (score < 1)
    x = when(is_probability, ln(score / (1 - score)), score)
    # Further out, a bin is a constant share of the score.
    far = _LARGEST_LOGIT + 4 * ln(abs(x) / _LARGEST_LOGIT)
    squeezed = when(abs(x) <= _LARGEST_LOGIT, x, when(x < 0, -far, far))
    return floor(BINS_PER_LOGIT * (squeezed + when(is_probability, 64, when(score > 0, 128, 0))))


def error_bound(value: Term, key: Term, positive: Term, lowest: Term, highest: Term) -> Term:
    """How far `value`, over cells in the order of `key`, can be from that of the scores themselves.

    It lies between the value with every positive at the highest score of its cell and every
    negative at the lowest, and the value with the reverse.
    """
    best = substitute(value, {key: when(positive, highest, lowest)})
    worst = substitute(value, {key: when(positive, lowest, highest)})
    worst = _from_first_row(worst, lowest < highest)
    return when(present(value), greatest(abs(worst - value), abs(best - value)) + ROUNDING)


def _from_first_row(value: Term, is_spread: Term) -> Term:
    """A tie gives each row the precision at its end. Rows that do not tie may have less."""

    def before_cell(node: Node) -> Node | None:
        if isinstance(node, Window) and node.span is Span.THROUGH:
            return node - when(is_spread, node.order.share(node.of), 0)
        return None

    def rule(node: Node) -> Node | None:
        if not (isinstance(node, Aggregate) and isinstance(node.over, Order)):
            return None
        reads_start = any(each.span is Span.ABOVE for each in everywhere(Window, node.value))
        if node.how is not Reducer.SUM or reads_start:
            return node
        return node.replace(value=earlier(node.value))

    earlier: Rewrite = rewriter(before_cell)
    return rewriter(rule)(value)
