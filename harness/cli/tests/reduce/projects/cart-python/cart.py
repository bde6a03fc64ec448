"""A cart with two faults: it charges for at most three of an item, and accepts items after it is closed."""


class Cart:
    def __init__(self):
        self.items = []
        self.notes = []

    def add(self, price, count=1):
        if price < 0:
            raise ValueError("bad item")
        if count < 0:
            raise ValueError("bad item")
        self.items.append((price, count))

    def undo(self):
        self.items.pop()

    def close(self):
        self.notes.append("closed")

    def total(self):
        return sum(price * min(count, 3) for price, count in self.items)

    def mean(self):
        return self.total() / (len(self.items) - 1)
