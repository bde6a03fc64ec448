"""Inputs for the judge of `collections.OrderedDict`, as source text."""

from reprise_judge.sources import ANYTHING, HASHABLE, LISTS, SMALL, among, form, lists, members, with_history

IMPORTS = "from collections import OrderedDict"

RECEIVERS = with_history(
    form("OrderedDict({})", lists(form("({}, {})", HASHABLE, ANYTHING))) | form("OrderedDict(enumerate({}))", LISTS),
    form("it.move_to_end(member(it, {}), {})", SMALL, among("True", "False")),
    form("it[{}] = {}", HASHABLE, ANYTHING),
    among("it.popitem()", "it.popitem(False)"),
)
KEYS = HASHABLE | members("self")
VALUES = ANYTHING | among("self", "p0")

CASES = {
    "popitem()": [RECEIVERS],
    "__setitem__(p0,p1)": [RECEIVERS, KEYS, VALUES],
    "pop(p0)": [RECEIVERS, KEYS],
    "setdefault(p0,p1)": [RECEIVERS, KEYS, VALUES],
    "copy()": [RECEIVERS],
}
