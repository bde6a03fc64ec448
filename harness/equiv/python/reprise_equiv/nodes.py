"""Scenarios as trees of source code, which can be changed part by part."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

#: In a form, it stands for any number of parts.
MANY = "..."
EMPTY = {"(...,)": "()", "{...,}": "set()"}


class Node(NamedTuple):
    """An expression or a statement. `kind` says what may take its place."""

    kind: str
    form: str
    parts: tuple[Node, ...] = ()
    is_display: bool = False

    def source(self) -> str:
        if self.is_display:
            items = ", ".join([part.source() for part in self.parts])
            return EMPTY[self.form] if not items and self.form in EMPTY else self.form.replace(MANY, items)
        return self.form.format(*[f"({part.source()})" for part in self.parts]) if self.parts else self.form

    def places(self, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Node]]:
        yield path, self
        for index, part in enumerate(self.parts):
            yield from part.places((*path, index))

    def replaced(self, path: tuple[int, ...], new: Node) -> Node:
        if not path:
            return new
        parts = list(self.parts)
        parts[path[0]] = parts[path[0]].replaced(path[1:], new)
        return self._replace(parts=tuple(parts))


def literal(kind: str, value: object) -> Node:
    is_odd = isinstance(value, float) and value - value != 0
    return Node(kind, f"float('{value}')" if is_odd else ascii(value))


def name(text: str) -> Node:
    return Node("name", text)


class Scenario(NamedTuple):
    """The inputs, the calls on the first before the others are made, and the calls after the target."""

    flavour: str
    inputs: tuple[Node, ...]
    history: tuple[Node, ...] = ()
    afterwards: tuple[Node, ...] = ()

    def lines(self, names: list[str]) -> list[str]:
        made = [f"{name} = {node.source()}" for name, node in zip(names, self.inputs)]
        return [*made[:1], *(call.source() for call in self.history), *made[1:]]

    def tree(self) -> Node:
        groups = [("inputs", self.inputs), ("history", self.history), ("afterwards", self.afterwards)]
        return Node("scenario", "", tuple(Node(kind, "", parts, kind != "inputs") for kind, parts in groups))

    def with_tree(self, tree: Node) -> Scenario:
        return Scenario(self.flavour, *(group.parts for group in tree.parts))


class Scope:
    """The modules that source code may name."""

    def __init__(self) -> None:
        self._modules: list[str] = []
        self._globals: dict[str, object] = {}
        for module in ("copy", "decimal", "fractions", "itertools", "math", "operator", "os", "pathlib"):
            self.add(module)

    def add(self, module: str) -> None:
        if module != "builtins" and module not in self._modules:
            exec(f"import {module}", self._globals)
            self._modules.append(module)

    def function(self, parameters: list[str], lines: list[str]) -> Callable[..., object]:
        return define(parameters, "\n".join(lines), self._globals)

    def imports(self, source: str) -> list[str]:
        used = [it for it in self._modules if re.search(rf"(?<![\w.]){re.escape(it)}\.\w", source)]
        return [f"import {module}" for module in sorted(used)]


def define(parameters: list[str], body: str, scope: dict[str, object]) -> Callable[..., object]:
    found: dict[str, Callable[..., object]] = {}
    exec(f"def run({', '.join(parameters)}):\n " + body.replace("\n", "\n "), scope, found)
    return found["run"]


def tidy(source: str) -> str:
    """Without needless parentheses."""
    return ast.unparse(ast.parse(source))
