"""Inputs for the judge of `posixpath`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import form, texts

IMPORTS = "from pathlib import PurePosixPath"

TEXTS = texts("a", "b.txt", "/", "/d", "//", ".", "..", "~", " ", "é", "\\", "C:", most=7)
PATHS = st.one_of(TEXTS, form("{}.encode()", TEXTS), form("PurePosixPath({})", TEXTS))

CASES = {
    "basename(p0)": [PATHS],
    "dirname(p0)": [PATHS],
    "split(p0)": [PATHS],
    "isabs(p0)": [PATHS],
    "normcase(p0)": [PATHS],
}
