"""Inputs for the judge of `collections.deque`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import ANYTHING, ITERABLES, LISTS, SMALL, among, form, members, with_history

IMPORTS = "from collections import deque"

RECEIVERS = with_history(
    form("deque({}, {})", LISTS, among("None", "0", "1", "2", "3", "5", "8", "100")) | form("deque({})", LISTS),
    form("it.append({})", ANYTHING),
    form("it.appendleft({})", ANYTHING),
    form("it.rotate({})", SMALL),
    among("it.pop()", "it.popleft()", "it.reverse()", "it *= 2"),
)
ELEMENTS = st.one_of(ANYTHING, members("self"), among("self"))

CASES = {
    "pop()": [RECEIVERS],
    "appendleft(p0)": [RECEIVERS, ELEMENTS],
    "extendleft(p0)": [RECEIVERS, st.one_of(ITERABLES, among("self"), form("deque({})", LISTS))],
    "remove(p0)": [RECEIVERS, ELEMENTS],
    "copy()": [RECEIVERS],
}
