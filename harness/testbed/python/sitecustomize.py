"""Makes every Python of a test run import the copy of the project, where it would import the original.

An editable install or an absolute `sys.path` leads to `$REPRISE_ORIGINAL`; the copy is `$REPRISE_COPY`.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

# Importing `typing` would slow the start of every process.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType


class Redirect:
    """Asks the other finders, and moves what they find."""

    def __init__(self, original: str, copy: str) -> None:
        self._original, self._copy = original + os.sep, copy + os.sep

    def _moved(self, path: str) -> str:
        real = os.path.realpath(path)
        if not real.startswith(self._original) or real.startswith(self._copy):
            return path
        moved = self._copy + real[len(self._original) :]
        # An environment inside the project is only linked to from the copy.
        return moved if os.path.exists(moved) and os.path.realpath(moved).startswith(self._copy) else path

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None:
            return None
        if spec.has_location and spec.origin and self._moved(spec.origin) != spec.origin:
            from importlib.util import spec_from_file_location

            return spec_from_file_location(name, self._moved(spec.origin))
        if not spec.has_location and spec.submodule_search_locations:
            portions = list(spec.submodule_search_locations)
            if list(map(self._moved, portions)) != portions:
                spec.submodule_search_locations = list(map(self._moved, portions))
        return spec


def _run_hidden_customisation() -> None:
    """This file hides any other of its name."""
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec(__name__, [folder for folder in sys.path if folder != here])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if "REPRISE_ORIGINAL" in os.environ:
    sys.meta_path.insert(0, Redirect(os.environ["REPRISE_ORIGINAL"], os.environ["REPRISE_COPY"]))
_run_hidden_customisation()
