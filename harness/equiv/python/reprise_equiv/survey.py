"""Learns by trial which kinds of value a call accepts, what it returns, and what it changes."""

from __future__ import annotations

import itertools
import random
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reprise_observe import MOST_ITEMS, SCALARS, Snapshot, is_mutable

from .forms import Form
from .guard import Guard, hazard_of
from .nodes import Node, Scope
from .values import KINDS, PLAIN, Values

SAMPLES = 12
#: A call that objects to most values, as a parser does, gets this many new ones of each kind.
STINGY_TRIES = 150
MOST_COMBINATIONS = 400
MOST_EXAMPLES = 16
WRONG_COUNT = re.compile(r"takes (no|exactly|at|\d|from)|expected (at \w+ )?\d+ arg|missing .*required|expected \d")
BUILT_IN: dict[type, str] = {kind: kind.__name__ for kind in (int, bool, float, str, bytes, list, tuple, set, dict)}

Kinds = tuple[str, ...]


class Sample(NamedTuple):
    node: Node
    make: Callable[..., object]


@dataclass
class Report:
    """How a form has fared."""

    #: The kinds of its arguments with which it works, the most natural first.
    accepted: list[Kinds] = field(default_factory=list)
    #: Calls that returned, with their flavour and the type of their result.
    examples: list[tuple[str, str, Node]] = field(default_factory=list)
    results: set[str] = field(default_factory=set)
    changes_first: bool = False
    changes_any: bool = False
    gives_new_object: bool = False
    is_iterable: bool = False
    is_stingy: bool = False
    is_endless: bool = False
    lines: int = 0
    hazard: str | None = None

    def result(self) -> str:
        found = self.results - {"none"}
        if len(found) > 1:
            return "int" if found == {"int", "bool"} else "float" if found <= {"int", "float", "bool"} else "item"
        return found.pop() if found else "none"


class Surveyor:
    def __init__(self, guard: Guard, scope: Scope, values: Values, classes: dict[str, type]) -> None:
        self._guard, self._scope, self._values = guard, scope, values
        self._names = {**{kind: path for path, kind in classes.items()}, **BUILT_IN, type(None): "none"}
        self._samples: dict[tuple[str, str], list[Sample]] = {}
        self._reports: dict[tuple[str, str, Kinds], Report] = {}
        #: Expressions for the types that are only known as results.
        self.derived: dict[str, list[tuple[str, Node]]] = {}
        self.classes: dict[str, type] = {path: kind for kind, path in self._names.items()}

    def type_of(self, value: object) -> str:
        kind = type(value)
        return self._names.get(kind) or ("iterator" if isinstance(value, Iterator) else kind.__name__)

    def samples(self, kind: str, flavour: str) -> list[Sample]:
        if (kind, flavour) not in self._samples:
            if kind in self.derived:
                nodes = [node for own, node in self.derived[kind] if own == flavour]
                nodes = nodes or [node for _, node in self.derived[kind]]
            else:
                nodes = self._drawn(kind, flavour, SAMPLES, True)
            self._samples[kind, flavour] = [self.sample(node) for node in nodes]
        return self._samples[kind, flavour]

    def _drawn(self, kind: str, flavour: str, count: int, is_large: bool) -> list[Node]:
        values = self._values
        before = dict(vars(values))
        values.rng, values.is_large = random.Random(f"{kind} {flavour} {count}"), is_large
        values.begin(flavour)
        nodes = [values.draw(kind) for _ in range(count)]
        vars(values).update(before)
        return nodes

    def sample(self, node: Node) -> Sample:
        return Sample(node, self._scope.function([], [f"return {node.source()}"]))

    def survey(self, form: Form, receiver: str, more_kinds: Kinds, is_trusted: bool = False) -> Report:
        """`more_kinds` are classes. Code that is not trusted runs in a fork."""
        key = (form.text, receiver, more_kinds)
        if key not in self._reports:
            kinds = [*KINDS[:4], *(it for it in more_kinds if it not in KINDS), *KINDS[4:]]
            if receiver in kinds[4:]:
                kinds.insert(4, kinds.pop(kinds.index(receiver)))
            for kind, flavour in itertools.product(kinds + [receiver] * form.has_receiver, PLAIN):
                self.samples(kind, flavour)
            trial = _Trial(self, self._guard, self._scope, form, receiver)
            report = trial.run(kinds) if is_trusted else self._guard.apart(lambda: trial.run(kinds))
            self._reports[key] = report or Report(hazard="CRASHES")
        return self._reports[key]

    def stingy_samples(self, kind: str) -> list[Sample]:
        if (kind, "") not in self._samples:
            nodes = self._drawn(kind, "small", STINGY_TRIES, False)
            nodes += self._values.notations() if kind == "str" else []
            self._samples[kind, ""] = [self.sample(node) for node in nodes]
        return self._samples[kind, ""]


