"""Random values of each kind that a parameter may take."""

from __future__ import annotations

import ast
import math
import random
from collections.abc import Callable

from .nodes import Node, literal

#: In the order in which one is preferred, where a parameter takes several. An item is anything that a container holds.
KINDS = "item int list str dict pairs float bytes function tuple set iterator path slice bool none".split()
#: What takes a float often takes these too, and they divide and round otherwise.
OTHER_NUMBERS = ("decimal.Decimal", "fractions.Fraction")
ITERABLES = "list tuple set iterator".split()

#: The items of one scenario have one flavour, so that they can be compared and often are equal.
FLAVOURS: dict[str, list[object]] = {
    "int": [13, 14, 15, 17, 21, 22, 29],
    "str": ["a", "b", "c", "d", "ab", "ca", "x"],
    "small": [0, 1, 2, 3, 4, 5, -1, -2],
    "number": [0, 1, 1.0, True, 2, 2.0, 2.5, -1, -0.5, 0.0, False, 3, 0.1],
    "text": ["", "a", "A", " ", "a b", "b", "10", "9"],
    "tuple": [(), (1,), (1, 2), (2, 1), (1, 2.0), (3, 4), (1, 2, 3)],
    "list": [[], [1], [1, 2], [2, 1], [3], [1, 2, 3]],
    "sets": [frozenset(), frozenset([1]), {1}, {1, 2}, frozenset([1, 2])],
    "mixed": [None, 0, 1, True, 1.0, "", "a", (), (1, 2), None, -1, b"a"],
    "odd": [None, math.nan, [], [1], -0.0, 0, "a", 1, {}],
}
#: In these, an item is any value of a kind.
KIND_FLAVOURS = {"words": "str", "integers": "int", "floats": "float"}
PLAIN = ["int", "str"]

LARGER = [13, 16, 20, 24, 28, 29, 30, 31, 32, 59, 60, 64, 99, 100, 127, 128, 255, 256, 365, 999, 1000, 1024, 2000, 2024]
EXTREMES = [2**31 - 1, 2**31, -(2**31), 2**32, 2**53 + 1, 2**63 - 1, 2**63, -(2**63) - 1, 10**6, 10**30]
FLOATS = [0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, 0.25, 3.14, 2.0, 100.0, 1e-9, 999.96, -0.0]
ODD_FLOATS = [math.nan, math.inf, -math.inf, 1e308, 5e-324, 1e16]
WORDS = ["a", "b", "ab", "ba", "abc", "aa", "c", "A", "Ab", "AB", "foo", "Bar", "x1", "1", "0", "42"]
MARKS: list[str] = [
    *" " * 6,
    *"--__..,,//",
    *"\n\n\t:;=&?#+*%@\\'\"()[]{}<>$^|~!",
    "\r\n",
    "\r",
    "  ",
    "..",
    "//",
    "./",
    "../",
]
RARE: list[str] = [
    *"\x00\x0b\x0c\x1c\x1f\x85\xa0\u2003\u2028\u00df\u0130\u0131\u01c5\u03a3\u03c2\u00e9\u00c9\u00b2\u00bd"
]
RARE += [*"\u0663\u4e09\u4e2d\ufb01\u0301\U0001f600\u00aa\u2167"]
SHAPES = [
    *"# -# +# #.# #/# #e# 00# #,### #.#.# #.#.#-@.# #.#.#+@ #.#@# #.#.#.# #.#.0.0/16 10.#.#.0/24 ::# #:#".split(),
    *"202#-0#-1# 202#-0#-1#T1#:2#:3# 1#:2#:3# /@/@.@ @/@/ @.@.@ ../@ @=@&@=# %4#@ &amp;@ <@>@</@> @_@ @-@".split(),
    *["https://@.@/@?@=##@", "@://@:@/@/", "@ @ @", "@, @", "@: @\n@: @\n", "  @\n    @\n", '"@" @', "[#, #]"],
]
FUNCTIONS = ["abs", "str", "bool", "repr", "len", "operator.neg", "operator.add", "operator.not_", "max", "list", "int"]
EDGES: dict[str, list[object]] = {
    "item": [math.nan, None, "", 0, (), -0.0, True],
    "int": [0, -1, 1, 2],
    "float": [math.nan, math.inf, -math.inf, -0.0, 0.0],
    "str": ["", " ", "\n", "a", "A", "0", "-", "-1", "+"],
    "bytes": [b"", b"\x00", b"\xff"],
}
MOST_CONSTANTS = 200


