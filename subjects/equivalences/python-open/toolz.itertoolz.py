"""Inputs for the judge of `toolz.itertoolz`, as source text."""

from reprise_judge.sources import ANYTHING, ITERABLES


CASES = {
    "first(p0)": [ITERABLES],
    "second(p0)": [ITERABLES],
    "last(p0)": [ITERABLES],
    "count(p0)": [ITERABLES],
    "cons(p0,p1)": [ANYTHING, ITERABLES],
}
