import random


def test_race():
    a = []
    b = {"k": 1}
    a.append(1)
    b["j"] = 2
    if random.random() < 0.7:
        a.append(2)
    assert len(b) == 2
    assert len(a) == 1
