"""Launches from places whose stacks are known. The argument names a function to run."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Iterator

import stand_in_cuda as cuda


def generate() -> Iterator[None]:
    yield cuda.launch()


class Made:
    def __init__(self) -> None:
        sorted([0], key=lambda _: cuda.launch() or 0)


def nested() -> None:
    list(generate())
    # Often enough for Python to specialise the call.
    for _ in range(200):
        Made()


def reused() -> None:
    for index in range(50):
        source = "\n" * index * 7 + "cuda.launch()"
        exec(compile(source, f"/made/\u20ac{index}.py", "exec"))


def graph() -> None:
    cuda.driver.cuStreamBeginCapture_v2(None, 0)
    list(generate())
    cuda.launch()  # captured
    cuda.driver.cuStreamEndCapture(None, None)
    cuda.driver.cuGraphInstantiateWithFlags(None, None, 0)
    cuda.driver.cuGraphLaunch(None, None)


def threads() -> None:
    for _ in range(20):
        thread = threading.Thread(target=cuda.launch)
        thread.start()
        thread.join()


def forked() -> None:
    if os.fork() == 0:
        cuda.start()
        cuda.launch()  # in the child
        os._exit(0)
    os.wait()


def killed() -> None:
    cuda.launch()  # before the kill
    os.kill(os.getpid(), signal.SIGKILL)


if sys.argv[1] != "forked":
    cuda.start()
globals()[sys.argv[1]]()
