"""Sleeps, computes, and then churns through frames and code while it is sampled."""

import ctypes
import threading
import time


def sleep() -> None:
    # Python would hide an interrupted sleep by going on with it.
    print(ctypes.CDLL(None).usleep(100_000))


def compute() -> None:
    while time.thread_time() < end:
        sum(range(10_000))


def recurse(depth: int) -> int:
    return sum(map(recurse, [depth - 1])) if depth else int(eval("1 + 1"))


sleep()
end = time.thread_time() + 0.1
compute()
while time.thread_time() < end + 0.2:
    recurse(200)
print(threading.active_count())
