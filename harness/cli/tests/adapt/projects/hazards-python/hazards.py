import os

REGISTRY = []


def registered(function):
    REGISTRY.append(function.__name__)

    def wrapper(n):
        unused = n
        return function(n) + 1

    return wrapper


@registered
def halvings(n):
    steps = 0
    while n > 1:
        n //= 2
        steps += 1
    return steps


def nothing():
    if False:
        yield


def exits_unless_ready():
    ready = False
    ready = True
    return ready or os._exit(3)


def greet():
    print("hello")
