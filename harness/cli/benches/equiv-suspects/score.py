"""Scores `reprise equiv --suspects` on real faults.

A fault is found if the test of one of the first five suspects fails on the faulty release and passes on the fixed
one. A test that does not compile, is not collected or hangs does neither. Faults are numbered from 1, and nothing
printed names one, so a sealed table stays sealed: the details go to a folder with the table's name.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

import tomllib

RANKS = 5
TEST_SECONDS = 120
INSTALL_SECONDS = 600
JUNIT = "org.junit.platform:junit-platform-console-standalone:1.14.2"
BUILD_CLASSPATH = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>score</groupId><artifactId>score</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>
  </dependencies>
</project>
"""

Outcome = Literal["passes", "fails", "broken"]


class ScoreError(Exception):
    """A fault could not be scored."""


@dataclass(frozen=True)
class Fault:
    number: int
    language: str
    target: str
    faulty: str
    fixed: str


def run(command: Sequence[str | Path], log: Path, seconds: float | None, output: Path | None = None) -> int | None:
    """Gives the exit status, or None at the time limit. The command runs in the log's folder."""
    with log.open("ab") as errors, output.open("wb") if output else contextlib.nullcontext(errors) as out:
        process = subprocess.Popen(
            command, cwd=log.parent, stdin=subprocess.DEVNULL, stdout=out, stderr=errors, start_new_session=True
        )
        try:
            return process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def install(command: Sequence[str | Path], folder: Path) -> None:
    if run(command, folder / "install.log", INSTALL_SECONDS) != 0:
        raise ScoreError("a release could not be installed; see install.log under releases/")


def release_folder(work: Path, release: str) -> Path:
    return work / "releases" / re.sub(r"[^\w.]+", "-", release)


def classpath(work: Path, coordinates: str) -> str:
    folder = release_folder(work, coordinates)
    listing = folder / "classpath"
    if not listing.exists() or not all(Path(jar).is_file() for jar in listing.read_text().split(os.pathsep)):
        (fresh(folder) / "pom.xml").write_text(POM.format(*coordinates.split(":")))
        install(["mvn", "-B", "-q", BUILD_CLASSPATH, f"-Dmdep.outputFile={listing}"], folder)
    return listing.read_text()


def interpreter(work: Path, requirement: str) -> Path:
    folder = release_folder(work, requirement)
    python = folder / "venv" / "bin" / "python"
    if not (folder / "ready").exists():
        install([sys.executable, "-m", "venv", "venv"], fresh(folder))
        install([python, "-m", "pip", "install", "--quiet", requirement, "pytest"], folder)
        (folder / "ready").touch()
    return python


def outcome(status: int | None, report: Path) -> Outcome:
    """Reads a JUnit XML report. Both runners exit with 1 for a failed test, but also when they cannot start."""
    if status not in (0, 1) or not report.exists():
        return "broken"
    cases = [case for case in ElementTree.parse(report).iter("testcase") if case.find("skipped") is None]
    if not cases:
        return "broken"
    return "passes" if status == 0 else "fails"


def run_java_test(work: Path, release: str, source: str, folder: Path) -> Outcome:
    jars = os.pathsep.join([classpath(work, JUNIT), classpath(work, release), "."])
    log = folder / "test.log"
    (folder / "SuspectTest.java").write_text(source, encoding="utf-8")
    javac = ["javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-encoding", "UTF-8", "-cp", jars, "SuspectTest.java"]
    if run(javac, log, TEST_SECONDS) != 0:
        return "broken"
    java = ["java", "-ea", "-XX:TieredStopAtLevel=1", "-cp", jars, "org.junit.platform.console.ConsoleLauncher"]
    status = run([*java, "execute", "--select-class=SuspectTest", "--reports-dir=."], log, TEST_SECONDS)
    return outcome(status, folder / "TEST-junit-jupiter.xml")


def run_python_test(work: Path, release: str, source: str, folder: Path) -> Outcome:
    (folder / "test_suspect.py").write_text(source, encoding="utf-8")
    # Otherwise pytest would take its settings from a project around the folder.
    (folder / "pytest.ini").touch()
    pytest = [str(interpreter(work, release)), "-m", "pytest", "-q", "--junitxml=report.xml", "test_suspect.py"]
    return outcome(run(pytest, folder / "test.log", TEST_SECONDS), folder / "report.xml")


