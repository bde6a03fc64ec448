"""What annotations, stubs and defaults say of a parameter's kinds."""

from __future__ import annotations

import ast
import functools
import inspect
import re
import sys
from pathlib import Path

ITERABLE = "list tuple set iterator dict pairs"
KINDS_BY_WORD = {
    word: kinds.split()
    for words, kinds in {
        "int SupportsIndex SupportsInt": "int",
        "float SupportsFloat": "float int",
        "str Text LiteralString": "str",
        "AnyStr": "str bytes",
        "bytes ByteString": "bytes",
        "bool": "bool",
        "None Optional": "none",
        "list List MutableSequence": "list pairs",
        "tuple Tuple": "tuple",
        "set Set AbstractSet frozenset FrozenSet": "set",
        "dict Dict Mapping MutableMapping": "dict",
        "Sequence Reversible": "list tuple pairs",
        "Collection Sized Container": "list tuple set dict pairs",
        "Iterable": ITERABLE,
        "Iterator": "iterator",
        "Callable": "function",
        "slice": "slice",
        "PathLike PurePath": "path",
        "Union": "",
    }.items()
    for word in words.split()
}
KIND_BY_DEFAULT = {bool: ["bool"], str: ["str", "none"], bytes: ["bytes"], float: ["float", "int"]}


def kinds_of(annotation: str, classes: list[str]) -> list[str] | None:
    """None if it allows anything, or names something that we do not know."""
    try:
        words = _outer_names(ast.parse(re.sub("['\"]", "", annotation), mode="eval").body)
    except SyntaxError:
        return None
    known = {**KINDS_BY_WORD, **{path.rpartition(".")[2]: [path] for path in classes}}
    return [kind for word in words for kind in known[word]] if all(word in known for word in words) else None


def _outer_names(node: ast.expr) -> list[str]:
    if isinstance(node, ast.BinOp):
        return _outer_names(node.left) + _outer_names(node.right)
    if isinstance(node, ast.Tuple):
        return [word for part in node.elts for word in _outer_names(part)]
    if isinstance(node, ast.Subscript):
        outer = _outer_names(node.value)
        return outer + _outer_names(node.slice) if outer in (["Union"], ["Optional"]) else outer
    return [ast.unparse(node).rpartition(".")[2]]


def of_parameter(parameter: inspect.Parameter, classes: list[str]) -> list[str] | None:
    annotation = parameter.annotation
    if annotation is parameter.empty:
        return KIND_BY_DEFAULT.get(type(parameter.default))
    kinds = kinds_of(annotation if isinstance(annotation, str) else inspect.formatannotation(annotation), classes)
    return [*kinds, "none"] if kinds and parameter.default is None else kinds


def from_stub(module: str, owner: str | None, member: str) -> list[str]:
    """The annotations of a member's positional parameters, with those of its overloads joined."""
    body = _stub(module)
    if owner:
        body = [inner for it in body if isinstance(it, ast.ClassDef) and it.name == owner for inner in it.body]
    joined: dict[int, list[str]] = {}
    for overload in body:
        if isinstance(overload, ast.FunctionDef) and overload.name == member:
            parameters = [*overload.args.posonlyargs, *overload.args.args]
            for index, parameter in enumerate(it for it in parameters if it.arg not in ("self", "cls")):
                joined.setdefault(index, []).append(ast.unparse(parameter.annotation or ast.Name("Any")))
    return [" | ".join(annotations) for annotations in joined.values()]


@functools.cache
def _stub(module: str) -> list[ast.stmt]:
    """A package of stubs comes before those beside the code, as PEP 561 has it."""
    top, *inner = module.split(".")
    places = [Path(folder, first, *inner) for first in (f"{top}-stubs", top) for folder in sys.path]
    for file in (it for place in places for it in (place / "__init__.pyi", place.with_name(f"{place.name}.pyi"))):
        try:
            return ast.parse(file.read_bytes()).body
        except (OSError, SyntaxError):
            continue
    return []
