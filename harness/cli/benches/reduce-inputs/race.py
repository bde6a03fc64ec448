"""Has Reprise, C-Vise and Shrink Ray reduce one input of `inputs.toml` in turn, and prints JSON.

All three run the same script, which notes the time and size of each candidate that it accepts. So a
tool that is cut off counts with its best so far. `$SHRINKRAY` names that program.
"""

from __future__ import annotations

import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import tomllib

HERE = Path(__file__).resolve().parent
# Shrink Ray needs clang_delta for C, and Debian's C-Vise keeps it here.
PATH = os.environ["PATH"] + ":/usr/lib/cvise"
SCRIPT = """#!/bin/bash
size=$(stat -c %s {file})
if ( {check} ) >output.txt 2>&1; then echo "$EPOCHREALTIME $size" >>{log}; exit 0; fi
echo >>{log}
exit 1
"""


class Course(NamedTuple):
    runs: int
    accepted: list[tuple[float, int]]
    has_ended: bool

    @property
    def size(self) -> int:
        return min(size for _, size in self.accepted)

    def seconds_to(self, goal: int) -> float | None:
        return min((seconds for seconds, size in self.accepted if size <= goal), default=None)


def command(tool: str, file: str, script: str) -> list[str]:
    cores = str(len(os.sched_getaffinity(0)))
    shrinkray = [os.environ["SHRINKRAY"], "--ui", "basic", "--input-type", "basename", "--parallelism", cores]
    return {
        "reprise": [str(HERE / "reprise"), "reduce", file, "--interesting", script, "--jobs", cores, "--out", "best"],
        "cvise": ["cvise", "--n", cores, *([] if file.endswith((".c", ".cpp")) else ["--not-c"]), script, file],
        "shrinkray": [*shrinkray, script, file],
    }[tool]


def race(tool: str, original: Path, check: str, limit: float) -> Course:
    with tempfile.TemporaryDirectory() as folder:
        script, log, work = (Path(folder, name) for name in ["check.sh", "log", "work"])
        script.write_text(SCRIPT.format(file=original.name, check=check, log=shlex.quote(str(log))))
        script.chmod(0o755)
        work.mkdir()
        shutil.copy(original, work)
        started = time.time()
        process = subprocess.Popen(
            command(tool, original.name, str(script)),
            cwd=work,
            env={**os.environ, "PATH": PATH, "TMPDIR": folder, "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            start_new_session=True,
        )
        with contextlib.suppress(subprocess.TimeoutExpired):
            if process.wait(limit) != 0:
                sys.exit(f"{tool} failed")
        has_ended = process.poll() is not None
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        # The candidates under way are in groups of their own, and end by themselves.
        lines = log.read_text().splitlines()
        time.sleep(0 if has_ended else 3)
    accepted = [(float(at) - started, int(size)) for at, size in map(str.split, filter(None, lines))]
    return Course(len(lines), accepted, has_ended)


def main(name: str, seconds: str) -> None:
    entry, limit = tomllib.loads((HERE / "inputs.toml").read_text())[name], float(seconds)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["bash", "-ec", entry["make"]], cwd=folder, stdout=sys.stderr, check=True)
        original = Path(folder, entry["file"])
        result = {"bytes": original.stat().st_size, "sealed": entry["sealed"]}
        courses = {tool: race(tool, original, entry["check"], limit) for tool in ["reprise", "cvise", "shrinkray"]}
    for tool, course in courses.items():
        result |= {f"{tool}_bytes": course.size, f"{tool}_runs": course.runs, f"{tool}_ended": course.has_ended}
    ours = courses.pop("reprise")
    goal, peer_seconds = min((peer.size, peer.seconds_to(peer.size)) for peer in courses.values())
    own_seconds = ours.seconds_to(goal)
    # A size that we never reach counts as all of the time that we were allowed.
    result |= {"goal": goal, "peer_seconds": peer_seconds, "reached": own_seconds is not None}
    print(json.dumps({**result, "own_seconds": own_seconds or limit}))


if __name__ == "__main__":
    main(*sys.argv[1:])
