"""`python -m reprise_judge REQUEST.json ANSWER.json`"""

from __future__ import annotations

import json
import os
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

from .keys import key_of
from .rulings import Claim, rule_on
from .subject import Method, resolve


def answer(request: dict[str, Any], strategies: Path) -> dict[str, object]:
    rulings = []
    if request["claims"]:
        # Hypothesis is slow to import, and keys do not need it.
        from .drawing import draw_inputs

        # Drawing comes before the subject's import, or Hypothesis would harvest constants from its source.
        inputs = draw_inputs(strategies, request["method"])
        claims = [Claim(c["body"], c.get("condition"), c.get("also_throws_alike", False)) for c in request["claims"]]
        rulings = rule_on(Method(request["subject"], request["method"]), claims, inputs)
    subject = resolve(request["subject"])
    return {"rulings": rulings, "keys": [key_of(subject, body) for body in request.get("keys_of", [])]}


def main() -> int:
    if len(sys.argv) != 3:
        print("usage: python -m reprise_judge REQUEST.json ANSWER.json", file=sys.stderr)
        return 2
    if os.environ.get("PYTHONHASHSEED") != "0":
        command = [sys.executable, "-B", "-m", "reprise_judge", *sys.argv[1:]]
        os.execve(sys.executable, command, {**os.environ, "PYTHONHASHSEED": "0"})
    warnings.simplefilter("ignore")
    request = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    strategies = Path(request.get("strategies") or "").resolve()
    start = os.getcwd()
    with tempfile.TemporaryDirectory(prefix="reprise-judge-") as scratch:
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = scratch
        os.chdir(scratch)
        try:
            result = answer(request, strategies)
        finally:
            os.chdir(start)
    Path(sys.argv[2]).write_text(json.dumps(result), encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
