"""Makes each call of Triton's do_bench and do_bench_cudagraph a benchmark, but for autotuners'."""

from __future__ import annotations

import contextlib
import copy
import functools
import sys
import threading
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from _perfgate_benchmarks import WANTED, Case, running
from _perfgate_call_names import describe_call, describe_value


class Harness(threading.local):
    # The milliseconds of each round that it last summed up.
    times: Any = ()
    # The point of a perf_report that is being measured.
    point = ""


harness = Harness()


def is_autotuning() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith("torch._inductor.") or ".autotune" in module:
            return True
        frame = frame.f_back
    return False


@contextlib.contextmanager
def replays_as_rounds(case: Case) -> Iterator[None]:
    graph = sys.modules["torch"].cuda.CUDAGraph
    replay = graph.replay
    graph.replay = case.as_round(replay)
    try:
        yield
    finally:
        graph.replay = replay


def time_calls(case: Case, bench: Callable[[Any], Any], function: Any) -> tuple[Any, int]:
    """Gives the harness's result, and the calls in one of its rounds."""
    return bench(case.as_round(function)), 1


def time_replays(case: Case, bench: Callable[[Any], Any], function: Any) -> tuple[Any, int]:
    is_capturing = sys.modules["torch"].cuda.is_current_stream_capturing
    captured = 0

    def counted() -> Any:
        nonlocal captured
        captured += is_capturing()
        return function()

    with replays_as_rounds(case):
        return bench(counted), captured


def as_case(bench: Callable[..., Any], graph: bool) -> Callable[..., Any]:
    @functools.wraps(bench)
    def measured(fn: Any, *args: Any, **kwargs: Any) -> Any:
        if running.case is not None or is_autotuning() or (graph and "torch" not in sys.modules):
            return bench(fn, *args, **kwargs)
        name = harness.point or describe_call(fn)
        name = f"{running.test}: {name}" if running.test else name
        harness.times = ()
        with Case() as case:
            timing = time_replays if graph else time_calls
            result, calls = timing(case, lambda marked: bench(marked, *args, **kwargs), fn)
        with contextlib.suppress(Exception):
            seconds = [float(time) / 1e3 for time in harness.times]
            case.close(name + (" in a graph" if graph else ""), seconds, calls, graph)
        return result

    return measured


def patch_reports(report: Any) -> None:
    run = report._run

    @functools.wraps(run)
    def run_named(self: Any, bench: Any, *args: Any, **kwargs: Any) -> Any:
        def at_point(**point: Any) -> Any:
            with contextlib.suppress(Exception):
                keys = [*bench.x_names, bench.line_arg]
                values = ", ".join(f"{key}={describe_value(point[key])}" for key in keys)
                harness.point = f"{bench.plot_name or self.fn.__name__}[{values}]"
            try:
                return self.fn(**point)
            finally:
                harness.point = ""

        named = copy.copy(self)
        named.fn = at_point
        return run(named, bench, *args, **kwargs)

    report._run = run_named


def patch_testing(testing: Any) -> None:
    if not WANTED:
        return
    summarize = testing._summarize_statistics

    @functools.wraps(summarize)
    def summarize_and_keep(times: Any, *args: Any, **kwargs: Any) -> Any:
        harness.times = times
        return summarize(times, *args, **kwargs)

    testing._summarize_statistics = summarize_and_keep
    testing.do_bench = as_case(testing.do_bench, graph=False)
    testing.do_bench_cudagraph = as_case(testing.do_bench_cudagraph, graph=True)
    patch_reports(testing.Mark)
