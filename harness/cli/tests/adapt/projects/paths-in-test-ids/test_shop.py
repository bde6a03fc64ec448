import glob, os, pytest
from shop import *


@pytest.mark.parametrize("path", glob.glob(os.path.join(os.path.dirname(__file__), "data", "*.txt")))
def test_price(path):
    n, want = map(int, open(path).read().split())
    assert price(n) == want


def test_undo():
    assert undo([1, 2]) == [1]


def test_small():
    assert price(1) == 10
