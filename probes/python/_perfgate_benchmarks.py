"""Marks the rounds in which a harness times a function. framework/trace/test_cases.cpp reads them.

A harness says only afterwards which rounds counted, and they are always the last. So all are
marked alike, and a closing mark claims those.
"""

from __future__ import annotations

import bisect
import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any

from _perfgate_ranges import CUDA_TRACING, mark

# Their figures come from traced runs, and a light one may be there for what the harness prints.
WANTED = CUDA_TRACING not in ("light", "counters")
# After so many rounds ever fewer are marked, since a harness may run a million.
ROUNDS_MARKED_IN_FULL = 256


class Running(threading.local):
    test = ""
    case: Case | None = None


running = Running()


class Case:
    """One benchmark, for the length of a `with` block."""

    def __init__(self) -> None:
        self.rounds = 0
        self.marked: list[int] = []

    def __enter__(self) -> Case:
        running.case = self
        return self

    def __exit__(self, *_: object) -> None:
        running.case = None

    def as_round(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function, updated=())
        def one_round(*args: Any, **kwargs: Any) -> Any:
            number = self.rounds
            self.rounds += 1
            if number % (1 + number // ROUNDS_MARKED_IN_FULL) != 0:
                return function(*args, **kwargs)
            mark(b"Benchmark round")
            result = function(*args, **kwargs)
            mark(b"Benchmark round ends")
            self.marked.append(number)
            return result

        return one_round

    def close(self, name: str, seconds: Sequence[float], calls: int, graph: bool = False) -> None:
        """`seconds` has a call's time in each round that counted, and each made so many `calls`."""
        marked = len(self.marked) - bisect.bisect_left(self.marked, self.rounds - len(seconds))
        ordered = sorted(seconds)
        median = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
        mark(
            f"Benchmark rounds={len(seconds)} marked={marked} calls={calls} graph={graph:d} "
            f"ps={max(0, round(median * 1e12))} {name}".encode(errors="replace")
        )
