"""The key of a body. A known equivalence counts as found if a correct result has its key."""

from __future__ import annotations

import ast
from types import ModuleType

from .uses import HANDED_ON, Use, look_up, uses

# What Python turns to when a class lacks a special method.
_FALLBACKS = {"__bool__": "__len__", "__reversed__": "__getitem__", "__contains__": "__iter__", "__copy__": "copy"}


def key_of(subject: type | ModuleType, body: str) -> list[str]:
    """The subject's members that the body uses; if there are none, all its functions, methods and operators."""
    try:
        tree = ast.parse(body)
    except (SyntaxError, ValueError):
        return []
    used = uses(tree)
    own = _functions(subject, used) if isinstance(subject, ModuleType) else _members(subject, used, _receivers(tree))
    return sorted(own or {use.name for use in used if not use.implied})


def _functions(module: ModuleType, used: list[Use]) -> set[str]:
    """By identity, since a package often gives a function a second path."""
    public = sorted(getattr(module, "__all__", None) or (name for name in vars(module) if not name.startswith("_")))
    called = [look_up(use.callee) for use in used if use.callee]
    names = (next((name for name in public if getattr(module, name, None) is f), None) for f in called)
    return {name for name in names if name}


def _receivers(tree: ast.AST) -> set[str]:
    names = {"self"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Name) and node.value.id in names:
            names.update(target.id for target in node.targets if isinstance(target, ast.Name))
    return names


def _members(kind: type, used: list[Use], receivers: set[str]) -> set[str]:
    names = (_member(kind, use.name) for use in used if isinstance(use.on, ast.Name) and use.on.id in receivers)
    return {name for name in names if name}


def _member(kind: type, name: str) -> str | None:
    if name == HANDED_ON:
        # A collection is handed on for its elements, and a text as a whole.
        return "__iter__" if hasattr(kind, "__iter__") and not issubclass(kind, (str, bytes)) else None
    if name == "__class__":
        return None
    if not name.startswith("__"):
        return name
    # A reflected or in-place operator falls back on the plain one.
    plain = f"__{name[3:]}" if name[2:3] in ("r", "i") else name
    return next((choice for choice in (name, _FALLBACKS.get(name, plain)) if hasattr(kind, choice)), None)
