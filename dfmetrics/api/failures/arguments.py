"""The arguments of `evaluate` that have no meaning here."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

OVER_TIME = dict.fromkeys(("time", "every", "window"), "keep one period with where")


def refuse_arguments(call: str, request: Mapping[str, Any], remedies: Mapping[str, str]) -> None:
    for name, remedy in remedies.items():
        if request.get(name) is not None and request[name] is not False:
            raise ValueError(f"dfmetrics: {call} takes no {name}; {remedy}")
