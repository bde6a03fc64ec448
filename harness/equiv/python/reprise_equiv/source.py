"""Programs as Python that a person can read."""

from __future__ import annotations

from .evaluator import Program
from .nodes import literal, tidy
from .words import Op


def statements(program: Program, names: list[str], ops: list[Op], constants: list[object]) -> list[str]:
    """A value that is used once stands where it is used, unless something changes in between."""
    flat, at = program["code"], 0
    steps: list[tuple[Op, list[int]]] = []
    while at < len(flat):
        steps.append((ops[flat[at]], flat[at + 2 : at + 2 + flat[at + 1]]))
        at += 2 + flat[at + 1]
    texts = {-1 - index: literal("", value).form for index, value in enumerate(constants)}
    texts.update(enumerate(names))
    lines, variables = [], 0
    for index, (op, operands) in enumerate(steps):
        slot, text = len(names) + index, op.form.text.format(*[f"({texts[it]})" for it in operands])
        users = [later for later, (_, theirs) in enumerate(steps) for it in theirs if it == slot]
        users += [len(steps)] * (program["result"] == slot)
        if op.form.is_statement or not users:
            lines.append(text)
            texts[slot] = "None"
        elif len(users) == 1 and _may_move(steps, index, users[0], slot):
            texts[slot] = text
        else:
            variables += 1
            texts[slot] = "value" + (str(variables) if variables > 1 else "")
            lines.append(f"{texts[slot]} = {text}")
    if program["result"] != -1 or not lines:
        lines.append(f"return {texts[program['result']]}")
    return [tidy(line) for line in lines]


def _may_move(steps: list[tuple[Op, list[int]]], made: int, used: int, slot: int) -> bool:
    between = [op for op, _ in steps[made + 1 : used]]
    if used < len(steps):
        user, operands = steps[used]
        if user.form.is_statement and operands[0] == slot:
            return False
        # Reading an operand that was made earlier must not come after this change.
        others = [it for it in operands if it != slot and slot - made <= it]
        if steps[made][0].changes and others:
            return False
    return not between if steps[made][0].changes else not any(op.changes for op in between)
