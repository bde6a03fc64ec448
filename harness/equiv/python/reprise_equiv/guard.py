"""Stops subject code that hangs, exits or reaches outside. It guards against accidents, and is no security boundary."""

from __future__ import annotations

import io
import mmap
import os
import pickle
import resource
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

TICK_SECONDS = 0.05
MOST_CPU_SECONDS = 0.25
MOST_WAIT_SECONDS = 2.0
#: Code in C may never let the tick in. The kernel then ends the process after this much CPU time.
DEAF_SECONDS = 3.0
MORE_MEMORY = 512 << 20
#: Given up when memory runs out, since the objects that filled it may outlive the call.
RESERVE = 16 << 20

ALWAYS_STOPPED = ("os.kill", "os.fork", "os.exec", "os.chdir", "os.putenv", "signal.", "ctypes.", "builtins.input")
OUTSIDE = ("open", "os.", "socket.", "subprocess.", "shutil.", "tempfile.", "glob.", "webbrowser.", "sqlite3.connect")
#: These raise no audit event, or not in every version of Python.
UNAUDITED: list[tuple[object, str, str]] = [
    *((os, name, f"os.{name}") for name in ("stat", "lstat", "access", "readlink", "getcwd", "getcwdb")),
    (threading.Thread, "start", "_thread.start"),
]


class Unruly(BaseException):
    """No `except Exception` of the subject catches it. `hazard` is a name of Reprise's `Hazard`."""

    def __init__(self, hazard: str) -> None:
        super().__init__(hazard)
        self.hazard = hazard


def hazard_of(error: BaseException) -> str | None:
    if isinstance(error, Unruly):
        return error.hazard
    if isinstance(error, MemoryError):
        return "MEMORY"
    return None if isinstance(error, Exception) else "QUITS"


class Guard:
    """`run` numbers the call of subject code that is under way, and is 0 between calls."""

    def __init__(self, allow_io: bool) -> None:
        self.run = 0
        self.runs = 0
        self.output = io.StringIO()
        self._allow_io = allow_io
        self._seen = (0, 0.0, 0.0)
        with open("progress", "r+b") as file:
            #: The op under way, which Reprise reads if this process dies.
            self.progress = memoryview(mmap.mmap(file.fileno(), 4)).cast("i")
        self.progress[0] = -1
        sys.stdout = sys.stderr = self.output
        warnings.simplefilter("ignore")
        self._reserve: bytes | None = None
        sys.addaudithook(self._audit)
        for owner, name, event in UNAUDITED:
            setattr(owner, name, self._audited(event, getattr(owner, name)))
        signal.signal(signal.SIGALRM, self._tick)

    def arm(self) -> None:
        """After the subject's import, which may take its time and memory."""
        with open("/proc/self/statm") as file:
            size = int(file.read().split()[0]) * mmap.PAGESIZE
        resource.setrlimit(resource.RLIMIT_AS, (size + MORE_MEMORY, resource.getrlimit(resource.RLIMIT_AS)[1]))
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)

    def attempt(self, call: Callable[[], T]) -> tuple[T | None, BaseException | None]:
        self.runs += 1
        try:
            self._reserve = self._reserve or bytes(RESERVE)
            self.run = self.runs
            value = call()
            self.run = 0
            return value, None
        except BaseException as error:
            self.run = 0
            if isinstance(error, MemoryError):
                self._reserve = None
            return None, error.with_traceback(None)

    def printed(self) -> str:
        """What has been printed since this was last asked."""
        if not self.output.tell():
            return ""
        text = self.output.getvalue()
        self.output.seek(0)
        self.output.truncate()
        return text

    def apart(self, work: Callable[[], T]) -> T | None:
        """Does `work` in a fork, where it can spoil nothing. There is no answer if that dies."""
        reader, writer = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
                with os.fdopen(writer, "wb") as pipe:
                    pipe.write(pickle.dumps(work()))
            finally:
                os._exit(0)
        os.close(writer)
        with os.fdopen(reader, "rb") as answer:
            written = answer.read()
        os.waitpid(child, 0)
        found: T | None = pickle.loads(written) if written else None
        return found

    def _tick(self, *_: object) -> None:
        signal.setitimer(signal.ITIMER_PROF, DEAF_SECONDS)
        run, cpu, wall = self._seen
        if not self.run or self.run != run:
            self._seen = (self.run, time.process_time(), time.monotonic())
        elif time.process_time() - cpu > MOST_CPU_SECONDS:
            raise Unruly("HANGS")
        elif time.monotonic() - wall > MOST_WAIT_SECONDS:
            raise Unruly("BLOCKS")

    def _audited(self, event: str, function: Callable[..., object]) -> Callable[..., object]:
        def call(*arguments: object, **named: object) -> object:
            self._audit(event, arguments)
            return function(*arguments, **named)

        return call

    def _audit(self, event: str, _: object) -> None:
        if not self.run or event == "builtins.id":
            return
        if event.startswith("_thread.start"):
            raise Unruly("THREADS")
        if event.startswith(ALWAYS_STOPPED) or event.startswith(OUTSIDE) and not self._allow_io:
            frame = sys._getframe()
            while frame.f_back and not frame.f_code.co_filename.startswith("<frozen importlib"):
                frame = frame.f_back
            # A function may import what it needs.
            if not frame.f_back:
                raise Unruly("OUTSIDE")
