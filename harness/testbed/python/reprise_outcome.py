"""A pytest plugin for a plain run: it keeps the chosen tests, and writes a line for each outcome.

`$REPRISE_CHOSEN` names a JSON list of tests, or null for all. `$REPRISE_OUTCOMES` names the output.
"""

from __future__ import annotations

import json
import os
from pathlib import Path

import pytest

# The second is taken out of the environment, so that only this process writes, and no xdist worker.
_CHOSEN = os.environ.get("REPRISE_CHOSEN")
_OUTCOMES = os.environ.pop("REPRISE_OUTCOMES", None)


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    chosen = json.loads(Path(_CHOSEN).read_text(encoding="utf-8")) if _CHOSEN else None
    if chosen is not None:
        names = set(chosen)
        items[:] = [item for item in items if item.nodeid in names]


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        _write(report)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.when == "call" or not report.passed:
        _write(report)


def _write(report: pytest.CollectReport | pytest.TestReport) -> None:
    crash = getattr(report.longrepr, "reprcrash", None)
    message = crash.message if crash else report.longreprtext.strip().rpartition("\n")[2]
    if _OUTCOMES:
        with open(_OUTCOMES, "a", encoding="utf-8") as outcomes:
            outcomes.write(json.dumps([report.nodeid, report.outcome, message]) + "\n")
