"""A pytest plugin that keeps the chosen tests, and writes a line of JSON for each event. See `python/events.rs`.

`$REPRISE_CHOSEN` names a JSON list of tests, or null for all. `$REPRISE_OUTCOMES` names the output.
`$REPRISE_LAST` is the id of a test to run after all others, or empty.
"""

from __future__ import annotations

import json
import os
import re
import traceback
from collections.abc import Callable, Generator
from pathlib import Path
from types import CodeType
from typing import Any

import pytest

from reprise_names import is_fleeting, name

# Taken out of the environment, so that a pytest which a test starts is left alone.
_CHOSEN, _OUTCOMES = os.environ.pop("REPRISE_CHOSEN"), os.environ.pop("REPRISE_OUTCOMES")
_LAST = os.environ.pop("REPRISE_LAST")
_ROOT = Path(os.environ["REPRISE_COPY"])
# What pytest adds about the objects behind an operand.
_BACKGROUND = re.compile(r"^ +\+ +(where|and) .*\n?", re.MULTILINE)
_SAYS_NOTHING = re.compile(r"^assert (not )?(False|True|None)$", re.MULTILINE)
# Tests patch these, and the hooks may run before that is undone.
_open, _dumps = open, json.dumps

# Where a line of some code stands in its file, if that is not the text that was imported.
moved: Callable[[str, CodeType, int], int] | None = None


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    _write({"collected": [[item.nodeid, is_fleeting(item.nodeid)] for item in items]})
    chosen = json.loads(Path(_CHOSEN).read_text(encoding="utf-8"))
    if chosen is not None:
        names = set(chosen)
        items[:] = [item for item in items if name(item.nodeid) in names]
    items.sort(key=lambda item: item.nodeid == _LAST or item.nodeid.startswith(_LAST + "["))


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        _write({"broken": [report.nodeid, report.longreprtext.strip().rpartition("\n")[2]]})


def pytest_runtest_logstart(nodeid: str) -> None:
    _write({"started": nodeid})


def pytest_runtest_logfinish() -> None:
    _write("finished")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.failed and call.excinfo:
        report.reprise_failure = _describe(call.excinfo)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    """A subtest has a report of its own."""
    if report.failed:
        unexplained = {"kind": "Failed", "message": report.longreprtext, "frames": []}
        _write({"failed": getattr(report, "reprise_failure", unexplained)})
    elif report.passed and report.when == "call":
        _write("passed")


def _describe(excinfo: pytest.ExceptionInfo[BaseException]) -> object:
    frames = []
    for frame, line in traceback.walk_tb(excinfo.tb):
        path = Path(frame.f_code.co_filename).resolve()
        if _ROOT in path.parents and "site-packages" not in path.parts and path.is_file():
            file = str(path.relative_to(_ROOT))
            frames.append({"file": file, "line": moved(file, frame.f_code, line) if moved else line})
    message = "".join(traceback.format_exception_only(excinfo.type, excinfo.value)).partition(": ")[2]
    if not _SAYS_NOTHING.search(message):
        message = _BACKGROUND.sub("", message)
    return {"kind": excinfo.typename, "message": message.encode(errors="replace").decode(), "frames": frames[::-1]}


def _write(event: object) -> None:
    with _open(_OUTCOMES, "a", encoding="utf-8") as outcomes:
        outcomes.write(_dumps(event) + "\n")
