"""Reduces a failing test with Picire or treereduce, and prints JSON as `reprise reduce` does.

A peer gets only the test, which spares it the rest of the file: Picire the lines of its body, and
treereduce its function. `$PEERS` names the folder that they are installed in.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import interesting

HERE = Path(__file__).resolve().parent


def prepare(scratch: Path, project: Path, file: Path) -> dict[str, Any]:
    """Copies the project, and compiles what a Java test needs."""
    copy = shutil.copytree(project, scratch / "project")
    task = {"project": str(copy), "file": str(copy / file.relative_to(project))}
    os.environ["PYTHONPATH"] = os.pathsep.join([str(copy / "src"), os.environ["PEERS"]])
    if file.suffix == ".java":
        classes = scratch / "classes"
        classes.mkdir()
        folders = [copy / "src" / part / kind for part in ["main", "test"] for kind in ["java", "resources"]]
        task["class_path"] = os.pathsep.join(map(str, [classes, *folders, copy / "lib/*"]))
        interesting.javac(task, Path(task["file"]), classes, HERE / "RunOne.java")
    return task


def main(tool: str, seconds: str, project: str, file: str, owner: str, function: str, first: str, last: str) -> None:
    original = Path(file).read_bytes().decode("latin-1")
    lines, start, end = [line + "\n" for line in original.split("\n")], int(first) - 1, int(last)
    is_java, wrapping = file.endswith(".java"), ["", ""]
    if tool == "picire":
        start = next(n for n in range(start, end) if lines[n].rstrip().endswith("{" if is_java else ":")) + 1
        end -= is_java
    elif is_java or owner:
        wrapping = ["class T {\n", "}\n"] if is_java else ["class T:\n", ""]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        task = prepare(scratch, Path(project), Path(file))
        task.update({"class": owner, "function": function, "wrapping": wrapping, "log": str(scratch / "log")})
        task.update(before="".join(lines[:start]), after="".join(lines[end:])[:-1])
        task["failure"] = interesting.failure(task, original)
        if task["failure"] is None:
            sys.exit("the test does not fail")
        (scratch / "task.json").write_text(json.dumps(task))
        os.environ["PEER_TASK"] = str(scratch / "task.json")
        part, check = scratch / f"part{Path(file).suffix}", scratch / "check"
        part.write_bytes("".join(lines[start:end]).join(wrapping).encode("latin-1"))
        check.write_text(f"#!{sys.executable} -S\n" + (HERE / "interesting.py").read_text())
        check.chmod(0o755)
        program = Path(os.environ["PEERS"], "bin", "treereduce-java" if is_java else "treereduce-python")
        command = {
            "picire": [sys.executable, "-m", "picire", "-q", "--encoding", "latin-1", "-i", part, "--test", check],
            "treereduce": [program, "--source", part, "--", check, "@@"],
        }[tool]
        stopped = within(float(seconds), list(map(str, command)), scratch)
        tried = [json.loads(line) for line in (scratch / "log").read_text().split("\n")[:-1]]
    reduced = min(filter(None, tried), key=len, default=original).encode("latin-1").decode(errors="replace")
    print(json.dumps({"reduced": reduced, "evaluations": len(tried), "stopped": stopped}))


def within(seconds: float, command: list[str], folder: Path) -> str:
    peer = subprocess.Popen(command, cwd=folder, stdout=sys.stderr, start_new_session=True)
    try:
        if peer.wait(seconds) != 0:
            sys.exit("the peer failed")
        return "complete"
    except subprocess.TimeoutExpired:
        return "time"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(peer.pid, signal.SIGKILL)
        peer.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
