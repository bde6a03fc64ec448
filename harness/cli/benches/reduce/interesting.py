"""The peers' test of a candidate: a real build and a fresh process must show the same failure.

The argument is the candidate, and `$PEER_TASK` names the task that `peer.py` wrote. Status 0 says yes.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
ADDRESS = re.compile(r"@[0-9a-f]{5,8}\b| at 0x[0-9a-f]+")


def run(*words: object, folder: object) -> str:
    try:
        done = subprocess.run(list(map(str, words)), cwd=str(folder), capture_output=True, timeout=30)
    except subprocess.TimeoutExpired:
        return ""
    return done.stdout.decode("latin-1")


def javac(task: dict[str, Any], file: Path, classes: Path, *more: object) -> None:
    options = ["-g", "-nowarn", "-proc:none", "-encoding", "ISO-8859-1", "-cp", task["class_path"]]
    run("javac", *[f"-J{option}" for option in QUICK_JVM], *options, "-d", classes, file, *more, folder=classes)


def failure(task: dict[str, Any], text: str) -> list[str] | None:
    """The error, its message, and the text of the line of the file that it comes from."""
    original = Path(task["file"])
    if original.suffix == ".java":
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, original.name).write_bytes(text.encode("latin-1"))
            javac(task, Path(folder, original.name), Path(folder))
            if not any(Path(folder).rglob("*.class")):
                return None
            java = ["java", *QUICK_JVM, "-ea", "-cp", f"{folder}:{task['class_path']}", "RunOne"]
            output = run(*java, task["class"], task["function"], folder=task["project"]).partition("\nFAILURE ")[2]
        message, lines = output.partition("\n\tat ")[0], re.findall(rf"\({original.name}:(\d+)\)", output)
    else:
        with tempfile.NamedTemporaryFile(prefix="test_", suffix=".py", dir=original.parent) as file:
            Path(file.name).write_bytes(text.encode("latin-1"))
            test = "::".join(filter(None, [file.name, task["class"], task["function"]]))
            output = run(sys.executable, "-m", "pytest", "-q", "--tb=short", test, folder=task["project"])
            name = Path(file.name).stem
        message = "".join(re.findall(r"^E +(.*)", output, re.MULTILINE)[:1]).replace(name, original.stem)
        lines = re.findall(rf"{name}\.py:(\d+): in ", output)
    source = text.split("\n")
    places = sorted({"".join(source[int(line) - 1].split()) for line in lines})
    return [ADDRESS.sub("", message), *places] if message else None


def main() -> int:
    task = json.loads(Path(os.environ["PEER_TASK"]).read_text())
    candidate = Path(sys.argv[1]).read_bytes().decode("latin-1")
    opening, closing = task["wrapping"]
    if not (candidate.startswith(opening) and candidate.endswith(closing)):
        return 1
    text = task["before"] + candidate[len(opening) : len(candidate) - len(closing)] + task["after"]
    is_same = failure(task, text) == task["failure"]
    with open(task["log"], "a") as log:
        log.write(json.dumps(text if is_same else None) + "\n")
    return 0 if is_same else 1


if __name__ == "__main__":
    sys.exit(main())
