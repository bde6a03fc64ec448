"""Answers Reprise's requests: frames of JSON after their length, with one key that names the request."""

from __future__ import annotations

import json
import os
import socket
import sys
import traceback
from typing import Any

from .catalogue import Catalogue
from .guard import Guard
from .nodes import Scope
from .referee import Referee
from .study import Study, compile_body, imported, names_of
from .subject import MOST_ARITY, Refusal, Subject, load_scenarios
from .survey import function_of

#: A target that the user names may have this many arguments.
MOST_NAMED = 8


class Worker:
    def __init__(self, allow_io: bool, scenarios: str | None) -> None:
        self._guard, self._scenarios = Guard(allow_io), scenarios
        self._study: Study | None = None

    def open(self, subject: str) -> None:
        self._catalogue = Catalogue(self._guard, subject, self._scenarios)

    def methods(self, name: str | None) -> list[tuple[str, int]]:
        """Each name with each number of arguments that it takes. Where C does not tell, it is tried."""
        catalogue, found = self._catalogue, []
        subject = catalogue.subject
        for own in (it for it in subject.names() if name in (None, it)):
            forms = subject.calls(own, list(range(MOST_NAMED + 1)) if name else None)
            counts = [it.arity - it.has_receiver for it in forms if "=" not in it.text]
            if not subject.tells_parameters(own) and (catalogue.kinds or not subject.cls):
                reports = {count: catalogue.target(own, count)[1] for count in counts if count <= MOST_ARITY}
                counts = [count for count, report in reports.items() if report.accepted] or counts[:2]
            found += [(own, count) for count in counts]
        return found

    def begin(self, name: str, count: int, seed: int, caution: dict[str, Any]) -> None:
        self._study = Study(self._catalogue, name, count, seed, caution)

    def replay(self, subject: str, name: str, count: int, scenarios: list[Any]) -> list[bool]:
        """Begins a confirmation, in an interpreter that has surveyed nothing. Tells where the target returns."""
        scope = Scope()
        [form] = Subject(subject, scope).calls(name, [count])
        if self._scenarios:
            load_scenarios(self._scenarios, scope)
        self._guard.arm()
        self._referee = Referee(self._guard, scope, names_of(form), function_of(form, scope), True)
        self._replayed: list[int | None] = []
        found = []
        for scenario in scenarios:
            case = self._referee.record(imported(scenario))
            self._replayed.append(self._referee.keep(case) if case and not case.expected.hazard else None)
            found.append(bool(case and not case.expected.raised))
        return found

    def confirm(self, text: str) -> dict[str, Any]:
        """A comparison, whose scenarios are numbered as they were given."""
        places = {number: place for place, number in enumerate(self._replayed) if number is not None}
        found = self._referee.compare(compile_body(self._referee.names, text), list(places))
        return {key: [places[n] for n in it] if key == "agrees" else places.get(it) for key, it in found.items()}

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        [(name, fields)] = request.items()
        study = self._study
        work = study.referee.work if study else 0
        try:
            answer = getattr(self if hasattr(self, name) else study, name)(**fields)
        except Refusal as refusal:
            return {"Refused": str(refusal)}
        except Exception:
            return {"Failed": traceback.format_exc()}
        if study is None or study is not self._study:
            return {"Done": {"answer": answer, "work": 0, "unruly": [], "scenarios": 0}}
        unruly = list(study.evaluator.unruly.items()) if study.evaluator else []
        work = study.referee.work - work
        return {"Done": {"answer": answer, "work": work, "unruly": unruly, "scenarios": len(study.referee.cases)}}


def main(allow_io: str, scenarios: str | None = None) -> None:
    channel = socket.socket(socket.AF_UNIX)
    channel.connect(os.environ["REPRISE_SOCKET"])
    reader, worker = channel.makefile("rb"), Worker(allow_io == "true", scenarios)
    while length := reader.read(4):
        answer = worker.answer(json.loads(reader.read(int.from_bytes(length, "little"))))
        reply = json.dumps(answer, ensure_ascii=False).encode(errors="replace")
        channel.sendall(len(reply).to_bytes(4, "little") + reply)


main(*sys.argv[1:])
