import json
from pathlib import Path

import program
import pytest
from check import RETAINED, SACRIFICED, observe

EXPECTED = json.loads(Path("expected.json").read_text())


@pytest.mark.parametrize("call", RETAINED)
def test_retained(call):
    assert observe(vars(program), call) == EXPECTED[call]


@pytest.mark.parametrize("call", SACRIFICED)
def test_sacrificed(call):
    assert observe(vars(program), call) == EXPECTED[call]
