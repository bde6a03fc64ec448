"""The class or module under study, and the forms in which its members are called."""

from __future__ import annotations

import builtins
import inspect
import pkgutil
import re
import sys
from collections import Counter
from pathlib import Path
from types import ModuleType

from reprise_observe import is_mutable

from . import hints
from .forms import Form
from .nodes import Scope

MOST_ARITY = 3
MOST_CLASSES = 8
MOST_MARKS = 2
#: Made-up calls of these would break the interpreter.
MACHINERY = "builtins ctypes faulthandler gc importlib os posix resource signal sys threading tracemalloc".split()
#: The special methods that are no part of what an object does for its user.
PLUMBING = """new init del class_getitem init_subclass subclasshook getattr getattribute setattr delattr dir sizeof
    reduce reduce_ex getstate setstate getnewargs getnewargs_ex deepcopy format enter exit class alloc""".split()
POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


class Refusal(Exception):
    """The user's request cannot be met. The text says what to do."""


class Subject:
    def __init__(self, path: str, scope: Scope) -> None:
        try:
            found = pkgutil.resolve_name(path if "." in path or path not in dir(builtins) else f"builtins.{path}")
        except BaseException as error:
            raise Refusal(
                f"`{path}` cannot be imported ({type(error).__name__}: {error}); give its whole import path, "
                "and with --python an interpreter that has it"
            ) from None
        if not isinstance(found, (type, ModuleType)):
            raise Refusal(f"`{path}` is no class or module; name the one that has it, and give it as --method")
        if isinstance(found, ModuleType) and path in MACHINERY:
            raise Refusal(f"`{path}` is part of the interpreter's machinery, which made-up calls would break")
        self.owner: type | ModuleType = found
        self.cls = found if isinstance(found, type) else None
        self.path = path.removeprefix("builtins.")
        self.module = path
        while self.module and (self.module not in sys.modules or self.cls and self.module == path):
            self.module = self.module.rpartition(".")[0]
        self.module = self.module or "builtins"
        scope.add(self.module)
        self.classes = {self.path: self.cls} if self.cls else {}
        for name in _public(sys.modules[self.module]) if self.module != "builtins" else []:
            other = getattr(sys.modules[self.module], name, None)
            if isinstance(other, type) and not issubclass(other, BaseException) and other not in self.classes.values():
                if len(self.classes) < MOST_CLASSES and not inspect.isabstract(other):
                    self.classes[f"{self.module}.{name}"] = other

    def names(self) -> list[str]:
        """Its public functions or methods, and the special methods that `object` does not give it."""
        names = _public(self.owner)
        if self.cls:
            special = [it for it in dir(self.cls) if it.startswith("__") and it.strip("_") not in PLUMBING]
            names += [it for it in special if getattr(self.cls, it, None) is not getattr(object, it, None)]
        members = {name: getattr(self.owner, name, None) for name in names}
        return sorted(name for name, member in members.items() if callable(member) and not isinstance(member, type))

    def marks(self) -> list[str]:
        """The signs that its source quotes most often, such as a separator."""
        try:
            source = inspect.getsource(sys.modules[self.module])
        except (OSError, TypeError):
            return []
        counts = Counter(mark for _, mark in re.findall(r"""(['"])([!#-&*-/:-@^_|~])\1""", source))
        return [mark for mark, count in counts.most_common(MOST_MARKS) if count > 1]

    def tells_parameters(self, name: str) -> bool:
        return _parameters(getattr(self.owner, name)) is not None

    def calls(self, name: str, arities: list[int] | None = None) -> list[Form]:
        return self.calls_on(self.owner, self.path, name, arities)

    def calls_on(self, owner: object, path: str, name: str, arities: list[int] | None = None) -> list[Form]:
        """A form for each number of arguments that a member may take. `path` names its owner."""
        static = inspect.getattr_static(owner, name, None)
        is_static = isinstance(static, (staticmethod, classmethod)) or type(static).__name__.startswith("classmethod")
        has_receiver = isinstance(owner, type) and not is_static
        head = f"{{0}}.{name}" if has_receiver else f"{path}.{name}"
        home = self.cls.__name__ if self.cls else None
        stub = hints.from_stub(self.module, home, name) if owner is self.owner else []
        return self._forms(getattr(owner, name), head, name, has_receiver, arities, stub)

    def constructors(self, path: str, arities: list[int] | None = None) -> list[Form]:
        stub = hints.from_stub(self.module, path.rpartition(".")[2], "__init__")
        return self._forms(self.classes[path], path, path, False, arities, stub)

    def namesakes(self, path: str) -> list[Form]:
        """The module's functions that are named after a class, as `make_cart` is after `Cart`."""
        module, word = sys.modules[self.module], path.rpartition(".")[2].lower()
        names = [name for name in _public(module) if word in name.lower().replace("_", "")]
        functions = [name for name in names if inspect.isroutine(getattr(module, name, None))]
        return [form for name in functions for form in self.calls_on(module, self.module, name)]

    def constants(self, path: str) -> list[Form]:
        """The attributes of a class that are unchanging objects of it, such as the members of an enum."""
        cls = self.classes[path]
        found = {name: getattr(cls, name, None) for name in _public(cls)}
        names = [name for name, value in found.items() if isinstance(value, cls) and not is_mutable(value)]
        return [Form(f"{path}.{name}", name, 0, False) for name in names]

    def _forms(
        self, member: object, head: str, name: str, has_receiver: bool, arities: list[int] | None, stub: list[str]
    ) -> list[Form]:
        parameters, classes = _parameters(member), list(self.classes)
        kinds, switches, counts = [], [], list(range(MOST_ARITY + 1))
        if parameters is not None:
            positional = [it for it in parameters if it.kind in POSITIONAL][int(has_receiver) :]
            least = sum(it.default is it.empty for it in positional)
            positional += [it for it in parameters if it.kind is it.VAR_POSITIONAL] * 2
            most = len(positional) if arities else min(len(positional), max(least, MOST_ARITY))
            counts = list(range(least, most + 1))
            kinds = [hints.of_parameter(it, classes) for it in positional]
            flags = [it for it in parameters if it.kind is it.KEYWORD_ONLY and isinstance(it.default, bool)]
            switches = [f"{it.name}={not it.default}" for it in flags[:2] if not arities]
        kinds = [hints.kinds_of(text, classes) for text in stub] + kinds[len(stub) :]
        shapes: list[tuple[int, list[str]]] = [
            (count, []) for count in arities or counts if count in counts or parameters is None
        ]
        forms = []
        for count, more in shapes + [(counts[0], [switch]) for switch in switches]:
            arguments = [f"{{{index + has_receiver}}}" for index in range(count)]
            padded = tuple([*kinds, *[None] * count][:count])
            text = f"{head}({', '.join(arguments + more)})"
            forms.append(Form(text, name, count + has_receiver, has_receiver, False, padded))
        return forms


def load_scenarios(file: str, scope: Scope) -> list[Form]:
    """The functions of the user's own file."""
    sys.path.append(str(Path(file).parent))
    provider = Subject(Path(file).stem, scope)
    return [form for name in provider.names() for form in provider.calls(name)]


def _parameters(member: object) -> list[inspect.Parameter] | None:
    """Code in C often does not tell."""
    try:
        return list(inspect.signature(member).parameters.values()) if callable(member) else None
    except (TypeError, ValueError):
        return None


def _public(owner: object) -> list[str]:
    names = [name for name in dir(owner) if not name.startswith("_")]
    if not isinstance(owner, ModuleType):
        return names
    package = owner.__name__.split(".")[0]
    homes = {name: str(getattr(getattr(owner, name, None), "__module__", package)).lstrip("_") for name in names}
    listed = getattr(owner, "__all__", None)
    return [name for name in names if (name in listed if listed else homes[name].split(".")[0] == package)]
