"""Runs untrusted work in a child process, which the kernel ends even in the middle of native code.

This guards against accidents and is no security boundary.
"""

from __future__ import annotations

import json
import os
import resource
import signal
from contextlib import suppress
from typing import Any, Callable

CPU_SECONDS_A_STEP = 1
WALL_SECONDS_A_STEP = 10
CPU_SECONDS_IN_ALL = 20
MEMORY = 1 << 30


class Stopped(Exception):
    pass


def step() -> None:
    """Starts the clocks anew. Only for work under `on_leash`."""
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_A_STEP)
    signal.setitimer(signal.ITIMER_REAL, WALL_SECONDS_A_STEP)


def on_leash(work: Callable[[], object]) -> Any:
    """What the work returns, which must be JSON."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        status = 1
        try:
            os.close(reading)
            _confine()
            report = json.dumps(work())
            with open(writing, "w", encoding="utf-8") as pipe:
                pipe.write(report)
            status = 0
        except MemoryError:
            status = 3
        finally:
            os._exit(status)
    os.close(writing)
    with open(reading, encoding="utf-8") as pipe:
        report = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == 0 and report:
        return json.loads(report)
    if -status in (signal.SIGPROF, signal.SIGALRM, signal.SIGXCPU, signal.SIGKILL):
        raise Stopped("it hangs")
    raise Stopped("it runs out of memory" if status == 3 else f"it ends its process, with status {status}")


def _confine() -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    limits = {resource.RLIMIT_AS: MEMORY, resource.RLIMIT_CPU: CPU_SECONDS_IN_ALL, resource.RLIMIT_CORE: 0}
    for kind, most in limits.items():
        # It fails where the limit is already lower, or the system lacks it.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))
    step()
