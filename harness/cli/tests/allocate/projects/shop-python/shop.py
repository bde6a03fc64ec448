"""A small program whose counts can be worked out by hand."""


def total(prices):
    """Negative prices are skipped."""
    result = 0
    for price in prices:
        if price < 0:
            continue
        result += price
    return result


def label(count):
    if (size := count) == 0:
        return "empty"
    elif size > 9:
        return "full"
    return "item" if size == 1 else "items"


EMPTY = label(0)
