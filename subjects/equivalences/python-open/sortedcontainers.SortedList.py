"""Inputs for the judge of `sortedcontainers.SortedList`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import LARGE, NUMBERS, SMALL, among, form, indices, lists, members, texts, with_history

IMPORTS = "from sortedcontainers import SortedList"

WORDS = texts("a", "b", most=2)
# Thousands of elements are split over several inner lists.
HUGE = among("range(2100)", "[0, 1, 2] * 700")
RECEIVERS = with_history(
    form("SortedList({})", st.one_of(lists(SMALL, 12), lists(NUMBERS, 12), LARGE, lists(WORDS), HUGE)),
    form("it.discard({})", SMALL),
    form("it.pop({})", SMALL),
    among("it *= 2", "it.add(it[0])", "it[len(it) // 2]", "del it[1:3]"),
)
# Values must compare with the elements.
VALUES = st.one_of(
    members("self"),
    form("{} if self and isinstance(self[0], str) else {}", WORDS, NUMBERS),
)

CASES = {
    "add(p0)": [RECEIVERS, VALUES],
    "__contains__(p0)": [RECEIVERS, VALUES],
    "count(p0)": [RECEIVERS, VALUES],
    "pop(p0)": [RECEIVERS, indices("self")],
    "remove(p0)": [RECEIVERS, VALUES],
}
