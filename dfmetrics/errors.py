"""Errors that every layer words alike."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable

# Control characters, line separators and the marks that reverse the direction of text.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """A user's text on one line, with whatever a terminal or a browser would obey spelt out."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def unknown(kind: str, name: object, known: Iterable[str]) -> ValueError:
    """An error for a misspelt name, with the nearest right one."""
    names = {each.lower(): each for each in known}
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    listed = ", ".join(list(names.values())[:20]) + (", ..." if len(names) > 20 else "")
    remedy = f"did you mean {names[nearest[0]]!r}?" if nearest else f"choose from {listed}"
    return ValueError(f"dfmetrics: unknown {kind} {name!r}; {remedy}")


def misuse_in(error: BaseException) -> str | None:
    """Our own message inside an engine's error, if the error is one that we raised."""
    first_line = str(error).partition("\n")[0]
    found = re.search(r'dfmetrics: .*?(?=", "dfmetrics|", …|"]$|$)', first_line)
    return found[0] if found else None
