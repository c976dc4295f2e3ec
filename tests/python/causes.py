"""Slows down in ways that findings name, each in a range of its own: causes.py SIDE GROUP."""

import contextlib
import ctypes
import gc
import math
import os
import signal
import sys
import time
from collections.abc import Iterator
from typing import Any

BAD = sys.argv[1] == "bad"


@contextlib.contextmanager
def window(name: str) -> Iterator[None]:
    """A CPU build has no NVTX."""
    probe = ctypes.PyDLL(os.environ["NVTX_INJECTION64_PATH"])
    probe.perfgate_hook_push(name.encode())
    yield
    probe.perfgate_hook_pop()


def plain() -> None:
    import fastlib

    heap = [[index] for index in range(100_000)]
    gc.collect()
    with window("collect"):
        for _ in range(10 * BAD):
            gc.collect()
    with window("library"):
        fastlib.work()
    print(len(heap), flush=True)
    # No exit handler runs.
    os._exit(0)


def interrupted() -> None:
    """A signal that comes in a collection must still reach the program."""
    heap = [[index] for index in range(100_000)]
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        deadline = time.monotonic() + 20
        while time.monotonic() < deadline:
            gc.collect()
    except KeyboardInterrupt:
        print("interrupted", len(heap))


def pytorch() -> None:
    import torch

    def scale(x: torch.Tensor, temperature: Any) -> torch.Tensor:
        return x / temperature

    def chain(x: torch.Tensor) -> torch.Tensor:
        for _ in range(2):
            if BAD and x.sum() > 0:  # break
                x = x + 1
        # Dynamo works this out once, unless it leaves the function uncompiled.
        return x + math.factorial(9000) % 7

    torch.set_num_threads(1)
    x, weights = torch.ones(4), torch.ones(500_000)
    scaled = torch.compile(scale, backend="eager", dynamic=False)
    scaled(x, 0.0 if BAD else torch.tensor(0.0))
    with window("recompile"):
        for step in range(1, 5):
            scaled(x, float(step) if BAD else torch.tensor(float(step)))
    with window("save"):
        for _ in range(10 * BAD):
            torch.save(weights, "weights.pt")  # save
    chained = torch.compile(chain, backend="eager")
    chained(x)
    with window("break"):
        for _ in range(20):
            chained(x)


def with_jax() -> None:
    import jax
    import numpy as np

    def make() -> Any:
        def update(batch: Any) -> Any:
            return batch * 2

        return jax.jit(update)

    cached = make()
    cached(np.ones(1, np.float32))
    with window("shapes"):
        for length in range(2, 6):
            cached(np.ones(length if BAD else 1, np.float32))
    with window("closure"):
        for _ in range(4):
            (make() if BAD else cached)(np.ones(1, np.float32))


{"plain": plain, "interrupted": interrupted, "pytorch": pytorch, "jax": with_jax}[sys.argv[2]]()
