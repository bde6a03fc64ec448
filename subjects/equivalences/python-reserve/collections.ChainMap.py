"""Inputs for the judge of `collections.ChainMap`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import ANYTHING, HASHABLE, SMALL, among, form, lists, members, with_history

IMPORTS = "from collections import ChainMap, OrderedDict"

NAMES = SMALL | HASHABLE
PAIRS = lists(form("({}, {})", NAMES, ANYTHING), 4)
MAPS = st.one_of(form("dict({})", PAIRS), form("OrderedDict({})", PAIRS), among("{}", "dict.fromkeys(range(40))"))
CHAINS = st.one_of(form("ChainMap(*{})", lists(MAPS, 3)), form("ChainMap(*[{}] * 2)", MAPS))
RECEIVERS = with_history(
    st.one_of(CHAINS, form("{}.new_child({})", CHAINS, MAPS), form("{}.parents", CHAINS)),
    form("it[{}] = {}", NAMES, ANYTHING),
    form("it.maps.append({})", MAPS),
    among("it.clear()", "it.popitem()", "it.maps.reverse()"),
)
KEYS = st.one_of(NAMES, members("self"), members("self.maps[0]"))
OTHERS = st.one_of(MAPS, CHAINS, among("self", "self.parents", "self.maps[0]", "self.maps[-1]", "dict.fromkeys(self)"))

CASES = {
    "new_child()": [RECEIVERS],
    "copy()": [RECEIVERS],
    "pop(p0)": [RECEIVERS, KEYS],
    "__or__(p0)": [RECEIVERS, OTHERS],
}
