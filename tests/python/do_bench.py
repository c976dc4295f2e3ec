"""Times a kernel in each of the ways that people hand one to do_bench."""

import os
from functools import partial
from types import ModuleType, SimpleNamespace

from stand_in_gpu import launch
from triton.testing import Mark, do_bench, do_bench_cudagraph


class Tensor:
    dtype = "float32"
    shape = ()

    def __init__(self, *shape):
        self.shape = shape

    def backward(self):
        launch(10)


class Autotuner:
    def __getitem__(self, grid):
        return self.run

    def run(self, x):
        launch(45)


def softmax(x, block=0, mode="fast"):
    launch(x.shape[0])


def sweep():
    for rows in 20, 30:
        x, block, address = Tensor(rows, 8), os.getpid(), id(object())
        do_bench(lambda: softmax(x, block + address))  # noqa: B023


def warms_up():
    global calls
    calls += 1
    launch(500 if calls <= 20 else 15)


def at_point(n, provider, seed):
    do_bench(lambda: launch(n))


calls = 0
functional = ModuleType("functional")
functional.softmax = softmax
y = Tensor(40)
tuned_kernel = Autotuner()
print(do_bench(partial(softmax, Tensor(10, 8), mode="exact")))
sweep()
do_bench(lambda: functional.softmax(y))
do_bench(lambda: y.backward())
do_bench(lambda: y.backward())
do_bench(lambda: tuned_kernel[1](y))
do_bench(warms_up)
do_bench(lambda n=25: launch(n))
Mark(at_point)._run(
    SimpleNamespace(x_names=["n"], x_vals=[35], line_arg="provider", plot_name="plot")
)
print(do_bench_cudagraph(partial(softmax, y)))
for tuner in "triton.runtime.autotuner", "torch._inductor.runtime.benchmarking":
    exec("do_bench(y.backward)", {"__name__": tuner, "do_bench": do_bench, "y": y})
