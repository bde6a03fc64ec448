"""What probed code calls: it records the statements reached, and cuts off endless loops."""

from __future__ import annotations

import builtins
import sys

reached: set[int] = set()
steps = 0
limit = sys.maxsize


class TooManySteps(BaseException):
    """Raised at every step past the limit, so that no handler can carry on."""


def hit(statement: int) -> None:
    global steps
    reached.add(statement)
    steps += 1
    if steps > limit:
        raise TooManySteps


def tick() -> None:
    global steps
    steps += 1
    if steps > limit:
        raise TooManySteps


def take() -> tuple[int, set[int]]:
    """The steps made and the statements reached since the last call."""
    global steps, reached
    taken = steps, reached
    steps, reached = 0, set()
    return taken


def install() -> None:
    vars(builtins).update(_reprise_hit=hit, _reprise_tick=tick)
