"""Records what `program.py` does, or checks by brute force that it passes and is 1-minimal."""

import ast
import json
import signal
import sys
from pathlib import Path

RETAINED = ["AT_IMPORT", "f1(2)", "f2(9)", "f3(4)"]
SACRIFICED = ["f1(7)", "f3(0)", "f3(8)"]


def observe(module, call):
    module["STATE"].clear()
    return eval(call, module)


def behaviour(tree, calls):
    module = {}
    exec(compile(tree, "program.py", "exec"), module)
    return {call: observe(module, call) for call in calls}


def give_up(number, frame):
    raise TimeoutError


def passes(tree):
    expected = json.loads(Path("expected.json").read_text())
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    try:
        return behaviour(tree, RETAINED).items() <= expected.items()
    except (TimeoutError, NameError, TypeError):
        return False
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def assert_minimal(tree):
    for block in [node.body for node in ast.walk(tree) if node is not tree and hasattr(node, "body")]:
        for index, statement in enumerate(block):
            block[index] = ast.copy_location(ast.Pass(), statement)
            assert isinstance(statement, ast.Pass) or not passes(tree), f"line {statement.lineno} can go"
            block[index] = statement


if __name__ == "__main__":
    program = ast.parse(Path("program.py").read_text())
    if sys.argv[1] == "record":
        Path("expected.json").write_text(json.dumps(behaviour(program, RETAINED + SACRIFICED)))
    assert passes(program)
    if sys.argv[1] == "minimal":
        assert_minimal(program)
