"""Names for tests that are the same in every copy of a project and in every run.

`$REPRISE_WHOLE` names a JSON list of the functions whose cases have no such ids. Each of them is one test.
"""

from __future__ import annotations

import json
import os
import time
from functools import lru_cache
from pathlib import Path


@lru_cache(maxsize=1)
def _whole() -> set[str]:
    return set(json.loads(Path(os.environ["REPRISE_WHOLE"]).read_text(encoding="utf-8")))


def name(nodeid: str) -> str:
    file, _, rest = nodeid.partition("::")
    function = file + "::" + rest.partition("[")[0]
    return function if function in _whole() else nodeid


def is_fleeting(nodeid: str) -> bool:
    """Whether an id holds the copy's place or the present time, which two runs may well share."""
    scratch = Path(os.environ["REPRISE_COPY"]).parents[1].name
    marks = scratch, time.strftime("%Y-%m-%d"), str(int(time.time()))[:6]
    return any(mark in nodeid.partition("[")[2] for mark in marks)
