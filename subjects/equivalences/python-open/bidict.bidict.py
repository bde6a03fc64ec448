"""Inputs for the judge of `bidict.bidict`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import HASHABLE, HASHABLE_LISTS, SMALL, among, form, members, with_history

IMPORTS = "from bidict import bidict"

RECEIVERS = with_history(
    form("bidict(zip(dict.fromkeys({}), dict.fromkeys({})))", HASHABLE_LISTS, HASHABLE_LISTS),
    form("it.forceput({}, {})", HASHABLE, HASHABLE),
    form("it.inverse[{}] = {}", SMALL, HASHABLE),
    form("del it[{}]", SMALL),
    among("it.popitem()"),
)
KEYS = HASHABLE | members("self")
VALUES = st.one_of(HASHABLE, members("self.values()"), among("self.get(p0)", "p0"))

CASES = {
    "put(p0,p1)": [RECEIVERS, KEYS, VALUES],
    "forceput(p0,p1)": [RECEIVERS, KEYS, VALUES],
    "__setitem__(p0,p1)": [RECEIVERS, KEYS, VALUES],
    "pop(p0)": [RECEIVERS, KEYS],
    "__len__()": [RECEIVERS],
}
