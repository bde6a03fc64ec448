"""Inputs for the judge of `more_itertools.recipes`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import ITERABLES, LARGE, NUMBERS, SMALL, among, iterables, lists, whole

IMPORTS = "from fractions import Fraction"

COUNTS = whole(-2, 9) | among("True", "40")
AMOUNTS = iterables(
    st.one_of(lists(SMALL), lists(NUMBERS), LARGE, lists(among("0.1", "1j", "Fraction(1, 3)", "nan", "2")))
)

CASES = {
    "take(p0,p1)": [COUNTS, ITERABLES],
    "nth(p0,p1)": [ITERABLES, COUNTS],
    "pairwise(p0)": [ITERABLES],
    "ncycles(p0,p1)": [ITERABLES, whole(-2, 6)],
    "sum_of_squares(p0)": [AMOUNTS],
}
