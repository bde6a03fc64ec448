"""Runs a function on an input and records all that must agree."""

from __future__ import annotations

from collections.abc import MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .portrait import Portrait, is_mutable
from .subject import Function


@dataclass(frozen=True)
class Outcome:
    raised: type[BaseException] | None
    observations: tuple[tuple[str, str], ...] = ()
    """What was looked at, and how it looked."""

    def __str__(self) -> str:
        return f"raises {self.raised.__name__}" if self.raised else f"returns {_clip(self.observations[0][1])}"


def run(function: Function, values: dict[str, object]) -> Outcome:
    try:
        result = function(*values.values())
    except MemoryError:
        raise
    except BaseException as error:
        return Outcome(type(error))
    observations = _look(result, values, "")
    # Later changes tell a live view from a copy, and bring out damage to hidden state.
    changed = [_disturb(value) for value in values.values()]
    if any(changed):
        observations += _look(result, values, " after the inputs have grown")
    if _disturb(result):
        observations += _look(result, values, " after the result has grown")
    return Outcome(None, tuple(observations))


def difference(method: Outcome, body: Outcome) -> str | None:
    if method == body:
        return None
    for (what, expected), (_, actual) in zip(method.observations, body.observations):
        if expected != actual:
            first = next((at for at, (a, b) in enumerate(zip(expected, actual)) if a != b), 0)
            start = max(0, first - 120)
            return f"{what}: {_clip(expected, start)} with the method, {_clip(actual, start)} with the body"
    return f"the method {method}, the body {body}"


def _look(result: object, values: dict[str, object], when: str) -> list[tuple[str, str]]:
    # The result comes first: a lazy one draws on iterators among the arguments, and what it leaves is their state.
    portrait = Portrait(values)
    try:
        seen = [("the result" + when, portrait.of(result))]
        return seen + [(name + when, portrait.of_root(value)) for name, value in values.items()]
    except MemoryError:
        raise
    except Exception as error:
        return [("the result" + when, f"a state that raises {type(error).__name__} when it is read")]


def _disturb(value: Any) -> bool:
    """Tries to put something into a mutable value."""
    if not is_mutable(value):
        return False
    with suppress(Exception):
        if isinstance(value, MutableMapping):
            value[f"later {len(value)}"] = 9000 + len(value)
        elif hasattr(value, "add"):
            # A sorted collection takes only what compares with its elements.
            value.add("later" if any(isinstance(element, str) for element in value) else 9000)
        else:
            value.append(90)
    return True


def _clip(text: str, start: int = 0) -> str:
    end = start + 300
    return ("…" if start else "") + text[start:end] + ("…" if len(text) > end else "")
