from shop import total


def test_three():
    assert total([1, -2, 3]) == 4


def test_none():
    assert total([]) == 0
