"""A source file whose functions are compiled one at a time, so that a change costs the same in any size of file."""

from __future__ import annotations

import __future__

import ast
import copy
from bisect import bisect_right
from collections.abc import Iterator
from io import BytesIO
from tokenize import detect_encoding
from types import CodeType
from typing import NamedTuple


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code of the functions and classes inside `code`, at any depth."""
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested(constant)


class _Function(NamedTuple):
    first: int
    last: int
    # The classes around it without their bodies, the innermost first. Private names and `super()` need them.
    classes: list[ast.ClassDef]


def _outermost(node: ast.AST, classes: list[ast.ClassDef]) -> Iterator[_Function]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            first = min([child.lineno, *(decorator.lineno for decorator in child.decorator_list)])
            yield _Function(first, child.end_lineno or first, classes)
        elif isinstance(child, ast.ClassDef):
            head = copy.copy(child)
            head.body = []
            yield from _outermost(child, [head, *classes])
        elif not isinstance(child, ast.expr):
            yield from _outermost(child, classes)


class Source:
    """Each method that compiles may raise `SyntaxError`."""

    def __init__(self, path: str, text: bytes) -> None:
        tree = ast.parse(text, path)
        self._path, self._lines = path, text.split(b"\n")
        self._module: CodeType | None = compile(tree, path, "exec", dont_inherit=True)
        self._flags = self._module.co_flags & __future__.annotations.compiler_flag
        self._encoding = detect_encoding(BytesIO(text).readline)[0]
        self._functions = list(_outermost(tree, []))
        self._firsts = [function.first for function in self._functions]

    def module(self) -> CodeType:
        self._module = self._module or compile(b"\n".join(self._lines), self._path, "exec", dont_inherit=True)
        return self._module

    def function_at(self, line: int) -> int | None:
        """The number of the outermost function that has this line."""
        number = bisect_right(self._firsts, line) - 1
        return number if number >= 0 and line <= self._functions[number].last else None

    def compile_body(self, line: int, body: bytes) -> CodeType:
        """A module of only the function whose body starts on `line`, with other text for that body."""
        first, _, classes = self._functions[bisect_right(self._firsts, line) - 1]
        text = b"\n".join([*self._lines[first - 1 : line - 1], body, b""]).decode(self._encoding)
        is_indented = text[0] in " \t"
        statements = ast.increment_lineno(ast.parse("if 1:\n" * is_indented + text), first - 1 - is_indented).body
        if is_indented and isinstance(statements[0], ast.If):
            statements = statements[0].body
        for head in classes:
            around = copy.copy(head)
            around.body = statements
            statements = [around]
        code: CodeType = compile(ast.Module(statements, []), self._path, "exec", self._flags, dont_inherit=True)
        return code

    def replace_body(self, line: int, body: bytes) -> None:
        """It has as many lines as the one that it replaces."""
        lines = body.split(b"\n")
        self._lines[line - 1 : line - 1 + len(lines)] = lines
        self._module = None
