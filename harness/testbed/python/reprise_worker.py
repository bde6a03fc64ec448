"""Compiles variants of source files and runs pytest's tests on them. See `test_worker/mod.rs`.

This process never imports the project. It forks a session, which imports it and collects the tests,
and which forks again for each run. A new variant is swapped into the session's functions. Only one
that changes what ran during the imports needs a new session.

The arguments are passed on to pytest.
"""

from __future__ import annotations

import os
import signal
import sys
from importlib import import_module
from multiprocessing import Pipe

import reprise_probe as probe
import reprise_variant as variant
import reprise_wire as wire
from reprise_session import DONE, Run
from reprise_source import Source

RUN, CHECK_BODY, LOAD_BODY = 2, 4, 5
# One for the variant that stands and one for the candidate, which is mostly rejected.
KEPT_SESSIONS = 2


class SessionProcess:
    """A fork that has imported the variant of the moment."""

    def __init__(self, channel: wire.Channel, removed: set[int], step_limit: int) -> None:
        self._commands, theirs = Pipe()
        self._removed = removed
        # The patches that it has not seen, the latest for each body.
        self.behind: dict[tuple[str, int], variant.Patch] = {}
        self._is_swapped = True
        for source in variant.sources.values():
            source.module()
        self._pid = os.fork()
        if not self._pid:
            try:
                probe.limit = step_limit
                variant.forget_early_imports()
                session = import_module("reprise_session").Session(theirs, channel)
                import_module("pytest").main(sys.argv[1:], plugins=[session])
            finally:
                os._exit(0)
        theirs.close()
        try:
            self._reached_by_imports: set[int] = self._commands.recv()
        except EOFError:
            self.close()
            raise

    def adopt(self, removed: set[int]) -> bool:
        """Changes to the variant of the moment, if that is as good as importing it."""
        # A statement that this session lacks may be one that the imports would have run.
        if self._removed - removed or (removed - self._removed) & self._reached_by_imports:
            return False
        if self.behind:
            self._commands.send(list(self.behind.values()))
            self.behind.clear()
            self._is_swapped = self._commands.recv()
        return self._is_swapped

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
        self._removed_by_body: dict[tuple[str, int], set[int]] = {}
        self._sessions: list[SessionProcess] = []

    def serve(self) -> None:
        while request := self._channel.receive():
            command = request.integer()
            if command == RUN:
                self._run(request)
                continue
            try:
                self._compile(command, request)
                self._channel.send(wire.integer(True))
            except SyntaxError as error:
                self._channel.send(wire.integer(False), wire.wide(error.lineno or 0), wire.text(error.msg))

    def _compile(self, command: int, request: wire.Request) -> None:
        path, text = os.path.realpath(request.text()), request.text().encode("latin-1")
        if command not in (CHECK_BODY, LOAD_BODY):
            variant.sources[path] = Source(path, text)
            return
        removed = {request.integer() for _ in range(request.integer())}
        line = request.integer()
        variant.sources[path].compile_body(line, text)
        if command == LOAD_BODY:
            variant.sources[path].replace_body(line, text)
            self._removed_by_body[path, line] = removed
            for session in self._sessions:
                session.behind[path, line] = variant.Patch(path, line, text)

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
        removed = set().union(*self._removed_by_body.values())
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
    if "REPRISE_COUNTERS" in os.environ:
        import_module("reprise_counter")
    variant.install()
    Worker().serve()
