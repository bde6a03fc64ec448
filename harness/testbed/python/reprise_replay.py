"""A pytest plugin that runs one test and describes how it fails. See `python/replay.rs`.

`$REPRISE_REPLAY` names the test, as JSON. With a `report`, the test runs once and its ending is written there.
Without one, the session serves texts of the test's file: it forks for each, and swaps the test's code in.
"""

from __future__ import annotations

import gc
import json
import os
import re
import signal
import sys
import traceback
from collections.abc import Generator
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

import pytest
from _pytest.assertion import util

import reprise_wire as wire
from reprise_fork import limit_memory, skip_tracebacks, stay_in_process
from reprise_swap import Swapper

# Taken out of the environment, so that a pytest which the test starts is left alone.
_TEST: dict[str, Any] = json.loads(os.environ.pop("REPRISE_REPLAY"))
_CHANNEL = None if _TEST["report"] else wire.Channel()
if _CHANNEL is None:
    # This process may have been started early. Its input ends when the test's file is ready.
    sys.stdin.read()
_EXITED = {"failed": {"kind": "exit", "message": "it ended its process", "frames": []}}
# What pytest adds about the objects behind an operand.
_BACKGROUND = re.compile(r"^ +\+ +(where|and) .*\n?", re.MULTILINE)
_SAYS_NOTHING = re.compile(r"^assert (not )?(False|True|None)$", re.MULTILINE)

_endings: list[object] = []
_swapper: Swapper | None = None


def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    stay_in_process(early_config, args)


def pytest_configure(config: pytest.Config) -> None:
    # Below this level, pytest shortens the values in an assertion.
    config.option.verbose = 2


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    def classes(item: pytest.Item) -> list[str]:
        return [node.name for node in item.listchain() if isinstance(node, pytest.Class)]

    def inherits(item: pytest.Item) -> bool:
        bases = getattr(getattr(item, "cls", None), "__mro__", [])
        return any([base.__name__] == _TEST["classes"][-1:] for base in bases)

    function, case = _TEST["function"], _TEST["case"]
    named = [item for item in items if item.name.partition("[")[0] == function]
    named = [item for item in named if not case.startswith("[") or item.name == function + case]
    items[:] = [item for item in named if classes(item) == _TEST["classes"]] or list(filter(inherits, named))
    for item in items:
        skip_tracebacks(item)


def pytest_runtest_setup() -> None:
    # Both operands in full say more than a diff of them, and cost less.
    util._reprcompare = None


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.failed:
        _endings.append({"failed": _describe(call.excinfo, report)})
    elif report.passed and report.when == "call":
        _endings.append("passed")


def _describe(excinfo: pytest.ExceptionInfo[BaseException] | None, report: pytest.TestReport) -> object:
    if excinfo is None:
        return {"kind": "Failed", "message": report.longreprtext, "frames": []}
    frames = []
    for frame, line in traceback.walk_tb(excinfo.tb):
        path = Path(frame.f_code.co_filename).resolve()
        if _TEST["root"] in map(str, path.parents) and "site-packages" not in path.parts and path.is_file():
            file = str(path.relative_to(_TEST["root"]))
            if _swapper and file == _TEST["file"]:
                line = _swapper.moved(frame.f_code, line)
            frames.append({"file": file, "line": line})
    message = "".join(traceback.format_exception_only(excinfo.type, excinfo.value)).partition(": ")[2]
    if not _SAYS_NOTHING.search(message):
        message = _BACKGROUND.sub("", message)
    return {"kind": excinfo.typename, "message": message.encode(errors="replace").decode(), "frames": frames[::-1]}


def _run(items: list[pytest.Item]) -> object:
    """The first failure among the cases of the test."""
    for item, following in zip(items, [*items[1:], None]):
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        failure = next((ending for ending in _endings if ending != "passed"), None)
        if failure:
            item.session._setupstate.teardown_exact(None)
            return failure
    return "passed" if _endings else {"not_run": "pytest skips it, or expects it to fail"}


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool:
    global _swapper
    if not session.items:
        return True
    if _CHANNEL is None:
        report = Path(_TEST["report"])
        report.write_text(json.dumps(_EXITED))
        report.write_text(json.dumps(_run(session.items)))
        return True
    _swapper = Swapper(session.config, _TEST)
    # A collection in a fork would touch, and so copy, every page.
    gc.freeze()
    while request := _CHANNEL.receive():
        text, seconds = request.text().encode("latin-1"), request.wide() / 1000
        _CHANNEL.send(wire.text(json.dumps(_in_fork(_swapper, text, session.items, seconds))))
    return True


def _in_fork(swapper: Swapper, text: bytes, items: list[pytest.Item], seconds: float) -> object:
    ours, theirs = Pipe(duplex=False)
    child = os.fork()
    if not child:
        try:
            limit_memory()
            problem = swapper.swap(text)
            theirs.send({"unbuildable": problem} if problem else _run(items))
        finally:
            os._exit(0)
    theirs.close()
    try:
        return ours.recv() if ours.poll(seconds) else "hung"
    except EOFError:
        return _EXITED
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
