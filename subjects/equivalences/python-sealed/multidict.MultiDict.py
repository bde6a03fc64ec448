"""Inputs for the judge of `multidict.MultiDict`, as source text."""

from reprise_judge.sources import ANYTHING, among, form, lists, members, whole, with_history

IMPORTS = "from multidict import MultiDict"

NAMES = among("'a'", "'b'", "'A'", "'c'", "''", "'key'", "'é'")
RECEIVERS = with_history(
    form("MultiDict({})", lists(form("({}, {})", NAMES, ANYTHING), 9))
    | form("MultiDict((str(x % 9), x) for x in range({}))", whole(10, 40)),
    form("it.add({}, {})", NAMES, ANYTHING),
    form("it[{}] = {}", NAMES, ANYTHING),
    form("it.popone({})", NAMES),
    among("it.popitem()"),
)
KEYS = NAMES | form("str({})", members("self"))
VALUES = ANYTHING | among("self", "p0")

CASES = {
    "add(p0,p1)": [RECEIVERS, KEYS, VALUES],
    "getone(p0)": [RECEIVERS, KEYS],
    "__contains__(p0)": [RECEIVERS, KEYS],
    "__delitem__(p0)": [RECEIVERS, KEYS],
    "__setitem__(p0,p1)": [RECEIVERS, KEYS, VALUES],
}
