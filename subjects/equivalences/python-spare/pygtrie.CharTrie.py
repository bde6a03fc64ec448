"""Inputs for the judge of `pygtrie.CharTrie`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import ANYTHING, among, form, lists, texts, whole, with_history

IMPORTS = "from pygtrie import CharTrie"

WORDS = st.one_of(texts("a", "b", most=3), texts("a", "b", "car", "t", "/", " ", "é", most=4), among("'ab' * 40"))
RECEIVERS = with_history(
    st.one_of(
        form("CharTrie({})", lists(form("({}, {})", WORDS, ANYTHING))),
        form("CharTrie.fromkeys({})", lists(WORDS)),
        form("CharTrie(zip(map(str, range({})), range(200)))", among("3", "17", "120")),
    ),
    form("it[{}] = {}", WORDS, ANYTHING),
    form("it[{}:] = {}", WORDS, ANYTHING),
    form("del it[{}]", WORDS),
    form("del it[{}:]", WORDS),
    among("it.popitem()", "it.enable_sorting()", "it.clear()"),
)
STORED = form("member(list(self) or [''], {})", whole(-12, 12))
KEYS = st.one_of(WORDS, STORED, form("{}[:{}]", STORED, whole(-2, 3)), form("{} + {}", STORED, WORDS))

CASES = {
    "has_key(p0)": [RECEIVERS, KEYS],
    "has_subtrie(p0)": [RECEIVERS, KEYS],
    "values(p0)": [RECEIVERS, KEYS],
    "pop(p0)": [RECEIVERS, KEYS],
}
