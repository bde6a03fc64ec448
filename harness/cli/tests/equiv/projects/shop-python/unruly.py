import itertools
import os
import sys
import threading
import time


def increment(n: int):
    return n + 1


def add(n: int, m: int):
    return n + m


def hangs(n: int):
    while True:
        pass


def exits(n: int):
    sys.exit(n)


def crashes(n: int):
    os._exit(1)


def hoards(n: int):
    return len(bytearray(1 << 40))


def spawns(n: int):
    threading.Thread(target=int).start()


def clocks(n: int):
    return time.perf_counter_ns()


def writes(n: int):
    with open("count.txt", "w") as file:
        return file.write(str(n))


def looks(n: int):
    return os.path.exists(str(n))


def goes_on(n: int):
    return itertools.count(n)
