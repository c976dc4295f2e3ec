"""Puts the probe in front of the function to which PyTorch's allocator reports: see tensors.cpp."""

from __future__ import annotations

import ctypes
import os
from typing import Any

from _perfgate_ranges import TRACES_WORK, probe

REPORTER = "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE"


def intercept_reports(_: Any) -> None:
    """PyTorch's libraries, which are about to load, look for a symbol in global ones first."""
    if TRACES_WORK:
        ctypes.PyDLL(os.environ["NVTX_INJECTION64_PATH"], os.RTLD_GLOBAL)


def forward_reports(torch: Any) -> None:
    """The program's own use of PyTorch's profiler still needs them."""
    if TRACES_WORK:
        # A look-up in a library searches what that links with, and not the global ones.
        own = ctypes.PyDLL(torch._C.__file__, os.RTLD_NOLOAD)[REPORTER]
        probe.perfgate_hook_forward_torch_memory(own)
