"""Inputs for the judge of `fractions.Fraction`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import SMALL, among, form, whole

IMPORTS = "from fractions import Fraction"

RECEIVERS = st.one_of(
    form("Fraction({}, {})", whole(-12, 12), whole(1, 6)),
    form("Fraction({}, {})", whole(-(10**30), 10**30), whole(1, 10**6) | whole(-(10**25), -1)),
    form("Fraction({})", st.floats(allow_nan=False, allow_infinity=False).map(repr)),
    form("Fraction({}) + Fraction({}, 10**30)", SMALL, SMALL),
    among("Fraction()", "Fraction('-3/7')", "Fraction('1.25')", "Fraction('1e400')", "Fraction('-1e-400')"),
)

CASES = {
    "__neg__()": [RECEIVERS],
    "__abs__()": [RECEIVERS],
    "__floor__()": [RECEIVERS],
    "__ceil__()": [RECEIVERS],
    "as_integer_ratio()": [RECEIVERS],
}