class Values:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.flavour = "int"
        #: Whether containers and texts have several items, so that an empty one hides no objection.
        self.is_large = False
        #: Whether values may be rare, and whether also so large that a sound call need not end.
        self.is_wild = False
        self.allows_extremes = False
        self.prefers_bytes = False
        self.items_may_be_nan = False
        self.numbers: list[int] = []
        self.texts: list[str] = []
        #: For the kinds that are classes.
        self.makers: dict[str, Callable[[], Node]] = {}
        self.recent: list[str] = []
        self.items_drawn: list[str] = []
        #: How many of a flavour's items are used. With few, one comes again and again.
        self.variety = 99

    def begin(self, flavour: str) -> None:
        """A new scenario."""
        self.flavour, self.recent, self.items_drawn = flavour, [], []
        self.variety = 99 if self.is_large else self.rng.choice([99, 99, 99, 3, 2])

    def learn(self, constant: object) -> None:
        """Takes a constant of the subject's code."""
        if isinstance(constant, (tuple, frozenset)):
            for part in sorted(constant, key=repr):
                self.learn(part)
        elif type(constant) is int and constant not in self.numbers and len(self.numbers) < MOST_CONSTANTS:
            self.numbers.append(constant)
        elif type(constant) is str and 0 < len(constant) <= 40 and len(self.texts) < MOST_CONSTANTS:
            if constant not in self.texts and constant.count(" ") < 3:
                self.texts.append(constant)

    def draw(self, kind: str) -> Node:
        rng = self.rng
        if kind in self.makers:
            return self.makers[kind]()
        if kind in ("list", "tuple", "iterator"):
            items = [self.draw("item") for _ in range(self.size())]
            if rng.random() < 0.2 and self.flavour in ("int", "str", "small", "integers"):
                items.sort(key=lambda item: ast.literal_eval(item.form))
            return Node(kind, {"list": "[...]", "tuple": "(...,)"}.get(kind, "iter([...])"), tuple(items), True)
        if kind in ("set", "dict", "pairs"):
            part, form = {"set": ("key", "{...,}"), "dict": ("entry", "{...}"), "pairs": ("pair", "[...]")}[kind]
            return Node(kind, form, tuple(self.draw(part) for _ in range(self.size())), True)
        if kind in ("entry", "pair"):
            value = self.draw("item" if rng.random() < 0.85 or self.is_large else "int")
            return Node(kind, "{0}: {1}" if kind == "entry" else "({0}, {1})", (self.draw("key"), value))
        if kind == "slice":
            bounds = [self.draw(rng.choice(["int", "int", "none"])) for _ in range(rng.choice([2, 2, 3]))]
            return Node(kind, "slice({0}, {1}" + (", {2})" if len(bounds) > 2 else ")"), tuple(bounds))
        if kind in OTHER_NUMBERS:
            return Node(kind, f"{kind}('{rng.choice([*FLOATS, self.integer(), self.integer() / 10])}')")
        if kind == "path":
            return Node(kind, "pathlib.PurePosixPath({0})", (self.draw("str"),))
        if kind == "function":
            return Node(kind, rng.choice(FUNCTIONS))
        return literal(kind, self._scalar(kind))

    def _scalar(self, kind: str) -> object:
        rng = self.rng
        if kind in ("item", "key"):
            flavour = "mixed" if kind == "key" and self.flavour in ("list", "odd", "floats") else self.flavour
            known = FLAVOURS.get(flavour, [])[: self.variety]
            item = rng.choice(known) if known else self._scalar(KIND_FLAVOURS[flavour])
            item = frozenset(item) if kind == "key" and isinstance(item, set) else item
            self.items_drawn += [item] if isinstance(item, str) else []
            item = 0.5 if item != item and not self.items_may_be_nan else item
            return item.encode() if self.prefers_bytes and isinstance(item, str) else item
        if kind == "int":
            return self.integer()
        if kind == "float":
            return rng.choice(ODD_FLOATS if self.is_wild and rng.random() < 0.15 else [*FLOATS, self.integer() / 4])
        if kind == "str":
            return self.text()
        if kind == "bytes":
            return self.text().encode() + (rng.randbytes(2) if rng.random() < 0.2 else b"")
        return rng.random() < 0.5 if kind == "bool" else None

    def size(self) -> int:
        if self.is_large:
            return self.rng.randint(3, 5)
        return self.rng.choice([0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 20 if self.is_wild and self.rng.random() < 0.3 else 4])

    def integer(self) -> int:
        rng, chance = self.rng, self.rng.random()
        if self.is_large or chance < 0.6:
            return rng.choice([1, 2, 2, 3, 1, 0, 4] if self.is_large else [0, 0, 1, 1, 2, 2, 3, 4, 5, -1, -1, -2])
        if chance < 0.82:
            return rng.randint(-7, 12)
        if chance > 0.97 and self.allows_extremes:
            return rng.choice(EXTREMES)
        known = [it for it in self.numbers if self.allows_extremes or abs(it) < 3000]
        near = rng.choice(known if known and chance > 0.9 else LARGER) + rng.choice([0, 0, 1, -1])
        return -near if rng.random() < 0.2 else near

    def text(self) -> str:
        rng, chance = self.rng, self.rng.random()
        if self.items_drawn and self.flavour not in KIND_FLAVOURS and rng.random() < 0.6:
            return rng.choice(self.items_drawn)
        earlier = rng.choice(self.recent) if self.recent else ""
        if earlier and chance < 0.55:
            length = rng.choice([1, 1, 1, 2, 3])
            start = rng.choice([0, max(0, len(earlier) - length), rng.randrange(len(earlier))])
            text = earlier[start : start + length]
        elif chance > 0.85:
            fill = {"#": list("0112345"), "@": WORDS[:12]}
            text = "".join(rng.choice(fill[mark]) if mark in fill else mark for mark in rng.choice(SHAPES))
        elif chance > 0.77 and self.texts:
            text = rng.choice(self.texts)
        else:
            text = "".join(self.piece() for _ in range(self.size()))
        self.recent = [*self.recent[-3:], text]
        return text

    def notations(self) -> list[Node]:
        """A text in each notation that is known, and each that the subject quotes."""
        plain = [shape.replace("#", "1").replace("@", "ab") for shape in SHAPES]
        return [literal("str", text) for text in plain + self.texts]

    def piece(self) -> str:
        rng, chance = self.rng, self.rng.random()
        if chance < 0.12 and self.is_wild:
            return rng.choice(RARE)
        if chance > 0.9 and self.texts:
            return rng.choice(self.texts)
        return rng.choice(MARKS if 0.12 < chance < 0.42 else WORDS)

    def varied(self, node: Node) -> Node:
        """A literal near this one."""
        rng = self.rng
        if node.kind == "int" and node.form.lstrip("-").isdigit():
            number = int(node.form)
            return literal("int", rng.choice([number + 1, number - 1, -number, number * 2, self.integer()]))
        if node.kind != "str" or node.form[0] not in "'\"":
            return self.draw(node.kind)
        text: str = ast.literal_eval(node.form)
        at = rng.choice([0, len(text), rng.randint(0, len(text))])
        put = rng.choice([self.piece(), self.piece(), self.text(), "", text[at : at + 2].swapcase(), text[:at]])
        return literal("str", (text[:at] + put + text[at + rng.choice([0, 0, 1, 2]) :])[:120])
