"""Inputs for the judge of `inflection`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import among, form, texts, whole

WORDS = st.one_of(
    texts("user", "Post", "person", "Child", "category", "sheep", "status", "HTML", "id", "_", "-", " ", most=4),
    texts("a", "B", "s", "y", "1", "_", "__", "-", " ", ".", "/", "\n", "é", "Ü", "ß", "中", most=9),
    among("''", "'_'", "'RawScaledScorer'", "'egg_and_ham'", "'fancyCategory'", "'IOError'", "'people'", "'ox'"),
    among("'author_id'", "'_private_'", "'Matrix'", "'equipment'", "'long_Name-' * 30"),
)
INTEGERS = st.one_of(
    whole(-25, 125),
    form("{} * 100 + {}", whole(-30, 30), among("0", "1", "2", "3", "4", "11", "12", "13", "21", "22", "23")),
    among("True", "False", "10**20 + 1", "-(10**20) - 12"),
)

CASES = {
    "tableize(p0)": [WORDS],
    "dasherize(p0)": [WORDS],
    "ordinalize(p0)": [INTEGERS],
    "ordinal(p0)": [INTEGERS],
}
