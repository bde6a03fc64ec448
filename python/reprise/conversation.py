"""A rival's side of the conversation: it asks, Reprise's oracle answers, and the harness counts."""

from __future__ import annotations

import json
import os
import random
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

PROTOCOL = 1
HOW_TO_RUN = 'run this from a config, with params.score_as = "{}" and params.conversation = true'


class Stop(SystemExit):
    """The trial is over. Uncaught, it ends the program with status 0, which is all that is needed."""

    def __init__(self, reason: str) -> None:
        super().__init__(0)
        self.reason = reason
        """`complete`, `budget`, `time` or `interrupted`."""


class _Task:
    def __init__(self, technique: str) -> None:
        opening = b"" if sys.stdin.isatty() else sys.stdin.buffer.readline()
        self.task: dict[str, Any] = json.loads(opening or b"{}")
        """The first message, whole."""
        if self.task.get("technique") != technique:
            raise SystemExit(HOW_TO_RUN.format(technique))
        if self.task["protocol"] != PROTOCOL:
            raise SystemExit("this module is from another release of Reprise")
        self.params: dict[str, Any] = self.task["params"]
        """The config's parameters, swept ones included."""
        self.seed: int = self.task["seed"]
        self.random = random.Random(self.seed)
        """Take all randomness from this, so that a trial can be repeated."""
        # Whatever the rival or its children print goes to stderr, and cannot pass for a question.
        self._questions = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self._stopped: str | None = None

    def _ask(self, question: dict[str, Any]) -> dict[str, Any]:
        if self._stopped is None:
            self._questions.write(json.dumps(question).encode() + b"\n")
            self._questions.flush()
            answer: dict[str, Any] = json.loads(sys.stdin.buffer.readline() or b'{"stop": "interrupted"}')
            if "stop" not in answer:
                return answer
            self._stopped = answer["stop"]
        raise Stop(str(self._stopped))


class Allocation(_Task):
    """Which tests to run, so that faults are found soon."""

    def __init__(self) -> None:
        super().__init__("allocate")
        partitions = self.task["partitions"]
        self.profile: dict[str, float] = {part["name"]: part["probability"] for part in partitions}
        """How often users draw on each partition."""
        self.partition: dict[str, str] = {test: part["name"] for part in partitions for test in part["tests"]}
        """Each test's partition."""
        self.left: dict[str, list[str]] = {part["name"]: list(part["tests"]) for part in partitions}
        """The tests that have not run, for each partition that has any."""
        self.budget: int = self.task["budget"]
        """The most tests that may run."""
        self._places = {test: i for tests in self.left.values() for i, test in enumerate(tests)}
        self._spectra: dict[str, dict[int, int]] = {}

    def run(self, test: str) -> bool:
        """Runs a test, once, and says whether it failed. The faults that it reveals are then fixed."""
        failed: bool = self._ask({"run": test})["failed"]
        # The last test takes its place, as a search through the list would be slow on a large suite.
        tests, place = self.left[self.partition[test]], self._places[test]
        tests[place], self._places[tests[-1]] = tests[-1], place
        tests.pop()
        if not tests:
            del self.left[self.partition[test]]
        return failed

    def spectrum(self, test: str) -> dict[int, int]:
        """How often a test runs each function, statement or branch. Asking costs no run."""
        if test not in self._spectra:
            self._spectra[test] = dict(self._ask({"spectrum": test})["spectrum"])
        return self._spectra[test]


class Statement(NamedTuple):
    """A statement that may go. Those nested in it follow it, and go with it."""

    id: int
    depth: int
    file: str
    lines: tuple[int, int]
    text: str
    sacrificed: int | None
    """In an adaptation with coverage: how many sacrificed tests reach it."""
    retained: int | None
    """Likewise, how many retained tests."""


class _Removal(_Task):
    def __init__(self, technique: str) -> None:
        super().__init__(technique)
        self.statements = [
            Statement(
                s["id"], s["depth"], s["file"], tuple(s["lines"]), s["text"], s.get("sacrificed"), s.get("retained")
            )
            for s in self.task["statements"]
        ]
        """All statements of the original, in its order."""
        self._removed: set[int] = set()

    def left(self, statements: Iterable[Statement] | None = None) -> list[Statement]:
        """Those of `statements`, or of all, that are still there."""
        return [s for s in (self.statements if statements is None else statements) if s.id not in self._removed]

    def remove(self, statements: Iterable[Statement]) -> bool:
        """Removes these too if the oracle accepts that, and says whether it did. What is left is the result."""
        answer = self._ask({"remove": [s.id for s in statements]})
        self._removed.update(answer["removed"])
        return bool(answer["accepted"])

    def check(self, statements: Iterable[Statement]) -> bool:
        """Says what `remove` would, and removes nothing."""
        return bool(self._ask({"check": [s.id for s in statements]})["accepted"])


class Reduction(_Removal):
    """A failing test to cut down. The oracle accepts a test that fails in the same way."""

    def __init__(self) -> None:
        super().__init__("reduce")
        self.failure: str = self.task["failure"]
        """The failure's type and message."""


class Adaptation(_Removal):
    """A program to cut down. The oracle accepts one that builds and passes the retained tests."""

    def __init__(self) -> None:
        super().__init__("adapt")
