"""Draws scenarios for one target, varies them, and makes them simpler."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from .catalogue import Catalogue
from .forms import Form
from .nodes import Node, Scenario, literal, name
from .survey import Report
from .values import EDGES, ITERABLES, KINDS, PLAIN, RARE

FLAVOUR_TRIES = 8
PART_KINDS = {"set": "key", "dict": "entry", "pairs": "pair"}
VARIABLE = {*KINDS, "key", "entry", "pair"}
CHANGEABLE = ("list", "set", "dict")


class Generator:
    def __init__(self, catalogue: Catalogue, form: Form, report: Report, names: list[str]) -> None:
        self._catalogue, self._values, self._names = catalogue, catalogue.values, names
        self._form, self._report = form, report
        self._first = [catalogue.own] if form.has_receiver else []
        self.flavours = list(PLAIN)
        kinds = [*self._first, *report.accepted[0], report.result()]
        is_changeable = [it for it in dict.fromkeys(kinds) if it in CHANGEABLE or it in catalogue.values.makers]
        self._changers = {kind: catalogue.changers(kind) for kind in is_changeable}

    def natural_kinds(self) -> list[str]:
        return ["list" if kind == "pairs" else kind for kind in (*self._first, *self._report.accepted[0])]

    def draw(self, flavour: str | None = None) -> Scenario:
        values, rng = self._values, self._values.rng
        values.begin(flavour or rng.choice(self.flavours[:1] * 4 + self.flavours))
        first = tuple(values.draw(kind) for kind in self._first)
        history = self._history(first[0]) if first else ()
        inputs = (*first, *self._catalogue.arguments(self._form, self._report))
        scenario = Scenario(values.flavour, inputs, history)
        if not values.is_large and rng.random() < 0.15:
            scenario = self._related(scenario)
        if not values.is_large and rng.random() < 0.4:
            scenario = scenario._replace(afterwards=self._afterwards(scenario))
        return scenario

    def _history(self, receiver: Node) -> tuple[Node, ...]:
        """Calls that work. An object that starts empty needs more of them."""
        rng, guard, scope = self._values.rng, self._catalogue.guard, self._catalogue.scope
        changers = self._changers.get(self._first[0])
        if not changers:
            return ()
        is_filled = any(part.is_display for _, part in receiver.places())
        count = rng.choice([0, 0, 0, 1, 1, 2, 4] if is_filled else [0, 1, 2, 3, 4, 6, 8])
        count = count if is_filled or not self._values.is_large else 6
        # Those that take arguments add to it.
        weights = [0.3 if "del" in form.member or "pop" in form.member else form.arity**2 for form, _ in changers]
        drawn = rng.choices(changers, weights, k=count)
        calls = [self._catalogue.call(changer, (name("self"),)) for changer in drawn]
        while calls:
            done: list[int] = []
            steps = [line for call in calls for line in (call.source(), "done.append(0)")]
            build = scope.function(["done"], [f"self = {receiver.source()}", *steps])
            if guard.attempt(lambda: build(done))[1] is None:  # noqa: B023
                break
            del calls[min(len(done), len(calls) - 1)]
        return tuple(calls)

    def _afterwards(self, scenario: Scenario) -> tuple[Node, ...]:
        """Changes after the call tell a view from a copy, and bring out what an object hides."""
        rng = self._values.rng
        objects = [*zip(self._names, (it.kind for it in scenario.inputs)), ("result", self._report.result())]
        objects = [(text, kind) for text, kind in objects if self._changers.get(kind)]
        chosen = rng.choices(objects, k=rng.choice([1, 1, 2, 3])) if objects else []
        calls = [(text, kind, rng.choice(self._changers[kind])) for text, kind in chosen]
        # Which item a set gives up is no part of what it shows.
        calls = [(text, kind, call) for text, kind, call in calls if (kind, call[0].member) != ("set", "pop")]
        return tuple(self._catalogue.call(call, (name(text),)) for text, _, call in calls)

    def _related(self, scenario: Scenario) -> Scenario:
        """An input becomes an earlier one, its twin, or something taken from it."""
        rng, inputs = self._values.rng, list(scenario.inputs)
        if len(inputs) < 2:
            return scenario
        later = rng.randrange(1, len(inputs))
        earlier = rng.randrange(later)
        kinds = {it[later - len(self._first)] for it in self._report.accepted}
        source, other = inputs[earlier], name(self._names[earlier])
        choices = [other, source, source] if source.kind in kinds and ("item" not in kinds or not source.parts) else []
        if source.kind in kinds and source.kind in self._values.makers:
            choices += [source, self._varied(source), *_sources(source)]
            if source.kind == self._catalogue.own and self._catalogue.derivers:
                choices += [self._catalogue.derived(other) for _ in range(2)]
        if "int" in kinds and source.kind not in ("int", "item"):
            lengths = ["len({0})", "len({0}) - 1", "-len({0})", "len({0}) + 1", "-len({0}) - 1"]
            choices += [Node("derived", text, (other,)) for text in lengths]
        choices += [part for _, part in source.places() if part.kind in ("item", "key") and "item" in kinds]
        if kinds.issuperset(ITERABLES) and "item" not in kinds and source.kind != "set":
            choices.append(Node("derived", "list({0})", (other,)))
        inputs[later] = rng.choice(choices or [inputs[later]])
        return scenario._replace(inputs=tuple(inputs))

    def mutate(self, scenario: Scenario) -> Scenario:
        values, rng = self._values, self._values.rng
        values.begin(scenario.flavour)
        texts = [it.form for _, it in scenario.tree().places() if it.kind == "str" and it.form[0] in "'\""]
        values.recent = [ast.literal_eval(text) for text in texts[:4]]
        for _ in range(rng.choice([1, 1, 2, 3])):
            chance, first = rng.random(), scenario.inputs[: len(self._first)]
            if chance < 0.12:
                scenario = scenario._replace(inputs=(*first, *self._catalogue.arguments(self._form, self._report)))
            elif chance < 0.22:
                scenario = self._related(scenario)
            elif chance < 0.26:
                scenario = self._at_edge(scenario)
            elif chance < 0.33 and self._has_twins(scenario):
                scenario = self._with_twins(scenario)
            elif chance < 0.38:
                scenario = scenario._replace(afterwards=self._afterwards(scenario))
            elif chance < 0.46 and first and self._changers.get(self._first[0]):
                call = self._catalogue.call(rng.choice(self._changers[self._first[0]]), (name("self"),))
                scenario = scenario._replace(history=(*scenario.history[:12], *[call] * rng.choice([1, 1, 2, 3])))
            else:
                scenario = scenario.with_tree(self._varied(scenario.tree()))
        return scenario

    def _edges(self, kind: str) -> list[Node]:
        values = EDGES.get("item" if kind == "key" else kind, [])
        allows_nan = kind == "float" or self._values.items_may_be_nan
        is_any = kind not in ("item", "key") or "mixed" in self.flavours or self._values.items_may_be_nan
        return [literal(kind, it) for it in values if is_any and (it == it or allows_nan)]

    def _at_edge(self, scenario: Scenario) -> Scenario:
        """All the literals that are alike become an odd value."""
        rng, tree = self._values.rng, scenario.tree()
        places = [it for it in tree.places() if self._edges(it[1].kind)]
        if places:
            old = rng.choice(places)[1]
            new = rng.choice(self._edges(old.kind))
            for path, _ in (it for it in places if it[1].form == old.form and rng.random() < 0.8):
                tree = tree.replaced(path, new)
        return scenario.with_tree(tree)

    def sweep(self, scenario: Scenario) -> Iterator[Scenario]:
        """Each input as each odd value of the kinds that it may have, alone and as the later inputs too."""
        kinds = [{kind} for kind in self._first] + [set(it) for it in zip(*self._report.accepted)]
        for at, own in enumerate(kinds):
            edges = [edge for kind in sorted(own) for edge in self._edges(kind)]
            edges += [literal("str", text) for text in RARE if "str" in own and "item" not in own]
            for edge in edges:
                inputs = (*scenario.inputs[:at], edge, *scenario.inputs[at + 1 :])
                yield Scenario(scenario.flavour, inputs, scenario.history)
                if at + 1 < len(kinds) and edge.kind in kinds[at + 1]:
                    same = (*inputs[: at + 1], name(self._names[at]), *inputs[at + 2 :])
                    yield Scenario(scenario.flavour, same, scenario.history)

    def _has_twins(self, scenario: Scenario) -> bool:
        return "number" in self.flavours and any(it.kind in ("item", "key") for _, it in scenario.tree().places())

    def _with_twins(self, scenario: Scenario) -> Scenario:
        """Items become equal without being the same: those that were equal, or any two."""
        rng, tree = self._values.rng, scenario.tree()
        items = [it for it in tree.places() if it[1].kind in ("item", "key")]
        chosen = [rng.choice(items)[1].form for _ in range(rng.choice([1, 2]))]
        for path, node in items:
            if node.form in chosen:
                tree = tree.replaced(path, literal(node.kind, rng.choice([1, 1.0, True])))
        return scenario.with_tree(tree)

    def _varied(self, tree: Node) -> Node:
        values, rng = self._values, self._values.rng
        places = [it for it in tree.places() if it[1].kind in VARIABLE or it[1].kind in values.makers]
        if not places:
            return tree
        path, node = rng.choice(places)
        if node.is_display and rng.random() < 0.8:
            parts, at = list(node.parts), rng.randint(0, len(node.parts))
            new = rng.choice([*parts[:2], values.draw(PART_KINDS.get(node.kind, "item"))])
            parts[at : at + rng.choice([0, 1, 3])] = [new] * rng.choice([0, 1, 1, 2, 3])
            return tree.replaced(path, node._replace(parts=tuple(parts)))
        return tree.replaced(path, values.varied(node))

    def choose_flavours(self, rates: dict[str, float]) -> None:
        """Keeps those in which the target returns about as often as in the best: no `None` in a sorted list."""
        self.flavours = [it for it, rate in rates.items() if rate >= 0.6 * max(rates.values())]
        # What orders its items may assume that they have an order.
        self._values.items_may_be_nan = "odd" in self.flavours or set(self.natural_kinds()) <= set(EDGES)


def simplifications(scenario: Scenario) -> Iterator[Scenario]:
    """The boldest first."""
    tree = scenario.tree()
    for path, node in tree.places():
        size = len(node.parts) if node.is_display else 0
        while size:
            for start in range(0, len(node.parts), size):
                fewer = node._replace(parts=node.parts[:start] + node.parts[start + size :])
                yield scenario.with_tree(tree.replaced(path, fewer))
            size //= 2
    for path, node in tree.places():
        for plainer in _plainer(node):
            yield scenario.with_tree(tree.replaced(path, plainer))


def _plainer(node: Node) -> list[Node]:
    if node.kind == "int" and node.form.lstrip("-").isdigit():
        number = int(node.form)
        return [literal("int", it) for it in (0, 1, -1, 2, int(number / 2), number - 1) if abs(it) < abs(number)]
    if node.kind in ("str", "bytes") and node.form[-1] in "'\"":
        text = ast.literal_eval(node.form)
        halves = [text[: len(text) // 2], text[len(text) // 2 + 1 :]]
        shorter = halves + [text[:at] + text[at + 1 :] for at in range(len(text))]
        return [literal(node.kind, it) for it in shorter if len(it) < len(text)]
    return _sources(node)


def _sources(node: Node) -> list[Node]:
    """The object that this one is derived from, if it is."""
    return [part for part in node.parts[:1] if part.kind == node.kind]
