"""Inputs for the judge of `builtins.list`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import ANYTHING, LISTS, among, form, indices, members, with_history

RECEIVERS = with_history(
    LISTS, form("it.append({})", ANYTHING), among("it.pop()", "it.reverse()", "it *= 2", "del it[::2]", "it.sort()")
)
ELEMENTS = st.one_of(ANYTHING, members("self"), among("self"))

CASES = {
    "append(p0)": [RECEIVERS, ELEMENTS],
    "clear()": [RECEIVERS],
    "copy()": [RECEIVERS],
    "insert(p0,p1)": [RECEIVERS, indices("self"), ELEMENTS],
    "remove(p0)": [RECEIVERS, ELEMENTS],
}
