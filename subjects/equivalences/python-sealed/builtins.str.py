"""Inputs for the judge of `builtins.str`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import SMALL, among, form, indices, texts

RECEIVERS = st.one_of(
    texts("a", "b", most=8),
    texts(
        "a",
        "B",
        "ab",
        " ",
        "\t",
        "\n",
        "\r\n",
        "\x1c",
        "\xa0",
        "\u2003",
        "\0",
        "-",
        "0",
        ".",
        "ß",
        "İ",
        "😀",
        "{}",
        "%s",
        most=9,
    ),
    st.lists(st.integers(0, 0x2FFF).map(chr), max_size=8).map("".join).map(repr),
    form("{} * 60", texts("a", "b", " ", most=3)),
)
PARTS = st.one_of(
    texts("a", "b", "A", " ", most=3),
    form("self[:{}]", SMALL),
    form("self[{}:]", SMALL),
    form("self[{}:{}]", SMALL, SMALL),
    among("''", "self", "self + 'a'", "self.upper()"),
)

CASES = {
    "__contains__(p0)": [RECEIVERS, PARTS],
    "strip()": [RECEIVERS],
    "ljust(p0)": [RECEIVERS, indices("self")],
    "count(p0)": [RECEIVERS, PARTS],
    "removeprefix(p0)": [RECEIVERS, PARTS],
}
