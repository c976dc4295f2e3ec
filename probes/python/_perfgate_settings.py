"""Marks the switches that are known to slow a program: "Setting cudnn.benchmark=True".

framework/diagnosis/rules/setting_changed.cpp knows what each does.
"""

from __future__ import annotations

import atexit
import ctypes
from collections.abc import Callable
from typing import Any

from _perfgate_ranges import mark

VARIABLES = (
    "CUDA_LAUNCH_BLOCKING",
    "PYTORCH_NO_CUDA_MEMORY_CACHING",
    "TORCHDYNAMO_DISABLE",
    "TORCH_COMPILE_DISABLE",
)
JAX_OPTIONS = ("jax_debug_nans", "jax_disable_jit", "jax_enable_x64")

# Dynamo would try to compile the functions of os.environ.
getenv = ctypes.PyDLL(None).getenv
getenv.restype = ctypes.c_char_p

readers: dict[str, Callable[[], object]] = {}
marked: dict[str, object] = {}


def note() -> None:
    """Marks what has changed since the last call."""
    for name, read in list(readers.items()):
        try:
            value = read()
            if marked.get(name) != value:
                marked[name] = value
                mark(f"Setting {name}={value}".encode())
        except Exception:
            pass


def watch_torch(torch: Any) -> None:
    readers.update({name: variable(name) for name in VARIABLES})
    readers["torch.autograd.set_detect_anomaly"] = torch.is_anomaly_enabled
    readers["torch.use_deterministic_algorithms"] = torch.are_deterministic_algorithms_enabled
    readers["torch.set_num_threads"] = torch.get_num_threads
    readers["torch.backends.cudnn.enabled"] = lambda: torch.backends.cudnn.enabled
    readers["torch.backends.cudnn.benchmark"] = lambda: torch.backends.cudnn.benchmark
    readers["torch.backends.cudnn.deterministic"] = lambda: torch.backends.cudnn.deterministic


def watch_jax(jax: Any) -> None:
    readers.update({name: option(jax.config, name) for name in JAX_OPTIONS})


def variable(name: str) -> Callable[[], object]:
    return lambda: int(getenv(name.encode()) == b"1")


def option(config: Any, name: str) -> Callable[[], object]:
    return lambda: getattr(config, name)


# The first step of an optimizer and each trace of JAX call it too.
atexit.register(note)
