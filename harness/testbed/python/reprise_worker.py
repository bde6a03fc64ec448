"""Compiles variants of source files and runs pytest's tests on them. See `test_worker/mod.rs`.

This process never imports the project. It forks a session, which imports it and collects the tests,
and which forks again for each run. A new variant is swapped into the session's functions. Only one
that changes what ran during the imports needs a new session.

The arguments are passed on to pytest.
"""

from __future__ import annotations

import marshal
import os
import signal
import sys
from multiprocessing import Pipe

import pytest

import reprise_probe as probe
import reprise_variant as variant
import reprise_wire as wire
from reprise_session import DONE, Run, Session

LOAD, RUN = 1, 2
# One for the variant that stands and one for the candidate, which is mostly rejected.
KEPT_SESSIONS = 2


class SessionProcess:
    """A fork that has imported the variant of the moment."""

    def __init__(self, channel: wire.Channel, removed: set[int], step_limit: int) -> None:
        self._commands, theirs = Pipe()
        self._removed = removed
        self._current = removed
        self._pid = os.fork()
        if not self._pid:
            try:
                probe.limit = step_limit
                pytest.main(sys.argv[1:], plugins=[Session(theirs, channel)])
            finally:
                os._exit(0)
        theirs.close()
        self._reached_by_imports: set[int] = self._commands.recv()

    def adopt(self, removed: set[int]) -> bool:
        """Changes to the variant of the moment, if that is as good as importing it."""
        if removed == self._current:
            return True
        # A statement that this session lacks may be one that the imports would have run.
        if self._removed - removed or (removed - self._removed) & self._reached_by_imports:
            return False
        self._commands.send(marshal.dumps(variant.modules))
        if not self._commands.recv():
            return False
        self._current = removed
        return True

    def run(self, run: Run) -> None:
        self._commands.send(run)
        self._commands.recv()

    def close(self) -> None:
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)


class Worker:
    """Answers Reprise's requests."""

    def __init__(self) -> None:
        self._channel = wire.Channel()
        self._removed_by_file: dict[str, set[int]] = {}
        self._sessions: list[SessionProcess] = []

    def serve(self) -> None:
        while request := self._channel.receive():
            command = request.integer()
            if command == RUN:
                self._run(request)
            else:
                self._compile(request, keep=command == LOAD)

    def _compile(self, request: wire.Request, keep: bool) -> None:
        path = os.path.realpath(request.text())
        try:
            code = compile(request.text().encode("latin-1"), path, "exec", dont_inherit=True)
        except SyntaxError as error:
            self._channel.send(wire.integer(False), wire.wide(error.lineno or 0), wire.text(error.msg))
            return
        if keep:
            variant.modules[path] = code
            self._removed_by_file[path] = {request.integer() for _ in range(request.integer())}
        self._channel.send(wire.integer(True))

    def _run(self, request: wire.Request) -> None:
        group = request.text()
        names = {request.text() for _ in range(request.integer())}
        names_are_wanted, stops_at_failure = bool(request.integer()), bool(request.integer())
        request.integer()
        run = Run(group, names, names_are_wanted, stops_at_failure, step_limit=request.wide())
        try:
            session = self._session(run.step_limit)
        except EOFError:
            # The variant broke pytest's start, so no test runs.
            self._channel.send(wire.integer(DONE), wire.integer(False), wire.wide(0), wire.integers([]))
            return
        session.run(run)

    def _session(self, step_limit: int) -> SessionProcess:
        removed = set().union(*self._removed_by_file.values())
        session = next((session for session in self._sessions if session.adopt(removed)), None)
        if session:
            self._sessions.remove(session)
        else:
            session = SessionProcess(self._channel, removed, step_limit)
        self._sessions.insert(0, session)
        if len(self._sessions) > KEPT_SESSIONS:
            self._sessions.pop().close()
        return session


if __name__ == "__main__":
    probe.install()
    variant.install()
    Worker().serve()
