"""What a watched test calls before each statement: it tells which objects the last one changed.

See `replay/watch.rs`. No code of the project is called, since that could change the run.
"""

from __future__ import annotations

import os
import sys
from collections import Counter, deque
from io import BytesIO, StringIO
from types import BuiltinFunctionType, FrameType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

# A statement in a loop is watched this often, and an object down to this many parts.
MOST_ROUNDS, MOST_PARTS = 20, 20_000

_VALUES = (str, bytes, int, float, complex, bool, type(None), range)
_CODE = (type, ModuleType, BuiltinFunctionType)
_CONTAINERS = (list, tuple, set, frozenset, deque)
_HEAP_TYPE = 1 << 9

_output = os.open(os.environ["REPRISE_WATCH"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
_told: set[str] = set()
_rounds: Counter[int] = Counter()
# The last statement, and each of its variables with its object and that object's state before it.
_watched: list[tuple[int, int, object, tuple[int, bool]]] = []
_test_file = ""


def at(statement: int, variables: dict[int, str]) -> None:
    global _test_file
    sys.setprofile(None)
    for last, variable, value, (before, is_whole) in _watched:
        after, _ = _state(value)
        _tell(f"{'changed' if after != before else 'same' if is_whole else 'opaque'} {last} {variable}")
    _watched.clear()
    frame = sys._getframe(1)
    _test_file = frame.f_code.co_filename
    _rounds[statement] += 1
    if _rounds[statement] <= MOST_ROUNDS:
        own = frame.f_locals
        scopes = [own, _attributes(own.get("self")), *map(vars, type(own.get("self")).__mro__), frame.f_globals]
        for variable, name in variables.items():
            value = next((scope[name] for scope in scopes if name in scope), None)
            is_plain_function = type(value) is FunctionType and not value.__closure__
            if type(value) in _VALUES or issubclass(type(value), _CODE) or is_plain_function:
                _tell(f"value {statement} {variable}")
            else:
                _watched.append((statement, variable, value, _state(value)))
    if "calls" not in _told:
        sys.setprofile(_notice_call)


def _notice_call(frame: FrameType, event: str, called: object) -> None:
    """Learns whether the test runs anything but built-in types and its framework."""
    if event == "call":
        caller, owner = frame.f_back, frame.f_globals.get("__name__", "")
        is_own = frame.f_code.co_filename == _test_file and frame.f_code.co_name.startswith("<")
    elif event == "c_call":
        caller, is_own = frame, False
        owner = getattr(called, "__module__", None) or type(getattr(called, "__self__", None)).__module__
    else:
        return
    is_known = is_own or owner.partition(".")[0] in ("builtins", "_pytest", "unittest", __name__)
    if caller and caller.f_code.co_filename == _test_file and not is_known:
        _tell("calls")
        sys.setprofile(None)


def _attributes(value: object) -> dict[str, Any]:
    try:
        return dict(object.__getattribute__(value, "__dict__"))
    except (AttributeError, TypeError):
        return {}


def _state(root: object) -> tuple[int, bool]:
    """A hash of all that an object holds, and whether all of it could be seen."""
    state, is_whole = 0, True
    seen: dict[int, int] = {}
    pending: list[Any] = [root]
    for _ in range(MOST_PARTS):
        if not pending:
            return state, is_whole
        value = pending.pop()
        kind = type(value)
        if kind in _VALUES:
            state = hash((state, kind, value if value == value else None, value == -1))
        elif issubclass(kind, _CODE):
            state = hash((state, id(value)))
        elif id(value) in seen:
            state = hash((state, seen[id(value)]))
        else:
            seen[id(value)] = len(seen)
            parts, is_open = _parts(value)
            state, is_whole = hash((state, id(kind), len(parts))), is_whole and is_open
            pending += parts
    return state, False


def _parts(value: Any) -> tuple[list[object], bool]:
    kind = type(value)
    if kind is MethodType:
        return [value.__self__], True
    if kind is BytesIO or kind is StringIO:
        return [None] if value.closed else [value.tell(), value.getvalue()], True
    attributes = _attributes(value)
    parts: list[object] = [*attributes, *attributes.values()]
    if kind is FunctionType:
        return parts + [_read(type(cell).cell_contents, cell) for cell in value.__closure__ or ()], True
    is_open = True
    for base in kind.__mro__[:-1]:
        if base is dict:
            parts += [*dict.keys(value), *dict.values(value)]
        elif base in _CONTAINERS:
            parts += vars(base)["__iter__"](value)
        elif base is bytearray:
            parts.append(bytes(memoryview(value)))
        elif base.__flags__ & _HEAP_TYPE and type(vars(base).get("__new__")) is not BuiltinFunctionType:
            parts += [_read(slot, value) for slot in vars(base).values() if type(slot) is MemberDescriptorType]
        elif base not in _VALUES:
            # It is written in C, as iterators and files are.
            is_open = False
    return parts, is_open


def _read(descriptor: Any, value: object) -> object:
    try:
        return descriptor.__get__(value)
    except (AttributeError, ValueError):
        return None


def _tell(fact: str) -> None:
    if fact not in _told:
        _told.add(fact)
        os.write(_output, fact.encode() + b"\n")
