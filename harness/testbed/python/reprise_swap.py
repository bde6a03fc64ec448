"""Swaps a variant of one test into the functions that a pytest session has collected."""

from __future__ import annotations

import __future__

import ast
import gc
import os
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import pytest
from _pytest.assertion import rewrite

from reprise_source import nested


class Swapper:
    """Compiles the test alone, since rewriting the assertions of a whole file is slow."""

    def __init__(self, config: pytest.Config, test: dict[str, Any]) -> None:
        self._config = config
        self._test = test
        # The variant's code, and how many lines longer than the loaded file its file is.
        self._swapped: set[CodeType] = set()
        self._growth = 0
        path = Path(os.environ["REPRISE_COPY"], test["file"])
        self._length = path.read_bytes().count(b"\n")
        functions = [
            value
            for value in gc.get_objects()
            if type(value) is FunctionType
            and value.__code__.co_name == test["function"]
            and value.__code__.co_firstlineno <= test["lines"][0]
            and Path(value.__code__.co_filename).resolve() == path
        ]
        self._code = max((function.__code__ for function in functions), key=lambda code: code.co_firstlineno)
        self._functions = [function for function in functions if function.__code__ is self._code]

    def swap(self, text: bytes) -> str | None:
        """Returns why the text cannot be run, if so."""
        self._growth = text.count(b"\n") - self._length
        first, last = self._test["lines"]
        source = "\n".join(decode_source(text).split("\n")[first - 1 : last + self._growth]) + "\n"
        # Private names are mangled with the name of the class.
        owner = ["Test", *self._functions[0].__qualname__.split(".")][-2]
        source = ("\n" * (first - 2) + f"class {owner}:\n" if source[0].isspace() else "\n" * (first - 1)) + source
        try:
            tree = ast.parse(source)
            if self._code.co_freevars:
                # The function keeps its cell for `super()`, so each variant must use that.
                test = next(node for node in ast.walk(tree) if hasattr(node, "returns"))
                vars(test)["body"] += ast.increment_lineno(ast.parse("__class__"), last + self._growth).body
            if "@pytest_ar" in self._functions[0].__globals__:
                rewrite.rewrite_asserts(tree, source.encode(), self._code.co_filename, self._config)
            flags = self._code.co_flags & __future__.annotations.compiler_flag
            module = compile(tree, self._code.co_filename, "exec", flags, dont_inherit=True)
        except SyntaxError as error:
            return str(error)
        code = next(code for code in nested(module) if code.co_name == self._test["function"])
        self._swapped.update([code], nested(code))
        for function in self._functions:
            function.__code__ = code
        return None

    def moved(self, file: str, code: CodeType, line: int) -> int:
        """Where a line of some code stands in the variant."""
        is_below = file == self._test["file"] and code not in self._swapped and line > self._test["lines"][1]
        return line + self._growth if is_below else line
