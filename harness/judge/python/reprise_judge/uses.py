"""Reads from a body's syntax what it uses, and on what. Operators and built-ins are read as special methods."""

from __future__ import annotations

import ast
import operator
import sys
from collections.abc import Iterator
from dataclasses import dataclass

_OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv", ast.Mod: "mod",
    ast.Pow: "pow", ast.MatMult: "matmul", ast.LShift: "lshift", ast.RShift: "rshift", ast.BitAnd: "and",
    ast.BitOr: "or", ast.BitXor: "xor", ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert", ast.Not: "bool",
    ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge",
    ast.Load: "getitem", ast.Store: "setitem", ast.Del: "delitem",
}  # fmt: skip
_MIRRORED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le", "eq": "eq", "ne": "ne"}
_SPECIAL_FUNCTIONS = {
    "builtins": "len iter next reversed abs bool int float complex str bytes repr hash format round divmod pow".split(),
    "math": ["floor", "ceil", "trunc"],
    "copy": ["copy", "deepcopy"],
}
_ITERATING = "list tuple set frozenset dict sorted sum min max any all enumerate zip map filter".split()

HANDED_ON = "handed on"
"""The name of a use as an argument of a function about which nothing is known."""


@dataclass(frozen=True)
class Use:
    name: str
    on: ast.AST | None = None
    callee: str | None = None
    """The dotted path of a function that is called or passed on."""
    implied: bool = False
    """The body does not spell it: the other side of an operator, or iteration by a function that is handed a value."""


def uses(tree: ast.AST) -> list[Use]:
    imported = _imported(tree)
    return [use for node in ast.walk(tree) for use in _uses(node, imported)]


def look_up(path: str) -> object:
    """What a dotted path names among the modules that are loaded already, or None."""
    first, *rest = path.split(".")
    found: object = sys.modules.get(first)
    for name in rest:
        found = getattr(found, name, None)
    return found


def _imported(tree: ast.AST) -> dict[str, str]:
    paths = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                paths[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            paths.update({alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names})
    return paths


def _path(node: ast.AST, imported: dict[str, str]) -> str | None:
    if isinstance(node, ast.Name):
        return imported.get(node.id) or (f"builtins.{node.id}" if look_up(f"builtins.{node.id}") else None)
    if isinstance(node, ast.Attribute):
        owner = _path(node.value, imported)
        return owner and f"{owner}.{node.attr}"
    return None


def _uses(node: ast.AST, imported: dict[str, str]) -> Iterator[Use]:
    if isinstance(node, (ast.Name, ast.Attribute)):
        path = _path(node, imported)
        if path and callable(look_up(path)):
            yield Use(_special(path) or path.rpartition(".")[2], callee=path)
        elif not path and isinstance(node, ast.Attribute):
            yield Use(node.attr, node.value)
    elif isinstance(node, ast.Call):
        yield from _call(node, _path(node.func, imported))
    elif isinstance(node, ast.Subscript):
        yield Use(f"__{_OPERATORS[type(node.ctx)]}__", node.value)
    elif isinstance(node, ast.UnaryOp) and not isinstance(node.operand, ast.Constant):
        yield Use(f"__{_OPERATORS[type(node.op)]}__", node.operand)
    elif isinstance(node, ast.BinOp):
        yield from _binary(_OPERATORS[type(node.op)], node.left, node.right)
    elif isinstance(node, ast.AugAssign):
        yield Use(f"__i{_OPERATORS[type(node.op)]}__", node.target)
        if isinstance(node.target, ast.Subscript):
            yield Use("__getitem__", node.target.value)
    elif isinstance(node, ast.Compare):
        for left, comparison, right in zip([node.left, *node.comparators], node.ops, node.comparators):
            if isinstance(comparison, (ast.In, ast.NotIn)):
                yield Use("__contains__", right)
            elif isinstance(comparison, (ast.Is, ast.IsNot)):
                yield Use("is")
            else:
                yield from _binary(_OPERATORS[type(comparison)], left, right)
    elif isinstance(node, ast.BoolOp):
        yield from (Use("__bool__", value) for value in node.values[:-1])
    elif isinstance(node, (ast.If, ast.IfExp, ast.While)):
        yield Use("__bool__", node.test)
    elif isinstance(node, ast.Starred):
        yield Use("__iter__", node.value)
    elif isinstance(node, (ast.For, ast.comprehension)):
        yield Use("__iter__", node.iter)
    elif isinstance(node, ast.Dict):
        yield from (Use("__iter__", value) for key, value in zip(node.keys, node.values) if key is None)
    elif isinstance(node, ast.Assign) and isinstance(node.targets[0], (ast.Tuple, ast.List)):
        yield Use("__iter__", node.value, implied=True)


def _binary(name: str, left: ast.AST, right: ast.AST) -> Iterator[Use]:
    yield Use(f"__{name}__", left)
    if ast.dump(left) != ast.dump(right):
        yield Use(f"__{_MIRRORED.get(name, 'r' + name)}__", right, implied=True)


def _special(path: str) -> str | None:
    module, _, name = path.rpartition(".")
    if module == "operator":
        name = {"truth": "bool", "not_": "bool", "concat": "add", "iconcat": "iadd"}.get(name, name).strip("_")
        return f"__{name}__" if name == "bool" or hasattr(operator, f"__{name}__") else None
    return f"__{name}__" if name in _SPECIAL_FUNCTIONS.get(module, ()) else None


def _call(node: ast.Call, path: str | None) -> Iterator[Use]:
    """What a call does to its arguments."""
    owner, _, name = (path or "").rpartition(".")
    special = path and _special(path)
    arguments = node.args
    if not arguments or path in ("builtins.type", "builtins.isinstance", "builtins.id"):
        return
    if special:
        yield Use(special, arguments[0], implied=True)
    elif owner and isinstance(look_up(owner), type) and name in vars(look_up(owner)) and name != "fromkeys":
        yield Use(name, arguments[0], implied=True)
    elif path in ("builtins.min", "builtins.max") and len(arguments) > 1:
        yield from (Use("__lt__" if name == "min" else "__gt__", argument, implied=True) for argument in arguments)
    else:
        iterates = owner == "itertools" or (owner == "builtins" and name in _ITERATING)
        yield from (Use("__iter__" if iterates else HANDED_ON, argument, implied=True) for argument in arguments)
