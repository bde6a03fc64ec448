"""What keeps a test cheap and harmless in a fork of a pytest session."""

from __future__ import annotations

import resource

import pytest

MEMORY_LIMIT = 4 << 30


def limit_memory() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if hard == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))


def skip_tracebacks(item: pytest.Item) -> None:
    """Formatting a traceback costs more than most tests."""
    vars(item).update(repr_failure=_describe, _repr_failure_py=_describe)


def _describe(excinfo: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
    return excinfo.exconly()
