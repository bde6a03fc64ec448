"""Inputs for the judge of `math`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import NUMBERS, among, form, whole

IMPORTS = "from decimal import Decimal; from fractions import Fraction"

REALS = st.one_of(
    NUMBERS,
    whole(-1000, 1000),
    st.floats().map(repr),
    form("{} / 4", whole(-40, 40)),
    among("nan", "-inf", "5e-324", "-1.7976931348623157e308", "2**53 + 1", "-(2**53) - 1", "10**400", "-0.5"),
    form("Fraction({}, {})", whole(-50, 50), whole(1, 9)),
    form("Decimal('{}.{}')", whole(-50, 50), whole(0, 999)),
)
COUNTS = st.one_of(whole(-3, 12), whole(0, 70), among("True", "False", "20", "21", "171", "300"))

CASES = {
    "fabs(p0)": [REALS],
    "ceil(p0)": [REALS],
    "factorial(p0)": [COUNTS],
    "comb(p0,p1)": [COUNTS | among("2**31", "10**20"), COUNTS],
}
