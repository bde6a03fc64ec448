import time, pytest
from m import f


def test_a():
    assert f(1)


@pytest.mark.parametrize("v", [str(time.time())])
def test_b(v):
    assert f(v)
