"""The branches of Python code that calls have taken. Code in C shows none."""

from __future__ import annotations

import dis
import os
import sys
from collections.abc import Callable
from types import CodeType, FrameType

#: Tracing is slow, so a long call is followed only so far.
MOST_STEPS = 3000
OURS = os.path.dirname(os.path.dirname(__file__))


class Coverage:
    def __init__(self, learn: Callable[[object], None]) -> None:
        self._learn = learn
        #: For each function that has run, the line of each conditional jump.
        self._jumps: dict[CodeType, dict[int, int]] = {}
        self.taken: set[tuple[CodeType, int, int]] = set()
        self.steps = 0

    def trace(self, call: Callable[..., object]) -> Callable[..., object]:
        def traced(*inputs: object) -> object:
            self.steps = 0
            sys.settrace(self._enter)  # type: ignore[arg-type]
            try:
                return call(*inputs)
            finally:
                sys.settrace(None)

        return traced

    def _enter(self, frame: FrameType, *_: object) -> object:
        code = frame.f_code
        if code not in self._jumps:
            if code.co_filename.startswith((OURS, "<string>", "<frozen importlib")):
                return None
            self._read(code)
        jumps, last = self._jumps[code], -1
        if not jumps or self.steps > MOST_STEPS:
            return None

        def step(frame: FrameType, *_: object) -> object:
            nonlocal last
            if last in jumps and frame.f_lasti != last:
                self.taken.add((code, last, frame.f_lasti))
            last = frame.f_lasti
            self.steps += 1
            frame.f_trace_opcodes = self.steps <= MOST_STEPS
            return step

        frame.f_trace_lines, frame.f_trace_opcodes = False, True
        return step

    def _read(self, code: CodeType) -> None:
        lines, line, jumps = dict(dis.findlinestarts(code)), code.co_firstlineno, {}
        for instruction in dis.get_instructions(code):
            line = lines.get(instruction.offset) or line
            if "_IF_" in instruction.opname or instruction.opname == "FOR_ITER":
                jumps[instruction.offset] = line
        self._jumps[code] = jumps
        self._learn(code.co_consts)

    def summary(self) -> tuple[dict[str, int] | None, list[str]]:
        """How many branches were taken of how many, and the lines with one that never was."""
        ways = {(code, offset): 0 for code, jumps in self._jumps.items() for offset in jumps}
        for code, offset, _ in self.taken:
            ways[code, offset] = min(2, ways[code, offset] + 1)
        missed = [
            f"{os.path.basename(code.co_filename)}:{self._jumps[code][offset]}"
            for (code, offset), count in ways.items()
            if count < 2
        ]
        counts = {"covered": sum(ways.values()), "total": 2 * len(ways)}
        return counts if self._jumps else None, list(dict.fromkeys(missed))
