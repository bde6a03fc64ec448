"""Inputs for the judge of `collections.Counter`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import HASHABLE, HASHABLE_LISTS, SMALL, among, form, lists, texts, with_history

IMPORTS = "from collections import Counter; from fractions import Fraction"

COUNTS = among("0", "1", "2", "3", "5", "-1", "-4", "10**20")
# The documentation allows counts that are not integers.
ODD_COUNTS = among("0", "1", "-2", "0.5", "-1.5", "2.0", "0.1", "Fraction(1, 3)")
RECEIVERS = with_history(
    st.one_of(
        form("Counter({})", HASHABLE_LISTS | texts("a", "b", "c", most=9)),
        form("Counter(dict({}))", lists(form("({}, {})", HASHABLE, COUNTS))),
        form("Counter(dict({}))", lists(form("({}, {})", HASHABLE, ODD_COUNTS))),
    ),
    form("it.subtract({})", lists(SMALL, 3)),
    form("it.update({})", lists(HASHABLE, 3)),
    form("del it[{}]", SMALL),
)

CASES = {
    "total()": [RECEIVERS],
    "most_common()": [RECEIVERS],
    "__pos__()": [RECEIVERS],
    "__neg__()": [RECEIVERS],
    "copy()": [RECEIVERS],
}
