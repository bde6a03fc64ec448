"""Inputs for the judge of `calendar`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import among, form, whole

YEARS = st.one_of(
    whole(1890, 2110),
    whole(1, 9999),
    form("{} * 100", whole(-5, 30)),
    among("0", "1", "4", "-1", "-4", "1582", "1900", "1970", "2000", "2024", "9999", "10000", "10**6 + 4"),
)
MONTHS = st.one_of(whole(1, 12), among("1", "2", "12"), whole(-1, 13))
DAYS = st.one_of(whole(1, 28), among("1", "28", "29", "30", "31"), whole(-1, 32))

CASES = {
    "isleap(p0)": [YEARS],
    "monthrange(p0,p1)": [YEARS, MONTHS],
    "monthcalendar(p0,p1)": [YEARS, MONTHS],
    "weekday(p0,p1,p2)": [YEARS, MONTHS, DAYS],
}
