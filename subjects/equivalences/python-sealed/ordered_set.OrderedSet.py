"""Inputs for the judge of `ordered_set.OrderedSet`, as source text."""

from reprise_judge.sources import HASHABLE, HASHABLE_LISTS, SMALL, among, form, lists, members, with_history

IMPORTS = "from ordered_set import OrderedSet"

RECEIVERS = with_history(
    form("OrderedSet({})", HASHABLE_LISTS),
    form("it.add({})", HASHABLE),
    form("it.discard({})", SMALL),
    among("it.pop()"),
    form("it ^= {}", lists(SMALL, 3)),
)
ELEMENTS = HASHABLE | members("self")

CASES = {
    "add(p0)": [RECEIVERS, ELEMENTS],
    "discard(p0)": [RECEIVERS, ELEMENTS],
    "pop()": [RECEIVERS],
    "copy()": [RECEIVERS],
    "clear()": [RECEIVERS],
}
