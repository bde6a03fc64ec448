import unittest
from shop import *


class T(unittest.TestCase):
    def test_price(self):
        for n, want in [(1, 10), (10, 95)]:
            with self.subTest(n=n):
                self.assertEqual(price(n), want)

    def test_undo(self):
        self.assertEqual(undo([1, 2]), [1])
