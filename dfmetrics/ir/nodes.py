"""Immutable trees, and the generic ways to search and rewrite them.

A node is declared like a frozen dataclass. Equal nodes are one object, so `is` compares them, and
work that two formulas share is found by identity.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from threading import Lock
from typing import Any, ClassVar, Protocol, Self, TypeVar, cast, dataclass_transform
from weakref import WeakValueDictionary

N = TypeVar("N", bound="Node")
_interned: WeakValueDictionary[object, Any] = WeakValueDictionary()
_interning = Lock()


@dataclass_transform(frozen_default=True, eq_default=False)
class Node:
    __match_args__: ClassVar[tuple[str, ...]] = ()
    # The nodes in its fields.
    parts: tuple[Node, ...]
    # The classes of it and of all that is below it, which lets a search skip it.
    node_types: frozenset[type]

    def __init_subclass__(cls) -> None:
        cls.__match_args__ = tuple(cls.__annotations__)  # type: ignore[misc]

    def __new__(cls, *values: Any, **named: Any) -> Self:
        names = cls.__match_args__
        if len(values) < len(names):
            rest = names[len(values) :]
            values += tuple(named.pop(x) if x in named else getattr(cls, x) for x in rest)
        if named:
            raise TypeError(f"{cls.__name__} has no field {named.popitem()[0]}")
        key = (cls, cls._identity(values))
        node: Self | None = _interned.get(key)
        if node is None:
            node = super().__new__(cls)
            parts = tuple(_nodes_in(values))
            node_types = _node_types(cast(type, cls), *[part.node_types for part in parts])
            vars(node).update(zip(names, values, strict=True), parts=parts, node_types=node_types)
            with _interning:
                node = cast(Self, _interned.setdefault(key, node))
        return node

    @classmethod
    def _identity(cls, values: tuple[Any, ...]) -> object:
        return values

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen; use replace()")

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), tuple(self._fields().values())

    def __repr__(self) -> str:
        shown = (
            f"{name}={value!r}"
            for name, value in self._fields().items()
            if value is not getattr(type(self), name, self)
        )
        return f"{type(self).__name__}({', '.join(shown)})"

    def _fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__match_args__}

    def replace(self, **fields: Any) -> Self:
        return type(self)(**self._fields() | fields)

    def simplified(self) -> Node:
        """The simplest node that means the same, given that its parts are simplified."""
        return self

    def with_parts(self, change: Callable[[Any], Node]) -> Self:
        """The same kind of node, with each part changed. It is not simplified."""

        def changed(value: Any) -> Any:
            if type(value) is tuple:
                return tuple([change(x) if isinstance(x, Node) else x for x in value])
            return change(value) if isinstance(value, Node) else value

        if not self.parts:
            return self
        return type(self)(*[changed(getattr(self, name)) for name in self.__match_args__])


def _nodes_in(values: tuple[Any, ...]) -> list[Node]:
    items = [x for value in values for x in (value if type(value) is tuple else (value,))]
    return [item for item in items if isinstance(item, Node)]


@lru_cache(maxsize=4096)
def _node_types(own: type, *below: frozenset[type]) -> frozenset[type]:
    """There are few such sets, so nodes share them."""
    return frozenset([own]).union(*below)


def walk(*roots: Node, stop: Callable[[Node], bool] | None = None) -> Iterator[Node]:
    """Each distinct part of `roots` once, parents first. It does not go below a `stop`."""
    seen: set[Node] = set()
    pending = list(reversed(roots))
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            if not (stop and stop(node)):
                pending.extend(reversed(node.parts))


def outermost(kinds: type[N] | tuple[type[N], ...], *roots: Node) -> list[N]:
    """The parts of `roots` that are of these classes, and lie inside no other such part."""
    wanted = frozenset(kinds if isinstance(kinds, tuple) else [kinds])
    parts = walk(
        *roots, stop=lambda node: type(node) in wanted or wanted.isdisjoint(node.node_types)
    )
    return [part for part in parts if isinstance(part, kinds)]


def everywhere(kind: type[N], *roots: Node) -> list[N]:
    """All the parts of `roots` that are of this class."""
    parts = walk(*roots, stop=lambda node: kind not in node.node_types)
    return [part for part in parts if isinstance(part, kind)]


class Rewrite(Protocol):
    def __call__(self, node: N, /) -> N: ...


def rewriter(rule: Callable[[Any], Node | None]) -> Rewrite:
    """A function that replaces each outermost part for which `rule` gives a node."""
    done: dict[Node, Any] = {}

    def rewrite(node: N) -> N:
        if node not in done:
            new = rule(node)
            if new is None:
                unchanged = all(rewrite(part) is part for part in node.parts)
                new = node if unchanged else node.with_parts(rewrite).simplified()
            done[node] = new
        return cast(N, done[node])

    return rewrite


def substitute(node: N, replacements: Mapping[Any, Node]) -> N:
    return rewriter(replacements.get)(node)
