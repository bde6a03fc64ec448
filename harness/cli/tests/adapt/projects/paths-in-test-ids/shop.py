def price(n):
    total = n * 10
    if n >= 10:
        total -= 5
    return total


def undo(stack):
    stack.pop()
    return stack
