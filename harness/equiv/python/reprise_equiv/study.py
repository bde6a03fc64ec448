"""The work on one target. Each public method answers a request of Reprise's, whose fields are its parameters."""

from __future__ import annotations

import ast
import contextlib
import random
import textwrap
from typing import Any

from .catalogue import Catalogue
from .evaluator import Evaluator, Program
from .forms import Form
from .nodes import Node, Scenario, define
from .referee import Code, Referee
from .refuter import Refuter
from .scenarios import Generator
from .source import statements
from .subject import Refusal
from .survey import function_of
from .words import LINE_WORK, STEP_WORK, Op, Words

#: Each with its cost. Reprise knows that None is the first.
CONSTANTS: list[tuple[object, int]] = [(None, 2), (0, 1), (1, 1), (-1, 1), (True, 1), (False, 1), (2, 2)]
TEXTS: list[tuple[object, int]] = [("", 1), (" ", 1)]
MOST_OWN_CONSTANTS = 5


def names_of(form: Form) -> list[str]:
    return ["self"] * form.has_receiver + [f"p{index}" for index in range(form.arity - form.has_receiver)]


def compile_body(names: list[str], text: str) -> Code:
    """It has no modules but those that it imports."""
    tree = ast.parse(textwrap.dedent(text).strip() or "pass")
    return define(names, ast.unparse(tree), {})


