"""Draws the inputs of a method from its subject's strategies.

A file of strategies defines `CASES`, which maps a signature to one strategy of source text for each parameter, the
receiver first; and `IMPORTS`, the statements that this text needs, if any.
"""

from __future__ import annotations

import random
import runpy
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.strategies import SearchStrategy

from .inputs import Input

DRAWS = 360
COMBINATIONS = 1500


def draw_inputs(strategies: Path, signature: str) -> list[Input]:
    """Shortest first. A draw costs far more than a run, so each parameter gets a pool, and the pools are crossed."""
    definitions = runpy.run_path(str(strategies))
    cases = {name.replace(" ", ""): case for name, case in definitions["CASES"].items()}
    parameters = cases[signature.replace(" ", "")]
    pools = [_pool(strategy, DRAWS // len(parameters)) for strategy in parameters]
    chance = random.Random(0)
    rows = {
        tuple(pool[turn % len(pool)] if at == 0 else chance.choice(pool) for at, pool in enumerate(pools))
        for turn in range(COMBINATIONS)
    }
    # An argument that is the first parameter itself meets every value of that parameter.
    for at, pool in enumerate(pools):
        for alias in sorted({"self", "p0"}.intersection(pool)):
            for first in pools[0]:
                row = [first, *map(chance.choice, pools[1:])]
                row[at] = alias
                rows.add(tuple(row))
    imports = definitions.get("IMPORTS", "")
    return [Input(imports, row) for row in sorted(rows, key=lambda row: (sum(map(len, row)), row))]


def _pool(strategy: SearchStrategy[str], size: int) -> list[str]:
    pool: list[str] = []

    @settings(
        max_examples=size,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def collect(source: str) -> None:
        pool.append(source)

    collect()
    return pool
