"""Seeks a difference between the target and its rivals by coverage-guided fuzzing, and shrinks it."""

from __future__ import annotations

from collections import Counter
from typing import Any

from .coverage import Coverage
from .nodes import Scenario
from .referee import Case, Code, Referee
from .scenarios import FLAVOUR_TRIES, Generator, simplifications
from .values import FLAVOURS, KIND_FLAVOURS, PLAIN, Values

GUIDES = 40
#: The work for the target alone; and that for an attack, with what each rival adds to it.
SURVEY_WORK = 600_000
ATTACK_WORK = 3_000_000
RIVAL_WORK = 150_000
DRAW_WORK = 1200
#: Every so many scenarios, the rivals are traced too.
TRACED_EVERY = 8
MOST_HANGS = 3
MOST_SHRINKS = 400


class Refuter:
    def __init__(self, referee: Referee, generator: Generator, values: Values, allows_extremes: bool) -> None:
        self._referee, self._generator, self._values = referee, generator, values
        self._allows_extremes = allows_extremes
        self.coverage, self._of_rivals = Coverage(values.learn), Coverage(values.learn)
        #: Kept scenarios: the large and plain ones that guide a search, the blindly drawn, and all.
        self.guides: list[int] = []
        self.drawn: list[int] = []
        self.usable: list[int] = []
        self.hazards: Counter[str] = Counter()
        self._tried: set[Scenario] = set()
        self._endings: set[object] = set()
        self._corpus: list[Scenario] = []
        self._hangs = 0

    def survey(self, count: int) -> None:
        """Draws until the target has returned in about `count` scenarios, and then fuzzes it alone."""
        values, generator = self._values, self._generator
        values.is_large = True
        rates = {}
        for flavour in [*FLAVOURS, *KIND_FLAVOURS]:
            cases = [self._referee.record(generator.draw(flavour)) for _ in range(FLAVOUR_TRIES)]
            rates[flavour] = 1.0 + sum(it is not None and not it.expected.raised for it in cases)
            if any(it and it.expected.hazard for it in cases):
                rates = dict.fromkeys(PLAIN, 1.0)
                break
        generator.choose_flavours(rates)
        self.guides = self._draw(GUIDES, generator.flavours[0])
        values.is_large = False
        self.drawn = self._draw(count, None)
        bases = [it for it in self.drawn if not self._referee.cases[it].expected.raised]
        for number in [*self.guides[:1], *bases[:1]]:
            for scenario in generator.sweep(self._referee.cases[number].scenario):
                case, _ = self._try(scenario)
                if case:
                    self._keep(case)
        self._fuzz([], [], SURVEY_WORK)

    def _draw(self, count: int, flavour: str | None) -> list[int]:
        kept: list[int] = []
        returned = 0
        for _ in range(5 * count):
            if returned >= count or sum(self.hazards.values()) > 5 + len(self._tried) // 6:
                break
            case, _ = self._try(self._generator.draw(flavour))
            if case and (not case.expected.raised or len(kept) - returned < count // 3):
                kept.append(self._keep(case))
                returned += not case.expected.raised
        return kept

    def _try(self, scenario: Scenario) -> tuple[Case | None, bool]:
        """The target's run in a new scenario, and whether it did something new there."""
        referee, coverage = self._referee, self.coverage
        referee.work += DRAW_WORK
        if scenario in self._tried:
            return None, False
        self._tried.add(scenario)
        known = len(coverage.taken) + len(self._endings)
        case = referee.record(scenario, coverage.trace(referee.target))
        referee.work += 2 * coverage.steps
        if case is None:
            return None, False
        if case.expected.hazard:
            self._note(case, case.expected.hazard)
            return None, False
        # Code in C shows no branches, so its kinds of input and output stand for them.
        shapes = tuple((it.kind, min(len(it.parts), 3)) for it in scenario.inputs)
        self._endings.add((case.expected.raised, shapes))
        is_new = len(coverage.taken) + len(self._endings) > known
        if is_new or not case.expected.raised and len(self._corpus) < 300:
            self._corpus += [scenario] * (1 if case.expected.raised else 3)
        return case, is_new

    def _note(self, case: Case, hazard: str) -> None:
        if case.is_extreme and hazard in ("HANGS", "MEMORY"):
            self._hangs += hazard == "HANGS"
            self._values.allows_extremes &= self._hangs < MOST_HANGS
        else:
            self.hazards[hazard] += 1

    def _keep(self, case: Case) -> int:
        self.usable.append(self._referee.keep(case))
        return self.usable[-1]

    def attack(self, rivals: list[Code], effort: int) -> list[dict[str, Any]]:
        results = [{**self._referee.compare(rival, self.usable), "also_agreed": 0} for rival in rivals]
        standing = sum(result["differs"] is None for result in results)
        self._fuzz(rivals, results, effort * (ATTACK_WORK + RIVAL_WORK * standing))
        return results

    def _fuzz(self, rivals: list[Code], results: list[dict[str, Any]], work: int) -> None:
        referee, values, rng = self._referee, self._values, self._values.rng
        values.is_wild = True
        start, end, turn = referee.work, referee.work + work, 0
        while referee.work < end and sum(self.hazards.values()) <= 5 + len(self._tried) // 100:
            standing = [(rival, result) for rival, result in zip(rivals, results) if result["differs"] is None]
            if rivals and not standing:
                break
            turn += 1
            values.allows_extremes = self._allows_extremes and self._hangs < MOST_HANGS
            is_drawn = not self._corpus or rng.random() < 0.3
            scenario = self._generator.draw() if is_drawn else self._generator.mutate(rng.choice(self._corpus))
            case, is_new = self._try(scenario)
            if case is None or case.is_extreme and self._hangs >= MOST_HANGS:
                continue
            number, known = self._keep(case) if is_new else None, len(self._of_rivals.taken)
            for rival, result in standing:
                key = "throws_otherwise" if case.expected.raised else "differs"
                if result[key] is not None:
                    continue
                if referee.agrees(self._of_rivals.trace(rival) if turn % TRACED_EVERY == 0 else rival, case):
                    result["also_agreed"] += not case.expected.raised
                elif case.expected.raised or not referee.is_blameless(rival, case):
                    number = result[key] = self._keep(case) if number is None else number
                    self._corpus += [scenario] * 3
                    # Where one has fallen, others may.
                    end = min(max(end, referee.work + work // 2), start + 2 * work) if key == "differs" else end
                else:
                    self._hangs += case.is_extreme
            self._corpus += [scenario] * (len(self._of_rivals.taken) > known)
        values.is_wild = values.allows_extremes = False

    def shrink(self, code: Code, number: int) -> int:
        """A simpler scenario in which the target ends as it does in this one, and the code does something else."""
        referee, best, tries = self._referee, self._referee.cases[number], 0
        first, has_shrunk = best, True
        while has_shrunk and tries < (20 if best.is_extreme else MOST_SHRINKS):
            has_shrunk = False
            for scenario in simplifications(best.scenario):
                tries += 1
                case = referee.record(scenario)
                if case is None or case.expected.hazard or case.expected.raised is not first.expected.raised:
                    continue
                if not referee.agrees(code, case) and not referee.is_blameless(code, case):
                    best, has_shrunk = case, True
                    break
        return number if best is first else self._keep(best)
