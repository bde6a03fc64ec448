"""Inputs for the judge of `multiset.Multiset`, as source text."""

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
    whole,
    with_history,
)

IMPORTS = "from multiset import FrozenMultiset, Multiset"

MULTIPLICITIES = form("dict({})", lists(form("({}, {})", SMALL | HASHABLE, whole(-2, 6))))
CONTENTS = st.one_of(HASHABLE_LISTS, MULTIPLICITIES, among("'abracadabra'", "{'a': 200}"))
RECEIVERS = with_history(
    form("Multiset({})", CONTENTS),
    form("it.add({}, {})", HASHABLE, whole(1, 3)),
    form("it.discard({}, 1)", SMALL),
    form("it[{}] = {}", SMALL, SMALL),
    among("it *= 2", "it.clear()", "it.update('aab')"),
)
ELEMENTS = st.one_of(HASHABLE, SMALL, members("self"))
OTHERS = st.one_of(
    iterables(HASHABLE_LISTS),
    OTHER_ITERABLES,
    MULTIPLICITIES,
    form("{}({})", among("Multiset", "FrozenMultiset"), CONTENTS),
    among("self", "self.copy()", "self * 2", "set(self)", "list(self)[1:]"),
    iterables(form("list(self) + {}", HASHABLE_LISTS)),
)

CASES = {
    "add(p0)": [RECEIVERS, ELEMENTS],
    "discard(p0)": [RECEIVERS, ELEMENTS],
    "union(p0)": [RECEIVERS, OTHERS],
    "issubset(p0)": [RECEIVERS, OTHERS],
}
