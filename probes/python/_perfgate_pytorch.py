"""Marks PyTorch's waits for data, optimizer steps and compilations as ranges.

framework/model/span_roles.hpp gives each range its kind by the name written here.
framework/trace/data_loaders.cpp and steps.cpp read the marks.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

SETTINGS = ("num_workers", "batch_size", "pin_memory", "prefetch_factor", "persistent_workers")
HOOK_FOLDER = os.path.dirname(__file__) + os.sep
STANDARD = (os.path.dirname(os.__file__) + os.sep, "<frozen")

# PyDLL keeps the GIL. Releasing it would let other threads in where they would not have run.
probe = ctypes.PyDLL(os.environ["NVTX_INJECTION64_PATH"])
push, pop, mark = probe.perfgate_hook_push, probe.perfgate_hook_pop, probe.perfgate_hook_mark


class ThreadState(threading.local):
    def __init__(self) -> None:
        self.open: set[str] = set()
        self.last_marks: dict[str, bytes] = {}
        # The optimizer that stepped last and autograd's count then, unless a batch has come since.
        self.last_update: tuple[int, int | None] | None = None
        self.updated_parts: set[tuple[int, ...]] = set()


state = ThreadState()
optimizer_marks: dict[int, bytes] = {}
torch_folder = ""


def is_being_traced() -> bool:
    """Stands in for PyTorch's own test where there is no torch.compile."""
    return False


def autograd_count() -> int | None:
    """Stands in for the count of nodes from this thread's forward passes, new in PyTorch 2.1."""
    return None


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
    return optimizer_marks[id(optimizer)] + (b" again" if continues_update(optimizer) else b"")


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
    global autograd_count, is_being_traced, torch_folder
    torch_folder = os.path.dirname(torch.__file__) + os.sep
    with contextlib.suppress(AttributeError):
        is_being_traced = torch._utils.is_compiling
    with contextlib.suppress(AttributeError):
        is_being_traced = torch.compiler.is_dynamo_compiling
    with contextlib.suppress(AttributeError):
        autograd_count = torch.autograd._get_sequence_nr
    # A forked worker starts inside its parent's wait.
    os.register_at_fork(after_in_child=lambda: ThreadState.__init__(state))
    with contextlib.suppress(AttributeError):
        patch_loaders(torch.utils.data)
    patch_optimizers(torch.optim.Optimizer)


def patch_dynamo(dynamo: Any) -> None:
    # After a graph break Dynamo would compile our frames too, and their ranges would vanish.
    # Our finders get a frame in each import.
    finders = [value for finder in sys.meta_path for value in vars(type(finder)).values()]
    ours = [
        value
        for value in (*globals().values(), *finders)
        if str(getattr(value, "__module__", "")).startswith("_perfgate_")
    ]
    codes = [value.__code__ for value in ours if hasattr(value, "__code__")]
    while codes:
        code = codes.pop()
        dynamo.eval_frame.skip_code(code)
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    mark_method(dynamo.convert_frame, "_compile", "compile", b"torch.compile")
