"""Inputs for the judge of `boltons.dictutils.OrderedMultiDict`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import ANYTHING, HASHABLE, SMALL, among, form, lists, members, with_history

IMPORTS = "from boltons.dictutils import OrderedMultiDict"

NAMES = st.one_of(among("'a'", "'b'", "1", "1.0"), SMALL, HASHABLE)
PAIRS = lists(form("({}, {})", NAMES, ANYTHING))
RECEIVERS = with_history(
    st.one_of(
        form("OrderedMultiDict({})", PAIRS),
        form("OrderedMultiDict.fromkeys({})", lists(NAMES)),
        among("OrderedMultiDict(zip('abracadabra' * 3, range(40)))"),
    ),
    form("it.add({}, {})", NAMES, ANYTHING),
    form("it.addlist({}, {})", NAMES, lists(ANYTHING, 3)),
    form("it[{}] = {}", NAMES, ANYTHING),
    form("it.poplast({}, None)", NAMES),
    among("it.poplast()", "it.clear()"),
)
KEYS = NAMES | members("self")

CASES = {
    "add(p0,p1)": [RECEIVERS, KEYS, ANYTHING],
    "getlist(p0)": [RECEIVERS, KEYS],
    "pop(p0)": [RECEIVERS, KEYS],
    "todict()": [RECEIVERS],
}
