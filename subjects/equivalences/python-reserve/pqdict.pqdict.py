"""Inputs for the judge of `pqdict.pqdict`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import HASHABLE, NUMBERS, SMALL, among, form, lists, members, whole, with_history

IMPORTS = "from pqdict import pqdict"

NAMES = SMALL | HASHABLE
PRIORITIES = st.one_of(SMALL, NUMBERS, whole(-100, 100))
PAIRS = st.one_of(lists(form("({}, {})", NAMES, PRIORITIES), 9), among("zip(range(60), [3, -1, 4, 1, -5] * 12)"))
RECEIVERS = with_history(
    st.one_of(
        form("pqdict({}{})", PAIRS, among("", ", reverse=True", ", key=abs")),
        form("pqdict.fromkeys({}, {})", lists(NAMES), PRIORITIES),
    ),
    form("it[{}] = {}", NAMES, PRIORITIES),
    form("it.pop({}, None)", NAMES),
    form("it.pushpopitem({}, {})", NAMES, PRIORITIES),
    among("it.popitem()", "it.heapify()"),
)
KEYS = NAMES | members("self")

CASES = {
    "top()": [RECEIVERS],
    "topvalue()": [RECEIVERS],
    "popitem()": [RECEIVERS],
    "updateitem(p0,p1)": [RECEIVERS, KEYS, PRIORITIES],
}
