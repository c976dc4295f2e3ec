"""As much of triton.testing's shape as the hook relies on. Tests install it under that name."""

import random
import sys
from types import SimpleNamespace

from stand_in_gpu import cuda, launch, synchronize


def _summarize_statistics(times, quantiles, return_mode):
    return min(times)


def do_bench(fn, warmup=25, rep=100):
    for _ in range(random.randint(20, 40)):
        fn()
    times = [0.25] * random.randint(4, 12)
    for _ in times:
        launch(77)
        fn()
    synchronize()
    return _summarize_statistics(times, None, "min")


class CUDAGraph:
    capturing = False

    def replay(self):
        launch(3)
        cuda.cuGraphLaunch(None, None)


sys.modules["torch"] = SimpleNamespace(
    cuda=SimpleNamespace(
        CUDAGraph=CUDAGraph, is_current_stream_capturing=lambda: CUDAGraph.capturing
    )
)


def do_bench_cudagraph(fn, rep=20):
    fn()
    CUDAGraph.capturing = True
    cuda.cuStreamBeginCapture_v2(None, 0)
    for _ in range(random.randint(2, 9)):
        fn()
    cuda.cuStreamEndCapture(None, None)
    CUDAGraph.capturing = False
    times = [0.5] * 4
    for _ in times:
        CUDAGraph().replay()
    synchronize()
    return _summarize_statistics(times, None, "min")


class Mark:
    def __init__(self, fn):
        self.fn = fn

    def _run(self, bench):
        for x in bench.x_vals:
            self.fn(**{bench.x_names[0]: x, bench.line_arg: "triton"}, seed=random.random())
