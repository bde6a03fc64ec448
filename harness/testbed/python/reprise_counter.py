"""What counted code uses. The counters are a file that Reprise reads after each test, even a crashed one."""

from __future__ import annotations

import builtins
import mmap
import os

with open(os.environ["REPRISE_COUNTERS"], "r+b") as _file:
    _counts = memoryview(mmap.mmap(_file.fileno(), 0)).cast("q")


def _decide(counter: int, condition: object) -> bool:
    holds = bool(condition)
    _counts[counter if holds else counter + 1] += 1
    return holds


vars(builtins).update(_reprise_counts=_counts, _reprise_decide=_decide)
