import subprocess
import sys
from pathlib import Path

import hazards


def test_import_time():
    assert hazards.REGISTRY == ["halvings"]


def test_loop():
    assert hazards.halvings(8) == 4


def test_generator():
    assert list(hazards.nothing()) == []


def test_exit():
    assert hazards.exits_unless_ready()


def test_subprocess():
    assert subprocess.check_output([sys.executable, "-c", "import hazards; hazards.greet()"]) == b"hello\n"


def test_broken():
    raise AssertionError("never worked")


def test_flaky():
    mark = Path("mark")
    if mark.exists():
        mark.unlink()
        raise AssertionError("not this time")
    mark.touch()
