"""Writes down what can be publicly observed of values, as text that is equal where they count as the same."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

_ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes, range})
MOST_ELEMENTS = 5000
DEEPEST = 12


@cache
def _properties(kind: Any) -> list[str]:
    public = (name for name in dir(kind) if not name.startswith("_"))
    return [name for name in public if inspect.isdatadescriptor(inspect.getattr_static(kind, name, None))]


def is_mutable(value: object) -> bool:
    return type(value).__hash__ is None


class Portrait:
    """One look at some values. It uses up iterators, and writes a mutable object that it meets again as its label."""

    def __init__(self, roots: Mapping[str, object]) -> None:
        # The objects are kept beside their labels, so that no id is used twice.
        self._labels = {id(value): (name, value) for name, value in reversed(list(roots.items())) if is_mutable(value)}

    def of_root(self, value: object) -> str:
        """The state of the receiver or an argument, which `of` gives only by name."""
        return self._state(value, 0) if is_mutable(value) else self.of(value)

    def of(self, value: object, depth: int = 0) -> str:
        if type(value) in _ATOMS:
            return repr(value)
        if not is_mutable(value):
            return self._state(value, depth)
        if id(value) in self._labels:
            return f"<{self._labels[id(value)][0]} itself>"
        label = f"#{len(self._labels)}"
        self._labels[id(value)] = (label, value)
        return f"{label} {self._state(value, depth)}"

    def _state(self, value: object, depth: int) -> str:
        kind = type(value)
        name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
        if depth > DEEPEST:
            return name
        if isinstance(value, Iterator):
            return f"iterator({self._drain(value, depth)})"
        if isinstance(value, (set, frozenset)):
            return f"{name}({', '.join(sorted(self.of(element, depth + 1) for element in value))})"
        if isinstance(value, Mapping):
            items = list(value.items())
            contents = f"{self._row((k for k, _ in items), depth)} to {self._row((v for _, v in items), depth)}"
        elif isinstance(value, Collection):
            contents = self._row(value, depth)
        elif kind.__repr__ is not object.__repr__:
            return f"{name} {value!r}"
        else:
            contents = ""
        return f"{name}({contents}{self._attributes(value, depth)})"

    def _row(self, values: Iterable[object], depth: int) -> str:
        elements = list(islice(values, MOST_ELEMENTS))
        if _ATOMS.issuperset(map(type, elements)):
            return repr(elements)
        return f"[{', '.join([self.of(element, depth + 1) for element in elements])}]"

    def _drain(self, iterator: Iterator[object], depth: int) -> str:
        elements: list[object] = []
        ending = ""
        try:
            elements.extend(islice(iterator, MOST_ELEMENTS))
        except Exception as error:
            ending = f", then {type(error).__name__}"
        return self._row(elements, depth) + ending

    def _attributes(self, value: object, depth: int) -> str:
        kind: Any = type(value)
        fields = sorted(name for name in getattr(value, "__dict__", ()) if not name.startswith("_"))
        found = ((name, getattr(value, name, None)) for name in _properties(kind) + fields)
        return "".join(f", {name}={self.of(held, depth + 1)}" for name, held in found if not callable(held))
