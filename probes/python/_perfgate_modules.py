"""Tells the probe the paths of PyTorch's modules, which it sees in stacks only as addresses.

Forward hooks would slow each call, and change what torch.compile sees. So modules are only noted
as they are made, and a thread of our own names them when the probe has met a new one.
"""

from __future__ import annotations

import _thread
import atexit
import contextlib
import ctypes
import functools
import os
import signal
import time
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any

import _perfgate_ranges
from _perfgate_ranges import probe

# A model has the same paths with and without the wrappers that hold it under these names.
WRAPPED = {"_orig_mod", "_fsdp_wrapped_module", "_checkpoint_wrapped_module"}
PARALLEL = {"DataParallel", "DistributedDataParallel"}
# For a program that makes modules in each step, naming then takes the GIL for 1% of the time.
REST_PER_WORK = 100

probe.perfgate_hook_watch_pytorch.argtypes = (ctypes.c_size_t,)
probe.perfgate_hook_name_module.argtypes = (ctypes.c_size_t, ctypes.c_char_p)
probe.perfgate_hook_module_freed.argtypes = (ctypes.c_size_t, ctypes.py_object)
# Unlike PyDLL, this lets go of the GIL.
await_unnamed = ctypes.CDLL(probe._name).perfgate_hook_await_module


class Noted(weakref.ref):  # type: ignore[type-arg]
    """A module, and the path that the probe was last told."""

    path = ""


fresh: deque[Noted] = deque()
noted: list[Noted] = []


def children_of(module: Any) -> list[tuple[str, Any]]:
    children = vars(module).get("_modules")
    return list(children.items()) if isinstance(children, dict) else []


def paths_below(root: Any) -> dict[int, str]:
    """By address, and in the order of `named_modules`, whose first path for a module counts."""
    paths: dict[int, str] = {}
    pending = [("", root)]
    while pending:
        path, module = pending.pop()
        if module is None or id(module) in paths:
            continue
        paths[id(module)] = path
        is_parallel = type(module).__name__ in PARALLEL
        for name, child in reversed(children_of(module)):
            is_wrapped = is_parallel or name in WRAPPED
            pending.append((path if is_wrapped else f"{path}.{name}".lstrip("."), child))
    return paths


def name_modules() -> None:
    while fresh:
        noted.append(fresh.popleft())
    live = [(note, module) for note in noted for module in [note()] if module is not None]
    noted[:] = [note for note, _ in live]
    held = {id(child) for _, module in live for _, child in children_of(module)}
    trees = [paths_below(module) for _, module in live if id(module) not in held]
    # A module in two trees, as in a slice of a Sequential, is named by the larger, or the older.
    paths: dict[int, str] = {}
    for tree in sorted(trees, key=len, reverse=True):
        for address, path in tree.items():
            paths.setdefault(address, path)
    for note, module in live:
        path = paths.get(id(module), "")
        if path != note.path:
            note.path = path
            probe.perfgate_hook_name_module(id(module), path.encode(errors="replace"))


def name_if_changed() -> None:
    # The program may be changing its modules meanwhile.
    with contextlib.suppress(Exception):
        if fresh:
            name_modules()


def name_on_demand() -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    while True:
        await_unnamed()
        began = time.thread_time()
        name_if_changed()
        time.sleep(min((time.thread_time() - began) * REST_PER_WORK, 1))


def start_naming() -> None:
    """A forked child has a spool of its own, which must be told everything again."""
    for note in noted:
        note.path = ""
    fresh.extend(noted)
    noted.clear()
    # A thread of `threading` would show in the program's list of them.
    with contextlib.suppress(RuntimeError):
        _thread.start_new_thread(name_on_demand, ())


def noting(make: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(make)
    def make_and_note(self: Any, *args: Any, **kwargs: Any) -> None:
        if not _perfgate_ranges.is_being_traced():
            freed = functools.partial(probe.perfgate_hook_module_freed, id(self))
            fresh.append(Noted(self, freed))
        make(self, *args, **kwargs)

    return make_and_note


def patch_torch(torch: Any) -> None:
    module = torch.nn.Module
    call = module.__call__.__code__
    # An argument that an inner function uses is not kept in the frame itself.
    probe.perfgate_hook_watch_pytorch(0 if call.co_varnames[0] in call.co_cellvars else id(call))
    module.__init__ = noting(module.__init__)
    module.__setstate__ = noting(module.__setstate__)
    start_naming()
    os.register_at_fork(after_in_child=start_naming)
    atexit.register(name_if_changed)
