"""What can be seen of objects from outside, as text. Written by Reprise, whose oracles compare with it."""

from __future__ import annotations

import functools
import inspect
import itertools
import re
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import cast

SCALARS = frozenset([type(None), bool, int, float, complex, str, bytes])
MOST_ITEMS = 200
MOST_DEPTH = 6
#: Attributes are read of objects down to this depth. Below it, how they print must do.
ATTRIBUTE_DEPTH = 1
ADDRESS = re.compile(r" (?:at )?0x[0-9a-f]{6,}")
NAMED = (type, types.FunctionType, types.BuiltinFunctionType, types.ModuleType)


@functools.cache
def _properties(kind: type) -> list[str]:
    public = [name for name in dir(kind) if not name.startswith("_")]
    found = {name: inspect.getattr_static(kind, name, None) for name in public}
    return [
        name
        for name, member in found.items()
        if inspect.isdatadescriptor(member) or isinstance(member, functools.cached_property)
    ]


def is_mutable(value: object) -> bool:
    """Whether it matters which of two equal objects this is."""
    own_hash: object = type(value).__hash__
    return value is not None and (own_hash is None or own_hash is object.__hash__) and not isinstance(value, NAMED)


class Snapshot:
    """Shows objects one after another. A mutable one that it has met before is shown by its number."""

    def __init__(self) -> None:
        self._met: dict[int, tuple[int, object]] = {}

    def of(self, value: object, depth: int = 0) -> str:
        kind = type(value)
        if kind in SCALARS:
            return hex(value) if type(value) is int and value.bit_length() > 4000 else repr(value)
        if isinstance(value, NAMED):
            return value.__name__
        if depth > MOST_DEPTH:
            return "..."
        if is_mutable(value):
            if id(value) in self._met:
                return f"<the same as object {self._met[id(value)][0]}>"
            self._met[id(value)] = (len(self._met) + 1, value)
        if isinstance(value, Iterator):
            return f"iter([{self._items(value, depth)}])"
        if isinstance(value, (set, frozenset)):
            shown = sorted(Snapshot().of(item, depth + 1) for item in value)
            return f"{kind.__name__}({{{', '.join(shown)}}})"
        if type(value) is list:
            return f"[{self._items(value, depth)}]"
        if type(value) is tuple:
            return f"({self._items(value, depth)})"
        if type(value) is dict:
            return f"dict([{self._items(value.items(), depth)}])"
        return self._object(value, depth)

    def _items(self, items: Iterable[object], depth: int) -> str:
        shown = []
        try:
            for item in itertools.islice(items, MOST_ITEMS):
                shown.append(self.of(item, depth + 1))
        except Exception as error:
            shown.append(f"<raises {type(error).__name__}>")
        return ", ".join(shown)

    def _object(self, value: object, depth: int) -> str:
        kind, parts = type(value), []
        prints = getattr(kind, "__repr__", None) is not object.__repr__
        head = ADDRESS.sub("", _attempt(lambda: repr(value))) if prints else kind.__name__
        if depth <= ATTRIBUTE_DEPTH:
            own = getattr(value, "__dict__", {})
            names = [*_properties(cast(type, kind)), *(name for name in own if not name.startswith("_"))]
            if isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
                parts.append(_attempt(lambda: self._contents(value, depth)))
            elif not names and not prints:
                names = list(own)
            for name in sorted(set(names)):
                parts.append(f"{name}={_attempt(functools.partial(self._attribute, value, name, depth))}")
        is_plain = not parts and kind.__name__ in head
        return head if is_plain else f"{head} <{' '.join([kind.__name__, *parts])}>"

    def _contents(self, value: Iterable[object], depth: int) -> str:
        # To read a cache by its keys may change their order.
        if isinstance(value, Mapping):
            return self._items(((key, value[key]) for key in list(value)), depth)
        return self._items(value, depth + 1)

    def _attribute(self, value: object, name: str, depth: int) -> str:
        return self.of(getattr(value, name), depth + ATTRIBUTE_DEPTH + 1)


def _attempt(read: Callable[[], str]) -> str:
    try:
        return read()
    except Exception as error:
        return f"<raises {type(error).__name__}>"


def outcome(scenario: Callable[[], Sequence[object]], call: Callable[..., object]) -> list[str]:
    """The inputs after a call and its result, or the class of what it raises."""
    inputs = scenario()
    try:
        result = call(*inputs)
    except Exception as error:
        return [f"raises {type(error).__name__}"]
    snapshot = Snapshot()
    return [snapshot.of(value) for value in [*inputs, result]]
