"""A pytest session that has collected the tests, and forks for each run of them."""

from __future__ import annotations

import gc
import os
from collections import defaultdict
from dataclasses import dataclass
from multiprocessing.connection import Connection

import pytest
from _pytest.runner import runtestprotocol

import reprise_probe as probe
import reprise_variant as variant
import reprise_wire as wire
from reprise_fork import limit_memory, skip_tracebacks
from reprise_names import name

STARTED, PASSED, FAILED, SKIPPED, DONE = range(5)
LONGEST_MESSAGE = 2000


@dataclass
class Run:
    """Which tests of a file to run."""

    group: str
    names: set[str]
    names_are_wanted: bool
    stops_at_failure: bool
    step_limit: int


class Session:
    """A pytest plugin that serves the worker's commands in place of pytest's own loop."""

    def __init__(self, commands: Connection, channel: wire.Channel) -> None:
        self._commands = commands
        self._channel = channel
        self._subtests: list[pytest.TestReport] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """A run logs no reports but those of subtests."""
        self._subtests.append(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        load_steps, load_reached = probe.take()
        functions = variant.LiveFunctions()
        groups = defaultdict(list)
        for item in session.items:
            groups[item.nodeid.partition("::")[0]].append(item)
        # A collection in a fork would touch, and so copy, every page.
        gc.freeze()
        self._commands.send(load_reached)
        while True:
            command = self._commands.recv()
            if isinstance(command, list):
                self._commands.send(functions.swap(command))
                continue
            items = [i for i in groups[command.group] if (name(i.nodeid) in command.names) == command.names_are_wanted]
            self._fork(command, items)
            self._channel.send(
                wire.integer(DONE), wire.integer(False), wire.wide(load_steps), wire.integers(load_reached)
            )
            self._commands.send(None)

    def _fork(self, run: Run, items: list[pytest.Item]) -> None:
        child = os.fork()
        if child:
            os.waitpid(child, 0)
            return
        try:
            limit_memory()
            probe.limit = run.step_limit
            for item, following in zip(items, [*items[1:], None]):
                if self._run(item, following) == FAILED and run.stops_at_failure:
                    item.session._setupstate.teardown_exact(None)
                    break
        finally:
            os._exit(0)

    def _run(self, item: pytest.Item, following: pytest.Item | None) -> int:
        test = name(item.nodeid)
        self._subtests.clear()
        self._channel.send(wire.integer(STARTED), wire.text(test))
        skip_tracebacks(item)
        reports = runtestprotocol(item, log=False, nextitem=following)
        steps, reached = probe.take()
        failures = [str(report.longrepr) for report in [*self._subtests, *reports] if report.failed]
        if steps > probe.limit:
            failures = ["it took too many steps"]
        outcome = FAILED if failures else SKIPPED if any(report.skipped for report in reports) else PASSED
        message = "".join(failures[:1])[:LONGEST_MESSAGE]
        self._channel.send(
            wire.integer(outcome), wire.text(test), wire.text(message), wire.wide(steps), wire.integers(reached)
        )
        return outcome
