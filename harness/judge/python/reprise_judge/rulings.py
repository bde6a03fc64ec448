"""Compares each claim with the method on all inputs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from .inputs import Input
from .leash import Stopped, on_leash, step
from .outcome import Outcome, difference, run
from .portrait import Portrait
from .subject import Function, Method

FEWEST_INPUTS = 10

Ruling = dict[str, dict[str, object]]


@dataclass(frozen=True)
class Claim:
    body: str
    condition: str | None
    also_throws_alike: bool


@dataclass(frozen=True)
class Trial:
    input: Input
    appearance: tuple[str, ...]
    """Inputs that look alike are all run, since their histories differ, but count as one."""
    expected: Outcome


def rule_on(method: Method, claims: list[Claim], inputs: list[Input]) -> list[Ruling]:
    trials = _trials(method, inputs)
    rulings = []
    for claim in claims:
        try:
            rulings.append(on_leash(partial(_rule, method, claim, trials)))
        except Stopped as reason:
            rulings.append(_not_exercised(str(reason)))
    return rulings


def _trials(method: Method, inputs: list[Input]) -> list[Trial]:
    """Without inputs on which the method disagrees with itself, and with those on which it raises last."""
    trials = []
    for given in inputs:
        expected = run(method.call, given.build(method.names))
        if expected == run(method.call, given.build(method.names)):
            values = given.build(method.names)
            trials.append(Trial(given, tuple(map(Portrait(values).of_root, values.values())), expected))
    return sorted(trials, key=lambda trial: trial.expected.raised is not None)


def _rule(method: Method, claim: Claim, trials: list[Trial]) -> Ruling:
    try:
        body = method.body(claim.body)
        condition = None if claim.condition is None else method.condition(claim.condition)
    except (SyntaxError, ValueError) as error:
        return _not_exercised(f"it does not compile: {error}")
    agreed = set()
    for trial in trials:
        raises = trial.expected.raised is not None
        if raises and not claim.also_throws_alike:
            break
        step()
        if condition and not _holds(condition, trial.input.build(method.names)):
            continue
        found = difference(trial.expected, run(body, trial.input.build(method.names)))
        if found:
            return {"Refuted": {"input": f"{trial.input.show(method.names)}\n# {found}", "only_when_it_throws": raises}}
        if not raises:
            agreed.add(trial.appearance)
    returned = {trial.appearance for trial in trials if trial.expected.raised is None}
    # Strategies that give only a handful of inputs have given all that there are.
    needed = FEWEST_INPUTS if len(trials) >= FEWEST_INPUTS else max(1, len(returned))
    if len(agreed) < needed:
        return _not_exercised(f"it was compared on only {len(agreed)} inputs on which the method returns")
    return {"Stands": {"exercised": len(agreed), "returned": len(returned)}}


def _holds(condition: Function, values: dict[str, object]) -> bool:
    try:
        return bool(condition(*values.values()))
    except Exception:
        return False


def _not_exercised(reason: str) -> Ruling:
    return {"NotExercised": {"reason": reason}}
