import asyncio
import contextlib
import os
import random
import time
import unittest
import warnings
from pathlib import Path

import pytest
from cart import Cart


def test_total():
    other = Cart()
    other.add(1)
    assert other.total() == 1
    cart = Cart()  # stays
    cart.add(5)  # stays
    cart.notes.append("gift")
    assert cart.total() == 5
    cart.add(7)
    cart.undo()
    count = 4  # stays
    cart.add(2, count)  # stays
    assert cart.total() == 13  # stays
    cart.add(1)
    assert cart.total() == 14


def test_blocks(tmp_path):
    cart = Cart()  # stays
    with contextlib.suppress(KeyError):
        try:
            if tmp_path.exists():
                cart.add(2, 4)  # stays
                text = """two
                lines"""  # stays
        finally:
            cart.close()
    for _ in range(2):  # stays
        cart.notes.clear()
        cart.add(1)  # stays
    assert (cart.total(), text) == (10, "")  # stays


def test_unreached_variable():
    cart = Cart()  # stays
    cart.add(3)  # stays
    expected = 3  # stays
    cart.close()
    assert cart.mean() == expected  # stays


def test_missing_error():
    other = Cart()
    other.close()
    cart = Cart()  # stays
    cart.close()  # stays
    with pytest.raises(RuntimeError):  # stays
        cart.add(1)  # stays


def test_missing_warning():
    with warnings.catch_warnings(record=True) as caught:  # stays
        Cart().notes.clear()
        Cart().close()  # stays
    assert len(caught) == 1  # stays


def test_condition_in_loop():
    for count, is_checked in [(4, True), (-1, False)]:  # stays
        cart = Cart()  # stays
        cart.close()
        if is_checked:  # stays
            cart.add(1, count)  # stays
            assert cart.total() == count  # stays


def test_act_without_effect():
    cart = Cart()  # stays
    cart.add(1, 3)  # stays
    assert cart.total() == 3
    cart.add(0)  # stays
    assert cart.total() == 4  # stays


def test_frame():
    item = [0, 0]
    item = [1, -1]  # stays
    item[0] = 2
    item.reverse()  # stays
    Cart().add(item[0], -1)  # stays


@pytest.mark.parametrize("count", [1, 5, 6])
def test_cases(count):
    cart = Cart()  # stays
    cart.close()

    def fill():  # stays
        cart.notes.clear()
        cart.add(1, count)  # stays

    fill()  # stays
    assert cart.total() == count  # stays


def test_changing_message(tmp_path):
    cart = Cart()  # stays
    cart.add(1, 4)  # stays
    cart.close()
    assert cart.total() == 4, f"{cart} in {tmp_path} at {time.time()} by {os.getpid()}"  # stays


def test_left_file():
    Path("total.txt").write_text("3")  # stays
    Cart().close()
    assert Path("total.txt").read_text() == "4"  # stays


def test_helper_below():
    cart = Cart()  # stays
    cart.close()
    cart.add(1, 4)  # stays
    check(cart)  # stays


def check(cart):
    assert cart.total() == 4


class TestOuter:
    class TestInner:
        def test_twice(self):
            self.__cart = Cart()  # stays
            self.__cart.close()
            assert self.__cart.total() == 1  # stays


class CartCase(unittest.IsolatedAsyncioTestCase):
    async def test_twice(self):
        super().setUp()
        cart = Cart()  # stays
        await asyncio.sleep(0)
        cart.add(1, 4)  # stays
        self.assertEqual(cart.total(), 4)  # stays


def test_passes():
    assert Cart().total() == 0


def test_flaky():
    counter = Path("runs.txt")
    counter.write_text(counter.read_text() + "." if counter.exists() else "")
    assert len(counter.read_text()) % 2


def test_hangs():
    time.sleep(600)


@pytest.mark.skip
def test_skipped():
    assert random.random() > 1
