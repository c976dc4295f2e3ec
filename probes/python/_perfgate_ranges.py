"""Writes ranges and marks in the probe's domain "perfgate", for every part of the hook."""

from __future__ import annotations

import ctypes
import functools
import os
import threading
from collections.abc import Callable
from typing import Any

# PyDLL keeps the GIL. Releasing it would let other threads in where they would not have run.
probe = ctypes.PyDLL(os.environ["NVTX_INJECTION64_PATH"])
push, pop, mark = probe.perfgate_hook_push, probe.perfgate_hook_pop, probe.perfgate_hook_mark
# One of the values in probes/wire/records.hpp, or None where no GPU is watched.
CUDA_TRACING = os.environ.get("PERFGATE_TRACE_CUDA")
TRACES_WORK = CUDA_TRACING in ("work", "all")


class ThreadState(threading.local):
    def __init__(self) -> None:
        self.open: set[str] = set()
        self.last_marks: dict[str, bytes] = {}


state = ThreadState()
# A forked worker starts inside its parent's ranges.
os.register_at_fork(after_in_child=lambda: ThreadState.__init__(state))


def is_being_traced() -> bool:
    """Stands in for PyTorch's own test where there is no torch.compile."""
    return False


def enter(kind: str, name: bytes) -> bool:
    """Opens a range, unless this thread is in one of the same kind."""
    if kind in state.open:
        return False
    state.open.add(kind)
    push(name)
    return True


def leave(kind: str, subject: bytes | None) -> None:
    if subject is not None and state.last_marks.get(kind) != subject:
        state.last_marks[kind] = subject
        mark(subject)
    pop()
    state.open.discard(kind)


def in_range(
    function: Callable[..., Any],
    kind: str,
    name: bytes,
    subject: Callable[[Any, Any], bytes | None] | None = None,
) -> Callable[..., Any]:
    """`subject` makes the range's mark from the first argument and the result."""

    @functools.wraps(function)
    def marked(*args: Any, **kwargs: Any) -> Any:
        # torch.compile takes the first test as a constant, and so traces only the call.
        if is_being_traced() or not enter(kind, name):
            return function(*args, **kwargs)
        result = None
        try:
            result = function(*args, **kwargs)
            return result
        finally:
            leave(kind, subject(args[0], result) if subject and args else None)

    return marked


def mark_method(owner: Any, method: str, *details: Any) -> None:
    setattr(owner, method, in_range(getattr(owner, method), *details))
