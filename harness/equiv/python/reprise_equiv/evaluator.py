"""The inner loop of the searches: many programs on a few scenarios, with a quick look at each."""

from __future__ import annotations

import pickle
import re
from collections.abc import Iterator
from typing import Any

from reprise_observe import SCALARS, Snapshot, is_mutable

from .guard import hazard_of
from .referee import Case, Code, Referee
from .words import Op

#: What holds of a program in every scenario. Reprise knows these bits.
RETURNS, KEEPS_STATE, GOAL_STATE, GOAL_VALUE, IS_ROOT_OR_NULL = 1, 2, 4, 8, 16
ALL = 31
MASK = (1 << 64) - 1
#: Worse than any wrong answer of a usual size.
THROW_DISTANCE = 50
#: Whatever was built on a larger value would be slow.
MOST_TEXT = 4000
RUN_WORK, SHOW_WORK, MOST_MEMORIES = 8, 80, 200_000

Program = dict[str, Any]


class Stage:
    """The inputs of one scenario, which serve again for as long as no run has changed them."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.inputs: list[object] | None = None
        self.pickled: bytes | None = None
        self.is_constant = False
        self.before = self.state = self.value = ""


class Evaluator:
    def __init__(self, referee: Referee, ops: list[Op], constants: list[object]) -> None:
        self._referee, self._guard, self._ops = referee, referee.guard, ops
        # An operand counts down from -1 for these, so they stand at the end of the slots.
        self._constants = constants[::-1]
        self._stages: dict[int, Stage] = {}
        self._shown: dict[bytes, str] = {}
        #: The ops that were unruly, each with its hazard.
        self.unruly: dict[int, str] = {}

    def code(self, program: Program) -> Code:
        flat, steps, at, work = program["code"], [], 0, RUN_WORK
        while at < len(flat):
            op, end = flat[at], at + 2 + flat[at + 1]
            steps.append((op, self._ops[op].run, flat[at + 2 : end]))
            work += self._ops[op].work
            at = end
        tail, result = [None] * len(steps) + self._constants, program["result"]
        progress, referee = self._guard.progress, self._referee

        def run(*inputs: object) -> object:
            referee.work += work
            slots, slot = [*inputs, *tail], len(inputs)
            for op, call, operands in steps:
                progress[0] = op
                if len(operands) == 1:
                    slots[slot] = call(slots[operands[0]])
                elif len(operands) == 2:
                    slots[slot] = call(slots[operands[0]], slots[operands[1]])
                else:
                    slots[slot] = call(*[slots[it] for it in operands])
                slot += 1
            progress[0] = 0
            return slots[result]

        return run

    def _stage(self, number: int) -> Stage:
        if number not in self._stages:
            stage = self._stages[number] = Stage(self._referee.cases[number])
            stage.before = self._guard.attempt(lambda: self._show(stage.case.build()))[0] or ""
            stage.value, stage.state, _ = self._run(self._referee.target, stage) or ("", "", None)
        return self._stages[number]

    def _show(self, value: object) -> str:
        """Objects with the same pickle look the same."""
        try:
            key = pickle.dumps(value)
        except Exception:
            self._referee.work += 2 * SHOW_WORK
            return Snapshot().of(value, -1)
        self._referee.work += len(key) // 7
        if key not in self._shown:
            if len(self._shown) > MOST_MEMORIES:
                self._shown.clear()
            self._referee.work += SHOW_WORK + len(key)
            self._shown[key] = Snapshot().of(value, -1)
        return self._shown[key]

    def _run(self, code: Code, stage: Stage, wanted: str | None = None) -> tuple[str, str, object] | None:
        """The result and the state as texts, and the result itself. None if it raises, or is not the `wanted`."""
        guard, inputs, seen = self._guard, stage.inputs, None
        guard.runs += 1
        try:
            guard.run = guard.runs
            if inputs is None:
                inputs = self._build(stage)
            stage.inputs = None
            try:
                result = code(*inputs)
                if type(result) in SCALARS:
                    value = repr(result)
                else:
                    places = [str(at) for at, it in enumerate(inputs) if it is result and is_mutable(it)]
                    value = "input " + places[0] if places else self._show(result)
                seen = (value, result) if wanted is None or value == wanted else None
            except Exception as error:
                if isinstance(error, MemoryError):
                    raise
                self._referee.work += RUN_WORK
            is_kept = stage.is_constant or stage.pickled is not None and self._pickle(inputs) == stage.pickled
            stage.inputs = inputs if is_kept else None
            state = stage.before if is_kept or seen is None else self._show(inputs)
            guard.run = 0
            return seen and (seen[0], state + guard.printed(), seen[1])
        except BaseException as error:
            guard.run, stage.inputs = 0, None
            hazard = hazard_of(error)
            if hazard:
                self.unruly[guard.progress[0]] = hazard
            return None

    def _pickle(self, inputs: list[object]) -> bytes | None:
        try:
            pickled = pickle.dumps(inputs)
        except Exception:
            return None
        self._referee.work += len(pickled) // 7
        return pickled

    def _build(self, stage: Stage) -> list[object]:
        self._referee.work += stage.case.size // 3
        inputs: list[object] = stage.case.build()
        if stage.pickled is None:
            stage.pickled = self._pickle(inputs)
            stage.is_constant = all(type(it) in SCALARS for it in inputs)
        return inputs

    def _codes(self, programs: list[Program]) -> Iterator[Code | None]:
        for program in programs:
            flat, at = program["code"], 0
            while self.unruly and at < len(flat) and flat[at] not in self.unruly:
                at += 2 + flat[at + 1]
            yield None if self.unruly and at < len(flat) else self.code(program)

    def observe(self, programs: list[Program], scenarios: list[int]) -> list[dict[str, int]]:
        """The digests are sums over the scenarios, so that Reprise can add one later."""
        stages, found = [(number, self._stage(number)) for number in scenarios], []
        for code in self._codes(programs):
            bits, values, states = ALL, 0, 0
            for number, stage in stages:
                seen = code and self._run(code, stage)
                if not seen or len(seen[0]) > MOST_TEXT and seen[0] != stage.value:
                    bits = 0
                    break
                value, state, result = seen
                bits &= (
                    RETURNS
                    | KEEPS_STATE * (state == stage.before)
                    | GOAL_STATE * (state == stage.state)
                    | GOAL_VALUE * (value == stage.value)
                    | IS_ROOT_OR_NULL * (result is None or value.startswith("input "))
                )
                values += hash(f"{number} {value}")
                states += hash(f"{number} {state}")
            found.append({"bits": bits, "values": _signed(values), "states": _signed(states)})
        return found

    def probe(self, programs: list[Program], scenarios: list[int], needs_value: bool) -> list[bool]:
        stages, found = [self._stage(number) for number in scenarios], []
        for code in self._codes(programs):
            reaches = False
            for stage in stages:
                seen = code and self._run(code, stage, stage.value if needs_value else None)
                reaches = bool(seen and seen[1] == stage.state)
                if not reaches:
                    break
            found.append(reaches)
        return found

    def distance(self, programs: list[Program], scenarios: list[int]) -> list[dict[str, int]]:
        stages, found = [self._stage(number) for number in scenarios], []
        for code in self._codes(programs):
            states = values = 0
            for stage in stages:
                seen = code and self._run(code, stage)
                self._referee.work += SHOW_WORK
                states += _distance(seen[1], stage.state) if seen else 1000 * THROW_DISTANCE
                values += _distance(seen[0], stage.value) if seen else 0
            found.append({"states": states, "values": values})
        return found

    def read(self, programs: list[Program], scenarios: list[int]) -> list[list[tuple[str, int]]]:
        """For each program and scenario, the name of a `Reading` of Reprise's and its number."""
        stages = [self._stage(number) for number in scenarios]
        return [[self._reading(code, stage) for stage in stages] for code in self._codes(programs)]

    def _reading(self, code: Code | None, stage: Stage) -> tuple[str, int]:
        seen = code and self._run(code, stage)
        if not seen:
            return "Throws", 0
        value, state, result = seen
        if state != stage.before:
            # A condition that used up an iterator would fall to the refuter, and is of use without one.
            return "Throws" if "iter(" in stage.before else "Changes", 0
        if result is None:
            return "Null", 0
        if isinstance(result, int) and result.bit_length() < 63:
            return "Truth" if isinstance(result, bool) else "Number", int(result)
        is_marked = isinstance(result, str) and not re.fullmatch(r"[\w ]*", result, re.ASCII)
        return "Marks" if is_marked else "Other", hash(value)


def _signed(number: int) -> int:
    return ((number + (1 << 63)) & MASK) - (1 << 63)


def _distance(ours: str, goal: str) -> int:
    """In thousandths of a part."""
    if ours == goal:
        return 0
    one, other = (set(enumerate(re.findall(r"[\w.-]+", text))) for text in (ours, goal))
    return max(500, 500 * len(one ^ other))
