"""Measures what the Python hook costs. Run it with a Python that has PyTorch:

perfgate profile -o /tmp/t.trace -- python3 tests/bench/python_hook.py
"""

import gc
import os
import subprocess
import sys
import time
import timeit

import torch


class Idle(torch.optim.Optimizer):
    def step(self):
        pass


def start_up(hook):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", ""], env={**os.environ, **hook}, check=True)
    return time.perf_counter() - began


def per_call(function):
    return min(timeit.repeat(function, number=2000, repeat=25)) / 2000


pairs = [(start_up({}), start_up({"PYTHONPATH": ""})) for _ in range(100)]
extra = min(hooked for hooked, _ in pairs) - min(alone for _, alone in pairs)
print(f"start-up: {extra * 1e3:.2f} ms")

optimizer = Idle([torch.ones(1)], {})
marked = Idle.step.__wrapped__
cost = per_call(lambda: marked(optimizer)) - per_call(lambda: marked.__wrapped__(optimizer))
print(f"a range: {cost * 1e6:.2f} us")

watched = per_call(lambda: gc.collect(0))
gc.callbacks.clear()
print(f"a garbage collection: {(watched - per_call(lambda: gc.collect(0))) * 1e6:.2f} us")
