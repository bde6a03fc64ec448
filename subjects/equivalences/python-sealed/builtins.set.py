"""Inputs for the judge of `builtins.set`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import (
    HASHABLE,
    HASHABLE_LISTS,
    OTHER_ITERABLES,
    SMALL,
    among,
    form,
    iterables,
    lists,
    members,
    with_history,
)

RECEIVERS = with_history(
    form("set({})", HASHABLE_LISTS),
    form("it.add({})", HASHABLE),
    form("it.discard({})", SMALL),
    form("it ^= set({})", lists(SMALL, 3)),
)
ELEMENTS = HASHABLE | members("self")
OTHERS = st.one_of(
    iterables(HASHABLE_LISTS),
    OTHER_ITERABLES,
    form("set({})", HASHABLE_LISTS),
    form("frozenset({})", HASHABLE_LISTS),
    iterables(form("[*self, *{}]", lists(HASHABLE, 2))),
    among("self", "set(self)"),
)

CASES = {
    "add(p0)": [RECEIVERS, ELEMENTS],
    "remove(p0)": [RECEIVERS, ELEMENTS | among("{1}", "set()")],
    "issubset(p0)": [RECEIVERS, OTHERS],
    "symmetric_difference(p0)": [RECEIVERS, OTHERS],
    "copy()": [RECEIVERS],
}
