"""Inputs for the judge of `pathlib.PurePosixPath`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import among, form, texts

IMPORTS = "from pathlib import PurePosixPath"

TEXTS = texts("a", "b.txt", "c.tar.gz", "/", "/d", "//", ".", "..", ".rc", " ", "é", "\\", "C:")
RECEIVERS = form("PurePosixPath({})", TEXTS) | form("PurePosixPath({}, {})", TEXTS, TEXTS)
NAMES = texts("a", "b", ".", ".py", "/", " ", most=3) | among("self.name", "self.stem", "self.suffix")
SUFFIXES = form("'.' + {}", texts("a", "gz", ".", " ", most=3)) | among("''", "'a'", "'./'", "self.suffix")

CASES = {
    "as_posix()": [RECEIVERS],
    "is_absolute()": [RECEIVERS],
    "joinpath(p0)": [RECEIVERS, st.one_of(TEXTS, RECEIVERS, among("self"))],
    "with_stem(p0)": [RECEIVERS, NAMES],
    "with_suffix(p0)": [RECEIVERS, SUFFIXES],
}
