"""Strategies of source text that the subjects' strategies are made of. See `inputs` for the names that it may use."""

from __future__ import annotations

from hypothesis import strategies as st

Source = st.SearchStrategy[str]


def among(*sources: str) -> Source:
    return st.sampled_from(sources)


def form(template: str, *parts: Source) -> Source:
    """The template with a draw in each `{}`."""
    return st.tuples(*parts).map(lambda drawn: template.format(*drawn))


def whole(low: int, high: int) -> Source:
    return st.integers(low, high).map(str)


def lists(elements: Source, most: int = 7) -> Source:
    return st.lists(elements, max_size=most).map(lambda drawn: f"[{', '.join(drawn)}]")


def texts(*pieces: str, most: int = 6) -> Source:
    return st.lists(st.sampled_from(pieces), max_size=most).map(lambda drawn: repr("".join(drawn)))


def members(collection: str) -> Source:
    return form(f"member({collection}, {{}})", whole(-12, 12))


def with_history(start: Source, *statements: Source) -> Source:
    """An object after up to three statements, in which it is called `it`."""
    return st.tuples(start, st.lists(st.one_of(statements), max_size=3)).map(
        lambda drawn: f"after({drawn[0]}, {', '.join(map(repr, drawn[1]))})" if drawn[1] else drawn[0]
    )


def indices(collection: str) -> Source:
    """Near zero, near either end, and far outside."""
    ends = [f"{sign}len({collection}) + {step}" for sign in ("", "-") for step in range(-2, 3)]
    return among(*map(str, range(-6, 9)), *ends, f"len({collection}) // 2", "True", "40", "-40", "5000", "-5000")


def iterables(contents: Source) -> Source:
    """The elements of a list in a sequence, in an iterable that is no sequence, or in an iterator."""
    wrappers = among("{}", "tuple({})", "iter({})", "(x for x in {})", "dict(enumerate({})).values()")
    return st.tuples(wrappers, contents).map(lambda drawn: drawn[0].format(drawn[1]))


_NUMBERS = ("0", "1", "2", "3", "-1", "-2", "7", "1.0", "True", "False", "0.0", "-0.0", "2.5", "10**20", "inf")
_HASHABLE = (*_NUMBERS, "None", "''", "'a'", "'b'", "'ab'", "()", "(1, 2)", "nan", "b'a'", "frozenset([1])")

SMALL = whole(-2, 5)
NUMBERS = among(*_NUMBERS)
HASHABLE = among(*_HASHABLE)
ANYTHING = among(*_HASHABLE, "[]", "[1]", "[[2], 3]", "{'a': 1}", "{2}")
LARGE = form("list(range({}, {}))", SMALL, among("17", "64", "65", "130", "300"))
# Few values, of which several are equal and not the same.
REPETITIVE = lists(among("0", "1", "1.0", "True", "2", "None"), 9)
HASHABLE_LISTS = st.one_of(lists(SMALL), lists(HASHABLE), REPETITIVE, LARGE)
LISTS = st.one_of(lists(SMALL), lists(ANYTHING), REPETITIVE, LARGE)
OTHER_ITERABLES = among(
    "''",
    "'a'",
    "'abca'",
    "b'ab'",
    "range(0)",
    "range(4)",
    "range(9, 0, -2)",
    "set()",
    "{3, 1, 2}",
    "{}",
    "{1: 2, 0: 5}",
)
ITERABLES = st.one_of(iterables(LISTS), OTHER_ITERABLES)
