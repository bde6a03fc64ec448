"""Turns a subject's method, a body and a condition into functions of the same parameters."""

from __future__ import annotations

import ast
import pkgutil
import sys
from types import ModuleType
from typing import Any, Callable

Function = Callable[..., object]


def resolve(path: str) -> Any:
    return pkgutil.resolve_name(path)


class Method:
    def __init__(self, subject: str, signature: str) -> None:
        self.subject = resolve(subject)
        self.package = subject.partition(".")[0]
        self.name, _, rest = signature.partition("(")
        self.has_receiver = not isinstance(self.subject, ModuleType)
        parameters = rest.rstrip(")").replace(",", " ").split()
        self.names = ["self", *parameters] if self.has_receiver else parameters

    def call(self, *values: object) -> object:
        owner, arguments = (values[0], values[1:]) if self.has_receiver else (self.subject, values)
        return getattr(owner, self.name)(*arguments)

    def body(self, text: str) -> Function:
        return self._define(ast.parse(text).body or [ast.Pass()], {})

    def condition(self, text: str) -> Function:
        """An expression cannot import, so it is given the subject's package."""
        expression = ast.parse(text.strip(), mode="eval").body
        return self._define([ast.Return(expression)], {self.package: sys.modules[self.package]})

    def _define(self, statements: list[ast.stmt], scope: dict[str, Any]) -> Function:
        module = ast.parse(f"def claimed({', '.join(self.names)}): pass")
        definition = module.body[0]
        assert isinstance(definition, ast.FunctionDef)
        definition.body = statements
        exec(compile(ast.fix_missing_locations(module), "<claim>", "exec"), scope)
        function: Function = scope["claimed"]
        return function