def function_of(form: Form, scope: Scope) -> Callable[..., object]:
    names = [f"a{index}" for index in range(form.arity)]
    text = form.text.format(*names)
    return scope.function(names, [text if form.is_statement else f"return {text}"])


class _Trial:
    def __init__(self, surveyor: Surveyor, guard: Guard, scope: Scope, form: Form, receiver: str) -> None:
        self._surveyor, self._guard, self._form = surveyor, guard, form
        self._first = (receiver,) if form.has_receiver else ()
        self._call = function_of(form, scope)
        self._report = Report()
        self._rng = random.Random(form.text)
        self._is_hopeless = False

    def run(self, kinds: list[str]) -> Report:
        report, plausible = self._report, []
        working: dict[Kinds, list[tuple[str, list[Sample]]]] = {}
        for combination in self._combinations(kinds, working):
            returned = self._try(combination)
            if self._is_hopeless:
                return report
            if returned:
                working[combination] = returned
            elif returned is not None:
                plausible.append(combination)
        # What takes anything also takes a path, and makes nothing of it.
        for combination in [it for it in working if "path" in it]:
            if tuple("int" if kind == "path" else kind for kind in combination) in working:
                del working[combination]
        # What never worked with the usual samples may yet be the natural kind: a text in some notation.
        is_text = [it for it in plausible if set(it) == {"str"}]
        for combination in is_text if working else [it for it in plausible if "item" not in it][:5]:
            returned = self._try_harder(combination)
            if returned:
                working = {combination: returned, **working}
                report.is_stingy = True
        report.accepted = sorted(working, key=lambda it: sum(kinds.index(kind) for kind in it))
        for rank, combination in enumerate(report.accepted[:6]):
            for flavour, samples in working[combination][: MOST_EXAMPLES if rank == 0 or report.is_stingy else 2]:
                self._watch(flavour, samples, rank == 0)
        return report

    def _combinations(self, kinds: list[str], working: dict[Kinds, list[tuple[str, list[Sample]]]]) -> Iterable[Kinds]:
        """All, if they are few. Otherwise the likeliest until one works, and then those that differ in one place."""
        choices = [[kind for kind in kinds if hint is None or kind in hint] or kinds for hint in self._form.hints]
        if len(choices) < 2:
            yield from itertools.product(*choices)
            return
        likely = [choice[: 10 if len(choices) < 3 else 6 if len(choices) < 5 else 2] for choice in choices]
        ranked = sorted(itertools.product(*likely), key=lambda it: sum(map(kinds.index, it)))
        tried = set()
        for combination in ranked[:MOST_COMBINATIONS]:
            if not working:
                tried.add(combination)
                yield combination
        for first in list(working):
            near = [(*first[:at], kind, *first[at + 1 :]) for at, choice in enumerate(choices) for kind in choice]
            alike = [(kind,) * len(choices) for kind in kinds if all(kind in choice for choice in choices)]
            yield from (it for it in dict.fromkeys(near + alike) if it not in tried)

    def _try(self, combination: Kinds) -> list[tuple[str, list[Sample]]] | None:
        """The calls that returned, or None if the kinds are wrong."""
        returned, objections = [], {flavour: 0 for flavour in PLAIN}
        for turn in range(2 * SAMPLES):
            flavour = PLAIN[turn % 2]
            pools = [self._surveyor.samples(kind, flavour) for kind in (*self._first, *combination)]
            # Samples in the same place were drawn alike, and so share parts.
            samples = [pool[(turn // 2 + place * (turn // 8)) % len(pool)] for place, pool in enumerate(pools)]
            error = self._attempt(samples)
            if error is None:
                returned.append((flavour, samples))
            # A pattern that does not match gives None, and the text was of the right kind.
            is_of_kind = isinstance(error, (TypeError, AttributeError, NotImplementedError))
            objections[flavour] += is_of_kind and ("none" in combination or "'NoneType' object" not in str(error))
            if self._is_hopeless or turn == 3 and min(objections.values()) == 2 and "function" not in combination:
                return None
            if turn == 3 and "item" in combination and max(objections.values()) == 2:
                return None
            if turn == 7 and len(returned) > 5:
                break
        if "item" in combination and len({flavour for flavour, _ in returned}) < 2:
            return []
        return returned if min(objections.values()) <= SAMPLES // 3 or "function" in combination else None

    def _try_harder(self, combination: Kinds) -> list[tuple[str, list[Sample]]]:
        pools = [self._surveyor.samples(kind, "int") for kind in self._first]
        pools += [self._surveyor.stingy_samples(kind) for kind in combination]
        lasts = pools.pop() if combination else []
        drawn = [[*(self._rng.choice(pool) for pool in pools), last] for last in lasts * (1 + bool(pools))]
        return [("small", samples) for samples in drawn if not self._is_hopeless and self._attempt(samples) is None]

    def _attempt(self, samples: Sequence[Sample]) -> BaseException | None:
        def call() -> object:
            result = self._call(*[sample.make() for sample in samples])
            # A lazy result objects to its arguments only when it is read.
            return list(itertools.islice(result, 8)) if isinstance(result, Iterator) else result

        result, error = self._guard.attempt(call)
        if error is None:
            return TypeError() if result is NotImplemented else None
        self._report.hazard = hazard_of(error)
        is_miscounted = type(error) is TypeError and "argument" in str(error) and WRONG_COUNT.search(str(error))
        self._is_hopeless = bool(self._report.hazard or is_miscounted and self._is_own(str(error)))
        return error

    def _is_own(self, message: str) -> bool:
        return self._form.member.rpartition(".")[2] in message or message.startswith("expected")

    def _watch(self, flavour: str, samples: list[Sample], is_natural: bool) -> None:
        report = self._report

        def look() -> tuple[object, list[object], list[bool], str]:
            before = [Snapshot().of(sample.make()) for sample in samples]
            operands = [sample.make() for sample in samples]
            result = self._call(*operands)
            shown = Snapshot().of(result)
            changed = [
                not isinstance(it, Iterator) and Snapshot().of(it) != earlier for it, earlier in zip(operands, before)
            ]
            return result, operands, changed, shown

        seen, _ = self._guard.attempt(look)
        if seen is None:
            return
        result, operands, changed, shown = seen
        if not report.examples:
            again, _ = self._guard.attempt(look)
            report.hazard = "UNSTABLE" if again is None or again[3] != shown else None
            self._count_lines(samples)
        kind = self._surveyor.type_of(result)
        call = Node(kind, self._form.text if samples else self._form.text.format(), tuple(it.node for it in samples))
        report.examples.append((flavour, kind, call))
        report.is_endless |= kind == "iterator" and shown.count(", ") >= MOST_ITEMS - 1
        report.changes_first |= any(changed[:1])
        report.changes_any |= any(changed) or bool(self._guard.printed())
        if is_natural:
            report.results.add(kind)
            report.is_iterable |= isinstance(result, Iterable) and type(result) not in SCALARS
            report.gives_new_object |= is_mutable(result) and all(result is not it for it in operands)

    def _count_lines(self, samples: list[Sample]) -> None:
        """What a call costs, in a measure that is the same on every machine."""

        def count(*_: object) -> object:
            self._report.lines += 1
            return count

        def traced() -> None:
            operands = [sample.make() for sample in samples]
            sys.settrace(count)  # type: ignore[arg-type]
            self._call(*operands)

        self._guard.attempt(traced)
        sys.settrace(None)
