"""How users' values and names are written in a chart."""

from __future__ import annotations

import re
from collections.abc import Iterable

_NULL, OVERALL = "(null)", "(overall)"
_WORD_JOINER = "\u2060"
# What every JavaScript object has. Vega takes such a text for the name of one of its signals.
_BUILT_IN = re.compile(
    r"constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf"
    r"|__(proto|(define|lookup)[GS]etter)__"
)


def inert(text: str) -> str:
    """Puts an invisible character after each < that would open a tag, and after a built-in name.

    Altair pastes a chart's JSON into HTML as it is. Changing the text itself also protects a
    notebook's output, and any chart that ours is combined into.
    """
    if _BUILT_IN.fullmatch(text):
        return text + _WORD_JOINER
    return re.sub("<(?=[A-Za-z/!?])", "<" + _WORD_JOINER, text)


def title_of(text: str) -> str:
    # Vega-Lite puts titles into expressions, which a line break would end.
    return inert(" ".join(text.splitlines()))


def text_of(value: object) -> str:
    # pandas turns integers into floats when one is missing.
    return str(value).removesuffix(".0") if isinstance(value, float) else inert(str(value))


def group_name(value: object) -> str:
    if value is None:
        return _NULL
    text = text_of(value)
    # Quotes keep two groups from sharing a label.
    return repr(text) if text in ("", _NULL, OVERALL) or ", " in text else text


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
