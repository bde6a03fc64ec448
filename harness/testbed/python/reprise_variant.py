"""Variants of source files: imported in place of the files, or swapped into live functions."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from os.path import realpath
from types import CodeType, FunctionType

# The code of each target, by its real path.
modules: dict[str, CodeType] = {}


def install() -> None:
    """Makes an import of a target run its variant."""
    get_code = SourceFileLoader.get_code

    def get_variant(loader: SourceFileLoader, fullname: str) -> CodeType | None:
        return modules.get(realpath(loader.path)) or get_code(loader, fullname)

    SourceFileLoader.get_code = get_variant  # type: ignore[method-assign,assignment]


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code of the functions and classes inside `code`, at any depth."""
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested(constant)


def _by_place() -> dict[tuple[str, int, str, int], CodeType]:
    """The code of every function. A function has the same place in every variant."""
    codes = {}
    seen: Counter[tuple[str, int, str]] = Counter()
    for path, module in modules.items():
        for code in nested(module):
            line = path, code.co_firstlineno, code.co_name
            seen[line] += 1
            codes[(*line, seen[line])] = code
    return codes


class LiveFunctions:
    """The functions of the targets that exist in this process."""

    def __init__(self) -> None:
        places = {id(code): place for place, code in _by_place().items()}
        functions = (value for value in gc.get_objects() if type(value) is FunctionType)
        self._functions = [(f, places[id(f.__code__)]) for f in functions if id(f.__code__) in places]

    def swap(self) -> bool:
        """Gives each its code from `modules`, unless one would need another closure."""
        codes = _by_place()
        for function, place in self._functions:
            if place not in codes or codes[place].co_freevars != function.__code__.co_freevars:
                return False
        for function, place in self._functions:
            function.__code__ = codes[place]
        return True