def ask(reprise: str, fault: Fault, release: str, work: Path, name: str) -> tuple[list[str], float]:
    """Gives the suspects' tests, likeliest first, and the seconds that reprise took."""
    if fault.language == "java":
        target = [fault.target, "--maven", release]
    else:
        target = ["--language", "python", fault.target, "--python", str(interpreter(work, release))]
    answer = work / f"{name}.json"
    start = time.monotonic()
    status = run([reprise, "equiv", *target, "--suspects", "--json"], fresh(work / name) / "reprise.log", None, answer)
    seconds = time.monotonic() - start
    if status not in (0, 1):
        raise ScoreError(f"reprise exited with {status}; see {name}/reprise.log")
    try:
        tests = [suspect["counterexample"] for suspect in json.loads(answer.read_bytes())["suspects"]]
    except (ValueError, KeyError, TypeError) as error:
        raise ScoreError(f"{answer.name} has no list of suspects with counterexamples") from error
    if not all(isinstance(test, str) for test in tests):
        raise ScoreError(f"a counterexample in {answer.name} is not a string")
    return tests, seconds


def score(reprise: str, fault: Fault, work: Path, on_fixed: bool) -> tuple[int, bool]:
    """Gives the number of suspects, and whether the fault was found."""
    name = f"{fault.number}-{'fixed' if on_fixed else 'faulty'}"
    tests, seconds = ask(reprise, fault, fault.fixed if on_fixed else fault.faulty, work, name)
    line = f"fault {fault.number}: {len(tests)} suspects"
    hit = None
    if not on_fixed:
        run_test = run_java_test if fault.language == "java" else run_python_test
        outcomes = []
        for rank, test in enumerate(tests[:RANKS], 1):
            before = run_test(work, fault.faulty, test, fresh(work / name / f"{rank}-on-faulty"))
            after = run_test(work, fault.fixed, test, fresh(work / name / f"{rank}-on-fixed"))
            outcomes.append(before)
            if hit is None and (before, after) == ("fails", "passes"):
                hit = rank
        line += f", hit at rank {hit}" if hit else ", no hit"
        line += f", {outcomes.count('fails')} of {len(outcomes)} fail on the faulty release"
        if "broken" in outcomes:
            line += f" ({outcomes.count('broken')} did not run)"
    print(f"{line}, {seconds:.1f} s", file=sys.stderr)
    return len(tests), hit is not None


def read_faults(table: Path) -> list[Fault]:
    rows = tomllib.loads(table.read_text(encoding="utf-8"))["fault"]
    faults = [Fault(n, row["language"], row["class"], row["faulty"], row["fixed"]) for n, row in enumerate(rows, 1)]
    if any(fault.language not in ("java", "python") for fault in faults):
        raise ValueError('a language is neither "java" nor "python"')
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reprise", help="the program to score")
    parser.add_argument("table", type=Path, help="a TOML file of [[fault]] tables")
    parser.add_argument("--only", type=int, action="append", metavar="N", help="score fault N; may be repeated")
    parser.add_argument("--fixed", action="store_true", help="count the suspects of the fixed releases instead")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep answers, logs and releases here")
    args = parser.parse_args()

    reprise = shutil.which(args.reprise)
    if reprise is None:
        parser.error(f"{args.reprise} is not a program")
    try:
        faults = read_faults(args.table)
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read {args.table}: {error!r}")
    if args.only:
        if not all(1 <= number <= len(faults) for number in args.only):
            parser.error(f"--only takes a number from 1 to {len(faults)}")
        faults = [fault for fault in faults if fault.number in args.only]

    # Children have their own process groups, so they must be ended from here.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    found = suspects = unscored = 0
    with tempfile.TemporaryDirectory() as temporary:
        work = (args.keep or Path(temporary)).resolve() / args.table.stem
        for fault in faults:
            try:
                count, hit = score(os.path.abspath(reprise), fault, work, args.fixed)
            except (ScoreError, OSError) as error:
                reason = error.strerror if isinstance(error, OSError) else error
                print(f"fault {fault.number}: not scored: {reason}", file=sys.stderr)
                unscored += 1
            else:
                suspects += count
                found += hit
    print(json.dumps({"faults": len(faults), "found": found, "suspects": suspects}))
    return 2 if unscored else 0


if __name__ == "__main__":
    sys.exit(main())