class Study:
    def __init__(self, catalogue: Catalogue, name: str, count: int, seed: int, caution: dict[str, Any]) -> None:
        self._catalogue, self._seed = catalogue, seed
        values = catalogue.values
        values.numbers, values.texts = catalogue.constants[0][:], catalogue.constants[1][:]
        values.items_may_be_nan = False
        self._form, self._report, self._kinds = catalogue.target(name, count)
        self._names, self._caution = names_of(self._form), caution
        self._method = f"{name}({', '.join(self._names[self._form.has_receiver :])})"
        target = function_of(self._form, catalogue.scope)
        self._target = Op(self._form, self._method, target, True, STEP_WORK)
        self.referee = Referee(catalogue.guard, catalogue.scope, self._names, target, False)
        self.referee.receiver = catalogue.subject.cls if self._form.has_receiver else None
        self.referee.call_work = int(LINE_WORK * min(self._report.lines, 5000))
        self.evaluator: Evaluator | None = None

    def survey(self, drawn: int, hints: list[str]) -> dict[str, Any]:
        """`hints` are bodies, whose constants are worth a try."""
        catalogue, report, values = self._catalogue, self._report, self._catalogue.values
        if report.hazard or not report.accepted:
            return {"Refused": {"hazard": report.hazard}}
        generator = Generator(catalogue, self._form, report, self._names)
        inputs = generator.natural_kinds()
        self._words = Words(catalogue, self._target, inputs, report, self._kinds)
        self._words.banned = set(self._caution["members"])
        self._constants = CONSTANTS + self._own_constants([*inputs, report.result()])
        self.evaluator = Evaluator(self.referee, self._words.ops, [value for value, _ in self._constants])
        values.rng = random.Random(self._seed)
        for text in hints:
            with contextlib.suppress(SyntaxError, ValueError):
                values.learn(compile_body(self._names, text).__code__.co_consts)
        self._refuter = Refuter(self.referee, generator, values, self._caution["allows_extremes"])
        catalogue.guard.progress[0] = 0
        self._refuter.survey(drawn)
        return {
            "Surveyed": {
                "inputs": inputs,
                "has_receiver": self._form.has_receiver,
                "returns": any(kind != "none" for _, kind, _ in report.examples),
                "constants": [(catalogue.surveyor.type_of(value), cost) for value, cost in self._constants],
                "types": self._words.types(),
                "guides": self._refuter.guides,
                "drawn": self._refuter.drawn,
                "hazards": list(self._refuter.hazards.items()),
            }
        }

    def _own_constants(self, kinds: list[str]) -> list[tuple[object, int]]:
        """The defaults of the target's parameters, and the short texts of its code."""
        member = getattr(self._catalogue.subject.owner, self._form.member)
        code = getattr(member, "__code__", None)
        found = [*(getattr(member, "__defaults__", None) or ()), *(code.co_consts if code else ())]
        cls = self._catalogue.subject.cls
        has_texts = (
            "str" in kinds or cls is not None and "__str__" in {it for base in cls.__mro__[:-1] for it in vars(base)}
        )
        found += self._catalogue.marks
        own = [it for it in found if type(it) is int and it > 2 or type(it) is str and has_texts and len(it) in (1, 2)]
        chosen: list[tuple[object, int]] = [(it, 2) for it in dict.fromkeys(own) if it != " "]
        return TEXTS * has_texts + chosen[:MOST_OWN_CONSTANTS]

    def admissions(self, first: int) -> list[dict[str, Any]]:
        """What the target does in the scenarios that have been kept, from this one on."""
        found = []
        for case in self.referee.cases[first:]:
            seen, before = self.referee.shown(case).seen, self.referee.run(lambda *_: None, case, True).seen
            count, kinds = len(self._names), {it.kind for it in case.scenario.inputs}
            found.append(
                {
                    "returns": case.expected.raised is None,
                    "is_steady": self.referee.agrees(self.referee.target, case),
                    "is_light": not case.is_extreme and case.size < 600 and "iterator" not in kinds,
                    "changes_state": bool(seen)
                    and not case.later
                    and (seen[:count], seen[-1]) != (before[:count], "''"),
                    "value": hash(seen[count]) if seen else 0,
                    "size": case.size,
                }
            )
        return found

    def _code(self, program: Program) -> Code:
        assert self.evaluator
        return self.evaluator.code(program)

    def words(self, on: str | None, are_tests: bool) -> dict[str, Any]:
        words = self._words
        self._catalogue.guard.progress[0] = -1
        found = words.tests_of_kind() if are_tests else words.on(on) if on else words.free()
        self._catalogue.guard.progress[0] = 0
        return {"words": found, "types": words.types()}

    def observe(self, programs: list[Program], scenarios: list[int]) -> object:
        return self.evaluator and self.evaluator.observe(programs, scenarios)

    def probe(self, programs: list[Program], scenarios: list[int], needs_value: bool) -> object:
        return self.evaluator and self.evaluator.probe(programs, scenarios, needs_value)

    def distance(self, programs: list[Program], scenarios: list[int]) -> object:
        return self.evaluator and self.evaluator.distance(programs, scenarios)

    def read(self, programs: list[Program], scenarios: list[int]) -> object:
        return self.evaluator and self.evaluator.read(programs, scenarios)

    def compare(self, programs: list[Program], scenarios: list[int]) -> object:
        return [self.referee.compare(self._code(program), scenarios) for program in programs]

    def agreement(self, program: Program, scenarios: list[int]) -> list[int]:
        code = self._code(program)
        return [number for number in scenarios if self.referee.agrees(code, self.referee.cases[number])]

    def attack(self, programs: list[Program], effort: int) -> object:
        return self._refuter.attack([self._code(program) for program in programs], effort)

    def shrink(self, program: Program, scenario: int) -> int:
        return self._refuter.shrink(self._code(program), scenario)

    def narrate(self, program: Program, scenario: int) -> dict[str, Any]:
        code, case = self._code(program), self.referee.cases[scenario]
        return {
            "text": self.referee.narrate(code, case, self._method),
            "hazard": self.referee.run(code, case, True).hazard,
        }

    def write(self, program: Program) -> dict[str, list[str]]:
        lines = statements(program, self._names, self._words.ops, [value for value, _ in self._constants])
        return {"imports": self._catalogue.scope.imports("\n".join(lines)), "lines": lines}

    def set_up(self, scenario: int) -> dict[str, list[str]]:
        lines = self.referee.source(self.referee.cases[scenario])
        return {"imports": self._catalogue.scope.imports("\n".join(lines)), "lines": lines}

    def compile(self, text: str) -> int:
        """Makes a body an op."""
        try:
            code = compile_body(self._names, text)
        except (SyntaxError, ValueError) as error:
            raise Refusal(f"line {getattr(error, 'lineno', 1)}: {getattr(error, 'msg', error)}") from None
        self._words.ops.append(self._target._replace(run=code))
        return len(self._words.ops) - 1

    def fails(self, text: str) -> bool:
        """Whether the one test of a file fails an assertion."""
        scope: dict[str, Any] = {}
        exec(text, scope)
        return isinstance(self._catalogue.guard.attempt(scope["test_suspect"])[1], AssertionError)

    def export(self, scenarios: list[int]) -> list[Scenario]:
        return [self.referee.cases[number].scenario for number in scenarios]

    def coverage(self) -> dict[str, Any]:
        branches, unreached = self._refuter.coverage.summary()
        return {"branches": branches, "unreached": unreached, "left_out": self._catalogue.left_out}


def imported(scenario: list[Any]) -> Scenario:
    """From the JSON of `export`."""

    def node(kind: str, form: str, parts: list[Any], is_display: bool) -> Node:
        return Node(kind, form, tuple(node(*part) for part in parts), is_display)

    return Scenario(scenario[0], *(tuple(node(*it) for it in group) for group in scenario[1:]))
