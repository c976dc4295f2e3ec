"""Lets the probe read this Python's frames, in a run with stacks."""

from __future__ import annotations

import ctypes
import sys
import warnings
from types import FrameType

import _perfgate_imports
import _perfgate_layout
from _perfgate_ranges import probe

probe.perfgate_hook_adopt.restype = ctypes.c_bool


def callers() -> bytes:
    """As probes/stacks/python_frames.hpp expects them."""
    text = ""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        text += f"{frame.f_code.co_name}\n{frame.f_code.co_filename}\n{frame.f_lineno}\n"
        frame = frame.f_back
    return text.encode(errors="surrogateescape")


def why_no_frames() -> str | None:
    """Has the probe adopt this Python's layout, unless there is a reason not to."""
    python = f"Python {sys.version.split()[0]}"
    if sys.implementation.name != "cpython":
        return f"its Python is {sys.implementation.name}, and only CPython's frames can be read"
    if "t" in sys.abiflags:
        return f"its {python} is free-threaded, and the frames of such a build cannot be read"
    if not _perfgate_layout.words_at(id(None), 1):
        return "this system forbids process_vm_readv, by which Python's frames are read"
    try:
        if probe.perfgate_hook_adopt(ctypes.byref(_perfgate_layout.learn()), callers()):
            return None
    except Exception:
        pass
    return f"the frames of its {python} are not laid out as perfgate expects"


def install() -> None:
    reason = why_no_frames()
    if reason is not None:
        probe.perfgate_hook_no_stacks(reason.encode())
        return
    # Python would warn of the sampler's thread, which holds nothing that a child needs.
    warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
    probe.perfgate_hook_sample_thread()
    _perfgate_imports.add_patch("torch", "_perfgate_modules", "patch_torch")
