"""Variants of source files: imported in place of the files, or swapped into live functions."""

from __future__ import annotations

import gc
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from os.path import basename, dirname, realpath
from types import CodeType, FunctionType
from typing import NamedTuple

from reprise_source import Source, nested

# The targets, by their real paths.
sources: dict[str, Source] = {}


class Patch(NamedTuple):
    """New text for the body of an outermost function, which starts on `line`."""

    path: str
    line: int
    text: bytes


def install() -> None:
    """Makes an import of a target run its variant."""
    get_code = SourceFileLoader.get_code

    def get_variant(loader: SourceFileLoader, fullname: str) -> CodeType | None:
        source = sources.get(realpath(loader.path))
        return source.module() if source else get_code(loader, fullname)

    SourceFileLoader.get_code = get_variant  # type: ignore[method-assign,assignment]


def forget_early_imports() -> None:
    """If pytest itself has imported a target, all libraries must be imported again, to get its variant."""
    files = {name: getattr(module, "__file__", None) or "" for name, module in list(sys.modules.items())}
    names = set(map(basename, sources))
    if not any(basename(file) in names and realpath(file) in sources for file in files.values()):
        return
    for name, file in files.items():
        is_standard = not file or (file.startswith(dirname(os.__file__)) and "-packages" not in file)
        if not is_standard and name not in ("__main__", __name__, "reprise_probe", "reprise_source"):
            del sys.modules[name]


def _places(code: CodeType) -> Iterator[tuple[tuple[int, str, int], CodeType]]:
    """The functions in some code. A function has the same place in every variant."""
    seen: Counter[tuple[int, str]] = Counter()
    for inner in nested(code):
        line = inner.co_firstlineno, inner.co_name
        seen[line] += 1
        yield (*line, seen[line]), inner


class LiveFunctions:
    """The functions of the targets that exist in this process."""

    def __init__(self) -> None:
        owners = {
            id(code): ((path, source.function_at(code.co_firstlineno)), place)
            for path, source in sources.items()
            for place, code in _places(source.module())
        }
        # By the outermost function that they are, or are part of.
        self._functions = defaultdict(list)
        self._unswapped: dict[tuple[str, int | None], CodeType] = {}
        for value in gc.get_objects():
            if type(value) is FunctionType and id(value.__code__) in owners:
                owner, place = owners[id(value.__code__)]
                self._functions[owner].append((value, place))

    def swap(self, patches: list[Patch]) -> bool:
        """Gives each its new code, unless one is gone or would need another closure."""
        for path, line, text in patches:
            self._unswapped[path, sources[path].function_at(line)] = sources[path].compile_body(line, text)
            sources[path].replace_body(line, text)
        swaps = []
        for owner, code in self._unswapped.items():
            codes = dict(_places(code))
            for function, place in self._functions[owner]:
                if place not in codes or codes[place].co_freevars != function.__code__.co_freevars:
                    return False
                swaps.append((function, codes[place]))
        for function, code in swaps:
            function.__code__ = code
        self._unswapped.clear()
        return True
