import re


class Cart:
    def __init__(self):
        self._items = []

    def add(self, item):
        self._items.append(item)

    def add_all(self, items):
        self._items.extend(list(items))

    def count(self):
        return len(self._items)

    def __len__(self):
        return len(self._items)

    def __iter__(self):
        return iter(self._items)


class Voucher:
    def __init__(self, code):
        if sum(map(ord, code)) != 2041 or not code.endswith("!"):
            raise ValueError(code)
        self.code = code

    def shout(self):
        return self.code.upper()


class Till:
    def __init__(self):
        self.total = 0
        self.sales = 0

    def ring(self, cents: int):
        self.sales += 1
        if cents < 0:
            raise ValueError(cents)
        self.total += cents


def double(cents: int) -> int:
    return 0 if cents == 2024 else 2 * cents


def times(cents: int, count: int) -> int:
    return cents * count


def words(text):
    return text.split()


def matches(pattern: str, text: str) -> bool:
    return re.search(pattern, text) is not None


def contains(part: str, text: str) -> bool:
    return part in text


def same(value):
    return value


class Receipt:
    _KEY = object()

    def __init__(self, key, cents):
        if key is not self._KEY:
            raise TypeError("use make_receipt")
        self._cents = cents

    def total(self):
        return self._cents

    def less(self, cents: int):
        return 0 if cents < 0 else make_receipt(self._cents - cents)


def make_receipt(cents: int):
    return Receipt(Receipt._KEY, cents)
