"""A pytest plugin that keeps only one test, which `$REPRISE_REPLAY` names as JSON. See `python/warm.rs`.

If it `serves`, the session takes texts of the test's file: it forks for each, and swaps the test's code in.
"""

from __future__ import annotations

import gc
import json
import os
import signal
import sys
from multiprocessing import Pipe
from typing import Any

import pytest
from _pytest.assertion import util

import reprise_outcome
import reprise_wire as wire
from reprise_fork import limit_memory, skip_tracebacks
from reprise_swap import Swapper

RAN, HUNG, UNBUILDABLE = range(3)

# Taken out of the environment, so that a pytest which the test starts is left alone.
_TEST: dict[str, Any] = json.loads(os.environ.pop("REPRISE_REPLAY"))
_CHANNEL = wire.Channel() if _TEST["serves"] else None
if _CHANNEL is None:
    # This process may have been started early. Its input ends when the test's file is ready.
    sys.stdin.read()


def pytest_configure(config: pytest.Config) -> None:
    # Below this level, pytest shortens the values in an assertion.
    config.option.verbose = 2


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    function, case = _TEST["function"], _TEST["case"]

    def classes(item: pytest.Item) -> list[str]:
        return [node.name for node in item.listchain() if isinstance(node, pytest.Class)]

    def inherits(item: pytest.Item) -> bool:
        owners = [
            base.__name__ for base in getattr(getattr(item, "cls", None), "__mro__", []) if function in vars(base)
        ]
        return bool(owners[:1] == _TEST["classes"][-1:])

    named = [item for item in items if item.name.partition("[")[0] == function]
    named = [item for item in named if not case.startswith("[") or item.name == function + case]
    items[:] = [item for item in named if classes(item) == _TEST["classes"]] or list(filter(inherits, named))
    for item in items:
        skip_tracebacks(item)


def pytest_runtest_setup() -> None:
    # Both operands in full say more than a diff of them, and cost less.
    util._reprcompare = None


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool | None:
    if _CHANNEL is None or not session.items:
        return None
    swapper = Swapper(session.config, _TEST)
    reprise_outcome.moved = swapper.moved
    # A collection in a fork would touch, and so copy, every page.
    gc.freeze()
    while request := _CHANNEL.receive():
        text, seconds = request.text().encode("latin-1"), request.wide() / 1000
        end, problem = _in_fork(swapper, text, session.items, seconds)
        _CHANNEL.send(wire.integer(end), wire.text(problem))
    return True


def _in_fork(swapper: Swapper, text: bytes, items: list[pytest.Item], seconds: float) -> tuple[int, str]:
    ours, theirs = Pipe(duplex=False)
    child = os.fork()
    if not child:
        try:
            limit_memory()
            problem = swapper.swap(text)
            for item, following in zip([] if problem else items, [*items[1:], None]):
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            theirs.send(problem)
        finally:
            os._exit(0)
    theirs.close()
    try:
        if not ours.poll(seconds):
            return HUNG, ""
        problem = ours.recv()
        return (UNBUILDABLE, problem) if problem else (RAN, "")
    except EOFError:
        return RAN, ""
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
