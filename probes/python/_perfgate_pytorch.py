"""Marks PyTorch's waits for data, optimizer steps and compilations as ranges.

framework/model/span_roles.hpp gives each range its kind by the name written here.
framework/trace/data_loaders.cpp and steps.cpp read the marks.
"""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType, FunctionType
from typing import Any

import _perfgate_ranges
import _perfgate_settings
from _perfgate_ranges import in_range, mark_method

SETTINGS = ("num_workers", "batch_size", "pin_memory", "prefetch_factor", "persistent_workers")
HOOK_FOLDER = os.path.dirname(__file__) + os.sep
STANDARD = (os.path.dirname(os.__file__) + os.sep, "<frozen")


class ThreadState(threading.local):
    def __init__(self) -> None:
        # The optimizer that stepped last and autograd's count then, unless a batch has come since.
        self.last_update: tuple[int, int | None] | None = None
        self.updated_parts: set[tuple[int, ...]] = set()


state = ThreadState()
optimizer_marks: dict[int, bytes] = {}
torch_folder = ""


def autograd_count() -> int | None:
    """Stands in for the count of nodes from this thread's forward passes, new in PyTorch 2.1."""
    return None


def call_site() -> str:
    """The innermost frame of the program's own code, or else of a library other than PyTorch."""
    # Nothing of os.path is called here, since Dynamo would try to compile it.
    site = ""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        file = frame.f_code.co_filename
        if not file.startswith((HOOK_FOLDER, torch_folder)):
            here = f"{file.rpartition('/')[2]}:{frame.f_lineno}"
            if not (
                file.startswith(STANDARD) or "/site-packages/" in file or "/dist-packages/" in file
            ):
                return here
            site = site or here
        frame = frame.f_back
    return site


def describe(settings: str, iterator: Any) -> bytes:
    workers = ",".join(str(worker.pid) for worker in getattr(iterator, "_workers", ()))
    return f"DataLoader {settings} workers={workers} site={call_site()}".encode(errors="replace")


def loader_started(loader: Any, iterator: Any) -> bytes | None:
    try:
        values = {name: getattr(loader, name, None) for name in SETTINGS}
        if values["batch_size"] is None:
            values["batch_size"] = getattr(loader.batch_sampler, "batch_size", None)
        settings = " ".join(f"{key}={value}" for key, value in values.items() if value is not None)
        vars(iterator).update(_perfgate_settings=settings, _perfgate_mark=None)
        return describe(settings, iterator)
    except Exception:
        return None


def batch_asked(iterator: Any, _: Any) -> bytes | None:
    state.last_update = None
    try:
        notes = vars(iterator)
        if notes.get("_perfgate_mark") is None:
            notes["_perfgate_mark"] = describe(notes.get("_perfgate_settings", ""), iterator)
        return bytes(notes["_perfgate_mark"])
    except Exception:
        return None


def part_held(optimizer: Any) -> tuple[int, ...]:
    """Which parameters it has at the moment, by the first of each group."""
    groups = getattr(optimizer, "param_groups", ())
    return tuple(id(first) for group in groups for first in group["params"][:1])


def continues_update(optimizer: Any) -> bool:
    """Whether this call belongs with the last. ZeRO makes one for each part of the parameters."""
    count = autograd_count()
    continues = state.last_update == (id(optimizer), count)
    state.last_update = (id(optimizer), count)
    if count is not None:
        return continues
    try:
        part = part_held(optimizer)
    except Exception:
        return False
    if not continues or part in state.updated_parts:
        state.updated_parts = {part}
        return False
    state.updated_parts.add(part)
    return True


def optimizer_stepped(optimizer: Any, _: Any) -> bytes:
    if id(optimizer) not in optimizer_marks:
        optimizer_marks[id(optimizer)] = b"Optimizer %d" % (len(optimizer_marks) + 1)
        _perfgate_settings.note()
    return optimizer_marks[id(optimizer)] + (b" again" if continues_update(optimizer) else b"")


def patch_loaders(data: Any) -> None:
    wait = b"DataLoader.__next__"
    mark_method(data.DataLoader, "__iter__", "data", wait, loader_started)
    mark_method(data.dataloader._BaseDataLoaderIter, "__next__", "data", wait, batch_asked)
    # Without workers a fetch happens inside a wait, and so gets no range.
    for fetcher in data._utils.fetch._MapDatasetFetcher, data._utils.fetch._IterableDatasetFetcher:
        mark_method(fetcher, "fetch", "data", b"DataLoader.fetch")


def patch_optimizers(optimizer: Any) -> None:
    """PyTorch wraps `step` of each optimizer class on first use. Ours goes inside that wrapper."""
    add_hooks = optimizer.profile_hook_step

    @functools.wraps(add_hooks)
    def profile_hook_step(func: Callable[..., Any]) -> Any:
        return add_hooks(in_range(func, "step", b"Optimizer.step", optimizer_stepped))

    optimizer.profile_hook_step = staticmethod(profile_hook_step)


def patch_torch(torch: Any) -> None:
    global autograd_count, torch_folder
    torch_folder = os.path.dirname(torch.__file__) + os.sep
    with contextlib.suppress(AttributeError):
        _perfgate_ranges.is_being_traced = torch._utils.is_compiling
    with contextlib.suppress(AttributeError):
        _perfgate_ranges.is_being_traced = torch.compiler.is_dynamo_compiling
    with contextlib.suppress(AttributeError):
        autograd_count = torch.autograd._get_sequence_nr
    os.register_at_fork(after_in_child=lambda: ThreadState.__init__(state))
    with contextlib.suppress(AttributeError):
        patch_loaders(torch.utils.data)
    patch_optimizers(torch.optim.Optimizer)


def our_functions() -> list[FunctionType]:
    """The functions and methods of every part of the hook that has been loaded."""
    parts = [part for name, part in list(sys.modules.items()) if name.startswith("_perfgate_")]
    values = [value for part in parts for value in vars(part).values()]
    values += [method for each in values if type(each) is type for method in vars(each).values()]
    return [
        value
        for value in values
        if type(value) is FunctionType and value.__code__.co_filename.startswith(HOOK_FOLDER)
    ]


def patch_dynamo(dynamo: Any) -> None:
    # After a graph break Dynamo would compile our frames too, and their ranges would vanish.
    codes = [function.__code__ for function in our_functions()]
    while codes:
        code = codes.pop()
        dynamo.eval_frame.skip_code(code)
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    mark_method(dynamo.convert_frame, "_compile", "compile", b"torch.compile")
