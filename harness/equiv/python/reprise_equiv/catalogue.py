"""All that is known of one subject: how its objects are built, and how they are changed."""

from __future__ import annotations

import functools
import inspect
import random
import re

from .forms import CHANGING, Form
from .guard import Guard
from .nodes import Node, Scope
from .subject import MOST_ARITY, Refusal, Subject, load_scenarios
from .survey import Kinds, Report, Surveyor
from .values import KINDS, OTHER_NUMBERS, Values

BUILD_TRIES = 12
#: The share of objects that come from a call on another one.
DERIVED = 0.3
MOST_CONSTRUCTOR_ARITY = 8
QUOTED = re.compile(r"""'([^'\s][^'\n]{0,39})'|"([^"\s][^"\n]{0,39})\"""")

Call = tuple[Form, Report]


class Catalogue:
    def __init__(self, guard: Guard, path: str, scenarios: str | None) -> None:
        self.guard, self.scope = guard, Scope()
        self.subject = Subject(path, self.scope)
        self.values = Values(random.Random(0))
        self.surveyor = Surveyor(guard, self.scope, self.values, self.subject.classes)
        #: The type of `self`.
        self.own = self.subject.path if self.subject.cls else ""
        #: The unruly members, with what each did.
        self.left_out: dict[str, str] = {}
        self.values.prefers_bytes = issubclass(self.subject.cls or object, (bytes, bytearray))
        self.marks = self.subject.marks()
        self._read_examples()
        self._provided = load_scenarios(scenarios, self.scope) if scenarios else []
        guard.arm()
        self._factories: dict[str, list[Call]] = {}
        #: The calls on an object of the class that give another. They reach states that no constructor does.
        self.derivers: list[Call] = []
        for form in self._provided:
            for _, kind, call in self.surveyor.survey(form, "", ()).examples:
                if kind in ("str", "int"):
                    self.values.learn(guard.attempt(self.surveyor.sample(call).make)[0])
        self.constants = (self.values.numbers[:], self.values.texts[:])
        self.kinds: Kinds = (self.own,) if self.own and self.can_build(self.own) else ()
        if self.own in self.values.makers:
            calls = [(form, self._survey_widely(form)) for form in self.members(self.own)]
            self.derivers = [it for it in calls if self._gives(it, self.own) and not it[1].changes_any]

    def _survey_widely(self, form: Form) -> Report:
        """A parameter that only takes `None` of the usual kinds wants an object of another class."""
        report = self.survey(form, self.own, self.kinds)
        if any(set(kinds) == {"none"} for kinds in zip(*report.accepted)):
            return self.survey(form, self.own, self.other_classes())
        return report

    def _gives(self, call: Call, path: str) -> bool:
        return not call[1].hazard and call[1].result() == path

    def _read_examples(self) -> None:
        """The texts that its documentation quotes are often just those that it accepts."""
        owner = self.subject.owner
        self.values.learn(tuple(self.marks))
        documented = [owner, *(getattr(owner, name) for name in ["__init__", *self.subject.names()])]
        for text in (inspect.getdoc(it) or "" for it in documented):
            for quoted in QUOTED.findall(text)[:6]:
                self.values.learn("".join(quoted))

    def survey(self, form: Form, receiver: str, kinds: Kinds) -> Report:
        # Only a member with a name of its own is likely to change the world, or to crash.
        is_built_in = receiver in KINDS or receiver.startswith("dict_")
        is_trusted = is_built_in or not re.search(r"\.\w", form.text) and form.member not in self.subject.classes
        report = self.surveyor.survey(form, receiver, kinds, is_trusted)
        if report.hazard:
            self.left_out[self.describe(form, receiver)] = report.hazard
        return report

    def describe(self, form: Form, receiver: str) -> str:
        count = form.arity - form.has_receiver
        owner = receiver if form.has_receiver else self.subject.path
        return f"{owner}.{form.member}({', '.join(f'p{index}' for index in range(count))})"

    def factories(self, path: str) -> list[Call]:
        """The constructors and constants of a class, and the functions that give one of it, the user's too."""
        if path not in self._factories:
            subject = self.subject
            forms = subject.constructors(path) + subject.constants(path) + subject.namesakes(path)
            if path == self.own:
                forms += [it for name in subject.names() for it in subject.calls(name) if not it.has_receiver]
            calls = [(form, self.survey(form, "", ())) for form in forms + self._provided]
            calls = [it for it in calls if self._gives(it, path)]
            for count in range(MOST_ARITY + 1, MOST_CONSTRUCTOR_ARITY + 1):
                if any(form.member == path and form.arity == count - 1 for form, _ in calls):
                    longer = [(form, self.survey(form, "", ())) for form in subject.constructors(path, [count])]
                    calls += [it for it in longer if self._gives(it, path) and it not in calls]
            self._factories[path] = calls
        return self._factories[path]

    def can_build(self, path: str) -> bool:
        if path not in KINDS and self.factories(path):
            self.values.makers[path] = functools.partial(self._build, path)
        return path in KINDS or path in self.values.makers

    def other_classes(self) -> Kinds:
        return tuple(path for path in self.subject.classes if self.can_build(path))

    def _build(self, path: str) -> Node:
        """A call of a factory that works. Those that take arguments give more varied objects."""
        rng, factories = self.values.rng, self._factories[path]
        weights = [(0.02 if self.values.is_large else 0.3) if form.arity == 0 else 1 for form, _ in factories]
        weights = [weight * (3 if form.member == path else 0.5) for weight, (form, _) in zip(weights, factories)]
        weights = [weight * (8 if form in self._provided else 1) for weight, (form, _) in zip(weights, factories)]
        for _ in range(BUILD_TRIES):
            node = self.call(rng.choices(factories, weights)[0], ())._replace(kind=path)
            while path == self.own and self.derivers and rng.random() < DERIVED:
                node = self.derived(node)
            if self.guard.attempt(self.surveyor.sample(node).make)[1] is None:
                return node
        return rng.choice(rng.choice(factories)[1].examples)[2]

    def derived(self, source: Node) -> Node:
        return self.call(self.values.rng.choice(self.derivers), (source,))._replace(kind=self.own)

    def call(self, call: Call, receiver: tuple[Node, ...]) -> Node:
        form, report = call
        parts = (*receiver, *self.arguments(form, report))
        return Node("statement" if form.is_statement else "call", form.text if parts else form.text.format(), parts)

    def arguments(self, form: Form, report: Report) -> tuple[Node, ...]:
        values, rng = self.values, self.values.rng
        if report.is_stingy and report.examples and rng.random() < 0.5:
            parts = rng.choice(report.examples)[2].parts[form.has_receiver :]
            return tuple(values.varied(it) if rng.random() < 0.4 and not it.parts else it for it in parts)
        is_natural = rng.random() < (0.9 if values.is_large else 0.5 if values.is_wild else 0.7)
        kinds = report.accepted[0] if is_natural else rng.choice(report.accepted)
        return tuple(values.draw(kind) for kind in kinds)

    @functools.cache  # noqa: B019
    def changers(self, kind: str) -> list[Call]:
        """The calls that change an object of this type."""
        calls = [(form, self.survey(form, kind, self.kinds)) for form in self.members(kind)]
        calls += [(form, self.survey(form, kind, self.kinds)) for form in self.supported(CHANGING, kind)]
        return [(form, report) for form, report in calls if report.changes_first and not report.hazard]

    def members(self, kind: str) -> list[Form]:
        """The public methods and attributes of a type."""
        if kind in ("item", "none", "iterator", "function", "slice", "bool"):
            return []
        value, _ = self.guard.attempt(self.surveyor.samples(kind, "int")[0].make)
        owner, forms = self.subject.cls if kind == self.own else type(value), []
        for name in (it for it in dir(value) if not it.startswith("_")):
            member = getattr(owner, name, None)
            is_property = inspect.isdatadescriptor(member) or isinstance(member, functools.cached_property)
            if is_property or not hasattr(owner, name):
                forms.append(Form(f"{{0}}.{name}", name, 1))
            elif callable(member) and not isinstance(member, type):
                forms += [it for it in self.subject.calls_on(owner, kind, name) if it.has_receiver]
        return forms

    def supported(self, forms: list[Form], kind: str) -> list[Form]:
        """Those whose special method the type has. Without `__iadd__`, `+=` would only rebind a name."""
        value, _ = self.guard.attempt(self.surveyor.samples(kind, "int")[0].make)
        implied = ("__bool__", "__copy__", "__reversed__", "__contains__")
        return [it for it in forms if hasattr(type(value), it.member) or it.member in implied or it.member[0] != "_"]

    def target(self, name: str, count: int) -> tuple[Form, Report, Kinds]:
        """A member with this many arguments, and the classes that its calls need."""
        [form] = self.subject.calls(name, [count])
        if form.has_receiver and not self.kinds:
            raise Refusal(
                f"no object of {self.own} could be built; write functions that return one, and give their file "
                "as --scenarios"
            )
        kinds = self.kinds
        report = self.surveyor.survey(form, self.own, kinds)
        named = {kind for hint in form.hints for kind in hint or []} - {*KINDS, *kinds}
        if count and (named or not report.accepted and not report.hazard or self._provided):
            kinds = self.other_classes()
            report = self.surveyor.survey(form, self.own, kinds)
        if any("float" in it and "item" not in it for it in zip(*report.accepted)):
            report = self.surveyor.survey(form, self.own, kinds + tuple(it for it in OTHER_NUMBERS if it not in kinds))
        return form, report, kinds
