"""Records what the target does in each scenario, and compares other code with that in depth."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from reprise_observe import ATTRIBUTE_DEPTH, SCALARS, Snapshot, is_mutable

from .guard import Guard, hazard_of
from .nodes import Node, Scenario, Scope, tidy
from .values import EXTREMES

Code = Callable[..., object]

#: A run costs about this much of Reprise's work, which is counted in fifths of a microsecond.
RUN_WORK = 120
EXTREME_TEXTS = [str(abs(number))[:6] for number in EXTREMES]


class Outcome(NamedTuple):
    #: The class of what the call raised, or None.
    raised: type | None = None
    hazard: str | None = None
    #: The inputs, the result, what later calls gave and what was printed: as a pickle, or as texts.
    seen: bytes | tuple[str, ...] = ()


class Case:
    """A scenario, compiled, with what the target does in it."""

    def __init__(self, scenario: Scenario, names: list[str], scope: Scope) -> None:
        self.scenario = scenario
        lines = scenario.lines(names)
        self.size = sum(map(len, lines))
        self.is_extreme = any(text in line for line in lines for text in EXTREME_TEXTS)
        self.build: Callable[[], Any] = scope.function([], [*lines, f"return [{', '.join(names)}]"])
        self.later = [scope.function([*names, "result"], _giving(call)) for call in scenario.afterwards]
        self.expected = Outcome()
        self.shown: Outcome | None = None


def _giving(call: Node) -> list[str]:
    return [call.source() if call.kind == "statement" else f"return {call.source()}"]


class Referee:
    """Equal pickles are equal objects, which is quick to see. A strict referee does without them."""

    def __init__(self, guard: Guard, scope: Scope, names: list[str], target: Code, is_strict: bool) -> None:
        self.guard, self.scope, self.names, self.target = guard, scope, names, target
        self._is_strict = is_strict
        self.cases: list[Case] = []
        self.work = 0
        #: What a call of the target costs.
        self.call_work = 0
        #: The class of `self`. A call that mostly gives such an object may give anything.
        self.receiver: type | None = None

    def record(self, scenario: Scenario, target: Code | None = None) -> Case | None:
        """None if the scenario cannot be built."""
        case = Case(scenario, self.names, self.scope)
        case.expected = self.run(target or self.target, case, self._is_strict)
        return None if case.expected.hazard == "UNBUILT" else case

    def keep(self, case: Case) -> int:
        self.cases.append(case)
        return len(self.cases) - 1

    def run(self, code: Code, case: Case, as_text: bool) -> Outcome:
        guard = self.guard
        self.work += (RUN_WORK + case.size + self.call_work) * (3 if as_text else 1)
        inputs, error = guard.attempt(case.build)
        if inputs is None or self.receiver and not isinstance(inputs[0], self.receiver):
            return Outcome(hazard="UNBUILT")
        guard.printed()
        result, error = guard.attempt(lambda: code(*inputs))
        if error is not None or result is NotImplemented:
            return Outcome(type(error or TypeError()), hazard_of(error) if error else None)
        objects = [*inputs, result]
        for later in case.later:
            value, error = guard.attempt(lambda: later(*inputs, result))  # noqa: B023
            objects.append(type(error) if error else value if type(value) in SCALARS else None)
        objects.append(guard.printed())
        if not as_text:
            seen, _ = guard.attempt(lambda: pickle.dumps(objects))
            if seen is not None:
                return Outcome(seen=seen)
        texts, error = guard.attempt(lambda: tuple(map(Snapshot().of, objects)))
        return Outcome(hazard=(hazard_of(error) or "STACK") if error else None, seen=texts or ())

    def shown(self, case: Case) -> Outcome:
        if case.shown is None:
            case.shown = self.run(self.target, case, True)
        return case.shown

    def agrees(self, code: Code, case: Case) -> bool:
        outcome = self.run(code, case, self._is_strict or not isinstance(case.expected.seen, bytes))
        if outcome == case.expected:
            return True
        if outcome.raised or case.expected.raised or outcome.hazard:
            return False
        return (self.run(code, case, True) if isinstance(outcome.seen, bytes) else outcome) == self.shown(case)

    def is_blameless(self, code: Code, case: Case) -> bool:
        """Whether a disagreement says nothing: the target varies, or the numbers are too large for sound code."""
        if case.is_extreme:
            outcome = self.run(code, case, True)
            if outcome.hazard in ("HANGS", "MEMORY") or outcome.raised is RecursionError:
                return True
        return any(self.run(self.target, case, True) != self.shown(case) for _ in range(2))

    def compare(self, code: Code, ids: Sequence[int]) -> dict[str, Any]:
        """Up to the first scenario in which it differs."""
        found: dict[str, Any] = {"differs": None, "throws_otherwise": None, "agrees": []}
        for number in ids:
            case = self.cases[number]
            if case.expected.raised:
                if found["throws_otherwise"] is None and not self.agrees(code, case):
                    found["throws_otherwise"] = number
            elif self.agrees(code, case):
                found["agrees"].append(number)
            elif not self.is_blameless(code, case):
                found["differs"] = number
                break
        return found

    def source(self, case: Case) -> list[str]:
        return [tidy(line) for line in case.scenario.lines(self.names)]

    def _result(self, code: Code, case: Case) -> str:
        def show() -> str:
            inputs = case.build()
            result = code(*inputs)
            same = [name for name, it in zip(self.names, inputs) if it is result and is_mutable(it)]
            return f"{same[0]} itself" if same else Snapshot().of(result, ATTRIBUTE_DEPTH + 1)

        return self.guard.attempt(show)[0] or ""

    def narrate(self, code: Code, case: Case, method: str) -> str:
        """The scenario, with comments on what the target and the other code do in it."""
        lines, bare = self.source(case), Case(case.scenario._replace(afterwards=()), self.names, self.scope)
        comments, endings = [], []
        for who, call in ((method, self.target), ("the body", code)):
            outcome = self.run(call, bare, True)
            if outcome.hazard or outcome.raised:
                endings.append("does not end normally" if outcome.hazard else f"raises {_name(outcome.raised)}")
            else:
                endings.append(f"returns {self._result(call, bare):.200}")
            comments.append(f"{who} {endings[-1]}")
        comments += [f"then: {tidy(call.source())}" for call in case.scenario.afterwards]
        places = [*self.names, "result", *["what a later call gives"] * len(case.later), "the output"]
        for place, ours, theirs in zip(places, self.shown(case).seen, self.run(code, case, True).seen):
            if ours != theirs and endings[0] == endings[1]:
                comments.append(f"{place} is {ours!s:.200} after {method}, but {theirs!s:.200} after the body")
                break
        commented = ["# " + " ".join(comment.splitlines()) for comment in comments]
        return "\n".join([*self.scope.imports("\n".join(lines)), *lines, *commented])


def _name(kind: type | None) -> str:
    return kind.__name__ if kind else ""
