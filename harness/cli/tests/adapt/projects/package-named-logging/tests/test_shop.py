from acme.logging.core import *


def test_price():
    assert price(1) == 10 and price(10) == 95


def test_undo():
    assert undo([1, 2]) == [1]
