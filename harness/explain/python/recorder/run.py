"""One run of a server: its folder, its log, its processes and its clients. All is on loopback."""

from __future__ import annotations

import contextlib
import http.client
import os
import random
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"


class Run:
    def __init__(self, folder: Path, downloads: Path, chance: random.Random, fault: str) -> None:
        self.folder, self.downloads, self.chance, self.fault = folder, downloads, chance, fault
        self.log = folder / "console.log"
        self.log.touch()
        self._started: list[subprocess.Popen[bytes]] = []
        self._held: list[socket.socket] = []

    def port(self, taken: bool = False) -> int:
        """A free port, or one that another socket holds until the run ends."""
        holder = socket.create_server((LOOPBACK, 0))
        port = int(holder.getsockname()[1])
        if taken:
            self._held.append(holder)
        else:
            holder.close()
        return port

    def start(self, *command: object, logged: bool = True, **options: Any) -> subprocess.Popen[bytes]:
        """Starts a process with a bare environment. Its output goes to the log."""
        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **options.pop("env", {})}
        with open(self.log if logged else os.devnull, "ab") as log:
            words = [str(word) for word in command]
            process: subprocess.Popen[bytes] = subprocess.Popen(
                words, stdout=log, stderr=log, cwd=self.folder, env=env, start_new_session=True, **options
            )
        self._started.append(process)
        return process

    def wait_for(self, text: str, server: subprocess.Popen[bytes], seconds: float = 60) -> bool:
        """Whether the log shows `text` before the server ends or the time is up."""
        until(lambda: text in self.log.read_text(errors="replace") or server.poll() is not None, seconds)
        return text in self.log.read_text(errors="replace")

    def close(self) -> None:
        for process in self._started:
            kill(process)
        for holder in self._held:
            holder.close()


def until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def stop(process: subprocess.Popen[bytes], how: int = signal.SIGTERM) -> bool:
    """Whether the process was still running, and ended when asked to."""
    running = process.poll() is None
    process.send_signal(how)
    return until(lambda: process.poll() is not None, 15) and running


def kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def get(port: int, path: str, seconds: float = 10) -> str:
    """The body of a page, or nothing unless the status is 200."""
    try:
        with contextlib.closing(http.client.HTTPConnection(LOOPBACK, port, timeout=seconds)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            body = response.read().decode(errors="replace")
            return body if response.status == 200 else ""
    except (OSError, http.client.HTTPException):
        return ""
