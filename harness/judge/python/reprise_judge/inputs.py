"""An input is source text, so that every run builds its own copy and a counterexample can be read."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any


@cache
def _compiled(source: str, mode: str) -> CodeType:
    return compile(source, "<input>", mode)


def after(it: object, *statements: str) -> object:
    """`it` after a history of statements about it. One that raises stays in the history."""
    for statement in statements:
        with suppress(Exception):
            exec(_compiled(statement, "exec"), {**_HELPERS, "it": it})
    return it


def member(collection: Iterable[object], position: int) -> object:
    """The element at a position that wraps around, or 0 if there are none."""
    elements = list(collection)
    return elements[position % len(elements)] if elements else 0


_HELPERS = {"after": after, "member": member, "nan": math.nan, "inf": math.inf}


@dataclass(frozen=True)
class Input:
    imports: str
    sources: tuple[str, ...]
    """An expression for each parameter, which may use the parameters before it."""

    def build(self, names: list[str]) -> dict[str, object]:
        scope: dict[str, Any] = dict(_scope(self.imports))
        for name, source in zip(names, self.sources):
            scope[name] = eval(_compiled(source, "eval"), scope)
        return {name: scope[name] for name in names}

    def show(self, names: list[str]) -> str:
        return "\n".join(f"{name} = {source}" for name, source in zip(names, self.sources))


@cache
def _scope(imports: str) -> dict[str, Any]:
    scope = dict(_HELPERS)
    exec(imports, scope)
    return scope
