"""Inputs for the judge of `datetime.datetime`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import among, form, whole

IMPORTS = "from datetime import datetime, timedelta, timezone"

DAYS = st.one_of(
    st.dates().map(lambda day: f"{day.year}, {day.month}, {day.day}"),
    form("{}, {}, {}", whole(1965, 2040), whole(1, 12), whole(1, 28)),
    among("1, 1, 1", "9999, 12, 31", "1970, 1, 1", "2000, 2, 29", "1900, 2, 28", "2020, 12, 31", "2021, 1, 3"),
)
TIMES = st.one_of(
    among("0, 0", "12, 0", "23, 59, 59, 999999", "0, 0, 0, 1", "1, 30, 0, 500000"),
    form("{}, {}, {}", whole(0, 23), whole(0, 59), whole(0, 59)),
    form("{}, {}, {}, {}", whole(0, 23), whole(0, 59), whole(0, 59), whole(0, 999999)),
)
ZONES = st.one_of(
    among("None"),
    among("timezone.utc", "timezone.min", "timezone.max", "timezone(timedelta(hours=1), 'CET')"),
    form("timezone(timedelta(minutes={}))", whole(-1439, 1439)),
    among("timezone(timedelta(seconds=-3601, microseconds=5))"),
)
RECEIVERS = st.one_of(
    form("datetime({}, {})", DAYS, TIMES),
    form("datetime({}, {}, tzinfo={}, fold={})", DAYS, TIMES, ZONES, among("0", "1")),
    form("datetime(2024, 2, 29, {}, tzinfo={}) + timedelta(hours={})", TIMES, ZONES, whole(-20000, 20000)),
)

CASES = {
    "date()": [RECEIVERS],
    "weekday()": [RECEIVERS],
    "time()": [RECEIVERS],
    "isoformat()": [RECEIVERS],
}
