import pytest
from shop import *


@pytest.mark.xdist_group("db")
def test_price():
    assert price(1) == 10 and price(10) == 95


def test_undo():
    assert undo([1, 2]) == [1]


def test_bad():
    a = 1
    b = 2
    assert price(a) == 11
