"""What makes a function a pass: it has a plain counterpart, and can be switched off."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")
# Whatever remembers a plan must remember this with it.
SWITCHED_OFF: ContextVar[frozenset[str]] = ContextVar("switched_off", default=frozenset())


@dataclass(frozen=True)
class Pass(Generic[P, R]):
    name: str
    fast: Callable[P, R]
    plain: Callable[..., Any]

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        run: Callable[P, R] = self.plain if self.name in SWITCHED_OFF.get() else self.fast
        return run(*args, **kwargs)


def rewriting(fast: Callable[P, R]) -> Pass[P, R]:
    """A pass that gives a cheaper form of its first argument."""
    return Pass(fast.__name__, fast, lambda first, *_: first)


def finding(fast: Callable[P, R | None]) -> Pass[P, R | None]:
    """A pass that finds what lets a back end take a faster way, or else None."""
    return Pass(fast.__name__, fast, lambda *_: None)


@contextmanager
def switched_off(passes: Iterable[Pass[..., Any]]) -> Iterator[None]:
    token = SWITCHED_OFF.set(frozenset(each.name for each in passes))
    try:
        yield
    finally:
        SWITCHED_OFF.reset(token)
