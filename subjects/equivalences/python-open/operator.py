"""Inputs for the judge of `operator`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import ANYTHING, ITERABLES, NUMBERS, OTHER_ITERABLES, SMALL, among, form, lists, texts, whole

IMPORTS = "from copy import copy"

SETS = form("set({})", lists(whole(0, 3), 3))
ORDERED = st.one_of(NUMBERS, among("nan"), SETS, texts("a", "b", most=2), lists(SMALL, 2))
OBJECTS = st.one_of(among("nan", "[nan]"), ANYTHING, SETS, lists(SMALL, 2), OTHER_ITERABLES)
OTHERS = st.one_of(OBJECTS, among("p0", "copy(p0)"))

CASES = {
    "lt(p0,p1)": [ORDERED, ORDERED | among("p0", "copy(p0)")],
    "ne(p0,p1)": [OBJECTS, OTHERS],
    "is_not(p0,p1)": [OBJECTS, OTHERS],
    "truth(p0)": [OBJECTS | ITERABLES],
    "countOf(p0,p1)": [ITERABLES, ANYTHING | among("97", "'ca'")],
}
